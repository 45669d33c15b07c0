//! The README and every page in `docs`, as doctests.
//!
//! rustdoc links them all into one program and runs each in a process of its own. Declared classes, protocols and
//! categories are therefore shared, so a name that an example looks up or registers must be unique in the manual.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
