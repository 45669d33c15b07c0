//! Classes, a protocol and categories for another crate to find and build on.
#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic, missing_docs, rust_2018_idioms, unused_lifetimes, unused_qualifications)]

#[cfg(test)]
use objc_core as runtime;
use objc_core::prelude::*;

#[cfg(test)]
#[path = "../../common/mod.rs"]
mod common;
mod unmentioned;

/// Something that eats.
#[objc_protocol]
pub trait Fed {
    /// How much it has had, with this meal.
    #[objc_method]
    fn feed(&self, grams: u32) -> u32;
}

/// A class with a private field.
#[objc_class]
#[derive(Default)]
pub struct Animal {
    name: String,
}

#[objc_class]
impl Animal {
    /// The fields, for a subclass.
    #[must_use]
    pub fn ivars(name: &str) -> AnimalIvars {
        AnimalIvars { name: name.into() }
    }

    /// The name of the class that is asked.
    #[objc_method]
    #[must_use]
    pub fn species(#[objc_receiver] class: &'static Class) -> &'static str {
        class.name()
    }

    /// What it says.
    #[objc_method]
    #[must_use]
    pub fn sound(&self) -> String {
        "...".into()
    }

    /// Who says what.
    #[objc_method]
    #[must_use]
    pub fn speak(&self) -> String {
        format!("{} says {}", self.name, self.sound())
    }
}

/// The other crate has a class of this name too.
#[objc_class]
#[derive(Default)]
pub struct Gate;

#[objc_class]
impl Gate {
    /// The crate that declares the class.
    #[objc_method]
    #[must_use]
    pub fn owner(&self) -> &'static str {
        "zoo"
    }
}
