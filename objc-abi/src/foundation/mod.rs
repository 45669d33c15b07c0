//! A small Foundation: `objc-core`'s classes as Objective-C expects them, with collections, exceptions and `NSLog`.

mod boxed;
mod builtin;
mod coding;
mod collections;
mod declared;
mod error;
mod exception;
mod format;
mod functions;
mod invocation;
mod keyed_ivars;
mod keyed_structs;
mod keys;
mod names;
mod object;
mod observing;
mod pool;
mod string;
mod values;
mod variadic;

use objc_core::prelude::*;
use objc_core::{__abi, NSMethodSignature};

pub use exception::NSException;
pub(crate) use exception::{throw_error, throw_invalid_argument};
pub(crate) use functions::replace_functions;
pub(crate) use string::{recast_constants, start as start_strings};

use crate::arc::autorelease;
use crate::c::{Object, give};
use crate::export_class;
use crate::failure::abort;

export_class!(NSError);
export_class!(NSInvocation);
export_class!(NSMethodSignature);
export_class!(NSNumber);
export_class!(NSObject);
export_class!(NSProxy);
export_class!(NSString);

pub(crate) fn start() {
    declared::start();
    coding::start();
    error::start();
    invocation::start();
    observing::start();
    string::start();
    variadic::start();
    link_foreign_declarations();
}

/// Under an external Foundation's root, builds each Objective-C class of ours that that one lacks.
pub(crate) fn build_missing_classes() {
    collections::ARRAY.build_if_missing();
    collections::DICTIONARY.build_if_missing();
    collections::ENUMERATOR.build_if_missing();
    collections::INDEX_SET.build_if_missing();
    collections::SET.build_if_missing();
    boxed::VALUE.build_if_missing();
    pool::POOL.build_if_missing();
    link_foreign_declarations();
}

/// Rust may have declared the classes that have just been built.
fn link_foreign_declarations() {
    __abi::link_declarations().unwrap_or_else(|error| abort(error));
}

/// Lends C an object until the innermost pool ends.
fn lend<T: ObjectType + ?Sized>(object: Id<T>) -> Object {
    autorelease(Some(give(object)))
}
