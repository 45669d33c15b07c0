//! Threads that send while others change everything under them. Run it under ThreadSanitizer too.
#![forbid(unsafe_code)]

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Barrier, Mutex, OnceLock};
use std::thread;

use objc_core::prelude::*;
use objc_core::{AssociationKey, ProtocolBuilder};

const ROUNDS: u64 = 2_000;

type Job<'a> = &'a (dyn Fn(u64) + Sync);

/// Runs each writer `ROUNDS` times on a thread of its own, and the reader on two more until the writers have finished.
fn race(writers: &[Job<'_>], reader: Job<'_>) {
    let (start, writing) = (Barrier::new(writers.len() + 2), Arc::new(()));
    let (start, is_writing) = (&start, Arc::downgrade(&writing));
    thread::scope(|scope| {
        for writer in writers {
            let writing = writing.clone();
            scope.spawn(move || {
                let _writing = writing;
                start.wait();
                (0..ROUNDS).for_each(|round| in_turn(writer, round));
            });
        }
        drop(writing);
        let read = || {
            start.wait();
            let rounds = (0..).take_while(|round| *round < ROUNDS || is_writing.strong_count() > 0);
            rounds.for_each(|round| in_turn(reader, round));
        };
        (0..2).for_each(|_| _ = scope.spawn(read));
    });
}

/// Yields now and then, so that threads interleave on few cores too.
fn in_turn(job: Job<'_>, round: u64) {
    job(round);
    if round.is_multiple_of(64) {
        thread::yield_now();
    }
}

fn subclass(superclass: &'static Class, name: &str) -> &'static Class {
    ClassPair::allocate(superclass, name).unwrap().register().unwrap()
}

#[objc_class(thread_safe)]
#[derive(Default)]
struct Gauge;

#[objc_class]
impl Gauge {
    #[objc_method]
    fn low(&self) -> u64 {
        1
    }

    #[objc_method]
    fn high(&self) -> u64 {
        2
    }

    #[objc_method]
    fn version(&self) -> u64 {
        0
    }

    #[objc_method]
    fn layers(&self) -> Vec<String> {
        Vec::new()
    }
}

#[test]
fn a_send_runs_whole_code_and_never_older_than_a_change_that_has_finished() {
    let child = subclass(Gauge::class(), "SwizzledGauge");
    let gauges = [Gauge::new(), msg_send![child, new]];
    let published = AtomicU64::new(0);
    let replace = |round: u64| {
        let version = Box::new(round + 1);
        Gauge::class().replace_method(sel!(version), move |_: &Gauge| *version).unwrap();
        published.store(round + 1, Ordering::Release);
    };
    let exchange = |_| child.exchange_methods(sel!(low), sel!(high)).unwrap();
    let grow_the_cache = |round: u64| {
        let selector = Sel::register(&format!("extra{round}"));
        assert!(!gauges[1].responds_to(selector));
        Gauge::class().add_method(selector, move |_: &Gauge| round).unwrap();
        assert_eq!(gauges[1].send::<(), u64>(selector, ()).unwrap(), round);
    };
    race(&[&replace, &exchange, &grow_the_cache], &|_| {
        for gauge in &gauges {
            let (oldest, any): (_, &AnyObject) = (published.load(Ordering::Acquire), gauge);
            let erased: u64 = msg_send![any, version];
            assert!(erased >= oldest && gauge.version() >= oldest && matches!(gauge.low(), 1 | 2));
        }
        assert_eq!(gauges[0].high(), 2);
    });
    assert_eq!((gauges[1].low(), gauges[1].version()), (1, ROUNDS));
}

#[test]
fn a_send_sees_a_whole_chain_of_hooks_while_they_and_the_class_change() {
    let parent = subclass(Gauge::class(), "HookedGauge");
    let classes = [subclass(parent, "HookedLeft"), subclass(parent, "HookedRight")];
    let (gauge, captures): (Id<Gauge>, _) = (msg_send![classes[0], new], Arc::new(()));
    let layer = |name: &str| {
        let captured = (name.to_owned(), captures.clone());
        move |_: &Gauge, original: &dyn Fn() -> Vec<String>| [original(), vec![captured.clone().0]].concat()
    };
    let permanent = parent.hook(sel!(layers), layer("permanent")).unwrap();
    let on_class = |_| {
        let [inner, outer] = ["inner", "outer"].map(|name| parent.hook(sel!(layers), layer(name)).unwrap());
        drop((outer, inner));
    };
    let on_object = |name: &str| {
        let _guard = gauge.hook_shared(sel!(layers), layer(name)).unwrap();
        assert_eq!(gauge.layers().iter().filter(|layer| *layer == name).count(), 1);
    };
    let change_class = |round: u64| {
        let (old, new) = (classes[round as usize % 2], classes[(round as usize + 1) % 2]);
        assert_eq!(gauge.set_class(new).unwrap(), old);
    };
    race(&[&on_class, &|_| on_object("mine"), &|_| on_object("yours"), &change_class], &|_| {
        let layers = gauge.layers().join(" ");
        let of_classes = layers.replacen(" mine", "", 1).replacen(" yours", "", 1);
        assert!(["permanent", "permanent inner", "permanent inner outer"].contains(&&*of_classes), "{layers}");
        assert!(layers.starts_with(&of_classes) && classes.contains(&gauge.class()), "{layers}");
    });
    drop(permanent);
    assert_eq!((gauge.isa(), Arc::strong_count(&captures)), (classes[0], 1));
}

#[test]
fn no_hook_or_override_is_missed_while_an_object_leaves_classes_that_are_disposed_of() {
    #[objc_class(thread_safe)]
    #[derive(Default)]
    struct Nomad;

    #[objc_class]
    impl Nomad {
        #[objc_method]
        fn always(&self) -> u64 {
            1
        }

        #[objc_method]
        fn sometimes(&self) -> u64 {
            1
        }
    }

    let (nomad, add_ten) = (Nomad::new(), |_: &Nomad, original: &dyn Fn() -> u64| original() + 10);
    let settled = subclass(Nomad::class(), "SettledNomad");
    settled.add_method(sel!(sometimes), |_: &Nomad| 2_u64).unwrap();
    let _standing = nomad.hook_shared(sel!(always), add_ten).unwrap();
    let wander = |_| {
        let class = subclass(Nomad::class(), "PassingNomad");
        nomad.set_class(class).and_then(|_| class.dispose()).unwrap();
        nomad.set_class(Nomad::class()).unwrap();
    };
    let on_class = |_| drop(Nomad::class().hook(sel!(sometimes), |_: &Nomad, own: &dyn Fn() -> u64| own()));
    let on_object = |_| {
        let _guard = nomad.hook_shared(sel!(sometimes), add_ten).unwrap();
        assert_eq!(nomad.sometimes(), 11);
    };
    race(&[&wander, &on_class, &on_object], &|_| {
        let invoked = nomad.invoke("always", &[]).unwrap().into_rust().unwrap();
        let (sent, by_key) = (nomad.send(sel!(always), ()).unwrap(), nomad.value_for_key("always").unwrap());
        assert_eq!([nomad.always(), sent, by_key, invoked], [11; 4]);
    });
    let settled: Id<Nomad> = msg_send![settled, new];
    assert_eq!(settled.sometimes(), 2);
}

#[test]
fn a_standing_observer_hears_every_set_while_others_and_hooks_come_and_go() {
    #[objc_class(thread_safe)]
    #[derive(Default)]
    struct Ticker {
        #[objc_property]
        price: AtomicU64,
    }

    let (ticker, heard, sets) = (Ticker::new(), Arc::new(AtomicU64::new(0)), AtomicU64::new(0));
    let counting = |count: u64| {
        let heard = heard.clone();
        ticker.observe_shared("price", move |_: &Change<u64>| _ = heard.fetch_add(count, Ordering::Relaxed)).unwrap()
    };
    let standing = counting(1);
    let observe = |_| drop(counting(0));
    let pass_on = |_: &Ticker, original: &dyn Fn(u64), price: u64| original(price);
    let hook = |_| drop(ticker.hook_shared(sel!(setPrice:), pass_on).unwrap());
    race(&[&observe, &observe, &hook], &|round| {
        ticker.set_price(round);
        sets.fetch_add(1, Ordering::Relaxed);
    });
    drop(standing);
    assert_eq!((heard.load(Ordering::Relaxed), Arc::strong_count(&heard)), (sets.into_inner(), 1));
    assert_eq!(ticker.isa(), Ticker::class());
}

#[test]
fn objects_die_once_amid_upgrades_associations_hooks_and_pools() {
    static ENDED: AtomicU64 = AtomicU64::new(0);
    static VALUE: AssociationKey<Arc<()>> = AssociationKey::new();

    #[objc_class(thread_safe)]
    struct Mayfly {
        name: String,
    }

    #[objc_class]
    impl Mayfly {
        #[objc_dealloc]
        fn end(&self) {
            assert_eq!(self.name, "alive");
            ENDED.fetch_add(1, Ordering::Relaxed);
        }
    }

    let (latest, values) = (Mutex::new(Weak::new()), Arc::new(()));
    let hatch = |round: u64| {
        let mayfly = Id::new(MayflyIvars { name: "alive".into() });
        *latest.lock().unwrap() = Id::downgrade(&mayfly);
        autoreleasepool(|| {
            Id::autorelease(mayfly);
            round.is_multiple_of(8).then(thread::yield_now);
        });
    };
    race(&[&hatch, &hatch], &|_| {
        let weak: Weak<Mayfly> = latest.lock().unwrap().clone();
        let Some(mayfly) = weak.upgrade() else { return };
        mayfly.set_associated_shared(&VALUE, values.clone());
        let captured = values.clone();
        let hook = move |this: &Mayfly, _: &dyn Fn() -> usize| this.name.len().min(Arc::strong_count(&captured) + 5);
        let guard = mayfly.hook_shared(sel!(hash), hook).unwrap();
        assert_eq!(mayfly.synchronized(|| mayfly.hash_value()), 5);
        drop((mayfly, guard));
    });
    assert_eq!((ENDED.load(Ordering::Relaxed), Arc::strong_count(&values)), (2 * ROUNDS, 1));
}

#[test]
fn threads_that_race_to_a_new_class_find_it_initialised_once_and_resolved() {
    const CLASSES: usize = 200;
    let initialised: Arc<[AtomicUsize; CLASSES]> = Arc::new(std::array::from_fn(|_| AtomicUsize::new(0)));
    let make = |index: usize| {
        let mut pair = ClassPair::allocate(NSObject::class(), &format!("Raced{index}")).unwrap();
        let (counts, read) = (initialised.clone(), initialised.clone());
        let initialize = move |_: &Class| {
            thread::yield_now();
            counts[index].fetch_add(1, Ordering::Relaxed);
        };
        let resolve = move |class: &Class, selector: Sel| {
            let read = read.clone();
            class.add_method(selector, move |_: &NSObject| read[index].load(Ordering::Relaxed)).is_ok()
        };
        pair.add_class_method(sel!(initialize), initialize).unwrap();
        pair.add_class_method(sel!(resolveInstanceMethod:), resolve).unwrap();
        pair.register().unwrap()
    };
    let (classes, start) = ([const { OnceLock::new() }; CLASSES], Barrier::new(4));
    let meet_each = || {
        start.wait();
        let count = |(index, class): (usize, &OnceLock<&'static Class>)| -> usize {
            let object: Id<NSObject> = msg_send![class.get_or_init(|| make(index)), new];
            msg_send![object, timesInitialised]
        };
        assert!(classes.iter().enumerate().map(count).all(|times| times == 1));
    };
    thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(meet_each)));
}

