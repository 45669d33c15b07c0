//! Protocols at run time: named lists of methods that a class declares itself to have.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, Location};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::{fmt, ptr};

use super::protocol_class;
use crate::hash::HashSet;
use crate::marshal::{AsObject, Referent, Value};
use crate::method::{RequirementInfo, Signature};
use crate::object::{AnyObject, Class, Constraint, Extends, Flags, Immortal, Object, ObjectType};
use crate::selector::Sel;

/// A protocol, declared with [`#[objc_protocol]`](macro@crate::objc_protocol) or built with
/// [`ProtocolBuilder`](crate::ProtocolBuilder). It is an object, and lives for the rest of the process.
///
/// ```
/// # use objc_core::prelude::*;
/// #[objc_protocol]
/// trait Audible {
///     #[objc_method]
///     fn volume(&self) -> u8;
/// }
///
/// let protocol = Protocol::named("Audible")?;
/// assert_eq!(protocol, <dyn Audible>::protocol());
/// assert!(protocol.instance_method(sel!(volume)).is_some_and(|method| method.is_required()));
/// assert!(!NSObject::class().conforms_to(protocol));
/// # Ok::<(), objc_core::Error>(())
/// ```
#[repr(C)]
pub struct Protocol {
    /// Null until the protocol is first used as an object.
    isa: AtomicPtr<Class>,
    name: &'static str,
    inherited: &'static [&'static Protocol],
    methods: &'static [RequirementInfo],
    pub(super) location: &'static Location<'static>,
    /// Its attachment for C, which is otherwise found under a lock.
    pub(crate) for_c: AssertUnwindSafe<OnceLock<&'static (dyn Any + Send + Sync)>>,
}

impl Protocol {
    /// # Safety
    /// The result is never moved once borrowed, nor freed.
    #[doc(hidden)]
    pub const unsafe fn new(
        name: &'static str,
        inherited: &'static [&'static Protocol],
        methods: &'static [RequirementInfo],
        location: &'static Location<'static>,
    ) -> Self {
        let for_c = AssertUnwindSafe(OnceLock::new());
        Self { isa: AtomicPtr::new(ptr::null_mut()), name, inherited, methods, location, for_c }
    }

    /// The name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The protocols that this one adopts directly.
    pub fn protocols(&self) -> &'static [&'static Protocol] {
        self.inherited
    }

    /// Whether `other` is this protocol or one that it adopts, however indirectly.
    pub fn conforms_to(&self, other: &Protocol) -> bool {
        with_adopted([self.immortal()]).any(|protocol| protocol == other)
    }

    /// Its own methods, in the order of their declaration.
    pub fn methods(&self) -> Vec<ProtocolMethod> {
        self.methods.iter().map(ProtocolMethod).collect()
    }

    /// Its instance method for `selector`, or that of a protocol which it adopts.
    pub fn instance_method(&self, selector: Sel) -> Option<ProtocolMethod> {
        self.method(selector, false)
    }

    /// Its class method for `selector`, or that of a protocol which it adopts.
    pub fn class_method(&self, selector: Sel) -> Option<ProtocolMethod> {
        self.method(selector, true)
    }

    fn method(&self, selector: Sel, is_class_method: bool) -> Option<ProtocolMethod> {
        let mut methods = with_adopted([self.immortal()]).flat_map(|protocol| protocol.methods);
        methods
            .find(|method| method.selector == selector.name() && method.is_class_method == is_class_method)
            .map(ProtocolMethod)
    }

    pub(crate) fn immortal(&self) -> &'static Self {
        // SAFETY: a protocol is never moved or freed.
        unsafe { &*ptr::from_ref(self) }
    }
}

/// These protocols and all that they adopt, each once.
pub fn with_adopted(start: impl IntoIterator<Item = &'static Protocol>) -> impl Iterator<Item = &'static Protocol> {
    let (mut remaining, mut seen) = (Vec::from_iter(start), HashSet::default());
    std::iter::from_fn(move || {
        let next = std::iter::from_fn(|| remaining.pop()).find(|protocol| seen.insert(ptr::from_ref(*protocol)))?;
        remaining.extend(next.inherited.iter().rev());
        Some(next)
    })
}

/// One method of a [`Protocol`].
#[derive(Clone, Copy)]
pub struct ProtocolMethod(&'static RequirementInfo);

impl ProtocolMethod {
    /// Its selector.
    pub fn selector(&self) -> Sel {
        Sel::register(self.0.selector)
    }

    /// Its Rust types, and through them its type encoding.
    pub fn signature(&self) -> &'static Signature {
        self.0.signature
    }

    /// Whether a conforming class must have it.
    pub fn is_required(&self) -> bool {
        self.0.is_required
    }

    /// Whether it is sent to the class rather than to instances.
    pub fn is_class_method(&self) -> bool {
        self.0.is_class_method
    }
}

/// Two are equal if they come from one declaration.
impl PartialEq for ProtocolMethod {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for ProtocolMethod {}

impl Hash for ProtocolMethod {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self.0, state);
    }
}

impl fmt::Debug for ProtocolMethod {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}: {}", if self.is_class_method() { '+' } else { '-' }, self.0.selector, self.signature())
    }
}

// SAFETY: it starts with an isa, which is filled before anyone can read it.
unsafe impl Object for Protocol {
    fn as_object(&self) -> &AnyObject {
        // Release and acquire: pair with each other, and with `AnyObject::isa`.
        if self.isa.load(Ordering::Acquire).is_null() {
            self.isa.store(ptr::from_ref(protocol_class()).cast_mut(), Ordering::Release);
        }
        // SAFETY: a protocol starts with an isa, which is now filled, and never dies.
        unsafe { AnyObject::at(ptr::from_ref(self).expose_provenance()) }
    }
}

// SAFETY: only protocols have a class with this flag.
unsafe impl ObjectType for Protocol {
    type Ref<'a> = &'static Protocol;
    const CONSTRAINT: Constraint = Constraint::flagged::<Self>(Flags::PROTOCOL);

    unsafe fn __from_object(object: &AnyObject) -> &Self {
        // SAFETY: the constraint admits only protocols.
        unsafe { &*object.memory().cast() }
    }
}

// SAFETY: an object type.
unsafe impl Referent for Protocol {
    type Passing = AsObject;

    fn reference_from_value(value: Value) -> Option<&'static Self> {
        value.as_object()?.downcast_ref().map(Self::immortal)
    }
}

// SAFETY: a protocol is never moved or freed.
unsafe impl Immortal for Protocol {}
// SAFETY: it is itself.
unsafe impl Extends<Protocol> for Protocol {}
// SAFETY: it is an object.
unsafe impl Extends<AnyObject> for Protocol {}

impl Deref for Protocol {
    type Target = AnyObject;

    fn deref(&self) -> &AnyObject {
        self.as_object()
    }
}

impl PartialEq for Protocol {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Protocol {}

impl Hash for Protocol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self, state);
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Protocol").field(&self.name).finish()
    }
}
