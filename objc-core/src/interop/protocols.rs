//! Objective-C protocols, which have an address before they have contents.

use std::any::Any;
use std::panic::Location;

use super::objc_methods::ObjcTables;
use super::objects::attachment;
use crate::method::{RequirementInfo, Signature};
use crate::object::{Class, Flags};
use crate::registry::{self, Protocol, with_adopted};
use crate::selector::Sel;

/// An empty protocol that no lookup finds yet.
pub fn allocate_protocol(name: &'static str) -> *mut Protocol {
    // SAFETY: it is leaked at once.
    Box::into_raw(Box::new(unsafe { Protocol::new(name, &[], &[], Location::caller()) }))
}

/// [`attachment`], without a lock for the first type that is asked for.
#[inline]
pub fn protocol_attachment<T: Default + Send + Sync + 'static>(protocol: &Protocol) -> &T {
    let find = || attachment::<T>(protocol.immortal());
    let first: &dyn Any = *protocol.for_c.get_or_init(|| find());
    first.downcast_ref().unwrap_or_else(|| find())
}

/// Lets Rust send an Objective-C class the methods of the Rust protocols that its code adopts: those `named`, and its
/// superclasses'. One that safe code has added behind a header's back does not count.
///
/// # Safety
/// Those methods are as safe to send as the protocols say.
pub unsafe fn declare_protocol_methods(class: &'static Class, named: &[&'static Protocol]) {
    let mut runtime = registry::lock();
    runtime.tables(class).attachment::<ObjcTables>().protocols.extend(named);
    let known_to_c = |class: &'static Class| {
        if !class.has(Flags::FIXED_HEADER | Flags::OBJC) {
            return runtime.adopted_by(class);
        }
        runtime.tables(class).existing_attachment::<ObjcTables>().map(|own| own.protocols.clone()).unwrap_or_default()
    };
    let adopted: Vec<_> = class.ancestors().flat_map(known_to_c).collect();
    for method in with_adopted(adopted).flat_map(Protocol::methods).filter(|m| !m.signature().is_only_encoding()) {
        let owner = if method.is_class_method() { class.isa() } else { class };
        // SAFETY: the class's code adopts the protocol, so the method is as safe as that says.
        unsafe { runtime.declare_requirement(owner, method.selector(), method.signature()) };
    }
}

/// Fills a protocol and makes it findable, in place of `displaced` or unless another has its name. Each method comes
/// with whether it is a class method, and whether it is required.
///
/// # Safety
/// `protocol` came from [`allocate_protocol`], is registered once, and is not borrowed.
pub unsafe fn register_protocol(
    protocol: *mut Protocol,
    inherited: Vec<&'static Protocol>,
    methods: Vec<(Sel, &'static Signature, bool, bool)>,
    displaced: Option<&'static Protocol>,
) -> &'static Protocol {
    let methods = methods.into_iter().map(|(selector, signature, is_class_method, is_required)| RequirementInfo {
        selector: selector.name(),
        signature,
        is_class_method,
        is_required,
    });
    // SAFETY: nothing borrows the protocol while it is written, and it stays where it is for ever.
    let protocol = unsafe {
        protocol.write(Protocol::new(
            (*protocol).name(),
            inherited.leak(),
            Vec::from_iter(methods).leak(),
            Location::caller(),
        ));
        &*protocol
    };
    let mut runtime = registry::lock();
    if let Some(displaced) = displaced {
        runtime.protocols.remove(displaced.name());
    }
    // It works as well without a name, if that is taken.
    _ = runtime.claim_protocol_name(protocol.name(), || protocol);
    protocol
}
