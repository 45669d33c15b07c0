//! A position in the text that only moves forward, and the errors that point at it.

use std::fmt::Display;
use std::str::FromStr;

use crate::{Error, ErrorKind};

pub(super) struct Cursor<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Cursor { text, position: 0 }
    }

    pub(super) fn position(&self) -> usize {
        self.position
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    pub(super) fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.position).copied()
    }

    /// Consumes `len` bytes, which must end on a character boundary.
    pub(super) fn take(&mut self, len: usize) -> &'a str {
        let taken = &self.rest()[..len];
        self.position += len;
        taken
    }

    pub(super) fn take_until(&mut self, stop: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest().find(stop).unwrap_or(self.rest().len()))
    }

    pub(super) fn eat(&mut self, code: u8) -> bool {
        let found = self.peek() == Some(code);
        self.position += usize::from(found);
        found
    }

    pub(super) fn expect(&mut self, code: u8, purpose: &str) -> Result<(), Error> {
        if self.eat(code) { Ok(()) } else { Err(self.expected(format_args!("`{}` {purpose}", char::from(code)))) }
    }

    pub(super) fn digits(&mut self, what: &str) -> Result<&'a str, Error> {
        match self.take_until(|c| !c.is_ascii_digit()) {
            "" => Err(self.expected(what)),
            digits => Ok(digits),
        }
    }

    pub(super) fn number(&mut self, what: &str) -> Result<u64, Error> {
        let start = self.position;
        decimal(self.digits(what)?, start, what)
    }

    pub(super) fn expected(&self, what: impl Display) -> Error {
        match self.rest().chars().next() {
            Some(found) if found.is_ascii_graphic() => {
                invalid(self.position, format_args!("expected {what}, found `{found}`"))
            }
            Some(found) => invalid(self.position, format_args!("expected {what}, found `{}`", found.escape_debug())),
            None => invalid(self.position, format_args!("expected {what}, found the end of the text")),
        }
    }
}

/// The value of `digits`, which were found at `position`.
pub(super) fn decimal<T: FromStr>(digits: &str, position: usize, what: &str) -> Result<T, Error> {
    // No compiler pads a number, and a padded one would not print back the same.
    if digits.len() > 1 && digits.starts_with('0') {
        return Err(invalid(position, format_args!("{what} has a leading zero")));
    }
    digits.parse().map_err(|_| invalid(position, format_args!("{what} is too large")))
}

pub(super) fn invalid(position: usize, cause: impl Display) -> Error {
    Error::new(ErrorKind::InvalidEncoding, format!("invalid type encoding at byte {position}: {cause}"))
        .at_position(position)
}
