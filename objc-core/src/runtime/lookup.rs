//! What the method caches hold.

use std::ptr;

use super::compiled::{imp_from_code, imp_of};
use super::{Entry, Runtime};
use crate::above::Protocol;
use crate::method::{Imp, Implementation, Signature};
use crate::object::{CacheKey, Cached, Class, Contents, Flags};
use crate::selector::Sel;

/// One question about a selector, whose answer a class's cache can keep.
#[derive(Clone, Copy)]
pub(crate) enum Query {
    /// What a message runs. A kept `None` means that the resolver has been asked.
    Answer,
    /// The class's own body, under its hooks.
    OwnBody,
    /// A safe method that this sender can call with no further check.
    Unchecked(&'static Signature),
    /// A safe method that this sender can call once its object arguments have been checked.
    Checked(&'static Signature),
}

// The higher digit gives each a first slot of its own among a selector's entries.
const ANSWER: usize = 0x41;
const OWN_BODY: usize = 0x62;
const CONFORMS: usize = 3;
/// The variant of the entries whose code is an IMP, which `objc_msgSend` probes for.
pub const IMP_VARIANT: usize = 4;

impl Query {
    #[inline(always)]
    fn key(self, identity: usize) -> CacheKey {
        let variant = match self {
            Self::Answer => ANSWER,
            Self::OwnBody => OWN_BODY,
            Self::Unchecked(signature) => ptr::from_ref(signature).addr(),
            Self::Checked(signature) => ptr::from_ref(signature).addr() + 1,
        };
        CacheKey { subject: identity, variant }
    }
}

fn to_value(method: Option<&'static Implementation>) -> Contents {
    method.map_or((ptr::null(), ptr::null()), Implementation::cache_contents)
}

/// # Safety
/// `data` came from `to_value`.
#[inline(always)]
unsafe fn from_value(data: *const ()) -> Option<&'static Implementation> {
    // SAFETY: the caller's promise.
    unsafe { data.cast::<Implementation>().as_ref() }
}

impl Class {
    /// The kept answer, if there is one.
    #[inline]
    pub(crate) fn cached(&self, selector: Sel, query: Query) -> Option<Option<&'static Implementation>> {
        // SAFETY: this module writes all the values of a selector's entries.
        self.cache.find(query.key(selector.identity())).map(|cached| unsafe { from_value(cached.data()) })
    }

    /// The probe of a warm send. A site that has no selector yet finds nothing.
    #[inline(always)]
    pub(crate) fn cached_unchecked(
        &self,
        selector: Option<Sel>,
        sender: &'static Signature,
    ) -> Option<&'static Cached> {
        self.cache.find(Query::Unchecked(sender).key(selector.map_or(0, Sel::identity)))
    }

    /// The class's own body, under its hooks.
    #[inline]
    pub(crate) fn own_body(&'static self, selector: Sel) -> Option<&'static Implementation> {
        self.cached(selector, Query::OwnBody).unwrap_or_else(|| super::lock().own_body_and_keep(self, selector))
    }

    #[inline(always)]
    pub(crate) fn cached_imp(&self, selector: Sel) -> Option<Imp> {
        let cached = self.cache.find(CacheKey { subject: selector.identity(), variant: IMP_VARIANT })?;
        // SAFETY: just found as one.
        Some(unsafe { imp_from_code(cached.code()) })
    }

    #[inline]
    pub(crate) fn is_known_to_conform(&self, protocol: &Protocol) -> bool {
        self.cache.find(CacheKey { subject: ptr::from_ref(protocol).addr(), variant: CONFORMS }).is_some()
    }
}

