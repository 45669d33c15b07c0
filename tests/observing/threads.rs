//! Thread-safe objects, and paths that cross between the two threadings.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Barrier, Mutex};
use std::thread;

use objc_core::prelude::*;
use objc_core::{ErrorKind, Phase, Return, SharedGuard};

use crate::support::{is_substituted, panic_message, person, refusal, watch};

const THREADS: usize = 4;

#[objc_class(thread_safe)]
#[derive(Default)]
struct Sensor {
    #[objc_property]
    reading: AtomicU32,
    #[objc_property]
    backup: Mutex<Option<Id<Sensor>>>,
    heard: AtomicUsize,
}

#[objc_class]
impl Sensor {
    #[objc_property]
    fn keeper(&self) -> Id<crate::support::Person> {
        person(40)
    }

    #[objc_method(observeValueForKeyPath:ofObject:change:context:)]
    fn hear(&self, _path: &NSString, _object: &AnyObject, _change: &NSKeyValueChange, _context: *mut c_void) {
        self.heard.fetch_add(1, Relaxed);
    }
}

fn count<T: Return>(sensor: &Sensor, path: &str) -> (Arc<AtomicUsize>, SharedGuard) {
    let count = Arc::new(AtomicUsize::new(0));
    let counter = count.clone();
    (count, sensor.observe_shared(path, move |_: &Change<T>| _ = counter.fetch_add(1, Relaxed)).unwrap())
}

fn on_each_thread(work: impl Fn(usize) + Sync) {
    let (start, work) = (&Barrier::new(THREADS), &work);
    thread::scope(|scope| {
        for index in 0..THREADS {
            scope.spawn(move || {
                start.wait();
                work(index);
            });
        }
    });
}

#[test]
fn every_set_from_every_thread_is_heard_while_other_observers_come_and_go() {
    let (sensor, listener) = (Sensor::new(), Sensor::new());
    let (heard, guard) = count::<u32>(&sensor, "reading");
    sensor.add_observer(&listener, "reading", ObservingOptions::NEW, null_mut()).unwrap();
    on_each_thread(|_| {
        for reading in 0..500 {
            let _passing = count::<u32>(&sensor, "reading");
            sensor.set_reading(reading);
        }
    });
    assert_eq!([heard.load(Relaxed), listener.heard.load(Relaxed)], [THREADS * 500; 2]);

    sensor.remove_observer(&listener, "reading", None).unwrap();
    thread::spawn(|| drop(guard)).join().unwrap();
    assert!(!is_substituted(&sensor) && Arc::strong_count(&heard) == 1);
}

#[test]
fn a_thread_hears_its_own_set_while_others_race_to_be_first_and_last() {
    let sensor = Sensor::new();
    on_each_thread(|_| {
        for reading in 0..500 {
            let (heard, _guard) = count::<u32>(&sensor, "reading");
            sensor.set_reading(reading);
            assert!(heard.load(Relaxed) > 0);
        }
    });
    assert!(!is_substituted(&sensor));
}

#[test]
fn each_thread_is_told_its_own_change() {
    let (sensor, log) = (Sensor::new(), Arc::new(Mutex::new(Vec::new())));
    let writer = log.clone();
    let record =
        move |change: &Change<u32>| writer.lock().unwrap().push((thread::current().id(), change.old, change.new));
    let _guard = sensor.observe_shared("reading", record).unwrap();

    sensor.will_change_value_for_key("reading");
    sensor.reading.store(1, Relaxed);
    let other = thread::scope(|scope| {
        let set = || {
            sensor.did_change_value_for_key("reading");
            sensor.set_reading(2);
        };
        scope.spawn(set).thread().id()
    });
    sensor.did_change_value_for_key("reading");
    assert_eq!(*log.lock().unwrap(), [(other, 1, 2), (thread::current().id(), 0, 2)]);
}

#[test]
fn a_link_that_threads_race_to_replace_ends_with_only_the_winner_watched() {
    let (sensor, backups) = (Sensor::new(), [(); THREADS].map(|()| Sensor::new()));
    let (heard, _guard) = count::<Option<u32>>(&sensor, "backup.reading");
    for _ in 0..20 {
        on_each_thread(|index| (0..10).for_each(|_| sensor.set_backup(Some(backups[index].clone()))));
        for backup in &backups {
            heard.store(0, Relaxed);
            backup.set_reading(1);
            let is_winner = Id::ptr_eq(backup, &sensor.backup().unwrap());
            assert_eq!((heard.load(Relaxed), is_substituted(backup)), (is_winner.into(), is_winner));
        }
    }
}

#[test]
fn nothing_confined_gets_onto_a_thread_safe_object() {
    let (sensor, ada) = (Sensor::new(), person(1));
    ada.set_belonging(Some(sensor.clone().upcast()));
    let errors = [
        refusal::<u32>(&sensor, "reading"),
        refusal::<Option<u32>>(&ada, "belonging.reading"),
        sensor.add_observer(&ada, "reading", ObservingOptions::NEW, null_mut()).unwrap_err(),
        sensor.observe_shared("keeper.age", |_: &Change<u32>| {}).unwrap_err(),
        ada.observe_shared("age", |_: &Change<u32>| {}).unwrap_err(),
    ];
    assert_eq!(errors.each_ref().map(|error| error.kind()), [ErrorKind::ThreadConfined; 5]);
    assert!(errors[0].to_string().contains("`observe_shared`"));
    assert!(!is_substituted(&sensor) && !is_substituted(&ada));
}

#[test]
fn a_thread_safe_object_that_becomes_a_link_later_is_refused_aloud() {
    let (sensor, ada) = (Sensor::new(), person(1));
    let (log, _guard) = watch::<Option<u32>>(&ada, "belonging.reading");
    let refusal = panic_message(|| ada.set_belonging(Some(sensor.clone().upcast())));
    assert!(refusal.contains("cannot go on observing") && refusal.contains("is thread-safe"), "{refusal}");
    on_each_thread(|_| sensor.set_reading(5));
    ada.set_belonging(None);
    assert_eq!(log.take(), [(None, Some(0)), (Some(5), None)]);
}

#[test]
fn a_thread_safe_observer_may_watch_a_confined_object() {
    let (listener, ada) = (Sensor::new(), person(1));
    ada.add_observer(&listener, "age", ObservingOptions::NEW, null_mut()).unwrap();
    ada.set_age(2);
    assert_eq!(listener.heard.load(Relaxed), 1);
}

#[test]
fn a_shared_observer_takes_options() {
    let (sensor, log) = (Sensor::new(), Arc::new(Mutex::new(Vec::new())));
    let writer = log.clone();
    let record = move |change: &Change<u32>| writer.lock().unwrap().push((change.phase, change.new));
    let _guard = sensor.observe_shared_with("reading", ObservingOptions::INITIAL, record).unwrap();
    sensor.set_reading(7);
    assert_eq!(*log.lock().unwrap(), [(Phase::Initial, 0), (Phase::Changed, 7)]);
}
