//! What the method caches hold.

use std::{mem, ptr};

use super::{Entry, Protocol, Runtime};
use crate::hash::HashSet;
use crate::method::{CallSiteKey, Imp, Implementation};
use crate::object::{CacheKey, Cached, Class, Contents, Flags};
use crate::selector::Sel;
use crate::upcalls::imp_of;

/// One question about a selector, whose result a class can cache.
#[derive(Clone, Copy)]
pub(crate) enum Query {
    /// What a message runs. A cached `None` means that the resolver has been asked.
    Method,
    /// The class's own body, under its hooks.
    OwnBody,
    /// A safe method that this call site can call with no further check.
    Unchecked(&'static CallSiteKey),
    /// A safe method that this call site can call once its object arguments have been checked.
    Checked(&'static CallSiteKey),
}

/// Far enough from the IMP's key to have another home.
const METHOD_KEY_OFFSET: usize = 32;

// A key is an address inside a selector's record, a call site or a protocol, so no two questions share one.
impl Query {
    #[inline(always)]
    fn key(self, selector: Sel) -> CacheKey {
        match self {
            Self::Method => selector.identity() + METHOD_KEY_OFFSET,
            Self::OwnBody => selector.identity() + 1,
            Self::Unchecked(call_site) => call_site.address(),
            Self::Checked(call_site) => call_site.address() + 1,
        }
    }
}

/// The key of the entry whose code is an IMP, which `objc_msgSend` probes for.
#[inline(always)]
fn imp_key(selector: Sel) -> CacheKey {
    selector.identity()
}

/// How many lookups a class made at run time takes before it has a cache. A cache can never be freed, so one that is
/// only used a little, as a mock is, would otherwise leave its cache behind when it is disposed of.
const LOOKUPS_BEFORE_CACHING: u32 = 256;

/// A class this deep has a cache from the start, so that each level need not walk to the top.
const ALWAYS_CACHING_DEPTH: u32 = 32;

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
    // SAFETY: `to_value` gives null or an implementation that is never freed.
    unsafe { data.cast::<Implementation>().as_ref() }
}

impl Class {
    /// The cached result, if there is one.
    #[inline(always)]
    pub(crate) fn cached(&self, selector: Sel, query: Query) -> Option<Option<&'static Implementation>> {
        // SAFETY: this module writes all the values of a selector's entries.
        self.cache.find(query.key(selector)).map(|cached| unsafe { from_data(cached.data()) })
    }

    /// The probe of a warm send.
    #[inline(always)]
    pub(crate) fn cached_unchecked(&self, call_site: &'static CallSiteKey) -> Option<&'static Cached> {
        self.cache.find(call_site.address())
    }

    /// The selector and method for a call site that must check its object arguments.
    #[inline(always)]
    pub(crate) fn cached_checked(&self, call_site: &'static CallSiteKey) -> Option<(Sel, &'static Implementation)> {
        let cached = self.cache.find(call_site.address() + 1)?;
        // SAFETY: this module writes all of a call site's entries, whose subject is the selector.
        unsafe { Some((Sel::from_identity(cached.subject()), from_data(cached.data())?)) }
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

    pub(super) fn forget_conformance(&self, protocol: &Protocol) {
        self.cache.update(ptr::from_ref(protocol).addr(), |_| None);
    }
}

impl Runtime {
    /// Like `find`, but takes the word of an ancestor that has cached `query`, so that filling the caches down a deep
    /// hierarchy does not walk to the top each time. Not for use during an edit, when caches lag behind.
    pub(crate) fn find_or_recall(
        &mut self,
        class: &Class,
        selector: Sel,
        query: Query,
    ) -> Option<&'static Implementation> {
        class.ancestors().take_while(|_| selector.is_defined()).find_map(|above| {
            self.tables(above).methods.get(&selector).map(Entry::method).or_else(|| above.cached(selector, query))
        })?
    }

    /// The same as `find`, for a class that cannot cache the method yet. Its superclass caches its own instead.
    pub(super) fn find_early(&mut self, class: &Class, selector: Sel) -> Option<&'static Implementation> {
        if let Some(superclass) = class.superclass() {
            self.find_and_cache_hit(superclass, selector);
        }
        self.find_or_recall(class, selector, Query::Method)
    }

