//! `#[objc_class] impl Class { .. }`.

use proc_macro2::TokenStream;
use quote::quote;

use super::ImplBlock;
use crate::attributes::select;
use crate::tokens::private;

/// The items `beside` it can use the block's `__Checked`.
pub fn emit(block: &ImplBlock, beside: TokenStream) -> TokenStream {
    let ImplBlock { attributes, class, members } = block;
    let (mut senders, mut probes) = (Vec::new(), Vec::new());
    for (method, declaration) in block.declared() {
        let visibility = &method.function.visibility;
        if method.is_sendable() {
            let (head, send) = (method.sender_head(visibility, &method.result), method.sender_body(&declaration));
            senders.push(quote!(#[inline] #[track_caller] #head #send));
            probes.push(method.name_probe(visibility));
        }
        let (route, value) = method.route(class, &declaration, method.named_carriage());
        probes.extend(method.probe_head(visibility, route).map(|head| quote!(#[inline(always)] #head { #value })));
    }
    let (lints, probe_lints) = (select(attributes, &["allow"], true), block.allow_deprecated());
    let (functions, mistaken, others) = (&members.functions, &members.mistaken, &members.others);
    let (private, registration) = (private(), block.registration(None));
    let (inherited_traits, inherited) = block.inherited_items(None);
    quote! {
        #inherited_traits
        const _: () = {
            #private::for_a_class_of_another_crate_use_objc_category! {
                #(#attributes)*
                impl #class => {
                    #(#others)*
                    #(#functions)*
                    #(#mistaken)*
                    #(#senders)*
                }

                #(#lints)*
                #probe_lints
                impl #class => { #(#probes)* }
            }
            #registration
            #inherited
            #beside
        };
    }
}
