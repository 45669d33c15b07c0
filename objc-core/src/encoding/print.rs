//! Tree to text.

use std::fmt::{self, Display, Formatter, Write};

use super::tree::leaves;
use super::{BitPlacement, Encoding, Record};

impl Display for Encoding {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Encoding::Omitted => Ok(()),
            Encoding::Object { class: None, protocols } if protocols.is_empty() => f.write_char('@'),
            Encoding::Object { class, protocols } => {
                write!(f, "@\"{}", class.as_deref().unwrap_or_default())?;
                protocols.iter().try_for_each(|protocol| write!(f, "<{protocol}>"))?;
                f.write_char('"')
            }
            Encoding::Block(None) => f.write_str("@?"),
            Encoding::Block(Some(signature)) => {
                write!(f, "@?<{}", signature.result)?;
                signature.arguments.iter().try_for_each(|argument| argument.fmt(f))?;
                f.write_char('>')
            }
            Encoding::Pointer(target) => write!(f, "^{target}"),
            Encoding::Array { len, element } => write!(f, "[{len}{element}]"),
            Encoding::Vector { size, align, element } => write!(f, "![{size},{align}{element}]"),
            Encoding::Struct(record) => write_record(f, '{', record, '}'),
            Encoding::Union(record) => write_record(f, '(', record, ')'),
            Encoding::BitField { width, placement: None } => write!(f, "b{width}"),
            Encoding::BitField { width, placement: Some(BitPlacement { offset, storage }) } => {
                write!(f, "b{offset}{storage}{width}")
            }
            Encoding::Complex(part) => write!(f, "j{part}"),
            Encoding::Atomic(value) => write!(f, "A{value}"),
            Encoding::Qualified(qualifier, inner) => write!(f, "{}{inner}", char::from(*qualifier as u8)),
            leaf => {
                let (code, _) = leaves().find(|(_, known)| known == leaf).expect("every other type has a code");
                f.write_char(char::from(*code))
            }
        }
    }
}

fn write_record(f: &mut Formatter<'_>, open: char, record: &Record, close: char) -> fmt::Result {
    write!(f, "{open}{}", record.name)?;
    if let Some(fields) = &record.fields {
        f.write_char('=')?;
        for field in fields {
            if let Some(name) = &field.name {
                write!(f, "\"{name}\"")?;
            }
            field.encoding.fmt(f)?;
        }
    }
    f.write_char(close)
}
