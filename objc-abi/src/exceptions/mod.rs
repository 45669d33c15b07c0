//! `@throw`, `@try`, `@catch` and `@finally` over the system unwinder, and the same from Rust.
//!
//! A thrown object travels in a `Flight`. Anything else that unwinds (a panic, a C++ exception, `pthread_exit`) runs
//! clean-ups, `@finally` and `@catch (...)`, and goes on unharmed when they rethrow it.
//!
//! Each module uses only those before it: `unwinder`, `lsda`, `flight`, `cxx`, `throw`, `personality`, `catch`.

mod catch;
mod cxx;
mod flight;
mod lsda;
mod personality;
mod throw;
mod unwinder;

pub use catch::{Exception, catch, throw};
pub(crate) use throw::disown;
