use std::thread;

use objc_core::prelude::*;

use crate::support::{Log, OnDrop, shared_tracked, tracked};

#[objc_class]
struct Parting {
    _action: OnDrop<Box<dyn FnMut()>>,
}

/// An object whose end autoreleases another, `remaining` times over.
fn chain(log: Log, remaining: usize) -> Id<Parting> {
    let action = move || match remaining {
        0 => log.note("end of the chain"),
        _ => Id::autorelease(chain(log.clone(), remaining - 1)),
    };
    Id::new(PartingIvars { _action: OnDrop(Box::new(action)) })
}

#[test]
fn a_pool_releases_its_own_objects_newest_first() {
    let log = Log::default();
    let result = autoreleasepool(|| {
        Id::autorelease(tracked(&log, "first"));
        autoreleasepool(|| Id::autorelease(tracked(&log, "inner")));
        assert_eq!(log.take(), ["inner"]);
        Id::autorelease(tracked(&log, "second"));
        assert!(log.is_empty());
        7
    });
    assert_eq!(result, 7);
    assert_eq!(log.take(), ["second", "first"]);
}

#[test]
fn each_autorelease_is_one_release() {
    let object = NSObject::new();
    autoreleasepool(|| {
        (0..3).for_each(|_| Id::autorelease(object.clone()));
        assert_eq!(object.retain_count(), Some(4));
    });
    assert_eq!(object.retain_count(), Some(1));
}

#[test]
fn what_a_drain_autoreleases_goes_in_the_same_drain_without_recursion() {
    let log = Log::default();
    autoreleasepool(|| {
        Id::autorelease(tracked(&log, "older"));
        Id::autorelease(chain(log.clone(), 50_000));
    });
    assert_eq!(log.take(), ["end of the chain", "older"]);
}

#[test]
fn a_pool_may_open_during_a_drain() {
    let (log, inner) = (Log::default(), Log::default());
    let observed = inner.clone();
    let action = move || {
        autoreleasepool(|| Id::autorelease(tracked(&inner, "inner")));
        inner.note("after the inner pool");
    };
    autoreleasepool(|| {
        Id::autorelease(tracked(&log, "older"));
        Id::autorelease(Id::new(PartingIvars { _action: OnDrop(Box::new(action)) }));
    });
    assert_eq!(observed.take(), ["inner", "after the inner pool"]);
    assert_eq!(log.take(), ["older"]);
}

#[test]
fn without_a_pool_objects_go_when_their_thread_ends() {
    let log = Log::default();
    let (theirs, object) = (log.clone(), shared_tracked(&log, "shared"));
    let thread = move || {
        Id::autorelease(object);
        Id::autorelease(chain(theirs.clone(), 3));
        autoreleasepool(|| ());
        theirs.note("the thread's last line");
    };
    autoreleasepool(|| {
        thread::spawn(thread).join().unwrap();
        assert_eq!(log.take(), ["the thread's last line", "end of the chain", "shared"]);
    });
}

#[test]
fn a_method_s_result_is_owned_and_never_waits_in_a_pool() {
    let object = NSObject::new();
    autoreleasepool(|| {
        let same: Id<AnyObject> = msg_send![object, self];
        assert_eq!(same.retain_count(), Some(2));
        drop(same);
        assert_eq!(object.retain_count(), Some(1));
    });
}
