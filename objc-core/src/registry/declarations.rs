//! Declared classes and method blocks: collected before `main` in any order, and built on first use.

use std::panic::Location;
use std::{fmt, ptr};

use super::foreign::declared_layout;
use super::names::Named;
use super::{Entry, Runtime, lock, register_pending_classes};
use crate::above::Protocol;
use crate::error::{Error, ErrorKind, OrRaise};
use crate::hash::{HashMap, Seeded};
use crate::method::{Definitions, Implementation, MethodDefinition, Role};
use crate::object::{AnyObject, Blueprint, Class, ClassType, Flags, StaticClass, storage};
use crate::selector::Site;

pub enum Declaration {
    Class(&'static StaticClass),
    Methods(MethodBlock),
    Export(&'static dyn Export),
}

/// A symbol through which compiled code links to a declared class.
///
/// # Safety
/// `claim` gives room for a class that is never freed or otherwise used, at most once.
pub unsafe trait Export: Sync {
    fn class(&self) -> &'static StaticClass;
    fn claim(&self) -> Option<*mut Class>;
}

inventory::collect!(Declaration);

/// One annotated `impl` block.
pub struct MethodBlock {
    pub(super) class: &'static StaticClass,
    define: fn(&mut Definitions),
    /// Its methods are needed before its class is.
    has_load: bool,
    pub(crate) category: Option<&'static str>,
    protocol: Option<&'static Protocol>,
}

impl MethodBlock {
    pub const fn of<T: ClassType>(
        category: Option<&'static str>,
        protocol: Option<&'static Protocol>,
        has_load: bool,
        define: fn(&mut Definitions),
    ) -> Declaration {
        Declaration::Methods(Self { class: storage::<T>(), define, has_load, category, protocol })
    }
}

/// A method, with the block that it stands in.
pub(crate) struct Source {
    pub(crate) method: &'static MethodDefinition,
    pub(crate) block: &'static MethodBlock,
}

impl Source {
    /// An order that owes nothing to the linker: a class's own methods first, then each category's.
    pub(super) fn order(&self) -> (Option<&'static str>, &'static Location<'static>) {
        (self.block.category, self.method.location)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.block.class.declaration.name)?;
        self.block.category.map_or(Ok(()), |category| write!(f, "({category})"))?;
        write!(f, " at {}", self.method.location)
    }
}

pub(super) struct Index {
    /// The newest declaration read so far. `inventory` puts later ones in front of it.
    pub(super) newest: Option<&'static Declaration>,
    /// The blocks of classes that are not built yet, by the class's address.
    waiting: HashMap<usize, Vec<&'static MethodBlock>>,
    /// Where classes that are not built yet must be, by the class's address.
    exports: HashMap<usize, &'static dyn Export>,
    /// The foreign classes that are not bound yet.
    pub(super) foreign: Vec<&'static StaticClass>,
    /// The `+load` methods that have not run, the next one last.
    pub(super) loads: Vec<&'static Source>,
    /// Keeps methods that have been hidden reachable, so that a leak checker does not report them.
    defined: Vec<&'static [Source]>,
}

impl Index {
    pub(super) const fn new() -> Self {
        Self {
            newest: None,
            waiting: HashMap::with_hasher(Seeded),
            exports: HashMap::with_hasher(Seeded),
            foreign: Vec::new(),
            loads: Vec::new(),
            defined: Vec::new(),
        }
    }

