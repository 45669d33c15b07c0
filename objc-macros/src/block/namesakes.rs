//! Refusing a function that has an inherited method's Rust name and does not override it.
//!
//! Calls on the subclass would reach the function, and messages the inherited method. Each method gets a hidden one,
//! named after its Rust name, that takes only its own selector; a subclass's block calls that on its superclass.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Ident, Visibility};

use super::ImplBlock;
use super::emit::Check;
use crate::attributes::cfgs;
use crate::method::{Function, Method};
use crate::tokens::{located_at, our_visibility, ours_at, private, private_at};

fn probe_ident(function: &Function, is_class_method: bool) -> Ident {
    let (name, kind) = (&function.signature.ident, if is_class_method { "class_" } else { "" });
    format_ident!("objc_{kind}method_named_{}", name.unraw(), span = ours_at(name))
}

impl Method {
    /// The hidden method.
    pub fn name_probe(&self, visibility: &Visibility) -> TokenStream {
        // The compiler's error points at the bound, and so shows the inherited selector.
        let span = ours_at(&self.selector.tokens);
        let (cfgs, probe) = (self.cfgs(), probe_ident(&self.function, self.is_class_method()));
        let (private, hash) = (private_at(span), located_at(span, self.selector.hash()));
        let visibility = our_visibility(visibility, span);
        let bound = quote_spanned!(span=> impl #private::OverridesNamesake<#hash>);
        let head = quote_spanned!(span=> #visibility fn #probe(&self, _: #bound) where Self: ::core::marker::Sized);
        quote!(#(#cfgs)* #[doc(hidden)] #head {})
    }
}

impl ImplBlock {
    pub(super) fn namesake_checks(&self) -> impl Iterator<Item = Check> {
        // `#[objc_override]` has a check of its own.
        let methods =
            self.with_bodies().filter(|method| method.is_sendable() && method.overrides.is_none()).map(|method| {
                let (private, hash) = (private(), method.selector.hash());
                (&method.function, method.is_class_method(), quote!(#private::SelectorHash::<#hash>))
            });
        let unmarked = self
            .members
            .functions
            .iter()
            .map(|function| (function, function.signature.receiver().is_none(), quote!(())));
        let functions =
            methods.chain(unmarked).filter(|(function, ..)| !self.members.shadows.contains(&function.signature.ident));
        functions.map(|(function, is_class_method, selector)| {
            let probe = probe_ident(function, is_class_method);
            let selector = located_at(probe.span(), selector);
            Check {
                cfgs: cfgs(&function.attributes),
                fallback: quote!(fn #probe(&self, _: impl ::core::marker::Sized);),
                body: quote_spanned!(probe.span()=> __parent.#probe(#selector);),
            }
        })
    }
}
