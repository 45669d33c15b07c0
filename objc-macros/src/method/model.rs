//! What a method's signature and markers say.

use proc_macro2::{Delimiter, Span, TokenTree};
use quote::{ToTokens, TokenStreamExt, format_ident};
use syn::visit::Visit;
use syn::{
    Attribute, Block, Expr, FnArg, Ident, Meta, Pat, PatType, ReturnType, Signature, Stmt, Token, Type, Visibility,
    parse_quote, parse_quote_spanned,
};

use super::lifetimes::name_borrows_of_result;
use super::{Types, validate};
use crate::attributes::{self, is_named};
use crate::errors::Errors;
use crate::recovery;
use crate::selector::Selector;
use crate::tokens::{has_macro, ours_at, private};

pub const MARKERS: [&str; 6] =
    ["objc_method", "objc_dealloc", "objc_constructed", "objc_override", "objc_optional", ACCESSOR];

/// What the macros put on a property's accessors. A getter's has the name of the key's constant.
pub const ACCESSOR: &str = "__objc_accessor";

/// It may stand on any function of a block, and on a property's field.
pub const SHADOW: &str = "objc_shadow";

/// A function of an `impl` block or trait, as it was written.
#[derive(Clone)]
pub struct Function {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub signature: Signature,
    pub body: Option<Block>,
}

impl Function {
    pub fn is_marked(&self) -> bool {
        self.attributes.iter().any(|attribute| MARKERS.iter().any(|marker| is_named(&attribute.meta, marker)))
    }

    /// The function as plain Rust, which stands in for a method that has a mistake.
    pub fn unmarked(mut self) -> Self {
        self.attributes = attributes::select(&self.attributes, &MARKERS, false);
        for input in &mut self.signature.inputs {
            if let FnArg::Typed(parameter) = input {
                attributes::take(&mut parameter.attrs, "objc_receiver");
            }
        }
        recovery::repair(&mut self.signature);
        self
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut proc_macro2::TokenStream) {
        let Self { attributes, visibility, signature, body } = self;
        tokens.append_all(attributes);
        visibility.to_tokens(tokens);
        signature.to_tokens(tokens);
        match body {
            Some(body) => match &body.stmts[..] {
                // An unparsed body keeps its own braces, so that an error at the last is the one already reported.
                [Stmt::Expr(Expr::Verbatim(unparsed), None)] if is_block(unparsed) => tokens.extend([unparsed.clone()]),
                _ => body.to_tokens(tokens),
            },
            None => <Token![;]>::default().to_tokens(tokens),
        }
    }
}

fn is_block(tokens: &proc_macro2::TokenStream) -> bool {
    matches!(&Vec::from_iter(tokens.clone())[..], [TokenTree::Group(group)] if group.delimiter() == Delimiter::Brace)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Instance,
    Class,
    /// `+load`, which the runtime calls directly.
    Load,
    Constructed,
    Dealloc,
}

impl Role {
    /// What stands for the selector of a function that no message reaches, and of which a class has one.
    pub fn marker(self) -> Option<&'static str> {
        match self {
            Self::Constructed => Some("#constructed"),
            Self::Dealloc => Some("dealloc"),
            Self::Instance | Self::Class | Self::Load => None,
        }
    }
}

pub struct Method {
    /// Without the markers.
    pub function: Function,
    /// For our own tokens, whose errors are shown at the function's name.
    pub span: Span,
    pub role: Role,
    pub selector: Selector,
    pub has_explicit_selector: bool,
    /// Whether the function's first parameter is the receiving class.
    pub takes_class: bool,
    /// The message's arguments, with a plain name for each.
    pub parameters: Vec<(Ident, Type)>,
    pub result: Type,
    /// Whether its types may mention `Self`. Few do, and the others can be moved as they are.
    pub names_self: bool,
    pub overrides: Option<Attribute>,
    pub optional: Option<Attribute>,
    /// Whether it only gives an Objective-C method its types.
    pub is_objc: bool,
    pub is_accessor: bool,
    /// The constant of the property whose getter this is.
    pub key: Option<Ident>,
    /// Whether its types are described to the runtime, and so need not be `Encode`.
    pub is_described: bool,
    /// The code of an `async fn`, which the method's own body wraps.
    pub coroutine: Option<Function>,
}

