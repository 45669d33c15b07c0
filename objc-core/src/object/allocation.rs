//! Making instances. Every field is built before anyone sees the object.

use std::alloc::{self, Layout};
use std::{mem, ptr};

use super::count::Header;
use super::destruction::BuiltIvars;
use super::layout::with_header;
use super::{AnyObject, Class, ClassType, DeclaredClass, Flags, Id, Ivars, storage};
use crate::error::{Error, ErrorKind, OrRaise, type_name};
use crate::sync::Defer;
use crate::upcalls;

/// Writes a class's default fields.
#[derive(Clone, Copy)]
pub struct DefaultBuilder(unsafe fn(*mut u8));

impl DefaultBuilder {
    pub(super) const NOTHING: Self = Self(|_| {});
}

pub fn default_builder<T: DeclaredClass<Fields: Default>>() -> DefaultBuilder {
    // SAFETY: the builder is only called on fresh memory for a `T`.
    DefaultBuilder(|memory| unsafe { memory.cast::<T>().write(T::assemble(T::Fields::default())) })
}

impl<T: ClassType> Id<T> {
    /// Makes an object from its fields. No `init` is sent, but `#[objc_constructed]` functions run.
    ///
    /// # Panics
    /// If the class has been registered for tagged pointers, or its `+initialize` fails.
    #[inline]
    #[track_caller]
    pub fn new<I: Ivars<Class = T>>(ivars: I) -> Self
    where
        T: DeclaredClass<Fields = I>,
    {
        let class = T::class();
        if T::HAS_FOREIGN || !class.has_only(Flags::INITIALIZED, Flags::NOT_AS_DECLARED) {
            return Self::new_slowly(class, ivars);
        }
        // SAFETY: `class` is `T`'s, and is ready.
        unsafe { Self::new_unchecked(class, ivars) }
    }

    #[inline(never)]
    #[track_caller]
    fn new_slowly(class: &'static Class, ivars: impl Ivars<Class = T>) -> Self {
        class.instantiate_with(ivars).or_raise()
    }

    /// # Safety
    /// `class` is `T::class()`, initialised and not closed, and has no foreign ancestor.
    #[inline(always)]
    pub(crate) unsafe fn new_unchecked(class: &'static Class, fields: T::Fields) -> Self {
        let memory = allocate(const { declared_allocation::<T>() });
        // SAFETY: the memory is fresh and fits a `T`, which is all that this class's instances hold.
        unsafe {
            memory.cast::<T>().write(T::assemble(fields));
            Self::adopt(finish(memory, class))
        }
    }
}

impl Class {
    /// Makes an instance with default fields, as `alloc` does, but without sending anything.
    ///
    /// # Errors
    /// If the declared fields have no `Default`, or the class takes no instances: a metaclass, or a class of tagged
    /// pointers or protocols. Also for a class of an external Foundation, which must be sent `alloc`.
    pub fn instantiate(&self) -> Result<Id<AnyObject>, Error> {
        self.require_own().and_then(|()| upcalls::require_instantiable(self))?;
        self.instantiate_with_room(0)
    }

    /// What a root class's `allocWithZone:` does.
    pub(crate) fn allocate_instance(&self) -> Result<Id<AnyObject>, Error> {
        self.require_own().and_then(|()| upcalls::require_vouched(self))?;
        self.instantiate_with_room(0)
    }

    /// The same with `extra` zeroed bytes at the end.
    #[inline]
    pub(crate) fn instantiate_with_room(&self, extra: usize) -> Result<Id<AnyObject>, Error> {
        if extra == 0
            && let Some(object) = self.instantiate_zeroed()
        {
            return Ok(object);
        }
        self.instantiate_generally(extra)
    }

