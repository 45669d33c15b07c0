//! What an observer is told, when, and in which order.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use objc_core::prelude::*;
use objc_core::{ErrorKind, Guard, Phase, Value};

use crate::support::{Log, Person, is_substituted, panic_message, person, refusal, watch};

/// Logs `name` and the phase for each notification, prior ones included.
fn listen(object: &Person, log: &Log<(char, Phase)>, name: char) -> Guard {
    let log = log.clone();
    object.observe_with(Person::AGE, ObservingOptions::PRIOR, move |change| log.push((name, change.phase))).unwrap()
}

#[test]
fn a_setter_notifies_even_for_an_equal_value_and_a_direct_write_never_does() {
    let ada = person(1);
    let (log, _guard) = watch::<u32>(&ada, "age");
    ada.set_age(1);
    ada.age.set(5);
    ada.set_first_name("Ada".into());
    ada.set_age(6);
    assert_eq!(log.take(), [(1, 1), (5, 6)]);
}

#[test]
fn an_observer_takes_the_type_an_option_of_it_or_a_value() {
    let (ada, bob) = (person(1), person(2));
    let (optional, dynamic) = (watch::<Option<u32>>(&ada, "age"), watch::<Value>(&ada, "firstName"));
    let erased = watch::<Option<Id<NSObject>>>(&ada, "friend");
    ada.set_age(2);
    ada.set_first_name("Ada".into());
    ada.set_friend(Some(bob.clone()));
    assert_eq!(optional.0.take(), [(Some(1), Some(2))]);
    assert_eq!(dynamic.0.take(), [("".into(), "Ada".into())]);
    assert_eq!(erased.0.take(), [(None, Some(bob.upcast()))]);
}

#[test]
fn a_type_that_a_later_value_might_not_fit_is_refused_at_once() {
    let ada = person(1);
    ada.set_friend(Some(person(2)));
    let errors = [
        refusal::<u8>(&ada, "age"),
        refusal::<String>(&ada, "age"),
        refusal::<Id<Person>>(&ada, "friend"),
        refusal::<Option<Id<NSString>>>(&person(1), "friend"),
        refusal::<u32>(&ada, "friend.age"),
    ];
    assert_eq!(errors.each_ref().map(|error| error.kind()), [ErrorKind::TypeMismatch; 5]);
    let expected = "cannot observe `age` of an instance of Person: `age` is a `u32`, but the observer takes a `u8`";
    assert_eq!(errors[0].to_string(), expected);
    assert!(errors[4].to_string().ends_with("`friend` can be nil, so the observer must take an `Option<u32>`"));
    assert!(refusal::<u32>(&ada, "agee").to_string().ends_with("did you mean `age`?"));
    assert!(!is_substituted(&ada));
}

#[test]
fn initial_and_prior_notifications_carry_the_current_value() {
    let (ada, log) = (person(1), Log::default());
    let (writer, options) = (log.clone(), ObservingOptions::INITIAL | ObservingOptions::PRIOR);
    let _guard = ada.observe_with(Person::AGE, options, move |c| writer.push((c.phase, c.old, c.new))).unwrap();
    assert_eq!(log.take(), [(Phase::Initial, 1, 1)]);
    ada.set_age(2);
    assert_eq!(log.take(), [(Phase::Prior, 1, 1), (Phase::Changed, 1, 2)]);
}

#[test]
fn the_oldest_observer_hears_the_will_first_and_the_did_last() {
    let (ada, log) = (person(1), Log::default());
    let _guards = ['a', 'b'].map(|name| listen(&ada, &log, name));
    ada.set_age(2);
    assert_eq!(log.take(), [('a', Phase::Prior), ('b', Phase::Prior), ('b', Phase::Changed), ('a', Phase::Changed)]);
}

#[test]
fn one_added_during_a_change_misses_it_and_one_removed_hears_no_more() {
    let (ada, log) = (person(1), Log::default());
    let early = listen(&ada, &log, 'a');
    let _late = ada.change_value_for_key("age", || {
        drop(early);
        listen(&ada, &log, 'b')
    });
    assert_eq!(log.take(), [('a', Phase::Prior)]);
    ada.set_age(2);
    assert_eq!(log.take(), [('b', Phase::Prior), ('b', Phase::Changed)]);
}

#[test]
fn a_callback_may_add_an_observer_and_remove_itself_and_others() {
    let (ada, log, guards) = (person(1), Log::default(), Rc::new(RefCell::new(Vec::new())));
    let (object, writer, all) = (ada.clone(), log.clone(), guards.clone());
    let replace_all = move |_: &Change<u32>| drop(all.replace(vec![listen(&object, &writer, 'b')]));
    guards.replace(vec![listen(&ada, &log, 'a'), ada.observe("age", replace_all).unwrap()]);

    ada.set_age(2);
    assert_eq!(log.take(), [('a', Phase::Prior)]);
    ada.set_age(3);
    assert_eq!(log.take(), [('b', Phase::Prior), ('b', Phase::Changed)]);
    assert_eq!(ada.retain_count(), Some(1));
}

#[test]
fn a_set_from_a_callback_starts_a_new_notification() {
    let (ada, log) = (person(1), Log::default());
    let (object, writer) = (ada.clone(), log.clone());
    let clamp = move |change: &Change<u32>| {
        writer.push((change.old, change.new));
        if object.age() > 100 {
            object.set_age(100);
        }
    };
    let _guard = ada.observe("age", clamp).unwrap();
    ada.set_age(500);
    assert_eq!(log.take(), [(1, 500), (500, 100)]);
}

