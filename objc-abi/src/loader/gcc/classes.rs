//! Building a module's classes, attaching its categories, and giving its literals their isa.

use std::alloc::Layout;

use objc_core::__abi::{self, Origin};
use objc_core::Class;

use super::Loader;
use super::emitted::{Category, EmittedClass, List, Method, MethodList, ProtocolList, Statics};
use crate::failure::{abort, warn};
use crate::loader::emitted::Selector;
use crate::names;
use crate::reflection::{build_pair, define_emitted, do_or_defer, note_typed, set_gcc_ivars, start_deferring};

impl Loader {
    /// `None` if its ivars would lie where the superclass has its own.
    ///
    /// # Safety
    /// The class has not been built, and `superclass` is the one that it names.
    pub(super) unsafe fn build_class(
        &mut self,
        emitted: &'static EmittedClass,
        superclass: Option<&'static Class>,
    ) -> Option<&'static Class> {
        let (name, mut ivars) = (names::keep(emitted.name.to_str()?), List::items(emitted.ivars));
        let mut size = emitted.size.unsigned_abs();
        // gnustep-base keeps this ivar only so that its subclasses' stay where they are, and a Rust root has no room
        // for it.
        if name == "NSProxy"
            && !crate::upcalls::is_c_library()
            && matches!(ivars, [_, own] if own.is_named(c"_retain_count"))
        {
            (ivars, size) = (&ivars[..1], size_of::<usize>());
        }
        // The compiler has fixed each offset, by what a header says of the superclass.
        if let Some((above, first)) = superclass.filter(|above| !__abi::is_headerless_class(above)).zip(ivars.first())
            && first.offset() < __abi::unpadded_size(above)
        {
            let (offset, size) = (first.offset(), __abi::unpadded_size(above));
            warn(format_args!(
                "cannot load {name}: its ivars were compiled to start at byte {offset}, but {above} takes {size} bytes"
            ));
            return None;
        }
        let has_ivars = size > superclass.map_or(size_of::<usize>(), Class::instance_size);
        let is_in_library = !crate::images::is_in_program(std::ptr::from_ref(emitted).addr());
        let class = build_pair(superclass, name, 0, Origin::Image { has_ivars, is_for_gcc: true, is_in_library })
            .unwrap_or_else(|| abort("out of memory"));
        let layout = |_| Layout::from_size_align(size, align_of::<usize>()).ok();
        // SAFETY: the class is new, and has no instances or subclasses.
        if has_ivars && unsafe { __abi::grow_instances(class, layout) }.is_none() {
            abort(format_args!("the instances of {class} are too large"));
        }
        emitted.link(class);
        set_gcc_ivars(class, ivars, size);
        // A root's methods say how instances are counted, which the runtime asks without a message.
        if superclass.is_some_and(__abi::is_headerless_class) && crate::upcalls::is_c_library() {
            start_deferring(class);
        }
        self.attach(class, [emitted.methods, emitted.metaclass.methods], emitted.protocols);
        // SAFETY: the class came from `build_objc_class`, and has all its ivars.
        unsafe { __abi::register_objc_class(class) }.unwrap_or_else(|error| abort(error));
        Some(class)
    }

    pub(super) fn attach_category(&mut self, class: &'static Class, category: &'static Category) {
        self.attach(class, category.methods, category.protocols);
    }

    /// Gives the class the first list of methods, and its metaclass the second.
    fn attach(
        &mut self,
        class: &'static Class,
        methods: [Option<&'static MethodList>; 2],
        adopted: Option<&'static ProtocolList>,
    ) {
        let methods = methods.map(MethodList::items);
        // SAFETY: each list is attached once, so its pairs still hold their names.
        if let Some(load) = methods[1].iter().find(|method| unsafe { Selector::name(method.selector.get()) }.is("load"))
        {
            self.loads.note_method(class, load.imp);
        }
        // SAFETY: the compiler emitted the lists for this class, and each is attached once.
        do_or_defer(class, move || unsafe { define_methods(class, methods) });
        let named = self.protocols.load_all(adopted);
        for protocol in &named {
            class.add_protocol(protocol);
        }
        if !crate::upcalls::is_c_library() {
            // SAFETY: the compiler has checked the class against the protocols that it adopts.
            unsafe { __abi::declare_protocol_methods(class, &named) };
        }
    }
}

/// # Safety
/// The compiler emitted the lists for this class and its metaclass, and their pairs still hold their names.
unsafe fn define_methods(class: &'static Class, methods: [&'static [Method]; 2]) {
    for (side, methods) in [class, class.isa()].into_iter().zip(methods) {
        // SAFETY: each pair holds its name until here, and has the types of its function.
        note_typed(methods.iter().map(|method| unsafe {
            let typed = Selector::register_new(method.selector.get());
            define_emitted(side, typed.or_placeholder(), method.imp, typed.types().unwrap_or_default());
            typed
        }));
    }
}

pub(super) fn adopt_statics(class: &'static Class, statics: &Statics) {
    // SAFETY: a class of literals has no other instances, and each literal starts with a word for its isa.
    unsafe {
        __abi::mark_instances_static(class);
        for instance in statics.instances() {
            instance.cast::<&Class>().write(class);
        }
    }
}
