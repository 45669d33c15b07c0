//! Telling a binding that one of its sides has changed, and by which call of a setter.

use std::sync::Arc;

use super::members_change::Edit;
use super::observation::Reporter;
use super::open_values::OpenValues;
use super::reader::Reader;
use super::step::Stop;
use super::tie::{SetterCall, Tie};
use crate::error::Error;
use crate::foundation::Caller;
use crate::marshal::Value;
use crate::method::Frame;
use crate::object::{AnyObject, ObjectType};
use crate::selector::Sel;

pub(super) struct TieReporter {
    tie: Arc<Tie>,
    side: usize,
    reader: Reader<Value>,
    open: OpenValues<Option<SetterCall>>,
}

impl TieReporter {
    pub(super) fn new(tie: &Arc<Tie>, side: usize, root: &AnyObject, path: &str) -> Result<Self, Error> {
        let (reader, open) = (Reader::new(Caller::RUST, root, path)?, OpenValues::new(root.crosses_threads()));
        Ok(Self { tie: Arc::clone(tie), side, reader, open })
    }
}

/// Both observations end when either object dies.
impl Drop for TieReporter {
    fn drop(&mut self) {
        self.tie.end();
    }
}

impl Reporter for TieReporter {
    fn will(&self, root: Option<&AnyObject>, _: &str, _: Option<&Edit<'_>>) {
        if self.open.open() && root.is_some() {
            self.open.remember(Some(None));
        }
    }

    fn will_set(&self, root: Option<&AnyObject>, _: &str, receiver: &AnyObject, setter: Sel, frame: &dyn Frame) {
        if self.open.open() && root.is_some() {
            let call = self.tie.writes_that_can_race(self.side).and_then(|earlier_writes| {
                let argument = frame.argument_values().pop()??;
                Some(SetterCall { earlier_writes, receiver: receiver.retain(), setter, argument })
            });
            self.open.remember(Some(call));
        }
    }

    fn changed(&self, root: Option<&AnyObject>, path: &str, edit: Option<&Edit<'_>>) {
        self.reader.note_change(root, path, edit);
    }

    fn forget_total(&self) {
        self.reader.forget_total();
    }

    fn did(&self, root: Option<&AnyObject>, path: &str) {
        let (Some(call), Some(root)) = (self.open.close(), root) else { return };
        // A copy must begin before it reads what another thread may change.
        let read = || self.reader.read(root, path).unwrap_or_else(|error| error.raise());
        self.tie.hear(self.side, (!root.crosses_threads()).then(read), call);
    }

    fn will_manually(&self, _: &AnyObject, _: &str, stop: &Stop) {
        self.open.remember_manual(stop.clone(), None);
    }

    fn resume(&self, stop: &Stop) {
        self.open.open_manual(stop);
    }

    fn initial(&self, _: &AnyObject, _: &str) {}
}
