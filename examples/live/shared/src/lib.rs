//! What the host and its plug-ins both know.

use std::cell::Cell;

use objc_core::prelude::*;

objc_core::plugin_interface!();

/// Something that the host keeps running.
#[objc_class]
#[derive(Default)]
pub struct Actor {
    /// How often it has acted.
    #[objc_property]
    turns: Cell<u32>,
}

#[objc_class]
impl Actor {
    /// Takes a turn, and says what it did.
    #[objc_method]
    pub fn act(&self) -> String {
        self.set_turns(self.turns() + 1);
        format!("turn {}", self.turns())
    }
}

#[test]
fn an_actor_counts_its_turns() {
    let actor = Actor::new();
    assert_eq!([actor.act(), actor.act()], ["turn 1", "turn 2"]);
}
