//! The functions through which C calls Rust's methods.

use std::ptr;
use std::sync::LazyLock;

use foldhash::HashMap;
use objc_core::__abi::Mutex;
use objc_core::__abi::{self, BoundMethod, Family};
use objc_core::{AnyObject, Class, Imp, Implementation, Sel};

use super::{erase, imp};
use crate::c::CSel;
use crate::failure::{OrRaise, abort};
use crate::machine::{capturing_imp, trampoline};
use crate::types::Types;

/// By the implementation's address, and the selector, which decides who owns the result.
static IMPS: LazyLock<Mutex<HashMap<(usize, Sel), Imp>>> = LazyLock::new(Mutex::default);

/// The questions to which Objective-C expects NO for nil, where Rust's types leave nil out.
const FALSE_OF_NIL: [&str; 8] = [
    "isEqual:",
    "isEqualToString:",
    "isKindOfClass:",
    "isMemberOfClass:",
    "isSubclassOfClass:",
    "respondsToSelector:",
    "instancesRespondToSelector:",
    "conformsToProtocol:",
];

/// Gives C another function for one of the class's own Rust methods. Rust's senders are not affected.
pub(crate) fn substitute(class: &'static Class, selector: Sel, imp: Imp) {
    let method =
        __abi::own_method(class, selector).unwrap_or_else(|| abort(format_args!("{class} lacks `{selector}`")));
    substitute_for(method.implementation(), selector, imp);
}

pub(crate) fn substitute_for(method: &'static Implementation, selector: Sel, imp: Imp) {
    IMPS.lock().insert((ptr::from_ref(method).addr(), selector), imp);
}

pub(crate) fn imp_for_rust_method(method: &'static Implementation, selector: Sel) -> Imp {
    *IMPS.lock().entry((ptr::from_ref(method).addr(), selector)).or_insert_with(|| {
        let signature = method.signature();
        // A thunk goes by `_cmd`, but a swizzler calls it under another name, and still expects to own the result.
        let gives_result = signature.result().is_object() && __abi::family(selector) == Family::Owning;
        let is_bound = (gives_result || __abi::objc_types(method).is_some()) && signature.is_callable_from_c();
        let imp = method.imp().filter(|_| !is_bound).unwrap_or_else(|| bind(method, selector));
        let takes_pointer = matches!(signature.parameters(), [only] if only.is_object() || only.is::<Sel>());
        if !(takes_pointer && signature.result().is::<bool>() && FALSE_OF_NIL.contains(&selector.name())) {
            return crate::upcalls::adapt(method, selector, imp);
        }
        let question = Box::into_raw(Box::new((imp, CSel::from(selector))));
        trampoline(question.cast(), imp!(ask_unless_nil, 3) as *const _, false)
    })
}

/// An IMP that knows its method and selector, as a closure with captures or a chain of hooks needs.
fn bind(method: &'static Implementation, selector: Sel) -> Imp {
    let Some(entry) = __abi::bound_entry(method) else {
        return bind_by_encoding(method, selector).unwrap_or(erase(refuse as *const ()));
    };
    let bound = Box::into_raw(Box::new(BoundMethod { method, selector }));
    trampoline(bound.cast(), entry, Types::of_signature(method.signature()).returns_in_memory())
}

/// The same for the hooks around an Objective-C method whose types Rust lacks, such as an observed setter of a struct.
fn bind_by_encoding(hooks: &'static Implementation, selector: Sel) -> Option<Imp> {
    let types = Types::of_signature(hooks.signature());
    let layout = types.layout().ok().filter(|_| __abi::is_only_encoding(hooks.signature()))?;
    // SAFETY: the IMP hands over the bytes of a message of this layout, which the method under the hooks has too. The
    // signature is only an encoding.
    let run = move |arguments: &[*const u8], result| unsafe {
        let call = |imp| layout.call(imp, arguments, result);
        __abi::run_hooks_for_c(hooks, *arguments[0].cast::<&AnyObject>(), selector, &call).or_raise();
    };
    Some(capturing_imp(layout, Box::leak(Box::new(run))))
}

/// It takes nothing, since the caller's idea of the registers is unknown.
extern "C-unwind" fn refuse() {
    abort("a Rust method was called from C, which lacks some of its types")
}

/// # Safety
/// `this` is a live object, and the IMP takes it, the selector and `about`.
unsafe extern "C-unwind" fn ask_unless_nil(question: &(Imp, CSel), this: *mut AnyObject, about: *const ()) -> bool {
    type Question = unsafe extern "C-unwind" fn(*mut AnyObject, CSel, *const ()) -> bool;
    // SAFETY: the method has these types.
    !about.is_null() && unsafe { std::mem::transmute::<Imp, Question>(question.0)(this, question.1, about) }
}
