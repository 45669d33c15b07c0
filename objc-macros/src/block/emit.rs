//! What every `impl` block expands to: its checks, its bodies, and their submission to the runtime.
//!
//! `cargo check` pays for each function, closure and constant, so what can be shared by a block's methods is.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{Attribute, Index, Type};

use super::ImplBlock;
use crate::attributes::select;
use crate::method::lifetimes::{borrows, ties};
use crate::method::{Method, Role};
use crate::tokens::{after, has_macro, private, runtime};

/// A statement that calls a hidden method on the class or its superclass, and what stands in where there is none.
pub struct Check {
    pub cfgs: Vec<Attribute>,
    pub fallback: TokenStream,
    pub body: TokenStream,
}

impl Method {
    /// A check that calls the method's probe.
    pub fn check(&self, body: TokenStream) -> Check {
        let (private, probe) = (private(), self.probe_ident());
        Check { cfgs: self.cfgs(), fallback: quote!(fn #probe(&self) -> #private::Dynamic;), body }
    }
}

impl ImplBlock {
    pub fn with_bodies(&self) -> impl Iterator<Item = &Method> + Clone {
        self.members.methods.iter().filter(|method| method.function.body.is_some())
    }

    /// Each method that has a body, with its place in the block's static.
    pub fn declared(&self) -> impl Iterator<Item = (&Method, TokenStream)> {
        let places = (0..).map(Index::from).map(|index| quote!(__METHODS.#index));
        self.with_bodies().zip(places)
    }

    /// All but the senders and probes of a class's own block, or of a category.
    pub fn registration(&self, category: Option<String>) -> TokenStream {
        let private = private();
        let declaration = quote!(#private::MethodDeclaration);
        let types = self.with_bodies().map(|_| &declaration);
        let selectors = self.with_bodies().map(|method| &method.selector.name);
        let definitions = self.declared().map(|(method, place)| method.definition(&self.class, quote!(&#place)));
        let submission = self.submission(category, None, definitions.collect());
        let (aliases, overrides) = (self.checked_aliases(TokenStream::new()), self.override_checks());
        quote! {
            #aliases
            static __METHODS: __Checked<(#(#types,)*)> = (#(#declaration::new(#selectors),)*);
            #submission
            #overrides
        }
    }

    /// `__Class`, which is there if the block's type is a class, and `__Checked<T>`, which is `T` if messages can also
    /// carry the methods' types and `more` compiles.
    pub fn checked_aliases(&self, more: TokenStream) -> TokenStream {
        let (private, class, types) = (private(), &self.class, self.type_checks());
        let checked_class = after(quote!(#private::check_class::<#class>();), class);
        let checked = after(quote!(#private::check_class::<__Class>(); #types #more), quote!(__Type));
        let allow = self.allow_deprecated();
        let carriages = self.with_bodies().filter_map(|method| {
            let (cfgs, alias) = (method.cfgs(), method.carriage_alias(class)?);
            Some(quote!(#(#cfgs)* #allow #alias))
        });
        let hoisted = self.with_bodies().flat_map(|method| {
            let types = method.parameters.iter().map(|(_, ty)| ty).chain([&method.result]);
            types.filter(|ty| has_macro(ty)).map(|ty| method.hoisted(ty).1)
        });
        quote! {
            #allow type __Class = #checked_class;
            #allow type __Checked<__Type> = #checked;
            #(#carriages)*
            #(#hoisted)*
        }
    }

    /// Each type is checked once, as a result if it is one, since that asks more of it.
    fn type_checks(&self) -> TokenStream {
        let (private, mut seen) = (private(), HashSet::new());
        let results = self.with_bodies().map(|method| (method, &method.result, true));
        let arguments =
            self.with_bodies().flat_map(|method| method.parameters.iter().map(move |(_, ty)| (method, ty, false)));
        let check = |(method, ty, is_result): (&Method, _, bool)| {
            let ((function, is_needed), cfgs) = (self.type_check(method, ty, is_result)?, method.cfgs());
            let ty = method.detach(ty, &self.class);
            let is_new = seen.insert(quote!(#(#cfgs)* #ty #function).to_string());
            is_new.then(|| quote!(#(#cfgs)* #private::#function::<#is_needed, #is_result, #ty>();))
        };
        results.chain(arguments).filter_map(check).collect()
    }

    /// The function that checks the type, and a constant that says whether it must.
    fn type_check(&self, method: &Method, ty: &Type, is_result: bool) -> Option<(TokenStream, TokenStream)> {
        let types = method.types();
        if method.is_accessor || method.is_objc {
            return Some((quote!(check_dynamic_type), quote!(true)));
        }
        if !method.is_described {
            let is_unseen =
                !types.can_be_described() || !ties(types.signature, &types.arguments, types.result).is_empty();
            return Some((if is_unseen { quote!(check_unseen_type) } else { quote!(check_type) }, quote!(true)));
        }
        let is_lent =
            if is_result { !borrows(ty, types.signature).is_empty() } else { types.borrows_more_than_encode(ty) };
        (!is_lent).then(|| (quote!(check_type), method.detach_tokens(types.is_encode(ty), &self.class)))
    }

    /// The user's code, and the record that leads the runtime to it.
    pub fn submission(
        &self,
        category: Option<String>,
        protocol: Option<TokenStream>,
        definitions: TokenStream,
    ) -> TokenStream {
        let (private, bodies, reports) = (private(), self.bodies(), self.reports());
        let option = |value: Option<TokenStream>| {
            value.map_or(quote!(::core::option::Option::None), |v| quote!(::core::option::Option::Some(#v)))
        };
        let (category, protocol) = (option(category.map(ToTokens::into_token_stream)), option(protocol));
        let has_load = self.with_bodies().any(|method| method.role == Role::Load);
        let allow = self.allow_deprecated();
        quote! {
            #bodies
            #allow
            fn __define(__methods: &mut __Checked<#private::Definitions>) { #definitions #reports }
            #private::submit!(#private::MethodBlock::of::<__Class>(#category, #protocol, #has_load, __define));
        }
    }

    /// The user's code goes in a trait that only this block can name, so that nothing else runs it without a send.
    fn bodies(&self) -> TokenStream {
        let (attributes, class) = (select(&self.attributes, &["doc"], false), &self.class);
        let declarations = self.with_bodies().map(|method| method.body_declaration(class));
        let bodies = self.with_bodies().map(Method::body);
        let (allow, bound) = (self.allow_deprecated(), self.bound_for_macros());
        quote! {
            #allow
            #[allow(clippy::all, clippy::pedantic)]
            trait __Bodies #bound { #(#declarations)* }
            #(#attributes)*
            impl __Bodies for #class { #(#bodies)* }
        }
    }

    /// What a trait of ours needs of `Self`, if a macro among the methods' types may name that.
    pub fn bound_for_macros(&self) -> Option<TokenStream> {
        let runtime = runtime();
        self.with_bodies().any(Method::has_macro).then(|| quote!(: #runtime::ClassType))
    }

    /// A function that is never called, in which each check can call its method's probe on `__this` and `__parent`.
    /// Its condition, which the binder lets be false, stands in for a fallback that has a body for each probe, and
    /// its `return` spares the checks from the borrow checker.
    pub fn compile_time_checks(&self, checks: impl Iterator<Item = Check>) -> TokenStream {
        let (runtime, private) = (runtime(), private());
        let (fallbacks, checks): (Vec<_>, Vec<_>) = checks
            .map(|Check { cfgs, fallback, body }| (quote!(#(#cfgs)* #fallback), quote!(#(#cfgs)* { #body })))
            .unzip();
        let allow = self.allow_deprecated();
        quote! {
            #allow
            #[allow(unreachable_code)]
            const _: () = {
                trait __Undeclared { #(#fallbacks)* }
                fn __check(__this: &__Class, __parent: &<__Class as #private::DeclaredClass>::Super)
                where
                    for<'__never> #runtime::AnyObject: __Undeclared,
                {
                    return;
                    #(#checks)*
                }
            };
        }
    }

    /// Checks each method against the one that it overrides.
    fn override_checks(&self) -> TokenStream {
        let private = private();
        let methods = self.with_bodies().filter(|method| method.is_sendable() && !method.is_unsafe());
        let overrides = methods.map(|method| {
            let (probe, types) = (method.probe_ident(), method.detached_types(&self.class));
            let inherited = quote_spanned!(method.span=> &__parent.#probe());
            let marker = method.overrides.as_ref().map(|_| quote!(#private::require_override(#inherited);));
            method.check(quote!(#private::check_override::<#types>(#inherited); #marker))
        });
        self.compile_time_checks(overrides.chain(self.namesake_checks()))
    }
}
