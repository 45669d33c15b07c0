//! The threads, mutexes and conditions of GCC's `<objc/thr.h>`, over POSIX threads.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize, Ordering};
use std::{mem, ptr};

use objc_core::__abi::Mutex;
use objc_core::Imp;

use crate::c::{CSel, Object};
use crate::send::objc_msg_lookup;

const FAILED: c_int = -1;

// The `libc` crate declares these as functions that never unwind, but a thread ends by unwinding.
unsafe extern "C-unwind" {
    fn pthread_exit(result: *mut c_void) -> !;
    fn pthread_create(
        thread: *mut libc::pthread_t,
        attributes: *const c_void,
        start: unsafe extern "C-unwind" fn(*mut Start) -> *mut c_void,
        argument: *mut Start,
    ) -> c_int;
}

type Callback = Option<extern "C-unwind" fn()>;

static CALLBACK: Mutex<Callback> = Mutex::new(None);
static HAS_THREADS: AtomicBool = AtomicBool::new(false);

#[unsafe(no_mangle)]
#[allow(non_upper_case_globals)]
static __objc_thread_exit_status: AtomicI32 = AtomicI32::new(0);

thread_local! {
    static DATA: Cell<*mut c_void> = const { Cell::new(ptr::null_mut()) };
}

/// Sets the function that the first detached thread calls as it starts.
#[unsafe(no_mangle)]
extern "C" fn objc_set_thread_callback(callback: Callback) -> Callback {
    mem::replace(&mut CALLBACK.lock(), callback)
}

#[unsafe(no_mangle)]
extern "C" fn __objc_init_thread_system() -> c_int {
    0
}

#[repr(C)]
struct Start(Object, CSel, Object);

/// # Safety
/// The receiver's method takes one object.
#[unsafe(no_mangle)]
unsafe extern "C" fn objc_thread_detach(selector: CSel, receiver: Object, argument: Object) -> usize {
    /// # Safety
    /// `start` is a box that `objc_thread_detach` has given up.
    unsafe extern "C-unwind" fn run(start: *mut Start) -> *mut c_void {
        type Method = unsafe extern "C-unwind" fn(Object, CSel, Object);
        // SAFETY: the box is this thread's.
        let Start(receiver, selector, argument) = *unsafe { Box::from_raw(start) };
        // Relaxed: the flag only picks one thread.
        let callback = (!HAS_THREADS.swap(true, Ordering::Relaxed)).then(|| *CALLBACK.lock());
        callback.flatten().inspect(|callback| callback());
        // SAFETY: the method takes one object.
        unsafe { mem::transmute::<Imp, Method>(objc_msg_lookup(receiver, selector))(receiver, selector, argument) };
        __objc_thread_exit_status.as_ptr().cast()
    }

    let (mut thread, start) = (0, Box::into_raw(Box::new(Start(receiver, selector, argument))));
    // SAFETY: the box goes to the new thread or, if there is none, is dropped here.
    unsafe {
        if pthread_create(&raw mut thread, ptr::null(), run, start) != 0 {
            drop(Box::from_raw(start));
            return 0;
        }
        libc::pthread_detach(thread);
    }
    thread as usize
}

/// # Safety
/// The frames of this thread may be unwound.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objc_thread_exit() -> c_int {
    // SAFETY: the caller's frames may be unwound, and this one has nothing to drop.
    unsafe { pthread_exit(__objc_thread_exit_status.as_ptr().cast()) }
}

#[unsafe(no_mangle)]
extern "C" fn objc_thread_id() -> usize {
    // SAFETY: it has no preconditions.
    unsafe { libc::pthread_self() as usize }
}

#[unsafe(no_mangle)]
extern "C" fn objc_thread_yield() {
    std::thread::yield_now();
}

/// The thread's policy and priority.
fn scheduling() -> Option<(c_int, libc::sched_param)> {
    // SAFETY: zeros are a valid `sched_param`, and this thread is running.
    unsafe {
        let (mut policy, mut parameters) = (0, mem::zeroed());
        let status = libc::pthread_getschedparam(libc::pthread_self(), &raw mut policy, &raw mut parameters);
        (status == 0).then_some((policy, parameters))
    }
}

#[unsafe(no_mangle)]
extern "C" fn objc_thread_get_priority() -> c_int {
    scheduling().map_or(FAILED, |(_, parameters)| parameters.sched_priority)
}

/// Sets the nearest priority that the thread's policy has.
#[unsafe(no_mangle)]
extern "C" fn objc_thread_set_priority(priority: c_int) -> c_int {
    let Some((policy, mut parameters)) = scheduling() else { return FAILED };
    // SAFETY: the functions take any policy, and this thread is running.
    unsafe {
        parameters.sched_priority =
            priority.max(libc::sched_get_priority_min(policy)).min(libc::sched_get_priority_max(policy));
        if libc::pthread_setschedparam(libc::pthread_self(), policy, &raw const parameters) == 0 { 0 } else { FAILED }
    }
}

#[unsafe(no_mangle)]
extern "C" fn objc_thread_set_data(data: *mut c_void) -> c_int {
    DATA.set(data);
    0
}

#[unsafe(no_mangle)]
extern "C" fn objc_thread_get_data() -> *mut c_void {
    DATA.get()
}

/// Tells of a thread that was started in another way, after which the callback is no longer due.
#[unsafe(no_mangle)]
extern "C" fn objc_thread_add() {
    // Relaxed: the flag only picks one thread.
    HAS_THREADS.store(true, Ordering::Relaxed);
}

/// The runtime keeps no count of threads.
#[unsafe(no_mangle)]
extern "C" fn objc_thread_remove() {}

