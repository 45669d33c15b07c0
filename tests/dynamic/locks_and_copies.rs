use std::cell::Cell;
use std::ffi::c_void;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;

use objc_core::ErrorKind;
use objc_core::prelude::*;

use crate::support::{Log, assert_refused, shared_tracked, subclass};

/// Counts from several threads in a way that loses updates unless the lock excludes them, nested call and all.
fn check_exclusion(lock: &SharedObject) {
    let total = AtomicU32::new(0);
    let add_one = || {
        let before = lock.synchronized(|| total.load(Ordering::Relaxed));
        thread::yield_now();
        total.store(before + 1, Ordering::Relaxed);
    };
    thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(|| (0..100).for_each(|_| lock.synchronized(add_one)))));
    assert_eq!(total.into_inner(), 300);
}

#[test]
fn objects_classes_and_tagged_pointers_each_have_a_recursive_lock() {
    check_exclusion(&shared_tracked(&Log::default(), "").into_shared());
    check_exclusion(subclass(NSObject::class()).downcast_ref().unwrap());
    check_exclusion(&NSNumber::from_i64(5).into_shared());
}

#[test]
fn one_object_s_lock_holds_up_no_other_object() {
    let log = Log::default();
    let (held, others): (_, Vec<_>) = (shared_tracked(&log, ""), (0..500).map(|_| shared_tracked(&log, "")).collect());
    let lock_others = || others.iter().map(|other| other.synchronized(|| 1)).sum::<u32>();
    assert_eq!(held.synchronized(|| thread::scope(|scope| scope.spawn(lock_others).join().unwrap())), 500);
}

#[objc_class]
struct Sheep {
    wool: Cell<u32>,
}

#[objc_class]
impl Sheep {
    #[objc_method]
    fn copy_with_zone(&self, _zone: *mut c_void) -> Id<Sheep> {
        Id::new(SheepIvars { wool: self.wool.clone() })
    }

    #[objc_method]
    fn mutable_copy_with_zone(&self, _zone: *mut c_void) -> Id<Sheep> {
        Id::new(SheepIvars { wool: Cell::new(self.wool.get() + 1) })
    }
}

#[test]
fn copy_and_mutable_copy_go_through_their_zone_methods() {
    let sheep = Id::new(SheepIvars { wool: Cell::new(3) });
    let (copy, mutable): (_, Id<Sheep>) = (sheep.try_copy().unwrap(), msg_send![sheep, mutableCopy]);
    sheep.wool.set(0);
    assert_eq!((copy.wool.get(), mutable.wool.get(), copy.retain_count()), (3, 4, Some(1)));
}

#[test]
fn a_class_may_define_copy_itself() {
    #[objc_class]
    struct Stencil {
        generation: u32,
    }

    #[objc_class]
    impl Stencil {
        #[objc_method]
        fn copy(&self) -> Id<Self> {
            Id::new(StencilIvars { generation: self.generation + 1 })
        }
    }

    assert_eq!(Id::new(StencilIvars { generation: 0 }).copy().try_copy().unwrap().generation, 2);
}

#[test]
fn an_inherited_copy_is_not_taken_for_the_subclass() {
    #[objc_class(superclass = Sheep)]
    struct Ram {
        _horns: u8,
    }

    let ram = Id::new(RamIvars { base: SheepIvars { wool: Cell::new(1) }, _horns: 2 });
    assert_refused(ram.try_copy(), ErrorKind::TypeMismatch, &["Ram", "an instance of Sheep"]);
}

#[test]
fn an_object_that_cannot_be_copied_says_what_it_lacks() {
    assert_refused(NSObject::new().try_copy(), ErrorKind::UnrecognizedSelector, &["-[NSObject copyWithZone:]"]);
}

#[test]
fn what_never_changes_is_its_own_copy() {
    let text = NSString::from_str("too long for a pointer");
    assert!(Id::ptr_eq(&text.try_copy().unwrap(), &text));
    assert_eq!(&*Sheep::class().try_copy().unwrap(), Sheep::class());
}
