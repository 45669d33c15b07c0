//! Calling an Objective-C method from Rust, with the types of a Rust declaration.

use std::cell::Cell;
use std::ffi::c_void;
use std::mem::{self, MaybeUninit};
use std::ptr::NonNull;

use super::entry::body_of;
use super::{Arguments, Imp, Implementation, MessageName, Signature};
use crate::encoding::{Encoding, MethodEncoding};
use crate::error::{Error, ErrorKind, type_name};
use crate::marshal::object_ref::ObjectAbiValue;
use crate::marshal::passing::{AbiValue, Passing};
use crate::marshal::{Encode, Return, TypeInfo, fail_with};
use crate::object::{AnyObject, Class, Id, ObjectType};
use crate::selector::{Family, Sel};
use crate::sync::{Defer, local};
use crate::upcalls;

/// The entry of an Objective-C method, whose body is its IMP.
///
/// # Safety
/// `method` is an implementation made by `of_imp`, the call has been checked against it, and `selector` is initialised.
#[inline(never)]
pub(super) unsafe fn enter_objc<A: Arguments, R: Return>(
    receiver: NonNull<AnyObject>,
    method: *const (),
    selector: MaybeUninit<Sel>,
    abi_values: A::AbiValues,
) -> AbiValue<R> {
    let returns_object = <R as Encode>::Passing::OBJECT.is_some();
    // SAFETY: the context is the implementation, and a cache calls this only through an entry that adds the selector.
    let (implementation, selector) = unsafe { (&*method.cast::<Implementation>(), selector.assume_init()) };
    let family = if returns_object { implementation.family } else { Family::None };
    // Keys reach an undeclared method for Objective-C, by its rules.
    let is_for_c = || implementation.is_unsafe();
    if family != Family::None
        && !is_for_c()
        // SAFETY: the receiver is live for the call.
        && let Err(error) = require_safe_to_make(unsafe { receiver.as_ref() }, selector, family)
    {
        fail_with(error);
        // SAFETY: only a method that returns an object has a family, and nil is a valid ABI value for any object.
        return unsafe { mem::zeroed() };
    }
    // SAFETY: whoever installed the IMP vouched for its types and family. The result's ABI value is an object pointer,
    // whose class the sender checks, or an `R` once `import` accepts it.
    let call = || unsafe {
        let (imp, receiver) = (mem::transmute::<*const (), Imp>(body_of(method)), receiver.as_ref());
        if family == Family::Init {
            receiver.retain().into_raw();
        }
        let (name, address) = (MessageName::of(receiver, selector), receiver.address());
        // A Foundation follows a zone, which safe code can make from any number. Null is the default one.
        let is_zone = matches!(A::TYPES, [only] if only.is::<*mut c_void>()) && selector.takes_zone();
        let abi_values = if is_zone { mem::zeroed() } else { abi_values };
        let mut result = A::call_c::<R>(imp, receiver.into(), selector.as_ptr(), abi_values);
        if !returns_object {
            if !R::__import(result.as_mut_ptr().cast()) {
                invalid_result(name, type_name::<R>);
            }
        } else if family == Family::Init {
            LAST_INIT.set((address, result.as_ptr().cast::<usize>().read()));
        } else if family == Family::Owning && selector.name().starts_with("alloc") && !is_for_c() {
            result.as_ptr().cast::<ObjectAbiValue>().read().inspect(|object| upcalls::note_allocated(object.as_ref()));
        } else if family == Family::None {
            let object = &mut *result.as_mut_ptr().cast::<ObjectAbiValue>();
            object.take_if(|object| is_for_c() && object.as_ref().is_dying());
            object.map(|object| Id::into_raw(object.as_ref().retain()));
        }
        result.assume_init()
    };
    // A setter may autorelease the old value, so that its sender can go on using that.
    let sets_object = TypeInfo::of::<R>().is::<()>() && matches!(A::TYPES, [only] if only.is_object());
    let uses_senders_pool =
        IS_INSIDE_HOOK_FOR_C.get() || implementation.has_object_out_parameter || sets_object && is_for_c();
    if uses_senders_pool { call() } else { upcalls::autoreleasepool(call) }
}

/// Checks an `alloc`, `new` or `init` from safe code.
fn require_safe_to_make(receiver: &AnyObject, selector: Sel, family: Family) -> Result<(), Error> {
    match receiver.downcast_ref::<Class>() {
        Some(class) if selector.is_part_of_new() => upcalls::require_vouched(class),
        None if family == Family::Init => upcalls::require_uninitialized(receiver),
        _ => Ok(()),
    }
}

/// Notes, for as long as the result lives, that C has sent `receiver` a message that makes an object.
pub(super) fn note_being_made_by_c(receiver: &AnyObject) -> impl Sized + use<> {
    let outer = BEING_MADE_BY_C.replace(receiver.address());
    Defer(move || BEING_MADE_BY_C.set(outer))
}

