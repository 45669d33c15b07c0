//! Making the built-in classes stand for those of an external Foundation.
//!
//! While such a Foundation is awaited, no built-in class is built. Each of its classes that has the name of one is
//! built with that one's declaration in its lineage, and is then published as the declaration's class. So there is one
//! root, and the Rust type of each name means the Foundation's class.
//!
//! Where both have a method, Rust either takes the Foundation's, which gets the Rust types, or keeps its own while C is
//! given the Foundation's. Either way safe code reaches only what it could before.

use std::sync::OnceLock;

use super::{ObjcMethod, Reach};
use crate::dispatch::forward::forward;
use crate::error::{Error, ErrorKind};
use crate::method::{Frame, Imp, Implementation, ImplementationHandle, Interceptor, MethodTypes, Refusal, Role};
use crate::object::{AnyObject, Class, ClassType, Flags, ObjectType, StaticClass, storage};
use crate::registry::{self, Runtime, Source};
use crate::selector::Sel;
use crate::sync::Ordering;
use crate::sync::statics::AtomicBool;

/// A built-in class that an external Foundation may also have.
pub struct Builtin {
    class: &'static StaticClass,
    takes: Takes,
    /// Which of the default root's methods the class lacks on purpose, so that they are forwarded.
    forwards: &'static [&'static str],
    /// A subclass of this crate's that is still used under the Foundation's class.
    subclass: Option<&'static StaticClass>,
}

/// Which of the Foundation's methods run in place of the built-in ones for a sender in Rust.
pub enum Takes {
    /// Every one whose C types agree.
    All,
    /// Those with these selectors.
    Only(&'static [&'static str]),
}

impl Builtin {
    /// If `T` has fields, the first is an [`ExternalIvars`].
    pub const fn of<T: ClassType>(takes: Takes, forwards: &'static [&'static str]) -> Self {
        Self { class: storage::<T>(), takes, forwards, subclass: None }
    }

    pub(crate) const fn with_subclass<T: ClassType>(self) -> Self {
        Self { subclass: Some(storage::<T>()), ..self }
    }
}

/// Room, straight after the isa, for the ivars that an external Foundation's class of the same name has.
#[derive(Default)]
pub struct ExternalIvars {
    _words: std::cell::UnsafeCell<[usize; 6]>,
}

// SAFETY: Rust never reads or writes the words.
unsafe impl Sync for ExternalIvars {}
impl std::panic::RefUnwindSafe for ExternalIvars {}

struct Expected {
    builtins: Vec<Builtin>,
    /// `retain` and its kin for an object whose count is in its header.
    counting: Vec<ObjcMethod>,
    /// An `allocWithZone:` that makes such an object.
    allocation: ObjcMethod,
    /// The classes whose overrides of built-in methods are not as safe as those.
    closed: &'static [&'static str],
}

static EXPECTED: OnceLock<Expected> = OnceLock::new();
static IS_AWAITED: AtomicBool = AtomicBool::new(false);
static ARE_LOADS_HELD: AtomicBool = AtomicBool::new(false);

/// A method that Rust has kept, and the Foundation's function that C is to be given in its place.
pub struct Substitute {
    /// The class or metaclass that has it.
    pub class: &'static Class,
    /// Its selector.
    pub selector: Sel,
    /// Rust's.
    pub method: &'static Implementation,
    /// The Foundation's.
    pub imp: Imp,
}

/// Puts off building the built-in classes until [`bind_builtins`].
///
/// # Safety
/// `allocation` and each of `counting` has its types, and does what its name says for an object with a header. The
/// methods of the Foundation that arrives are as safe as the built-in ones of their names, except in the `closed`
/// classes.
pub unsafe fn await_foundation(
    builtins: Vec<Builtin>,
    counting: Vec<ObjcMethod>,
    allocation: ObjcMethod,
    closed: &'static [&'static str],
) {
    let _runtime = registry::lock();
    if builtins.iter().all(|builtin| builtin.class.built().is_none()) {
        EXPECTED.get_or_init(|| Expected { builtins, counting, allocation, closed });
        // Relaxed: they are written under the runtime lock.
        IS_AWAITED.store(true, Ordering::Relaxed);
        ARE_LOADS_HELD.store(true, Ordering::Relaxed);
    }
}

