//! `NSProxy`, the root class for objects that stand in for others.

use super::{NSInvocation, NSMethodSignature, NSString, std_traits};
use crate::dispatch::forward::reject;
use crate::marshal::fail_with;
use crate::objc_class;
use crate::object::{AnyObject, Class, Id};
use crate::selector::Sel;

/// A root class with almost no methods, so that nearly every message is forwarded, `isKindOfClass:` and
/// `respondsToSelector:` included. It has no `init`: its `new` is `alloc`.
#[objc_class(root)]
#[derive(Default)]
pub struct NSProxy;

#[objc_class]
impl NSProxy {
    #[objc_method]
    fn initialize() {}

    #[objc_method(alloc)]
    fn send_alloc(#[objc_receiver] class: &'static Class) -> Option<Id<AnyObject>> {
        class.allocate_instance().map_or_else(fail_with, Some)
    }

    #[objc_method(new)]
    fn send_new(#[objc_receiver] class: &'static Class) -> Option<Id<AnyObject>> {
        crate::try_msg_send![class, alloc].unwrap_or_else(fail_with)
    }

    #[objc_method(class)]
    fn reported_class(&self) -> &'static Class {
        AnyObject::class(self)
    }

    /// Always `true`.
    #[objc_method]
    pub fn is_proxy(&self) -> bool {
        true
    }

    /// Describes the proxy itself.
    #[objc_method]
    pub fn description(&self) -> Id<NSString> {
        std_traits::default_description(self).into()
    }

    /// Compares identity.
    #[objc_method]
    pub fn is_equal(&self, other: &AnyObject) -> bool {
        self.address() == other.address()
    }

    /// The address; the selector is `hash`.
    #[objc_method(hash)]
    pub fn hash_value(&self) -> usize {
        self.address()
    }

    /// As in [`NSObject`](super::NSObject::forwarding_target_for_selector).
    #[objc_method]
    pub fn forwarding_target_for_selector(&self, _selector: Sel) -> Option<Id<AnyObject>> {
        None
    }

    /// As in [`NSObject`](super::NSObject::method_signature_for_selector), except that this one knows none.
    #[objc_method]
    pub fn method_signature_for_selector(&self, _selector: Sel) -> Option<Id<NSMethodSignature>> {
        None
    }

    /// As in [`NSObject`](super::NSObject::forward_invocation).
    #[objc_method]
    pub fn forward_invocation(&self, invocation: &NSInvocation) {
        invocation.decline();
    }

    /// As in [`NSObject`](super::NSObject::does_not_recognize_selector).
    #[objc_method]
    pub fn does_not_recognize_selector(&self, selector: Sel) {
        reject(self, selector);
    }
}
