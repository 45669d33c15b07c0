//! Compiles a plug-in against the shared crate that this program runs with.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use objc_core::{Error, Plugin, Reloaded};

const PRELUDE: &str =
    "#![allow(unused)] use objc_core::prelude::*; use shared::*; use std::cell::*; objc_core::plugin!(shared);";

pub fn dependencies() -> PathBuf {
    env::current_exe().unwrap().parent().unwrap().into()
}

pub fn runtime() -> PathBuf {
    let is_runtime =
        |path: &PathBuf| path.to_str().is_some_and(|path| path.contains("/libobjc_core-") && path.ends_with(".rlib"));
    let files = fs::read_dir(dependencies()).unwrap().map(|entry| entry.unwrap().path());
    files.filter(is_runtime).max_by_key(|path| path.metadata().unwrap().modified().unwrap()).unwrap()
}

/// Builds the crate `name` in a folder of its own, and returns the library.
pub fn compile(folder: &str, name: &str, kind: &str, source: &str, crates: &[(&str, &Path)]) -> PathBuf {
    let folder = dependencies().with_file_name("plugins").join(folder);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("lib.rs"), source).unwrap();
    let mut rustc = Command::new("rustc");
    rustc.current_dir(&folder).args(["lib.rs", "--edition=2024", "--crate-name", name, "--crate-type", kind]);
    rustc
        .arg(format!("-Ldependency={}", dependencies().display()))
        .arg(format!("--extern=objc_core={}", runtime().display()));
    // Procedural macros are built apart from a named target's crates.
    rustc.arg(format!("-Ldependency={}/../../../debug/deps", dependencies().display()));
    rustc.args(crates.iter().map(|(name, file)| format!("--extern={name}={}", file.display())));
    rustc
        .args(option_env!("RUSTFLAGS").unwrap_or("-Cprefer-dynamic").split(' '))
        .args((!cfg!(debug_assertions)).then_some("-O"));
    let output = rustc.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    folder.join(format!("lib{name}.{}", if kind == "rlib" { kind } else { "so" }))
}

/// A plug-in's source is `source` after the usual imports.
pub fn build(name: &str, source: &str) -> PathBuf {
    compile(name, name, "cdylib", &[PRELUDE, source].concat(), &[("shared", &dependencies().join("libshared.so"))])
}

pub fn load(path: impl AsRef<Path>) -> Result<Plugin, Error> {
    // SAFETY: the tests' plug-ins are sound.
    unsafe { Plugin::load(path) }
}

pub fn reload(plugin: &mut Plugin) -> Result<Reloaded, Error> {
    // SAFETY: the tests' plug-ins are sound, and keep values only in fields.
    unsafe { plugin.reload() }
}
