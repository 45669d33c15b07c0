//! Observing through links.

use std::cell::RefCell;

use objc_core::ErrorKind;
use objc_core::prelude::*;

use crate::support::{Log, Person, is_substituted, on_a_small_stack, panic_message, person, refusal, watch};

#[test]
fn replacing_any_link_moves_the_observation() {
    let [ada, bob, cy, di] = [0, 1, 2, 3].map(person);
    let (log, guard) = watch::<Option<u32>>(&ada, "friend.friend.age");
    bob.set_friend(Some(cy.clone()));
    ada.set_friend(Some(bob.clone()));
    cy.set_age(20);
    bob.set_friend(Some(di.clone()));
    cy.set_age(21);
    assert_eq!([&bob, &cy, &di].map(|link| is_substituted(link)), [true, false, true]);
    ada.set_friend(None);
    di.set_age(30);
    assert_eq!(log.take(), [(None, Some(2)), (Some(2), Some(20)), (Some(20), Some(3)), (Some(3), None)]);

    ada.set_friend(Some(bob.clone()));
    drop(guard);
    assert_eq!([&ada, &bob, &cy, &di].map(|link| is_substituted(link)), [false; 4]);
}

#[test]
fn a_path_may_pass_one_object_twice() {
    let (ada, bob) = (person(1), person(2));
    ada.set_friend(Some(ada.clone()));
    let (log, _guard) = watch::<Option<u32>>(&ada, "friend.friend.age");
    ada.set_age(5);
    ada.set_friend(Some(bob));
    ada.set_age(6);
    assert_eq!(log.take(), [(Some(1), Some(5)), (Some(5), None)]);
}

#[test]
fn a_callback_that_changes_the_new_link_is_heard() {
    let (ada, bob, log) = (person(1), person(2), Log::default());
    let (friend, writer) = (bob.clone(), log.clone());
    let grow_up = move |change: &Change<Option<u32>>| {
        writer.push(change.new);
        if change.new == Some(2) {
            friend.set_age(18);
        }
    };
    let _guard = ada.observe(Person::FRIEND.then(Person::AGE), grow_up).unwrap();
    ada.set_friend(Some(bob));
    assert_eq!(log.take(), [Some(2), Some(18)]);
}

#[test]
fn a_path_moves_on_even_if_another_observer_of_the_link_panics() {
    let (ada, bob) = (person(1), person(2));
    let (log, _guard) = watch::<Option<u32>>(&ada, "friend.age");
    let _failing = ada.observe(Person::FRIEND, |_| panic!("it fails")).unwrap();
    panic_message(|| ada.set_friend(Some(bob.clone())));
    bob.set_age(3);
    assert_eq!(log.take(), [(None, Some(2)), (Some(2), Some(3))]);
}

#[test]
fn a_path_may_end_inside_a_string() {
    let ada = person(1);
    let (log, _guard) = watch::<usize>(&ada, "firstName.length");
    ada.set_first_name("Ada".into());
    ada.set_first_name("Augusta Ada King".into());
    assert_eq!(log.take(), [(0, 3), (3, 16)]);
}

#[test]
fn a_weak_link_is_not_kept_alive_and_dies_silently() {
    #[objc_class]
    #[derive(Default)]
    struct Pet {
        #[objc_property]
        owner: RefCell<Weak<Person>>,
    }

    let (pet, ada, bob) = (Pet::new(), person(1), person(2));
    pet.set_owner(Some(ada.clone()));
    let (log, _guard) = watch::<Option<u32>>(&pet, "owner.age");
    assert_eq!(ada.retain_count(), Some(1));
    drop(ada);
    pet.set_owner(Some(bob.clone()));
    assert_eq!(log.take(), [(None, Some(2))]);
}

#[test]
fn an_unknown_key_behind_a_nil_link_is_reported_by_the_setter_that_reveals_it() {
    let ada = person(1);
    let (log, _guard) = watch::<Option<u32>>(&ada, "belonging.age");
    let message = panic_message(|| ada.set_belonging(Some(NSObject::new().upcast())));
    assert!(message.contains("`belonging.age`") && message.contains("NSObject is not key value coding-compliant"));
    assert_eq!(refusal::<Option<u32>>(&ada, "belonging.age").kind(), ErrorKind::NotFound);

    ada.set_belonging(Some(person(2).upcast()));
    assert_eq!(log.take(), [(None, Some(2))]);
}

