//! Allocate a pair, add to it, register it.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Barrier};
use std::thread;

use objc_core::ErrorKind::{Conflict, InvalidName, NotFound, TypeMismatch, UnrecognizedSelector, Unsupported};
use objc_core::prelude::*;

use crate::support::{new, refused, subclass};

#[objc_class]
struct Account {
    balance: i64,
}

#[objc_class]
impl Account {
    #[objc_method]
    fn fee(&self) -> i64 {
        1
    }
}

fn level(object: &AnyObject) -> u8 {
    msg_send![object, level]
}

#[test]
fn functions_and_capturing_closures_become_methods() {
    fn double(_: &NSObject, number: i32) -> i32 {
        2 * number
    }
    let calls = Arc::new(AtomicU32::new(0));
    let counted = Arc::clone(&calls);

    let mut pair = ClassPair::allocate(NSObject::class(), "Filled").unwrap();
    pair.add_method(sel!(double:), double).unwrap();
    pair.add_method(sel!(count), move |_: &NSObject| counted.fetch_add(1, Ordering::Relaxed)).unwrap();
    pair.add_class_method(sel!(shout:), |class: &Class, word: &str| format!("{class} {word}!")).unwrap();
    let class = pair.register().unwrap();

    let object = new(class);
    let answers: (i32, u32, u32) = (msg_send![object, double: 21], msg_send![object, count], msg_send![object, count]);
    assert_eq!((answers, calls.load(Ordering::Relaxed)), ((42, 0, 1), 2));
    let shout: String = msg_send![subclass(class, "FilledChild"), shout: "hey"];
    assert_eq!(shout, "FilledChild hey!");
}

#[test]
fn closures_of_one_type_keep_their_own_captures() {
    let classes = [1, 2, 3].map(|number: u8| {
        let class = subclass(NSObject::class(), &format!("Capturing{number}"));
        class.add_method(sel!(level), move |_: &NSObject| number).unwrap();
        class
    });
    for _ in 0..2 {
        assert_eq!(classes.map(|class| level(&new(class))), [1, 2, 3]);
    }
}

#[test]
fn allocating_reserves_no_name_and_the_first_to_register_wins() {
    let [first, second] = [(); 2].map(|()| ClassPair::allocate(NSObject::class(), "Contested").unwrap());
    refused(Class::named("Contested"), NotFound, "no class named `Contested`");

    let winner = second.register().unwrap();
    refused(first.register(), Conflict, "already is a class named `Contested`");
    assert_eq!(Class::named("Contested").unwrap(), winner);
}

#[test]
fn one_of_several_racing_registrations_wins() {
    let barrier = Barrier::new(4);
    let race = || {
        let pair = ClassPair::allocate(NSObject::class(), "Raced").unwrap();
        barrier.wait();
        pair.register().ok()
    };
    let winners = thread::scope(|scope| [(); 4].map(|()| scope.spawn(race)).map(|racer| racer.join().unwrap()));
    assert_eq!(winners.into_iter().flatten().collect::<Vec<_>>(), [Class::named("Raced").unwrap()]);
}

#[test]
fn a_name_must_be_free_and_printable() {
    refused(ClassPair::allocate(NSObject::class(), "Account"), Conflict, &format!("one declared at {}", file!()));
    refused(ClassPair::allocate_root("NSObject"), Conflict, "`NSObject`");
    for name in ["", "two\nlines", "nul\0"] {
        refused(ClassPair::allocate(NSObject::class(), name), InvalidName, "cannot name a class");
    }
    assert_eq!(subclass(NSObject::class(), "类 <T>"), Class::named("类 <T>").unwrap());
}

#[test]
fn a_new_root_answers_only_what_it_is_given() {
    let mut pair = ClassPair::allocate_root("MadeRoot").unwrap();
    pair.add_method(sel!(level), |_: &AnyObject| 7_u8).unwrap();
    refused(pair.add_method(sel!(other), |_: &NSObject| ()), TypeMismatch, "expects a receiver of type `NSObject`");
    let root = pair.register().unwrap();
    let child = subclass(root, "MadeRootChild");

    assert_eq!((root.superclass(), root.isa().superclass(), child.isa().isa()), (None, Some(root), root.isa()));
    assert_eq!(root.instance_size(), size_of::<usize>());
    let object = child.instantiate().unwrap();
    assert_eq!([level(&object), level(child), level(child.isa())], [7; 3]);
    refused::<usize>(try_msg_send![object, hash], UnrecognizedSelector, "-[MadeRootChild hash]");

    // The standard traits fall back on identity.
    assert_eq!(object.to_string(), format!("<MadeRootChild: {object:p}>"));
    assert!(object == object.clone() && object != child.instantiate().unwrap());
}

#[test]
fn adding_fails_only_if_the_class_itself_has_the_method() {
    let parent = subclass(NSObject::class(), "AddingParent");
    let child = subclass(parent, "AddingChild");
    parent.add_method(sel!(level), |_: &NSObject| 1_u8).unwrap();
    refused(parent.add_method(sel!(level), |_: &NSObject| 9_u8), Conflict, "already has this method");
    child.add_method(sel!(level), |_: &NSObject| 2_u8).unwrap();
    parent.isa().add_method(sel!(level), |_: &Class| 3_u8).unwrap();
    assert_eq!([level(&new(parent)), level(&new(child)), level(child)], [1, 2, 3]);
}

