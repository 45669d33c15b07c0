//! `+load` and `+initialize`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Barrier, LazyLock, OnceLock};
use std::thread;
use std::time::Duration;

use objc_core::ErrorKind;
use objc_core::prelude::*;

use crate::support::{Log, assert_refused, instance, subclass, tracked};

static LOADS: LazyLock<Log> = LazyLock::new(Log::default);

// These are declared in the reverse of the order in which they load.
#[objc_category(Early)]
impl Bedrock {
    #[objc_method]
    fn load() {
        LOADS.note("Bedrock(Early)");
    }
}

#[objc_class(superclass = Soil)]
struct Turf;

#[objc_class(superclass = Bedrock)]
struct Soil;

#[objc_class]
impl Soil {
    #[objc_method]
    fn load() {
        LOADS.note("Soil");
    }
}

#[objc_class]
struct Bedrock;

#[objc_class]
impl Bedrock {
    #[objc_method]
    fn load() {
        Id::autorelease(tracked(&LOADS, "Bedrock's pool"));
        LOADS.note(Class::named("Turf").map(|_| "Bedrock").unwrap());
    }

    #[objc_method]
    fn initialize() {
        LOADS.note("initialize");
    }
}

#[test]
fn each_load_runs_once_before_anything_else_superclasses_first_and_categories_last() {
    drop(NSObject::new());
    assert_eq!(LOADS.take(), ["Bedrock", "Bedrock's pool", "Soil", "Bedrock(Early)"]);
    assert_eq!(Turf::class().superclass(), Some(Soil::class()));
    assert!(LOADS.is_empty());
}

fn with_initializer(
    superclass: &'static Class,
    body: impl Fn(&'static Class) + Send + Sync + 'static,
) -> &'static Class {
    let class = subclass(superclass);
    class.isa().add_method(sel!(initialize), body).unwrap();
    class
}

fn noting(log: &Log, superclass: &'static Class, name: &'static str) -> &'static Class {
    let log = log.clone();
    with_initializer(superclass, move |receiver| log.note(format_args!("{name} for {receiver}")))
}

fn message(class: &Class) -> Result<usize, SendError> {
    try_msg_send![class, hash]
}

#[test]
fn initialize_is_sent_once_to_each_class_superclass_first() {
    let log = Log::default();
    let parent = noting(&log, NSObject::class(), "parent's");
    let child = subclass(parent);
    let grandchild = noting(&log, child, "grandchild's");
    for class in [grandchild, grandchild, child, parent] {
        message(class).unwrap();
    }
    let expected =
        [format!("parent's for {parent}"), format!("parent's for {child}"), format!("grandchild's for {grandchild}")];
    assert_eq!(log.take(), expected);
}

#[test]
fn looking_at_a_class_does_not_initialise_it() {
    let log = Log::default();
    let class = noting(&log, NSObject::class(), "it");
    assert_eq!(Class::named(class.name()).unwrap(), class);
    assert!(class.instance_method(sel!(hash)).is_some() && class.instances_respond_to(sel!(hash)));
    assert!(Weak::from(class).upgrade().is_some() && class.methods().is_empty());
    assert!(log.is_empty());
}

