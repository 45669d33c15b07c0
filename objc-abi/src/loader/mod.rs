//! Loading what clang has compiled. Each image's constructor calls `__objc_load`. `gcc` has the loader for that ABI.
//!
//! Whatever needs a class from an image that has not arrived waits for it.

mod classes;
mod emitted;
mod gcc;
mod layout;
mod protocols;

use std::ffi::c_void;

use objc_core::__abi;
use objc_core::__abi::Mutex;
use objc_core::{Class, Imp, autoreleasepool, sel};

use crate::c::{CSel, hook};
use crate::failure::abort;
use crate::reflection::{add_alias, announce_image, note_typed};
use crate::{images, upcalls};
use emitted::{Alias, Category, EmittedClass, Image, Selector};

hook!(
    /// It is given null, or a category as the compiler emitted it.
    _objc_load_callback: fn(&Class, *const c_void)
);

/// What came before the runtime had started.
#[derive(Default)]
struct Early {
    images: Vec<*mut Image>,
    modules: Vec<&'static gcc::Module>,
}

#[derive(Default)]
struct Waiting {
    /// `None` once the runtime has started.
    early: Option<Early>,
    classes: Vec<*mut EmittedClass>,
    categories: Vec<&'static Category>,
    aliases: Vec<&'static Alias>,
    /// The classes of string literals.
    string_classes: Vec<*mut EmittedClass>,
}

// SAFETY: the pointers lead into images, which only the loader writes.
unsafe impl Send for Waiting {}

static WAITING: Mutex<Waiting> = Mutex::new(Waiting {
    early: Some(Early { images: Vec::new(), modules: Vec::new() }),
    classes: Vec::new(),
    categories: Vec::new(),
    aliases: Vec::new(),
    string_classes: Vec::new(),
});

/// A class or category that has just been loaded, with its `+load`.
struct Loaded {
    class: &'static Class,
    category: Option<&'static Category>,
    load: Option<Imp>,
}

/// Whether the symbol is that of a class which clang emitted, and which no runtime has built.
///
/// # Safety
/// `symbol` is that of a class.
pub(crate) unsafe fn is_still_to_load(symbol: *mut c_void) -> bool {
    let class = symbol.cast::<EmittedClass>();
    // SAFETY: it is a class's symbol, in which a vacant one has no name.
    unsafe { EmittedClass::built(class).is_none() && (*class).name.get().is_some() }
}

/// Loads the images that are waiting for the runtime to start, and any others as they come.
pub(crate) fn open() {
    let Early { images, modules } = WAITING.lock().early.take().unwrap_or_default();
    // SAFETY: each was given to its ABI's entry point. Their constructors have all run, since ours is running.
    unsafe {
        if !modules.is_empty() {
            gcc::load(&modules, true);
        }
        images.into_iter().for_each(|image| load(image));
    }
}

/// # Safety
/// `image` is what clang's constructor passes.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn __objc_load(image: *mut Image) {
    // Named here so that a static link which loads an image also gets the start-up.
    std::hint::black_box(&upcalls::CONSTRUCTOR);
    let is_early = WAITING.lock().early.as_mut().map(|early| early.images.push(image)).is_some();
    if !is_early {
        // SAFETY: clang's constructor passes its own image.
        unsafe { load(image) }
    }
}

/// # Safety
/// `image` is what clang gives `__objc_load`.
unsafe fn load(image: *mut Image) {
    const LOADED: u64 = u64::MAX;
    // SAFETY: the image is as clang emitted it. The dynamic linker runs one constructor at a time.
    let loaded = unsafe {
        match std::mem::replace(&mut (*image).version, LOADED) {
            0 => {}
            LOADED => return,
            version => abort(format_args!("cannot load code of ABI version {version}; use -fobjc-runtime=gnustep-2.2")),
        }
        let image = &*image;
        images::pin(std::ptr::from_ref(image).addr());
        upcalls::give_way_to(std::ptr::from_ref(image).addr(), image.classes.entries().map(|class| (*class).cast()));
        note_typed(image.selectors.entries().map(|selector| Selector::register(selector)));
        images::note_selectors(image.selectors.addresses());
        for protocol in image.protocols.entries() {
            protocols::load(&*protocol);
        }
        for reference in image.protocol_references.entries() {
            *reference = emitted::as_reference(protocols::load(&**reference));
        }

        // Taken out, since Rust's `+load` methods may run meanwhile, and load more.
        let mut work = std::mem::take(&mut *WAITING.lock());
        work.classes.extend(image.classes.entries().map(|class| *class));
        work.categories.extend(image.categories.entries().map(|category| &*category));
        work.aliases.extend(image.aliases.entries().map(|alias| &*alias));
        work.string_classes.extend(image.strings.entries().map(|string| (*string).class));
        work.string_classes.dedup();
        let loaded = work.load_what_is_ready(image);
        WAITING.lock().absorb(work);
        loaded
    };
    announce_image(image.addr());
    autoreleasepool(|| loaded.into_iter().for_each(Loaded::announce));
    __abi::release_loads().unwrap_or_else(|error| abort(error));
}

