//! The life of the process and its threads: forks, and what a thread leaves in its pools.

use std::cell::RefCell;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr;
use std::sync::OnceLock;

use objc_core::__abi;

use crate::failure::abort;

type Resume = Box<dyn FnOnce(bool)>;

thread_local! {
    /// What lets other threads back in, while this one forks.
    static RESUME: RefCell<ManuallyDrop<Option<Resume>>> = const { RefCell::new(ManuallyDrop::new(None)) };
}

/// Makes each `fork` wait until no other thread holds a lock of the runtime's.
pub(crate) fn watch_forks() {
    extern "C" fn prepare() {
        // The spin locks go first, since their holders may take the others.
        let (spin_locks, resume) = (crate::arc::hold_spin_locks(), __abi::prepare_to_fork());
        let resume = move |is_child| {
            drop(spin_locks);
            resume(is_child);
        };
        RESUME.with_borrow_mut(|slot| **slot = Some(Box::new(resume)));
    }

    extern "C" fn resume<const IS_CHILD: bool>() {
        if let Some(resume) = RESUME.with_borrow_mut(|slot| slot.take()) {
            resume(IS_CHILD);
        }
    }

    // SAFETY: the handlers are in an image that is never unloaded.
    unsafe { libc::pthread_atfork(Some(prepare), Some(resume::<false>), Some(resume::<true>)) };
}

/// Has this thread's pools drained by a key's destructor. Unlike a thread-local's, that does not run inside `exit`, and
/// runs again if another key's destructor has autoreleased more.
pub(crate) fn drain_at_thread_exit() {
    /// # Safety
    /// The thread is ending.
    unsafe extern "C" fn drain(_: *mut c_void) {
        // SAFETY: a key's destructor runs as the thread ends.
        unsafe { __abi::drain_thread() }
    }

    static KEY: OnceLock<libc::pthread_key_t> = OnceLock::new();
    let key = KEY.get_or_init(|| {
        let mut key = 0;
        // SAFETY: the destructor is in an image that is never unloaded.
        if unsafe { libc::pthread_key_create(&raw mut key, Some(drain)) } != 0 {
            abort("there is no thread-specific key left for autorelease pools");
        }
        key
    });
    // SAFETY: the key is never deleted, and its value is never read.
    unsafe { libc::pthread_setspecific(*key, ptr::dangling()) };
}
