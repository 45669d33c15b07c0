//! Programs compiled for GCC's runtime. Each of [`PROGRAMS`] must print the same on our library as on GCC's own.
//!
//! They are built by `gcc`, which needs its Objective-C front end, and by clang. A program that tests `SECOND_FILE` is
//! linked with a copy of itself that has the macro defined. `OBJC_REQUIRE_GCC=1` fails the tests that would be skipped.
#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]

#[allow(dead_code)]
mod clang;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs, io};

use clang::{Clang, run, words};

/// The directory of GCC's own headers, if it can compile Objective-C for this machine.
fn gcc_headers() -> Option<String> {
    let ask = |question| {
        Some(String::from_utf8(Command::new("gcc").arg(question).output().ok()?.stdout).ok()?.trim().to_owned())
    };
    let has_front_end = ask("-print-prog-name=cc1obj").is_some_and(|path| Path::new(&path).is_absolute());
    let headers = ask("-print-file-name=include").filter(|_| has_front_end && words("OBJC_RUNNER").is_empty());
    if headers.is_none() {
        assert!(env::var("OBJC_REQUIRE_GCC").as_deref() != Ok("1"), "gcc cannot compile Objective-C");
        // The test runner would swallow `eprintln!`.
        io::stderr().write_all(b"SKIPPED the programs for GCC's runtime: gcc cannot compile Objective-C\n").unwrap();
    }
    headers
}

/// Cargo puts the libraries beside the test.
fn library_directory() -> PathBuf {
    env::current_exe().unwrap().parent().unwrap().to_owned()
}

fn source(name: &str) -> String {
    format!("{}/tests/gcc/{name}.m", env!("CARGO_MANIFEST_DIR"))
}

/// Builds the program with `compiler`, and runs it on the library that `link` names.
fn outcome(name: &str, label: &str, compiler: impl Fn() -> Command, link: &str) -> Output {
    let program = format!("{}/gcc_{name}_{label}", env!("CARGO_TARGET_TMPDIR"));
    let compile = || {
        let mut command = compiler();
        command.args(["-std=gnu11", "-w", "-fexceptions", "-fobjc-exceptions", &source(name)]);
        command
    };
    let mut whole = compile();
    if fs::read_to_string(source(name)).unwrap().contains("SECOND_FILE") {
        let second = format!("{program}.o");
        run(compile().args(["-DSECOND_FILE", "-c", "-o", &second])).unwrap_or_else(|cause| panic!("{cause}"));
        whole.arg(second);
    }
    let is_ours = link != "-l:libobjc.so.4";
    whole.args(is_ours.then(|| format!("-L{}", library_directory().display())));
    run(whole.args([link, "-pthread", "-o", &program])).unwrap_or_else(|cause| panic!("{cause}"));
    Command::new(program).env("LD_LIBRARY_PATH", library_directory()).output().unwrap()
}

fn clang_for(clang: &Clang, runtime: &str, headers: &str) -> Command {
    let mut command = Command::new(clang.command().get_program());
    command.args([
        &format!("-fobjc-runtime={runtime}"),
        "-fconstant-string-class=NXConstantString",
        "-idirafter",
        headers,
    ]);
    command
}

fn compare(name: &str, label: &str, compiler: impl Fn() -> Command) {
    let [theirs, ours] = [("theirs", "-l:libobjc.so.4"), ("ours", "-l:libobjc.so")].map(|(side, link)| {
        let output = outcome(name, &format!("{label}_{side}"), &compiler, link);
        let [printed, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert!(
            output.status.success() && errors.is_empty(),
            "{name}, {label}, {side}: {}\n{printed}{errors}",
            output.status
        );
        printed
    });
    assert!(theirs.lines().count() > 3, "{name} says too little: {theirs}");
    assert!(ours == theirs, "{name}, built by {label}, prints\n{ours}\nbut on GCC's runtime\n{theirs}");
}

const PROGRAMS: [&str; 5] = ["classes", "exceptions", "functions", "loading", "threads"];

#[test]
fn what_gcc_compiles_behaves_as_on_its_own_runtime() {
    if gcc_headers().is_some() {
        PROGRAMS.iter().for_each(|name| compare(name, "gcc", || Command::new("gcc")));
    }
}

#[test]
fn what_clang_compiles_for_it_does_too() {
    let Some((headers, clang)) = gcc_headers().zip(Clang::find("clang's programs for GCC's runtime")) else { return };
    PROGRAMS.iter().for_each(|name| compare(name, "clang", || clang_for(&clang, "gcc", &headers)));
}

#[test]
fn another_abi_is_refused_by_name() {
    let Some((headers, clang)) = gcc_headers().zip(Clang::find("the refusal of other ABIs")) else { return };
    for runtime in ["gnustep-1.9", "objfw"] {
        let output = outcome("other_abi", runtime, || clang_for(&clang, runtime, &headers), "-l:libobjc.so");
        let message = String::from_utf8_lossy(&output.stderr);
        let names_it = message.contains("other_abi.m: it was compiled for -fobjc-runtime=gnustep-1.x or objfw");
        assert!(!output.status.success() && output.stdout.is_empty() && names_it, "{runtime}: {message}");
    }
}