#[test]
fn behind_a_nil_link_its_class_refuses_an_unknown_key_or_a_wrong_type_at_once() {
    let ada = person(1);
    for path in ["friend.agee", "friend.friend.agee", "friend.agee.length"] {
        let error = refusal::<Option<u32>>(&ada, path);
        assert_eq!(error.kind(), ErrorKind::NotFound);
        assert!(error.to_string().ends_with("did you mean `age`?"), "{error}");
    }
    assert_eq!(refusal::<Option<String>>(&ada, "friend.friend.age").kind(), ErrorKind::TypeMismatch);
    assert!(!is_substituted(&ada));
}

#[test]
fn behind_a_nil_link_a_key_may_be_a_subclasses_or_undefined() {
    #[objc_class]
    #[derive(Default)]
    struct Desk {
        #[objc_property]
        user: RefCell<Option<Id<Person>>>,
        #[objc_property]
        drawer: RefCell<Option<Id<Drawer>>>,
    }

    #[objc_class(superclass = Person)]
    #[derive(Default)]
    struct Clerk {
        #[objc_property]
        wage: u32,
    }

    #[objc_class]
    #[derive(Default)]
    struct Drawer;

    #[objc_class]
    impl Drawer {
        #[objc_method]
        fn value_for_undefined_key(&self, _key: &NSString) -> Option<Id<AnyObject>> {
            Some(NSNumber::from_i64(7).upcast())
        }
    }

    let desk = Desk::new();
    let (wages, pens) = (watch::<Option<u32>>(&desk, "user.wage"), watch::<Option<u32>>(&desk, "drawer.pens"));
    desk.set_user(Some(Clerk::new().upcast()));
    desk.set_drawer(Some(Drawer::new()));
    assert_eq!([wages.0.take(), pens.0.take()], [[(None, Some(0))], [(None, Some(7))]]);
}

#[test]
fn static_text_passes_through_keys_and_paths() {
    #[objc_class]
    #[derive(Default)]
    struct Lamp {
        #[objc_property]
        make: &'static str,
        #[objc_property]
        twin: RefCell<Option<Id<Lamp>>>,
    }

    #[objc_class]
    impl Lamp {
        #[objc_property]
        fn labels(&self) -> Vec<&'static str> {
            vec![self.make]
        }
    }

    let (lamp, twin) = (Lamp::new(), Id::new(LampIvars { make: "Lux", twin: RefCell::default() }));
    assert_eq!(
        (twin.value_for_key(Lamp::MAKE).unwrap(), twin.value_for_key(Lamp::LABELS).unwrap()),
        ("Lux", vec!["Lux"])
    );
    assert_eq!(twin.value_for_key::<String>("make").unwrap(), "Lux");

    let (log, _guard) = watch::<Option<&'static str>>(&lamp, "twin.make");
    lamp.set_twin(Some(twin));
    assert_eq!(log.take(), [(None, Some("Lux"))]);
}

#[test]
fn a_typed_path_tells_a_nil_value_from_a_nil_link() {
    let (ada, bob, path) = (person(1), person(2), Person::FRIEND.then(Person::FRIEND));
    let read = || ada.value_for_key(&path).unwrap().map(|friend| friend.map(|friend| friend.age()));
    assert_eq!(read(), None);
    ada.set_friend(Some(bob));
    assert_eq!(read(), Some(None));
    ada.set_value_for_key(&path, Some(Some(person(3)))).unwrap();
    assert_eq!(read(), Some(Some(3)));
    ada.set_value_for_key(&path, Some(None)).unwrap();
    assert_eq!(read(), Some(None));
}

#[test]
fn a_path_of_many_thousand_links_takes_no_stack() {
    on_a_small_stack(|| {
        let people: Vec<_> = (0..=5_000).map(person).collect();
        people.windows(2).for_each(|pair| pair[0].set_friend(Some(pair[1].clone())));
        let path = "friend.".repeat(5_000) + "age";
        let (log, _guard) = watch::<Option<u32>>(&people[0], &path);
        people[0].set_value_for_key(&path, 7).unwrap();
        people[1].set_friend(None);
        assert_eq!(log.take(), [(Some(5_000), Some(7)), (Some(7), None)]);
        assert!(!is_substituted(&people[5_000]));
    });
}
