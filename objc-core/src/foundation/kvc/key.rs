//! Naming a property: by a string, or by a constant that the compiler checks.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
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

/// The constant of a declared property.
pub const fn key<C, T>(name: &'static str) -> Key<C, T> {
    Key { path: Cow::Borrowed(name), types: PhantomData }
}

/// A superclass's constant, as a subclass's.
pub const fn inherited_key<Superclass, C, T>(inherited: Key<Superclass, T>) -> Key<C, T> {
    let Cow::Borrowed(name) = inherited.path else { panic!("a constant's path is borrowed") };
    std::mem::forget(inherited);
    key(name)
}

impl<C, T> Key<C, T> {
    /// The keys, with dots between them.
    pub fn as_str(&self) -> &str {
        &self.path
    }

    /// The path that goes on to a key of the object that this one leads to. Past an `Option` or a `Vec`, the value
    /// is one too.
    #[must_use]
    pub fn then<D, U>(self, next: Key<D, U>) -> Key<C, T::Through<U>>
    where
        T: LeadsToObject<Class: Extends<D>>,
    {
        self.join(&next.path)
    }

    fn join<U>(self, rest: &str) -> Key<C, U> {
        Key { path: Cow::Owned(self.path.into_owned() + "." + rest), types: PhantomData }
    }
}

/// The collection operators.
impl<C, T> Key<C, Vec<T>> {
    /// How many members there are: `@count`.
    #[must_use]
    pub fn count(self) -> Key<C, usize> {
        self.join("@count")
    }
}

impl<C, M: ObjectType + ?Sized> Key<C, Vec<Id<M>>> {
    /// The sum of a number of each member: `@sum`.
    #[must_use]
    pub fn sum<D, U>(self, number: Key<D, U>) -> Key<C, U>
    where
        M: Extends<D>,
    {
        self.join::<()>("@sum").join(&number.path)
    }

    /// Their mean, unless there are none: `@avg`.
    #[must_use]
    pub fn avg<D, U>(self, number: Key<D, U>) -> Key<C, Option<f64>>
    where
        M: Extends<D>,
    {
        self.join::<()>("@avg").join(&number.path)
    }

    /// The least value that a member has for the key: `@min`.
    #[must_use]
    pub fn min<D, U>(self, key: Key<D, U>) -> Key<C, Option<U>>
    where
        M: Extends<D>,
    {
        self.join::<()>("@min").join(&key.path)
    }

    /// The greatest: `@max`.
    #[must_use]
    pub fn max<D, U>(self, key: Key<D, U>) -> Key<C, Option<U>>
    where
        M: Extends<D>,
    {
        self.join::<()>("@max").join(&key.path)
    }
}

/// A value that a key path can go on from: an object, or an `Option` or `Vec` of them.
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

impl<L: LeadsToObject> LeadsToObject for Vec<L> {
    type Class = L::Class;
    type Through<U> = Vec<L::Through<U>>;
}

impl<C, T> Clone for Key<C, T> {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), types: PhantomData }
    }
}

impl<C, T> PartialEq for Key<C, T> {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl<C, T> Eq for Key<C, T> {}

impl<C, T> Hash for Key<C, T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.path.hash(state);
    }
}

impl<C, T> AsRef<str> for Key<C, T> {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl<C, T> fmt::Display for Key<C, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl<C, T> fmt::Debug for Key<C, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Key").field(&self.path).finish()
    }
}

/// Names a value of type `T` in an object: a [`Key`], or a string such as `"age"` or `"friend.age"`, whose type is
/// checked when it is used. Only this crate can implement the trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name a value of type `{T}`",
    note = "a key is a string, or a property's constant, whose type must be exactly the value's"
)]
pub trait KeyPath<T>: Path {}

impl<T> KeyPath<T> for str {}
impl<T> KeyPath<T> for String {}
impl<T, K: KeyPath<T> + ?Sized> KeyPath<T> for &K {}
impl<C: ObjectType, T> KeyPath<T> for Key<C, T> {}

/// Other crates cannot name this, which seals [`KeyPath`].
pub trait Path {
    /// The text, which may have an empty key.
    fn unchecked_path_in(&self, object: &AnyObject) -> Result<&str, Error>;

    fn path_in(&self, object: &AnyObject) -> Result<&str, Error> {
        let path = self.unchecked_path_in(object)?;
        require_valid_path(path).map(|()| path)
    }
}

impl Path for str {
    #[inline]
    fn unchecked_path_in(&self, _: &AnyObject) -> Result<&str, Error> {
        Ok(self)
    }
}

impl Path for String {
    #[inline]
    fn unchecked_path_in(&self, _: &AnyObject) -> Result<&str, Error> {
        Ok(self)
    }
}

impl<K: Path + ?Sized> Path for &K {
    fn unchecked_path_in(&self, object: &AnyObject) -> Result<&str, Error> {
        K::unchecked_path_in(self, object)
    }
}

impl<C: ObjectType, T> Path for Key<C, T> {
    fn unchecked_path_in(&self, object: &AnyObject) -> Result<&str, Error> {
        object.downcast_ref::<C>().map(|_| self.as_str()).ok_or_else(|| {
            let (class, found) = (type_name::<C>(), object.isa().describe_instance());
            Error::new(ErrorKind::TypeMismatch, format!("the key `{}` belongs to `{class}`, not to {found}", self.path))
        })
    }
}

/// Fails if a key of the path is empty.
pub fn require_valid_path(path: &str) -> Result<(), Error> {
    if path.split('.').any(str::is_empty) {
        return Err(Error::new(ErrorKind::InvalidName, format!("the key path {path:?} has an empty key")));
    }
    Ok(())
}
