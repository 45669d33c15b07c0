//! Edit `act` and save while the host runs.

use std::cell::Cell;

use objc_core::prelude::*;
use shared::Actor;

objc_core::plugin!(shared);

#[objc_class(superclass = Actor)]
#[derive(Default)]
struct Walker {
    position: Cell<u32>,
}

#[objc_class]
impl Walker {
    #[objc_method]
    fn act(&self) -> String {
        self.position.set(self.position.get() + 1);
        format!("{}: walked to {}", msg_send![super(self), act], self.position.get())
    }
}
