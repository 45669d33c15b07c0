//! A set with one observer, beside GObject's `set_property` with one `notify` handler.

#[path = "../../runtime/harness.rs"]
mod harness;
#[path = "../../runtime/observed_counters.rs"]
mod observed_counters;

use std::cell::Cell;
use std::hint::black_box;

use glib::prelude::*;
use glib::subclass::prelude::*;

use harness::{BATCH, Row, Table};
use observed_counters::{observed_set, shared_observed_set};

#[derive(Default, glib::Properties)]
#[properties(wrapper_type = Counter)]
pub struct CounterFields {
    #[property(get, set)]
    count: Cell<u32>,
}

#[glib::object_subclass]
impl ObjectSubclass for CounterFields {
    const NAME: &'static str = "Counter";
    type Type = Counter;
}

#[glib::derived_properties]
impl ObjectImpl for CounterFields {}

glib::wrapper! {
    pub struct Counter(ObjectSubclass<CounterFields>);
}

/// The handler reads the field itself, which is the cheapest way for it to learn the new value.
fn notified_set() -> impl Fn() {
    let counter: Counter = glib::Object::new();
    counter.connect_notify_local(Some("count"), |counter, _| _ = black_box(counter.imp().count.get()));
    move || (0..BATCH as u32).for_each(|count| black_box(&counter).set_property("count", count))
}

fn main() {
    let table = Table::start();
    let row = |work| Row { work, baseline: "GObject `set_property`, one `notify` handler" };
    table.row(row("Set with one observer"), BATCH, observed_set(), notified_set());
    table.row(row("Set with one observer, thread-safe"), BATCH, shared_observed_set(), notified_set());
}
