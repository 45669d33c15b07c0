//! What stands between the Foundation and a Rust method whose types are the built-in Foundation's.

use std::ffi::c_void;
use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashMap;
use objc_core::__abi::{self, Substitute};
use objc_core::prelude::*;
use objc_core::{Imp, Implementation, Signature};

use super::{has_root, invocations, keys, observing, own_memory};
use crate::c::Object;
use crate::machine::{fork_by_selector, trampoline};
use crate::send::{ROOTS_METHOD, imp, send, substitute_for};

/// What an adapter is given in place of a receiver and a selector.
pub(super) struct Adapted {
    pub(super) method: &'static Implementation,
    pub(super) selector: Sel,
    /// What C would call without the adapter.
    imp: Imp,
}

/// Calls the function behind an [`Adapted`], trusting the types. Use it in an `unsafe` block.
macro_rules! call_adapted {
    (@inferred $argument:expr) => { _ };
    ($adapted:expr, $receiver:expr $(, $argument:expr)*) => {
        std::mem::transmute::<
            objc_core::Imp,
            unsafe extern "C-unwind" fn(&AnyObject, $crate::c::CSel $(, call_adapted!(@inferred $argument))*) -> _,
        >($adapted.imp())($receiver, $adapted.selector.into() $(, $argument)*)
    };
}

pub(super) use call_adapted;

impl Adapted {
    pub(super) fn imp(&self) -> Imp {
        self.imp
    }

    fn through(self, adapter: Imp) -> Imp {
        trampoline(Box::into_raw(Box::new(self)).cast(), adapter as *const c_void, false)
    }
}

/// The Foundation's functions for the methods that Rust has kept.
static ORIGINALS: OnceLock<HashMap<(&Class, Sel), Imp>> = OnceLock::new();

/// The function that the Foundation brought for the class's own method, whatever has replaced it since.
pub(super) fn original(class: &'static Class, selector: Sel) -> Option<Imp> {
    ORIGINALS.get()?.get(&(class, selector)).copied()
}

/// Where the selectors that the Foundation's own code sends are.
static SELECTORS: OnceLock<Range<usize>> = OnceLock::new();

pub(super) fn start(substitutes: Vec<Substitute>, selectors: Range<usize>) {
    SELECTORS.get_or_init(|| selectors);
    ORIGINALS.get_or_init(|| substitutes.iter().map(|kept| ((kept.class, kept.selector), kept.imp)).collect());
    for Substitute { class, method, selector, imp } in substitutes {
        let adapter = match selector.name() {
            "allocWithZone:" if __abi::is_headerless_class(NSObject::class()) => Some(imp!(own_memory::allocate, 3)),
            "class" if __abi::is_headerless_class(class) => Some(imp!(own_memory::visible_class, [_, _])),
            _ if class != NSObject::class() && class != NSObject::class().isa() => None,
            "addObserver:forKeyPath:options:context:" if __abi::is_headerless_class(class) => {
                Some(imp!(observing::add_observer, [_, _, _, _, _, _]))
            }
            "valueForKey:" => Some(imp!(keys::value_for_key, 3)),
            "setValue:forKey:" => Some(imp!(keys::set_value_for_key, 4)),
            "willChangeValueForKey:" | "didChangeValueForKey:" => Some(imp!(observing::tell_both, 3)),
            "automaticallyNotifiesObserversForKey:" => Some(imp!(observing::notifies_automatically, 3)),
            _ => None,
        };
        substitute_for(
            method,
            selector,
            adapter.map_or(imp, |adapter| Adapted { method, selector, imp }.through(adapter)),
        );
    }
}

/// The function for C to call in place of `imp`, which is that of a method written in Rust.
pub(crate) fn adapt(method: &'static Implementation, selector: Sel, imp: Imp) -> Imp {
    let (name, signature) = (selector.name(), method.signature());
    let is = |model: &Signature| signature.type_encoding() == model.type_encoding();
    let adapter = match name {
        _ if __abi::objc_types(method).is_some() => return imp,
        // The built-in Foundation's change is a dictionary too.
        "observeValueForKeyPath:ofObject:change:context:" if observing::takes_builtin_change(signature) => {
            imp!(observing::observe, [_, _, _, _, _, _])
        }
        _ if !has_root() => return imp,
        "methodSignatureForSelector:" if is(Signature::of::<(Sel,), Id<AnyObject>>()) => {
            imp!(invocations::method_signature, 3)
        }
        "forwardInvocation:" if is(Signature::of::<(Id<AnyObject>,), ()>()) => imp!(invocations::forward_to_rust, 3),
        "automaticallyNotifiesObserversForKey:" if is(Signature::of::<(Id<AnyObject>,), bool>()) => {
            imp!(observing::notifies_automatically, 3)
        }
        _ if name.starts_with("keyPathsForValuesAffecting") && signature.result().is::<Vec<String>>() => {
            imp!(observing::paths_affecting, 3)
        }
        _ => {
            let selectors = SELECTORS.get().filter(|_| __abi::is_namesake(method, selector));
            return selectors.map_or(imp, |selectors| fork_by_selector(selectors.clone(), ROOTS_METHOD, imp));
        }
    };
    Adapted { method, selector, imp }.through(adapter)
}

/// A Rust class may define only `copy`, while a Foundation's dictionary sends its keys `copyWithZone:`.
pub(crate) fn copy_with_zone(receiver: &AnyObject, selector: Sel) -> Option<Imp> {
    extern "C-unwind" fn copy(this: &AnyObject) -> Object {
        // SAFETY: `copy` takes nothing and returns an object that the sender owns, as `copyWithZone:` does.
        unsafe { send!(this, "copy") }
    }
    let own = (has_root() && selector == sel!(copyWithZone:)).then(|| receiver.isa().instance_method(sel!(copy)))??;
    (!__abi::is_objc_class(own.class())).then(|| imp!(copy, 1))
}
