//! Every place where a layer reaches up into a later one. A lower layer names these and nothing else above it.
//!
//! The order is `c`, `failure`, `export`, `machine`, `types`, `send`, `arc`, `exceptions`, `reflection`, `invocation`,
//! `blocks`, `roots`, `loader`, `foundation`, `start`.

// An error reaches Objective-C as an exception.
#[cfg(feature = "foundation")]
pub(crate) use crate::foundation::{throw_error, throw_invalid_argument};

// `method_invoke` is written in assembly, beside `objc_msgSend`.
pub(crate) use crate::reflection::MethodRecord;

// The last step of a miss.
pub(crate) use crate::invocation::forwarder;

// The built-in classes adopt protocols that only compiled code defines.
#[cfg(feature = "foundation")]
pub(crate) use crate::foundation::{adopt_if_built_in, root_protocol};

// Loading an image needs the start-up.
pub(crate) use crate::start::CONSTRUCTOR;
