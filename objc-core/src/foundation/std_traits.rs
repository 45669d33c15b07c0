//! The standard traits of objects, mostly as messages. An object whose root lacks the method gets the default.

use std::cell::Cell;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::ManuallyDrop;

use super::NSString;
use crate::error::{Error, ErrorKind};
use crate::hash::HashSet;
use crate::object::{AnyObject, Class, Id, ObjectType};
use crate::ownership::Weak;
use crate::sync::{Defer, local};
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

/// How many objects deep `{:?}` shows fields.
const MAX_DEBUG_DEPTH: usize = 32;

local! {
    /// How deep a `{:?}` on this thread is, and the objects whose fields it has shown. They are kept, so that none of
    /// their addresses is used again meanwhile.
    static DEBUGGING: Cell<(usize, ManuallyDrop<Option<Shown>>)> = Cell::new((0, ManuallyDrop::new(None)));
}

type Shown = HashSet<Weak<AnyObject>>;

/// The nearest derived `Debug`, and otherwise the description. An object that comes up again, or lies too deep, is
/// written as its class and address.
impl fmt::Debug for AnyObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lineage = if self.isa().is_metaclass() { &[] } else { self.isa().lineage() };
        let Some(debug) = lineage.iter().rev().find_map(|declared| declared.newest().declaration.debug) else {
            return fmt::Display::fmt(self, f);
        };
        // It has no Rust fields through which to come up again.
        if self.is_headerless() {
            return debug(self, f);
        }
        let (depth, mut shown) = DEBUGGING.take();
        let is_new = depth < MAX_DEBUG_DEPTH && shown.get_or_insert_default().insert(Weak::from(self));
        DEBUGGING.set((depth + 1, shown));
        let _leave = Defer(|| {
            let mut shown = DEBUGGING.take().1;
            shown.take_if(|_| depth == 0);
            DEBUGGING.set((depth, shown));
        });
        if is_new { debug(self, f) } else { f.write_str(&default_description(self)) }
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

/// The class's own order, which should agree with its `isEqual:`.
impl<T: ObjectType + PartialOrd + ?Sized> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        T::partial_cmp(self, other)
    }
}

impl<T: ObjectType + Ord + ?Sized> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        T::cmp(self, other)
    }
}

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
