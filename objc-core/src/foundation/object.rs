//! `NSObject`, the usual root class.

use std::ffi::c_void;
use std::ptr;

use super::{NSInvocation, NSMethodSignature, NSString, std_traits};
use crate::dispatch::forward::reject;
use crate::marshal::fail_with;
use crate::object::{AnyObject, Class, Id, ObjectType, storage};
use crate::registry::Declaration;
use crate::selector::Sel;
use crate::{Protocol, objc_class, try_msg_send};

/// The root of a class that names no superclass.
///
/// Class objects answer its instance methods too. Its subclasses may be confined or thread-safe.
///
/// ```
/// # use objc_core::prelude::*;
/// #[objc_class]
/// #[derive(Default)]
/// struct Origin;
///
/// #[objc_class]
/// impl Origin {
///     #[objc_method]
///     fn description(&self) -> Id<NSString> {
///         "(0, 0)".into()
///     }
/// }
///
/// assert_eq!(Origin::class().superclass(), Some(NSObject::class()));
/// assert_eq!(Origin::new().to_string(), "(0, 0)");
/// ```
#[objc_class(root)]
#[derive(Default)]
pub struct NSObject;

crate::__submit!(Declaration::DefaultRoot(storage::<NSObject>()));

/// Making objects.
#[objc_class]
impl NSObject {
    /// Sent once to each class before its first message or instance, superclass first. A class that does not define
    /// it runs its superclass's again, with itself as the receiver.
    #[objc_method]
    fn initialize() {}

    #[objc_method(alloc)]
    fn send_alloc(#[objc_receiver] class: &'static Class) -> Option<Id<AnyObject>> {
        try_msg_send![class, allocWithZone: ptr::null_mut::<c_void>()].unwrap_or_else(fail_with)
    }

    #[objc_method]
    fn alloc_with_zone(#[objc_receiver] class: &'static Class, _zone: *mut c_void) -> Option<Id<AnyObject>> {
        class.allocate_instance().map_or_else(fail_with, Some)
    }

    #[objc_method(new)]
    fn send_new(#[objc_receiver] class: &'static Class) -> Option<Id<AnyObject>> {
        let allocated: Result<Option<Id<AnyObject>>, _> = try_msg_send![class, alloc];
        allocated.and_then(|object| try_msg_send![object, init]).unwrap_or_else(fail_with)
    }

    /// Finishes an object that `alloc` has given default fields. This one does nothing more.
    #[objc_method]
    pub fn init(&self) -> Id<Self> {
        self.retain()
    }

    #[objc_method(copy)]
    fn send_copy(&self) -> Option<Id<AnyObject>> {
        self.copy_through(crate::sel!(copyWithZone:))
    }

    #[objc_method(mutableCopy)]
    fn send_mutable_copy(&self) -> Option<Id<AnyObject>> {
        self.copy_through(crate::sel!(mutableCopyWithZone:))
    }

    fn copy_through(&self, selector: Sel) -> Option<Id<AnyObject>> {
        if self.isa().is_metaclass() {
            return Some(self.retain().upcast());
        }
        self.send(selector, (ptr::null_mut::<c_void>(),)).unwrap_or_else(fail_with)
    }
}

/// Identity and text.
#[objc_class]
impl NSObject {
    /// The text of `Display` and `Debug`: `<Class: address>`, or a class's name.
    #[objc_method]
    pub fn description(&self) -> Id<NSString> {
        std_traits::default_description(self).into()
    }

    /// The text for a debugger, which is `description`.
    #[objc_method]
    pub fn debug_description(&self) -> Id<NSString> {
        self.description()
    }

    /// What `==` on handles asks. This one compares identity; override [`hash`](Self::hash_value) along with it.
    #[objc_method]
    pub fn is_equal(&self, other: &AnyObject) -> bool {
        self.address() == other.address()
    }

    /// What `Hash` on handles asks; the selector is `hash`. This one is the address.
    #[objc_method(hash)]
    pub fn hash_value(&self) -> usize {
        self.address()
    }

    #[objc_method(self)]
    fn itself(&self) -> Id<AnyObject> {
        self.retain().upcast()
    }

    #[objc_method(retainCount)]
    fn count(&self) -> usize {
        self.retain_count().unwrap_or(usize::MAX)
    }

