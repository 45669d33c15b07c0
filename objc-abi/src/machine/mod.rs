//! What only machine code can do: make new functions, and pass arguments whose types are known only at run time.
//!
//! Each architecture's module has the same items: its calling convention, and the assembly that follows it.

#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
mod arch;
mod call;
mod frame;
mod layout;
mod scalars;
#[cfg(test)]
mod tests;
mod trampoline;

pub(crate) use call::capturing_imp;
pub(crate) use layout::CallLayout;
pub(crate) use trampoline::{fork_by_selector, free_trampoline, trampoline};
