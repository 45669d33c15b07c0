//! String literals, and strings as C text.

use std::cell::UnsafeCell;
use std::ffi::{CStr, CString, c_char, c_int};
use std::slice;
use std::sync::OnceLock;

use objc_core::__abi;
use objc_core::Implementation;
use objc_core::prelude::*;

use super::exception::{NSRangeException, throw_named};
use super::lend;
use crate::c::{CSel, Object, Text};
use crate::export_class;
use crate::failure::OrRaise;

use crate::reflection::define;
use crate::send::{imp, substitute};

/// A literal that is too long for a pointer, in the layout that clang gives it. Only clang and `constant!` make one.
#[objc_class(superclass = NSString)]
struct NSConstantString {
    encoding: u32,
    length: u32,
    _bytes: u32,
    _hash: u32,
    data: usize,
}

export_class!(NSConstantString);

const UTF_16: u32 = 2;

#[objc_class]
impl NSConstantString {
    fn units<T>(&self) -> &'static [T] {
        // SAFETY: a literal has that many units of its encoding, in an image that is never unloaded.
        unsafe { slice::from_raw_parts(std::ptr::with_exposed_provenance(self.data), self.length as usize) }
    }

    #[objc_method]
    fn length(&self) -> usize {
        self.length as usize
    }

    #[objc_method]
    fn character_at_index(&self, index: usize) -> u16 {
        let unit = match self.encoding {
            UTF_16 => self.units::<u16>().get(index).copied(),
            _ => self.units::<u8>().get(index).copied().map(u16::from),
        };
        // An ordinary string words the failure.
        unit.unwrap_or_else(|| self.with_str(NSString::from_str).character_at_index(index))
    }

    #[objc_method]
    fn copy_with_zone(&self, _zone: *mut std::ffi::c_void) -> Id<NSString> {
        NSString::retain(self)
    }
}

/// An ASCII literal of this library's own.
#[repr(C)]
pub(super) struct Constant {
    isa: UnsafeCell<*const u8>,
    /// An external Foundation keeps a literal's hash here.
    encoding_and_sizes: UnsafeCell<[u32; 4]>,
    data: *const c_char,
}

// SAFETY: Rust writes it only as the program starts.
unsafe impl Sync for Constant {}

impl Constant {
    pub(super) const fn new(text: &'static CStr) -> Self {
        unsafe extern "C" {
            #[link_name = "._OBJC_CLASS_NSConstantString"]
            static CLASS: u8;
        }
        let length = text.count_bytes() as u32;
        Self {
            isa: UnsafeCell::new(&raw const CLASS),
            encoding_and_sizes: UnsafeCell::new([0, length, length, 0]),
            data: text.as_ptr(),
        }
    }

    /// The very object, unless the program has brought a class of its own for literals.
    pub(super) fn get(&'static self) -> Id<NSString> {
        // SAFETY: it starts with an isa, and its text is a C string.
        let (object, text) = unsafe { (&*std::ptr::from_ref(self).cast::<AnyObject>(), CStr::from_ptr(self.data)) };
        let is_ours = std::ptr::eq(object.isa(), NSConstantString::class());
        let own = is_ours.then(|| object.downcast_ref::<NSString>()).flatten();
        own.map_or_else(|| NSString::from_str(&text.to_string_lossy()), NSString::retain)
    }
}

/// Makes each exported constant a literal as GCC lays one out. A Foundation has variables of the same names, and the
/// dynamic linker may have given it ours.
///
/// # Safety
/// `class` is that of GCC's literals, and no other thread is using a constant.
pub(crate) unsafe fn recast_constants(class: &'static Class) {
    unsafe extern "C" {
        static __start_objc_string_constants: [usize; 0];
        static __stop_objc_string_constants: [usize; 0];
    }
    let [start, end] = [&raw const __start_objc_string_constants, &raw const __stop_objc_string_constants];
    for address in (start.expose_provenance()..end.addr()).step_by(size_of::<Constant>()) {
        // SAFETY: the section holds only constants. GCC's form is an isa, the text and its length, which fit the cells.
        unsafe {
            let constant = &*std::ptr::with_exposed_provenance::<Constant>(address);
            let length = CStr::from_ptr(constant.data).count_bytes();
            constant.isa.get().write(std::ptr::from_ref(class).cast());
            constant.encoding_and_sizes.get().cast::<[usize; 2]>().write([constant.data.expose_provenance(), length]);
        }
    }
}

