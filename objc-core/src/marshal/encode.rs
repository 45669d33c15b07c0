//! Which Rust types pass in a message.

use std::fmt;

use super::TypeInfo;
use super::boxed::{Boxed, take_result_as};
use super::passing::{AbiValue, Passing, Returning, Unfit};
use super::{Opaque, Value};
use crate::error::type_name;

/// A type that can be an argument of a message.
///
/// Numbers, strings, objects, references and the standard containers have it. Derive it for your own structs and
/// enums. A declared method takes other types too, but a property, a [`Value`], a plain closure and an erased send
/// without a written signature need this.
///
/// ```
/// use objc_core::{Signature, prelude::*};
///
/// #[derive(Encode)]
/// #[repr(C)]
/// struct Point {
///     x: f64,
///     y: f64,
/// }
///
/// assert_eq!(Signature::of::<(), Point>().result().type_encoding(), "{Point=dd}");
/// ```
///
/// # Safety
/// The items describe `Self` truthfully. Only this crate and its derive implement the trait.
// The trait is in the prelude, so its functions have names that cannot capture a call meant for a class's own.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed in a message",
    note = "for a type that is not `Encode`, end the send with its signature, as in `msg_send![dog, chew: bone; fn(Bone)]`, or put a closure in `method_closure!` or `hook_closure!`"
)]
pub unsafe trait Encode: Sized {
    #[doc(hidden)]
    type Passing: Passing<Self>;

    #[doc(hidden)]
    const IN_C: InC = InC::ABSENT;

    /// For a pointer, whether what it finally leads to is `const`.
    #[doc(hidden)]
    const LEADS_TO_CONST: Option<bool> = None;

    #[doc(hidden)]
    fn __write_encoding(out: &mut String, _: Place) {
        out.push('?');
    }

    /// What a message to nil answers.
    #[doc(hidden)]
    fn __zero() -> Option<Self> {
        None
    }

    /// `Clone`, where the type is known to have it.
    #[doc(hidden)]
    fn __duplicate(&self) -> Option<Self> {
        None
    }

    /// The text of the error, if this is the `Err` of a `Result`.
    #[doc(hidden)]
    fn __error_text(&self) -> Option<String> {
        None
    }

    /// `Debug`, where the type is known to have it.
    #[doc(hidden)]
    fn __describe(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", type_name::<Self>())
    }

    #[doc(hidden)]
    fn __into_value(self) -> Value
    where
        Self: 'static,
    {
        Value::Other(Opaque::new(self))
    }

    /// As [`Opaque::to_plain`], for a type whose value is an [`Opaque`].
    #[doc(hidden)]
    fn __as_plain(&self) -> Option<Value> {
        None
    }

    /// As [`TypeInfo::member_type`].
    #[doc(hidden)]
    fn __member_type() -> Option<&'static TypeInfo> {
        None
    }

    /// Tells the runtime what only the derive can see of the fields' types.
    #[doc(hidden)]
    fn __report_fields() {}

    /// Converts a value that is not [`Value::Other`].
    #[doc(hidden)]
    fn __from_value(_: Value) -> Option<Self>
    where
        Self: 'static,
    {
        None
    }

    /// A result that is a `Self`, or that `Some`s make one. Unlike a [`Value`], this keeps a `&'static str`, and
    /// tells `Some(None)` from `None`.
    ///
    /// # Safety
    /// `result` holds a [`Return`] type.
    #[doc(hidden)]
    unsafe fn __from_result(result: &mut dyn Boxed) -> Option<Self>
    where
        Self: 'static,
    {
        // SAFETY: `result` holds a `Return` type.
        unsafe { take_result_as(result) }
    }

    /// The value without any `Some` that `wanted` has no room for.
    #[doc(hidden)]
    fn __into_value_for(self, _wanted: &TypeInfo) -> Value
    where
        Self: 'static,
    {
        self.__into_value()
    }

    /// Makes what C passed a valid, owned `Self`, or returns `false`.
    ///
    /// # Safety
    /// `IN_C` has a layout, and `place` holds a value of the C type.
    #[doc(hidden)]
    unsafe fn __import(_place: *mut Self) -> bool {
        true
    }

    /// Hands what the value owns to the autorelease pool, before C gets it.
    ///
    /// # Safety
    /// `place` holds a value that is not dropped afterwards.
    #[doc(hidden)]
    unsafe fn __export(_place: *mut Self) {}
}

