//! Selects loom's primitives in objc-core's `sync` module.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-cfg=loom");
}
