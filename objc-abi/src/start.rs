//! Start-up. It runs after the constructors that collect Rust's declarations, and before those of compiled code in the
//! same program.

use objc_core::__abi;

use crate::failure::{abort, raise};

#[used]
#[unsafe(link_section = ".init_array.00201")]
pub(crate) static CONSTRUCTOR: extern "C" fn() = start;

extern "C" fn start() {
    // SAFETY: it makes just such functions.
    unsafe { __abi::set_imp_maker(crate::send::imp_for_rust_method) };
    __abi::set_thrower(raise);
    __abi::link_declarations().unwrap_or_else(|error| abort(error));
    crate::roots::complete();
    crate::blocks::register_classes();
    #[cfg(feature = "foundation")]
    crate::foundation::start();
    crate::loader::open();
}
