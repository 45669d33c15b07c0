//! A property whose getter is written in an `impl` block.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Attribute, ImplItem, ImplItemFn, ItemImpl, LitStr, Meta, ReturnType, Type, parse_quote};

use super::MARKER;
use super::emit::Declared;
use super::model::Property;
use crate::attributes::{cfgs, is_named, split_on_conditional};
use crate::errors::Errors;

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
            if let Some(property) = property
                && let Some(value) = value_type(&property, &function, errors)
            {
                give_selector(&mut function.attrs, &property.getter_selector());
                getters.push((property, function.clone(), value));
            }
            items.push(ImplItem::Fn(function));
        }
    }

    let mut output = TokenStream::new();
    for (property, getter, value) in &getters {
        let has_setter = property.readonly.is_none() && claim_setter(property, &mut items);
        let declared = Declared {
            property,
            class: &block.self_ty,
            visibility: &getter.vis,
            cfgs: cfgs(&getter.attrs),
            value,
            is_class_property: getter.sig.receiver().is_none(),
            is_writable: has_setter || property.setter.is_some(),
            is_weak: false,
            is_atomic: false,
            ivar: None,
        };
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
    let signature = &function.sig;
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

/// A selector written in `#[objc_method(..)]` stays, and is then reported as a second marker.
fn give_selector(attributes: &mut Vec<Attribute>, selector: &LitStr) {
    attributes.retain(|attribute| !(is_method_marker(attribute) && matches!(attribute.meta, Meta::Path(_))));
    attributes.push(parse_quote!(#[objc_method(#selector)]));
}

/// Finds the method `set_<getter>`, and gives it the property's selector unless it has chosen one.
fn claim_setter(property: &Property, items: &mut [ImplItem]) -> bool {
    let (name, selector, mut is_found) = (property.setter_ident(), property.setter_selector(), false);
    for item in items {
        if let ImplItem::Fn(function) = item
            && function.sig.ident == name
            && let Some(marker) = function.attrs.iter().find(|attribute| is_method_marker(attribute))
        {
            if matches!(marker.meta, Meta::Path(_)) {
                give_selector(&mut function.attrs, &selector);
            }
            is_found = true;
        }
    }
    is_found
}
