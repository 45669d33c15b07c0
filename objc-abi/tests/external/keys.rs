//! The Foundation's key-value coding and observing, beside Rust's.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::rc::Rc;

use objc_core::prelude::*;

use crate::{Raw, c_send, class, string, text};

pub const CHECKS: &[fn()] = &[
    the_foundations_keys_reach_properties_of_any_type,
    the_foundations_keys_reach_no_rust_field,
    both_kinds_of_observer_hear_each_change_once,
    both_hear_of_a_change_that_either_announces,
    the_foundation_follows_a_rust_dependency,
    the_foundation_hears_of_a_list_that_changes_in_place,
];

#[objc_class]
#[derive(Default)]
struct Kettle {
    #[objc_property]
    degrees: Cell<i64>,
    #[objc_property]
    owner: RefCell<String>,
    #[objc_property]
    brews: RefCell<Vec<String>>,
    #[objc_property]
    minutes: RefCell<BTreeMap<String, u8>>,
    #[objc_property(validate = Self::at_most_four)]
    cups: Cell<i64>,
    #[objc_property(readonly)]
    boils: Cell<i64>,
    _secret: i64,
}

#[objc_class]
impl Kettle {
    fn at_most_four(&self, cups: i64) -> Result<i64, String> {
        Ok(cups.min(4))
    }

    #[objc_property(depends_on = ["degrees"])]
    fn above_freezing(&self) -> i64 {
        self.degrees() + 1
    }
}

#[objc_class]
#[derive(Default)]
struct Listener {
    heard: RefCell<Vec<String>>,
}

#[objc_class]
impl Listener {
    #[objc_method(observeValueForKeyPath:ofObject:change:context:)]
    fn observe_value_for_key_path(&self, path: &NSString, _: &AnyObject, change: &NSKeyValueChange, _: *mut c_void) {
        let [old, new] =
            [change.old_value(), change.new_value()].map(|value| value.unwrap().as_object().unwrap().to_string());
        self.heard.borrow_mut().push(format!("{path}: {old} to {new}"));
    }
}

/// What a Rust observer that is registered with the Foundation hears during `changes`.
fn heard_through_foundation(kettle: &Kettle, key: &str, changes: impl FnOnce()) -> Vec<String> {
    const OLD_AND_NEW: usize = 3;
    let listener = Listener::new();
    let () = c_send!(
        kettle,
        "addObserver:forKeyPath:options:context:",
        listener.as_ptr(),
        string(key),
        OLD_AND_NEW,
        0_usize
    );
    changes();
    let () = c_send!(kettle, "removeObserver:forKeyPath:", listener.as_ptr(), string(key));
    listener.heard.take()
}

fn count_changes(kettle: &Kettle, key: &str) -> (Rc<Cell<u32>>, objc_core::Guard) {
    let count = Rc::new(Cell::new(0));
    (count.clone(), kettle.observe(key, move |_: &Change<objc_core::Value>| count.update(|count| count + 1)).unwrap())
}

fn the_foundations_keys_reach_properties_of_any_type() {
    let (kettle, ninety) = (Kettle::new(), NSNumber::from_i64(90));
    let brews: Raw = c_send!(class("NSArray"), "arrayWithObject:", string("green"));
    let () = c_send!(kettle, "setValue:forKey:", ninety.as_ptr(), string("degrees"));
    let () = c_send!(kettle, "setValue:forKey:", string("Ada"), string("owner"));
    let () = c_send!(kettle, "setValue:forKey:", brews, string("brews"));
    assert_eq!((kettle.degrees(), kettle.owner(), kettle.brews()), (90, "Ada".into(), vec!["green".into()]));

    assert_eq!(["degrees", "owner"].map(|key| text(c_send!(kettle, "valueForKey:", string(key)))), ["90", "Ada"]);
    let brews: Raw = c_send!(kettle, "valueForKey:", string("brews"));
    assert_eq!(text(c_send!(brews.unwrap(), "lastObject")), "green");

    let minutes: Raw = c_send!(class("NSDictionary"), "dictionaryWithObject:forKey:", ninety.as_ptr(), string("green"));
    let () = c_send!(kettle, "setValue:forKey:", minutes, string("minutes"));
    let minutes: Raw = c_send!(kettle, "valueForKey:", string("minutes"));
    assert_eq!(kettle.minutes(), [("green".into(), 90)].into());
    assert_eq!(text(c_send!(minutes.unwrap(), "objectForKey:", string("green"))), "90");

    let () = c_send!(kettle, "setValue:forKey:", ninety.as_ptr(), string("cups"));
    assert_eq!(kettle.cups(), 4);
}

fn the_foundations_keys_reach_no_rust_field() {
    let (kettle, one) = (Kettle::new(), NSNumber::from_i64(1));
    let thrown =
        objc::catch(|| -> () { c_send!(kettle, "setValue:forKey:", one.as_ptr(), string("secret")) }).unwrap_err();
    assert_eq!(text(c_send!(thrown.object().unwrap(), "name")), "NSUnknownKeyException");
}

fn both_kinds_of_observer_hear_each_change_once() {
    for is_rust_first in [true, false] {
        let kettle = Kettle::new();
        let mut counts = is_rust_first.then(|| ["degrees", "owner"].map(|key| count_changes(&kettle, key)));
        let degrees = heard_through_foundation(&kettle, "degrees", || {
            let owner = heard_through_foundation(&kettle, "owner", || {
                counts.get_or_insert_with(|| ["degrees", "owner"].map(|key| count_changes(&kettle, key)));
                kettle.set_degrees(20);
                let () = c_send!(kettle, "setDegrees:", 30_i64);
                kettle.set_owner("Ada".into());
                let () = c_send!(kettle, "setValue:forKey:", string("Bob"), string("owner"));
            });
            assert_eq!(owner, ["owner:  to Ada", "owner: Ada to Bob"]);
        });
        assert_eq!(degrees, ["degrees: 0 to 20", "degrees: 20 to 30"]);
        kettle.set_degrees(40);
        assert_eq!(counts.unwrap().map(|(count, _)| count.get()), [3, 2]);
        let shown: &Class = c_send!(kettle, "class");
        assert_eq!(shown, Kettle::class());
    }
}

fn both_hear_of_a_change_that_either_announces() {
    let kettle = Kettle::new();
    let (count, _guard) = count_changes(&kettle, "boils");
    let heard = heard_through_foundation(&kettle, "boils", || {
        kettle.change_value_for_key("boils", || kettle.boils.set(1));
        kettle.will_change_value_for_key("boils");
        kettle.boils.set(2);
        kettle.did_change_value_for_key("boils");
        let () = c_send!(kettle, "willChangeValueForKey:", string("boils"));
        kettle.boils.set(3);
        c_send!(kettle, "didChangeValueForKey:", string("boils"))
    });
    assert_eq!((heard, count.get()), (["boils: 0 to 1", "boils: 1 to 2", "boils: 2 to 3"].map(String::from).into(), 3));
}

fn the_foundation_follows_a_rust_dependency() {
    let kettle = Kettle::new();
    assert_eq!(heard_through_foundation(&kettle, "aboveFreezing", || kettle.set_degrees(5)), ["aboveFreezing: 1 to 6"]);
}

fn the_foundation_hears_of_a_list_that_changes_in_place() {
    let kettle = Kettle::new();
    let push = || kettle.mutable_array_for_key(Kettle::BREWS).unwrap().push("green".into()).unwrap();
    assert_eq!(heard_through_foundation(&kettle, "brews", push).len(), 1);
}
