//! A panic at each place where user code runs: it reaches the caller, each value is dropped once, and the runtime
//! goes on working.
#![forbid(unsafe_code)]

#[expect(dead_code, reason = "these tests need only part of it")]
#[path = "dynamic/support.rs"]
mod support;

use std::cell::{Cell, RefCell};
use std::fmt;
use std::sync::{Barrier, LazyLock, Once};
use std::thread;

use objc_core::prelude::*;
use objc_core::{AssociationKey, ErrorKind, NSMethodSignature, Signature, Value};
use support::{Log, Token, assert_panics, assert_refused, instance, pair, shared_tracked, subclass, tracked};

const INJECTED: &str = "an injected panic";

thread_local! {
    /// The place that panics, the next time it is reached.
    static ARMED: Cell<Option<&'static str>> = const { Cell::new(None) };
    static LOG: Log = Log::default();
    /// How many fuses have been made and not dropped.
    static LIVE: Cell<isize> = const { Cell::new(0) };
}

fn reach(place: &'static str) {
    if ARMED.get() == Some(place) {
        ARMED.set(None);
        panic!("{INJECTED}");
    }
}

/// A value whose `Drop` is a place with its name. Its `Clone`, `Default` and `Debug` are places too.
#[derive(Encode)]
struct Fuse(Token);

fn fuse(name: &'static str) -> Fuse {
    LIVE.set(LIVE.get() + 1);
    Fuse(LOG.with(|log| log.token(name)))
}

impl Drop for Fuse {
    fn drop(&mut self) {
        LIVE.set(LIVE.get() - 1);
        reach(self.0.name);
    }
}

impl Clone for Fuse {
    fn clone(&self) -> Self {
        reach("clone");
        fuse("copy")
    }
}

impl Default for Fuse {
    fn default() -> Self {
        reach("default");
        fuse("default value")
    }
}

impl fmt::Debug for Fuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        reach("debug");
        f.write_str(self.0.name)
    }
}

