//! Walking and measuring type encodings, through `objc-core`'s parser.

use std::alloc::Layout;
use std::ffi::c_uint;
use std::mem::MaybeUninit;
use std::sync::LazyLock;

use objc_core::__abi;
use objc_core::encoding::{Encoding, Qualifier};

use crate::c::Text;
use crate::failure::warn;
use crate::names;

const NO_LAYOUT: Layout = Layout::new::<()>();

/// The layout of each type that is one letter long. A Foundation walks a method's types for each signature that it
/// makes.
static LETTERS: LazyLock<[Option<Layout>; 128]> = LazyLock::new(|| {
    std::array::from_fn(|letter| {
        // A prefix such as `^` would take the `i` too.
        let text = [letter as u8, b'i'];
        let (encoding, rest) = Encoding::parse_prefix(str::from_utf8(&text).ok()?).ok()?;
        (rest == "i").then(|| encoding.layout().unwrap_or(NO_LAYOUT))
    })
});

/// The layout of the first type in `text`, and how many bytes it takes. A malformed one takes the rest.
#[inline]
fn first_type(text: Text) -> (Layout, usize) {
    let mut bytes = text.bytes();
    let letter = bytes.next().filter(|letter| *letter != b'@' || !matches!(bytes.next(), Some(b'"' | b'?')));
    match letter.and_then(|letter| *LETTERS.get(usize::from(letter))?) {
        Some(layout) => (layout, 1),
        None => parse_first_type(text),
    }
}

#[inline(never)]
fn parse_first_type(text: Text) -> (Layout, usize) {
    let Some(source) = text.to_str() else { return (NO_LAYOUT, 0) };
    let (encoding, rest) = match Encoding::parse_prefix(&source) {
        Ok((encoding, rest)) => (Some(encoding), rest),
        Err(error) => {
            warn(error);
            (None, "")
        }
    };
    let taken = &source[..source.len() - rest.len()];
    let layout = encoding.and_then(|encoding| encoding.layout()).unwrap_or(NO_LAYOUT);
    (layout, if names::is_same_in_c(taken) { taken.len() } else { names::to_c(taken).len() })
}

pub(super) fn layout(text: Text) -> Layout {
    first_type(skip_member_name(text)).0
}

fn skip_while(text: Text, is_skipped: impl Fn(&u8) -> bool) -> Text {
    text.skip(text.bytes().take_while(is_skipped).count())
}

fn qualifiers(text: Text) -> impl Iterator<Item = Qualifier> {
    text.bytes().map_while(__abi::qualifier)
}

#[unsafe(no_mangle)]
extern "C" fn objc_skip_type_qualifiers(text: Text) -> Text {
    text.skip(qualifiers(text).count())
}

#[unsafe(no_mangle)]
extern "C" fn objc_skip_typespec(text: Text) -> Text {
    let text = skip_member_name(text);
    text.skip(first_type(text).1)
}

fn first_byte(text: Text) -> Option<u8> {
    text.bytes().next()
}

/// The quoted name in front of a struct's member, in the encoding of an ivar.
fn skip_member_name(text: Text) -> Text {
    if first_byte(text) == Some(b'"') { skip_while(text.skip(1), |byte| *byte != b'"').skip(1) } else { text }
}

#[unsafe(no_mangle)]
extern "C" fn objc_skip_offset(text: Text) -> Text {
    skip_while(text, |byte| matches!(byte, b'0'..=b'9' | b'+' | b'-'))
}

#[unsafe(no_mangle)]
extern "C" fn objc_skip_argspec(text: Text) -> Text {
    objc_skip_offset(objc_skip_typespec(text))
}

#[unsafe(no_mangle)]
extern "C" fn objc_sizeof_type(text: Text) -> usize {
    layout(text).size()
}

#[unsafe(no_mangle)]
extern "C" fn objc_alignof_type(text: Text) -> usize {
    layout(text).align()
}

#[unsafe(no_mangle)]
extern "C" fn objc_aligned_size(text: Text) -> usize {
    layout(text).pad_to_align().size()
}

#[unsafe(no_mangle)]
extern "C" fn objc_promoted_size(text: Text) -> usize {
    layout(text).size().next_multiple_of(size_of::<usize>())
}

#[unsafe(no_mangle)]
extern "C" fn objc_get_type_qualifiers(text: Text) -> c_uint {
    let flag = |qualifier| match qualifier {
        Qualifier::Const | Qualifier::In => 0x01,
        Qualifier::Out => 0x02,
        Qualifier::InOut => 0x03,
        Qualifier::ByCopy => 0x04,
        Qualifier::ByRef => 0x08,
        Qualifier::OneWay => 0x10,
        _ => 0,
    };
    qualifiers(text).map(flag).fold(0, |all, flag| all | flag)
}

/// `struct objc_struct_layout`: a cursor over the members of a struct.
#[repr(C)]
struct StructCursor<'a> {
    whole: Text<'a>,
    rest: Text<'a>,
    current: Text<'a>,
    /// The size and alignment of the members so far, the current one included.
    size: c_uint,
    align: c_uint,
}

#[unsafe(no_mangle)]
extern "C" fn objc_layout_structure<'a>(text: Text<'a>, members: &mut MaybeUninit<StructCursor<'a>>) {
    let rest = skip_while(skip_while(text, |byte| !matches!(byte, b'=' | b'}' | b')')), |byte| *byte == b'=');
    members.write(StructCursor { whole: text, rest, current: Text::NULL, size: 0, align: 1 });
}

#[unsafe(no_mangle)]
extern "C" fn objc_layout_structure_next_member(members: &mut StructCursor) -> bool {
    members.rest = skip_member_name(members.rest);
    if matches!(first_byte(members.rest), None | Some(b'}' | b')')) {
        return false;
    }
    let member = layout(members.rest);
    let start = if first_byte(members.whole) == Some(b'(') { 0 } else { members.size };
    members.size = start.next_multiple_of(member.align() as c_uint) + member.size() as c_uint;
    members.align = members.align.max(member.align() as c_uint);
    (members.current, members.rest) = (members.rest, members.rest.skip(first_type(members.rest).1.max(1)));
    true
}

#[unsafe(no_mangle)]
extern "C" fn objc_layout_structure_get_info<'a>(
    members: &StructCursor<'a>,
    offset: Option<&mut c_uint>,
    align: Option<&mut c_uint>,
    text: Option<&mut Text<'a>>,
) {
    let member = layout(members.current);
    if let Some(offset) = offset {
        *offset = members.size - member.size() as c_uint;
    }
    if let Some(align) = align {
        *align = member.align() as c_uint;
    }
    if let Some(text) = text {
        *text = members.current;
    }
}

/// Gives the size and alignment of the whole struct.
#[unsafe(no_mangle)]
extern "C" fn objc_layout_finish_structure(
    members: &StructCursor,
    size: Option<&mut c_uint>,
    align: Option<&mut c_uint>,
) {
    let whole = layout(members.whole);
    if let Some(size) = size {
        *size = whole.size() as c_uint;
    }
    if let Some(align) = align {
        *align = whole.align() as c_uint;
    }
}
