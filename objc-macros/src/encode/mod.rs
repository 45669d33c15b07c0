//! `#[derive(Encode)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Data, DataEnum, DeriveInput, Fields, Ident, Meta, Token, parse_quote};

use crate::attributes::is_named;
use crate::tokens::{leaves, located_at, private, runtime};

const INTEGERS: [&str; 12] = ["i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize"];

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
    Ok(quote! {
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

/// A C struct called `name`, or without a name a transparent one, which C sees as its field.
fn struct_items(fields: &Fields, name: Option<&Ident>) -> TokenStream {
    let private = private();
    let members: Vec<_> = fields.members().collect();
    let fields = fields.iter().zip(&members).map(|(field, member)| {
        located_at(field.ty.span(), quote!(#private::encoded_field(|__this: &Self| &__this.#member)))
    });
    let fields: Vec<_> = fields.collect();
    let (in_c, write) = match name.map(|name| name.unraw().to_string()) {
        Some(name) => (
            quote!(#private::InC::PLAIN #(.with_field(#fields.in_c))*),
            quote!(#private::write_struct_encoding(__out, __place, #name, &[#(#fields.write_encoding),*])),
        ),
        None => (quote!(#(#fields.in_c)*), quote!(#((#fields.write_encoding)(__out, __place))*)),
    };
    quote! {
        const IN_C: #private::InC = #in_c;

        fn __write_encoding(__out: &mut #private::String, __place: #private::Place) {
            #write;
        }

        fn __zero() -> ::core::option::Option<Self> {
            ::core::option::Option::Some(Self { #(#members: (#fields.zero)()?,)* })
        }

        #[allow(unused_unsafe)]
        unsafe fn __import(__place: *mut Self) -> ::core::primitive::bool {
            unsafe { true #(&& (#fields.import)(&raw mut (*__place).#members))* }
        }

        #[allow(unused_unsafe)]
        unsafe fn __export(__place: *mut Self) {
            unsafe { #((#fields.export)(&raw mut (*__place).#members);)* }
        }
    }
}

/// An enum without fields converts from its variants' names, and with a `repr` is an integer to C.
fn enum_items(data: &DataEnum, reprs: &[Ident]) -> Option<TokenStream> {
    if data.variants.is_empty() || data.variants.iter().any(|variant| !variant.fields.is_empty()) {
        return None;
    }
    let (runtime, private) = (runtime(), private());
    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let names = variants.iter().map(|variant| variant.unraw().to_string());
    let named = reprs
        .iter()
        .find(|repr| INTEGERS.iter().any(|integer| *repr == integer))
        .map(|repr| quote!(::core::primitive::#repr));
    let integer = named.or_else(|| reprs.iter().any(|repr| repr == "C").then(|| quote!(::core::ffi::c_int)));
    let as_integer = integer.filter(|_| !reprs.iter().any(|repr| repr == "align")).map(|integer| {
        quote! {
            const IN_C: #private::InC = #private::InC::CHECKED;

            fn __write_encoding(__out: &mut #private::String, __place: #private::Place) {
                <#integer as #runtime::Encode>::__write_encoding(__out, __place);
            }

            fn __zero() -> ::core::option::Option<Self> {
                unsafe { #private::zero_variant() }
            }

            unsafe fn __import(__place: *mut Self) -> ::core::primitive::bool {
                unsafe { #private::import_enum::<#integer, Self>(__place, &[#(::core::mem::ManuallyDrop::new(Self::#variants {})),*]) }
            }
        }
    });
    Some(quote! {
        fn __from_value(__value: #runtime::Value) -> ::core::option::Option<Self> {
            match &*<#private::String as #runtime::Encode>::__from_value(__value)? {
                #(#names => ::core::option::Option::Some(Self::#variants {}),)*
                _ => ::core::option::Option::None,
            }
        }

        #as_integer
    })
}