    /// Looks `selector` up for a call site, and caches the method if the call site can call it.
    pub(crate) fn find_for(
        &mut self,
        class: &'static Class,
        selector: Sel,
        call_site: &'static CallSiteKey,
    ) -> Option<&'static Implementation> {
        let method = self.find_or_recall(class, selector, Query::Unchecked(call_site))?;
        if method.refusal().is_none() && call_site.signature.can_call(method.signature()) {
            let needs_frame = method.can_fail && call_site.takes_errors;
            let is_proven = !needs_frame && call_site.signature.needs_no_checks_for(method.signature());
            let query = if is_proven { Query::Unchecked(call_site) } else { Query::Checked(call_site) };
            let keys = self.call_site_keys.entry(selector).or_default();
            keys.extend(
                Some((query.key(selector), is_proven && call_site.takes_errors)).filter(|key| !keys.contains(key)),
            );
            self.cache(class, selector, query, Some(method));
        }
        Some(method)
    }

    pub(crate) fn find_and_cache(&mut self, class: &'static Class, selector: Sel) -> Option<&'static Implementation> {
        let found = self.find_or_recall(class, selector, Query::Method);
        if !self.cache(class, selector, Query::Method, found) && found.is_none() && class.has(Flags::INITIALIZED) {
            self.tables(class).attachment::<Unresolved>().0.insert(selector);
        }
        found
    }

    /// Whether there is no method, and the resolver has yet to be asked for one.
    pub(crate) fn needs_resolving(&mut self, class: &'static Class, selector: Sel) -> bool {
        self.find_or_recall(class, selector, Query::Method).is_none()
            && !self.tables(class).existing_attachment::<Unresolved>().is_some_and(|asked| asked.0.contains(&selector))
    }

    /// Whether there is a method. A miss is not cached, since the resolver has not been asked.
    pub(crate) fn find_and_cache_hit(&mut self, class: &'static Class, selector: Sel) -> bool {
        let method = self.find_or_recall(class, selector, Query::Method);
        method.inspect(|method| _ = self.cache(class, selector, Query::Method, Some(method))).is_some()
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
            selector.mark_cached();
            class.cache.insert(
                &mut self.tables(class).cache,
                query.key(selector),
                selector.as_ptr().cast(),
                to_value(method),
            );
        }
        may_cache
    }

    /// Counts one lookup.
    pub(super) fn has_earned_cache(&mut self, class: &Class) -> bool {
        let lookups = &mut self.tables(class).uncached_lookups;
        *lookups = lookups.saturating_add(1);
        let may_wait = class.instance_class().has(Flags::DISPOSABLE) && class.depth() < ALWAYS_CACHING_DEPTH;
        class.is_own() && !class.is_retired() && (!may_wait || *lookups > LOOKUPS_BEFORE_CACHING)
    }

    pub(crate) fn find_and_cache_imp(&mut self, class: &'static Class, selector: Sel) -> Option<Imp> {
        let imp = imp_of(self.find(class, selector)?, selector)?;
        if class.has(Flags::INITIALIZED) && self.has_earned_cache(class) {
            selector.mark_cached();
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

    /// If `selector` is a resolver's, forgets every miss of `class` and below, so that the new code is asked.
    pub(super) fn reconsider_misses(&mut self, class: &'static Class, selector: Sel) {
        if !matches!(selector.name(), "resolveInstanceMethod:" | "resolveClassMethod:") {
            return;
        }
        let is_miss =
            |key, cached: &Cached| key == cached.subject().addr() + METHOD_KEY_OFFSET && cached.data().is_null();
        for top in [class.instance_class(), class.instance_class().isa()] {
            for below in self.descendants(top) {
                let tables = self.tables(below);
                below.cache.retire(&mut tables.cache, is_miss);
                tables.existing_attachment::<Unresolved>().map(mem::take);
            }
            self.forget_accessors(top);
        }
    }

    /// Retires all that the class has cached about `selector`.
    pub(super) fn evict(&mut self, class: &Class, selector: Sel) {
        if !self.tables(class).cache.is_empty() {
            let own = [Query::Method.key(selector), Query::OwnBody.key(selector), imp_key(selector)];
            for key in own.iter().chain(self.call_site_keys.get(&selector).into_iter().flatten().map(|(key, _)| key)) {
                class.cache.update(*key, |_| None);
            }
        }
    }

    /// Rewrites what the class has cached about `selector`, in place wherever the old checks still hold.
    #[inline]
    pub(super) fn revise_cache(
        &mut self,
        class: &'static Class,
        selector: Sel,
        found: Option<&'static Implementation>,
        own_body: Option<&'static Implementation>,
    ) {
        if selector.is_cached() && !self.tables(class).cache.is_empty() {
            self.revise_entries(class, selector, found, own_body);
        }
    }

    fn revise_entries(
        &self,
        class: &'static Class,
        selector: Sel,
        found: Option<&'static Implementation>,
        own_body: Option<&'static Implementation>,
    ) {
        let cache = &class.cache;
        cache.update(Query::Method.key(selector), |_| Some(to_value(found)));
        cache.update(Query::OwnBody.key(selector), |_| Some(to_value(own_body)));
        cache.update(imp_key(selector), |_| Some((ptr::null(), imp_of(found?, selector)? as *const ())));
        for (key, wants_frames) in self.call_site_keys.get(&selector).into_iter().flatten() {
            cache.update(*key, |old| {
                // SAFETY: this module wrote it.
                let (old, new) = (unsafe { from_data(old) }?, found?);
                let needs_frame = new.can_fail && *wants_frames;
                (new.refusal().is_none() && !needs_frame && old.signature().needs_no_checks_for(new.signature()))
                    .then(|| to_value(found))
            });
        }
    }
}
