//! Chains of hooks around one method of one class.
//!
//! A hooked method answers with a [`Dispatcher`]. Each call takes a snapshot of its chain, runs the newest
//! hook first, and ends at whatever the class has under its hooks by then: its own body, or its superclass's answer.

use std::mem;
use std::sync::Arc;

use arc_swap::ArcSwapOption;

use super::cow_list::{CowList, Place, Snapshot};
use super::{SharedGuard, isa};
use crate::dispatch::deliver;
use crate::error::{Error, ErrorKind};
use crate::hash::HashMap;
use crate::marshal::Return;
use crate::method::{
    Arguments, Call, Frame, Implementation, ImplementationHandle, Interceptor, MessageName, MethodTypes, Refusal,
    Signature,
};
use crate::object::{AnyObject, Class, Constraint, Flags, ObjectType};
use crate::registry::{self, Query, Runtime, SlotUse};
use crate::selector::Sel;
use crate::sync::{Mutex, Published};
use crate::upcalls::Reach;

/// One hook. It calls `next` at most once with this frame, or calls the frame itself.
pub(crate) trait Hook {
    fn run(&self, receiver: &AnyObject, frame: &mut dyn Frame, next: &Next<'_>) -> Result<(), Error>;

    /// The hook as a function, if it has no captures.
    fn as_function(&self) -> Option<&'static HookFunction> {
        None
    }
}

pub(crate) type HookFunction = fn(&AnyObject, &mut dyn Frame, &Next<'_>) -> Result<(), Error>;

/// The rest of a chain.
pub(crate) struct Next<'a> {
    hooks: &'a [Place<dyn Hook>],
    class: &'static Class,
    pub(crate) selector: Sel,
}

impl Next<'_> {
    #[inline(always)]
    pub(crate) fn call(&self, receiver: &AnyObject, frame: &mut dyn Frame) -> Result<(), Error> {
        match self.hooks {
            [] => match self.cached_method() {
                Some(method) => frame.call(method, receiver, self.selector),
                None => call_under_hooks(self.class, self.selector, receiver, frame),
            },
            [hooks @ .., (_, Some(newest))] => newest.run(receiver, frame, &Self { hooks, ..*self }),
            _ => self.call_past_gaps(receiver, frame),
        }
    }

    #[inline(never)]
    fn call_past_gaps(&self, receiver: &AnyObject, frame: &mut dyn Frame) -> Result<(), Error> {
        let end = self.hooks.iter().rposition(|(_, hook)| hook.is_some()).map_or(0, |newest| newest + 1);
        Self { hooks: &self.hooks[..end], ..*self }.call(receiver, frame)
    }

    /// The same for a caller that knows the types, and needs no frame for the method itself.
    #[inline(always)]
    pub(super) fn send<A: Arguments, R: Return>(&self, receiver: &AnyObject, arguments: A) -> Result<R, Error> {
        let method = if self.hooks.is_empty() { self.cached_method() } else { None };
        let sent = match method {
            Some(method) => method.call_exactly(receiver, self.selector, arguments),
            None => Err(arguments),
        };
        sent.unwrap_or_else(|arguments| self.send_as_frame(receiver, arguments))
    }

    #[inline(never)]
    fn send_as_frame<A: Arguments, R: Return>(&self, receiver: &AnyObject, arguments: A) -> Result<R, Error> {
        let mut frame = Call::new(arguments);
        self.call(receiver, &mut frame).map(|()| frame.into_result())
    }

    /// What is under the hooks, if the caches know.
    #[inline(always)]
    fn cached_method(&self) -> Option<&'static Implementation> {
        // All that a generated class has is its hooks.
        if !self.class.has(Flags::GENERATED)
            && let Some(body) = self.class.cached(self.selector, Query::OwnBody)?
        {
            return Some(body);
        }
        self.class.superclass()?.cached(self.selector, Query::Method)?
    }
}