impl Method {
    /// `None` if it has a mistake, which is then among `errors`.
    pub fn read(mut function: Function, errors: &mut Errors) -> Option<Self> {
        let errors_before = errors.count();
        let [method, dealloc, constructed, overrides, optional, accessor] =
            MARKERS.map(|marker| attributes::take(&mut function.attributes, marker));
        match &[&method[..], &dealloc[..], &constructed[..]].concat()[..] {
            [] => errors.push(overrides.iter().chain(&optional).next(), "this marker needs `#[objc_method]` beside it"),
            [_] => {}
            [_, spare, ..] => {
                errors.push(spare, "a function takes one `#[objc_method]`, `#[objc_constructed]` or `#[objc_dealloc]`")
            }
        }

        attributes::allow_expected(&mut function.attributes);
        let has_self = function.signature.receiver().is_some();
        let takes_class = take_receiver_marker(&mut function.signature, has_self, errors);
        name_borrows_of_result(&mut function.signature, takes_class.into());
        let typed = function
            .signature
            .inputs
            .iter()
            .filter_map(|input| if let FnArg::Typed(typed) = input { Some(typed) } else { None });
        let written: Vec<&PatType> = typed.skip(takes_class.into()).collect();

        // A selector that does not parse is not replaced by the default, whose mistakes would not be the user's.
        let explicit = errors.ok(method.first().map_or(Ok(None), explicit_selector))?;
        let has_explicit_selector = explicit.is_some();
        let selector = explicit.unwrap_or_else(|| derived_selector(&function.signature.ident, &written, errors));
        let role = match &*selector.name {
            _ if !dealloc.is_empty() => Role::Dealloc,
            _ if !constructed.is_empty() => Role::Constructed,
            _ if has_self => Role::Instance,
            "load" => Role::Load,
            _ => Role::Class,
        };
        let (parameters, span) = (plain_parameters(&written), ours_at(&function.signature.ident));
        let result = match &function.signature.output {
            ReturnType::Default => parse_quote_spanned!(span=> ()),
            ReturnType::Type(_, result) => (**result).clone(),
        };
        let names_self = names_self(&function.signature);
        let (overrides, optional) = (overrides.into_iter().next(), optional.into_iter().next());
        let mut method = Self {
            function,
            span,
            role,
            selector,
            has_explicit_selector,
            takes_class,
            parameters,
            result,
            names_self,
            overrides,
            optional,
            is_objc: false,
            is_accessor: !accessor.is_empty(),
            key: accessor.first().and_then(|marker| marker.parse_args().ok()),
            is_described: false,
            coroutine: None,
        };
        let types = method.types();
        method.is_described = !method.is_accessor && !types.are_encoded() && types.can_be_described();
        validate::method(&method, errors);
        (errors.count() == errors_before).then_some(method)
    }

