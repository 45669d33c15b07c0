//! Tagged pointers. The table is the whole process's: `NSNumber` has tag 1, and these tests have 2.

use std::thread;

use objc_core::ErrorKind::{Conflict, Unsupported};
use objc_core::prelude::*;
use objc_core::{AssociationKey, Tag};

use crate::support::refused;

#[objc_class(thread_safe)]
#[derive(Default)]
struct Celsius;

#[objc_class]
impl Celsius {
    fn of(degrees: usize) -> Id<Self> {
        Tag::register(2).unwrap().object(degrees).unwrap()
    }

    #[objc_method]
    fn degrees(&self) -> usize {
        self.tagged_payload().unwrap()
    }

    #[objc_method]
    fn plus(&self, other: &Celsius) -> Id<Celsius> {
        Self::of(self.degrees() + other.degrees())
    }
}

impl Drop for Celsius {
    fn drop(&mut self) {
        panic!("a tagged pointer never dies");
    }
}

#[test]
fn a_tagged_pointer_is_a_receiver_an_argument_and_a_result() {
    let (warm, erased) = (Celsius::of(20), Celsius::of(1).upcast::<AnyObject>());
    assert_eq!((warm.is_tagged_pointer(), warm.isa(), warm.stored_isa()), (true, Celsius::class(), None));
    assert_eq!(warm.plus(&warm).degrees(), 40);

    let sum: Id<AnyObject> = msg_send![erased, plus: &warm];
    assert_eq!(sum.downcast::<Celsius>().unwrap().degrees(), 21);
    assert_eq!(NSObject::new().tagged_payload(), None);
}

#[test]
fn every_payload_that_fits_comes_back() {
    let (tag, largest) = (Tag::<Celsius>::register(2).unwrap(), (1 << Tag::<Celsius>::PAYLOAD_BITS) - 1);
    for payload in [0, 1, largest] {
        assert_eq!(tag.object(payload).unwrap().degrees(), payload);
    }
    assert!(tag.object(largest + 1).is_none() && tag.object(usize::MAX).is_none());
}

#[test]
fn it_has_no_count_and_never_dies() {
    let weak = Id::downgrade(&Celsius::of(5));
    assert_eq!(weak.upgrade().unwrap().retain_count(), None);
    assert_eq!(thread::spawn(move || weak.upgrade().unwrap().degrees()).join().unwrap(), 5);
}

#[test]
fn equal_payloads_are_one_object() {
    static PLACE: AssociationKey<&str> = AssociationKey::new();
    Celsius::of(451).set_associated_shared(&PLACE, "oven");
    assert!(Id::ptr_eq(&Celsius::of(451), &Celsius::of(451)));
    assert_eq!([451, 452].map(|degrees| Celsius::of(degrees).associated(&PLACE)), [Some("oven"), None]);
    assert_eq!(Celsius::of(451).synchronized(|| Celsius::of(451).synchronized(|| 1)), 1);
}

#[test]
fn a_tag_must_exist_and_be_free_and_its_class_have_no_fields() {
    #[objc_class(thread_safe)]
    #[derive(Default)]
    struct Latecomer;

    #[objc_class(superclass = NSError)]
    struct InheritsFields;

    Celsius::of(0);
    refused(Tag::<Latecomer>::register(2), Conflict, "cannot give tag 2 to Latecomer: Celsius has it");
    for number in [0, align_of::<usize>(), usize::MAX] {
        refused(Tag::<Latecomer>::register(number), Unsupported, "tags run from 1 to");
    }
    refused(Tag::<InheritsFields>::register(3), Unsupported, "it has fields");
    assert_eq!(Latecomer::new().retain_count(), Some(1));
}

#[test]
fn a_tagged_class_is_neither_allocated_nor_subclassed() {
    let class = Celsius::of(0).class();
    refused::<Id<Celsius>>(try_msg_send![class, new], Unsupported, "its instances are tagged pointers");
    refused(ClassPair::allocate(class, "Kelvin"), Unsupported, "its instances are tagged pointers");
}
