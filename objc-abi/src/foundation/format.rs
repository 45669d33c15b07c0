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
    // UTF-16, since two conversions may each give half of a character.
    let (mut out, mut rest) = (Vec::new(), &*format);
    while let Some(start) = rest.find('%') {
        out.extend(rest[..start].encode_utf16());
        rest = &rest[start..];
        let is_modifier = |c: &u8| b"0123456789#-+ '.*hlqLjzt".contains(c);
        let length = 1 + rest.bytes().skip(1).take_while(is_modifier).count();
        let (modifiers, Some(conversion)) = (&rest[..length], rest[length..].chars().next()) else { break };
        // SAFETY: the next arguments are those that this conversion calls for.
        out.extend(unsafe { convert(modifiers, conversion, arguments) });
        rest = &rest[length + conversion.len_utf8()..];
    }
    String::from_utf16_lossy(&out) + rest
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
    let kind = match conversion {
        '%' => return vec![b'%'.into()],
        'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' if modifiers.contains('L') => Kind::LongDouble,
        'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' => Kind::Double,
        'c' | 'd' | 'i' | 'o' | 'p' | 's' | 'u' | 'x' | 'X' | 'C' | 'S' | '@' => Kind::Word,
        _ => throw_invalid_argument(&format!("the format has the unsupported conversion `{modifiers}{conversion}`")),
    };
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
