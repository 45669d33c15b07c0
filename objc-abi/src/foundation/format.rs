//! `printf`'s formats with `%@`, and `NSLog`.

use std::ffi::{c_char, c_int};
use std::io::Write;
use std::sync::OnceLock;
use std::{iter, ptr};

use objc_core::__abi;
use objc_core::prelude::*;

use super::throw_invalid_argument;
use super::variadic::{Kind, VaList};
use crate::c::Object;
use crate::names::c_string;
use crate::send::send;

unsafe extern "C" {
    fn vasprintf(out: *mut *mut c_char, format: *const c_char, arguments: *mut VaList) -> c_int;
}

/// # Safety
/// The arguments are those that the format calls for.
pub(super) unsafe fn format(format: Option<&AnyObject>, arguments: &mut VaList) -> String {
    let format = format.unwrap_or_else(|| throw_invalid_argument("the format is nil")).to_string();
    let (pieces, end) = split(&format);
    let numbered = numbered_arguments(&pieces, *arguments);
    // UTF-16, since two conversions may each give half of a character.
    let mut out = Vec::new();
    for Piece { text, number, modifiers, conversion } in pieces {
        out.extend(text.encode_utf16());
        let mut own = number.and_then(|number| numbered.get(number - 1)).copied();
        // SAFETY: the next arguments, or the one of that number, are those that this conversion calls for.
        out.extend(unsafe { convert(&format!("%{modifiers}"), conversion, own.as_mut().unwrap_or(arguments)) });
    }
    String::from_utf16_lossy(&out) + end
}

/// Some text, and the conversion that follows it.
struct Piece<'a> {
    text: &'a str,
    /// Which argument it takes, counting from one, if it says.
    number: Option<usize>,
    modifiers: &'a str,
    conversion: char,
}

/// The pieces of a format, and the text after the last.
fn split(format: &str) -> (Vec<Piece<'_>>, &str) {
    let (mut pieces, mut end) = (Vec::new(), format);
    while let Some((text, rest)) = end.split_once('%') {
        let number = rest.split_once('$').and_then(|(digits, rest)| {
            Some((digits.parse().ok().filter(|_| digits.starts_with(|first| matches!(first, '1'..='9')))?, rest))
        });
        let (number, rest) = number.map_or((None, rest), |(number, rest)| (Some(number), rest));
        let (modifiers, rest) =
            rest.split_at(rest.bytes().take_while(|c| b"0123456789#-+ '.*hlqLjzt".contains(c)).count());
        let Some(conversion) = rest.chars().next() else { break };
        let conversion =
            if matches!(conversion, 'D' | 'O' | 'U') { conversion.to_ascii_lowercase() } else { conversion };
        pieces.push(Piece { text, number, modifiers, conversion });
        end = &rest[conversion.len_utf8()..];
    }
    (pieces, end)
}

