//! Looking at the object model: lists, Objective-C declarations, graphs and traces.

mod classes;
mod graph;
mod objc;
mod text;
mod trace;
mod trace_event;

pub use classes::IvarInfo;
pub use graph::ClassGraph;
pub use objc::HeaderFile;
pub use trace_event::{TraceEvent, TraceStep};
