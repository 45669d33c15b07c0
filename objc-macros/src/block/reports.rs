//! Telling the runtime what only the macros can see of a method's types: which are `Clone`, and how an error prints.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{GenericArgument, PathArguments, PathSegment, Type};

use super::ImplBlock;
use crate::method::{FAMILIAR, SCALARS};
use crate::tokens::{has_macro, peel, private};

impl ImplBlock {
    /// Statements for the function that lists the block's methods.
    pub(super) fn reports(&self) -> TokenStream {
        let (private, mut seen, mut reports) = (private(), HashSet::new(), Vec::new());
        for method in self.with_bodies() {
            let (cfgs, mut types) = (method.cfgs(), Vec::new());
            method
                .parameters
                .iter()
                .map(|(_, ty)| ty)
                .chain([&method.result])
                .for_each(|ty| opaque_parts(ty, &mut types));
            let clones = types
                .into_iter()
                .filter(|ty| !has_macro(ty))
                .map(|ty| method.detach(ty, &self.class))
                .map(|ty| quote!(#private::Probe::<#ty>::report_clone()));
            let is_result = last_segment(&method.result).is_some_and(|last| last.ident.to_string().ends_with("Result"));
            let error = is_result.then(|| method.detach(&method.result, &self.class));
            let error =
                error.map(|ty| quote!((&&&#private::ErrorProbe::<#ty>(::core::marker::PhantomData)).report_error()));
            let all = clones.chain(error).map(|report| quote!(#(#cfgs)* #report;));
            reports.extend(all.filter(|report| seen.insert(report.to_string())));
        }
        if reports.is_empty() {
            return TokenStream::new();
        }
        quote!({
            use #private::{Lacks as _, ReportsError as _};
            #(#reports)*
        })
    }
}

fn last_segment(ty: &Type) -> Option<&PathSegment> {
    if let Type::Path(path) = peel(ty) { path.path.segments.last() } else { None }
}

/// Adds the parts of `ty` that a `Value` may hold whole.
fn opaque_parts<'a>(ty: &'a Type, out: &mut Vec<&'a Type>) {
    match (peel(ty), last_segment(ty)) {
        (Type::Reference(reference), _) => opaque_parts(&reference.elem, out),
        (Type::Slice(slice), _) => opaque_parts(&slice.elem, out),
        (Type::Array(array), _) => opaque_parts(&array.elem, out),
        (Type::Tuple(tuple), _) => tuple.elems.iter().for_each(|member| opaque_parts(member, out)),
        (_, Some(PathSegment { ident, arguments: PathArguments::AngleBracketed(generics) }))
            if ident == "Option" || ident == "Vec" =>
        {
            if let Some(GenericArgument::Type(inner)) = generics.args.first() {
                opaque_parts(inner, out);
            }
        }
        (_, Some(last)) if !FAMILIAR.iter().chain(&SCALARS).any(|known| last.ident == known) => out.push(ty),
        _ => {}
    }
}
