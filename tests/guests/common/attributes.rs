//! `cfg`, `cfg_attr`, docs, lints and other attributes on each kind of item. These tests always have `test` set.

use std::cell::Cell;

use crate::runtime::prelude::*;

/// Above.
#[cfg_attr(test, objc_class(name = "ConditionallyNamed"))]
#[doc = "Below."]
#[cfg_attr(test, derive(Default), must_use, non_exhaustive)]
#[cfg_attr(not(test), derive(Clone))]
#[expect(non_camel_case_types)]
pub(crate) struct lower_case {
    /// A field.
    #[cfg(test)]
    kept: Cell<u8>,
    #[cfg(not(test))]
    gone: Missing,
    #[cfg_attr(not(test), cfg(not(test)))]
    #[expect(dead_code)]
    unread: u8,
    #[deprecated]
    old: u8,
}

/// A block.
#[objc_class]
#[expect(non_snake_case)]
impl lower_case {
    #![allow(clippy::cast_possible_truncation)]

    #[cfg(not(test))]
    const GONE: Missing = Missing;

    /// One of two with the same selector.
    #[cfg(test)]
    #[objc_method]
    #[inline]
    #[must_use]
    fn Variant(&self) -> u8 {
        self.kept.get() + 257_u32 as u8
    }

    #[objc_method]
    #[cfg(not(test))]
    fn Variant(&self, missing: Missing) -> Missing {
        self.gone
    }

    #[objc_method]
    fn Variant(&self) -> Missing {
        #![cfg(not(test))]
    }

    #[rustfmt::skip]
    #[r#cfg(not(test))]
    #[objc_method]
    fn Variant(&self) -> Missing {}

    #[cfg_attr(test, objc_method(marked), cold)]
    fn conditionally_marked(&self) {}

    #[cfg_attr(not(test), objc_method)]
    fn unmarked(&self) -> u8 {
        self.kept.get()
    }

    #[objc_method]
    #[deprecated = "so that callers are warned"]
    #[doc(hidden)]
    #[rustfmt::skip]
    fn outdated(&self) {}

    #[objc_method]
    #[expect(unused_variables)]
    #[expect(clippy::too_many_arguments)]
    fn a(&self, a: u8, b: u8, c: u8, d: u8, e: u8, f: u8, #[allow(unused_mut)] mut g: u8) {
        #![allow(clippy::many_single_char_names)]
    }

    #[objc_method]
    fn longer<'a>(&'a self, text: &'a str, than: Option<&'a str>) -> bool {
        text.len() > than.map_or(0, str::len)
    }
}

#[objc_class]
#[cfg(not(test))]
impl Missing {}

#[cfg(not(test))]
#[objc_class(superclass = Missing)]
struct Absent;

#[objc_class]
#[derive(Default)]
#[deprecated]
struct Retired {
    years: u8,
}

#[objc_class(superclass = Retired)]
#[allow(deprecated)]
struct Pensioner;

#[objc_class]
#[allow(deprecated)]
impl Retired {
    #[objc_method]
    fn older(&self, other: &Retired) -> bool {
        self.years > other.years
    }
}

/// A protocol.
#[objc_protocol]
#[allow(dead_code)]
trait Switchable {
    /// Required.
    #[cfg(test)]
    #[objc_method]
    #[must_use]
    fn on(&self) -> bool;

    #[cfg(not(test))]
    #[objc_method]
    fn off(&self) -> Missing;

    #[objc_method]
    #[cfg_attr(test, objc_optional)]
    #[deprecated]
    fn dim(&self);
}

#[objc_class]
impl Switchable for lower_case {
    /// Adopted.
    #[objc_method]
    #[inline(never)]
    fn on(&self) -> bool {
        true
    }

    #[cfg(not(test))]
    #[objc_method]
    fn off(&self) -> Missing {}
}

/// A category.
#[objc_category(Extras)]
impl lower_case {
    /// Kept.
    #[objc_method]
    #[must_use]
    #[expect(non_snake_case)]
    fn Extra(&self) -> u8 {
        2
    }

    #[cfg(not(test))]
    #[objc_method]
    fn lacking(&self) -> Missing {}
}

#[derive(Debug, PartialEq, Encode)]
#[cfg_attr(test, repr(u8))]
enum Level {
    #[cfg(not(test))]
    Gone(Missing),
    /// The zero.
    Low,
    #[deprecated]
    #[allow(dead_code)]
    High,
}

#[test]
fn only_what_is_configured_in_is_registered() {
    let class = lower_case::class();
    let selectors: Vec<_> = class.methods().iter().map(|method| method.selector().name()).collect();
    assert_eq!(selectors, ["Extra", "Variant", "a:b:c:d:e:f:g:", "longer:than:", "marked", "on", "outdated"]);
    assert_eq!(class.ivars().iter().map(crate::runtime::IvarInfo::name).collect::<Vec<_>>(), ["kept", "unread", "old"]);
    assert_eq!((class.name(), <dyn Switchable>::protocol().methods().len()), ("ConditionallyNamed", 2));

    let object = lower_case::new();
    assert_eq!([object.Variant(), object.unmarked(), object.Extra()], [1, 0, 2]);
    assert!(object.on() && object.longer("ab", Some("a")));
    let level: Level = msg_send![None::<&AnyObject>, level];
    assert_eq!(level, Level::Low);
}

/// This compiles only if callers of a deprecated method are warned.
#[expect(deprecated)]
const _: fn(&lower_case) = lower_case::outdated;
