//! The traits that say which Rust types are objects, and how they relate.

use super::{AnyObject, Class, Constraint, Counting, Id, StaticClass};
use crate::upcalls::Referent;

/// Something that is an object. Protocol traits extend this, so that `&dyn Protocol` can be messaged.
///
/// # Safety
/// `as_object` returns the object that `self` is. Only this crate and its macros implement the trait.
pub unsafe trait Object: 'static {
    /// The same object with its class erased.
    fn as_object(&self) -> &AnyObject;
}

/// A type that an [`Id`] can hold and a downcast can test for: a class, [`AnyObject`], [`Class`] or `dyn Protocol`.
///
/// # Safety
/// Only this crate and its macros implement the trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an object type",
    note = "put `#[objc_class]` on a struct to make it a class"
)]
pub unsafe trait ObjectType: Object {
    /// `&'a Self`, or `&'static Self` for objects that never die.
    #[doc(hidden)]
    type Ref<'a>;
    #[doc(hidden)]
    const CONSTRAINT: Constraint;
    #[doc(hidden)]
    const COUNTING: Counting = Counting::Unknown;
    /// Whether a value of this type may be a tagged pointer.
    #[doc(hidden)]
    const MAY_BE_TAGGED: bool = matches!(Self::COUNTING, Counting::Unknown);

    /// # Safety
    /// `CONSTRAINT` admits the object's class.
    #[doc(hidden)]
    unsafe fn __from_object(object: &AnyObject) -> &Self;

    /// A new owning handle to this object.
    ///
    /// # Panics
    /// If the object is being deallocated.
    #[inline]
    #[track_caller]
    fn retain(&self) -> Id<Self> {
        Id::retaining(self)
    }
}

/// A declared class, or [`AnyObject`] standing above the roots.
///
/// # Safety
/// The items describe `Self` truthfully, as `#[objc_class]` writes them.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a class", note = "put `#[objc_class]` on its struct")]
pub unsafe trait DeclaredClass: Sized + 'static {
    /// The superclass.
    type Super: DeclaredClass;
    /// Which threads may see the instances.
    type Threading: Threading;
    /// `usize` where this class declares fields, to keep them clear of the `isa`; otherwise `()`.
    type IsaWord;
    /// For a foreign class, the room that its subclasses leave for it; otherwise `()`.
    type Reserved;
    /// The superclass's `Reserved`. A foreign class leaves none, since its real instances may be smaller.
    type Room;
    /// The plain struct of the fields.
    type Fields;
    /// Whether this only declares an Objective-C class.
    const IS_FOREIGN: bool = false;
    /// Whether this class or one above does.
    const HAS_FOREIGN: bool = Self::IS_FOREIGN || Self::Super::HAS_FOREIGN;
    /// The static that stands for the class.
    const STORAGE: Option<&'static StaticClass>;
    /// How many classes lead from the root to this one, both included and foreign ones left out.
    const HEIGHT: usize = Self::Super::HEIGHT + !Self::IS_FOREIGN as usize;
    /// Whether this class or one above has drop glue.
    const NEEDS_DROP: bool = std::mem::needs_drop::<Self>() || Self::Super::NEEDS_DROP;

    /// # Safety
    /// The result is moved into an object's memory without being used or dropped.
    unsafe fn assemble(fields: Self::Fields) -> Self;
}

/// A struct declared with [`#[objc_class]`](macro@crate::objc_class).
///
/// # Safety
/// Only the macro implements the trait.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a class", note = "put `#[objc_class]` on its struct")]
pub unsafe trait ClassType: DeclaredClass + Referent {
    /// The class object, which is built on first use.
    #[inline]
    #[track_caller]
    fn class() -> &'static Class {
        storage::<Self>().get()
    }
}

pub(crate) const fn storage<T: ClassType>() -> &'static StaticClass {
    const { T::STORAGE.expect("only `AnyObject` has no class") }
}

// SAFETY: a declared struct is the object, and safe code can only meet one that the runtime made.
unsafe impl<T: ClassType> Object for T {
    #[inline(always)]
    fn as_object(&self) -> &AnyObject {
        // SAFETY: the struct is at the object's address, and lives while it is borrowed.
        unsafe { AnyObject::at(std::ptr::from_ref(self).expose_provenance()) }
    }
}

// SAFETY: instances of the class and of its subclasses start with a `T`. Only a foreign class or a thread-safe one
// without fields can have instances that are not counted, and only a root has instances of both threadings.
#[diagnostic::do_not_recommend]
unsafe impl<T: ClassType> ObjectType for T {
    type Ref<'a> = &'a T;
    const CONSTRAINT: Constraint = Constraint::declared::<T>();
    const COUNTING: Counting = match T::Threading::COUNTING {
        Counting::Atomic if size_of::<T>() == 0 => Counting::Unknown,
        _ if T::HAS_FOREIGN => Counting::Unknown,
        counting => counting,
    };

    #[inline(always)]
    unsafe fn __from_object(object: &AnyObject) -> &T {
        // SAFETY: the constraint admits only objects that start with a `T`.
        unsafe { &*object.memory().cast() }
    }
}

/// The plain struct of a class's fields, which `#[objc_class]` emits beside it and [`Id::new`] turns into an object.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the fields of a class",
    note = "an instance of `Dog` is made from `DogIvars {{ .. }}`"
)]
pub trait Ivars: Sized {
    /// The class whose fields these are.
    type Class: ClassType<Fields = Self>;
}

/// `Self` is `U` or one of its subclasses.
///
/// # Safety
/// Every `Self` is a `U`. Only this crate and its macros implement the trait.
#[diagnostic::on_unimplemented(
    message = "this object's class does not descend from `{U}`",
    label = "not known to be a `{U}`",
    note = "`downcast` checks the class at run time"
)]
pub unsafe trait Extends<U: ?Sized> {}

/// An object type whose instances never die, so that `&'static Self` can be a result.
///
/// # Safety
/// No instance is ever freed.
pub unsafe trait Immortal: ObjectType {}

/// Which threads may see a class's instances.
pub trait Threading: 'static {
    /// The threading of a subclass that does not state one.
    type Inherited: Threading;
    /// How the instances are counted.
    const COUNTING: Counting;
}

/// A root class, under which both threadings are allowed.
pub enum Open {}
/// A class whose instances stay on their thread.
pub enum Confined {}
/// A thread-safe class.
pub enum Shared {}

impl Threading for Open {
    type Inherited = Confined;
    const COUNTING: Counting = Counting::Unknown;
}

impl Threading for Confined {
    type Inherited = Confined;
    const COUNTING: Counting = Counting::Plain;
}

impl Threading for Shared {
    type Inherited = Shared;
    const COUNTING: Counting = Counting::Atomic;
}

/// A class of this threading may have a `thread_safe` subclass.
pub trait AllowsThreadSafeSubclass {}
impl AllowsThreadSafeSubclass for Open {}
impl AllowsThreadSafeSubclass for Shared {}

/// A class of this threading may have a field of type `F`.
pub trait Holds<F> {}
impl<F> Holds<F> for Confined {}
impl<F: Send + Sync> Holds<F> for Shared {}

#[diagnostic::on_unimplemented(
    message = "this object is confined to its thread",
    label = "not known to be thread-safe",
    note = "mark its class with `#[objc_class(thread_safe)]` to share it; the erased handle is then `Id<SharedObject>`"
)]
pub trait ThreadSafe {}
impl ThreadSafe for Shared {}
