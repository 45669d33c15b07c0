//! Objects in memory that is not the runtime's, such as a stack frame.
//!
//! They have no header. Each gets a hidden subclass that says so, and so nothing touches the memory in front of it.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::OnceLock;
use std::{mem, ptr};

use objc_core::__abi::{self, Origin};
use objc_core::{AnyObject, Class};

use super::pairs::build;
use crate::c::{MaybeClass, Object};
use crate::failure::{abort, warn};

/// On a class: its subclass for instances without a header.
#[derive(Default)]
struct Headerless(OnceLock<&'static Class>);

/// Whether the memory has had no class so far. On the stack it may not even have been cleared, so it is not read there.
///
/// # Safety
/// `memory` is an object, or a word of memory that is zero or on this thread's stack.
pub(super) unsafe fn is_raw(memory: *mut AnyObject) -> bool {
    thread_local! {
        static STACK: OnceCell<Range<usize>> = const { OnceCell::new() };
    }
    // SAFETY: what is not on the stack starts with zero or an isa.
    STACK.with(|stack| stack.get_or_init(stack_of_thread).contains(&memory.addr()))
        || unsafe { memory.cast::<usize>().read() == 0 }
}

fn stack_of_thread() -> Range<usize> {
    // SAFETY: the attributes are read and destroyed only once they have been filled.
    unsafe {
        let (mut attributes, mut start, mut size) = (mem::zeroed(), ptr::null_mut(), 0);
        if libc::pthread_getattr_np(libc::pthread_self(), &raw mut attributes) == 0 {
            libc::pthread_attr_getstack(&raw const attributes, &raw mut start, &raw mut size);
            libc::pthread_attr_destroy(&raw mut attributes);
        }
        start.addr()..start.addr() + size
    }
}

/// Makes the memory an instance of `class`, unless that has Rust fields.
///
/// # Safety
/// `memory` is aligned and writable, and has what the methods of `class` expect.
pub(super) unsafe fn set_class(memory: *mut AnyObject, class: &'static Class) -> Option<()> {
    if !__abi::starts_as_zeros(class) {
        warn(format_args!("an instance of {class} cannot be made in memory that is not the runtime's"));
        return None;
    }
    let new = || build(Some(class), class.name(), 0, Origin::OtherMemory).unwrap_or_else(|| abort("out of memory"));
    // SAFETY: the first word is the caller's to give.
    unsafe { memory.cast::<&Class>().write(__abi::attachment::<Headerless>(class).0.get_or_init(new)) };
    Some(())
}

/// # Safety
/// `memory` is null, or is zeroed, aligned and as large as an instance of `class`.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objc_constructInstance(class: MaybeClass, memory: Object) -> Object {
    // SAFETY: the memory fits the class, and is zeroed.
    unsafe {
        set_class(memory?.as_ptr(), class?)?;
        __abi::construct_in_place(memory?);
    }
    memory
}

/// # Safety
/// The object gets no more messages.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objc_destructInstance(object: Object) -> Object {
    let can_die = |object: &&AnyObject| object.retain_count().is_some() || __abi::is_in_other_memory(object);
    if let Some(object) = object.filter(can_die) {
        // SAFETY: an object that can die is no tagged pointer, and this one gets no more messages.
        unsafe { __abi::destruct_in_place(object) };
    }
    object
}
