//! Hooks on classes.

use std::sync::{Arc, Mutex};

use objc_core::prelude::*;
use objc_core::{ErrorKind, SharedGuard};

use crate::support::{Log, OnDrop, assert_refused, instance, subclass};

#[objc_class]
#[derive(Default)]
pub struct Bell;

#[objc_class]
impl Bell {
    #[objc_method]
    pub fn ring(&self) -> String {
        "ding".into()
    }

    #[objc_method]
    fn toll(&self) -> String {
        "dong".into()
    }

    #[objc_method]
    fn engrave(&self, text: &str, onto: &mut Vec<String>) -> usize {
        onto.push(text.into());
        onto.len()
    }

    #[objc_method]
    fn count_down(&self, from: u32) -> u32 {
        if from == 0 { 0 } else { self.count_down(from - 1) }
    }
}

/// A hook that writes `name(..)` around the result.
pub fn wrapper(name: &'static str) -> impl Fn(&Bell, &dyn Fn() -> String) -> String {
    move |_, original| format!("{name}({})", original())
}

pub fn wrap(class: &Class, name: &'static str) -> SharedGuard {
    class.hook(sel!(ring), wrapper(name)).unwrap()
}

fn ring(class: &'static Class) -> String {
    let bell: Id<Bell> = instance(class);
    let dynamic: String = msg_send![&*bell as &AnyObject, ring];
    assert_eq!(bell.ring(), dynamic);
    dynamic
}

#[test]
fn a_hook_reaches_typed_calls_of_a_declared_class_until_its_guard_goes() {
    #[objc_class]
    #[derive(Default)]
    struct Gong;

    #[objc_class]
    impl Gong {
        #[objc_method]
        fn volume(&self) -> u32 {
            1
        }

        #[objc_method]
        fn price() -> u32 {
            2
        }
    }

    let gong = Gong::new();
    let both = || (gong.volume(), Gong::price());
    assert_eq!(both(), (1, 2));
    let guards = (
        Gong::class().hook(sel!(volume), |_: &Gong, original: &dyn Fn() -> u32| original() + 10).unwrap(),
        Gong::class().isa().hook(sel!(price), |_: &Class, original: &dyn Fn() -> u32| original() + 10).unwrap(),
    );
    assert_eq!(both(), (11, 12));
    drop(guards);
    assert_eq!(both(), (1, 2));
}

#[test]
fn a_hook_may_call_the_original_twice_with_borrows_of_its_own() {
    let class = subclass(Bell::class());
    let hook = |_: &Bell, original: &dyn Fn(&str, &mut Vec<String>) -> usize, text: &str, onto: &mut Vec<String>| {
        original(&text.to_uppercase(), onto) + original(text, &mut Vec::new())
    };
    class.hook(sel!(engrave:onto:), hook).unwrap().keep();
    let mut lines = vec!["first".to_owned()];
    assert_eq!(instance::<Bell>(class).engrave("peace", &mut lines), 3);
    assert_eq!(lines, ["first", "PEACE"]);
}

#[test]
fn hooks_stack_newest_first_and_come_off_in_any_order() {
    let class = subclass(Bell::class());
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let mut hooks = ["a", "b", "c"].map(|name| Some((name, wrap(class, name))));
        assert_eq!(ring(class), "c(b(a(ding)))");
        for index in order {
            hooks[index] = None;
            let expected = hooks.iter().flatten().fold("ding".into(), |inner, (name, _)| format!("{name}({inner})"));
            assert_eq!(ring(class), expected);
        }
    }
}

#[test]
fn a_parent_s_and_a_child_s_hooks_each_run_once_whichever_came_first() {
    for parent_is_first in [true, false] {
        let parent = subclass(Bell::class());
        let family @ [_, child, _] = [parent, subclass(parent), subclass(parent)];
        let early = parent_is_first.then(|| wrap(parent, "parent"));
        let on_child = wrap(child, "child");
        let on_parent = early.unwrap_or_else(|| wrap(parent, "parent"));
        assert_eq!(family.map(ring), ["parent(ding)", "child(parent(ding))", "parent(ding)"]);
        drop(on_parent);
        assert_eq!(family.map(ring), ["ding", "child(ding)", "ding"]);
        drop(on_child);
        assert!(ring(child) == "ding" && child.methods().is_empty());
    }
}

#[test]
fn an_override_meets_its_parent_s_hook_only_through_super() {
    let parent = subclass(Bell::class());
    let (polite, rude) = (subclass(parent), subclass(parent));
    let through_super = move |this: &Bell| -> String { msg_send![super(this, parent), ring] };
    polite.add_method(sel!(ring), through_super).unwrap();
    rude.add_method(sel!(ring), |_: &Bell| "clang".to_owned()).unwrap();
    let _hooks = [wrap(parent, "parent"), wrap(polite, "child")];
    assert_eq!([polite, rude].map(ring), ["child(parent(ding))", "clang"]);
}

#[test]
fn hooks_stay_around_whatever_the_method_becomes() {
    let parent = subclass(Bell::class());
    let child = subclass(parent);
    let hook = wrap(child, "hook");
    parent.replace_method(sel!(ring), |_: &Bell| "inherited".to_owned()).unwrap();
    assert_eq!(ring(child), "hook(inherited)");
    child.add_method(sel!(ring), |_: &Bell| "own".to_owned()).unwrap();
    assert_eq!(ring(child), "hook(own)");
    child.exchange_methods(sel!(ring), sel!(toll)).unwrap();
    assert_eq!([ring(child), instance::<Bell>(child).toll()], ["hook(dong)", "own"]);
    drop(hook);
    assert_eq!(ring(child), "dong");
}

