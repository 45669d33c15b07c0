//! The procedural macros of `objc-core`, which re-exports them.
//!
//! Each goes parse, model, validate, emit. The model keeps the user's syntax, so that errors land on it, and what is
//! emitted is little more than calls into `objc_core::__private`.

mod attributes;
mod block;
mod class;
mod closure;
mod compiler;
mod encode;
mod errors;
mod foreign;
mod item;
mod method;
mod plugin;
mod precedence;
mod recovery;
mod reports;
mod runtime_crate;
mod selector;
mod send;
mod signature;
mod tokens;

use proc_macro::TokenStream;
use syn::{Error, Item, ItemImpl};

use errors::Errors;

/// Makes a struct a class, or registers the methods of an `impl` block.
///
/// # On a struct
/// The struct becomes the object itself, and dereferences to its superclass. Beside `Dog` the macro emits `DogIvars`,
/// a plain struct of the same fields (and `base`, where a superclass is named), from which `Id::new` makes an object.
///
/// | Option | Meaning |
/// |---|---|
/// | `superclass = Animal` | Inherit from that class, not from `NSObject` |
/// | `name = "ZooDog"` | The name at run time, if not the struct's |
/// | `thread_safe` | Handles are `Send + Sync`; so must all fields be, in subclasses too |
/// | `root` | A new root class, which can have no fields. With `unsafe(foreign)`, a root class that clang compiled |
/// | `unsafe(foreign)` | Declare a class that clang compiled, and that this struct only names |
/// | `reserved = 64` | The bytes that a Rust subclass leaves for a whole instance of that foreign class |
///
/// Below the attribute, `#[derive(Default)]` lets the class answer `alloc` and `new`, and `#[derive(Debug)]` prints
/// its own fields. `#[objc_property]` on a field, or on a getter in an `impl` block, declares a property; its options
/// are listed under `objc_core::Property`.
///
/// # On an `impl` block
/// Each function marked [`#[objc_method]`](macro@objc_method) becomes a method; other items are left alone. A class
/// may have any number of blocks, in its own crate; elsewhere, write [`#[objc_category]`](macro@objc_category).
/// `impl Protocol for Class` adopts a protocol.
///
/// In a block marked `#[objc_class(unsafe(foreign))]`, a method that ends in `;` gives an Objective-C method its Rust
/// types, and so lets safe code send it.
///
/// # Safety of `unsafe(foreign)`
/// - The class and its Objective-C subclasses keep the promises of each declared method's types, even on an instance that
///   has only been zeroed. Declare a method that asks more of its caller as an `unsafe fn`.
/// - They leave the counting of references to the runtime.
/// - If the struct says `thread_safe`, their instances may be used from several threads at once.
#[proc_macro_attribute]
pub fn objc_class(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(item, |item, errors| match item {
        Item::Struct(item) if !item.generics.params.is_empty() => Err(Error::new_spanned(
            item.generics,
            "a class cannot be generic or borrow: it has one class object; own the data, or hold a `Box<dyn Trait>`",
        )),
        Item::Struct(item) => Ok(class::expand(options.into(), item, errors)),
        Item::Impl(item) => Ok(block::expand_impl(options.into(), without_generics(item)?, errors)),
        _ => Err(misplaced("`#[objc_class]` goes on a struct or on an `impl` block")),
    })
}

/// Marks a function of an `#[objc_class]`, `#[objc_category]` or `#[objc_protocol]` block as a method.
///
/// With `&self` it is an instance method, and without it a class method. Calling the function sends a message, so
/// overrides, swizzles and hooks apply. The selector is the camel-cased name, with later parameters' names as
/// keywords: `fn move_to(&self, x: f64, y: f64)` is `moveTo:y:`. To choose it, write `#[objc_method(moveToX:y:)]`;
/// the selector may also be a string, and may follow `selector =`.
///
/// Its types are those of a trait's method: any argument but `impl Trait`, and a result that may borrow. An `async fn`
/// takes owned arguments, retains its receiver, and returns a `Pin<Box<dyn Future>>`, which is `Send` in a thread-safe
/// class.
///
/// | Marker | Meaning |
/// |---|---|
/// | `#[objc_override]` on the method | Fail to compile unless it overrides one |
/// | `#[objc_shadow]` on any function or property | It has an inherited method's Rust name, and is not meant to override that |
/// | `#[objc_optional]` on a protocol's method | Classes need not have it; calling it gives an `Option` |
/// | `#[objc_receiver]` on a class method's first parameter | That `&'static Class` is the class which got the message |
/// | `#[objc_constructed]`, instead of `#[objc_method]` | Run this `fn(&self)` on every new instance once it is whole, after its superclass's |
/// | `#[objc_dealloc]`, instead of `#[objc_method]` | Run this `fn(&self)` when the object dies, before any field is dropped |
#[proc_macro_attribute]
pub fn objc_method(_: TokenStream, item: TokenStream) -> TokenStream {
    expand(item, |_, _| {
        Err(misplaced("`#[objc_method]` only works inside an `impl` block that has `#[objc_class]` on it"))
    })
}

