//! That sends take their shortcuts exactly while nothing is in the way, which no result shows.

use crate::object::Flags;
use crate::prelude::*;

#[objc_class]
#[derive(Default)]
struct Upper;

#[objc_class]
impl Upper {
    #[objc_method]
    fn rank(&self) -> u8 {
        1
    }
}

#[objc_class(superclass = Upper)]
#[derive(Default)]
struct Middle;

#[objc_class(superclass = Middle)]
#[derive(Default)]
struct Lower;

/// Whether `rank` inlines for a subclass, and which of the three classes skip sending `new`.
fn shortcuts() -> (bool, [bool; 3]) {
    let classes @ [upper, _, lower] = [Upper::class(), Middle::class(), Lower::class()];
    let source = super::lock().find_entry(upper, sel!(rank)).unwrap().1.source.unwrap();
    (source.method.is_direct(|| lower), classes.map(|class| class.has(Flags::PLAIN_NEW)))
}

#[test]
fn shortcuts_come_back_with_the_end_of_the_last_trace_in_their_way() {
    let (classes, object) = ([Upper::class(), Middle::class(), Lower::class()], Lower::new());
    let orders = || (0..256).map(|n| [n & 3, n >> 2 & 3, n >> 4 & 3, n >> 6]);
    let orders = || orders().filter(|order| (0..4).all(|which| order.contains(&which)));
    for (starts, ends) in orders().zip(orders().cycle().step_by(7)) {
        let mut traces = [None, None, None, None];
        for which in starts.into_iter().chain(ends) {
            let start = || match classes.get(which) {
                Some(class) => (Some(class.trace(|_| {}).unwrap()), None),
                None => (None, Some(object.trace(|_| {}).unwrap())),
            };
            traces[which] = traces[which].is_none().then(start);
            let is_clear_to = |last: usize| traces[..=last].iter().all(Option::is_none);
            assert_eq!(shortcuts(), (is_clear_to(3), [0, 1, 2].map(is_clear_to)), "{starts:?} {ends:?} at {which}");
        }
    }

    let trace = Middle::class().trace(|_| {}).unwrap();
    Lower::class().add_method(sel!(rank), |_: &Lower| 3_u8).unwrap();
    Lower::class().add_method(sel!(init), |this: &Lower| this.retain()).unwrap();
    drop(trace);
    assert_eq!((shortcuts(), object.rank()), ((false, [true, true, false]), 3));
}
