//! Properties, key-value coding and observing.
#![forbid(unsafe_code)]

mod classic;
mod coding;
mod dependent_keys;
mod example;
mod hygiene;
mod key_cache;
mod key_paths;
mod lifetimes;
mod notifications;
mod properties;
mod property_records;
mod refusals;
mod substituted_isa;
mod support;
mod threads;
