//! `#[objc_class] impl Class { .. }`.

use proc_macro2::TokenStream;
use quote::quote;

use super::ImplBlock;

pub fn emit(block: &ImplBlock) -> TokenStream {
    let ImplBlock { attributes, class, members } = block;
    let methods = block.declared().map(|(method, declaration)| {
        let visibility = &method.function.visibility;
        let sender = method.is_sendable().then(|| {
            let (head, send) = (method.sender_head(visibility, &method.result), method.sender_body(&declaration));
            quote!(#[inline] #[track_caller] #head #send)
        });
        let (route, value) = method.route(class, &declaration);
        let probe = method.probe_head(visibility, route).map(|head| quote!(#[inline(always)] #head { #value }));
        quote!(#sender #probe)
    });
    let (functions, mistaken, others) = (&members.functions, &members.mistaken, &members.others);
    let (registration, checks) = (block.registration(None, None, |_| None), block.override_checks());
    quote! {
        const _: () = {
            #(#attributes)*
            impl #class {
                #(#others)*
                #(#functions)*
                #(#mistaken)*
                #(#methods)*
            }

            #registration
            #checks
        };
    }
}
