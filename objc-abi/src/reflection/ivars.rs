//! Instance variables.

use std::alloc::Layout;
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;
use std::sync::Mutex;

use objc_core::__abi::{self, Flags};
use objc_core::{AnyObject, Class};

use crate::arc::{WeakSlot, retain, store_strong};
use crate::c::{Count, MaybeClass, Object, Text, copy_list, intern, lock};

/// What C knows as `Ivar`, in the form that clang emits.
#[repr(C)]
pub(crate) struct IvarRecord {
    pub(super) name: Text,
    types: Text,
    /// The variable that compiled code reads at each access.
    offset: &'static Cell<i32>,
    size: u32,
    /// The ownership in bits 0 and 1, and the logarithm of the alignment from bit 3.
    flags: u32,
}

// SAFETY: the offset is written only while the class is loaded.
unsafe impl Sync for IvarRecord {}

type MaybeIvar = Option<&'static IvarRecord>;

#[derive(Clone, Copy, PartialEq)]
enum Ownership {
    Unknown,
    Strong,
    Weak,
    Unretained,
}

impl IvarRecord {
    fn new(name: &str, types: &str, offset: usize, layout: Layout) -> &'static Self {
        let (name, types, offset) =
            (intern(name).into(), intern(types).into(), Box::leak(Box::new(Cell::new(offset as i32))));
        Box::leak(Box::new(Self {
            name,
            types,
            offset,
            size: layout.size() as u32,
            flags: layout.align().ilog2() << 3,
        }))
    }

    #[cfg(feature = "foundation")]
    pub(crate) fn name(&self) -> &'static [u8] {
        self.name.get().unwrap_or_default().to_bytes()
    }

    pub(crate) fn offset(&self) -> isize {
        self.offset.get() as isize
    }

    /// # Safety
    /// The class is being loaded, and its instances will have the ivar there.
    pub(crate) unsafe fn set_offset(&self, offset: usize) {
        self.offset.set(offset as i32);
    }

    pub(crate) fn size(&self) -> usize {
        self.size as usize
    }

    pub(crate) fn align(&self) -> usize {
        1 << (self.flags >> 3 & 0x3F)
    }

    pub(crate) fn types(&self) -> &'static [u8] {
        self.types.get().unwrap_or_default().to_bytes()
    }

    /// Whether a root class's first ivar stands for the isa, rather than following it.
    pub(crate) fn is_isa(&self) -> bool {
        self.types().starts_with(b"#") || self.name.get() == Some(c"isa")
    }

    fn ownership(&self) -> Ownership {
        [Ownership::Unknown, Ownership::Strong, Ownership::Weak, Ownership::Unretained][self.flags as usize & 3]
    }

    fn is_aggregate(&self) -> bool {
        matches!(self.types().first(), Some(b'{' | b'(' | b'['))
    }

    pub(crate) fn address(&self, object: &AnyObject) -> *mut u8 {
        object.as_ptr().wrapping_byte_offset(self.offset()).cast()
    }

    /// The value as a word, which for a narrower ivar is its bytes.
    ///
    /// # Safety
    /// The object has this ivar.
    pub(crate) unsafe fn get(&self, object: &AnyObject) -> Object {
        let mut word: Object = None;
        // SAFETY: the caller's promise; any word is an `Object`.
        unsafe {
            if self.ownership() == Ownership::Weak {
                return (*self.address(object).cast::<WeakSlot>()).load();
            }
            self.address(object).copy_to((&raw mut word).cast(), self.size().min(size_of::<Object>()));
        }
        word
    }

    /// # Safety
    /// The object has this ivar, and the value suits it.
    pub(crate) unsafe fn set(&self, object: &AnyObject, value: Object, is_strong_by_default: bool) {
        let address = self.address(object);
        // SAFETY: the caller's promise.
        unsafe {
            match self.ownership() {
                Ownership::Weak => _ = (*address.cast::<WeakSlot>()).store(value),
                Ownership::Strong => _ = store_strong(address.cast(), value),
                Ownership::Unknown if is_strong_by_default && self.types().starts_with(b"@") => {
                    _ = store_strong(address.cast(), value)
                }
                _ => address.copy_from((&raw const value).cast(), self.size().min(size_of::<Object>())),
            }
        }
    }

    /// # Safety
    /// Both objects have this ivar, and it is still zero in `to`.
    pub(super) unsafe fn copy(&self, from: &AnyObject, to: &AnyObject) {
        // SAFETY: the caller's promise.
        unsafe {
            match self.ownership() {
                _ if self.offset() == 0 => {}
                Ownership::Weak => self.set(to, self.get(from), false),
                Ownership::Strong => *self.address(to).cast() = retain(self.get(from)),
                _ => self.address(to).copy_from_nonoverlapping(self.address(from), self.size()),
            }
        }
    }
}

