//! `NSInvocation` and `NSMethodSignature` as C uses them: values are bytes, and indices count the target and selector.

use std::ffi::{CStr, CString, c_char};
use std::slice;

use objc_core::__abi::Mutex;
use objc_core::encoding::Encoding;
use objc_core::prelude::*;
use objc_core::{__abi, Imp, NSMethodSignature, TypeInfo};

use super::lend;
use super::throw_invalid_argument;
use crate::c::{CSel, Object, Text};
use crate::failure::OrRaise;
use crate::invocation::{Target, invoke, keepable};
use crate::machine::CallLayout;
use crate::names::intern;
use crate::reflection::define;
use crate::send::{imp, substitute};
use crate::types::Types;

fn layout(types: &Types) -> &CallLayout {
    types.layout().unwrap_or_else(|cause| throw_invalid_argument(&cause))
}

fn checked_index(types: &Types, index: isize) -> usize {
    let count = types.argument_count();
    let valid = usize::try_from(index).ok().filter(|index| *index < count);
    valid.unwrap_or_else(|| throw_invalid_argument(&format!("index {index} is out of range for {count} arguments")))
}

fn text(encoding: Option<&Encoding>) -> *const c_char {
    intern(&encoding.map(Encoding::to_string).unwrap_or_default()).as_ptr()
}

fn types_of(signature: &NSMethodSignature) -> &'static Types {
    Types::of_signature(signature.signature())
}

#[objc_category(CTypes)]
impl NSMethodSignature {
    #[objc_method]
    fn number_of_arguments(&self) -> usize {
        types_of(self).argument_count()
    }

    #[objc_method]
    fn get_argument_type_at_index(&self, index: usize) -> *const c_char {
        text(types_of(self).argument(checked_index(types_of(self), index.cast_signed())))
    }

    #[objc_method]
    fn method_return_type(&self) -> *const c_char {
        text(types_of(self).result())
    }

    #[objc_method]
    fn is_equal(&self, other: &AnyObject) -> bool {
        other.downcast_ref().is_some_and(|other| types_of(self).text == types_of(other).text)
    }

    #[objc_method(hash)]
    fn hash_value(&self) -> usize {
        std::ptr::from_ref(types_of(self)).addr()
    }

    #[objc_method]
    fn method_return_length(&self) -> usize {
        layout(types_of(self)).result_size()
    }
}

fn zeroed(signature: &NSMethodSignature) -> Id<NSInvocation> {
    let types = types_of(signature);
    let zeros: Vec<_> = (2..types.argument_count()).map(|index| vec![0; layout(types).argument_size(index)]).collect();
    let zeros: Vec<_> = zeros.iter().map(Vec::as_slice).collect();
    // SAFETY: zero is a value of every C type.
    unsafe { __abi::invocation_from_c(CSel::NULL.or_placeholder(), types.data_signature, &zeros) }.or_raise()
}

#[objc_category(CBytes)]
impl NSInvocation {
    #[objc_method]
    fn invocation_with_method_signature(signature: &NSMethodSignature) -> Id<NSInvocation> {
        zeroed(signature)
    }

    #[objc_method]
    fn method_signature(&self) -> Id<NSMethodSignature> {
        self.signature().into()
    }

    #[objc_method]
    fn target(&self) -> *mut AnyObject {
        Target::of(self).get().map_or(std::ptr::null_mut(), AnyObject::as_ptr)
    }
}

/// The methods that trust a pointer, or a target to have the right types, and so are not for safe Rust.
pub(super) fn start() {
    let methods: [(Sel, &CStr, Imp); 8] = [
        (sel!(setTarget:), c"v24@0:8@16", imp!(set_target, 3)),
        (sel!(retainArguments), c"v16@0:8", imp!(retain_arguments, 1)),
        (sel!(getArgument:atIndex:), c"v32@0:8^v16q24", imp!(get_argument, 4)),
        (sel!(setArgument:atIndex:), c"v32@0:8^v16q24", imp!(set_argument, 4)),
        (sel!(getReturnValue:), c"v24@0:8^v16", imp!(get_result, 3)),
        (sel!(setReturnValue:), c"v24@0:8^v16", imp!(set_result, 3)),
        (sel!(invoke), c"v16@0:8", imp!(invoke_with_own_target, 1)),
        (sel!(invokeWithTarget:), c"v24@0:8@16", imp!(invoke_with_target, 3)),
    ];
    // SAFETY: each has its encoding.
    unsafe {
        for (selector, types, imp) in methods {
            define(NSInvocation::class(), selector, imp, types, true);
        }
        define(
            NSMethodSignature::class().isa(),
            sel!(signatureWithObjCTypes:),
            imp!(signature_with_types, 3),
            c"@24@0:8r*16",
            true,
        );
    }
    substitute(NSInvocation::class().isa(), sel!(invocationWithMethodSignature:), imp!(new_for_c, 3));
    substitute(NSInvocation::class(), sel!(setSelector:), imp!(set_selector, 3));
    substitute(NSInvocation::class(), sel!(selector), imp!(selector, 1));
}

/// Null until one has been set.
extern "C-unwind" fn selector(this: &NSInvocation) -> CSel {
    if this.selector() == CSel::NULL.or_placeholder() { CSel::NULL } else { this.selector().into() }
}

extern "C-unwind" fn new_for_c(_: &Class, _: CSel, signature: Object) -> Object {
    let signature = signature.and_then(AnyObject::downcast_ref);
    let invocation =
        zeroed(signature.unwrap_or_else(|| throw_invalid_argument("an invocation needs a method signature")));
    // SAFETY: only C calls this.
    unsafe { __abi::credit_to_c(&invocation) };
    lend(invocation)
}

