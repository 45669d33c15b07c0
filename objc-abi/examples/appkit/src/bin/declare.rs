//! Prints the declarations of Foundation's and AppKit's classes.
//!
//! Each argument is a class, or a class and the methods that are wanted of it: `"NSColor +whiteColor set"`.

use std::process::ExitCode;

use objc::ForeignFile;
use objc_core::{Class, Error};

fn source() -> Result<String, Error> {
    let mut file = ForeignFile::new();
    for argument in std::env::args().skip(1) {
        file = match argument.split_once(' ') {
            Some((class, selectors)) => file.methods(Class::named(class)?, selectors.split_whitespace()),
            None => file.class(Class::named(&argument)?),
        };
    }
    file.generate()
}

fn main() -> ExitCode {
    match source() {
        Ok(source) => print!("{source}"),
        Err(error) => {
            eprintln!("declare: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
