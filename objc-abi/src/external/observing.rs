//! Key-value observing. Each language has its own observers, and a change in either reaches both.

use std::ffi::c_void;

use foldhash::HashSet;
use objc_core::__abi::{self, Mutex};
use objc_core::prelude::*;
use objc_core::{Imp, Signature};

use super::adapters::{Adapted, call_adapted, original};
use super::keys::setter_only_for_rust;
use crate::arc::autorelease;
use crate::bridge::{change_in, object_for, set_of};
use crate::c::{CSel, Object, give};
use crate::failure::OrRaise;
use crate::send::send;

/// Calls the Foundation's own `willChangeValueForKey:` or `didChangeValueForKey:`.
pub(super) fn tell_foundation(object: &AnyObject, selector: Sel, key: &str) {
    type Tell = unsafe extern "C-unwind" fn(&AnyObject, CSel, &NSString);
    let root = NSObject::class();
    if let Some(tell) = original(root, selector).filter(|_| object.is_kind_of(root)) {
        // SAFETY: both methods take a key.
        autoreleasepool(|| unsafe {
            std::mem::transmute::<Imp, Tell>(tell)(object, selector.into(), &NSString::from_str(key))
        });
    }
}

/// Those two as C sends them. Rust's method tells the Foundation as well.
///
/// # Safety
/// `root` is one of the two.
pub(super) unsafe extern "C-unwind" fn tell_both(root: &Adapted, this: &AnyObject, key: Object) {
    match key.and_then(AnyObject::downcast_ref::<NSString>).filter(|_| __abi::may_be_observed(this)) {
        Some(key) => root.method.call(this, root.selector, (key,)).or_raise(),
        // SAFETY: the method takes a key.
        None => unsafe { call_adapted!(root, this, key) },
    }
}

/// On a class: the setters that tell the Foundation's observers by themselves.
#[derive(Default)]
struct Announcing(Mutex<HashSet<Sel>>);

/// The Foundation cannot wrap a setter whose type C lacks. So that one is made to announce its changes, and the
/// Foundation is told to leave it alone.
///
/// # Safety
/// `adapted` is an `automaticallyNotifiesObserversForKey:`.
pub(super) unsafe extern "C-unwind" fn notifies_automatically(
    adapted: &Adapted,
    this: &AnyObject,
    key: Object,
) -> bool {
    // SAFETY: the method takes a key and returns a `BOOL`.
    let answer: u8 = unsafe { call_adapted!(adapted, this, key) };
    let Some(class) = this.downcast_ref::<Class>().map(|class| class.class()).filter(|_| answer != 0) else {
        return answer != 0;
    };
    let Some((key, setter)) = setter_only_for_rust(class, key) else { return true };
    let owner = class.instance_method(setter).map_or(class, |method| method.class());
    let is_new = __abi::attachment::<Announcing>(owner).0.lock().insert(setter);
    if is_new {
        __abi::announce_setter(owner, setter, &key).or_raise();
    }
    false
}

/// The observing of a Foundation that GCC compiled asks a class nothing as an observer is added. So it is asked here,
/// and its dependencies are registered in that Foundation's way.
///
/// # Safety
/// `root` is the Foundation's `addObserver:forKeyPath:options:context:`.
pub(super) unsafe extern "C-unwind" fn add_observer(
    root: &Adapted,
    this: &AnyObject,
    observer: Object,
    path: Object,
    options: usize,
    context: *mut c_void,
) {
    let first_key = |path: &str| path.split('.').next().unwrap_or_default().to_owned();
    // SAFETY: Foundation gives these methods these types.
    unsafe {
        let class: &Class = send!(this, "class");
        let mut keys =
            Vec::from_iter(path.filter(|_| !__abi::is_objc_class(class)).map(|path| first_key(&path.to_string())));
        let mut seen = HashSet::default();
        while let Some(key) = keys.pop() {
            if !seen.insert(key.clone()) {
                continue;
            }
            let key = NSString::from_str(&key);
            let _: u8 = send!(class, "automaticallyNotifiesObserversForKey:", &*key);
            let paths: Result<Vec<String>, _> = try_msg_send![class, keyPathsForValuesAffectingValueForKey: &*key];
            for cause in paths.unwrap_or_default().iter().map(|path| first_key(path)) {
                let array = object_for(vec![cause.clone()].into());
                let () = send!(class, "setKeys:triggerChangeNotificationsForDependentKey:", array.as_deref(), &*key);
                keys.push(cause);
            }
        }
        call_adapted!(root, this, observer, path, options, context)
    }
}

/// A Rust method's list of paths, as a set. Only the method for any key has a `key`.
///
/// # Safety
/// `key` holds an object if the method takes one.
pub(super) unsafe extern "C-unwind" fn paths_affecting(
    adapted: &Adapted,
    this: &AnyObject,
    key: std::mem::MaybeUninit<Object>,
) -> Object {
    let Adapted { method, selector, .. } = *adapted;
    let paths: Vec<String> = match method.signature().parameters() {
        [] => method.call(this, selector, ()),
        // SAFETY: the method takes an object.
        _ => method.call(this, selector, (unsafe { key.assume_init() }?,)),
    }
    .or_raise();
    let paths: Vec<_> = paths.iter().map(|path| NSString::from_str(path).upcast()).collect();
    autorelease(set_of(&paths).map(give))
}

pub(super) fn takes_builtin_change(signature: &Signature) -> bool {
    signature.type_encoding()
        == Signature::of::<(Id<AnyObject>, Id<AnyObject>, Id<AnyObject>, *mut c_void), ()>().type_encoding()
}

/// Gives a Rust observer the Foundation's dictionary as an `NSKeyValueChange`.
///
/// # Safety
/// `adapted` is an `observeValueForKeyPath:ofObject:change:context:` with the usual types.
pub(super) unsafe extern "C-unwind" fn observe(
    adapted: &Adapted,
    this: &AnyObject,
    path: Object,
    object: Object,
    change: Object,
    context: *mut c_void,
) {
    let converted = change.and_then(change_in);
    let change = converted.as_ref().map_or(change, |converted| Some(&***converted));
    // SAFETY: the method has these types.
    unsafe { call_adapted!(adapted, this, path, object, change, context) }
}
