//! The `unsafe(foreign)` option, which declares an Objective-C class or its methods.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::meta::ParseNestedMeta;
use syn::spanned::Spanned;
use syn::{Attribute, Ident};

use crate::attributes::select;

/// Where the user wrote `unsafe`.
#[derive(Clone, Copy)]
pub struct Foreign(Span);

impl Foreign {
    /// The option, if this is meant to be it, and what is wrong with it.
    pub fn read(option: &ParseNestedMeta<'_>) -> Option<(Self, syn::Result<()>)> {
        let is_unsafe = option.path.is_ident("unsafe");
        if !is_unsafe && !option.path.is_ident("foreign") {
            return None;
        }
        let inside = || {
            let inside;
            syn::parenthesized!(inside in option.input);
            inside.parse::<Ident>()
        };
        let message = "write `unsafe(foreign)`: the compiler cannot check what you declare about Objective-C code";
        let is_right = is_unsafe && inside().is_ok_and(|word| word == "foreign");
        Some((
            Self(option.path.span()),
            if is_right { Ok(()) } else { Err(syn::Error::new_spanned(&option.path, message)) },
        ))
    }

    /// The user's keyword as code, so that the `unsafe_code` lint sees it, under the `allow`s of the item.
    pub fn as_unsafe_code(self, attributes: &[Attribute]) -> TokenStream {
        let (lints, block) = (select(attributes, &["allow"], true), quote_spanned!(self.0=> unsafe {}));
        quote!(#(#lints)* #[allow(unused_unsafe, clippy::undocumented_unsafe_blocks)] const _: () = #block;)
    }
}
