//! What `objc-abi` needs to adopt code compiled from Objective-C. None of this is public API.

pub use crate::dispatch::forward::{follow_targets, unrecognized};
pub use crate::foundation::error::{error_details, fill_error};
pub use crate::foundation::external::*;
pub use crate::foundation::invocation_bytes::*;
pub use crate::foundation::{Author, Caller, KeyedIvar, Notification, ObjcKeys, require_valid_path, short_strings};
pub use crate::images::pin;
pub use crate::interop::ObjcMethod;
pub use crate::interop::blocks::*;
pub use crate::interop::c_frame::*;
pub use crate::interop::classes::*;
pub use crate::interop::external::*;
pub use crate::interop::headerless::*;
pub use crate::interop::hidden::*;
pub use crate::interop::libobjc::{Libobjc, prepare_to_fork};
pub use crate::interop::methods::*;
pub use crate::interop::namesakes::is_namesake;
pub use crate::interop::objects::*;
pub use crate::interop::protocols::*;
pub use crate::marshal::CValue;
pub use crate::method::BoundMethod;
pub use crate::object::{FoundationMemory, TAGGED_CLASSES, forget_headerless, release_headerless};
pub use crate::ownership::{
    autorelease, autorelease_marked, drain_thread, drain_to, enter_lock, exit_lock, pending_releases, pool_height,
    take_marked, weak_from_raw, weak_into_raw,
};
pub use crate::registry::{Export, capitalized, with_adopted};
pub use crate::selector::Family;
pub use crate::sync::{Mutex, MutexGuard};
