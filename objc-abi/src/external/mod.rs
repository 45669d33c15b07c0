//! Living with an external Foundation, such as gnustep-base.
//!
//! If the process has one, the start-up stops short of the built-in Foundation and waits for that one's image. Its
//! classes then take the symbols of ours, and Rust's types stand for them.

mod adapters;
mod invocations;
mod keys;
mod observing;
mod own_memory;
mod own_pools;
mod symbols;
mod values;

use std::ops::Range;

use objc_core::__abi::{self, ExternalFoundation, Number};
use objc_core::prelude::*;
use objc_core::{Error, Signature};

pub(crate) use adapters::{adapt, copy_with_zone};
pub(crate) use symbols::{give_way_to, is_c_library, is_second_copy};
pub(crate) use values::{describe, throw_if_external};

use crate::bridge::class;
use crate::failure::abort;

/// Whether Rust's classes descend from an external Foundation's root.
#[inline]
pub(crate) fn has_root() -> bool {
    __abi::is_external::<NSObject>()
}

/// Has the built-in classes wait, if a Foundation is on its way.
pub(crate) fn look_ahead() {
    if !symbols::is_root_defined_elsewhere() {
        return;
    }
    // In the C library there is no Rust code to use the types, so the Foundation's classes are left as they are.
    let own = [
        #[cfg(feature = "foundation")]
        __abi::Builtin::of::<crate::NSException>(__abi::Takes::All, &[]),
    ];
    let builtins = __abi::builtin_classes().into_iter().chain(own).filter(|_| !symbols::is_c_library()).collect();
    // Making a pool object and dropping it out of turn would release what callers still use.
    let closed = &["NSAutoreleasePool"];
    // SAFETY: those methods count in the header. Linking a Foundation vouches for the methods that its headers show.
    unsafe {
        __abi::await_foundation(builtins, crate::roots::counting_methods(), crate::roots::allocation_method(), closed)
    };
}

/// Ends the wait if the root has arrived, in the image that has these selectors.
pub(crate) fn settle(selectors: Range<usize>) {
    if !__abi::is_foundation_awaited() || class("NSObject").is_none() {
        return;
    }
    // One that lacks even this may count on the built-in classes for the rest.
    bind(selectors, class("NSException").is_none() || !symbols::is_c_library());
}

/// Ends the wait for a Foundation that GCC compiled, whose root has arrived in this segment of its image.
pub(crate) fn adopt_gcc_foundation(segment: Range<usize>) {
    let own = symbols::of_image(segment.start);
    #[cfg(feature = "foundation")]
    {
        crate::upcalls::replace_functions(&own);
    }
    if !symbols::is_c_library() && class("NSObject").is_some_and(|root| root.instance_size() == size_of::<usize>()) {
        own_memory::start(&own);
        own_pools::start();
    }
    bind(segment, !symbols::is_c_library());
}

fn bind(selectors: Range<usize>, needs_builtins: bool) {
    let substitutes = __abi::bind_builtins(needs_builtins).unwrap_or_else(|error| abort(error));
    if has_root() {
        __abi::connect_foundation(&Foundation);
        adapters::start(substitutes, selectors);
    }
    __abi::link_declarations().unwrap_or_else(|error| abort(error));
    if needs_builtins && !has_root() {
        crate::upcalls::start_builtins();
    }
    #[cfg(feature = "foundation")]
    if has_root() && !__abi::is_external::<NSString>() {
        crate::upcalls::start_builtin_strings();
    }
    #[cfg(feature = "foundation")]
    if has_root() {
        crate::upcalls::build_missing_classes();
    }
}

struct Foundation;

impl ExternalFoundation for Foundation {
    fn string(&self, text: &str) -> Option<Id<NSString>> {
        values::string(NSString::class(), text)?.downcast().ok()
    }

    fn units(&self, string: &NSString) -> Option<Vec<u16>> {
        values::units(string)
    }

    fn number(&self, number: Number) -> Id<NSNumber> {
        values::number(number)
    }

    fn value(&self, number: &NSNumber) -> Number {
        values::value_of_number(number)
    }

    fn fill_error(
        &self,
        error: &NSError,
        domain: &str,
        code: isize,
        description: Option<&str>,
        user_info: Option<&AnyObject>,
    ) {
        values::fill_error(error, domain, code, description, user_info);
    }

    fn error_ivars(&self, error: &NSError) -> Option<(String, isize)> {
        values::error_ivars(error)
    }

    fn signature(&self, object: &AnyObject) -> Option<&'static Signature> {
        Some(invocations::types_in(object)?.data_signature)
    }

    fn forward(&self, target: &AnyObject, invocation: &NSInvocation) -> Option<Result<(), Error>> {
        invocations::forward(target, invocation)
    }

    fn will_change(&self, object: &AnyObject, key: &str) {
        observing::tell_foundation(object, sel!(willChangeValueForKey:), key);
    }

    fn did_change(&self, object: &AnyObject, key: &str) {
        observing::tell_foundation(object, sel!(didChangeValueForKey:), key);
    }
}
