//! Non-fragile ivars: sliding a class's ivars past whatever its superclass has turned out to hold.
//!
//! Bit-fields that share an offset go on sharing it. They get the whole size of their type, which is what a program
//! that reads an ivar by its encoding expects.

use std::alloc::Layout;

use objc_core::{__abi, Class};

use crate::reflection::IvarRecord;

/// Rewrites the ivars' offsets, and grows the instances. Fails if they would be too large.
///
/// The offsets start out relative to the padded size that the compiler assumed for the superclass, so the first may be
/// negative. `added` is how far the padded size of the class is beyond that.
///
/// # Safety
/// These are the ivars of `class`, which is unregistered and has no instances or subclasses.
pub(super) unsafe fn place_ivars(class: &Class, ivars: &[&IvarRecord], added: usize) -> Option<()> {
    let Some(first) = ivars.first() else { return Some(()) };
    let starts_with_isa = class.superclass().is_none() && first.is_isa();
    // SAFETY: the class is unregistered, and is grown to the layout that its ivars are placed in.
    unsafe {
        __abi::grow_instances(class, |inherited| {
            slide(ivars, if starts_with_isa { 0 } else { inherited.size() }, added)
        })
    }
}

/// Places the ivars after `inherited` bytes, and returns the layout of an instance.
///
/// # Safety
/// Their class is being loaded, and its instances will have that layout.
unsafe fn slide(ivars: &[&IvarRecord], inherited: usize, added: usize) -> Option<Layout> {
    let first = ivars.first()?;
    let align = ivars.iter().map(|ivar| ivar.align()).max().unwrap_or(1);
    // A bit-field's offset need not suit its type's alignment. But the padded end suits them all, and so must stay so.
    let padded_end = (inherited + added).saturating_add_signed(-first.offset()).next_multiple_of(align);
    let distance = padded_end as isize - added as isize;

    let (mut offsets, mut end) = (Vec::<usize>::new(), inherited);
    for (index, ivar) in ivars.iter().enumerate() {
        let slid = (ivar.offset() + distance) as usize;
        offsets.push(match index.checked_sub(1) {
            Some(previous) if ivars[previous].offset() == ivar.offset() && ivars[previous].size() > 0 => {
                offsets[previous]
            }
            // Only a bit-field's type reaches into the next ivar.
            _ if slid < end => end.next_multiple_of(ivar.align()),
            _ => slid,
        });
        end = end.max(offsets[index] + ivar.size());
    }
    i32::try_from(end).ok()?;
    for (ivar, offset) in ivars.iter().zip(offsets) {
        // SAFETY: the class is being loaded, and the layout that is returned covers the ivar.
        unsafe { ivar.set_offset(offset) };
    }
    Layout::from_size_align(end, align).ok()
}
