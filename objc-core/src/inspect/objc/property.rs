//! `@property`.

use super::interface::nullability;
use super::names::{comment, is_identifier, is_selector};
use super::types::Types;
use crate::Property;
use crate::encoding::Encoding;
use crate::selector::Family;

impl Types {
    /// The declaration, unless only its accessors could say what it is.
    pub(super) fn property(&mut self, property: &Property, is_class_property: bool) -> Option<String> {
        let encoding: Encoding = property.type_encoding().parse().ok()?;
        let is_plain = is_identifier(property.name())
            && is_selector(property.getter().name(), 0)
            && property.getter().family() == Family::None
            && property.setter().is_none_or(|setter| is_selector(setter.name(), 1) && setter.name() != ":")
            && !matches!(encoding.unqualified(), Encoding::Array { .. } | Encoding::BitField { .. } | Encoding::Void);
        let declaration = is_plain.then(|| self.passed(&encoding, property.rust_type(), property.name()))??;

        let is_object = matches!(encoding.unqualified(), Encoding::Object { .. } | Encoding::Block(_));
        let policies = [
            (property.is_copy(), "copy"),
            (property.is_weak(), "weak"),
            (property.is_strong(), "strong"),
            (!property.is_readonly(), "assign"),
        ];
        let ownership = policies.into_iter().find_map(|(holds, policy)| (is_object && holds).then_some(policy));
        let of_type = ownership.into_iter().chain(nullability(property.rust_type()));
        Some(format!("@property {}{declaration};\n", attributes(property, is_class_property, of_type)))
    }
}

pub(super) fn unusable_property(property: &Property, is_class_property: bool) -> String {
    let (name, attributes) = (property.name(), attributes(property, is_class_property, []));
    match property.rust_type() {
        Some(rust_type) => comment(&format!("@property {attributes}{name} (Rust: {rust_type})")),
        None => comment(&format!("@property {attributes}{name} (encoding: {})", property.type_encoding())),
    }
}

/// The list in parentheses and a space, or nothing.
fn attributes(property: &Property, is_class_property: bool, of_type: impl IntoIterator<Item = &'static str>) -> String {
    let flags =
        [(is_class_property, "class"), (!property.is_atomic(), "nonatomic"), (property.is_readonly(), "readonly")];
    let flags = flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag));
    let mut list: Vec<_> = flags.chain(of_type).map(String::from).collect();
    list.extend(property.attribute("G").map(|getter| format!("getter={getter}")));
    list.extend(property.attribute("S").filter(|_| !property.is_readonly()).map(|setter| format!("setter={setter}")));
    if list.is_empty() { String::new() } else { format!("({}) ", list.join(", ")) }
}
