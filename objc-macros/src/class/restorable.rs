//! Building a class's fields one by one, as an archive does.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Ident;
use syn::ext::IdentExt;

use super::model::{Class, Parent};
use crate::attributes::cfgs;
use crate::tokens::{covering, private, replace_self};

pub fn restorable(class: &Class, ivars: &Ident) -> TokenStream {
    let (private, ident, option) = (private(), &class.ident, quote!(::core::option::Option));
    let superclass = quote!(<Self as #private::DeclaredClass>::Super);
    let (mut replaced, mut built, mut required) = (Vec::new(), Vec::new(), Vec::new());
    if let Parent::Named(_) = class.parent {
        let inherited = quote!(<#superclass as #private::Restorable>);
        replaced.push(quote!(__fields.base = #inherited::fields(#option::Some(__fields.base), __given)?;));
        built.push(quote!(base: #inherited::fields(#option::None, __given)?));
        required.push(quote!(#inherited::fields_without_default(__out);));
    }
    for field in &class.fields {
        let (cfgs, member, ty) = (cfgs(&field.attrs), &field.ident, replace_self(&field.ty, ident));
        let name = member.as_ref().map(|name| name.unraw().to_string());
        // Each expression that has the field's type stands at that type, so that a mistake in it is one error.
        let at_type = |tokens| covering(&ty, tokens);
        let probe = at_type(quote!(#private::Probe::<#ty>));
        let [default, has_default] =
            [quote!(__default), quote!(__has_default)].map(|item| at_type(quote!(#probe::#item)));
        let [replace, take_or] = [quote!(replace), quote!(take_or)]
            .map(|function| at_type(quote!(#private::GivenFields::#function::<Self, #ty>)));
        let place = at_type(quote!(&mut (__fields.#member)));
        let (replacement, value) =
            (at_type(quote!(#replace(__given, #name, #place))), at_type(quote!(#take_or(__given, #name, #default))));
        let value = at_type(quote!(#value?));
        replaced.push(quote!(#(#cfgs)* #replacement;));
        built.push(quote!(#(#cfgs)* #member: #value));
        required.push(quote!(#(#cfgs)* #private::require_field::<Self, #ty>(__out, #name, #has_default);));
    }
    let allow = class.allow_deprecated();
    quote! {
        #private::for_archives!({
            #allow
            impl #private::Restorable for #ident {
                fn fields(__defaults: #option<#ivars>, __given: &mut #private::GivenFields) -> #option<#ivars> {
                    use #private::Lacks as _;
                    #option::Some(match __defaults.or_else(#private::Probe::<#ivars>::__default) {
                        #option::Some(mut __fields) => {
                            #(#replaced)*
                            __fields
                        }
                        #option::None => #ivars { #(#built,)* },
                    })
                }

                fn fields_without_default(__out: &mut ::std::vec::Vec<#private::FieldName>) {
                    use #private::Lacks as _;
                    if !#private::Probe::<#ivars>::__has_default(::core::marker::PhantomData) {
                        #(#required)*
                    }
                }
            }
        } else {});
    }
}