impl Runtime {
    /// Like `find`, but takes the word of an ancestor that has kept `query`, so that filling the caches down a deep
    /// hierarchy does not walk to the top each time. Not for use during an edit, when caches lag behind.
    pub(crate) fn find_or_recall(
        &mut self,
        class: &Class,
        selector: Sel,
        query: Query,
    ) -> Option<&'static Implementation> {
        class.ancestors().take_while(|_| selector.is_defined()).find_map(|above| {
            self.tables(above).methods.get(&selector).map(Entry::answer).or_else(|| above.cached(selector, query))
        })?
    }

    /// The same as `find`, for a class that cannot keep the answer yet. Its superclass keeps its own instead.
    pub(super) fn find_early(&mut self, class: &Class, selector: Sel) -> Option<&'static Implementation> {
        if let Some(superclass) = class.superclass() {
            self.find_and_keep_hit(superclass, selector);
        }
        self.find_or_recall(class, selector, Query::Answer)
    }

    /// Looks `selector` up for a sender, and keeps the answer if the sender can call it.
    pub(crate) fn find_for(
        &mut self,
        class: &'static Class,
        selector: Sel,
        sender: &'static Signature,
    ) -> Option<&'static Implementation> {
        let method = self.find_or_recall(class, selector, Query::Unchecked(sender))?;
        if method.refusal().is_none() && sender.can_call(method.signature()) {
            let is_proven = sender.needs_no_checks_for(method.signature());
            self.keep(
                class,
                selector,
                if is_proven { Query::Unchecked(sender) } else { Query::Checked(sender) },
                Some(method),
            );
        }
        Some(method)
    }

    pub(crate) fn find_and_keep(&mut self, class: &'static Class, selector: Sel) -> Option<&'static Implementation> {
        let answer = self.find_or_recall(class, selector, Query::Answer);
        self.keep(class, selector, Query::Answer, answer);
        answer
    }

    /// Whether there is a method. A miss is not kept, since the resolver has not been asked.
    pub(crate) fn find_and_keep_hit(&mut self, class: &'static Class, selector: Sel) -> bool {
        let method = self.find_or_recall(class, selector, Query::Answer);
        method.inspect(|method| self.keep(class, selector, Query::Answer, Some(method))).is_some()
    }

    pub(crate) fn own_body_and_keep(
        &mut self,
        class: &'static Class,
        selector: Sel,
    ) -> Option<&'static Implementation> {
        let body = self.own_body(class, selector);
        self.keep(class, selector, Query::OwnBody, body);
        body
    }

    /// A class keeps nothing until it is initialised, so that other threads miss and wait.
    fn keep(&mut self, class: &'static Class, selector: Sel, query: Query, method: Option<&'static Implementation>) {
        if class.has(Flags::INITIALIZED) {
            class.cache.insert(&mut self.tables(class).cache, query.key(selector.identity()), to_value(method));
        }
    }

    pub(crate) fn find_and_keep_imp(&mut self, class: &'static Class, selector: Sel) -> Option<Imp> {
        let imp = imp_of(self.find(class, selector)?, selector)?;
        if class.has(Flags::INITIALIZED) {
            let key = CacheKey { subject: selector.identity(), variant: IMP_VARIANT };
            class.cache.insert(&mut self.tables(class).cache, key, (ptr::null(), imp as *const ()));
        }
        Some(imp)
    }

    pub(crate) fn keep_conformance(&mut self, class: &'static Class, protocol: &'static Protocol) {
        let key = CacheKey { subject: ptr::from_ref(protocol).addr(), variant: CONFORMS };
        class.cache.insert(&mut self.tables(class).cache, key, to_value(None));
    }

    /// Rewrites what the class has kept about `selector`, in place wherever the old checks still hold.
    pub(super) fn revise_cache(
        &mut self,
        class: &'static Class,
        selector: Sel,
        answer: Option<&'static Implementation>,
        own_body: Option<&'static Implementation>,
    ) {
        class.cache.update(&mut self.tables(class).cache, selector.identity(), |variant, old| match variant {
            ANSWER => Some(to_value(answer)),
            OWN_BODY => Some(to_value(own_body)),
            IMP_VARIANT => Some((ptr::null(), imp_of(answer?, selector)? as *const ())),
            _ => {
                // SAFETY: this module wrote it.
                let (old, new) = (unsafe { from_value(old) }?, answer?);
                (new.refusal().is_none() && old.signature().needs_no_checks_for(new.signature()))
                    .then(|| to_value(answer))
            }
        });
    }
}
