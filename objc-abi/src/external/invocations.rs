//! Forwarding. Rust and the Foundation each have their own `NSInvocation` and `NSMethodSignature`, which are converted
//! where one language's handler meets the other's sender.

use std::ffi::{CStr, CString, c_char};

use objc_core::__abi::{self, Family, Mutex};
use objc_core::prelude::*;
use objc_core::{Error, Imp, NSMethodSignature};

use super::adapters::{Adapted, call_adapted};
use super::class;
use crate::arc::release;
use crate::c::{CSel, Object};
use crate::failure::{OrRaise, abort, raise};
use crate::invocation::{credit, with_invocation};
use crate::machine::CallLayout;
use crate::reflection::object_addMethod_np;
use crate::send::{imp, send};
use crate::types::Types;

/// The types in one of the Foundation's signatures.
pub(super) fn types_in(signature: &AnyObject) -> Option<&'static Types> {
    class("NSMethodSignature").filter(|class| signature.is_kind_of(class))?;
    // SAFETY: Foundation gives these methods these types, and each text is an encoding.
    unsafe {
        let text = |encoding: *const c_char| CStr::from_ptr(encoding).to_bytes().to_owned();
        let count: usize = send!(signature, "numberOfArguments");
        let arguments = (0..count).flat_map(|index| text(send!(signature, "getArgumentTypeAtIndex:", index)));
        let all: Vec<_> = text(send!(signature, "methodReturnType")).into_iter().chain(arguments).collect();
        Some(Types::of(&CString::new(all).ok()?))
    }
}

fn signature_with(types: &Types) -> Object {
    // SAFETY: the method takes an encoding and returns an object.
    unsafe { send!(class("NSMethodSignature")?, "signatureWithObjCTypes:", types.text.as_ptr()) }
}

fn layout(types: &Types) -> &CallLayout {
    types.layout().unwrap_or_else(|cause| raise(__abi::type_mismatch(cause)))
}

/// # Safety
/// `adapted` takes a selector and returns an object.
pub(super) unsafe extern "C-unwind" fn method_signature(adapted: &Adapted, this: &AnyObject, selector: CSel) -> Object {
    // SAFETY: the method has these types.
    let answer: Object = unsafe { call_adapted!(adapted, this, selector) };
    let builtin = answer?.downcast_ref::<NSMethodSignature>();
    builtin.and_then(|builtin| signature_with(Types::of_signature(builtin.signature()))).or(answer)
}

/// Lends `handle` one of the Foundation's invocations as Rust's, and sets the result that this gets.
///
/// # Safety
/// `invocation` is the Foundation's, and its arguments are as its signature says.
unsafe fn as_builtin(invocation: &AnyObject, target: &AnyObject, handle: impl FnOnce(&NSInvocation)) {
    // SAFETY: Foundation gives these methods these types, and each buffer has the size of its value.
    unsafe {
        let signature: Object = send!(invocation, "methodSignature");
        let types = signature.and_then(types_in).unwrap_or_else(|| abort("an invocation has no signature"));
        let (layout, selector): (_, CSel) = (layout(types), send!(invocation, "selector"));
        let values = (2..types.argument_count()).map(|index| {
            let mut value = vec![0_u8; layout.argument_size(index)];
            let () = send!(invocation, "getArgument:atIndex:", value.as_mut_ptr(), index);
            value
        });
        let values: Vec<_> = values.collect();
        let head = [(&raw const target).cast::<u8>(), (&raw const selector).cast()];
        let arguments: Vec<_> = head.into_iter().chain(values.iter().map(|value| value.as_ptr())).collect();
        let mut result = vec![0_usize; layout.result_size().div_ceil(size_of::<usize>())];
        with_invocation(types, layout, &arguments, result.as_mut_ptr().cast(), handle);
        if !result.is_empty() {
            let () = send!(invocation, "setReturnValue:", result.as_ptr());
        }
    }
}

