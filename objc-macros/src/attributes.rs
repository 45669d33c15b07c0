//! Reading attributes, with or without `cfg_attr` around them.

use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Attribute, LitStr, Meta, Token, parse_quote};

use crate::tokens::leaves;

/// Whether the path is `name`, perhaps qualified as in `objc_core::objc_method`. The compiler reads `r#repr` as `repr`.
pub fn is_named(meta: &Meta, name: &str) -> bool {
    meta.path().segments.last().is_some_and(|segment| segment.ident.unraw() == name)
}

/// Removes and returns the attributes with this name.
pub fn take(attributes: &mut Vec<Attribute>, name: &str) -> Vec<Attribute> {
    attributes.extract_if(.., |attribute| is_named(&attribute.meta, name)).collect()
}

/// The same, from inside `cfg_attr` too, whatever its condition.
pub fn take_unconditionally(attributes: &mut Vec<Attribute>, name: &str) -> Vec<Attribute> {
    fn unwrap(attribute: Attribute) -> Vec<Attribute> {
        let Some((_, inner)) = conditional(&attribute.meta) else { return vec![attribute] };
        inner.into_iter().flat_map(|meta| unwrap(Attribute { meta, ..attribute.clone() })).collect()
    }
    let taken = select(attributes, &[name], true);
    *attributes = select(attributes, &[name], false);
    taken.into_iter().flat_map(unwrap).collect()
}

/// The condition and attributes of a `cfg_attr`.
fn conditional(meta: &Meta) -> Option<(proc_macro2::TokenStream, Vec<Meta>)> {
    let list = meta.require_list().ok().filter(|_| is_named(meta, "cfg_attr"))?;
    let parse = |input: syn::parse::ParseStream<'_>| {
        let mut condition = proc_macro2::TokenStream::new();
        while !input.peek(Token![,]) {
            condition.extend([input.parse::<proc_macro2::TokenTree>()?]);
        }
        input.parse::<Token![,]>()?;
        Ok((condition, Punctuated::<Meta, Token![,]>::parse_terminated(input)?.into_iter().collect()))
    };
    list.parse_args_with(parse).ok()
}

/// The attributes whose name is (or, with `wanted` false, is not) among `names`, each still under its conditions.
pub fn select(attributes: &[Attribute], names: &[&str], wanted: bool) -> Vec<Attribute> {
    fn filter(meta: &Meta, names: &[&str], wanted: bool) -> Option<Meta> {
        let Some((condition, inner)) = conditional(meta) else {
            return (names.iter().any(|name| is_named(meta, name)) == wanted).then(|| meta.clone());
        };
        let kept: Vec<_> = inner.iter().filter_map(|meta| filter(meta, names, wanted)).collect();
        (!kept.is_empty()).then(|| parse_quote!(cfg_attr(#condition, #(#kept),*)))
    }
    attributes.iter().filter_map(|a| Some(Attribute { meta: filter(&a.meta, names, wanted)?, ..a.clone() })).collect()
}

/// For attributes that go on several items, where each might not draw the lint that an `expect` waits for.
pub fn allow_expected(attributes: &mut [Attribute]) {
    fn relax(meta: &mut Meta) {
        if let Some((condition, mut inner)) = conditional(meta) {
            inner.iter_mut().for_each(relax);
            *meta = parse_quote!(cfg_attr(#condition, #(#inner),*));
        } else if is_named(meta, "expect")
            && let Meta::List(list) = meta
        {
            list.path = parse_quote!(allow);
        }
    }
    attributes.iter_mut().for_each(|attribute| relax(&mut attribute.meta));
}

/// Turns each `#![..]` into the `#[..]` that means the same, and that can be copied to other items.
pub fn make_outer(attributes: &mut [Attribute]) {
    attributes.iter_mut().for_each(|attribute| attribute.style = syn::AttrStyle::Outer);
}

pub fn cfgs(attributes: &[Attribute]) -> Vec<Attribute> {
    select(attributes, &["cfg"], true)
}

/// A macro cannot evaluate `cfg_attr(condition, objc_method)`, so the item is emitted once for each outcome. Returns
/// the attributes of each copy.
pub fn split_on_conditional(attributes: &[Attribute], markers: &[&str]) -> Vec<Vec<Attribute>> {
    let hides_marker = |attribute: &Attribute| !select(std::slice::from_ref(attribute), markers, true).is_empty();
    let found =
        attributes.iter().enumerate().find_map(|(i, a)| Some((i, conditional(&a.meta).filter(|_| hides_marker(a))?)));
    let Some((index, (condition, inner))) = found else { return vec![attributes.to_vec()] };
    let outcomes = [parse_quote!(#[cfg(#condition)] #(#[#inner])*), parse_quote!(#[cfg(not(#condition))])];
    let with = |outcome: Vec<Attribute>| [&attributes[..index], &outcome, &attributes[index + 1..]].concat();
    outcomes.into_iter().flat_map(|outcome| split_on_conditional(&with(outcome), markers)).collect()
}

/// The value of a `name = "…"` option.
pub fn runtime_name(option: &syn::meta::ParseNestedMeta<'_>) -> syn::Result<String> {
    let literal: LitStr = (option.value().and_then(|value| value.parse()))
        .map_err(|_| syn::Error::new_spanned(&option.path, "write `name = \"Name\"`"))?;
    let name = literal.value();
    if name.is_empty() || name.contains(char::is_control) {
        return Err(syn::Error::new_spanned(literal, "a name cannot be empty or hold a control character"));
    }
    Ok(name)
}

/// `#[allow(deprecated)]`, for our code about an item whose attributes speak of deprecation. It is left out otherwise,
/// since the crate may forbid the lint.
pub fn allow_deprecated<'a>(attributes: impl IntoIterator<Item = &'a Attribute>) -> Option<Attribute> {
    let is_beside_the_point =
        |attribute: &&Attribute| ["doc", "forbid"].iter().any(|name| is_named(&attribute.meta, name));
    let mut tokens = attributes.into_iter().filter(|attribute| !is_beside_the_point(attribute)).flat_map(leaves);
    tokens.any(|token| token.to_string() == "deprecated").then(|| parse_quote!(#[allow(deprecated)]))
}
