//! What a subclass gets besides instance methods.

use std::cell::{Cell, RefCell};
use std::panic::catch_unwind;

use objc_core::prelude::*;
use zoo::*;

mod zoo {
    use super::*;

    #[objc_class]
    #[derive(Default)]
    pub struct Beast {
        #[objc_property(private_setter)]
        pub(super) legs: Cell<u8>,
        pub(super) steps: RefCell<Vec<&'static str>>,
    }

    #[objc_class]
    impl Beast {
        #[objc_method]
        pub fn species(#[objc_receiver] class: &'static Class) -> String {
            class.name().into()
        }

        #[objc_method]
        pub fn sound() -> &'static str {
            "..."
        }

        #[objc_method]
        pub fn born(#[objc_receiver] class: &'static Class) -> Id<Self> {
            msg_send![class, new]
        }

        #[objc_method]
        fn leg_count(&self) -> u8 {
            0
        }

        #[objc_constructed]
        fn stand_up(&self) {
            self.set_legs(self.leg_count());
            self.steps.borrow_mut().push("Beast");
        }
    }

    #[objc_class(superclass = Beast)]
    #[derive(Default)]
    pub struct Hound {
        pub(super) paws: u8,
    }

    #[objc_class]
    impl Hound {
        #[objc_method]
        pub fn sound() -> &'static str {
            "woof"
        }

        #[objc_method]
        fn leg_count(&self) -> u8 {
            self.paws
        }

        #[objc_method]
        fn init(&self) -> Id<Self> {
            self.steps.borrow_mut().push("init");
            self.retain()
        }

        #[objc_constructed]
        fn wag(&self) {
            assert!(self.paws < 5, "too many paws");
            self.steps.borrow_mut().push("Hound");
        }
    }
}

#[objc_class(superclass = Hound)]
#[derive(Default)]
struct Whelp;

#[objc_category(Tagging)]
impl Beast {
    #[objc_method]
    fn tag(#[objc_receiver] class: &'static Class) -> usize {
        class.name().len() * 2
    }
}

#[test]
fn an_inherited_class_method_is_sent_to_the_subclass() {
    assert_eq!([Beast::species(), Hound::species(), Whelp::species()], ["Beast", "Hound", "Whelp"]);
    assert_eq!([Beast::sound(), Hound::sound(), Whelp::sound()], ["...", "woof", "woof"]);
    assert_eq!((Whelp::born().class(), Whelp::tag(), Beast::tag()), (Whelp::class(), 10, 10));
}

#[test]
fn a_key_is_inherited() {
    let whelp = Id::new(WhelpIvars { base: HoundIvars { base: BeastIvars::default(), paws: 3 } });
    assert_eq!((whelp.value_for_key(Whelp::LEGS).unwrap(), whelp.legs(), Hound::LEGS.as_str()), (3, 3, "legs"));
}

#[test]
fn constructed_functions_run_once_from_the_top_however_the_object_is_made() {
    let made = ClassPair::allocate(Whelp::class(), "MadeWhelp").unwrap().register().unwrap();
    let steps = |object: Id<AnyObject>| object.downcast_ref::<Beast>().unwrap().steps.take().join(" ");
    for _ in 0..2 {
        assert_eq!(steps(Beast::new().upcast()), "Beast");
        assert_eq!(steps(Whelp::new().upcast()), "Beast Hound init");
        assert_eq!(steps(Whelp::alloc().upcast()), "Beast Hound");
        assert_eq!(steps(Id::new(WhelpIvars::default()).upcast()), "Beast Hound");
        assert_eq!(steps(made.instantiate().unwrap()), "Beast Hound");
        assert_eq!(steps(made.instantiate_with(WhelpIvars::default()).unwrap().upcast()), "Beast Hound");
    }
}

#[test]
fn an_object_whose_constructed_function_panics_is_dropped() {
    thread_local!(static DROPS: Cell<u8> = const { Cell::new(0) });
    #[objc_class(superclass = Hound)]
    struct Mutant;

    impl Drop for Mutant {
        fn drop(&mut self) {
            DROPS.set(DROPS.get() + 1);
        }
    }
    assert!(
        catch_unwind(|| drop(Id::new(MutantIvars { base: HoundIvars { base: BeastIvars::default(), paws: 5 } })))
            .is_err()
    );
    assert_eq!(DROPS.get(), 1);
}

#[test]
fn a_missing_class_may_be_in_a_crate_that_is_not_linked() {
    let message = |name| Class::named(name).unwrap_err().to_string();
    assert!(message("QuiteUnlikeAnyOtherName").contains("a crate that nothing names is not linked"));
    assert!(message("Whelpp").ends_with("did you mean `Whelp`?"));
}
