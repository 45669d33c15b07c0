//! Which messages the runtime may skip for a class.
//!
//! A class that overrides `retain` must be sent it, unless it also has `_ARCCompliantRetainRelease`. One with
//! `+_TrivialAllocInit` need not be sent `alloc` or `init`. A subclass follows its superclass until it overrides one.
//! A marker speaks for the methods that the class had, so it no longer counts once one of those has been replaced.

use crate::object::{Class, Flags};
use crate::registry::Runtime;
use crate::selector::Sel;

/// A selector, after the sign that says whose method it is.
type Name = &'static str;

/// A root class that has this, and no `retain` or `release`, forwards those too, as a zombie does.
const FORWARD: Name = "-forwardInvocation:";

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

/// The flags whose marker no longer counts in this class.
#[derive(Default)]
struct Revoked(Vec<Flags>);

impl Runtime {
    /// Call this when `class` has got a method for `selector`, perhaps in place of another.
    pub(super) fn review_shortcuts_for(&mut self, class: &'static Class, selector: Sel, is_replacement: bool) {
        let is_named = |name: &Name| name[1..] == *selector.name() && name.starts_with('+') == class.is_metaclass();
        for shortcut in &SHORTCUTS {
            let is_skipped = shortcut.skipped.iter().any(is_named);
            if is_skipped && is_replacement {
                let revoked = &mut self.tables(class.instance_class()).attachment::<Revoked>().0;
                revoked.extend((!revoked.contains(&shortcut.flag)).then_some(shortcut.flag));
            }
            if is_skipped || is_named(&shortcut.marker) || class.superclass().is_none() && is_named(&FORWARD) {
                self.review_shortcut(shortcut, class);
            }
        }
    }

    pub(super) fn review_shortcuts(&mut self, class: &'static Class) {
        for shortcut in &SHORTCUTS {
            self.review_shortcut(shortcut, class);
        }
    }

    fn review_shortcut(&mut self, shortcut: &Shortcut, class: &'static Class) {
        for class in self.descendants(class.instance_class()).into_iter().filter(|class| !class.is_metaclass()) {
            // Every shortcut needs a header.
            let is_revoked = class.has(Flags::HEADERLESS)
                || self
                    .tables(class)
                    .existing_attachment::<Revoked>()
                    .is_some_and(|own| own.0.contains(&shortcut.flag));
            let mut has = |name: &Name| {
                let owner = if name.starts_with('+') { class.isa() } else { class };
                self.own_body(owner, Sel::register(&name[1..])).is_some()
            };
            let is_on = match (has(&shortcut.marker) && !is_revoked, shortcut.skipped.iter().any(&mut has)) {
                (true, _) => shortcut.flag_if_allowed,
                (false, true) => !shortcut.flag_if_allowed,
                (false, false) => match class.superclass() {
                    Some(superclass) => superclass.has(shortcut.flag),
                    None => shortcut.flag == Flags::COUNTS_BY_MESSAGE && class.has(Flags::OBJC) && has(&FORWARD),
                },
            };
            if is_on { class.set(shortcut.flag) } else { class.clear(shortcut.flag) }
        }
    }
}
