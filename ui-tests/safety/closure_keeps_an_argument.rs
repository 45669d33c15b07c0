use objc_core::prelude::*;
use std::sync::Mutex;

static KEPT: Mutex<&str> = Mutex::new("");

fn main() {
    let keep = |_: &NSObject, text: &'static str| *KEPT.lock().unwrap() = text;
    NSObject::class().add_method(sel!(keep:), keep); //~
}
