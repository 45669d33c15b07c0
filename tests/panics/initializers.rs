//! `+load` and `+initialize`.

use std::sync::{Barrier, LazyLock, Once};
use std::thread;

use objc_core::prelude::*;

use crate::fuse::INJECTED;
use crate::support::{Log, assert_panics, subclass, tracked};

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
pub fn load() {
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