/// Adds methods to a class from any crate: `#[objc_category(Shouting)] impl NSString { .. }`.
///
/// The macro emits a trait of that name, through which Rust calls them; write `pub Shouting` to export it. A
/// category's method hides the class's own. If two categories define one selector, sending it is an error that names
/// both.
#[proc_macro_attribute]
pub fn objc_category(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(item, |item, errors| match item {
        Item::Impl(item) => Ok(block::expand_category(options.into(), without_generics(item)?, errors)),
        _ => Err(misplaced("`#[objc_category]` goes on an `impl` block")),
    })
}

/// Makes a trait a protocol. Its supertraits are the protocols that it adopts, and perhaps `Send` and `Sync`.
///
/// A class adopts it with `#[objc_class] impl Protocol for Class`. `dyn Protocol` is then an object type:
/// `Id<dyn Protocol>`, `Weak<dyn Protocol>` and `&dyn Protocol` hold any object that conforms.
///
/// `name = "Other"` sets the name at run time.
#[proc_macro_attribute]
pub fn objc_protocol(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(item, |item, errors| match item {
        Item::Trait(item) => Ok(block::expand_protocol(options.into(), item, errors)),
        _ => Err(misplaced("`#[objc_protocol]` goes on a trait")),
    })
}

/// Lets a struct or enum be a property's value or a `Value`, and pass in erased sends and closures as it is.
///
/// Any type without lifetimes will do. A `repr(C)` struct, and an enum with a `repr` and no fields, also get the type
/// encoding that clang gives them, and a message to nil answers their zero.
///
/// As a `Value` it shows its fields, and it can be made from them, private or not. `#[objc_opaque]` on the type keeps
/// it whole instead, for one whose fields have rules to keep. So do a `Drop` of its own, a raw pointer and
/// `repr(packed)`.
#[proc_macro_derive(Encode, attributes(objc_opaque))]
pub fn derive_encode(item: TokenStream) -> TokenStream {
    syn::parse(item).and_then(encode::expand).unwrap_or_else(Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn send(input: TokenStream) -> TokenStream {
    syn::parse(input).map_or_else(Error::into_compile_error, send::Send::emit).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn closure(input: TokenStream) -> TokenStream {
    syn::parse(input).map_or_else(Error::into_compile_error, closure::Closure::emit).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn selector(input: TokenStream) -> TokenStream {
    syn::parse(input).map_or_else(Error::into_compile_error, send::SelectorLiteral::emit).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn interface_stamp(_: TokenStream) -> TokenStream {
    plugin::interface_stamp().unwrap_or_else(unreadable_build).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn type_definitions(shared: TokenStream) -> TokenStream {
    plugin::type_definitions(shared.into()).unwrap_or_else(unreadable_build).into()
}

fn unreadable_build(error: std::io::Error) -> proc_macro2::TokenStream {
    misplaced(&format!("the crate's source and dependencies cannot be read, to be hashed: {error}"))
        .into_compile_error()
}

/// Runs an attribute macro. An item that it cannot use is given back beside the error, so that nothing cascades.
fn expand(
    input: TokenStream,
    emit: impl FnOnce(Item, &mut Errors) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    let mut errors = Errors::default();
    let output = item::parse(input.clone().into()).and_then(|(item, unread)| {
        let guard = unread.as_ref().map(recovery::if_otherwise_correct);
        Ok([emit(item, &mut errors)?].into_iter().chain(guard).collect())
    });
    let mut output = errors.ok(output).unwrap_or_else(|| recovery::without_markers(input.into()));
    output.extend(errors.into_tokens());
    output.into()
}

fn misplaced(message: &str) -> Error {
    Error::new(proc_macro2::Span::call_site(), message)
}

fn without_generics(item: ItemImpl) -> syn::Result<ItemImpl> {
    if item.generics.params.is_empty() {
        return Ok(item);
    }
    Err(Error::new_spanned(item.generics, "a class cannot be generic, so neither can its `impl` block"))
}
