//! `#[objc_class] impl Protocol for Class { .. }`.
//!
//! The trait's own functions send messages, so the block's methods do not implement them: they are registered under
//! the protocol's selectors, and checked against its types.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Path;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::ImplBlock;
use super::protocol::requirement_ident;
use crate::attributes::{cfgs, select};
use crate::errors::Errors;
use crate::method::Method;
use crate::tokens::{after, ours_at, private, private_at, runtime};

pub fn emit(protocol: &Path, block: &ImplBlock, errors: &mut Errors) -> TokenStream {
    let (runtime, ImplBlock { attributes, class, members }) = (runtime(), block);
    for method in &members.methods {
        if method.is_unsafe() || !method.is_sendable() {
            errors.push(
                &method.function.signature,
                "no protocol has this method; move it to the class's own `impl` block",
            );
            return TokenStream::new();
        }
    }
    for function in &members.functions {
        errors.push(
            &function.signature.ident,
            "a message would never reach this function; mark it `#[objc_method]` if the protocol has such a method, \
             or else move it to the class's own `impl` block",
        );
    }
    let requirement = |method: &Method| {
        let (function, selector) = (requirement_ident(method), &method.selector.name);
        let span = if method.has_explicit_selector { ours_at(&method.selector.tokens) } else { method.span };
        let named = method.has_explicit_selector.then(|| quote_spanned!(span=> .named(#selector)));
        quote_spanned!(span=> <__Protocol>::#function(&()) #named)
    };
    let object = quote!(<__Protocol as #runtime::ProtocolType>::PROTOCOL);
    let (private, object_type) = (private(), quote_spanned!(protocol.span()=> dyn #protocol));
    let (checks, definitions) = (block.with_bodies())
        .map(|method| {
            let (cfgs, types, requirement) = (method.cfgs(), method.detached_types(class), requirement(method));
            let required = quote_spanned!(method.span=> &#requirement);
            let check = quote!(#(#cfgs)* #private::check_requirement::<#types>(#required););
            (check, method.definition(class, quote!(#requirement.info.declare())))
        })
        .unzip();
    let (aliases, submission) = (block.checked_aliases(checks), block.submission(None, Some(object), definitions));
    let check = quote!(#private::check_protocol::<#object_type>(););
    let (checked_protocol, checked_local) = (after(&check, &object_type), after(&check, quote!(__Local)));

    // A method without a body says that the class, or a superclass, has it in a block of its own.
    let bodiless = members.methods.iter().filter(|method| method.function.body.is_none());
    let elsewhere = block.compile_time_checks(bodiless.map(|method| {
        let (probe, requirement) = (method.probe_ident(), requirement(method));
        let probes = quote_spanned!(method.span=> &(__this.#probe(), __parent.#probe()));
        method.check(quote!(#private::require_provided(#requirement, #probes);))
    }));
    let (others, completeness) = (&members.others, completeness(protocol, block));
    let (lints, allow) = (select(attributes, &["allow", "doc"], true), block.allow_deprecated());
    let adoption = quote_spanned!(ours_at(protocol)=> impl #protocol for #class { #(#others)* });
    quote! {
        const _: () = {
            #(#lints)*
            #adoption

            enum __Local {}
            #allow
            type __Protocol = #checked_protocol;
            #allow
            #[doc(hidden)]
            impl #private::Adopts<<#object_type as #private::Tagged<#checked_local>>::Tag> for #class {}
            #aliases
            #submission
            #elsewhere
            #completeness
        };
    }
}

/// Each required method is in the block, unless the superclass conforms already.
fn completeness(protocol: &Path, ImplBlock { members, .. }: &ImplBlock) -> TokenStream {
    let (private, at_protocol) = (private(), private_at(protocol.span()));
    let methods = members.methods.iter().map(|method| &method.function);
    let given = methods.chain(&members.mistaken).chain(&members.functions).map(|function| {
        let (cfgs, name) = (cfgs(&function.attributes), function.signature.ident.unraw().to_string());
        quote!(#(#cfgs)* #name)
    });
    let check =
        quote_spanned!(protocol.span()=> #at_protocol::require_methods(<__Protocol>::REQUIRED_METHODS, &[#(#given),*]));
    quote! {
        const _: () = {
            use #private::DoesNotConform as _;
            if !#private::ConformanceProbe::<<__Class as #private::DeclaredClass>::Super, __Protocol>::CONFORMS {
                #check;
            }
        };
    }
}