#[test]
fn a_recursive_method_is_hooked_at_each_level() {
    let class = subclass(Bell::class());
    let _hook = class.hook(sel!(countDown:), |_: &Bell, original: &dyn Fn(u32) -> u32, from: u32| original(from) + 1);
    assert_eq!(instance::<Bell>(class).count_down(4), 5);
}

#[test]
fn a_hook_that_removes_itself_keeps_its_captures_until_it_returns() {
    let (log, class) = (Log::default(), subclass(Bell::class()));
    let guards = Arc::new(Mutex::new(vec![wrap(class, "older")]));
    let (token, own_guards) = (log.token("captures dropped"), guards.clone());
    let once = move |_: &Bell, original: &dyn Fn() -> String| {
        own_guards.lock().unwrap().clear();
        let whole = &token;
        whole.log.note("guards dropped");
        original()
    };
    guards.lock().unwrap().push(class.hook(sel!(ring), once).unwrap());
    let bell: Id<Bell> = instance(class);
    assert_eq!(bell.ring(), "older(ding)");
    assert_eq!(log.take(), ["guards dropped", "captures dropped"]);
    assert_eq!(bell.ring(), "ding");
}

#[test]
fn a_hook_added_during_a_call_waits_for_the_next() {
    let class = subclass(Bell::class());
    let breeding = move |_: &Bell, original: &dyn Fn() -> String| {
        wrap(class, "new").keep();
        original()
    };
    let _hook = class.hook(sel!(ring), breeding).unwrap();
    let bell: Id<Bell> = instance(class);
    assert_eq!([bell.ring(), bell.ring()], ["ding", "new(ding)"]);
}

#[test]
fn a_removed_hook_s_captures_are_dropped_with_no_lock_held() {
    let (log, class) = (Log::default(), subclass(Bell::class()));
    let noted = log.clone();
    let capture = OnDrop(move || {
        let _hook = wrap(class, "from drop");
        noted.note(ring(class));
    });
    let hook = move |_: &Bell, _: &dyn Fn() -> String| format!("{:p}", &capture);
    let guard = class.hook(sel!(ring), hook).unwrap();
    assert!(log.is_empty());
    std::thread::spawn(|| drop(guard)).join().unwrap();
    assert_eq!(log.take(), ["from drop(ding)"]);
}

#[test]
fn a_hook_on_init_sees_each_object_made() {
    #[objc_class]
    #[derive(Default)]
    struct Chime;

    let (log, class) = (Log::default(), Chime::class());
    drop(Chime::new());
    let noted = log.clone();
    let hook = move |this: &Chime, original: &dyn Fn() -> Id<NSObject>| {
        noted.note(this.class());
        original()
    };
    let guard = class.hook(sel!(init), hook).unwrap();
    assert_eq!(Chime::new().retain_count(), Some(1));
    drop(guard);
    drop(Chime::new());
    assert_eq!(log.take(), ["Chime"]);
}

#[test]
fn a_hook_has_exactly_the_method_s_types() {
    let class = subclass(Bell::class());
    class.add_method(sel!(near:), |_: &Bell, _: Option<&AnyObject>| ()).unwrap();
    let check = |result: Result<SharedGuard, SendError>, parts| assert_refused(result, ErrorKind::TypeMismatch, parts);

    check(
        class.hook(sel!(ring), |_: &Bell, _: &dyn Fn() -> Vec<u8>| Vec::<u8>::new()),
        &["ring]", "String", "Vec<u8>"],
    );
    check(class.hook(sel!(ring), |_: &NSString, original: &dyn Fn() -> String| original()), &["NSString"]);
    check(class.hook(sel!(near:), |_: &Bell, _: &dyn Fn(&AnyObject), _: &AnyObject| ()), &["Option<&AnyObject>"]);
    check(class.hook(sel!(near:), |_: &Bell, _: &dyn Fn(Option<&Bell>), _: Option<&Bell>| ()), &["Bell>"]);
    check(class.isa().hook(sel!(hash), |_: &Bell, original: &dyn Fn() -> usize| original()), &["the class"]);
    assert_refused(class.hook(sel!(rign), wrapper("")), ErrorKind::NotFound, &["did you mean `ring`"]);
    assert_eq!(ring(class), "ding");
}

#[test]
fn a_wrong_send_to_a_hooked_method_is_an_error_before_any_hook_runs() {
    let class = subclass(Bell::class());
    class.add_method(sel!(pairWith:), |_: &Bell, _: &Bell| ()).unwrap();
    let _hook = class.hook(sel!(pairWith:), |_: &Bell, _: &dyn Fn(&Bell), _: &Bell| -> () { unreachable!() }).unwrap();
    let bell = class.instantiate().unwrap();
    let (stranger, number): (Result<(), _>, Result<(), _>) =
        (try_msg_send![bell, pairWith: &NSObject::new()], try_msg_send![bell, pairWith: 1_usize]);
    assert_refused(stranger, ErrorKind::TypeMismatch, &["an instance of NSObject"]);
    assert_refused(number, ErrorKind::TypeMismatch, &["usize"]);
}
