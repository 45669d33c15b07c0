//! `examples/class_pair.rs`.

use objc_core::prelude::*;

use crate::support::{events, log};

#[path = "../../examples/class_pair.rs"]
#[allow(dead_code, reason = "its `main` only chooses where to print")]
mod class_pair;

#[test]
fn class_pair_reports_its_way_to_the_root_metaclass() {
    class_pair::run(log).unwrap();

    let (class, root) = (Class::named("RuntimeErrorSubclass").unwrap(), NSObject::class());
    let (metaclass, root_metaclass, lines) = (class.isa(), root.isa(), events());
    let address = lines[1].strip_prefix("This object is 0x").unwrap().trim_end_matches('.');
    assert!(usize::from_str_radix(address, 16).unwrap() > 0);
    assert_eq!(
        lines,
        [
            "Added -[RuntimeErrorSubclass report] with encoding v@:.".into(),
            format!("This object is 0x{address}."),
            "Its class is RuntimeErrorSubclass, and its superclass is NSError.".into(),
            format!("Isa hop 1 leads to Class(\"RuntimeErrorSubclass\") at {class:p}."),
            format!("Isa hop 2 leads to Metaclass(\"RuntimeErrorSubclass\") at {metaclass:p}."),
            format!("Isa hop 3 leads to Metaclass(\"NSObject\") at {root_metaclass:p}."),
            format!("Isa hop 4 leads to Metaclass(\"NSObject\") at {root_metaclass:p}."),
            format!("NSObject's class is Class(\"NSObject\") at {root:p}."),
            format!("NSObject's metaclass is Metaclass(\"NSObject\") at {root_metaclass:p}."),
        ]
    );
}
