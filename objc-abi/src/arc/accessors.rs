//! What a synthesised accessor calls when a load or store will not do.

use std::ffi::c_void;

use objc_core::AnyObject;

use objc_core::__abi::counts_by_message;

use super::stripes::{Exclusive, Stripe, Stripes};
use super::{autorelease, copy, release, retain};
use crate::c::{CSel, Object};

/// Each guards its ivars, and the list of their values that getters are retaining.
pub(super) static OBJECT_LOCKS: Stripes<Vec<Loan>> = Stripes([const { Stripe::new(Vec::new()) }; _]);
pub(super) static STRUCT_LOCKS: Stripes = Stripes([const { Stripe::new(()) }; _]);

/// An object with a `retain` of its own is sent that outside the lock. Meanwhile a setter leaves its release to the
/// getter.
pub(super) struct Loan {
    object: usize,
    getters: usize,
    releases: usize,
}

struct Borrower(*mut Object, &'static AnyObject);

impl Drop for Borrower {
    fn drop(&mut self) {
        let Self(ivar, object) = *self;
        let mut loans = OBJECT_LOCKS.lock(ivar);
        let index = loans.iter().position(|loan| loan.object == object.as_ptr().addr()).expect("it is on loan");
        loans[index].getters -= 1;
        let releases = if loans[index].getters == 0 { loans.swap_remove(index).releases } else { 0 };
        drop(loans);
        for _ in 0..releases {
            // SAFETY: a setter has left this reference to us.
            unsafe { release(Some(object)) };
        }
    }
}

fn loan_of<'a>(loans: &'a mut [Loan], object: &AnyObject) -> Option<&'a mut Loan> {
    loans.iter_mut().find(|loan| loan.object == object.as_ptr().addr())
}

fn ivar(object: &AnyObject, offset: isize) -> *mut Object {
    object.as_ptr().wrapping_byte_offset(offset).cast()
}

/// # Safety
/// The object is nil, or has a strong ivar at `offset`.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objc_getProperty(object: Object, _: CSel, offset: isize, is_atomic: u8) -> Object {
    let ivar = ivar(object?, offset);
    // SAFETY: the object has a strong ivar there.
    let read = || unsafe { *ivar };
    if is_atomic == 0 {
        return read();
    }
    let mut loans = OBJECT_LOCKS.lock(ivar);
    let value = read()?;
    if !counts_by_message(value) {
        let value = retain(Some(value));
        drop(loans);
        return autorelease(value);
    }
    match loan_of(&mut loans, value) {
        Some(loan) => loan.getters += 1,
        None => loans.push(Loan { object: value.as_ptr().addr(), getters: 1, releases: 0 }),
    }
    drop(loans);
    let _borrower = Borrower(ivar, value);
    autorelease(retain(Some(value)))
}

/// # Safety
/// The object has a strong ivar at `offset`.
#[inline]
unsafe fn set(object: Object, offset: isize, value: Object, is_atomic: bool, copies: bool) {
    let Some(ivar) = object.map(|object| ivar(object, offset)) else { return };
    let value = if copies { copy(value) } else { retain(value) };
    let mut loans = is_atomic.then(|| OBJECT_LOCKS.lock(ivar));
    // SAFETY: the object has a strong ivar at this offset; the ivar owned its old value.
    unsafe {
        let old = ivar.replace(value);
        if let Some(loan) = loans.as_mut().zip(old).and_then(|(loans, old)| loan_of(loans, old)) {
            return loan.releases += 1;
        }
        drop(loans);
        release(old);
    }
}

/// # Safety
/// The object is nil, or has a strong ivar at `offset`.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objc_setProperty(
    object: Object,
    _: CSel,
    offset: isize,
    value: Object,
    is_atomic: u8,
    copies: u8,
) {
    // SAFETY: clang passes the offset of the property's strong ivar.
    unsafe { set(object, offset, value, is_atomic != 0, copies != 0) }
}

macro_rules! setters {
    ($($name:ident: $is_atomic:literal, $copies:literal;)*) => {$(
        /// # Safety
        /// The object is nil, or has a strong ivar at `offset`.
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn $name(object: Object, _: CSel, value: Object, offset: isize) {
            // SAFETY: clang passes the offset of the property's strong ivar.
            unsafe { set(object, offset, value, $is_atomic, $copies) }
        }
    )*};
}

setters! {
    objc_setProperty_atomic: true, false;
    objc_setProperty_atomic_copy: true, true;
    objc_setProperty_nonatomic: false, false;
    objc_setProperty_nonatomic_copy: false, true;
}

/// Either side may be the ivar, so both are locked, in a fixed order.
///
/// # Safety
/// Both pointers lead to `size` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn objc_copyStruct(to: *mut u8, from: *const u8, size: usize, is_atomic: u8) {
    let mut sides = vec![to.cast_const(), from];
    sides.sort_by_key(|side| STRUCT_LOCKS.index(*side));
    sides.dedup_by_key(|side| STRUCT_LOCKS.index(*side));
    let _locks: Vec<_> = sides.into_iter().filter(|_| is_atomic != 0).map(|side| STRUCT_LOCKS.lock(side)).collect();
    // SAFETY: clang passes two structs of this size.
    unsafe { to.copy_from(from, size) }
}

/// The older name of `objc_copyStruct`.
///
/// # Safety
/// Both pointers lead to `size` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn objc_copyPropertyStruct(to: *mut u8, from: *const u8, size: usize, is_atomic: u8) {
    // SAFETY: clang passes two structs of this size.
    unsafe { objc_copyStruct(to, from, size, is_atomic) }
}

type CopyValue = extern "C-unwind" fn(*mut c_void, *const c_void);

macro_rules! value_accessors {
    ($of_struct:ident, $of_cpp_object:ident, |$to:ident, $from:ident| $ivar:ident) => {
        /// # Safety
        /// Both pointers lead to `size` bytes.
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $of_struct($to: *mut u8, $from: *const u8, size: usize, is_atomic: u8) {
            let _lock = (is_atomic != 0).then(|| STRUCT_LOCKS.lock($ivar));
            // SAFETY: clang passes two structs of this size.
            unsafe { $to.copy_from($from, size) }
        }

        #[unsafe(no_mangle)]
        extern "C-unwind" fn $of_cpp_object($to: *mut c_void, $from: *const c_void, copy: CopyValue) {
            let _lock = Exclusive::lock($ivar.addr());
            copy($to, $from);
        }
    };
}

value_accessors!(objc_getPropertyStruct, objc_getCppObjectAtomic, |to, from| from);
value_accessors!(objc_setPropertyStruct, objc_setCppObjectAtomic, |to, from| to);
