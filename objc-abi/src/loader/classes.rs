//! Adopting Objective-C classes in place, and attaching categories.

use std::ffi::CStr;
use std::iter;

use objc_core::{__abi, Class, Imp, Sel, sel};

use super::emitted::{Category, EmittedClass, IvarList, MethodList, PropertyList, ProtocolList, Selector};
use super::{Loaded, layout, protocols};
use crate::failure::{abort, warn};
use crate::reflection::{define_emitted, do_or_defer, require_methods, set_ivars, start_deferring};

/// # Safety
/// `class` is a class's symbol.
pub(super) unsafe fn unbuilt_ancestors(class: *mut EmittedClass) -> usize {
    // SAFETY: `class` is a class's symbol, which holds for the superclass of one that is not built.
    unsafe {
        let is_unbuilt = |class: &*mut EmittedClass| !class.is_null() && EmittedClass::built(*class).is_none();
        iter::successors(Some(class).filter(is_unbuilt), |class| Some((**class).superclass).filter(is_unbuilt)).count()
    }
}

/// Builds the class, unless it has been; `None` if its superclass has not.
///
/// # Safety
/// `place` is a class in a loaded image whose selectors are registered.
pub(super) unsafe fn load(place: *mut EmittedClass, loaded: &mut Vec<Loaded>) -> Option<()> {
    // SAFETY: `place` is a class that clang emitted, in a loaded image. Both structures are copied before they are
    // overwritten.
    unsafe {
        if EmittedClass::built(place).is_some() {
            return Some(());
        }
        let (emitted, emitted_metaclass) = (*place, *(*place).metaclass);
        let superclass =
            if emitted.superclass.is_null() { None } else { Some(EmittedClass::built(emitted.superclass)?) };
        let name =
            crate::names::keep(emitted.name.to_str().unwrap_or_else(|| abort("an Objective-C class has no name")));
        let ivars: Vec<_> = IvarList::items(emitted.ivars).collect();
        let has_ivars = ivars.len() > usize::from(ivars.first().is_some_and(|first| first.is_isa()));
        let places = [place.cast(), emitted.metaclass.cast()];
        // By its name, since the structure may be at a symbol of ours that a built-in class would have had.
        let is_in_library = !crate::images::is_in_program(emitted.name.address());
        let origin = __abi::Origin::Image { has_ivars, is_for_gcc: false, is_in_library };
        let class = __abi::build_objc_class(places, name, superclass, origin);

        if layout::place_ivars(class, &ivars, emitted.size.unsigned_abs()).is_none() {
            abort(format_args!("the instances of {class} are too large"));
        }
        set_ivars(class, ivars);
        let has_compiled_root =
            iter::successors(superclass, |above| above.superclass()).last().is_some_and(__abi::is_objc_class);
        if is_in_library && has_compiled_root && crate::upcalls::is_c_library() {
            start_deferring(class);
        }
        let load = attach(
            class,
            [emitted.methods, emitted_metaclass.methods],
            emitted.protocols,
            [emitted.properties, emitted_metaclass.properties],
        );
        match __abi::register_objc_class(class) {
            Err(error) if __abi::is_under_construction(class) => abort(error),
            registered => registered.unwrap_or_else(warn),
        }
        loaded.push(Loaded { class, category: None, load });
    }
    Some(())
}

/// `None` if its class has not been loaded.
///
/// # Safety
/// The selectors of its image are registered.
pub(super) unsafe fn load_category(category: &'static Category) -> Option<Loaded> {
    let class = Class::named(&category.class.to_str()?).ok()?;
    // SAFETY: the lists are clang's, and their selectors are registered.
    let load = unsafe { attach(class, category.methods, category.protocols, category.properties) };
    Some(Loaded { class, category: Some(category), load })
}

/// Gives the class the first of each pair of lists, and its metaclass the second. Returns the `+load` among them.
///
/// # Safety
/// The lists are clang's, for this class.
unsafe fn attach(
    class: &'static Class,
    methods: [Option<&'static MethodList>; 2],
    adopted: Option<&'static ProtocolList>,
    properties: [Option<&'static PropertyList>; 2],
) -> Option<Imp> {
    // SAFETY: the lists are clang's, and their selectors are in a loaded image.
    let (load, is_counted_by_them) = unsafe {
        let load = entries(methods[1]).find(|(selector, ..)| *selector == sel!(load)).map(|(_, imp, _)| imp);
        (load, entries(methods[0]).any(|(selector, ..)| COUNTING.contains(&selector.name())))
    };
    do_or_defer(class, move || {
        for (side, methods) in [class, class.isa()].into_iter().zip(methods) {
            // SAFETY: clang emitted each method with these types, and the image stays loaded.
            unsafe { entries(methods).for_each(|(selector, imp, types)| define_emitted(side, selector, imp, types)) };
        }
    });
    if is_counted_by_them {
        require_methods(class);
    }
    for (side, properties) in [class, class.isa()].into_iter().zip(properties) {
        protocols::define_properties(Some(side), properties);
    }
    // SAFETY: the list is clang's, and its protocols are in loaded images. The compiler has checked the class against
    // the protocols that it adopts.
    unsafe {
        let named: Vec<_> = ProtocolList::items(adopted).iter().map(|protocol| protocols::load(protocol)).collect();
        for protocol in &named {
            class.add_protocol(protocol);
        }
        __abi::declare_protocol_methods(class, &named);
    }
    load
}

/// The methods that decide how an instance is counted and ended, which the runtime asks without a message.
const COUNTING: [&str; 5] = ["retain", "release", "autorelease", "_ARCCompliantRetainRelease", ".cxx_destruct"];

/// # Safety
/// The list is clang's, and its selectors are in a loaded image.
unsafe fn entries(methods: Option<&'static MethodList>) -> impl Iterator<Item = (Sel, Imp, &'static CStr)> {
    MethodList::items(methods).filter_map(|method| {
        // SAFETY: the selector is in a loaded image.
        let typed = unsafe { Selector::register(method.selector) };
        Some((typed.get()?, method.imp, typed.types().or(method.extended_types.get()).unwrap_or_default()))
    })
}
