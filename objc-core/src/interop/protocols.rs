//! Compiled protocols, which have an address before they have contents.

use std::panic::Location;

use crate::method::{RequirementInfo, Signature};
use crate::object::{Class, Flags};
use crate::protocol::{Protocol, with_adopted};
use crate::registry;
use crate::selector::Sel;

/// An empty protocol that no lookup finds yet.
pub fn allocate_protocol(name: &'static str) -> *mut Protocol {
    // SAFETY: it is leaked at once.
    Box::into_raw(Box::new(unsafe { Protocol::new(name, &[], &[], Location::caller()) }))
}

/// Lets Rust send a compiled class the methods of the Rust protocols that its code adopts: those `named`, and its
/// superclasses'. One that safe code has added behind a header's back does not count.
///
/// # Safety
/// Those methods are as safe to send as the protocols say.
pub unsafe fn declare_protocol_methods(class: &'static Class, named: &[&'static Protocol]) {
    let mut runtime = registry::lock();
    runtime.tables(class).compiled().protocols.extend(named);
    let known_to_c = |level: &'static Class| {
        let tables = runtime.tables(level);
        if level.has(Flags::FIXED_HEADER | Flags::OBJC) { &tables.compiled().protocols } else { &tables.protocols }
            .clone()
    };
    let adopted: Vec<_> = class.ancestors().flat_map(known_to_c).collect();
    for method in with_adopted(adopted).flat_map(Protocol::methods).filter(|m| !m.signature().is_only_data()) {
        let half = if method.is_class_method() { class.isa() } else { class };
        // SAFETY: the caller's promise.
        unsafe { runtime.declare_requirement(half, method.selector(), method.signature()) };
    }
}

pub fn requirement(
    selector: Sel,
    signature: &'static Signature,
    is_class_method: bool,
    is_required: bool,
) -> RequirementInfo {
    RequirementInfo { selector: selector.name(), signature, is_class_method, is_required }
}

/// Fills a protocol and makes it findable, unless another has its name.
///
/// # Safety
/// `protocol` came from [`allocate_protocol`], is registered once, and is not borrowed.
pub unsafe fn register_protocol(
    protocol: *mut Protocol,
    inherited: Vec<&'static Protocol>,
    methods: Vec<RequirementInfo>,
) -> &'static Protocol {
    // SAFETY: the caller's promise; it stays where it is for ever.
    let protocol = unsafe {
        protocol.write(Protocol::new((*protocol).name(), inherited.leak(), methods.leak(), Location::caller()));
        &*protocol
    };
    // It works as well without a name, if that is taken.
    _ = protocol.claim_name();
    protocol
}
