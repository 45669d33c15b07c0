//! The object's struct, its `Ivars`, and its static class.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Field, Ident, Type};

use super::model::{Class, Parent};
use super::restorable::restorable;
use crate::attributes::{cfgs, select};
use crate::tokens::{after, covering, private, private_at, replace_self, runtime};

/// The name is advice, since it is only ever seen in the error for a struct literal or for a derive that stands above
/// the attribute.
fn header() -> Ident {
    Ident::new("build_from_ivars_and_put_derives_below_objc_class", Span::call_site())
}

pub fn class(class: &Class) -> TokenStream {
    let (runtime, private, header) = (runtime(), private(), header());
    let Class { attributes, visibility, ident, fields, .. } = class;
    let ivars = format_ident!("{}Ivars", ident.unraw(), span = ident.span());
    let (ivars_struct, declared_class, registration) =
        (ivars_struct(class, &ivars), declared_class(class, &ivars), registration(class));
    let (superclass, checks) = (superclass(class), checks(class));
    let (checked_superclass, itself) = match &class.parent {
        Parent::Named(superclass) => {
            let named = alias("__Named", superclass);
            (after(quote!(#private::check_class::<#named>();), &named), quote!(#private::Provided<#named, #ident>))
        }
        _ => (quote!(__Named), quote!(#ident)),
    };
    let foreign = class.foreign.map(|foreign| [foreign.as_unsafe_code(attributes), foreign_default(class, &ivars)]);
    let foreign = foreign.into_iter().flatten();
    let allow = class.allow_deprecated();
    let (debug, restorable) = (class.derives_debug.then(|| debug(class)), restorable(class, &ivars));
    // Whatever is unsafe goes by the alias, since the user's tokens may mean another type each time they are emitted.
    quote! {
        #(#attributes)*
        #[repr(C)]
        #visibility struct #ident {
            #header: #private::Inherited<#ident>,
            #(#fields,)*
        }

        #ivars_struct
        #restorable

        #allow
        const _: () = {
            type __Named = #superclass;
            type __Super = #checked_superclass;
            #registration
            #declared_class
            #checks
            #debug
            #(#foreign)*

            unsafe impl #runtime::ClassType for #ident {}
            #[doc(hidden)]
            unsafe impl #runtime::Extends<#itself> for #ident {}
            unsafe impl<__Above: ?::core::marker::Sized> #runtime::Extends<__Above> for #ident where __Named: #runtime::Extends<__Above> {}

            unsafe impl #private::Referent for #ident {
                type Passing = #private::AsObject;
            }

            impl #runtime::Ivars for #ivars {
                type Class = #ident;
            }

            impl ::core::ops::Deref for #ident {
                type Target = #superclass;

                #[inline(always)]
                fn deref(&self) -> &Self::Target {
                    #private::Inherited::superclass_of(self)
                }
            }
        };
    }
}

/// One of our type aliases, with its errors at the type that it stands for.
fn alias(name: &str, ty: &Type) -> Ident {
    Ident::new(name, ty.span())
}

fn superclass(class: &Class) -> TokenStream {
    let runtime = runtime();
    match &class.parent {
        Parent::NSObject => quote!(#runtime::NSObject),
        Parent::Named(superclass) => quote!(#superclass),
        Parent::None => quote!(#runtime::AnyObject),
    }
}

fn ivars_struct(class: &Class, ivars: &Ident) -> TokenStream {
    let (private, Class { visibility, ident, .. }) = (private(), class);
    let base = matches!(class.parent, Parent::Named(_)).then(|| {
        quote! {
            /// The fields of the superclass.
            #visibility base: <#ident as #private::Subclass>::SuperclassIvars,
        }
    });
    let fields = class.fields.iter().map(|Field { attrs, vis, ident: name, ty, .. }| {
        let (attributes, ty) = (select(attrs, &["cfg", "doc", "allow"], true), replace_self(ty, ident));
        quote!(#(#attributes)* #vis #name: #ty)
    });
    let lints = select(&class.attributes, &["allow"], true);
    let default = class.derives_default.iter().filter(|_| class.foreign.is_none());
    // With the user's span, a derive that the compiler suggests for this struct goes below the attribute.
    let definition = quote_spanned!(class.keyword.span=> #visibility struct #ivars { #base #(#fields,)* });
    let allow = class.allow_deprecated();
    let doc = format!(" The fields of [`{}`], from which `Id::new` makes one.", ident.unraw());
    quote! {
        #[doc = #doc]
        #(#[derive(#default)])*
        #(#lints)*
        #allow
        #[allow(missing_debug_implementations, missing_copy_implementations)]
        #[allow(non_camel_case_types, clippy::all, clippy::pedantic)]
        #definition
    }
}

/// A foreign class has no fields of its own, so it can be allocated if its superclass can.
fn foreign_default(class: &Class, ivars: &Ident) -> TokenStream {
    let (private, default) = (private(), quote!(::core::default::Default));
    let base = matches!(class.parent, Parent::Named(_)).then(|| quote!(base: #default::default()));
    // The binder lets the condition be false.
    quote! {
        impl #default for #ivars where for<'__any> <__Super as #private::DeclaredClass>::Fields: #default {
            fn default() -> Self {
                Self { #base }
            }
        }
    }
}

fn declared_class(class: &Class, ivars: &Ident) -> TokenStream {
    let (runtime, private, header) = (runtime(), private(), header());
    let (ident, fields) = (&class.ident, Ident::new("__fields", class.ident.span()));
    let threading = match class.parent {
        Parent::None => quote!(#private::Open),
        _ if class.thread_safe.is_some() => quote!(#private::Shared),
        _ => quote!(<<__Super as #private::DeclaredClass>::Threading as #private::Threading>::Inherited),
    };
    let base = match class.parent {
        Parent::NSObject => quote!(#runtime::NSObjectIvars {}),
        Parent::Named(_) => quote!(#fields.base),
        Parent::None => quote!(()),
    };
    let isa_word = if class.fields.is_empty() { quote!(()) } else { quote!(::core::primitive::usize) };
    let is_foreign = class.foreign.is_some();
    let room = if is_foreign { quote!(()) } else { quote!(<__Super as #private::DeclaredClass>::Reserved) };
    let reserved = match &class.reserved {
        _ if !is_foreign => quote!(()),
        Some(bytes) => quote!(#private::Reserved<{ #bytes }>),
        None => quote!(#private::Reserved<{ ::core::mem::size_of::<::core::primitive::usize>() }>),
    };
    let moves = class.fields.iter().map(|Field { attrs, ident: name, ty, .. }| {
        let (cfgs, value) = (cfgs(attrs), covering(ty, quote!(#fields.#name)));
        quote!(#(#cfgs)* #name: #value)
    });
    quote! {
        unsafe impl #private::DeclaredClass for #ident {
            type Super = __Super;
            type Threading = #threading;
            type IsaWord = #isa_word;
            type Reserved = #reserved;
            type Room = #room;
            const IS_FOREIGN: ::core::primitive::bool = #is_foreign;
            type Fields = #ivars;
            const STORAGE: ::core::option::Option<&'static #private::StaticClass> = ::core::option::Option::Some(&__CLASS);

            #[inline(always)]
            #[allow(unused_variables)]
            unsafe fn assemble(#fields: #ivars) -> Self {
                Self { #header: unsafe { #private::Inherited::new(#base) }, #(#moves,)* }
            }
        }
    }
}

fn registration(class: &Class) -> TokenStream {
    let (private, Class { ident, name, .. }) = (private(), class);
    let fields = class.fields.iter().map(|Field { attrs, ident: field, ty, .. }| {
        let (cfgs, ty) = (cfgs(attrs), replace_self(ty, ident));
        let name = field.as_ref().map(|field| field.unraw().to_string());
        let encoding = covering(&ty, quote!(#private::Probe::<#ty>::field_encoding));
        quote!(#(#cfgs)* #private::DeclaredField::new::<#ty>(#name, ::core::mem::offset_of!(#ident, #field), #encoding()))
    });
    let (at_ident, debug) = (private_at(ident.span()), class.derives_debug.then(|| quote!(.with_debug::<#ident>())));
    let arguments =
        quote!(#name, #private::Probe::<#ident>::default_builder, || ::core::convert::From::from([#(#fields),*]));
    let declaration = quote_spanned!(ident.span()=> #at_ident::ClassDeclaration::of::<#ident>(#arguments));
    quote! {
        static __CLASS: #private::StaticClass = {
            use #private::Lacks as _;
            let __declaration = #declaration #debug.with_restorer(#private::for_archives!({
                ::core::option::Option::Some(&const { #private::Restorer::of::<#ident>() })
            } else {
                ::core::option::Option::None
            }));
            unsafe { #private::StaticClass::new(__declaration) }
        };
        #private::submit!(#private::Declaration::Class(&__CLASS));
    }
}

/// What the `unsafe impl`s rely on, with each error on the token at fault.
fn checks(class: &Class) -> TokenStream {
    let (private, ident) = (private(), &class.ident);
    let mut checks = TokenStream::new();
    if let (Parent::Named(superclass), Some(_)) = (&class.parent, &class.thread_safe) {
        let superclass = alias("__Super", superclass);
        checks.extend(quote!(#private::check_thread_safe_superclass::<#superclass>();));
    }
    if class.thread_safe.is_some() || matches!(class.parent, Parent::Named(_)) {
        let fields = class.fields.iter().map(|Field { attrs, ident: name, ty, .. }| {
            let (cfgs, field) = (cfgs(attrs), covering(ty, quote!(&(__this.#name))));
            quote!(#(#cfgs)* #private::check_field(#field, __this);)
        });
        checks.extend(quote!(fn __check_fields(__this: &#ident) { #(#fields)* }));
    }
    checks
}

fn debug(class: &Class) -> TokenStream {
    let (ident, name) = (&class.ident, class.ident.unraw().to_string());
    let fields = class.fields.iter().map(|Field { attrs, ident: field, .. }| {
        let (cfgs, name) = (cfgs(attrs), field.as_ref().map(|field| field.unraw().to_string()));
        quote!(#(#cfgs)* __out.field(#name, &self.#field);)
    });
    let finish = if let Parent::Named(_) = class.parent { quote!(finish_non_exhaustive) } else { quote!(finish) };
    quote! {
        #[automatically_derived]
        impl ::core::fmt::Debug for #ident {
            fn fmt(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                let __out = &mut __formatter.debug_struct(#name);
                #(#fields)*
                __out.#finish()
            }
        }
    }
}