    fn define(&mut self, block: &'static MethodBlock) -> impl Iterator<Item = &'static Source> + use<> {
        let mut definitions = Definitions::default();
        (block.define)(&mut definitions);
        let methods = &*Box::leak(definitions.0.into_boxed_slice());
        let sources: &[Source] = Box::leak(methods.iter().map(|method| Source { method, block }).collect());
        self.defined.push(sources);
        sources.iter()
    }
}

#[cold]
pub(crate) fn realize(storage: &'static StaticClass) -> Result<&'static Class, Error> {
    register_pending_classes()?;
    lock().realize(storage)
}

pub(crate) fn run_finalizer(finalizer: &Implementation, object: &AnyObject) {
    static DEALLOC: Site = Site::new("dealloc");
    finalizer.call(object, DEALLOC.selector(), ()).or_raise()
}

impl Runtime {
    /// Reads the declarations that have arrived since the last call.
    pub(super) fn read_declarations(&mut self) {
        let seen = self.declarations.newest;
        let unread = inventory::iter::<Declaration>.into_iter().take_while(|d| !seen.is_some_and(|s| ptr::eq(s, *d)));
        let mut late = Vec::new();
        for (position, declaration) in unread.enumerate() {
            if position == 0 {
                self.declarations.newest = Some(declaration);
            }
            match declaration {
                Declaration::Class(class) => {
                    class.mark_collected();
                    if class.declaration.is_foreign {
                        self.declarations.foreign.push(class);
                    } else {
                        self.names.insert(class.declaration.name, Named::Declared(class));
                    }
                }
                Declaration::Export(export) => _ = self.declarations.exports.insert(export.class().address(), *export),
                Declaration::Methods(block) => {
                    if block.has_load {
                        let methods = self.declarations.define(block);
                        self.declarations.loads.extend(methods.filter(|source| source.method.role == Role::Load));
                    }
                    match block.class.built() {
                        Some(class) => late.push((class, block)),
                        None => self.declarations.waiting.entry(block.class.address()).or_default().push(block),
                    }
                }
            }
        }
        late.sort_by_key(|(class, block)| (class.depth(), block.category));
        late.into_iter().for_each(|(class, block)| self.attach(class, &[block]));
        self.declarations.loads.sort_by_cached_key(|load| {
            let height = std::iter::successors(Some(load.block.class), |class| class.declaration.superclass).count();
            std::cmp::Reverse((load.block.category.is_some(), height, load.order()))
        });
    }

    pub(super) fn realize(&mut self, storage: &'static StaticClass) -> Result<&'static Class, Error> {
        if let Some(class) = storage.built() {
            return Ok(class);
        }
        let declaration = &storage.declaration;
        if !storage.is_collected() {
            let message = format!(
                "class {} was never registered: the program's static constructors have not run (on WebAssembly, call \
                 `__wasm_call_ctors` first), or `inventory` does not support this target",
                declaration.name
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let superclass = declaration.superclass.map(|superclass| self.realize(superclass)).transpose()?;
        let build = if declaration.is_foreign { Self::foreign_class } else { Self::build_declared };
        let class = build(self, storage, superclass)?;
        if declaration.is_foreign {
            // SAFETY: it descends from the declared superclass, and the declaration adds no field. The receivers of
            // its categories are checked against it below, and it has been usable all along.
            unsafe { storage.publish(class) };
        }

        let blocks = self.declarations.waiting.remove(&storage.address()).unwrap_or_default();
        let (own, categories): (Vec<_>, Vec<_>) = blocks.into_iter().partition(|block| block.category.is_none());
        self.attach(class, &own);
        self.attach(class, &categories);
        // SAFETY: just built for it.
        unsafe { storage.publish(class) };
        Ok(class)
    }

    fn build_declared(
        &mut self,
        storage: &'static StaticClass,
        superclass: Option<&'static Class>,
    ) -> Result<&'static Class, Error> {
        let blueprint = Blueprint {
            name: storage.declaration.name,
            superclass,
            instance_layout: Box::leak(Box::new(declared_layout(storage, superclass)?)),
            flags: if storage.declaration.thread_safe { Flags::THREAD_SAFE } else { Flags::NONE },
            declared: Some(storage),
        };
        let exported = self.declarations.exports.remove(&storage.address()).and_then(Export::claim);
        // SAFETY: it is unbuilt, and its Rust type starts with its superclass's.
        Ok(unsafe { self.build_at(blueprint, [exported.unwrap_or_else(Blueprint::allocate), Blueprint::allocate()]) })
    }

    /// Builds the classes that compiled code links to, whose symbols it may use at any time.
    pub(crate) fn realize_exports(&mut self) -> Result<(), Error> {
        let exports: Vec<_> = self.declarations.exports.values().map(|export| export.class()).collect();
        // One below a foreign class waits for that to be loaded.
        let is_ready = |class: &&'static StaticClass| {
            let mut levels = std::iter::successors(Some(*class), |level| level.declaration.superclass);
            levels.all(|level| !level.declaration.is_foreign || level.built().is_some())
        };
        exports.into_iter().filter(is_ready).try_for_each(|class| self.realize(class).map(drop))
    }

    fn attach(&mut self, class: &'static Class, blocks: &[&'static MethodBlock]) {
        for protocol in blocks.iter().filter_map(|block| block.protocol) {
            if !self.tables(class).protocols.contains(&protocol) {
                self.tables(class).protocols.push(protocol);
            }
        }
        let mut methods: Vec<_> = blocks.iter().flat_map(|block| self.declarations.define(block)).collect();
        methods.sort_by_key(|source| source.order());
        for source in methods {
            match source.method.role {
                Role::Instance if source.method.is_objc => self.declare_objc(class, source),
                Role::Class if source.method.is_objc => self.declare_objc(class.isa(), source),
                Role::Instance => self.attach_method(class, source),
                Role::Class => self.attach_method(class.isa(), source),
                // The macro allows one for each class.
                Role::Finalizer => _ = self.set_finalizer(class, &source.method.implementation),
                Role::Load => {}
            }
        }
    }

    /// Says whether the class had none before.
    pub(super) fn set_finalizer(&mut self, class: &'static Class, finalizer: &'static Implementation) -> bool {
        let below = self.descendants(class);
        below.into_iter().filter(|class| !class.is_metaclass()).for_each(|class| class.set(Flags::FINALIZES));
        class.finalizer.set(finalizer).is_ok()
    }

    /// A declaration that disagrees with another leaves a method that fails each send with the reason, so that the
    /// rest of the class works and a block that arrives late is treated like any other.
    fn attach_method(&mut self, class: &'static Class, source: &'static Source) {
        let selector = source.method.selector();
        let is_own = source.block.category.is_none() && source.block.protocol.is_none();
        let rival = self.tables(class).methods.get(&selector).and_then(|entry| entry.source);
        let (source, hidden) = match rival {
            Some(rival) if rival.order() > source.order() => (rival, Some(source)),
            rival => (source, rival),
        };
        let declared = &source.method.implementation;
        let earlier_conflict = self.tables(class).methods.get(&selector).and_then(Entry::conflict);
        let body = match self.check_declared(class, source, hidden) {
            Err(error) => declared.conflicted(error),
            Ok(()) => earlier_conflict.unwrap_or(declared),
        };
        self.edit(class, selector, declared.signature(), |entry| {
            (entry.source, entry.body, entry.signature) = (Some(source), Some(body), declared.signature());
            entry.is_own |= is_own;
        });
        hidden.into_iter().for_each(|hidden| hidden.method.set_direct(None, false));
    }

    fn check_declared(&mut self, class: &'static Class, source: &Source, hidden: Option<&Source>) -> Result<(), Error> {
        let (selector, own) = (source.method.selector(), &source.method.implementation);
        super::methods::require_unreserved(selector)?;
        own.require_receivers_of(class)?;
        if let Some(hidden) = hidden.filter(|hidden| hidden.block.category.is_some() == source.block.category.is_some())
        {
            return Err(Error::new(ErrorKind::Conflict, format!("it is defined twice: by {hidden} and by {source}")));
        }
        let inherited = self.find_method(class, selector);
        inherited.map_or(Ok(()), |method| own.require_c_types_of(method.implementation(), source))?;
        // Methods added at run time are left out, so that the verdict does not depend on when the class is built.
        let mut ancestors = class.ancestors().skip(1).take_while(|above| above.is_metaclass() == class.is_metaclass());
        let replaced = hidden.or_else(|| ancestors.find_map(|above| self.tables(above).methods.get(&selector)?.source));
        let Some(replaced) = replaced else { return Ok(()) };
        let theirs = &replaced.method.implementation;
        if own.signature().can_replace(theirs.signature(), selector) && own.is_unsafe() == theirs.is_unsafe() {
            return Ok(());
        }
        let spell = |method: &Implementation| {
            format!("{}{}", if method.is_unsafe() { "unsafe " } else { "" }, method.signature())
        };
        let message = format!("`{}` in {source} cannot override `{}` in {replaced}", spell(own), spell(theirs));
        Err(Error::new(ErrorKind::TypeMismatch, message))
    }
}
