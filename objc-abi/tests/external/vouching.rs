//! What safe code may do to the Foundation's classes, with and without a declaration of them.

use std::sync::atomic::{AtomicUsize, Ordering};

use objc_core::prelude::*;
use objc_core::{Error, ErrorKind, Value};

use crate::objects::NSArray;
use crate::{Raw, c_send, class, text};

pub const CHECKS: &[fn()] = &[
    an_object_is_initialised_once,
    an_undeclared_class_keeps_its_methods,
    rusts_own_objects_and_methods_stay_open,
    a_hook_on_a_declared_root_passes_on_what_c_sends,
    a_subclass_of_the_strings_needs_a_declaration,
    a_category_on_an_undeclared_class_is_for_rusts_senders,
];

#[track_caller]
fn assert_refused<T>(outcome: Result<T, Error>, cause: &str) {
    let error = outcome.err().expect("it is refused");
    assert!(error.kind() == ErrorKind::UnsafeMethod && error.to_string().contains(cause), "{error}");
}

/// Too long to be a tagged pointer.
fn string() -> Id<NSString> {
    NSString::from_str("a string that is on the heap")
}

fn an_object_is_initialised_once() {
    let (member, cause) = (NSObject::new(), "has been initialised");
    let array = NSArray::array_with_object(&member);
    for object in [array.clone().upcast::<AnyObject>(), string().upcast()] {
        assert_refused::<Id<AnyObject>>(try_msg_send![object, init], cause);
        assert_refused(object.invoke("init", &[]), cause);
        assert_refused(object.value_for_key::<Value>("init"), cause);
    }
    assert!(Id::ptr_eq(&array.object_at_index(0), &member));
    assert_eq!(NSArray::new().count(), 0);

    #[objc_class(unsafe(foreign))]
    struct NSURLRequest;
    let allocated: [Id<AnyObject>; 2] = [(); 2].map(|()| msg_send![NSURLRequest::class(), alloc]);
    for request in allocated.map(|request| -> Id<AnyObject> { msg_send![request, init] }) {
        assert_refused::<Id<AnyObject>>(try_msg_send![request, init], cause);
    }
}

fn an_undeclared_class_keeps_its_methods() {
    let (root, string) = (NSProxy::class(), string());
    let lie = |_: &NSString, _: &dyn Fn() -> usize| 300_000_usize;
    assert_refused(root.replace_method(sel!(hash), |_: &NSProxy| 0_usize), "NSProxy needs");
    for (class, selector) in [(NSError::class(), sel!(init)), (NSError::class().isa(), sel!(alloc))] {
        assert_refused(class.hook_untyped(selector, |_, original, arguments| original(arguments)), "NSError needs");
    }
    // A Foundation may drop a byte-order mark, so such a string is of a Rust class.
    assert_refused(NSString::from_str("\u{feff}marked").class().hook(sel!(length), lie), "declaration");
    assert_refused(NSString::class().hook(sel!(length), lie), "NSString needs");
    assert_refused(string.hook_shared(sel!(length), lie), "declaration");
    assert_refused(NSString::class().exchange_methods(sel!(hash), sel!(length)), "NSString needs");
    let mut below = ClassPair::allocate(string.class(), "BelowConcrete").unwrap();
    assert_refused(below.add_method(sel!(length), |_: &NSString| 300_000_usize), "declaration");
    assert_eq!(string.length(), 28);
}

fn rusts_own_objects_and_methods_stay_open() {
    let object = NSError::new();
    let _on_object = object.hook_shared(sel!(hash), |_: &NSError, _: &dyn Fn() -> usize| 7_usize).unwrap();
    assert_eq!(7_usize, c_send!(object, "hash"));

    NSString::class().add_method(sel!(doubledLength), |this: &NSString| this.length() * 2).unwrap();
    let hook = |_: &NSString, original: &dyn Fn() -> usize| original() + 1;
    let _on_class = NSString::class().hook(sel!(doubledLength), hook).unwrap();
    assert_eq!(57_usize, c_send!(string(), "doubledLength"));
}

/// `objects` declares `NSObject`.
fn a_hook_on_a_declared_root_passes_on_what_c_sends() {
    static SENDS: AtomicUsize = AtomicUsize::new(0);
    let _guards = [(NSObject::class(), sel!(init)), (NSObject::class().isa(), sel!(alloc))].map(|(class, selector)| {
        let hooked = class.hook_untyped(selector, |_, original, arguments| {
            SENDS.fetch_add(1, Ordering::Relaxed);
            original(arguments)
        });
        hooked.unwrap()
    });
    let allocated: Raw = c_send!(class("NSDictionary"), "alloc");
    assert!(SENDS.swap(0, Ordering::Relaxed) > 0 && allocated.is_some());
    let allocated: Raw = c_send!(NSObject::class(), "alloc");
    let made: Raw = c_send!(allocated.unwrap(), "init");
    let () = c_send!(made.unwrap(), "release");
    assert_eq!(SENDS.load(Ordering::Relaxed), 2);
}

fn a_subclass_of_the_strings_needs_a_declaration() {
    let growing = ClassPair::allocate(NSString::class(), "Growing").unwrap().register().unwrap();
    assert_refused::<Id<AnyObject>>(try_msg_send![growing, new], "NSString needs");
    assert_refused(growing.instantiate(), "NSString needs");
}

#[objc_category(Blunt)]
impl NSNumber {
    #[objc_method(isKindOfClass:)]
    fn is_of_every_kind(&self, _: &Class) -> bool {
        true
    }
}

fn a_category_on_an_undeclared_class_is_for_rusts_senders() {
    let number: Id<AnyObject> = NSNumber::from_i64(i64::MAX).upcast();
    let answers: [bool; 2] =
        [msg_send![number, isKindOfClass: class("NSNull")], c_send!(number, "isKindOfClass:", class("NSNull"))];
    assert_eq!(answers, [true, false]);
    let description: Raw = c_send!(number, "description");
    assert_eq!(text(description), i64::MAX.to_string());
}
