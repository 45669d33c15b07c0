//! A small Foundation: `objc-core`'s classes as Objective-C expects them, with `NSException`, `NSNull` and `NSLog`.

mod change;
mod coding;
mod exception;
mod format;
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

use objc_core::prelude::*;
use objc_core::{__abi, NSMethodSignature};

pub use exception::NSException;
pub(crate) use exception::{throw_error, throw_invalid_argument};
pub(crate) use object::{adopt_if_built_in, root_protocol};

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
    let classes = [
        NSError::class(),
        NSException::class(),
        NSInvocation::class(),
        NSKeyValueChange::class(),
        NSMethodSignature::class(),
        NSNumber::class(),
        NSString::class(),
        set::NSSet::class(),
        values::NSNull::class(),
    ];
    // SAFETY: the library has a header for each.
    classes.into_iter().for_each(|class| unsafe { __abi::set_flag(class, __abi::Flags::FIXED_HEADER, true) });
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