/// Whether [`await_foundation`] is in force.
pub fn is_foundation_awaited() -> bool {
    // Relaxed: it changes as the program starts, and under the runtime lock.
    IS_AWAITED.load(Ordering::Relaxed)
}

/// Whether Rust's `+load` methods must wait for the Foundation's, before which it cannot even make a string.
pub(crate) fn are_loads_held() -> bool {
    // Relaxed: it is read and written under the runtime lock.
    ARE_LOADS_HELD.load(Ordering::Relaxed)
}

/// Runs the `+load` methods that have waited, if the Foundation is there. Its own have run.
pub fn release_loads() -> Result<(), Error> {
    let runtime = registry::lock();
    // Relaxed: it is read and written under the runtime lock.
    if is_foundation_awaited() || !ARE_LOADS_HELD.swap(false, Ordering::Relaxed) {
        return Ok(());
    }
    drop(runtime);
    registry::unsettle();
    registry::register_pending_classes()
}

/// Whether `T` stands for a class of an external Foundation.
#[inline]
pub fn is_external<T: ClassType>() -> bool {
    storage::<T>().built().is_some_and(|class| class.has(Flags::OBJC))
}

/// Whether a built-in type stands for this class of an external Foundation.
pub fn stands_for_builtin(class: &Class) -> bool {
    class.has(Flags::OBJC) && is_builtin(class)
}

/// Whether this is the class of a built-in type, or one that such a type keeps below it.
pub(super) fn is_builtin(class: &Class) -> bool {
    let mut all = builtins().iter().flat_map(|builtin| builtin.subclass.into_iter().chain([builtin.class]));
    all.any(|builtin| builtin.built() == Some(class))
}

/// Whether the default root is an external Foundation's.
#[inline]
pub(super) fn has_external_root() -> bool {
    builtins().first().and_then(|root| root.class.built()).is_some_and(|root| root.has(Flags::OBJC))
}

fn builtins() -> &'static [Builtin] {
    EXPECTED.get().map_or(&[], |expected| &expected.builtins)
}

pub(super) fn counting_methods() -> &'static [ObjcMethod] {
    EXPECTED.get().map_or(&[], |expected| &expected.counting)
}

pub(super) fn allocation_method() -> Option<&'static ObjcMethod> {
    EXPECTED.get().map(|expected| &expected.allocation)
}

/// Fails while it is not known what the root of a declared class is.
pub(crate) fn require_foundation(storage: &StaticClass) -> Result<(), Error> {
    if is_foundation_awaited() {
        let message = format!("{} cannot be used before the Foundation has been loaded", storage.declaration.name);
        return Err(Error::new(ErrorKind::NotFound, message));
    }
    Ok(())
}

/// The built-in class that an image's class of this name and superclass is to stand for.
pub(super) fn builtin_for(name: &str, superclass: Option<&Class>) -> Option<&'static StaticClass> {
    let above = superclass.and_then(|superclass| superclass.lineage().last()).map(|above| above.address());
    builtins().iter().map(|builtin| builtin.class).filter(|_| is_foundation_awaited()).find(|builtin| {
        let declaration = &builtin.declaration;
        declaration.name == name
            && declaration.superclass.map(StaticClass::address) == above
            && declaration.superclass.is_some() == superclass.is_some()
    })
}

