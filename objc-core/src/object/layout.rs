//! What an instance holds: its declared fields, then the ivars of Objective-C classes and of those made at run time.

use std::alloc::Layout;
use std::any::TypeId;
use std::iter;
use std::ops::Range;

use super::count::Header;
use super::destruction::{Destructor, destroy_any};
use super::{AnyObject, DefaultBuilder, RUNTIME_MARK, StaticClass};

/// Classes share a layout exactly when their instances have the same fields and the same Rust type.
pub(crate) struct InstanceLayout {
    /// The size, unpadded, and the alignment of the object from its `isa` on.
    object: Layout,
    /// The object with its header, and the distance from the start of that to the `isa`.
    pub(crate) allocation: (Layout, usize),
    /// The nearest declared class. A root made at run time has none.
    pub(super) declared: Option<&'static StaticClass>,
    /// Which copy of the runtime made it.
    pub(super) runtime: &'static [u8; 32],
    pub(super) default_builder: Option<DefaultBuilder>,
    pub(crate) destroy: Destructor,
    pub(crate) own_ivars: Vec<IvarRecord>,
    /// The layout that `own_ivars` extend.
    pub(crate) base: Option<&'static InstanceLayout>,
    /// The bytes of Objective-C ivars, which start as zero.
    pub(super) objc_ivars: &'static [Range<usize>],
    /// There is no Rust field or ivar to build or drop.
    pub(crate) is_only_objc: bool,
    /// Ends an instance that has a size of its own, and returns its layout.
    pub(crate) end_sized: Option<unsafe fn(&AnyObject) -> Layout>,
}

pub(crate) struct IvarRecord {
    pub(crate) name: Box<str>,
    pub(crate) offset: usize,
    pub(crate) storage: Box<dyn IvarStorage>,
}

/// How to make and drop one run-time ivar.
///
/// # Safety
/// `id`, `layout`, `build` and `drop_in_place` are all about one type.
pub(crate) unsafe trait IvarStorage: Send + Sync {
    fn id(&self) -> TypeId;
    fn rust_type(&self) -> String;
    fn layout(&self) -> Layout;
    /// # Safety
    /// `place` is writable and fits `layout`.
    unsafe fn build(&self, place: *mut u8);
    /// # Safety
    /// `place` holds a built value, which is not used again.
    unsafe fn drop_in_place(&self, place: *mut u8);
}

/// The `isa` is there even where the Rust type has no size. Such a type may still be aligned.
pub(crate) const fn with_isa(object: Layout) -> Layout {
    let size = if object.size() == 0 { size_of::<usize>() } else { object.size() };
    let align = if object.align() < align_of::<usize>() { align_of::<usize>() } else { object.align() };
    let Ok(layout) = Layout::from_size_align(size, align) else { panic!("the compiler limits the size of a type") };
    layout
}

/// The layout of an object with its header in front, and the offset of the object.
pub(crate) const fn with_header(object: Layout) -> Option<(Layout, usize)> {
    // C expects whole words.
    let (size, align) = (with_isa(object).size().next_multiple_of(size_of::<usize>()), with_isa(object).align());
    let offset = size_of::<Header>().next_multiple_of(align);
    match Layout::from_size_align(offset + size, align) {
        Ok(layout) => Some((layout, offset)),
        Err(_) => None,
    }
}

impl InstanceLayout {
    /// The layout of a root class made at run time, or of a declared class.
    pub(crate) fn new(declared: Option<&'static StaticClass>) -> Self {
        let declaration = declared.map(|class| &class.declaration);
        let object = with_isa(declaration.map_or(Layout::new::<()>(), |declaration| declaration.layout));
        Self {
            object,
            allocation: with_header(object).expect("the compiler limits the size of a type"),
            declared,
            runtime: &RUNTIME_MARK,
            default_builder: declaration.map_or(Some(DefaultBuilder::NOTHING), |d| (d.default_builder)()),
            destroy: declaration.map_or(destroy_any, |d| d.destroy),
            own_ivars: Vec::new(),
            base: None,
            objc_ivars: &[],
            is_only_objc: declaration.is_none_or(|d| d.is_empty),
            end_sized: None,
        }
    }

    /// The layout of instances that each have a size of their own.
    pub(crate) fn sized_by(destroy: Destructor, end: Option<unsafe fn(&AnyObject) -> Layout>) -> Self {
        Self { default_builder: None, destroy, end_sized: end, ..Self::new(None) }
    }

    /// This declared layout, as that of a class below Objective-C ones whose layout is `inherited`.
    pub(crate) fn under_objc(self, inherited: &Self) -> Self {
        Self { destroy: destroy_any, objc_ivars: inherited.objc_ivars, is_only_objc: false, ..self }
    }

    /// This Objective-C layout, as that of the class that a built-in one stands for.
    pub(crate) fn with_declared(&self, declared: &'static StaticClass) -> Self {
        match declared.declaration.is_empty {
            true => Self { declared: Some(declared), own_ivars: Vec::new(), base: None, ..*self },
            false => Self::new(Some(declared)).under_objc(self),
        }
    }

    /// An extension whose new bytes, up to the size of `object`, are Objective-C ivars.
    pub(crate) fn with_objc_ivars(&'static self, object: Layout) -> Option<Self> {
        let object =
            Layout::from_size_align(object.size().max(self.size()), object.align().max(self.object.align())).ok()?;
        let mut objc_ivars = self.objc_ivars.to_vec();
        let start = objc_ivars.pop_if(|last| last.end == self.size()).map_or(self.size(), |last| last.start);
        objc_ivars.push(start..object.size());
        Some(Self { object, allocation: with_header(object)?, objc_ivars: objc_ivars.leak(), ..self.extension() })
    }

    /// An extension of this layout, so far with no ivars of its own.
    pub(crate) fn extension(&'static self) -> Self {
        Self { destroy: destroy_any, own_ivars: Vec::new(), base: Some(self), ..*self }
    }

    /// Adds an ivar to an extension and returns its offset; `None` if the object would be too large.
    pub(crate) fn push_ivar(&mut self, name: &str, storage: Box<dyn IvarStorage>) -> Option<usize> {
        let (object, offset) = self.object.extend(storage.layout()).ok()?;
        (self.allocation, self.object) = (with_header(object)?, object);
        self.is_only_objc = false;
        self.own_ivars.push(IvarRecord { name: name.into(), offset, storage });
        Some(offset)
    }

    pub(crate) fn layout(&self) -> Layout {
        self.object
    }

    pub(super) fn size(&self) -> usize {
        self.object.size()
    }

    /// Every run-time ivar, the subclass's first.
    pub(crate) fn ivars(&self) -> impl Iterator<Item = &IvarRecord> + Clone {
        iter::successors(Some(self), |instance_layout| instance_layout.base)
            .take_while(|instance_layout| !instance_layout.is_only_objc)
            .flat_map(|instance_layout| &instance_layout.own_ivars)
    }

    #[inline(always)]
    pub(crate) fn has_ivars(&self) -> bool {
        self.base.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only another attribute macro can align a class that has no fields. Allocating and freeing must then agree.
    #[test]
    fn a_type_without_a_size_keeps_its_alignment() {
        let aligned = Layout::from_size_align(0, 64).unwrap();
        let (allocation, offset) = with_header(aligned).unwrap();
        assert_eq!((allocation.align(), offset), (64, 64));
        assert_eq!(with_header(with_isa(aligned)), Some((allocation, offset)));
    }
}
