//! Objects as arguments and results.

use std::cell::Cell;
use std::ptr::{self, NonNull};

use super::passing::{ByReference, ByValue, ObjectSlot, Optional, Passing, Returning, Unfit};
use super::{Encode, InC, Place, Value};
use crate::error::Error;
use crate::object::{AnyObject, Extends, Id, Immortal, ObjectType};
use crate::sync::local;
use crate::upcalls;

pub(crate) type ObjectAbiValue = Option<NonNull<AnyObject>>;

/// A non-nil object in a signature: `&T`, `Id<T>` or `&Id<T>`.
///
/// # Safety
/// `At` and `Static` are `Self` with its outer borrow changed.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a reference to an object")]
pub unsafe trait ObjectRef: Sized {
    type Class: ObjectType + ?Sized;
    type At<'a>;
    type Static: 'static;

    fn get(&self) -> &Self::Class;

    /// # Safety
    /// `place` holds a live `Self::Class`, and both stay while the result is used.
    unsafe fn borrow_from(place: *const NonNull<AnyObject>) -> Self;
}

// SAFETY: it borrows nothing.
unsafe impl<T: ObjectType + ?Sized> ObjectRef for Id<T> {
    type Class = T;
    type At<'a> = Self;
    type Static = Self;

    #[inline(always)]
    fn get(&self) -> &T {
        self
    }

    #[inline(always)]
    unsafe fn borrow_from(place: *const NonNull<AnyObject>) -> Self {
        // SAFETY: `place` holds a live `T`.
        unsafe { <&T>::borrow_from(place) }.retain()
    }
}

// SAFETY: `Ref` is `'static` only for objects that never die.
unsafe impl<T: ObjectType + ?Sized> ObjectRef for &T {
    type Class = T;
    type At<'a> = T::Ref<'a>;
    type Static = &'static T;

    #[inline(always)]
    fn get(&self) -> &T {
        self
    }

    #[inline(always)]
    unsafe fn borrow_from(place: *const NonNull<AnyObject>) -> Self {
        // SAFETY: `place` holds a live `T`, which stays while the result is used.
        unsafe { T::__from_object((*place).as_ref()) }
    }
}

// SAFETY: only the outer borrow changes.
unsafe impl<T: ObjectType + ?Sized> ObjectRef for &Id<T> {
    type Class = T;
    type At<'a> = &'a Id<T>;
    type Static = &'static Id<T>;

    #[inline(always)]
    fn get(&self) -> &T {
        self
    }

    #[inline(always)]
    unsafe fn borrow_from(place: *const NonNull<AnyObject>) -> Self {
        // SAFETY: an `Id` is this pointer; a shared one cannot be dropped, and its `clone` refuses a dying object.
        unsafe { &*place.cast() }
    }
}

/// An [`ObjectRef`] that can be a result.
pub trait OwningRef: ObjectRef {
    fn into_id(self) -> Id<Self::Class>;
    fn from_id(id: Id<Self::Class>) -> Self;
}

impl<T: ObjectType + ?Sized> OwningRef for Id<T> {
    #[inline(always)]
    fn into_id(self) -> Self {
        self
    }

    #[inline(always)]
    fn from_id(id: Self) -> Self {
        id
    }
}

impl<T: Immortal> OwningRef for &'static T {
    #[inline(always)]
    fn into_id(self) -> Id<T> {
        // SAFETY: it has no count to own.
        unsafe { Id::adopt(crate::object::Object::as_object(self)) }
    }

    #[inline(always)]
    fn from_id(id: Id<T>) -> Self {
        // SAFETY: a `T` that never dies.
        unsafe { Self::borrow_from(&id.into_raw()) }
    }
}

/// How an object passes: as a borrowed pointer.
pub struct AsObject;
pub struct AsNullable;

#[inline(always)]
fn erased<O: ObjectRef>(value: &O) -> &AnyObject {
    crate::object::Object::as_object(value.get())
}

// SAFETY: the ABI value is an object pointer, and `ObjectRef` answers for the lifetimes.
unsafe impl<O: ObjectRef> Passing<O> for AsObject {
    type AbiValue = ObjectAbiValue;
    type Keep = O;
    type At<'a> = O::At<'a>;
    type Static = O::Static;
    type Owned = Id<O::Class>;
    type Optional = AsNullable;
    type Borrowed = AsObject;

    const OBJECT: Option<ObjectSlot> = Some(ObjectSlot { class: O::Class::CONSTRAINT, nullable: false });

    #[inline(always)]
    fn object(value: &O) -> Option<&AnyObject> {
        Some(erased(value))
    }

    #[inline(always)]
    fn lend(value: O) -> (ObjectAbiValue, O) {
        (Some(erased(&value).into()), value)
    }

    #[inline(always)]
    unsafe fn receive(abi_value: *mut ObjectAbiValue) -> O {
        // SAFETY: the place holds an object that fits `OBJECT`, which includes that it is not nil.
        unsafe { O::borrow_from(abi_value.cast()) }
    }

    fn keep(value: O) -> Result<Self::Owned, O> {
        Self::copy(&value).ok_or(value)
    }

    fn copy(value: &O) -> Option<Self::Owned> {
        (!erased(value).is_dying()).then(|| value.get().retain())
    }

    unsafe fn from_kept(kept: &mut Option<Self::Owned>) -> Option<O> {
        // SAFETY: `kept` is left alone while the result is used; an `Id` is this pointer.
        Some(unsafe { O::borrow_from(ptr::from_ref(kept.as_ref()?).cast()) })
    }
}

