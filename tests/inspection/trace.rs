use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Barrier, Mutex};
use std::thread;

use objc_core::prelude::*;
use objc_core::{ErrorKind, TraceEvent, TraceStep, Value};

use crate::subclass;

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    fn sink(&self) -> impl Fn(&TraceEvent<'_>) + Send + Sync + use<> {
        let log = self.clone();
        move |event| {
            let line = event.to_string();
            log.0.lock().unwrap().push(line);
        }
    }

    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

#[objc_class]
#[derive(Default)]
struct Abacus {
    total: Cell<u32>,
}

#[objc_class]
impl Abacus {
    #[objc_method]
    fn add(&self, amount: u32) -> u32 {
        self.total.update(|total| total + amount);
        self.total.get()
    }

    #[objc_method]
    fn add_twice(&self, amount: u32, note: &str) {
        assert_ne!(note, "panic");
        self.add(amount);
        self.add(amount);
    }

    #[objc_method]
    fn relay(&self, note: &str) {
        self.add_twice(1, note);
    }

    #[objc_method]
    fn compare(&self, other: &Abacus) -> usize {
        other.retain_count().unwrap()
    }

    #[objc_method]
    fn run(&self, job: Box<dyn Fn() -> u32>) -> Box<u32> {
        Box::new(job())
    }

    #[objc_method]
    fn description(&self) -> Id<NSString> {
        format!("abacus\nat {}", self.add(0)).into()
    }

    #[objc_method]
    fn rods() -> u8 {
        9
    }
}

fn instance_of(class: &'static Class) -> Id<Abacus> {
    msg_send![class, new]
}

#[test]
fn an_object_is_traced_alone_and_only_while_the_guard_lives() {
    let (traced, other, log) = (Abacus::new(), Abacus::new(), Log::default());
    let trace = traced.trace(log.sink()).unwrap();
    other.add(5);
    traced.add_twice(2, "hi");
    drop(trace);
    assert_eq!(traced.add(1), 5);

    let expected = [
        "-[Abacus addTwice: 2 note: \"hi\"]",
        "  -[Abacus add: 2]",
        "  -[Abacus add:] returned 2",
        "  -[Abacus add: 2]",
        "  -[Abacus add:] returned 4",
        "-[Abacus addTwice:note:] returned",
    ];
    assert_eq!(log.take(), expected);
    assert_eq!(traced.isa(), Abacus::class());
    assert_eq!(Arc::strong_count(&log.0), 1, "the sink is dropped");
}

#[test]
fn a_class_trace_covers_inherited_and_class_methods_and_leaves_relatives_alone() {
    let class = subclass(Abacus::class(), "TracedAbacus");
    let (below, sibling) = (subclass(class, "BelowTraced"), subclass(Abacus::class(), "BesideTraced"));
    let (objects, log) = ([class, below, sibling, Abacus::class()].map(instance_of), Log::default());

    let trace = class.trace(log.sink()).unwrap();
    objects.iter().for_each(|object| _ = object.add(1));
    let _: u8 = msg_send![class, rods];
    Abacus::rods();
    drop(trace);
    objects[0].add(1);

    let expected = [
        "-[TracedAbacus add: 1]",
        "-[TracedAbacus add:] returned 1",
        "-[BelowTraced add: 1]",
        "-[BelowTraced add:] returned 1",
        "+[TracedAbacus rods]",
        "+[TracedAbacus rods] returned 9",
    ];
    assert_eq!(log.take(), expected);
    assert!(class.methods().is_empty());
}

#[test]
fn a_metaclass_trace_covers_class_methods_only() {
    let class = subclass(Abacus::class(), "MetaTraced");
    let (object, log) = (instance_of(class), Log::default());
    let _trace = class.isa().trace(log.sink()).unwrap();
    object.add(1);
    let _: u8 = msg_send![class, rods];
    assert_eq!(log.take(), ["+[MetaTraced rods]", "+[MetaTraced rods] returned 9"]);
}

#[test]
fn a_root_class_reports_its_instance_methods_once_when_it_answers_them_itself() {
    let mut pair = ClassPair::allocate_root("TracedRoot").unwrap();
    pair.add_method(sel!(ping), |_: &AnyObject| true).unwrap();
    let (root, log) = (pair.register().unwrap(), Log::default());
    let _trace = root.trace(log.sink()).unwrap();
    let _: bool = msg_send![root, ping];
    assert_eq!(log.take(), ["+[TracedRoot ping]", "+[TracedRoot ping] returned true"]);
}

#[test]
fn printing_a_traced_object_is_not_traced_and_stays_on_one_line() {
    let (abacus, log) = (Abacus::new(), Log::default());
    let _trace = abacus.trace(log.sink()).unwrap();
    assert_eq!(abacus.compare(&abacus), 1, "the trace holds no reference during the call");
    assert_eq!(log.take(), ["-[Abacus compare: abacus\\nat 0]", "-[Abacus compare:] returned 1"]);
}

