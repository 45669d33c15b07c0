//! Properties, key-value coding and observing.

pub mod prelude {}
pub mod public {}
pub mod support {}
