//! `#[objc_class]` on a struct.

mod emit;
mod model;

use proc_macro2::TokenStream;
use syn::ItemStruct;

use crate::errors::Errors;

pub fn expand(options: TokenStream, item: ItemStruct, errors: &mut Errors) -> TokenStream {
    emit::class(&model::Class::read(options, item, errors))
}