    /// The short way, for a class that is ready and whose instances start as zero bytes.
    #[inline(always)]
    pub(crate) fn instantiate_zeroed(&self) -> Option<Id<AnyObject>> {
        let instance_layout = self.instance_layout();
        let obstacles = Flags::CLOSED | Flags::CONSTRUCTS | Flags::SETS_UP | Flags::DISPOSABLE | Flags::HEADERLESS;
        let is_plain = self.has_only(Flags::INITIALIZED, obstacles) && instance_layout.is_only_objc;
        let builder = instance_layout.default_builder.filter(|_| is_plain)?;
        // SAFETY: the declared part has no size and nothing to drop, so it can be built anywhere and needs no undoing.
        // All else is Objective-C's ivars.
        unsafe {
            (builder.0)(ptr::without_provenance_mut(instance_layout.allocation.0.align()));
            let memory = allocate(instance_layout.allocation);
            memory.write_bytes(0, instance_layout.size());
            Some(Id::adopt(finish(memory, self.immortal())))
        }
    }

    fn instantiate_generally(&self, extra: usize) -> Result<Id<AnyObject>, Error> {
        if !self.has_only(Flags::INITIALIZED, Flags::CLOSED) {
            self.prepare_for_instances()?;
        }
        let builder = self.default_builder().ok_or_else(|| self.has_no_default())?;
        let (layout, offset) = self.instance_layout().allocation;
        let too_large =
            || Error::new(ErrorKind::Unsupported, format!("cannot allocate {self} with {extra} more bytes"));
        let layout =
            Layout::from_size_align(layout.size().saturating_add(extra), layout.align()).map_err(|_| too_large())?;
        // SAFETY: the builder belongs to this layout, whose allocation has only grown.
        unsafe { self.build_instance((layout, offset), |memory| (builder.0)(memory)) }
    }

    fn default_builder(&self) -> Option<DefaultBuilder> {
        let newer = self.instance_layout().declared.and_then(|declared| declared.successor.get());
        newer.map_or(self.instance_layout().default_builder, |newer| (newer.declaration.default_builder)())
    }

    #[cold]
    fn has_no_default(&self) -> Error {
        let declared = self.instance_layout().declared.map_or(self.name(), |declared| declared.declaration.name);
        let advice = "put `#[derive(Default)]` on the struct, or build the object with `Id::new`";
        Error::new(
            ErrorKind::Unsupported,
            format!("cannot allocate {self}: {declared} has no default fields; {advice}"),
        )
    }

