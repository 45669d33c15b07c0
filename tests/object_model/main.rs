//! Classes, objects and sends, as a user's crate sees them.
#![deny(unsafe_code)]

#[allow(unsafe_code, reason = "it plays the part of C")]
mod c_callers;
mod class_graph;
mod deallocation;
mod declared;
mod derived_types;
mod errors;
mod example;
mod foundation;
mod hand_made;
mod handles;
mod inherited_items;
mod ivars;
mod long_chains;
mod names;
mod nil;
mod panics;
mod root_methods;
mod run_time_classes;
mod safety;
mod selectors;
mod sends;
mod set_class;
mod std_traits;
mod strict_lints;
mod super_sends;
mod support;
mod tagged;
