//! Taking a derived type apart into a `Value`, and putting it together again.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, Ident};

use crate::attributes::is_named;
use crate::reports::trait_reports;
use crate::tokens::{leaves, private, runtime};

/// A struct, or one variant of an enum.
struct Case<'a> {
    variant: Option<&'a Ident>,
    fields: &'a Fields,
}

/// `None` if the type stays whole.
pub fn conversions(item: &DeriveInput, is_packed: bool) -> Option<TokenStream> {
    let cases: Vec<_> = match &item.data {
        Data::Struct(data) => vec![Case { variant: None, fields: &data.fields }],
        Data::Enum(data) => data.variants.iter().map(|v| Case { variant: Some(&v.ident), fields: &v.fields }).collect(),
        Data::Union(_) => Vec::new(),
    };
    let types = || cases.iter().flat_map(|case| case.fields).map(|field| &field.ty);
    // What a raw pointer leads to is an invariant that data could not be trusted to keep.
    let has_pointer = types().flat_map(leaves).collect::<Vec<_>>().windows(2).any(|pair| {
        let [first, second] = [0, 1].map(|index| pair[index].to_string());
        first == "NonNull" || first == "*" && (second == "const" || second == "mut")
    });
    let is_opaque = item.attrs.iter().any(|attribute| is_named(&attribute.meta, "objc_opaque"));
    if cases.is_empty() || is_packed || has_pointer || is_opaque {
        return None;
    }

    let (runtime, private, name) = (runtime(), private(), item.ident.unraw().to_string());
    let (records, reports) =
        (cases.iter().map(|case| case.take_apart(&name)), trait_reports(types(), |ty| ty.to_token_stream()));
    let built = match &cases[..] {
        [only @ Case { variant: None, .. }] => {
            let built = only.put_together();
            quote!(let __fields = #private::struct_fields::<Self>(__value); #built)
        }
        _ => {
            let (names, built) = (cases.iter().map(Case::name), cases.iter().map(Case::put_together));
            quote! {
                let (__variant, __fields) = #private::variant_fields::<Self>(__value)?;
                match &*__variant {
                    #(#names => { #built })*
                    _ => ::core::option::Option::None,
                }
            }
        }
    };
    let has_fields = matches!(item.data, Data::Struct(_)) || types().next().is_some();
    // A type with its own `Drop` stands for more than its fields. Any other may have them moved out.
    let field_types = types();
    let stays_whole = quote!(#private::Probe::<Self>::HAS_DROP #(|| #private::Probe::<#field_types>::IS_POINTER)*);
    Some(quote! {
        fn __into_value(self) -> #runtime::Value {
            use #private::Lacks as _;
            let __level = #private::Nesting::to_take_apart();
            if #stays_whole || __level.is_none() {
                return #private::Probe::whole(self);
            }
            match &*::core::mem::ManuallyDrop::new(self) { #(#records)* }
        }

        fn __from_value(__value: #runtime::Value) -> ::core::option::Option<Self> {
            use #private::Lacks as _;
            if #has_fields && (#stays_whole) {
                return ::core::option::Option::None;
            }
            let __level = #private::Nesting::to_put_together()?;
            #built
        }

        fn __report_fields() {
            use #private::Lacks as _;
            #(let _ = #reports;)*
        }
    })
}

impl Case<'_> {
    fn name(&self) -> Option<String> {
        self.variant.map(|variant| variant.unraw().to_string())
    }

    fn path(&self) -> TokenStream {
        self.variant.map_or(quote!(Self), |variant| quote!(Self::#variant))
    }

    fn bindings(&self) -> Vec<Ident> {
        (0..self.fields.len()).map(|index| format_ident!("__field{index}")).collect()
    }

    fn field_names(&self) -> impl Iterator<Item = String> {
        self.fields.iter().flat_map(|field| &field.ident).map(|ident| ident.unraw().to_string())
    }

    fn conversions(&self) -> impl Iterator<Item = TokenStream> {
        self.fields.iter().map(|syn::Field { ty, .. }| {
            let private = private();
            quote!(#private::Probe::<#ty>::__conversions())
        })
    }

    /// An arm that matches a reference to a value which is never dropped.
    fn take_apart(&self, name: &str) -> TokenStream {
        let (runtime, private, path, bindings) = (runtime(), private(), self.path(), self.bindings());
        let (members, names, conversions) = (self.fields.members(), self.field_names(), self.conversions());
        let values = quote!(#((#conversions.into_value)(unsafe { ::core::ptr::read(#bindings) })),*);
        let fields = match (self.fields, self.fields.len()) {
            (_, 0) => quote!(#runtime::Value::Nil),
            (Fields::Named(_), _) => quote!(#private::named_fields([#(#names),*], [#values])),
            (_, 1) => values,
            _ => quote!(#runtime::Value::List(::core::convert::From::from([#values]))),
        };
        let variant = self.name().map_or(quote!(None), |name| quote!(Some(#name)));
        quote!(#path { #(#members: #bindings),* } => #private::record::<Self>(#name, ::core::option::Option::#variant, #fields),)
    }

    /// Statements that read `__fields`.
    fn put_together(&self) -> TokenStream {
        let (private, path, bindings) = (private(), self.path(), self.bindings());
        let (members, names, conversions) = (self.fields.members(), self.field_names(), self.conversions());
        let values = match (self.fields, self.fields.len()) {
            (_, 0) => return quote!(__fields.is_nil().then(|| #path {})),
            (Fields::Named(_), _) => quote!(#private::take_named(__fields, [#(#names),*])?),
            (_, 1) => quote!([__fields]),
            _ => quote!(#private::take_unnamed(__fields)?),
        };
        quote! {
            let [#(#bindings),*] = #values;
            ::core::option::Option::Some(#path { #(#members: (#conversions.from_value)(#bindings)?),* })
        }
    }
}
