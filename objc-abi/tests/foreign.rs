//! Rust declarations of a class that C made, with `#[objc_class(unsafe(foreign))]`.
#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]

use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::sync::Once;

use objc as _;
use objc_core::prelude::*;
use objc_core::{ErrorKind, Tag};

type Object = *mut c_void;

unsafe extern "C-unwind" {
    fn objc_allocateClassPair(superclass: Object, name: *const c_char, extra: usize) -> Object;
    fn class_addIvar(class: Object, name: *const c_char, size: usize, log2_align: u8, types: *const c_char) -> bool;
    fn class_addMethod(class: Object, selector: *const c_void, imp: *const (), types: *const c_char) -> bool;
    fn sel_registerName(name: *const c_char) -> *const c_void;
    fn object_getClass(object: Object) -> Object;
    fn objc_registerClassPair(class: Object);
}

/// Makes `Square` and `Dot`, whose one ivar follows the isa.
fn load() {
    /// # Safety
    /// `this` is an instance of the class that the test builds.
    unsafe extern "C" fn area(this: *mut [f64; 2], _: *const c_void) -> f64 {
        // SAFETY: the receiver has the ivar.
        unsafe { (*this)[1].powi(2) }
    }
    /// # Safety
    /// `this` is an instance of the class that the test builds.
    unsafe extern "C" fn set_side(this: *mut [f64; 2], _: *const c_void, side: f64) {
        // SAFETY: the receiver has the ivar.
        unsafe { (*this)[1] = side }
    }
    extern "C" fn corners(_: Object, _: *const c_void) -> i32 {
        4
    }

    static LOADED: Once = Once::new();
    // SAFETY: each function has the types of its encoding.
    LOADED.call_once(|| unsafe {
        for name in [c"Square", c"Dot"] {
            let class = objc_allocateClassPair(NSObject::class().as_ptr().cast(), name.as_ptr(), 0);
            assert!(class_addIvar(class, c"sides".as_ptr(), 32, 3, c"[4d]".as_ptr()));
            for (class, selector, imp, types) in [
                (class, c"area", area as *const (), c"d@:"),
                (class, c"setSide:", set_side as *const (), c"v@:d"),
                (class, c"undeclared", corners as *const (), c"i@:"),
                (class, c"misdeclared", corners as *const (), c"i@:"),
                (class, c"risky", corners as *const (), c"i@:"),
                (object_getClass(class), c"corners", corners as *const (), c"i@:"),
            ] {
                assert!(class_addMethod(class, sel_registerName(selector.as_ptr()), imp, types.as_ptr()));
            }
            objc_registerClassPair(class);
        }
    });
}

#[objc_class(unsafe(foreign), reserved = 5 * size_of::<f64>())]
struct Square;

#[objc_class(unsafe(foreign))]
impl Square {
    #[objc_method]
    fn area(&self) -> f64;

    #[objc_method]
    fn set_side(&self, side: f64);

    #[objc_method]
    fn corners() -> i32;

    #[objc_method]
    fn misdeclared(&self) -> f64;

    #[objc_method]
    unsafe fn risky(&self) -> i32;

    #[objc_method]
    fn half(&self) -> f64 {
        self.area() / 2.0
    }
}

#[objc_class(superclass = Square)]
#[derive(Default)]
struct Frame {
    hole: Cell<f64>,
}

#[objc_class]
impl Frame {
    #[objc_method]
    #[objc_override]
    fn area(&self) -> f64 {
        msg_send![super(self), area] - self.hole.get()
    }
}

#[objc_class(unsafe(foreign), thread_safe, name = "Dot")]
struct TooTight;

#[objc_class(superclass = TooTight)]
#[derive(Default)]
struct Overlapping {
    _field: u64,
}

#[test]
fn declared_methods_are_safe_to_send() {
    load();
    let square = Square::new();
    square.set_side(3.0);
    let erased: &AnyObject = &square;
    assert_eq!([square.area(), msg_send![square, area], msg_send![erased, area], square.half()], [9.0, 9.0, 9.0, 4.5]);
    assert_eq!(Square::corners(), 4);
    assert!(erased.downcast_ref::<Square>().is_some() && NSObject::new().downcast::<Square>().is_err());
}

#[test]
fn a_rust_subclass_keeps_its_fields_after_the_reserved_room() {
    load();
    let frame = Frame::new();
    frame.hole.set(6.0);
    frame.set_side(4.0);
    assert_eq!((frame.hole.get(), frame.area(), frame.half()), (6.0, 10.0, 5.0));
}

#[test]
fn other_methods_are_refused() {
    load();
    let square = Square::new();
    let undeclared: Result<i32, _> = try_msg_send![square, undeclared];
    let risky: Result<i32, _> = try_msg_send![square, risky];
    assert_eq!([undeclared, risky].map(|sent| sent.unwrap_err().kind()), [ErrorKind::UnsafeMethod; 2]);
    assert_eq!(try_msg_send![square, misdeclared].unwrap_err().kind(), ErrorKind::TypeMismatch);
    // SAFETY: it asks nothing of its caller.
    assert_eq!(unsafe { square.risky() }, 4);
}

#[test]
fn too_little_room_is_an_error_and_so_is_a_tag() {
    load();
    let error = Class::named("Overlapping").unwrap_err().to_string();
    assert!(error.contains("reserved"), "{error}");
    assert_eq!(Tag::<TooTight>::register(2).unwrap_err().kind(), ErrorKind::Unsupported);
}
