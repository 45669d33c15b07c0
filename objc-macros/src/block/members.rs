//! What all blocks have in common: sorting members into methods and others, registering them, checking overrides.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, Ident, ImplItem, ItemImpl, Type};

use crate::attributes::{allow_expected, select, split_on_conditional};
use crate::errors::Errors;
use crate::method::{Function, MARKERS, Method, Role};
use crate::selector::Selector;
use crate::tokens::{after, located_at, ours_at, private, replace_self, runtime};

#[derive(Default)]
pub struct Members {
    pub methods: Vec<Method>,
    /// Unmarked functions.
    pub functions: Vec<Function>,
    /// Methods with a mistake, as plain functions.
    pub mistaken: Vec<Function>,
    pub others: Vec<TokenStream>,
}

impl Members {
    pub fn add(&mut self, function: Function, errors: &mut Errors) {
        for attributes in split_on_conditional(&function.attributes, &MARKERS) {
            let function = Function { attributes, ..function.clone() };
            if !function.is_marked() {
                self.functions.push(function);
                continue;
            }
            match Method::read(function.clone(), errors).filter(|method| self.is_new(method, errors)) {
                Some(mut method) => {
                    if method.role == Role::Dealloc {
                        method.selector = Selector { name: "dealloc".into(), tokens: method.ident().to_token_stream() };
                    }
                    self.methods.push(method);
                }
                None => self.mistaken.push(function.unmarked()),
            }
        }
    }

    /// Conditional methods are left to the compiler, which sees two hidden methods of one name.
    fn is_new(&self, method: &Method, errors: &mut Errors) -> bool {
        let is_same = |other: &&Method| {
            other.role == method.role && (method.role == Role::Dealloc || other.selector.name == method.selector.name)
        };
        let twin =
            self.methods.iter().filter(|other| other.cfgs().is_empty() && method.cfgs().is_empty()).find(is_same);
        if let Some(twin) = twin {
            let (name, twin) = (&twin.selector.name, twin.ident());
            errors.push(
                &method.selector.tokens,
                format!("`{name}` is already the selector of `{twin}`; give one of them another"),
            );
        }
        twin.is_none()
    }

    /// Turns the methods for which `mistake` has something to say into plain functions.
    pub fn reject(&mut self, errors: &mut Errors, mistake: impl Fn(&Method) -> Option<(TokenStream, &'static str)>) {
        let is_mistaken = |method: &mut Method| mistake(method).map(|(at, message)| errors.push(at, message)).is_some();
        self.mistaken.extend(self.methods.extract_if(.., is_mistaken).map(|method| method.function.unmarked()));
    }
}

pub struct ImplBlock {
    pub attributes: Vec<Attribute>,
    pub class: Type,
    pub members: Members,
}

impl ImplBlock {
    pub fn read(item: ItemImpl, errors: &mut Errors) -> Self {
        errors.ok(item.modifiers.require_empty());
        let mut members = Members::default();
        for item in item.items {
            match item {
                ImplItem::Fn(item) => {
                    errors.ok(item.modifiers.require_empty());
                    members.add(
                        Function {
                            attributes: item.attrs,
                            visibility: item.vis,
                            signature: item.sig,
                            body: Some(item.block),
                        },
                        errors,
                    );
                }
                ImplItem::Verbatim(tokens) => match syn::parse2::<syn::ForeignItemFn>(tokens.clone()) {
                    Ok(item) => members.add(
                        Function { attributes: item.attrs, visibility: item.vis, signature: item.sig, body: None },
                        errors,
                    ),
                    Err(_) => members.others.push(tokens),
                },
                other => members.others.push(other.into_token_stream()),
            }
        }
        members.reject(errors, |method| {
            Some((
                method.optional.as_ref()?.to_token_stream(),
                "`#[objc_optional]` goes on a method of a protocol's trait",
            ))
        });
        let mut attributes: Vec<_> =
            item.attrs.into_iter().map(|attribute| Attribute { style: syn::AttrStyle::Outer, ..attribute }).collect();
        allow_expected(&mut attributes);
        Self { attributes, class: *item.self_ty, members }
    }