/// `struct objc_mutex`, which is recursive. Programs read its first two fields.
///
/// Each access to those is relaxed: only the holder writes them, and `lock` orders one holder after another.
#[repr(C)]
struct RecursiveMutex {
    owner: AtomicUsize,
    depth: AtomicI32,
    lock: *mut libc::pthread_mutex_t,
}

impl RecursiveMutex {
    fn is_held(&self) -> bool {
        self.owner.load(Ordering::Relaxed) == objc_thread_id()
    }

    fn set_holder(&self, owner: usize, depth: c_int) -> c_int {
        self.owner.store(owner, Ordering::Relaxed);
        self.depth.store(depth, Ordering::Relaxed);
        depth
    }

    fn depth(&self) -> c_int {
        self.depth.load(Ordering::Relaxed)
    }

    /// Returns how often this thread now holds it.
    fn enter(&self, lock: unsafe extern "C" fn(*mut libc::pthread_mutex_t) -> c_int) -> c_int {
        // SAFETY: the lock lives as long as `self`.
        let is_held = self.is_held() || unsafe { lock(self.lock) } == 0;
        if is_held { self.set_holder(objc_thread_id(), self.depth() + 1) } else { FAILED }
    }
}

#[unsafe(no_mangle)]
extern "C" fn objc_mutex_allocate() -> Box<RecursiveMutex> {
    let lock = Box::into_raw(Box::new(libc::PTHREAD_MUTEX_INITIALIZER));
    Box::new(RecursiveMutex { owner: AtomicUsize::new(0), depth: AtomicI32::new(0), lock })
}

/// Waits for the mutex, and returns how often this thread then held it.
///
/// # Safety
/// It came from `objc_mutex_allocate`, and nothing waits for it or uses it again.
#[unsafe(no_mangle)]
unsafe extern "C" fn objc_mutex_deallocate(mutex: *mut RecursiveMutex) -> c_int {
    // SAFETY: both boxes came from `objc_mutex_allocate`, and once this thread holds the lock no other uses them.
    unsafe {
        let depth = objc_mutex_lock(mutex.as_ref());
        if depth != FAILED {
            let lock = Box::from_raw(mutex).lock;
            libc::pthread_mutex_unlock(lock);
            drop(Box::from_raw(lock));
        }
        depth
    }
}

#[unsafe(no_mangle)]
extern "C" fn objc_mutex_lock(mutex: Option<&RecursiveMutex>) -> c_int {
    mutex.map_or(FAILED, |mutex| mutex.enter(libc::pthread_mutex_lock))
}

#[unsafe(no_mangle)]
extern "C" fn objc_mutex_trylock(mutex: Option<&RecursiveMutex>) -> c_int {
    mutex.map_or(FAILED, |mutex| mutex.enter(libc::pthread_mutex_trylock))
}

/// Returns how often this thread still holds it.
#[unsafe(no_mangle)]
extern "C" fn objc_mutex_unlock(mutex: Option<&RecursiveMutex>) -> c_int {
    let Some(mutex) = mutex.filter(|mutex| mutex.is_held()) else { return FAILED };
    if mutex.depth() > 1 {
        return mutex.set_holder(objc_thread_id(), mutex.depth() - 1);
    }
    mutex.set_holder(0, 0);
    // SAFETY: this thread holds the lock.
    unsafe { libc::pthread_mutex_unlock(mutex.lock) }
}

/// `struct objc_condition`.
#[repr(C)]
struct Condition(*mut libc::pthread_cond_t);

#[unsafe(no_mangle)]
extern "C" fn objc_condition_allocate() -> Box<Condition> {
    Box::new(Condition(Box::into_raw(Box::new(libc::PTHREAD_COND_INITIALIZER))))
}

/// Wakes whoever waits.
///
/// # Safety
/// It came from `objc_condition_allocate`, and is not used again.
#[unsafe(no_mangle)]
unsafe extern "C" fn objc_condition_deallocate(condition: *mut Condition) -> c_int {
    // SAFETY: both boxes came from `objc_condition_allocate`, and destroying the inner waits for those it has woken.
    unsafe {
        let status = objc_condition_broadcast(condition.as_ref());
        if status == 0 {
            let inner = Box::from_raw(condition).0;
            libc::pthread_cond_destroy(inner);
            drop(Box::from_raw(inner));
        }
        status
    }
}

/// It fails unless this thread holds the mutex exactly once.
#[unsafe(no_mangle)]
extern "C" fn objc_condition_wait(condition: Option<&Condition>, mutex: Option<&RecursiveMutex>) -> c_int {
    let mutex = mutex.filter(|mutex| mutex.is_held() && mutex.depth() == 1);
    let Some((&Condition(condition), mutex)) = condition.zip(mutex) else { return FAILED };
    mutex.set_holder(0, 0);
    // SAFETY: this thread holds the lock.
    unsafe { libc::pthread_cond_wait(condition, mutex.lock) };
    mutex.set_holder(objc_thread_id(), 1);
    0
}

#[unsafe(no_mangle)]
extern "C" fn objc_condition_signal(condition: Option<&Condition>) -> c_int {
    // SAFETY: the inner lives as long as the outer.
    condition.map_or(FAILED, |condition| unsafe { libc::pthread_cond_signal(condition.0) })
}

#[unsafe(no_mangle)]
extern "C" fn objc_condition_broadcast(condition: Option<&Condition>) -> c_int {
    // SAFETY: the inner lives as long as the outer.
    condition.map_or(FAILED, |condition| unsafe { libc::pthread_cond_broadcast(condition.0) })
}