/// A type that a message can return: any [`Encode`] type that borrows nothing.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the result of a message",
    note = "for a result that borrows or is not `Encode`, end the send with its signature, as in `msg_send![dog, name; fn() -> &str]`, or put a closure in `method_closure!` or `hook_closure!`"
)]
pub trait Return: Encode + 'static {
    #[doc(hidden)]
    type Returning: Returning<Self, AbiValue = AbiValue<Self>>;
}

#[diagnostic::do_not_recommend]
impl<T: Encode<Passing: Returning<T>> + 'static> Return for T {
    type Returning = T::Passing;
}

#[inline(always)]
pub(crate) fn give<R: Return>(result: R) -> AbiValue<R> {
    R::Returning::give(result)
}

/// # Safety
/// `abi_value` came from `give`, for `R` or, if that is an object, for any object type.
#[inline(always)]
pub(crate) unsafe fn claim<R: Return>(abi_value: AbiValue<R>) -> Result<R, Unfit> {
    // SAFETY: the value came from `give`, for `R` or another object type.
    unsafe { R::Returning::claim(abi_value) }
}

/// How much of a type C understands.
#[derive(Clone, Copy)]
pub struct InC {
    /// C has a type with the same layout.
    pub(crate) layout: bool,
    /// C's values need no conversion, so a reference to one can pass.
    pub(crate) plain: bool,
    /// C can pass it by value, which it cannot do with an array.
    pub(crate) by_value: bool,
    /// It is a pointer whose `None` is null.
    pub(crate) non_null: bool,
}

impl InC {
    /// C has no such type.
    pub const ABSENT: Self = Self { layout: false, plain: false, by_value: false, non_null: false };
    /// C's values are valid as they are.
    pub const PLAIN: Self = Self { layout: true, plain: true, by_value: true, non_null: false };
    /// C's values must be checked.
    pub const CHECKED: Self = Self { plain: false, ..Self::PLAIN };
    pub(crate) const HANDLE: Self = Self { layout: true, plain: false, by_value: true, non_null: true };

    /// A `repr(C)` struct that also has this field.
    #[must_use]
    pub const fn with_field(self, field: Self) -> Self {
        let layout = self.layout && field.layout;
        Self { layout, plain: self.plain && field.plain, by_value: layout, non_null: false }
    }
}

/// Where in an encoding a type stands. clang spells out a struct's fields everywhere but at a distance.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// The type of a whole argument or result.
    Outermost,
    /// Inside a struct or array.
    Member,
    /// Behind the outermost pointer.
    Pointee,
    /// Behind a second pointer, or a member's.
    Distant,
}

pub(crate) fn encoding_of<T: Encode>() -> String {
    let mut out = String::from(if T::LEADS_TO_CONST == Some(true) { "r" } else { "" });
    T::__write_encoding(&mut out, Place::Outermost);
    out
}

/// Writes a struct's encoding, with those of its fields unless it is distant.
pub fn write_struct_encoding(out: &mut String, place: Place, name: &str, fields: &[fn(&mut String, Place)]) {
    out.push('{');
    out.push_str(name);
    if place != Place::Distant {
        out.push('=');
        for write in fields {
            write(out, Place::Member);
        }
    }
    out.push('}');
}

/// Whether the integer at `place` is one of an enum's `variants`.
///
/// # Safety
/// `T` is an enum without fields, and `place` holds an `Integer`.
pub unsafe fn import_enum<Integer, T>(place: *mut T, variants: &[std::mem::ManuallyDrop<T>]) -> bool {
    const { assert!(size_of::<T>() == size_of::<Integer>(), "this enum is not the size of its `repr`'s integer") };
    // SAFETY: both pointers lead to an `Integer`; an enum that is the size of its integer has no padding.
    let bytes = |value: *const T| unsafe { std::slice::from_raw_parts(value.cast::<u8>(), size_of::<T>()) };
    variants.iter().any(|variant| bytes(&raw const **variant) == bytes(place))
}

/// The variant whose discriminant is zero, if there is one.
///
/// # Safety
/// `T` is an enum without fields, whose `import` calls [`import_enum`].
pub unsafe fn zero_variant<T: Encode>() -> Option<T> {
    let mut zero = std::mem::MaybeUninit::zeroed();
    // SAFETY: zero is an integer of the enum's size, and `__import` accepts only a variant.
    unsafe { T::__import(zero.as_mut_ptr()).then(|| zero.assume_init()) }
}