#[cold]
fn call_under_hooks(
    class: &'static Class,
    selector: Sel,
    receiver: &AnyObject,
    frame: &mut dyn Frame,
) -> Result<(), Error> {
    let fill = || registry::lock().own_body_and_cache(class, selector);
    if !class.has(Flags::GENERATED)
        && let Some(body) = class.cached(selector, Query::OwnBody).unwrap_or_else(fill)
    {
        return frame.call(body, receiver, selector);
    }
    Inherited { class, selector }.intercept(receiver, frame)
}

/// Runs whatever the superclass of `class` answers to `selector` at the time.
#[derive(Clone, Copy)]
pub(super) struct Inherited {
    pub(super) class: &'static Class,
    pub(super) selector: Sel,
}

impl Interceptor for Inherited {
    #[inline]
    fn intercept(&self, receiver: &AnyObject, frame: &mut dyn Frame) -> Result<(), Error> {
        deliver(frame, receiver, self.class.superclass().expect("the method was inherited"), self.selector)
    }
}

struct Dispatcher {
    /// What comes after the last hook.
    end: Next<'static>,
    /// Unused in a generated or hidden class, where each object has a chain of its own.
    chain: Mutex<CowList<dyn Hook>>,
    /// The chain, for calls to read without writing shared memory. It is withdrawn during a change, which then need
    /// not copy it.
    published: ArcSwapOption<Vec<Place<dyn Hook>>>,
    /// The whole chain, while that is one hook without captures. A call then has nothing to lock or keep alive.
    only_hook: Published<HookFunction>,
}

// SAFETY: the list is a shared one, and `hook_class` adds only hooks that are `Send + Sync`.
unsafe impl Sync for Dispatcher {}
// SAFETY: the list is a shared one, and `hook_class` adds only hooks that are `Send + Sync`.
unsafe impl Send for Dispatcher {}

impl Interceptor for Dispatcher {
    fn intercept(&self, receiver: &AnyObject, frame: &mut dyn Frame) -> Result<(), Error> {
        match self.only_hook.get() {
            Some(hook) => hook(receiver, frame, &self.end),
            None if self.is_of_disposable_class() => self.run_keeping_class(receiver, frame),
            None => self.run(receiver, frame),
        }
    }
}

impl Class {
    #[inline(always)]
    fn runs_object_hooks(&self) -> bool {
        self.has(Flags::GENERATED | Flags::HIDDEN)
    }
}

impl Dispatcher {
    #[inline(always)]
    fn is_of_disposable_class(&self) -> bool {
        self.end.class.instance_class().has(Flags::DISPOSABLE)
    }

    /// A hook may move the last instance to another class, or dispose of this one, and then call the original.
    #[inline(never)]
    fn run_keeping_class(&self, receiver: &AnyObject, frame: &mut dyn Frame) -> Result<(), Error> {
        let class = self.end.class.instance_class();
        let in_use = class.keep_in_use();
        if in_use.is_none() && !receiver.isa().is_metaclass() {
            return deliver(frame, receiver, receiver.isa(), self.end.selector);
        }
        self.run(receiver, frame)
    }

    #[inline(always)]
    fn run(&self, receiver: &AnyObject, frame: &mut dyn Frame) -> Result<(), Error> {
        if self.end.class.runs_object_hooks() {
            self.run_object_chain(receiver, frame)
        } else {
            self.run_class_chain(receiver, frame)
        }
    }

    #[inline(never)]
    fn run_object_chain(&self, receiver: &AnyObject, frame: &mut dyn Frame) -> Result<(), Error> {
        let hooks = isa::chain_of(receiver, self.end.selector);
        Next { hooks: hooks.as_deref().unwrap_or_default(), ..self.end }.call(receiver, frame)
    }

    #[inline(never)]
    fn run_class_chain(&self, receiver: &AnyObject, frame: &mut dyn Frame) -> Result<(), Error> {
        if let Some(hooks) = &*self.published.load() {
            return Next { hooks, ..self.end }.call(receiver, frame);
        }
        let hooks = self.chain.lock().snapshot();
        Next { hooks: &hooks, ..self.end }.call(receiver, frame)
    }

