//! Protocols at run time: named lists of methods that a class declares itself to have.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::panic::Location;
use std::sync::OnceLock;
use std::{fmt, ptr};

use crate::above::NS_OBJECT;
use crate::error::{Error, ErrorKind, OrRaise};
use crate::hash::{HashMap, HashSet, Seeded};
use crate::marshal::{AsObject, Referent, Value};
use crate::method::{RequirementInfo, Signature};
use crate::object::{AnyObject, Blueprint, Class, Constraint, Extends, Flags, Immortal, Object, ObjectType};
use crate::registry::{self, ClassPair, register_pending_classes};
use crate::selector::Sel;
use crate::sync::{AtomicPtr, Mutex, Ordering};

/// A protocol, declared with [`#[objc_protocol]`](macro@crate::objc_protocol) or built with
/// [`ProtocolBuilder`](super::ProtocolBuilder). It is an object, and lives for the rest of the process.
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
    location: &'static Location<'static>,
}

pub struct RegisteredProtocol(pub &'static Protocol);

inventory::collect!(RegisteredProtocol);

/// The protocols built at run time.
pub(super) static BUILT: Mutex<HashMap<&'static str, &'static Protocol>> = Mutex::new(HashMap::with_hasher(Seeded));

pub(super) fn declared() -> impl Iterator<Item = &'static Protocol> {
    inventory::iter::<RegisteredProtocol>.into_iter().map(|registered| registered.0)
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
        Self { isa: AtomicPtr::new(ptr::null_mut()), name, inherited, methods, location }
    }

    /// The protocol with this name.
    ///
    /// # Errors
    /// If there is none, or two have been declared with it.
    pub fn named(name: &str) -> Result<&'static Protocol, Error> {
        let built = BUILT.lock().get(name).copied();
        let mut found: Vec<_> = declared().filter(|protocol| protocol.name == name).chain(built).collect();
        found.sort_by_key(|protocol| protocol.location);
        match found[..] {
            [only] => Ok(only),
            [] => Err(Error::new(ErrorKind::NotFound, format!("there is no protocol named `{name}`"))
                .suggesting(name, || Self::all().into_iter().map(Self::name).collect())),
            [first, second, ..] => {
                let message =
                    format!("several protocols are named `{name}`: at {} and at {}", first.location, second.location);
                Err(Error::new(ErrorKind::Conflict, message))
            }
        }
    }

    /// Every protocol, by name.
    pub fn all() -> Vec<&'static Protocol> {
        let mut all: Vec<_> = declared().chain(BUILT.lock().values().copied()).collect();
        all.sort_by_key(|protocol| (protocol.name, protocol.location));
        all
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

    fn immortal(&self) -> &'static Self {
        // SAFETY: the promise made to `new`.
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

impl Class {
    /// Whether this class or a superclass adopts `protocol`, or one that adopts it. No method is checked.
    #[inline]
    pub fn conforms_to(&self, protocol: &Protocol) -> bool {
        self.is_known_to_conform(protocol) || self.search_for(protocol.immortal())
    }

    fn search_for(&self, protocol: &'static Protocol) -> bool {
        register_pending_classes().or_raise();
        let mut runtime = registry::lock();
        let adopted: Vec<_> = self.ancestors().flat_map(|class| runtime.tables(class).protocols.clone()).collect();
        let conforms = with_adopted(adopted).any(|candidate| candidate == protocol);
        if conforms {
            runtime.keep_conformance(self.immortal(), protocol);
        }
        conforms
    }

    /// Declares that the class conforms, and says whether that is news. No method is checked here; each send is.
    pub fn add_protocol(&self, protocol: &'static Protocol) -> bool {
        let mut runtime = registry::lock();
        let adopted = &mut runtime.tables(self.instance_class().without_generated()).protocols;
        let is_new = !with_adopted(adopted.clone()).any(|candidate| candidate == protocol);
        adopted.extend(is_new.then_some(protocol));
        is_new
    }
}

impl ClassPair {
    /// As [`Class::add_protocol`].
    pub fn add_protocol(&mut self, protocol: &'static Protocol) -> bool {
        self.class.add_protocol(protocol)
    }
}

impl AnyObject {
    /// Whether the object's class conforms to `protocol`. An override of `conformsToProtocol:` is not consulted.
    pub fn conforms_to(&self, protocol: &Protocol) -> bool {
        self.class().conforms_to(protocol)
    }
}

fn protocol_class() -> &'static Class {
    static CLASS: OnceLock<&'static Class> = OnceLock::new();
    let root = NS_OBJECT.get();
    let flags = Flags::PROTOCOL | Flags::UNCOUNTED | Flags::THREAD_SAFE;
    let blueprint = Blueprint {
        name: "Protocol",
        superclass: Some(root),
        instance_layout: root.instance_layout(),
        flags,
        declared: None,
    };
    // SAFETY: it has its superclass's shape.
    CLASS.get_or_init(|| unsafe { registry::lock().build(blueprint) })
}

// SAFETY: it starts with an isa, which is filled before anyone can read it.
unsafe impl Object for Protocol {
    fn as_object(&self) -> &AnyObject {
        // Release and acquire: pair with each other, and with `AnyObject::isa`.
        if self.isa.load(Ordering::Acquire).is_null() {
            self.isa.store(ptr::from_ref(protocol_class()).cast_mut(), Ordering::Release);
        }
        // SAFETY: as above.
        unsafe { AnyObject::at(ptr::from_ref(self).expose_provenance()) }
    }
}

// SAFETY: only protocols have a class with this flag.
unsafe impl ObjectType for Protocol {
    type Ref<'a> = &'static Protocol;
    const CONSTRAINT: Constraint = Constraint::flagged::<Self>(Flags::PROTOCOL);

    unsafe fn from_object(object: &AnyObject) -> &Self {
        // SAFETY: the caller's promise.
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

// SAFETY: the promise made to `new`.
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
