//! `@throw`, `@try`, `@catch` and `@finally` over the system unwinder, and the same from Rust.
//!
//! A thrown object travels in a `Flight`. Anything else that unwinds (a panic, a C++ exception, `pthread_exit`) is
//! *foreign*: it runs clean-ups, `@finally` and `@catch (...)`, and goes on unharmed when they rethrow it.

mod boxing;
mod catch;
mod caught;
mod cxx;
mod flight;
mod lsda;
mod personality;
mod unwinder;

pub use catch::{Exception, catch, throw};
pub(crate) use caught::disown;
