//! Key-value coding and observing between the two languages. Objective-C alone is tested in `programs/`.

use std::cell::{Cell, RefCell};
use std::ptr;
use std::rc::Rc;
use std::sync::atomic::AtomicU32;

use objc::NSException;
use objc_core::ErrorKind;
use objc_core::prelude::*;

use crate::{load, tests};

#[objc_class(unsafe(foreign))]
struct Gauge;

#[objc_class(unsafe(foreign))]
impl Gauge {
    #[objc_method]
    fn level(&self) -> f64;

    #[objc_method]
    fn set_level(&self, level: f64);

    #[objc_method]
    fn half(&self) -> i32;

    #[objc_method]
    fn raise_all(&self);
}

#[objc_class(unsafe(foreign))]
struct Watcher;

#[objc_class(unsafe(foreign))]
impl Watcher {
    #[objc_method]
    fn watch(&self, object: &AnyObject, path: &NSString);

    #[objc_method]
    fn set(&self, object: &AnyObject, path: &NSString, value: Option<&AnyObject>);

    #[objc_method]
    fn heard(&self) -> Id<NSString>;
}

#[objc_class]
#[derive(Default)]
struct Tank {
    #[objc_property]
    litres: Cell<u32>,
    #[objc_property]
    label: RefCell<Option<String>>,
}

#[objc_class]
impl Tank {
    #[objc_property(depends_on = ["litres"])]
    fn empty(&self) -> bool {
        self.litres() == 0
    }
}

#[objc_class(thread_safe)]
#[derive(Default)]
struct Meter {
    #[objc_property]
    count: AtomicU32,
}

fn watching(object: &AnyObject, paths: &[&str]) -> Id<Watcher> {
    let watcher = Watcher::new();
    paths.iter().for_each(|path| watcher.watch(object, &NSString::from_str(path)));
    watcher
}

/// Sets a key as Objective-C does. The error is the exception's name.
fn set_from_c(object: &AnyObject, path: &str, value: &AnyObject) -> Result<(), String> {
    let set = objc::catch(|| Watcher::new().set(object, &NSString::from_str(path), Some(value)));
    set.map_err(|thrown| thrown.into_object().unwrap().downcast::<NSException>().unwrap().name().unwrap().to_string())
}

tests! {
    fn objective_c_observes_and_sets_a_rust_class() {
        let tank = Tank::new();
        let watcher = watching(&tank, &["empty", "label"]);
        set_from_c(&tank, "litres", &NSNumber::from_f64(2.5)).unwrap();
        tank.set_value_for_key("label", String::from("oil")).unwrap();
        assert_eq!((tank.litres(), &*watcher.heard().to_string()), (2, "empty:1>0;label:<null>>oil;"));
        for key in ["empty", "nothing"] {
            assert_eq!(set_from_c(&tank, key, &tank).unwrap_err(), "NSUnknownKeyException");
        }
        assert_eq!(set_from_c(&tank, "label", &tank).unwrap_err(), "NSInvalidArgumentException");
    }

    fn a_path_leads_from_a_compiled_object_to_rust_objects_of_either_threading() {
        let (gauges, tank, meter) = ([Gauge::new(), Gauge::new()], Tank::new(), Meter::new());
        let watchers = [watching(&gauges[0], &["source.litres"]), watching(&gauges[1], &["source.count"])];
        set_from_c(&gauges[0], "source", &tank).unwrap();
        set_from_c(&gauges[1], "source", &meter).unwrap();
        let direct = watching(&meter, &["count"]);
        tank.set_litres(3);
        meter.set_count(4);
        assert_eq!(watchers[0].heard().to_string(), "source.litres:<null>>0;source.litres:0>3;");
        assert_eq!(watchers[1].heard().to_string(), "source.count:<null>>0;source.count:0>4;");
        assert_eq!(direct.heard().to_string(), "count:0>4;");
    }

    fn both_languages_observe_one_compiled_setter() {
        let (gauge, seen) = (Gauge::new(), Rc::new(RefCell::new(Vec::new())));
        let (watcher, log) = (watching(&gauge, &["level"]), seen.clone());
        let _guard = gauge.observe("level", move |change: &Change<f64>| log.borrow_mut().push(change.new)).unwrap();
        gauge.raise_all();
        gauge.set_level(5.0);
        assert_eq!((&**seen.borrow(), &*watcher.heard().to_string()), (&[1.0, 5.0][..], "level:0>1;level:1>5;"));
    }

    fn rust_registers_a_compiled_observer() {
        let (tank, watcher) = (Tank::new(), Watcher::new());
        tank.add_observer(&watcher, "label", ObservingOptions::OLD, ptr::null_mut()).unwrap();
        tank.set_value_for_key("label", String::from("oil")).unwrap();
        assert_eq!(watcher.heard().to_string(), "label:<null>>(null);");
    }

    fn safe_rust_is_refused_what_objective_c_observes() {
        let gauge = Gauge::new();
        let watcher = watching(&gauge, &["secret", "half"]);
        let hook = |_: &Gauge, original: &dyn Fn(i32), value: i32| original(value);
        let refusals = [
            gauge.send::<_, ()>(sel!(setSecret:), (1_i32,)),
            gauge.invoke("setSecret:", &[1.into()]).map(drop),
            gauge.isa().instance_method(sel!(setSecret:)).unwrap().implementation().call(&gauge, sel!(setSecret:), (1_i32,)),
            gauge.set_value_for_key("secret", 1),
            gauge.value_for_key::<i32>("secret").map(drop),
            gauge.hook(sel!(setSecret:), hook).map(drop),
            gauge.observe("secret", |_: &Change<i32>| {}).map(drop),
            gauge.observe("half", |_: &Change<i32>| {}).map(drop),
            gauge.add_observer(&watcher, "secret", ObservingOptions::NONE, ptr::null_mut()),
        ];
        assert_eq!(refusals.map(|refusal| refusal.map_err(|error| error.kind())), [Err(ErrorKind::UnsafeMethod); 9]);
        assert_eq!(gauge.value_for_key::<i32>("unlisted").unwrap_err().kind(), ErrorKind::NotFound);
        gauge.raise_all();
        assert_eq!(watcher.heard().to_string(), "half:0>1;secret:0>1;");
    }

    fn a_callback_does_not_inherit_the_rights_of_objective_c() {
        let (gauge, refusal) = (Gauge::new(), Rc::new(Cell::new(None)));
        let (weak, log) = (Id::downgrade(&gauge), refusal.clone());
        let peek = move |_: &Change<f64>| log.set(weak.upgrade().unwrap().value_for_key::<i32>("secret").err());
        let _guard = gauge.observe("level", peek).unwrap();
        set_from_c(&gauge, "level", &NSNumber::from_i64(2)).unwrap();
        assert_eq!(refusal.take().unwrap().kind(), ErrorKind::UnsafeMethod);
    }
}