    /// # Safety
    /// The layout is one whose instances say their own layout, and this one will say `layout`.
    pub(crate) unsafe fn allocate_sized<'a>(&'static self, layout: Layout) -> &'a AnyObject {
        // SAFETY: such a layout has no fields.
        unsafe { finish(allocate(with_header(layout).expect("the object is too large")), self) }
    }

    /// Makes an instance of this class from the fields of the declared class that it is, or was made from at run
    /// time.
    ///
    /// # Errors
    /// If `ivars` belong to another class, or this one takes no instances.
    pub fn instantiate_with<I: Ivars>(&self, ivars: I) -> Result<Id<I::Class>, Error> {
        self.prepare_for_instances().and_then(|()| upcalls::require_instantiable(self))?;
        if !self.instance_layout().declared.is_some_and(|declared| declared.is_same_class(storage::<I::Class>())) {
            let message =
                format!("cannot make an instance of {self} from `{}`, the fields of another class", type_name::<I>());
            return Err(Error::new(ErrorKind::TypeMismatch, message));
        }
        // SAFETY: the layout starts with exactly an `I::Class`.
        unsafe {
            let write = |memory: *mut u8| memory.cast::<I::Class>().write(I::Class::assemble(ivars));
            Ok(self.build_instance(self.instance_layout().allocation, write)?.cast())
        }
    }

    #[cold]
    fn prepare_for_instances(&self) -> Result<(), Error> {
        self.require_open().map_err(|error| error.during(format_args!("cannot allocate {self}")))?;
        upcalls::ensure_initialized(self)
    }

    /// Fails for the classes that take no new instance or subclass.
    pub(crate) fn require_open(&self) -> Result<(), Error> {
        self.require_own()?;
        let reasons = [
            (Flags::METACLASS, "it is a metaclass"),
            (Flags::TAGGED, "its instances are tagged pointers"),
            (Flags::UNCOUNTED, "its instances are static objects"),
            (Flags::SIZED, "its instances are blocks"),
            (Flags::GENERATED, "the runtime generated it for hooks and observers"),
            (Flags::DISPOSED, "it has been disposed of"),
            (Flags::UNREGISTERED, "it is not registered"),
        ];
        let reason = reasons.into_iter().find(|(flag, _)| self.has(*flag));
        reason.map_or(Ok(()), |(_, reason)| Err(Error::new(ErrorKind::Unsupported, reason)))
    }

    /// # Safety
    /// `write_declared` fills the layout's declared part, or panics having left nothing there. `allocation` is the
    /// layout's, or has a greater size.
    #[inline]
    unsafe fn build_instance(
        &self,
        allocation: (Layout, usize),
        write_declared: impl FnOnce(*mut u8),
    ) -> Result<Id<AnyObject>, Error> {
        if self.has(Flags::HEADERLESS) {
            // Such a class has no Rust fields to write.
            return self.instantiate_headerless(allocation.0.size() - self.instance_layout().allocation.0.size());
        }
        if !self.add_use() {
            return Err(Error::new(ErrorKind::Unsupported, format!("cannot allocate {self}: it has been disposed of")));
        }
        let unused = Defer(|| self.remove_use());
        let ((layout, offset), instance_layout, memory) = (allocation, self.instance_layout(), allocate(allocation));
        // SAFETY: only on unwinding, when nobody has seen the memory.
        let free = Defer(|| unsafe { alloc::dealloc(memory.sub(offset), layout) });
        let mut built = BuiltIvars { memory, ivars: instance_layout.ivars(), count: 0 };
        for ivar in instance_layout.ivars() {
            // SAFETY: the layout placed it inside the allocation.
            unsafe { ivar.storage.build(memory.add(ivar.offset)) };
            built.count += 1;
        }
        // The declared part goes last, so that no `Drop` of a class runs on half an object.
        write_declared(memory);
        mem::forget((built, free, unused));
        // SAFETY: no Rust field is in these ranges of the allocation, and once they are zero every field is there.
        unsafe {
            for bytes in instance_layout.objc_ivars {
                memory.add(bytes.start).write_bytes(0, bytes.len());
            }
            let object = Id::<AnyObject>::adopt(finish(memory, self.immortal()));
            if allocation != instance_layout.allocation {
                memory.add(instance_layout.size()).write_bytes(0, layout.size() - offset - instance_layout.size());
                object.pin_allocation_as(allocation);
            }
            let object = if self.has(Flags::CONSTRUCTS) { upcalls::construct_ivars(object) } else { object };
            if self.has(Flags::SETS_UP) {
                self.set_up(&object);
            }
            Ok(object)
        }
    }

    /// Runs the `#[objc_constructed]` functions, the root's first.
    #[inline(never)]
    fn set_up(&self, object: &AnyObject) {
        for constructed in self.lineage().iter().filter_map(|declared| declared.newest().constructed.get()) {
            upcalls::run_constructed(constructed, object);
        }
    }
}

/// Allocates an object with a count of one, and returns where its `isa` goes.
#[inline(always)]
fn allocate((layout, offset): (Layout, usize)) -> *mut u8 {
    // SAFETY: `with_header` made the layout, so it has a size, and room for the header before `offset`.
    unsafe {
        let start = alloc::alloc(layout);
        if start.is_null() {
            alloc::handle_alloc_error(layout);
        }
        let memory = start.add(offset);
        memory.cast::<Header>().sub(1).write(Header::new());
        memory
    }
}

/// # Safety
/// `memory` came from `allocate` and holds every field of `class`.
#[inline(always)]
unsafe fn finish<'a>(memory: *mut u8, class: &'static Class) -> &'a AnyObject {
    // SAFETY: the memory is an object's, with every field built; no field overlaps the first word.
    unsafe {
        memory.cast::<&Class>().write(class);
        AnyObject::at(memory.expose_provenance())
    }
}

pub(super) const fn declared_allocation<T>() -> (Layout, usize) {
    with_header(Layout::new::<T>()).expect("the class is too large")
}
