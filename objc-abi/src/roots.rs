//! What the built-in root classes lack for C: the methods of an object's life, which safe Rust may not define or send.

use std::ffi::{CStr, c_void};
use std::mem::MaybeUninit;

use objc_core::prelude::*;
use objc_core::{__abi, Imp};

use crate::arc::{release_in_header, retain_in_header};
use crate::c::{CSel, Object};
use crate::failure::raise;
use crate::reflection::{create_instance, define, dispose, objc_method};
use crate::send::{does_not_recognize, imp, imp_for, send, substitute};

const NO_ZONE: *mut c_void = std::ptr::null_mut();

type Word = MaybeUninit<usize>;

/// The methods for a Rust class whose superclass counts its references somewhere else than in the header.
pub(crate) fn counting_methods() -> Vec<__abi::ObjcMethod> {
    vec![
        objc_method(sel!(_ARCCompliantRetainRelease), imp!(nothing, 1), c"v16@0:8"),
        objc_method(sel!(retain), imp!(retain_in_header, 1), c"@16@0:8"),
        objc_method(sel!(release), imp!(release_in_header, 1), c"Vv16@0:8"),
        objc_method(sel!(retainCount), imp!(retain_count, 1), c"Q16@0:8"),
    ]
}

/// The method for a Rust class whose superclass allocates its instances without a header.
pub(crate) fn allocation_method() -> __abi::ObjcMethod {
    objc_method(sel!(allocWithZone:), imp!(alloc_with_zone, 1), c"@24@0:8^v16")
}

extern "C-unwind" fn retain_count(this: &AnyObject) -> usize {
    this.retain_count().unwrap_or(usize::MAX)
}

pub(crate) fn complete() {
    let life: [(Sel, &CStr, Imp); 5] = [
        (sel!(_ARCCompliantRetainRelease), c"v16@0:8", imp!(nothing, 1)),
        (sel!(retain), c"@16@0:8", imp!(retain_in_header, 1)),
        (sel!(release), c"Vv16@0:8", imp!(release_in_header, 1)),
        (sel!(autorelease), c"@16@0:8", imp!(autorelease, 1)),
        (sel!(dealloc), c"v16@0:8", imp!(dealloc, 1)),
    ];
    for root in [NSObject::class(), NSProxy::class()] {
        __abi::mark_header_fixed(root);
        // SAFETY: each method has its encoding.
        unsafe {
            for (selector, types, imp) in life {
                define(root, selector, imp, types, true);
            }
            define(root.isa(), sel!(load), imp!(nothing, 1), c"v16@0:8", true);
        }
        substitute(root, sel!(doesNotRecognizeSelector:), imp!(reject, 3));
        substitute(root, sel!(forwardInvocation:), imp!(decline, 3));
    }

    // These do what the Rust methods do, without an owner for each step's result.
    let object = NSObject::class();
    substitute(object, sel!(init), imp!(itself, 1));
    substitute(object, sel!(self), imp!(itself, 1));
    substitute(object.isa(), sel!(allocWithZone:), imp!(alloc_with_zone, 1));
    substitute(object.isa(), sel!(alloc), imp!(alloc, 1));
    substitute(object.isa(), sel!(new), imp!(new, 1));

    // These send further messages, which Rust would refuse where the method is Objective-C's.
    substitute(object, sel!(debugDescription), imp!(describe, 1));
    substitute(object, sel!(copy), imp!(copy, 1));
    substitute(object, sel!(mutableCopy), imp!(mutable_copy, 1));
    for selector in
        [sel!(performSelector:), sel!(performSelector:withObject:), sel!(performSelector:withObject:withObject:)]
    {
        substitute(object, selector, imp!(perform, [_, _, _, _, _]));
    }
}

extern "C-unwind" fn nothing(_: Object) {}

/// # Safety
/// The caller owns a reference.
unsafe extern "C-unwind" fn autorelease(this: Object) -> Object {
    // SAFETY: the sender gives up a reference.
    this.inspect(|this| __abi::autorelease(unsafe { __abi::id_from_raw(this) }))
}

/// # Safety
/// The object has a header, and is not used again.
unsafe extern "C-unwind" fn dealloc(this: Object) {
    // SAFETY: the sender is done with the object.
    unsafe { dispose(this) }
}

pub(crate) extern "C-unwind" fn itself(this: Object) -> Object {
    this
}

extern "C-unwind" fn alloc_with_zone(class: &'static Class) -> Object {
    create_instance(class, 0)
}

extern "C-unwind" fn alloc(class: &'static Class) -> Object {
    // SAFETY: `allocWithZone:` takes a zone and returns an object.
    unsafe { send!(class, "allocWithZone:", NO_ZONE) }
}

extern "C-unwind" fn new(class: &'static Class) -> Object {
    crate::reflection::alloc_init(Some(class))
}

extern "C-unwind" fn describe(this: &AnyObject) -> Object {
    // SAFETY: `description` takes nothing and returns an object.
    unsafe { send!(this, "description") }
}

extern "C-unwind" fn copy(this: &'static AnyObject) -> Object {
    // SAFETY: `copyWithZone:` takes a zone and returns an object.
    if this.isa().is_metaclass() { Some(this) } else { unsafe { send!(this, "copyWithZone:", NO_ZONE) } }
}

extern "C-unwind" fn mutable_copy(this: &'static AnyObject) -> Object {
    // SAFETY: `mutableCopyWithZone:` takes a zone and returns an object.
    if this.isa().is_metaclass() { Some(this) } else { unsafe { send!(this, "mutableCopyWithZone:", NO_ZONE) } }
}

/// Both objects are passed on, whatever their registers hold; a method ignores those that it does not take.
///
/// # Safety
/// The method takes at most two words, and returns one or nothing.
unsafe extern "C-unwind" fn perform(this: &AnyObject, _: CSel, selector: CSel, first: Word, second: Word) -> Word {
    type Performed = unsafe extern "C-unwind" fn(&AnyObject, CSel, Word, Word) -> Word;
    // ARC retains the result, so there must be one.
    let method = selector.get().and_then(|selector| this.isa().instance_method(selector));
    // SAFETY: the sender answers for the method's types.
    let result =
        unsafe { std::mem::transmute::<Imp, Performed>(imp_for(this, selector))(this, selector, first, second) };
    if method.is_some_and(|method| method.signature().result().is::<()>()) { Word::zeroed() } else { result }
}

extern "C-unwind" fn reject(this: &AnyObject, _: CSel, selector: CSel) {
    raise(__abi::unrecognized(this, selector.or_placeholder().name()))
}

extern "C-unwind" fn decline(this: &'static AnyObject, _: CSel, invocation: &NSInvocation) {
    does_not_recognize(this, invocation.selector())
}
