//! Getting, setting and calling by name, beside bevy_reflect.

#[path = "../../runtime/by_name.rs"]
mod by_name;
#[path = "../../runtime/harness.rs"]
mod harness;

use std::hint::black_box;

use bevy_reflect::func::{ArgList, FunctionRegistry};
use bevy_reflect::{GetPath, Reflect};

use harness::{BATCH, Row, Table};

#[derive(Default, Reflect)]
struct Player {
    health: u32,
    armor: u32,
    score: u32,
}

fn add(player: &Player, points: u32) -> u32 {
    player.score + points
}

/// Neither the value nor the name is known to the compiler.
#[inline(always)]
fn repeat<R>(name: &'static str, work: impl Fn(&mut dyn Reflect, &str, u32) -> R) -> impl FnMut() {
    let mut player: Box<dyn Reflect> = Box::<Player>::default();
    move || (0..BATCH as u32).for_each(|number| _ = black_box(work(black_box(&mut *player), black_box(name), number)))
}

fn main() {
    let table = Table::start();
    let row = |work, baseline| Row { work, baseline };

    let get = || repeat("score", |player, key, _| *player.path::<u32>(key).expect("it has the field"));
    table.row(row("`value_for_key`", "`path`"), BATCH, by_name::get(), get());
    table.row(row("`value_for_key`, as a `Value`", "`path`"), BATCH, by_name::get_value(), get());

    let set = || repeat("score", |player, key, number| *player.path_mut(key).expect("it has the field") = number);
    table.row(row("`set_value_for_key`", "`path_mut`"), BATCH, by_name::set(), set());
    table.row(row("`set_value_for_key`, from a `Value`", "`path_mut`"), BATCH, by_name::set_value(), set());

    let mut functions = FunctionRegistry::default();
    functions.register_with_name("add", add).expect("the name is free");
    let call = repeat("add", |player, name, number| {
        let arguments = ArgList::new().with_ref(player.as_partial_reflect()).with_owned(number);
        functions.call(name, arguments).expect("it has the function").expect("they fit").unwrap_owned()
    });
    table.row(row("`invoke`", "`FunctionRegistry::call`"), BATCH, by_name::invoke(), call);
}
