//! Blocks of methods: a class's own, a category, a protocol, and a class's adoption of one.

mod adoption;
mod category;
mod inherent;
mod members;
mod protocol;

use proc_macro2::TokenStream;
use syn::ItemImpl;

pub use category::expand as expand_category;
pub use protocol::expand as expand_protocol;

use crate::errors::Errors;
use members::ImplBlock;

pub fn expand_impl(options: TokenStream, mut item: ItemImpl, errors: &mut Errors) -> TokenStream {
    if !options.is_empty() {
        errors.push(options, "options go on the struct's `#[objc_class]`, not on an `impl` block's");
    }
    match item.trait_.take() {
        Some((protocol, _)) => adoption::emit(&protocol, &ImplBlock::read(item, errors), errors),
        None => {
            let properties = crate::class::computed_properties(&mut item, errors);
            [inherent::emit(&ImplBlock::read(item, errors).requiring_bodies(errors)), properties].into_iter().collect()
        }
    }
}
