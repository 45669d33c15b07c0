//! Reading the isa, and changing it on a live object.

use std::cell::Cell;

use objc_core::AssociationKey;
use objc_core::ErrorKind::{TypeMismatch, Unsupported};
use objc_core::prelude::*;

use crate::support::{events, log, new, refused, subclass};

#[objc_class]
#[derive(Default)]
struct Lamp {
    watts: Cell<u32>,
}

#[objc_class]
impl Lamp {
    #[objc_method]
    fn brightness(&self) -> u32 {
        self.watts.get()
    }
}

/// It has the layout of a `Lamp`, and is another Rust type.
#[objc_class(superclass = Lamp)]
#[derive(Default)]
struct Lantern;

#[test]
fn the_isa_is_the_first_word_unless_the_pointer_is_tagged() {
    let (lamp, number) = (Lamp::new(), NSNumber::from_i64(1));
    assert_eq!((lamp.isa(), lamp.stored_isa()), (Lamp::class(), Some(Lamp::class())));
    assert_eq!(Lamp::class().stored_isa(), Some(Lamp::class().isa()));
    assert_eq!((number.isa().superclass(), number.stored_isa()), (Some(NSNumber::class()), None));
}

#[test]
fn typed_calls_follow_the_new_class_and_the_object_keeps_all_that_it_has() {
    static ROOM: AssociationKey<&str> = AssociationKey::new();
    let dimmed = subclass(Lamp::class(), "DimmedLamp");
    dimmed.add_method(sel!(brightness), |this: &Lamp| this.watts.get() / 2).unwrap();
    let [lamp, other] = [(); 2].map(|()| Id::new(LampIvars { watts: Cell::new(60) }));
    lamp.set_associated(&ROOM, "hall").unwrap();
    let weak = Id::downgrade(&lamp);

    assert_eq!(lamp.set_class(dimmed).unwrap(), Lamp::class());
    assert_eq!((lamp.brightness(), other.brightness()), (30, 60));
    assert_eq!((lamp.associated(&ROOM), lamp.retain_count()), (Some("hall"), Some(1)));
    assert_eq!(weak.upgrade().unwrap().class(), dimmed);

    assert_eq!(lamp.set_class(Lamp::class()).unwrap(), dimmed);
    assert_eq!(lamp.brightness(), 60);
}

#[test]
fn the_new_class_is_initialised_first_and_sees_the_object_die() {
    let mut pair = ClassPair::allocate(Lamp::class(), "WatchedLamp").unwrap();
    pair.add_class_method(sel!(initialize), |class: &Class| log(format!("initialize {class}"))).unwrap();
    pair.on_dealloc(|this: &Lamp| log(format!("dealloc {}", this.class()))).unwrap();
    let (lamp, class) = (Lamp::new(), pair.register().unwrap());
    assert!(events().is_empty());

    lamp.set_class(class).unwrap();
    assert_eq!(events(), ["initialize WatchedLamp"]);
    drop(lamp);
    assert_eq!(events(), ["dealloc WatchedLamp"]);
}

#[test]
fn the_fields_and_the_rust_type_must_be_the_same() {
    let with_ivar = |name| {
        let mut pair = ClassPair::allocate(Lamp::class(), name).unwrap();
        pair.add_ivar::<u8>("extra").unwrap();
        pair.register().unwrap()
    };
    let (larger, look_alike) = (with_ivar("LargerLamp"), with_ivar("LookAlikeLamp"));
    let (lamp, lantern) = (Lamp::class(), Lantern::class());
    for (from, to) in
        [(lamp, lantern), (lantern, lamp), (lamp, NSObject::class()), (lamp, larger), (larger, look_alike)]
    {
        let object = new(from);
        refused(object.set_class(to), TypeMismatch, "different fields or Rust types");
        assert_eq!(object.isa(), from);
    }
}

#[test]
fn the_threading_must_be_the_same() {
    let mut pair = ClassPair::allocate(NSObject::class(), "SharedShell").unwrap();
    pair.make_thread_safe().unwrap();
    let shared = pair.register().unwrap();
    refused(NSObject::new().set_class(shared), TypeMismatch, "only one of the two classes is thread-safe");
    refused(new(shared).set_class(NSObject::class()), TypeMismatch, "only one of the two classes is thread-safe");
}

#[test]
fn classes_and_tagged_pointers_are_on_neither_side() {
    let (object, number) = (NSObject::new(), NSNumber::from_i64(1));
    refused(object.set_class(NSObject::class().isa()), Unsupported, "it is a metaclass");
    refused(object.set_class(number.isa()), Unsupported, "its instances are tagged pointers");
    refused(number.set_class(NSNumber::class()), Unsupported, "keep their isa");
    refused(NSObject::class().set_class(NSObject::class()), Unsupported, "keep their isa");
}

#[test]
fn a_dying_object_keeps_its_class() {
    let mut pair = ClassPair::allocate(Lamp::class(), "DyingLamp").unwrap();
    pair.on_dealloc(|this: &Lamp| log(this.set_class(Lamp::class()).unwrap_err().to_string())).unwrap();
    drop(new(pair.register().unwrap()));
    assert_eq!(events(), ["cannot make an instance of DyingLamp a Lamp: the object is being deallocated"]);
}

#[test]
fn a_class_that_is_only_borrowed_can_be_subclassed_and_given() {
    let held: Id<AnyObject> = Lamp::class().retain().upcast();
    let pair = ClassPair::allocate(held.downcast_ref().unwrap(), "BorrowedLamp").unwrap();
    let lamp = new(pair.register().unwrap());
    assert_eq!(lamp.set_class(held.downcast_ref().unwrap()).unwrap().name(), "BorrowedLamp");
    assert_eq!(lamp.class(), Lamp::class());
}
