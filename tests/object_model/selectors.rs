//! Interned names.

use std::collections::HashSet;
use std::sync::Barrier;
use std::thread;

use objc_core::prelude::*;

#[test]
fn case_and_colons_are_part_of_the_name() {
    let selectors = [sel!(size), sel!(Size), sel!(size:), sel!(size::), sel!(size:size:)];
    assert_eq!(selectors.map(Sel::name), ["size", "Size", "size:", "size::", "size:size:"]);
    assert_eq!(selectors.map(Sel::argument_count), [0, 0, 1, 2, 2]);
    assert_eq!(HashSet::from(selectors).len(), 5);
    assert_eq!(selectors.map(|selector| Sel::register(selector.name())), selectors);
}

#[test]
fn keywords_raw_identifiers_strings_and_trailing_commas_are_accepted() {
    let selectors = [sel!(self), sel!(type:in:), sel!(r#type:r#in:), sel!("type:in:"), sel!(count,), sel!(_:_:)];
    assert_eq!(selectors.map(Sel::name), ["self", "type:in:", "type:in:", "type:in:", "count", "_:_:"]);
}

#[test]
fn any_text_is_a_name() {
    for name in ["", " ", "a b", "名前:", "nul\0inside", &"long".repeat(10_000)] {
        assert_eq!((Sel::register(name).name(), Sel::register(name)), (name, Sel::register(name)));
    }
    assert_ne!(Sel::register("nul\0a"), Sel::register("nul\0b"));
    assert_eq!(format!("{0} {0:?}", sel!(a:b:)), "a:b: @selector(a:b:)");
}

#[test]
fn racing_threads_get_one_selector_for_each_name() {
    let barrier = Barrier::new(4);
    let intern = || {
        barrier.wait();
        (0..5000).map(|index| Sel::register(&format!("raced{index}:"))).collect::<Vec<_>>()
    };
    let lists = thread::scope(|scope| [(); 4].map(|()| scope.spawn(intern)).map(|racer| racer.join().unwrap()));
    assert!(lists.iter().all(|list| *list == lists[0]));
    assert_eq!(lists[0].iter().collect::<HashSet<_>>().len(), 5000);
}
