//! Objective-C's object model and runtime in pure Rust.
//!
//! Annotate a struct and its methods, and get a real class pair: one that can be subclassed at run time, swizzled,
//! hooked, and reached through a cached [`msg_send!`]. None of it needs `unsafe`, and every check stays in release.
//!
//! ```
//! use objc_core::prelude::*;
//!
//! #[objc_class]
//! struct Greeter {
//!     greeting: String,
//! }
//!
//! #[objc_class]
//! impl Greeter {
//!     #[objc_method]
//!     fn greet(&self, name: &str) -> String {
//!         format!("{}, {name}", self.greeting)
//!     }
//! }
//!
//! let greeter: Id<AnyObject> = Id::new(GreeterIvars { greeting: "Hello".into() }).upcast();
//! let text: String = msg_send![greeter, greet: "world"];
//! assert_eq!(text, "Hello, world");
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Define a class | [`objc_class`], [`objc_method`], [`Id::new`]; at run time, [`ClassPair`] |
//! | Send a message | [`msg_send!`], [`try_msg_send!`], [`AnyObject::send`], [`AnyObject::invoke`] |
//! | Hold an object | [`Id`], [`Weak`], [`AnyObject`], [`SharedObject`] |
//! | Extend or abstract over classes | [`objc_category`], [`objc_protocol`] |
//! | Change behaviour | [`Class::hook`], [`Class::replace_method`], [`AnyObject::set_class`] |
//! | Answer unknown messages | [`NSObject::forward_invocation`], [`NSInvocation`], [`NSProxy`] |
//! | Use properties and observers | [`Property`], [`AnyObject::value_for_key`], [`AnyObject::observe`] |
//! | Change lists, and bind keys | [`AnyObject::mutable_array_for_key`], [`AnyObject::bind`] |
//! | Save and load objects | `Archive`, with the feature `serde` |
//! | Let a script subclass | [`Value`], [`Class::define_untyped_method`], [`Class::hook_untyped`] |
//! | Load and reload plug-ins | `Plugin`, with the feature `plugins` |
//! | Look around | [`Class::all`], [`Class::interface`], [`ClassGraph`], [`Class::trace`] |
//!
//! Whatever the runtime refuses is an [`Error`]. The manual is in the repository's `docs` folder.

// Some of the runtime serves only `libobjc`, or only plug-ins.
#![cfg_attr(not(all(feature = "__libobjc", feature = "plugins", feature = "serde")), allow(dead_code, unused_imports))]

// The Foundation classes use the macros, whose output names the crate.
extern crate self as objc_core;

#[doc(hidden)]
#[cfg(feature = "__libobjc")]
#[path = "abi_support.rs"]
pub mod __abi;
#[doc(hidden)]
#[path = "macro_support.rs"]
pub mod __private;

mod compile_checks;
mod dispatch;
pub mod encoding;
mod error;
mod foundation;
mod hash;
mod hooks;
#[cfg(any(feature = "plugins", feature = "__libobjc"))]
mod images;
mod inspect;
mod interop;
mod macros;
mod marshal;
mod method;
mod object;
mod ownership;
#[cfg(feature = "plugins")]
mod plugin;
mod protocol;
mod registry;
mod selector;
mod sync;
mod upcalls;

pub use objc_core_macros::{Encode, objc_category, objc_class, objc_method, objc_protocol};

pub use dispatch::DefaultObject;
pub use error::{Error, ErrorKind, SendError};
#[cfg(feature = "serde")]
pub use foundation::archive::Archive;
pub use foundation::{
    Binding, Change, Key, KeyPath, MembersChange, MutableArray, NSError, NSErrorIvars, NSInvocation, NSKeyValueChange,
    NSMethodSignature, NSNumber, NSObject, NSObjectIvars, NSProxy, NSProxyIvars, NSString, NSStringIvars,
    ObservingOptions, Phase, PropertyValue,
};
pub use hooks::{Guard, HookBody, SharedGuard};
pub use inspect::{ClassGraph, HeaderFile, IvarInfo, TraceEvent, TraceStep};
pub use marshal::{Encode, Opaque, Record, Return, TypeInfo, Value};
pub use method::{Arguments, Imp, Implementation, ImplementationHandle, IntoImplementation, Method, Signature};
pub use object::{AnyObject, Class, ClassType, Extends, Id, Ivars, Object, ObjectType, SharedObject, Tag};

pub use ownership::{AssociationKey, Copying, Weak, autoreleasepool};
#[cfg(feature = "plugins")]
pub use plugin::{Plugin, Reloaded};
pub use protocol::{AdoptedBy, ProtocolBuilder, ProtocolType};
pub use registry::{ClassPair, Ivar, Property, Protocol, ProtocolMethod};
pub use selector::Sel;

/// What nearly every user needs: `use objc_core::prelude::*;`.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        AnyObject, Change, Class, ClassPair, ClassType, Copying, DefaultObject, Encode, Id, NSError, NSErrorIvars,
        NSInvocation, NSKeyValueChange, NSNumber, NSObject, NSObjectIvars, NSProxy, NSProxyIvars, NSString, ObjectType,
        ObservingOptions, Protocol, ProtocolType, Sel, SendError, SharedObject, Weak, autoreleasepool, hook_closure,
        method_closure, msg_send, objc_category, objc_class, objc_method, objc_protocol, sel, try_msg_send,
    };
}
