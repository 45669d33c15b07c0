//! What a trait's method can take and return, a class's method can.

#![forbid(unsafe_code)]

mod arguments;
mod closures;
mod erased;
mod futures;
mod invocations;
mod results;
mod support;
mod widgets;
