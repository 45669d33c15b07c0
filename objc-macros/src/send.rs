//! `msg_send!`, `try_msg_send!` and `sel!`.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::parse::discouraged::Speculative;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{Expr, Ident, Token, parenthesized, token};

use crate::method::MAX_ARGUMENTS;
use crate::precedence::KeepPrecedence;
use crate::selector::{Selector, parse_part};
use crate::signature::WrittenSignature;
use crate::tokens::ours_at;

/// The runtime's declarative macros pass their `$crate` first.
pub fn parse_crate(input: ParseStream<'_>) -> syn::Result<TokenTree> {
    let path = input.parse()?;
    input.parse::<Token![,]>()?;
    Ok(path)
}

fn parse_expression(input: ParseStream<'_>) -> syn::Result<Expr> {
    let ahead = input.fork();
    if let Ok(mut expression) = ahead.parse() {
        input.advance_to(&ahead);
        KeepPrecedence.visit_expr_mut(&mut expression);
        return Ok(expression);
    }
    // One that is half-typed is passed on, for the compiler to report and an editor to complete.
    let mut tokens = vec![input.parse::<TokenTree>()?];
    while !is_at_end(input) && !input.peek(Token![,]) {
        tokens.push(input.parse()?);
    }
    Ok(Expr::Verbatim(tokens.into_iter().collect()))
}

fn site(runtime: &TokenTree, selector: &Selector) -> TokenStream {
    let name = &selector.name;
    quote!({
        static SITE: #runtime::__private::Site = #runtime::__private::Site::new(#name);
        &SITE
    })
}

pub struct SelectorLiteral(TokenTree, Selector);

impl Parse for SelectorLiteral {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        Ok(Self(parse_crate(input)?, input.parse()?))
    }
}

impl SelectorLiteral {
    pub fn emit(self) -> TokenStream {
        let (runtime, site) = (&self.0, site(&self.0, &self.1));
        quote!(#runtime::__private::Site::selector(#site))
    }
}

pub struct Send {
    runtime: TokenTree,
    panics: bool,
    receiver: Receiver,
    selector: Selector,
    arguments: Vec<Expr>,
    signature: Option<WrittenSignature>,
}

enum Receiver {
    Plain(Expr),
    Super(Token![super], Expr),
    StartingAt(Expr, Box<Expr>),
}

impl Parse for Receiver {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        if input.peek(Token![super]) && input.peek2(Token![,]) {
            return Err(input.error("write `super(self)`"));
        }
        if !(input.peek(Token![super]) && input.peek2(token::Paren)) {
            return parse_expression(input).and_then(require_value).map(Self::Plain);
        }
        let keyword = input.parse()?;
        let inside;
        parenthesized!(inside in input);
        let mut parts = inside.parse_terminated(parse_expression, Token![,])?.into_iter();
        match (parts.next(), parts.next(), parts.next()) {
            (Some(receiver), None, _) => Ok(Self::Super(keyword, receiver)),
            (Some(receiver), Some(superclass), None) => Ok(Self::StartingAt(receiver, Box::new(superclass))),
            _ => Err(syn::Error::new_spanned(keyword, "write `super(self)` or `super(receiver, superclass)`")),
        }
    }
}

/// Refuses a receiver that is spelt as only types are.
fn require_value(receiver: Expr) -> syn::Result<Expr> {
    let Expr::Path(path) = &receiver else { return Ok(receiver) };
    let name = path.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
    if name == "None" || !name.starts_with(char::is_uppercase) || !name.contains(char::is_lowercase) {
        return Ok(receiver);
    }
    let message =
        format!("a receiver is a value; write `{name}::class()` for the class, or `&{name}` if this is a static");
    Err(syn::Error::new_spanned(receiver, message))
}

fn is_at_end(input: ParseStream<'_>) -> bool {
    input.is_empty() || input.peek(Token![;])
}

