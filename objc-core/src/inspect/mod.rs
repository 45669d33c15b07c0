//! Looking at the object model.

mod classes;

pub use classes::IvarInfo;