#[test]
fn changes_inside_a_closure_are_one_notification_and_a_lone_did_is_none() {
    let ada = person(1);
    let (log, _guard) = watch::<u32>(&ada, "age");
    ada.did_change_value_for_key("age");
    ada.change_value_for_key("age", || {
        ada.set_age(2);
        ada.will_change_value_for_key("age");
        ada.age.set(3);
        ada.did_change_value_for_key("age");
        assert_eq!(log.take(), []);
    });
    ada.did_change_value_for_key("age");
    assert_eq!(log.take(), [(1, 3)]);
}

#[test]
fn a_will_that_never_gets_its_did_silences_nothing() {
    let ada = person(1);
    let (log, _guard) = watch::<u32>(&ada, "age");
    panic_message(|| {
        ada.will_change_value_for_key("age");
        panic!("it fails");
    });
    ada.set_age(2);
    ada.will_change_value_for_key("age");
    ada.age.set(3);
    ada.did_change_value_for_key("age");
    assert_eq!(log.take(), [(1, 2), (2, 3)]);
}

#[test]
fn announcing_a_change_to_an_unknown_key_panics() {
    let ada = person(1);
    let announcements: [fn(&Person); 3] = [
        |ada| ada.change_value_for_key("aeg", || ()),
        |ada| ada.will_change_value_for_key("aeg"),
        |ada| ada.did_change_value_for_key("aeg"),
    ];
    for announce in announcements {
        assert!(panic_message(|| announce(&ada)).ends_with("did you mean `age`?"));
    }
}

#[test]
fn manual_changes_to_two_keys_may_overlap() {
    let (ada, text) = (person(1), NSString::from_str);
    let (ages, names) = (watch::<u32>(&ada, "age"), watch::<String>(&ada, "firstName"));
    let () = msg_send![ada, willChangeValueForKey: text("age")];
    let () = msg_send![ada, willChangeValueForKey: text("firstName")];
    ada.age.set(2);
    let () = msg_send![ada, didChangeValueForKey: text("age")];
    assert_eq!((ages.0.take(), names.0.take().len()), (vec![(1, 2)], 0));
    let () = msg_send![ada, didChangeValueForKey: text("firstName")];
    assert_eq!(names.0.take().len(), 1);
}

#[objc_class]
#[derive(Default)]
struct Heater {
    #[objc_property(set_with = Self::store_target)]
    target: Cell<i32>,
    #[objc_property]
    quiet: Cell<i32>,
}

#[objc_class]
impl Heater {
    fn store_target(&self, target: i32) {
        if target != self.target() {
            self.change_value_for_key("target", || self.target.set(target));
        }
    }

    #[objc_method]
    fn automatically_notifies_observers_of_target() -> bool {
        false
    }

    #[objc_method]
    #[objc_override]
    fn automatically_notifies_observers_for_key(#[objc_receiver] class: &'static Class, key: &NSString) -> bool {
        key != "quiet" && msg_send![super(class), automaticallyNotifiesObserversForKey: key]
    }
}

#[test]
fn a_key_that_is_not_automatic_notifies_only_by_hand_and_keeps_the_isa() {
    let heater = Heater::new();
    let (target, quiet) = (watch::<i32>(&heater, "target"), watch::<i32>(&heater, "quiet"));
    [20, 20, 21].into_iter().for_each(|degrees| heater.set_target(degrees));
    heater.set_quiet(1);
    assert_eq!((target.0.take(), quiet.0.take()), (vec![(0, 20), (20, 21)], vec![]));
    assert!(!is_substituted(&heater));
}

#[test]
fn a_panic_in_a_callback_or_a_change_leaves_every_observer_working() {
    for phase in [Phase::Prior, Phase::Changed] {
        let ada = person(1);
        let older = watch::<u32>(&ada, "age");
        let fail = move |change: &Change<u32>| assert!(change.phase != phase, "the callback fails");
        let failing = ada.observe_with("age", ObservingOptions::PRIOR, fail).unwrap();
        assert_eq!(panic_message(|| ada.set_age(2)), "the callback fails");
        drop(failing);
        panic_message(|| ada.change_value_for_key("age", || panic!("the change fails")));

        ada.set_age(3);
        let expected: &[_] = if phase == Phase::Prior { &[(1, 3)] } else { &[(1, 2), (2, 3)] };
        assert_eq!(older.0.take(), expected);
    }
}

#[test]
fn a_panic_in_the_initial_notification_leaves_no_observer() {
    let ada = person(1);
    panic_message(|| drop(ada.observe_with(Person::AGE, ObservingOptions::INITIAL, |_| panic!("it fails"))));
    assert!(!is_substituted(&ada));
}

#[test]
fn a_getter_may_set_its_own_property_the_first_time() {
    #[objc_class]
    #[derive(Default)]
    struct Lazy {
        #[objc_property(get_with = |this| this.answer.get().or_else(|| this.fill()))]
        answer: Cell<Option<u8>>,
    }

    impl Lazy {
        fn fill(&self) -> Option<u8> {
            self.set_answer(Some(42));
            self.answer.get()
        }
    }

    let lazy = Lazy::new();
    let (log, _guard) = watch::<Option<u8>>(&lazy, "answer");
    lazy.set_answer(Some(7));
    assert_eq!(log.take(), [(Some(42), Some(7))]);
}

#[test]
fn a_manual_change_may_name_its_key_by_the_constant() {
    let ada = person(1);
    let (log, _guard) = watch::<u32>(&ada, "age");
    ada.change_value_for_key(Person::AGE, || ada.age.set(2));
    ada.will_change_value_for_key(Person::AGE);
    ada.age.set(3);
    ada.did_change_value_for_key(Person::AGE);
    assert_eq!(log.take(), [(1, 2), (2, 3)]);
}
