//! The end of an object's life.

use std::cell::RefCell;

use objc_core::AssociationKey;
use objc_core::prelude::*;

use crate::support::{Noisy, events, log, panic_message};

static LABEL: AssociationKey<std::rc::Rc<Noisy>> = AssociationKey::new();

#[objc_class]
struct Base {
    field: Noisy,
    myself: RefCell<Option<Weak<Base>>>,
}

#[objc_class]
impl Base {
    #[objc_method]
    fn level(&self) -> &'static str {
        "base"
    }

    #[objc_dealloc]
    fn finish_base(&self) {
        let (label, is_reachable) = (self.associated(&LABEL), self.myself.take().and_then(|weak| weak.upgrade()));
        log(format!("dealloc Base as {}: {}, {}, {is_reachable:?}", self.level(), self.field.0, label.unwrap().0));
    }
}

impl Drop for Base {
    fn drop(&mut self) {
        log(format!("drop Base as {}", self.level()));
    }
}

#[objc_class(superclass = Base)]
struct Derived {
    first: Noisy,
    _second: Noisy,
}

#[objc_class]
impl Derived {
    #[objc_method]
    fn level(&self) -> &'static str {
        self.first.0
    }

    #[objc_dealloc]
    fn finish_derived(&self) {
        log("dealloc Derived");
    }
}

impl Drop for Derived {
    fn drop(&mut self) {
        log(format!("drop Derived as {}", self.level()));
    }
}

#[test]
fn dealloc_bodies_see_the_whole_object_then_each_level_drops_as_itself() {
    let base = BaseIvars { field: Noisy("inherited"), myself: RefCell::default() };
    let object: Id<Base> = Id::new(DerivedIvars { base, first: Noisy("first"), _second: Noisy("second") }).upcast();
    object.myself.replace(Some(Id::downgrade(&object)));
    object.set_associated(&LABEL, Noisy("associated").into()).unwrap();

    drop(object);
    assert_eq!(
        events(),
        [
            "dealloc Derived",
            "dealloc Base as first: inherited, associated, None",
            "drop Derived as first",
            "first",
            "second",
            "drop Base as base",
            "inherited",
            "associated",
        ]
    );
}

#[test]
fn no_handle_can_be_made_to_a_dying_object() {
    #[objc_class]
    #[derive(Default)]
    struct Clinging {
        _noisy: Noisy,
    }

    #[objc_class]
    impl Clinging {
        #[objc_method]
        fn keep(&self, _: Id<AnyObject>) {}

        #[objc_method]
        fn copy_handle(&self, handle: &Id<AnyObject>) -> Id<AnyObject> {
            handle.clone()
        }
    }

    impl Drop for Clinging {
        fn drop(&mut self) {
            let this: &AnyObject = self;
            log(panic_message(|| this.retain()));
            log(panic_message(|| -> Id<AnyObject> { msg_send![this, self] }));
            log(panic_message(|| -> () { msg_send![this, keep: this] }));
            log(panic_message(|| -> Id<AnyObject> { msg_send![this, copyHandle: this] }));
        }
    }

    drop(Clinging::new());
    let refusal = "cannot retain an instance of Clinging that is being deallocated";
    assert_eq!(events(), [refusal, refusal, refusal, refusal, "default"]);
}

#[test]
fn the_receiver_outlives_a_method_that_drops_its_owner() {
    #[objc_class]
    #[derive(Default)]
    struct Loop {
        owner: RefCell<Option<Id<Loop>>>,
        noisy: Noisy,
    }

    #[objc_class]
    impl Loop {
        #[objc_method]
        fn open(&self) {
            self.owner.take();
            log(format!("still {}", self.noisy.0));
        }
    }

    let object = Loop::new();
    object.owner.replace(Some(object.clone()));
    let weak = Id::downgrade(&object);
    drop(object);
    msg_send![weak.upgrade(), open];
    assert_eq!(events(), ["still default", "default"]);
}
