//! Builds each Objective-C or Objective-C++ program in `programs/` against the libraries that cargo just made, and runs
//! it.
//!
//! A program passes by exiting 0. It is built at `-O0` and `-O2`, with and without ARC, unless its name ends in `_arc`
//! or `_mrc`. One that says [`STATIC_MARK`] is linked with `libobjc.a` too. One that tests `PLUGIN` is also built as a
//! shared library with that macro defined, and is given the library's path as its argument.
//!
//! | Variable | Meaning |
//! |---|---|
//! | `OBJC_CC` | The compiler, with any flags, such as `clang-19 --target=aarch64-linux-gnu` |
//! | `OBJC_RUNNER` | What runs a program, such as `qemu-aarch64 -L /usr/aarch64-linux-gnu` |
//! | `OBJC_REQUIRE_CLANG=1` | Fail, rather than skip, when there is no compiler |
//! | `OBJC_PROGRAMS` | Only the programs whose names contain this |
#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]

mod clang;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs, thread};

use clang::{Clang, run, words};

const STATIC_MARK: &str = "// Also linked statically.";
/// After this long, a program is taken to have hung.
const TIME_LIMIT: &str = "120s";

#[test]
fn programs_pass() {
    let Some(clang) = Clang::find("the Objective-C programs in objc-abi/tests/programs") else { return };
    let wanted = env::var("OBJC_PROGRAMS").unwrap_or_default();
    let sources = [files("tests/programs", "m"), files("tests/programs", "mm")].concat();
    let builds: Vec<_> = sources
        .iter()
        .flat_map(|source| Build::all_of(source))
        .filter(|build| build.name().contains(&wanted))
        .collect();
    assert!(!builds.is_empty(), "no program's name contains {wanted:?}");

    let (queue, failures) = (Mutex::new(builds.iter()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(build) = next() {
                    if let Err(cause) = build.check(&clang) {
                        failures.lock().unwrap().push(format!("---- {} ----\n{cause}", build.name()));
                    }
                }
            });
        }
    });
    let mut failures = failures.into_inner().unwrap();
    failures.sort();
    assert!(failures.is_empty(), "{} of {} builds failed:\n{}", failures.len(), builds.len(), failures.join("\n"));
}

#[test]
fn each_header_stands_alone_in_each_language() {
    let Some(clang) = Clang::find("the check of the headers") else { return };
    let languages: [&[&str]; 5] = [
        &["-xobjective-c"],
        &["-xobjective-c", "-fobjc-arc"],
        &["-xobjective-c++", "-fobjc-arc"],
        &["-xc", "-std=c99", "-pedantic"],
        &["-xc++"],
    ];
    for language in languages {
        let mut headers = [files("include", "h"), files("include/objc", "h")].concat();
        let has_classes = language[0].contains("objective");
        headers.extend(
            files("include/Foundation", "h").into_iter().filter(|path| has_classes || path.ends_with("Foundation.h")),
        );
        let strict = ["-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-Wno-unused-function"];
        run(clang.command().args(strict).args(language).args(headers)).unwrap_or_else(|cause| panic!("{cause}"));
    }
}

#[test]
fn forgetting_the_runtime_flag_is_an_error_that_names_it() {
    let Some(clang) = Clang::find("the check of the runtime flag") else { return };
    let arguments = ["-fobjc-runtime=gcc", "-fsyntax-only", "-xobjective-c"];
    let printed = run(clang.command().args(arguments).args(files("include/objc", "h"))).unwrap_err();
    assert!(
        printed.lines().any(|line| line.contains("error: ") && line.contains("-fobjc-runtime=gnustep")),
        "{printed}"
    );
}

#[test]
fn the_library_exports_what_the_headers_declare() {
    let Some(clang) = Clang::find("the check of the exported symbols") else { return };
    let mut headers = files("include/objc", "h");
    if cfg!(feature = "foundation") {
        headers.extend(files("include/Foundation", "h"));
    }
    let (mut includes, mut symbols) = (String::new(), String::new());
    for header in headers {
        includes += &format!("#include \"{}\"\n", header.display());
        for symbol in fs::read_to_string(&header).unwrap().lines().filter_map(declared_symbol) {
            symbols += &format!("&{symbol},\n");
        }
    }
    assert!(symbols.contains("&objc_msgSend,") && symbols.contains("&_objc_lookup_class,"));

    let source = scratch("exports.m");
    fs::write(&source, format!("{includes}const void *symbols[] = {{\n{symbols}}};\nint main(void) {{}}\n")).unwrap();
    run(clang.command().arg(source).args(link_shared()).arg("-o").arg(scratch("exports")))
        .unwrap_or_else(|cause| panic!("{cause}"));
}

