//! Changing behaviour at run time: swizzling, hooks, and the isa of a live object.

mod body;
mod chain;
mod cow_list;
mod guard;
mod hook;
mod isa;
mod object_lock;
mod swizzle;

pub use body::{HookBody, Original, hook_closure};
pub(crate) use chain::{Hook, Next, cannot_hook, hook_class, hookable_signature};
pub(crate) use cow_list::{CowList, Snapshot};
pub use guard::{Guard, SharedGuard};
pub(crate) use hook::remover;
pub(crate) use isa::HookId;
pub(crate) use object_lock::ObjectLock;
pub(crate) use swizzle::portable;
