//! A signature that is written outside a class: at the end of a send, or as a closure's types.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::{BoundLifetimes, Lifetime, ReturnType, Signature, Token, Type, parenthesized, parse_quote};

use crate::errors::Errors;
use crate::method::lifetimes::name_borrows_of_result;
use crate::method::{MAX_ARGUMENTS, Types, described_types, means_one_type};

pub struct WrittenSignature {
    /// Only its lifetimes and receiver count.
    head: Signature,
    arguments: Vec<Type>,
    result: Type,
}

impl WrittenSignature {
    pub fn new(
        binder: Option<BoundLifetimes>,
        receiver: Option<&Lifetime>,
        arguments: Vec<Type>,
        output: &ReturnType,
    ) -> syn::Result<Self> {
        let lifetimes = binder.map(|binder| binder.lifetimes);
        let mut head: Signature = parse_quote!(fn method<#lifetimes>(&#receiver self) #output);
        name_borrows_of_result(&mut head, 0);
        let result = if let ReturnType::Type(_, result) = &head.output { (**result).clone() } else { parse_quote!(()) };
        let signature = Self { head, arguments, result };

        let (mut errors, types) = (Errors::default(), signature.types(TokenStream::new()));
        described_types(&types, &mut errors);
        if !types.can_be_described() {
            let unseen = types.arguments.iter().chain([&types.result]).find(|ty| !means_one_type(ty));
            let at = unseen.map_or_else(|| lifetimes.to_token_stream(), ToTokens::to_token_stream);
            errors.push(at, "the lifetimes here must all be in sight; write the types out, with no macro or bound");
        }
        if let Some(spare) = types.arguments.get(MAX_ARGUMENTS) {
            errors.push(spare, format!("a method takes at most {MAX_ARGUMENTS} arguments; gather some in a struct"));
        }
        errors.into_result().map(|()| signature)
    }

    /// `for<'a> fn(&'a self, A, B) -> R`, of which only `fn` and the arguments are needed.
    pub fn of_send(input: ParseStream<'_>, arguments: usize) -> syn::Result<Self> {
        let binder = input.parse()?;
        let keyword: Token![fn] = input.parse().map_err(|error| {
            syn::Error::new(error.span(), "expected the method's signature, such as `fn(&mut Canvas<'_>) -> &str`")
        })?;
        let inside;
        parenthesized!(inside in input);
        let mut receiver = None;
        if inside.peek(Token![&])
            && (inside.peek2(Token![self]) || inside.peek2(Lifetime) && inside.peek3(Token![self]))
        {
            inside.parse::<Token![&]>()?;
            receiver = inside.parse()?;
            inside.parse::<Token![self]>()?;
            inside.parse::<Option<Token![,]>>()?;
        }
        let types: Vec<_> =
            inside.parse_terminated(<Type as syn::parse::Parse>::parse, Token![,])?.into_iter().collect();
        if types.len() != arguments {
            let message = format!("the message has {arguments} argument(s), but this signature has {}", types.len());
            return Err(syn::Error::new_spanned(keyword, message));
        }
        Self::new(binder, receiver.as_ref(), types, &input.parse()?)
    }

    pub fn types(&self, private: TokenStream) -> Types<'_> {
        Types { signature: &self.head, arguments: self.arguments.iter().collect(), result: &self.result, private }
    }

    /// What stands in for the probe of a declared method.
    pub fn route(&self, private: &TokenStream) -> TokenStream {
        let types = self.types(private.clone());
        let arguments = self.arguments.iter().map(|ty| types.with_lifetime(ty, "'_"));
        let (result, carriage) = (types.with_lifetime(&self.result, "'_"), types.describe());
        quote!(#private::Typed::<(#(#arguments,)*), #result, #carriage>(::core::marker::PhantomData))
    }
}