#[test]
fn a_method_has_a_parameter_for_each_colon() {
    let class = subclass(NSObject::class(), "Counted");
    refused(class.add_method(sel!(take:), |_: &NSObject| ()), TypeMismatch, "takes 1 argument(s)");
    refused(class.add_method(sel!(take), |_: &NSObject, _: u8| ()), TypeMismatch, "`fn(u8)` takes 1");
    assert!(class.methods().is_empty());
}

#[test]
fn a_refused_closure_is_dropped() {
    let (class, capture) = (subclass(NSObject::class(), "Refusing"), Arc::new(0_u8));
    let held = Arc::clone(&capture);
    assert!(class.add_method(sel!(level:), move |_: &NSObject| *held).is_err());
    assert_eq!(Arc::strong_count(&capture), 1);
}

#[test]
fn the_next_send_sees_each_change_whatever_was_cached() {
    let top = subclass(NSObject::class(), "CachedTop");
    let middle = subclass(top, "CachedMiddle");
    let (low, high) = (new(subclass(middle, "CachedBottom")), new(top));
    let levels = || [&low, &high].map(|object| try_msg_send![object, level].ok());

    assert_eq!([levels(), levels()], [[None::<u8>; 2]; 2]);
    top.add_method(sel!(level), |_: &NSObject| 1_u8).unwrap();
    assert_eq!([levels(), levels()], [[Some(1); 2]; 2]);
    middle.add_method(sel!(level), |_: &NSObject| 2_u8).unwrap();
    assert_eq!(levels(), [Some(2), Some(1)]);
    top.replace_method(sel!(level), |_: &NSObject| 3_u8).unwrap();
    assert_eq!(levels(), [Some(2), Some(3)]);
}

#[test]
fn replacing_returns_the_class_s_own_old_code() {
    let parent = subclass(NSObject::class(), "ReplacedParent");
    let child = subclass(parent, "ReplacedChild");
    parent.add_method(sel!(level), |_: &NSObject| 1_u8).unwrap();
    assert_eq!(child.instance_method(sel!(level)).unwrap().class(), parent);

    assert_eq!(child.replace_method(sel!(level), |_: &NSObject| 2_u8).unwrap(), None);
    let old = child.replace_method(sel!(level), |_: &NSObject| 3_u8).unwrap().unwrap();
    let object = new(child);
    assert_eq!([level(&new(parent)), old.call(&object, sel!(level), ()).unwrap(), level(&object)], [1, 2, 3]);
    assert_eq!(child.instance_method(sel!(absent)), None);
}

#[test]
fn exchanging_twice_restores_the_start() {
    let class = subclass(NSObject::class(), "Exchanged");
    class.add_method(sel!(level), |_: &NSObject| 1_u8).unwrap();
    class.add_method(sel!(depth), |_: &NSObject| 2_u8).unwrap();
    let object = new(class);
    for expected in [(2_u8, 1_u8), (1, 2)] {
        class.exchange_methods(sel!(level), sel!(depth)).unwrap();
        assert_eq!((level(&object), msg_send![object, depth]), expected);
    }
}

#[test]
fn a_cache_holds_many_selectors() {
    let class = subclass(NSObject::class(), "Wide");
    let selectors: Vec<_> = (0..500).map(|index| Sel::register(&format!("wide{index}"))).collect();
    for (index, selector) in selectors.iter().enumerate() {
        class.add_method(*selector, move |_: &NSObject| index).unwrap();
    }
    let object = new(class);
    for _ in 0..2 {
        let answers = selectors.iter().map(|selector| object.send::<_, usize>(*selector, ()).unwrap());
        assert!(answers.eq(0..500));
    }
}

#[test]
fn a_subclass_of_a_declared_class_has_its_fields_and_overrides_its_typed_calls() {
    let plain = Id::new(AccountIvars { balance: 500 });
    assert_eq!(plain.fee(), 1);

    let mut pair = ClassPair::allocate(Account::class(), "PremiumAccount").unwrap();
    pair.add_method(sel!(fee), |this: &Account| this.balance / 100).unwrap();
    let class = pair.register().unwrap();
    let premium = class.instantiate_with(AccountIvars { balance: 500 }).unwrap();
    assert_eq!((premium.class(), premium.fee(), msg_send![premium, fee], plain.fee()), (class, 5, 5, 1));

    refused(class.instantiate(), Unsupported, "Account has no default fields");
    refused(class.instantiate_with(NSObjectIvars {}), TypeMismatch, "the fields of another class");
}

#[test]
fn disposing_frees_the_name_of_a_leaf_made_at_run_time() {
    let parent = subclass(NSObject::class(), "DisposedParent");
    let child = subclass(parent, "DisposedChild");
    refused(parent.dispose(), Unsupported, "DisposedChild inherits from it");
    refused(Account::class().dispose(), Unsupported, "declared in Rust");
    refused(child.isa().dispose(), Unsupported, "metaclass");

    child.dispose().unwrap();
    assert_ne!(subclass(parent, "DisposedChild"), child);
}