/// A class's own ivars; `None` until those of a Rust class have been asked for.
#[derive(Default)]
struct Ivars(Mutex<Option<Vec<&'static IvarRecord>>>);

pub(crate) fn set_ivars(class: &Class, ivars: Vec<&'static IvarRecord>) {
    if !ivars.is_empty() {
        *lock(&__abi::attachment::<Ivars>(class).0) = Some(ivars);
    }
}

pub(super) fn add_ivar(class: &Class, name: Text, types: Text, offset: usize, layout: Layout) {
    let ivar = IvarRecord::new(&name.to_str().unwrap_or_default(), &types.to_str().unwrap_or_default(), offset, layout);
    lock(&__abi::attachment::<Ivars>(class).0).get_or_insert_default().push(ivar);
}

pub(super) fn own_ivars(class: &Class) -> Vec<&'static IvarRecord> {
    let of_rust = || {
        let layout = |size| Layout::from_size_align(size, 1).expect("it is the size of a type");
        class
            .ivars()
            .iter()
            .map(|ivar| IvarRecord::new(ivar.name(), ivar.type_encoding(), ivar.offset(), layout(ivar.size())))
            .collect()
    };
    lock(&__abi::attachment::<Ivars>(class).0).get_or_insert_with(of_rust).clone()
}

fn levels(class: &'static Class) -> impl Iterator<Item = &'static Class> {
    std::iter::successors(Some(class), |class| class.superclass())
        .take_while(move |level| level.is_metaclass() == class.is_metaclass())
}

/// The compiled ivars, own and inherited, the nearest class's first.
pub(crate) fn all_ivars(class: &'static Class) -> impl Iterator<Item = &'static IvarRecord> {
    levels(class).filter(|level| __abi::has_flag(level, Flags::OBJC)).flat_map(own_ivars)
}

#[unsafe(no_mangle)]
extern "C" fn class_getInstanceVariable(class: MaybeClass, name: Text) -> MaybeIvar {
    let name = name.get()?;
    levels(class?).flat_map(own_ivars).find(|ivar| ivar.name.get() == Some(name))
}

#[unsafe(no_mangle)]
extern "C" fn class_getClassVariable(class: MaybeClass, name: Text) -> MaybeIvar {
    class_getInstanceVariable(Some(class?.isa()), name)
}

#[unsafe(no_mangle)]
extern "C" fn class_copyIvarList(class: MaybeClass, count: Count<'_>) -> *mut &'static IvarRecord {
    copy_list(&class.map(own_ivars).unwrap_or_default(), count)
}

#[unsafe(no_mangle)]
extern "C" fn ivar_getName(ivar: MaybeIvar) -> Text {
    ivar.map_or(Text::NULL, |ivar| ivar.name)
}

#[unsafe(no_mangle)]
extern "C" fn ivar_getTypeEncoding(ivar: MaybeIvar) -> Text {
    ivar.map_or(Text::NULL, |ivar| ivar.types)
}

#[unsafe(no_mangle)]
extern "C" fn ivar_getOffset(ivar: MaybeIvar) -> isize {
    ivar.map_or(0, IvarRecord::offset)
}

fn with_memory(object: Object) -> Object {
    object.filter(|object| !object.is_tagged_pointer())
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn object_getIvar(object: Object, ivar: MaybeIvar) -> Object {
    // SAFETY: the caller answers for the ivar.
    unsafe { ivar?.get(with_memory(object)?) }
}

/// An aggregate, which a word cannot stand for, is given by its address.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn object_getInstanceVariable(
    object: Object,
    name: Text,
    out: Option<&mut *mut c_void>,
) -> MaybeIvar {
    let found =
        with_memory(object).and_then(|object| Some((object, class_getInstanceVariable(Some(object.isa()), name)?)));
    if let Some(out) = out {
        *out = match found {
            Some((object, ivar)) if ivar.is_aggregate() => ivar.address(object).cast(),
            // SAFETY: it is this object's ivar.
            Some((object, ivar)) => unsafe { ivar.get(object) }.map_or(ptr::null_mut(), |value| value.as_ptr().cast()),
            None => ptr::null_mut(),
        };
    }
    found.map(|(_, ivar)| ivar)
}

macro_rules! setters {
    ($by_ivar:ident, $by_name:ident, $is_strong_by_default:literal) => {
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn $by_ivar(object: Object, ivar: MaybeIvar, value: Object) {
            let Some((object, ivar)) = with_memory(object).zip(ivar) else { return };
            // SAFETY: the caller answers for the ivar and the value.
            unsafe { ivar.set(object, value, $is_strong_by_default) }
        }

        /// An aggregate is given by its address.
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn $by_name(object: Object, name: Text, value: Object) -> MaybeIvar {
            let object = with_memory(object)?;
            let ivar = class_getInstanceVariable(Some(object.isa()), name)?;
            // SAFETY: it is this object's ivar, and the caller answers for the value.
            unsafe {
                match value.filter(|_| ivar.is_aggregate()) {
                    Some(bytes) => ivar.address(object).copy_from(bytes.as_ptr().cast(), ivar.size()),
                    None => ivar.set(object, value, $is_strong_by_default),
                }
            }
            Some(ivar)
        }
    };
}

setters!(object_setIvar, object_setInstanceVariable, false);
setters!(object_setIvarWithStrongDefault, object_setInstanceVariableWithStrongDefault, true);
