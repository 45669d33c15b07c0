//! The work by name that both this benchmark and the comparison with other crates do.

use std::cell::Cell;
use std::hint::black_box;

use objc_core::{Value, prelude::*};

use crate::harness::BATCH;

#[objc_class]
#[derive(Default)]
struct Player {
    #[objc_property]
    health: Cell<u32>,
    #[objc_property]
    armor: Cell<u32>,
    #[objc_property]
    score: Cell<u32>,
}

#[objc_class]
impl Player {
    #[objc_method]
    fn add(&self, points: u32) -> u32 {
        self.score.get() + points
    }
}

/// Neither the object nor the name is known to the compiler.
#[inline(always)]
fn repeat<R>(name: &'static str, work: impl Fn(&AnyObject, &str, u32) -> R) -> impl Fn() {
    let player: Id<AnyObject> = Player::new().upcast();
    move || (0..BATCH as u32).for_each(|number| _ = black_box(work(black_box(&player), black_box(name), number)))
}

pub fn get() -> impl Fn() {
    repeat("score", |player, key, _| player.value_for_key::<u32>(key).expect("it has the key"))
}

pub fn get_value() -> impl Fn() {
    repeat("score", |player, key, _| player.value_for_key::<Value>(key).expect("it has the key"))
}

pub fn set() -> impl Fn() {
    repeat("score", |player, key, number| player.set_value_for_key(key, number).expect("it has the key"))
}

pub fn set_value() -> impl Fn() {
    repeat("score", |player, key, number| player.set_value_for_key(key, Value::from(number)).expect("it has the key"))
}

pub fn invoke() -> impl Fn() {
    repeat("add:", |player, name, number| player.invoke(name, &[number.into()]).expect("it has the method"))
}
