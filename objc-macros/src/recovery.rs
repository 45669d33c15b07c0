//! Making the most of an item with a mistake in it.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote_spanned;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Field, FnArg, ImplItem, Meta, ReturnType, Signature, Token, TraitItem, Type, parse_quote};

use crate::attributes::is_named;
use crate::method::lifetimes::{borrows, is_elided, lifetime, name_elided};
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

/// The members of an `impl`, `trait` or `struct` that parse. The compiler has reported the others already.
pub fn without_half_typed(keyword: &str, members: TokenStream) -> syn::Result<TokenStream> {
    let read_member = |input: ParseStream<'_>| match keyword {
        "impl" => input.parse::<ImplItem>().map(drop),
        "trait" => input.parse::<TraitItem>().map(drop),
        _ => Field::parse_named(input)
            .and_then(|_| if input.is_empty() { Ok(()) } else { input.parse::<Token![,]>().map(drop) }),
    };
    let ends_member = |token: &TokenTree| match token {
        TokenTree::Punct(punct) => punct.as_char() == if keyword == "struct" { ',' } else { ';' },
        token => matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace),
    };
    let read_all = |input: ParseStream<'_>| {
        let mut kept = TokenStream::new();
        while !input.is_empty() {
            // One member's tokens, which are then parsed by themselves.
            let attributes = input.fork();
            let mut member =
                attributes.call(Attribute::parse_outer).map(|all| quote::quote!(#(#all)*)).unwrap_or_default();
            input.advance_to(&attributes);
            while !input.is_empty() {
                let token: TokenTree = input.parse()?;
                let is_last = ends_member(&token) || input.peek(Token![#]);
                member.extend([token]);
                if is_last && (keyword != "struct" || input.is_empty() || starts_field(input)) {
                    break;
                }
            }
            if read_member.parse2(member.clone()).is_ok() {
                kept.extend(member);
            }
        }
        Ok(kept)
    };
    read_all.parse2(members)
}

/// Tells the comma after a field from one between generic arguments.
fn starts_field(input: ParseStream<'_>) -> bool {
    input.peek(Token![#]) || input.peek(Token![pub]) || input.peek2(Token![:]) && !input.peek2(Token![::])
}

/// Reports `error` only if the compiler finds no other, as when it knows syntax that we do not. Lints run last.
pub fn if_otherwise_correct(error: &syn::Error) -> TokenStream {
    let message = format!("the macro cannot read this: {error}");
    quote_spanned! {error.span()=>
        const _: () = {
            #[must_use = #message]
            const fn unread() -> ::core::primitive::bool { true }
            #[forbid(unused_must_use)]
            const _: () = { unread(); };
        };
    }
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
    for name in undeclared_lifetimes(signature) {
        signature.generics.params.insert(0, parse_quote!(#name));
    }
    if let ReturnType::Type(_, result) = signature.output.clone()
        && signature.receiver().is_none()
        && borrows(&result, signature).iter().any(is_elided)
    {
        let name = lifetime("'any");
        signature.generics.params.insert(0, parse_quote!(#name));
        signature.output = ReturnType::Type(Default::default(), Box::new(name_elided(&result, &name)));
        for input in &mut signature.inputs {
            if let FnArg::Typed(parameter) = input {
                *parameter.ty = name_elided(&parameter.ty, &name);
            }
        }
    }
}
