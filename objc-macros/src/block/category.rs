//! `#[objc_category(Name)] impl Class { .. }`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{FnArg, Ident, ImplItem, ItemImpl, Pat, Token, Visibility, parse_quote};

use super::ImplBlock;
use crate::attributes::{select, take};
use crate::errors::Errors;
use crate::method::{Function, Role};
use crate::tokens::{our_visibility, replace_self};

pub fn expand(options: TokenStream, mut item: ItemImpl, errors: &mut Errors) -> TokenStream {
    if let Some((path, _)) = &item.trait_ {
        errors.push(
            path,
            "a category is `impl Class`; to adopt a protocol, put `#[objc_class]` on `impl Protocol for Class`",
        );
    }
    for member in &mut item.items {
        if let ImplItem::Fn(function) = member {
            for marker in take(&mut function.attrs, "objc_property") {
                errors.push(marker, "only the class's own block declares properties; make this an `#[objc_method]`, which keys reach too");
            }
        }
    }
    let read_name = |input: ParseStream<'_>| {
        let visibility: Visibility = input.parse()?;
        let name = input
            .parse()
            .map_err(|error| syn::Error::new(error.span(), "name the category, as in `#[objc_category(Shouting)]`"))?;
        input.parse::<Option<Token![,]>>()?;
        Ok((visibility, name))
    };
    let (visibility, name) =
        errors.ok(read_name.parse2(options)).unwrap_or_else(|| (Visibility::Inherited, parse_quote!(__Unnamed)));

    let mut block = ImplBlock::read(item, errors).requiring_bodies(errors);
    block.members.reject(errors, |method| match method.role {
        Role::Dealloc => Some((
            method.ident().to_token_stream(),
            "only the class itself can have an `#[objc_dealloc]`; an associated value's `Drop` can stand in",
        )),
        Role::Constructed => Some((
            method.ident().to_token_stream(),
            "only the class itself can have an `#[objc_constructed]`; hook `init` instead",
        )),
        _ if method.is_unsafe() => Some((
            method.function.signature.safety.to_token_stream(),
            "a category's method cannot be `unsafe`; declare it in the class's own block",
        )),
        _ => None,
    });
    for other in block.members.others.drain(..) {
        errors.push(other, "a category holds only functions; move this out of the block");
    }
    emit(&name, visibility, &block)
}

fn emit(name: &Ident, visibility: Visibility, block: &ImplBlock) -> TokenStream {
    let ImplBlock { attributes, class, members } = block;
    let (mut declared, mut defined) = (TokenStream::new(), TokenStream::new());
    for (method, declaration) in block.declared().filter(|(method, _)| method.is_sendable()) {
        let (head, send) =
            (method.sender_head(&Visibility::Inherited, &method.result), method.sender_body(&declaration));
        let (route, value) = method.route(class, &declaration, method.carriage(Some(class)));
        let (lints, probe) = (block.allow_deprecated(), method.probe_head(&Visibility::Inherited, route));
        let probe = quote!(#lints #probe);
        declared.extend(replace_self(quote!(#head; #probe;), class));
        let name_probe = method.name_probe(&Visibility::Inherited);
        declared.extend(quote!(#lints #name_probe));

        let attributes = select(&method.function.attributes, &["cfg", "allow"], true);
        let signature = method.sender_signature(&method.result);
        defined.extend(
            quote!(#(#attributes)* #[inline] #[track_caller] #signature #send #[inline(always)] #probe { #value }),
        );
    }
    for function in members.functions.iter().chain(&members.mistaken) {
        let function = Function { visibility: Visibility::Inherited, ..function.clone() };
        declared.extend(replace_self(declaration_of(&function), class));
        Function { attributes: select(&function.attributes, &["deprecated", "must_use"], false), ..function }
            .to_tokens(&mut defined);
    }

    // The methods' own `pub` exports the trait, unless the attribute says otherwise.
    let written = members.methods.iter().map(|method| &method.function.visibility);
    let visibility =
        [&visibility].into_iter().chain(written).find(|visibility| !matches!(visibility, Visibility::Inherited));
    let docs = select(attributes, &["doc"], true);
    let summary = docs.is_empty().then(|| format!(" A category on `{}`.", class.to_token_stream())).into_iter();
    let registration = block.registration(Some(name.unraw().to_string()));
    let (lints, our_visibility) = (select(attributes, &["allow"], true), our_visibility(&visibility, name.span()));
    let (bound, (inherited_traits, inherited)) =
        (block.bound_for_macros(), block.inherited_items(Some(visibility.unwrap_or(&Visibility::Inherited))));
    quote! {
        #(#docs)*
        #(#[doc = #summary])*
        #(#lints)*
        #our_visibility trait #name #bound where { #declared }
        #inherited_traits

        const _: () = {
            #(#lints)*
            impl #name for #class { #defined }
            #registration
            #inherited
        };
    }
}

/// A function as a trait declares it: no body, and no patterns.
fn declaration_of(function: &Function) -> Function {
    let mut declaration = Function {
        attributes: select(&function.attributes, &["cfg", "doc", "deprecated", "must_use"], true),
        body: None,
        ..function.clone()
    };
    for input in &mut declaration.signature.inputs {
        if let FnArg::Typed(parameter) = input {
            *parameter.pat = match &*parameter.pat {
                Pat::Ident(syn::PatIdent { ident, .. }) => parse_quote!(#ident),
                _ => parse_quote!(_),
            };
        }
    }
    declaration
}
