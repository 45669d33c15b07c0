//! The pieces that a method expands to. A block puts together those that it needs.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Attribute, Ident, Signature, Type, Visibility, parse_quote};

use super::{Function, Method, Role};
use crate::attributes::{cfgs, select};
use crate::tokens::{detach, leaves, located_at, ours_at, peel, private, replace_self, runtime};

/// Attributes that are about calling the function, and so belong to the one that sends the message.
const FOR_CALLERS: [&str; 3] = ["doc", "deprecated", "must_use"];

pub const SCALARS: [&str; 13] =
    ["bool", "f32", "f64", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize"];

/// What a probe needs to be allowed. A block with many says it once.
pub fn probe_lints() -> TokenStream {
    quote!(#[allow(dead_code, deprecated, non_snake_case)])
}

impl Method {
    pub fn cfgs(&self) -> Vec<Attribute> {
        cfgs(&self.function.attributes)
    }

    /// The hidden function that holds the user's code.
    pub fn body_ident(&self) -> Ident {
        format_ident!("__objc_{}", self.ident().unraw(), span = self.span)
    }

    pub fn probe_ident(&self) -> Ident {
        self.selector.probe(self.is_class_method(), self.span)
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
    pub fn sender_signature(&self, result: impl ToTokens) -> TokenStream {
        let (Signature { ident: name, generics, .. }, receiver) =
            (&self.function.signature, (!self.is_class_method()).then(|| quote!(&self,)));
        let (conditions, parameters) =
            (&generics.where_clause, self.parameters.iter().map(|(name, ty)| quote!(#name: #ty)));
        quote_spanned!(self.span=> fn #name #generics(#receiver #(#parameters),*) -> #result #conditions)
    }

    /// The attributes and signature of the function that sends this message.
    pub fn sender_head(&self, visibility: &Visibility, result: impl ToTokens) -> TokenStream {
        let attributes = select(&self.function.attributes, &[&FOR_CALLERS[..], &["cfg", "allow"]].concat(), true);
        let signature = self.sender_signature(result);
        let safety = &self.function.signature.safety;
        quote!(#(#attributes)* #[allow(dead_code)] #visibility #safety #signature)
    }

    /// The body of that function.
    pub fn sender_body(&self, declaration: &TokenStream) -> TokenStream {
        let (arguments, body) = (self.argument_values(), self.body_ident());
        let receiver = if self.is_class_method() {
            let runtime = runtime();
            quote!(<__Class as #runtime::ClassType>::class())
        } else {
            quote!(self)
        };
        if self.is_unsafe() {
            quote!({ unsafe { #declaration.send_unsafe(#receiver, #arguments) } })
        } else {
            let hash = self.selector.hash();
            quote!({ #declaration.send_declared::<#hash, _, _, _>(#receiver, #arguments, <Self as __Bodies>::#body) })
        }
    }

    fn body_receiver(&self) -> TokenStream {
        let runtime = runtime();
        if self.is_class_method() { quote!(_: &'static #runtime::Class) } else { quote!(&self) }
    }

    /// The hidden body's signature, for the block's trait to declare.
    pub fn body_declaration(&self, class: &Type) -> TokenStream {
        let (cfgs, name, Signature { safety, generics, .. }) =
            (self.cfgs(), self.body_ident(), &self.function.signature);
        let (receiver, conditions) = (self.body_receiver(), &generics.where_clause);
        let (types, result) = (self.parameters.iter().map(|(_, ty)| ty), &self.result);
        let signature = quote!(#generics(#receiver #(, _: #types)*) -> #result #conditions);
        let signature = if self.names_self { replace_self(signature, class) } else { signature };
        quote!(#(#cfgs)* #safety fn #name #signature;)
    }

    /// The user's code, under the hidden name.
    pub fn body(&self) -> TokenStream {
        let Function { attributes, signature, body, .. } = &self.function;
        let mut signature = Signature { ident: self.body_ident(), ..signature.clone() };
        if self.is_class_method() && !self.takes_class {
            let receiver = self.body_receiver();
            signature.inputs.insert(0, parse_quote!(#receiver));
        }
        let inline = select(attributes, &["inline", "cold"], true).is_empty().then(|| quote!(#[inline]));
        let attributes = select(attributes, &FOR_CALLERS, false);
        let function = Function { attributes, visibility: Visibility::Inherited, signature, body: body.clone() };
        quote!(#inline #function)
    }

    /// The body as the runtime takes it. That of an `unsafe fn` is wrapped in a closure, which nothing can name and
    /// only an unsafe send reaches.
    fn body_as_value(&self, class: &Type) -> TokenStream {
        let (runtime, body) = (runtime(), self.body_ident());
        let body = quote_spanned!(self.span=> <__Class as __Bodies>::#body);
        if !self.is_unsafe() {
            return body;
        }
        let receiver = if self.is_class_method() { quote!(&'static #runtime::Class) } else { quote!(&#class) };
        let (names, types): (Vec<_>, Vec<_>) =
            self.parameters.iter().map(|(name, ty)| (name, self.detach(ty, class))).unzip();
        quote_spanned!(self.span=> |__this: #receiver, #(#names: #types),*| { let __body = #body; unsafe { __body(__this, #(#names),*) } })
    }

    /// The head of the hidden method that tells `msg_send!` and overrides this method's types. Safe sends do not know
    /// an `unsafe fn`. It goes under [`probe_lints`].
    pub fn probe_head(&self, visibility: &Visibility, route: TokenStream) -> Option<TokenStream> {
        let (cfgs, probe, generics) = (self.cfgs(), self.probe_ident(), &self.function.signature.generics);
        let conditions = &generics.where_clause;
        // The compiler shows the span from first token to last when two blocks define one selector.
        let span = ours_at(&self.selector.tokens);
        let (visibility, keyword) =
            (located_at(span, visibility), conditions.is_none().then(|| quote_spanned!(span=> where)));
        let head = quote_spanned!(span=> #visibility fn #probe #generics(&self) -> #route #conditions #keyword);
        (self.role != Role::Load && !self.is_unsafe()).then(|| quote!(#(#cfgs)* #[doc(hidden)] #head))
    }

    /// What the probe of a method with a body returns, and the expression for it.
    pub fn route(&self, class: &Type, declaration: &TokenStream) -> (TokenStream, TokenStream) {
        let (private, body, arguments, result) = (private(), self.body_ident(), self.argument_types(), &self.result);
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
                quote!(#declaration.known_route::<#arguments, _, _, _>(self, <Self as __Bodies>::#body)),
            )
        }
    }

    /// Whether an argument may be a borrow for `'static` that its spelling does not show, as behind an alias.
    fn may_hide_a_lifetime(&self) -> bool {
        let is_plain = |ty| match peel(ty) {
            Type::Reference(_) => true,
            Type::Path(ty) => ty.path.get_ident().is_some_and(|name| SCALARS.iter().any(|scalar| name == scalar)),
            _ => false,
        };
        !self.function.signature.generics.params.is_empty() || !self.parameters.iter().all(|(_, ty)| is_plain(ty))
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

    pub fn detach(&self, types: impl ToTokens, class: &Type) -> TokenStream {
        let generics = &self.function.signature.generics;
        if self.names_self || !generics.params.is_empty() {
            detach(types, class, generics)
        } else {
            types.into_token_stream()
        }
    }

    /// The statement that adds this method to its block's `__methods`.
    pub fn definition(&self, class: &Type, declaration: TokenStream) -> TokenStream {
        let (span, cfgs, private) = (self.ident().span(), self.cfgs(), private());
        let role = match self.role {
            Role::Instance => quote!(Instance),
            Role::Class => quote!(Class),
            Role::Load => quote!(Load),
            Role::Dealloc => quote!(Finalizer),
        };
        let body = self.body_as_value(class);
        // Inferring them is slow, but only then does the compiler refuse a hidden `'static` in our words.
        let types = if self.may_hide_a_lifetime() { quote!(_) } else { self.detach(self.argument_types(), class) };
        let add = quote_spanned!(span=> add::<#types, _, _, _>(#private::Role::#role, #declaration, #body));
        let safety = self.is_unsafe().then(|| quote!(#(#cfgs)* __methods.mark_unsafe();));
        let objc = self.is_objc.then(|| quote!(#(#cfgs)* unsafe { __methods.mark_objc() };));
        quote!(#(#cfgs)* __methods.#add; #safety #objc)
    }
}
