//! A binding at work: copying each change from one side to the other.
//!
//! A thread that hears a change makes the copy itself and waits for nobody. If the side that it read changes before it
//! has written the other, what it wrote may be stale, so it copies again. Whichever copy ends last has therefore written
//! the latest value.

use std::cell::{Cell, RefCell};
use std::mem::{self, ManuallyDrop};
use std::sync::{Arc, OnceLock};

use super::binding::Transformed;
use super::change::{Change, ObservingOptions};
use super::observation::Handle;
use crate::error::{Error, ErrorKind};
use crate::foundation::Caller;
use crate::foundation::kvc::known_keys::types_along;
use crate::hash::HashMap;
use crate::marshal::Value;
use crate::object::AnyObject;
use crate::ownership::Weak;
use crate::sync::{Defer, Mutex, ThreadKey, local, this_thread};

const SOURCE: usize = 0;
const TARGET: usize = 1;

/// How often a copy is repeated because making it changed what it had read. A ring of bindings whose transforms never
/// agree would otherwise have no end.
const MAX_ROUNDS: usize = 8;

/// How many bindings may be copying inside each other. The next one waits until the first has finished.
const MAX_NESTED_COPIES: usize = 32;

type ChangedSide = (Arc<Tie>, usize);

local! {
    static NESTED_COPIES: Cell<usize> = Cell::new(0);
    /// It is empty between copies, so it needs no destructor.
    static PUT_OFF: RefCell<ManuallyDrop<Vec<ChangedSide>>> = RefCell::new(ManuallyDrop::new(Vec::new()));
}

pub(super) struct Side {
    object: Weak<AnyObject>,
    path: String,
    /// For the values that leave this side.
    transform: Box<dyn Fn(Value) -> Transformed>,
}

impl Side {
    pub(super) fn new(object: &AnyObject, path: &str, transform: impl Fn(Value) -> Transformed + 'static) -> Self {
        Self { object: object.into(), path: path.into(), transform: Box::new(transform) }
    }
}

pub(super) struct Tie {
    sides: [Side; 2],
    is_two_way: bool,
    is_shared: bool,
    on_error: Option<Box<dyn Fn(Error)>>,
    observations: OnceLock<[Handle; 2]>,
    copies: Mutex<Vec<Copying>>,
}

/// One thread's copy in progress, and what has happened to the side that it reads.
struct Copying {
    thread: ThreadKey,
    from: usize,
    /// It was set by this thread, through another binding or an observer.
    was_reentered: bool,
    was_set: bool,
    /// It was written by another thread's copy in the other direction.
    was_written: bool,
    /// Another thread has been copying too.
    has_company: bool,
}

/// What each observation's callback owns, so that both end when either object dies.
struct Share(Arc<Tie>);

impl Drop for Share {
    fn drop(&mut self) {
        self.0.observations.get().into_iter().flatten().for_each(Handle::end);
    }
}

impl Tie {
    /// Returns the handle that ends it.
    ///
    /// # Safety
    /// Both objects are confined; or both are thread-safe, and the closures are `Send + Sync`.
    pub(super) unsafe fn start(
        sides: [Side; 2],
        objects: [&AnyObject; 2],
        is_two_way: bool,
        on_error: Option<Box<dyn Fn(Error)>>,
    ) -> Result<Handle, Error> {
        let (is_shared, observations) = (objects[SOURCE].is_thread_safe(), OnceLock::new());
        #[expect(clippy::arc_with_non_send_sync, reason = "it crosses threads when its objects do")]
        let tie = Arc::new(Self { sides, is_two_way, is_shared, on_error, observations, copies: Mutex::default() });
        let observe = |side: usize| {
            let share = Share(Arc::clone(&tie));
            let hear = move |change: &Change<Value>| share.0.hear(side, &change.new);
            let guard = |handle: Handle| (handle.clone(), handle.into_guard());
            // SAFETY: if the objects are thread-safe, all that a tie holds may cross threads.
            unsafe { objects[side].observe_value(&tie.sides[side].path, ObservingOptions::NONE, hear, guard) }
        };
        let ((source, unfinished), (target, ended_with_source)) = (observe(SOURCE)?, observe(TARGET)?);
        _ = tie.observations.set([source.clone(), target]);
        ended_with_source.keep();
        if let Some(_copy) = tie.begin(SOURCE) {
            tie.copy_until_settled(SOURCE, None)?;
        }
        unfinished.keep();
        Ok(source)
    }

    fn hear(self: &Arc<Self>, side: usize, value: &Value) {
        let depth = NESTED_COPIES.replace(NESTED_COPIES.get() + 1);
        let take_put_off = || PUT_OFF.with(|put_off| mem::take(&mut **put_off.borrow_mut()));
        let _leave = Defer(|| {
            NESTED_COPIES.set(depth);
            drop((depth == 0).then(take_put_off));
        });
        // Another thread may have changed the value before this one's copy could learn of that.
        self.answer(side, (!self.is_shared).then_some(value));
        // A long ring comes round here, and not inside a copy.
        let mut turns = HashMap::<*const Self, usize>::default();
        while let Some(put_off) = (depth == 0).then(take_put_off).filter(|put_off| !put_off.is_empty()) {
            for (tie, side) in put_off {
                if *turns.entry(Arc::as_ptr(&tie)).and_modify(|turns| *turns += 1).or_default() < MAX_ROUNDS {
                    tie.answer(side, None);
                }
            }
        }
    }