/// Runs `scenario` once with a panic at each of `places`, and after each once more with none. Every run must drop
/// all that it made, and every calm one must do exactly what the first did.
#[track_caller]
fn check(places: &[&'static str], scenario: impl Fn()) {
    load();
    let calm_run = || {
        LOG.with(Log::take);
        scenario();
        assert_eq!(LIVE.get(), 0);
        let mut dropped = LOG.with(Log::take);
        dropped.sort();
        dropped
    };
    let expected = calm_run();
    assert!(!expected.is_empty());
    for place in places {
        ARMED.set(Some(place));
        assert_panics(INJECTED, &scenario);
        assert_eq!(LIVE.get(), 0, "values left after a panic in {place}");
        assert_eq!(calm_run(), expected, "after a panic in {place}");
    }
}

static LOADS: LazyLock<Log> = LazyLock::new(Log::default);

#[objc_class]
struct Faulty;

#[objc_class]
impl Faulty {
    #[objc_method]
    fn load() {
        Id::autorelease(tracked(&LOADS, "its pool"));
        panic!("{INJECTED}");
    }
}

#[objc_category(Later)]
impl Faulty {
    #[objc_method]
    fn load() {
        LOADS.note("the next load");
    }
}

/// The program's first use of the runtime, which meets the faulty `+load`.
fn load() {
    static FIRST_USE: Once = Once::new();
    FIRST_USE.call_once(|| assert_panics(INJECTED, || Class::named("NSObject")));
}

#[test]
fn in_load_it_reaches_the_first_user_and_the_other_loads_still_run() {
    load();
    assert_eq!(Class::named("Faulty").unwrap(), Faulty::class());
    assert_eq!(LOADS.take(), ["its pool", "the next load"]);
}

#[test]
fn in_initialize_it_reaches_the_sender_and_waiting_threads_go_on_with_no_retry() {
    static INSIDE: Barrier = Barrier::new(2);
    load();
    let (log, class) = (Log::default(), subclass(NSObject::class()));
    let noted = log.clone();
    let initialize = move |_: &Class| -> () {
        let _local = noted.token("unwound");
        INSIDE.wait();
        panic!("{INJECTED}");
    };
    class.isa().add_method(sel!(initialize), initialize).unwrap();
    thread::scope(|scope| {
        scope.spawn(|| assert_panics(INJECTED, || class.invoke("new", &[])));
        INSIDE.wait();
        class.invoke("new", &[]).unwrap();
        assert_eq!(log.take(), ["unwound"]);
    });
    class.invoke("new", &[]).unwrap();
}

#[objc_class]
#[derive(Default)]
struct Base {
    _field: Fuse,
}

#[objc_class]
impl Base {
    #[objc_method]
    fn init(&self) -> Id<Self> {
        reach("init");
        self.retain()
    }

    #[objc_method]
    fn work(&self, owned: Fuse, _borrowed: &Fuse, _object: Id<Base>) -> Fuse {
        reach("method");
        drop(owned);
        fuse("result")
    }

    #[objc_method]
    fn description(&self) -> Id<NSString> {
        reach("description");
        "a Base".into()
    }

    #[objc_method]
    fn is_equal(&self, _other: &AnyObject) -> bool {
        reach("isEqual:");
        true
    }

    #[objc_method]
    fn copy(&self) -> Id<Base> {
        let copy = Base::new();
        reach("copy method");
        copy
    }

    #[objc_dealloc]
    fn end(&self) {
        reach("superclass's dealloc");
    }
}

impl Drop for Base {
    fn drop(&mut self) {
        reach("superclass's drop");
    }
}

#[objc_class(superclass = Base)]
struct Derived {
    _first: Fuse,
    _second: Fuse,
}

#[objc_class]
impl Derived {
    #[objc_dealloc]
    fn finish(&self) {
        reach("dealloc");
    }
}

impl Drop for Derived {
    fn drop(&mut self) {
        reach("drop");
    }
}

fn work(receiver: &AnyObject) {
    let _: Fuse = msg_send![receiver, work: fuse("owned"), borrowed: &fuse("borrowed"), object: Base::new()];
}

#[test]
fn in_a_method_by_any_route() {
    let places = ["method", "owned"];
    check(&places, || drop(Base::new().work(fuse("owned"), &fuse("borrowed"), Base::new())));
    check(&places, || work(&Base::new()));
    check(&places, || work(&subclass(Base::class()).instantiate().unwrap()));
    check(&["method", "clone", "copy"], || {
        let arguments = [Value::new(fuse("owned")), Value::new(fuse("borrowed")), Base::new().into()];
        Base::new().invoke("work:borrowed:object:", &arguments).unwrap();
    });
}

#[test]
fn in_the_methods_behind_the_standard_traits() {
    check(&["description"], || assert_eq!(Base::new().to_string(), "a Base"));
    check(&["isEqual:"], || assert_eq!(Base::new(), Base::new()));
    check(&["copy method"], || drop(Base::new().try_copy().unwrap()));
}

#[test]
fn while_an_object_is_built() {
    #[derive(Default)]
    struct Late(#[expect(dead_code, reason = "it is only built and dropped")] Fuse, LateDefault);
    struct LateDefault;

    impl Default for LateDefault {
        fn default() -> Self {
            reach("later default");
            Self
        }
    }

    #[objc_class(superclass = Base)]
    #[derive(Default)]
    struct Declared {
        _late: Late,
    }

    let places = ["default", "later default", "init"];
    check(&places, || drop(Declared::new()));
    for superclass in [Base::class(), Declared::class()] {
        let mut made = pair(superclass);
        made.add_ivar::<Fuse>("early").unwrap();
        if superclass == Base::class() {
            made.add_ivar::<Late>("late").unwrap();
        }
        let made = made.register().unwrap();
        check(&places, || drop(made.invoke("new", &[]).unwrap()));
    }
}

static KEYS: [AssociationKey<Fuse>; 3] = [const { AssociationKey::new() }; 3];
const ASSOCIATIONS: [&str; 3] = ["association 0", "association 1", "association 2"];

fn associate_three(object: &AnyObject) {
    KEYS.iter().zip(ASSOCIATIONS).for_each(|(key, name)| object.set_associated(key, fuse(name)).unwrap());
}

/// A hook for a method without arguments, which holds a fuse.
macro_rules! holding {
    ($name:expr, $result:ty) => {{
        let capture = fuse($name);
        move |_: &NSObject, original: &dyn Fn() -> $result| {
            let _held = &capture;
            original()
        }
    }};
}

#[test]
fn at_each_step_of_an_object_s_end() {
    load();
    let mut made = pair(Derived::class());
    let ivars = ["ivar 0", "ivar 1"].map(|name| (name, made.add_ivar::<Cell<Option<Fuse>>>(name).unwrap()));
    made.on_dealloc(|_: &Derived| reach("dealloc closure")).unwrap();
    let (class, weak) = (made.register().unwrap(), RefCell::new(Weak::new()));

    let code = ["dealloc closure", "dealloc", "superclass's dealloc", "drop", "superclass's drop"];
    let values = ["ivar 0", "ivar 1", "first field", "second field", "inherited field", "hook"];
    check(&[&code[..], &values, &ASSOCIATIONS].concat(), || {
        assert!(weak.borrow().upgrade().is_none());
        let base = BaseIvars { _field: fuse("inherited field") };
        let fields = DerivedIvars { base, _first: fuse("first field"), _second: fuse("second field") };
        let object = class.instantiate_with(fields).unwrap();
        ivars.iter().for_each(|(name, ivar)| ivar.get(&object).unwrap().set(Some(fuse(name))));
        associate_three(&object);
        object.hook(sel!(hash), holding!("hook", usize)).unwrap().keep();
        weak.replace(Id::downgrade(&object));
    });
}

#[test]
fn in_the_captures_of_a_dead_object_s_several_hooks() {
    check(&["older", "newer", "another method's"], || {
        let object = NSObject::new();
        object.hook(sel!(hash), holding!("older", usize)).unwrap().keep();
        object.hook(sel!(hash), holding!("newer", usize)).unwrap().keep();
        object.hook(sel!(isProxy), holding!("another method's", bool)).unwrap().keep();
    });
}

#[test]
fn in_an_associated_value_as_it_is_read_replaced_removed_or_cleared() {
    load();
    let object = NSObject::new();
    check(&[&["clone", "replacement", "last"], &ASSOCIATIONS[..]].concat(), || {
        let _tidy = support::OnDrop(|| object.clear_associated());
        associate_three(&object);
        drop(object.associated(&KEYS[0]));
        object.set_associated(&KEYS[0], fuse("replacement")).unwrap();
        object.remove_associated(&KEYS[0]);
        object.set_associated(&KEYS[0], fuse("last")).unwrap();
    });
}

#[test]
fn in_a_pool_or_its_drain() {
    let pooled = |name| Id::autorelease(Id::new(BaseIvars { _field: fuse(name) }));
    check(&["body", "outer", "older", "newer"], || {
        autoreleasepool(|| {
            pooled("outer");
            autoreleasepool(|| {
                pooled("older");
                pooled("newer");
                reach("body");
            });
        });
    });
}

#[test]
fn under_an_object_s_lock() {
    load();
    let object = shared_tracked(&Log::default(), "");
    check(&["locked"], || {
        thread::scope(|scope| scope.spawn(|| object.synchronized(|| ())).join().unwrap());
        object.synchronized(|| object.synchronized(|| drop(fuse("locked"))));
    });
}

#[test]
fn in_a_hook_its_original_or_its_captures() {
    type Original<'a> = &'a dyn Fn(Fuse, &Fuse, Id<Base>) -> Fuse;
    load();
    let (class, selector) = (subclass(Base::class()), sel!(work:borrowed:object:));
    let hook = |[before, after, captured]: [&'static str; 3]| {
        let capture = fuse(captured);
        move |_: &Base, original: Original<'_>, owned: Fuse, borrowed: &Fuse, object: Id<Base>| {
            let _held = &capture;
            reach(before);
            let result = original(owned, borrowed, object);
            reach(after);
            result
        }
    };
    let (on_class, on_object) = (["class, before", "class, after", "class's"], ["before", "after", "object's"]);
    check(&[&on_class[..], &on_object, &["method"]].concat(), || {
        let object: Id<Base> = instance(class);
        let _unhooked = support::OnDrop(|| assert_eq!(object.isa(), class));
        let _guards = (class.hook(selector, hook(on_class)).unwrap(), object.hook(selector, hook(on_object)).unwrap());
        work(&object);
    });
}

#[test]
fn in_the_captures_of_a_refused_closure() {
    load();
    let class = subclass(Base::class());
    check(&["method's", "hook's"], || {
        let capture = fuse("method's");
        let added = class.add_method(sel!(hash), move |_: &Base| format!("{capture:?}"));
        assert_refused(added, ErrorKind::TypeMismatch, &["String"]);
        assert_refused(class.hook(sel!(hash), holding!("hook's", bool)), ErrorKind::TypeMismatch, &["bool"]);
    });
}

#[objc_class]
#[derive(Default)]
struct Watched {
    value: RefCell<Fuse>,
}

#[objc_class]
impl Watched {
    #[objc_method]
    fn value(&self) -> Fuse {
        reach("getter");
        self.value.borrow().clone()
    }

    #[objc_method]
    fn set_value(&self, value: Fuse) {
        reach("setter");
        self.value.replace(value);
    }
}

#[test]
fn in_an_observer_its_captures_or_the_accessors_that_it_watches() {
    let observer = |called: &'static str, captured| {
        let capture = fuse(captured);
        move |_: &Change<Fuse>| {
            let _held = &capture;
            reach(called);
        }
    };
    let set = |object: &Watched| object.set_value(fuse("new value"));
    let places = ["getter", "setter", "clone", "copy", "default value", "older", "newer", "removed", "kept"];
    check(&places, || {
        let object = Watched::new();
        object.observe("value", observer("older", "kept")).unwrap().keep();
        let _guard = object.observe("value", observer("newer", "removed")).unwrap();
        set(&object);
    });

    let (object, heard) = (Watched::new(), Log::default());
    let noted = heard.clone();
    let _failing = object.observe("value", observer("observer", "captured")).unwrap();
    let _noting = object.observe("value", move |_: &Change<Fuse>| noted.note("changed")).unwrap();
    for place in ["getter", "setter", "observer"] {
        ARMED.set(Some(place));
        assert_panics(INJECTED, || set(&object));
        heard.take();
        set(&object);
        assert_eq!(heard.take(), ["changed"], "after a panic in {place}");
    }
}

