//! `#[objc_protocol] trait Name { .. }`.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::{Ident, ItemTrait, Path, TraitItem, TypeParamBound, Visibility};

use super::members::Members;
use crate::attributes::runtime_name;
use crate::errors::Errors;
use crate::method::{Function, Method, probe_lints};
use crate::tokens::{leaves, private, private_at, runtime};

/// The hidden function of `dyn Protocol` that describes a method.
pub fn requirement_ident(method: &Method) -> Ident {
    let kind = if method.is_class_method() { "class" } else { "instance" };
    format_ident!("{kind}_method_named_{}", method.ident().unraw(), span = method.ident().span())
}

pub fn expand(options: TokenStream, mut item: ItemTrait, errors: &mut Errors) -> TokenStream {
    let mut name = item.ident.unraw().to_string();
    let read_options = syn::meta::parser(|option| {
        if !option.path.is_ident("name") {
            return Err(option.error("unknown option; expected `name = \"Name\"`"));
        }
        runtime_name(&option).map(|given| name = given)
    });
    errors.ok(read_options.parse2(options));
    errors.ok(item.modifiers.require_empty());
    if !item.generics.params.is_empty() {
        errors.push(std::mem::take(&mut item.generics), "a protocol cannot be generic: it has one protocol object");
    }
    if let Some(keyword) = item.unsafety {
        errors.push(keyword, "a protocol cannot be `unsafe`: any class can claim it at run time");
    }

    let mut members = Members::default();
    for member in std::mem::take(&mut item.items) {
        match member {
            TraitItem::Fn(member) => {
                members.add(
                    Function {
                        attributes: member.attrs,
                        visibility: Visibility::Inherited,
                        signature: member.sig,
                        body: member.default,
                    },
                    errors,
                );
            }
            other => errors.push(other, "a protocol holds only functions; make this a class method"),
        }
    }
    for function in members.functions.extract_if(.., |function| function.body.is_none()) {
        errors.push(function.signature.ident, "put `#[objc_method]` on this function, or give it a body");
    }
    members.reject(errors, mistake_in);
    emit(&name, &item, &members)
}

fn mistake_in(method: &Method) -> Option<(TokenStream, &'static str)> {
    let (signature, types) = (&method.function.signature, [method.argument_types(), method.result.to_token_stream()]);
    let own_type = types.into_iter().flat_map(leaves).find(|token| token.to_string() == "Self");
    match own_type {
        Some(token) => {
            Some((token.into(), "a protocol's method cannot name `Self`; use `dyn Protocol` or `AnyObject`"))
        }
        None if method.function.body.is_some() => Some((
            signature.to_token_stream(),
            "a protocol's method has no body; mark it `#[objc_optional]` if classes need not have it",
        )),
        None if method.is_unsafe() => Some((
            signature.safety.to_token_stream(),
            "a protocol's method cannot be `unsafe`: any class can claim the protocol",
        )),
        None if !method.is_sendable() => {
            Some((signature.ident.to_token_stream(), "only the runtime calls this, so it cannot be in a protocol"))
        }
        None => Some((method.overrides.as_ref()?.to_token_stream(), "a protocol's method overrides nothing")),
    }
}

fn emit(name: &str, item: &ItemTrait, members: &Members) -> TokenStream {
    let ItemTrait { attrs, vis, ident, supertraits, .. } = item;
    let (runtime, private, tag) = (runtime(), private(), format_ident!("__Protocol{}", ident.unraw()));
    let (supertraits, senders, functions) =
        (supertraits.iter(), members.methods.iter().map(sender), &members.functions);
    let (protocol, object_type) = (protocol(name, item, &members.methods), object_type(ident));
    quote! {
        #(#attrs)*
        #vis trait #ident: #runtime::Object + #private::Adopts<#tag> #(+ #supertraits)* {
            #(#senders)*
            #(#functions)*
        }

        #[doc(hidden)]
        #[allow(missing_copy_implementations, missing_debug_implementations, non_camel_case_types, unreachable_pub)]
        #vis enum #tag {}

        #[allow(deprecated)]
        const _: () = {
            #protocol
            #object_type

            impl #private::Tagged for dyn #ident {
                type Tag = #tag;
            }
        };
    }
}

