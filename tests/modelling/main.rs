//! What a program's model needs: lists, validation, bindings, values with structure, saving, and scripts.

mod bindings;
mod example;
mod list_paths;
mod lists;
mod racing_bindings;
mod saving;
mod saving_refusals;
mod saving_round_trips;
mod support;
mod together;
mod untyped;
mod validation;
mod values;
