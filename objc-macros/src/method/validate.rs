//! The mistakes in a method that read better from us than from the compiler.

use syn::visit::{self, Visit};
use syn::{
    FnArg, GenericArgument, GenericParam, Lifetime, PathArguments, ReceiverKind, ReturnType, Signature, Type,
    TypeReference,
};

use super::{MAX_ARGUMENTS, Method, Role};
use crate::attributes::{cfgs, select};
use crate::errors::Errors;
use crate::tokens::peel;

pub fn method(method: &Method, errors: &mut Errors) {
    qualifiers(method, errors);
    receiver(method, errors);
    if method.role != Role::Dealloc {
        selector(method, errors);
    }
    if !method.is_sendable() {
        called_by_the_runtime(method, errors);
    }
    for lifetime in undeclared_lifetimes(&method.function.signature) {
        errors.push(&lifetime, format!("`{lifetime}` is not declared; a method's borrows need no name, so remove it"));
    }
    method.parameters.iter().for_each(|(_, ty)| argument(ty, errors));
    let advice = "a result cannot borrow; return an owned type such as `String` or `Id<T>`";
    OwnedType { errors, advice }.visit_type(&method.result);
}

fn qualifiers(method: &Method, errors: &mut Errors) {
    let signature = &method.function.signature;
    if let Some(keyword) = signature.constness {
        errors.push(keyword, "a method cannot be `const`: it is chosen at run time; remove `const`");
    }
    if let Some(keyword) = signature.asyncness {
        errors.push(keyword, "a method cannot be `async`; return a `Box<dyn Future>` instead");
    }
    if let Some(attribute) = select(&method.function.attributes, &["track_caller"], true).first() {
        errors.push(attribute, "a message does not carry its sender's location; remove `#[track_caller]`, or put it on a plain function that sends the message");
    }
    if let Some(abi) = &signature.abi {
        errors.push(abi, "a method is a plain Rust function, whose C entry the macro makes; remove `extern`");
    }
    if let Some(variadic) = &signature.variadic {
        errors.push(variadic, "a method cannot be variadic; take a slice");
    }
    if let Some(generic) =
        signature.generics.params.iter().find(|generic| !matches!(generic, GenericParam::Lifetime(_)))
    {
        errors.push(generic, "a method cannot be generic: a selector has one implementation; take a `Box<dyn Trait>`");
    }
    for input in &signature.inputs {
        if let FnArg::Typed(parameter) = input
            && let Some(cfg) = cfgs(&parameter.attrs).first()
        {
            errors.push(
                cfg,
                "a parameter is part of the selector, so it cannot be conditional; put the `cfg` on the method",
            );
        }
    }
}

fn receiver(method: &Method, errors: &mut Errors) {
    let Some(receiver) = method.function.signature.receiver() else { return };
    match &receiver.kind {
        ReceiverKind::Reference(_, lifetime, None)
            if lifetime.as_ref().is_none_or(|lifetime| lifetime.ident != "static") => {}
        ReceiverKind::Typed(_, ty) if matches!(peel(ty), Type::Reference(reference) if reference.mutability.is_none()) =>
            {}
        ReceiverKind::Reference(_, _, Some(_)) => {
            errors.push(
                receiver,
                "a method takes `&self`, since objects are shared; put what changes in a `Cell` or `RefCell`",
            );
        }
        _ => errors.push(receiver, "a method takes `&self`; call `self.retain()` for a handle that it can keep"),
    }
}

/// Those of the receiver's and the arguments' own borrows, each once.
pub fn undeclared_lifetimes(signature: &Signature) -> Vec<Lifetime> {
    let written = signature.inputs.iter().filter_map(|input| match input {
        FnArg::Receiver(syn::Receiver { kind: ReceiverKind::Reference(_, lifetime, _), .. }) => lifetime.as_ref(),
        FnArg::Receiver(_) => None,
        FnArg::Typed(parameter) => match peel(inside_option(&parameter.ty).unwrap_or(&parameter.ty)) {
            Type::Reference(reference) => reference.lifetime.as_ref(),
            _ => None,
        },
    });
    let mut undeclared = Vec::new();
    for lifetime in written.filter(|lifetime| lifetime.ident != "static" && lifetime.ident != "_") {
        if !signature.generics.lifetimes().any(|known| known.lifetime == *lifetime) && !undeclared.contains(lifetime) {
            undeclared.push(lifetime.clone());
        }
    }
    undeclared
}

