//! One function marked as a method.

mod carriage;
mod emit;
mod future;
pub mod lifetimes;
mod model;
mod validate;

pub use carriage::{FAMILIAR, SCALARS, Types, means_one_type};
pub use model::{ACCESSOR, Function, MARKERS, Method, Role, SHADOW};
pub use validate::{described_types, undeclared_lifetimes};

pub const MAX_ARGUMENTS: usize = 12;
