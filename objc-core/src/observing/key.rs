//! Naming a property: by a string, or by a constant that the compiler checks.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use crate::error::{Error, ErrorKind, type_name};
use crate::object::{AnyObject, Extends, Id, ObjectType};

/// A key or key path that leads from a `C` to a `T`. A property `first_name` of `Person` has the constant
/// `Person::FIRST_NAME`, so a typo or a wrong value type does not compile.
///
/// ```
/// # use objc_core::prelude::*;
/// # use std::cell::{Cell, RefCell};
/// #[objc_class]
/// #[derive(Default)]
/// struct Person {
///     #[objc_property]
///     age: Cell<u32>,
///     #[objc_property]
///     friend: RefCell<Option<Id<Person>>>,
/// }
///
/// let path: objc_core::Key<Person, Option<u32>> = Person::FRIEND.then(Person::AGE);
/// assert_eq!(path.as_str(), "friend.age");
/// ```
pub struct Key<C, T> {
    path: Cow<'static, str>,
    types: PhantomData<fn(&C) -> T>,
}

pub const fn key<C, T>(name: &'static str) -> Key<C, T> {
    Key { path: Cow::Borrowed(name), types: PhantomData }
}

impl<C, T> Key<C, T> {
    /// The keys, with dots between them.
    pub fn as_str(&self) -> &str {
        &self.path
    }

    /// The path that goes on to a key of the object that this one leads to. Past an `Option`, the value is one too.
    pub fn then<D, U>(self, next: Key<D, U>) -> Key<C, T::Through<U>>
    where
        T: LeadsToObject<Class: Extends<D>>,
    {
        Key { path: Cow::Owned(self.path.into_owned() + "." + &next.path), types: PhantomData }
    }
}

/// A value that a key path can go on from: an object, or an `Option` of one.
pub trait LeadsToObject {
    type Class: ?Sized;
    type Through<U>;
}

impl<C: ObjectType + ?Sized> LeadsToObject for Id<C> {
    type Class = C;
    type Through<U> = U;
}

impl<L: LeadsToObject> LeadsToObject for Option<L> {
    type Class = L::Class;
    type Through<U> = Option<U>;
}

impl<C, T> Clone for Key<C, T> {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), types: PhantomData }
    }
}

impl<C, T> fmt::Debug for Key<C, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Key").field(&self.path).finish()
    }
}

/// Names a value of type `T` in an object: a [`Key`], or a string such as `"age"` or `"friend.age"`, whose type is
/// checked when it is used.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name a value of type `{T}`",
    note = "a key is a string, or a property's constant, whose type must be exactly the value's"
)]
pub trait KeyPath<T> {
    #[doc(hidden)]
    fn path_in(&self, object: &AnyObject) -> Result<&str, Error>;
}

impl<T> KeyPath<T> for str {
    fn path_in(&self, _: &AnyObject) -> Result<&str, Error> {
        if self.split('.').any(str::is_empty) {
            return Err(Error::new(ErrorKind::InvalidName, format!("the key path {self:?} has an empty key")));
        }
        Ok(self)
    }
}

impl<T> KeyPath<T> for String {
    fn path_in(&self, object: &AnyObject) -> Result<&str, Error> {
        KeyPath::<T>::path_in(self.as_str(), object)
    }
}

impl<T, K: KeyPath<T> + ?Sized> KeyPath<T> for &K {
    fn path_in(&self, object: &AnyObject) -> Result<&str, Error> {
        K::path_in(self, object)
    }
}

impl<C: ObjectType, T> KeyPath<T> for Key<C, T> {
    fn path_in(&self, object: &AnyObject) -> Result<&str, Error> {
        object.downcast_ref::<C>().map(|_| self.as_str()).ok_or_else(|| {
            let (class, found) = (type_name::<C>(), object.isa().describe_instance());
            Error::new(ErrorKind::TypeMismatch, format!("the key `{}` belongs to `{class}`, not to {found}", self.path))
        })
    }
}

/// A key as it stands inside a selector: `age` in `setAge:`.
pub fn capitalized(key: &str) -> String {
    let mut characters = key.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
