//! The standard traits of handles, strings and numbers.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};

use objc_core::prelude::*;

#[objc_class]
#[derive(Debug, Default)]
struct Knot {
    number: u32,
    next: RefCell<Vec<Id<Knot>>>,
}

fn knot(number: u32, next: &[&Id<Knot>]) -> Id<Knot> {
    Id::new(KnotIvars { number, next: RefCell::new(next.iter().copied().cloned().collect()) })
}

#[test]
fn a_handle_shows_the_derived_debug_and_displays_the_description() {
    let knot = knot(1, &[]);
    let expected = "Knot { number: 1, next: RefCell { value: [] } }";
    assert_eq!([format!("{knot:?}"), format!("{:?}", knot.clone().upcast::<AnyObject>())], [expected; 2]);
    assert!(knot.to_string().starts_with("<Knot: 0x") && format!("{:?}", NSObject::new()).starts_with("<NSObject: 0x"));
    assert_eq!(format!("{:?}", Knot::class().retain()), "Knot");
}

#[test]
fn debug_ends_on_cycles_long_chains_and_shared_objects() {
    let first = knot(0, &[]);
    let last = (1..10_000).fold(first.clone(), |below, number| knot(number, &[&below, &below]));
    first.next.borrow_mut().push(first.clone());
    assert_eq!(format!("{first:?}"), format!("Knot {{ number: 0, next: RefCell {{ value: [{first}] }} }}"));
    assert_eq!(format!("{last:?}").matches("Knot {").count(), 32);
    first.next.take();
}

#[test]
fn strings_and_numbers_are_ordered_as_they_are_equal() {
    let strings = BTreeSet::from(["pear", "a longer apple", "fig", "pear"].map(Id::<NSString>::from));
    assert_eq!(Vec::from_iter(strings.into_iter().map(String::from)), ["a longer apple", "fig", "pear"]);

    let ascending: [Id<NSNumber>; 10] = [
        f64::NEG_INFINITY.into(),
        i64::MIN.into(),
        (-0.5).into(),
        false.into(),
        0.5_f32.into(),
        (u64::MAX - 1).into(),
        u64::MAX.into(),
        1e30.into(),
        f64::INFINITY.into(),
        (-f64::NAN).into(),
    ];
    for (left, left_index) in ascending.iter().zip(0..) {
        for (right, right_index) in ascending.iter().zip(0..) {
            assert_eq!(
                (left.cmp(right), left == right),
                (i32::cmp(&left_index, &right_index), left_index == right_index)
            );
        }
    }
    assert!(Id::<NSNumber>::from(1_u8).cmp(&1.0.into()).is_eq());
}

#[test]
fn strings_and_numbers_parse() {
    let number = |text: &str| text.parse::<Id<NSNumber>>();
    assert_eq!(number("18446744073709551615").unwrap().as_u64(), u64::MAX);
    assert_eq!(number("-9007199254740993").unwrap().as_i64(), -9_007_199_254_740_993);
    assert!(number("2.5").unwrap().as_f64() == 2.5 && number("two").is_err());
    assert!("é".parse::<Id<NSString>>().unwrap() == Id::<NSString>::from('é'));
}

#[test]
fn weak_references_are_equal_by_identity_even_after_death() {
    let (one, other) = (NSString::from_str("the same long text"), NSString::from_str("the same long text"));
    let weaks = [&one, &one, &other].map(Id::downgrade);
    let set = HashSet::from(weaks.clone());
    drop((one, other));
    assert!(set.len() == 2 && set.contains(&weaks[0]) && !set.contains(&Weak::new()));
}
