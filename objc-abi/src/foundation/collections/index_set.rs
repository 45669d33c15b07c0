//! `NSIndexSet`, as far as an observer needs it: one range of indexes.

use std::ops::Range;

use objc_core::prelude::*;

use super::array::NOT_FOUND;
use crate::arc::retain;
use crate::bridge::NSRange;
use crate::c::{CSel, Object};
use crate::foundation::builtin::*;
use crate::foundation::exception::{NSRangeException, throw_named};
use crate::foundation::lend;
use crate::send::imp;

builtin!(INDEX_SET: Range<usize> = "NSIndexSet", methods);

fn methods(_: &Class) -> [Vec<Method>; 2] {
    let instance = vec![
        (sel!(count), INTEGER, imp!(count, 1)),
        (sel!(firstIndex), INTEGER, imp!(first, 1)),
        (sel!(lastIndex), INTEGER, imp!(last, 1)),
        (sel!(containsIndex:), c"C24@0:8Q16", imp!(contains, 3)),
        (sel!(isEqual:), BOOL_FOR_OBJECT, imp!(is_equal, 3)),
        (sel!(hash), INTEGER, imp!(count, 1)),
        (sel!(copyWithZone:), OBJECT_FOR_ZONE, imp!(copy, 1)),
        (sel!(description), OBJECT, imp!(description, 1)),
    ];
    [instance, vec![(sel!(indexSetWithIndexesInRange:), c"@32@0:8{_NSRange=QQ}16", imp!(with_range, 3))]]
}

fn indexes(this: &AnyObject) -> Range<usize> {
    INDEX_SET.contents(this).cloned().filter(|indexes| !indexes.is_empty()).unwrap_or_default()
}

extern "C-unwind" fn with_range(class: &Class, _: CSel, NSRange { location, length }: NSRange) -> Object {
    let Some(end) = location.checked_add(length).filter(|end| *end <= NOT_FOUND) else {
        throw_named(NSRangeException, &format!("the range {{{location}, {length}}} reaches NSNotFound"))
    };
    INDEX_SET.lend_as(class, location..end)
}

extern "C-unwind" fn count(this: &AnyObject) -> usize {
    indexes(this).len()
}

extern "C-unwind" fn first(this: &AnyObject) -> usize {
    indexes(this).next().unwrap_or(NOT_FOUND)
}

extern "C-unwind" fn last(this: &AnyObject) -> usize {
    indexes(this).next_back().unwrap_or(NOT_FOUND)
}

extern "C-unwind" fn contains(this: &AnyObject, _: CSel, index: usize) -> bool {
    indexes(this).contains(&index)
}

extern "C-unwind" fn is_equal(this: &AnyObject, _: CSel, other: Object) -> bool {
    other.is_some_and(|other| INDEX_SET.is_kind(other) && indexes(this) == indexes(other))
}

extern "C-unwind" fn copy(this: Object) -> Object {
    retain(this)
}

extern "C-unwind" fn description(this: &AnyObject) -> Object {
    lend(Id::<NSString>::from(format!("<{}: {:?}>", this.class(), indexes(this))))
}
