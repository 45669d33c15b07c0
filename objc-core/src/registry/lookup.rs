//! What the method caches hold.

use std::{mem, ptr};

use super::{Entry, Protocol, Runtime};
use crate::hash::HashSet;
use crate::method::{CallSiteKey, Imp, Implementation};
use crate::object::{CacheKey, Cached, Class, Contents, Flags};
use crate::selector::Sel;
use crate::upcalls::imp_of;

/// One question about a selector, whose answer a class's cache can keep.
#[derive(Clone, Copy)]
pub(crate) enum Query {
    /// What a message runs. A kept `None` means that the resolver has been asked.
    Answer,
    /// The class's own body, under its hooks.
    OwnBody,
    /// A safe method that this sender can call with no further check.
    Unchecked(&'static CallSiteKey),
    /// A safe method that this sender can call once its object arguments have been checked.
    Checked(&'static CallSiteKey),
}

// A key is an address inside a selector's record, a sender or a protocol, so no two questions share one.
impl Query {
    #[inline(always)]
    fn key(self, selector: Sel) -> CacheKey {
        match self {
            // Far enough from the IMP's key to have another home.
            Self::Answer => selector.identity() + 32,
            Self::OwnBody => selector.identity() + 1,
            Self::Unchecked(sender) => sender.address(),
            Self::Checked(sender) => sender.address() + 1,
        }
    }
}

/// The key of the entry whose code is an IMP, which `objc_msgSend` probes for.
#[inline(always)]
fn imp_key(selector: Sel) -> CacheKey {
    selector.identity()
}

/// How many lookups a class made at run time answers before it has a cache. A cache can never be freed, so one that is
/// only used a little, as a mock is, would otherwise leave its cache behind when it is disposed of.
const LOOKUPS_BEFORE_CACHING: u32 = 256;

/// The selectors that the resolver of a class without a cache has been asked about.
#[derive(Default)]
struct Unresolved(HashSet<Sel>);

fn to_value(method: Option<&'static Implementation>) -> Contents {
    method.map_or((ptr::null(), ptr::null()), Implementation::cache_contents)
}

/// # Safety
/// `data` came from `to_value`.
#[inline(always)]
unsafe fn from_data(data: *const ()) -> Option<&'static Implementation> {
    // SAFETY: the caller's promise.
    unsafe { data.cast::<Implementation>().as_ref() }
}

impl Class {
    /// The kept answer, if there is one.
    #[inline]
    pub(crate) fn cached(&self, selector: Sel, query: Query) -> Option<Option<&'static Implementation>> {
        // SAFETY: this module writes all the values of a selector's entries.
        self.cache.find(query.key(selector)).map(|cached| unsafe { from_data(cached.data()) })
    }

    /// The probe of a warm send.
    #[inline(always)]
    pub(crate) fn cached_unchecked(&self, sender: &'static CallSiteKey) -> Option<&'static Cached> {
        self.cache.find(sender.address())
    }

    /// The class's own body, under its hooks.
    #[inline]
    pub(crate) fn own_body(&'static self, selector: Sel) -> Option<&'static Implementation> {
        self.cached(selector, Query::OwnBody).unwrap_or_else(|| super::lock().own_body_and_cache(self, selector))
    }

    #[inline(always)]
    pub(crate) fn cached_imp(&self, selector: Sel) -> Option<Imp> {
        let cached = self.cache.find(imp_key(selector))?;
        // SAFETY: the code under this key is always an IMP.
        Some(unsafe { mem::transmute::<*const (), Imp>(cached.code()) })
    }

    #[inline]
    pub(crate) fn is_known_to_conform(&self, protocol: &Protocol) -> bool {
        self.cache.find(ptr::from_ref(protocol).addr()).is_some()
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
            self.find_and_cache_hit(superclass, selector);
        }
        self.find_or_recall(class, selector, Query::Answer)
    }

    /// Looks `selector` up for a sender, and keeps the answer if the sender can call it.
    pub(crate) fn find_for(
        &mut self,
        class: &'static Class,
        selector: Sel,
        sender: &'static CallSiteKey,
    ) -> Option<&'static Implementation> {
        let method = self.find_or_recall(class, selector, Query::Unchecked(sender))?;
        if method.refusal().is_none() && sender.signature.can_call(method.signature()) {
            let is_proven = sender.signature.needs_no_checks_for(method.signature());
            let query = if is_proven { Query::Unchecked(sender) } else { Query::Checked(sender) };
            let keys = self.call_site_keys.entry(selector).or_default();
            keys.extend(Some(query.key(selector)).filter(|key| !keys.contains(key)));
            self.cache(class, selector, query, Some(method));
        }
        Some(method)
    }

