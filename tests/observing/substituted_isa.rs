//! The generated subclass: which setters it wraps, and sharing it with hooks and `set_class`.

use std::cell::{Cell, RefCell};

use objc_core::prelude::*;
use objc_core::{ErrorKind, Guard};

use crate::support::{Log, Person, is_substituted, person, refusal, watch};

#[test]
fn observed_objects_share_one_hidden_subclass_until_their_last_observer_goes() {
    let (ada, bob) = (person(1), person(2));
    let (age, name, other) = (watch::<u32>(&ada, "age"), watch::<String>(&ada, "firstName"), watch::<u32>(&bob, "age"));
    let generated = ada.isa();
    assert_eq!((generated.name(), bob.isa()), ("NSKVONotifying_Person", generated));
    assert!(generated.ivars().is_empty() && generated.instance_size() == Person::class().instance_size());
    assert!(generated.methods().iter().any(|method| method.selector() == sel!(setAge:)));
    let reported: &Class = msg_send![ada, class];
    assert!(reported == Person::class() && ada.is_member_of_class(Person::class()));

    drop(age);
    assert_eq!(ada.isa(), generated);
    drop(name);
    assert_eq!((ada.isa(), bob.isa()), (Person::class(), generated));
    ada.set_age(5);
    assert_eq!(other.0.take(), []);

    let _again = watch::<u32>(&ada, "age");
    assert_eq!(ada.isa(), generated);
}

#[test]
fn any_setter_that_follows_the_naming_rule_notifies() {
    #[objc_class]
    #[derive(Default)]
    struct Sign {
        text: RefCell<String>,
        #[objc_property(getter = isLit, setter = turn:)]
        lit: Cell<bool>,
    }

    #[objc_class]
    impl Sign {
        #[objc_method]
        fn text(&self) -> String {
            self.text.borrow().clone()
        }

        /// It takes a borrow, and has a result.
        #[objc_method]
        fn set_text(&self, text: &str) -> usize {
            self.text.replace(text.into()).len()
        }
    }

    let sign = Sign::new();
    let (text, lit) = (watch::<String>(&sign, "text"), watch::<bool>(&sign, "lit"));
    assert_eq!([sign.set_text("open"), sign.set_text("shut")], [0, 4]);
    sign.set_lit(true);
    assert_eq!(text.0.take(), [("".into(), "open".into()), ("open".into(), "shut".into())]);
    assert_eq!(lit.0.take(), [(false, true)]);
}

#[test]
fn a_run_time_class_is_observed_even_under_a_root_of_its_own() {
    let pairs = [ClassPair::allocate(NSObject::class(), "MadeDial"), ClassPair::allocate_root("RootDial")];
    for mut pair in pairs.map(Result::unwrap) {
        pair.add_property::<f64>("angle").unwrap();
        let class = pair.register().unwrap();
        let dial = class.instantiate().unwrap();
        let (log, _guard) = watch::<f64>(&dial, "angle");
        let () = msg_send![dial, setAngle: 1.5_f64];
        dial.set_value_for_key("angle", 2).unwrap();
        assert_eq!(log.take(), [(0.0, 1.5), (1.5, 2.0)]);
        assert_eq!(dial.isa().name(), format!("NSKVONotifying_{class}"));
        assert_eq!(refusal::<f64>(&dial, "tilt").kind(), ErrorKind::NotFound);
    }
}

#[test]
fn an_override_that_calls_super_notifies_once_and_a_later_swizzle_applies() {
    let mut pair = ClassPair::allocate(Person::class(), "Doubler").unwrap();
    let double = |this: &Person, age: u32| -> () { msg_send![super(this, Person::class()), setAge: age * 2] };
    pair.add_method(sel!(setAge:), double).unwrap();
    let class = pair.register().unwrap();
    let doubler = class.instantiate().unwrap().downcast::<Person>().unwrap();
    let (log, _guard) = watch::<u32>(&doubler, "age");

    doubler.set_age(2);
    class.replace_method(sel!(setAge:), |this: &Person, age: u32| this.age.set(age * 10)).unwrap();
    doubler.set_age(2);
    assert_eq!(log.take(), [(0, 4), (4, 20)]);
}

#[test]
fn observers_stay_when_the_class_changes() {
    let (ada, elder) = (person(1), ClassPair::allocate(Person::class(), "Elder").unwrap().register().unwrap());
    let (log, guard) = watch::<u32>(&ada, "age");
    ada.set_class(elder).unwrap();
    ada.set_age(90);
    assert_eq!((log.take(), ada.isa().name()), (vec![(1, 90)], "NSKVONotifying_Elder"));
    drop(guard);
    assert_eq!(ada.isa(), elder);
}

fn logging_hook(log: Log<usize>, index: usize) -> impl Fn(&Person, &dyn Fn(u32), u32) {
    move |_, original, age| {
        log.push(index);
        original(age);
    }
}

#[test]
fn observers_and_hooks_come_and_go_in_every_order() {
    let is_permutation = |order: &[usize; 4]| (0..4).all(|index| order.contains(&index));
    let orders: Vec<_> = (0..256).map(|n| [n & 3, n >> 2 & 3, n >> 4 & 3, n >> 6]).filter(is_permutation).collect();
    for (adding, removing) in orders.iter().flat_map(|adding| orders.iter().map(move |removing| (adding, removing))) {
        let (ada, log, mut guards) = (person(0), Log::default(), [const { None::<Guard> }; 4]);
        for &index in adding.iter().chain(removing) {
            let writer = log.clone();
            guards[index] = match guards[index] {
                Some(_) => None,
                None if index < 2 => Some(ada.observe(Person::AGE, move |_| writer.push(index)).unwrap()),
                None => Some(ada.hook(sel!(setAge:), logging_hook(writer, index)).unwrap()),
            };
            let age = ada.age() + 1;
            ada.set_age(age);
            let (mut heard, present): (_, Vec<_>) = (log.take(), (0..4).filter(|i| guards[*i].is_some()).collect());
            heard.sort_unstable();
            assert_eq!((&heard, ada.age(), is_substituted(&ada)), (&present, age, !present.is_empty()));
        }
    }
}

#[test]
fn objects_without_an_isa_of_their_own_are_refused() {
    let errors = [
        NSNumber::from_i64(1).observe_shared("intValue", |_: &Change<i32>| {}).unwrap_err(),
        Person::class().observe_shared("hash", |_: &Change<usize>| {}).unwrap_err(),
    ];
    assert_eq!(errors.map(|error| error.kind()), [ErrorKind::Unsupported; 2]);
}