    /// For a block marked `unsafe(foreign)`. The body carries the types to the runtime, which never installs it.
    pub fn declare_objc_if_bodiless(&mut self) {
        if self.function.body.is_none() && self.is_sendable() {
            (self.is_objc, self.is_described) = (true, false);
            self.function.attributes.push(parse_quote!(#[allow(unused_variables)]));
            self.function.body = Some(parse_quote!({ ::core::unreachable!() }));
        }
    }

    pub fn types(&self) -> Types<'_> {
        let arguments = self.parameters.iter().map(|(_, ty)| ty).collect();
        Types {
            signature: &self.function.signature,
            arguments,
            result: &self.result,
            private: private().into_token_stream(),
        }
    }

    /// Whether one of its types has a macro in it, which may say `Self`.
    pub fn has_macro(&self) -> bool {
        self.parameters.iter().map(|(_, ty)| ty).chain([&self.result]).any(has_macro)
    }

    pub fn ident(&self) -> &Ident {
        &self.function.signature.ident
    }

    pub fn is_unsafe(&self) -> bool {
        matches!(self.function.signature.safety, syn::Safety::Unsafe(_))
    }

    pub fn is_class_method(&self) -> bool {
        matches!(self.role, Role::Class | Role::Load)
    }

    /// Whether Rust code can send it, through a function of its name.
    pub fn is_sendable(&self) -> bool {
        matches!(self.role, Role::Instance | Role::Class)
    }
}

fn names_self(signature: &Signature) -> bool {
    struct Search(bool);

    impl Visit<'_> for Search {
        fn visit_ident(&mut self, ident: &Ident) {
            self.0 |= ident == "Self";
        }

        fn visit_macro(&mut self, _: &syn::Macro) {
            self.0 = true;
        }
    }

    let mut search = Search(false);
    search.visit_signature(signature);
    search.0
}

fn take_receiver_marker(signature: &mut Signature, has_self: bool, errors: &mut Errors) -> bool {
    let mut takes_class = false;
    for (index, input) in signature.inputs.iter_mut().enumerate() {
        let FnArg::Typed(parameter) = input else { continue };
        for marker in attributes::take(&mut parameter.attrs, "objc_receiver") {
            if has_self || index > 0 {
                errors.push(
                    marker,
                    "`#[objc_receiver]` goes on the first parameter of a class method, a `&'static Class`",
                );
            }
            takes_class = !has_self && index == 0;
        }
    }
    takes_class
}

/// `#[objc_method(a:b:)]`, or the same after `selector =`.
fn explicit_selector(attribute: &Attribute) -> syn::Result<Option<Selector>> {
    match &attribute.meta {
        Meta::Path(_) => Ok(None),
        Meta::List(list) if list.tokens.is_empty() => Ok(None),
        Meta::NameValue(_) => {
            Err(syn::Error::new_spanned(attribute, "write the selector in parentheses: `#[objc_method(moveTo:y:)]`"))
        }
        Meta::List(_) => attribute.parse_args_with(|input: syn::parse::ParseStream<'_>| {
            if input.peek2(Token![=]) {
                let option: Ident = input.parse()?;
                if option != "selector" {
                    return Err(syn::Error::new_spanned(
                        option,
                        "unknown option; write the selector itself, as in `#[objc_method(moveTo:y:)]`",
                    ));
                }
                input.parse::<Token![=]>()?;
            }
            input.parse().map(Some)
        }),
    }
}

fn name_of(parameter: &PatType) -> Option<&Ident> {
    if let Pat::Ident(pattern) = &*parameter.pat { Some(&pattern.ident) } else { None }
}

fn derived_selector(function: &Ident, parameters: &[&PatType], errors: &mut Errors) -> Selector {
    let mut keywords = Vec::new();
    for parameter in parameters.iter().skip(1) {
        if name_of(parameter).is_none() {
            errors.push(
                &parameter.pat,
                "this parameter's name is part of the selector; name it, or write the selector in `#[objc_method(..)]`",
            );
        }
        keywords.push(name_of(parameter).unwrap_or(function));
    }
    Selector::derived(function, !parameters.is_empty(), &keywords)
}

fn plain_parameters(written: &[&PatType]) -> Vec<(Ident, Type)> {
    let name = |(index, parameter): (usize, &&PatType)| {
        let own =
            name_of(parameter).filter(|name| !written[..index].iter().any(|earlier| name_of(earlier) == Some(name)));
        let mut name = own.cloned().unwrap_or_else(|| format_ident!("__argument{index}"));
        // As the macro's own token, it draws no lint meant for the user's.
        name.set_span(Span::call_site());
        (name, (*parameter.ty).clone())
    };
    written.iter().enumerate().map(name).collect()
}
