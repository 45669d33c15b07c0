//! Objects, callbacks and guards dying in any order.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use objc_core::prelude::*;
use objc_core::{ErrorKind, Value};

use crate::support::{Log, Person, is_substituted, panic_message, person, refusal, watch};

#[test]
fn the_callback_is_dropped_with_the_guard_or_the_root_whichever_goes_first() {
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let (ada, bob) = (person(1), person(2));
        ada.set_friend(Some(bob.clone()));
        let (log, guard) = watch::<Option<u32>>(&ada, "friend.age");
        let (root, link) = (Id::downgrade(&ada), Id::downgrade(&bob));
        let mut owners: [Option<Box<dyn std::any::Any>>; 3] =
            [Some(Box::new(ada)), Some(Box::new(guard)), Some(Box::new(bob))];
        for index in order {
            owners[index] = None;
            let is_observing = owners[0].is_some() && owners[1].is_some();
            assert_eq!(log.is_captured(), is_observing);
            assert!(link.upgrade().is_none_or(|bob| is_substituted(&bob) == is_observing));
        }
        assert!(root.upgrade().is_none() && link.upgrade().is_none());
    }
}

#[test]
fn a_kept_observation_lasts_as_long_as_its_object() {
    let ada = person(1);
    let (log, guard) = watch::<u32>(&ada, "age");
    guard.keep();
    ada.set_age(2);
    drop(ada);
    assert_eq!((log.take(), log.is_captured()), (vec![(1, 2)], false));
}

#[test]
fn a_callback_may_drop_the_last_handle_to_the_root() {
    let (ada, bob) = (person(1), person(2));
    ada.set_friend(Some(bob.clone()));
    let (older, _guard) = watch::<Option<u32>>(&ada, "friend.age");
    let (weak, owner) = (Id::downgrade(&ada), Rc::new(Cell::new(None)));
    let slot = owner.clone();
    ada.observe(Person::FRIEND.then(Person::AGE), move |_| slot.set(None)).unwrap().keep();
    owner.set(Some(ada));

    bob.set_age(3);
    assert!(weak.upgrade().is_none() && !is_substituted(&bob));
    assert_eq!((older.take(), older.is_captured(), Rc::strong_count(&owner)), (vec![], false, 1));
}

#[test]
fn an_object_may_own_the_guard_of_its_own_observation() {
    let ada = person(1);
    let (log, guard) = watch::<u32>(&ada, "age");
    static GUARD: objc_core::AssociationKey<objc_core::Guard> = objc_core::AssociationKey::new();
    ada.set_associated(&GUARD, guard).unwrap();
    drop(ada);
    assert!(!log.is_captured());
}

#[test]
fn one_callbacks_captures_panicking_leaks_no_other() {
    struct Bomb;

    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("the capture fails");
        }
    }

    let keys = ["age", "firstName", "friend", "hash", "description"];
    for failing in keys {
        let ada = person(1);
        let watched = keys.map(|key| watch::<Value>(&ada, key));
        let bomb = Bomb;
        ada.observe(failing, move |_: &Change<Value>| _ = &bomb).unwrap().keep();
        assert_eq!(panic_message(|| drop(ada)), "the capture fails");
        assert!(watched.iter().all(|(log, _)| !log.is_captured()));
    }
}

#[test]
fn an_unfinished_change_dies_with_its_object() {
    let (ada, bob) = (person(1), person(2));
    ada.set_friend(Some(bob.clone()));
    let (log, _guard) = watch::<Option<Id<Person>>>(&ada, "friend");
    ada.will_change_value_for_key("friend");
    drop(ada);
    assert_eq!((log.is_captured(), bob.retain_count()), (false, Some(1)));
}

#[test]
fn a_dying_object_notifies_nobody_and_takes_no_observer() {
    #[objc_class(superclass = Person)]
    #[derive(Default)]
    struct Mayfly {
        refusals: Log<ErrorKind>,
    }

    #[objc_class]
    impl Mayfly {
        #[objc_dealloc]
        fn die(&self) {
            self.set_age(1);
            self.set_friend(None);
            self.refusals.push(refusal::<u32>(self, "age").kind());
        }
    }

    let mayfly = Mayfly::new();
    let (age, path) = (watch::<u32>(&mayfly, "age"), watch::<Option<u32>>(&mayfly, "friend.age"));
    let refusals = mayfly.refusals.clone();
    drop(mayfly);
    assert_eq!((age.0.take(), path.0.take(), refusals.take()), (vec![], vec![], vec![ErrorKind::Unsupported]));
}

#[test]
fn many_observers_leave_in_any_order_even_during_a_notification() {
    const OBSERVERS: usize = 20_000;
    let (ada, heard, guards) = (person(0), Rc::new(Cell::new(0)), Rc::new(RefCell::new(Vec::new())));
    for index in 0..OBSERVERS {
        let (heard, all) = (heard.clone(), guards.clone());
        let leave_at_two = move |change: &Change<u32>| {
            heard.set(heard.get() + 1);
            if change.new == 2 {
                all.borrow_mut()[index] = None;
            }
        };
        guards.borrow_mut().push(Some(ada.observe("age", leave_at_two).unwrap()));
    }
    ada.set_age(1);
    (0..OBSERVERS / 2).for_each(|step| guards.borrow_mut()[step * 7_919 % OBSERVERS] = None);
    ada.set_age(2);
    assert_eq!((heard.get(), is_substituted(&ada)), (OBSERVERS + OBSERVERS / 2, false));
}
