//! Rust declarations of compiled classes: binding each to its class, and giving compiled methods their types.

use std::ffi::CStr;

use super::Runtime;
use super::declarations::Source;
use crate::error::{Error, ErrorKind};
use crate::method::{Imp, Implementation, Refusal, Signature};
use crate::object::{Class, Flags, InstanceLayout, StaticClass};
use crate::selector::Sel;

type Undeclared = (&'static Class, &'static Implementation, Imp, &'static CStr);

impl Runtime {
    /// Binds the foreign declarations whose classes have been loaded, so that erased sends have their types too.
    pub(crate) fn bind_foreign(&mut self) {
        let unbound = std::mem::take(&mut self.declarations.foreign);
        self.declarations.foreign = unbound.into_iter().filter(|storage| self.realize(storage).is_err()).collect();
    }

    /// The compiled class that `storage` declares under `superclass`.
    pub(super) fn foreign_class(
        &mut self,
        storage: &'static StaticClass,
        superclass: Option<&'static Class>,
    ) -> Result<&'static Class, Error> {
        let declaration = &storage.declaration;
        let refuse = |kind, reason: String| {
            Error::new(kind, format!("the foreign class {} at {} {reason}", declaration.name, declaration.location))
        };
        let class = self.names.made(declaration.name).filter(|class| class.has(Flags::OBJC));
        let class = class.ok_or_else(|| refuse(ErrorKind::NotFound, "has not been loaded; link its code".into()))?;
        if let Some(declared) = superclass.filter(|above| !(class.is_subclass_of(above) && class.has_lineage_of(above)))
        {
            let reason = format!("does not descend from {declared} through compiled classes alone");
            return Err(refuse(ErrorKind::TypeMismatch, reason));
        }
        if declaration.thread_safe != class.is_thread_safe() {
            let below = self.descendants(class);
            if !declaration.thread_safe || below.iter().any(|below| below.declared().is_some()) {
                return Err(refuse(ErrorKind::ThreadConfined, "has been declared with another threading".into()));
            }
            below.into_iter().for_each(|below| below.set(Flags::THREAD_SAFE));
        }
        Ok(class)
    }

    /// The compiled methods for `selector`, of `class` and below it, that have no Rust types yet.
    fn undeclared_from(&mut self, class: &'static Class, selector: Sel) -> Vec<Undeclared> {
        let levels = self.descendants(class);
        let undeclared = |level| {
            let body =
                self.own_body(level, selector).filter(|body| matches!(body.refusal(), Some(Refusal::Undeclared)))?;
            Some((level, body, body.imp()?, body.objc_types()?))
        };
        levels.into_iter().filter_map(undeclared).collect()
    }

    /// Gives a compiled class's method the types of a Rust protocol that it adopts, if its own are the same in C.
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
        for (level, _, imp, types) in self.undeclared_from(owner, selector) {
            if !selector.is_reserved() && signature.agrees_in_c_with(&types.to_string_lossy()) {
                // SAFETY: the caller's promise.
                unsafe { self.install_imp(level, selector, imp, types, Ok(signature)) };
            }
        }
    }

    /// Gives the compiled method, and each compiled override of it, the types of a declaration without a body.
    pub(super) fn declare_objc(&mut self, class: &'static Class, source: &'static Source) {
        let (selector, declared) = (source.method.selector(), &source.method.implementation);
        let Some(owner) = self.find_method(class, selector).map(|method| method.class()) else { return };
        for (level, body, imp, types) in self.undeclared_from(owner, selector) {
            match declared.require_c_types_of(body, source) {
                Ok(()) => {
                    let signature = if declared.is_unsafe() { Err } else { Ok }(declared.signature());
                    // SAFETY: the author of the foreign block vouches for the method, and the C types agree.
                    unsafe { self.install_imp(level, selector, imp, types, signature) };
                }
                Err(error) => _ = self.install(level, selector, body.conflicted(error)),
            }
        }
        if owner.has(Flags::OBJC) || owner.instance_class().has(Flags::OBJC) {
            self.edit(owner, selector, declared.signature(), |entry| entry.source = entry.source.or(Some(source)));
        }
    }
}

impl Implementation {
    /// Fails unless this, which `source` declares, takes and returns what a compiled method does.
    pub(super) fn require_c_types_of(&self, compiled: &Self, source: &Source) -> Result<(), Error> {
        let types = compiled.objc_types().map(|types| types.to_string_lossy());
        let Some(types) = types.filter(|types| !self.signature().agrees_in_c_with(types)) else { return Ok(()) };
        let (own, encoding) = (self.signature(), self.signature().type_encoding());
        let message = format!("`{own}` in {source} is `{encoding}` in C, but the compiled method is `{types}`");
        Err(Error::new(ErrorKind::TypeMismatch, message))
    }
}

/// The shape of a declared class, which under a compiled one must have left room for that one's ivars.
pub(super) fn declared_layout(
    storage: &'static StaticClass,
    superclass: Option<&Class>,
) -> Result<InstanceLayout, Error> {
    let (declaration, instance_layout) = (&storage.declaration, InstanceLayout::new(Some(storage)));
    let Some(superclass) = superclass.filter(|above| above.has(Flags::HAS_OBJC)) else { return Ok(instance_layout) };
    let (inherited, room) = (superclass.instance_layout(), declaration.inherited);
    let obstacle = if inherited.ivars().next().is_some() {
        "it has ivars that were added from Rust at run time".into()
    } else if inherited.layout().size() > room.size() || inherited.layout().align() > room.align() {
        let (size, align) = (inherited.layout().size(), inherited.layout().align());
        format!(
            "its instances take {size} bytes aligned to {align}, and its declaration leaves {} aligned to {}; write \
             `reserved = {size}` or more there",
            room.size(),
            room.align()
        )
    } else {
        return Ok(instance_layout.under_objc(inherited));
    };
    Err(Error::new(ErrorKind::Unsupported, format!("{} cannot subclass {superclass}: {obstacle}", declaration.name)))
}
