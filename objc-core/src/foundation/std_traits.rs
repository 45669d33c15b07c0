//! `Display`, `Debug`, `PartialEq` and `Hash`, as messages. An object whose root lacks the method gets the default.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::NSString;
use crate::error::{Error, ErrorKind};
use crate::object::{AnyObject, Class, Id, ObjectType};
use crate::try_msg_send;

pub(super) fn default_description(object: &AnyObject) -> String {
    match object.downcast_ref::<Class>() {
        Some(class) => class.name().into(),
        None => format!("<{}: {object:p}>", object.class()),
    }
}

#[track_caller]
fn if_recognized<T>(answer: Result<T, Error>) -> Option<T> {
    match answer {
        Ok(answer) => Some(answer),
        Err(error) if error.kind() == ErrorKind::UnrecognizedSelector => None,
        Err(error) => error.raise(),
    }
}

impl fmt::Display for AnyObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match if_recognized::<Id<NSString>>(try_msg_send![self, description]) {
            Some(description) => description.with_str(|text| f.pad(text)),
            None => f.pad(&default_description(self)),
        }
    }
}

impl fmt::Debug for AnyObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl PartialEq for AnyObject {
    fn eq(&self, other: &Self) -> bool {
        if_recognized(try_msg_send![self, isEqual: other]).unwrap_or(self.address() == other.address())
    }
}

impl Eq for AnyObject {}

impl Hash for AnyObject {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(if_recognized(try_msg_send![self, hash]).unwrap_or(self.address()));
    }
}

impl<T: ObjectType + ?Sized> fmt::Display for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.object(), f)
    }
}

impl<T: ObjectType + ?Sized> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.object(), f)
    }
}

impl<T: ObjectType + ?Sized, U: ObjectType + ?Sized> PartialEq<Id<U>> for Id<T> {
    fn eq(&self, other: &Id<U>) -> bool {
        self.object() == other.object()
    }
}

impl<T: ObjectType + ?Sized> Eq for Id<T> {}

impl<T: ObjectType + ?Sized> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.object().hash(state);
    }
}

impl<T: ObjectType + std::error::Error> std::error::Error for Id<T> {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        T::source(self)
    }
}

/// The standard traits for a class of this crate, as for a handle to it.
macro_rules! std_traits_by_message {
    ($class:ty) => {
        const _: () = {
            use std::fmt;
            use std::hash::{Hash, Hasher};

            use $crate::object::Object;

            impl fmt::Display for $class {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    fmt::Display::fmt(self.as_object(), f)
                }
            }

            impl fmt::Debug for $class {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    fmt::Debug::fmt(self.as_object(), f)
                }
            }

            impl PartialEq for $class {
                fn eq(&self, other: &Self) -> bool {
                    self.as_object() == other.as_object()
                }
            }

            impl Eq for $class {}

            impl Hash for $class {
                fn hash<H: Hasher>(&self, state: &mut H) {
                    self.as_object().hash(state);
                }
            }
        };
    };
}

pub(super) use std_traits_by_message;

std_traits_by_message!(super::NSObject);
std_traits_by_message!(super::NSProxy);
std_traits_by_message!(crate::object::SharedObject);

macro_rules! debug_by_name {
    ($($ivars:ident)*) => {$(
        impl fmt::Debug for super::$ivars {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($ivars)).finish_non_exhaustive()
            }
        }
    )*};
}

debug_by_name!(NSErrorIvars NSObjectIvars NSProxyIvars NSStringIvars);
