//! Building a declared class, and giving it the methods of its blocks.

use super::declarations::{Export, MethodBlock, Source};
use super::{Entry, Runtime, lock, register_late_classes, register_pending_classes};
use crate::error::{Error, ErrorKind, OrRaise};
use crate::method::{Implementation, Role};
use crate::object::{AnyObject, Blueprint, Class, Flags, InstanceLayout, StaticClass, with_isa};
use crate::selector::Site;
use crate::upcalls;

#[cold]
pub(crate) fn realize(storage: &'static StaticClass) -> Result<&'static Class, Error> {
    if storage.is_collected() { register_pending_classes() } else { register_late_classes() }?;
    lock().realize(storage)
}

pub(crate) fn run_finalizer(finalizer: &Implementation, object: &AnyObject) {
    static DEALLOC: Site = Site::new("dealloc");
    finalizer.call(object, DEALLOC.selector(), ()).or_raise()
}

pub(crate) fn run_constructed(constructed: &Implementation, object: &AnyObject) {
    static CONSTRUCTED: Site = Site::new("constructed");
    constructed.call(object, CONSTRUCTED.selector(), ()).or_raise()
}

/// The declared methods of a class that a category's, or a rival's, stand in front of.
#[derive(Default)]
pub(super) struct Hidden(pub(super) Vec<&'static Source>);

impl Runtime {
    pub(crate) fn realize(&mut self, storage: &'static StaticClass) -> Result<&'static Class, Error> {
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
        upcalls::require_foundation(storage)?;
        let superclass = declaration.superclass.map(|superclass| self.realize(superclass)).transpose()?;
        let build = if declaration.is_foreign { upcalls::foreign_class } else { Self::build_declared };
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
            flags: if storage.declaration.thread_safe { Flags::THREAD_SAFE } else { Flags::empty() },
            declared: Some(storage),
        };
        let exported = self.declarations.exports.remove(&storage.address()).and_then(Export::claim);
        // SAFETY: it is unbuilt, and its Rust type starts with its superclass's.
        let class =
            unsafe { self.build_at(blueprint, [exported.unwrap_or_else(Blueprint::allocate), Blueprint::allocate()]) };
        let has_rust_superclass = storage.declaration.superclass.is_some_and(|above| !above.declaration.is_foreign);
        upcalls::keep_count_in_header(self, class, has_rust_superclass);
        Ok(class)
    }

    /// The methods of the blocks that wait for `storage`, the class's own first. `class` adopts their protocols.
    pub(crate) fn take_sources(&mut self, storage: &StaticClass, class: &'static Class) -> Vec<&'static Source> {
        let blocks = self.declarations.waiting.remove(&storage.address()).unwrap_or_default();
        self.sources_of(class, &blocks)
    }

    pub(super) fn attach(&mut self, class: &'static Class, blocks: &[&'static MethodBlock]) {
        let methods = self.sources_of(class, blocks);
        self.attach_sources(class, methods);
    }

    fn sources_of(&mut self, class: &'static Class, blocks: &[&'static MethodBlock]) -> Vec<&'static Source> {
        for protocol in blocks.iter().filter_map(|block| block.protocol) {
            self.adopt(class, protocol);
        }
        let mut methods: Vec<_> = blocks.iter().flat_map(|block| self.declarations.define(block)).collect();
        methods.sort_by_key(|source| source.order());
        methods
    }

    pub(crate) fn attach_sources(&mut self, class: &'static Class, methods: Vec<&'static Source>) {
        for source in methods {
            match source.method.role {
                Role::Instance if source.method.is_objc => upcalls::declare_objc_method(self, class, source),
                Role::Class if source.method.is_objc => upcalls::declare_objc_method(self, class.isa(), source),
                Role::Instance => self.attach_method(class, source),
                Role::Class => self.attach_method(class.isa(), source),
                // The macro allows one of each of these for a class.
                Role::Finalizer => self.set_finalizer(class, &source.method.implementation),
                Role::Constructed => {
                    _ = source.block.class.constructed.set(&source.method.implementation);
                    self.mark_descendants(class, Flags::SETS_UP);
                }
                Role::Load => {}
            }
        }
    }

    pub(super) fn set_finalizer(&mut self, class: &'static Class, finalizer: &'static Implementation) {
        self.mark_descendants(class, Flags::FINALIZES);
        class.finalizer.set(Some(finalizer));
    }

    fn mark_descendants(&mut self, class: &'static Class, flag: Flags) {
        self.descendants(class).into_iter().filter(|class| !class.is_metaclass()).for_each(|class| class.set(flag));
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
        self.set_body(class, selector, body, |entry| {
            (entry.source, entry.signature) = (Some(source), declared.signature());
            entry.is_own |= is_own;
        });
        if let Some(hidden) = hidden {
            hidden.method.set_direct(None, false);
            self.tables(class).attachment::<Hidden>().0.push(hidden);
        }
    }

    pub(super) fn check_declared(
        &mut self,
        class: &'static Class,
        source: &Source,
        hidden: Option<&Source>,
    ) -> Result<(), Error> {
        let (selector, own) = (source.method.selector(), &source.method.implementation);
        super::methods::require_unreserved(selector)?;
        own.require_receivers_of(class)?;
        // One that is there as the Foundation arrives holds for Rust's senders alone, and needs no refusal.
        if source.block.category.is_some() && !upcalls::are_loads_held() {
            self.require_open_to_rust(class, selector, upcalls::Reach::Class)?;
        }
        if let Some(hidden) = hidden.filter(|hidden| hidden.block.category.is_some() == source.block.category.is_some())
        {
            return Err(Error::new(ErrorKind::Conflict, format!("it is defined twice: by {hidden} and by {source}")));
        }
        let is_namesake_of =
            |owner: &Class| owner.instance_class().superclass().is_none() && upcalls::is_namesake(own, selector);
        let inherited = self.find_method(class, selector).filter(|method| !is_namesake_of(method.class()));
        inherited.map_or(Ok(()), |method| own.require_c_types_of(method.handle(), source))?;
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
        let message = format!("`{}` in {source} cannot override `{}` in {replaced}", spell(own), spell(theirs))
            + &own.signature().advice_for(theirs.signature());
        Err(Error::new(ErrorKind::TypeMismatch, message))
    }
}