#[test]
fn a_contested_name_has_one_holder_at_a_time() {
    let (holders, protocols) = (AtomicUsize::new(0), AtomicU64::new(0));
    let parent = subclass(NSObject::class(), "ContestedParent");
    let contend = |round: u64| {
        if let Ok(protocol) = ProtocolBuilder::new(&format!("Contested{}", round % 50)).register() {
            protocols.fetch_add(1, Ordering::Relaxed);
            assert!(parent.add_protocol(protocol) && parent.conforms_to(protocol));
        }
        let Ok(class) = ClassPair::allocate(parent, "Contested").and_then(ClassPair::register) else { return };
        assert_eq!(holders.fetch_add(1, Ordering::Relaxed), 0);
        assert_eq!(Class::named("Contested").unwrap(), class);
        holders.fetch_sub(1, Ordering::Relaxed);
        class.dispose().unwrap();
    };
    race(&[&contend, &contend], &|_| {
        if let Ok(object) = Class::named("Contested").and_then(Class::instantiate) {
            assert!(object.is_kind_of(parent) && object.to_string().starts_with("<Contested: "));
        }
    });
    assert_eq!((protocols.into_inner(), parent.protocols().len(), parent.subclasses()), (50, 50, vec![]));
}

#[test]
fn a_shared_proxy_forwards_each_thread_s_own_message() {
    #[objc_class(superclass = NSProxy, thread_safe)]
    struct Switchboard {
        target: Mutex<Id<NSString>>,
    }

    #[objc_class]
    impl Switchboard {
        #[objc_method]
        fn forward_invocation(&self, invocation: &NSInvocation) {
            let target = self.target.lock().unwrap().clone();
            invocation.invoke(&target).unwrap();
        }
    }

    let target = || NSString::from_str("a target on the heap ");
    let proxy = Id::new(SwitchboardIvars { base: NSProxyIvars {}, target: Mutex::new(target()) });
    race(&[&|_| *proxy.target.lock().unwrap() = target()], &|round| {
        let suffix = format!("{:?} {round}", thread::current().id());
        let joined: Id<NSString> = msg_send![proxy, stringByAppendingString: &NSString::from_str(&suffix)];
        assert_eq!(joined.to_string(), format!("{}{suffix}", target()));
    });
}
