//! The part of AppKit that the program uses. All of its `unsafe` is here.

// The `declare` program writes this from `classes.txt`.
#[rustfmt::skip]
mod generated;

pub use generated::*;
use objc_core::AssociationKey;
use objc_core::prelude::*;

/// AppKit retains neither a delegate nor a target, which an encoding cannot say. So each is also associated with its
/// user.
static RECEIVER: AssociationKey<Id<AnyObject>> = AssociationKey::new();

#[objc_class(unsafe(foreign))]
impl NSApplication {
    #[objc_method]
    fn set_delegate(&self, delegate: &AnyObject);
}

#[objc_class(unsafe(foreign))]
impl NSControl {
    #[objc_method]
    fn set_target(&self, target: &AnyObject);
    #[objc_method]
    fn set_action(&self, action: Sel);
}

impl NSApplication {
    pub fn delegate_to(&self, delegate: &AnyObject) {
        self.set_delegate(delegate);
        self.set_associated(&RECEIVER, delegate.retain()).expect("an application stays on its thread");
    }
}

impl NSControl {
    /// # Panics
    /// Unless the target has such a method, which takes the sender and returns nothing.
    pub fn connect(&self, target: &AnyObject, action: Sel) {
        let types = target.isa().instance_method(action).map(|method| method.type_encoding());
        assert_eq!(types.as_deref(), Some("v24@0:8@16"), "`{action}` is not an action of {}", target.class());
        self.set_target(target);
        self.set_action(action);
        self.set_associated(&RECEIVER, target.retain()).expect("a control stays on its thread");
    }
}

pub fn rect(x: f64, y: f64, width: f64, height: f64) -> NSRect {
    NSRect { origin: NSPoint { x, y }, size: NSSize { width, height } }
}

/// An encoding does not say what class a result has.
pub fn expect<T: ObjectType>(object: Option<Id<AnyObject>>) -> Id<T> {
    object.and_then(|object| object.downcast().ok()).expect("AppKit documents the class of this result")
}
