//! Tells dependants where the headers are, and exports the runtime from the tests to the code that they load.

use std::env::{self, VarError};

fn main() -> Result<(), VarError> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::metadata=include={}/include", env::var("CARGO_MANIFEST_DIR")?);
    if env::var("CARGO_CFG_TARGET_OS")? == "linux" {
        println!("cargo::rustc-link-arg-tests=-rdynamic");
    }
    Ok(())
}
