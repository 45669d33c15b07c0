//! What an instance holds: its declared fields, then the ivars of classes made at run time.

use std::alloc::Layout;
use std::any::TypeId;
use std::iter;

use super::count::Header;
use super::lifecycle::{Destructor, destroy_any};
use super::{ClassDeclaration, DefaultBuilder, StaticClass};

/// Classes share a shape exactly when their instances have the same fields and the same Rust type.
pub(crate) struct Shape {
    /// The size, unpadded, and the alignment of the object from its `isa` on.
    object: Layout,
    /// The object with its header, and the distance from the start of that to the `isa`.
    pub(super) allocation: (Layout, usize),
    /// The nearest declared class. A root made at run time has none.
    pub(super) declaration: Option<&'static ClassDeclaration>,
    pub(super) default_builder: Option<DefaultBuilder>,
    pub(super) destroy: Destructor,
    pub(crate) own_ivars: Vec<IvarRecord>,
    /// The shape that `own_ivars` extend.
    base: Option<&'static Shape>,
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

/// The layout of an object with its header in front, and the offset of the object.
pub(super) const fn with_header(object: Layout) -> Option<(Layout, usize)> {
    // The `isa` is there even where the Rust type has no size.
    let size = if object.size() < size_of::<usize>() { size_of::<usize>() } else { object.size() };
    let align = if object.align() < align_of::<usize>() { align_of::<usize>() } else { object.align() };
    let offset = size_of::<Header>().next_multiple_of(align);
    match Layout::from_size_align(offset + size, align) {
        Ok(layout) => Some((layout, offset)),
        Err(_) => None,
    }
}

impl Shape {
    /// The shape of a root class made at run time, or of a declared class.
    pub(crate) fn new(declared: Option<&'static StaticClass>) -> Self {
        let declaration = declared.map(|class| &class.declaration);
        let object = declaration.map(|d| d.layout).filter(|l| l.size() > 0).unwrap_or(Layout::new::<usize>());
        Self {
            object,
            allocation: with_header(object).expect("the compiler limits the size of a type"),
            declaration,
            default_builder: declaration.map_or(Some(DefaultBuilder::NOTHING), |d| (d.default_builder)()),
            destroy: declaration.map_or(destroy_any, |d| d.destroy),
            own_ivars: Vec::new(),
            base: None,
        }
    }

    /// An extension of this shape, so far with no ivars of its own.
    pub(crate) fn extension(&'static self) -> Self {
        Self { destroy: destroy_any, own_ivars: Vec::new(), base: Some(self), ..*self }
    }

    /// Adds an ivar to an extension and returns its offset; `None` if the object would be too large.
    pub(crate) fn push_ivar(&mut self, name: &str, storage: Box<dyn IvarStorage>) -> Option<usize> {
        let (object, offset) = self.object.extend(storage.layout()).ok()?;
        (self.allocation, self.object) = (with_header(object)?, object);
        self.own_ivars.push(IvarRecord { name: name.into(), offset, storage });
        Some(offset)
    }

    pub(super) fn size(&self) -> usize {
        self.object.size()
    }

    /// Every run-time ivar, the subclass's first.
    pub(crate) fn ivars(&self) -> impl Iterator<Item = &IvarRecord> + Clone {
        iter::successors(Some(self), |shape| shape.base).flat_map(|shape| &shape.own_ivars)
    }

    #[inline(always)]
    pub(crate) fn has_ivars(&self) -> bool {
        self.base.is_some()
    }
}