#[test]
fn a_value_that_cannot_be_copied_passes_and_shows_its_type() {
    let (abacus, log) = (Abacus::new(), Log::default());
    let _trace = abacus.trace(log.sink()).unwrap();
    assert_eq!(*abacus.run(Box::new(|| 7)), 7);
    assert_eq!(log.take(), ["-[Abacus run: <Box<dyn Fn() -> u32>>]", "-[Abacus run:] returned 7"]);
}

#[test]
fn an_event_is_data_too() {
    let (abacus, seen) = (Abacus::new(), Rc::new(RefCell::new(Vec::new())));
    let (log, address) = (seen.clone(), abacus.as_ptr());
    let sink = move |event: &TraceEvent<'_>| {
        assert_eq!((event.receiver.as_ptr(), event.selector, event.depth), (address, sel!(add:), 0));
        match event.step {
            TraceStep::Sent(arguments) => log.borrow_mut().extend_from_slice(arguments),
            TraceStep::Returned(result) => log.borrow_mut().push(result.cloned()),
            other => panic!("{other:?}"),
        }
    };
    abacus.add(1);
    let _trace = abacus.trace(sink).unwrap();
    abacus.add(2);
    assert_eq!(*seen.borrow(), [Some(Value::Int(2)), Some(Value::Int(3))]);
}

#[test]
fn a_panic_is_reported_at_each_level_and_the_trace_goes_on() {
    let (abacus, log) = (Abacus::new(), Log::default());
    let _trace = abacus.trace(log.sink()).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| abacus.relay("panic"))).is_err());
    abacus.add(1);
    let expected = [
        "-[Abacus relay: \"panic\"]",
        "  -[Abacus addTwice: 1 note: \"panic\"]",
        "  -[Abacus addTwice:note:] unwound",
        "-[Abacus relay:] unwound",
        "-[Abacus add: 1]",
        "-[Abacus add:] returned 1",
    ];
    assert_eq!(log.take(), expected);
}

#[test]
fn a_sink_that_keeps_panicking_unwinds_and_does_not_abort() {
    let (abacus, log, is_broken) = (Abacus::new(), Log::default(), Rc::new(Cell::new(false)));
    let (record, broken, breaks) = (log.sink(), is_broken.clone(), Cell::new(true));
    let sink = move |event: &TraceEvent<'_>| {
        assert!(!broken.get());
        broken.set(breaks.take());
        record(event);
    };
    let _trace = abacus.trace(sink).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| abacus.relay("fine"))).is_err());
    is_broken.set(false);
    abacus.add(1);
    assert_eq!(log.take(), ["-[Abacus relay: \"fine\"]", "-[Abacus add: 1]", "-[Abacus add:] returned 1"]);
}

#[test]
fn a_refused_send_is_still_an_error_for_its_sender() {
    #[objc_class]
    struct Unbuildable {
        _size: u32,
    }

    let log = Log::default();
    let _trace = Unbuildable::class().trace(log.sink()).unwrap();
    let made: Result<Id<Unbuildable>, SendError> = try_msg_send![Unbuildable::class(), new];
    assert_eq!(made.unwrap_err().kind(), ErrorKind::Unsupported);
    let last = log.take().pop().unwrap();
    assert!(last.starts_with("+[Unbuildable new] failed: cannot allocate Unbuildable"), "{last}");
}

#[test]
fn an_observed_object_can_be_traced() {
    #[objc_class]
    #[derive(Default)]
    struct Dial {
        #[objc_property]
        level: Cell<u8>,
    }

    let (dial, log, seen) = (Dial::new(), Log::default(), Rc::new(Cell::new(0)));
    let (trace, last) = (dial.trace(log.sink()).unwrap(), seen.clone());
    let _observation = dial.observe("level", move |change: &Change<u8>| last.set(change.new)).unwrap();
    dial.set_level(3);
    assert!(log.take().contains(&"-[Dial setLevel: 3]".to_owned()));
    drop(trace);
    dial.set_level(4);
    assert_eq!((seen.get(), log.take()), (4, vec![]));
}

#[test]
fn a_dying_object_is_traced_without_being_retained() {
    let mut pair = ClassPair::allocate(Abacus::class(), "LastWords").unwrap();
    pair.on_dealloc(|this: &Abacus| _ = this.compare(this)).unwrap();
    let (class, log) = (pair.register().unwrap(), Log::default());
    let expected = ["-[LastWords compare: <&inspection::trace::Abacus>]", "-[LastWords compare:] returned 0"];

    let object = instance_of(class);
    let outlives_the_object = object.trace(log.sink()).unwrap();
    drop(object);
    assert_eq!(log.take(), expected);
    drop(outlives_the_object);
    assert_eq!(Arc::strong_count(&log.0), 1);

    let object = instance_of(class);
    let _trace = class.trace(log.sink()).unwrap();
    drop(object);
    assert_eq!(log.take(), expected);
}

