//! Protocols as C passes them. Code for GCC's runtime has its own copies, and uses their addresses as objects.

use std::ffi::c_void;
use std::ptr;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use objc_core::__abi::{self, Origin};
use objc_core::{Class, Protocol};

use super::pairs::build;
use crate::c::{Object, Text};
use crate::failure::abort;

/// `Protocol *`, or any other object.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct CProtocol(Object);

impl CProtocol {
    /// The real protocol, if the object is one or stands for one.
    #[inline]
    pub(crate) fn get(self) -> Option<&'static Protocol> {
        let object = self.0?;
        object.downcast_ref().or_else(|| {
            // SAFETY: only `stand_for` gives an object this class.
            let copy = || unsafe { &*object.as_ptr().cast::<GccProtocol>() };
            (object.isa() == *COPIES).then(copy)?.real().ok()
        })
    }
}

/// The class of the copies. It is apart from `Protocol` itself, since Rust takes each instance of that for its own
/// type.
static COPIES: LazyLock<&'static Class> = LazyLock::new(|| {
    let class = build(__abi::made_class("Protocol"), "Protocol", 0, Origin::OneObject);
    // SAFETY: the class is new.
    class.inspect(|class| unsafe { __abi::mark_instances_static(class) }).unwrap_or_else(|| abort("out of memory"))
});

/// The start of a protocol as the compiler emits it.
#[repr(C)]
pub(crate) struct GccProtocol {
    /// A small number, until the protocol is loaded.
    isa: AtomicPtr<Class>,
    pub(crate) name: Text<'static>,
    /// The list of those that it adopts, and afterwards the real protocol.
    link: AtomicPtr<c_void>,
}

impl GccProtocol {
    /// The protocol that this one stands for or, before it is loaded, its list of those that it adopts.
    pub(crate) fn real(&self) -> Result<&'static Protocol, *const c_void> {
        // Relaxed: they are written as the module loads, before any of its code runs.
        let (isa, link) = (self.isa.load(Ordering::Relaxed), self.link.load(Ordering::Relaxed));
        // SAFETY: `stand_for` wrote both words, and a protocol is never freed.
        if ptr::eq(isa, *COPIES) { Ok(unsafe { &*link.cast() }) } else { Err(link) }
    }

    pub(crate) fn stand_for(&self, real: &'static Protocol) {
        // Relaxed: as in `real`.
        self.link.store(real.as_ptr().cast(), Ordering::Relaxed);
        self.isa.store(ptr::from_ref(*COPIES).cast_mut(), Ordering::Relaxed);
    }
}
