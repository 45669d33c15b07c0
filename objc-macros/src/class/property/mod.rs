//! `#[objc_property]`, on a field or on a getter. Accessors are written as methods, for the block's emitter to expand.

mod archived;
mod computed;
mod emit;
mod model;
mod storage;
mod stored;

pub use computed::computed_properties;
pub use stored::stored_properties;

const MARKER: &str = "objc_property";
