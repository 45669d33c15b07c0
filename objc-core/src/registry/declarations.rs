//! Declared classes and method blocks: collected before `main` in any order, and built on first use.

use std::fmt;
use std::panic::Location;

use super::names::Named;
use super::{PropertyDeclaration, Protocol, Runtime};
use crate::hash::{HashMap, Seeded};
use crate::method::{Definitions, MethodDefinition, Role};
use crate::object::{Class, ClassType, StaticClass, storage};

/// All that the macros tell the runtime of.
pub enum Declaration {
    /// A struct with `#[objc_class]`.
    Class(&'static StaticClass),
    /// The root of a class that names no superclass, as the Foundation that is built in declares it.
    DefaultRoot(&'static StaticClass),
    /// An annotated `impl` block.
    Methods(MethodBlock),
    /// A trait with `#[objc_protocol]`.
    Protocol(&'static Protocol),
    /// A field or getter with `#[objc_property]`.
    Property(PropertyDeclaration),
    /// A type that derives `Encode`, as the function that says so.
    Type(fn()),
    /// A class that Objective-C links to.
    Export(&'static dyn Export),
    /// The stamp of a crate that this program shares with its plug-ins.
    Interface(&'static [u8]),
    /// What a plug-in says of itself.
    Plugin(PluginDeclaration),
}

/// What `plugin!` emits.
pub struct PluginDeclaration {
    /// The stamps of the shared crates that it was built against. They are here to be kept in its file.
    pub stamps: &'static [&'static [u8]],
    /// The name of each type in its source, with a hash of the definition and of all that this names; then
    /// `name::` for the plug-in and each shared crate, and `::` with the hash of all other crates.
    pub types: &'static [(&'static str, u64)],
}

/// A symbol through which Objective-C code links to a declared class.
///
/// # Safety
/// `claim` gives room for a class that is never freed or otherwise used, until a class has been built there.
pub unsafe trait Export: Sync {
    /// The class that the symbol names.
    fn class(&self) -> &'static StaticClass;
    /// The symbol's memory, unless a class is there already.
    fn claim(&self) -> Option<*mut Class>;
}

/// One annotated `impl` block.
pub struct MethodBlock {
    pub(crate) class: &'static StaticClass,
    define: fn(&mut Definitions),
    /// Its methods are needed before its class is.
    has_load: bool,
    pub(crate) category: Option<&'static str>,
    pub(super) protocol: Option<&'static Protocol>,
}

impl MethodBlock {
    /// A block of `T`'s methods, which `define` lists.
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

/// The declarations that have been read, and have yet to take effect.
pub(crate) struct Index {
    pub(crate) default_root: Option<&'static StaticClass>,
    /// The declared subclasses of each class, by the addresses of their declarations.
    pub(super) subclasses: HashMap<usize, Vec<&'static StaticClass>>,
    /// The properties that nobody has asked about, by the class's address.
    pub(super) properties: HashMap<usize, Vec<&'static PropertyDeclaration>>,
    /// The blocks of classes that are not built yet, by the class's address.
    pub(super) waiting: HashMap<usize, Vec<&'static MethodBlock>>,
    /// Where classes that are not built yet must be, by the class's address.
    pub(crate) exports: HashMap<usize, &'static dyn Export>,
    /// The stamps of the crates that plug-ins may be built against.
    pub(crate) interfaces: Vec<&'static [u8]>,
    /// The foreign classes that are not bound yet.
    pub(crate) foreign: Vec<&'static StaticClass>,
    /// The `+load` methods that have not run, the next one last.
    pub(super) loads: Vec<&'static Source>,
    /// Keeps methods that have been hidden reachable, so that a leak checker does not report them.
    pub(super) defined: Vec<&'static [Source]>,
}

impl Index {
    pub(super) const fn new() -> Self {
        Self {
            default_root: None,
            subclasses: HashMap::with_hasher(Seeded),
            properties: HashMap::with_hasher(Seeded),
            waiting: HashMap::with_hasher(Seeded),
            exports: HashMap::with_hasher(Seeded),
            interfaces: Vec::new(),
            foreign: Vec::new(),
            loads: Vec::new(),
            defined: Vec::new(),
        }
    }

    pub(super) fn define(&mut self, block: &'static MethodBlock) -> impl Iterator<Item = &'static Source> + use<> {
        let mut definitions = Definitions::default();
        (block.define)(&mut definitions);
        let methods = &*Box::leak(definitions.0.into_boxed_slice());
        let sources: &[Source] = Box::leak(methods.iter().map(|method| Source { method, block }).collect());
        self.defined.push(sources);
        sources.iter()
    }
}

impl Runtime {
    pub(super) fn read_declarations(&mut self, declarations: Vec<&'static Declaration>) {
        let mut late = Vec::new();
        for declaration in declarations {
            match declaration {
                Declaration::Class(class) => {
                    class.mark_collected();
                    if let Some(superclass) = class.declaration.superclass {
                        self.declarations.subclasses.entry(superclass.address()).or_default().push(class);
                    }
                    if class.declaration.is_foreign {
                        self.declarations.foreign.push(class);
                    } else {
                        self.names.insert(class.declaration.name, Named::Declared(class));
                    }
                }
                Declaration::DefaultRoot(class) => self.declarations.default_root = Some(class),
                Declaration::Protocol(protocol) => self.protocols.entry(protocol.name()).or_default().push(protocol),
                Declaration::Property(property) => {
                    // A class goes by its first declaration, if a plug-in has made several.
                    let class = property.class.built().and_then(Class::declared).unwrap_or(property.class);
                    self.declarations.properties.entry(class.address()).or_default().push(property);
                }
                Declaration::Export(export) => _ = self.declarations.exports.insert(export.class().address(), *export),
                Declaration::Interface(stamp) => self.declarations.interfaces.push(stamp),
                Declaration::Type(report) => report(),
                Declaration::Plugin(_) => {}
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
        for (class, block) in late {
            self.attach(class, &[block]);
        }
        self.declarations.loads.sort_by_cached_key(|load| {
            std::cmp::Reverse((load.block.category.is_some(), load.block.class.height(), load.order()))
        });
    }
}
