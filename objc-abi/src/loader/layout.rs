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
pub(super) unsafe fn place_ivars(class: &Class, ivars: &[&IvarRecord], added: usize) -> bool {
    let Some(first) = ivars.first() else { return true };
    let inherited =
        if class.superclass().is_none() && first.is_isa() { 0 } else { __abi::instance_layout(class).size() };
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
    let Some(layout) = Layout::from_size_align(end, align).ok().filter(|_| i32::try_from(end).is_ok()) else {
        return false;
    };
    // SAFETY: the caller's promise.
    unsafe {
        ivars.iter().zip(offsets).for_each(|(ivar, offset)| ivar.set_offset(offset));
        __abi::grow_instances(class, layout)
    }
}
