//! `NSSet`, as far as a class needs it to say which key paths a key depends on.

use std::collections::BTreeSet;
use std::iter;

use objc_core::prelude::*;

use super::exception::throw_invalid_argument;
use super::lend;
use super::variadic::{VaList, variadic};
use crate::c::Object;
use crate::export_class;
use crate::reflection::define;

#[objc_class(thread_safe)]
#[derive(Default)]
pub(super) struct NSSet {
    members: BTreeSet<String>,
}

export_class!(NSSet);

#[objc_class]
impl NSSet {
    pub(super) fn of(members: impl IntoIterator<Item = impl Into<String>>) -> Id<Self> {
        Id::new(NSSetIvars { members: members.into_iter().map(Into::into).collect() })
    }

    pub(super) fn members(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(String::as_str)
    }

    #[objc_method]
    fn set() -> Id<NSSet> {
        Self::new()
    }

    #[objc_method]
    fn set_with_object(object: &AnyObject) -> Id<NSSet> {
        Self::of([member(object)])
    }

    #[objc_method]
    fn set_by_adding_object(&self, object: &AnyObject) -> Id<NSSet> {
        Self::of(self.members().chain([&*member(object)]))
    }

    #[objc_method]
    fn set_by_adding_objects_from_set(&self, other: Option<&NSSet>) -> Id<NSSet> {
        Self::of(self.members().chain(other.into_iter().flat_map(Self::members)))
    }

    #[objc_method]
    fn is_equal(&self, other: &AnyObject) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| self.members == other.members)
    }

    #[objc_method(hash)]
    fn hash_value(&self) -> usize {
        self.members().fold(0, |hash, member| hash ^ NSString::from_str(member).hash_value())
    }

    #[objc_method]
    fn copy_with_zone(&self, _zone: *mut std::ffi::c_void) -> Id<NSSet> {
        self.retain()
    }

    #[objc_method]
    fn count(&self) -> usize {
        self.members.len()
    }

    #[objc_method]
    fn contains_object(&self, object: Option<&AnyObject>) -> bool {
        let text = object.and_then(AnyObject::downcast_ref::<NSString>);
        text.is_some_and(|text| text.with_str(|text| self.members.contains(text)))
    }
}

fn member(object: &AnyObject) -> String {
    let refuse =
        || throw_invalid_argument(&format!("an NSSet holds only strings, not an instance of {}", object.class()));
    object.downcast_ref::<NSString>().map_or_else(refuse, NSString::to_string)
}

variadic!(set_with_objects, collect);

/// # Safety
/// The arguments are objects, ended by nil.
unsafe extern "C-unwind" fn collect(_: &Class, arguments: &mut VaList) -> Object {
    // SAFETY: the sender ends its objects with nil.
    lend(NSSet::of(iter::from_fn(|| unsafe { arguments.next_object() }).map(member)))
}

pub(super) fn start() {
    // SAFETY: it has this encoding.
    unsafe { define(NSSet::class().isa(), sel!(setWithObjects:), set_with_objects, c"@24@0:8@16", true) };
}
