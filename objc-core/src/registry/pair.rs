//! Making a class at run time.

use std::marker::PhantomData;
use std::{fmt, mem};

use super::ivar::DefaultIvar;
use super::retire::OwnLayouts;
use super::{IfDefined, Ivar, SlotUse, define, lock, register_pending_classes};
use crate::error::{Error, ErrorKind, type_name};
use crate::hash::HashSet;
use crate::method::IntoImplementation;
use crate::object::{AnyObject, Blueprint, Class, Flags, InstanceLayout, ObjectType};
use crate::selector::Sel;

/// A class and its metaclass under construction: allocate the pair, add to it, then register it. Dropping it instead
/// disposes of the class.
///
/// ```
/// use objc_core::prelude::*;
/// use std::cell::Cell;
///
/// let mut pair = ClassPair::allocate(NSObject::class(), "Clicker")?;
/// let clicks = pair.add_ivar::<Cell<u32>>("clicks")?;
/// pair.add_method(sel!(click), move |this: &NSObject| {
///     let clicks = clicks.get(this).expect("the receiver is a Clicker");
///     clicks.replace(clicks.get() + 1) + 1
/// })?;
///
/// let clicker: Id<NSObject> = msg_send![pair.register()?, new];
/// let count: u32 = msg_send![clicker, click];
/// assert_eq!(count, 1);
/// # Ok::<(), objc_core::Error>(())
/// ```
#[must_use = "a class can be used only once it is registered"]
pub struct ClassPair {
    pub(crate) class: &'static Class,
    instance_layout: InstanceLayout,
    ivar_names: HashSet<Box<str>>,
    has_confined_ivars: bool,
}

impl ClassPair {
    /// Starts a subclass of `superclass`. The name is not reserved until the pair is registered.
    ///
    /// # Errors
    /// If the name is taken, empty or holds a control character, or `superclass` takes no subclasses: a metaclass,
    /// or a class of tagged pointers or protocols.
    pub fn allocate(superclass: &Class, name: &str) -> Result<Self, Error> {
        Self::start(Some(superclass.immortal()), name)
    }

    /// Starts a new root class. It answers nothing until methods are added; make its instances with
    /// [`Class::instantiate`].
    ///
    /// # Errors
    /// If the name is taken, empty or holds a control character.
    pub fn allocate_root(name: &str) -> Result<Self, Error> {
        Self::start(None, name)
    }

    fn start(superclass: Option<&'static Class>, name: &str) -> Result<Self, Error> {
        require_valid_name("class", name)?;
        register_pending_classes()?;
        let mut runtime = lock();
        if let Some(superclass) = superclass {
            superclass.require_open().map_err(|error| error.during(format_args!("cannot subclass {superclass}")))?;
        }
        runtime.names.require_free(name)?;
        let instance_layout =
            superclass.map_or_else(|| runtime.keep_layout(InstanceLayout::new(None)), Class::instance_layout);
        let (name, flags) = (String::from(name).leak(), Flags::UNREGISTERED | Flags::DISPOSABLE);
        // SAFETY: it has its superclass's layout.
        let class = unsafe { runtime.build(Blueprint { name, superclass, instance_layout, flags, declared: None }) };
        crate::upcalls::keep_count_in_header(&mut runtime, class, false);
        if superclass.is_none() {
            runtime.tables(class).attachment::<OwnLayouts>().0.push(instance_layout);
        }
        Ok(Self {
            class,
            instance_layout: instance_layout.extension(),
            ivar_names: HashSet::default(),
            has_confined_ivars: false,
        })
    }

    /// Adds an instance method.
    ///
    /// # Errors
    /// As for [`Class::add_method`].
    pub fn add_method<M>(&mut self, selector: Sel, method: impl IntoImplementation<M>) -> Result<(), Error> {
        define(self.class, selector, method.__into_handle(), IfDefined::Refuse).map(drop)
    }

    /// Adds a class method, whose receiver is a `&Class`.
    ///
    /// # Errors
    /// As for [`Class::add_method`].
    pub fn add_class_method<M>(&mut self, selector: Sel, method: impl IntoImplementation<M>) -> Result<(), Error> {
        define(self.class.isa(), selector, method.__into_handle(), IfDefined::Refuse).map(drop)
    }

