//! Loading code compiled for GCC's runtime. Each source file's constructor calls `__objc_exec_class` with its module.
//!
//! Modules come in any order, so a class waits for its superclass, and a category or literal for its class. No `+load`
//! runs while a class is waiting.

mod classes;
mod emitted;
mod load_order;
mod protocols;
mod roots;

use std::ffi::CStr;
use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use objc_core::__abi::{self, Mutex};
use objc_core::Class;

use super::WAITING;
use super::emitted::Selector;
use crate::failure::abort;
use crate::reflection::{announce_image, class_named, note_typed};
use crate::{images, names, upcalls};
pub(super) use emitted::Module;
use emitted::{Category, EmittedClass, Statics};
use load_order::Loads;
use protocols::Protocols;

type Name = &'static CStr;

/// What waits for the class of one name.
#[derive(Default)]
struct Waiters {
    /// The class itself, which waits for its superclass.
    class: Option<&'static EmittedClass>,
    categories: Vec<&'static Category>,
    statics: Vec<&'static Statics>,
    subclasses: Vec<Name>,
}

#[derive(Default)]
struct Loader {
    waiting: HashMap<Name, Waiters>,
    /// How many classes lack their superclass.
    unresolved: usize,
    protocols: Protocols,
    loads: Loads,
    /// The segment that the last module was in, and the one that the first `NSObject` was in.
    segment: Range<usize>,
    root_segment: Option<Range<usize>>,
}

static LOADER: LazyLock<Mutex<Loader>> = LazyLock::new(|| {
    roots::register();
    Mutex::default()
});

/// # Safety
/// `module` is what a compiler's constructor passes.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn __objc_exec_class(module: &'static Module) {
    // Named here so that a static link which loads a module also gets the start-up.
    std::hint::black_box(&upcalls::CONSTRUCTOR);
    require_known_abi(module);
    let is_early = WAITING.lock().early.as_mut().map(|early| early.modules.push(module)).is_some();
    if !is_early {
        // SAFETY: the constructor passes its own module, once.
        unsafe { load(&[module], false) }
    }
}

fn require_known_abi(module: &Module) {
    let abi = match module.version {
        8 if module.size == size_of::<Module>() => return,
        9 | 10 => "-fobjc-runtime=gnustep-1.x or objfw".into(),
        version => format!("an unknown ABI of version {version}"),
    };
    let file = module.file.to_str().filter(|file| !file.is_empty()).unwrap_or("a module".into());
    abort(format_args!("cannot load {file}: it was compiled for {abi}; use -fobjc-runtime=gnustep-2.2 or gcc"))
}

/// `are_whole_images` says that no image of theirs has more modules to come.
///
/// # Safety
/// Each module was given to `__objc_exec_class`, and is loaded once.
pub(super) unsafe fn load(modules: &[&'static Module], are_whole_images: bool) {
    let mut rounds = Vec::new();
    for module in modules {
        let address = std::ptr::from_ref(*module).addr();
        if !LOADER.lock().segment.contains(&address) {
            enter_image(address);
        }
        let mut loader = LOADER.lock();
        // SAFETY: the module is a compiler's, and is loaded once.
        unsafe { loader.add(module) };
        if loader.unresolved == 0 {
            rounds.push(loader.loads.take_round());
        }
    }
    if are_whole_images || upcalls::is_c_library() {
        settle();
    }
    if !upcalls::is_c_library() {
        // Rust may have declared the new classes, or be the superclass of some.
        while link_rust_classes() {}
        let mut loader = LOADER.lock();
        if loader.unresolved == 0 {
            rounds.push(loader.loads.take_round());
        }
    }
    rounds.into_iter().for_each(load_order::Round::run);
    if !upcalls::is_c_library() {
        __abi::release_loads().unwrap_or_else(|error| abort(error));
    }
}

/// The modules of one image come together, so a module of another says that a Foundation is whole.
fn enter_image(address: usize) {
    images::pin(address);
    settle();
    LOADER.lock().segment = images::segment_around(address);
    announce_image(address);
}

fn settle() {
    let segment = __abi::is_foundation_awaited().then(|| LOADER.lock().root_segment.clone()).flatten();
    if let Some(segment) = segment {
        upcalls::adopt_gcc_foundation(segment);
    }
}

/// Says whether anything that was waiting has been loaded.
fn link_rust_classes() -> bool {
    __abi::link_declarations().unwrap_or_else(|error| abort(error));
    let awaited: Vec<_> = LOADER.lock().waiting.keys().copied().collect();
    let found: Vec<_> =
        awaited.into_iter().filter_map(|name| Some((name, class_named(&names::from_c(name))?))).collect();
    for &(name, class) in &found {
        LOADER.lock().serve_waiters(name, class);
    }
    !found.is_empty()
}

fn made_class(name: Name) -> Option<&'static Class> {
    __abi::made_class(&names::from_c(name))
}

