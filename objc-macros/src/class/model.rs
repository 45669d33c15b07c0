//! What a class's struct says, with each mistake reported and left out.

use proc_macro2::{TokenStream, TokenTree};
use quote::format_ident;
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, Field, Fields, Ident, ItemStruct, Path, Token, Type, Visibility, parse_quote};

use crate::attributes::{self, runtime_name};
use crate::errors::Errors;
use crate::foreign::Foreign;
use crate::tokens::{hoist, peel, runtime};

pub struct Class {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub keyword: Token![struct],
    pub ident: Ident,
    pub name: String,
    pub parent: Parent,
    pub thread_safe: Option<Path>,
    pub foreign: Option<Foreign>,
    /// The room that a subclass leaves for an instance of a foreign class.
    pub reserved: Option<Expr>,
    pub derives_default: Option<Path>,
    pub derives_debug: bool,
    pub fields: Vec<Field>,
}

pub enum Parent {
    NSObject,
    Named(Box<Type>),
    None,
}

impl Class {
    pub fn read(options: TokenStream, item: ItemStruct, errors: &mut Errors) -> Self {
        let fields = match item.fields {
            Fields::Unnamed(fields) if !fields.unnamed.is_empty() => {
                errors.push(fields, "a class's fields need names: write `struct Name { field: Type }`");
                Vec::new()
            }
            fields => fields.into_iter().collect(),
        };
        let mut class = Self {
            attributes: item.attrs,
            visibility: item.vis,
            keyword: item.struct_token,
            name: item.ident.unraw().to_string(),
            ident: item.ident,
            parent: Parent::NSObject,
            thread_safe: None,
            foreign: None,
            reserved: None,
            derives_default: None,
            derives_debug: false,
            fields,
        };
        class.read_options(options, errors);
        class.read_attributes(errors);
        class.validate_foreign(errors);
        class.validate(errors);
        class
    }

    pub fn allow_deprecated(&self) -> Option<Attribute> {
        attributes::allow_deprecated(self.attributes.iter().chain(self.fields.iter().flat_map(|field| &field.attrs)))
    }

    /// Gives each macro in a field's type a name that works outside the struct, and returns what defines those.
    pub fn hoist_macros(&mut self) -> TokenStream {
        struct Hoist<'a>(&'a Ident, Vec<Attribute>, Vec<TokenStream>);

        impl VisitMut for Hoist<'_> {
            fn visit_type_mut(&mut self, ty: &mut Type) {
                let Type::Macro(_) = ty else { return visit_mut::visit_type_mut(self, ty) };
                let name = format_ident!("__{}Type{}", self.0.unraw(), self.2.len());
                let (hoisted, items) = hoist(&name, self.0, &ty, &self.1);
                *ty = parse_quote!(#hoisted);
                self.2.push(items);
            }
        }