impl Parse for Send {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let runtime = parse_crate(input)?;
        let panics = input.parse::<Ident>()? == "panicking";
        input.parse::<Token![,]>()?;
        if input.is_empty() {
            return Err(syn::Error::new(input.span(), "expected a message, such as `receiver, moveTo: 1, y: 2`"));
        }
        let receiver = input.parse()?;
        input
            .parse::<Token![,]>()
            .map_err(|error| syn::Error::new(error.span(), "expected `,` and a selector after the receiver"))?;

        let first = parse_part(input)?;
        let (mut name, mut arguments) = (first.to_string(), Vec::new());
        while input.parse::<Option<Token![:]>>()?.is_some() {
            name.push(':');
            if is_at_end(input) || input.peek(Token![,]) {
                return Err(syn::Error::new(input.span(), format!("expected an argument after `{name}`")));
            }
            arguments.push(parse_expression(input)?);
            input.parse::<Option<Token![,]>>()?;
            if !is_at_end(input) && !input.peek(Token![:]) {
                let keyword = parse_part(input)?;
                if !input.peek(Token![:]) {
                    return Err(syn::Error::new_spanned(&keyword, format!("expected `{keyword}: argument`")));
                }
                name += &keyword.to_string();
            }
        }
        if arguments.is_empty() {
            input.parse::<Option<Token![,]>>()?;
        }
        let signature = input
            .parse::<Option<Token![;]>>()?
            .map(|_| WrittenSignature::of_send(input, arguments.len()))
            .transpose()?;
        if !input.is_empty() {
            return Err(input.error("expected the end of the message; arguments are written `keyword: argument`"));
        }
        if let Some(spare) = arguments.get(MAX_ARGUMENTS) {
            return Err(syn::Error::new_spanned(
                spare,
                format!("a message takes at most {MAX_ARGUMENTS} arguments; gather some in a struct"),
            ));
        }
        Ok(Self {
            runtime,
            panics,
            receiver,
            selector: Selector { name, tokens: quote!(#first) },
            arguments,
            signature,
        })
    }
}

impl Send {
    pub fn emit(self) -> TokenStream {
        let Self { runtime, panics, receiver, selector, arguments, signature } = self;
        let private = quote!(#runtime::__private);
        let target = match receiver {
            Receiver::Plain(receiver) => {
                let method = Ident::new("as_object_or_nil", receiver.span());
                quote!((#receiver).#method())
            }
            Receiver::Super(keyword, receiver) => {
                quote_spanned!(keyword.span=> <_ as #runtime::__private::SuperOf<Self>>::to_super(&*(#receiver)))
            }
            Receiver::StartingAt(receiver, superclass) => {
                quote!(#private::Target::starting_at(&(#receiver), #superclass))
            }
        };
        let (site, probe) = (site(&runtime, &selector), selector.probe(false, Span::call_site()));
        let (this, unwrap) = (Ident::new("__this", Span::mixed_site()), panics.then(|| quote!(.or_raise())));
        let failure = if panics { quote!(#private::Panic) } else { quote!(#runtime::Error) };
        // At the selector, an editor can follow it to the method.
        let (hash, shown_probe) = (selector.hash(), selector.probe(false, ours_at(&selector.tokens)));
        // The fallback is scoped to the closure, so a nested send of the same selector does not see two.
        let by_receiver = || {
            quote!({
                trait Undeclared {
                    #[inline(always)]
                    fn #probe(&self) -> #private::Dynamic {
                        #private::Dynamic
                    }
                }
                impl Undeclared for #runtime::AnyObject {}
                #this.#shown_probe()
            })
        };
        let route = signature.map_or_else(by_receiver, |signature| signature.route(&private));
        quote!({
            use #private::{ErasedView as _, OrRaise as _, Receiver as _};
            #target
                .view()
                .route::<#failure, _, #hash>(#site, |#this| #route)
                .try_send((#(#arguments,)*))
                #unwrap
        })
    }
}
