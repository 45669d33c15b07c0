//! Making a protocol at run time.

use crate::error::{Error, ErrorKind};
use crate::hash::HashSet;
use crate::method::{RequirementInfo, Signature};
use crate::registry::{self, Protocol, register_pending_classes, require_valid_name};
use crate::selector::Sel;
use std::fmt;
use std::panic::Location;

/// A protocol under construction. It is invisible until registered, and fixed from then on.
///
/// ```
/// use objc_core::{ProtocolBuilder, Signature, prelude::*};
///
/// let resizing = ProtocolBuilder::new("Resizing")
///     .method(sel!(resize:), Signature::of::<(f64,), ()>())
///     .optional_method(sel!(canResize), Signature::of::<(), bool>())
///     .register()?;
/// assert_eq!(Protocol::named("Resizing")?, resizing);
/// # Ok::<(), objc_core::Error>(())
/// ```
#[must_use = "a protocol can be used only once it is registered"]
pub struct ProtocolBuilder {
    name: String,
    inherited: Vec<&'static Protocol>,
    methods: Vec<RequirementInfo>,
}

impl ProtocolBuilder {
    /// Starts a protocol. The name is not reserved until it is registered.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), inherited: Vec::new(), methods: Vec::new() }
    }

    /// Adopts another protocol.
    pub fn adopt(mut self, protocol: &'static Protocol) -> Self {
        self.inherited.push(protocol);
        self
    }

    /// Adds a required instance method.
    pub fn method(self, selector: Sel, signature: &'static Signature) -> Self {
        self.with(RequirementInfo { selector: selector.name(), signature, is_class_method: false, is_required: true })
    }

    /// Adds an optional instance method.
    pub fn optional_method(self, selector: Sel, signature: &'static Signature) -> Self {
        self.with(RequirementInfo { selector: selector.name(), signature, is_class_method: false, is_required: false })
    }

    /// Adds a required class method.
    pub fn class_method(self, selector: Sel, signature: &'static Signature) -> Self {
        self.with(RequirementInfo { selector: selector.name(), signature, is_class_method: true, is_required: true })
    }

    /// Adds an optional class method.
    pub fn optional_class_method(self, selector: Sel, signature: &'static Signature) -> Self {
        self.with(RequirementInfo { selector: selector.name(), signature, is_class_method: true, is_required: false })
    }

    fn with(mut self, method: RequirementInfo) -> Self {
        self.methods.push(method);
        self
    }

    /// Finishes the protocol.
    ///
    /// # Errors
    /// If the name is taken or invalid, a method is listed twice, or a selector's colons do not match its signature.
    #[track_caller]
    pub fn register(self) -> Result<&'static Protocol, Error> {
        let Self { name, inherited, methods } = self;
        require_valid_name("protocol", &name)?;
        let mut seen = HashSet::default();
        for RequirementInfo { selector, signature, is_class_method, .. } in &methods {
            let during = |error: Error| error.during(format_args!("`{selector}` in the protocol {name}"));
            signature.require_arity_of(Sel::register(selector)).map_err(during)?;
            if !seen.insert((*selector, *is_class_method)) {
                return Err(during(Error::new(ErrorKind::Conflict, "it is listed twice")));
            }
        }
        register_pending_classes()?;
        let location = Location::caller();
        registry::lock().claim_protocol_name(&name, || {
            // SAFETY: it is leaked at once.
            Box::leak(Box::new(unsafe {
                Protocol::new(name.clone().leak(), inherited.leak(), methods.leak(), location)
            }))
        })
    }
}

impl fmt::Debug for ProtocolBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ProtocolBuilder").field(&self.name).finish()
    }
}
