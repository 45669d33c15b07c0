//! Sorting the members of a block into methods and others.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Ident, ImplItem, ItemImpl, Type};

use crate::attributes::{
    allow_deprecated, allow_expected, make_outer, select, split_on_conditional, take_unconditionally,
};
use crate::errors::Errors;
use crate::method::{Function, MARKERS, Method, SHADOW, means_one_type};
use crate::selector::Selector;
use crate::tokens::private;

#[derive(Default)]
pub struct Members {
    pub methods: Vec<Method>,
    /// Unmarked functions.
    pub functions: Vec<Function>,
    /// Methods with a mistake, as plain functions.
    pub mistaken: Vec<Function>,
    pub others: Vec<TokenStream>,
    /// The functions marked `#[objc_shadow]`.
    pub shadows: Vec<Ident>,
}

impl Members {
    pub fn add(&mut self, mut function: Function, errors: &mut Errors) {
        make_outer(&mut function.attributes);
        if !take_unconditionally(&mut function.attributes, SHADOW).is_empty() {
            self.shadows.push(function.signature.ident.clone());
        }
        for attributes in split_on_conditional(&function.attributes, &MARKERS) {
            let function = Function { attributes, ..function.clone() };
            if !function.is_marked() {
                self.functions.push(function);
                continue;
            }
            match Method::read(function.clone(), errors).filter(|method| self.is_new(method, errors)) {
                Some(mut method) => {
                    // Its probe is then defined twice if another block has one too.
                    if let Some(name) = method.role.marker() {
                        method.selector = Selector { name: name.into(), tokens: method.ident().to_token_stream() };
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
            other.role == method.role && (method.role.marker().is_some() || other.selector.name == method.selector.name)
        };
        let twin =
            self.methods.iter().filter(|other| other.cfgs().is_empty() && method.cfgs().is_empty()).find(is_same);
        if let Some(twin) = twin {
            let (name, twin) = (&twin.selector.name, twin.ident());
            let message = match method.role.marker() {
                Some(_) => format!("a class has one such function, and `{twin}` is that; call this one from there"),
                None => format!("`{name}` is already the selector of `{twin}`; give one of them another"),
            };
            errors.push(&method.selector.tokens, message);
        }
        twin.is_none()
    }

    /// `#[allow(deprecated)]` if the block or a method has it, for our code about their types.
    pub fn allow_deprecated(&self, of_block: &[Attribute]) -> Option<Attribute> {
        let of_methods: Vec<_> =
            self.methods.iter().flat_map(|method| select(&method.function.attributes, &["allow"], true)).collect();
        allow_deprecated(of_block.iter().chain(&of_methods))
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
        let mut attributes = item.attrs;
        make_outer(&mut attributes);
        allow_expected(&mut attributes);
        let (private, class) = (private(), *item.self_ty);
        let threading = match item.trait_ {
            Some((protocol, _)) => quote!(<dyn #protocol as #private::Tagged>::Threading),
            None => quote!(<#class as #private::DeclaredClass>::Threading),
        };
        for method in &mut members.methods {
            method.box_future(&threading);
            // `Self` is spelt out as the class.
            method.is_described &= !method.names_self || means_one_type(&class);
        }
        Self { attributes, class, members }
    }

    pub fn allow_deprecated(&self) -> Option<Attribute> {
        self.members.allow_deprecated(&self.attributes)
    }

    pub fn requiring_bodies(mut self, errors: &mut Errors) -> Self {
        for method in self.members.methods.extract_if(.., |method| method.function.body.is_none()) {
            errors.push(
                &method.function.signature,
                "this method needs a body; to declare an Objective-C one, mark the block `#[objc_class(unsafe(foreign))]`",
            );
        }
        self
    }
}