/// Exports `NSString *const` variables.
macro_rules! constant {
    ($($visibility:vis $name:ident = $text:literal;)*) => {$(
        #[unsafe(no_mangle)]
        #[allow(non_upper_case_globals)]
        $visibility static $name: &$crate::foundation::string::Constant = {
            #[unsafe(link_section = "objc_string_constants")]
            static STRING: $crate::foundation::string::Constant = $crate::foundation::string::Constant::new($text);
            &STRING
        };
    )*};
}

pub(super) use constant;

/// Keeps what `UTF8String` points at until the pool ends.
#[objc_class(thread_safe)]
struct NSCStringStorage {
    text: CString,
}

#[objc_category(CText)]
impl NSString {
    #[objc_method(UTF8String)]
    fn utf8(&self) -> *const c_char {
        if let Some(literal) = self.downcast_ref::<NSConstantString>().filter(|literal| literal.encoding != UTF_16) {
            return literal.units().as_ptr();
        }
        let storage = Id::new(NSCStringStorageIvars {
            text: self.with_str(|text| CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()),
        });
        let text = storage.text.as_ptr();
        lend(storage);
        text
    }

    /// Only UTF-8 is known; any other encoding cannot hold the string, which is answered with zero.
    #[objc_method]
    fn length_of_bytes_using_encoding(&self, encoding: c_int) -> usize {
        const UTF_8: c_int = 4;
        if encoding == UTF_8 { self.with_str(str::len) } else { 0 }
    }
}

/// Text that is not UTF-8 gives nil.
extern "C-unwind" fn from_utf8(_: &Class, _: CSel, text: Text) -> Object {
    let text = text
        .get()
        .unwrap_or_else(|| super::throw_invalid_argument("+[NSString stringWithUTF8String:]: the text is NULL"));
    lend(NSString::from_str(text.to_str().ok()?))
}

/// The `characterAtIndex:` of each class of strings. A message to reach one would come back here through a swizzler.
static ORIGINALS: OnceLock<[&Implementation; 3]> = OnceLock::new();

/// One of those as C expects it, with an exception in place of the panic.
extern "C-unwind" fn character_at_index<const CLASS: usize>(this: &NSString, _: CSel, index: usize) -> u16 {
    // An Objective-C subclass gets here only by asking its superclass, which has no characters.
    let length = if __abi::is_objc_class(this.class()) { 0 } else { this.length() };
    if index >= length {
        throw_named(NSRangeException, &format!("index {index} is out of range for a string of length {length}"));
    }
    ORIGINALS.wait()[CLASS].call(this, sel!(characterAtIndex:), (index,)).or_raise()
}

pub(crate) fn start() {
    let classes = [NSString::class(), NSConstantString::class(), Class::named("NSHeapString").or_raise()];
    let imps = [imp!(character_at_index::<0>, 3), imp!(character_at_index::<1>, 3), imp!(character_at_index::<2>, 3)];
    let original =
        |class: &Class| class.instance_method(sel!(characterAtIndex:)).expect("it is declared").implementation();
    ORIGINALS.get_or_init(|| classes.map(original));
    for (class, imp) in classes.into_iter().zip(imps) {
        substitute(class, sel!(characterAtIndex:), imp);
    }
    // This one retains nothing, so it works in a subclass's `dealloc`.
    substitute(NSString::class(), sel!(description), imp!(crate::roots::itself, 1));
    // SAFETY: it has its encoding.
    unsafe { define(NSString::class().isa(), sel!(stringWithUTF8String:), imp!(from_utf8, 3), c"@24@0:8r*16", true) };
    // SAFETY: every instance is a literal; and clang's short ones are instances of that class, which has no fields.
    unsafe {
        __abi::mark_instances_static(NSConstantString::class());
        let (tag, class) = __abi::short_strings();
        __abi::exchange_tag(tag, None, class);
    }
}
