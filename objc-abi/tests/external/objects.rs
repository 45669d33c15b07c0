//! One root, and the life of objects under it.

use std::cell::Cell;
use std::ffi::c_void;
use std::rc::Rc;
use std::sync::OnceLock;

use objc_core::prelude::*;
use objc_core::{AssociationKey, ErrorKind};

use crate::{Raw, c_send, class, text};

pub const CHECKS: &[fn()] = &[
    there_is_one_root,
    the_foundation_makes_describes_and_ends_a_rust_object,
    a_rust_sender_still_gets_errors,
    safe_code_makes_only_the_library_classes_that_are_declared,
    a_rust_class_that_only_has_copy_is_a_key,
    the_foundations_classes_are_declared_subclassed_and_hooked,
    a_root_class_is_declared_and_subclassed,
    a_proxy_is_counted_in_one_place,
    a_method_may_share_a_name_with_one_of_the_roots,
];

#[objc_class]
#[derive(Default)]
struct Pebble {
    owners: Rc<()>,
}

#[objc_class]
impl Pebble {
    #[objc_method]
    fn description(&self) -> Id<NSString> {
        let inherited: Id<NSString> = msg_send![super(self), description];
        format!("a pebble, {inherited}").into()
    }

    #[objc_method]
    fn copy(&self) -> Id<Self> {
        Id::new(PebbleIvars { owners: self.owners.clone() })
    }
}

/// Two of its methods have the names of the root's, with other types.
#[objc_class]
#[derive(Default)]
struct Parcel;

static LABEL: OnceLock<String> = OnceLock::new();

#[objc_class]
impl Parcel {
    #[objc_method]
    fn load() {
        LABEL.get_or_init(|| NSString::from_str("fragile").to_string());
    }

    #[objc_method]
    fn version() -> f64 {
        1.5
    }

    #[objc_method]
    fn zone(&self) -> i32 {
        7
    }

    #[objc_method]
    fn copy_with_zone(&self, zone: *mut c_void) -> Id<Self> {
        assert_ne!(zone.addr() as i32, 7, "the Foundation took Rust's method for its own");
        self.retain()
    }
}

#[objc_class]
struct Boulder {
    _weight: u8,
}

#[objc_class(unsafe(foreign), reserved = 64)]
pub struct NSArray;

#[objc_class(unsafe(foreign))]
impl NSArray {
    #[objc_method]
    pub fn array_with_object(object: &AnyObject) -> Id<NSArray>;
    #[objc_method]
    pub fn count(&self) -> usize;
    #[objc_method]
    pub fn object_at_index(&self, index: usize) -> Id<AnyObject>;
    #[objc_method]
    fn last_object(&self) -> Option<Id<AnyObject>>;
}

#[objc_class(superclass = NSArray)]
#[derive(Default)]
struct Squares;

#[objc_class]
impl Squares {
    #[objc_method]
    fn count(&self) -> usize {
        4
    }

    #[objc_method]
    fn object_at_index(&self, index: usize) -> Id<AnyObject> {
        Id::<NSNumber>::from(index * index).upcast()
    }
}

#[objc_class(unsafe(foreign), root, name = "NSObject")]
struct Root;

#[objc_class(unsafe(foreign))]
impl Root {
    #[objc_method]
    fn class_name(&self) -> Id<NSString>;
}

#[objc_class(superclass = Root)]
#[derive(Default)]
struct Sprout {
    height: Cell<u32>,
}

#[objc_class(superclass = NSProxy)]
#[derive(Default)]
struct Stand {
    owners: Rc<()>,
}

fn there_is_one_root() {
    let named = ["NSObject", "NSProxy", "NSString", "NSNumber", "NSError"].map(class);
    assert_eq!(named, [NSObject::class(), NSProxy::class(), NSString::class(), NSNumber::class(), NSError::class()]);
    assert_eq!(LABEL.get().expect("`+load` has run"), "fragile");
    assert_eq!(Pebble::class().superclass(), Some(NSObject::class()));
    assert!(NSObject::class().instances_respond_to(sel!(className)), "the root is not the Foundation's");
    assert!(Protocol::all()[0].downcast_ref::<NSObject>().is_some_and(|protocol| protocol.is_kind_of(named[0])));
    let mut pair = ClassPair::allocate(NSObject::class(), "Shared").unwrap();
    pair.make_thread_safe().unwrap();
}

fn the_foundation_makes_describes_and_ends_a_rust_object() {
    let made: Raw = c_send!(Pebble::class(), "new");
    let pebble: &Pebble = made.unwrap().downcast_ref().unwrap();
    assert!(text(c_send!(pebble, "description")).starts_with("a pebble, <Pebble: 0x"));
    let hash: usize = c_send!(pebble, "hash");
    assert_eq!(hash, pebble.hash_value());

    let (owners, weak) = (pebble.owners.clone(), Weak::from(pebble));
    let () = c_send!(pebble, "release");
    assert!(Rc::strong_count(&owners) == 1 && weak.upgrade().is_none());
}