/// The function, function pointer or constant that a line of a header exports.
fn declared_symbol(line: &str) -> Option<&str> {
    let declaration = line.strip_prefix("OBJC_EXPORT ").or(line.strip_prefix("FOUNDATION_EXPORT "))?;
    let (before, after) = declaration.split_once(['(', ';'])?;
    match after.strip_prefix('*') {
        Some(pointer) => pointer.split(')').next(),
        None => before.rsplit([' ', '*']).next(),
    }
}

/// One way of building one program.
struct Build {
    source: PathBuf,
    optimization: &'static str,
    arc: bool,
    statically: bool,
    has_plugin: bool,
}

impl Build {
    fn all_of(source: &Path) -> Vec<Self> {
        let text = fs::read_to_string(source).unwrap();
        if text.contains("<Foundation/") && !cfg!(feature = "foundation") {
            return Vec::new();
        }
        let name = source.file_stem().unwrap().to_string_lossy();
        let has_plugin = text.contains("#ifdef PLUGIN");
        let mut builds = Vec::new();
        for arc in [false, true].into_iter().filter(|&arc| !name.ends_with(if arc { "_mrc" } else { "_arc" })) {
            for statically in [false, true].into_iter().filter(|&statically| !statically || text.contains(STATIC_MARK))
            {
                for optimization in ["-O0", "-O2"] {
                    builds.push(Self { source: source.to_owned(), optimization, arc, statically, has_plugin });
                }
            }
        }
        builds
    }

    fn name(&self) -> String {
        let program = self.source.file_stem().unwrap().display();
        let counting = if self.arc { "arc" } else { "mrc" };
        format!("{program}-{counting}{}{}", self.optimization, if self.statically { "-static" } else { "" })
    }

    fn check(&self, clang: &Clang) -> Result<(), String> {
        let (program, plugin) = (scratch(&self.name()), scratch(&(self.name() + ".so")));
        let libraries = if self.statically { link_static() } else { link_shared() };
        run(self.compile(clang, &program).args(libraries).args(self.has_plugin.then_some("-rdynamic")))?;
        if self.has_plugin {
            run(self.compile(clang, &plugin).args(["-DPLUGIN", "-shared", "-fPIC"]).args(link_shared()))?;
        }
        run(Command::new("timeout")
            .args(["--verbose", TIME_LIMIT])
            .args(words("OBJC_RUNNER"))
            .arg(&program)
            .args(self.has_plugin.then_some(&plugin))
            .env("LD_LIBRARY_PATH", library_directory()))?;
        // A static build is large. A failed one stays, for the debugger.
        fs::remove_file(program).map_err(|error| error.to_string())
    }

    fn compile(&self, clang: &Clang, output: &Path) -> Command {
        let mut command = clang.command();
        command.args([self.optimization, "-g", "-Wall", "-fexceptions", "-pthread"]);
        if self.arc {
            command.args(["-fobjc-arc", "-fobjc-arc-exceptions"]);
        }
        command.arg(&self.source).arg("-o").arg(output);
        if self.source.extension().is_some_and(|extension| extension == "mm") {
            command.arg("--driver-mode=g++");
        }
        command
    }
}

fn link_shared() -> Vec<String> {
    // The exact name, so that GCC's libobjc.a is never a fallback.
    vec![format!("-L{}", library_directory().display()), "-l:libobjc.so".into(), "-ldl".into(), "-lm".into()]
}

fn link_static() -> Vec<String> {
    let archive = library_directory().join("libobjc.a");
    vec![archive.display().to_string(), "-ldl".into(), "-lm".into()]
}

/// Cargo puts the libraries beside the test.
fn library_directory() -> PathBuf {
    env::current_exe().unwrap().parent().unwrap().to_owned()
}

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn files(directory: &str, extension: &str) -> Vec<PathBuf> {
    let paths =
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(directory)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}