/// It passes each message to a `Base`, the long way.
#[objc_class]
#[derive(Default)]
struct Forwarder {
    kept: Cell<Option<Id<NSInvocation>>>,
}

#[objc_class]
impl Forwarder {
    #[objc_method]
    fn resolve_instance_method(_selector: Sel) -> bool {
        reach("resolver");
        false
    }

    #[objc_method]
    fn forwarding_target_for_selector(&self, _selector: Sel) -> Option<Id<AnyObject>> {
        reach("target");
        None
    }

    #[objc_method]
    fn method_signature_for_selector(&self, selector: Sel) -> Option<Id<NSMethodSignature>> {
        reach("signature");
        Base::new().method_signature_for_selector(selector)
    }

    #[objc_method]
    fn forward_invocation(&self, invocation: &NSInvocation) {
        self.kept.set(Some(invocation.retain()));
        reach("handler, before");
        invocation.invoke(&Base::new()).unwrap();
        reach("handler, after");
    }

    #[objc_method]
    fn does_not_recognize_selector(&self, _selector: Sel) {
        reach("rejection");
    }
}

#[test]
fn at_each_step_of_a_miss() {
    let fresh = || subclass(Forwarder::class()).instantiate().unwrap();
    check(&["resolver", "target", "handler, before", "clone", "method", "handler, after", "owned"], || work(&fresh()));
    check(&["resolver", "target", "signature", "rejection"], || {
        assert_refused(fresh().invoke("fly:", &[Value::new(fuse("unsent"))]), ErrorKind::UnrecognizedSelector, &[]);
    });
}

