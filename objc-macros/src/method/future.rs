//! `async fn`, as a method that retains its receiver and returns a boxed future.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{FnArg, Ident, ReturnType, parse_quote};

use super::{Function, Method};
use crate::attributes::select;
use crate::tokens::{private, runtime};

impl Method {
    /// Turns an `async fn` into the method that returns its future. `threading` is that of the class or protocol.
    pub fn box_future(&mut self, threading: &TokenStream) {
        if self.function.signature.asyncness.is_none() {
            return;
        }
        let (runtime, private, output) = (runtime(), private(), &self.result);
        let (written, name) = (self.function.clone(), self.coroutine_ident());
        self.result = parse_quote!(#private::BoxedFuture<#threading, #output>);

        let parameters = self.parameters.iter().map(|(name, ty)| -> FnArg { parse_quote!(#name: #ty) });
        let (receiver, this): (FnArg, _) = if self.is_class_method() {
            (parse_quote!(__class: &'static #runtime::Class), quote!(__class))
        } else {
            (parse_quote!(&self), quote!(#runtime::ObjectType::retain(self)))
        };
        let arguments = self.parameters.iter().map(|(name, _)| name);
        let borrow = (!self.is_class_method()).then(|| quote!(&));
        let body = parse_quote!({
            let __this = #this;
            #private::Box::pin(async move { <Self as __Bodies>::#name(#borrow __this #(, #arguments)*).await })
        });

        let Function { attributes, signature, body: own_body, .. } = &mut self.function;
        *attributes = select(attributes, &["cfg", "doc", "deprecated", "must_use", "allow"], true);
        (signature.asyncness, signature.inputs) = (None, [receiver].into_iter().chain(parameters).collect());
        signature.output = ReturnType::Type(Default::default(), Box::new(self.result.clone()));
        if let Some(own_body) = own_body {
            *own_body = body;
            self.coroutine = Some(self.with_receiver(written));
        }
        self.takes_class = self.is_class_method();
    }

    /// The hidden function that holds an `async fn`'s code.
    pub(super) fn coroutine_ident(&self) -> Ident {
        format_ident!("__async_{}", self.ident().unraw(), span = self.span)
    }
}
