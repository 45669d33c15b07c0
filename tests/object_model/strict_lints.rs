//! What the macros emit draws none of these lints, and allows none of them.

#![forbid(dead_code, deprecated, non_snake_case, unused_imports)]

use std::cell::{Cell, RefCell};
use std::fmt::Write;

use objc_core::prelude::*;

macro_rules! handle {
    () => { Id<Self> };
}

#[derive(Encode, Clone, Copy, Default, Debug, PartialEq)]
#[repr(C)]
struct Weight(u8);

#[objc_protocol]
trait Weighing {
    #[objc_method]
    fn weigh_into(&self, out: &mut dyn Write);
}

#[objc_class]
#[derive(Default, Debug)]
struct Crate {
    #[objc_property]
    net_weight: Cell<Weight>,
    #[objc_property]
    inner: RefCell<Option<handle!()>>,
}

#[objc_class]
impl Crate {
    #[objc_method]
    fn only_sent_by_name(&self) -> u8 {
        7
    }

    #[objc_method]
    fn around(&self, other: handle!()) -> handle!() {
        self.set_inner(Some(other));
        self.retain()
    }

    #[objc_property(depends_on = ["inner"])]
    fn innermost(&self) -> handle!() {
        self.inner().map_or_else(|| self.retain(), |inner| inner.innermost())
    }

    #[objc_method]
    fn never_sent(_weight: Weight) {}

    #[objc_method]
    async fn never_awaited(&self) {}

    #[objc_method]
    #[deprecated]
    fn outdated(&self) {}
}

#[objc_class]
impl Weighing for Crate {
    #[objc_method]
    fn weigh_into(&self, out: &mut dyn Write) {
        write!(out, "{}", self.net_weight().0).unwrap();
    }
}

#[objc_category(Packing)]
impl Crate {
    #[objc_method]
    fn packed(&self) -> handle!() {
        Crate::new().around(self.retain())
    }
}

#[objc_class(superclass = Crate)]
#[derive(Default)]
struct OnlyFoundByName;

#[test]
fn the_macros_compile_under_strict_lints_and_a_type_macro_may_name_self() {
    let (inner, mut text) = (Crate::new(), String::new());
    inner.set_net_weight(Weight(3));
    inner.packed().packed().innermost().weigh_into(&mut text);
    let any = Class::named("OnlyFoundByName").unwrap().instantiate().unwrap();
    let answer: u8 = msg_send![any, onlySentByName];
    assert_eq!((&*text, answer), ("3", 7));
}