#[test]
fn a_kept_trace_stays() {
    let class = subclass(Abacus::class(), "KeptTrace");
    let (object, log) = (instance_of(class), Log::default());
    class.trace(log.sink()).unwrap().keep();
    object.trace(log.sink()).unwrap().keep();
    object.add(1);
    let (sent, returned) = ("-[KeptTrace add: 1]", "-[KeptTrace add:] returned 1");
    assert_eq!(log.take(), [sent, sent, returned, returned]);
}

#[test]
fn a_sink_may_end_its_own_trace() {
    let (abacus, log, slot) = (Abacus::new(), Log::default(), Rc::new(Cell::new(None)));
    let (record, own_guard) = (log.sink(), slot.clone());
    let sink = move |event: &TraceEvent<'_>| {
        record(event);
        own_guard.take();
    };
    slot.set(Some(abacus.trace(sink).unwrap()));
    abacus.add_twice(1, "");
    assert_eq!(log.take(), ["-[Abacus addTwice: 1 note: \"\"]", "-[Abacus addTwice:note:] returned"]);
}

#[test]
fn a_trace_and_a_hook_come_off_in_either_order() {
    let (abacus, log) = (Abacus::new(), Log::default());
    let hook = abacus.hook(sel!(add:), |_: &Abacus, original: &dyn Fn(u32) -> u32, n: u32| original(n * 10)).unwrap();
    let trace = abacus.trace(log.sink()).unwrap();
    abacus.add(1);
    drop(hook);
    abacus.add(1);
    drop(trace);
    assert_eq!(
        log.take(),
        ["-[Abacus add: 1]", "-[Abacus add:] returned 10", "-[Abacus add: 1]", "-[Abacus add:] returned 11"]
    );
    assert_eq!(abacus.isa(), Abacus::class());
}

#[objc_class(thread_safe)]
struct Meeting {
    barrier: Barrier,
}

#[objc_class]
impl Meeting {
    #[objc_method]
    fn attend(&self) {
        self.barrier.wait();
        self.leave();
    }

    #[objc_method]
    fn leave(&self) {}
}

#[test]
fn each_thread_has_its_own_depth() {
    let (meeting, log) = (Id::new(MeetingIvars { barrier: Barrier::new(2) }), Log::default());
    let trace = meeting.trace_shared(log.sink()).unwrap();
    thread::scope(|scope| (0..2).for_each(|_| _ = scope.spawn(|| meeting.attend())));
    thread::spawn(move || drop(trace)).join().unwrap();
    meeting.leave();

    let mut lines = log.take();
    lines.sort();
    let each = ["  -[Meeting leave]", "  -[Meeting leave] returned", "-[Meeting attend]", "-[Meeting attend] returned"];
    assert_eq!(lines, each.map(|line| [line; 2]).concat());
}

#[test]
fn the_wrong_form_is_refused_with_the_right_one_named() {
    let called = Arc::new(AtomicBool::new(false));
    let sink = || {
        let called = called.clone();
        move |_: &TraceEvent<'_>| called.store(true, Ordering::Relaxed)
    };
    let (shared, confined) = (Id::new(MeetingIvars { barrier: Barrier::new(1) }), Abacus::new());

    let error = shared.trace(sink()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ThreadConfined);
    assert!(error.to_string().contains("takes `trace_shared`"), "{error}");
    let error = confined.trace_shared(sink()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ThreadConfined);
    assert!(error.to_string().contains("takes `trace`"), "{error}");
    let error = NSNumber::from_i64(1).trace_shared(sink()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.to_string().starts_with("cannot trace an instance of"), "{error}");

    let _moves_the_isa = confined.trace(|_| {}).unwrap();
    assert_eq!(confined.isa().trace(sink()).unwrap_err().kind(), ErrorKind::Unsupported);
    shared.leave();
    confined.add(1);
    assert!(!called.load(Ordering::Relaxed));
}

#[test]
fn a_generated_class_keeps_a_method_only_while_some_object_has_it_hooked() {
    #[objc_class]
    #[derive(Default)]
    struct Dial {
        #[objc_property]
        turns: std::cell::Cell<u8>,
    }

    let (observed, traced, (log, heard)) = (Dial::new(), Dial::new(), std::sync::mpsc::channel());
    let observer = observed.observe(Dial::TURNS, move |change| log.send(change.new).unwrap()).unwrap();
    let names = |class: &Class| Vec::from_iter(class.methods().iter().map(|method| method.selector().name()));
    let (first, trace) = (observed.isa(), traced.trace(|_| {}).unwrap());
    assert!(names(first).contains(&"turns"));
    drop(trace);
    assert_eq!(names(first), ["setTurns:"]);

    traced.trace(|_| {}).unwrap().keep();
    drop(traced);
    assert_eq!(names(first), ["setTurns:"]);
    observed.set_turns(1);

    observed.set_class(ClassPair::allocate(Dial::class(), "OtherDial").unwrap().register().unwrap()).unwrap();
    let second = observed.isa();
    assert_eq!((names(first), names(second)), (vec![], vec!["setTurns:"]));
    observed.set_turns(2);
    drop(observer);
    assert_eq!((names(second), Vec::from_iter(heard)), (vec![], vec![1, 2]));
}
