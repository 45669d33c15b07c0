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
use super::protocol::{adoption_marker, requirement_ident};
use crate::errors::Errors;
use crate::method::Method;
use crate::tokens::{private, private_at, runtime};

pub fn emit(protocol: &Path, block: &ImplBlock, errors: &mut Errors) -> TokenStream {
    let (runtime, marker, ImplBlock { attributes, class, members }) = (runtime(), adoption_marker(), block);
    for method in &members.methods {
        if method.is_unsafe() || !method.is_sendable() {
            errors.push(
                &method.function.signature,
                "no protocol has this method; move it to the class's own `impl` block",
            );
            return TokenStream::new();
        }
    }
    let requirement = |method: &Method| {
        let (function, selector) = (requirement_ident(method), &method.selector.name);
        let named =
            method.has_explicit_selector.then(|| quote_spanned!(method.selector.tokens.span()=> .named(#selector)));
        quote!(<dyn #protocol>::#function(&()) #named)
    };
    let (bodies, owner) = block.bodies_in_trait();
    let declarations =
        block.declared().map(|(method, name)| method.declaration(&owner, &name, Some(requirement(method))));
    let submission = block.submission(None, Some(quote!(<dyn #protocol as #runtime::ProtocolType>::PROTOCOL)));

    // A method without a body says that the class, or a superclass, has it in a block of its own.
    let elsewhere =
        block.compile_time_checks(members.methods.iter().filter(|method| method.function.body.is_none()), |method| {
            let (span, probe, requirement) = (method.ident().span(), method.probe_ident(), requirement(method));
            let (private, probes) = (private_at(span), quote!((__this.#probe(), __parent.#probe())));
            quote_spanned!(span=> #private::require_provided(#requirement, &#probes);)
        });
    let (functions, others, completeness) = (&members.functions, &members.others, completeness(protocol, block));
    let lints = crate::attributes::select(attributes, &["allow", "doc"], true);
    quote! {
        const _: () = {
            #(#lints)*
            impl #protocol for #class {
                fn #marker(&self) {}
                #(#functions)*
                #(#others)*
            }

            #bodies
            #(#declarations)*
            #submission
            #elsewhere
            #completeness
        };
    }
}

/// Each required method is in the block, unless the superclass conforms already.
fn completeness(protocol: &Path, ImplBlock { class, members, .. }: &ImplBlock) -> TokenStream {
    let (private, at_protocol) = (private(), private_at(protocol.span()));
    let given = members.methods.iter().map(|method| &method.function).chain(&members.mistaken).map(|function| {
        let (cfgs, name) =
            (crate::attributes::cfgs(&function.attributes), function.signature.ident.unraw().to_string());
        quote!(#(#cfgs)* #name)
    });
    let check = quote_spanned!(protocol.span()=> #at_protocol::require_methods(<dyn #protocol>::REQUIRED_METHODS, &[#(#given),*]));
    quote! {
        const _: () = {
            #[allow(unused_imports)]
            use #private::DoesNotConform as _;
            if !#private::ConformanceProbe::<<#class as #private::Level>::Super, dyn #protocol>::CONFORMS {
                #check;
            }
        };
    }
}
