//! The pieces that a method expands to. A block puts together those that it needs.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Attribute, Ident, Type, Visibility, parse_quote};

use super::{Function, Method, Role};
use crate::attributes::{cfgs, select};
use crate::tokens::{after, forget_lifetimes, leaves, located_at, ours_at, private, replace_self, runtime};

/// Attributes that are about calling the function, and so belong to the one that sends the message.
const FOR_CALLERS: [&str; 3] = ["doc", "deprecated", "must_use"];

impl Method {
    pub fn cfgs(&self) -> Vec<Attribute> {
        cfgs(&self.function.attributes)
    }

    /// The hidden function that holds the user's code.
    pub fn body_ident(&self) -> Ident {
        format_ident!("__objc_{}", self.ident().unraw(), span = ours_at(self.ident()))
    }

    pub fn probe_ident(&self) -> Ident {
        self.selector.probe(self.is_class_method(), ours_at(self.ident()))
    }

    pub fn argument_types(&self) -> TokenStream {
        let types = self.parameters.iter().map(|(_, ty)| ty);
        quote!((#(#types,)*))
    }

    pub fn argument_values(&self) -> TokenStream {
        let names = self.parameters.iter().map(|(name, _)| name);
        quote!((#(#names,)*))
    }

    /// `fn name(receiver, a: A, b: B) -> result`, with plain parameters.
    pub fn signature_with(&self, name: &Ident, receiver: Option<TokenStream>, result: impl ToTokens) -> TokenStream {
        let (generics, receiver) = (&self.function.signature.generics, receiver.into_iter());
        let (conditions, parameters) =
            (&generics.where_clause, self.parameters.iter().map(|(name, ty)| quote!(#name: #ty)));
        quote_spanned!(ours_at(name)=> fn #name #generics(#(#receiver,)* #(#parameters),*) -> #result #conditions)
    }

    /// The attributes and signature of the function that sends this message.
    pub fn sender_head(&self, visibility: &Visibility, result: impl ToTokens) -> TokenStream {
        let attributes = select(&self.function.attributes, &[&FOR_CALLERS[..], &["cfg", "allow"]].concat(), true);
        let attributes =
            attributes.into_iter().map(|attribute| Attribute { style: syn::AttrStyle::Outer, ..attribute });
        let signature = self.signature_with(self.ident(), (!self.is_class_method()).then(|| quote!(&self)), result);
        let safety = &self.function.signature.safety;
        quote!(#(#attributes)* #[allow(dead_code, clippy::unused_unit)] #visibility #safety #signature)
    }

    /// The body of that function.
    pub fn sender_body(&self, declaration: &Ident) -> TokenStream {
        let (runtime, arguments, call) = (runtime(), self.argument_values(), self.call_of_body());
        let receiver =
            if self.is_class_method() { quote!(<__Class as #runtime::ClassType>::class()) } else { quote!(self) };
        if self.is_unsafe() {
            quote!({ unsafe { #declaration::send_unsafe(&#declaration, #receiver, #arguments) } })
        } else {
            let (private, hash) = (private(), self.selector.hash());
            quote!({ #declaration::send(&#declaration, #private::Spelling::<#hash>, #receiver, #arguments, #call) })
        }
    }

    /// A closure that runs the user's code, given the receiver and the tuple of arguments.
    fn call_of_body(&self) -> TokenStream {
        let (body, tuple) = (self.body_ident(), self.argument_values());
        let names = self.parameters.iter().map(|(name, _)| name);
        quote!(|__this, #tuple| <Self as __Bodies>::#body(__this, #(#names),*))
    }

    fn body_receiver(&self) -> TokenStream {
        let runtime = runtime();
        if self.is_class_method() { quote!(__class: &'static #runtime::Class) } else { quote!(&self) }
    }

    /// The hidden body's signature, for the block's trait to declare.
    pub fn body_declaration(&self) -> TokenStream {
        let (cfgs, safety) = (self.cfgs(), &self.function.signature.safety);
        let signature = self.signature_with(&self.body_ident(), Some(self.body_receiver()), &self.result);
        quote!(#(#cfgs)* #safety #signature;)
    }

    /// The user's code, under the hidden name.
    pub fn body(&self) -> TokenStream {
        let runtime = runtime();
        let mut function = Function { visibility: Visibility::Inherited, ..self.function.clone() };
        function.attributes = select(&function.attributes, &FOR_CALLERS, false);
        if select(&function.attributes, &["inline", "cold"], true).is_empty() {
            function.attributes.push(parse_quote!(#[inline]));
        }
        function
            .attributes
            .push(parse_quote!(#[allow(non_snake_case, clippy::unused_self, clippy::unnecessary_wraps)]));
        function.signature.ident = self.body_ident();
        if self.is_class_method() && !self.takes_class {
            function.signature.inputs.insert(0, parse_quote!(_: &'static #runtime::Class));
        }
        function.into_token_stream()
    }

    /// The body as the runtime takes it. That of an `unsafe fn` is wrapped in a closure, which nothing can name and only
    /// an unsafe send reaches.
    fn body_as_value(&self, class: &Type) -> TokenStream {
        let (runtime, body) = (runtime(), self.body_ident());
        let body = quote!(<#class as __Bodies>::#body);
        if !self.is_unsafe() {
            return body;
        }
        let receiver = if self.is_class_method() { quote!(&'static #runtime::Class) } else { quote!(&#class) };
        let (names, types): (Vec<_>, Vec<_>) =
            self.parameters.iter().map(|(name, ty)| (name, self.detach(ty, class))).unzip();
        quote!(|__this: #receiver, #(#names: #types),*| { let __body = #body; unsafe { __body(__this, #(#names),*) } })
    }

    /// The head of the hidden method that tells `msg_send!` and overrides this method's types. Safe sends do not know
    /// an `unsafe fn`.
    pub fn probe_head(&self, visibility: &Visibility, route: TokenStream) -> Option<TokenStream> {
        let (cfgs, probe, generics) = (self.cfgs(), self.probe_ident(), &self.function.signature.generics);
        let conditions = &generics.where_clause;
        // The compiler shows the span from first token to last when two blocks define one selector.
        let span = ours_at(&self.selector.tokens);
        let (visibility, keyword) =
            (located_at(span, visibility), conditions.is_none().then(|| quote_spanned!(span=> where)));
        let head = quote_spanned!(span=> #visibility fn #probe #generics(&self) -> #route #conditions #keyword);
        (self.role != Role::Load && !self.is_unsafe())
            .then(|| quote!(#(#cfgs)* #[doc(hidden)] #[allow(dead_code, deprecated, non_snake_case)] #head))
    }

    /// What the probe of a method with a body returns, and the expression for it.
    pub fn route(&self, class: &Type, declaration: &Ident) -> (TokenStream, TokenStream) {
        let (private, call, arguments, result) = (private(), self.call_of_body(), self.argument_types(), &self.result);
        let types_only = |route| {
            (quote!(#private::#route<#arguments, #result>), quote!(#private::#route(::core::marker::PhantomData)))
        };
        if self.role != Role::Instance {
            types_only(quote!(Typed))
        } else if self.selector.is_init() && self.returns_instance_of(class) {
            types_only(quote!(Initializer))
        } else {
            (
                quote!(#private::Known<&#class, #arguments, #result>),
                quote!(#private::Known::new(self, &#declaration, #call)),
            )
        }
    }

    fn returns_instance_of(&self, class: &Type) -> bool {
        let words = |ty| {
            leaves(ty).into_iter().filter(|t| matches!(t, proc_macro2::TokenTree::Ident(_))).map(|t| t.to_string())
        };
        let (class, result): (_, Vec<_>) = (words(class).next_back(), words(&self.result).collect());
        let is_plain = result.iter().all(|word| !matches!(&**word, "Result" | "Vec" | "Box"));
        is_plain
            && result.iter().any(|word| word == "Id")
            && result.last().is_some_and(|last| last == "Self" || Some(last) == class.as_ref())
    }

    /// The argument tuple and the result, for naming outside the function.
    pub fn detached_types(&self, class: &Type) -> TokenStream {
        let (arguments, result) = (self.argument_types(), &self.result);
        self.detach(quote!(#arguments, #result), class)
    }

    fn detach(&self, types: impl ToTokens, class: &Type) -> TokenStream {
        replace_self(forget_lifetimes(types, &self.function.signature.generics), class)
    }

    /// Whether messages can carry each of the method's types, with the error on that type.
    fn type_checks(&self, class: &Type) -> TokenStream {
        let private = private();
        let arguments = self.parameters.iter().map(|(_, ty)| self.detach(ty, class));
        let result = self.detach(&self.result, class);
        quote! {
            #private::check_class::<__Class>();
            #(#private::check_argument::<#arguments>();)*
            #private::check_result::<#result>();
        }
    }

    /// The static that registers this method, and a type of the same name: the static's, once the method's types have
    /// been checked. `requirement` is its counterpart in a protocol, which names it.
    pub fn declaration(&self, class: &Type, declaration: &Ident, requirement: Option<TokenStream>) -> TokenStream {
        let (span, body, selector) = (self.ident().span(), self.body_as_value(class), &self.selector.name);
        let (cfgs, private, mut checks) = (self.cfgs(), private(), self.type_checks(class));
        let role = match self.role {
            Role::Instance => None,
            Role::Class => Some(quote!(.on_class())),
            Role::Load => Some(quote!(.on_load())),
            Role::Dealloc => Some(quote!(.on_dealloc())),
        };
        let body = located_at(span, quote!(&#body));
        let new = match requirement {
            Some(requirement) => {
                let types = self.detached_types(class);
                let required = quote_spanned!(ours_at(self.ident())=> &#requirement);
                checks.extend(quote!(#private::check_requirement::<#types>(#required);));
                quote_spanned!(span=> #declaration::meeting(#requirement, #body))
            }
            None => quote_spanned!(span=> #declaration::new(#selector, #body)),
        };
        let safety = self.is_unsafe().then(|| quote!(.only_for_unsafe_senders()));
        let mut value = quote!(#new #role #safety);
        if self.is_compiled {
            value = quote!({ let __declaration = #value; unsafe { __declaration.of_compiled() } });
        }
        let checked = after(checks, quote!(#private::MethodDeclaration));
        quote! {
            #(#cfgs)* #[allow(deprecated, non_camel_case_types)] type #declaration = #checked;
            #(#cfgs)* #[allow(deprecated)] static #declaration: #private::MethodDeclaration = #value;
        }
    }
}
