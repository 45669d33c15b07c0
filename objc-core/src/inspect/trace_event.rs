//! What a trace reports, and its line in a log.

use std::fmt::{self, Write};

use super::text::visible;
use crate::error::Error;
use crate::marshal::TypeInfo;
use crate::marshal::Value;
use crate::method::Signature;
use crate::object::AnyObject;
use crate::selector::Sel;

/// The start or the end of one traced send.
///
/// `Display` writes one line, indented by depth: `-[Dog greet: "Tom" times: 2]`, then
/// `-[Dog greet:times:] returned true`. It sends `description` to the objects among the values.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TraceEvent<'a> {
    /// The object or class that got the message. It may be dying, in which case it cannot be retained.
    pub receiver: &'a AnyObject,
    /// The message.
    pub selector: Sel,
    /// The Rust types of the arguments and result.
    pub signature: &'static Signature,
    /// How many sends of the same trace this one is nested in, on its thread.
    pub depth: usize,
    /// What has happened.
    pub step: TraceStep<'a>,
}

/// Where a traced send stands. Each is `Sent`, and then one of the others.
///
/// A value is `None` if it cannot be copied: its type is not known to be `Clone`, or it is a dying object.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum TraceStep<'a> {
    /// The method is about to run with these arguments.
    Sent(&'a [Option<Value>]),
    /// It returned this.
    Returned(Option<&'a Value>),
    /// The runtime refused the call, as it does `new` for a class without default fields.
    Failed(&'a Error),
    /// A panic or an exception is leaving it.
    Unwound,
}

/// Without a limit, the log of a deep recursion would be mostly spaces.
const MAX_INDENT: usize = 40;

impl fmt::Display for TraceEvent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { receiver, selector, signature, .. } = *self;
        let sign = if receiver.isa().is_metaclass() { '+' } else { '-' };
        let mut line = format!("{sign}[{}", receiver.class());
        match self.step {
            TraceStep::Sent(arguments) if !arguments.is_empty() => {
                let mut keywords = selector.name().split_inclusive(':');
                for (argument, parameter) in arguments.iter().zip(signature.parameters()) {
                    write!(line, " {} {}", keywords.next().unwrap_or(":"), literal(argument.as_ref(), parameter))?;
                }
                line.extend(keywords.chain(["]"]));
            }
            TraceStep::Sent(_) => write!(line, " {selector}]")?,
            TraceStep::Returned(_) if signature.result().is::<()>() => write!(line, " {selector}] returned")?,
            TraceStep::Returned(result) => {
                write!(line, " {selector}] returned {}", literal(result, signature.result()))?
            }
            TraceStep::Failed(error) => write!(line, " {selector}] failed: {error}")?,
            TraceStep::Unwound => write!(line, " {selector}] unwound")?,
        }
        write!(f, "{:indent$}{}", "", visible(&line), indent = 2 * self.depth.min(MAX_INDENT))
    }
}

fn literal(value: Option<&Value>, rust_type: &TypeInfo) -> String {
    value.map_or_else(|| format!("<{rust_type}>"), |value| format!("{value:?}"))
}