/// Gives a class that is about to be registered the fields of the built-in one that it stands for, if any.
///
/// # Safety
/// The class came from an image, has all its ivars, and has no instances or subclasses.
pub(super) unsafe fn add_builtin_fields(class: &'static Class) -> Result<(), Error> {
    let own =
        class.lineage().last().filter(|_| class.lineage().len() > class.superclass().map_or(0, |s| s.lineage().len()));
    let Some(&builtin) = own else { return Ok(()) };
    let (size, has_fields) = (class.instance_size(), builtin.declaration.layout.size() > 0);
    if has_fields && size > size_of::<usize>() + size_of::<ExternalIvars>() {
        let message =
            format!("the instances of this Foundation's {class} take {size} bytes, more than Rust has room for");
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    if has_fields {
        class.clear(Flags::HEADERLESS);
    }
    if !has_fields && size > size_of::<usize>() {
        // So that `Id::new` goes by the class's size and not the type's.
        class.set(Flags::SETS_UP);
    }
    // SAFETY: the class is unregistered. Its ivars lie where the Rust type has nothing, or has room for them.
    unsafe { class.set_instance_layout(Box::leak(Box::new(class.instance_layout().with_declared(builtin)))) };
    Ok(())
}

/// Ends the wait: each built-in class becomes the Foundation's of that name, if it has one. Without `keeps_names`, the
/// built-in classes that are left cannot be found by name.
pub fn bind_builtins(keeps_names: bool) -> Result<Vec<Substitute>, Error> {
    let (mut runtime, mut substitutes) = (registry::lock(), Vec::new());
    // Relaxed: it is written under the runtime lock.
    IS_AWAITED.store(false, Ordering::Relaxed);
    for builtin in builtins() {
        let stands_for = |class: &&Class| class.lineage().last().is_some_and(|own| own.is_same_class(builtin.class));
        if let Some(class) = runtime.names.made(builtin.class.declaration.name).filter(stands_for) {
            runtime.bind(builtin, class, &mut substitutes);
            if !class.has(Flags::HEADERLESS) {
                keep_count_in_header(&mut runtime, class, false);
            }
        }
    }
    let roots = builtins().iter().filter_map(|builtin| builtin.class.built());
    super::namesakes::note_roots(&mut runtime, roots.filter(|class| class.superclass().is_none()));
    if !keeps_names {
        runtime.release_declared_names();
    }
    for own in runtime.under_root.clone().into_iter().filter(|own| own.superclass().is_none()) {
        if let Some(root) = runtime.default_root()? {
            // SAFETY: the root has no ivars, and the program is only starting.
            unsafe { runtime.reparent(own, root) };
        }
    }
    drop(runtime);
    registry::unsettle();
    Ok(substitutes)
}

/// Gives a new Rust class methods that count in the header, where its superclass's would not: if that has no header, or
/// if it counts for itself and `must_be_plain`, as a type that says how it is counted demands.
pub(crate) fn keep_count_in_header(runtime: &mut Runtime, class: &'static Class, must_be_plain: bool) {
    let counts_for_itself = |above: &Class| above.has_only(Flags::OBJC | Flags::COUNTS_BY_MESSAGE, Flags::empty());
    if class.superclass().is_some_and(|above| above.has(Flags::HEADERLESS)) {
        runtime.take_over_memory(class);
    } else if must_be_plain && class.superclass().is_some_and(counts_for_itself) {
        for method in counting_methods() {
            // SAFETY: each has its types, and every instance of a Rust class has a header.
            unsafe { runtime.define_objc(class, method, false) };
        }
    }
}

/// Treats a message as though there were no method.
struct Forward(Sel);

impl Interceptor for Forward {
    fn intercept(&self, receiver: &AnyObject, frame: &mut dyn Frame) -> Result<(), Error> {
        forward(frame, receiver, self.0)
    }
}

impl Runtime {
    fn bind(&mut self, builtin: &Builtin, class: &'static Class, substitutes: &mut Vec<Substitute>) {
        // SAFETY: the class has the declaration's lineage and fields.
        unsafe { builtin.class.publish(class) };
        let mut rivals = Vec::new();
        let sources = self.take_sources(builtin.class, class);
        let owner_of = |source: &Source| if source.method.role == Role::Class { class.isa() } else { class };
        // Without a declaration of the class, C goes on getting the functions that Rust's categories replace.
        if self.undeclared_base(class, Reach::Class).is_some() {
            for source in sources.iter().filter(|source| source.block.category.is_some()) {
                substitutes.extend(self.substitute_for_category(owner_of(source), source, substitutes));
            }
        }
        for source in sources {
            let owner = owner_of(source);
            let is_method = matches!(source.method.role, Role::Instance | Role::Class) && !source.method.is_objc;
            let theirs =
                self.own_body(owner, source.method.selector()).filter(|_| is_method).and_then(as_objc_method(source));
            match theirs {
                Some(_) => self.set_body(owner, source.method.selector(), &source.method.implementation, |entry| {
                    (entry.source, entry.signature) = (Some(source), source.method.implementation.signature());
                    entry.is_own = source.block.category.is_none();
                }),
                None => self.attach_sources(class, vec![source]),
            }
            rivals.extend(is_method.then_some((owner, source, theirs)));
        }
        for (owner, source, theirs) in rivals {
            let (selector, ours) = (source.method.selector(), &source.method.implementation);
            // A category of the program's may have replaced the built-in method.
            if let Some(theirs) = theirs.filter(|_| self.own_body(owner, selector) == Some(ours)) {
                let is_wanted = match builtin.takes {
                    Takes::All => true,
                    Takes::Only(selectors) => selectors.contains(&selector.name()),
                };
                if is_wanted && self.types_as_override(owner, &theirs).is_some() {
                    // SAFETY: the function has its types, and is as safe as the built-in method.
                    unsafe { self.install_objc(owner, &theirs) };
                } else {
                    substitutes.push(Substitute { class: owner, selector, method: ours, imp: theirs.imp });
                }
            }
            self.declare_overrides(owner, source);
        }
        for selector in builtin.forwards.iter().map(|name| Sel::register(name)) {
            substitutes.extend(self.forward_for_rust(class, selector));
        }
    }

    /// What C calls so far for a method of a category. `kept` are those of the superclasses that Rust has kept.
    fn substitute_for_category(
        &mut self,
        class: &'static Class,
        source: &'static Source,
        kept: &[Substitute],
    ) -> Option<Substitute> {
        let selector = source.method.selector();
        let current = self.find_method(class, selector)?;
        let inherited = kept.iter().find(|kept| kept.class == current.class() && kept.selector == selector);
        let imp = inherited.map(|kept| kept.imp).or_else(|| current.handle().objc_imp(selector))?;
        Some(Substitute { class, selector, method: &source.method.implementation, imp })
    }

    /// Treats the Foundation's overrides of a built-in method as it would have, had that been there first.
    fn declare_overrides(&mut self, owner: &'static Class, source: &Source) {
        let closed = EXPECTED.get().map_or(&[][..], |expected| expected.closed);
        for below in self.descendants(owner).into_iter().skip(1).filter(|below| !closed.contains(&below.name())) {
            let undeclared = |body: &&Implementation| matches!(body.refusal(), Some(Refusal::Undeclared));
            let body = self.own_body(below, source.method.selector()).filter(undeclared);
            if let Some(method) = body.and_then(as_objc_method(source))
                && let Some(signature) = self.types_as_override(owner, &method)
            {
                let trust = super::objc_methods::Trust::Safe(signature);
                // SAFETY: the C types agree, and an override is as safe as the method that a header shows.
                unsafe { self.install_imp(below, method.selector, method.imp, method.types, trust) };
            }
        }
    }

    fn forward_for_rust(&mut self, class: &'static Class, selector: Sel) -> Option<Substitute> {
        let theirs = self.own_body(class, selector)?.objc_imp(selector)?;
        let model = self.own_body(builtins().first()?.class.built()?, selector)?;
        let types = MethodTypes { receiver: &AnyObject::CONSTRAINT, ..model.types() };
        let body = ImplementationHandle::intercepting(types, std::sync::Arc::new(Forward(selector))).leak();
        self.set_body(class, selector, body, |entry| (entry.signature, entry.is_own) = (body.signature(), true));
        Some(Substitute { class, selector, method: body, imp: theirs })
    }
}

fn as_objc_method(source: &Source) -> impl Fn(&'static Implementation) -> Option<ObjcMethod> {
    let selector = source.method.selector();
    move |body| {
        Some(ObjcMethod {
            selector,
            imp: body.imp()?,
            types: body.objc_types()?,
            signature: body.signature(),
            is_swizzle: false,
        })
    }
}