    /// Changes the class's chain. What `change` takes off it is for the caller to drop, outside the lock.
    fn change_chain<R>(&self, change: impl FnOnce(&mut CowList<dyn Hook>) -> R) -> R {
        let mut chain = self.chain.lock();
        self.published.store(None);
        let result = change(&mut chain);
        if let Snapshot::Shared(hooks) = chain.snapshot()
            && !chain.is_empty()
        {
            self.published.store(Some(hooks));
        }
        self.only_hook.set(chain.only_member().filter(|_| !self.is_of_disposable_class()).and_then(Hook::as_function));
        result
    }
}

/// What a dispatcher must be like, to stand in for a method.
#[derive(Clone, Copy)]
pub(super) struct Wrapped {
    pub(super) signature: &'static Signature,
    /// A method that is closed to safe code stays so behind its dispatcher.
    refusal: Option<&'static Refusal>,
}

impl Wrapped {
    /// Asks the resolver if need be. The method may be unsafe, unless `must_be_safe`.
    pub(super) fn of(class: &'static Class, selector: Sel, must_be_safe: bool) -> Result<Self, Error> {
        registry::require_unreserved(selector).and_then(|()| class.require_own())?;
        let method = class
            .instance_method(selector)
            .ok_or_else(|| class.no_such_method(selector.name(), ErrorKind::NotFound, "there is no such method"))?;
        let code = method.handle();
        if must_be_safe || !(code.is_unsafe() || code.signature().is_only_encoding()) {
            code.require_safe()?;
        }
        let signature = registry::lock().find_entry(class, selector).map_or(method.signature(), |(_, e)| e.signature);
        Ok(Self { signature, refusal: code.refusal() })
    }

    pub(super) fn is_safe(self) -> bool {
        self.refusal.is_none()
    }
}

