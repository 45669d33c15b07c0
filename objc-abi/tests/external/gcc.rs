//! A gnustep-base that GCC compiled, which allocates and counts its objects itself.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;
use std::rc::Rc;
use std::thread;

use objc_core::prelude::*;
use objc_core::{AssociationKey, ErrorKind, Tag};

use crate::{Raw, c_send, class, string, text};

pub fn checks() -> &'static [fn()] {
    if Class::named("NXConstantString").is_err() {
        return &[];
    }
    &[
        its_objects_are_counted_by_it,
        a_weak_reference_ends_with_the_object,
        an_upgrade_races_the_last_release,
        an_object_that_releases_for_itself_is_refused,
        attachments_go_with_the_object,
        a_dying_object_cannot_be_retained,
        rust_observes_its_objects,
        a_subclass_ends_through_the_foundations_dealloc,
        either_pool_drains_both_languages,
        a_rust_object_is_never_in_its_memory,
        notifications_timers_and_formats_take_rust_objects,
        its_exceptions_reach_rust,
        a_library_that_gcc_compiled_uses_rust_classes,
    ]
}

#[objc_class(unsafe(foreign), reserved = 64)]
struct NSOperation;

#[objc_class(unsafe(foreign))]
impl NSOperation {
    #[objc_method]
    fn queue_priority(&self) -> i64;
    #[objc_method]
    fn set_queue_priority(&self, priority: i64);
}

#[objc_class(unsafe(foreign))]
struct NSDateFormatter;

#[objc_class(unsafe(foreign))]
impl NSDateFormatter {
    #[objc_method]
    fn is_lenient(&self) -> bool;
    #[objc_method]
    fn set_lenient(&self, is_lenient: bool);
}

#[objc_class(unsafe(foreign))]
struct NSTimer;

#[objc_class(unsafe(foreign))]
impl NSTimer {
    #[objc_method]
    fn fire(&self);
    /// Its `dealloc` sends this.
    #[objc_method]
    fn invalidate(&self);
}

#[objc_class]
#[derive(Default)]
struct Bell {
    rings: Cell<u32>,
    owners: Rc<()>,
}

#[objc_class]
impl Bell {
    #[objc_method]
    fn ring(&self, _cause: &AnyObject) {
        self.rings.update(|rings| rings + 1);
    }

    #[objc_method]
    fn description(&self) -> Id<NSString> {
        format!("{} rings", self.rings.get()).into()
    }

    #[objc_method]
    fn crack(&self, by_panic: bool) {
        assert!(!by_panic, "the bell cracked");
        objc::throw(&self.twin())
    }

    #[objc_method]
    fn twin(&self) -> Id<Self> {
        Id::new(BellIvars { rings: 0.into(), owners: self.owners.clone() })
    }
}

#[objc_class(name = "Gong")]
struct LargeBell {
    _weight: u64,
}

objc::export_class!(Bell for gcc);
objc::export_class!(LargeBell as "Gong" for gcc);

#[objc_class(thread_safe)]
struct Crumb;

fn timer(bell: &Bell) -> &'static NSTimer {
    let (class, target, nil) = (NSTimer::class(), bell.as_ptr(), 0_usize);
    let timer: Raw =
        c_send!(class, "timerWithTimeInterval:target:selector:userInfo:repeats:", 9.0, target, sel!(ring:), nil, false);
    timer.unwrap().downcast_ref().unwrap()
}

fn panic_message(body: impl FnOnce()) -> String {
    *catch_unwind(AssertUnwindSafe(body)).unwrap_err().downcast().unwrap()
}

fn its_objects_are_counted_by_it() {
    for object in [NSObject::new(), Id::new(NSObjectIvars {})] {
        let second = object.clone();
        let counted: usize = c_send!(object, "retainCount");
        assert_eq!((counted, object.retain_count()), (2, Some(2)));
        drop(second);
        assert_eq!(object.retain_count(), Some(1));
    }
    let protocol: Raw = c_send!(Protocol::named("NSCopying").unwrap(), "retain");
    let () = c_send!(protocol.unwrap(), "release");
    assert_eq!(Tag::<Crumb>::register(3).err().unwrap().kind(), ErrorKind::Unsupported);
}

fn a_weak_reference_ends_with_the_object() {
    let operation = NSOperation::new();
    let weak = Id::downgrade(&operation);
    assert!(Id::ptr_eq(&weak.clone().upgrade().unwrap(), &operation));
    drop(operation);
    // The next is likely to have the same address.
    let _next = NSOperation::new();
    assert!(weak.upgrade().is_none());
}