/// # Safety
/// `adapted` is a `forwardInvocation:`.
pub(super) unsafe extern "C-unwind" fn forward_to_rust(adapted: &Adapted, this: &AnyObject, invocation: Object) {
    let is_foundations =
        |invocation: &&AnyObject| class("NSInvocation").is_some_and(|class| invocation.is_kind_of(class));
    // SAFETY: the method takes an invocation, and C made this one.
    unsafe {
        match invocation.filter(is_foundations) {
            Some(invocation) => as_builtin(invocation, this, |builtin| {
                credit(builtin, this);
                call_adapted!(adapted, this, builtin)
            }),
            None => call_adapted!(adapted, this, invocation),
        }
    }
}

/// On an invocation that stands for a send from Rust: while the sender waits, `Some` of the error that it will get.
#[derive(Default)]
struct Waiting(Mutex<Option<Option<Error>>>);

/// `invokeWithTarget:` for such an invocation. Safe code chose the message, so it is checked as a send from Rust is.
extern "C-unwind" fn invoke_checked(invocation: &AnyObject, _: CSel, target: Object) {
    let Some(target) = target else { return };
    let invoke =
        |builtin: &NSInvocation| builtin.invoke(target).inspect_err(|error| note_failure(invocation, error)).or_raise();
    // SAFETY: only `forward` gives this method to an invocation, whose arguments it has set.
    unsafe { as_builtin(invocation, target, invoke) }
}

fn note_failure(invocation: &AnyObject, error: &Error) {
    if let Some(failure) = &mut *__abi::attachment::<Waiting>(invocation).0.lock() {
        *failure = Some(error.clone());
    }
}

/// Gives a send from Rust to a `forwardInvocation:` that expects the Foundation's invocations, if it has any.
pub(super) fn forward(target: &AnyObject, builtin: &NSInvocation) -> Option<Result<(), Error>> {
    let (types, selector) = (Types::of_signature(builtin.signature()), builtin.selector());
    // SAFETY: the method takes a signature and returns an invocation.
    let invocation: Object =
        unsafe { send!(class("NSInvocation")?, "invocationWithMethodSignature:", signature_with(types)?) };
    let (invocation, layout) = (invocation?, layout(types));
    let waiting = &__abi::attachment::<Waiting>(invocation).0;
    // SAFETY: Foundation gives these methods these types, and each buffer has the size of its value. `builtin` keeps
    // the arguments during the send, and a handler that wants them for longer retains them.
    let send = || unsafe {
        let () = send!(invocation, "setTarget:", target);
        let () = send!(invocation, "setSelector:", CSel::from(selector));
        for index in 2..types.argument_count() {
            let mut value = vec![0_u8; layout.argument_size(index)];
            __abi::read_argument(builtin, index - 2, &mut value)?;
            let () = send!(invocation, "setArgument:atIndex:", value.as_ptr(), index);
        }
        let checked: Imp = imp!(invoke_checked, 3);
        object_addMethod_np(Some(invocation), sel!(invokeWithTarget:).into(), Some(checked), c"v24@0:8@16".into());
        if __abi::family(selector) == Family::Init && builtin.signature().result().is_object() {
            crate::arc::retain(Some(target));
        }

        *waiting.lock() = Some(None);
        let outcome = crate::catch(|| -> () { send!(target, "forwardInvocation:", invocation) });
        let failure = waiting.lock().take().flatten();
        if let Err(exception) = outcome {
            return Err(failure.unwrap_or_else(|| exception.rethrow()));
        }

        // The Foundation throws if the handler has set no result, which Rust reports in its own way.
        let mut result = vec![0_u8; layout.result_size()];
        if !result.is_empty()
            && crate::catch(|| -> () { send!(invocation, "getReturnValue:", result.as_mut_ptr()) }).is_ok()
        {
            __abi::write_result(builtin, &result)?;
            if __abi::family(selector) != Family::None && builtin.signature().result().is_object() {
                release(result.as_ptr().cast::<Object>().read_unaligned());
            }
        }
        Ok(())
    };
    Some(send())
}
