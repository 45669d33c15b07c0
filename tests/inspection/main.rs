//! Seeing the object model: interfaces, headers, graphs and traces.
#![forbid(unsafe_code)]

mod graph;
mod header;
mod interface;
mod trace;

use objc_core::prelude::*;

fn subclass(superclass: &'static Class, name: &str) -> &'static Class {
    ClassPair::allocate(superclass, name).unwrap().register().unwrap()
}