impl Loader {
    /// # Safety
    /// The module is a compiler's, and has not been loaded.
    unsafe fn add(&mut self, module: &'static Module) {
        let symbols = module.symbols;
        // SAFETY: the pairs are in a loaded image, and none has been registered.
        note_typed(symbols.selectors().map(|selector| unsafe { Selector::register_new(selector) }));

        // The first class of a name stands.
        let mut new = Vec::new();
        for &emitted in symbols.classes() {
            let name = emitted.name.get().unwrap_or_else(|| abort("an Objective-C class has no name"));
            if made_class(name).is_none() && self.waiting.get(name).is_none_or(|waiters| waiters.class.is_none()) {
                let waiters = self.waiting.entry(name).or_default();
                waiters.class = Some(emitted);
                new.push((name, std::mem::take(&mut waiters.categories)));
            }
        }
        self.loads.note_module(new.iter().map(|(name, _)| *name).collect(), symbols.categories());

        for &category in symbols.categories() {
            let name = category.class.get().unwrap_or_default();
            // clang lists a module's protocols in a category of a class that is never defined.
            self.protocols.load_all(category.protocols);
            match made_class(name) {
                Some(class) => self.attach_category(class, category),
                None if name.to_bytes().starts_with(b"__ObjC_Protocol_Holder") => {}
                None => self.waiting.entry(name).or_default().categories.push(category),
            }
        }
        for statics in symbols.statics() {
            let name = statics.class.get().unwrap_or_default();
            match made_class(name) {
                _ if name == c"Protocol" => {
                    // SAFETY: the instances of this list are protocols.
                    statics.instances().for_each(|own| _ = self.protocols.load(unsafe { &*own.cast() }))
                }
                Some(class) => classes::adopt_statics(class, statics),
                None => self.waiting.entry(name).or_default().statics.push(statics),
            }
        }

        self.unresolved += new.len();
        for (name, earlier) in new {
            // GCC's runtime attaches the categories that came before their class last, and the first of those last of
            // all.
            let waiters = self.waiting.entry(name).or_default();
            waiters.categories.extend(earlier.into_iter().rev());
            // SAFETY: a class that is waiting has not been built.
            match waiters.class.and_then(|emitted| unsafe { emitted.superclass_name() }.get()) {
                None => self.build(name, None),
                Some(above) => match made_class(above) {
                    Some(superclass) => self.build(name, Some(superclass)),
                    None => self.waiting.entry(above).or_default().subclasses.push(name),
                },
            }
        }
    }

    fn build(&mut self, name: Name, superclass: Option<&'static Class>) {
        let Some(emitted) = self.waiting.get_mut(name).and_then(|waiters| waiters.class.take()) else { return };
        self.unresolved -= 1;
        if name == c"NSObject" {
            self.root_segment = Some(self.segment.clone());
        }
        // SAFETY: the class was waiting, so it has not been built; and this is the superclass that it names.
        if let Some(class) = unsafe { self.build_class(emitted, superclass) } {
            #[cfg(feature = "foundation")]
            if name == c"NSConstantString" && self.root_segment.is_some() {
                // SAFETY: it is a Foundation's class of literals, and that Foundation is only loading.
                unsafe { upcalls::recast_constants(class) };
            }
            self.serve_waiters(name, class);
        }
    }

    fn serve_waiters(&mut self, name: Name, class: &'static Class) {
        let waiters = self.waiting.remove(name).unwrap_or_default();
        // A Rust class has taken the name meanwhile.
        self.unresolved -= usize::from(waiters.class.is_some());
        for category in waiters.categories {
            self.attach_category(class, category);
        }
        for statics in waiters.statics {
            classes::adopt_statics(class, statics);
        }
        for subclass in waiters.subclasses {
            self.build(subclass, Some(class));
        }
    }
}