    pub(crate) fn find_and_cache(&mut self, class: &'static Class, selector: Sel) -> Option<&'static Implementation> {
        let answer = self.find_or_recall(class, selector, Query::Answer);
        if !self.cache(class, selector, Query::Answer, answer) && answer.is_none() && class.has(Flags::INITIALIZED) {
            self.tables(class).attachment::<Unresolved>().0.insert(selector);
        }
        answer
    }

    /// Whether there is no method, and the resolver has yet to be asked for one.
    pub(crate) fn needs_resolving(&mut self, class: &'static Class, selector: Sel) -> bool {
        self.find_or_recall(class, selector, Query::Answer).is_none()
            && !self.tables(class).existing_attachment::<Unresolved>().is_some_and(|asked| asked.0.contains(&selector))
    }

    /// Whether there is a method. A miss is not kept, since the resolver has not been asked.
    pub(crate) fn find_and_cache_hit(&mut self, class: &'static Class, selector: Sel) -> bool {
        let method = self.find_or_recall(class, selector, Query::Answer);
        method.inspect(|method| _ = self.cache(class, selector, Query::Answer, Some(method))).is_some()
    }

    pub(crate) fn own_body_and_cache(
        &mut self,
        class: &'static Class,
        selector: Sel,
    ) -> Option<&'static Implementation> {
        let body = self.own_body(class, selector);
        self.cache(class, selector, Query::OwnBody, body);
        body
    }

    /// Says whether it could. A class caches no method until it is initialised, so that other threads miss and wait.
    fn cache(
        &mut self,
        class: &'static Class,
        selector: Sel,
        query: Query,
        method: Option<&'static Implementation>,
    ) -> bool {
        let may_cache = class.has(Flags::INITIALIZED) && self.has_earned_cache(class);
        if may_cache {
            class.cache.insert(
                &mut self.tables(class).cache,
                query.key(selector),
                selector.as_ptr().cast(),
                to_value(method),
            );
        }
        may_cache
    }

    /// Counts one lookup. A retired class has no count, and so never earns one.
    fn has_earned_cache(&mut self, class: &Class) -> bool {
        let lookups = &mut self.tables(class).uncached_lookups;
        *lookups = lookups.saturating_add(1);
        !class.instance_class().has(Flags::DISPOSABLE) || *lookups > LOOKUPS_BEFORE_CACHING
    }

    pub(crate) fn find_and_cache_imp(&mut self, class: &'static Class, selector: Sel) -> Option<Imp> {
        let imp = imp_of(self.find(class, selector)?, selector)?;
        if class.has(Flags::INITIALIZED) && self.has_earned_cache(class) {
            let contents = (ptr::null(), imp as *const ());
            class.cache.insert(&mut self.tables(class).cache, imp_key(selector), ptr::null(), contents);
        }
        Some(imp)
    }

    pub(crate) fn cache_conformance(&mut self, class: &'static Class, protocol: &'static Protocol) {
        if self.has_earned_cache(class) {
            let key = ptr::from_ref(protocol).addr();
            class.cache.insert(&mut self.tables(class).cache, key, ptr::null(), to_value(None));
        }
    }

    /// Rewrites what the class has kept about `selector`, in place wherever the old checks still hold.
    pub(super) fn revise_cache(
        &mut self,
        class: &'static Class,
        selector: Sel,
        answer: Option<&'static Implementation>,
        own_body: Option<&'static Implementation>,
    ) {
        if self.tables(class).cache.is_empty() {
            return;
        }
        let cache = &class.cache;
        cache.update(Query::Answer.key(selector), |_| Some(to_value(answer)));
        cache.update(Query::OwnBody.key(selector), |_| Some(to_value(own_body)));
        cache.update(imp_key(selector), |_| Some((ptr::null(), imp_of(answer?, selector)? as *const ())));
        for key in self.call_site_keys.get(&selector).into_iter().flatten() {
            cache.update(*key, |old| {
                // SAFETY: this module wrote it.
                let (old, new) = (unsafe { from_data(old) }?, answer?);
                (new.refusal().is_none() && old.signature().needs_no_checks_for(new.signature()))
                    .then(|| to_value(answer))
            });
        }
    }
}
