//! Ways to hold an object besides `Id`, and things that an object holds besides its fields.

mod associated;
mod copy;
mod lock;
mod pool;
mod weak;

pub use associated::AssociationKey;
pub use copy::Copying;
pub(crate) use pool::autorelease;
pub use pool::autoreleasepool;
pub use weak::Weak;