/// The list as it is at each argument, if the format numbers them.
fn numbered_arguments(pieces: &[Piece<'_>], mut arguments: VaList) -> Vec<VaList> {
    let takers = || pieces.iter().filter(|piece| piece.conversion != '%');
    let Some(last) = takers().filter_map(|piece| piece.number).max() else { return Vec::new() };
    if takers().any(|piece| piece.number.is_none() || piece.modifiers.contains('*')) {
        throw_invalid_argument("a format that numbers its arguments must number them all, and cannot use `*`");
    }
    let at = |number| {
        let piece = takers().find(|piece| piece.number == Some(number));
        let piece = piece.unwrap_or_else(|| throw_invalid_argument(&format!("the format skips argument {number}")));
        let here = arguments;
        arguments.next(kind_of(piece.modifiers, piece.conversion));
        here
    };
    (1..=last).map(at).collect()
}

fn kind_of(modifiers: &str, conversion: char) -> Kind {
    match conversion {
        'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' if modifiers.contains('L') => Kind::LongDouble,
        'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' => Kind::Double,
        'c' | 'd' | 'i' | 'o' | 'p' | 's' | 'u' | 'x' | 'X' | 'C' | 'S' | '@' => Kind::Word,
        _ => {
            let modifiers = modifiers.trim_start_matches('%');
            throw_invalid_argument(&format!("the format has the unsupported conversion `%{modifiers}{conversion}`"))
        }
    }
}

/// The object's `description`, which in Objective-C may be nil, or have no Rust declaration.
pub(super) fn describe(object: &AnyObject) -> Option<String> {
    let method = object.isa().instance_method(sel!(description));
    let is_objc = method.is_some_and(|method| __abi::objc_types(method.handle()).is_some());
    if !(is_objc || object.is_kind_of(NSObject::class())) {
        return Some(object.to_string());
    }
    // SAFETY: `description` returns an object, which only another root class could change.
    let description: Object = unsafe { send!(object, "description") };
    description.map(|text| {
        text.downcast_ref::<NSString>().map_or_else(|| text.to_string(), |text| text.with_str(str::to_owned))
    })
}

/// One conversion. `modifiers` starts with its `%`.
///
/// # Safety
/// The next arguments are those that it calls for.
unsafe fn convert(modifiers: &str, conversion: char, arguments: &mut VaList) -> Vec<u16> {
    if conversion == '%' {
        return vec![b'%'.into()];
    }
    let kind = kind_of(modifiers, conversion);
    let (unread, units) = (*arguments, |text: &str| Vec::from_iter(text.encode_utf16()));
    // SAFETY: each `*` takes an `int`, and then comes a value of the conversion's type. A string ends in zero, unless
    // it is as long as the precision.
    unsafe {
        let mut number = |digits: &str| match digits
            .trim_matches(|c: char| !(c.is_ascii_digit() || c == '*'))
            .trim_start_matches('0')
        {
            star if star.contains('*') => *arguments.next(Kind::Word).cast::<c_int>(),
            digits => digits.parse().unwrap_or(0),
        };
        let (width, precision) =
            modifiers.split_once('.').map_or((modifiers, None), |(width, rest)| (width, Some(rest)));
        let (width, precision) = (number(width), precision.and_then(|digits| usize::try_from(number(digits)).ok()));
        let (value, limit) = (arguments.next(kind), precision.unwrap_or(usize::MAX));
        let text = match conversion {
            '@' => units(&(*value.cast::<Object>()).and_then(describe).unwrap_or_else(|| "(null)".into())),
            'C' => vec![*value.cast::<u16>()],
            'S' if (*value.cast::<*const u16>()).is_null() => units("(null)"),
            'S' => (0..limit)
                .map(|index| *(*value.cast::<*const u16>()).add(index))
                .take_while(|unit| *unit != 0)
                .collect(),
            _ => return units(&print(&format!("{modifiers}{conversion}"), unread)),
        };
        let padding = iter::repeat_n(u16::from(b' '), (width.unsigned_abs() as usize).saturating_sub(text.len()));
        if width < 0 || modifiers.contains('-') {
            text.into_iter().chain(padding).collect()
        } else {
            padding.chain(text).collect()
        }
    }
}

/// `printf`, whatever locale the program has set: a decimal point stays a point.
///
/// # Safety
/// The arguments are those that the format calls for.
unsafe fn print(format: &str, mut arguments: VaList) -> String {
    static NEUTRAL: OnceLock<usize> = OnceLock::new();
    // SAFETY: the locale is never freed, and a null one leaves the thread's alone. `text` is read only if it was made.
    unsafe {
        let new = || libc::newlocale(libc::LC_CTYPE_MASK, c"C.UTF-8".as_ptr(), ptr::null_mut());
        let neutral = || {
            Some(new())
                .filter(|locale| !locale.is_null())
                .unwrap_or_else(|| libc::newlocale(0, c"C".as_ptr(), ptr::null_mut()))
        };
        let (own, mut text) = (
            libc::uselocale(ptr::with_exposed_provenance_mut(*NEUTRAL.get_or_init(|| neutral().expose_provenance()))),
            ptr::null_mut(),
        );
        let length = vasprintf(&raw mut text, c_string(format).as_ptr(), &raw mut arguments);
        libc::uselocale(own);
        let Ok(length) = usize::try_from(length) else { throw_invalid_argument(&format!("cannot format `{format}`")) };
        let copy = String::from_utf8_lossy(std::slice::from_raw_parts(text.cast(), length)).into_owned();
        libc::free(text.cast());
        copy
    }
}

/// # Safety
/// The arguments are those that the format calls for.
#[allow(non_snake_case)]
pub(super) unsafe extern "C-unwind" fn NSLogv(text: Object, arguments: &mut VaList) {
    // SAFETY: the caller answers for the arguments.
    let mut line = unsafe { format(text, arguments) };
    if !line.ends_with('\n') {
        line.push('\n');
    }
    // There is nowhere to report a log that cannot be written.
    _ = std::io::stderr().write_all(line.as_bytes());
}
