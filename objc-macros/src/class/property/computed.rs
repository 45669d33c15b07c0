//! A property whose getter is written in an `impl` block.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Attribute, ImplItem, ImplItemFn, ItemImpl, LitStr, ReturnType, Type, parse_quote};

use super::MARKER;
use super::emit::{Declared, setter_marker};
use super::model::Property;
use crate::attributes::{allow_deprecated, cfgs, is_named, select, split_on_conditional};
use crate::errors::Errors;
use crate::method::{Function, Method};
use crate::selector::Selector;

/// Turns the block's marked getters into methods, and returns their records.
pub fn computed_properties(block: &mut ItemImpl, errors: &mut Errors) -> TokenStream {
    let (mut items, mut getters) = (Vec::new(), Vec::new());
    for item in block.items.drain(..) {
        let ImplItem::Fn(function) = item else {
            items.push(item);
            continue;
        };
        for attrs in split_on_conditional(&function.attrs, &[MARKER]) {
            let mut function = ImplItemFn { attrs, ..function.clone() };
            let property = Property::take(&function.sig.ident, &mut function.attrs, errors);
            if let Some(mut property) = property
                && let Some(value) = value_type(&property, &function, errors)
            {
                agree_on_selector(&mut function, property.getter_selector(), &mut property.getter, errors);
                getters.push((property, items.len(), function.clone(), value));
            }
            items.push(ImplItem::Fn(function));
        }
    }

    let mut output = TokenStream::new();
    for (property, index, getter, value) in &mut getters {
        let has_setter = property.readonly.is_none() && claim_setter(property, &mut items, errors);
        let declared = Declared {
            property,
            class: &block.self_ty,
            visibility: &getter.vis,
            cfgs: cfgs(&getter.attrs),
            allow: allow_deprecated(block.attrs.iter().chain(&select(&getter.attrs, &["allow"], true))),
            value,
            is_class_property: getter.sig.receiver().is_none(),
            is_writable: has_setter || property.setter.is_some(),
            is_weak: false,
            is_atomic: false,
            ivar: None,
            list: None,
            field: None,
        };
        if let ImplItem::Fn(getter) = &mut items[*index] {
            getter.attrs.push(declared.getter_marker());
        }
        items.extend(declared.members());
        output.extend(declared.submission());
    }
    block.items = items;
    output
}

/// `None` if the function cannot be a getter, which is then among `errors`.
fn value_type(property: &Property, function: &ImplItemFn, errors: &mut Errors) -> Option<Type> {
    let accessors = [&property.get_with, &property.set_with].into_iter().flatten().map(ToTokens::to_token_stream);
    for option in accessors.chain(property.copy.as_ref().map(ToTokens::to_token_stream)) {
        errors.push(option, "this option is for a field; a computed property's accessors are its own functions");
    }
    if let Some(option) = &property.private_setter {
        errors.push(option, "this option is for a field; leave `pub` off a computed property's setter instead");
    }
    let signature = &function.sig;
    if let (Some(option), None) = (&property.validate, signature.receiver()) {
        errors.push(option, "a class property has no validator; check the value in its setter");
    }
    match &signature.output {
        ReturnType::Type(_, value) if signature.inputs.len() == usize::from(signature.receiver().is_some()) => {
            Some((**value).clone())
        }
        _ => {
            errors.push(signature, "`#[objc_property]` goes on a field, or on a getter: `fn name(&self) -> Value`");
            None
        }
    }
}

fn is_method_marker(attribute: &Attribute) -> bool {
    is_named(&attribute.meta, "objc_method")
}

/// Makes the function a method with the selector that the property expects. If the options have not `chosen` that, one
/// in the function's own `#[objc_method(..)]` becomes the choice.
fn agree_on_selector(function: &mut ImplItemFn, expected: LitStr, chosen: &mut Option<Selector>, errors: &mut Errors) {
    let ImplItemFn { attrs, vis, sig, .. } = function.clone();
    let written = Function { attributes: attrs, visibility: vis, signature: sig, body: None };
    // Its mistakes are reported when the block reads it.
    let own = Method::read(written, &mut Errors::default()).filter(|method| method.has_explicit_selector);
    match own.map(|method| method.selector) {
        Some(own) if own.name == expected.value() => {}
        Some(own) if chosen.is_none() => *chosen = Some(own),
        Some(own) => errors.push(own.tokens, "the property's options give this accessor another selector"),
        None => {
            let is_bare =
                |attribute: &Attribute| attribute.meta.require_list().map_or(true, |list| list.tokens.is_empty());
            function.attrs.retain(|attribute| !(is_method_marker(attribute) && is_bare(attribute)));
            if !function.attrs.iter().any(is_method_marker) {
                function.attrs.push(parse_quote!(#[objc_method(#expected)]));
            }
        }
    }
}

/// Finds the method `set_<getter>`, and makes it the property's setter.
fn claim_setter(property: &mut Property, items: &mut [ImplItem], errors: &mut Errors) -> bool {
    let (name, mut is_found) = (property.setter_ident(), false);
    for item in items {
        if let ImplItem::Fn(function) = item
            && function.sig.ident == name
            && function.attrs.iter().any(is_method_marker)
        {
            agree_on_selector(function, property.setter_selector(), &mut property.setter, errors);
            function.attrs.push(setter_marker());
            is_found = true;
        }
    }
    is_found
}
