//! Making the most of an item with a mistake in it.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;
use syn::{Block, Expr, ImplItem, Item, Meta, Stmt};

use crate::attributes::is_named;
use crate::method::MARKERS;
use crate::tokens::refill;

/// Parses an item even if a function's body is half-typed. The compiler reports that itself.
pub fn parse_item(tokens: TokenStream) -> syn::Result<Item> {
    syn::parse2(tokens.clone()).or_else(|error| {
        let Ok(Item::Impl(mut item)) =
            syn::parse2(map_braces(tokens, |members| map_braces(members.stream(), wrap_body)))
        else {
            return Err(error);
        };
        for member in &mut item.items {
            if let ImplItem::Fn(function) = member
                && let [Stmt::Macro(wrapped)] = &function.block.stmts[..]
                && wrapped.mac.path.is_ident("__unparsed")
            {
                function.block.stmts = vec![Stmt::Expr(Expr::Verbatim(wrapped.mac.tokens.clone()), None)];
            }
        }
        Ok(Item::Impl(item))
    })
}

/// The group stays whole, so that the compiler meets the very same mistake again and does not report it twice.
fn wrap_body(body: &Group) -> TokenStream {
    if syn::parse2::<Block>(quote!(#body)).is_ok() { body.stream() } else { quote!(__unparsed! { #body }) }
}

fn map_braces(tokens: TokenStream, change: impl Fn(&Group) -> TokenStream) -> TokenStream {
    let map = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => refill(&group, change(&group)),
        other => other,
    };
    tokens.into_iter().map(map).collect()
}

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
