//! Telling the runtime which parts of a type are `Clone` or `Encode`, where generic code cannot tell.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{GenericArgument, PathArguments, PathSegment, Type};

use crate::method::{FAMILIAR, SCALARS};
use crate::tokens::{has_macro, peel, private};

/// The standard types that are `Encode` whatever they hold.
const CONTAINERS: [&str; 12] = [
    "BinaryHeap",
    "Box",
    "BTreeMap",
    "BTreeSet",
    "HashMap",
    "HashSet",
    "LinkedList",
    "Range",
    "RangeInclusive",
    "RefCell",
    "Result",
    "VecDeque",
];

/// Calls that need `Lacks` in scope. `name` spells a type for where they will stand.
pub fn trait_reports<'a>(
    types: impl Iterator<Item = &'a Type>,
    name: impl Fn(&Type) -> TokenStream,
) -> Vec<TokenStream> {
    let (private, mut parts) = (private(), Vec::new());
    types.for_each(|ty| add_parts(ty, false, &mut parts));
    let report = |ty| {
        let ty = name(ty);
        quote!((#private::Probe::<#ty>::report_clone(), #private::Probe::<#ty>::report_encode(), #private::Probe::<#ty>::report_members()))
    };
    parts.into_iter().filter(|ty| !has_macro(ty)).map(report).collect()
}

pub fn last_segment(ty: &Type) -> Option<&PathSegment> {
    if let Type::Path(path) = peel(ty) { path.path.segments.last() } else { None }
}

/// Adds the parts of `ty` whose traits the runtime cannot know by itself. `is_member` of one of the containers, it
/// knows only the simplest.
fn add_parts<'a>(ty: &'a Type, is_member: bool, out: &mut Vec<&'a Type>) {
    let is_among = |names: &[&str]| last_segment(ty).is_some_and(|last| names.iter().any(|name| last.ident == name));
    let is_known = match peel(ty) {
        Type::Path(_) if is_member => is_among(&SCALARS) || is_among(&["String", "str"]),
        Type::Path(_) => is_among(&SCALARS) || is_among(&FAMILIAR) || is_among(&["Option", "Vec"]),
        Type::Array(_) | Type::Tuple(_) => !is_member,
        _ => true,
    };
    if !is_known {
        out.push(ty);
    }
    match (peel(ty), last_segment(ty)) {
        (Type::Reference(reference), _) => add_parts(&reference.elem, false, out),
        (Type::Slice(slice), _) => add_parts(&slice.elem, false, out),
        (Type::Array(array), _) => add_parts(&array.elem, false, out),
        (Type::Tuple(tuple), _) => tuple.elems.iter().for_each(|member| add_parts(member, false, out)),
        // Another type's argument may be a constant that looks like a type.
        (_, Some(PathSegment { arguments: PathArguments::AngleBracketed(generics), .. }))
            if is_among(&CONTAINERS) || is_among(&["Cell", "Option", "Vec"]) =>
        {
            for argument in generics.args.iter().take(2) {
                if let GenericArgument::Type(inner) = argument {
                    add_parts(inner, is_among(&CONTAINERS), out);
                }
            }
        }
        _ => {}
    }
}
