//! Saying where in a graph an error is.

use std::collections::VecDeque;

use super::Entry;
use crate::error::Error;

/// How many keys of a long path are shown at each end.
const SHOWN_KEYS: usize = 8;

/// How an object was first reached.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub(super) owner: usize,
    pub(super) property: &'a str,
    pub(super) member: Option<usize>,
}

/// The step to each object; `None` for the root, and for one that it does not lead to.
pub(super) struct Trail<'a>(pub(super) Vec<Option<Step<'a>>>);

impl<'a> Trail<'a> {
    pub(super) fn through(objects: &'a [Entry]) -> Self {
        let (mut steps, mut remaining) = (vec![None; objects.len()], VecDeque::from([0]));
        while let Some(owner) = remaining.pop_front() {
            for (property, node) in &objects[owner].properties {
                node.each_reference(None, &mut |index, member| {
                    if let Some(step @ None) = steps.get_mut(index).filter(|_| index > 0) {
                        *step = Some(Step { owner, property, member });
                        remaining.push_back(index);
                    }
                });
            }
        }
        Self(steps)
    }

    /// Puts in front of the error the path to an object, or to one of its properties.
    pub(super) fn locate(&self, error: Error, verb: &str, object: usize, property: Option<&str>) -> Error {
        let steps = std::iter::successors(self.0[object], |step| self.0[step.owner]);
        let key =
            |step: Step<'_>| step.member.map_or(step.property.into(), |index| format!("{}[{index}]", step.property));
        let mut keys: Vec<String> = property.map(String::from).into_iter().chain(steps.map(key)).collect();
        keys.reverse();
        if keys.len() > 2 * SHOWN_KEYS {
            keys.splice(SHOWN_KEYS..keys.len() - SHOWN_KEYS, [format!("({} more)", keys.len() - 2 * SHOWN_KEYS)]);
        }
        match keys.join(".") {
            path if path.is_empty() => error.during(format_args!("cannot {verb} object {object}")),
            path => error.during(format_args!("cannot {verb} `{}` (object {object})", path.escape_debug())),
        }
    }
}
