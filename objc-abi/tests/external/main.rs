//! Rust classes under an external Foundation.
//!
//! A Foundation must be there as the process starts, so the test runs itself again with one preloaded: `foundation.m`,
//! or the library that `OBJC_FOUNDATION` names.
#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]

#[path = "../clang/mod.rs"]
mod clang;
mod declarations;
mod forwarding;
mod gcc;
mod keys;
mod objects;
mod values;
mod vouching;

use std::env;
use std::process::Command;

use clang::{Clang, run, words};
use objc_core::prelude::*;

const IS_PRELOADED: &str = "OBJC_FOUNDATION_IS_PRELOADED";

#[test]
fn rust_classes_are_ordinary_under_an_external_foundation() {
    if env::var_os(IS_PRELOADED).is_some() {
        let common =
            [objects::CHECKS, values::CHECKS, keys::CHECKS, forwarding::CHECKS, declarations::CHECKS, vouching::CHECKS];
        let checks = [&common.concat(), gcc::checks()].concat();
        for (index, check) in checks.into_iter().enumerate() {
            let outcome = objc::catch(|| autoreleasepool(check));
            outcome.unwrap_or_else(|exception| panic!("check {index} threw {exception}"));
        }
        return;
    }
    // An emulator would preload the library into itself.
    let clang = Clang::find("the tests under an external Foundation").filter(|_| words("OBJC_RUNNER").is_empty());
    let Some(clang) = clang else { return };
    let library = env::var("OBJC_FOUNDATION").unwrap_or_else(|_| {
        let library = concat!(env!("CARGO_TARGET_TMPDIR"), "/external_foundation.so");
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/external/foundation.m");
        run(clang.command().args(["-g", "-fexceptions", "-shared", "-fPIC", source, "-o", library])).unwrap();
        library.into()
    });
    let mut again = Command::new(env::current_exe().unwrap());
    run(again.arg("--nocapture").env(IS_PRELOADED, "1").env("LD_PRELOAD", library))
        .unwrap_or_else(|cause| panic!("{cause}"));
}

/// An object as Objective-C holds it. The pool around each check keeps it.
type Raw = Option<&'static AnyObject>;

unsafe extern "C-unwind" {
    fn objc_msgSend();
}

/// Sends a message as Objective-C does, so that it reaches the Foundation's own methods.
macro_rules! c_send {
    (@inferred $argument:expr) => { _ };
    ($receiver:expr, $selector:literal $(, $argument:expr)*) => {{
        let (receiver, selector) = (&$receiver, Sel::register($selector));
        // SAFETY: each use gives the types that Foundation declares for the method.
        #[allow(clippy::macro_metavars_in_unsafe)]
        unsafe {
            std::mem::transmute::<
                unsafe extern "C-unwind" fn(),
                unsafe extern "C-unwind" fn(*mut AnyObject, Sel $(, $crate::c_send!(@inferred $argument))*) -> _,
            >($crate::objc_msgSend)(receiver.as_ptr(), selector $(, $argument)*)
        }
    }};
}

use c_send;

fn class(name: &str) -> &'static Class {
    Class::named(name).unwrap()
}

fn string(text: &str) -> *mut AnyObject {
    let string = NSString::from_str(text);
    let raw = string.as_ptr();
    Id::autorelease(string);
    raw
}

fn text(object: Raw) -> String {
    object.expect("it is not nil").to_string()
}
