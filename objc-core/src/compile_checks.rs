//! What the macros ask the compiler about a user's types, so that one mistake gives one error.
//!
//! Each question is asked once, in a constant, with the span of the user's token. The rest of the expansion reaches
//! the type or the runtime through [`After`] that constant. If the constant does not compile, neither is there such a
//! type, and the compiler says nothing more about code that uses it.
//!
//! The traits here restate others, to word the error and to leave out the list of their implementors.

use crate::marshal::{Encode, Return};
use crate::object::{AllowsThreadSafeSubclass, ClassType, DeclaredClass, Extends, Holds};
use crate::protocol::{Conforming, ProtocolType};

/// `T`, once the constant has compiled.
pub type After<const CHECKED: bool, T> = <Outcome<CHECKED> as Then<T>>::Type;

pub struct Outcome<const CHECKED: bool>;

pub trait Then<T: ?Sized> {
    type Type: ?Sized;
}

// For any value, since rust-analyzer does not evaluate the constant.
impl<T: ?Sized, const CHECKED: bool> Then<T> for Outcome<CHECKED> {
    type Type = T;
}

/// `T`, provided that `Other` names a type. The compiler does not compare an `impl` for an unknown type with others.
pub type Provided<Other, T> = <Other as Ignored<T>>::Type;

pub trait Ignored<T> {
    type Type;
}

impl<Other: ?Sized, T> Ignored<T> for Other {
    type Type = T;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a class",
    label = "expected a class",
    note = "put `#[objc_class]` on its struct"
)]
pub trait IsClass {}

#[diagnostic::do_not_recommend]
impl<T: ClassType> IsClass for T {}

/// Compiles if `T` is a class.
pub const fn check_class<T: IsClass + ?Sized>() {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a protocol",
    label = "expected a protocol",
    note = "put `#[objc_protocol]` on the trait, or take `#[objc_class]` off this block"
)]
pub trait IsProtocol {}

#[diagnostic::do_not_recommend]
impl<T: ProtocolType + ?Sized> IsProtocol for T {}

/// Compiles if `T` is a protocol.
pub const fn check_protocol<T: IsProtocol + ?Sized>() {}

/// A supertrait of each protocol, which only the macro implements. A plain `impl` would register nothing.
#[diagnostic::on_unimplemented(
    message = "a class adopts a protocol with `#[objc_class]` on this `impl` block",
    label = "the runtime would not know that `{Self}` conforms"
)]
pub trait Adopts<Tag> {}

#[diagnostic::do_not_recommend]
impl<P: ?Sized, Tag> Adopts<Tag> for Conforming<P> {}

/// `dyn Protocol`, which its own supertraits cannot name, and the type that stands for it there. `Local` is a type of
/// the adopting crate, without which the compiler cannot tell another crate's protocol from a second one.
pub trait Tagged<Local = ()> {
    /// The type that stands for the protocol.
    type Tag;
    /// What decides whether its `async` methods' futures are `Send`.
    type Threading;
}

/// One check for each reason why a type must be [`Encode`], since each has its own advice.
macro_rules! type_checks {
    ($($(#[$doc:meta])* $check:ident $trait:ident $message:literal $note:literal;)*) => {$(
        #[diagnostic::on_unimplemented(message = $message, label = "not a type that passes here", note = $note)]
        pub trait $trait<const IS_NEEDED: bool, const IS_RESULT: bool> {}

        #[diagnostic::do_not_recommend]
        impl<T: ?Sized, const IS_RESULT: bool> $trait<false, IS_RESULT> for T {}
        #[diagnostic::do_not_recommend]
        impl<T: Encode> $trait<true, false> for T {}
        #[diagnostic::do_not_recommend]
        impl<T: Return> $trait<true, true> for T {}

        $(#[$doc])*
        pub const fn $check<const IS_NEEDED: bool, const IS_RESULT: bool, T: $trait<IS_NEEDED, IS_RESULT> + ?Sized>() {}
    )*};
}

type_checks! {
    /// For an object, or a type whose name is one of this crate's.
    check_type Passes "`{Self}` cannot be passed in a message"
        "an object is an argument as `&T` or `Id<T>`, and a result as `Id<T>` or borrowed from `self`";
    /// For what keys or Objective-C handle, knowing no Rust types.
    check_dynamic_type PassesDynamically "`{Self}` cannot be the type of a property or of an Objective-C method"
        "derive `Encode` for a type of your own, put another crate's in an `Rc` or `Arc`, and hold an object as `Id<T>`";
    /// For a method whose lifetimes the macro cannot see.
    check_unseen_type PassesUnseen "`{Self}` cannot be passed to or from this method"
        "with a macro among its types, a `where` clause, or a lifetime that is shared for no reason, a method takes only `Encode` types; write the types out, and leave such lifetimes unnamed";
}

/// `Self` gets a class method or key from `Class`, unless that has it from a superclass in turn.
pub trait Inherits<Class, const IS_INHERITED: bool>: ClassType {}

#[diagnostic::do_not_recommend]
impl<T: ClassType<Super: Extends<Class>>, Class> Inherits<Class, false> for T {}

#[diagnostic::on_unimplemented(
    message = "`{Class}` is thread-safe, so its fields must be `Send + Sync`, and `{Self}` is not",
    label = "bound to one thread",
    note = "use an atomic, `Mutex` or `Arc`, and `Id<SharedObject>` for an object of any thread-safe class",
    note = "a class is thread-safe if it or a superclass is marked `thread_safe`"
)]
pub trait IsFieldOf<Class> {}

#[diagnostic::do_not_recommend]
impl<Field, Class: DeclaredClass<Threading: Holds<Field>>> IsFieldOf<Class> for Field {}

/// It takes the real field, since the tokens that name its type may mean another when they are emitted again.
pub fn check_field<Field: IsFieldOf<Class>, Class>(_: &Field, _: &Class) {}

#[diagnostic::on_unimplemented(
    message = "a `thread_safe` class cannot inherit from `{Self}`, which is confined to one thread",
    label = "confined to one thread",
    note = "mark `{Self}` with `#[objc_class(thread_safe)]` too"
)]
pub trait IsThreadSafeParent {}

#[diagnostic::do_not_recommend]
impl<T: DeclaredClass<Threading: AllowsThreadSafeSubclass>> IsThreadSafeParent for T {}

/// Compiles if `T` may have a thread-safe subclass.
pub const fn check_thread_safe_superclass<T: IsThreadSafeParent>() {}