    pub fn requiring_bodies(mut self, errors: &mut Errors) -> Self {
        for method in self.members.methods.extract_if(.., |method| method.function.body.is_none()) {
            errors.push(
                &method.function.signature,
                "this method needs a body; to declare a compiled one, mark the block `#[objc_class(unsafe(foreign))]`",
            );
        }
        self
    }

    /// Each method that has a body, with the name of its static.
    pub fn declared(&self) -> impl Iterator<Item = (&Method, Ident)> {
        let with_bodies = self.members.methods.iter().filter(|method| method.function.body.is_some());
        with_bodies
            .enumerate()
            .map(|(index, method)| (method, format_ident!("__METHOD_{index}", span = ours_at(method.ident()))))
    }

    /// What every block has: the user's code, a static for each method, and their submission to the runtime.
    /// `requirement` finds a method in the adopted `protocol`.
    pub fn registration(
        &self,
        category: Option<String>,
        protocol: Option<TokenStream>,
        requirement: impl Fn(&Method) -> Option<TokenStream>,
    ) -> TokenStream {
        let (private, class, bodies) = (private(), &self.class, self.bodies());
        let option = |value: Option<TokenStream>| {
            value.map_or(quote!(::core::option::Option::None), |v| quote!(::core::option::Option::Some(#v)))
        };
        let (category, protocol) = (option(category.map(ToTokens::into_token_stream)), option(protocol));
        let (declarations, methods): (Vec<_>, Vec<_>) = self
            .declared()
            .map(|(method, name)| {
                let cfgs = method.cfgs();
                (method.declaration(class, &name, requirement(method)), quote!(#(#cfgs)* &#name))
            })
            .unzip();
        let checked_class = after(quote!(#private::check_class::<#class>();), class);
        quote! {
            #[allow(deprecated)]
            type __Class = #checked_class;
            #bodies
            #(#declarations)*
            #private::submit!(#private::MethodBlock::of::<__Class>(#category, #protocol, &[#(#methods),*]));
        }
    }

    /// The user's code goes in a trait that only this block can name, so that nothing else runs it without a send.
    fn bodies(&self) -> TokenStream {
        let (attributes, class) = (select(&self.attributes, &["doc"], false), &self.class);
        let (declarations, bodies): (Vec<_>, Vec<_>) =
            self.declared().map(|(method, _)| (replace_self(method.body_declaration(), class), method.body())).unzip();
        quote! {
            #[allow(dead_code, deprecated, non_snake_case, clippy::all, clippy::pedantic)]
            trait __Bodies { #(#declarations)* }
            #(#attributes)*
            impl __Bodies for #class { #(#bodies)* }
        }
    }

    /// A function that is never called, in which each check can call its method's probe on `__this` and `__parent`.
    pub fn compile_time_checks<'a>(&self, checks: impl Iterator<Item = (&'a Method, TokenStream)>) -> TokenStream {
        let (runtime, private) = (runtime(), private());
        let (fallbacks, checks): (Vec<_>, Vec<_>) = checks
            .map(|(method, check)| {
                let (cfgs, probe) = (method.cfgs(), method.probe_ident());
                (
                    quote!(#(#cfgs)* fn #probe(&self) -> #private::Dynamic { #private::Dynamic }),
                    quote!(#(#cfgs)* { #check }),
                )
            })
            .unzip();
        quote! {
            #[allow(dead_code, deprecated, non_snake_case)]
            fn __check(__this: &__Class, __parent: &<__Class as #private::Level>::Super) {
                trait __Undeclared { #(#fallbacks)* }
                impl __Undeclared for #runtime::AnyObject {}
                #(#checks)*
            }
        }
    }

    /// Checks each method against the one that it overrides.
    pub fn override_checks(&self) -> TokenStream {
        let methods = self.declared().filter(|(method, _)| method.is_sendable() && !method.is_unsafe());
        self.compile_time_checks(methods.map(|(method, declaration)| {
            let (private, probe, types) = (private(), method.probe_ident(), method.detached_types(&self.class));
            let inherited = located_at(method.ident().span(), quote!(&__parent.#probe()));
            let marker = method.overrides.as_ref().map(|_| quote!(#private::require_override(#inherited);));
            (method, quote!(#declaration::check_override::<#types>(#inherited); #marker))
        }))
    }
}
