use std::cell::RefCell;
use std::sync::Barrier;
use std::thread;

use objc_core::prelude::*;

use crate::support::{Log, shared_tracked, tracked};

#[test]
fn a_weak_reference_owns_nothing_and_an_upgrade_does() {
    let log = Log::default();
    let object = tracked(&log, "object");
    let weak = Id::downgrade(&object);
    assert_eq!(object.retain_count(), Some(1));

    let upgraded = weak.upgrade().unwrap();
    assert!(Id::ptr_eq(&upgraded, &object));
    drop(object);
    assert!(log.is_empty());
    drop(upgraded);
    assert_eq!(log.take(), ["object"]);
    assert!(weak.upgrade().is_none() && weak.clone().upgrade().is_none());
}

#[test]
fn weak_references_can_be_moved_and_cloned_freely() {
    let object = NSObject::new();
    let mut many = vec![Id::downgrade(&object)];
    (0..100).for_each(|index| many.push(many[index].clone()));
    many.drain(..50);
    assert!(many.iter().all(|weak| weak.upgrade().is_some()));
    drop(object);
    assert!(many.iter().all(|weak| weak.upgrade().is_none()));
    assert!(Weak::<NSObject>::new().upgrade().is_none());
}

#[test]
fn a_dying_object_reads_as_gone_through_old_and_new_references() {
    #[objc_class]
    struct Introspective {
        itself: RefCell<Weak<Introspective>>,
        log: Log,
    }

    #[objc_class]
    impl Introspective {
        #[objc_dealloc]
        fn look(&self) {
            self.log.note(self.itself.borrow().upgrade().is_some());
            self.log.note(Weak::from(self).upgrade().is_some());
        }
    }

    let log = Log::default();
    let object = Id::new(IntrospectiveIvars { itself: RefCell::default(), log: log.clone() });
    object.itself.replace(Id::downgrade(&object));
    drop(object);
    assert_eq!(log.take(), ["false", "false"]);
}

#[test]
fn the_first_weak_reference_may_be_made_in_drop_and_outlive_the_object() {
    thread_local!(static ESCAPED: RefCell<Option<Weak<LastWords>>> = const { RefCell::new(None) });

    #[objc_class]
    #[derive(Default)]
    struct LastWords;

    impl Drop for LastWords {
        fn drop(&mut self) {
            ESCAPED.set(Some(Weak::from(&*self)));
        }
    }

    drop(LastWords::new());
    assert!(ESCAPED.take().unwrap().upgrade().is_none());
}

#[test]
fn references_to_classes_and_tagged_pointers_never_clear() {
    let (class, number) = (Weak::from(NSObject::class()), Id::downgrade(&NSNumber::from_i64(7)));
    assert_eq!(class.upgrade().unwrap().name(), "NSObject");
    assert_eq!(number.upgrade().unwrap().as_i64(), 7);
}

#[test]
fn an_upgrade_that_races_the_last_release_gets_a_whole_object_or_none() {
    const ROUNDS: usize = 500;
    let logs: Vec<_> = (0..ROUNDS).map(|_| Log::default()).collect();
    let objects: Vec<_> = logs.iter().map(|log| shared_tracked(log, "dropped")).collect();
    let (weaks, start): (Vec<_>, _) = (objects.iter().map(Id::downgrade).collect(), Barrier::new(2));
    thread::scope(|scope| {
        scope.spawn(|| objects.into_iter().for_each(|object| drop((start.wait(), object))));
        for (weak, log) in weaks.iter().zip(&logs) {
            start.wait();
            while let Some(object) = weak.upgrade() {
                assert!(log.is_empty() && object.token.name == "dropped");
                thread::yield_now();
            }
        }
    });
    assert!(logs.iter().all(|log| log.take() == ["dropped"]));
}

#[test]
fn weak_references_tell_objects_apart_even_after_their_death() {
    let (first, second) = (NSObject::new(), NSObject::new());
    let [one, same, other] = [&first, &first, &second].map(Id::downgrade);
    drop((first, second));
    assert!(one.ptr_eq(&same) && !one.ptr_eq(&other) && !one.ptr_eq(&Weak::<NSObject>::new()));
    assert!(!one.ptr_eq(&Id::downgrade(&NSObject::new())));
}
