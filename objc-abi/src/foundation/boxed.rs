//! `NSValue`: the bytes of any C value, with its type encoding.

use std::alloc::Layout;
use std::ffi::{CStr, c_void};
use std::hash::BuildHasher;
use std::{ptr, slice};

use objc_core::encoding::Encoding;
use objc_core::prelude::*;

use super::builtin::*;
use super::{lend, throw_invalid_argument};
use crate::arc::{Strong, autorelease, retain};
use crate::bridge::NSRange;
use crate::c::{CSel, Object, Text};
use crate::names::intern;
use crate::send::{imp, send};

#[derive(Hash, PartialEq)]
pub(super) struct Bytes {
    pub(super) encoding: &'static CStr,
    /// Padding is zero, so that equal values have equal bytes.
    pub(super) bytes: Vec<u8>,
}

builtin!(VALUE: Bytes = "NSValue", methods);

fn methods(_: &Class) -> [Vec<Method>; 2] {
    let for_bytes = c"@32@0:8r^v16r*24";
    let instance = vec![
        (sel!(initWithBytes:objCType:), for_bytes, imp!(init, 4)),
        (sel!(objCType), c"r*16@0:8", imp!(encoding, 1)),
        (sel!(getValue:), c"v24@0:8^v16", imp!(get, 3)),
        (sel!(getValue:size:), c"v32@0:8^v16Q24", imp!(get_sized, 4)),
        (sel!(pointerValue), c"^v16@0:8", imp!(read::<usize>, 1)),
        (sel!(nonretainedObjectValue), OBJECT, imp!(read::<usize>, 1)),
        (sel!(rangeValue), c"{_NSRange=QQ}16@0:8", imp!(read::<NSRange>, 1)),
        (sel!(isEqual:), BOOL_FOR_OBJECT, imp!(is_equal, 3)),
        (sel!(isEqualToValue:), BOOL_FOR_OBJECT, imp!(is_equal, 3)),
        (sel!(hash), INTEGER, imp!(hash, 1)),
        (sel!(copyWithZone:), OBJECT_FOR_ZONE, imp!(copy, 1)),
        (sel!(description), OBJECT, imp!(description, 1)),
    ];
    let class = vec![
        (sel!(valueWithBytes:objCType:), for_bytes, imp!(with_bytes, 4)),
        (sel!(value:withObjCType:), for_bytes, imp!(with_bytes, 4)),
        (sel!(valueWithPointer:), c"@24@0:8r^v16", imp!(with_pointer, 3)),
        (sel!(valueWithNonretainedObject:), OBJECT_FOR_OBJECT, imp!(with_pointer, 3)),
        (sel!(valueWithRange:), c"@32@0:8{_NSRange=QQ}16", imp!(with_range, 3)),
    ];
    [instance, class]
}

impl Bytes {
    /// `None` if the encoding does not determine a size.
    ///
    /// # Safety
    /// `value` points at a value of this type.
    pub(super) unsafe fn read(value: *const u8, encoding: &str) -> Option<Self> {
        let (parsed, _) = Encoding::parse_prefix(encoding).ok()?;
        // SAFETY: the value has the size of its type.
        let mut bytes = unsafe { slice::from_raw_parts(value, parsed.layout()?.size()) }.to_vec();
        clear_padding(&parsed, &mut bytes);
        // An ivar's encoding names its fields, and `@encode` does not.
        Some(Self { encoding: intern(&encoding.split('"').step_by(2).collect::<String>()), bytes })
    }
}

/// A struct with bit-fields is left as it is from the first of those.
fn clear_padding(encoding: &Encoding, bytes: &mut [u8]) -> Option<()> {
    match encoding.unqualified() {
        Encoding::Struct(aggregate) => {
            let mut filled = Layout::new::<()>();
            for field in aggregate.fields.as_ref()? {
                let own = field.encoding.layout().filter(|_| !matches!(field.encoding, Encoding::BitField { .. }))?;
                let (longer, start) = filled.extend(own).ok()?;
                bytes.get_mut(filled.size()..start)?.fill(0);
                clear_padding(&field.encoding, bytes.get_mut(start..longer.size())?);
                filled = longer;
            }
            bytes.get_mut(filled.size()..)?.fill(0);
        }
        Encoding::Array { element, .. } => {
            for one in bytes.chunks_exact_mut(element.layout()?.size().max(1)) {
                clear_padding(element, one);
            }
        }
        _ => {}
    }
    Some(())
}