fn a_rust_sender_still_gets_errors() {
    let unknown: Result<(), _> = try_msg_send![Pebble::new().upcast::<AnyObject>(), skip];
    assert_eq!(unknown.unwrap_err().kind(), ErrorKind::UnrecognizedSelector);
    let unmade: Result<Id<AnyObject>, _> = try_msg_send![Boulder::class(), new];
    assert_eq!(unmade.unwrap_err().kind(), ErrorKind::Unsupported);

    // None of these may lead safe code to a method that nothing declares.
    let array = NSArray::array_with_object(&Pebble::new());
    assert_eq!(array.invoke("firstObject", &[]).unwrap_err().kind(), ErrorKind::UnsafeMethod);
    let performed: Result<Option<Id<AnyObject>>, _> = try_msg_send![array, performSelector: sel!(firstObject)];
    assert_eq!(performed.unwrap_err().kind(), ErrorKind::UnsafeMethod);
    assert_eq!(array.value_for_key::<Id<AnyObject>>("firstObject").unwrap_err().kind(), ErrorKind::UnsafeMethod);
    let pool: Result<Id<AnyObject>, _> = try_msg_send![class("NSAutoreleasePool"), new];
    assert_eq!(pool.unwrap_err().kind(), ErrorKind::UnsafeMethod);
    let in_no_zone: Id<AnyObject> = msg_send![NSArray::class(), allocWithZone: std::ptr::dangling_mut::<c_void>()];
    assert!(in_no_zone.is_kind_of(NSArray::class()));

    let thrown = objc::catch(|| -> Raw { c_send!(Boulder::class(), "new") }).unwrap_err();
    assert_eq!(thrown.object().unwrap().class(), class("NSException"));
    #[cfg(feature = "foundation")]
    assert_eq!(
        thrown.object().unwrap().downcast_ref::<objc::NSException>().unwrap().name().unwrap(),
        "NSInvalidArgumentException"
    );
}

fn safe_code_makes_only_the_library_classes_that_are_declared() {
    static NOTE: AssociationKey<Rc<()>> = AssociationKey::new();
    let below = ClassPair::allocate(class("NSNull"), "BelowNull").unwrap().register().unwrap();
    for undeclared in [class("NSNull"), class("NSAutoreleasePool"), below] {
        for made in [try_msg_send![undeclared, new], try_msg_send![undeclared, alloc], undeclared.instantiate()] {
            assert_eq!(made.unwrap_err().kind(), ErrorKind::UnsafeMethod, "{undeclared}");
        }
    }
    assert_eq!(NSArray::class().instantiate().unwrap_err().kind(), ErrorKind::UnsafeMethod);
    assert_eq!(NSObject::new().set_class(class("NSNull")).unwrap_err().kind(), ErrorKind::TypeMismatch);

    let null: Raw = c_send!(class("NSNull"), "null");
    assert_eq!(null.unwrap().set_associated(&NOTE, Rc::new(())).unwrap_err().kind(), ErrorKind::ThreadConfined);
}

fn a_rust_class_that_only_has_copy_is_a_key() {
    let pebble = Pebble::new();
    autoreleasepool(|| {
        let _: Raw =
            c_send!(class("NSDictionary"), "dictionaryWithObject:forKey:", crate::string("value"), pebble.as_ptr());
        assert_eq!(Rc::strong_count(&pebble.owners), 2);
    });
    assert_eq!(Rc::strong_count(&pebble.owners), 1);
}

fn the_foundations_classes_are_declared_subclassed_and_hooked() {
    let pebble = Pebble::new();
    let array = NSArray::array_with_object(&pebble);
    assert!(array.count() == 1 && Id::ptr_eq(&array.object_at_index(0), &pebble));
    assert_eq!(Id::new(SquaresIvars::default()).last_object().unwrap().to_string(), "9");

    let guard = array.hook(sel!(count), |_: &NSArray, original: &dyn Fn() -> usize| original() - 1).unwrap();
    let count: usize = c_send!(array, "count");
    let shown: &Class = c_send!(array, "class");
    assert_eq!((count, shown), (0, array.class()));
    drop((guard, array));
    assert_eq!(pebble.retain_count(), Some(1));
}

fn a_root_class_is_declared_and_subclassed() {
    let sprout = Id::new(SproutIvars { base: RootIvars {}, height: 3.into() });
    assert_eq!(sprout.class_name(), "Sprout");
    let erased: Id<AnyObject> = sprout.upcast();
    assert_eq!(erased.downcast_ref::<Sprout>().unwrap().height.get(), 3);
    assert!(erased.downcast_ref::<NSObject>().is_some() && erased.downcast_ref::<Pebble>().is_none());
}

fn a_proxy_is_counted_in_one_place() {
    let stand = Stand::new();
    let owners = stand.owners.clone();
    let retained: Raw = c_send!(stand, "retain");
    assert_eq!(stand.retain_count(), Some(2));
    drop(stand);
    assert_eq!(Rc::strong_count(&owners), 2);
    let () = c_send!(retained.unwrap(), "release");
    assert_eq!(Rc::strong_count(&owners), 1);
}

fn a_method_may_share_a_name_with_one_of_the_roots() {
    let parcel = Parcel::new();
    let (zone, version): (i32, f64) = (c_send!(parcel, "zone"), c_send!(Parcel::class(), "version"));
    assert_eq!([(zone, version), (parcel.zone(), msg_send![Parcel::class(), version])], [(7, 1.5); 2]);

    // A Foundation's `copy` may ask for the zone.
    let copy: Raw = c_send!(parcel, "copy");
    let () = c_send!(copy.unwrap(), "release");
}
