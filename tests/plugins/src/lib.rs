//! The host's classes.

use std::cell::Cell;

use objc_core::prelude::*;

objc_core::plugin_interface!();

#[objc_protocol]
pub trait Tool {
    #[objc_method]
    fn purpose(&self) -> &str;
}

#[objc_class(thread_safe)]
#[derive(Default)]
pub struct Machine;

#[objc_class]
impl Machine {
    #[objc_method]
    pub fn first(&self) -> u32 {
        0
    }

    #[objc_method]
    pub fn second(&self) -> u32 {
        0
    }
}

#[objc_class]
#[derive(Default)]
pub struct Document {
    #[objc_property]
    pages: Cell<u32>,
}

#[objc_class]
impl Document {
    #[objc_method]
    pub fn title(&self) -> String {
        "untitled".into()
    }

    #[objc_method]
    pub fn summary(&self) -> String {
        format!("{}, {} pages", self.title(), self.pages())
    }
}
