//! Keeping a shared library loaded.

use std::ffi::c_void;
use std::ptr;

/// Keeps the image that holds `address` loaded for good, since the runtime points into it. Returns its handle, which is
/// null for the executable.
#[cfg(unix)]
pub fn pin(address: usize) -> *mut c_void {
    // SAFETY: zeros are a valid `Dl_info`, `dladdr` takes any address, and it gives null or the path of a loaded image.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(ptr::without_provenance(address), &raw mut found) == 0 {
            return ptr::null_mut();
        }
        let handle = libc::dlopen(found.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE);
        // The executable cannot be opened by its path, which is no error of the program's.
        libc::dlerror();
        handle
    }
}

/// Keeps the image that holds `address` loaded for good, since the runtime points into it. Returns its handle.
#[cfg(windows)]
pub fn pin(address: usize) -> *mut c_void {
    const PIN: u32 = 1;
    const FROM_ADDRESS: u32 = 4;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, name: *const u16, module: *mut *mut c_void) -> i32;
    }
    let mut module = ptr::null_mut();
    // SAFETY: with `FROM_ADDRESS` the name is any address, which is not read.
    unsafe { GetModuleHandleExW(PIN | FROM_ADDRESS, ptr::without_provenance(address), &raw mut module) };
    module
}
