//! The mistakes in a method that read better from us than from the compiler.

use syn::visit::{self, Visit};
use syn::{FnArg, GenericParam, Lifetime, ReceiverKind, ReturnType, Signature, Type};

use super::{MAX_ARGUMENTS, Method, Role, Types, lifetimes};
use crate::attributes::{cfgs, select};
use crate::errors::Errors;
use crate::tokens::peel;

pub fn method(method: &Method, errors: &mut Errors) {
    qualifiers(method, errors);
    receiver(method, errors);
    if method.role.marker().is_none() {
        selector(method, errors);
    }
    if !method.is_sendable() {
        called_by_the_runtime(method, errors);
    }
    for lifetime in undeclared_lifetimes(&method.function.signature) {
        errors
            .push(&lifetime, format!("`{lifetime}` is not declared; remove it, or declare it after the method's name"));
    }
    types(method, errors);
}

fn types(method: &Method, errors: &mut Errors) {
    let (types, signature) = (method.types(), &method.function.signature);
    described_types(&types, errors);
    let borrows = |ty| !lifetimes::borrows(ty, signature).is_empty();
    if signature.asyncness.is_some() {
        for ty in types.arguments.iter().chain([&types.result]).filter(|ty| borrows(ty)) {
            errors.push(ty, "the future of an `async` method outlives the call, so it cannot borrow; use an owned type such as `String` or `Id<T>`");
        }
    } else if !method.is_described && signature.generics.lifetimes().all(|declared| declared.bounds.is_empty()) {
        let advice = if method.is_accessor {
            "a property's value cannot borrow; use an owned type such as `String` or `Id<T>`, or make this a plain method"
        } else {
            "a method with a macro among its types, or a `where` clause, borrows only as `&T`, `&mut T` or `Option<&T>`; write the types out, with no `where`"
        };
        let arguments = types.arguments.iter().filter(|ty| types.borrows_more_than_encode(ty));
        arguments.chain(borrows(types.result).then_some(&types.result)).for_each(|ty| errors.push(ty, advice));
    }
}

/// The mistakes that the types of a method, a closure and a send's signature can all have.
pub fn described_types(types: &Types<'_>, errors: &mut Errors) {
    let Types { signature, arguments, result, .. } = types;
    arguments.iter().chain([result]).for_each(|ty| Nameable(errors).visit_type(ty));
    let lent: Vec<_> = arguments.iter().flat_map(|ty| lifetimes::borrows(ty, signature)).collect();
    let has_source = |name: &Lifetime| match lifetimes::is_elided(name) {
        true => signature.receiver().is_some(),
        false => lent.contains(name) || lifetimes::receiver_lifetime(signature) == Some(name),
    };
    if !lifetimes::borrows(result, signature).iter().all(has_source) {
        errors
            .push(result, "say what the result borrows from: give it the lifetime of an argument, or write `'static`");
    }
}

fn qualifiers(method: &Method, errors: &mut Errors) {
    let signature = &method.function.signature;
    if let Some(keyword) = signature.constness {
        errors.push(keyword, "a method cannot be `const`: it is chosen at run time; remove `const`");
    }
    if let Some(keyword) = signature.asyncness.filter(|_| method.is_accessor || method.is_unsafe()) {
        errors.push(keyword, "an `unsafe fn` or a property cannot be `async`; return a boxed future");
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
        errors.push(
            generic,
            "a method cannot be generic: a selector has one implementation; take a `&dyn Trait` or `Box<dyn Trait>`",
        );
    }
    if let Some(bounded) = signature.generics.lifetimes().find(|declared| !declared.bounds.is_empty()) {
        errors.push(bounded, "a method takes its borrows for any lifetime; remove the bound, or use one name for both");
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
        ReceiverKind::Typed(_, ty) if matches!(peel(ty), Type::Reference(reference) if reference.mutability.is_none() && !reference.lifetime.as_ref().is_some_and(lifetimes::is_static)) =>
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
        FnArg::Typed(parameter) => lifetimes::outer_reference(&parameter.ty)?.lifetime.as_ref(),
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
    let is_plain = method.parameters.is_empty()
        && signature.asyncness.is_none()
        && matches!(signature.output, ReturnType::Default)
        && !method.is_unsafe();
    if method.role != Role::Load && !(is_plain && signature.receiver().is_some()) {
        let marker = if method.role == Role::Dealloc { "objc_dealloc" } else { "objc_constructed" };
        errors.push(
            signature,
            format!("an `#[{marker}]` function is `fn name(&self)`, with no other parameter and no result"),
        );
    } else if !is_plain {
        errors.push(
            signature,
            "`+load` is a plain `fn load()`, with no result; choose another selector for anything else",
        );
    }
}

/// Reports the types that a sender could not write.
struct Nameable<'a>(&'a mut Errors);

impl Visit<'_> for Nameable<'_> {
    fn visit_type(&mut self, ty: &Type) {
        match ty {
            Type::ImplTrait(_) => self.0.push(
                ty,
                "a sender must be able to name each of a method's types; use a `&dyn Trait`, `&mut dyn Trait` or `Box<dyn Trait>`",
            ),
            Type::Infer(_) => self.0.push(ty, "a method's types are part of its signature; write this one out"),
            _ => visit::visit_type(self, ty),
        }
    }
}
