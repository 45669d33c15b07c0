//! Protocols: defining, finding and describing them.

use std::ffi::c_uint;
use std::sync::OnceLock;

use foldhash::HashMap;
use objc_core::__abi::{Mutex, MutexGuard};
use objc_core::{__abi, Class, Property, Protocol, Sel};

use super::gcc_protocols::CProtocol;
use super::methods::Description;
use super::properties::{Attribute, MaybeProperty, attribute_string};
use super::protocol_contents::{Kind, MethodTypes, ProtocolContents};
use crate::c::{CSel, Count, MaybeClass, Text, copy_list};
use crate::failure::warn;
use crate::names::{self, intern};
use crate::types::Types;

type MaybeProtocol = Option<&'static Protocol>;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Between `objc_allocateProtocol` and `objc_registerProtocol`.
    Draft,
    /// This library's own definition, which stands until Objective-C code brings one.
    Default,
    Final,
}

struct State {
    stage: Stage,
    contents: ProtocolContents,
}

#[derive(Default)]
struct Attached {
    state: OnceLock<Mutex<State>>,
    /// Its own methods and those that it adopts, once none can change. A Foundation asks for every method signature.
    all_methods: OnceLock<HashMap<(Kind, Sel), MethodTypes>>,
}

/// Locks what C knows about the protocol. No other protocol's is locked meanwhile.
fn state(protocol: &Protocol) -> MutexGuard<'_, State> {
    let of_rust = || Mutex::new(State { stage: Stage::Final, contents: ProtocolContents::of_rust(protocol) });
    __abi::protocol_attachment::<Attached>(protocol).state.get_or_init(of_rust).lock()
}

fn allocate(name: &str, stage: Stage, contents: ProtocolContents) -> *mut Protocol {
    let protocol = __abi::allocate_protocol(names::keep(name.to_owned().into()));
    // SAFETY: it has just been allocated, and the borrow ends with this statement.
    *state(unsafe { &*protocol }) = State { stage, contents };
    protocol
}

/// Gives `objc-core` the protocol's contents, and makes it findable in place of `displaced`.
///
/// # Safety
/// `protocol` came from [`allocate`], has not been registered, and is not borrowed.
unsafe fn register(protocol: *mut Protocol, displaced: MaybeProtocol) -> &'static Protocol {
    let (adopted, methods) = {
        // SAFETY: `allocate` never frees a protocol, and the borrow ends with this block.
        let contents = &state(unsafe { &*protocol }).contents;
        let methods = contents.methods.iter().map(|((kind, selector), types)| {
            (selector, types.plain.data_signature, !kind.is_instance, kind.is_required)
        });
        (contents.adopted.clone(), methods.collect())
    };
    // SAFETY: `allocate` took it from `allocate_protocol`; this is its one registration, and nothing borrows it.
    for_c(unsafe { __abi::register_protocol(protocol, adopted, methods, displaced) })
}

fn define(name: &str, stage: Stage, contents: ProtocolContents, displaced: MaybeProtocol) -> &'static Protocol {
    // SAFETY: the protocol is new, and nobody else has its address.
    unsafe { register(allocate(name, stage, contents), displaced) }
}

/// Defines a protocol that this library's headers declare, unless Rust has declared one of that name.
#[cfg(feature = "foundation")]
pub(crate) fn define_default_protocol(name: &str, contents: ProtocolContents) -> &'static Protocol {
    Protocol::named(name).unwrap_or_else(|_| define(name, Stage::Default, contents, None))
}

/// The protocol that every image's copy of `name` stands for, if that is settled.
pub(crate) fn defined_protocol(name: &str) -> MaybeProtocol {
    Protocol::named(name).ok().filter(|protocol| state(protocol).stage != Stage::Default)
}

/// Defines an Objective-C protocol for which [`defined_protocol`] found nothing.
///
/// If it differs from a default protocol of that name, the program has brought a Foundation of its own. It then takes
/// the name, and the classes that adopted the default adopt it too.
pub(crate) fn define_protocol(name: &str, contents: ProtocolContents) -> &'static Protocol {
    let Ok(default) = Protocol::named(name) else { return define(name, Stage::Final, contents, None) };
    let mut known = state(default);
    known.stage = Stage::Final;
    if known.contents.has_methods_of(&contents) {
        known.contents = contents;
        return default;
    }
    drop(known);
    let protocol = define(name, Stage::Final, contents, Some(default));
    for class in Class::all().into_iter().filter(|class| class.protocols().contains(&default)) {
        class.add_protocol(protocol);
    }
    protocol
}

