//! Making the most of an item with a mistake in it.

use proc_macro2::{TokenStream, TokenTree};
use syn::Meta;

use crate::attributes::is_named;
use crate::method::MARKERS;
use crate::tokens::refill;

/// The item as plain Rust, so that each of our markers in it is not one more error.
pub fn without_markers(tokens: TokenStream) -> TokenStream {
    let is_marker =
        |meta: Meta| MARKERS.iter().chain(&["objc_receiver", "objc_property"]).any(|name| is_named(&meta, name));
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
