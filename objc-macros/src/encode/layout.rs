//! What C sees of a derived type.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DataEnum, Fields, Ident};

use crate::tokens::{located_at, private, runtime};

const INTEGERS: [&str; 12] = ["i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize"];

/// A C struct called `name`, or without a name a transparent one, which C sees as its field.
pub fn struct_items(fields: &Fields, name: Option<&Ident>) -> TokenStream {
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

/// An enum without fields is an integer to C, if it has a `repr`.
pub fn enum_items(data: &DataEnum, reprs: &[Ident]) -> Option<TokenStream> {
    if data.variants.is_empty() || data.variants.iter().any(|variant| !variant.fields.is_empty()) {
        return None;
    }
    let (runtime, private) = (runtime(), private());
    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let named = reprs
        .iter()
        .find(|repr| INTEGERS.iter().any(|integer| *repr == integer))
        .map(|repr| quote!(::core::primitive::#repr));
    let integer = named.or_else(|| reprs.iter().any(|repr| repr == "C").then(|| quote!(::core::ffi::c_int)));
    integer.filter(|_| !reprs.iter().any(|repr| repr == "align")).map(|integer| {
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
    })
}
