//! A binding at work: copying each change from one side to the other.
//!
//! A thread that hears a change makes the copy itself and waits for nobody. So a copy may overwrite what another thread
//! has just set, even with an older value. Whichever thread ends last therefore repeats its own call of the setter if
//! that may have happened to it, and copies again. That call has yet to return, so no other is later.

use std::cell::{Cell, RefCell};
use std::mem::{self, ManuallyDrop};
use std::slice;
use std::sync::{Arc, OnceLock};

use super::binding::Transformed;
use super::change::ObservingOptions;
use super::copies::{Copies, Events};
use super::observation::{Handle, Observation};
use super::tie_reporter::TieReporter;
use crate::error::{Error, ErrorKind};
use crate::foundation::Caller;
use crate::foundation::invoke::invoke;
use crate::foundation::kvc::known_keys::types_along;
use crate::hash::{HashMap, HashSet};
use crate::marshal::Value;
use crate::object::{AnyObject, Id};
use crate::ownership::Weak;
use crate::selector::Sel;
use crate::sync::{Defer, local};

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
    copies: Copies,
}

/// The call that changed a side, for making it again.
pub(super) struct SetterCall {
    /// How often copies had written the side when it began.
    pub(super) earlier_writes: u64,
    pub(super) receiver: Id<AnyObject>,
    pub(super) setter: Sel,
    pub(super) argument: Value,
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
        let tie = Arc::new(Self { sides, is_two_way, is_shared, on_error, observations, copies: Copies::default() });
        let observe = |side: usize| {
            let (root, path) = (objects[side], &tie.sides[side].path);
            let reporter = || TieReporter::new(&tie, side, root, path);
            let guard = |handle: Handle| (handle.clone(), handle.into_guard());
            // SAFETY: if the objects are thread-safe, all that a tie holds may cross threads.
            unsafe { Observation::start(Caller::RUST, root, path, ObservingOptions::NONE, reporter, guard) }
        };
        let ((source, unfinished), (target, ended_with_source)) = (observe(SOURCE)?, observe(TARGET)?);
        _ = tie.observations.set([source.clone(), target]);
        ended_with_source.keep();
        if let Some(_copy) = tie.begin(SOURCE) {
            tie.copy_until_settled(SOURCE, None, None, false)?;
        }
        unfinished.keep();
        Ok(source)
    }

    pub(super) fn end(&self) {
        self.observations.get().into_iter().flatten().for_each(Handle::end);
    }

    /// How often copies have written the side, unless none can race with its setters.
    pub(super) fn writes_that_can_race(&self, side: usize) -> Option<u64> {
        (self.is_shared && (self.is_two_way || side == SOURCE)).then(|| self.copies.writes_to(side))
    }

    pub(super) fn hear(self: &Arc<Self>, side: usize, value: Option<Value>, call: Option<SetterCall>) {
        let depth = NESTED_COPIES.replace(NESTED_COPIES.get() + 1);
        let take_put_off = || PUT_OFF.with(|put_off| mem::take(&mut **put_off.borrow_mut()));
        let _leave = Defer(|| {
            NESTED_COPIES.set(depth);
            drop((depth == 0).then(take_put_off));
        });
        self.answer(side, value, call);
        // A long ring comes round here, and not inside a copy.
        let mut turns = HashMap::<*const Self, usize>::default();
        while let Some(put_off) = (depth == 0).then(take_put_off).filter(|put_off| !put_off.is_empty()) {
            // A copy that was repeated has put the next one off each time.
            let mut seen = HashSet::default();
            for (tie, side) in put_off.into_iter().filter(|(tie, side)| seen.insert((Arc::as_ptr(tie), *side))) {
                if *turns.entry(Arc::as_ptr(&tie)).and_modify(|turns| *turns += 1).or_default() < MAX_ROUNDS {
                    tie.answer(side, None, None);
                }
            }
        }
    }

    fn answer(self: &Arc<Self>, side: usize, value: Option<Value>, call: Option<SetterCall>) {
        let is_running = self.observations.get().is_some_and(|both| !both.iter().any(Handle::has_ended));
        if !is_running || (side == TARGET && !self.is_two_way) {
            return;
        }
        let Some((copy, writes)) = self.begin(side) else { return };
        if NESTED_COPIES.get() > MAX_NESTED_COPIES {
            return PUT_OFF.with(|put_off| put_off.borrow_mut().push((Arc::clone(self), side)));
        }
        let was_overwritten = call.as_ref().is_some_and(|call| call.earlier_writes != writes);
        let outcome = self.copy_until_settled(side, value, call.as_ref(), was_overwritten);
        drop(copy);
        match (outcome, &self.on_error) {
            (Ok(()), _) => {}
            (Err(error), Some(on_error)) => on_error(error),
            (Err(_), None) if self.is_two_way => {}
            (Err(error), None) if matches!(error.kind(), ErrorKind::InvalidValue | ErrorKind::MethodFailed) => {}
            (Err(error), None) => error.raise(),
        }
    }

    fn begin(&self, side: usize) -> Option<(Defer<impl FnMut()>, u64)> {
        let earlier_writes = self.copies.begin(side, NESTED_COPIES.get() > 1)?;
        Some((Defer(|| self.copies.end()), earlier_writes))
    }

    fn copy_until_settled(
        &self,
        changed: usize,
        mut value: Option<Value>,
        call: Option<&SetterCall>,
        mut repeats_call: bool,
    ) -> Result<(), Error> {
        let (mut from, mut outcome, mut rounds, mut last_read) = (changed, Ok(()), 0, None::<Value>);
        loop {
            let [Some(origin), Some(other)] = [from, 1 - from].map(|side| self.sides[side].object.upgrade()) else {
                return outcome;
            };
            if let Some(SetterCall { receiver, setter, argument, .. }) = call.filter(|_| repeats_call) {
                outcome = outcome.and(invoke(receiver, *setter, slice::from_ref(argument)).map(drop));
                self.copies.forget_reentry();
            }
            let may_answer = self.is_two_way && from == changed;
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

            let choose = |events: Events| match events {
                _ if events.may_have_lost_a_set() => Some(changed),
                Events { is_stale: true, .. } => Some(from),
                Events { was_reentered: true, .. } if rounds < MAX_ROUNDS => Some(from),
                _ => wants_answer.then_some(1 - from),
            };
            let Some((next, events)) = self.copies.review(choose) else { return outcome };
            last_read = read.ok().filter(|_| !events.is_stale && next == from);
            repeats_call = events.may_have_lost_a_set();
            rounds += usize::from(events.was_reentered);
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
