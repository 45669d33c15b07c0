//! `libobjc` for Objective-C compiled by clang with `-fobjc-runtime=gnustep-2.2`.
#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]

mod blocks;
mod exceptions;
mod machine;

pub use blocks::{Block, BlockArguments, BlockBody};
pub use exceptions::{Exception, catch, throw};
