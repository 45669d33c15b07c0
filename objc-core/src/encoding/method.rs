//! Method encodings: a result, a frame size, and each argument with its offset.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use super::Encoding;
use super::cursor::{Cursor, decimal, invalid};
use super::parse::{Context, leading_type, written_type};
use crate::Error;

/// The types of a method, such as `v20@0:8i16` or, without offsets, `v@:i`.
///
/// Offsets are kept as written, and equality includes them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MethodEncoding {
    result: Encoding,
    frame_size: Option<u64>,
    arguments: Vec<Argument>,
}

impl MethodEncoding {
    /// What the method returns.
    pub fn result(&self) -> &Encoding {
        &self.result
    }

    /// The total size of the arguments in bytes, if it is written.
    pub fn frame_size(&self) -> Option<u64> {
        self.frame_size
    }

    /// Every argument, starting with the receiver and the selector.
    pub fn arguments(&self) -> &[Argument] {
        &self.arguments
    }
}

/// One argument of a [`MethodEncoding`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Argument {
    /// The argument's type.
    pub encoding: Encoding,
    /// Its offset, if one is written.
    pub offset: Option<Offset>,
}

/// An argument's place in a notional frame. It says nothing of how modern targets pass the argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Offset {
    /// The distance in bytes, which older GCC may give as negative.
    pub bytes: i64,
    /// Whether it has the `+` with which older GCC marks an argument passed in a register.
    pub in_register: bool,
}

impl Display for MethodEncoding {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.result)?;
        if let Some(size) = self.frame_size {
            write!(f, "{size}")?;
        }
        for argument in &self.arguments {
            write!(f, "{}", argument.encoding)?;
            if let Some(Offset { bytes, in_register }) = argument.offset {
                write!(f, "{}{bytes}", if in_register { "+" } else { "" })?;
            }
        }
        Ok(())
    }
}

impl FromStr for MethodEncoding {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut cursor = Cursor::new(text);
        if text.is_empty() {
            return Err(cursor.expected("a result type"));
        }
        let result = leading_type(&mut cursor)?;
        let has_frame_size = matches!(cursor.peek(), Some(b'0'..=b'9'));
        let frame_size = has_frame_size.then(|| cursor.number("a frame size")).transpose()?;
        let mut written = Vec::new();
        while cursor.peek().is_some() {
            written.push((written_type(&mut cursor, Context::TOP)?, Run::parse(&mut cursor)?));
        }
        Ok(MethodEncoding { result, frame_size, arguments: arguments(written, frame_size)? })
    }
}

/// The digits after an argument's type: its offset, then those of any omitted arguments that follow it.
#[derive(Clone, Copy)]
struct Run<'a> {
    in_register: bool,
    negative: bool,
    digits: &'a str,
    position: usize,
}

impl<'a> Run<'a> {
    fn parse(cursor: &mut Cursor<'a>) -> Result<Option<Self>, Error> {
        if !matches!(cursor.peek(), Some(b'+' | b'-' | b'0'..=b'9')) {
            return Ok(None);
        }
        let (in_register, negative) = (cursor.eat(b'+'), cursor.eat(b'-'));
        let position = cursor.position();
        Ok(Some(Run { in_register, negative, position, digits: cursor.digits("an offset")? }))
    }

    fn is_signed(self) -> bool {
        self.in_register || self.negative
    }

    fn whole(self) -> Result<Offset, Error> {
        let magnitude: i64 = decimal(self.digits, self.position, "an offset")?;
        if self.negative && magnitude == 0 {
            return Err(invalid(self.position, "an offset is negative zero"));
        }
        Ok(Offset { bytes: if self.negative { -magnitude } else { magnitude }, in_register: self.in_register })
    }
}

fn arguments(written: Vec<(Encoding, Option<Run>)>, frame_size: Option<u64>) -> Result<Vec<Argument>, Error> {
    // Only clang omits types, and its offsets are unsigned and rise from zero towards the frame size.
    let from_clang = written.iter().all(|(_, run)| run.is_some_and(|run| !run.is_signed()))
        && matches!(written.first(), Some((_, Some(run))) if run.digits.starts_with('0'));
    let frame_end = frame_size.filter(|_| from_clang).and_then(|size| i64::try_from(size).ok());

    let mut arguments: Vec<Argument> = Vec::with_capacity(written.len());
    let mut written = written.into_iter().peekable();
    while let Some((encoding, run)) = written.next() {
        let offsets = run.zip(frame_end).and_then(|(run, frame_end)| {
            let low = arguments.last().and_then(|last| last.offset).map_or(0, |offset| offset.bytes);
            let next = written.peek().and_then(|(_, next)| value(next.as_ref()?.digits));
            split_run(run.digits, low, next.map_or(frame_end, |next| next.min(frame_end)))
        });
        match offsets {
            Some(offsets) => {
                let mut encoding = Some(encoding);
                arguments.extend(offsets.into_iter().map(|bytes| Argument {
                    encoding: encoding.take().unwrap_or(Encoding::Omitted),
                    offset: Some(Offset { bytes, in_register: false }),
                }));
            }
            None => arguments.push(Argument { encoding, offset: run.map(Run::whole).transpose()? }),
        }
    }
    Ok(arguments)
}

/// Reads `digits` as rising offsets in `low..high`, unless it makes sense as one offset.
fn split_run(digits: &str, low: i64, high: i64) -> Option<Vec<i64>> {
    if value(digits).is_some_and(|whole| whole <= high) {
        return None;
    }
    // Longest first, to assume as few omitted arguments as possible.
    (1..digits.len().min(MAX_DIGITS + 1)).rev().find_map(|first_len| {
        let (first, mut rest) = digits.split_at(first_len);
        let mut last = value(first).filter(|&first| first >= low)?;
        let mut offsets = vec![last];
        while !rest.is_empty() {
            // The written argument may be an empty struct, but an omitted one always takes room.
            let low = if offsets.len() == 1 { last } else { last.checked_add(1)? };
            (last, rest) = next_offset(rest, low)?;
            offsets.push(last);
        }
        (last < high).then_some(offsets)
    })
}

/// The shortest number at the front of `digits` that is at least `low` and leaves no leading zero behind.
fn next_offset(digits: &str, low: i64) -> Option<(i64, &str)> {
    (1..=digits.len().min(MAX_DIGITS)).find_map(|len| {
        let (number, rest) = digits.split_at(len);
        value(number).filter(|&offset| offset >= low && !rest.starts_with('0')).map(|offset| (offset, rest))
    })
}

/// The length of the longest offset, which keeps the work on a run proportional to its length.
const MAX_DIGITS: usize = i64::MAX.ilog10() as usize + 1;

fn value(digits: &str) -> Option<i64> {
    if digits.len() > 1 && digits.starts_with('0') { None } else { digits.parse().ok() }
}
