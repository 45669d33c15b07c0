//! Blocks: the functions that clang's blocks call, blocks as methods, and blocks in Rust.
//!
//! A block on the heap is an ordinary counted object, so `objc_retain`, weak references and `Id` need no special case.

mod cells;
mod classes;
mod closure;
mod copying;
mod handle;
mod home;
mod literal;
mod methods;
mod signature;

pub(crate) use classes::register_classes;
pub use closure::{BlockArguments, BlockBody};
pub use handle::Block;
