//! A panic at each place where user code runs: it reaches the caller, each value is dropped once, and the runtime
//! goes on working.
#![forbid(unsafe_code)]

mod attachments;
mod forwarding;
mod fuse;
mod initializers;
mod lifecycle;
mod methods;
mod specimens;
#[expect(dead_code, reason = "these tests need only part of it")]
#[path = "../dynamic/support.rs"]
mod support;
