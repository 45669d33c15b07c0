//! Rust methods that only share a name with one of an external Foundation's root.
//!
//! Such a root has hundreds of methods, among them `compare:`, `write:` and `zone`. A Rust class that knows nothing of
//! them may use a name with other types. That is no override: the Foundation goes on getting its own method.

use std::ffi::CStr;
use std::sync::OnceLock;

use crate::hash::HashMap;
use crate::method::{Implementation, Refusal};
use crate::object::Class;
use crate::registry::Runtime;
use crate::selector::Sel;

/// The roots' methods that Rust knows nothing of: their encodings, and whether each is a class method.
static UNDECLARED: OnceLock<HashMap<Sel, Vec<(&'static CStr, bool)>>> = OnceLock::new();

pub(super) fn note_roots(runtime: &mut Runtime, roots: impl Iterator<Item = &'static Class>) {
    let mut undeclared = HashMap::<_, Vec<_>>::default();
    for owner in roots.flat_map(|root| [root, root.isa()]) {
        for (selector, entry) in &runtime.tables(owner).methods {
            let body = entry.body.filter(|body| matches!(body.refusal(), Some(Refusal::Undeclared)));
            // A struct result may move the selector to another register, and it is by that that senders are told apart.
            if let Some(types) =
                body.and_then(|body| body.objc_types()).filter(|types| !types.to_bytes().starts_with(b"{"))
            {
                undeclared.entry(*selector).or_default().push((types, owner.is_metaclass()));
            }
        }
    }
    UNDECLARED.get_or_init(|| undeclared);
}

/// Whether a method written in Rust has the name of one of those, and other C types. It takes no lock.
pub fn is_namesake(method: &Implementation, selector: Sel) -> bool {
    let Some(rivals) = UNDECLARED.get().and_then(|undeclared| undeclared.get(&selector)) else { return false };
    let is_for_instances = method.types().receiver.class().is_some();
    let mut rivals = rivals.iter().filter(|(_, is_class_method)| !(is_for_instances && *is_class_method)).peekable();
    rivals.peek().is_some() && rivals.all(|(types, _)| !method.signature().agrees_in_c_with(&types.to_string_lossy()))
}
