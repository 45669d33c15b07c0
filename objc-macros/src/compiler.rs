//! The command line of the compiler that runs the macros. An editor expands them without one.

use std::path::Path;
use std::{env, fs};

pub fn arguments() -> Vec<String> {
    let arguments = env::args_os().map(|argument| argument.to_string_lossy().into_owned());
    let expand = |argument: String| {
        argument.strip_prefix('@').and_then(|file| fs::read_to_string(file).ok()).unwrap_or(argument)
    };
    arguments.map(expand).flat_map(|text| text.lines().map(String::from).collect::<Vec<_>>()).collect()
}

/// The name and file in `--extern [options:]name=path/libname-hash.rlib`.
pub fn as_dependency(argument: &str) -> Option<(&str, &Path)> {
    let (name, path) = argument.trim_start_matches("--extern=").split_once('=')?;
    let is_library = ["rlib", "rmeta", env::consts::DLL_EXTENSION]
        .iter()
        .any(|kind| Path::new(path).extension() == Some(kind.as_ref()));
    Some((name.rsplit(':').next()?, Path::new(path))).filter(|(name, _)| is_library && !name.starts_with('-'))
}
