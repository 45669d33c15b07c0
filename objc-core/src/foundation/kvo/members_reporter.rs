//! Telling an observer how a list's members changed, without reading the others.

use std::collections::VecDeque;

use super::change::{Change, ObservingOptions, Phase};
use super::members_change::{Edit, MembersChange};
use super::observation::Reporter;
use super::open_values::OpenValues;
use super::per_thread::{PerThread, State};
use super::step::Stop;
use crate::foundation::Caller;
use crate::foundation::kvc::coding::cannot;
use crate::foundation::kvc::path::{Link, last_key, last_link, read_at};
use crate::marshal::Value;
use crate::object::AnyObject;

pub(super) enum Notice {
    Whole(Change<Value>),
    Edit(MembersChange<Value>),
}

/// The changes that have been made and not yet told, oldest first. Another observer may make more before our turn.
impl State for VecDeque<Notice> {
    fn is_idle(&self) -> bool {
        self.is_empty()
    }
}

pub(super) struct MembersReporter<F> {
    caller: Caller,
    /// The old list, while it is being set as a whole. That covers any edits meanwhile.
    setting: OpenValues<Value>,
    untold: PerThread<VecDeque<Notice>>,
    wants_prior: bool,
    callback: F,
}

impl<F: Fn(&AnyObject, Notice)> MembersReporter<F> {
    pub(super) fn new(caller: Caller, root: &AnyObject, options: ObservingOptions, callback: F) -> Self {
        let (is_shared, wants_prior) = (root.crosses_threads(), options.contains(ObservingOptions::PRIOR));
        Self { caller, setting: OpenValues::new(is_shared), untold: PerThread::new(is_shared), wants_prior, callback }
    }

    /// Whether the edit is to the list that the path leads to, and not to one that it depends on.
    fn is_own(&self, root: Option<&AnyObject>, path: &str, edit: Option<&Edit<'_>>) -> bool {
        root.zip(edit).is_some_and(|(root, Edit { list, .. })| {
            *list.key == *last_key(path)
                && matches!(last_link(self.caller, root, path), Ok(Link::Object(own)) if own.address() == list.address)
        })
    }

    fn read_or_nil(&self, root: &AnyObject, path: &str) -> Value {
        read_at(self.caller, root, path).unwrap_or_default()
    }

    fn report_current(&self, root: &AnyObject, path: &str, phase: Phase) {
        let current = self.read_or_nil(root, path);
        (self.callback)(root, Notice::Whole(Change { old: current.clone(), new: current, phase }));
    }
}

impl<F: Fn(&AnyObject, Notice)> Reporter for MembersReporter<F> {
    fn will(&self, root: Option<&AnyObject>, path: &str, edit: Option<&Edit<'_>>) {
        let is_own = self.is_own(root, path, edit);
        let is_outermost = if is_own { !self.setting.is_open() } else { self.setting.open() };
        let (true, Some(root)) = (is_outermost, root) else { return };
        if !is_own {
            self.setting.remember(Some(self.read_or_nil(root, path)));
        }
        if self.wants_prior {
            self.report_current(root, path, Phase::Prior);
        }
    }

    fn changed(&self, root: Option<&AnyObject>, path: &str, edit: Option<&Edit<'_>>) {
        let notice = if self.is_own(root, path, edit) {
            let change = edit.and_then(|edit| edit.change.get()).filter(|_| !self.setting.is_open());
            change.filter(|change| !change.indexes().is_empty()).cloned().map(Notice::Edit)
        } else {
            self.setting.close().zip(root).map(|(old, root)| {
                let new = read_at(self.caller, root, path).map_err(cannot("tell an observer about", root, path));
                let new = new.unwrap_or_else(|error| self.caller.raise(error));
                Notice::Whole(Change { old, new, phase: Phase::Changed })
            })
        };
        self.untold.with_own(|untold| untold.extend(notice));
    }

    fn did(&self, root: Option<&AnyObject>, _: &str) {
        while let Some(notice) = self.untold.with_own(VecDeque::pop_front) {
            root.inspect(|root| (self.callback)(root, notice));
        }
    }

    fn will_manually(&self, root: &AnyObject, path: &str, stop: &Stop) {
        self.setting.remember_manual(stop.clone(), self.read_or_nil(root, path));
        if self.wants_prior && !self.setting.is_open() {
            self.report_current(root, path, Phase::Prior);
        }
    }

    fn resume(&self, stop: &Stop) {
        self.setting.open_manual(stop);
    }

    fn initial(&self, root: &AnyObject, path: &str) {
        self.report_current(root, path, Phase::Initial);
    }

    fn needs_every_change(&self) -> bool {
        true
    }
}
