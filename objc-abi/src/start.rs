//! Start-up. It runs after the constructors that collect Rust's declarations, and before any of the program's own.

use objc_core::__abi::{self, Libobjc};

use crate::failure::{abort, raise};
use crate::send::imp_for_rust_method;
use crate::{external, images, process};

#[used]
#[unsafe(link_section = ".init_array.00091")]
pub(crate) static CONSTRUCTOR: extern "C" fn() = start;

extern "C" fn start() {
    if external::is_second_copy() {
        return;
    }
    images::pin(CONSTRUCTOR as usize);
    crate::send::detect_vector_width();
    let catch = |body: &mut dyn FnMut()| _ = crate::catch(body);
    let libobjc = Libobjc {
        throw: raise,
        catch,
        imp_for_rust_method,
        imp_for_rust_sender: crate::bridge::imp_for_rust_sender,
        drain_at_thread_exit: process::drain_at_thread_exit,
        advance_cache_version: crate::reflection::advance_cache_version,
        require_methods: crate::reflection::require_methods,
    };
    // SAFETY: each function that the two `imp_for` functions make runs its method, with that one's C types.
    unsafe { libobjc.connect() };
    process::watch_forks();
    external::look_ahead();
    __abi::link_declarations().unwrap_or_else(|error| abort(error));
    crate::blocks::register_classes();
    if !__abi::is_foundation_awaited() {
        start_builtins();
    }
    crate::loader::open();
}

/// Gives the built-in classes what they lack for C.
pub(crate) fn start_builtins() {
    crate::roots::complete();
    #[cfg(feature = "foundation")]
    crate::foundation::start();
}
