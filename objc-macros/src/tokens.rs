//! Small helpers over tokens.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, quote};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Attribute, Token, Type};

use crate::runtime_crate;

/// A path into the runtime crate. Unlike a token stream, it is made and copied without asking the compiler.
#[derive(Clone, Copy)]
pub struct RuntimePath {
    span: Span,
    is_private: bool,
}

impl ToTokens for RuntimePath {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        for segment in [runtime_crate::name()].into_iter().chain(self.is_private.then_some("__private")) {
            Token![::](self.span).to_tokens(tokens);
            tokens.append(Ident::new(segment, self.span));
        }
    }
}

/// The path of the runtime crate.
pub fn runtime() -> RuntimePath {
    RuntimePath { span: Span::call_site(), is_private: false }
}

/// The path of the runtime's hidden module.
pub fn private() -> RuntimePath {
    private_at(Span::call_site())
}

/// The same, for a call whose errors or recorded location should be those of the user's code at `span`.
pub fn private_at(span: Span) -> RuntimePath {
    RuntimePath { span, is_private: true }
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

/// The visibility as the macro's own tokens. An item that starts and ends with such draws no `dead_code`, which a crate
/// may forbid and so keep us from allowing.
pub fn our_visibility(visibility: &impl ToTokens, at: Span) -> TokenStream {
    let adopt = |mut token: TokenTree| match &token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => our_visibility(&group.stream(), at),
        _ => {
            token.set_span(Span::call_site().located_at(at));
            token.into()
        }
    };
    visibility.to_token_stream().into_iter().map(adopt).collect()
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

/// Makes an error about `expression` cover the user's tokens. If those have the same error, it is then shown once.
///
/// A variable that starts the expression must have been declared with a span of the user's.
pub fn covering(user_tokens: impl ToTokens, expression: TokenStream) -> TokenStream {
    let user_tokens: Vec<_> = user_tokens.into_token_stream().into_iter().collect();
    let mut tokens: Vec<_> = expression.into_iter().collect();
    if let ([front @ .., last], Some(start), Some(end)) = (&mut tokens[..], user_tokens.first(), user_tokens.last()) {
        if let [TokenTree::Ident(variable), ..] = front {
            variable.set_span(variable.span().located_at(start.span()));
        }
        let operator = front.iter_mut().take_while(|token| matches!(token, TokenTree::Punct(_)));
        operator.for_each(|token| token.set_span(start.span()));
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

pub fn has_macro(ty: &Type) -> bool {
    struct Search(bool);

    impl Visit<'_> for Search {
        fn visit_macro(&mut self, _: &syn::Macro) {
            self.0 = true;
        }
    }

    let mut search = Search(false);
    search.visit_type(ty);
    search.0
}

/// A macro in a type may expand to `Self`, which cannot be spelt out. Returns a name for the type that works anywhere,
/// and the items that define it.
pub fn hoist(name: &Ident, class: impl ToTokens, ty: impl ToTokens, cfgs: &[Attribute]) -> (TokenStream, TokenStream) {
    let items = quote! {
        #(#cfgs)* trait #name { type Is; }
        #(#cfgs)* impl #name for #class { type Is = #ty; }
    };
    (quote!(<#class as #name>::Is), items)
}

/// Spells out `Self`, for code that moves to where it would mean something else.
pub fn replace_self(tokens: impl ToTokens, class: &impl ToTokens) -> TokenStream {
    map_idents(tokens, &|ident, _| (ident == "Self").then(|| located_at(ident.span(), class)))
}

/// The same for types that move out of a function, whose named lifetimes are left to inference.
pub fn detach(tokens: impl ToTokens, class: &Type, generics: &syn::Generics) -> TokenStream {
    map_idents(tokens, &|ident, is_lifetime| {
        if is_lifetime && generics.lifetimes().any(|declared| declared.lifetime.ident == *ident) {
            return Some(Ident::new("_", ident.span()).into_token_stream());
        }
        (ident == "Self").then(|| located_at(ident.span(), class))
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
