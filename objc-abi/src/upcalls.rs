//! All that a layer needs from a later one. It names these, and nothing else above it.
//!
//! The order is `names`, `c`, `images`, `failure`, `export`, `machine`, `types`, `send`, `arc`, `exceptions`,
//! `reflection`, `invocation`, `blocks`, `roots`, `loader`, `foundation`, `process`, `start`.

// An error reaches Objective-C as an exception.
#[cfg(feature = "foundation")]
pub(crate) use crate::foundation::{throw_error, throw_invalid_argument};

// `method_invoke` is written in assembly, beside `objc_msgSend`.
pub(crate) use crate::reflection::MethodRecord;

// A clone has the associations of its prototype.
pub(crate) use crate::reflection::prototype_of;

// The last step of a miss.
pub(crate) use crate::invocation::forwarder;

// Loading an image needs the start-up.
pub(crate) use crate::start::CONSTRUCTOR;