#[test]
fn an_instance_a_change_of_class_or_a_miss_initialises_it() {
    let triggers: [fn(&'static Class); 3] = [
        |class| drop(class.instantiate()),
        |class| drop(NSObject::new().set_class(class)),
        |class| _ = class.instances_respond_to(sel!(absent)),
    ];
    for trigger in triggers {
        let log = Log::default();
        trigger(noting(&log, NSObject::class(), "it"));
        assert_eq!(log.take().len(), 1);
    }
}

#[test]
fn a_typed_call_initialises_first_and_a_category_s_initializer_hides_the_class_s() {
    static LOG: LazyLock<Log> = LazyLock::new(Log::default);

    #[objc_class]
    struct Kettle;

    #[objc_class]
    impl Kettle {
        #[objc_method]
        fn initialize() {
            LOG.note("the class's");
        }

        #[objc_method]
        fn boil() {
            LOG.note("boil");
        }
    }

    #[objc_category(Descaled)]
    impl Kettle {
        #[objc_method]
        fn initialize() {
            LOG.note("the category's");
        }
    }

    Kettle::boil();
    Kettle::boil();
    assert_eq!(LOG.take(), ["the category's", "boil", "boil"]);
}

#[test]
fn hooking_an_object_sends_no_further_initialize() {
    let log = Log::default();
    let object: Id<NSObject> = instance(noting(&log, NSObject::class(), "it"));
    let _hook = object.hook(sel!(hash), |_: &NSObject, _: &dyn Fn() -> usize| 1_usize).unwrap();
    assert_eq!((object.hash_value(), log.take().len()), (1, 1));
}

/// Gives other threads time to do what they must not. A pause that is too short can only let a fault pass.
fn dawdle() {
    thread::sleep(Duration::from_millis(50));
}

#[test]
fn the_initialising_thread_may_use_the_class_while_others_wait() {
    let (log, inside) = (Log::default(), Arc::new(Barrier::new(3)));
    let (noted, entered) = (log.clone(), inside.clone());
    let class = with_initializer(NSObject::class(), move |class| {
        message(class).unwrap();
        drop(class.instantiate().unwrap());
        entered.wait();
        dawdle();
        noted.note("initialised");
    });
    let latecomer = || {
        inside.wait();
        message(class).unwrap();
        log.note("answered");
    };
    thread::scope(|scope| {
        (0..2).for_each(|_| _ = scope.spawn(latecomer));
        message(class).unwrap();
    });
    assert_eq!(log.take(), ["initialised", "answered", "answered"]);
}

#[test]
fn a_subclass_initialised_by_its_superclass_stays_closed_until_that_ends() {
    static CHILD: OnceLock<&Class> = OnceLock::new();
    static INSIDE: Barrier = Barrier::new(2);
    static FINISHED: AtomicBool = AtomicBool::new(false);
    let parent = with_initializer(NSObject::class(), |_| {
        message(CHILD.wait()).unwrap();
        INSIDE.wait();
        dawdle();
        FINISHED.store(true, Ordering::Relaxed);
    });
    let child = *CHILD.get_or_init(|| with_initializer(parent, |_| ()));
    thread::scope(|scope| {
        scope.spawn(|| message(parent).unwrap());
        INSIDE.wait();
        message(child).unwrap();
        assert!(FINISHED.load(Ordering::Relaxed));
    });
}

#[test]
fn initialisers_that_need_each_other_on_one_thread_both_run() {
    static CLASSES: OnceLock<[&Class; 2]> = OnceLock::new();
    let log = Log::default();
    let needing = |other: usize| {
        let log = log.clone();
        with_initializer(NSObject::class(), move |_| log.note(message(CLASSES.wait()[other]).map(|_| other).unwrap()))
    };
    message(CLASSES.get_or_init(|| [1, 0].map(needing))[0]).unwrap();
    assert_eq!(log.take(), ["0", "1"]);
}

#[test]
fn a_ring_of_initialisers_on_different_threads_is_an_error_that_names_them_all() {
    for size in [2, 3] {
        let (ring, all_inside) = (Arc::new(OnceLock::<Vec<&Class>>::new()), Arc::new(Barrier::new(size)));
        let log = Log::default();
        let member = |index: usize| {
            let (ring, all_inside, log) = (ring.clone(), all_inside.clone(), log.clone());
            with_initializer(NSObject::class(), move |_| {
                all_inside.wait();
                let sent = message(ring.wait()[(index + 1) % size]);
                if sent.is_err() {
                    let names: Vec<_> = ring.wait().iter().map(|class| format!("+[{class} initialize]")).collect();
                    assert_refused(sent, ErrorKind::Cycle, &names.iter().map(String::as_str).collect::<Vec<_>>());
                    log.note("refused");
                }
            })
        };
        let classes = ring.get_or_init(|| (0..size).map(member).collect());
        thread::scope(|scope| classes.iter().for_each(|class| _ = scope.spawn(|| message(class).unwrap())));
        assert_eq!(log.take(), ["refused"]);
    }
}
