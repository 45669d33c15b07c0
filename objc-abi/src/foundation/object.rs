//! The methods of the root classes that only C has a use for, and the protocols that the headers say they adopt.

use std::ffi::c_void;

use objc_core::NSMethodSignature;
use objc_core::prelude::*;

use crate::c::intern;
use crate::reflection::{Kind, ProtocolContents, allocate_protocol, register_protocol};
use crate::send::{find, forwarding_stub};

fn imp(class: &'static Class, selector: Option<Sel>) -> *mut c_void {
    selector.and_then(|selector| find(class, selector)).unwrap_or(forwarding_stub(false)) as *mut c_void
}

#[objc_category(Implementations)]
impl NSObject {
    #[objc_method]
    fn method_for_selector(&self, selector: Option<Sel>) -> *mut c_void {
        imp(self.isa(), selector)
    }

    #[objc_method]
    fn instance_method_for_selector(#[objc_receiver] class: &'static Class, selector: Option<Sel>) -> *mut c_void {
        imp(class, selector)
    }

    #[objc_method]
    fn instance_method_signature_for_selector(
        #[objc_receiver] class: &'static Class,
        selector: Sel,
    ) -> Option<Id<NSMethodSignature>> {
        Some(class.instance_method(selector)?.signature().into())
    }
}

#[objc_category(Identity)]
impl NSProxy {
    #[objc_method(self)]
    fn itself(&self) -> Id<AnyObject> {
        self.retain().upcast()
    }

    #[objc_method(superclass)]
    fn reported_superclass(&self) -> Option<&'static Class> {
        AnyObject::class(self).superclass()
    }

    #[objc_method(retainCount)]
    fn count(&self) -> usize {
        self.retain_count().unwrap_or(usize::MAX)
    }
}

/// The `NSObject` protocol, for a program that asks for it by name and has no compiled code to bring it.
pub(crate) fn root_protocol() -> Option<&'static Protocol> {
    const REQUIRED: &str = "isEqual: hash description self class superclass isProxy isKindOfClass: isMemberOfClass: \
        conformsToProtocol: respondsToSelector: performSelector: performSelector:withObject: \
        performSelector:withObject:withObject: retain release autorelease retainCount";
    let mut contents = ProtocolContents::default();
    for (name, is_required) in REQUIRED.split(' ').map(|name| (name, true)).chain([("debugDescription", false)]) {
        let method = NSObject::class().instance_method(Sel::register(name))?;
        contents.add_method(
            Kind { is_required, is_instance: true },
            method.selector().into(),
            intern(&method.type_encoding()).into(),
        );
    }
    // SAFETY: it is new.
    unsafe { register_protocol(allocate_protocol("NSObject"), contents) };
    // Another thread may have come first.
    Protocol::named("NSObject").ok()
}

/// A header's protocol exists only once compiled code that uses it is loaded.
pub(crate) fn adopt_if_built_in(protocol: &'static Protocol) {
    let classes = match protocol.name() {
        "NSObject" => vec![NSObject::class(), NSProxy::class()],
        "NSCopying" => vec![NSError::class(), super::values::NSNull::class(), NSNumber::class(), NSString::class()],
        _ => Vec::new(),
    };
    classes.into_iter().for_each(|class| _ = class.add_protocol(protocol));
}
