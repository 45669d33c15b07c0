//! One function marked as a method.

mod emit;
mod model;
mod validate;

pub use emit::probe_lints;
pub use model::{Function, MARKERS, Method, Role};
pub use validate::undeclared_lifetimes;

pub const MAX_ARGUMENTS: usize = 12;