fn an_upgrade_races_the_last_release() {
    for round in 0..200 {
        let expected = format!("a string that is long enough, number {round}");
        let string = NSString::from_str(&expected);
        let weak = Id::downgrade(&string);
        thread::scope(|scope| {
            scope.spawn(|| {
                std::iter::from_fn(|| weak.upgrade()).take(50).for_each(|string| assert_eq!(string, &*expected))
            });
            drop(string);
        });
        assert!(weak.upgrade().is_none());
    }
}

fn an_object_that_releases_for_itself_is_refused() {
    let null: Raw = c_send!(class("NSNull"), "null");
    let null = null.unwrap();
    assert!(panic_message(|| drop(Weak::from(null))).contains("cannot refer weakly to an instance of NSNull"));
    let hooked = null.hook(sel!(hash), |_: &AnyObject, original: &dyn Fn() -> usize| original());
    assert!(hooked.unwrap_err().to_string().contains("does not see the object's last release"));
    assert_eq!(null.synchronized(|| null.synchronized(|| 7)), 7);
}

static NOTE: AssociationKey<Rc<()>> = AssociationKey::new();

fn attachments_go_with_the_object() {
    let (operation, note) = (NSOperation::new(), Rc::new(()));
    operation.set_associated(&NOTE, note.clone()).unwrap();
    let captured = note.clone();
    let hook = move |_: &NSOperation, original: &dyn Fn() -> i64| original() + Rc::strong_count(&captured) as i64;
    operation.hook(sel!(queuePriority), hook).unwrap().keep();
    let from_c: i64 = c_send!(operation, "queuePriority");
    assert_eq!([operation.queue_priority(), from_c, NSOperation::new().queue_priority()], [3, 3, 0]);
    drop(operation);
    assert_eq!(Rc::strong_count(&note), 1);
    assert!(NSOperation::new().associated(&NOTE).is_none());
}

fn a_dying_object_cannot_be_retained() {
    thread_local!(static SEEN: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });
    let hook = |this: &NSTimer, original: &dyn Fn()| {
        assert!(Weak::from(this).upgrade().is_none());
        SEEN.with_borrow_mut(|seen| seen.push(format!("{:?}", this.retain_count())));
        SEEN.with_borrow_mut(|seen| seen.push(panic_message(|| drop(this.retain()))));
        original();
    };
    let _guard = NSTimer::class().hook(sel!(invalidate), hook).unwrap();
    autoreleasepool(|| _ = timer(&Bell::new()));
    assert_eq!(SEEN.take(), ["Some(0)", "cannot retain an instance of NSTimer that is being deallocated"]);
}

fn rust_observes_its_objects() {
    let (formatter, heard) = (NSDateFormatter::new(), Rc::new(RefCell::new(Vec::new())));
    let list = heard.clone();
    let guard = formatter.observe("lenient", move |change: &Change<bool>| list.borrow_mut().push(change.new)).unwrap();
    formatter.set_lenient(true);
    let () = c_send!(formatter, "setLenient:", false);
    let shown: &Class = c_send!(formatter, "class");
    let is_kind: bool = c_send!(formatter, "isKindOfClass:", NSDateFormatter::class());
    assert!(is_kind);
    drop(guard);
    formatter.set_lenient(true);
    assert_eq!((heard.take(), shown, formatter.is_lenient()), (vec![true, false], NSDateFormatter::class(), true));
}

/// An operation observes itself until it has finished, and so has another isa.
fn a_subclass_ends_through_the_foundations_dealloc() {
    #[objc_class(superclass = NSOperation)]
    #[derive(Default)]
    struct Errand {
        runs: Rc<Cell<u32>>,
    }

    #[objc_class]
    impl Errand {
        #[objc_method]
        fn main(&self) {
            self.runs.update(|runs| runs + 1);
        }
    }

    for expected in [0, 1] {
        let errand = Errand::new();
        let (runs, weak) = (errand.runs.clone(), Id::downgrade(&errand));
        if expected == 1 {
            autoreleasepool(|| -> () { c_send!(errand, "start") });
        }
        drop(errand);
        assert_eq!((runs.get(), Rc::strong_count(&runs), weak.upgrade().is_none()), (expected, 1, true));
    }
}

