//! Rust declarations of Objective-C classes: binding each to its class, and giving Objective-C methods their types.

use super::objc_methods::Trust;
use std::ffi::CStr;

use crate::error::{Error, ErrorKind};
use crate::method::{Imp, Implementation, Refusal, Signature};
use crate::object::{Class, Flags, StaticClass};
use crate::registry::{Runtime, Source};
use crate::selector::Sel;

type Undeclared = (&'static Class, &'static Implementation, Imp, &'static CStr);

/// Binds the foreign declarations whose classes have been loaded, so that erased sends have their types too.
pub(crate) fn bind_foreign_classes(runtime: &mut Runtime) {
    let unbound = std::mem::take(&mut runtime.declarations.foreign);
    runtime.declarations.foreign = unbound.into_iter().filter(|storage| runtime.realize(storage).is_err()).collect();
}

/// The Objective-C class that `storage` declares under `superclass`.
pub(crate) fn foreign_class(
    runtime: &mut Runtime,
    storage: &'static StaticClass,
    superclass: Option<&'static Class>,
) -> Result<&'static Class, Error> {
    let declaration = &storage.declaration;
    let refuse = |kind, reason: String| {
        Error::new(kind, format!("the foreign class {} at {} {reason}", declaration.name, declaration.location))
    };
    let class = runtime.names.made(declaration.name).filter(|class| class.has(Flags::OBJC));
    let class = class.ok_or_else(|| refuse(ErrorKind::NotFound, "has not been loaded; link its code".into()))?;
    // A built-in class that stands for an external Foundation's is an Objective-C class like the others.
    let rust_ancestor =
        |class: &Class| class.ancestors().find(|above| above.declared().is_some() && !above.has(Flags::OBJC));
    if superclass.is_none() && class.superclass().is_some() {
        return Err(refuse(ErrorKind::TypeMismatch, "is declared as a `root`, but has a superclass".into()));
    }
    if let Some(declared) =
        superclass.filter(|above| !class.is_subclass_of(above) || rust_ancestor(class) != rust_ancestor(above))
    {
        let reason = format!("does not descend from {declared} through Objective-C classes alone");
        return Err(refuse(ErrorKind::TypeMismatch, reason));
    }
    let is_safe_as_builtin =
        class.lineage().iter().any(|above| above.declaration.thread_safe) && rust_ancestor(class).is_none();
    if declaration.thread_safe != class.is_thread_safe() && !is_safe_as_builtin {
        let descendants = runtime.descendants(class);
        if !declaration.thread_safe || descendants.iter().any(|below| below.declared().is_some()) {
            return Err(refuse(ErrorKind::ThreadConfined, "has been declared with another threading".into()));
        }
        for below in descendants {
            below.set(Flags::THREAD_SAFE);
        }
    }
    class.set(Flags::DECLARED_FOREIGN);
    Ok(class)
}

impl Runtime {
    /// Builds the classes that Objective-C code links to, whose symbols it may use at any time.
    pub(super) fn realize_exports(&mut self) -> Result<(), Error> {
        let vacant = self.declarations.exports.values().filter(|export| export.claim().is_some());
        let exports: Vec<_> = vacant.filter(|_| !super::is_foundation_awaited()).map(|export| export.class()).collect();
        // One below a foreign class waits for that to be loaded.
        let is_ready = |class: &&'static StaticClass| {
            let mut classes = std::iter::successors(Some(*class), |ancestor| ancestor.declaration.superclass);
            classes.all(|ancestor| !ancestor.declaration.is_foreign || ancestor.built().is_some())
        };
        exports.into_iter().filter(is_ready).try_for_each(|class| self.realize(class).map(drop))
    }

    /// The Objective-C methods for `selector`, of `class` and below it, that have no Rust types yet.
    fn undeclared_from(&mut self, class: &'static Class, selector: Sel) -> Vec<Undeclared> {
        let classes = self.descendants(class);
        let undeclared = |ancestor| {
            let body =
                self.own_body(ancestor, selector).filter(|body| matches!(body.refusal(), Some(Refusal::Undeclared)))?;
            Some((ancestor, body, body.imp()?, body.objc_types()?))
        };
        classes.into_iter().filter_map(undeclared).collect()
    }

    /// Gives an Objective-C class's method the types of a Rust protocol that it adopts, if its own are the same in C.
    ///
    /// # Safety
    /// The method is as safe to send as the protocol says.
    pub(crate) unsafe fn declare_requirement(
        &mut self,
        class: &'static Class,
        selector: Sel,
        signature: &'static Signature,
    ) {
        let Some(owner) = self.find_method(class, selector).map(|method| method.class()) else { return };
        for (ancestor, _, imp, types) in self.undeclared_from(owner, selector) {
            if !selector.is_reserved() && signature.agrees_in_c_with(&types.to_string_lossy()) {
                // SAFETY: the C types agree, and the method is as safe as the protocol says.
                unsafe { self.install_imp(ancestor, selector, imp, types, Trust::Safe(signature)) };
            }
        }
    }
}

/// Gives the Objective-C method, and each Objective-C override of it, the types of a declaration without a body.
pub(crate) fn declare_objc_method(runtime: &mut Runtime, class: &'static Class, source: &'static Source) {
    let (selector, declared) = (source.method.selector(), &source.method.implementation);
    let Some(owner) = runtime.find_method(class, selector).map(|method| method.class()) else { return };
    for (ancestor, body, imp, types) in runtime.undeclared_from(owner, selector) {
        match declared.require_c_types_of(body, source) {
            Ok(()) => {
                let trust = if declared.is_unsafe() { Trust::Unsafe } else { Trust::Safe }(declared.signature());
                // SAFETY: the author of the foreign block vouches for the method, and the C types agree.
                unsafe { runtime.install_imp(ancestor, selector, imp, types, trust) };
            }
            Err(error) => _ = runtime.install(ancestor, selector, body.conflicted(error).handle()),
        }
    }
    if owner.has(Flags::OBJC) || owner.instance_class().has(Flags::OBJC) {
        runtime.edit(owner, selector, declared.signature(), |entry| entry.source = entry.source.or(Some(source)));
    }
}
