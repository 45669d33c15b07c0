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
