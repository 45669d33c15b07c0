//! What a property's options say.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::meta::ParseNestedMeta;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Ident, LitStr, Meta, Path, Token};

use super::MARKER;
use crate::attributes;
use crate::errors::Errors;
use crate::selector::{Selector, camel_case};

pub struct Property {
    /// The field or getter.
    pub ident: Ident,
    pub name: String,
    pub readonly: Option<Path>,
    pub private_setter: Option<Path>,
    pub copy: Option<Path>,
    pub getter: Option<Selector>,
    pub setter: Option<Selector>,
    pub get_with: Option<Expr>,
    pub set_with: Option<Expr>,
    pub depends_on: Vec<LitStr>,
    pub validate: Option<Expr>,
    pub is_transient: bool,
}

impl Property {
    /// Takes the marker out of `attributes`; `None` if there is none.
    pub fn take(ident: &Ident, attributes: &mut Vec<Attribute>, errors: &mut Errors) -> Option<Self> {
        let markers = attributes::take(attributes, MARKER);
        let (marker, spare) = markers.split_first()?;
        if let Some(spare) = spare.first() {
            errors.push(spare, "a property takes one `#[objc_property]`; put all the options in it");
        }
        let mut property = Self {
            ident: ident.clone(),
            name: camel_case(ident),
            readonly: None,
            private_setter: None,
            copy: None,
            getter: None,
            setter: None,
            get_with: None,
            set_with: None,
            depends_on: Vec::new(),
            validate: None,
            is_transient: false,
        };
        if !matches!(marker.meta, Meta::Path(_)) {
            let mut seen = Vec::new();
            errors.ok(marker.parse_nested_meta(|option| property.read_option(option, &mut seen)));
        }
        if let (Some(_), Some(setting)) = (&property.readonly, property.option_about_setting()) {
            errors.push(setting, "a `readonly` property has no setter; drop one of the two options");
        }
        Some(property)
    }

    fn read_option(&mut self, option: ParseNestedMeta<'_>, seen: &mut Vec<String>) -> syn::Result<()> {
        let name = option.path.get_ident().map(Ident::to_string).unwrap_or_default();
        match &*name {
            _ if seen.contains(&name) => return Err(option.error(format!("`{name}` is given twice"))),
            "readonly" => self.readonly = Some(option.path),
            "private_setter" => self.private_setter = Some(option.path),
            "copy" => self.copy = Some(option.path),
            "name" => self.name = key(&option.value()?.parse()?)?,
            "getter" => self.getter = Some(selector(&option, 0, "a getter's selector has no colon, as in `isOn`")?),
            "setter" => self.setter = Some(selector(&option, 1, "a setter's selector has one colon, as in `turn:`")?),
            "get_with" => self.get_with = Some(option.value()?.parse()?),
            "set_with" => self.set_with = Some(option.value()?.parse()?),
            "validate" => self.validate = Some(option.value()?.parse()?),
            "transient" => self.is_transient = true,
            "depends_on" => {
                let (input, paths);
                input = option.value()?;
                syn::bracketed!(paths in input);
                self.depends_on = Punctuated::<LitStr, Token![,]>::parse_terminated(&paths)?.into_iter().collect();
            }
            "atomic" | "nonatomic" | "readwrite" | "strong" | "retain" | "assign" | "weak" => {
                return Err(option.error(format!(
                    "`{name}` follows from the field's type, such as `Cell<u32>`, `Mutex<Id<T>>` or `RefCell<Weak<T>>`"
                )));
            }
            _ => {
                return Err(option.error(
                    "unknown option; expected `readonly`, `private_setter`, `copy`, `name`, `getter`, `setter`, \
                     `get_with`, `set_with`, `depends_on`, `validate` or `transient`",
                ));
            }
        }
        seen.push(name);
        Ok(())
    }

    pub fn option_about_setting(&self) -> Option<TokenStream> {
        let setter = self.setter.as_ref().map(|selector| selector.tokens.clone());
        setter
            .or_else(|| self.set_with.as_ref().map(ToTokens::to_token_stream))
            .or_else(|| self.validate.as_ref().map(ToTokens::to_token_stream))
            .or_else(|| self.private_setter.as_ref().map(ToTokens::to_token_stream))
    }

    /// The name as it stands inside a selector.
    pub fn capitalized(&self) -> String {
        let mut characters = self.name.chars();
        characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
    }

    pub fn getter_selector(&self) -> LitStr {
        LitStr::new(self.getter.as_ref().map_or(&self.name, |selector| &selector.name), self.ident.span())
    }

    pub fn setter_selector(&self) -> LitStr {
        let name = self.setter.as_ref().map_or_else(|| format!("set{}:", self.capitalized()), |s| s.name.clone());
        LitStr::new(&name, self.ident.span())
    }
}

fn is_plain(name: &str) -> bool {
    !name.is_empty() && !name.contains(|c: char| c.is_control() || ".,:\"".contains(c))
}

fn key(literal: &LitStr) -> syn::Result<String> {
    let message = "a property's name cannot be empty, or hold a dot, comma, colon, quote or control character";
    Some(literal.value()).filter(|name| is_plain(name)).ok_or_else(|| syn::Error::new_spanned(literal, message))
}

fn selector(option: &ParseNestedMeta<'_>, colons: usize, advice: &str) -> syn::Result<Selector> {
    let (input, mut tokens) = (option.value()?, TokenStream::new());
    while !input.is_empty() && !input.peek(Token![,]) {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    let selector: Selector = syn::parse2(tokens)?;
    if selector.colons() != colons || !is_plain(selector.name.trim_end_matches(':')) {
        return Err(syn::Error::new_spanned(selector.tokens, advice));
    }
    Ok(selector)
}
