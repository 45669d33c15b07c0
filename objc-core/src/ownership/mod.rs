//! Ways to hold an object besides `Id`, and things that an object holds besides its fields.

mod associated;
mod copy;
mod dispose;
mod lock;
mod pool;
mod threading;
mod weak;

pub use associated::AssociationKey;
pub use copy::Copying;
pub use lock::{enter_lock, exit_lock};
pub use pool::{
    autorelease, autorelease_marked, autoreleasepool, drain_thread, drain_to, pending_releases, pool_height,
    take_marked,
};
pub use weak::{Weak, weak_from_raw, weak_into_raw};
