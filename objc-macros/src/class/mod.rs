//! `#[objc_class]` on a struct.

mod emit;
mod model;
mod property;
mod restorable;

use proc_macro2::TokenStream;
use syn::ItemStruct;

pub use property::computed_properties;

use crate::errors::Errors;

pub fn expand(options: TokenStream, item: ItemStruct, errors: &mut Errors) -> TokenStream {
    let mut class = model::Class::read(options, item, errors);
    let hoisted = class.hoist_macros();
    let properties = property::stored_properties(&mut class, errors);
    [emit::class(&class), hoisted, properties].into_iter().collect()
}
