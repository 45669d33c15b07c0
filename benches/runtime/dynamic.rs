//! Keys, names, hooks and forwarding, each beside a `dyn Trait` call.

use std::hint::black_box;

use objc_core::prelude::*;

use crate::by_name;
use crate::harness::{BATCH, Row, Table};
use crate::observed_counters::{observed_set, shared_observed_set};

#[objc_class]
#[derive(Default)]
struct Scale {
    tare: u64,
}

#[objc_class]
impl Scale {
    #[objc_method]
    fn weigh(&self, load: u64) -> u64 {
        self.tare + load
    }

    #[objc_method]
    fn weigh_again(&self, load: u64) -> u64 {
        self.tare + load + 1
    }
}

#[objc_class]
struct Relay {
    target: Id<Scale>,
}

#[objc_class]
impl Relay {
    #[objc_method]
    fn forwarding_target_for_selector(&self, _: Sel) -> Option<Id<AnyObject>> {
        Some(self.target.clone().upcast())
    }
}

#[objc_class]
struct Envoy {
    target: Id<Scale>,
}

#[objc_class]
impl Envoy {
    #[objc_method]
    fn forward_invocation(&self, invocation: &NSInvocation) {
        _ = invocation.invoke(&self.target);
    }
}

#[inline(always)]
fn repeat<T>(receiver: T, call: impl Fn(&T) -> u64) -> impl Fn() {
    move || (0..BATCH).for_each(|_| _ = black_box(call(black_box(&receiver))))
}

fn weighing(receiver: &AnyObject) -> impl Fn() + use<> {
    repeat(receiver.retain(), |any| msg_send![any, weigh: 2_u64])
}

fn pass_on(_: &Scale, original: &dyn Fn(u64) -> u64, load: u64) -> u64 {
    original(load)
}

pub fn measure(table: &Table) {
    let tare = black_box(0);
    let plain = repeat::<Box<dyn Fn(u64) -> u64>>(Box::new(move |load| tare + load), |plain| plain(2));
    let row =
        |work, measured: &dyn Fn()| table.row(Row { work, baseline: "`dyn Trait` call" }, BATCH, measured, &plain);

    row("`value_for_key` by a string", &by_name::get());
    row("`value_for_key` by a string, as a `Value`", &by_name::get_value());
    row("`set_value_for_key` by a string", &by_name::set());
    row("`set_value_for_key` by a string, from a `Value`", &by_name::set_value());
    row("`invoke` by name, one integer", &by_name::invoke());
    let held = repeat((Scale::new(), sel!(weigh:)), |(scale, weigh)| scale.send(*weigh, (2_u64,)).expect("it fits"));
    row("`send` with a selector held as a value", &held);

    row("Set with one observer", &observed_set());
    row("Set with one observer, thread-safe", &shared_observed_set());

    row("`forwardingTargetForSelector:`", &weighing(&Id::new(RelayIvars { target: Scale::new() })));
    row("`forwardInvocation:` that invokes", &weighing(&Id::new(EnvoyIvars { target: Scale::new() })));

    let scale = Scale::new();
    let guard = scale.hook(sel!(weigh:), pass_on).expect("it fits");
    row("A call through one hook on an object", &weighing(&scale));
    drop(guard);
    let guard = Scale::class().hook(sel!(weigh:), pass_on).expect("it fits");
    row("A call through one hook on a class", &weighing(&Scale::new()));
    drop(guard);
    let extra = Box::new(tare);
    let hook = move |_: &Scale, original: &dyn Fn(u64) -> u64, load: u64| original(load + *extra);
    let guard = Scale::class().hook(sel!(weigh:), hook).expect("it fits");
    row("A call through one hook with captures on a class", &weighing(&Scale::new()));
    drop(guard);

    let exchange = repeat(Scale::new(), |scale| {
        Scale::class().exchange_methods(sel!(weigh:), sel!(weighAgain:)).expect("they fit");
        scale.weigh(2)
    });
    row("Exchange two methods, then send", &exchange);
}
