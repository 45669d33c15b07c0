//! Messages from Objective-C code: `objc_msgSend` probes the class's cache in assembly, and the rest is here.

#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
mod arch;
mod forward;
mod rust_methods;

pub(crate) use arch::detect_vector_width;
pub(crate) use forward::{does_not_recognize, forwarding_stub};
pub(crate) use rust_methods::{imp_for_rust_method, substitute, substitute_for};

use objc_core::{__abi, AnyObject, Class, Imp, Sel};

use crate::c::{CSel, Object};
use crate::failure::{OrRaise, abort};
use crate::upcalls::MethodRecord;

/// A function of so many parameters as an IMP. One that ignores its later arguments may leave them out.
macro_rules! imp {
    ($function:path, 1) => { $crate::send::imp!($function, [_]) };
    ($function:path, 3) => { $crate::send::imp!($function, [_, _, _]) };
    ($function:path, 4) => { $crate::send::imp!($function, [_, _, _, _]) };
    ($function:path, [$($parameter:tt),*]) => {
        $crate::send::erase(($function as unsafe extern "C-unwind" fn($($parameter),*) -> _) as *const ())
    };
}

/// Sends a message as C does, trusting the types of the arguments and of the result. Use it in an `unsafe` block.
macro_rules! send {
    (@inferred $argument:expr) => { _ };
    ($receiver:expr, $selector:literal $(, $argument:expr)*) => {{
        let (receiver, selector): (&objc_core::AnyObject, $crate::c::CSel) = ($receiver, objc_core::sel!($selector).into());
        let imp = $crate::send::imp_for(receiver, selector);
        std::mem::transmute::<
            objc_core::Imp,
            unsafe extern "C-unwind" fn(*mut objc_core::AnyObject, $crate::c::CSel $(, $crate::send::send!(@inferred $argument))*) -> _,
        >(imp)(receiver.as_ptr(), selector $(, $argument)*)
    }};
}

pub(crate) use {imp, send};

pub(crate) fn erase(function: *const ()) -> Imp {
    // SAFETY: it is a function, and calling an `Imp` is unsafe.
    unsafe { std::mem::transmute::<*const (), Imp>(function) }
}

/// The first two arguments of a call in progress, which the function that finds its IMP may change.
#[repr(C)]
struct Head<Receiver = &'static AnyObject, Selector = CSel> {
    receiver: Receiver,
    selector: Selector,
}

#[repr(C)]
pub(crate) struct Super {
    receiver: Object,
    class: &'static Class,
}

#[inline]
pub(crate) fn class_of(object: &AnyObject) -> &'static Class {
    __abi::class_of(object)
        .unwrap_or_else(|| abort(format_args!("no class has the tag of the small object {object:p}")))
}

/// The method that instances run, once the class is initialised and its resolver has been asked.
#[inline]
pub(crate) fn find(class: &'static Class, selector: Sel) -> Option<Imp> {
    __abi::cached_imp(class, selector).or_else(|| __abi::find_imp(class, selector).or_raise())
}

/// The same, as a function that C may keep.
pub(crate) fn find_lasting(class: &'static Class, selector: Sel) -> Option<Imp> {
    __abi::lasting_imp(class, selector).or_raise()
}

/// What to call for a message, which may forward it.
#[inline]
pub(crate) fn imp_for(receiver: &AnyObject, selector: CSel) -> Imp {
    let found = selector.get().and_then(|selector| find_for(receiver, selector));
    found.unwrap_or_else(|| forward::for_lookup(receiver, selector))
}

/// Looks again if the receiver has left its class meanwhile, since that may have been disposed of and emptied.
#[inline]
fn find_for(receiver: &AnyObject, selector: Sel) -> Option<Imp> {
    loop {
        let class = class_of(receiver);
        let found = find(class, selector);
        if class_of(receiver) == class {
            return found;
        }
    }
}

#[inline]
fn imp_from(class: &'static Class, receiver: &AnyObject, selector: CSel) -> Imp {
    let found = selector.get().and_then(|selector| find(class, selector));
    found.unwrap_or_else(|| forward::for_lookup(receiver, selector))
}

extern "C-unwind" fn resolve_miss<const IN_MEMORY: bool>(head: &mut Head) -> Imp {
    let found = head.selector.get().and_then(|selector| find_for(head.receiver, selector));
    found.unwrap_or_else(|| forward::resolve::<IN_MEMORY>(head))
}

/// An IMP that runs what the receiver's root class has for the message.
pub(crate) const ROOTS_METHOD: Imp = arch::to_root;

extern "C-unwind" fn resolve_in_root(head: &mut Head) -> Imp {
    let own = class_of(head.receiver);
    let side = std::iter::successors(Some(own), |class| {
        class.superclass().filter(|above| above.is_metaclass() == own.is_metaclass())
    });
    imp_from(side.last().unwrap_or(own), head.receiver, head.selector)
}

extern "C-unwind" fn resolve_super(head: &mut Head<*const Super>) -> Imp {
    // SAFETY: `objc_msgSendSuper` takes one. The callee takes the receiver in its place.
    let (imp, receiver) = unsafe { (objc_msg_lookup_super(&*head.receiver, head.selector), (*head.receiver).receiver) };
    head.receiver = receiver.map_or(std::ptr::null(), |receiver| receiver.as_ptr().cast());
    imp
}

extern "C-unwind" fn resolve_method(head: &mut Head<Object, *const MethodRecord>) -> Imp {
    // SAFETY: `method_invoke` takes one. The callee takes the selector in its place.
    let method = unsafe { &*head.selector };
    head.selector = __abi::selector_to_c(method.selector).cast();
    method.imp().filter(|_| head.receiver.is_some()).unwrap_or(arch::answer_nil)
}

/// On x86-64, the exported function probes the cache in assembly first.
#[cfg_attr(not(target_arch = "x86_64"), unsafe(no_mangle))]
pub(crate) extern "C-unwind" fn objc_msg_lookup(receiver: Object, selector: CSel) -> Imp {
    receiver.map_or(arch::answer_nil, |receiver| imp_for(receiver, selector))
}

#[unsafe(no_mangle)]
pub(crate) extern "C-unwind" fn objc_msg_lookup2(receiver: &mut Object, selector: CSel) -> Imp {
    let Some(object) = *receiver else { return arch::answer_nil };
    let mut head = Head { receiver: object, selector };
    let imp = resolve_miss::<false>(&mut head);
    *receiver = Some(head.receiver);
    imp
}

#[unsafe(no_mangle)]
pub(crate) extern "C-unwind" fn objc_msg_lookup_super(target: &Super, selector: CSel) -> Imp {
    #[inline(never)]
    extern "C-unwind" fn search(target: &Super, selector: CSel) -> Imp {
        target.receiver.map_or(arch::answer_nil, |receiver| imp_from(target.class, receiver, selector))
    }
    // Apart, so that a warm lookup needs no frame.
    let cached = target.receiver.and(selector.get()).and_then(|selector| __abi::cached_imp(target.class, selector));
    cached.unwrap_or_else(|| search(target, selector))
}

/// What a direct class method calls while its class is not known to be initialised.
#[unsafe(no_mangle)]
extern "C-unwind" fn objc_send_initialize(object: Object) {
    if let Some(object) = object {
        __abi::initialize(class_of(object)).or_raise();
    }
}
