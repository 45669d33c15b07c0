//! Tells dependants where the headers are, gives the shared library libobjc2's name, and exports the runtime from the
//! tests to the code that they load.

use std::env::{self, VarError};
use std::path::Path;

const SONAME: &str = "libobjc.so.4.6";

fn main() -> Result<(), VarError> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::metadata=include={}/include", env::var("CARGO_MANIFEST_DIR")?);
    if env::var("CARGO_CFG_TARGET_OS")? == "linux" {
        println!("cargo::rustc-link-arg-tests=-rdynamic");
        // Not `rustc-link-arg-cdylib`, which would name the libraries of dependants too.
        println!("cargo::rustc-link-arg=-Wl,-soname,{SONAME}");
        link_soname(Path::new(&env::var("OUT_DIR")?));
    }
    Ok(())
}

/// A program that links against cargo's output looks for the library there by its SONAME, a file that cargo does not
/// make.
fn link_soname(out_directory: &Path) {
    let Some(profile) = out_directory.ancestors().find(|directory| directory.join("deps").is_dir()) else { return };
    for directory in [profile, &profile.join("deps")] {
        // It is there from the last build, or else the directory is not ours to write.
        #[cfg(unix)]
        let _ = std::os::unix::fs::symlink("libobjc.so", directory.join(SONAME));
    }
}