#[test]
fn in_a_resolver_which_is_then_asked_again() {
    load();
    let (object, asked) = (Forwarder::new(), || Forwarder::class().instances_respond_to(sel!(unheardOf)));
    for _ in 0..2 {
        ARMED.set(Some("resolver"));
        assert_panics(INJECTED, asked);
    }
    assert!(!asked() && !object.responds_to(sel!(unheardOf)));
}

#[test]
fn in_handlers_more_often_than_they_may_nest() {
    check(&["handler, before"; 100], || work(&Forwarder::new()));
}

#[test]
fn while_a_kept_invocation_copies_what_it_borrowed() {
    load();
    let class = subclass(Forwarder::class());
    let keep = |this: &Forwarder, invocation: &NSInvocation| this.kept.set(Some(invocation.retain()));
    class.add_method(sel!(forwardInvocation:), keep).unwrap();
    let keeper: Id<Forwarder> = instance(class);
    ARMED.set(Some("clone"));
    assert_panics(INJECTED, || -> () { msg_send![keeper, first: &fuse("first"), second: &*String::from("second")] });

    let kept = keeper.kept.take().unwrap();
    (0..2).for_each(|index| assert_refused(kept.argument(index), ErrorKind::NoValue, &[]));
    assert_eq!(LIVE.get(), 0);
}

#[test]
fn in_an_invocation_s_values_as_they_are_read_or_replaced() {
    check(&["clone", "debug", "copy", "argument", "older result", "result"], || {
        let signature = Signature::of::<(Fuse,), Fuse>();
        let invocation = NSInvocation::with_arguments(sel!(take:), signature, &[Value::new(fuse("given"))]).unwrap();
        invocation.set_argument(0, Value::new(fuse("argument"))).unwrap();
        assert_eq!(invocation.to_string(), "take: copy");
        invocation.set_result(Value::new(fuse("older result"))).unwrap();
        invocation.set_result(Value::new(fuse("result"))).unwrap();
        invocation.result().unwrap();
    });
}

#[test]
fn from_a_dying_argument_the_other_arguments_are_dropped() {
    load();
    let mut dying = pair(NSObject::class());
    dying.add_method(sel!(before:keep:after:), |_: &NSObject, _: Fuse, _: Id<AnyObject>, _: Fuse| ()).unwrap();
    dying
        .on_dealloc(|this: &NSObject| msg_send![this, before: fuse("before"), keep: this, after: fuse("after")])
        .unwrap();
    assert_panics("being deallocated", || drop(dying.register().unwrap().instantiate()));
    assert_eq!(LIVE.get(), 0);
}
