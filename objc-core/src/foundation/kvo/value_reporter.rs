//! Telling an observer the whole value, before and after.

use super::change::{Change, ObservingOptions, Phase};
use super::members_change::Edit;
use super::observation::Reporter;
use super::open_values::OpenValues;
use super::reader::Reader;
use super::step::Stop;
use crate::error::Error;
use crate::foundation::Caller;
use crate::hooks::Next;
use crate::marshal::{Return, Value};
use crate::method::Frame;
use crate::object::AnyObject;
use crate::sync::{AtomicBool, Defer, Ordering};

pub(super) struct ValueReporter<T, F> {
    reader: Reader<T>,
    open: OpenValues<T>,
    wants_prior: bool,
    callback: F,
}

impl<T: Return, F: Fn(&AnyObject, &Change<T>)> ValueReporter<T, F> {
    pub(super) fn new(
        caller: Caller,
        root: &AnyObject,
        path: &str,
        options: ObservingOptions,
        callback: F,
    ) -> Result<Self, Error> {
        let (open, wants_prior) = (OpenValues::new(root.crosses_threads()), options.contains(ObservingOptions::PRIOR));
        Ok(Self { reader: Reader::new(caller, root, path)?, open, wants_prior, callback })
    }

    /// A value that does not fit has already been reported, by the change that brought it. Failing again here would
    /// keep the setter from ever replacing it.
    #[inline(always)]
    fn read_or_nil(&self, root: &AnyObject, path: &str) -> Option<T> {
        self.reader.read(root, path).ok().or_else(|| Value::Nil.convert())
    }

    /// Reads twice, since `T` need not be `Clone`.
    #[inline(never)]
    fn report_current(&self, root: &AnyObject, path: &str, phase: Phase) {
        if let Some((old, new)) = self.read_or_nil(root, path).zip(self.read_or_nil(root, path)) {
            (self.callback)(root, &Change { old, new, phase });
        }
    }
}

impl<T: Return, F: Fn(&AnyObject, &Change<T>)> Reporter for ValueReporter<T, F> {
    fn will(&self, root: Option<&AnyObject>, path: &str, _: Option<&Edit<'_>>) {
        let (true, Some(root)) = (self.open.open(), root) else { return };
        self.open.remember(self.read_or_nil(root, path));
        if self.wants_prior {
            self.report_current(root, path, Phase::Prior);
        }
    }

    fn changed(&self, root: Option<&AnyObject>, path: &str, edit: Option<&Edit<'_>>) {
        self.reader.note_change(root, path, edit);
    }

    fn forget_total(&self) {
        self.reader.forget_total();
    }

    fn did(&self, root: Option<&AnyObject>, path: &str) {
        let (Some(old), Some(root)) = (self.open.close(), root) else { return };
        let new = self.reader.read(root, path).unwrap_or_else(|error| self.reader.caller.raise(error));
        (self.callback)(root, &Change { old, new, phase: Phase::Changed });
    }

    fn report_set(
        &self,
        root: &AnyObject,
        frame: &mut dyn Frame,
        next: &Next<'_>,
        has_ended: &AtomicBool,
    ) -> Option<Result<(), Error>> {
        let getter = self.reader.getter.as_ref().filter(|_| !self.wants_prior)?;
        let (is_outermost, close) = (self.open.open(), Defer(|| self.open.leave()));
        let old = is_outermost.then(|| getter.read(root));
        let outcome = next.call(root, frame);
        drop(close);
        // Relaxed: as in `Observation::has_ended`.
        if let (Some(old), Ok(()), false) = (old, &outcome, has_ended.load(Ordering::Relaxed)) {
            (self.callback)(root, &Change { old, new: getter.read(root), phase: Phase::Changed });
        }
        Some(outcome)
    }

    fn will_manually(&self, root: &AnyObject, path: &str, stop: &Stop) {
        if let Some(old) = self.read_or_nil(root, path) {
            self.open.remember_manual(stop.clone(), old);
        }
        if self.wants_prior && !self.open.is_open() {
            self.report_current(root, path, Phase::Prior);
        }
    }

    fn resume(&self, stop: &Stop) {
        self.open.open_manual(stop);
    }

    fn initial(&self, root: &AnyObject, path: &str) {
        self.report_current(root, path, Phase::Initial);
    }
}
