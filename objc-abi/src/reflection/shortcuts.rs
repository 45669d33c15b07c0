//! Which messages the runtime may skip for a class.
//!
//! A class that overrides `retain` must be sent it, unless it also has `_ARCCompliantRetainRelease`. One with
//! `+_TrivialAllocInit` need not be sent `alloc` or `init`. A subclass follows its superclass until it overrides one.

use objc_core::__abi::{self, Flags};
use objc_core::{Class, Sel};

/// A selector, after the sign that says whose method it is.
type Name = &'static str;

struct Shortcut {
    marker: Name,
    skipped: &'static [Name],
    flag: Flags,
    /// What the flag is when the messages may be skipped.
    flag_if_allowed: bool,
}

const SHORTCUTS: [Shortcut; 3] = [
    Shortcut {
        marker: "-_ARCCompliantRetainRelease",
        skipped: &["-retain", "-release", "-autorelease"],
        flag: Flags::COUNTS_BY_MESSAGE,
        flag_if_allowed: false,
    },
    Shortcut {
        marker: "+_TrivialAllocInit",
        skipped: &["+alloc", "+allocWithZone:"],
        flag: Flags::TRIVIAL_ALLOC,
        flag_if_allowed: true,
    },
    Shortcut { marker: "+_TrivialAllocInit", skipped: &["-init"], flag: Flags::TRIVIAL_INIT, flag_if_allowed: true },
];

/// Call this when `class` has got a method for `selector`.
pub(super) fn review(class: &'static Class, selector: Sel) {
    let is_affected = |shortcut: &&Shortcut| {
        shortcut.skipped.iter().chain([&shortcut.marker]).any(|name| name[1..] == *selector.name())
    };
    SHORTCUTS.iter().filter(is_affected).for_each(|shortcut| shortcut.review(class));
}

pub(super) fn review_all(class: &'static Class) {
    SHORTCUTS.iter().for_each(|shortcut| shortcut.review(class));
}

impl Shortcut {
    fn review(&self, class: &'static Class) {
        for class in __abi::descendants(__abi::instance_class(class)).into_iter().filter(|class| !class.is_metaclass())
        {
            let has = |name: &Name| {
                let half = if name.starts_with('+') { class.isa() } else { class };
                __abi::own_method(half, Sel::register(&name[1..])).is_some()
            };
            let is_on = match (has(&self.marker), self.skipped.iter().any(has)) {
                (true, _) => self.flag_if_allowed,
                (false, true) => !self.flag_if_allowed,
                (false, false) => class.superclass().is_some_and(|superclass| __abi::has_flag(superclass, self.flag)),
            };
            // SAFETY: it is what the class's own methods say.
            unsafe { __abi::set_flag(class, self.flag, is_on) };
        }
    }
}
