//! Links Debian's Foundation and AppKit, and lets them find the runtime in the program.

fn main() {
    println!("cargo::rustc-link-arg=-rdynamic");
    println!("cargo::rustc-link-arg=-Wl,--no-as-needed,-lgnustep-gui,-lgnustep-base");
}
