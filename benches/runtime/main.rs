//! `cargo bench --bench runtime [filter]`: each operation beside the plain Rust that it stands in for.

mod by_name;
mod dynamic;
mod harness;
mod observed_counters;
mod observing;
mod ownership;
mod sends;
mod threads;

fn main() {
    let table = harness::Table::start();
    sends::measure(&table);
    dynamic::measure(&table);
    ownership::measure(&table);
    observing::measure(&table);
    threads::measure(&table);
}
