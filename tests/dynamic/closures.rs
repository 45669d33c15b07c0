//! A closure's captures are dropped once nothing can call it.

use std::sync::{Arc, Barrier};
use std::thread;

use objc_core::prelude::*;
use objc_core::{ErrorKind, IntoImplementation};

use crate::support::{Log, assert_refused, instance, pair, subclass};

/// A method that returns `name`, and notes it when it is dropped.
fn named(log: &Log, name: &'static str) -> impl Fn(&NSObject) -> String + Send + Sync + use<> {
    let token = log.token(name);
    move |_| { &token }.name.into()
}

fn replace<M>(class: &Class, method: impl IntoImplementation<M>) {
    class.replace_method(sel!(name), method).unwrap();
}

/// Often enough to fill the class's cache.
fn name_of(object: &AnyObject) -> String {
    (0..300).map(|_| -> String { msg_send![object, name] }).last().unwrap()
}

#[test]
fn a_replaced_closure_goes_with_its_last_handle() {
    let (log, class) = (Log::default(), subclass(NSObject::class()));
    let object = class.instantiate().unwrap();
    replace(class, named(&log, "first"));
    assert_eq!(name_of(&object), "first");
    let first = class.replace_method(sel!(name), named(&log, "second")).unwrap().unwrap();
    assert_eq!((name_of(&object), log.take()), ("second".into(), vec![]));

    replace(class, first);
    assert_eq!((name_of(&object), log.take()), ("first".into(), vec!["second".into()]));
    replace(class, |_: &NSObject| String::new());
    assert_eq!(log.take(), ["first"]);
}

#[test]
fn a_closure_that_is_replaced_while_it_runs_goes_when_it_returns() {
    let (log, class, steps) = (Log::default(), subclass(NSObject::class()), Arc::new(Barrier::new(2)));
    let (slow, inside) = (named(&log, "slow"), steps.clone());
    replace(class, move |this: &NSObject| {
        inside.wait();
        inside.wait();
        slow(this)
    });
    let call = thread::spawn(move || -> String { msg_send![class.instantiate().unwrap(), name] });
    steps.wait();
    replace(class, |_: &NSObject| String::new());
    assert!(log.is_empty());
    steps.wait();
    assert_eq!((call.join().unwrap(), log.take()), ("slow".into(), vec!["slow".into()]));
}

#[test]
fn a_disposed_class_drops_its_closures_after_its_last_instance() {
    let (log, mut pair) = (Log::default(), pair(NSObject::class()));
    pair.add_method(sel!(name), named(&log, "method")).unwrap();
    let finalizer = log.token("finalizer");
    pair.on_dealloc(move |_: &NSObject| finalizer.log.note({ &finalizer }.name.to_uppercase())).unwrap();
    let class = pair.register().unwrap();
    let hook = log.token("hook");
    class.hook(sel!(name), move |_: &NSObject, name: &dyn Fn() -> String| name() + { &hook }.name).unwrap().keep();
    let object = instance::<NSObject>(class);

    class.dispose().unwrap();
    assert_eq!((name_of(&object), log.take()), ("methodhook".into(), vec![]));
    drop(object);
    let mut dropped = log.take();
    dropped.sort();
    assert_eq!(dropped, ["FINALIZER", "finalizer", "hook", "method"]);
    assert!(!class.instances_respond_to(sel!(name)) && !NSObject::class().subclasses().contains(&class));
    assert_refused(class.add_method(sel!(name), named(&log, "late")), ErrorKind::Unsupported, &["disposed of"]);
}

#[test]
fn a_pair_that_is_never_registered_drops_its_closures() {
    let (log, mut pair) = (Log::default(), pair(NSObject::class()));
    pair.add_class_method(sel!(name), {
        let token = log.token("unused");
        move |_: &Class| { &token }.name
    })
    .unwrap();
    drop(pair);
    assert_eq!(log.take(), ["unused"]);
}

#[test]
fn a_call_finishes_in_the_class_that_its_receiver_leaves() {
    // Later rounds get the slots of the earlier ones' classes.
    for is_disposed_early in [false, false, true, true] {
        let (log, class) = (Log::default(), subclass(NSObject::class()));
        replace(class, named(&log, "mock"));
        let object = class.instantiate().unwrap();
        let leave =
            |this: &NSObject, name: &dyn Fn() -> String| this.set_class(NSObject::class()).map(|_| name()).unwrap();
        class.hook(sel!(name), leave).unwrap().keep();
        if is_disposed_early {
            class.dispose().unwrap();
        }
        let name: String = msg_send![object, name];
        if !is_disposed_early {
            class.dispose().unwrap();
        }
        assert_eq!((name, log.take()), ("mock".into(), vec!["mock".into()]));
    }
}

#[test]
fn a_class_method_finishes_when_its_hook_disposes_of_the_class() {
    let mut pair = pair(NSObject::class());
    pair.add_class_method(sel!(legs), |_: &Class| 4_u8).unwrap();
    let class = pair.register().unwrap();
    let dispose = |class: &Class, legs: &dyn Fn() -> u8| class.dispose().map(|()| legs()).unwrap();
    class.isa().hook(sel!(legs), dispose).unwrap().keep();
    assert_eq!(class.send::<(), u8>(sel!(legs), ()).unwrap(), 4);
    assert!(!class.responds_to(sel!(legs)));
}

#[objc_class(thread_safe)]
#[derive(Default)]
struct Guarded;

#[objc_class]
impl Guarded {
    #[objc_method]
    fn level(&self) -> u32 {
        1
    }
}

#[test]
fn no_send_skips_a_class_s_hook_while_mocks_and_an_object_s_hooks_come_and_go() {
    let (object, plain) = (Guarded::new(), |_: &Guarded, level: &dyn Fn() -> u32| level());
    let _hook = Guarded::class().hook(sel!(level), |_: &Guarded, level: &dyn Fn() -> u32| level() + 100).unwrap();
    thread::scope(|scope| {
        let changes = scope.spawn(|| {
            for _ in 0..300 {
                let (mock, answer) = (subclass(Guarded::class()), Box::new(101_u32));
                mock.add_method(sel!(level), move |_: &Guarded| *answer).unwrap();
                for class in [mock, Guarded::class()] {
                    object.set_class(class).unwrap();
                    (0..20).for_each(|_| drop(object.hook_shared(sel!(level), plain).unwrap()));
                }
                mock.dispose().unwrap();
            }
        });
        while !changes.is_finished() {
            assert_eq!(object.level(), 101);
        }
    });
}
