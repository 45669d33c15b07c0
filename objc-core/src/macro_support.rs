//! What the macros' output calls. None of this is public API.

use std::fmt;
use std::marker::PhantomData;
use std::panic::Location;

pub use inventory;
pub use objc_core_macros::{closure, interface_stamp, selector, send, type_definitions};

pub use crate::compile_checks::{
    Adopts, After, Inherits, Provided, Tagged, check_class, check_dynamic_type, check_field, check_protocol,
    check_thread_safe_superclass, check_type, check_unseen_type,
};
pub use crate::dispatch::{
    Dynamic, ErasedView, Initializer, Known, OverridesNamesake, Panic, Receiver, SuperOf, Target, Typed,
    check_override, check_requirement, is_inherited, require_override, require_provided, send_typed,
};
pub use crate::error::OrRaise;
#[cfg(feature = "serde")]
pub use crate::foundation::archive::fields::{Strongly, Weakly, make_field, read_field, store_field};
#[cfg(feature = "serde")]
pub use crate::foundation::archive::restorable::{FieldName, GivenFields, Restorable, Restorer, require_field};
pub use crate::foundation::{
    Access, OrdinaryAccess, Store, WeakValue, get_with, inherited_key, key, load_plain, require_plain, set_with,
    validate_with,
};
pub use crate::hooks::{Original, hook_closure};
pub use crate::marshal::record::{
    Nesting, named_fields, record, struct_fields, take_named, take_unnamed, variant_fields,
};
pub use crate::marshal::written::{AnyShape, Gives, OptionShape, ReferenceShape, Static, Takes, Tie, Written};
pub use crate::marshal::{AsObject, ByValue, InC, Place, Referent, import_enum, write_struct_encoding, zero_variant};
pub use crate::method::{
    Definitions, Encoded, MethodDeclaration, Requirement, RequirementInfo, Role, SelectorHash, Travels, WrittenTypes,
    method_closure, require_methods,
};
pub use crate::object::{
    BoxedFuture, ClassDeclaration, Constraint, DeclaredClass, DeclaredField, DefaultBuilder, Inherited, Open, Reserved,
    Shared, StaticClass, Threading,
};
pub use crate::protocol::{AdoptedBy, Conforming, conforming, send_optional};
pub use crate::registry::{
    Declaration, MethodBlock, PluginDeclaration, PropertyDeclaration, PropertyExtras, StoredField, announce,
};
pub use crate::selector::Site;
pub use crate::{
    __for_archives as for_archives, __inherent as for_a_class_of_another_crate_use_objc_category, __submit as submit,
};

pub use std::boxed::Box;
pub use std::string::String;

use crate::marshal::{
    Conversions, Encode, OfEncoded, Opaque, Value, encoding_of, remember_clone, remember_encode, remember_error_text,
};
use crate::object::ObjectType;