fn selector(method: &Method, errors: &mut Errors) {
    let (selector, arguments) = (&method.selector, method.parameters.len());
    if selector.is_reserved() {
        let advice = if selector.name == "dealloc" {
            "implement `Drop`, or mark the function `#[objc_dealloc]`"
        } else {
            "choose another selector"
        };
        errors.push(
            &selector.tokens,
            format!("`{}` is reserved, because the runtime manages an object's life; {advice}", selector.name),
        );
    }
    if selector.colons() != arguments {
        let (name, colons) = (&selector.name, selector.colons());
        errors.push(
            &selector.tokens,
            format!(
                "`{name}` has {colons} colon(s), but the method takes {arguments} argument(s); write one colon for each"
            ),
        );
    }
    if let Some((_, spare)) = method.parameters.get(MAX_ARGUMENTS) {
        errors.push(spare, format!("a method takes at most {MAX_ARGUMENTS} arguments; gather some in a struct"));
    }
}

fn called_by_the_runtime(method: &Method, errors: &mut Errors) {
    let signature = &method.function.signature;
    let is_plain =
        method.parameters.is_empty() && matches!(signature.output, ReturnType::Default) && !method.is_unsafe();
    if method.role == Role::Dealloc && !(is_plain && signature.receiver().is_some()) {
        errors.push(
            signature,
            "an `#[objc_dealloc]` function is `fn name(&self)`, with no other parameter and no result",
        );
    } else if !is_plain {
        errors.push(signature, "`+load` is `fn load()`, with no result; choose another selector for anything else");
    }
}

/// Only the outermost reference of an argument, perhaps in an `Option`, may borrow.
fn argument(ty: &Type, errors: &mut Errors) {
    let advice = "an argument can borrow only as `&T`, `&mut T` or `Option<&T>`; what is inside it must be owned";
    match (peel(ty), inside_option(ty)) {
        (_, Some(inner)) => argument(inner, errors),
        (Type::Reference(reference), _) if is_static(reference) && !is_immortal(&reference.elem) => {
            errors.push(&reference.lifetime, "an argument is only lent for the call; drop `'static`, or take an owned type such as `String` or `Id<T>`");
        }
        (Type::Reference(reference), _) => OwnedType { errors, advice }.visit_type(&reference.elem),
        _ => OwnedType { errors, advice }.visit_type(ty),
    }
}

fn inside_option(ty: &Type) -> Option<&Type> {
    let Type::Path(path) = peel(ty) else { return None };
    let last = path.path.segments.last().filter(|last| last.ident == "Option")?;
    let PathArguments::AngleBracketed(generics) = &last.arguments else { return None };
    if let GenericArgument::Type(inner) = generics.args.first()? { Some(inner) } else { None }
}

fn is_static(reference: &TypeReference) -> bool {
    reference.lifetime.as_ref().is_some_and(|lifetime| lifetime.ident == "static")
}

/// Going by the name only; the type system has the last word.
fn is_immortal(ty: &Type) -> bool {
    matches!(peel(ty), Type::Path(path) if path.path.segments.last().is_some_and(|last| last.ident == "Class" || last.ident == "Protocol"))
}

/// The commonest type whose spelling hides a borrow.
fn is_cow_without_lifetime(ty: &syn::TypePath) -> bool {
    let Some(last) = ty.path.segments.last().filter(|last| last.ident == "Cow") else { return false };
    let PathArguments::AngleBracketed(generics) = &last.arguments else { return false };
    matches!(generics.args.first(), Some(GenericArgument::Type(Type::Slice(_))))
        || matches!(generics.args.first(), Some(GenericArgument::Type(Type::Path(ty))) if ty.path.is_ident("str"))
}

/// Reports what keeps a type from being one `'static` type.
struct OwnedType<'a> {
    errors: &'a mut Errors,
    advice: &'static str,
}

impl Visit<'_> for OwnedType<'_> {
    fn visit_type(&mut self, ty: &Type) {
        match ty {
            Type::Reference(reference) if !is_static(reference) => self.errors.push(ty, self.advice),
            Type::ImplTrait(_) => {
                self.errors.push(ty, "a sender must be able to name each of a method's types; use a `Box<dyn Trait>`");
            }
            Type::Infer(_) => self.errors.push(ty, "a method's types are part of its signature; write this one out"),
            Type::Path(path) if is_cow_without_lifetime(path) => {
                self.errors.push(ty, "this `Cow` borrows; write `Cow<'static, _>`, or take a reference");
            }
            // These bind lifetimes of their own.
            Type::FnPtr(_) | Type::TraitObject(_) => {}
            _ => visit::visit_type(self, ty),
        }
    }

    fn visit_lifetime(&mut self, lifetime: &Lifetime) {
        if lifetime.ident != "static" {
            self.errors.push(lifetime, self.advice);
        }
    }
}
