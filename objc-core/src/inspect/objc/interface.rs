//! `@interface` and `@protocol`.

use std::fmt::Write;

use super::names::{comment, is_selector, type_name};
use super::property::unusable_property;
use super::types::Types;
use crate::NSKeyValueChange;
use crate::encoding::{Encoding, MethodEncoding};
use crate::hash::{HashMap, HashSet};
use crate::inspect::IvarInfo;
use crate::marshal::TypeInfo;
use crate::method::{Method, Signature};
use crate::object::{Class, ObjectType};
use crate::registry::Protocol;
use crate::selector::{Family, Sel};

impl Class {
    /// The class as Objective-C would declare it, with its categories' methods merged in. A metaclass gives its
    /// class's. [`HeaderFile`](crate::HeaderFile) adds what a compiler needs around it.
    ///
    /// Ivars are comments, and so is a property or method that C cannot call or spell.
    ///
    /// ```
    /// # use objc_core::prelude::*;
    /// let interface = NSError::class().interface();
    /// assert!(interface.starts_with("@interface NSError : NSObject"));
    /// assert!(interface.contains("- (nonnull NSString *)localizedDescription;"));
    /// ```
    #[must_use]
    pub fn interface(&self) -> String {
        Types::default().interface(self.instance_class())
    }
}

/// One method of a class or protocol.
struct Declared {
    is_class_method: bool,
    selector: Sel,
    signature: &'static Signature,
    encoding: String,
}

impl Declared {
    /// An Objective-C method may have an encoding and no more.
    fn rust_signature(&self) -> Option<&'static Signature> {
        Some(self.signature).filter(|signature| !signature.is_only_encoding())
    }

    fn is_callable(&self) -> bool {
        // C has no `void` parameter to stand for a `()`.
        let has_unit = self.signature.parameters().iter().any(|parameter| parameter.is::<()>());
        self.rust_signature().is_none_or(|signature| signature.is_callable_from_c() && !has_unit)
    }
}

impl Types {
    pub(super) fn interface(&mut self, class: &'static Class) -> String {
        let mut out = real_name(class.name());
        _ = match class.superclass() {
            Some(superclass) => {
                write!(out, "@interface {} : {}", type_name(class.name()), self.class(superclass.name()))
            }
            None => write!(out, "__attribute__((objc_root_class))\n@interface {}", type_name(class.name())),
        };
        out += &self.adoptions(&class.protocols());

        let isa = class.superclass().is_none().then(|| "Class isa;\n".to_owned());
        let ivars: String = isa.into_iter().chain(class.ivars().iter().map(ivar)).map(|l| format!("    {l}")).collect();
        out += &if ivars.is_empty() { "\n".into() } else { format!(" {{\n{ivars}}}\n") };

        let mut methods = String::new();
        for owner in [class.isa(), class] {
            let declared = |method: Method| Declared {
                is_class_method: owner.is_metaclass(),
                selector: method.selector(),
                signature: method.signature(),
                encoding: method.type_encoding(),
            };
            let own: Vec<_> = owner.methods().into_iter().map(declared).collect();
            let is_callable: HashMap<_, _> =
                own.iter().map(|method| (method.selector.name(), method.is_callable())).collect();
            let mut implied = HashSet::default();
            for property in owner.properties() {
                let accessors = [property.getter()].into_iter().chain(property.setter()).map(Sel::name);
                let is_usable = accessors.clone().all(|accessor| is_callable.get(&accessor) != Some(&false));
                match is_usable.then(|| self.property(property, owner.is_metaclass())).flatten() {
                    Some(declaration) => {
                        out += &declaration;
                        implied.extend(accessors);
                    }
                    None => out += &unusable_property(property, owner.is_metaclass()),
                }
            }
            methods
                .extend(own.iter().filter(|method| !implied.contains(method.selector.name())).map(|m| self.method(m)));
        }
        out += &methods;
        out + "@end\n"
    }

    pub(super) fn protocol(&mut self, protocol: &Protocol) -> String {
        let mut out = real_name(protocol.name());
        _ = writeln!(out, "@protocol {}{}", type_name(protocol.name()), self.adoptions(protocol.protocols()));
        let (required, optional): (Vec<_>, Vec<_>) = protocol.methods().into_iter().partition(|m| m.is_required());
        for (heading, methods) in [("", required), ("@optional\n", optional)] {
            out += if methods.is_empty() { "" } else { heading };
            for method in methods {
                let (is_class_method, selector, signature) =
                    (method.is_class_method(), method.selector(), method.signature());
                out += &self.method(&Declared {
                    is_class_method,
                    selector,
                    signature,
                    encoding: signature.type_encoding(),
                });
            }
        }
        out + "@end\n"
    }