impl Waiting {
    /// Returns the classes, each after its superclass, and then the categories.
    ///
    /// # Safety
    /// All that waits is in loaded images whose selectors are registered.
    unsafe fn load_what_is_ready(&mut self, newest: &Image) -> Vec<Loaded> {
        let (mut loaded, mut before, categories) = (Vec::new(), None, self.categories.clone());
        // SAFETY: all that waits is in loaded images whose selectors are registered.
        unsafe {
            self.classes.sort_by_cached_key(|class| classes::unbuilt_ancestors(*class));
            self.load_roots(&mut loaded);
            // A Rust class between two Objective-C ones is built in between, so there may be several rounds.
            while before.replace(loaded.len()) != Some(loaded.len()) {
                self.classes.retain(|class| classes::load(*class, &mut loaded).is_none());
                self.categories
                    .retain(|category| classes::load_category(category).map(|new| loaded.push(new)).is_none());
                upcalls::settle_foundation(newest.selectors.addresses());
                __abi::link_declarations().unwrap_or_else(|error| abort(error));
            }
            self.aliases
                .retain(|alias| EmittedClass::built(*alias.class).map(|class| add_alias(class, alias.name)).is_none());
            let mark = |class| __abi::mark_instances_static(class);
            self.string_classes.retain(|class| EmittedClass::built(*class).map(mark).is_none());
        }
        let position = |category: &Category| categories.iter().position(|other| std::ptr::eq(*other, category));
        loaded.sort_by_cached_key(|loaded| loaded.category.map(position));
        loaded
    }

    /// Gives each new root its categories before it has subclasses, all of which a new method would have to visit.
    ///
    /// # Safety
    /// As for `load_what_is_ready`.
    unsafe fn load_roots(&mut self, loaded: &mut Vec<Loaded>) {
        // SAFETY: all that waits is in loaded images whose selectors are registered.
        unsafe {
            let is_new_root =
                |class: *mut EmittedClass| EmittedClass::built(class).is_none() && (*class).superclass.is_null();
            self.classes.retain(|class| !is_new_root(*class) || classes::load(*class, loaded).is_none());
            let roots: Vec<_> = loaded.iter().map(|root| root.class.name()).collect();
            self.categories.retain(|category| {
                let is_roots = category.class.to_str().is_some_and(|name| roots.contains(&&*name));
                is_roots.then(|| classes::load_category(category)).flatten().map(|new| loaded.push(new)).is_none()
            });
        }
    }

    fn absorb(&mut self, other: Self) {
        self.classes.extend(other.classes);
        self.categories.extend(other.categories);
        self.aliases.extend(other.aliases);
        self.string_classes.extend(other.string_classes);
    }
}

impl Loaded {
    fn announce(self) {
        tell_load_callback(self.class, self.category.map_or(std::ptr::null(), |own| std::ptr::from_ref(own).cast()));
        if let Some(load) = self.load {
            // SAFETY: it is the `+load` of the class or category.
            unsafe { call_load(self.class, load) };
        }
    }
}

fn has_load_callback() -> bool {
    _objc_load_callback.get().is_some()
}

fn tell_load_callback(class: &Class, category: *const c_void) {
    _objc_load_callback.get().inspect(|hook| hook(class, category));
}

/// Calls it directly, so that it is not inherited and initialises nothing.
///
/// # Safety
/// `load` is a `+load` for this class.
unsafe fn call_load(class: &Class, load: Imp) {
    // SAFETY: these are the types of `+load`.
    unsafe { std::mem::transmute::<Imp, unsafe extern "C-unwind" fn(&Class, CSel)>(load)(class, sel!(load).into()) }
}
