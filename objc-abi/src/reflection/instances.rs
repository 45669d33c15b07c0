//! Making, inspecting and ending instances.

use std::ffi::c_void;
use std::ptr;

use objc_core::__abi::Mutex;
use objc_core::__abi::{self, ClassSpace, may_skip_alloc_and_init};
use objc_core::{AnyObject, Class};

use super::ivars::all_ivars;
use super::{headerless, other_memory};
use crate::c::{MaybeClass, Object, Text, give};
use crate::failure::{OrRaise, abort, raise, warn};
use crate::send::send;

/// A new instance with zeroed ivars, which the caller owns.
#[inline]
pub(crate) fn create_instance(class: &Class, extra_bytes: usize) -> Object {
    Some(give(__abi::instantiate(class, extra_bytes).or_raise()))
}

/// Destroys the object's ivars and frees it. Classes, tagged pointers and static objects are left alone.
///
/// # Safety
/// The object is not used again.
#[inline]
pub(crate) unsafe fn dispose(object: Object) {
    if let Some(object) = object.filter(|object| __abi::is_headerless(object)) {
        // SAFETY: only a root class without a Foundation ends its instances so, and it makes them with this library.
        return unsafe { headerless::dispose(object) };
    }
    let Some((object, count)) = object.and_then(|object| Some((object, object.retain_count()?))) else { return };
    // SAFETY: an object with a retain count has a header, and this one is not used again.
    unsafe { if count > 0 { dispose_of_owned(object) } else { __abi::dispose(object) } }
}

/// Disposes of an object that still has references, one of which may be a thrown exception's.
///
/// # Safety
/// The object has a header, and is not used again.
#[inline(never)]
unsafe fn dispose_of_owned(object: &AnyObject) {
    crate::exceptions::disown(object.as_ptr());
    // SAFETY: the object has a header, and is not used again.
    unsafe { __abi::dispose(object) }
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_alloc(class: MaybeClass) -> Object {
    alloc(class?)
}

#[inline(always)]
fn alloc(class: &'static Class) -> Object {
    __abi::initialize(class).or_raise();
    // SAFETY: `+alloc` takes nothing and returns an object.
    if may_skip_alloc_and_init(class).0 { create_instance(class, 0) } else { unsafe { send!(class, "alloc") } }
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_allocWithZone(class: MaybeClass) -> Object {
    __abi::initialize(class?).or_raise();
    if may_skip_alloc_and_init(class?).0 {
        return create_instance(class?, 0);
    }
    // SAFETY: `+allocWithZone:` takes a pointer, which may be null, and returns an object.
    unsafe { send!(class?, "allocWithZone:", ptr::null_mut::<c_void>()) }
}

#[unsafe(export_name = "objc_alloc_init")]
pub(crate) extern "C-unwind" fn alloc_init(class: MaybeClass) -> Object {
    let class = class?;
    let is_trivial = may_skip_alloc_and_init(class) == (true, true);
    is_trivial.then(|| __abi::instantiate_zeroed(class)).flatten().map(give).or_else(|| alloc_then_init(class))
}

#[inline(never)]
fn alloc_then_init(class: &'static Class) -> Object {
    let object = alloc(class)?;
    // SAFETY: `-init` takes nothing, consumes the reference from `+alloc`, and returns an object.
    if may_skip_alloc_and_init(object.isa()).1 { Some(object) } else { unsafe { send!(object, "init") } }
}

#[unsafe(no_mangle)]
extern "C-unwind" fn class_createInstance(class: MaybeClass, extra_bytes: usize) -> Object {
    let class = class?;
    if __abi::is_headerless_class(class) {
        headerless::create(class, extra_bytes)
    } else {
        create_instance(class, extra_bytes)
    }
}

/// # Safety
/// The object is not used again.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn object_dispose(object: Object) -> Object {
    // SAFETY: the object is not used again.
    unsafe { dispose(object) };
    None
}

/// Copies the Objective-C ivars and the extra bytes. Rust's fields start from their defaults.
///
/// # Safety
/// The object was made with at least `extra_bytes` extra bytes, and no other thread is writing its ivars.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn object_copy(object: Object, extra_bytes: usize) -> Object {
    if __abi::is_headerless(object?) {
        // SAFETY: the object has those extra bytes, and nothing is writing it.
        return unsafe { headerless::copy(object?, extra_bytes) };
    }
    let Some(original) = object.filter(|object| object.retain_count().is_some()) else { return object };
    let (class, copy) = (original.class(), create_instance(original.class(), extra_bytes)?);
    // SAFETY: both are instances of the class with `extra_bytes` after their ivars, and the copy's are still zero.
    unsafe {
        all_ivars(class).for_each(|ivar| ivar.copy(original, copy));
        indexed_ivars(copy).copy_from_nonoverlapping(indexed_ivars(original), extra_bytes);
    }
    Some(copy)
}

