//! How an archive reads and writes a property's field, past its accessors.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Ident;
use syn::ext::IdentExt;

use super::model::Property;
use super::storage::{Container, Storage};
use crate::tokens::private;

/// `None` if only the accessors know what the field holds, or it is never saved. `load` is as the getter has it, so
/// that a mistake in it is one error.
pub fn stored_field(
    property: &Property,
    ty: &TokenStream,
    storage: &Storage,
    (place, load): (Ident, TokenStream),
) -> Option<TokenStream> {
    let is_plain = storage.container == Container::None;
    if property.is_transient || if is_plain { property.set_with.is_some() } else { property.get_with.is_some() } {
        return None;
    }
    let (private, ident, name) = (private(), &property.ident, property.ident.unraw().to_string());
    let (ty, field) = (quote!(__Checked<#ty>), quote!(|__this: &__Class| &__this.#ident));
    let kind = if storage.is_weak { quote!(#private::Weakly) } else { quote!(#private::Strongly) };
    let (read, store, make) = if is_plain {
        (
            quote!(#private::read_field::<#kind, _, #ty, _>(__object, #field, #private::Probe::<#ty>::__duplicate)),
            quote!(None),
            quote!(#private::make_field::<#kind, #ty, #ty>),
        )
    } else {
        let load = quote!(|#place| ::core::option::Option::Some(#load));
        (
            quote!(#private::read_field::<#kind, _, #ty, _>(__object, #field, #load)),
            quote!(Some(|__object, __value| #private::store_field::<#kind, _, #ty>(__object, #field, __value))),
            quote!(#private::make_field::<#kind, #ty, <#ty as #private::Store>::Value>),
        )
    };
    Some(quote! {
        #private::StoredField {
            class: ::core::any::TypeId::of::<__Class>(),
            name: #name,
            read: |__object| {
                use #private::{Lacks as _, OrdinaryAccess as _};
                #read
            },
            store: ::core::option::Option::#store,
            make: #make,
        }
    })
}
