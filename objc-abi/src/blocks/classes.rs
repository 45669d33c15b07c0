//! The classes of blocks.

use std::alloc::Layout;
use std::ffi::c_void;
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use objc_core::__abi::{ClassSpace, Instances, allocate_sized, build_builtin_class, move_builtin_class};
use objc_core::prelude::*;

use super::copying::{_Block_copy, copy};
use super::literal::{Descriptor, Literal, ON_HEAP, RawBlock};
use crate::c::{MaybeClass, Object};
use crate::images::{are_in_one_image, symbol_size};
use crate::reflection::define;
use crate::send::imp;

// Objective-C blocks hold the addresses of these symbols as their classes.
#[unsafe(export_name = "_NSConcreteStackBlock")]
static mut STACK: ClassSpace = [0; _];
#[unsafe(export_name = "_NSConcreteGlobalBlock")]
static mut GLOBAL: ClassSpace = [0; _];
#[unsafe(export_name = "_NSConcreteMallocBlock")]
static mut HEAP: ClassSpace = [0; _];
/// `_NSBlock`, to which a Foundation adds its methods for all blocks.
static mut PARENT: ClassSpace = [0; _];

/// Builds the classes, which must happen before any block gets a message.
pub(crate) fn register_classes() {
    classes();
}

/// The classes of heap, stack and global blocks.
fn classes() -> [&'static Class; 3] {
    static CLASSES: OnceLock<[&Class; 3]> = OnceLock::new();

    *CLASSES.get_or_init(|| {
        // SAFETY: each place is used once, and each method has its encoding.
        unsafe {
            let parent = Some(build_builtin_class((&raw mut PARENT).cast(), "_NSBlock", None, Instances::Static));
            let classes @ [heap, stack, _] = [
                (&raw mut HEAP, "_NSConcreteMallocBlock", Instances::Sized(end)),
                (&raw mut STACK, "_NSConcreteStackBlock", Instances::Transient),
                (&raw mut GLOBAL, "_NSConcreteGlobalBlock", Instances::Static),
            ]
            .map(|(place, name, instances)| build_builtin_class(with_room(place).cast(), name, parent, instances));
            for class in classes {
                class.add_method(sel!("copyWithZone:"), copy_with_zone).expect("the class is new");
            }
            // A Foundation's `retain` and `release` for blocks call back into the runtime, which must not send them.
            define(heap, sel!(_ARCCompliantRetainRelease), imp!(nothing, 1), c"v16@0:8", true);
            // As in GNUstep, retaining a block takes it off the stack.
            define(stack, sel!(retain), imp!(_Block_copy, 1), c"@16@0:8", true);
            define(stack, sel!(release), imp!(nothing, 1), c"Vv16@0:8", true);
            classes
        }
    })
}

/// The symbol, unless the dynamic linker has chosen a smaller variable of its name, as Debian's gnustep-base has.
/// Blocks are then that library's own, and no objects.
fn with_room(symbol: *mut ClassSpace) -> *mut ClassSpace {
    let is_ours = are_in_one_image((&raw const PARENT).addr(), symbol.addr());
    let is_too_small = || symbol_size(symbol.addr()).is_some_and(|size| size < size_of::<ClassSpace>());
    if !is_ours && is_too_small() { Box::into_raw(Box::new([0; _])) } else { symbol }
}

extern "C-unwind" fn nothing(_: Object) {}

/// Only the first call has an effect.
///
/// # Safety
/// The methods of `superclass` read no ivar of a block, and no other thread is using blocks.
#[unsafe(no_mangle)]
unsafe extern "C" fn objc_create_block_classes_as_subclasses_of(superclass: MaybeClass) -> bool {
    static HAS_MOVED: AtomicBool = AtomicBool::new(false);
    let Some((parent, superclass)) = classes()[0].superclass().zip(superclass) else { return false };
    // Relaxed: the flag publishes nothing.
    // SAFETY: a block needs no ivar of the superclass, and no other thread is using one.
    !HAS_MOVED.swap(true, Ordering::Relaxed) && unsafe { move_builtin_class(parent, superclass) }
}

/// Safe code can move a method to another class, so this one checks its receiver.
fn copy_with_zone(this: &AnyObject, _zone: *mut c_void) -> Id<AnyObject> {
    copy(as_block(this).expect("the receiver is not a block"))
}

pub(super) fn as_block(object: &AnyObject) -> Option<RawBlock> {
    // SAFETY: only blocks have these classes.
    classes().into_iter().any(|class| object.is_kind_of(class)).then(|| unsafe { RawBlock::of(object) })
}

/// A heap block with a count of one, whose captures are still to be written.
///
/// # Safety
/// The other arguments describe a block whose size is that of `layout`.
pub(super) unsafe fn allocate(
    layout: Layout,
    flags: u32,
    invoke: *const c_void,
    descriptor: *const Descriptor,
) -> RawBlock {
    let [class, ..] = classes();
    let (isa, align) = (ptr::from_ref(class).cast(), layout.align() as u32);
    // SAFETY: `end` finds the same layout again, and nobody has seen the object yet.
    unsafe {
        let block = RawBlock::of(allocate_sized(class, layout).as_ref());
        block.as_ptr().write(Literal { isa, flags: flags | ON_HEAP, align, invoke, descriptor });
        block
    }
}

/// # Safety
/// The object is a heap block whose last reference is gone.
unsafe fn end(object: &AnyObject) -> Layout {
    // SAFETY: the object is a heap block that nothing else uses; `allocate` took the size and alignment from a layout.
    unsafe {
        let block = RawBlock::of(object);
        if let Some(dispose) = block.helpers().dispose {
            dispose(block.as_ptr());
        }
        Layout::from_size_align_unchecked(block.size(), (*block.as_ptr()).align as usize)
    }
}