/// The trait's function for a method, which sends the message, and the probe that types `msg_send!`.
fn sender(method: &Method) -> TokenStream {
    let (runtime, private, result) = (runtime(), private(), &method.result);
    let (selector, types, values) = (&method.selector.name, method.argument_types(), method.argument_values());
    let (send, returned) = match method.optional {
        Some(_) => (quote!(send_optional), quote!(::core::option::Option<#result>)),
        None => (quote!(send_typed), quote!(#result)),
    };
    let (receiver, condition) = if method.is_class_method() {
        let keyword = method.function.signature.generics.where_clause.is_none().then(|| quote!(where));
        (
            quote!(<Self as #runtime::ClassType>::class()),
            Some(quote!(#keyword Self: ::core::marker::Sized + #runtime::ClassType)),
        )
    } else {
        (quote!(#runtime::Object::as_object(self)), None)
    };
    let (head, hash, lints) =
        (method.sender_head(&Visibility::Inherited, returned), method.selector.hash(), probe_lints());
    let probe = method.probe_head(&Visibility::Inherited, quote!(#private::Typed<#types, #result>));
    let probe = probe.filter(|_| method.optional.is_none() && !method.is_class_method()).into_iter();
    let name_probe = method.name_probe(&Visibility::Inherited);
    quote! {
        #lints
        #name_probe

        #[inline]
        #[track_caller]
        #head #condition {
            static __SITE: #private::Site = #private::Site::new(#selector);
            #private::#send(#receiver, &__SITE, #private::SelectorHash::<#hash>, #values)
        }

        #(#[inline(always)] #lints #probe { #private::Typed(::core::marker::PhantomData) })*
    }
}

fn adopted(item: &ItemTrait) -> impl Iterator<Item = &Path> {
    let is_marker = |path: &Path| path.segments.last().is_some_and(|last| last.ident == "Send" || last.ident == "Sync");
    let traits = item
        .supertraits
        .iter()
        .filter_map(|bound| if let TypeParamBound::Trait(bound) = bound { Some(&bound.path) } else { None });
    traits.filter(move |path| !is_marker(path))
}

/// The protocol object, and what an adopting block is checked against.
fn protocol(name: &str, item: &ItemTrait, methods: &[Method]) -> TokenStream {
    let (runtime, private, ItemTrait { vis, ident, .. }) = (runtime(), private(), item);
    let (mut requirements, mut infos, mut required) = (Vec::new(), Vec::new(), Vec::new());
    let all_required = list_required(methods);
    for method in methods {
        let (cfgs, function, generics) =
            (method.cfgs(), requirement_ident(method), &method.function.signature.generics);
        let (selector, types, result) = (&method.selector.name, method.argument_types(), &method.result);
        let (is_class_method, is_required) = (method.is_class_method(), method.optional.is_none());
        // The parameter gives elided lifetimes something to bind to.
        requirements.push(quote! {
            #(#cfgs)*
            #[doc(hidden)]
            #vis const fn #function #generics(_: &()) -> #private::Requirement<#types, #result> {
                #private::Requirement::new(#selector, #is_class_method, #is_required)
            }
        });
        infos.push(quote!(#(#cfgs)* <dyn #ident>::#function(&()).info));
        let rust_name = method.ident().unraw().to_string();
        let message = format!(
            "the protocol `{ident}` requires `{rust_name}`: add it to this block, with `#[objc_method]`{all_required}"
        );
        required.extend(is_required.then(|| quote!(#(#cfgs)* (#rust_name, #message))));
    }
    let (adopted, at_ident) = (adopted(item), private_at(ident.span()));
    let location = quote_spanned!(ident.span()=> #at_ident::here());
    quote! {
        #[allow(dead_code, non_snake_case)]
        impl dyn #ident {
            #[doc(hidden)]
            #vis const REQUIRED_METHODS: &'static [(&'static ::core::primitive::str, &'static ::core::primitive::str)] = &[#(#required),*];
            #(#requirements)*
        }

        static __ADOPTED: &[&#runtime::Protocol] = &[#(<dyn #adopted as #runtime::ProtocolType>::PROTOCOL),*];
        static __METHODS: &[#private::RequirementInfo] = &[#(#infos),*];
        static __PROTOCOL: #runtime::Protocol = unsafe { #runtime::Protocol::new(#name, __ADOPTED, __METHODS, #location) };
        #private::submit!(#private::Declaration::Protocol(&__PROTOCOL));

        unsafe impl #runtime::ProtocolType for dyn #ident {
            const PROTOCOL: &'static #runtime::Protocol = &__PROTOCOL;
        }
    }
}

/// An adoption's check stops at the first missing method, so its message names the others too.
fn list_required(methods: &[Method]) -> String {
    let required = methods.iter().filter(|method| method.optional.is_none() && method.cfgs().is_empty());
    let names: Vec<_> = required.map(|method| format!("`{}`", method.ident().unraw())).collect();
    if names.len() > 1 { format!(" (in all it requires {})", names.join(", ")) } else { String::new() }
}

/// Makes `dyn Protocol` a type that `Id`, `Weak` and messages can hold.
fn object_type(ident: &Ident) -> TokenStream {
    let (runtime, private) = (runtime(), private());
    quote! {
        impl<__Any: #ident + ?::core::marker::Sized> #ident for #private::Conforming<__Any> {}

        unsafe impl #runtime::ObjectType for dyn #ident {
            type Ref<'a> = &'a Self;
            const CONSTRAINT: #private::Constraint = #private::conforming::<Self, {
                #[allow(unused_imports)]
                use #private::Lacks as _;
                #private::Probe::<dyn #ident>::IS_SYNC
            }>();

            #[inline(always)]
            unsafe fn __from_object(__object: &#runtime::AnyObject) -> &Self {
                unsafe { #private::Conforming::<Self>::of(__object) }
            }
        }

        unsafe impl #private::Referent for dyn #ident {
            type Passing = #private::AsObject;
        }

        unsafe impl<__Any: #ident + ?::core::marker::Sized> #private::AdoptedBy<__Any> for dyn #ident {}
        unsafe impl #runtime::Extends<dyn #ident> for dyn #ident {}
        unsafe impl #runtime::Extends<#runtime::AnyObject> for dyn #ident {}

        impl ::core::ops::Deref for dyn #ident {
            type Target = #runtime::AnyObject;

            #[inline]
            fn deref(&self) -> &#runtime::AnyObject {
                #runtime::Object::as_object(self)
            }
        }
    }
}
