//! The lifetimes that a signature shows, and how they relate.

use proc_macro2::Span;
use syn::visit_mut::{self, VisitMut};
use syn::{FnArg, GenericArgument, Lifetime, PathArguments, ReceiverKind, ReturnType, Signature, Type, parse_quote};

use crate::tokens::peel;

/// Calls `change` on each lifetime that belongs to the signature. An elided one is `'_`.
pub fn map_lifetimes(ty: &Type, change: impl FnMut(&mut Lifetime)) -> Type {
    struct Map<F> {
        change: F,
        /// Inside `fn(..)` or `Fn(..)`, which binds the elided ones itself.
        is_in_function: bool,
    }

    impl<F> Map<F> {
        fn inside_function(&mut self, visit: impl FnOnce(&mut Self)) {
            let outer = std::mem::replace(&mut self.is_in_function, true);
            visit(self);
            self.is_in_function = outer;
        }
    }

    impl<F: FnMut(&mut Lifetime)> VisitMut for Map<F> {
        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            if !(self.is_in_function && is_elided(lifetime)) {
                (self.change)(lifetime);
            }
        }

        fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
            reference.lifetime.get_or_insert_with(|| Lifetime::new("'_", reference.and_token.span));
            visit_mut::visit_type_reference_mut(self, reference);
            reference.lifetime.take_if(|lifetime| is_elided(lifetime));
        }

        fn visit_path_segment_mut(&mut self, segment: &mut syn::PathSegment) {
            // The commonest type whose spelling hides a borrow.
            if let PathArguments::AngleBracketed(generics) = &mut segment.arguments
                && segment.ident == "Cow"
                && generics.args.first().is_some_and(is_unsized)
            {
                generics.args.insert(0, parse_quote!('_));
            }
            visit_mut::visit_path_segment_mut(self, segment);
        }

        fn visit_type_fn_ptr_mut(&mut self, pointer: &mut syn::TypeFnPtr) {
            self.inside_function(|this| visit_mut::visit_type_fn_ptr_mut(this, pointer));
        }

        fn visit_parenthesized_generic_arguments_mut(&mut self, arguments: &mut syn::ParenthesizedGenericArguments) {
            self.inside_function(|this| visit_mut::visit_parenthesized_generic_arguments_mut(this, arguments));
        }

        fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}
    }

    let mut ty = ty.clone();
    Map { change, is_in_function: false }.visit_type_mut(&mut ty);
    ty
}

fn is_unsized(argument: &GenericArgument) -> bool {
    matches!(argument, GenericArgument::Type(Type::Slice(_)))
        || matches!(argument, GenericArgument::Type(Type::Path(ty)) if ty.path.is_ident("str") || ty.path.is_ident("Path"))
}

pub fn is_elided(lifetime: &Lifetime) -> bool {
    lifetime.ident == "_"
}

pub fn is_static(lifetime: &Lifetime) -> bool {
    lifetime.ident == "static"
}

pub fn lifetime(name: &str) -> Lifetime {
    Lifetime::new(name, Span::call_site())
}

/// The elided lifetimes of `ty`, and those that the signature declares, with repeats.
pub fn borrows(ty: &Type, signature: &Signature) -> Vec<Lifetime> {
    let mut found = Vec::new();
    map_lifetimes(ty, |lifetime| found.extend(is_borrow(lifetime, signature).then(|| lifetime.clone())));
    found
}

pub fn is_borrow(lifetime: &Lifetime, signature: &Signature) -> bool {
    is_elided(lifetime) || signature.generics.lifetimes().any(|declared| declared.lifetime == *lifetime)
}

pub fn name_elided(ty: &Type, name: &Lifetime) -> Type {
    map_lifetimes(ty, |lifetime| {
        if is_elided(lifetime) {
            lifetime.clone_from(name);
        }
    })
}

/// The name in `&'a self`.
pub fn receiver_lifetime(signature: &Signature) -> Option<&Lifetime> {
    let name = match &signature.receiver()?.kind {
        ReceiverKind::Reference(_, name, _) => name,
        ReceiverKind::Typed(_, ty) => &outer_reference(ty)?.lifetime,
        _ => return None,
    };
    name.as_ref().filter(|name| !is_elided(name) && !is_static(name))
}

/// The reference that an argument is, perhaps in an `Option`.
pub fn outer_reference(ty: &Type) -> Option<&syn::TypeReference> {
    match peel(ty) {
        Type::Reference(reference) => Some(reference),
        _ => outer_reference(inside_option(ty)?),
    }
}

pub fn inside_option(ty: &Type) -> Option<&Type> {
    let Type::Path(path) = peel(ty) else { return None };
    let last = path.path.segments.last().filter(|last| last.ident == "Option")?;
    let PathArguments::AngleBracketed(generics) = &last.arguments else { return None };
    if let GenericArgument::Type(inner) = generics.args.first()? { Some(inner) } else { None }
}

/// What an argument borrows besides its outer reference.
pub fn inner_borrows(ty: &Type, signature: &Signature) -> Vec<Lifetime> {
    borrows(outer_reference(ty).map_or(ty, |reference| &reference.elem), signature)
}

/// Spells out what a result's elided lifetimes stand for, where the hidden functions would elide them otherwise: a
/// class method's are those of its only borrowing argument. `skipped` parameters are no arguments.
pub fn name_borrows_of_result(signature: &mut Signature, skipped: usize) {
    let ReturnType::Type(arrow, result) = signature.output.clone() else { return };
    if !borrows(&result, signature).iter().any(is_elided) {
        return;
    }
    let name = if signature.receiver().is_some() {
        receiver_lifetime(signature).cloned()
    } else {
        let parameters = signature.inputs.iter().skip(skipped).filter_map(|input| match input {
            FnArg::Typed(parameter) => Some(borrows(&parameter.ty, signature)),
            FnArg::Receiver(_) => None,
        });
        match &parameters.flatten().collect::<Vec<_>>()[..] {
            [only] if is_elided(only) => {
                let name = lifetime("'argument");
                signature.generics.params.insert(0, parse_quote!(#name));
                for input in signature.inputs.iter_mut().skip(skipped) {
                    if let FnArg::Typed(parameter) = input {
                        *parameter.ty = name_elided(&parameter.ty, &name);
                    }
                }
                Some(name)
            }
            [only] => Some(only.clone()),
            [] if skipped > 0 => Some(lifetime("'static")),
            _ => None,
        }
    };
    if let Some(name) = name {
        signature.output = ReturnType::Type(arrow, Box::new(name_elided(&result, &name)));
    }
}

/// The named lifetimes that tie an argument to the receiver, the result or another argument. Plain references may share
/// any other name, since each can be shortened by itself.
pub fn ties(signature: &Signature, arguments: &[&Type], result: &Type) -> Vec<Lifetime> {
    let all: Vec<_> = arguments.iter().flat_map(|ty| borrows(ty, signature)).collect();
    let referent = |ty| if let Type::Reference(reference) = peel(ty) { &*reference.elem } else { ty };
    let inner: Vec<_> = arguments.iter().flat_map(|ty| borrows(referent(ty), signature)).collect();
    // The receiver's may be the result's too, where a path leaves it out.
    let lasting: Vec<_> = borrows(result, signature).into_iter().chain(receiver_lifetime(signature).cloned()).collect();
    let is_tie = |name: &Lifetime| {
        let uses = all.iter().filter(|used| *used == name).count();
        uses > 0 && lasting.contains(name) || uses > 1 && inner.contains(name)
    };
    signature.generics.lifetimes().map(|declared| declared.lifetime.clone()).filter(is_tie).collect()
}
