//! Instance variables.

use std::alloc::Layout;
use std::ffi::{CStr, c_void};
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering};

use objc_core::__abi;
use objc_core::__abi::{Mutex, MutexGuard};
use objc_core::{AnyObject, Class};

use super::members::Members;
use crate::arc::{WeakSlot, retain, store_strong};
use crate::c::{Count, MaybeClass, Object, Text, copy_list};
use crate::names::{self, intern};

/// What C knows as `Ivar`, in the form that clang emits.
#[repr(C)]
pub(crate) struct IvarRecord {
    name: Text<'static>,
    types: Text<'static>,
    /// The variable that Objective-C code reads at each access. It changes only while the class is being loaded.
    offset: &'static AtomicI32,
    size: u32,
    /// The ownership in bits 0 and 1, and the logarithm of the alignment from bit 3.
    flags: u32,
}

type MaybeIvar = Option<&'static IvarRecord>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ownership {
    Unknown,
    Strong,
    Weak,
    Unretained,
}

impl IvarRecord {
    fn new(name: &str, types: &str, offset: usize, layout: Layout) -> &'static Self {
        Box::leak(Box::new(Self {
            name: intern(name).into(),
            types: intern(types).into(),
            offset: Box::leak(Box::new(AtomicI32::new(offset as i32))),
            size: layout.size() as u32,
            flags: layout.align().ilog2() << 3,
        }))
    }

    pub(crate) fn name(&self) -> &'static [u8] {
        self.name.get().unwrap_or_default().to_bytes()
    }

    pub(crate) fn offset(&self) -> isize {
        // Relaxed: the runtime lock, taken to register the class, orders the last store before any other thread loads.
        self.offset.load(Ordering::Relaxed) as isize
    }

    /// # Safety
    /// The class is being loaded, and its instances will have the ivar there.
    pub(crate) unsafe fn set_offset(&self, offset: usize) {
        // Relaxed: no other thread knows the class yet.
        self.offset.store(offset as i32, Ordering::Relaxed);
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
        self.types().starts_with(b"#") || self.name() == b"isa"
    }

    pub(super) fn ownership(&self) -> Ownership {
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
    /// The object has this ivar, and no other thread is writing it. Unless it holds an object, the result is only
    /// passed on to C.
    pub(crate) unsafe fn get(&self, object: &AnyObject) -> Object {
        let mut word: Object = None;
        // SAFETY: the address is that of the ivar, which is a weak slot if its record says so. No more is read than the
        // ivar has, and no more is written than a word.
        unsafe {
            if self.ownership() == Ownership::Weak {
                return (*self.address(object).cast::<WeakSlot>()).load();
            }
            self.address(object).copy_to((&raw mut word).cast(), self.size().min(size_of::<Object>()));
        }
        word
    }

    /// Stores `value` as the ivar's ownership asks. An object ivar of unknown ownership is strong if
    /// `is_strong_by_default`.
    ///
    /// # Safety
    /// The object has this ivar, no other thread is using it, and the value suits its type.
    pub(crate) unsafe fn set(&self, object: &AnyObject, value: Object, is_strong_by_default: bool) {
        let address = self.address(object);
        // SAFETY: the address is that of the ivar, which holds what its record says. No more is written than it has.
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

    /// Copies the ivar as its ownership asks, unless it is the isa.
    ///
    /// # Safety
    /// Both objects have this ivar, no other thread is writing it in `from`, and it is still zero in `to`.
    pub(super) unsafe fn copy(&self, from: &AnyObject, to: &AnyObject) {
        // SAFETY: both addresses are those of the ivar, and `to` holds no reference there to be released.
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

/// A class's own ivars, by name.
type IvarList = Members<&'static [u8], &'static IvarRecord>;

#[derive(Default)]
struct Attached {
    list: OnceLock<Mutex<IvarList>>,
    /// What GCC emitted, and the size of an instance. Few classes are ever asked for the records.
    emitted: OnceLock<(&'static [GccIvar], usize)>,
}

/// An ivar in the form that GCC emits.
#[repr(C)]
pub(crate) struct GccIvar {
    name: Text<'static>,
    types: Text<'static>,
    offset: AtomicI32,
}

impl GccIvar {
    pub(crate) fn is_named(&self, name: &CStr) -> bool {
        self.name.get() == Some(name)
    }

    pub(crate) fn offset(&self) -> usize {
        // Relaxed: it never changes.
        self.offset.load(Ordering::Relaxed) as usize
    }

    /// A bit-field's type may reach past the end of the instance, so it is cut off there.
    fn record(&'static self, instance_size: usize) -> &'static IvarRecord {
        let layout = super::encodings::layout(self.types);
        let size = layout.size().min(instance_size.saturating_sub(self.offset())) as u32;
        let (name, types, flags) = (self.name, self.types, layout.align().ilog2() << 3);
        Box::leak(Box::new(IvarRecord { name, types, offset: &self.offset, size, flags }))
    }
}

/// Notes the ivars of a class that is being loaded.
pub(crate) fn set_gcc_ivars(class: &Class, ivars: &'static [GccIvar], instance_size: usize) {
    if !ivars.is_empty() {
        __abi::attachment::<Attached>(class).emitted.get_or_init(|| (ivars, instance_size));
    }
}

fn isa_ivar() -> &'static IvarRecord {
    IvarRecord::new("isa", "#", 0, Layout::new::<&Class>())
}

/// Records the one ivar of a root class that this library defines.
pub(crate) fn set_isa_ivar(class: &Class) {
    set_ivars(class, vec![isa_ivar()]);
}

fn by_name(ivars: impl IntoIterator<Item = &'static IvarRecord>) -> IvarList {
    ivars.into_iter().map(|ivar| (ivar.name(), ivar)).collect()
}

/// Records the ivars of a class that is being loaded.
pub(crate) fn set_ivars(class: &Class, ivars: Vec<&'static IvarRecord>) {
    if !ivars.is_empty() {
        *lock_ivars(class) = by_name(ivars);
    }
}

/// A root class from Rust has no field for its isa, but its header declares one.
fn has_implicit_isa(class: &Class) -> bool {
    class.superclass().is_none() && !__abi::is_objc_class(class)
}

/// Locks the class's own ivars. Those of a Rust class, and of one from GCC, get their records on first use.
fn lock_ivars(class: &Class) -> MutexGuard<'_, IvarList> {
    let of_rust = || {
        let isa = has_implicit_isa(class).then(isa_ivar);
        let fields = class.ivars();
        let fields = fields.iter().map(|ivar| {
            let layout = Layout::from_size_align(ivar.size(), 1).expect("it is the size of a type");
            IvarRecord::new(ivar.name(), ivar.type_encoding(), ivar.offset(), layout)
        });
        Mutex::new(by_name(isa.into_iter().chain(fields)))
    };
    let attached = __abi::attachment::<Attached>(class);
    let of_gcc = |(ivars, size): &(&'static [GccIvar], usize)| by_name(ivars.iter().map(|ivar| ivar.record(*size)));
    attached.list.get_or_init(|| attached.emitted.get().map(of_gcc).map_or_else(of_rust, Mutex::new)).lock()
}

/// [`lock_ivars`] for a query, which attaches nothing to a class that has no ivars.
fn lock_any_ivars(class: &Class) -> Option<MutexGuard<'_, IvarList>> {
    let has_any =
        __abi::existing_attachment::<Attached>(class).is_some() || has_implicit_isa(class) || !class.ivars().is_empty();
    has_any.then(|| lock_ivars(class))
}

pub(super) fn own_ivars(class: &Class) -> Vec<&'static IvarRecord> {
    lock_any_ivars(class).map(|ivars| ivars.values().collect()).unwrap_or_default()
}

/// Adds an ivar after the others, unless its name is taken or instances would be too large.
///
/// # Safety
/// The class is unregistered, and so has no instances or subclasses.
pub(crate) unsafe fn add_ivar(class: &Class, name: &CStr, types: &CStr, layout: Layout) -> Option<()> {
    // Held throughout, so that two threads cannot take one name or one offset.
    let mut ivars = lock_ivars(class);
    if !name.is_empty() && ivars.find(name.to_bytes()).is_some() {
        return None;
    }
    let mut offset = 0;
    let place = |inherited: Layout| {
        let instance;
        (instance, offset) = inherited.extend(layout).ok()?;
        i32::try_from(instance.size()).is_ok().then_some(instance)
    };
    // SAFETY: the class is unregistered.
    unsafe { __abi::grow_instances(class, place) }?;
    let ivar = IvarRecord::new(&names::from_c(name), &names::from_c(types), offset, layout);
    ivars.push(ivar.name(), ivar);
    Some(())
}

/// Gives `to`, which was made at run time, records of the ivars that `from` has of its own.
pub(super) fn copy_ivars(from: &Class, to: &Class) {
    let copy = |ivar: &IvarRecord| {
        let offset = Box::leak(Box::new(AtomicI32::new(ivar.offset() as i32)));
        &*Box::leak(Box::new(IvarRecord { offset, ..*ivar }))
    };
    set_ivars(to, own_ivars(from).into_iter().map(copy).collect());
}

/// Frees the records of a class that has been disposed of.
///
/// # Safety
/// The class was made at run time, and no `Ivar` of its own is used again.
pub(super) unsafe fn free_ivars(class: &Class) {
    let Some(attached) = __abi::existing_attachment::<Attached>(class).and_then(|attached| attached.list.get()) else {
        return;
    };
    for ivar in std::mem::take(&mut *attached.lock()).values() {
        // SAFETY: a class made at run time has only records for which these two boxes were leaked. The
        // record has left the list, so this is its last use.
        unsafe {
            drop(Box::from_raw(ptr::from_ref(ivar.offset).cast_mut()));
            drop(Box::from_raw(ptr::from_ref(ivar).cast_mut()));
        }
    }
}

/// The class and its superclasses. A metaclass stops short of the root class, whose ivars are those of instances.
fn with_superclasses(class: &'static Class) -> impl Iterator<Item = &'static Class> {
    std::iter::successors(Some(class), |class| class.superclass())
        .take_while(move |above| above.is_metaclass() == class.is_metaclass())
}

/// The ivars that Objective-C has declared, own and inherited, the nearest class's first.
pub(crate) fn all_ivars(class: &'static Class) -> impl Iterator<Item = &'static IvarRecord> {
    with_superclasses(class).filter(|class| __abi::is_objc_class(class)).flat_map(own_ivars)
}

#[unsafe(no_mangle)]
extern "C" fn class_getInstanceVariable(class: MaybeClass, name: Text) -> MaybeIvar {
    let name = name.get()?.to_bytes();
    // An external Foundation's keys write whatever ivar they find, which a Rust field would not survive.
    let may_search = |class: &&Class| __abi::is_objc_class(class) || !crate::upcalls::has_external_root();
    with_superclasses(class?).filter(may_search).find_map(|class| lock_any_ivars(class)?.find(name))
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
extern "C" fn ivar_getName(ivar: MaybeIvar) -> Text<'static> {
    ivar.map_or(Text::NULL, |ivar| ivar.name)
}

#[unsafe(no_mangle)]
extern "C" fn ivar_getTypeEncoding(ivar: MaybeIvar) -> Text<'static> {
    ivar.map_or(Text::NULL, |ivar| ivar.types)
}

#[unsafe(no_mangle)]
extern "C" fn ivar_getOffset(ivar: MaybeIvar) -> isize {
    ivar.map_or(0, IvarRecord::offset)
}

/// Leaves out a tagged pointer, which has no ivars to read.
fn with_memory(object: Object) -> Object {
    object.filter(|object| !object.is_tagged_pointer())
}

/// # Safety
/// The object has the ivar, and no other thread is writing it.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn object_getIvar(object: Object, ivar: MaybeIvar) -> Object {
    // SAFETY: the object has the ivar, nothing is writing it, and the result goes to C.
    unsafe { ivar?.get(with_memory(object)?) }
}

/// An aggregate, which a word cannot stand for, is given by its address.
///
/// # Safety
/// No other thread is writing the ivar.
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
            // SAFETY: the ivar was found in the object's class, nothing is writing it, and the result goes to C.
            Some((object, ivar)) => unsafe { ivar.get(object) }.map_or(ptr::null_mut(), |value| value.as_ptr().cast()),
            None => ptr::null_mut(),
        };
    }
    found.map(|(_, ivar)| ivar)
}

macro_rules! setters {
    ($by_ivar:ident, $by_name:ident, $is_strong_by_default:literal) => {
        /// # Safety
        /// The object has the ivar, no other thread is using it, and the value suits its type.
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn $by_ivar(object: Object, ivar: MaybeIvar, value: Object) {
            let Some((object, ivar)) = with_memory(object).zip(ivar) else { return };
            // SAFETY: the object has the ivar, which is not in use, and the value suits it.
            unsafe { ivar.set(object, value, $is_strong_by_default) }
        }

        /// # Safety
        /// No other thread is using the ivar. The value suits its type or, for an aggregate, points at one.
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn $by_name(object: Object, name: Text, value: Object) -> MaybeIvar {
            let object = with_memory(object)?;
            let ivar = class_getInstanceVariable(Some(object.isa()), name)?;
            // SAFETY: the ivar was found in the object's class and is not in use. The value suits it, or points at as
            // many bytes as it has.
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