fn either_pool_drains_both_languages() {
    let bell = Bell::new();
    let put_off_two = || {
        let _: Raw = c_send!(bell, "twin");
        let _: Raw = c_send!(class("NSArray"), "arrayWithObject:", bell.twin().as_ptr());
        assert_eq!(Rc::strong_count(&bell.owners), 3);
    };
    autoreleasepool(put_off_two);
    assert_eq!(Rc::strong_count(&bell.owners), 1);

    // The inner pool is left for the outer to end, as after an exception.
    let outer: Raw = c_send!(class("NSAutoreleasePool"), "new");
    let _inner: Raw = c_send!(class("NSAutoreleasePool"), "new");
    put_off_two();
    let () = c_send!(outer.unwrap(), "drain");
    assert_eq!(Rc::strong_count(&bell.owners), 1);
}

fn a_rust_object_is_never_in_its_memory() {
    type Copy = unsafe extern "C-unwind" fn(*mut AnyObject, usize, usize) -> Raw;
    let bell = Bell::new();
    // SAFETY: Foundation gives the function these types.
    let thrown = objc::catch(|| unsafe {
        std::mem::transmute::<*mut _, Copy>(libc::dlsym(libc::RTLD_DEFAULT, c"NSCopyObject".as_ptr()))(
            bell.as_ptr(),
            0,
            0,
        )
    });
    assert!(thrown.unwrap_err().to_string().contains("an instance of Bell cannot be in memory that the Foundation"));
    assert_eq!(bell.set_class(NSObject::class()).unwrap_err().kind(), ErrorKind::TypeMismatch);

    let made = ClassPair::allocate(NSObject::class(), "MadeAtRunTime").unwrap().register().unwrap();
    let object: Raw = c_send!(made, "new");
    let (object, plain) = (object.unwrap(), NSObject::new());
    assert!(object.set_class(NSObject::class()).is_err() && plain.set_class(made).is_err());
    let weak = Weak::from(object);
    let () = c_send!(object, "release");
    assert!(weak.upgrade().is_none());
}

fn notifications_timers_and_formats_take_rust_objects() {
    let (bell, nil) = (Bell::new(), 0_usize);
    let centre: Raw = c_send!(class("NSNotificationCenter"), "defaultCenter");
    let () =
        c_send!(centre.unwrap(), "addObserver:selector:name:object:", bell.as_ptr(), sel!(ring:), string("Noon"), nil);
    let () = c_send!(centre.unwrap(), "postNotificationName:object:", string("Noon"), nil);
    let () = c_send!(centre.unwrap(), "removeObserver:", bell.as_ptr());

    timer(&bell).fire();
    assert_eq!(text(c_send!(class("NSString"), "stringWithFormat:", string("<%@>"), bell.as_ptr())), "<2 rings>");
}

fn its_exceptions_reach_rust() {
    let empty: Raw = c_send!(class("NSArray"), "array");
    let thrown = objc::catch(|| autoreleasepool(|| -> Raw { c_send!(empty.unwrap(), "objectAtIndex:", 1_usize) }));
    let thrown = thrown.unwrap_err();
    assert_eq!(text(c_send!(thrown.object().unwrap(), "name")), "NSRangeException");
}

fn a_library_that_gcc_compiled_uses_rust_classes() {
    const LIBRARY: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/external_chimes.so\0");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/external/chimes.m");
    let mut gcc = Command::new("gcc");
    gcc.args([
        "-fobjc-exceptions",
        "-fconstant-string-class=NSConstantString",
        "-I/usr/include/GNUstep",
        "-shared",
        "-fPIC",
    ]);
    crate::run(gcc.args([source, "-o", LIBRARY.trim_end_matches('\0')]).env_remove("LD_PRELOAD")).unwrap();
    // SAFETY: the path is a C string, and the library only defines classes.
    assert!(!unsafe { libc::dlopen(LIBRARY.as_ptr().cast(), libc::RTLD_NOW) }.is_null());
    assert!(Class::named("Overlapping").is_err(), "its ivar would lie on a Rust field");

    let owners = autoreleasepool(|| {
        let chime: Raw = c_send!(class("Chime"), "chime");
        let chime: &Bell = chime.unwrap().downcast_ref().unwrap();
        assert_eq!(text(c_send!(chime, "play")), "2 rings, 2 notes, and caught 0 rings");
        let panic = catch_unwind(AssertUnwindSafe(|| -> () { c_send!(chime, "shatter") })).unwrap_err();
        assert_eq!((panic.downcast_ref(), chime.rings.get()), (Some(&"the bell cracked"), 3));
        chime.owners.clone()
    });
    assert_eq!(Rc::strong_count(&owners), 1);
}
