//! The dynamic runtime, as a crate without `unsafe` meets it.
#![deny(unsafe_code)]

mod associations;
mod categories;
mod closures;
mod deallocation;
mod examples;
mod forwarding;
mod hooks;
mod in_flight;
mod initializers;
mod introspection;
mod invocations;
mod invoke;
mod locks_and_copies;
mod object_hooks;
mod pools;
mod protocols;
mod resolvers;
mod support;
mod swizzling;
mod unsafe_methods;
mod weak;
