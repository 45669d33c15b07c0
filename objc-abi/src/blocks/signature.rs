//! A block's type encoding: reading it from C, writing it for a closure, and comparing it with Rust types.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr;
use std::sync::{PoisonError, RwLock};

use objc_core::__abi::agrees_in_c;
use objc_core::Signature;
use objc_core::encoding::{Encoding, MethodEncoding};

use super::literal::RawBlock;
use crate::c::copy_text;

/// # Safety
/// `block` is null or a live block.
#[unsafe(no_mangle)]
unsafe extern "C" fn _Block_signature(block: *const c_void) -> *const c_char {
    // SAFETY: the caller passes a block or null.
    unsafe { RawBlock::new(block) }.as_ref().and_then(RawBlock::signature).map_or(ptr::null(), CStr::as_ptr)
}

/// # Safety
/// `block` is null or a live block.
#[unsafe(no_mangle)]
unsafe extern "C" fn block_getType_np(block: *const c_void) -> *const c_char {
    // SAFETY: the caller passes a block or null.
    unsafe { _Block_signature(block) }
}

/// # Safety
/// `block` is null or a live block.
#[unsafe(no_mangle)]
unsafe extern "C" fn _Block_has_signature(block: *const c_void) -> bool {
    // SAFETY: the caller passes a block or null.
    !unsafe { _Block_signature(block) }.is_null()
}

/// The encoding of the method that the block would make, for the caller to `free`; null if it takes no receiver.
///
/// # Safety
/// `block` is null or a live block.
#[unsafe(no_mangle)]
unsafe extern "C" fn block_copyIMPTypeEncoding_np(block: *const c_void) -> *mut c_char {
    // SAFETY: the caller passes a block or null.
    let types = unsafe { RawBlock::new(block) }.and_then(|block| method_types(&parse(block.signature()?)?));
    types.map_or(ptr::null_mut(), |types| copy_text(&types))
}

fn parse(signature: &CStr) -> Option<MethodEncoding> {
    signature.to_str().ok()?.parse().ok()
}

/// The receiver and the selector take the places, and so the offsets, of the block and the receiver.
fn method_types(block: &MethodEncoding) -> Option<String> {
    let receiver = block.arguments().get(1)?.encoding.unqualified();
    if !matches!(receiver, Encoding::Object { .. } | Encoding::Class | Encoding::Block(_)) {
        return None;
    }
    let mut text = block.result().to_string();
    text.extend(block.frame_size().map(|size| size.to_string()));
    for (index, argument) in block.arguments().iter().enumerate() {
        text += &["@", ":"].get(index).map_or_else(|| argument.encoding.to_string(), |&code| code.into());
        text.extend(argument.offset.map(|offset| offset.bytes.to_string()));
    }
    Some(text)
}

/// The encoding that clang would give a block of these types: a method's, less the selector.
pub(super) fn block_types(signature: &Signature) -> CString {
    const SELECTOR: i64 = size_of::<usize>() as i64;
    let method: MethodEncoding = signature.type_encoding().parse().expect("the runtime wrote it");
    let mut text = format!("{}{}@?0", method.result(), method.frame_size().map_or(0, |size| size as i64 - SELECTOR));
    for argument in &method.arguments()[2..] {
        text += &format!("{}{}", argument.encoding, argument.offset.map_or(0, |offset| offset.bytes - SELECTOR));
    }
    CString::new(text).expect("an encoding has no NUL")
}

/// Whether a block with the encoding `types` takes and returns the C forms of the types in `signature`.
pub(super) fn agrees(signature: &'static Signature, types: &CStr) -> bool {
    /// By the address of the signature, so that a block argument is not parsed again on every call.
    static AGREED: RwLock<BTreeMap<usize, Vec<CString>>> = RwLock::new(BTreeMap::new());
    let key = ptr::from_ref(signature).addr();
    let is_known = |known: &Vec<CString>| known.iter().any(|known| **known == *types);
    if AGREED.read().unwrap_or_else(PoisonError::into_inner).get(&key).is_some_and(is_known) {
        return true;
    }
    let agrees = parse(types).is_some_and(|block| {
        let arguments = block.arguments().iter().skip(1).map(|argument| format!("{}0", argument.encoding));
        let is_complete = block.arguments().iter().all(|argument| argument.encoding != Encoding::Omitted);
        is_complete && agrees_in_c(signature, &format!("{}0@0:0{}", block.result(), arguments.collect::<String>()))
    });
    if agrees {
        AGREED.write().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().push(types.into());
    }
    agrees
}

/// Whether the encoding says all there is to say: it has only numbers, of which every value is valid, and structs of
/// them. A `_Bool` counts only as the result.
pub(super) fn has_only_numbers(types: &CStr) -> bool {
    fn is_numbers(encoding: &Encoding) -> bool {
        use Encoding::*;
        match encoding.unqualified() {
            Char | Short | Int | Long | LongLong | Int128 | Float | Double => true,
            UnsignedChar | UnsignedShort | UnsignedInt | UnsignedLong | UnsignedLongLong | UnsignedInt128 => true,
            Struct(record) => record.fields.iter().flatten().all(|field| match &field.encoding {
                Array { element, .. } => is_numbers(element),
                other => is_numbers(other),
            }),
            _ => false,
        }
    }
    parse(types).is_some_and(|block| {
        (matches!(block.result(), Encoding::Void | Encoding::Bool) || is_numbers(block.result()))
            && block.arguments().iter().skip(1).all(|argument| is_numbers(&argument.encoding))
    })
}
