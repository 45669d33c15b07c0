//! Hooks on one object, and the isa that they share with `set_class`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::thread;

use objc_core::ErrorKind;
use objc_core::prelude::*;

use crate::hooks::{Bell, wrap, wrapper};
use crate::support::{Log, SharedTracked, assert_refused, instance, pair, shared_tracked, subclass};

fn sounding(sound: &'static str) -> &'static Class {
    let class = subclass(Bell::class());
    class.add_method(sel!(ring), move |_: &Bell| sound.to_owned()).unwrap();
    class
}

#[test]
fn each_object_runs_its_own_hooks_and_no_other_s() {
    let bells = [Bell::new(), Bell::new(), Bell::new(), Bell::new()];
    let _hooks = [
        bells[0].hook(sel!(ring), wrapper("a")).unwrap(),
        bells[1].hook(sel!(ring), wrapper("b")).unwrap(),
        bells[2].hook(sel!(toll), wrapper("c")).unwrap(),
    ];
    assert_eq!(bells.each_ref().map(|bell| bell.ring()), ["a(ding)", "b(ding)", "ding", "ding"]);
}

#[test]
fn the_substituted_isa_is_hidden_and_goes_with_the_last_hook() {
    let bell = Bell::new();
    let [first, second] = [sel!(ring), sel!(toll)].map(|selector| bell.hook(selector, wrapper("")).unwrap());
    assert_eq!(bell.isa().superclass(), Some(Bell::class()));
    let reported: &Class = msg_send![&*bell as &AnyObject, class];
    assert!(reported == Bell::class() && bell.class() == reported && bell.is_member_of_class(reported));
    assert!(bell.to_string().starts_with("<Bell: "));

    drop(first);
    assert_ne!(bell.isa(), Bell::class());
    drop(second);
    assert_eq!(bell.isa(), Bell::class());
}

#[test]
fn an_object_s_hooks_run_before_its_class_s_whichever_came_first() {
    let class = subclass(Bell::class());
    let bell: Id<Bell> = instance(class);
    let older = bell.hook(sel!(ring), wrapper("older")).unwrap();
    let _on_class = wrap(class, "class");
    let _newer = bell.hook(sel!(ring), wrapper("newer")).unwrap();
    assert_eq!(bell.ring(), "newer(older(class(ding)))");
    drop(older);
    class.replace_method(sel!(ring), |_: &Bell| "clang".to_owned()).unwrap();
    assert_eq!(bell.ring(), "newer(class(clang))");
}

#[test]
fn captures_go_with_the_guard_or_the_object_whichever_is_first() {
    let (calls, bell) = (Rc::new(Cell::new(0)), Bell::new());
    let counting = || {
        let calls = calls.clone();
        let hook = move |_: &Bell, original: &dyn Fn() -> String| {
            calls.update(|calls| calls + 1);
            original()
        };
        bell.hook(sel!(ring), hook).unwrap()
    };
    let (early, late) = (counting(), counting());
    counting().keep();
    bell.ring();
    assert_eq!((calls.get(), Rc::strong_count(&calls), bell.retain_count()), (3, 4, Some(1)));
    drop(early);
    assert_eq!(Rc::strong_count(&calls), 3);
    drop(bell);
    assert_eq!(Rc::strong_count(&calls), 1);
    drop(late);
}

#[test]
fn a_hook_may_own_its_guard_and_change_its_receiver_s_class() {
    let (bell, guard, class) = (Bell::new(), Rc::new(RefCell::new(None)), sounding("clang"));
    let own_guard = guard.clone();
    let once = move |this: &Bell, original: &dyn Fn() -> String| {
        drop(own_guard.take());
        this.set_class(class).unwrap();
        original()
    };
    guard.replace(Some(bell.hook(sel!(ring), once).unwrap()));
    assert_eq!([bell.ring(), bell.ring()], ["ding", "clang"]);
    assert_eq!((bell.isa(), Rc::strong_count(&guard)), (class, 1));
}

#[test]
fn hooks_follow_an_object_through_a_change_of_class() {
    let (bell, class) = (Bell::new(), sounding("clang"));
    let hook = bell.hook(sel!(ring), wrapper("hook")).unwrap();
    assert_eq!(bell.set_class(class).unwrap(), Bell::class());
    assert_eq!((bell.ring(), bell.class()), ("hook(clang)".into(), class));
    drop(hook);
    assert_eq!((bell.ring(), bell.isa()), ("clang".into(), class));
}

#[test]
fn a_hooked_object_moves_only_to_a_class_that_has_the_method_with_its_types() {
    let [home, lacking, differing] = [(); 3].map(|()| subclass(Bell::class()));
    home.add_method(sel!(hum), |_: &Bell| "mm".to_owned()).unwrap();
    differing.add_method(sel!(hum), |_: &Bell| 1_u8).unwrap();
    let bell: Id<Bell> = instance(home);
    let hook = bell.hook(sel!(hum), wrapper("hook")).unwrap();
    assert_refused(bell.set_class(lacking), ErrorKind::NotFound, &["no such method"]);
    assert_refused(bell.set_class(differing), ErrorKind::TypeMismatch, &["hum", "String", "u8"]);
    assert_eq!(bell.invoke("hum", &[]).unwrap(), "hook(mm)".into());
    drop(hook);
    bell.set_class(differing).unwrap();
}

#[test]
fn a_class_with_other_fields_or_threading_is_refused() {
    let (mut wider, mut shared) = (pair(NSObject::class()), pair(NSObject::class()));
    wider.add_ivar::<String>("text").unwrap();
    shared.make_thread_safe().unwrap();
    let (object, shared) = (NSObject::new(), shared.register().unwrap());
    for class in [wider.register().unwrap(), Bell::class()] {
        assert_refused(object.set_class(class), ErrorKind::TypeMismatch, &["different fields or Rust types"]);
    }
    assert_refused(object.set_class(shared), ErrorKind::TypeMismatch, &["thread-safe"]);
    let back = shared.instantiate().unwrap().set_class(NSObject::class());
    assert_refused(back, ErrorKind::TypeMismatch, &["thread-safe"]);
}

#[test]
fn the_generated_class_is_closed_to_users() {
    let bell = Bell::new();
    let _hook = bell.hook(sel!(ring), wrapper("")).unwrap();
    let generated = bell.isa();
    let check = |result: Result<(), SendError>| assert_refused(result, ErrorKind::Unsupported, &["generated"]);
    check(generated.instantiate().map(drop));
    check(ClassPair::allocate(generated, "BelowGenerated").map(drop));
    check(Bell::new().set_class(generated).map(drop));
    check(generated.add_method(sel!(hum), |_: &Bell| ()));
    check(generated.exchange_methods(sel!(ring), sel!(toll)));
    check(generated.hook(sel!(ring), wrapper("")).map(drop));
    check(generated.dispose());
}

#[test]
fn a_thread_safe_object_takes_only_a_hook_that_threads_can_share() {
    let object = shared_tracked(&Log::default(), "");
    let hook = |_: &NSObject, _: &dyn Fn() -> usize| 7_usize;
    let upcast: &NSObject = &object;
    assert_refused(upcast.hook(sel!(hash), hook), ErrorKind::ThreadConfined, &["hook_shared"]);
    assert_refused(AnyObject::hook(Bell::class(), sel!(hash), hook), ErrorKind::ThreadConfined, &["hook_shared"]);
    assert_refused(NSNumber::from_i64(1).hook_shared(sel!(hash), hook), ErrorKind::Unsupported, &["tagged"]);

    let guard = object.hook_shared(sel!(hash), hook).unwrap();
    let elsewhere = || (object.hash_value(), drop(guard));
    assert_eq!(thread::scope(|scope| scope.spawn(elsewhere).join().unwrap()), (7, ()));
    assert_eq!(object.isa(), SharedTracked::class());
}

#[test]
fn an_erased_object_takes_a_shared_hook_only_if_it_is_thread_safe() {
    let hook = |_: &NSObject, _: &dyn Fn() -> usize| 7_usize;
    let confined = NSObject::new();
    assert_refused(confined.hook_shared(sel!(hash), hook), ErrorKind::ThreadConfined, &["takes `hook`"]);
    assert_eq!(confined.isa(), NSObject::class());

    let shared: Id<NSObject> = shared_tracked(&Log::default(), "").upcast();
    let guard = objc_core::Guard::from(shared.hook_shared(sel!(hash), hook).unwrap());
    assert_eq!(shared.hash_value(), 7);
    drop(guard);
    assert_eq!(shared.isa(), SharedTracked::class());
}
