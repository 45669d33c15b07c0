//! Small helpers over tokens.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;

/// The path of the runtime crate.
pub fn runtime() -> TokenStream {
    quote!(::objc_core)
}

/// The path of the runtime's hidden module.
pub fn private() -> TokenStream {
    private_at(Span::call_site())
}

/// The same, for a call whose errors or recorded location should be those of the user's code at `span`.
pub fn private_at(span: Span) -> TokenStream {
    quote_spanned!(span=> ::objc_core::__private)
}

/// Looks through the invisible groups that `macro_rules!` puts around a `$type`, and through parentheses.
pub fn peel(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => peel(&group.elem),
        Type::Paren(paren) => peel(&paren.elem),
        _ => ty,
    }
}

/// Every token that is not a group, at any depth.
pub fn leaves(tokens: impl ToTokens) -> Vec<TokenTree> {
    let flatten = |token| match token {
        TokenTree::Group(group) => leaves(group.stream()),
        leaf => vec![leaf],
    };
    tokens.into_token_stream().into_iter().flat_map(flatten).collect()
}

/// Spells out `Self`, for code that moves to where it would mean something else.
pub fn replace_self(tokens: impl ToTokens, class: &impl ToTokens) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => class.to_token_stream(),
        TokenTree::Group(group) => {
            let mut replaced = Group::new(group.delimiter(), replace_self(group.stream(), class));
            replaced.set_span(group.span());
            replaced.into_token_stream()
        }
        leaf => leaf.into(),
    };
    tokens.into_token_stream().into_iter().map(replace).collect()
}
