//! A collection's `description`, in the form of a property list.

use objc_core::prelude::*;

use super::{ARRAY, DICTIONARY, SET};
use crate::c::Object;
use crate::foundation::format::describe;
use crate::foundation::lend;

/// A member's description, in quotes unless it is one word or a collection's.
pub(super) fn text_of(member: &AnyObject) -> String {
    let text = describe(member).unwrap_or_else(|| "(null)".into());
    if ARRAY.is_kind(member) || DICTIONARY.is_kind(member) || SET.is_kind(member) {
        return text.replace('\n', "\n    ");
    }
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return text;
    }
    let escaped = text.encode_utf16().map(|unit| match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\\' | b'\n' | b'\t' | b'\r')) => byte.escape_ascii().to_string(),
        Ok(byte @ b' '..=b'~') => char::from(byte).into(),
        _ => format!("\\U{unit:04x}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// Each item on a line of its own, between the two brackets.
pub(super) fn lines([open, close]: [&str; 2], items: impl Iterator<Item = String>, separator: &str) -> Object {
    let items: Vec<_> = items.map(|item| format!("\n    {item}")).collect();
    lend(Id::<NSString>::from(format!("{open}{}\n{close}", items.join(separator))))
}
