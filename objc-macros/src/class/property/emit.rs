//! What every property has beside its accessors: a record, a key, and perhaps a validator and a list of what it depends
//! on.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Ident, ImplItem, Type, Visibility, parse_quote};

use super::model::Property;
use crate::method::ACCESSOR;
use crate::tokens::{has_macro, hoist, our_visibility, ours_at, private, replace_self, runtime};

/// A property, with what its field or getter adds to the options.
pub struct Declared<'a> {
    pub property: &'a Property,
    pub class: &'a Type,
    pub visibility: &'a Visibility,
    pub cfgs: Vec<Attribute>,
    /// `#[allow(deprecated)]`, where the property's type may need it.
    pub allow: Option<Attribute>,
    pub value: &'a Type,
    pub is_class_property: bool,
    pub is_writable: bool,
    pub is_weak: bool,
    pub is_atomic: bool,
    pub ivar: Option<&'a Ident>,
    /// The field's type, if it may be a list that can be changed in place.
    pub list: Option<&'a Type>,
    /// Its `StoredField`, if an archive can use that.
    pub field: Option<TokenStream>,
}

impl Property {
    fn key_ident(&self) -> Ident {
        let capitals = self.ident.unraw().to_string().to_uppercase();
        // A name with no lower case is the getter's already.
        let suffix = if self.ident.unraw() == capitals { "_KEY" } else { "" };
        format_ident!("{capitals}{suffix}", span = ours_at(&self.ident))
    }

    pub fn setter_ident(&self) -> Ident {
        format_ident!("set_{}", self.ident.unraw(), span = ours_at(&self.ident))
    }
}

pub fn setter_marker() -> Attribute {
    let marker = format_ident!("{ACCESSOR}");
    parse_quote!(#[#marker])
}

impl Declared<'_> {
    /// Hands the record to the runtime. It goes beside the accessors, whose checks speak for it.
    pub fn submission(&self) -> TokenStream {
        let (private, Self { class, cfgs, allow, is_class_property, .. }) = (private(), self);
        let (name, attributes) = (&self.property.name, self.attributes());
        let (value, hoisted) = match has_macro(self.value) {
            true => hoist(&format_ident!("__Value"), class, self.value, &[]),
            false => (replace_self(self.value, class), TokenStream::new()),
        };
        let extras = self.extras();
        quote! {
            #(#cfgs)*
            #allow
            const _: () = {
                #hoisted
                #private::submit!(#private::PropertyDeclaration::of::<__Class, __Checked<#value>>(#name, #attributes, #is_class_property, #extras));
            };
        }
    }

    fn extras(&self) -> TokenStream {
        let (private, ivar) = (private(), self.ivar);
        let list = self.list.map(|field| replace_self(field, self.class)).map(|field| {
            quote!(list: |__object| {
                use #private::OrdinaryAccess as _;
                #private::Access::<__Checked<#field>>::list::<__Class>(__object, |__this| &__this.#ivar)
            },)
        });
        let transient = self.property.is_transient.then(|| quote!(is_transient: true,));
        let option = quote!(::core::option::Option);
        let field = self
            .field
            .as_ref()
            .map(|field| quote!(field: #private::for_archives!({ #option::Some(#field) } else { #option::None }),));
        quote!(#private::PropertyExtras { #list #field #transient ..#private::PropertyExtras::NONE })
    }

    /// The attributes that do not depend on the value's type, in clang's order, each after a comma.
    fn attributes(&self) -> String {
        let Property { copy, getter, setter, .. } = self.property;
        let flags = [(!self.is_writable, "R"), (copy.is_some(), "C"), (self.is_weak, "W"), (!self.is_atomic, "N")];
        let flags = flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, letter)| format!(",{letter}"));
        let names = [
            getter.as_ref().map(|selector| format!(",G{}", selector.name)),
            setter.as_ref().map(|selector| format!(",S{}", selector.name)),
            self.ivar.map(|ivar| format!(",V{}", ivar.unraw())),
        ];
        flags.chain(names.into_iter().flatten()).collect()
    }

    /// What marks the getter.
    pub fn getter_marker(&self) -> Attribute {
        let (marker, key) = (format_ident!("{ACCESSOR}"), (!self.is_class_property).then(|| self.property.key_ident()));
        parse_quote!(#[#marker(#key)])
    }

    /// The items that go in the class's `impl` block.
    pub fn members(&self) -> impl Iterator<Item = ImplItem> + use<> {
        let key = (!self.is_class_property).then(|| self.key());
        let dependencies = (!self.property.depends_on.is_empty()).then(|| self.dependencies());
        key.into_iter().chain(dependencies).chain(self.validator())
    }

    fn validator(&self) -> Option<ImplItem> {
        let (private, Self { cfgs, value, property, .. }) = (private(), self);
        let (check, function) = (property.validate.as_ref()?, format_ident!("__validate_{}", property.ident.unraw()));
        let selector = format!("validateValueFor{}:", property.capitalized());
        Some(parse_quote! {
            #(#cfgs)*
            #[objc_method(#selector)]
            fn #function(&self, __value: #value) -> ::core::result::Result<#value, #private::String> {
                #private::validate_with::<Self, #value, _>(self, __value, #check)
            }
        })
    }

    fn key(&self) -> ImplItem {
        let (runtime, private, Self { visibility, cfgs, value, .. }) = (runtime(), private(), self);
        let (name, constant) = (&self.property.name, self.property.key_ident());
        let visibility = our_visibility(visibility, constant.span());
        let doc = format!(" The key of the `{name}` property.");
        parse_quote! {
            #(#cfgs)*
            #[doc = #doc]
            #[allow(private_interfaces)]
            #visibility const #constant: #runtime::Key<Self, #value> = #private::key(#name);
        }
    }

    fn dependencies(&self) -> ImplItem {
        let (private, cfgs, Property { ident, depends_on, .. }) = (private(), &self.cfgs, self.property);
        let function = format_ident!("__paths_affecting_{}", ident.unraw());
        let selector = format!("keyPathsForValuesAffecting{}", self.property.capitalized());
        parse_quote! {
            #(#cfgs)*
            #[objc_method(#selector)]
            fn #function() -> ::std::vec::Vec<#private::String> {
                ::core::convert::From::from([#(<#private::String as ::core::convert::From<_>>::from(#depends_on)),*])
            }
        }
    }
}