impl Implementation {
    /// Fails unless this, which `source` declares, takes and returns what an Objective-C method does.
    pub(crate) fn require_c_types_of(&self, objc_method: &Self, source: &Source) -> Result<(), Error> {
        let types = objc_method.objc_types().map(|types| types.to_string_lossy());
        let Some(types) = types.filter(|types| !self.signature().agrees_in_c_with(types)) else { return Ok(()) };
        let (own, encoding) = (self.signature(), self.signature().type_encoding());
        let message = format!("`{own}` in {source} is `{encoding}` in C, but the Objective-C method is `{types}`");
        Err(Error::new(ErrorKind::TypeMismatch, message))
    }
}

/// The layout of a declared class, which under an Objective-C one must have left room for that one's ivars.
fn declared_layout(storage: &'static StaticClass, superclass: Option<&Class>) -> Result<InstanceLayout, Error> {
    let (declaration, instance_layout) = (&storage.declaration, InstanceLayout::new(Some(storage)));
    let Some(superclass) = superclass.filter(|above| above.has(Flags::HAS_OBJC)) else { return Ok(instance_layout) };
    let (inherited, room) = (superclass.instance_layout(), with_isa(declaration.inherited));
    let is_declared = |builtin: &StaticClass| {
        std::iter::successors(declaration.superclass, |above| above.declaration.superclass)
            .any(|above| above.is_same_class(builtin))
    };
    // The subclass's type must know of every ancestor that has fields, or is thread-safe.
    let is_needed = |above: &StaticClass| {
        above.declaration.layout.size() > 0 || above.declaration.thread_safe && !declaration.thread_safe
    };
    let obstacle = if let Some(missing) =
        superclass.lineage().iter().find(|above| is_needed(above) && !is_declared(above))
    {
        format!("its declaration must have `superclass = {}`", missing.declaration.name)
    } else if inherited.ivars().next().is_some() {
        "it has ivars that were added from Rust at run time".into()
    } else if inherited.layout().size() > room.size() || inherited.layout().align() > room.align() {
        let (size, align) = (inherited.layout().size(), inherited.layout().align());
        format!(
            "its instances take {size} bytes aligned to {align}, and its declaration leaves {} aligned to {}; write \
             `reserved = {size}` or more there",
            room.size(),
            room.align()
        )
    } else {
        return Ok(instance_layout.under_objc(inherited));
    };
    Err(Error::new(ErrorKind::Unsupported, format!("{} cannot subclass {superclass}: {obstacle}", declaration.name)))
}
