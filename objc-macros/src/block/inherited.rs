//! `Sub::class_method()` and `Sub::KEY`.
//!
//! A path finds no item of a superclass, so each gets a trait that every subclass has. It is named after the class and
//! the item, and comes into scope with `use module::*`. An override gets none, so that only one ever applies.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Type, Visibility};

use super::ImplBlock;
use crate::attributes::select;
use crate::method::{Method, Role};
use crate::tokens::{our_visibility, peel, private, replace_self, runtime};

/// Names that a subclass has from elsewhere, or that only the runtime calls.
const NOT_INHERITED: [&str; 5] = ["new", "alloc", "class", "default", "initialize"];

impl ImplBlock {
    /// The traits, and their `impl`s for the block's constant. They are as visible as `visibility`, or else the items.
    pub fn inherited_items(&self, visibility: Option<&Visibility>) -> (TokenStream, TokenStream) {
        let Type::Path(path) = peel(&self.class) else { return Default::default() };
        let Some(class_name) = path.path.segments.last().map(|last| last.ident.unraw()) else {
            return Default::default();
        };
        let (runtime, private, allow) = (runtime(), private(), self.allow_deprecated());
        let items = self.declared().filter_map(|(method, declaration)| {
            let (name, declared, defined) = self.inherited_item(method, &declaration)?;
            let (name, cfgs) = (format_ident!("{class_name}_{name}", span = method.span), method.cfgs());
            let (visibility, probe) = (our_visibility(visibility.unwrap_or(&method.function.visibility), method.span), method.probe_ident());
            let lints = select(&self.attributes, &["allow"], true);
            let is_inherited = quote!({
                trait __Undeclared { fn #probe(&self) -> #private::Dynamic { #private::Dynamic } }
                impl __Undeclared for #runtime::AnyObject {}
                #private::is_inherited::<<__Class as #private::DeclaredClass>::Super, _>(|__parent| __parent.#probe())
            });
            Some((
                quote! {
                    #(#cfgs)* #(#lints)* #allow
                    #[doc(hidden)]
                    #[allow(private_interfaces, unreachable_pub, clippy::all, clippy::pedantic)]
                    #visibility trait #name: ::core::marker::Sized { #declared }
                },
                quote!(#(#cfgs)* #allow impl<__Sub: #private::Inherits<__Class, #is_inherited>> #name for __Sub { #defined }),
            ))
        });
        items.unzip()
    }

    /// The item's name, declaration and definition.
    fn inherited_item(&self, method: &Method, declaration: &TokenStream) -> Option<(String, TokenStream, TokenStream)> {
        let (runtime, class, name) = (runtime(), &self.class, method.ident().unraw().to_string());
        if method.has_macro() || method.is_unsafe() {
            return None;
        }
        if let Some(key) = &method.key {
            let (private, value) = (private(), replace_self(&method.result, class));
            let head = quote!(const #key: #runtime::Key<Self, #value>);
            return Some((key.to_string(), quote!(#head;), quote!(#head = #private::inherited_key(<__Class>::#key);)));
        }
        let is_inherited = method.role == Role::Class && !NOT_INHERITED.contains(&&*name) && !name.starts_with("__");
        is_inherited.then(|| {
            let head = replace_self(method.sender_head(&Visibility::Inherited, &method.result), class);
            let (signature, send) =
                (replace_self(method.sender_signature(&method.result), class), method.sender_body(declaration));
            (name, quote!(#head;), quote!(#[inline] #[track_caller] #signature #send))
        })
    }
}
