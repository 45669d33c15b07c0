//! `#[objc_protocol] trait Name { .. }`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::{Attribute, Ident, ItemTrait, Path, TraitItem, Type, TypeParamBound, Visibility};

use super::members::Members;
use crate::attributes::runtime_name;
use crate::errors::Errors;
use crate::method::{Function, Method};
use crate::tokens::{leaves, our_visibility, private, private_at, runtime};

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
    members.methods.iter_mut().for_each(|method| method.box_future(&threading(&item)));
    emit(&name, &item, &members)
}

/// It goes by the spelling, since the trait's own signatures cannot ask about `dyn Protocol`.
fn threading(item: &ItemTrait) -> TokenStream {
    let private = private();
    if bounds(item).any(|path| ends_in(path, "Sync")) { quote!(#private::Shared) } else { quote!(#private::Open) }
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
    let our_vis = our_visibility(vis, Span::call_site());
    let (allow, threading) = (members.allow_deprecated(attrs), threading(item));
    let senders = members.methods.iter().map(|method| sender(method, allow.as_ref()));
    let (supertraits, functions) = (supertraits.iter(), &members.functions);
    let (protocol, object_type) = (protocol(name, item, &members.methods), object_type(ident));
    quote! {
        #(#attrs)*
        #vis trait #ident: #runtime::Object + #private::Adopts<#tag> #(+ #supertraits)* {
            #(#senders)*
            #(#functions)*
        }

        #[doc(hidden)]
        #[allow(missing_copy_implementations, missing_debug_implementations, non_camel_case_types, unreachable_pub)]
        #our_vis enum #tag {}

        #allow
        const _: () = {
            #protocol
            #object_type

            impl<__Local> #private::Tagged<__Local> for dyn #ident {
                type Tag = #tag;
                type Threading = #threading;
            }
        };
    }
}

/// The trait's function for a method, which sends the message, and the probe that types `msg_send!`.
fn sender(method: &Method, lints: Option<&Attribute>) -> TokenStream {
    let (runtime, private, result) = (runtime(), private(), &method.result);
    let (selector, (_, types), values) = (&method.selector.name, method.probe_arguments(), method.argument_values());
    let (send, returned) = match method.optional {
        Some(_) => (quote!(send_optional), quote!(::core::option::Option<#result>)),
        None => (quote!(send_typed), quote!(#result)),
    };
    let (receiver, condition) = if method.is_class_method() {
        (
            quote!(<Self as #runtime::ClassType>::class()),
            Some(quote!(Self: ::core::marker::Sized + #runtime::ClassType)),
        )
    } else {
        (quote!(#runtime::Object::as_object(self)), None)
    };
    let (head, hash, carriage) =
        (method.sender_head(&Visibility::Inherited, returned), method.selector.hash(), method.carriage(None));
    let probe = method.probe_head(&Visibility::Inherited, quote!(#private::Typed<#types, #result, #carriage>));
    let probe = probe.filter(|_| method.optional.is_none() && !method.is_class_method()).into_iter();
    let name_probe = method.name_probe(&Visibility::Inherited);
    quote! {
        #lints
        #name_probe

        #[inline]
        #[track_caller]
        #head #condition {
            static __SITE: #private::Site = #private::Site::new(#selector);
            #private::#send::<#hash, #carriage, _, _, _>(#receiver, &__SITE, #values)
        }

        #(#[inline(always)] #lints #probe { #private::Typed(::core::marker::PhantomData) })*
    }
}

fn bounds(item: &ItemTrait) -> impl Iterator<Item = &Path> {
    item.supertraits
        .iter()
        .filter_map(|bound| if let TypeParamBound::Trait(bound) = bound { Some(&bound.path) } else { None })
}

fn ends_in(path: &Path, name: &str) -> bool {
    path.segments.last().is_some_and(|last| last.ident == name)
}

fn adopted(item: &ItemTrait) -> impl Iterator<Item = &Path> {
    bounds(item).filter(|path| !ends_in(path, "Send") && !ends_in(path, "Sync"))
}

/// The protocol object, and what an adopting block is checked against.
fn protocol(name: &str, item: &ItemTrait, methods: &[Method]) -> TokenStream {
    let (runtime, private, ItemTrait { vis, ident, .. }) = (runtime(), private(), item);
    let vis = our_visibility(vis, Span::call_site());
    let (mut requirements, mut infos, mut required) = (Vec::new(), Vec::new(), Vec::new());
    let all_required = list_required(methods);
    for method in methods {
        let (cfgs, function, generics) = (
            method.cfgs(),
            Ident::new(&requirement_ident(method).to_string(), method.span),
            &method.function.signature.generics,
        );
        let (selector, carriage, written) = (&method.selector.name, method.carriage(None), method.types());
        let spell = |ty: &Type| if method.is_described { written.erased(ty) } else { ty.to_token_stream() };
        let (arguments, result) = (written.arguments.iter().copied().map(spell), spell(written.result));
        let generics = (!method.is_described).then_some(generics);
        let (is_class_method, is_required) = (method.is_class_method(), method.optional.is_none());
        // The parameter gives elided lifetimes something to bind to.
        requirements.push(quote! {
            #(#cfgs)*
            #[doc(hidden)]
            #vis const fn #function #generics(_: &()) -> #private::Requirement<(#(#arguments,)*), #result, #carriage> {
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