/// Fills in the isa, which a protocol lacks until Rust first uses it as an object. C reads it without asking.
fn for_c(protocol: &'static Protocol) -> &'static Protocol {
    protocol.as_ptr();
    protocol
}

fn copy_protocols(protocols: &[&'static Protocol], count: Count<'_>) -> *mut &'static Protocol {
    for protocol in protocols {
        for_c(protocol);
    }
    copy_list(protocols, count)
}

#[unsafe(no_mangle)]
extern "C" fn objc_getProtocol(name: Text) -> MaybeProtocol {
    Protocol::named(&name.to_str()?).ok().map(for_c)
}

#[unsafe(no_mangle)]
extern "C" fn objc_copyProtocolList(count: Count<'_>) -> *mut &'static Protocol {
    copy_protocols(&Protocol::all(), count)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn class_conformsToProtocol(class: MaybeClass, protocol: CProtocol) -> bool {
    class.zip(protocol.get()).is_some_and(|(class, protocol)| class.conforms_to(protocol))
}

#[unsafe(no_mangle)]
extern "C" fn class_addProtocol(class: MaybeClass, protocol: CProtocol) -> bool {
    class.zip(protocol.get()).is_some_and(|(class, protocol)| class.add_protocol(protocol))
}

#[unsafe(no_mangle)]
extern "C-unwind" fn class_copyProtocolList(class: MaybeClass, count: Count<'_>) -> *mut &'static Protocol {
    copy_protocols(&class.map(Class::protocols).unwrap_or_default(), count)
}

#[unsafe(no_mangle)]
extern "C" fn protocol_getName(protocol: CProtocol) -> Text<'static> {
    protocol.get().map_or(c"nil", |protocol| intern(protocol.name())).into()
}

#[unsafe(no_mangle)]
extern "C" fn protocol_isEqual(first: CProtocol, second: CProtocol) -> bool {
    first.get().map(Protocol::name) == second.get().map(Protocol::name)
}

#[unsafe(no_mangle)]
extern "C" fn protocol_conformsToProtocol(protocol: CProtocol, other: CProtocol) -> bool {
    protocol.get().zip(other.get()).is_some_and(|(protocol, other)| protocol.conforms_to(other))
}

#[unsafe(no_mangle)]
extern "C" fn protocol_copyProtocolList(protocol: CProtocol, count: Count<'_>) -> *mut &'static Protocol {
    copy_protocols(protocol.get().map_or(&[], Protocol::protocols), count)
}

/// The first member that `find` finds in the protocol or in one that it adopts.
fn search<R>(protocol: MaybeProtocol, find: impl Fn(&mut ProtocolContents) -> Option<R>) -> Option<R> {
    __abi::with_adopted([protocol?]).find_map(|protocol| find(&mut state(protocol).contents))
}

fn find_method(protocol: MaybeProtocol, selector: CSel, kind: Kind) -> Option<(Sel, MethodTypes)> {
    let (protocol, selector) = (protocol?, selector.get()?);
    let settled = &__abi::protocol_attachment::<Attached>(protocol).all_methods;
    let types = match settled.get().or_else(|| final_methods(protocol).map(|all| settled.get_or_init(|| all))) {
        Some(all) => all.get(&(kind, selector)).copied(),
        None => search(Some(protocol), |contents| contents.methods.find(&(kind, selector))),
    };
    Some((selector, types?))
}

/// What `search` finds for each method, unless one of the protocols may still change.
#[cold]
fn final_methods(protocol: &'static Protocol) -> Option<HashMap<(Kind, Sel), MethodTypes>> {
    __abi::with_adopted([protocol]).all(|own| state(own).stage == Stage::Final).then_some(())?;
    let mut all = HashMap::default();
    for own in __abi::with_adopted([protocol]) {
        for (key, types) in state(own).contents.methods.iter() {
            all.entry(key).or_insert(types);
        }
    }
    Some(all)
}

fn describe((selector, types): (Sel, MethodTypes)) -> Description {
    Description { name: selector.into(), types: types.plain.text.into() }
}

#[unsafe(no_mangle)]
extern "C" fn protocol_getMethodDescription(
    protocol: CProtocol,
    selector: CSel,
    is_required: u8,
    is_instance: u8,
) -> Description {
    let found = find_method(protocol.get(), selector, Kind::new(is_required, is_instance));
    found.map_or(Description { name: CSel::NULL, types: Text::NULL }, describe)
}

#[unsafe(no_mangle)]
extern "C" fn _protocol_getMethodTypeEncoding(
    protocol: CProtocol,
    selector: CSel,
    is_required: u8,
    is_instance: u8,
) -> Text<'static> {
    find_method(protocol.get(), selector, Kind::new(is_required, is_instance))
        .and_then(|(_, types)| types.extended)
        .into()
}

#[unsafe(no_mangle)]
extern "C" fn protocol_copyMethodDescriptionList(
    protocol: CProtocol,
    is_required: u8,
    is_instance: u8,
    count: Count<'_>,
) -> *mut Description {
    let wanted = Kind::new(is_required, is_instance);
    let list = |protocol| -> Vec<_> {
        let methods = &state(protocol).contents.methods;
        let listed = methods.iter().filter(|((kind, _), _)| *kind == wanted);
        listed.map(|((_, selector), types)| describe((selector, types))).collect()
    };
    copy_list(&protocol.get().map(list).unwrap_or_default(), count)
}

#[unsafe(no_mangle)]
extern "C" fn protocol_getProperty(protocol: CProtocol, name: Text, is_required: u8, is_instance: u8) -> MaybeProperty {
    let (name, kind) = (name.to_str()?, Kind::new(is_required, is_instance));
    search(protocol.get(), |contents| contents.property(kind, &name))
}

#[unsafe(no_mangle)]
extern "C" fn protocol_copyPropertyList2(
    protocol: CProtocol,
    count: Count<'_>,
    is_required: u8,
    is_instance: u8,
) -> *mut &'static Property {
    let kind = Kind::new(is_required, is_instance);
    copy_list(&protocol.get().map(|protocol| state(protocol).contents.properties(kind)).unwrap_or_default(), count)
}

#[unsafe(no_mangle)]
extern "C" fn protocol_copyPropertyList(protocol: CProtocol, count: Count<'_>) -> *mut &'static Property {
    protocol_copyPropertyList2(protocol, count, 1, 1)
}

#[unsafe(no_mangle)]
extern "C" fn objc_allocateProtocol(name: Text) -> *mut Protocol {
    let name = name.to_str().filter(|name| Protocol::named(name).is_err());
    name.map_or(std::ptr::null_mut(), |name| allocate(&name, Stage::Draft, ProtocolContents::default()))
}

fn edit_draft(protocol: Option<&Protocol>, change: impl FnOnce(&mut ProtocolContents)) {
    let Some(protocol) = protocol else { return };
    let mut state = state(protocol);
    if state.stage == Stage::Draft {
        change(&mut state.contents);
    } else {
        warn(format_args!("the protocol {protocol} is registered, and cannot change"));
    }
}

#[unsafe(no_mangle)]
extern "C" fn protocol_addProtocol(protocol: Option<&Protocol>, adopted: CProtocol) {
    let Some(adopted) = adopted.get() else { return };
    if state(adopted).stage == Stage::Draft {
        return warn(format_args!("the protocol {adopted} cannot be adopted before it is registered"));
    }
    edit_draft(protocol, |contents| contents.adopted.push(adopted));
}

#[unsafe(no_mangle)]
extern "C" fn protocol_addMethodDescription(
    protocol: Option<&Protocol>,
    selector: CSel,
    types: Text,
    is_required: u8,
    is_instance: u8,
) {
    let Some(selector) = selector.get() else { return };
    edit_draft(protocol, |contents| {
        let types = Types::of(types.get().unwrap_or_default()).text;
        contents.add_method(Kind::new(is_required, is_instance), selector.into(), types.into());
    });
}

/// # Safety
/// `attributes` is null or has `count` items.
#[unsafe(no_mangle)]
unsafe extern "C" fn protocol_addProperty(
    protocol: Option<&Protocol>,
    name: Text,
    attributes: *const Attribute,
    count: c_uint,
    is_required: u8,
    is_instance: u8,
) {
    let Some(name) = name.to_str() else { return };
    // SAFETY: `attributes` is null or has `count` items.
    let property = __abi::define_property(None, &name, &unsafe { attribute_string(attributes, count) });
    edit_draft(protocol, |contents| contents.add_property(Kind::new(is_required, is_instance), property));
}

/// # Safety
/// `protocol` is null or a protocol. If it is not yet registered, no other thread is using it.
#[unsafe(no_mangle)]
unsafe extern "C" fn objc_registerProtocol(protocol: *mut Protocol) {
    // SAFETY: it is null or a protocol, and the borrow ends with this statement.
    let was_draft = unsafe { protocol.as_ref() }.is_some_and(|protocol| {
        let mut state = state(protocol);
        let was_draft = state.stage == Stage::Draft;
        if was_draft {
            state.stage = Stage::Final;
        }
        was_draft
    });
    if was_draft {
        // SAFETY: only `allocate` makes a draft, only this call saw it as one, and no other thread is using it.
        unsafe { register(protocol, None) };
    }
}