/// A class's dispatchers, with the implementation that runs each. They are kept for reuse, so that hooks which come and
/// go leave nothing more behind.
#[derive(Default)]
struct Dispatchers {
    /// By selector and safety, which a declaration may bring later.
    all: HashMap<(Sel, bool), (Arc<Dispatcher>, &'static Implementation)>,
    /// How many instances of a generated class have hooks on each selector.
    hooked_objects: HashMap<Sel, usize>,
}

/// A dispatcher may outlive its class, and must not keep the hooks' captures.
impl Drop for Dispatchers {
    fn drop(&mut self) {
        let empty = |(dispatcher, _): &(Arc<Dispatcher>, _)| {
            dispatcher.change_chain(|chain| mem::replace(chain, CowList::new(true)))
        };
        drop(self.all.values().map(empty).collect::<Vec<_>>());
    }
}

fn dispatcher(
    runtime: &mut Runtime,
    class: &'static Class,
    selector: Sel,
    method: Wrapped,
) -> (Arc<Dispatcher>, &'static Implementation) {
    let key = (selector, method.is_safe());
    // A reloaded plug-in may have given the method other types.
    let fits = |(_, entrance): &&(Arc<Dispatcher>, &Implementation)| {
        let (own, wanted) = (entrance.signature(), method.signature);
        own.can_replace(wanted, selector) && wanted.can_replace(own, selector)
    };
    runtime.tables(class).attachment::<Dispatchers>().all.get(&key).filter(fits).cloned().unwrap_or_else(|| {
        let dispatcher = Arc::new(Dispatcher {
            end: Next { hooks: &[], class, selector },
            chain: Mutex::new(CowList::new(true)),
            published: ArcSwapOption::empty(),
            only_hook: Published::new(),
        });
        let types = MethodTypes {
            signature: method.signature,
            receiver: ANY_RECEIVER,
            refusal: method.refusal,
            can_fail: true,
        };
        let code = ImplementationHandle::intercepting(types, dispatcher.clone());
        let purpose = if class.runs_object_hooks() { SlotUse::ObjectHooks } else { SlotUse::ClassHooks };
        let made = (dispatcher, runtime.place(class, selector, purpose, code));
        runtime.tables(class).attachment::<Dispatchers>().all.insert(key, made.clone());
        made
    })
}

static ANY_RECEIVER: &Constraint = &AnyObject::CONSTRAINT;

fn switch(class: &'static Class, selector: Sel, entrance: &'static Implementation, is_on: bool) {
    registry::lock().edit(class, selector, entrance.signature(), |entry| entry.hooks = is_on.then_some(entrance));
}

/// The signature of a method that safe code may hook, asking the resolver if need be.
pub(crate) fn hookable_signature(class: &'static Class, selector: Sel) -> Result<&'static Signature, Error> {
    let method = Wrapped::of(class, selector, true)?;
    registry::lock().require_open_to_rust(class, selector, Reach::OneObject).map(|()| method.signature)
}

pub(crate) fn cannot_hook(class: &'static Class, selector: Sel) -> impl Fn(Error) -> Error + Copy {
    move |error| error.during(format_args!("cannot hook {}", MessageName(class, selector)))
}

/// Adds `hook` around the class's method, as the outermost hook.
pub(crate) fn hook_class(
    class: &'static Class,
    selector: Sel,
    hook: Arc<dyn Hook + Send + Sync>,
) -> Result<SharedGuard, Error> {
    if class.has(Flags::HIDDEN) {
        let error = Error::new(ErrorKind::Unsupported, "the class is one object's; hook that object");
        return Err(cannot_hook(class, selector)(error));
    }
    let method = class.require_changeable().and_then(|()| Wrapped::of(class, selector, true));
    let method = method.map_err(cannot_hook(class, selector))?;
    let is_open = registry::lock().require_open_to_rust(class, selector, Reach::Class);
    is_open.map_err(cannot_hook(class, selector))?;
    let (dispatcher, entrance) = dispatcher(&mut registry::lock(), class, selector, method);
    let id = dispatcher.change_chain(|chain| {
        if chain.is_empty() {
            switch(class, selector, entrance, true);
        }
        chain.add(hook)
    });
    Ok(SharedGuard::new(move || {
        drop(dispatcher.change_chain(|chain| {
            let hook = chain.remove(id);
            if chain.is_empty() {
                switch(class, selector, entrance, false);
            }
            hook
        }));
    }))
}

/// Makes a generated class run each object's own chain for a selector. After the last one is dropped, the method is
/// simply inherited again.
pub(super) struct Detour {
    pub(super) generated: &'static Class,
    selector: Sel,
}

impl Detour {
    pub(super) fn new(generated: &'static Class, selector: Sel, method: Wrapped) -> Self {
        let mut runtime = registry::lock();
        let entrance = dispatcher(&mut runtime, generated, selector, method).1;
        let signature = entrance.signature();
        *runtime.tables(generated).attachment::<Dispatchers>().hooked_objects.entry(selector).or_default() += 1;
        if runtime.tables(generated).methods.get(&selector).is_none_or(|entry| entry.hooks != Some(entrance)) {
            runtime.edit(generated, selector, signature, |entry| {
                (entry.hooks, entry.signature) = (Some(entrance), signature);
            });
        }
        Self { generated, selector }
    }
}

impl Drop for Detour {
    fn drop(&mut self) {
        let mut runtime = registry::lock();
        // A class that has been retired meanwhile counts nothing.
        let dispatchers = runtime.tables(self.generated).existing_attachment::<Dispatchers>();
        let Some(count) = dispatchers.and_then(|all| all.hooked_objects.get_mut(&self.selector)) else { return };
        *count -= 1;
        // A hidden class may have been emptied, as its object died.
        if *count == 0
            && let Some(signature) = runtime.tables(self.generated).methods.get(&self.selector).map(|e| e.signature)
        {
            runtime.edit(self.generated, self.selector, signature, |entry| entry.hooks = None);
        }
    }
}
