//! `printf`'s formats with `%@`, and `NSLog`.

use std::ffi::{CStr, c_char, c_int};
use std::io::Write;
use std::ptr;

use objc_core::__abi;
use objc_core::prelude::*;

use super::throw_invalid_argument;
use super::variadic::{Kind, VaList};
use crate::c::{Object, c_string};
use crate::send::send;

unsafe extern "C" {
    fn vasprintf(out: *mut *mut c_char, format: *const c_char, arguments: *mut VaList) -> c_int;
}

/// # Safety
/// The arguments are those that the format calls for.
pub(super) unsafe fn format(format: Option<&AnyObject>, arguments: &mut VaList) -> String {
    let format = format.unwrap_or_else(|| throw_invalid_argument("the format is nil")).to_string();
    let (mut out, mut rest) = (String::new(), &*format);
    while let Some(start) = rest.find('%') {
        out += &rest[..start];
        rest = &rest[start..];
        let is_modifier = |c: &u8| b"0123456789#-+ '.*hlqLjzt".contains(c);
        let length = 1 + rest.bytes().skip(1).take_while(is_modifier).count();
        let (modifiers, Some(conversion)) = (&rest[..length], rest[length..].chars().next()) else { break };
        // SAFETY: the caller's promise.
        out += &unsafe { convert(modifiers, conversion, arguments) };
        rest = &rest[length + conversion.len_utf8()..];
    }
    out + rest
}

/// The object's `description`, which in Objective-C may be nil, or have no Rust declaration.
fn describe(object: &AnyObject) -> Option<String> {
    let method = object.isa().instance_method(sel!(description));
    let is_objc = method.is_some_and(|method| __abi::objc_types(method.implementation()).is_some());
    if !(is_objc || object.is_kind_of(NSObject::class())) {
        return Some(object.to_string());
    }
    // SAFETY: the types of that method, which only another root class could change.
    let description: Object = unsafe { send!(object, "description") };
    description.map(|text| {
        text.downcast_ref::<NSString>().map_or_else(|| text.to_string(), |text| text.with_str(str::to_owned))
    })
}

/// One conversion. `modifiers` starts with its `%`.
///
/// # Safety
/// The next arguments are those that it calls for.
unsafe fn convert(modifiers: &str, conversion: char, arguments: &mut VaList) -> String {
    let kind = match conversion {
        '%' => return "%".into(),
        'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' if modifiers.contains('L') => Kind::LongDouble,
        'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' => Kind::Double,
        'c' | 'd' | 'i' | 'o' | 'p' | 's' | 'u' | 'x' | 'X' | 'C' | '@' => Kind::Word,
        _ => throw_invalid_argument(&format!("the format has the unsupported conversion `{modifiers}{conversion}`")),
    };
    let mut own = *arguments;
    // SAFETY: the caller's promise. Each `*` takes an `int` before the value.
    unsafe {
        modifiers.matches('*').for_each(|_| _ = arguments.next(Kind::Word));
        let value = arguments.next(kind);
        match conversion {
            '@' => (*value.cast::<Object>()).and_then(describe).unwrap_or_else(|| "(null)".into()),
            'C' => String::from_utf16_lossy(&[*value.cast::<u16>()]),
            _ => {
                let mut text = ptr::null_mut();
                if vasprintf(&raw mut text, c_string(&format!("{modifiers}{conversion}")).as_ptr(), &raw mut own) < 0 {
                    throw_invalid_argument(&format!("cannot format `{modifiers}{conversion}`"));
                }
                let copy = CStr::from_ptr(text).to_string_lossy().into_owned();
                libc::free(text.cast());
                copy
            }
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn NSLogv(text: Object, arguments: &mut VaList) {
    // SAFETY: the caller answers for the arguments.
    let mut line = unsafe { format(text, arguments) };
    if !line.ends_with('\n') {
        line.push('\n');
    }
    // There is nowhere to report a log that cannot be written.
    _ = std::io::stderr().write_all(line.as_bytes());
}
