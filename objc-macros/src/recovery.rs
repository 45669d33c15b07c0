//! Making the most of an item with a mistake in it.

use proc_macro2::{TokenStream, TokenTree};
use syn::visit_mut::{self, VisitMut};
use syn::{Meta, Signature, Type, parse_quote};

use crate::attributes::is_named;
use crate::method::{MARKERS, SHADOW, undeclared_lifetimes};
use crate::tokens::refill;

/// The item as plain Rust, so that each of our markers in it is not one more error.
pub fn without_markers(tokens: TokenStream) -> TokenStream {
    let is_marker = |meta: Meta| {
        MARKERS.iter().chain(&["objc_receiver", "objc_property", SHADOW]).any(|name| is_named(&meta, name))
    };
    let mut kept = Vec::new();
    for token in tokens {
        match (kept.last(), token) {
            (Some(TokenTree::Punct(hash)), TokenTree::Group(group))
                if hash.as_char() == '#' && syn::parse2(group.stream()).is_ok_and(is_marker) =>
            {
                kept.pop();
            }
            (_, TokenTree::Group(group)) => kept.push(refill(&group, without_markers(group.stream()))),
            (_, other) => kept.push(other),
        }
    }
    kept.into_iter().collect()
}

/// Mends what we have reported in a signature and the compiler would report again.
pub fn repair(signature: &mut Signature) {
    struct FillPlaceholders;

    impl VisitMut for FillPlaceholders {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            match ty {
                Type::Infer(_) => *ty = parse_quote!(impl ::core::marker::Sized),
                _ => visit_mut::visit_type_mut(self, ty),
            }
        }
    }

    FillPlaceholders.visit_signature_mut(signature);
    for lifetime in undeclared_lifetimes(signature) {
        signature.generics.params.insert(0, parse_quote!(#lifetime));
    }
}
