//! Names and type encodings between C, where they are any bytes, and `objc-core`, where they are UTF-8.
//!
//! A name that is UTF-8 is the same on both sides. In any other, each stray byte becomes [`ESCAPE`] and two hex digits,
//! so that different names stay different and each goes back to C as it came.

use std::borrow::Cow;
use std::ffi::{CStr, CString};
use std::sync::LazyLock;

use foldhash::HashMap;

use objc_core::__abi::Mutex;

/// A noncharacter, which Unicode reserves for a program's internal use. One in a C name is itself escaped.
const ESCAPE: char = '\u{FDD0}';

/// The name under which `objc-core` knows `name`.
pub(crate) fn from_c(name: &CStr) -> Cow<'_, str> {
    if let Ok(text) = name.to_str()
        && is_same_in_c(text)
    {
        return text.into();
    }
    let escape = |bytes: &[u8]| bytes.iter().map(|byte| format!("{ESCAPE}{byte:02X}")).collect::<String>();
    let escaped_escape = escape(ESCAPE.to_string().as_bytes());
    let chunks = name.to_bytes().utf8_chunks();
    chunks.map(|chunk| chunk.valid().replace(ESCAPE, &escaped_escape) + &escape(chunk.invalid())).collect()
}

/// Whether `name` has no escapes.
#[inline]
pub(crate) fn is_same_in_c(name: &str) -> bool {
    name.is_ascii() || !name.contains(ESCAPE)
}

/// The bytes that C knows `name` by, up to any NUL. This undoes [`from_c`].
pub(crate) fn to_c(name: &str) -> Cow<'_, [u8]> {
    let name = name.split('\0').next().unwrap_or_default();
    if is_same_in_c(name) {
        return name.as_bytes().into();
    }
    let mut parts = name.split(ESCAPE);
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        match part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte @ 0x80..) => bytes.extend([byte].into_iter().chain(part[2..].bytes())),
            _ => bytes.extend(format!("{ESCAPE}{part}").bytes()),
        }
    }
    bytes.into()
}

/// [`to_c`], as a C string.
pub(crate) fn c_string(name: &str) -> CString {
    CString::new(to_c(name)).expect("`to_c` stops at a NUL")
}

/// [`to_c`], as a C string that is never freed. All who ask for one name share it.
pub(crate) fn intern(name: &str) -> &'static CStr {
    static KEPT: LazyLock<Mutex<HashMap<&'static [u8], &'static CStr>>> = LazyLock::new(Mutex::default);
    let mut kept = KEPT.lock();
    kept.get(&*to_c(name)).copied().unwrap_or_else(|| {
        let text = &*Box::leak(c_string(name).into_boxed_c_str());
        kept.insert(text.to_bytes(), text);
        text
    })
}

/// Keeps a name for the life of the process, without copying one that already lives that long.
pub(crate) fn keep(name: Cow<'static, str>) -> &'static str {
    match name {
        Cow::Borrowed(name) => name,
        Cow::Owned(name) => Box::leak(name.into_boxed_str()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_name_comes_back_as_it_went() {
        let pieces: [&[u8]; 8] =
            [b"", b"a", b"E9", b"\xE9", b"\xC3", b"\xA9", "\u{FDD0}".as_bytes(), "\u{FFFD}".as_bytes()];
        for index in 0..pieces.len().pow(4) {
            let bytes = [0, 1, 2, 3].map(|place| pieces[index / pieces.len().pow(place) % pieces.len()]).concat();
            let name = CString::new(bytes).unwrap();
            assert_eq!(c_string(&from_c(&name)), name);
        }
    }

    #[test]
    fn a_name_that_is_utf8_is_unchanged() {
        assert_eq!(from_c(c"größe:"), "größe:");
    }
}
