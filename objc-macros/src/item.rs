//! Parsing an item, but not the bodies of an `impl` block's functions.
//!
//! They are most of its tokens, and the compiler is the one to report a body that is half-typed. A body that is handed
//! back whole, never iterated over, keeps the invisible groups of `macro_rules!` in force.

use std::mem::take;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use syn::visit_mut::VisitMut;
use syn::{Expr, ImplItem, Item, Stmt};

use crate::precedence::KeepPrecedence;
use crate::recovery::without_half_typed;
use crate::tokens::refill;

/// With the item comes the error in any member that had to be left out.
pub fn parse(tokens: TokenStream) -> syn::Result<(Item, Option<syn::Error>)> {
    let (mut tokens, mut bodies): (Vec<_>, _) = (tokens.into_iter().collect(), Vec::new());
    let keyword =
        tokens.iter().find_map(|token| ["impl", "fn", "struct", "trait"].into_iter().find(|word| is_word(token, word)));
    if keyword == Some("impl")
        && let Some(TokenTree::Group(members)) = tokens.last()
    {
        let emptied = refill(members, take_bodies(members, &mut bodies));
        tokens.pop();
        tokens.push(emptied);
    }

    let (mut item, unread) = match (syn::parse2(tokens.iter().cloned().collect()), keyword, tokens.pop()) {
        (Ok(item), ..) => (item, None),
        (Err(error), Some(keyword), Some(TokenTree::Group(members))) if keyword != "fn" => {
            tokens.push(refill(&members, without_half_typed(keyword, members.stream())?));
            (syn::parse2(tokens.into_iter().collect())?, Some(error))
        }
        (Err(error), ..) => return Err(error),
    };
    KeepPrecedence.visit_item_mut(&mut item);
    if let Item::Impl(block) = &mut item {
        for member in &mut block.items {
            if let ImplItem::Fn(function) = member
                && let [Stmt::Expr(Expr::Path(placeholder), None)] = &function.block.stmts[..]
                && let Some(body) = placeholder.path.get_ident().and_then(|name| body_named(name, &bodies))
            {
                function.block.stmts = vec![Stmt::Expr(Expr::Verbatim(body.clone()), None)];
            }
        }
    }
    Ok((item, unread))
}

const PLACEHOLDER: &str = "__objc_body_";

fn body_named<'a>(name: &syn::Ident, bodies: &'a [TokenStream]) -> Option<&'a TokenStream> {
    bodies.get(name.to_string().strip_prefix(PLACEHOLDER)?.parse::<usize>().ok()?)
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

fn is_punct(token: &TokenTree, characters: &str) -> bool {
    matches!(token, TokenTree::Punct(punct) if characters.contains(punct.as_char()))
}

/// Puts a numbered placeholder in each body. Any that is in doubt, or may have an inner attribute, is left for parsing.
fn take_bodies(members: &Group, bodies: &mut Vec<TokenStream>) -> TokenStream {
    let (mut tokens, mut is_in_signature): (Vec<_>, _) = (members.stream().into_iter().collect(), false);
    for index in 0..tokens.len() {
        let (token, next) = (&tokens[index], tokens.get(index + 1));
        match token {
            // The name tells a function from the type of a pointer to one.
            TokenTree::Ident(_) if is_word(token, "fn") => is_in_signature |= matches!(next, Some(TokenTree::Ident(_))),
            TokenTree::Punct(_) if is_punct(token, ";!") => is_in_signature = false,
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => is_in_signature = false,
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace && take(&mut is_in_signature) => {
                let is_const_argument = next.is_some_and(|next| is_punct(next, ">,"));
                if !is_const_argument && !group.stream().into_iter().next().is_some_and(|first| is_punct(&first, "#")) {
                    let placeholder = quote::format_ident!("{PLACEHOLDER}{}", bodies.len());
                    bodies.push(token.clone().into());
                    tokens[index] = refill(group, TokenTree::Ident(placeholder).into());
                }
            }
            _ => {}
        }
    }
    tokens.into_iter().collect()
}
