//! A small Foundation: `objc-core`'s classes as Objective-C expects them, with `NSException`, `NSNull` and `NSLog`.

mod change;
mod coding;
mod declared;
mod exception;
mod format;
mod functions;
mod invocation;
mod keyed_ivars;
mod keys;
mod names;
mod object;
mod observing;
mod set;
mod string;
mod values;
mod variadic;

use objc_core::NSMethodSignature;
use objc_core::prelude::*;

pub use exception::NSException;
pub(crate) use exception::{throw_error, throw_invalid_argument};
pub(crate) use functions::replace_functions;
pub(crate) use string::start as start_strings;

use crate::arc::autorelease;
use crate::c::{Object, give};
use crate::export_class;

export_class!(NSError);
export_class!(NSInvocation);
export_class!(NSMethodSignature);
export_class!(NSNumber);
export_class!(NSObject);
export_class!(NSProxy);
export_class!(NSString);

pub(crate) fn start() {
    declared::start();
    change::start();
    coding::start();
    invocation::start();
    observing::start();
    set::start();
    string::start();
    variadic::start();
}

/// Lends C an object until the innermost pool ends.
fn lend<T: ObjectType + ?Sized>(object: Id<T>) -> Object {
    autorelease(Some(give(object)))
}
