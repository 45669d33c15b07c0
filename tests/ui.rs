//! What the compiler says about each mistake in `ui-tests`.
//!
//! A case ends a line with `//~` for each error that belongs there. After changing a message, run this test with
//! `TRYBUILD=overwrite` and read the difference.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// The compiler whose wording the snapshots hold.
const COMPILER: &str = "rustc 1.95.0 ";

fn cases() -> Vec<PathBuf> {
    let list = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = list("ui-tests".into()).flat_map(list);
    files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")).collect()
}

#[test]
fn each_case_fails_to_compile_as_recorded() {
    let version = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into())).arg("--version").output().unwrap();
    let version = String::from_utf8(version.stdout).unwrap();
    if version.starts_with(COMPILER) {
        return trybuild::TestCases::new().compile_fail("ui-tests/*/*.rs");
    }

    // Straight to the stream, which the harness does not hide.
    let note = format!("the snapshots are of {COMPILER}and this is {}", version.trim());
    writeln!(io::stderr(), "{note}: checking only that each case fails to compile").unwrap();
    let copies = Path::new(env!("CARGO_TARGET_TMPDIR"));
    // SAFETY: this program reads the environment only through the standard library, which locks it.
    unsafe { env::set_var("TRYBUILD", "overwrite") };
    let tests = trybuild::TestCases::new();
    for case in cases() {
        let copy = copies.join(&case);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(case, &copy).unwrap();
        tests.compile_fail(copy);
    }
}

#[test]
fn each_snapshot_has_one_plain_error_for_each_mistake() {
    assert!(!cases().is_empty());
    for case in cases() {
        let source = fs::read_to_string(&case).unwrap();
        let snapshot = fs::read_to_string(case.with_extension("stderr")).unwrap();
        let lines: Vec<_> = snapshot.lines().collect();

        let mut found: Vec<usize> = Vec::new();
        for pair in lines.windows(2).filter(|pair| pair[0].starts_with("error") || pair[0].starts_with("warning")) {
            assert!(!pair[0].contains("__"), "{case:?} shows a hidden name: {}", pair[0]);
            found.push(pair[1].split(':').nth(1).unwrap().parse().unwrap());
        }
        found.sort_unstable();
        let marked = source.lines().zip(1..).flat_map(|(line, number)| line.matches('~').map(move |_| number));
        assert_eq!(found, marked.collect::<Vec<_>>(), "the lines with errors in {case:?}");

        assert!(!snapshot.contains("$RUST"), "{case:?} depends on whether the standard library's source is installed");
        let has_a_closed_list = |line: &str| line.contains("Encode`") || line.contains("ObjectType`");
        let lists_classes = |line: &&str| line.contains("other types implement") && !has_a_closed_list(line);
        assert_eq!(lines.into_iter().find(lists_classes), None, "{case:?} changes whenever a class is added");
    }
}
