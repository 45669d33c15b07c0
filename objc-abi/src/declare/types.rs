//! The Rust type that stands for each encoding.

use std::fmt::Write;
use std::rc::Rc;

use foldhash::HashMap;
use objc_core::encoding::{Encoding, Record};
use objc_core::{Class, Sel};

use super::names;
use crate::reflection::all_ivars;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    Parameter,
    Result,
    Field,
}

#[derive(Default)]
pub(super) struct RustType {
    pub(super) text: String,
    pub(super) takes_object: bool,
    /// It is, or holds, a pointer or a selector, which the method would follow.
    pub(super) is_unchecked: bool,
}

#[derive(Clone)]
pub(super) struct RustTypes {
    /// By a struct's tag. A method's encoding leaves the names of fields out, but an ivar's has them.
    field_names: Rc<HashMap<String, Vec<String>>>,
    /// The tag and the fields of each struct so far, and the name that it was given.
    structs: Vec<(String, String, String)>,
}

impl RustTypes {
    pub(super) fn new(classes: &[&'static Class]) -> Self {
        let mut field_names = HashMap::default();
        for ivar in classes.iter().flat_map(|class| all_ivars(class)) {
            if let Ok(encoding) = String::from_utf8_lossy(ivar.types()).parse() {
                note_field_names(&encoding, &mut field_names);
            }
        }
        Self { field_names: field_names.into(), structs: Vec::new() }
    }

    /// The structs that have been named, each after those that it holds.
    pub(super) fn definitions(&self) -> String {
        self.structs.iter().fold(String::new(), |mut out, (_, fields, name)| {
            let derives = "Clone, Copy, Debug, PartialEq, Encode";
            _ = write!(out, "\n#[derive({derives})]\n#[repr(C)]\npub struct {name} {{\n{fields}}}\n");
            out
        })
    }

    /// The error says why there is none.
    pub(super) fn of(&mut self, encoding: &Encoding, position: Position, selector: Sel) -> Result<RustType, String> {
        let plain = |text: &str| RustType { text: text.into(), ..RustType::default() };
        let unchecked = |text| RustType { is_unchecked: true, ..plain(text) };
        let object = |text| RustType { takes_object: true, ..plain(text) };
        // `BOOL` is a `char`, and only the method's name tells them apart.
        let is_flag = position != Position::Field && !says_char(selector);
        Ok(match (encoding.unqualified(), position) {
            (Encoding::Bool, _) => plain("bool"),
            (Encoding::Char | Encoding::UnsignedChar, _) if is_flag => plain("bool"),
            (Encoding::Char, _) => plain("i8"),
            (Encoding::UnsignedChar, _) => plain("u8"),
            (Encoding::Short, _) => plain("i16"),
            (Encoding::UnsignedShort, _) => plain("u16"),
            (Encoding::Int | Encoding::Long, _) => plain("i32"),
            (Encoding::UnsignedInt | Encoding::UnsignedLong, _) => plain("u32"),
            (Encoding::LongLong, _) => plain("i64"),
            (Encoding::UnsignedLongLong, _) => plain("u64"),
            (Encoding::Float, _) => plain("f32"),
            (Encoding::Double, _) => plain("f64"),
            (Encoding::Void, Position::Result) => plain("()"),
            (Encoding::Object { .. } | Encoding::Block(_), Position::Parameter) => object("Option<&AnyObject>"),
            (Encoding::Object { .. } | Encoding::Block(_), Position::Result) => object("Option<Id<AnyObject>>"),
            (Encoding::Class, Position::Parameter | Position::Result) => object("Option<&'static Class>"),
            (Encoding::Selector, Position::Parameter | Position::Result) => unchecked("Option<Sel>"),
            (Encoding::CString, _) => unchecked("*const std::ffi::c_char"),
            (Encoding::Pointer(_), _) => unchecked("*mut std::ffi::c_void"),
            (Encoding::Array { len, element }, Position::Field) => {
                let element = self.of(element, position, selector)?;
                RustType { text: format!("[{}; {len}]", element.text), ..element }
            }
            (Encoding::Struct(record), _) => self.of_struct(record, selector)?,
            (other, _) => return Err(format!("Rust has no type for `{other}` there")),
        })
    }

    fn of_struct(&mut self, record: &Record, selector: Sel) -> Result<RustType, String> {
        let members = record.fields.as_deref().filter(|members| !members.is_empty());
        let members = members.ok_or_else(|| format!("the fields of `{}` are unknown", record.name))?;
        let known = self.field_names.get(&record.name).filter(|known| known.len() == members.len()).cloned();
        let (mut fields, mut is_unchecked) = (String::new(), false);
        for (index, member) in members.iter().enumerate() {
            let name = known.as_ref().map_or_else(|| format!("field{index}"), |known| names::field(&known[index]));
            let own = self.of(&member.encoding, Position::Field, selector)?;
            is_unchecked |= own.is_unchecked;
            _ = writeln!(fields, "    pub {name}: {},", own.text);
        }
        let found = self.structs.iter().position(|known| (&known.0, &known.1) == (&record.name, &fields));
        let index = found.unwrap_or_else(|| {
            let tag = names::identifier(&record.name);
            let mut name =
                Some(tag.trim_start_matches('_')).filter(|tag| !tag.is_empty()).unwrap_or("Unnamed").to_owned();
            if self.structs.iter().any(|known| known.2 == name) {
                _ = write!(name, "{}", self.structs.len());
            }
            self.structs.push((record.name.clone(), fields, name));
            self.structs.len() - 1
        });
        Ok(RustType { text: self.structs[index].2.clone(), takes_object: false, is_unchecked })
    }
}

/// Whether `char` is a word of the name, as in `charValue`.
fn says_char(selector: Sel) -> bool {
    names::keywords(selector).into_iter().flatten().any(|keyword| keyword.split('_').any(|word| word == "char"))
}

fn note_field_names(encoding: &Encoding, names: &mut HashMap<String, Vec<String>>) {
    let Encoding::Struct(Record { name: tag, fields: Some(fields) }) = encoding.unqualified() else { return };
    if let Some(own) = fields.iter().map(|field| field.name.clone()).collect::<Option<Vec<_>>>().filter(|_| tag != "?")
    {
        names.entry(tag.clone()).or_insert(own);
    }
    for field in fields {
        note_field_names(&field.encoding, names);
    }
}
