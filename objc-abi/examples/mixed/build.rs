//! Writes a header for the Rust class, and compiles the Objective-C against it.

#[path = "src/account.rs"]
mod account;

use std::{env, error::Error, fs};

use objc_core::{ClassType, HeaderFile};

fn main() -> Result<(), Box<dyn Error>> {
    let out = env::var("OUT_DIR")?;
    fs::write(format!("{out}/Account.h"), HeaderFile::new().class(account::Account::class()).generate()?)?;

    println!("cargo::rerun-if-changed=src/bank.m");
    println!("cargo::rerun-if-env-changed=OBJC_CC");
    cc::Build::new()
        .compiler(env::var("OBJC_CC").unwrap_or("clang-19".into()))
        .flags(["-fobjc-runtime=gnustep-2.2", "-fobjc-arc", "-fobjc-arc-exceptions", "-fblocks"])
        .includes([env::var("DEP_OBJC_ABI_INCLUDE")?, out])
        .file("src/bank.m")
        // Rust finds the classes by name, so the linker sees no reason to keep them.
        .link_lib_modifier("+whole-archive")
        .try_compile("bank")?;
    Ok(())
}
