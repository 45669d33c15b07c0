//! Places where the macros must work. Both guests compile these, each in its own edition and with its own name for the
//! runtime.

mod attributes;
mod nesting;
mod no_prelude;
