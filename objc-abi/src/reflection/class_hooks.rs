//! Apple's hooks, through which a bridge supplies classes and hears of images. Each calls the one that it replaced.

use std::ffi::c_void;
use std::{mem, ptr};

use objc_core::__abi::Mutex;
use objc_core::Class;

use crate::c::{MaybeClass, Text};
use crate::images::image_at;

type GetClass = extern "C-unwind" fn(Text, &mut MaybeClass) -> u8;
type GetImageName = extern "C-unwind" fn(&'static Class, &mut Text<'static>) -> u8;
type ImageLoaded = extern "C-unwind" fn(*const c_void);

static GET_CLASS: Mutex<GetClass> = Mutex::new(no_class);
static GET_IMAGE_NAME: Mutex<GetImageName> = Mutex::new(usual_image_name);
/// The addresses of the images so far, and the functions that are told of each.
static IMAGES: Mutex<(Vec<usize>, Vec<ImageLoaded>)> = Mutex::new((Vec::new(), Vec::new()));

extern "C-unwind" fn no_class(_: Text, class: &mut MaybeClass) -> u8 {
    *class = None;
    0
}

extern "C-unwind" fn usual_image_name(class: &'static Class, name: &mut Text<'static>) -> u8 {
    *name = image_of(class);
    name.get().is_some().into()
}

/// The old hook is written before another thread can call the new one, which reads it.
fn replace<F: Copy>(hook: &Mutex<F>, new: Option<F>, old: Option<&mut mem::MaybeUninit<F>>) {
    let mut hook = hook.lock();
    old.map(|old| old.write(*hook));
    *hook = new.unwrap_or(*hook);
}

#[unsafe(no_mangle)]
extern "C" fn objc_setHook_getClass(new: Option<GetClass>, old: Option<&mut mem::MaybeUninit<GetClass>>) {
    replace(&GET_CLASS, new, old);
}

#[unsafe(no_mangle)]
extern "C" fn objc_setHook_getImageName(new: Option<GetImageName>, old: Option<&mut mem::MaybeUninit<GetImageName>>) {
    replace(&GET_IMAGE_NAME, new, old);
}

/// The hook's class for a name that the runtime does not know.
pub(super) fn supplied_class(name: Text) -> MaybeClass {
    let (hook, mut class) = (*GET_CLASS.lock(), None);
    (hook(name, &mut class) != 0).then_some(class)?
}

#[unsafe(no_mangle)]
pub(super) extern "C-unwind" fn class_getImageName(class: MaybeClass) -> Text<'static> {
    let (hook, mut name) = (*GET_IMAGE_NAME.lock(), Text::NULL);
    if class.is_some_and(|class| hook(class, &mut name) != 0) { name } else { Text::NULL }
}

/// The file that the class's structure is in. One that was made at run time is in none.
pub(super) fn image_of(class: &Class) -> Text<'static> {
    // SAFETY: the name is null, or the path of an image with a class in it, which is never unloaded.
    unsafe { Text::from_ptr(image_at(ptr::from_ref(class).addr()).dli_fname) }
}

/// The address of the header of the image that holds `address`.
pub(super) fn image_base(address: usize) -> *const c_void {
    image_at(address).dli_fbase
}

/// Tells of the image that holds `address`, before its `+load` methods run.
pub(crate) fn announce_image(address: usize) {
    let mut images = IMAGES.lock();
    images.0.push(address);
    let functions = images.1.clone();
    drop(images);
    for function in functions {
        function(image_base(address));
    }
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_addLoadImageFunc(function: Option<ImageLoaded>) {
    let Some(function) = function else { return };
    let mut images = IMAGES.lock();
    images.1.push(function);
    let earlier = images.0.clone();
    drop(images);
    for address in earlier {
        function(image_base(address));
    }
}

type NameClass = extern "C-unwind" fn(&Class) -> Text<'static>;

static NAME_CLASS: Mutex<NameClass> = Mutex::new(no_name);

extern "C-unwind" fn no_name(_: &Class) -> Text<'static> {
    Text::NULL
}

/// Only Swift makes a class without a name, so the hook is kept for the next to chain to, and never asked.
#[unsafe(no_mangle)]
extern "C" fn objc_setHook_lazyClassNamer(new: Option<NameClass>, old: Option<&mut mem::MaybeUninit<NameClass>>) {
    replace(&NAME_CLASS, new, old);
}
