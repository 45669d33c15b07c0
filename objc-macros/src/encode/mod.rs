//! `#[derive(Encode)]`.

mod layout;
mod structure;

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Data, DeriveInput, Ident, Meta, Token, parse_quote};

use crate::attributes::is_named;
use crate::tokens::{leaves, private, runtime};
use layout::{enum_items, struct_items};

pub fn expand(mut item: DeriveInput) -> syn::Result<TokenStream> {
    if let Some(class) = item.attrs.iter().find(|attribute| is_named(&attribute.meta, "objc_class")) {
        let message = "a class cannot derive `Encode`; objects pass in messages as `&T` or `Id<T>` already";
        return Err(syn::Error::new_spanned(class, message));
    }
    if let Some(lifetime) = item.generics.lifetimes().next() {
        let message = "a type with a lifetime cannot be `Encode`, and a method takes it without; remove the derive";
        return Err(syn::Error::new_spanned(lifetime, message));
    }
    let (runtime, private, reprs) = (runtime(), private(), reprs(&item)?);
    let has = |name: &str| reprs.iter().any(|repr| repr == name);
    let layout = match &item.data {
        Data::Struct(data) if has("transparent") && data.fields.len() == 1 => Some(struct_items(&data.fields, None)),
        Data::Struct(data) if has("C") && !has("packed") && !has("align") => {
            Some(struct_items(&data.fields, Some(&item.ident)))
        }
        Data::Struct(_) => None,
        Data::Enum(data) => enum_items(data, &reprs),
        Data::Union(data) => {
            return Err(syn::Error::new_spanned(
                data.union_token,
                "`Encode` cannot be derived for a union; a method takes it without",
            ));
        }
    };
    let looks_into_fields = layout.is_some() && matches!(item.data, Data::Struct(_));
    for parameter in item.generics.type_params_mut() {
        parameter.bounds.push(parse_quote!('static));
        parameter.bounds.extend(looks_into_fields.then(|| -> syn::TypeParamBound { parse_quote!(#runtime::Encode) }));
    }

    let allow =
        leaves(&item).iter().any(|token| token.to_string() == "deprecated").then(|| quote!(#[allow(deprecated)]));
    let (name, (generics, arguments, conditions)) = (&item.ident, item.generics.split_for_impl());
    let structure = structure::conversions(&item, has("packed"));
    let declaration = item.generics.params.is_empty().then(|| {
        quote!(#allow const _: () = { #private::submit!(#private::Declaration::Type(#private::Probe::<#name>::report_encode)); };)
    });
    Ok(quote! {
        #declaration

        #[automatically_derived]
        #allow
        unsafe impl #generics #runtime::Encode for #name #arguments #conditions {
            type Passing = #private::ByValue;

            fn __duplicate(&self) -> ::core::option::Option<Self> {
                use #private::Lacks as _;
                #private::Probe::<Self>::__duplicate(self)
            }

            fn __describe(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                use #private::Lacks as _;
                #private::Probe::<Self>::__describe(self, __formatter)
            }

            #structure
            #layout
        }
    })
}

fn reprs(item: &DeriveInput) -> syn::Result<Vec<Ident>> {
    let mut reprs = Vec::new();
    for attribute in item.attrs.iter().filter(|attribute| is_named(&attribute.meta, "repr")) {
        let hints = attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)?;
        reprs.extend(hints.iter().filter_map(|hint| hint.path().get_ident().map(Ident::unraw)));
    }
    Ok(reprs)
}
