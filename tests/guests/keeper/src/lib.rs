//! Builds on another crate's classes, knowing the runtime as `renamed`.
//!
//! ```
//! #[renamed::objc_class]
//! struct InADoctest;
//!
//! assert!(renamed::Class::named("InADoctest").is_ok());
//! ```
#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic, missing_docs, rust_2018_idioms, unused_lifetimes, unused_qualifications)]

#[cfg(test)]
#[path = "../../common/mod.rs"]
mod common;

use std::cell::Cell;

use guest_zoo::{Animal, Fed};
#[cfg(test)]
use renamed as runtime;
use renamed::prelude::*;

#[objc_class(superclass = Animal)]
struct Lion {
    eaten: Cell<u32>,
}

#[objc_class]
impl Lion {
    #[objc_method]
    #[objc_override]
    fn sound(&self) -> String {
        format!("roar{}", msg_send![super(self), sound])
    }
}

#[objc_protocol]
trait Caged {
    #[objc_method]
    fn cage(&self, signs: &[&str]) -> usize;
}

// A second protocol, beside another crate's.
#[objc_class]
impl Caged for Lion {
    #[objc_method]
    fn cage(&self, signs: &[&str]) -> usize {
        signs.len()
    }
}

#[test]
fn a_class_method_is_inherited_from_another_crate() {
    use guest_zoo::Animal_species;

    assert_eq!(Lion::species(), "Lion");
}

#[objc_class]
impl Fed for Lion {
    #[objc_method]
    fn feed(&self, grams: u32) -> u32 {
        self.eaten.set(self.eaten.get() + grams);
        self.eaten.get()
    }
}

#[objc_category(Echoing)]
impl Animal {
    #[objc_method]
    fn echo(&self) -> String {
        self.sound().repeat(2)
    }
}

#[objc_class]
#[derive(Default)]
struct Gate;

#[objc_class]
impl Gate {
    #[objc_method]
    fn owner(&self) -> &'static str {
        "keeper"
    }
}

/// Uses everything that the two crates declare, by type and by name.
///
/// # Panics
/// If the way in which the program was built has lost any of it.
pub fn check_what_was_linked() {
    let lion = Id::new(LionIvars { base: Animal::ivars("Leo"), eaten: Cell::new(1) });
    assert_eq!([lion.speak(), lion.echo()], ["Leo says roar...", "roar...roar..."]);
    assert_eq!(lion.downcast::<dyn Fed>().unwrap().feed(2), 3);

    let stowaway: Id<AnyObject> = msg_send![Class::named("Stowaway").unwrap(), new];
    let (place, roared): (&str, String) =
        (msg_send![stowaway, hidingPlace], msg_send![NSString::from_str("hi"), roared]);
    assert_eq!((place, &*roared), ("the hay", "HI"));

    assert_eq!([Gate::new().owner(), guest_zoo::Gate::new().owner()], ["keeper", "zoo"]);
    let ambiguity = Class::named("Gate").unwrap_err().to_string().replace('\\', "/");
    assert!(ambiguity.contains("keeper/src/lib.rs:") && ambiguity.contains("zoo/src/lib.rs:"), "{ambiguity}");
}

#[test]
fn a_dependency_s_classes_and_categories_are_found() {
    check_what_was_linked();
}
