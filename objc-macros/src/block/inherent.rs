//! `#[objc_class] impl Class { .. }`.

use proc_macro2::TokenStream;
use quote::quote;

use super::ImplBlock;

pub fn emit(block: &ImplBlock) -> TokenStream {
    let ImplBlock { attributes, class, members } = block;
    let (owner, own) = (quote!(<#class>), quote!(Self));
    let declarations = block.declared().map(|(method, declaration)| method.declaration(&owner, &declaration, None));
    let methods = block.declared().map(|(method, declaration)| {
        let (visibility, body) = (&method.function.visibility, method.body());
        let sender = method.is_sendable().then(|| {
            let (head, send) = (method.sender_head(visibility, &method.result), method.sender_body(&own, &declaration));
            quote!(#[inline] #[track_caller] #head #send)
        });
        let (route, value) = method.route(class, &own, &declaration);
        let probe = method.probe_head(visibility, route).map(|head| quote!(#[inline(always)] #head { #value }));
        quote!(#sender #body #probe)
    });
    let (functions, mistaken, others) = (&members.functions, &members.mistaken, &members.others);
    let (submission, checks) = (block.submission(None, None), block.override_checks(&owner));
    quote! {
        const _: () = {
            #(#attributes)*
            impl #class {
                #(#others)*
                #(#functions)*
                #(#mistaken)*
                #(#methods)*
            }

            #(#declarations)*
            #submission
            #checks
        };
    }
}
