//! Finding classes, and asking about them.

use std::ffi::c_int;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicI32, Ordering};

use foldhash::HashMap;
use objc_core::__abi::Mutex;
use objc_core::{__abi, Class};

use super::class_hooks::{class_getImageName, supplied_class};
use super::name_cache;
use crate::c::{Count, Hook, MaybeClass, Text, copy_list, hook};
use crate::failure::{abort, warn};
use crate::names::intern;

hook!(_objc_lookup_class: fn(Text) -> MaybeClass);

static ALIASES: LazyLock<Mutex<HashMap<String, &'static Class>>> = LazyLock::new(Mutex::default);

/// Makes `name` stand for the class, unless it stands for another. Says whether it stands for this one.
pub(crate) fn add_alias(class: &'static Class, name: Text) -> bool {
    name.to_str().is_some_and(|name| {
        Class::named(&name).unwrap_or_else(|_| *ALIASES.lock().entry(name.into()).or_insert(class)) == class
    })
}

/// The class with this name or, failing that, with this alias.
pub(crate) fn class_named(name: &str) -> MaybeClass {
    Class::named(name).ok().or_else(|| ALIASES.lock().get(name).copied())
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_lookUpClass(name: Text) -> MaybeClass {
    #[inline(never)]
    fn search(name: Text) -> MaybeClass {
        class_named(&name.to_str()?).inspect(|class| name_cache::remember(name, class)).or_else(|| supplied_class(name))
    }
    name_cache::find(name).or_else(|| search(name))
}

type UnknownClassHandler = extern "C-unwind" fn(Text) -> MaybeClass;

static UNKNOWN_CLASS_HANDLER: Hook<UnknownClassHandler> = Hook::unset();

/// GCC's newer form of `_objc_lookup_class`, which it goes before.
#[unsafe(no_mangle)]
extern "C" fn objc_setGetUnknownClassHandler(handler: Option<UnknownClassHandler>) -> Option<UnknownClassHandler> {
    UNKNOWN_CLASS_HANDLER.replace(handler)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_getClass(name: Text) -> MaybeClass {
    let handler = || name.get().and(UNKNOWN_CLASS_HANDLER.get().or_else(|| _objc_lookup_class.get()));
    objc_lookUpClass(name).or_else(|| handler()?(name))
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_getMetaClass(name: Text) -> MaybeClass {
    objc_getClass(name).map(|class| class.isa())
}

// The names that GCC's runtime first had for those three.

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_lookup_class(name: Text) -> MaybeClass {
    objc_lookUpClass(name)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_get_class(name: Text) -> MaybeClass {
    name_cache::find(name).or_else(|| get_class_or_abort(name))
}

/// Code for GCC's runtime counts on a class from this, while GNUstep's runtime answers nil.
#[inline(never)]
fn get_class_or_abort(name: Text) -> MaybeClass {
    if __abi::made_class("Object").is_some() { Some(objc_getRequiredClass(name)) } else { objc_getClass(name) }
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_get_meta_class(name: Text) -> MaybeClass {
    objc_get_class(name).map(|class| class.isa())
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_getRequiredClass(name: Text) -> &'static Class {
    objc_getClass(name)
        .unwrap_or_else(|| abort(format_args!("there is no class named {:?}", name.to_str().unwrap_or_default())))
}

#[unsafe(no_mangle)]
extern "C-unwind" fn class_registerAlias_np(class: MaybeClass, alias: Text) -> bool {
    class.is_some_and(|class| add_alias(class, alias))
}

#[unsafe(no_mangle)]
extern "C" fn alias_getClass(alias: Text) -> MaybeClass {
    ALIASES.lock().get(&*alias.to_str()?).copied()
}

/// Returns how many there are, whatever the capacity.
///
/// # Safety
/// `buffer` is null or has room for `capacity` classes.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objc_getClassList(buffer: *mut &'static Class, capacity: c_int) -> c_int {
    let all = Class::all();
    if !buffer.is_null() {
        // SAFETY: the buffer is not null, and at most `capacity` classes are written.
        unsafe { buffer.copy_from_nonoverlapping(all.as_ptr(), all.len().min(capacity.max(0) as usize)) };
    }
    all.len() as c_int
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_copyClassList(count: Count<'_>) -> *mut &'static Class {
    copy_list(&Class::all(), count)
}

#[unsafe(no_mangle)]
pub(super) extern "C" fn class_getName(class: MaybeClass) -> Text<'static> {
    class.map_or(c"nil", |class| intern(class.name())).into()
}

#[unsafe(no_mangle)]
extern "C" fn class_isMetaClass(class: MaybeClass) -> bool {
    class.is_some_and(Class::is_metaclass)
}

#[unsafe(no_mangle)]
extern "C" fn class_getSuperclass(class: MaybeClass) -> MaybeClass {
    __abi::visible_superclass(class?)
}

/// # Safety
/// The ivars of `class` do not overlap those of `superclass`, and no other thread is using `class` or a subclass.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn class_setSuperclass(class: MaybeClass, superclass: MaybeClass) -> MaybeClass {
    // SAFETY: the ivars do not overlap, and no other thread is using the classes that move.
    unsafe { __abi::set_superclass(class?, superclass?) }.map_err(warn).ok()
}

#[unsafe(no_mangle)]
extern "C" fn class_getInstanceSize(class: MaybeClass) -> usize {
    class.map_or(0, Class::instance_size)
}

#[derive(Default)]
struct Version(AtomicI32);

#[unsafe(no_mangle)]
extern "C" fn class_getVersion(class: MaybeClass) -> c_int {
    let version = class.and_then(|class| __abi::existing_attachment::<Version>(class));
    // Relaxed: the number publishes nothing else.
    version.map_or(0, |version| version.0.load(Ordering::Relaxed))
}

#[unsafe(no_mangle)]
extern "C" fn class_setVersion(class: MaybeClass, version: c_int) {
    if let Some(class) = class {
        // Relaxed: the number publishes nothing else.
        __abi::attachment::<Version>(class).0.store(version, Ordering::Relaxed);
    }
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_copyImageNames(count: Count<'_>) -> *mut Text<'static> {
    let mut names: Vec<_> =
        Class::all().into_iter().filter_map(|class| class_getImageName(Some(class)).get()).collect();
    names.sort();
    names.dedup();
    copy_list(&names.into_iter().map(Text::from).collect::<Vec<_>>(), count)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_copyClassNamesForImage(image: Text, count: Count<'_>) -> *mut Text<'static> {
    let is_in_image = |class: &MaybeClass| image.get().is_some() && class_getImageName(*class).get() == image.get();
    let names: Vec<_> =
        Class::all().into_iter().map(Some).filter(is_in_image).map(|class| class_getName(class)).collect();
    copy_list(&names, count)
}

#[unsafe(no_mangle)]
extern "C" fn objc_test_capability(capability: c_int) -> c_int {
    // The numbers are those of `<objc/capabilities.h>`.
    matches!(capability, 0..=5 | 10 | 11 | 13 | 14 | 16).into()
}

#[unsafe(no_mangle)]
extern "C" fn objc_registerTracingHook() -> c_int {
    libc::ENOTSUP
}

/// GNUstep's runtime has also given this up.
#[unsafe(no_mangle)]
extern "C" fn class_pose_as() -> ! {
    abort("one class cannot pose as another; replace its methods instead")
}

/// The mode only chooses whether GNUstep's runtime tolerates two classes of one name, as this one always does.
#[unsafe(no_mangle)]
extern "C" fn objc_setDeveloperMode_np() {}

/// Returns the old mode, which is always Apple's.
#[unsafe(no_mangle)]
extern "C" fn objc_set_apple_compatible_objcxx_exceptions(is_compatible: c_int) -> c_int {
    if is_compatible == 0 {
        warn("a handler always goes by the class of the thrown object, as on Apple's runtime");
    }
    1
}