    /// Whether the object descends from [`NSProxy`](super::NSProxy) instead.
    #[objc_method]
    pub fn is_proxy(&self) -> bool {
        false
    }
}

/// Questions about the class. They start from the overridable `class`, unlike the methods of [`AnyObject`].
#[objc_class]
impl NSObject {
    #[objc_method(class)]
    fn reported_class(&self) -> &'static Class {
        AnyObject::class(self)
    }

    /// Where the questions below start: a class is an instance of its metaclass.
    fn apparent_isa(&self) -> &'static Class {
        if self.isa().is_metaclass() { self.isa() } else { self.reported_class() }
    }

    #[objc_method(superclass)]
    fn reported_superclass(&self) -> Option<&'static Class> {
        self.reported_class().superclass()
    }

    /// Whether the object says that it is an instance of `class` or of a subclass.
    #[objc_method]
    pub fn is_kind_of_class(&self, class: &'static Class) -> bool {
        self.apparent_isa().is_subclass_of(class)
    }

    /// Whether the object says that it is an instance of exactly `class`.
    #[objc_method]
    pub fn is_member_of_class(&self, class: &'static Class) -> bool {
        self.apparent_isa() == class
    }

    /// Whether the object says that it answers `selector`. An object that forwards overrides this.
    #[objc_method]
    pub fn responds_to_selector(&self, selector: Sel) -> bool {
        self.apparent_isa().instances_respond_to(selector)
    }

    /// Whether the object says that it conforms to `protocol`.
    #[objc_method]
    pub fn conforms_to_protocol(&self, protocol: &'static Protocol) -> bool {
        self.reported_class().conforms_to(protocol)
    }

    #[objc_method]
    fn is_subclass_of_class(#[objc_receiver] this: &'static Class, class: &'static Class) -> bool {
        this.is_subclass_of(class)
    }

    #[objc_method]
    fn instances_respond_to_selector(#[objc_receiver] class: &'static Class, selector: Sel) -> bool {
        class.instances_respond_to(selector)
    }
}

/// Sending by selector. The method takes objects, and returns an object or nothing.
#[objc_class]
impl NSObject {
    #[objc_method(performSelector:)]
    fn perform(&self, selector: Sel) -> Option<Id<AnyObject>> {
        super::invoke::perform(self, selector, &[]).unwrap_or_else(fail_with)
    }

    #[objc_method(performSelector:withObject:)]
    fn perform_with(&self, selector: Sel, object: Option<Id<AnyObject>>) -> Option<Id<AnyObject>> {
        super::invoke::perform(self, selector, &[object]).unwrap_or_else(fail_with)
    }

    #[objc_method(performSelector:withObject:withObject:)]
    fn perform_with_two(
        &self,
        selector: Sel,
        first: Option<Id<AnyObject>>,
        second: Option<Id<AnyObject>>,
    ) -> Option<Id<AnyObject>> {
        super::invoke::perform(self, selector, &[first, second]).unwrap_or_else(fail_with)
    }
}

/// A miss, step by step.
#[objc_class]
impl NSObject {
    /// A chance to add a missing instance method. The lookup is repeated whatever this returns.
    #[objc_method]
    pub fn resolve_instance_method(_selector: Sel) -> bool {
        false
    }

    /// A chance to add a missing class method.
    #[objc_method]
    pub fn resolve_class_method(_selector: Sel) -> bool {
        false
    }

    /// Another object to send an unknown message to, unchanged.
    #[objc_method]
    pub fn forwarding_target_for_selector(&self, _selector: Sel) -> Option<Id<AnyObject>> {
        None
    }

    /// The types of a method. [`invoke`](AnyObject::invoke) asks this about a message that will be forwarded; a typed
    /// send brings its own.
    #[objc_method]
    pub fn method_signature_for_selector(&self, selector: Sel) -> Option<Id<NSMethodSignature>> {
        self.isa().instance_method(selector).map(|method| method.signature().into())
    }

    /// Handles an unknown message as data. This one declines, so the sender is told that it is unrecognised.
    #[objc_method]
    pub fn forward_invocation(&self, invocation: &NSInvocation) {
        invocation.decline();
    }

    /// Told of a message that nothing answered, just before the sender gets its error.
    ///
    /// # Panics
    /// With that error, if it is sent at any other time.
    #[objc_method]
    pub fn does_not_recognize_selector(&self, selector: Sel) {
        reject(self, selector);
    }
}
