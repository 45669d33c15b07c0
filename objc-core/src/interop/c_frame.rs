//! A call from C whose types no Rust code knows, on its way through the hooks that observe a setter.

use crate::error::Error;
use crate::marshal::{Boxed, Value};
use crate::method::{Frame, Imp, Implementation, Signature};
use crate::object::AnyObject;
use crate::selector::Sel;

/// Its arguments and result stay with the caller.
struct CFrame<'a> {
    signature: &'static Signature,
    call: &'a dyn Fn(Imp),
}

/// Whether the signature came from an encoding that Rust has no types for.
pub fn is_only_encoding(signature: &Signature) -> bool {
    signature.is_only_encoding()
}

/// Runs `hooks`, and then has `call` call the function under them.
///
/// # Safety
/// `hooks` is the receiver's method for `selector`, and its signature is only an encoding, so that no hook looks at the
/// arguments.
pub unsafe fn run_hooks_for_c(
    hooks: &Implementation,
    receiver: &AnyObject,
    selector: Sel,
    call: &dyn Fn(Imp),
) -> Result<(), Error> {
    CFrame { signature: hooks.signature(), call }.call(hooks, receiver, selector)
}

impl Frame for CFrame<'_> {
    fn signature(&self) -> &'static Signature {
        self.signature
    }

    fn call(&mut self, method: &Implementation, receiver: &AnyObject, selector: Sel) -> Result<(), Error> {
        match (method.interceptor(), method.imp()) {
            (Some(interceptor), _) => interceptor.intercept(receiver, self),
            (None, Some(imp)) => {
                (self.call)(imp);
                Ok(())
            }
            (None, None) => Err(crate::dispatch::forward::unrecognized(receiver, selector.name())),
        }
    }

    fn argument_values(&self) -> Vec<Option<Value>> {
        vec![None; self.signature.parameters().len()]
    }

    fn result_value(&self) -> Option<Value> {
        None
    }

    unsafe fn hold_arguments(&mut self) -> Vec<Box<dyn Boxed>> {
        Vec::new()
    }

    fn set_result(&mut self, _: &mut dyn Boxed) -> bool {
        false
    }
}
