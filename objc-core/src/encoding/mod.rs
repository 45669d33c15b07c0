//! Objective-C type encodings: parse, inspect, print and size them.
//!
//! The forms written by clang (for Apple and GNU runtimes) and by GCC are all accepted, and whatever parses prints
//! back as the same text. Parsing takes linear time and refuses types nested deeper than [`Encoding::MAX_DEPTH`].
//!
//! ```
//! use objc_core::encoding::{Encoding, MethodEncoding};
//!
//! let point: Encoding = "{Pt=dd}".parse()?;
//! assert_eq!(point.layout().map(|layout| layout.size()), Some(16));
//!
//! let method: MethodEncoding = "v32@0:8{Pt=dd}16".parse()?;
//! assert_eq!(method.arguments()[2].encoding, point);
//! # Ok::<(), objc_core::Error>(())
//! ```

mod cursor;
mod layout;
mod method;
mod parse;
mod print;
mod tree;

pub use method::{Argument, MethodEncoding, Offset};
pub use tree::{BitPlacement, BlockSignature, Encoding, Field, Qualifier, Record};
