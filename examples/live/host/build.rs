//! Lets the program find the shared crate and the standard library when it is not run by Cargo.

use std::{env, process::Command};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let print = ["--print", "target-libdir", "--target", &env::var("TARGET")?];
    let standard = String::from_utf8(Command::new(env::var("RUSTC")?).args(print).output()?.stdout)?;
    if env::var_os("CARGO_CFG_UNIX").is_some() {
        println!("cargo::rustc-link-arg=-Wl,-rpath,$ORIGIN,-rpath,$ORIGIN/deps,-rpath,{}", standard.trim());
    }
    Ok(())
}