    fn adoptions(&mut self, protocols: &[&'static Protocol]) -> String {
        let list = self.protocol_list(protocols.iter().map(|protocol| protocol.name()));
        if list.is_empty() { list } else { format!(" {list}") }
    }

    fn method(&mut self, method: &Declared) -> String {
        let (sign, selector) = (if method.is_class_method { '+' } else { '-' }, method.selector);
        match (self.prototype(method), method.rust_signature()) {
            (Some(prototype), _) => format!("{sign} {prototype};\n"),
            (None, Some(signature)) => comment(&format!("{sign} {selector} (Rust: {signature})")),
            (None, None) => comment(&format!("{sign} {selector} (encoding: {})", method.encoding)),
        }
    }

    fn prototype(&mut self, method: &Declared) -> Option<String> {
        let (selector, signature) = (method.selector, method.rust_signature());
        let encoding: MethodEncoding = method.encoding.parse().ok()?;
        let arguments = encoding.arguments().get(2..)?;
        if !method.is_callable() || !is_selector(selector.name(), arguments.len()) {
            return None;
        }
        let rust_result = signature.map(Signature::result);
        let mut result = self.passed(encoding.result(), rust_result, "")?;
        // ARC must count references as the method does, and clang's guess from the name is wrong in these cases.
        let ownership = match (selector.family(), encoding.result(), method.is_class_method) {
            (Family::None, ..) => None,
            (_, Encoding::Object { .. } | Encoding::Class, _) if rust_result.is_some_and(|raw| !raw.is_object()) => {
                Some("objc_method_family(none)")
            }
            (Family::Init, Encoding::Class, false) => Some("objc_method_family(none), ns_consumes_self"),
            (Family::Init, Encoding::Object { .. }, true) if signature.is_some() => Some("ns_returns_retained"),
            (Family::Init, Encoding::Object { .. }, false) => {
                result = "instancetype".into();
                None
            }
            _ => None,
        };
        let mut keywords = Vec::new();
        for (index, (keyword, argument)) in selector.name().split(':').zip(arguments).enumerate() {
            let rust_type = signature.and_then(|signature| signature.parameters().get(index).copied());
            let spelled = self.passed(&argument.encoding, rust_type, "")?;
            keywords.push(format!("{keyword}:{}arg{index}", parenthesized(rust_type, &spelled)));
        }
        let name = if keywords.is_empty() { selector.name() } else { &keywords.join(" ") };
        let attribute = ownership.map(|ownership| format!(" __attribute__(({ownership}))")).unwrap_or_default();
        Some(format!("{}{name}{attribute}", parenthesized(rust_result, &result)))
    }

    /// Declares an argument, result or property, with what its Rust type says and its encoding does not.
    pub(super) fn passed(&mut self, encoding: &Encoding, rust_type: Option<&TypeInfo>, name: &str) -> Option<String> {
        let Some(rust_type) = rust_type else { return self.declare(encoding, name) };
        let familiar = match rust_type.object {
            Some(slot) if slot.class == Protocol::CONSTRAINT => return Some(format!("Protocol *{name}")),
            // To Objective-C this class is a dictionary, and its name is that of an enum.
            Some(slot) if slot.class == NSKeyValueChange::CONSTRAINT => "id",
            Some(slot) if !slot.class.is_class_object() => {
                let class = slot.class.class_name().map(String::from);
                let protocols = slot.class.protocol_name().map(String::from).into_iter().collect();
                return self.declare(&Encoding::Object { class, protocols }, name);
            }
            _ if rust_type.is::<bool>() => "BOOL",
            _ if rust_type.is::<usize>() => "size_t",
            _ if rust_type.is::<isize>() => "ptrdiff_t",
            _ => return self.declare(encoding, name),
        };
        Some(format!("{familiar} {name}").trim_end().into())
    }
}

pub(super) fn nullability(rust_type: Option<&TypeInfo>) -> Option<&'static str> {
    rust_type?.object.map(|slot| if slot.nullable { "nullable" } else { "nonnull" })
}

fn parenthesized(rust_type: Option<&TypeInfo>, spelled: &str) -> String {
    nullability(rust_type).map_or_else(|| format!("({spelled})"), |nullability| format!("({nullability} {spelled})"))
}

/// A comment with the name, if a stand-in is about to take its place.
fn real_name(name: &str) -> String {
    if type_name(name) == name { String::new() } else { comment(&format!("At run time this is \"{name}\".")) }
}

/// Only a comment, since C would go round the field's `Cell` or lock. A subclass's ivars are placed when it is loaded.
fn ivar(ivar: &IvarInfo) -> String {
    let (name, offset, rust_type, type_encoding) = (ivar.name(), ivar.offset(), ivar.type_name(), ivar.type_encoding());
    let in_c = type_encoding.parse().ok().and_then(|encoding| Types::default().declare(&encoding, name));
    comment(&format!("{} (Rust: {rust_type}, at offset {offset})", in_c.as_deref().unwrap_or(name)))
}