extern "C-unwind" fn set_selector(this: &NSInvocation, _: CSel, selector: CSel) {
    // SAFETY: only C calls this.
    unsafe { __abi::write_selector(this, selector.or_placeholder()) }
}

extern "C-unwind" fn signature_with_types(_: &Class, _: CSel, types: Text) -> Object {
    let types = Types::of(types.get().unwrap_or_default());
    if types.argument_count() < 2 {
        throw_invalid_argument(&format!("{:?} is not the encoding of a method", types.text));
    }
    lend(Id::<NSMethodSignature>::from(types.data_signature))
}

extern "C-unwind" fn set_target(this: &NSInvocation, _: CSel, target: Object) {
    Target::of(this).set(target, false);
}

/// Objects among the arguments are retained anyway. This adds the target, and copies C strings from now on.
///
/// # Safety
/// Each argument that is a C string is null or a live one.
unsafe extern "C-unwind" fn retain_arguments(this: &NSInvocation) {
    let (target, types) = (Target::of(this), Types::of_signature(this.signature()));
    if !target.retains() {
        target.set(target.get(), true);
        for index in (2..types.argument_count()).filter(|index| is_c_string(types.argument(*index))) {
            let mut pointer = [0; size_of::<Text>()];
            // SAFETY: the argument is a pointer, and the sender has kept its string alive until now.
            unsafe {
                get_argument(this, CSel::NULL, pointer.as_mut_ptr(), index.cast_signed());
                set_argument(this, CSel::NULL, pointer.as_ptr(), index.cast_signed());
            }
        }
    }
}

fn is_c_string(encoding: Option<&Encoding>) -> bool {
    encoding.is_some_and(|encoding| *encoding.unqualified() == Encoding::CString)
}

/// The C strings that an invocation has copied. A pointer to any may have been given out, so all stay until it dies.
#[derive(Default)]
struct Strings(Mutex<Vec<CString>>);

/// The bytes of a value as the invocation keeps it, with a copy in place of what would not last.
///
/// # Safety
/// `bytes` hold a value of this type.
unsafe fn kept(this: &NSInvocation, of: &TypeInfo, encoding: Option<&Encoding>, bytes: &[u8]) -> Vec<u8> {
    let is_copied = is_c_string(encoding) && Target::of(this).retains();
    // SAFETY: the bytes are a value of the type, and so are null or a string if that is `char *`.
    let text = is_copied.then(|| unsafe { bytes.as_ptr().cast::<Text>().read_unaligned() }.get()).flatten();
    // SAFETY: the bytes are a value of the type.
    let Some(copy) = text.map(CString::from) else { return unsafe { keepable(of, bytes) } };
    let address = copy.as_ptr().expose_provenance();
    __abi::attachment::<Strings>(this).0.lock().push(copy);
    address.to_ne_bytes().into()
}

/// # Safety
/// `value` has room for that argument.
unsafe extern "C-unwind" fn get_argument(this: &NSInvocation, _: CSel, value: *mut u8, index: isize) {
    let types = Types::of_signature(this.signature());
    // SAFETY: the sender gives room for the argument.
    unsafe {
        match checked_index(types, index) {
            0 => value.cast::<Object>().write(Target::of(this).get()),
            1 => value.cast::<CSel>().write(selector(this)),
            index => {
                let out = slice::from_raw_parts_mut(value, layout(types).argument_size(index));
                __abi::read_argument(this, index - 2, out).or_raise();
            }
        }
    }
}

/// # Safety
/// `value` points at a value of that argument's type.
unsafe extern "C-unwind" fn set_argument(this: &NSInvocation, _: CSel, value: *const u8, index: isize) {
    let types = Types::of_signature(this.signature());
    // SAFETY: the sender gives a value of the argument's type.
    unsafe {
        match checked_index(types, index) {
            0 => Target::of(this).set(*value.cast::<Object>(), false),
            1 => set_selector(this, CSel::NULL, *value.cast()),
            index => {
                let bytes = slice::from_raw_parts(value, layout(types).argument_size(index));
                let bytes = kept(this, this.signature().parameters()[index - 2], types.argument(index), bytes);
                __abi::write_argument(this, index - 2, &bytes).or_raise();
            }
        }
    }
}

/// # Safety
/// `value` has room for the result.
unsafe extern "C-unwind" fn get_result(this: &NSInvocation, _: CSel, value: *mut u8) {
    let mut result = vec![0; layout(Types::of_signature(this.signature())).result_size()];
    // SAFETY: the bytes are only copied, and the sender gives room for them.
    unsafe {
        __abi::read_result(this, &mut result).or_raise();
        value.copy_from_nonoverlapping(result.as_ptr(), result.len());
    }
}

/// # Safety
/// `value` points at a value of the result's type.
unsafe extern "C-unwind" fn set_result(this: &NSInvocation, _: CSel, value: *const u8) {
    let types = Types::of_signature(this.signature());
    let size = layout(types).result_size();
    // SAFETY: the sender gives a value of the result's type.
    unsafe {
        let bytes = if size == 0 { &[] } else { slice::from_raw_parts(value, size) };
        __abi::write_result(this, &kept(this, this.signature().result(), types.result(), bytes)).or_raise();
    }
}

/// # Safety
/// If Objective-C made the invocation, the target's method has its types.
unsafe extern "C-unwind" fn invoke_with_own_target(this: &NSInvocation) {
    // SAFETY: the sender answers for the target.
    unsafe { invoke(this, Target::of(this).get()) }
}

/// # Safety
/// If Objective-C made the invocation, the target's method has its types.
unsafe extern "C-unwind" fn invoke_with_target(this: &NSInvocation, _: CSel, target: Object) {
    Target::of(this).set(target, false);
    // SAFETY: the sender answers for the target.
    unsafe { invoke(this, target) }
}
