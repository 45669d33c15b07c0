//! Selectors: how they are written, what they default to, and the hidden methods named after them.

use std::hash::{DefaultHasher, Hash, Hasher};

use heck::ToLowerCamelCase;
use proc_macro2::{Span, TokenStream};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Ident, LitStr, Token};

#[derive(Clone)]
pub struct Selector {
    pub name: String,
    /// What the user wrote, for errors.
    pub tokens: TokenStream,
}

/// `count`, `moveTo:y:` or `"moveTo:y:"`, perhaps with a trailing comma. A part may be a keyword or raw identifier.
impl Parse for Selector {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let tokens = input.fork().parse()?;
        let mut name = String::new();
        if input.peek(LitStr) {
            name = input.parse::<LitStr>()?.value();
        } else {
            while !input.is_empty() && !input.peek(Token![,]) {
                if !input.peek(Token![:]) {
                    name += &parse_part(input)?.to_string();
                }
                if !name.contains(':') && (input.is_empty() || input.peek(Token![,])) {
                    break;
                }
                input.parse::<Token![:]>().map_err(|error| {
                    syn::Error::new(error.span(), "expected `:`; every part of a selector with arguments ends in one")
                })?;
                name.push(':');
            }
        }
        input.parse::<Option<Token![,]>>()?;
        if name.is_empty() || !input.is_empty() {
            return Err(input.error("expected one selector, such as `count` or `moveTo:y:`"));
        }
        Ok(Self { name, tokens })
    }
}

pub fn parse_part(input: ParseStream<'_>) -> syn::Result<Ident> {
    let part = Ident::parse_any(input)
        .map_err(|error| syn::Error::new(error.span(), "expected a selector, such as `count` or `moveTo:`"))?;
    Ok(part.unraw())
}

/// `move_to` as `moveTo`. Leading underscores stay, and a name without others is left as it is.
pub fn camel_case(name: &Ident) -> String {
    let name = name.unraw().to_string();
    let words = name.trim_start_matches('_');
    if words.contains('_') { name[..name.len() - words.len()].to_owned() + &words.to_lower_camel_case() } else { name }
}

impl Selector {
    /// The default for a function that takes arguments or not, given the names of its parameters after the first.
    pub fn derived(function: &Ident, takes_arguments: bool, later_parameters: &[&Ident]) -> Self {
        let keywords = later_parameters.iter().map(|name| camel_case(name).trim_start_matches('_').to_owned() + ":");
        let name = camel_case(function) + if takes_arguments { ":" } else { "" } + &keywords.collect::<String>();
        Self { name, tokens: quote::quote!(#function) }
    }

    /// The number that stands for the name in the runtime's `SelectorHash`.
    pub fn hash(&self) -> u128 {
        let half = |seed: u8| {
            let mut hasher = DefaultHasher::new();
            (seed, &self.name).hash(&mut hasher);
            u128::from(hasher.finish())
        };
        half(0) << 64 | half(1)
    }

    pub fn colons(&self) -> usize {
        self.name.matches(':').count()
    }

    pub fn is_reserved(&self) -> bool {
        matches!(&*self.name, "retain" | "release" | "autorelease" | "dealloc" | ".cxx_construct" | ".cxx_destruct")
    }

    pub fn is_init(&self) -> bool {
        let rest = self.name.trim_start_matches('_').strip_prefix("init");
        rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_lowercase()))
    }

    /// The hidden method that tells the compiler this selector's types. Different selectors get different names.
    /// The name is plain, because the compiler shows it when two blocks define one selector.
    pub fn probe(&self, is_class_method: bool, span: Span) -> Ident {
        let escape = |c: char| match c {
            ':' => "_".into(),
            'a'..='z' | 'A'..='Z' => c.to_string(),
            '0'..='9' => format!("0{c}"),
            _ => format!("1{:x}_", u32::from(c)),
        };
        let kind = if is_class_method { "class_" } else { "" };
        Ident::new(&format!("objc_{kind}selector_{}", self.name.chars().map(escape).collect::<String>()), span)
    }
}
