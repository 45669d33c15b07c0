//! The classes that come with GCC's runtime: `Object`, `NXConstantString`, and what its `Protocol` answers.

use std::alloc::Layout;
use std::ffi::{CStr, c_char, c_uint};

use objc_core::__abi::{self, Origin};
use objc_core::{AnyObject, Class, Imp, Sel};

use crate::c::{CSel, Object};
use crate::failure::abort;
use crate::reflection::{CProtocol, add_ivar, build_pair, define, set_isa_ivar};
use crate::roots::itself;
use crate::send::imp;

macro_rules! link_symbols {
    ($($name:ident)*) => {$(
        /// Code that uses the class refers to this, so that a link without the class fails.
        #[unsafe(no_mangle)]
        #[allow(non_upper_case_globals)]
        static $name: usize = 0;
    )*};
}

link_symbols!(__objc_class_name_Object __objc_class_name_NXConstantString __objc_class_name_Protocol);

#[repr(C)]
struct Literal {
    _isa: usize,
    text: *const c_char,
    length: c_uint,
}

/// Registers each class whose name is free.
pub(super) fn register() {
    let object = class(
        "Object",
        None,
        &[],
        &[("class", imp!(class_of, 1), c"#16@0:8"), ("isEqual:", imp!(is_same, 3), c"C24@0:8@16")],
    );
    let ivars = [(c"c_string", c"*", Layout::new::<*const c_char>()), (c"len", c"I", Layout::new::<c_uint>())];
    class(
        "NXConstantString",
        Some(object),
        &ivars,
        &[("cString", imp!(text, 1), c"r*16@0:8"), ("length", imp!(length, 1), c"I16@0:8")],
    );

    // A root compiled by GCC would count in front of a protocol, which never dies.
    let Some(protocol) = __abi::made_class("Protocol") else { return };
    add_methods(
        protocol,
        &[
            ("isEqual:", imp!(is_same_protocol, 3), c"C24@0:8@16"),
            ("retain", imp!(itself, 1), c"@16@0:8"),
            ("release", imp!(itself, 1), c"Vv16@0:8"),
            ("autorelease", imp!(itself, 1), c"@16@0:8"),
            ("retainCount", imp!(endless, 1), c"Q16@0:8"),
        ],
    );
}

type Methods<'a> = &'a [(&'static str, Imp, &'static CStr)];

fn class(
    name: &'static str,
    superclass: Option<&'static Class>,
    ivars: &[(&CStr, &CStr, Layout)],
    methods: Methods,
) -> &'static Class {
    __abi::made_class(name).unwrap_or_else(|| {
        let origin = Origin::Image { has_ivars: !ivars.is_empty(), is_for_gcc: true, is_in_library: false };
        let class = build_pair(superclass, name, 0, origin).unwrap_or_else(|| abort("out of memory"));
        if superclass.is_none() {
            set_isa_ivar(class);
        }
        add_methods(class, methods);
        // SAFETY: the class is new, and gets its ivars before it is registered.
        unsafe {
            for &(name, types, layout) in ivars {
                add_ivar(class, name, types, layout);
            }
            __abi::register_objc_class(class).unwrap_or_else(|error| abort(error));
        }
        class
    })
}

fn add_methods(class: &'static Class, methods: Methods) {
    for &(name, imp, types) in methods {
        // SAFETY: each function of this file is listed with its types, for the class whose instances it reads.
        unsafe { define(class, Sel::register(name), imp, types, false) };
    }
}

extern "C-unwind" fn class_of(this: &AnyObject) -> &'static Class {
    __abi::visible_class(this.isa())
}

extern "C-unwind" fn is_same(this: &AnyObject, _: CSel, other: Object) -> bool {
    other.is_some_and(|other| other.as_ptr() == this.as_ptr())
}

extern "C-unwind" fn is_same_protocol(this: CProtocol, _: CSel, other: CProtocol) -> bool {
    this.get() == other.get()
}

extern "C-unwind" fn endless(_: Object) -> usize {
    usize::MAX
}

extern "C-unwind" fn text(this: &Literal) -> *const c_char {
    this.text
}

extern "C-unwind" fn length(this: &Literal) -> c_uint {
    this.length
}
