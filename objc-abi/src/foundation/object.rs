//! The methods of the root classes that only C has a use for.

use std::ffi::c_void;

use objc_core::NSMethodSignature;
use objc_core::prelude::*;

use crate::send::{find_lasting, forwarding_stub};

fn imp(class: &'static Class, selector: Option<Sel>) -> *mut c_void {
    selector.and_then(|selector| find_lasting(class, selector)).unwrap_or(forwarding_stub(false)) as *mut c_void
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
    /// Were this forwarded, it would give the target's function, to be called on the proxy.
    #[objc_method]
    fn method_for_selector(&self, selector: Option<Sel>) -> *mut c_void {
        imp(self.isa(), selector)
    }

    #[objc_method]
    fn debug_description(&self) -> Id<NSString> {
        self.description()
    }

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
