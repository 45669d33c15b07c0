//! Key-value observing, as Objective-C calls it.

use std::ffi::c_void;

use objc_core::prelude::*;

use super::exception::{NSInternalInconsistencyException, NSRangeException, throw_invalid_argument, throw_named};
use super::keys::{OBJECTIVE_C, key_text, throw_key_error};
use super::lend;
use super::string::constant;
use crate::bridge::set_of;
use crate::c::{CSel, Object};
use crate::send::{imp, substitute};

constant! {
    NSKeyValueChangeIndexesKey = c"indexes";
    NSKeyValueChangeKindKey = c"kind";
    NSKeyValueChangeNewKey = c"new";
    NSKeyValueChangeNotificationIsPriorKey = c"notificationIsPrior";
    NSKeyValueChangeOldKey = c"old";
}

pub(super) fn start() {
    let root = NSObject::class();
    substitute(root, sel!(addObserver:forKeyPath:options:context:), imp!(add_observer, [_, _, _, _, _, _]));
    substitute(root, sel!(removeObserver:forKeyPath:), imp!(remove_newest, 4));
    substitute(root, sel!(removeObserver:forKeyPath:context:), imp!(remove_with_context, [_, _, _, _, _]));
    substitute(root, sel!(observeValueForKeyPath:ofObject:change:context:), imp!(unhandled, 3));
    substitute(root.isa(), sel!(automaticallyNotifiesObserversForKey:), imp!(notifies_automatically, 3));
    substitute(root.isa(), sel!(keyPathsForValuesAffectingValueForKey:), imp!(paths_affecting, 3));
}

fn required(observer: Object) -> &'static AnyObject {
    observer.unwrap_or_else(|| throw_invalid_argument("an observer cannot be nil"))
}

extern "C-unwind" fn add_observer(
    this: &AnyObject,
    _: CSel,
    observer: Object,
    path: Object,
    options: ObservingOptions,
    context: *mut c_void,
) {
    let added = OBJECTIVE_C.add_observer(this, required(observer), &key_text(path), options, context);
    added.unwrap_or_else(|error| throw_key_error(error));
}

extern "C-unwind" fn remove_newest(this: &AnyObject, _: CSel, observer: Object, path: Object) {
    remove(this, observer, path, None)
}

extern "C-unwind" fn remove_with_context(
    this: &AnyObject,
    _: CSel,
    observer: Object,
    path: Object,
    context: *mut c_void,
) {
    remove(this, observer, path, Some(context))
}

fn remove(this: &AnyObject, observer: Object, path: Object, context: Option<*mut c_void>) {
    let removed = this.remove_observer(required(observer), key_text(path), context);
    removed.unwrap_or_else(|error| throw_named(NSRangeException, &error.to_string()));
}

extern "C-unwind" fn unhandled(this: &AnyObject, _: CSel, path: Object) {
    let reason = format!(
        "an instance of {} was told that `{}` changed, but does not handle it in \
         `observeValueForKeyPath:ofObject:change:context:`",
        this.class(),
        key_text(path)
    );
    throw_named(NSInternalInconsistencyException, &reason)
}

extern "C-unwind" fn notifies_automatically(class: &Class, _: CSel, key: Object) -> bool {
    OBJECTIVE_C.usually_notifies(class, &key_text(key)).unwrap_or_else(|error| throw_key_error(error))
}

extern "C-unwind" fn paths_affecting(class: &Class, _: CSel, key: Object) -> Object {
    let paths = OBJECTIVE_C.usual_paths_affecting(class, &key_text(key)).unwrap_or_else(|error| throw_key_error(error));
    lend(set_of(&Vec::from_iter(paths.iter().map(|path| NSString::from_str(path).upcast())))?)
}