/// Inherent `impl` blocks. The name that it is called by is advice: only the compiler knows whether the class is local,
/// and its error, which cannot be reworded, names the macro.
#[doc(hidden)]
#[macro_export]
macro_rules! __inherent {
    ($($(#$attribute:tt)* impl $class:ty => $items:tt)*) => { $($(#$attribute)* impl $class $items)* };
}

/// The first tokens if objects can be saved, and otherwise the second.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __for_archives {
    ({ $($with:tt)* } else $without:tt) => { $($with)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __for_archives {
    ($with:tt else { $($without:tt)* }) => { $($without)* };
}

#[track_caller]
pub const fn here() -> &'static Location<'static> {
    Location::caller()
}

/// The type of an `Ivars` struct's `base`, in one step: of two, rust-analyzer's `derive` would want a `Default` for
/// each.
pub trait Subclass {
    type SuperclassIvars;
}

impl<T: DeclaredClass> Subclass for T {
    type SuperclassIvars = <T::Super as DeclaredClass>::Fields;
}

/// What `#[derive(Encode)]` needs of one field. Its type is that of the real field, since the tokens that name it may
/// mean another when they are emitted again.
pub struct EncodedField<F> {
    pub in_c: InC,
    pub write_encoding: fn(&mut String, Place),
    pub zero: fn() -> Option<F>,
    pub import: unsafe fn(*mut F) -> bool,
    pub export: unsafe fn(*mut F),
}

#[inline(always)]
pub const fn encoded_field<Struct, F: Encode>(_: fn(&Struct) -> &F) -> EncodedField<F> {
    EncodedField {
        in_c: F::IN_C,
        write_encoding: F::__write_encoding,
        zero: F::__zero,
        import: F::__import,
        export: F::__export,
    }
}

/// Asks whether a concrete type has a trait. Each inherent item exists if it does, and hides the one in [`Lacks`].
pub struct Probe<T: ?Sized>(PhantomData<T>);

pub trait Lacks<T: ?Sized> {
    const IS_SYNC: bool = false;
    const IS_ENCODE: bool = false;
    const IS_OBJECT: bool = false;
    const HAS_DROP: bool = false;
    const IS_POINTER: bool = false;

    fn __has_default(_: PhantomData<T>) -> bool {
        false
    }

    fn __default() -> Option<T>
    where
        T: Sized,
    {
        None
    }

    fn default_builder() -> Option<DefaultBuilder> {
        None
    }

    fn __duplicate(_: &T) -> Option<T>
    where
        T: Sized,
    {
        None
    }

    fn __describe(_: &T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", crate::error::type_name::<T>())
    }

    fn field_encoding() -> String {
        "?".into()
    }

    fn __conversions() -> Conversions<T>
    where
        T: Sized + 'static,
    {
        Conversions::known()
    }

    fn report_clone() {}
    fn report_encode() {}
    fn report_members() {}
}

impl<T: ?Sized> Lacks<T> for Probe<T> {}

impl<T: Sync + ?Sized> Probe<T> {
    pub const IS_SYNC: bool = true;
}

impl<T: DeclaredClass<Fields: Default>> Probe<T> {
    pub fn default_builder() -> Option<DefaultBuilder> {
        Some(crate::object::default_builder::<T>())
    }
}

impl<T: Default> Probe<T> {
    pub fn __has_default(_: PhantomData<T>) -> bool {
        true
    }

    pub fn __default() -> Option<T> {
        Some(T::default())
    }
}

impl<T: Clone> Probe<T> {
    pub fn __duplicate(value: &T) -> Option<T> {
        Some(value.clone())
    }
}

impl<T: fmt::Debug> Probe<T> {
    pub fn __describe(value: &T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        value.fmt(f)
    }
}

impl<T: Clone + 'static> Probe<T> {
    pub fn report_clone() {
        remember_clone::<T>();
    }
}

impl<T: Encode + 'static> Probe<T> {
    pub fn report_encode() {
        remember_encode::<T>();
    }

    pub fn __conversions() -> Conversions<T> {
        Conversions::encoded()
    }

    /// The value as one that shows no structure.
    pub fn whole(value: T) -> Value {
        Value::Other(Opaque::new(value))
    }
}

impl<T: OfEncoded> Probe<T> {
    pub fn report_members() {
        T::report_members();
    }
}

#[expect(drop_bounds, reason = "only a type's own `Drop` keeps it from being taken apart")]
impl<T: Drop> Probe<T> {
    pub const HAS_DROP: bool = true;
}

/// A raw pointer, whatever alias it goes by.
pub trait RawPointer {}

impl<T: ?Sized> RawPointer for *const T {}
impl<T: ?Sized> RawPointer for *mut T {}
impl<T: ?Sized> RawPointer for std::ptr::NonNull<T> {}
impl<P: RawPointer> RawPointer for Option<P> {}
impl<P: RawPointer> RawPointer for std::cell::Cell<P> {}

impl<T: RawPointer> Probe<T> {
    pub const IS_POINTER: bool = true;
}

/// Tells the runtime how to print the `E` of a method's `Result<T, E>`. A call on `&&&ErrorProbe` finds the first of
/// these that applies: `Display`, then `Debug`, then neither.
pub struct ErrorProbe<R>(pub PhantomData<R>);

pub trait ReportsError {
    fn report_error(&self) {}
}

impl<T, E: fmt::Display + 'static> ReportsError for &&ErrorProbe<Result<T, E>> {
    fn report_error(&self) {
        remember_error_text::<E>(E::to_string);
    }
}

impl<T, E: fmt::Debug + 'static> ReportsError for &ErrorProbe<Result<T, E>> {
    fn report_error(&self) {
        remember_error_text::<E>(|error| format!("{error:?}"));
    }
}

impl<R> ReportsError for ErrorProbe<R> {}

impl<T: ObjectType + ?Sized> Probe<T> {
    pub const IS_OBJECT: bool = true;
}

impl<T: Encode> Probe<T> {
    pub const IS_ENCODE: bool = true;

    pub fn field_encoding() -> String {
        encoding_of::<T>()
    }
}

/// The same question about a protocol: `P` is `dyn Protocol`.
pub struct ConformanceProbe<T, P: ?Sized>(PhantomData<(T, P)>);

pub trait DoesNotConform {
    const CONFORMS: bool = false;
}

impl<T, P: ?Sized> DoesNotConform for ConformanceProbe<T, P> {}

impl<T, P: AdoptedBy<T> + ?Sized> ConformanceProbe<T, P> {
    pub const CONFORMS: bool = true;
}
