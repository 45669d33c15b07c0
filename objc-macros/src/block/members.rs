//! What all blocks have in common: sorting members into methods and others, registering them, checking overrides.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Attribute, Ident, ImplItem, ItemImpl, Type};

use crate::attributes::split_on_conditional;
use crate::errors::Errors;
use crate::method::{Function, MARKERS, Method, Role};
use crate::selector::Selector;
use crate::tokens::{private, private_at, runtime};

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
        if !item.generics.params.is_empty() {
            errors.push(&item.generics, "a class cannot be generic, so neither can its `impl` block");
        }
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
        let attributes =
            item.attrs.into_iter().map(|attribute| Attribute { style: syn::AttrStyle::Outer, ..attribute }).collect();
        Self { attributes, class: *item.self_ty, members }
    }

    pub fn requiring_bodies(mut self, errors: &mut Errors) -> Self {
        for method in self.members.methods.extract_if(.., |method| method.function.body.is_none()) {
            errors.push(&method.function.signature, "this method needs a body");
        }
        self
    }

    /// Each method that has a body, with the name of its static.
    pub fn declared(&self) -> impl Iterator<Item = (&Method, Ident)> {
        let with_bodies = self.members.methods.iter().filter(|method| method.function.body.is_some());
        with_bodies.enumerate().map(|(index, method)| (method, format_ident!("__METHOD_{index}")))
    }

    /// Hands the block to the runtime.
    pub fn submission(&self, category: Option<String>, protocol: Option<TokenStream>) -> TokenStream {
        let (private, class) = (private(), &self.class);
        let option = |value: Option<TokenStream>| {
            value.map_or(quote!(::core::option::Option::None), |v| quote!(::core::option::Option::Some(#v)))
        };
        let (category, protocol) = (option(category.map(ToTokens::into_token_stream)), option(protocol));
        let methods = self.declared().map(|(method, declaration)| {
            let cfgs = method.cfgs();
            quote!(#(#cfgs)* &#declaration)
        });
        quote!(#private::submit!(#private::MethodBlock::of::<#class>(#category, #protocol, &[#(#methods),*]));)
    }

    /// Puts the user's code in a private trait, for a block whose class may be another crate's. Returns that with the
    /// path through which to reach it.
    pub fn bodies_in_trait(&self) -> (TokenStream, TokenStream) {
        let Self { attributes, class, .. } = self;
        let (declarations, bodies): (Vec<_>, Vec<_>) = self
            .declared()
            .map(|(method, _)| (crate::tokens::replace_self(method.body_declaration(), class), method.body()))
            .unzip();
        let items = quote! {
            trait __Bodies { #(#declarations)* }
            #(#attributes)*
            impl __Bodies for #class { #(#bodies)* }
        };
        (items, quote!(<#class as __Bodies>))
    }

    /// A function that is never called, in which `check` can compare each method's probe on `__this` and `__parent`.
    pub fn compile_time_checks<'a>(
        &self,
        methods: impl Iterator<Item = &'a Method>,
        check: impl Fn(&Method) -> TokenStream,
    ) -> TokenStream {
        let (runtime, private, class) = (runtime(), private(), &self.class);
        let (fallbacks, checks): (Vec<_>, Vec<_>) = methods
            .map(|method| {
                let (cfgs, probe, check) = (method.cfgs(), method.probe_ident(), check(method));
                (
                    quote!(#(#cfgs)* fn #probe(&self) -> #private::Dynamic { #private::Dynamic }),
                    quote!(#(#cfgs)* { #check }),
                )
            })
            .unzip();
        quote! {
            #[allow(dead_code, non_snake_case)]
            fn __check(__this: &#class, __parent: &<#class as #private::Level>::Super) {
                trait __Undeclared { #(#fallbacks)* }
                impl __Undeclared for #runtime::AnyObject {}
                #(#checks)*
            }
        }
    }

    /// Checks each method against the one that it overrides. `owner` has the probes.
    pub fn override_checks(&self, owner: &TokenStream) -> TokenStream {
        let methods = self.members.methods.iter().filter(|method| method.is_sendable() && !method.is_unsafe());
        self.compile_time_checks(methods, |method| {
            let (span, probe) = (method.ident().span(), method.probe_ident());
            let (private, this, parent) = (private_at(span), quote!(__this), quote!(__parent));
            let (own, inherited) = (quote!(#owner::#probe(#this)), quote!(#parent.#probe()));
            let marker =
                method.overrides.as_ref().map(|_| quote_spanned!(span=> #private::require_override(&#inherited);));
            quote_spanned!(span=> #private::check_override(&#own, &#inherited); #marker)
        })
    }
}
