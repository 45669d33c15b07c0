//! Which names C can spell, and what to write for the rest.

use std::fmt::Write;

use crate::inspect::text::visible;

/// Objective-C takes these as parts of a selector, and nowhere else.
const KEYWORDS: &str = "asm auto break case char const continue default do double else enum extern float for goto if \
    inline int long register restrict return short signed sizeof static struct switch typedef typeof union unsigned \
    void volatile while";

/// Macros of the compiler and the usual headers, and C23's keywords, most of which used to be macros.
const MACROS: &str = "alignas alignof bool constexpr errno false i386 linux nil Nil NO NULL nullptr static_assert \
    stderr stdin stdout thread_local true typeof_unqual unix EOF IBAction IBOutlet YES";

/// A class shares its namespace with these.
const TYPE_NAMES: &str = "id instancetype ptrdiff_t self size_t super wchar_t BOOL Category Class FILE IMP Ivar \
    Method NSInteger NSKeyValueChange NSUInteger NSZone SEL bycopy byref in inout nonnull nullable oneway out";

fn is_among(list: &str, name: &str) -> bool {
    list.split(' ').any(|word| word == name)
}

fn is_name_character(character: char) -> bool {
    // Unicode calls combining and circled letters alphabetic, but C does not take them everywhere.
    let is_odd = matches!(character, '\u{300}'..='\u{36f}' | '\u{1dc0}'..='\u{1dff}' | '\u{24b6}'..='\u{24e9}');
    character == '_' || character.is_ascii_digit() || (character.is_alphabetic() && !is_odd)
}

/// The shapes that compilers give their own keywords and macros: `__weak`, `_Nonnull`, `_LP64`.
fn belongs_to_compiler(name: &str) -> bool {
    match name.as_bytes() {
        [b'_', b'_', ..] | [b'_', b'A'..=b'Z', b'a'..=b'z', ..] => true,
        [b'_', b'A'..=b'Z', rest @ ..] => !rest.iter().any(u8::is_ascii_lowercase),
        _ => false,
    }
}

/// Whether the preprocessor passes `name` on as the one word that it is.
fn is_word(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(is_name_character)
        && !belongs_to_compiler(name)
        && !is_among(MACROS, name)
}

pub(super) fn is_identifier(name: &str) -> bool {
    is_word(name) && !is_among(KEYWORDS, name)
}

/// Whether a method with this selector and this many arguments can be declared.
pub(super) fn is_selector(name: &str, arguments: usize) -> bool {
    match name.strip_suffix(':') {
        Some(parts) => parts.split(':').count() == arguments && parts.split(':').all(|p| p.is_empty() || is_word(p)),
        None => arguments == 0 && is_word(name),
    }
}

/// The name of a class, protocol or struct; or, if C cannot spell that, a stand-in made from it.
pub(super) fn type_name(name: &str) -> String {
    if is_identifier(name) && !is_among(TYPE_NAMES, name) { name.into() } else { format!("Escaped_{}", escaped(name)) }
}

/// Different texts give different results, made of ASCII letters, digits and underscores.
pub(super) fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for byte in text.bytes() {
        _ = if byte.is_ascii_alphanumeric() { out.write_char(byte.into()) } else { write!(out, "_{byte:02x}") };
    }
    out
}

/// One line that is all comment. A backslash at its end, or the trigraph for one, would take the next line too.
pub(super) fn comment(text: &str) -> String {
    format!("// {}\n", visible(&text.replace('\\', "\\u{5c}").replace("??/", "??\\u{2f}")))
}
