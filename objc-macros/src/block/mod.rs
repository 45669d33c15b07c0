//! Blocks of methods: a class's own, a category, a protocol, and a class's adoption of one.

mod adoption;
mod category;
mod emit;
mod inherent;
mod inherited;
mod members;
mod namesakes;
mod protocol;
mod reports;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ItemImpl;
use syn::parse::Parser;

pub use category::expand as expand_category;
pub use protocol::expand as expand_protocol;

use crate::errors::Errors;
use crate::foreign::Foreign;
use crate::method::{Method, Role};
use members::ImplBlock;

pub fn expand_impl(options: TokenStream, mut item: ItemImpl, errors: &mut Errors) -> TokenStream {
    let foreign = read_options(options, item.trait_.is_none(), errors);
    if let Some((protocol, _)) = item.trait_.clone() {
        return adoption::emit(&protocol, &ImplBlock::read(item, errors), errors);
    }
    let mut others = crate::class::computed_properties(&mut item, errors);
    let mut block = ImplBlock::read(item, errors);
    if let Some(foreign) = foreign {
        others.extend(foreign.as_unsafe_code(&block.attributes));
        block.members.reject(errors, |method| {
            let message =
                "Objective-C may allocate a foreign class's instances before Rust knows of it; put this in a subclass";
            (method.role == Role::Constructed).then(|| (method.ident().to_token_stream(), message))
        });
        block.members.methods.iter_mut().for_each(Method::declare_objc_if_bodiless);
    }
    inherent::emit(&block.requiring_bodies(errors), others)
}

/// The block of a struct's accessors, with the `records` of their properties.
pub fn expand_accessors(item: ItemImpl, records: TokenStream, errors: &mut Errors) -> TokenStream {
    inherent::emit(&ImplBlock::read(item, errors), records)
}

fn read_options(options: TokenStream, is_inherent: bool, errors: &mut Errors) -> Option<Foreign> {
    let mut found = None;
    let read = syn::meta::parser(|option| match Foreign::read(&option) {
        Some((foreign, verdict)) if is_inherent => {
            found = Some(foreign);
            verdict
        }
        Some(_) => {
            Err(option.error("declare Objective-C methods in the class's own block, and here end them with `;`"))
        }
        None => Err(option.error("this option goes on the struct's `#[objc_class]`, not on an `impl` block's")),
    });
    errors.ok(read.parse2(options));
    found
}
