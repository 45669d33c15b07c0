//! The Foundation's strings, numbers, errors and exceptions, made and read as C would.

use std::ffi::{CStr, c_char};

use objc_core::__abi::{self, Number};
use objc_core::prelude::*;
use objc_core::{Error, ErrorKind, Imp};

use super::class;
use crate::arc::{release, retain};
use crate::bridge::owned;
use crate::c::{CSel, Object};
use crate::failure::abort;
use crate::send::{find, send};

const UTF_8: usize = 4;

/// A Foundation drops a byte order mark from the front of a text, so it cannot make such a string.
pub(super) fn string(class: &'static Class, text: &str) -> Option<Id<AnyObject>> {
    find(class, sel!(initWithBytes:length:encoding:)).filter(|_| !text.starts_with(['\u{FEFF}', '\u{FFFE}']))?;
    // SAFETY: Foundation gives these methods these types, and the initialiser hands over a reference.
    autoreleasepool(|| unsafe {
        let allocated: Object = send!(class, "alloc");
        let string: Object = send!(allocated?, "initWithBytes:length:encoding:", text.as_ptr(), text.len(), UTF_8);
        Some(__abi::id_from_raw(string?))
    })
}

pub(super) fn units(string: &AnyObject) -> Option<Vec<u16>> {
    #[repr(C)]
    struct Range(usize, usize);

    find(string.isa(), sel!(getCharacters:range:))?;
    // SAFETY: Foundation gives these methods these types, and the buffer has room for the range.
    unsafe {
        let mut units = vec![0_u16; send!(string, "length")];
        let () = send!(string, "getCharacters:range:", units.as_mut_ptr(), Range(0, units.len()));
        Some(units)
    }
}

/// The description of an object under an external Foundation's root, whether or not Rust's types stand for its classes.
pub(crate) fn describe(object: &AnyObject) -> Option<String> {
    class("NSString").and_then(|_| find(object.isa(), sel!(description)))?;
    // SAFETY: `description` takes nothing and returns a string.
    let description: Object = unsafe { send!(object, "description") };
    Some(String::from_utf16_lossy(&units(description?)?))
}

pub(super) fn number(number: Number) -> Id<NSNumber> {
    let class = NSNumber::class();
    // SAFETY: Foundation gives these methods these types.
    let made = autoreleasepool(|| unsafe {
        owned(match number {
            Number::Bool(flag) => send!(class, "numberWithBool:", u8::from(flag)),
            Number::Int(integer) if integer > i64::MAX.into() => {
                send!(class, "numberWithUnsignedLongLong:", integer as u64)
            }
            Number::Int(integer) => send!(class, "numberWithLongLong:", integer as i64),
            Number::Float(float) => send!(class, "numberWithDouble:", float),
            Number::Single(float) => send!(class, "numberWithFloat:", float),
        })
    });
    made.and_then(|made| made.downcast().ok()).unwrap_or_else(|| abort("the Foundation's NSNumber made no number"))
}

pub(super) fn value_of_number(number: &AnyObject) -> Number {
    // SAFETY: Foundation gives these methods these types, and `objCType` is an encoding.
    unsafe {
        let encoding: *const c_char = send!(number, "objCType");
        match CStr::from_ptr(encoding).to_bytes() {
            b"f" => Number::Single(send!(number, "floatValue")),
            b"d" => Number::Float(send!(number, "doubleValue")),
            b"Q" | b"L" => Number::Int(<i128 as From<u64>>::from(send!(number, "unsignedLongLongValue"))),
            kind => match send!(number, "longLongValue") {
                flag @ (0_i64 | 1) if matches!(kind, b"c" | b"C" | b"B") => Number::Bool(flag == 1),
                integer => Number::Int(integer.into()),
            },
        }
    }
}

/// `NSError`'s own function, since an override may lead back to whoever asks.
fn error_method(selector: Sel) -> Option<(Imp, CSel)> {
    Some((super::adapters::original(NSError::class(), selector)?, selector.into()))
}

pub(super) fn fill_error(
    error: &AnyObject,
    domain: &str,
    code: isize,
    description: Option<&str>,
    user_info: Option<&AnyObject>,
) {
    type Init = unsafe extern "C-unwind" fn(&AnyObject, CSel, &NSString, isize, Option<&AnyObject>) -> Object;
    let Some((init, selector)) = error_method(sel!(initWithDomain:code:userInfo:)) else { return };
    // SAFETY: Foundation gives these methods these types. The initialiser takes a reference, and gives one back.
    autoreleasepool(|| unsafe {
        let user_info = class("NSDictionary").and_then(|dictionary| match description {
            Some(description) => {
                let (text, key) = (NSString::from_str(description), NSString::from_str("NSLocalizedDescriptionKey"));
                send!(dictionary, "dictionaryWithObject:forKey:", &*text, &*key)
            }
            None => user_info.filter(|user_info| user_info.is_kind_of(dictionary)),
        });
        retain(Some(error));
        release(std::mem::transmute::<Imp, Init>(init)(error, selector, &NSString::from_str(domain), code, user_info));
    });
}

pub(super) fn error_ivars(error: &AnyObject) -> Option<(String, isize)> {
    type Getter<T> = unsafe extern "C-unwind" fn(&AnyObject, CSel) -> T;
    let (domain, code) = (error_method(sel!(domain))?, error_method(sel!(code))?);
    // SAFETY: Foundation gives these methods these types.
    autoreleasepool(|| unsafe {
        let text = std::mem::transmute::<Imp, Getter<Object>>(domain.0)(error, domain.1)?.downcast_ref::<NSString>()?;
        Some((text.into(), std::mem::transmute::<Imp, Getter<isize>>(code.0)(error, code.1)))
    })
}

/// Throws the error as the external Foundation's `NSException`. It returns if there is none.
pub(crate) fn throw_if_external(error: &Error) {
    let Some((exception, strings)) = class("NSException").zip(class("NSString")) else { return };
    let name = match error.kind() {
        ErrorKind::Conflict | ErrorKind::Cycle | ErrorKind::NoValue => "NSInternalInconsistencyException",
        _ => "NSInvalidArgumentException",
    };
    let [Some(name), Some(reason)] = [name, &error.to_string()].map(|text| string(strings, text)) else { return };
    if find(exception.isa(), sel!(exceptionWithName:reason:userInfo:)).is_some() {
        let none: Object = None;
        // SAFETY: Foundation gives these methods these types.
        unsafe {
            let made: Object = send!(exception, "exceptionWithName:reason:userInfo:", &*name, &*reason, none);
            made.inspect(|made| send!(made, "raise"));
        }
    }
}
