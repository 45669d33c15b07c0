//! `libobjc` for Objective-C compiled by clang with `-fobjc-runtime=gnustep-2.2`, or for GCC's runtime: a thin layer
//! over `objc-core`.
//!
//! As a C library it exports what the headers in `include` declare. As a Rust dependency it puts that runtime in the
//! program itself, so that both languages share their classes: see [`export_class!`], [`Block`] and [`catch`]. The
//! manual's page on Objective-C has the rest.
#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
// Some of the machinery serves only the Foundation.
#![cfg_attr(not(feature = "foundation"), allow(dead_code))]

mod arc;
mod blocks;
mod bridge;
mod c;
mod declare;
mod exceptions;
mod export;
mod external;
mod failure;
#[cfg(feature = "foundation")]
mod foundation;
mod gcc_threads;
mod images;
mod invocation;
mod loader;
mod machine;
mod names;
mod process;
mod reflection;
mod roots;
mod send;
mod start;
mod types;
mod upcalls;

pub use blocks::{Block, BlockArguments, BlockBody};
pub use declare::ForeignFile;
pub use exceptions::{Exception, catch, throw};
#[cfg(feature = "foundation")]
pub use foundation::NSException;
#[doc(inline)]
pub use objc_core::__abi::BlockValue;

/// What the macro's output names. None of this is public API.
#[doc(hidden)]
pub mod __private {
    pub use objc_core::__private::{Declaration, submit};

    pub use crate::export::{ClassSymbol, ExportedClass, require_name};
}
