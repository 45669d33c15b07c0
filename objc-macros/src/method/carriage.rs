//! How a signature's types travel: as `Encode` types, or described to the runtime with their lifetimes.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericArgument, Lifetime, PathArguments, Signature, Type, TypeReference, parse_quote};

use super::lifetimes::{
    borrows, inner_borrows, inside_option, is_borrow, is_elided, is_static, lifetime, map_lifetimes, name_elided,
    outer_reference, receiver_lifetime, ties,
};
use crate::tokens::{has_macro, leaves, peel};

pub const SCALARS: [&str; 13] =
    ["bool", "f32", "f64", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize"];

/// The other names that are taken for `Encode` types and objects, without asking the compiler.
pub const FAMILIAR: [&str; 8] = ["str", "String", "char", "Id", "Self", "AnyObject", "NSObject", "NSString"];

/// A signature's types, and the path of the runtime's hidden module.
pub struct Types<'a> {
    pub signature: &'a Signature,
    pub arguments: Vec<&'a Type>,
    pub result: &'a Type,
    pub private: TokenStream,
}

impl Types<'_> {
    fn all(&self) -> impl Iterator<Item = &Type> {
        self.arguments.iter().copied().chain([self.result])
    }

    /// Whether to take every type for `Encode`: the spelling shows that they are, or a description would tie lifetimes
    /// that nothing needs tied.
    pub fn are_encoded(&self) -> bool {
        (self.all().all(is_familiar) || !ties(self.signature, &self.arguments, self.result).is_empty())
            && !self.arguments.iter().any(|ty| self.borrows_more_than_encode(ty))
            && borrows(self.result, self.signature).is_empty()
    }

    /// Whether the types mean the same each time that they are emitted, and nothing else constrains their lifetimes.
    /// The runtime trusts a description only then.
    pub fn can_be_described(&self) -> bool {
        let generics = &self.signature.generics;
        generics.where_clause.is_none()
            && generics.lifetimes().all(|declared| declared.bounds.is_empty())
            && self.all().all(means_one_type)
            && !has_raw_lifetime(generics)
            && !has_raw_lifetime(self.signature.receiver())
    }

    /// Whether an argument borrows more than an `Encode` type can.
    pub fn borrows_more_than_encode(&self, ty: &Type) -> bool {
        let is_kept =
            |outer: &TypeReference| outer.lifetime.as_ref().is_some_and(is_static) && !is_immortal(&outer.elem);
        outer_reference(ty).is_some_and(is_kept) || !inner_borrows(ty, self.signature).is_empty()
    }

    /// The carriage, as a type.
    pub fn describe(&self) -> TokenStream {
        let (private, ties) = (&self.private, ties(self.signature, &self.arguments, self.result));
        let whole = if ties.is_empty() { quote!(()) } else { self.whole_key() };
        let tied = |ty| self.written(ty, [quote!(false), quote!(false)], &whole, quote!(AnyShape));
        let arguments = self.arguments.iter().map(|ty| {
            if borrows(ty, self.signature).iter().any(|name| ties.contains(name)) {
                return tied(ty);
            }
            let is_encoded = if self.borrows_more_than_encode(ty) { quote!(false) } else { self.is_encode(ty) };
            let elided = self.with_lifetime(ty, "'_");
            self.written(ty, [is_encoded, quote!(false)], &quote!(#private::Takes<fn(#elided)>), shape(ty))
        });
        let (ty, elided) = (self.result, self.with_lifetime(self.result, "'_"));
        let key = quote!(#private::Gives<fn(&()) -> #elided>);
        let result = match (borrows(ty, self.signature).is_empty(), ties.is_empty()) {
            (true, _) => self.written(ty, [self.is_encode(ty), quote!(false)], &key, shape(ty)),
            (false, true) => self.written(ty, [quote!(false), self.ask(ty, quote!(IS_ENCODE))], &key, shape(ty)),
            (false, false) => tied(ty),
        };
        quote!(#private::WrittenTypes<(#(#arguments,)*), #result, #whole>)
    }

    /// A constant: whether the type must be `Encode`. An object must, so that passing one by value stays an error.
    pub fn is_encode(&self, ty: &Type) -> TokenStream {
        let referent = if let Type::Reference(reference) = peel(ty) { &*reference.elem } else { ty };
        if is_familiar(ty) {
            return quote!(true);
        }
        let (private, referent) = (&self.private, self.with_lifetime(referent, "'_"));
        self.ask(ty, quote!(IS_ENCODE || #private::Probe::<#referent>::IS_OBJECT))
    }

    fn ask(&self, ty: &Type, question: TokenStream) -> TokenStream {
        let (private, ty) = (&self.private, self.with_lifetime(ty, "'_"));
        quote!({ use #private::Lacks as _; #private::Probe::<#ty>::#question })
    }

    fn written(&self, ty: &Type, flags: [TokenStream; 2], key: &TokenStream, shape: TokenStream) -> TokenStream {
        let (private, erased) = (&self.private, self.erased(ty));
        quote!(#private::Written<#(#flags,)* #erased, #key, #private::#shape>)
    }

    /// The type with every lifetime `'static`, hidden ones too.
    pub fn erased(&self, ty: &Type) -> TokenStream {
        let (private, elided) = (&self.private, self.with_lifetime(ty, "'_"));
        quote!(#private::Static<fn(&'static ()) -> #elided>)
    }

    pub fn with_lifetime(&self, ty: &Type, name: &str) -> Type {
        map_lifetimes(ty, |own| {
            if is_borrow(own, self.signature) {
                *own = Lifetime::new(name, own.span());
            }
        })
    }

    /// Its lifetimes are renamed, since it may stand where the signature's own are in scope.
    fn whole_key(&self) -> TokenStream {
        let (private, arguments, (binder, receiver, result)) =
            (&self.private, &self.arguments, self.for_any_lifetimes());
        let key = parse_quote!(#binder fn(&#receiver () #(, #arguments)*) -> #result);
        let key = map_lifetimes(&key, |own| {
            if !is_elided(own) && is_borrow(own, self.signature) {
                *own = lifetime(&format!("'__any_{}", own.ident));
            }
        });
        quote!(#private::Tie<#key>)
    }

    /// A `for<..>` of the signature's lifetimes, the receiver's among them, and the result in those terms.
    pub fn for_any_lifetimes(&self) -> (TokenStream, Lifetime, Type) {
        let named = receiver_lifetime(self.signature);
        let receiver = named.cloned().unwrap_or_else(|| lifetime("'__receiver"));
        let declared = self.signature.generics.lifetimes().map(|declared| &declared.lifetime);
        let names = declared.chain(named.is_none().then_some(&receiver));
        (quote!(for<#(#names),*>), receiver.clone(), name_elided(self.result, &receiver))
    }
}

/// A macro may expand to another type each time, and a name of ours may capture one that starts as they do.
pub fn means_one_type(ty: &Type) -> bool {
    let is_like_ours = |token: &TokenTree| token.to_string().trim_start_matches("r#").starts_with("__");
    let mut tokens = leaves(ty.to_token_stream());
    // What the macros themselves write.
    tokens.retain(|token| token.to_string() != "__private");
    !has_macro(ty) && !tokens.iter().any(is_like_ours) && !has_raw_lifetime(ty)
}

/// `'r#a` is `'a` to the compiler, and not to us.
fn has_raw_lifetime(tokens: impl ToTokens) -> bool {
    leaves(tokens).windows(2).any(|pair| pair[0].to_string() == "'" && pair[1].to_string().starts_with("r#"))
}

fn is_familiar(ty: &Type) -> bool {
    match peel(ty) {
        Type::Reference(reference) => is_familiar(&reference.elem),
        Type::Slice(slice) => is_familiar(&slice.elem),
        Type::Tuple(tuple) => tuple.elems.iter().all(is_familiar),
        Type::Path(path) if path.qself.is_none() && path.path.segments.len() == 1 => {
            let only = &path.path.segments[0];
            match &only.arguments {
                PathArguments::AngleBracketed(generics) if only.ident == "Option" || only.ident == "Vec" => {
                    matches!(generics.args.first(), Some(GenericArgument::Type(inner)) if is_familiar(inner))
                }
                _ => SCALARS.iter().chain(&FAMILIAR).any(|name| only.ident == name),
            }
        }
        _ => false,
    }
}

/// Going by the name only; the type system has the last word.
fn is_immortal(ty: &Type) -> bool {
    matches!(peel(ty), Type::Path(path) if path.path.segments.last().is_some_and(|last| last.ident == "Class" || last.ident == "Protocol"))
}

fn shape(ty: &Type) -> TokenStream {
    match peel(ty) {
        Type::Reference(reference) if !reference.lifetime.as_ref().is_some_and(is_static) => quote!(ReferenceShape),
        _ if inside_option(ty).is_some() => quote!(OptionShape),
        _ => quote!(AnyShape),
    }
}
