//! One function marked as a method.

mod emit;
mod model;
mod validate;

pub use emit::{SCALARS, probe_lints};
pub use model::{Function, MARKERS, Method, Role, SHADOW};
pub use validate::undeclared_lifetimes;

pub const MAX_ARGUMENTS: usize = 12;
