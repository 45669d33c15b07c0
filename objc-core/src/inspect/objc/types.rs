//! Type encodings as C declarations, and a record of what those need declared first.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::names::type_name;
use crate::encoding::{Encoding, Qualifier, Record};
use crate::hash::{HashMap, HashSet};

/// Spells types, and remembers every name that it has used.
#[derive(Default)]
pub(super) struct Types {
    pub(super) classes: BTreeSet<String>,
    pub(super) protocols: BTreeSet<String>,
    /// Each struct and union, as in `struct Point`, in order of appearance.
    pub(super) records: Vec<CRecord>,
    /// Which of them have members, each after those that it contains.
    pub(super) defined: Vec<usize>,
    by_name: HashMap<(&'static str, String), Vec<usize>>,
    tags: HashSet<String>,
}

pub(super) struct CRecord {
    pub(super) spelling: String,
    pub(super) members: Option<String>,
}

/// What encloses the type being spelled.
#[derive(Clone, Copy, Default)]
struct Within {
    /// An encoding puts `r` first, but means it of whatever the pointers finally lead to.
    is_const: bool,
    /// A pointer, array or record, inside which ARC must not manage an object.
    is_nested: bool,
    /// Directly behind a pointer, where an incomplete type will do.
    is_pointee: bool,
}

impl Types {
    /// A declaration of `name`, which may be empty, unless C cannot spell the type.
    pub(super) fn declare(&mut self, encoding: &Encoding, name: &str) -> Option<String> {
        self.spell(encoding, name, Within::default())
    }

    pub(super) fn class(&mut self, name: &str) -> String {
        self.classes.insert(name.into());
        type_name(name)
    }

    /// `<A, B>`, or nothing.
    pub(super) fn protocol_list<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> String {
        let names = names.into_iter().inspect(|name| _ = self.protocols.insert((*name).into()));
        let names: Vec<_> = names.map(type_name).collect();
        if names.is_empty() { String::new() } else { format!("<{}>", names.join(", ")) }
    }

    fn spell(&mut self, encoding: &Encoding, declarator: &str, within: Within) -> Option<String> {
        let nested = Within { is_nested: true, is_pointee: false, ..within };
        let unmanaged = if within.is_nested { "__unsafe_unretained " } else { "" };
        let base = match encoding {
            Encoding::Qualified(qualifier, inner) => {
                let is_const = within.is_const || *qualifier == Qualifier::Const;
                return self.spell(inner, declarator, Within { is_const, ..within });
            }
            Encoding::Pointer(target) => {
                let declarator = match target.unqualified() {
                    Encoding::Unknown => return Some(format!("void (*{declarator})(void)")),
                    Encoding::Array { .. } => &format!("(*{declarator})"),
                    _ => &format!("*{declarator}"),
                };
                let pointee = Within { is_pointee: true, ..nested };
                let pointer = declarator.strip_prefix('(').and_then(|d| d.strip_suffix(')')).unwrap_or(declarator);
                return self.spell(target, declarator, pointee).or_else(|| Some(format!("void {pointer}")));
            }
            Encoding::Array { element, .. } if *element.unqualified() == Encoding::Void => return None,
            Encoding::Array { len, element } => return self.spell(element, &format!("{declarator}[{len}]"), nested),
            Encoding::BitField { width, placement } => {
                let storage = placement.as_ref().map_or(&Encoding::UnsignedInt, |placement| &placement.storage);
                return self.spell(
                    storage,
                    &format!("{} : {width}", if *width == 0 { "" } else { declarator }),
                    nested,
                );
            }
            Encoding::CString | Encoding::Atom => "char *".into(),
            Encoding::Object { class, protocols } => {
                let protocols = self.protocol_list(protocols.iter().map(String::as_str));
                match class {
                    Some(class) => format!("{unmanaged}{}{protocols} *", self.class(class)),
                    None => format!("{unmanaged}id{protocols}"),
                }
            }
            // A block is an object, and a method's encoding does not give its types.
            Encoding::Block(_) => format!("{unmanaged}id"),
            Encoding::Struct(record) => self.record("struct", record, within.is_pointee)?,
            Encoding::Union(record) => self.record("union", record, within.is_pointee)?,
            Encoding::Complex(part) => format!("_Complex {}", self.declare(part, "")?),
            Encoding::Atomic(value) => {
                format!("_Atomic({})", self.spell(value, "", Within { is_const: false, ..nested })?)
            }
            Encoding::Vector { size, element, .. } => {
                format!("{} __attribute__((vector_size({size})))", self.declare(element, "")?)
            }
            scalar => scalar_name(scalar)?.into(),
        };
        let space = if declarator.is_empty() || base.ends_with('*') { "" } else { " " };
        Some(format!("{}{base}{space}{declarator}", if within.is_const { "const " } else { "" }))
    }

    /// Two records with one name, such as `Pair<u8>` and `Pair<f64>`, get different tags.
    fn record(&mut self, keyword: &'static str, record: &Record, may_be_incomplete: bool) -> Option<String> {
        // Behind a pointer, `{Name=}` is how clang writes an incomplete type.
        let members = self.members(record).filter(|members| !(may_be_incomplete && members.is_empty()));
        if members.is_none() && !may_be_incomplete {
            return None;
        }
        let name = if record.name == "?" { "Anonymous".into() } else { type_name(&record.name) };
        let namesakes = self.by_name.entry((keyword, name.clone())).or_default();
        let fits = |known: &CRecord| members.is_none() || known.members.is_none() || known.members == members;
        let index = namesakes.iter().copied().find(|index| fits(&self.records[*index])).unwrap_or_else(|| {
            let mut tags =
                [name.clone()].into_iter().chain((namesakes.len().max(1) + 1..).map(|n| format!("{name}_{n}")));
            let tag = tags.find(|tag| self.tags.insert(tag.clone())).expect("the numbers do not end");
            namesakes.push(self.records.len());
            self.records.push(CRecord { spelling: format!("{keyword} {tag}"), members: None });
            self.records.len() - 1
        });
        if members.is_some() && self.records[index].members.is_none() {
            self.records[index].members = members;
            self.defined.push(index);
        }
        Some(self.records[index].spelling.clone())
    }

    /// A method's encoding has no names for them, so they are numbered.
    fn members(&mut self, record: &Record) -> Option<String> {
        let (mut members, within) = (String::new(), Within { is_nested: true, ..Within::default() });
        // A Rust struct may hold a `()`, which takes no room.
        for (index, field) in
            record.fields.as_ref()?.iter().filter(|field| field.encoding != Encoding::Void).enumerate()
        {
            _ = writeln!(members, "    {};", self.spell(&field.encoding, &format!("field{index}"), within)?);
        }
        Some(members)
    }
}

fn scalar_name(encoding: &Encoding) -> Option<&'static str> {
    Some(match encoding {
        Encoding::Char => "signed char",
        Encoding::UnsignedChar => "unsigned char",
        Encoding::Short => "short",
        Encoding::UnsignedShort => "unsigned short",
        Encoding::Int | Encoding::Long => "int",
        Encoding::UnsignedInt | Encoding::UnsignedLong => "unsigned int",
        Encoding::LongLong => "long long",
        Encoding::UnsignedLongLong => "unsigned long long",
        Encoding::Int128 => "__int128",
        Encoding::UnsignedInt128 => "unsigned __int128",
        Encoding::Bool => "_Bool",
        Encoding::Float => "float",
        Encoding::Double => "double",
        Encoding::LongDouble => "long double",
        Encoding::Void => "void",
        Encoding::Class => "Class",
        Encoding::Selector => "SEL",
        _ => return None,
    })
}
