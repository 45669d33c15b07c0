//! What `#[objc_class]` and `#[objc_method]` make of a struct and its blocks.

use std::cell::{Cell, RefCell};

use objc_core::prelude::*;

mod people {
    use objc_core::prelude::*;

    #[objc_class]
    pub struct Person {
        pub name: String,
        secret: u32,
    }

    #[objc_class]
    impl Person {
        pub const LEGS: u8 = 2;

        pub fn ivars(name: &str) -> PersonIvars {
            PersonIvars { name: name.into(), secret: 42 }
        }

        #[objc_method]
        pub fn title(&self) -> String {
            self.name.clone()
        }

        #[objc_method]
        fn secret(&self) -> u32 {
            self.secret
        }

        #[objc_method]
        pub fn partner(&self) -> Option<Id<Person>> {
            None
        }

        #[objc_method]
        pub fn species(#[objc_receiver] class: &'static Class, suffix: &str) -> String {
            format!("{class}{suffix}")
        }
    }
}

use people::Person;

#[objc_class(superclass = people::Person,)]
#[derive(Debug)]
struct Doctor {
    patients: Cell<u8>,
    colleague: RefCell<Option<Id<Self>>>,
}

mod elsewhere {
    use super::*;

    #[objc_class]
    impl Doctor {
        #[objc_method]
        #[objc_override]
        pub fn title(&self) -> String {
            format!("Dr {}", self.name)
        }
    }
}

#[objc_class]
impl Doctor {
    /// An object result may narrow.
    #[objc_method]
    #[objc_override]
    fn partner(&self) -> Id<Self> {
        self.retain()
    }
}

fn doctor() -> Id<Doctor> {
    Id::new(DoctorIvars { base: Person::ivars("Who"), patients: Cell::new(3), colleague: RefCell::default() })
}

#[test]
fn blocks_in_any_module_add_to_one_class() {
    let doctor = doctor();
    let person: &Person = &doctor;
    assert_eq!((person.title(), Id::new(Person::ivars("Amy")).title()), ("Dr Who".into(), "Amy".into()));
    assert_eq!((Doctor::class().methods().len(), Person::LEGS), (2, 2));
}

#[test]
fn a_narrowed_result_suits_senders_of_both_types() {
    let doctor = doctor();
    assert_eq!(doctor.partner().patients.get(), 3);
    assert!(Id::ptr_eq(&Person::partner(&doctor).unwrap(), &doctor));
    assert_eq!(doctor.retain_count(), Some(1));
}

#[test]
fn a_private_method_still_answers_its_selector() {
    let secret: u32 = msg_send![doctor(), secret];
    assert_eq!(secret, 42);
}

#[test]
fn a_class_method_sees_which_class_received_it() {
    let inherited: String = msg_send![Doctor::class(), species: "!"];
    assert_eq!((Person::species("?"), inherited), ("Person?".into(), "Doctor!".into()));
}

#[test]
fn the_struct_is_the_object_with_the_superclass_first() {
    let doctor = doctor();
    let address = doctor.as_ptr().addr();
    assert_eq!(
        [std::ptr::from_ref::<Doctor>(&doctor).addr(), std::ptr::from_ref::<Person>(&doctor).addr()],
        [address; 2]
    );
    assert_eq!(std::ptr::from_ref(&doctor.name).addr(), address + size_of::<usize>());

    let own = &Doctor::class().ivars()[0];
    assert_eq!((own.name(), own.offset(), own.type_encoding()), ("patients", size_of::<Person>(), "C"));
    assert_eq!((Doctor::class().instance_size(), size_of::<NSObject>()), (size_of::<Doctor>(), 0));
}

#[test]
fn a_field_may_be_aligned_beyond_a_word() {
    #[derive(Default)]
    #[repr(align(128))]
    struct Line(u8);

    #[objc_class]
    #[derive(Default)]
    struct Padded {
        line: Line,
    }

    for object in [Padded::new(), msg_send![Padded::class(), new], Padded::new()] {
        assert_eq!((std::ptr::from_ref(&object.line).addr() % 128, object.line.0), (0, 0));
    }
}

#[test]
fn derived_debug_prints_the_class_s_own_fields() {
    assert_eq!(
        format!("{:?}", *doctor()),
        "Doctor { patients: Cell { value: 3 }, colleague: RefCell { value: None }, .. }"
    );
}

#[test]
fn selectors_default_to_camel_case_and_may_be_spelt_out() {
    #[objc_class]
    #[derive(Default)]
    struct Named;

    #[objc_class]
    impl Named {
        #[objc_method]
        fn move_to(&self, _x: f64, _y_axis: f64, __z: f64) {}
        #[objc_method]
        fn r#type(&self, _first: u8, r#in: u8) -> u8 {
            r#in
        }
        #[objc_method]
        fn _private_thing(&self) {}
        #[objc_method]
        fn utf8_text(&self) {}
        #[objc_method(URLFor:in:,)]
        fn url(&self, _: u8, (left, right): (u8, u8)) -> u8 {
            left + right
        }
        #[objc_method(pair::)]
        fn unnamed(&self, mut left: u8, right: u8) -> u8 {
            left -= right;
            left
        }
        #[objc_method(selector = "self:")]
        fn quoted(&self, _: u8) {}
    }

    let selectors: Vec<_> = Named::class().methods().iter().map(|method| method.selector().name()).collect();
    assert_eq!(
        selectors,
        ["URLFor:in:", "_privateThing", "moveTo:yAxis:z:", "pair::", "self:", "type:in:", "utf8Text"]
    );
    let named = Named::new();
    assert_eq!(msg_send![named, type: 1, in: 2], named.r#type(1, 2));
    assert_eq!((msg_send![named, URLFor: 0, in: (1, 2)], msg_send![named, pair: 5, : 3]), (3, 2));
}

#[test]
fn a_replaced_method_is_seen_by_a_typed_call_that_was_inlined() {
    #[objc_class]
    #[derive(Default)]
    struct Die;

    #[objc_class]
    impl Die {
        #[objc_method]
        fn roll(&self) -> u8 {
            4
        }

        #[objc_method]
        fn sides() -> u8 {
            6
        }
    }

    let die = Die::new();
    let read = || [die.roll(), msg_send![die, roll], Die::sides()];
    assert_eq!([read(), read()], [[4, 4, 6]; 2]);
    let original = Die::class().replace_method(sel!(roll), |_: &Die| 1_u8).unwrap().unwrap();
    Die::class().isa().replace_method(sel!(sides), |_: &Class| 20_u8).unwrap();
    assert_eq!(read(), [1, 1, 20]);
    Die::class().replace_method(sel!(roll), original).unwrap();
    assert_eq!(read(), [4, 4, 20]);
}