/// Whether Rust is running for such a message, and so may pass it on without a check.
pub(crate) fn is_being_made_by_c(receiver: &AnyObject) -> bool {
    BEING_MADE_BY_C.get() == receiver.address()
}

local! {
    static BEING_MADE_BY_C: Cell<usize> = Cell::new(0);
    static IS_INSIDE_HOOK_FOR_C: Cell<bool> = Cell::new(false);
    /// The addresses of the receiver and the result of the Objective-C `init` that returned last.
    static LAST_INIT: Cell<(usize, usize)> = Cell::new((0, 0));
}

/// Whether an Objective-C `init` has just returned `result` in place of `receiver`, as a class cluster's does.
pub(super) fn was_substituted_by_objc(receiver: &AnyObject, result: &AnyObject) -> bool {
    LAST_INIT.take() == (receiver.address(), result.address())
}

/// Runs hooks that C has called. What the method under them autoreleases, such as an error for an out-parameter, must
/// last as long as the caller's pool, so it gets none of its own.
pub(super) fn in_pool_of_caller<R>(hooks: impl FnOnce() -> R) -> R {
    let outer = IS_INSIDE_HOOK_FOR_C.replace(true);
    let _restore = Defer(|| IS_INSIDE_HOOK_FOR_C.set(outer));
    hooks()
}

#[cold]
fn invalid_result(name: MessageName, expected: fn() -> String) -> ! {
    Error::new(ErrorKind::TypeMismatch, format!("{name}: the result from C is not a valid `{}`", expected())).raise()
}

/// An argument as C takes it: what it owns goes to the pool.
///
/// # Safety
/// C has the type `T`.
pub(super) unsafe fn export<T: Encode>(abi_value: AbiValue<T>) -> MaybeUninit<AbiValue<T>> {
    let mut abi_value = MaybeUninit::new(abi_value);
    if T::Passing::OBJECT.is_none() {
        // SAFETY: the ABI value is a `T`, and is not dropped.
        unsafe { T::__export(abi_value.as_mut_ptr().cast()) };
    }
    abi_value
}

impl AnyObject {
    /// Calls the IMP of a method that takes nothing, such as `dealloc`, and ignores any object that it returns.
    ///
    /// # Safety
    /// The method is sound to call now. The object may be gone afterwards.
    #[inline]
    pub(crate) unsafe fn call_plain_imp(&self, imp: Imp, selector: Sel) {
        type Plain = unsafe extern "C-unwind" fn(*mut AnyObject, *const c_void);
        // SAFETY: the function takes only a receiver and a selector, and is sound to call now.
        unsafe { mem::transmute::<Imp, Plain>(imp)(self.as_ptr(), selector.as_ptr()) }
    }
}

impl Signature {
    /// Whether an argument is or holds a pointer that safe code can make from any number.
    pub(crate) fn takes_raw_pointer(&self) -> bool {
        self.parameters().iter().any(|of| of.is_plain() && of.type_encoding().contains(['^', '*', '@', '#']))
    }

    /// Whether a C function with the encoding `types` takes and returns these types.
    pub(crate) fn agrees_in_c_with(&self, types: &str) -> bool {
        let (Ok(own), Ok(other)) = (self.type_encoding().parse::<MethodEncoding>(), types.parse::<MethodEncoding>())
        else {
            return false;
        };
        let mut arguments = own.arguments().iter().zip(other.arguments());
        self.is_callable_from_c()
            && own.arguments().len() == other.arguments().len()
            && passes_alike(own.result(), other.result())
            && arguments.all(|(own, other)| passes_alike(&own.encoding, &other.encoding))
    }
}

/// Whether C passes the two in the same way and means the same kind of thing. Names and signs make no difference.
fn passes_alike(own: &Encoding, other: &Encoding) -> bool {
    use Encoding as E;
    let is_integer = |of: &E| {
        matches!(of, E::Char | E::Short | E::Int | E::Long | E::LongLong | E::Int128 | E::Bool)
            || matches!(of, E::UnsignedChar | E::UnsignedShort | E::UnsignedInt | E::UnsignedLong)
            || matches!(of, E::UnsignedLongLong | E::UnsignedInt128)
    };
    match (own.unqualified(), other.unqualified()) {
        (E::Object { .. } | E::Class | E::Block(_), E::Object { .. } | E::Class | E::Block(_))
        | (E::Pointer(_) | E::CString, E::Pointer(_) | E::CString) => true,
        (E::Struct(own), E::Struct(other)) => own.fields.as_ref().zip(other.fields.as_ref()).is_some_and(|(a, b)| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| passes_alike(&a.encoding, &b.encoding))
        }),
        (E::Array { len, element }, E::Array { len: other_len, element: other }) => {
            len == other_len && passes_alike(element, other)
        }
        (own, other) if is_integer(own) && is_integer(other) => own.layout() == other.layout(),
        (own, other) => own == other,
    }
}