fn indexed_ivars(object: &AnyObject) -> *mut u8 {
    let size = if object.isa().is_metaclass() { size_of::<ClassSpace>() } else { object.isa().instance_size() };
    object.as_ptr().wrapping_byte_add(size).cast()
}

#[unsafe(no_mangle)]
extern "C" fn object_getIndexedIvars(object: Object) -> *mut u8 {
    object.filter(|object| !object.is_tagged_pointer()).map_or(ptr::null_mut(), indexed_ivars)
}

#[unsafe(no_mangle)]
extern "C" fn object_getClass(object: Object) -> MaybeClass {
    __abi::class_of(object?).map(__abi::visible_class)
}

/// # Safety
/// The object has the ivars that the methods and destructors of `class` expect. It may also be raw memory that is zero
/// or on the stack. `class` is null, a class, or an unaligned word that marks the object as freed.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn object_setClass(object: Object, class: *const Class) -> *const c_void {
    // SAFETY: an aligned `class` is null or a class. The object has what that expects, or else is not used again.
    unsafe {
        match object.filter(|object| !object.is_tagged_pointer()) {
            Some(object) if !class.is_aligned() => headerless::poison(object, class.cast()),
            Some(object) if class.as_ref().is_some_and(__abi::is_headerless_class) => {
                headerless::set_class(object.as_ptr(), &*class)
            }
            _ => {
                let old = set_class(object, if class.is_aligned() { class.as_ref() } else { None });
                old.map_or(ptr::null(), |old| ptr::from_ref(old).cast())
            }
        }
    }
}

/// # Safety
/// As for `object_setClass`.
#[inline(never)]
unsafe fn set_class(object: Object, class: MaybeClass) -> MaybeClass {
    let object = object?;
    let Some(class) = class.filter(|_| !object.is_tagged_pointer()) else {
        warn("object_setClass needs a class, and an object that is no tagged pointer");
        return __abi::class_of(object);
    };
    // SAFETY: the object is no tagged pointer, and has the ivars that `class` expects.
    unsafe {
        let old = (!other_memory::is_raw(object.as_ptr())).then(|| object.isa());
        let mut ancestors = std::iter::successors(Some(class), |class| class.superclass());
        if old.is_none_or(__abi::is_headerless_class) && ancestors.any(__abi::is_headerless_class) {
            // The Foundation would go on to use, count and free the memory as its own.
            raise(__abi::type_mismatch(format!(
                "an instance of {class} cannot be in memory that the Foundation allocates, as `NSCopyObject` does"
            )));
        }
        if old.is_none() || __abi::is_in_other_memory(object) {
            other_memory::set_class(object.as_ptr(), class);
        } else {
            __abi::initialize(class).or_raise();
            __abi::force_class(object, class);
        }
        old.map(__abi::visible_class)
    }
}

#[unsafe(no_mangle)]
extern "C" fn object_getClassName(object: Object) -> Text<'static> {
    super::classes::class_getName(object_getClass(object))
}

#[unsafe(no_mangle)]
extern "C" fn object_isClass(object: Object) -> bool {
    object_getClass(object).is_some_and(Class::is_metaclass)
}

/// A program may take the tag of short strings from the built-in Foundation, before it has used one as an `NSString`.
///
/// # Safety
/// Instances of `class` need no memory, and no pointer with this tag is still used as a built-in string.
#[unsafe(no_mangle)]
unsafe extern "C" fn objc_registerSmallObjectClass_np(class: MaybeClass, tag: usize) -> bool {
    let (_, built_in) = __abi::short_strings();
    // SAFETY: instances of `class` need no memory, and the tag is free or its short strings are out of use.
    class.is_some_and(|class| unsafe {
        __abi::exchange_tag(tag, None, class) || __abi::exchange_tag(tag, Some(built_in), class)
    })
}

type MutationHandler = Option<extern "C-unwind" fn(Object)>;

static MUTATION_HANDLER: Mutex<MutationHandler> = Mutex::new(None);

#[unsafe(no_mangle)]
extern "C" fn objc_setEnumerationMutationHandler(handler: MutationHandler) {
    *MUTATION_HANDLER.lock() = handler;
}

/// What `for (… in …)` calls when its collection changes.
#[unsafe(no_mangle)]
extern "C-unwind" fn objc_enumerationMutation(collection: Object) {
    let handler = *MUTATION_HANDLER.lock();
    handler.unwrap_or_else(|| abort("a collection was changed while it was being enumerated"))(collection);
}
