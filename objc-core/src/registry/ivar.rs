//! Instance variables of classes made at run time.

use std::alloc::Layout;
use std::any::TypeId;
use std::marker::PhantomData;
use std::{fmt, ptr};

use crate::error::{Error, ErrorKind, type_name};
use crate::object::{AnyObject, Class, IvarRecord, IvarStorage};

/// A typed handle to an instance variable added with [`ClassPair::add_ivar`](super::ClassPair::add_ivar).
pub struct Ivar<T> {
    owner: &'static Class,
    offset: usize,
    value: PhantomData<fn(T) -> T>,
}

impl<T: 'static> Ivar<T> {
    /// # Safety
    /// Instances of `owner` hold a `T` at `offset`, and `T` is `Sync` if they are thread-safe.
    pub(super) unsafe fn new(owner: &'static Class, offset: usize) -> Self {
        Self { owner, offset, value: PhantomData }
    }

    /// The variable in `object`.
    ///
    /// # Errors
    /// If the object is not an instance of the class that added it.
    #[inline]
    pub fn get<'a>(&self, object: &'a AnyObject) -> Result<&'a T, Error> {
        let isa = object.isa();
        // A class object descends from its root class too, but has none of its ivars.
        if isa.is_metaclass() || !isa.is_subclass_of(self.owner) {
            return Err(self.wrong_object(isa));
        }
        // SAFETY: an instance keeps its layout until its ivars are dropped, and by then nothing can borrow it as this.
        Ok(unsafe { &*object.memory().add(self.offset).cast() })
    }

    #[cold]
    fn wrong_object(&self, isa: &Class) -> Error {
        let found = isa.describe_instance();
        Error::new(ErrorKind::TypeMismatch, format!("the ivar belongs to instances of {}, not to {found}", self.owner))
    }
}

impl Class {
    /// The nearest run-time ivar with this name, in this class or a superclass.
    ///
    /// # Errors
    /// If there is none, or it is not a `T`.
    pub fn ivar<T: 'static>(&self, name: &str) -> Result<Ivar<T>, Error> {
        let named = |class: &'static Class| Some((class, class.own_ivars().iter().find(|ivar| *ivar.name == *name)?));
        let Some((owner, ivar)) = self.ancestors().take_while(|_| !self.is_metaclass()).find_map(named) else {
            let instance_layout = self.instance_layout();
            return Err(Error::new(ErrorKind::NotFound, format!("{self} has no run-time ivar named `{name}`"))
                .suggesting(name, move || instance_layout.ivars().map(|ivar| &ivar.name).collect()));
        };
        if ivar.storage.id() != TypeId::of::<T>() {
            let message =
                format!("the ivar `{name}` of {owner} is `{}`, not `{}`", ivar.storage.rust_type(), type_name::<T>());
            return Err(Error::new(ErrorKind::TypeMismatch, message));
        }
        // SAFETY: the same type that was added, under the same rule.
        Ok(unsafe { Ivar::new(owner, ivar.offset) })
    }

    /// The run-time ivars that this very class added.
    pub(crate) fn own_ivars(&self) -> &'static [IvarRecord] {
        let is_inherited = self.is_metaclass()
            || self.superclass().is_some_and(|s| ptr::eq(s.instance_layout(), self.instance_layout()));
        if is_inherited { &[] } else { &self.instance_layout().own_ivars }
    }
}

pub(super) struct DefaultIvar<T>(pub(super) PhantomData<fn() -> T>);

// SAFETY: all about `T`.
unsafe impl<T: Default + 'static> IvarStorage for DefaultIvar<T> {
    fn id(&self) -> TypeId {
        TypeId::of::<T>()
    }

    fn rust_type(&self) -> String {
        type_name::<T>()
    }

    fn layout(&self) -> Layout {
        Layout::new::<T>()
    }

    unsafe fn build(&self, place: *mut u8) {
        // SAFETY: `place` is writable, and fits a `T`.
        unsafe { place.cast::<T>().write(T::default()) }
    }

    unsafe fn drop_in_place(&self, place: *mut u8) {
        // SAFETY: `place` holds a `T` that is not used again.
        unsafe { place.cast::<T>().drop_in_place() }
    }
}

impl<T> Clone for Ivar<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ivar<T> {}

impl<T> fmt::Debug for Ivar<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Ivar<{}>({} + {})", type_name::<T>(), self.owner, self.offset)
    }
}
