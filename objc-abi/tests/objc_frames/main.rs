//! Panics, exceptions and blocks that cross between Rust and compiled Objective-C in one process.
#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]

#[path = "../clang/mod.rs"]
mod clang;

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_void};
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::{mem, ptr};

use clang::{Clang, run};
use objc::{Block, catch, throw};
use objc_core::prelude::*;

const CLEANED_UP: i32 = 1;
const FINALLY: i32 = 2;
const CAUGHT_OBJECT: i32 = 3;
const CAUGHT_ANYTHING: i32 = 4;

type Choose = Block<(Option<Id<AnyObject>>, i32), Id<NSString>>;

#[objc_class]
#[derive(Default)]
struct Keeper {
    kept: RefCell<Option<Choose>>,
}

#[objc_class]
impl Keeper {
    #[objc_method]
    fn keep(&self, block: Choose) {
        self.kept.replace(Some(block));
    }
}

/// It is one test because it forks.
#[test]
fn both_languages_share_a_stack() {
    let Some(clang) = Clang::find("the tests of panics in Objective-C frames") else { return };
    for optimization in ["-O0", "-O2"] {
        let frames = Frames::build(&clang, optimization);
        a_panic_runs_all_but_object_handlers_and_arrives_intact(&frames);
        an_exception_from_rust_is_caught_on_both_sides(&frames);
        what_cannot_be_handled_aborts(&frames);
        rust_keeps_and_calls_a_compiled_block(&frames);
    }
}

fn a_panic_runs_all_but_object_handlers_and_arrives_intact(frames: &Frames) {
    let events = Rc::default();
    let outcome =
        catch_unwind(AssertUnwindSafe(|| catch(|| frames.run(c"guard", || resume_unwind(Box::new(7)), &events))));
    assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&7));
    assert_eq!(events.take(), [FINALLY, CAUGHT_ANYTHING, CLEANED_UP]);
    assert!(!std::thread::panicking());
}

fn an_exception_from_rust_is_caught_on_both_sides(frames: &Frames) {
    let events = Rc::default();
    let caught = catch(|| frames.run(c"guard", || throw(&Keeper::new()), &events)).unwrap_err();
    assert_eq!(events.take(), [CAUGHT_OBJECT, FINALLY, CAUGHT_ANYTHING, CLEANED_UP]);
    assert_eq!(caught.into_object().unwrap().downcast::<Keeper>().unwrap().retain_count(), Some(1));
    frames.run(c"swallow", || throw(&Keeper::new()), &events);
    assert_eq!(events.take(), [CAUGHT_ANYTHING]);
}

fn what_cannot_be_handled_aborts(frames: &Frames) {
    let swallowed = stderr_of_abort(|| frames.run(c"swallow", || resume_unwind(Box::new(7)), &Rc::default()));
    assert!(swallowed.contains("Rust panics must be rethrown"), "{swallowed}");
    let uncaught = stderr_of_abort(|| throw(&Keeper::new()));
    assert!(uncaught.contains("Rust cannot catch foreign exceptions"), "{uncaught}");
}

fn rust_keeps_and_calls_a_compiled_block(frames: &Frames) {
    let keeper = Keeper::new();
    let [captured, other] = ["captured by the block", "passed to the block"].map(NSString::from_str);
    frames.call(c"give_block", &keeper, &captured);
    let block = keeper.kept.take().unwrap();
    assert_eq!(captured.retain_count(), Some(2));
    assert!(Id::ptr_eq(&block.call((Some(other.clone().upcast()), 6)), &other));
    assert!(catch_unwind(AssertUnwindSafe(|| block.call((None, 0)))).is_err(), "nil is not a string");
    assert!(Id::ptr_eq(&block.call((None, 6)), &captured));
    assert_eq!(catch(|| block.call((None, -20))).unwrap_err().to_string(), "captured by the block");
    drop(block);
    assert_eq!([captured.retain_count(), other.retain_count()], [Some(1); 2]);

    // Without the Foundation there is no exception to throw, and the refusal aborts.
    if cfg!(feature = "foundation") {
        let refusal = catch(|| frames.call(c"give_wrong_block", &keeper, &captured)).unwrap_err().to_string();
        assert!(refusal.contains("keep:]: argument 0 from C is not a valid"), "{refusal}");
    }
}

/// `frames.m`, loaded.
struct Frames(*mut c_void);

impl Frames {
    fn build(clang: &Clang, optimization: &str) -> Self {
        let library = format!("{}/frames{optimization}.so", env!("CARGO_TARGET_TMPDIR"));
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/objc_frames/frames.m");
        run(clang.command().args([optimization, "-fexceptions", "-shared", "-fPIC", source, "-o", &library])).unwrap();
        // SAFETY: it is our own library, and `dlerror` has a message after a failure.
        unsafe {
            let handle = libc::dlopen(CString::new(library).unwrap().as_ptr(), libc::RTLD_NOW);
            assert!(!handle.is_null(), "{:?}", CStr::from_ptr(libc::dlerror()));
            Frames(handle)
        }
    }

    fn call(&self, name: &CStr, first: &AnyObject, second: &AnyObject) {
        type Function = Option<extern "C-unwind" fn(*mut AnyObject, *mut AnyObject)>;
        // SAFETY: each function takes two objects, of the kinds that the tests pass.
        let function = unsafe { mem::transmute::<*mut c_void, Function>(libc::dlsym(self.0, name.as_ptr())) };
        function.unwrap()(first.as_ptr(), second.as_ptr());
    }

    fn run(&self, name: &CStr, body: fn(), events: &Rc<RefCell<Vec<i32>>>) {
        let events = events.clone();
        self.call(name, &Block::new(body), &Block::new(move |event: i32| events.borrow_mut().push(event)));
    }
}

fn stderr_of_abort(body: impl FnOnce()) -> String {
    let (mut reader, writer) = io::pipe().unwrap();
    let (mut text, mut status) = (String::new(), 0);
    // SAFETY: no other test is running, so the child finds no lock held.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
            libc::dup2(writer.as_raw_fd(), libc::STDERR_FILENO);
            libc::_exit(catch_unwind(AssertUnwindSafe(body)).is_err().into());
        }
        drop(writer);
        reader.read_to_string(&mut text).unwrap();
        libc::waitpid(child, ptr::from_mut(&mut status), 0);
    }
    assert!(libc::WIFSIGNALED(status) && libc::WTERMSIG(status) == libc::SIGABRT, "status {status}: {text}");
    text
}