        let mut hoist = Hoist(&self.ident, Vec::new(), Vec::new());
        for field in &mut self.fields {
            hoist.1 = attributes::cfgs(&field.attrs);
            hoist.visit_type_mut(&mut field.ty);
        }
        hoist.2.into_iter().collect()
    }

    /// Each option is read by itself, so that a mistake in one leaves the others in force.
    fn read_options(&mut self, options: TokenStream, errors: &mut Errors) {
        let (tokens, mut seen): (Vec<_>, _) = (options.into_iter().collect(), Vec::new());
        let options = tokens.split(|token| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ','));
        for option in options.filter(|option| !option.is_empty()) {
            let (name, option) = (option[0].to_string(), option.iter().cloned().collect());
            let read = syn::meta::parser(|option| match seen.contains(&name) {
                true => Err(option.error(format!("`{name}` is given twice; keep one"))),
                false => self.read_option(&name, &option),
            });
            errors.ok(read.parse2(option));
            seen.push(name);
        }
    }

    fn read_option(&mut self, name: &str, option: &ParseNestedMeta<'_>) -> syn::Result<()> {
        if let Some((foreign, verdict)) = Foreign::read(option) {
            self.foreign = Some(foreign);
            return verdict;
        }
        let superclass = || option.value().and_then(|value| value.parse()).map(Parent::Named);
        let mistake = |message| syn::Error::new_spanned(&option.path, message);
        match name {
            "superclass" | "root" if !matches!(self.parent, Parent::NSObject) => {
                return Err(mistake("a class has either a `superclass` or is a `root`; keep one"));
            }
            "superclass" => self.parent = superclass().map_err(|_| mistake("write `superclass = Type`"))?,
            "name" => self.name = runtime_name(option)?,
            "reserved" => {
                let bytes = option.value().and_then(|value| value.parse());
                self.reserved = Some(bytes.map_err(|_| mistake("write `reserved = 64`, a number of bytes"))?);
            }
            "root" => self.parent = Parent::None,
            "thread_safe" => self.thread_safe = Some(option.path.clone()),
            _ => {
                // Guess what was meant, so that the code which relies on it gives no errors of its own.
                match superclass() {
                    Ok(parent) => self.parent = parent,
                    Err(_) if name.starts_with("thread") => self.thread_safe = Some(option.path.clone()),
                    Err(_) => {}
                }
                return Err(mistake(
                    "unknown option; expected `superclass = Type`, `name = \"Name\"`, `thread_safe`, `root` or `unsafe(foreign)`",
                ));
            }
        }
        Ok(())
    }

    fn read_attributes(&mut self, errors: &mut Errors) {
        attributes::allow_expected(&mut self.attributes);
        self.fields.iter_mut().for_each(|field| attributes::allow_expected(&mut field.attrs));
        for repr in attributes::take_unconditionally(&mut self.attributes, "repr") {
            if !repr.parse_args::<Ident>().is_ok_and(|repr| repr.unraw() == "C") {
                errors.push(repr, "a class is always `repr(C)`; put other layouts on a field's type");
            }
        }
        for attribute in attributes::take(&mut self.attributes, "derive") {
            for path in errors
                .ok(attribute.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated))
                .unwrap_or_default()
            {
                let advice = match &*path.segments.last().map(|last| last.ident.unraw().to_string()).unwrap_or_default()
                {
                    "Default" => {
                        self.derives_default = Some(path);
                        continue;
                    }
                    "Debug" => {
                        self.derives_debug = true;
                        continue;
                    }
                    "Clone" | "Copy" => "clone its `Id`, or give the class a `copy` method",
                    "PartialEq" | "Eq" | "Hash" => {
                        "its `Id` has this through the `isEqual:` and `hash` methods; override those"
                    }
                    "Encode" => "objects pass in messages as `&T` or `Id<T>` already",
                    _ => "derive it for a plain struct, and make that a field",
                };
                errors.push(
                    path,
                    format!("an object is never held by value, so only `Default` and `Debug` can be derived; {advice}"),
                );
            }
        }
    }

    fn validate_foreign(&mut self, errors: &mut Errors) {
        if let (None, Some(bytes)) = (self.foreign, &self.reserved) {
            errors.push(bytes, "only a class marked `unsafe(foreign)` has a size to reserve; remove `reserved`");
        }
        if self.foreign.is_none() {
            return;
        }
        if let Some(field) = self.fields.first() {
            errors.push(field, "a foreign class keeps its own ivars; put this field in a subclass");
            self.foreign = None;
        }
    }

    fn validate(&mut self, errors: &mut Errors) {
        if let Parent::Named(superclass) = &self.parent
            && matches!(peel(superclass), Type::Path(ty) if ty.path.is_ident(&self.ident) || ty.path.is_ident("Self"))
        {
            errors.push(
                superclass,
                "a class cannot be its own superclass; name another, or leave the option out for `NSObject`",
            );
            let runtime = runtime();
            self.parent = Parent::Named(parse_quote!(#runtime::NSObject));
        }
        if let Parent::None = self.parent {
            if let Some(field) = self.fields.first() {
                errors.push(field, "a root class can have no fields, since class objects answer its methods too; put them in a subclass");
                self.parent = Parent::NSObject;
            } else if let Some(option) = self.thread_safe.take() {
                errors.push(option, "a root class is neither confined nor thread-safe; mark its subclasses instead");
            }
        }
        let has_base = matches!(self.parent, Parent::Named(_));
        for field in self
            .fields
            .extract_if(.., |field| has_base && field.ident.as_ref().is_some_and(|name| name.unraw() == "base"))
        {
            errors.push(
                field.ident,
                "`base` holds the superclass's fields in the `Ivars` struct; give this field another name",
            );
        }
        for field in &mut self.fields {
            errors.ok(field.modifiers.require_empty());
            if let Some((_, default)) = field.default.take() {
                errors.push(
                    default,
                    "a field cannot have a default value here; implement `Default` for the class's `Ivars` struct",
                );
            }
        }
    }
}
