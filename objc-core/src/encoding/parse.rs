//! Text to tree, by recursive descent. Ambiguities are settled by looking one token ahead, never by backtracking.

use std::str::FromStr;

use super::cursor::{Cursor, invalid};
use super::tree::{INTEGERS, leaves};
use super::{BitPlacement, BlockSignature, Encoding, Field, Qualifier, Record};
use crate::Error;

impl FromStr for Encoding {
    type Err = Error;

    /// Parses exactly one type. The empty string is [`Encoding::Omitted`].
    fn from_str(text: &str) -> Result<Self, Error> {
        if text.is_empty() {
            return Ok(Encoding::Omitted);
        }
        let mut cursor = Cursor::new(text);
        let encoding = written_type(&mut cursor, Context::TOP)?;
        match cursor.peek() {
            None => Ok(encoding),
            Some(_) => Err(cursor.expected("nothing after the type")),
        }
    }
}

impl Encoding {
    /// Parses one type from the front of `text`, and returns it with the rest.
    ///
    /// If `text` is empty or starts with a digit, the type is [`Omitted`](Self::Omitted) and nothing is consumed.
    ///
    /// ```
    /// # use objc_core::encoding::Encoding;
    /// assert_eq!(Encoding::parse_prefix("i16@0:8")?, (Encoding::Int, "16@0:8"));
    /// # Ok::<(), objc_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`InvalidEncoding`](crate::ErrorKind::InvalidEncoding), with a byte position, if the type is malformed.
    pub fn parse_prefix(text: &str) -> Result<(Encoding, &str), Error> {
        let mut cursor = Cursor::new(text);
        Ok((leading_type(&mut cursor)?, cursor.rest()))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Context {
    depth: usize,
    /// Whether a quote right after this type could open the name of the next field.
    before_field_name: bool,
}

impl Context {
    pub(super) const TOP: Context = Context { depth: 0, before_field_name: false };

    /// For a type that ends where its parent does.
    fn prefixed(self) -> Self {
        Context { depth: self.depth + 1, ..self }
    }

    /// For a type inside its parent's brackets.
    fn bracketed(self) -> Self {
        Context { depth: self.depth + 1, before_field_name: false }
    }
}

pub(super) fn leading_type(cursor: &mut Cursor) -> Result<Encoding, Error> {
    match cursor.peek() {
        None | Some(b'0'..=b'9') => Ok(Encoding::Omitted),
        Some(_) => written_type(cursor, Context::TOP),
    }
}

/// A type in a place where clang may have written nothing.
fn maybe_omitted(cursor: &mut Cursor, context: Context) -> Result<Encoding, Error> {
    match cursor.peek() {
        None | Some(b'0'..=b'9' | b'"' | b']' | b'}' | b')' | b'>' | b',') => {
            check_depth(cursor, context).map(|()| Encoding::Omitted)
        }
        Some(_) => written_type(cursor, context),
    }
}

fn check_depth(cursor: &Cursor, context: Context) -> Result<(), Error> {
    if context.depth > Encoding::MAX_DEPTH {
        return Err(invalid(cursor.position(), format_args!("types nest more than {} deep", Encoding::MAX_DEPTH)));
    }
    Ok(())
}

/// A type of at least one byte, so that a loop over these always advances.
pub(super) fn written_type(cursor: &mut Cursor, context: Context) -> Result<Encoding, Error> {
    check_depth(cursor, context)?;
    let Some(code) = cursor.peek() else { return Err(cursor.expected("a type")) };
    if let Some((_, leaf)) = leaves().find(|(known, _)| *known == code) {
        cursor.take(1);
        return Ok(leaf.clone());
    }
    if let Some(qualifier) = Qualifier::from_code(code) {
        cursor.take(1);
        return maybe_omitted(cursor, context.prefixed()).map(|inner| Encoding::Qualified(qualifier, Box::new(inner)));
    }
    let after_code: fn(&mut Cursor, Context) -> Result<Encoding, Error> = match code {
        b'^' => |cursor, context| maybe_omitted(cursor, context.prefixed()).map(Box::new).map(Encoding::Pointer),
        b'A' => |cursor, context| maybe_omitted(cursor, context.prefixed()).map(Box::new).map(Encoding::Atomic),
        b'j' => |cursor, context| written_type(cursor, context.prefixed()).map(Box::new).map(Encoding::Complex),
        b'{' => |cursor, context| record(cursor, context, b'}').map(Encoding::Struct),
        b'(' => |cursor, context| record(cursor, context, b')').map(Encoding::Union),
        b'b' => |cursor, _| bit_field(cursor),
        b'[' => array,
        b'!' => vector,
        b'@' => object_or_block,
        _ => return Err(cursor.expected("a type")),
    };
    cursor.take(1);
    after_code(cursor, context)
}

fn array(cursor: &mut Cursor, context: Context) -> Result<Encoding, Error> {
    let len = cursor.number("an array length")?;
    let element = Box::new(maybe_omitted(cursor, context.bracketed())?);
    cursor.expect(b']', "to close the array")?;
    Ok(Encoding::Array { len, element })
}

fn vector(cursor: &mut Cursor, context: Context) -> Result<Encoding, Error> {
    cursor.expect(b'[', "to open the vector")?;
    let size = cursor.number("a vector size")?;
    cursor.expect(b',', "after the vector size")?;
    let align = cursor.number("a vector alignment")?;
    let element = Box::new(written_type(cursor, context.bracketed())?);
    cursor.expect(b']', "to close the vector")?;
    Ok(Encoding::Vector { size, align, element })
}

fn bit_field(cursor: &mut Cursor) -> Result<Encoding, Error> {
    let first = cursor.number("a bit-field width or offset")?;
    // In Apple's `b5i` the `i` is the next field. No field starts with a digit, so one after it means GNU.
    let storage = match cursor.rest().as_bytes() {
        [code, b'0'..=b'9', ..] => INTEGERS.iter().find(|(known, _)| known == code),
        _ => None,
    };
    let Some((_, storage)) = storage else { return Ok(Encoding::BitField { width: first, placement: None }) };
    cursor.take(1);
    let placement = Some(BitPlacement { offset: first, storage: Box::new(storage.clone()) });
    Ok(Encoding::BitField { width: cursor.number("a bit-field width")?, placement })
}

fn object_or_block(cursor: &mut Cursor, context: Context) -> Result<Encoding, Error> {
    if !cursor.eat(b'?') {
        object(cursor, context)
    } else if cursor.eat(b'<') {
        block_signature(cursor, context).map(|signature| Encoding::Block(Some(Box::new(signature))))
    } else {
        Ok(Encoding::Block(None))
    }
}

fn object(cursor: &mut Cursor, context: Context) -> Result<Encoding, Error> {
    let mut protocols = Vec::new();
    if (context.before_field_name && starts_with_field_name(cursor.rest())) || !cursor.eat(b'"') {
        return Ok(Encoding::Object { class: None, protocols });
    }
    let ends_name = |c: char| matches!(c, '"' | '<' | '>') || c.is_control();
    let class = cursor.take_until(ends_name);
    while cursor.eat(b'<') {
        protocols.push(cursor.take_until(ends_name).to_owned());
        cursor.expect(b'>', "to close the protocol name")?;
    }
    cursor.expect(b'"', "to close the class name")?;
    let class = (!class.is_empty() || protocols.is_empty()).then(|| class.to_owned());
    Ok(Encoding::Object { class, protocols })
}

/// A field name is followed by a type; a class name by the next field name or the end of the record.
fn starts_with_field_name(text: &str) -> bool {
    let quoted = text.strip_prefix('"').and_then(|text| text.split_once('"'));
    quoted.is_some_and(|(_, after)| !after.starts_with(['"', '}', ')']))
}

fn block_signature(cursor: &mut Cursor, context: Context) -> Result<BlockSignature, Error> {
    let mut result = written_type(cursor, context.bracketed())?;
    let mut arguments = Vec::new();
    while !cursor.eat(b'>') {
        if cursor.peek().is_none() {
            return Err(cursor.expected("`>` to close the block signature"));
        }
        arguments.push(written_type(cursor, context.bracketed())?);
    }
    // The first argument is the block itself. If that came first of all, the result was omitted.
    if result == Encoding::Block(None) && arguments.first() != Some(&result) {
        arguments.insert(0, std::mem::replace(&mut result, Encoding::Omitted));
    }
    Ok(BlockSignature { result, arguments })
}

fn record(cursor: &mut Cursor, context: Context, close: u8) -> Result<Record, Error> {
    let name = cursor.take(tag_len(cursor.rest().as_bytes())).to_owned();
    let mut fields = cursor.eat(b'=').then(Vec::new);
    if let Some(fields) = &mut fields {
        while !matches!(cursor.peek(), None | Some(b'}' | b')')) {
            fields.push(field(cursor, context.bracketed())?);
        }
    }
    cursor.expect(close, if close == b'}' { "to close the struct" } else { "to close the union" })?;
    Ok(Record { name, fields })
}

fn field(cursor: &mut Cursor, context: Context) -> Result<Field, Error> {
    if !cursor.eat(b'"') {
        return written_type(cursor, context).map(|encoding| Field { name: None, encoding });
    }
    let name = Some(cursor.take_until(|c| c == '"' || c.is_control()).to_owned());
    cursor.expect(b'"', "to close the field name")?;
    maybe_omitted(cursor, Context { before_field_name: true, ..context }).map(|encoding| Field { name, encoding })
}

/// The length of the record tag that starts `text`.
///
/// Template arguments can hold almost any C++: `F<void (*)(int)>`, `A<'='>`, `G<&Q::operator<>`. As the last shows,
/// angle brackets need not balance, so only parentheses and braces are counted.
fn tag_len(text: &[u8]) -> usize {
    let mut rest = text;
    let mut open = 0usize;
    let mut in_template = false;
    loop {
        let mut step = 1;
        match rest {
            [b'\'', b'\\', b' '..=b'~', b'\'', ..] if in_template => step = 4,
            [b'\'', b' '..=b'~', b'\'', ..] if in_template => step = 3,
            // No field starts with one of these, so the `=` belongs to an operator's name.
            [b'=', b'=' | b'>' | b',', ..] if in_template => {}
            [b'=' | b'}' | b')', ..] if open == 0 => break,
            [] | [..b' ', ..] => break,
            [b'{' | b'(', ..] => open += 1,
            [b'}' | b')', ..] => open -= 1,
            [b'<', ..] => in_template = true,
            _ => {}
        }
        rest = &rest[step..];
    }
    text.len() - rest.len()
}
