//! Each folder of objc-core uses only those before it. What it needs from a later one goes through `upcalls.rs`.

use std::fs;
use std::path::{Path, PathBuf};

/// Lowest first. The modules of one row may use each other.
const LAYERS: [&[&str]; 14] = [
    &["error", "hash", "images", "sync", "macros"],
    &["encoding", "selector"],
    &["object"],
    &["marshal"],
    &["method"],
    &["registry"],
    &["dispatch"],
    &["ownership"],
    &["protocol"],
    &["hooks"],
    &["interop"],
    &["foundation"],
    &["inspect"],
    &["plugin"],
];

/// The crate's faces, which may name anything.
const OUTSIDE: [&str; 5] = ["lib", "upcalls", "abi_support", "macro_support", "compile_checks"];

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("objc-core/src")
}

fn rank(module: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&module))
}

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

/// The text without its comments and unit tests.
fn code(text: &str) -> String {
    let lines = text.lines().take_while(|line| !line.starts_with("mod tests"));
    lines.map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first name of each path from the crate's root, in `crate::a::B` and in `crate::{a, b::C}`.
fn named_at_root(code: &str) -> Vec<&str> {
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.filter_map(|path| words(path).next()).collect()
}

/// The module that `name` is, or that `lib.rs` exports it from.
fn home<'a>(name: &'a str, lib: &'a str) -> &'a str {
    let exports = lib.split("\npub use ").skip(1).map(|rest| words(rest.split(';').next().unwrap()));
    let mut exporters = exports.filter_map(|mut path| path.next().filter(|_| path.any(|export| export == name)));
    exporters.next().unwrap_or(name)
}

fn later_layers_used(module: &str, text: &str) -> Vec<String> {
    let (lib, code) = (fs::read_to_string(source().join("lib.rs")).unwrap(), code(text));
    let own = rank(module).unwrap_or_else(|| panic!("`{module}` has no place among the layers"));
    let is_later = |name: &&str| rank(home(name, &lib)).is_some_and(|other| other > own);
    named_at_root(&code).into_iter().filter(is_later).map(String::from).collect()
}

#[test]
fn no_layer_uses_a_later_one() {
    for file in files(&source()).into_iter().filter(|file| !file.to_string_lossy().ends_with("_tests.rs")) {
        let top = Path::new(file.strip_prefix(source()).unwrap().iter().next().unwrap());
        let module = top.file_stem().unwrap().to_str().unwrap();
        if !OUTSIDE.contains(&module) {
            let used = later_layers_used(module, &fs::read_to_string(&file).unwrap());
            assert!(used.is_empty(), "{} uses {used:?}, from a later layer", file.display());
        }
    }
}

#[test]
fn a_later_layer_is_noticed_however_it_is_named() {
    for text in
        ["use crate::hooks::Guard;", "use crate::{sel, hooks};", "crate::hooks::portable()", "use crate::Guard;"]
    {
        assert_eq!(later_layers_used("registry", text).len(), 1, "{text}");
    }
    assert_eq!(later_layers_used("registry", "use crate::{Id, object, upcalls}; // crate::hooks"), [""; 0]);
}

#[test]
fn nothing_below_the_foundation_names_its_classes() {
    let kernel = LAYERS[..rank("foundation").unwrap()].concat().into_iter().chain(["upcalls"]);
    let paths = kernel.flat_map(|module| [source().join(module), source().join(format!("{module}.rs"))]);
    for file in paths.filter(|path| path.exists()).flat_map(|path| files(&path)) {
        let code = code(&fs::read_to_string(&file).unwrap());
        // A class that is generated for hooks has the name that Objective-C programmers look for.
        let class = words(&code).find(|word| word.starts_with("NS") && *word != "NSKVONotifying_");
        assert_eq!(class, None, "{}", file.display());
    }
}