    fn answer(self: &Arc<Self>, side: usize, value: Option<&Value>) {
        let is_running = self.observations.get().is_some_and(|both| !both.iter().any(Handle::has_ended));
        if !is_running || (side == TARGET && !self.is_two_way) {
            return;
        }
        let Some(copy) = self.begin(side) else { return };
        if NESTED_COPIES.get() > MAX_NESTED_COPIES {
            return PUT_OFF.with(|put_off| put_off.borrow_mut().push((Arc::clone(self), side)));
        }
        let outcome = self.copy_until_settled(side, value.cloned());
        drop(copy);
        match (outcome, &self.on_error) {
            (Ok(()), _) => {}
            (Err(error), Some(on_error)) => on_error(error),
            (Err(_), None) if self.is_two_way => {}
            (Err(error), None) if matches!(error.kind(), ErrorKind::InvalidValue | ErrorKind::MethodFailed) => {}
            (Err(error), None) => error.raise(),
        }
    }

    /// Tells the copies in progress that `side` has changed, and begins one unless this thread has.
    fn begin(&self, side: usize) -> Option<Defer<impl FnMut()>> {
        let (thread, mut copies) = (this_thread(), self.copies.lock());
        let own = copies.iter().find(|copy| copy.thread == thread).map(|copy| copy.from);
        for copy in copies.iter_mut() {
            copy.has_company |= copy.thread != thread;
            match own {
                _ if copy.from != side => {}
                Some(_) if copy.thread == thread => copy.was_reentered = true,
                Some(from) if from != side => copy.was_written = true,
                _ => copy.was_set = true,
            }
        }
        if own.is_some() {
            return None;
        }
        let has_company = !copies.is_empty();
        copies.push(Copying {
            thread,
            from: side,
            was_reentered: false,
            was_set: false,
            was_written: false,
            has_company,
        });
        Some(Defer(move || self.copies.lock().retain(|copy| copy.thread != thread)))
    }

    /// Says what has happened to this thread's copy, and has it go on from the side that `next` chooses.
    fn review(&self, next: impl FnOnce(&Copying) -> usize) -> Copying {
        let (thread, mut copies) = (this_thread(), self.copies.lock());
        let own = copies.iter_mut().find(|copy| copy.thread == thread).expect("this thread is copying");
        let fresh = Copying { from: next(own), was_reentered: false, was_set: false, was_written: false, ..*own };
        mem::replace(own, fresh)
    }

    fn copy_until_settled(&self, mut from: usize, mut value: Option<Value>) -> Result<(), Error> {
        let (mut outcome, mut rounds, mut may_answer) = (Ok(()), 0, self.is_two_way);
        let mut last_read = None::<Value>;
        loop {
            let [Some(origin), Some(other)] = [from, 1 - from].map(|side| self.sides[side].object.upgrade()) else {
                return outcome;
            };
            let read = value.take().map_or_else(|| origin.value_for_key(&self.sides[from].path), Ok);
            // A ring of bindings has brought the same value round.
            let is_repeat = read.as_ref().ok().zip(last_read.take()).is_some_and(|(read, last)| read.looks_like(&last));
            let copied = if is_repeat {
                Ok(true)
            } else {
                read.clone().and_then(|read| self.write(from, read, &other, may_answer))
            };
            let wants_answer = may_answer && !matches!(copied, Ok(true));
            outcome = outcome.and(copied.map(drop));

            let mut next = None;
            let copy = self.review(|copy| {
                next = match copy {
                    Copying { was_set: true, .. } => Some(from),
                    // Two copies that have crossed would exchange the values for ever, so the source decides.
                    Copying { was_written: true, .. } => Some(SOURCE),
                    Copying { was_reentered: true, .. } if rounds < MAX_ROUNDS => Some(from),
                    Copying { has_company: false, .. } if wants_answer => Some(1 - from),
                    _ => None,
                };
                next.unwrap_or(from)
            });
            let Some(next) = next else { return outcome };
            if copy.was_reentered && !copy.has_company && next == from {
                last_read = read.ok();
            }
            rounds += usize::from(copy.was_reentered);
            may_answer &= next == from;
            from = next;
        }
    }

    /// Says whether the other side has the value as it was given, if `reads_back`.
    fn write(&self, from: usize, value: Value, other: &AnyObject, reads_back: bool) -> Result<bool, Error> {
        let (Some(value), path) = ((self.sides[from].transform)(value)?, &self.sides[1 - from].path) else {
            return Ok(true);
        };
        // Where several bindings lead to one object, each would otherwise set off all the others again.
        if NESTED_COPIES.get() > 1 && other.value_for_key(path).is_ok_and(|own| value.is_surely(&own)) {
            return Ok(true);
        }
        let given = reads_back.then(|| value.clone());
        other.set_value_for_key(path, value)?;
        let Some(given) = given else { return Ok(true) };
        let stored: Value = other.value_for_key(path)?;
        if stored.looks_like(&given) {
            return Ok(true);
        }
        // Converting, as from an `f64` to an `f32`, is no coercion. Past a nil link nothing was set.
        let types = types_along(Caller::RUST, other, path).unwrap_or_default();
        let converted = types.last().and_then(|own| own.hold(given).ok()?.into_value());
        Ok(converted.is_some_and(|given| stored.looks_like(&given)) || stored.is_nil() && types.len() > 1)
    }
}
