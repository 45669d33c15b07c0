//! Compiled protocols. Every image has its own copy of each that it uses, and the first of a name becomes the real one.

use objc_core::{__abi, Property, Protocol};

use super::emitted::{DescriptionList, EmittedProtocol, PropertyList, ProtocolList, Selector};
use crate::reflection::{Kind, ProtocolContents, allocate_protocol, register_protocol};

/// # Safety
/// `emitted` is in a loaded image, and only the loader uses its selectors.
pub(super) unsafe fn load(emitted: &'static EmittedProtocol) -> &'static Protocol {
    let name = emitted.name.to_str().unwrap_or_default();
    if let Ok(known) = Protocol::named(&name) {
        return known;
    }
    let (protocol, mut contents) = (allocate_protocol(&name), ProtocolContents::default());
    // SAFETY: the caller's promise, which holds for the protocols that it adopts; the new one is ours alone.
    unsafe {
        contents.adopted = ProtocolList::items(emitted.protocols).iter().map(|adopted| load(adopted)).collect();
        for (index, (methods, listed)) in emitted.methods.into_iter().zip(emitted.properties).enumerate() {
            let (is_first_half, is_even) = (index < 2, index % 2 == 0);
            for method in DescriptionList::items(methods) {
                let kind = Kind { is_required: is_first_half, is_instance: is_even };
                contents.add_method(kind, Selector::register(method.selector), method.extended_types);
            }
            let kind = Kind { is_required: is_even, is_instance: is_first_half };
            properties(listed).for_each(|property| contents.add_property(kind, property));
        }
        register_protocol(protocol, contents)
    }
}

pub(super) fn properties(list: Option<&'static PropertyList>) -> impl Iterator<Item = Property> {
    PropertyList::items(list)
        .filter_map(|property| Some(__abi::new_property(&property.name.to_str()?, &property.attributes.to_str()?)))
}
