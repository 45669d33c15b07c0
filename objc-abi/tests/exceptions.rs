//! Throwing and catching in Rust. Compiled frames are tested by the programs in `programs/`.
#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::{ptr, thread};

use objc::{Block, catch, throw};
use objc_core::prelude::*;

unsafe extern "C-unwind" {
    fn objc_exception_throw(object: *mut AnyObject) -> !;
}

#[objc_class]
#[derive(Default)]
struct Alarm {}

#[objc_class]
impl Alarm {
    #[objc_method]
    fn ring(&self) {
        throw(self)
    }
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)()
    }
}

#[test]
fn a_body_that_returns_gives_its_value() {
    let owned = String::from("moved");
    assert_eq!(catch(|| owned).unwrap(), "moved");
}

#[test]
fn the_exception_owns_the_object_and_nothing_else_does() {
    let caught = catch(|| Alarm::new().ring()).unwrap_err();
    assert_eq!(caught.object().unwrap().retain_count(), Some(1));
    assert!(caught.into_object().unwrap().downcast::<Alarm>().is_ok());
}

#[test]
fn values_are_dropped_once_and_the_thread_is_not_panicking() {
    let drops = Cell::new(0);
    let caught = catch(|| {
        let _guard = OnDrop(|| drops.set(drops.get() + if thread::panicking() { 100 } else { 1 }));
        Block::new(|alarm: Id<Alarm>| alarm.ring()).call((Alarm::new(),));
    });
    assert_eq!((drops.get(), caught.unwrap_err().object().unwrap().retain_count()), (1, Some(1)));
}

#[test]
fn an_exception_is_an_error_that_reads_as_its_description() {
    let error: Box<dyn std::error::Error> = catch(|| throw(&NSString::from_str("no cheese"))).unwrap_err().into();
    assert_eq!(error.to_string(), "no cheese");
}

#[test]
fn nil_classes_and_tagged_pointers_can_be_thrown() {
    // SAFETY: nil may be thrown.
    let nil = catch(|| unsafe { objc_exception_throw(ptr::null_mut()) }).unwrap_err();
    assert_eq!(catch(|| nil.rethrow()).unwrap_err().to_string(), "nil was thrown");
    let number = NSNumber::from_i64(7);
    assert!(number.is_tagged_pointer());
    for object in [&number, Alarm::class()] as [&AnyObject; 2] {
        assert_eq!(catch(|| throw(object)).unwrap_err().object().unwrap().as_ptr(), object.as_ptr());
    }
}

#[test]
fn catches_nest_even_while_another_exception_unwinds() {
    let inner = Cell::new(String::new());
    let outer = catch(|| {
        let _guard = OnDrop(|| inner.set(catch(|| throw(&NSString::from_str("inner"))).unwrap_err().to_string()));
        catch(|| throw(&NSString::from_str("outer"))).unwrap_err().rethrow()
    });
    assert_eq!([inner.take(), outer.unwrap_err().to_string()], ["inner", "outer"]);
}

#[test]
fn a_panic_passes_through_catch() {
    let payload = catch_unwind(|| catch(|| resume_unwind(Box::new(7_u8)))).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&7_u8));
}

#[test]
fn a_dying_object_cannot_be_thrown() {
    #[objc_class]
    struct Dying {
        refused: Rc<Cell<bool>>,
    }

    impl Drop for Dying {
        fn drop(&mut self) {
            self.refused.set(catch_unwind(AssertUnwindSafe(|| catch(|| throw(self)))).is_err());
        }
    }

    let refused = Rc::new(Cell::new(false));
    drop(Id::new(DyingIvars { refused: refused.clone() }));
    assert!(refused.get());
}
