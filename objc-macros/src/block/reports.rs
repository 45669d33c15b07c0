//! Telling the runtime what only the macros can see of a method's types: which traits they have, and how an error
//! prints.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::ImplBlock;
use crate::reports::{last_segment, trait_reports};
use crate::tokens::private;

impl ImplBlock {
    /// Statements for the function that lists the block's methods.
    pub(super) fn reports(&self) -> TokenStream {
        let (private, mut seen, mut reports) = (private(), HashSet::new(), Vec::new());
        for method in self.with_bodies() {
            let types = method.parameters.iter().map(|(_, ty)| ty).chain([&method.result]);
            let (cfgs, traits) = (method.cfgs(), trait_reports(types, |ty| method.detach(ty, &self.class)));
            let is_result = last_segment(&method.result).is_some_and(|last| last.ident.to_string().ends_with("Result"));
            let error = is_result.then(|| method.detach(&method.result, &self.class));
            let error =
                error.map(|ty| quote!((&&&#private::ErrorProbe::<#ty>(::core::marker::PhantomData)).report_error()));
            let all = traits.into_iter().chain(error).map(|report| quote!(#(#cfgs)* let _ = #report;));
            reports.extend(all.filter(|report| seen.insert(report.to_string())));
        }
        if reports.is_empty() {
            return TokenStream::new();
        }
        quote!({
            use #private::{Lacks as _, ReportsError as _};
            #(#reports)*
        })
    }
}