fn stored(this: &AnyObject) -> &Bytes {
    VALUE.contents(this).unwrap_or_else(|| throw_invalid_argument("the NSValue was initialised with no value"))
}

/// # Safety
/// `value` is null, or points at a value of this type.
unsafe extern "C-unwind" fn init(this: Strong, _: CSel, value: *const u8, encoding: Text) -> Object {
    VALUE.fill(this, || {
        let Some(encoding) = encoding.to_str().filter(|_| !value.is_null()) else {
            throw_invalid_argument("an NSValue needs both a value and a type, but one is NULL")
        };
        // SAFETY: it points at a value of this type.
        unsafe { Bytes::read(value, &encoding) }
            .unwrap_or_else(|| throw_invalid_argument(&format!("`{encoding}` is not the encoding of a sized type")))
    })
}

/// # Safety
/// As for `init`.
unsafe extern "C-unwind" fn with_bytes(class: &Class, _: CSel, value: *const c_void, encoding: Text) -> Object {
    // SAFETY: a value gives these methods these types.
    autorelease(unsafe {
        let allocated: Object = send!(class, "alloc");
        send!(allocated?, "initWithBytes:objCType:", value, encoding)
    })
}

extern "C-unwind" fn with_pointer(class: &Class, selector: CSel, pointer: *const c_void) -> Object {
    // SAFETY: that is its encoding.
    unsafe { with_bytes(class, selector, ptr::from_ref(&pointer).cast(), c"^v".into()) }
}

extern "C-unwind" fn with_range(class: &Class, selector: CSel, range: NSRange) -> Object {
    // SAFETY: that is its encoding.
    unsafe { with_bytes(class, selector, ptr::from_ref(&range).cast(), c"{_NSRange=QQ}".into()) }
}

extern "C-unwind" fn encoding(this: &AnyObject) -> Text<'static> {
    stored(this).encoding.into()
}

/// # Safety
/// `out` has room for the value.
unsafe extern "C-unwind" fn get(this: &AnyObject, _: CSel, out: *mut u8) {
    let bytes = &stored(this).bytes;
    // SAFETY: it has room.
    unsafe { out.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
}

/// # Safety
/// `out` has room for `size` bytes.
unsafe extern "C-unwind" fn get_sized(this: &AnyObject, selector: CSel, out: *mut u8, size: usize) {
    let Bytes { encoding, bytes } = stored(this);
    if bytes.len() != size {
        throw_invalid_argument(&format!("the value, a {encoding:?}, has {} bytes, not {size}", bytes.len()));
    }
    // SAFETY: the value has that size.
    unsafe { get(this, selector, out) }
}

/// # Safety
/// Any bytes are a `T`.
unsafe extern "C-unwind" fn read<T: Default>(this: &AnyObject) -> T {
    let mut value = T::default();
    // SAFETY: it has that size, and any bytes are a `T`.
    unsafe { get_sized(this, CSel::NULL, ptr::from_mut(&mut value).cast(), size_of::<T>()) };
    value
}

extern "C-unwind" fn is_equal(this: &AnyObject, _: CSel, other: Object) -> bool {
    other.is_some_and(|other| VALUE.is_kind(other) && VALUE.contents(this) == VALUE.contents(other))
}

extern "C-unwind" fn hash(this: &AnyObject) -> usize {
    foldhash::fast::FixedState::default().hash_one(VALUE.contents(this)) as usize
}

extern "C-unwind" fn copy(this: Object) -> Object {
    retain(this)
}

extern "C-unwind" fn description(this: &AnyObject) -> Object {
    let bytes = VALUE.contents(this).map_or(&[][..], |value| &value.bytes);
    let digits: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    lend(Id::<NSString>::from(format!("{{length = {}, bytes = 0x{digits}}}", bytes.len())))
}
