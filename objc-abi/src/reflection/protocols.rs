//! Protocols. `objc-core` has their names, ancestry and methods; their properties and extended types are kept here.

use std::ffi::c_uint;
use std::sync::{Mutex, OnceLock};

use objc_core::{__abi, Class, Property, Protocol, ProtocolMethod, Sel};

use super::methods::Description;
use super::properties::{Attribute, MaybeProperty, join};
use crate::c::{CSel, Count, MaybeClass, Text, copy_list, intern, lock};
use crate::failure::warn;
use crate::types::Types;

type MaybeProtocol = Option<&'static Protocol>;

/// Which of a protocol's four lists a member is in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Kind {
    pub(crate) is_required: bool,
    pub(crate) is_instance: bool,
}

impl Kind {
    fn new(is_required: u8, is_instance: u8) -> Self {
        Self { is_required: is_required != 0, is_instance: is_instance != 0 }
    }

    fn of(method: &ProtocolMethod) -> Self {
        Self { is_required: method.is_required(), is_instance: !method.is_class_method() }
    }
}

#[derive(Default)]
pub(crate) struct ProtocolContents {
    pub(crate) adopted: Vec<&'static Protocol>,
    /// Each with its plain and its extended types.
    methods: Vec<(Kind, Sel, &'static Types, Text)>,
    properties: Vec<(Kind, &'static Property)>,
}

impl ProtocolContents {
    /// `types` must never be freed.
    pub(crate) fn add_method(&mut self, kind: Kind, selector: CSel, types: Text) {
        let plain = Types::of(selector.types().or(types.get()).unwrap_or_default());
        self.methods.extend(selector.get().map(|selector| (kind, selector, plain, types)));
    }

    pub(crate) fn add_property(&mut self, kind: Kind, property: Property) {
        self.properties.push((kind, Box::leak(Box::new(property))));
    }
}

#[derive(Default)]
struct Extras {
    /// Between `objc_allocateProtocol` and `objc_registerProtocol`.
    draft: Mutex<Option<ProtocolContents>>,
    registered: OnceLock<ProtocolContents>,
}

fn extras(protocol: &Protocol) -> &Extras {
    __abi::attachment(protocol)
}

pub(crate) fn allocate_protocol(name: &str) -> *mut Protocol {
    __abi::allocate_protocol(String::from(name).leak())
}

/// # Safety
/// `protocol` came from [`allocate_protocol`], is registered once, and is not borrowed.
pub(crate) unsafe fn register_protocol(protocol: *mut Protocol, contents: ProtocolContents) -> &'static Protocol {
    let methods = contents.methods.iter().map(|(kind, selector, types, _)| {
        __abi::requirement(*selector, types.data_signature, !kind.is_instance, kind.is_required)
    });
    // SAFETY: the caller's promise.
    let protocol = unsafe { __abi::register_protocol(protocol, contents.adopted.clone(), methods.collect()) };
    extras(protocol).registered.get_or_init(|| contents);
    #[cfg(feature = "foundation")]
    crate::above::adopt_if_built_in(protocol);
    protocol
}

/// The protocol as C must see it, with its isa filled in.
fn for_c(protocol: &'static Protocol) -> &'static Protocol {
    protocol.as_ptr();
    protocol
}

fn copy_protocols(protocols: &[&'static Protocol], count: Count<'_>) -> *mut &'static Protocol {
    copy_list(&protocols.iter().copied().map(for_c).collect::<Vec<_>>(), count)
}

#[unsafe(no_mangle)]
extern "C" fn objc_getProtocol(name: Text) -> MaybeProtocol {
    let name = name.to_str()?;
    let found = Protocol::named(&name).ok();
    #[cfg(feature = "foundation")]
    let found = found.or_else(|| (name == "NSObject").then(crate::above::root_protocol)?);
    found.map(for_c)
}

#[unsafe(no_mangle)]
extern "C" fn objc_copyProtocolList(count: Count<'_>) -> *mut &'static Protocol {
    copy_protocols(&Protocol::all(), count)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn class_conformsToProtocol(class: MaybeClass, protocol: MaybeProtocol) -> bool {
    class.zip(protocol).is_some_and(|(class, protocol)| class.protocols().iter().any(|own| own.conforms_to(protocol)))
}

#[unsafe(no_mangle)]
extern "C" fn class_addProtocol(class: MaybeClass, protocol: MaybeProtocol) -> bool {
    class.zip(protocol).is_some_and(|(class, protocol)| class.add_protocol(protocol))
}

#[unsafe(no_mangle)]
extern "C-unwind" fn class_copyProtocolList(class: MaybeClass, count: Count<'_>) -> *mut &'static Protocol {
    copy_protocols(&class.map(Class::protocols).unwrap_or_default(), count)
}

#[unsafe(no_mangle)]
extern "C" fn protocol_getName(protocol: MaybeProtocol) -> Text {
    protocol.map_or(c"nil", |protocol| intern(protocol.name())).into()
}

#[unsafe(no_mangle)]
extern "C" fn protocol_isEqual(first: MaybeProtocol, second: MaybeProtocol) -> bool {
    first.map(Protocol::name) == second.map(Protocol::name)
}

#[unsafe(no_mangle)]
extern "C" fn protocol_conformsToProtocol(protocol: MaybeProtocol, other: MaybeProtocol) -> bool {
    protocol.zip(other).is_some_and(|(protocol, other)| protocol.conforms_to(other))
}

#[unsafe(no_mangle)]
extern "C" fn protocol_copyProtocolList(protocol: MaybeProtocol, count: Count<'_>) -> *mut &'static Protocol {
    copy_protocols(protocol.map_or(&[], Protocol::protocols), count)
}

/// Reads what C has given the protocol, registered or not. One from Rust has only its methods to show.
fn with_contents<R>(protocol: &'static Protocol, read: impl FnOnce(&ProtocolContents) -> R) -> R {
    let of_rust = || {
        let methods = protocol.methods().into_iter().map(|method| {
            let types = Types::of_signature(method.signature());
            (Kind::of(&method), method.selector(), types, types.text.into())
        });
        ProtocolContents { adopted: protocol.protocols().into(), methods: methods.collect(), properties: Vec::new() }
    };
    let extras = extras(protocol);
    read(lock(&extras.draft).as_ref().unwrap_or_else(|| extras.registered.get_or_init(of_rust)))
}

/// The first answer from the protocol or from those that it adopts.
fn search<R>(protocol: MaybeProtocol, find: impl Fn(&ProtocolContents) -> Option<R>) -> Option<R> {
    __abi::with_adopted([protocol?]).find_map(|protocol| with_contents(protocol, &find))
}

fn find_method(protocol: MaybeProtocol, selector: CSel, kind: Kind) -> Option<(Kind, Sel, &'static Types, Text)> {
    let wanted = (kind, selector.get()?);
    search(protocol, |contents| contents.methods.iter().copied().find(|method| (method.0, method.1) == wanted))
}

fn describe((_, selector, types, _): (Kind, Sel, &'static Types, Text)) -> Description {
    Description { name: selector.into(), types: types.text.into() }
}

#[unsafe(no_mangle)]
extern "C" fn protocol_getMethodDescription(
    protocol: MaybeProtocol,
    selector: CSel,
    is_required: u8,
    is_instance: u8,
) -> Description {
    let found = find_method(protocol, selector, Kind::new(is_required, is_instance));
    found.map_or(Description { name: CSel::NULL, types: Text::NULL }, describe)
}

#[unsafe(no_mangle)]
extern "C" fn _protocol_getMethodTypeEncoding(
    protocol: MaybeProtocol,
    selector: CSel,
    is_required: u8,
    is_instance: u8,
) -> Text {
    find_method(protocol, selector, Kind::new(is_required, is_instance)).map_or(Text::NULL, |(.., extended)| extended)
}

#[unsafe(no_mangle)]
extern "C" fn protocol_copyMethodDescriptionList(
    protocol: MaybeProtocol,
    is_required: u8,
    is_instance: u8,
    count: Count<'_>,
) -> *mut Description {
    let kind = Kind::new(is_required, is_instance);
    let list = |contents: &ProtocolContents| {
        contents.methods.iter().copied().filter(|method| method.0 == kind).map(describe).collect()
    };
    copy_list(&protocol.map_or(Vec::new(), |protocol| with_contents(protocol, list)), count)
}

fn properties(contents: &ProtocolContents, kind: Kind) -> Vec<&'static Property> {
    contents.properties.iter().filter(|(own, _)| *own == kind).map(|(_, property)| *property).collect()
}

#[unsafe(no_mangle)]
extern "C" fn protocol_getProperty(
    protocol: MaybeProtocol,
    name: Text,
    is_required: u8,
    is_instance: u8,
) -> MaybeProperty {
    let (name, kind) = (name.to_str()?, Kind::new(is_required, is_instance));
    search(protocol, |contents| properties(contents, kind).into_iter().find(|property| property.name() == name))
}

#[unsafe(no_mangle)]
extern "C" fn protocol_copyPropertyList2(
    protocol: MaybeProtocol,
    count: Count<'_>,
    is_required: u8,
    is_instance: u8,
) -> *mut &'static Property {
    let kind = Kind::new(is_required, is_instance);
    copy_list(
        &protocol.map_or(Vec::new(), |protocol| with_contents(protocol, |contents| properties(contents, kind))),
        count,
    )
}

#[unsafe(no_mangle)]
extern "C" fn protocol_copyPropertyList(protocol: MaybeProtocol, count: Count<'_>) -> *mut &'static Property {
    protocol_copyPropertyList2(protocol, count, 1, 1)
}

#[unsafe(no_mangle)]
extern "C" fn objc_allocateProtocol(name: Text) -> *mut Protocol {
    let Some(name) = name.to_str().filter(|name| Protocol::named(name).is_err()) else { return std::ptr::null_mut() };
    let protocol = allocate_protocol(&name);
    // SAFETY: just allocated.
    *lock(&extras(unsafe { &*protocol }).draft) = Some(ProtocolContents::default());
    protocol
}

fn edit(protocol: MaybeProtocol, change: impl FnOnce(&mut ProtocolContents)) {
    let Some(protocol) = protocol else { return };
    let frozen = || warn(format_args!("the protocol {} is registered, and cannot change", protocol.name()));
    lock(&extras(protocol).draft).as_mut().map_or_else(frozen, change);
}

#[unsafe(no_mangle)]
extern "C" fn protocol_addProtocol(protocol: MaybeProtocol, adopted: MaybeProtocol) {
    match adopted {
        Some(adopted) if lock(&extras(adopted).draft).is_some() => {
            warn(format_args!("the protocol {} cannot be adopted before it is registered", adopted.name()));
        }
        _ => edit(protocol, |contents| contents.adopted.extend(adopted)),
    }
}

#[unsafe(no_mangle)]
extern "C" fn protocol_addMethodDescription(
    protocol: MaybeProtocol,
    selector: CSel,
    types: Text,
    is_required: u8,
    is_instance: u8,
) {
    let (untyped, types) = (selector.get().map_or(CSel::NULL, CSel::from), Types::of(types.get().unwrap_or_default()));
    edit(protocol, |contents| contents.add_method(Kind::new(is_required, is_instance), untyped, types.text.into()));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn protocol_addProperty(
    protocol: MaybeProtocol,
    name: Text,
    attributes: *const Attribute,
    count: c_uint,
    is_required: u8,
    is_instance: u8,
) {
    let Some(name) = name.to_str() else { return };
    // SAFETY: the caller answers for the list.
    let property = __abi::new_property(&name, &unsafe { join(attributes, count) });
    edit(protocol, |contents| contents.add_property(Kind::new(is_required, is_instance), property));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn objc_registerProtocol(protocol: *mut Protocol) {
    // SAFETY: it is null or a protocol. One with a draft came from `objc_allocateProtocol`, and now has none.
    unsafe {
        let draft = protocol.as_ref().and_then(|protocol| lock(&extras(protocol).draft).take());
        draft.map(|contents| register_protocol(protocol, contents));
    }
}
