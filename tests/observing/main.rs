//! Properties, key-value coding and observing.
#![forbid(unsafe_code)]

mod properties;
mod property_records;
