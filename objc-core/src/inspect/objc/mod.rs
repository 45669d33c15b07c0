//! Classes and protocols, written as Objective-C.

mod header;
mod interface;
mod names;
mod property;
mod types;

pub use header::HeaderFile;
