//! Objective-C protocols. Every image has its own copy of each that it uses, and the first of a name becomes the real
//! one.

use objc_core::{__abi, Class, Property, Protocol};

use super::emitted::{DescriptionList, EmittedProtocol, PropertyList, ProtocolList, Selector};
use crate::reflection::{Kind, ProtocolContents, define_protocol, defined_protocol};

/// # Safety
/// `emitted` is in a loaded image, and only the loader uses its selectors.
pub(super) unsafe fn load(emitted: &'static EmittedProtocol) -> &'static Protocol {
    let name = emitted.name.to_str().unwrap_or_default();
    if let Some(known) = defined_protocol(&name) {
        return known;
    }
    let mut contents = ProtocolContents::default();
    // SAFETY: the protocol is in a loaded image, which holds for the protocols that it adopts.
    unsafe {
        contents.adopted = ProtocolList::items(emitted.protocols).iter().map(|adopted| load(adopted)).collect();
        for (index, (methods, listed)) in emitted.methods.into_iter().zip(emitted.properties).enumerate() {
            let (is_first_half, is_even) = (index < 2, index % 2 == 0);
            for method in DescriptionList::items(methods) {
                let kind = Kind { is_required: is_first_half, is_instance: is_even };
                contents.add_method(kind, Selector::register(method.selector), method.extended_types);
            }
            let kind = Kind { is_required: is_even, is_instance: is_first_half };
            for property in define_properties(None, listed) {
                contents.add_property(kind, property);
            }
        }
        define_protocol(&name, contents)
    }
}

/// The records of a class's properties, which it is given, or of a protocol's.
pub(super) fn define_properties(class: Option<&Class>, list: Option<&'static PropertyList>) -> Vec<&'static Property> {
    let texts =
        PropertyList::items(list).filter_map(|property| property.name.to_str().zip(property.attributes.to_str()));
    texts.map(|(name, attributes)| __abi::define_property(class, &name, &attributes)).collect()
}
