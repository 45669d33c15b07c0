//! Classes compiled for GCC's runtime, whose instances have no header, and the Rust classes below them, whose do.

use super::external::{allocation_method, counting_methods};
use crate::object::{AnyObject, Blueprint, Class, Flags, headerless_table_at};
use crate::registry::{self, Runtime};

/// Whether the class's own code allocates and counts its instances.
#[inline(always)]
pub fn is_headerless_class(class: &Class) -> bool {
    class.has(Flags::HEADERLESS)
}

/// Whether the class of the pair is such a one, and has not been initialised.
#[inline(always)]
pub fn is_unused_gcc_class(class: &Class) -> bool {
    !class.has(Flags::INITIALIZED) && class.instance_class().has(Flags::HEADERLESS)
}

/// Whether the object is an instance of such a class, and no literal.
#[inline(always)]
pub fn is_headerless(object: &AnyObject) -> bool {
    object.is_headerless()
}

/// Whether such an object is at `address`, and has anything attached. The memory there is not read.
#[inline]
pub fn has_headerless_attachments(address: usize) -> bool {
    headerless_table_at(address).is_some()
}

impl Runtime {
    /// Gives a class whose instances have a header, unlike its superclass's, the methods that make and count them.
    pub(super) fn take_over_memory(&mut self, class: &'static Class) {
        // SAFETY: each has its types, and every instance of the class has a header.
        unsafe {
            for method in counting_methods() {
                self.define_objc(class, method, false);
            }
            // The root's is Rust's own, which knows both kinds of instance.
            if let Some(method) = allocation_method()
                && self.find_method(class.isa(), method.selector).is_some_and(|own| own.handle().objc_types().is_some())
            {
                self.define_objc(class.isa(), method, false);
            }
        }
    }
}

/// The isa for an object with a header whose Rust classes have been dropped, leaving an instance of `class`.
pub(super) fn with_header(class: &'static Class) -> &'static Class {
    #[derive(Default)]
    struct WithHeader(Option<&'static Class>);

    if !class.has(Flags::HEADERLESS) {
        return class;
    }
    let mut runtime = registry::lock();
    runtime.tables(class).attachment::<WithHeader>().0.unwrap_or_else(|| {
        let (name, instance_layout) = (class.name(), class.instance_layout());
        let flags = Flags::OBJC | Flags::HAS_OBJC | Flags::HIDDEN;
        // SAFETY: it has its superclass's instance layout.
        let hidden = unsafe {
            runtime.build(Blueprint { name, superclass: Some(class), instance_layout, flags, declared: None })
        };
        hidden.clear(Flags::HEADERLESS);
        runtime.take_over_memory(hidden);
        *runtime.tables(class).attachment::<WithHeader>().0.insert(hidden)
    })
}
