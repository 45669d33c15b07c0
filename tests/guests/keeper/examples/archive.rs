//! A static library with C's `main` in it, for `.ci/guests` to link.

#[no_mangle]
extern "C" fn main() -> std::ffi::c_int {
    guest_keeper::check_what_was_linked();
    0
}
