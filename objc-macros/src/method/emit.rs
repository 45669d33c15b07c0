//! The pieces that a method expands to. A block puts together those that it needs.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Attribute, Generics, Ident, Lifetime, Signature, Type, Visibility, parse_quote};

use super::lifetimes::{is_elided, lifetime, map_lifetimes, receiver_lifetime};
use super::{Function, Method, Role, SCALARS};
use crate::attributes::{cfgs, select};
use crate::tokens::{detach, has_macro, hoist, leaves, our_visibility, ours_at, peel, private, replace_self, runtime};

/// Attributes that are about calling the function, and so belong to the one that sends the message.
const FOR_CALLERS: [&str; 3] = ["doc", "deprecated", "must_use"];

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

    /// The carriage of its types, spelt out. `Self` is `class`.
    pub fn carriage(&self, class: Option<&Type>) -> TokenStream {
        let private = private();
        match class {
            _ if !self.is_described => quote!(#private::Encoded),
            Some(class) if self.names_self => replace_self(self.types().describe(), class),
            _ => self.types().describe(),
        }
    }

    /// The same inside its block's constant, which has [`carriage_alias`](Self::carriage_alias).
    pub fn named_carriage(&self) -> TokenStream {
        if !self.is_described {
            return self.carriage(None);
        }
        format_ident!("__Carriage{}{:x}", self.role as u8, self.selector.hash()).into_token_stream()
    }

    pub fn carriage_alias(&self, class: &Type) -> Option<TokenStream> {
        self.is_described.then(|| {
            let (name, carriage) = (self.named_carriage(), self.carriage(Some(class)));
            quote!(type #name = #carriage;)
        })
    }

    /// `&self`, with the name of its lifetime.
    fn self_parameter(&self) -> TokenStream {
        let name = receiver_lifetime(&self.function.signature);
        quote!(&#name self)
    }

    /// `fn name(receiver, a: A, b: B) -> result`, with plain parameters.
    pub fn sender_signature(&self, result: impl ToTokens) -> TokenStream {
        let (Signature { ident: name, generics, .. }, receiver) =
            (&self.function.signature, (!self.is_class_method()).then(|| self.self_parameter()).into_iter());
        let (conditions, parameters) =
            (&generics.where_clause, self.parameters.iter().map(|(name, ty)| quote!(#name: #ty)));
        quote_spanned!(self.span=> fn #name #generics(#(#receiver,)* #(#parameters),*) -> #result #conditions)
    }

    /// The attributes and signature of the function that sends this message.
    pub fn sender_head(&self, visibility: &Visibility, result: impl ToTokens) -> TokenStream {
        let attributes = select(&self.function.attributes, &[&FOR_CALLERS[..], &["cfg", "allow"]].concat(), true);
        let signature = self.sender_signature(result);
        let (visibility, span) = (our_visibility(visibility, self.span), self.span);
        let safety = self.is_unsafe().then(|| quote_spanned!(span=> unsafe));
        let end = self.function.signature.generics.where_clause.is_none().then(|| quote_spanned!(span=> where));
        quote!(#(#attributes)* #visibility #safety #signature #end)
    }

    /// The body of that function. A class method is sent to `Self`.
    pub fn sender_body(&self, declaration: &TokenStream) -> TokenStream {
        let (runtime, arguments, body, carriage) =
            (runtime(), self.argument_values(), self.body_ident(), self.named_carriage());
        let receiver =
            if self.is_class_method() { quote!(<Self as #runtime::ClassType>::class()) } else { quote!(self) };
        if self.is_unsafe() {
            quote!({ unsafe { #declaration.send_unsafe::<#carriage, _, _>(#receiver, #arguments) } })
        } else {
            let (hash, class) =
                (self.selector.hash(), if self.is_class_method() { quote!(__Class) } else { quote!(Self) });
            quote!({ #declaration.send_declared::<#hash, #carriage, _, _, _>(#receiver, #arguments, <#class as __Bodies>::#body) })
        }
    }

    fn body_receiver(&self) -> TokenStream {
        let runtime = runtime();
        if self.is_class_method() { quote!(_: &'static #runtime::Class) } else { self.self_parameter() }
    }

    /// The hidden functions' signatures, for the block's trait to declare.
    pub fn body_declaration(&self, class: &Type) -> TokenStream {
        let declare = |name: Ident, signature: &Signature| {
            let (cfgs, Signature { asyncness, safety, generics, output, .. }) = (self.cfgs(), signature);
            let (receiver, conditions) = (self.body_receiver(), &generics.where_clause);
            let types = self.parameters.iter().map(|(_, ty)| ty);
            let signature = quote!(#generics(#receiver #(, _: #types)*) #output #conditions);
            let signature = if self.names_self { replace_self(signature, class) } else { signature };
            quote!(#(#cfgs)* #asyncness #safety fn #name #signature;)
        };
        let coroutine = self.coroutine.as_ref().map(|code| declare(self.coroutine_ident(), &code.signature));
        [declare(self.body_ident(), &self.function.signature)].into_iter().chain(coroutine).collect()
    }

    /// The user's code, under the hidden names.
    pub fn body(&self) -> TokenStream {
        let hide = |ident: Ident, function: Function| {
            let Function { attributes, signature, body, .. } = function;
            let inline = select(&attributes, &["inline", "cold"], true).is_empty().then(|| quote!(#[inline]));
            let (attributes, signature) = (select(&attributes, &FOR_CALLERS, false), Signature { ident, ..signature });
            let function = Function { attributes, visibility: Visibility::Inherited, signature, body };
            quote!(#inline #function)
        };
        let coroutine = self.coroutine.clone().map(|code| hide(self.coroutine_ident(), code));
        [hide(self.body_ident(), self.with_receiver(self.function.clone()))].into_iter().chain(coroutine).collect()
    }

    /// The runtime passes a class method its class, whether or not it asks for that.
    pub(super) fn with_receiver(&self, mut function: Function) -> Function {
        if self.is_class_method() && !self.takes_class {
            let receiver = self.body_receiver();
            function.signature.inputs.insert(0, parse_quote!(#receiver));
        }
        function
    }

    /// The body as the runtime takes it. That of an `unsafe fn` is wrapped in a closure, which nothing can name and
    /// only an unsafe send reaches.
    fn body_as_value(&self, class: &Type) -> TokenStream {
        let (runtime, body) = (runtime(), self.body_ident());
        let body = quote_spanned!(self.span=> <__Class as __Bodies>::#body);
        if !self.is_unsafe() {
            return body;
        }
        // The carriage answers for a described method's lifetimes, which a closure could not relate.
        let forever = self.is_described.then(|| quote!('static));
        let receiver = if self.is_class_method() { quote!(&'static #runtime::Class) } else { quote!(&#forever #class) };
        let spell = |ty: &Type| if self.is_described { self.types().erased(ty) } else { ty.to_token_stream() };
        let (names, types): (Vec<_>, Vec<_>) =
            self.parameters.iter().map(|(name, ty)| (name, self.detach_tokens(spell(ty), class))).unzip();
        quote_spanned!(self.span=> |__this: #receiver, #(#names: #types),*| { let __body = #body; unsafe { __body(__this, #(#names),*) } })
    }

    /// The head of the hidden method that tells `msg_send!` and overrides this method's types. Safe sends do not know
    /// an `unsafe fn`.
    pub fn probe_head(&self, visibility: &Visibility, route: TokenStream) -> Option<TokenStream> {
        let (cfgs, probe, (generics, _), receiver) =
            (self.cfgs(), self.probe_ident(), self.probe_arguments(), self.self_parameter());
        let conditions = &generics.where_clause;
        // The compiler shows the span from first token to last when two blocks define one selector.
        let span = ours_at(&self.selector.tokens);
        let (visibility, keyword) =
            (our_visibility(visibility, span), conditions.is_none().then(|| quote_spanned!(span=> where)));
        let head = quote_spanned!(span=> #visibility fn #probe #generics(#receiver) -> #route #conditions #keyword);
        (self.role != Role::Load && !self.is_unsafe()).then(|| quote!(#(#cfgs)* #[doc(hidden)] #head))
    }

    /// The probe's generics and argument tuple. Elided lifetimes would all be the receiver's there, which is harmless
    /// only for those that can be shortened.
    pub fn probe_arguments(&self) -> (Generics, TokenStream) {
        let mut generics = self.function.signature.generics.clone();
        if !self.is_described {
            return (generics, self.argument_types());
        }
        let mut name_anew = |own: &mut Lifetime| {
            if is_elided(own) {
                *own = lifetime(&format!("'__{}", generics.params.len()));
                generics.params.push(parse_quote!(#own));
            }
        };
        let types: Vec<_> = self.parameters.iter().map(|(_, ty)| map_lifetimes(ty, &mut name_anew)).collect();
        (generics, quote!((#(#types,)*)))
    }

    /// What the probe of a method with a body returns, and the expression for it.
    pub fn route(&self, class: &Type, declaration: &TokenStream, carriage: TokenStream) -> (TokenStream, TokenStream) {
        let (private, body, (_, arguments), result) =
            (private(), self.body_ident(), self.probe_arguments(), &self.result);
        let types_only = |route| {
            (
                quote!(#private::#route<#arguments, #result, #carriage>),
                quote!(#private::#route(::core::marker::PhantomData)),
            )
        };
        if self.role != Role::Instance {
            types_only(quote!(Typed))
        } else if self.selector.is_init() && self.coroutine.is_none() && self.returns_instance_of(class) {
            types_only(quote!(Initializer))
        } else {
            let name = receiver_lifetime(&self.function.signature);
            (
                quote!(#private::Known<&#name #class, #arguments, #result, #carriage>),
                quote!(#declaration.known_route::<#arguments, _, _, _, _>(self, <Self as __Bodies>::#body)),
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

    /// The argument tuple, the result and how that travels, for naming outside the function.
    pub fn detached_types(&self, class: &Type) -> TokenStream {
        let arguments = self.parameters.iter().map(|(_, ty)| self.detach(ty, class));
        let (private, result, carriage) = (private(), self.detach(&self.result, class), self.named_carriage());
        let travels = if self.is_described { quote!(#private::Travels<#carriage>) } else { carriage };
        quote!((#(#arguments,)*), #result, #travels)
    }

    /// One of its types, for an expression outside the function.
    pub fn detach(&self, ty: &Type, class: &Type) -> TokenStream {
        if has_macro(ty) { self.hoisted(ty).0 } else { self.detach_tokens(ty, class) }
    }

    /// A type with a macro in it, as another name for it and the items that define that where `Self` is the class.
    pub fn hoisted(&self, ty: &Type) -> (TokenStream, TokenStream) {
        let mut all = self.parameters.iter().map(|(_, ty)| ty).chain([&self.result]);
        let index = all.position(|own| std::ptr::eq(own, ty)).unwrap_or_default();
        let name = format_ident!("__Type{}{:x}_{index}", self.role as u8, self.selector.hash());
        let (cfgs, erased) = (self.cfgs(), self.types().erased(ty));
        hoist(&name, quote!(__Class), erased, &cfgs)
    }

    pub fn detach_tokens(&self, ty: impl ToTokens, class: &Type) -> TokenStream {
        let generics = &self.function.signature.generics;
        if self.names_self || !generics.params.is_empty() {
            detach(ty, class, generics)
        } else {
            ty.into_token_stream()
        }
    }

    /// Compiles if the body takes any lifetimes that its types allow. It might otherwise assume more, from a bound that
    /// is implied by how a type is spelt and is gone once that is resolved.
    fn generality_check(&self, class: &Type) -> TokenStream {
        let (runtime, body, (binder, receiver, _)) = (runtime(), self.body_ident(), self.types().for_any_lifetimes());
        let receiver =
            if self.is_class_method() { quote!(&'static #runtime::Class) } else { quote!(&#receiver __Class) };
        let (names, types): (Vec<_>, Vec<_>) =
            self.parameters.iter().map(|(name, ty)| (name, replace_self(ty, class))).unzip();
        let safety = self.is_unsafe().then(|| quote!(unsafe));
        quote!(let _: #binder fn(#receiver #(, #types)*) = |__this #(, #names)*| #safety { _ = <__Class as __Bodies>::#body(__this #(, #names)*) };)
    }

    /// The statement that adds this method to its block's `__methods`.
    pub fn definition(&self, class: &Type, declaration: TokenStream) -> TokenStream {
        let (span, cfgs, private) = (self.ident().span(), self.cfgs(), private());
        let role = match self.role {
            Role::Instance => quote!(Instance),
            Role::Class => quote!(Class),
            Role::Load => quote!(Load),
            Role::Constructed => quote!(Constructed),
            Role::Dealloc => quote!(Finalizer),
        };
        let body = self.body_as_value(class);
        let arguments = self.parameters.iter().map(|(_, ty)| self.detach(ty, class));
        let add = if self.is_described {
            let carriage = self.named_carriage();
            let add = quote_spanned!(span=> add_carried::<(#(#arguments,)*), #carriage, _, _>(#private::Role::#role, #declaration, #body));
            let check = self.generality_check(class);
            quote!({ #check unsafe { __methods.#add } })
        } else {
            // Inferring them is slow, but only then does the compiler refuse a hidden `'static` in our words.
            let types = if self.may_hide_a_lifetime() { quote!(_) } else { quote!((#(#arguments,)*)) };
            let add = quote_spanned!(span=> add::<#types, _, _, _>(#private::Role::#role, #declaration, #body));
            quote!(__methods.#add)
        };
        let safety = self.is_unsafe().then(|| quote!(#(#cfgs)* __methods.mark_unsafe();));
        let objc = self.is_objc.then(|| quote!(#(#cfgs)* unsafe { __methods.mark_objc() };));
        quote!(#(#cfgs)* #add; #safety #objc)
    }
}
