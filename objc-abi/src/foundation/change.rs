//! `objc-core`'s `NSKeyValueChange`, as the `NSDictionary` that Objective-C expects.

use objc_core::Value;
use objc_core::prelude::*;

use super::lend;
use super::string::constant;
use super::values::NSNull;
use crate::c::{CSel, Object};
use crate::export_class;
use crate::send::{imp, substitute};

constant! {
    NSKeyValueChangeKindKey = c"kind";
    NSKeyValueChangeNewKey = c"new";
    NSKeyValueChangeNotificationIsPriorKey = c"notificationIsPrior";
    NSKeyValueChangeOldKey = c"old";
}

// In Objective-C its own name is that of an enumeration.
export_class!(@symbols NSKeyValueChange, "NSKeyValueChange", "NSDictionary");

/// Unlike Rust's `object_for_key`, this has `NSNull` for nil.
fn entry(change: &NSKeyValueChange, key: &NSString) -> Option<Id<AnyObject>> {
    let value = key.with_str(|key| match key {
        "old" => change.old_value(),
        "new" => change.new_value(),
        _ => None,
    });
    if let Some(Value::Nil) = value { Some(NSNull::null().upcast()) } else { change.object_for_key(key) }
}

fn entries(change: &NSKeyValueChange) -> impl Iterator<Item = (Id<NSString>, Id<AnyObject>)> {
    let keys = [
        NSKeyValueChangeKindKey,
        NSKeyValueChangeNewKey,
        NSKeyValueChangeNotificationIsPriorKey,
        NSKeyValueChangeOldKey,
    ];
    keys.into_iter().filter_map(|key| Some((key.get(), entry(change, &key.get())?)))
}

#[objc_category(Dictionary)]
impl NSKeyValueChange {
    #[objc_method]
    fn count(&self) -> usize {
        entries(self).count()
    }

    #[objc_method]
    fn copy_with_zone(&self, _zone: *mut std::ffi::c_void) -> Id<NSKeyValueChange> {
        self.retain()
    }

    #[objc_method]
    fn is_equal(&self, other: &AnyObject) -> bool {
        other.downcast_ref().is_some_and(|other| entries(self).eq(entries(other)))
    }

    #[objc_method(hash)]
    fn hash_value(&self) -> usize {
        entries(self).count()
    }

    #[objc_method(description)]
    fn describe_entries(&self) -> Id<NSString> {
        let entries: String = entries(self).map(|(key, value)| format!(" {key} = {value:?};")).collect();
        format!("{{{entries} }}").into()
    }
}

pub(super) fn start() {
    for selector in [sel!(objectForKey:), sel!(objectForKeyedSubscript:)] {
        substitute(NSKeyValueChange::class(), selector, imp!(object_for_key, 3));
    }
}

extern "C-unwind" fn object_for_key(this: &NSKeyValueChange, _: CSel, key: Object) -> Object {
    lend(entry(this, key?.downcast_ref()?)?)
}
