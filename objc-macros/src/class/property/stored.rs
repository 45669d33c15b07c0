//! A property whose value is in a field.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Field, Ident, ImplItem, Type, parse_quote};

use super::MARKER;
use super::archived::stored_field;
use super::emit::{Declared, setter_marker};
use super::model::Property;
use super::storage::{Container, Storage};
use crate::attributes::{cfgs, select, split_on_conditional};
use crate::block;
use crate::class::model::Class;
use crate::errors::Errors;
use crate::method::{FAMILIAR, SCALARS, SHADOW};
use crate::reports::last_segment;
use crate::tokens::{private, private_at, replace_self};

/// Takes the markers off the class's fields, and returns the accessors and records that they ask for.
pub fn stored_properties(class: &mut Class, errors: &mut Errors) -> TokenStream {
    let allow = class.allow_deprecated();
    let Class { ident, visibility, fields, .. } = class;
    let (class, mut members, mut records) = (parse_quote!(#ident), Vec::new(), TokenStream::new());
    for field in fields {
        for mut attributes in split_on_conditional(&field.attrs, &[MARKER]) {
            let property = field.ident.as_ref().and_then(|ident| Property::take(ident, &mut attributes, errors));
            let Some(property) = property else { continue };
            let (storage, ty) = (Storage::of(&field.ty), replace_self(&field.ty, &class));
            validate(&property, &storage, errors);
            let declared = Declared {
                property: &property,
                class: &class,
                visibility,
                cfgs: cfgs(&attributes),
                allow: allow.clone(),
                value: &storage.value,
                is_class_property: false,
                is_writable: property.readonly.is_none()
                    && (storage.container != Container::None || property.set_with.is_some()),
                is_weak: storage.is_weak,
                is_atomic: storage.container != Container::Confined,
                ivar: Some(&property.ident),
                list: may_be_list(&property, &storage).then_some(&field.ty),
                field: stored_field(&property, &ty, &storage, load(&ty, &storage)),
            };
            members.push(getter(&declared, field, &storage, &attributes));
            members.extend(declared.is_writable.then(|| setter(&declared, &field.ty, &attributes)));
            members.extend(declared.members());
            records.extend(declared.submission());
            if storage.container == Container::None && property.get_with.is_none() {
                records.extend(refuse_hidden_container(&declared));
            }
        }
        field.attrs = select(&field.attrs, &[MARKER, SHADOW], false);
    }
    if members.is_empty() {
        return TokenStream::new();
    }
    // The accessors' names are the fields', and their types need not be as visible as the struct.
    let accessors = parse_quote! {
        #allow
        #[allow(private_interfaces, clippy::len_without_is_empty, clippy::wrong_self_convention)]
        impl #class { #(#members)* }
    };
    block::expand_accessors(accessors, records, errors)
}

/// An alias may hide the `Vec`, so the compiler is asked about any type that is not plainly something else.
fn may_be_list(Property { get_with, set_with, .. }: &Property, storage: &Storage) -> bool {
    let mut others = SCALARS.iter().chain(&FAMILIAR).chain(&["Option"]);
    let is_other = last_segment(&storage.value).is_none_or(|last| others.any(|name| last.ident == name));
    storage.container != Container::None && get_with.is_none() && set_with.is_none() && !is_other
}

fn validate(property: &Property, storage: &Storage, errors: &mut Errors) {
    if let Some(copy) = property.copy.as_ref().filter(|_| storage.is_weak) {
        errors.push(copy, "nothing would keep the copy of a weak property's value alive; hold an `Id`");
    }
    if let (Some(option), None, Container::None) =
        (property.option_about_setting(), &property.set_with, storage.container)
    {
        errors.push(option, "a plain field is read-only; put the value in a `Cell`, `RefCell` or `Mutex`");
    }
}

/// Behind an alias, a `Cell` would pass for a plain value, and its property would be a read-only copy of the cell.
fn refuse_hidden_container(Declared { class, cfgs, allow, value, .. }: &Declared<'_>) -> TokenStream {
    let (private, at_type, ty) = (private(), private_at(value.span()), replace_self(value, class));
    let check =
        quote_spanned!(value.span()=> #at_type::require_plain(#at_type::Access::<__Checked<#ty>>::IS_CONTAINER));
    quote! {
        #(#cfgs)*
        #allow
        const _: () = {
            use #private::OrdinaryAccess as _;
            #check
        };
    }
}

/// A variable for a reference to the field, and the expression that copies the value out of it.
fn load(ty: &(impl ToTokens + Spanned), storage: &Storage) -> (Ident, TokenStream) {
    // The argument is a token at the field's type, which is where an error about that type then lands.
    let (at_type, place) = (private_at(ty.span()), Ident::new("__field", ty.span()));
    let load = match storage.container {
        Container::None => quote_spanned!(ty.span()=> #at_type::load_plain::<__Checked<#ty>>(#place)),
        _ => quote_spanned!(ty.span()=> #at_type::Access::<__Checked<#ty>>::load(#place)),
    };
    (place, load)
}

fn getter(declared: &Declared<'_>, field: &Field, storage: &Storage, attributes: &[Attribute]) -> ImplItem {
    let Declared { property, visibility, value, .. } = declared;
    let (private, ident, selector) = (private(), &property.ident, property.getter_selector());
    let (place, load) = load(&field.ty, storage);
    let held = quote!({ let #place = &self.#ident; #load });
    let body = match &property.get_with {
        Some(function) => quote!(#private::get_with::<Self, #value>(self, #function)),
        None if storage.is_weak => quote!(#private::WeakValue::into_strong(#held)),
        None => held,
    };
    let marker = declared.getter_marker();
    let doc = format!(" The `{}` property.", property.name);
    let doc = select(attributes, &["doc"], true).is_empty().then(|| quote!(#[doc = #doc]));
    let attributes = select(attributes, &["cfg", "doc", "allow", "deprecated", SHADOW], true);
    parse_quote! {
        #doc
        #(#attributes)*
        #[objc_method(#selector)]
        #marker
        #visibility fn #ident(&self) -> #value {
            use #private::OrdinaryAccess as _;
            #body
        }
    }
}

fn setter(declared: &Declared<'_>, field_type: &Type, attributes: &[Attribute]) -> ImplItem {
    let Declared { property, visibility, value, .. } = declared;
    let (private, field, selector) = (private(), &property.ident, property.setter_selector());
    let (ident, argument) = (property.setter_ident(), Ident::new("__value", Span::call_site()));
    let new = match property.copy {
        Some(_) => quote!(#private::Access::<#value>::copy(#argument)),
        None => argument.to_token_stream(),
    };
    let store = quote_spanned!(field_type.span()=> <#field_type as #private::Store>::store);
    let body = match &property.set_with {
        Some(function) => quote!(#private::set_with::<Self, #value>(self, #new, #function)),
        None if declared.is_weak => quote!(#store(&self.#field, #private::WeakValue::from_strong(#new))),
        None => quote!(#store(&self.#field, #new)),
    };
    let (marker, visibility) = (setter_marker(), property.private_setter.is_none().then_some(visibility));
    let doc = format!(" Sets the `{}` property.", property.name);
    let attributes = select(attributes, &["cfg", "allow", "deprecated", SHADOW], true);
    parse_quote! {
        #[doc = #doc]
        #(#attributes)*
        #[objc_method(#selector)]
        #marker
        #visibility fn #ident(&self, #argument: #value) {
            use #private::OrdinaryAccess as _;
            #body
        }
    }
}