    /// Adds an instance variable, which starts as `T::default()`. Use a `Cell` or `RefCell` for one that changes.
    ///
    /// # Errors
    /// If this class already has one of that name, or is thread-safe, which takes
    /// [`add_shared_ivar`](Self::add_shared_ivar).
    pub fn add_ivar<T: Default + 'static>(&mut self, name: &str) -> Result<Ivar<T>, Error> {
        if self.class.is_thread_safe() {
            let message =
                format!("{} is thread-safe, so its `{}` ivar needs `add_shared_ivar`", self.class, type_name::<T>());
            return Err(Error::new(ErrorKind::ThreadConfined, message));
        }
        let offset = self.push_ivar::<T>(name)?;
        self.has_confined_ivars = true;
        // SAFETY: just added, and now neither this class nor a subclass can become thread-safe.
        Ok(unsafe { Ivar::new(self.class, offset) })
    }

    /// Adds an instance variable that a thread-safe class may have.
    ///
    /// # Errors
    /// If this class already has one of that name.
    pub fn add_shared_ivar<T: Default + Send + Sync + 'static>(&mut self, name: &str) -> Result<Ivar<T>, Error> {
        // SAFETY: just added, and `Sync`.
        self.push_ivar::<T>(name).map(|offset| unsafe { Ivar::new(self.class, offset) })
    }

    fn push_ivar<T: Default + 'static>(&mut self, name: &str) -> Result<usize, Error> {
        let class = self.class;
        if !self.ivar_names.insert(name.into()) {
            return Err(Error::new(ErrorKind::Conflict, format!("{class} already has an ivar named `{name}`")));
        }
        let offset = self.instance_layout.push_ivar(name, Box::new(DefaultIvar::<T>(PhantomData)));
        offset.ok_or_else(|| Error::new(ErrorKind::Unsupported, format!("the ivar `{name}` makes {class} too large")))
    }

    /// Makes the instances thread-safe. A subclass of a thread-safe class already is.
    ///
    /// # Errors
    /// If the superclass is confined (a root class without ivars is not), or `add_ivar` has been used.
    pub fn make_thread_safe(&mut self) -> Result<(), Error> {
        let is_open = |class: &Class| class.superclass().is_none() && !class.instance_layout().has_ivars();
        let obstacle = match self.class.superclass().filter(|s| !s.is_thread_safe() && !is_open(s)) {
            Some(superclass) => format!("its superclass {superclass} is confined to one thread"),
            None if self.has_confined_ivars => "it has an ivar that was not added with `add_shared_ivar`".into(),
            None => {
                self.class.set(Flags::THREAD_SAFE);
                return Ok(());
            }
        };
        Err(Error::new(ErrorKind::ThreadConfined, format!("{} cannot be thread-safe: {obstacle}", self.class)))
    }

    /// Sets what runs when an instance is deallocated, as `#[objc_dealloc]` does for a declared class.
    ///
    /// # Errors
    /// If it has been set, or instances are not `T`s.
    pub fn on_dealloc<T: ObjectType + ?Sized>(
        &mut self,
        finalizer: impl Fn(&T) + Send + Sync + 'static,
    ) -> Result<(), Error> {
        T::CONSTRAINT.require_instances_of(self.class)?;
        if self.class.finalizer.get().is_some() {
            return Err(Error::new(ErrorKind::Conflict, format!("{} already has a dealloc closure", self.class)));
        }
        let body = move |this: &AnyObject| this.downcast_ref().map_or((), &finalizer);
        let mut runtime = lock();
        let body = runtime.place(self.class, Sel::register("dealloc"), SlotUse::Finalizer, body.__into_handle());
        runtime.set_finalizer(self.class, body);
        Ok(())
    }

    /// Finishes the class: it can now be found by name, instantiated and subclassed, and takes no more ivars.
    ///
    /// # Errors
    /// If another class has taken the name in the meantime.
    pub fn register(mut self) -> Result<&'static Class, Error> {
        let mut runtime = lock();
        if !self.instance_layout.own_ivars.is_empty() {
            let layout = runtime.keep_layout(mem::replace(&mut self.instance_layout, InstanceLayout::new(None)));
            runtime.tables(self.class).attachment::<OwnLayouts>().0.push(layout);
            // SAFETY: only this pair has seen the class, and the layout is an extension of its own.
            unsafe { self.class.set_instance_layout(layout) };
        }
        runtime.claim_name(self.class)?;
        self.class.clear(Flags::UNREGISTERED);
        Ok(self.class)
    }
}

impl Drop for ClassPair {
    fn drop(&mut self) {
        if self.class.has(Flags::UNREGISTERED) {
            self.class.set(Flags::DISPOSED);
            self.class.leave_service();
        }
    }
}

pub(crate) fn require_valid_name(what: &str, name: &str) -> Result<(), Error> {
    if name.is_empty() || name.contains(char::is_control) {
        let message = format!("{name:?} cannot name a {what}: it is empty or holds a control character");
        return Err(Error::new(ErrorKind::InvalidName, message));
    }
    Ok(())
}

impl fmt::Debug for ClassPair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ClassPair").field(&self.class.name()).finish()
    }
}