// SAFETY: the ABI value is an object pointer or nil, and `ObjectRef` changes only lifetimes.
unsafe impl<O: ObjectRef> Passing<Option<O>> for AsNullable {
    type AbiValue = ObjectAbiValue;
    type Keep = Option<O>;
    type At<'a> = Option<O::At<'a>>;
    type Static = Option<O::Static>;
    type Owned = Option<Id<O::Class>>;
    type Optional = Optional<Self>;
    type Borrowed = ByReference;

    const OBJECT: Option<ObjectSlot> = Some(ObjectSlot { class: O::Class::CONSTRAINT, nullable: true });

    #[inline(always)]
    fn object(value: &Option<O>) -> Option<&AnyObject> {
        value.as_ref().map(erased)
    }

    #[inline(always)]
    fn lend(value: Option<O>) -> (ObjectAbiValue, Option<O>) {
        (Self::object(&value).map(NonNull::from), value)
    }

    #[inline(always)]
    unsafe fn receive(abi_value: *mut ObjectAbiValue) -> Option<O> {
        // SAFETY: the place holds nil or an object that fits `OBJECT`, and stays while the result is used.
        unsafe { (*abi_value).map(|_| O::borrow_from(abi_value.cast())) }
    }

    fn keep(value: Option<O>) -> Result<Self::Owned, Option<O>> {
        Optional::<AsObject>::keep(value)
    }

    fn copy(value: &Option<O>) -> Option<Self::Owned> {
        Optional::<AsObject>::copy(value)
    }

    unsafe fn from_kept(kept: &mut Option<Self::Owned>) -> Option<Option<O>> {
        // SAFETY: `kept` is left alone while the result is used.
        unsafe { <Optional<AsObject> as Passing<Option<O>>>::from_kept(kept) }
    }
}

impl<O: OwningRef> Returning<O> for AsObject {
    #[inline(always)]
    fn give(result: O) -> ObjectAbiValue {
        Some(result.into_id().into_raw())
    }

    #[inline(always)]
    unsafe fn claim(abi_value: ObjectAbiValue) -> Result<O, Unfit> {
        // SAFETY: the value came from `give`, for some object type.
        unsafe { AsNullable::claim(abi_value) }?.ok_or(Unfit::Nil)
    }
}

impl<O: OwningRef> Returning<Option<O>> for AsNullable {
    #[inline(always)]
    fn give(result: Option<O>) -> ObjectAbiValue {
        result.and_then(AsObject::give)
    }

    #[inline(always)]
    unsafe fn claim(abi_value: ObjectAbiValue) -> Result<Option<O>, Unfit> {
        let Some(object) = abi_value else { return take_failure().map_or(Ok(None), |error| Err(Unfit::Failed(error))) };
        // SAFETY: `give` handed over a reference.
        match unsafe { Id::<AnyObject>::adopt(object.as_ref()) }.downcast() {
            Ok(id) => Ok(Some(O::from_id(id))),
            Err(other) => Err(wrong_class(other)),
        }
    }
}

#[cold]
fn wrong_class(object: Id<AnyObject>) -> Unfit {
    Unfit::InstanceOf(object.isa().without_generated())
}

local! {
    static FAILURE: Cell<Option<std::mem::ManuallyDrop<Error>>> = Cell::new(None);
}

/// Lets `new` and `alloc` fail with an error that `try_msg_send!` can return. The method returns this nil at once,
/// and whoever claims it takes the error.
pub(crate) fn fail_with(error: Error) -> Option<Id<AnyObject>> {
    FAILURE.set(Some(std::mem::ManuallyDrop::new(error)));
    None
}

pub(crate) fn take_failure() -> Option<Error> {
    FAILURE.take().map(std::mem::ManuallyDrop::into_inner)
}

// SAFETY: an `Id` is C's `id`.
unsafe impl<T: ObjectType + ?Sized> Encode for Id<T> {
    type Passing = AsObject;
    const IN_C: InC = InC::HANDLE;

    fn __write_encoding(out: &mut String, _: Place) {
        out.push(if T::CONSTRAINT.is_class_object() { '#' } else { '@' });
    }

    fn __duplicate(&self) -> Option<Self> {
        Some(self.clone())
    }

    fn __into_value(self) -> Value {
        Value::Object(self.erase())
    }

    fn __from_value(value: Value) -> Option<Self> {
        let Value::Object(object) = value else { return None };
        object.downcast().ok()
    }

    unsafe fn __import(place: *mut Self) -> bool {
        // SAFETY: C passed nil or a live object, which it still owns.
        let object = unsafe { place.cast::<Option<&AnyObject>>().read() };
        object.and_then(AnyObject::downcast_ref::<T>).map(|object| object.retain().into_raw()).is_some()
    }

    unsafe fn __export(place: *mut Self) {
        // SAFETY: the caller gives the reference up.
        upcalls::autorelease(unsafe { place.read() }.erase());
    }
}

/// A method that returns `Own` may override one that returns `Inherited`: the same type, or a narrower object.
/// `Self` is how `Own` passes, and `P` how `Inherited` does.
pub trait Narrows<Own, Inherited, P> {}

impl<T> Narrows<T, T, ByValue> for ByValue {}
impl<T> Narrows<T, T, ByReference> for ByReference {}
impl<T, P> Narrows<T, T, Optional<P>> for Optional<P> {}
impl<O: ObjectRef<Class: Extends<I::Class>>, I: ObjectRef> Narrows<O, I, AsObject> for AsObject {}
impl<O: ObjectRef<Class: Extends<I::Class>>, I: ObjectRef> Narrows<O, Option<I>, AsNullable> for AsObject {}
impl<O: ObjectRef<Class: Extends<I::Class>>, I: ObjectRef> Narrows<Option<O>, Option<I>, AsNullable> for AsNullable {}
