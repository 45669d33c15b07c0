//! All that a layer needs from a later one. It names these, and nothing else above it.
//!
//! The order is `names`, `c`, `images`, `failure`, `export`, `machine`, `types`, `send`, `arc`, `exceptions`,
//! `reflection`, `declare`, `invocation`, `blocks`, `roots`, `loader`, `bridge`, `external`, `foundation`, `process`,
//! `gcc_threads`, `start`.

// An error reaches Objective-C as an exception.
#[cfg(feature = "foundation")]
pub(crate) use crate::foundation::{throw_error, throw_invalid_argument};

// `method_invoke` is written in assembly, beside `objc_msgSend`.
pub(crate) use crate::reflection::MethodRecord;

// A clone has the associations of its prototype.
pub(crate) use crate::reflection::prototype_of;

// The last step of a miss.
pub(crate) use crate::invocation::forwarder;

// An external Foundation changes what C is given, and what an image's symbols mean.
pub(crate) use crate::external::{
    adapt, adopt_gcc_foundation, copy_with_zone, describe, give_way_to, has_root as has_external_root, is_c_library,
    settle as settle_foundation, throw_if_external,
};

// It may leave some of the work to the built-in one.
#[cfg(feature = "foundation")]
pub(crate) use crate::foundation::{
    build_missing_classes, recast_constants, replace_functions, start_strings as start_builtin_strings,
};

// Loading an image needs the start-up.
pub(crate) use crate::start::{CONSTRUCTOR, start_builtins};
