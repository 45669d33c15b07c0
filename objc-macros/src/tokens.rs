//! Small helpers over tokens.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;

use crate::runtime_crate;

/// The path of the runtime crate.
pub fn runtime() -> TokenStream {
    let name = Ident::new(runtime_crate::name(), Span::call_site());
    quote!(::#name)
}

/// The path of the runtime's hidden module.
pub fn private() -> TokenStream {
    private_at(Span::call_site())
}

/// The same, for a call whose errors or recorded location should be those of the user's code at `span`.
pub fn private_at(span: Span) -> TokenStream {
    let name = Ident::new(runtime_crate::name(), span);
    quote_spanned!(span=> ::#name::__private)
}

/// `ty`, but only if `checks` compile. If they do not, whatever uses the type gives no further error.
pub fn after(checks: impl ToTokens, ty: impl ToTokens) -> TokenStream {
    let private = private();
    quote!(#private::After<{ #checks true }, #ty>)
}

/// A span for the macro's own tokens, whose errors are shown at the user's. It draws no lint meant for the user's code.
pub fn ours_at(user_tokens: &impl Spanned) -> Span {
    Span::call_site().located_at(user_tokens.span())
}

/// Moves the tokens' errors to `span`. They still resolve as before.
pub fn located_at(span: Span, tokens: impl ToTokens) -> TokenStream {
    let relocate = |mut token: TokenTree| {
        let span = token.span().located_at(span);
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), located_at(span, group.stream())).into();
        }
        token.set_span(span);
        token
    };
    tokens.into_token_stream().into_iter().map(relocate).collect()
}

/// Makes an error about `expression` cover the user's tokens. Its first and last token must not be local variables.
pub fn covering(user_tokens: impl ToTokens, expression: TokenStream) -> TokenStream {
    let user_tokens: Vec<_> = user_tokens.into_token_stream().into_iter().collect();
    let mut tokens: Vec<_> = expression.into_iter().collect();
    if let ([first, .., last], Some(start), Some(end)) = (&mut tokens[..], user_tokens.first(), user_tokens.last()) {
        first.set_span(start.span());
        last.set_span(end.span());
    }
    tokens.into_iter().collect()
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
    map_idents(tokens, &|ident, _| (ident == "Self").then(|| located_at(ident.span(), class)))
}

/// Leaves a function's named lifetimes to inference, for types that move out of it.
pub fn forget_lifetimes(tokens: impl ToTokens, generics: &syn::Generics) -> TokenStream {
    map_idents(tokens, &|ident, is_lifetime| {
        let is_declared = is_lifetime && generics.lifetimes().any(|declared| declared.lifetime.ident == *ident);
        is_declared.then(|| Ident::new("_", ident.span()).into_token_stream())
    })
}

/// `replacement` is also told whether the identifier names a lifetime.
fn map_idents(tokens: impl ToTokens, replacement: &dyn Fn(&Ident, bool) -> Option<TokenStream>) -> TokenStream {
    let mut follows_quote = false;
    let replace = |token: TokenTree| {
        let is_quote = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '\'');
        let is_lifetime = std::mem::replace(&mut follows_quote, is_quote);
        match &token {
            TokenTree::Ident(ident) => replacement(ident, is_lifetime).unwrap_or_else(|| token.into()),
            TokenTree::Group(group) => refill(group, map_idents(group.stream(), replacement)).into(),
            _ => token.into(),
        }
    };
    tokens.into_token_stream().into_iter().map(replace).collect()
}

/// The same brackets around other tokens.
pub fn refill(group: &Group, contents: TokenStream) -> TokenTree {
    let mut refilled = Group::new(group.delimiter(), contents);
    refilled.set_span(group.span());
    refilled.into()
}
