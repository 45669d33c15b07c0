//! What comes and goes gives its memory back. The tests take turns, since they share the runtime's tables.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;
use std::sync::{Mutex, PoisonError};

use objc_core::prelude::*;
use objc_core::{ErrorKind, Value};

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
}

// SAFETY: it passes each call on unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size().cast_signed());
        // SAFETY: the layout has a size, as for any allocator.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size().cast_signed());
        // SAFETY: `alloc` got the memory from `System` with this layout.
        unsafe { System.dealloc(memory, layout) }
    }
}

/// The bytes that each round leaves behind, once the first rounds have made what is made once.
fn bytes_kept_by(round: impl Fn(usize)) -> isize {
    static TURN: Mutex<()> = Mutex::new(());
    const ROUNDS: usize = 1024;
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    (0..ROUNDS).for_each(&round);
    let before = LIVE_BYTES.get();
    (ROUNDS..2 * ROUNDS).for_each(&round);
    (LIVE_BYTES.get() - before) / ROUNDS.cast_signed()
}

#[objc_class]
#[derive(Default)]
struct Meter {
    #[objc_property]
    level: Cell<u32>,
}

#[objc_class]
#[derive(Default)]
struct Lenient;

#[objc_class]
impl Lenient {
    #[objc_method]
    fn value_for_undefined_key(&self, key: &NSString) -> Option<Id<AnyObject>> {
        Some(key.retain().upcast())
    }

    #[objc_method(setValue:forUndefinedKey:)]
    fn set_value_for_undefined_key(&self, _value: Option<&AnyObject>, _key: &NSString) {}
}

#[test]
fn the_count_notices_a_leak() {
    let kept = std::cell::RefCell::new(Vec::with_capacity(4096));
    assert_eq!(bytes_kept_by(|_| kept.borrow_mut().push(std::hint::black_box(Box::new(0_u64)))), 8);
}

#[test]
fn asking_about_a_name_keeps_nothing() {
    let (meter, lenient) = (Meter::new(), Lenient::new());
    let ask = |round| {
        let name = format!("unknown{round}");
        assert_eq!(meter.invoke(&name, &[]).unwrap_err().kind(), ErrorKind::UnrecognizedSelector);
        assert_eq!(meter.value_for_key::<Value>(&name).unwrap_err().kind(), ErrorKind::NotFound);
        assert_eq!(meter.set_value_for_key(&name, 1).unwrap_err().kind(), ErrorKind::NotFound);
        assert!(meter.observe(&name, |_: &Change<Value>| {}).is_err() && Class::named(&name).is_err());
        assert_eq!(lenient.value_for_key::<String>(&name).unwrap(), name);
        lenient.set_value_for_key(&name, 1).unwrap();
        assert_eq!(Sel::lookup(&name), None);
    };
    assert_eq!(bytes_kept_by(ask), 0);
}

#[test]
fn a_disposed_class_keeps_at_most_400_bytes() {
    let mock = |round: usize| {
        let mut pair = ClassPair::allocate(Meter::class(), "MockMeter").unwrap();
        let readings = vec![round as u32; 100];
        pair.add_method(sel!(level), move |_: &Meter| readings[0]).unwrap();
        pair.add_property::<u8>("calls").unwrap();
        let class = pair.register().unwrap();
        let meter: Id<Meter> = msg_send![class, new];
        assert_eq!(meter.level(), round as u32);
        class.dispose().unwrap();
    };
    let kept = bytes_kept_by(mock);
    assert!(kept <= 400, "{kept}");
}

#[test]
fn a_replaced_closure_keeps_nothing() {
    let class = ClassPair::allocate(Meter::class(), "Replaced").unwrap().register().unwrap();
    let meter: Id<Meter> = msg_send![class, new];
    let replace = |round: usize| {
        let text = round.to_string();
        class.replace_method(sel!(level), move |_: &Meter| text.len() as u32).unwrap();
        assert!(meter.level() > 0);
        class.replace_method(sel!(level), move |_: &Meter| round as u32).unwrap();
        assert_eq!(meter.level(), round as u32);
    };
    assert_eq!(bytes_kept_by(replace), 0);
}

#[test]
fn an_observer_that_has_died_keeps_nothing() {
    let meter = Meter::new();
    let observers: [fn() -> Id<AnyObject>; 2] = [|| NSObject::new().upcast(), || NSError::new().upcast()];
    for observer in observers {
        let observe = |_| meter.add_observer(&observer(), "level", ObservingOptions::NEW, ptr::null_mut()).unwrap();
        assert!(bytes_kept_by(observe) <= 4);
    }
}
