//! Putting a version of a plug-in in the place of the last one, or of none.

use std::ptr;

use super::collection::unsettle;
use super::image::Image;
use super::likeness::Kept;
use super::names::Named;
use super::{Declaration, Runtime, Source};
use crate::error::{Error, ErrorKind};
use crate::hash::HashSet;
use crate::method::{MessageName, Role};
use crate::object::{Class, Flags};

type Methods = Vec<(&'static Class, &'static Source)>;

impl Runtime {
    /// Registers all of `new` in place of `old`, or else changes nothing.
    pub(crate) fn supersede(&mut self, old: &Image, new: &mut Image) -> Result<(), Error> {
        self.require_free_names(old, new)?;
        old.require_same_passed_types(new)?;
        let kept = new.kept_classes(old);
        let own: HashSet<_> = new.classes.iter().map(|class| class.address()).collect();

        // A class that is new gets its methods as it is built.
        let (mut joined, mut methods) = (Vec::new(), Methods::new());
        for &block in &new.blocks {
            let address = block.class.address();
            let class = match kept.get(&address) {
                Some(class) => class,
                None if own.contains(&address) || !block.class.is_collected() => continue,
                None => self.realize(block.class)?,
            };
            joined.push((class, block));
            methods.extend(self.declarations.define(block).map(|source| (class, source)));
        }
        let leaving: HashSet<_> = old.methods.iter().map(|(_, source)| ptr::from_ref(*source)).collect();
        for &(class, source) in &methods {
            self.require_fit(class, source, &leaving, kept.contains_key(&source.block.class.address()))?;
        }

        // The classes that are replaced or removed keep all that they have.
        let (old_own, still): (HashSet<_>, HashSet<_>) =
            (old.classes.iter().filter_map(|class| class.built()).collect(), kept.values().copied().collect());
        let stays = |class: &&'static Class| still.contains(class) || !old_own.contains(class);
        self.pass_on_names(old, new, &kept);
        old_own.difference(&still).for_each(|class| class.set(Flags::SUPERSEDED));
        for (class, protocol) in
            old.blocks.iter().filter_map(|block| block.class.built().filter(stays).zip(block.protocol))
        {
            self.disown(class, protocol);
        }
        for (class, protocol) in joined.iter().filter_map(|(class, block)| Some((*class, block.protocol?))) {
            self.adopt(class, protocol);
        }
        for (class, property) in old.properties.iter().filter_map(|own| Some((own.class.built().filter(stays)?, own))) {
            self.remove_property(class, property);
        }
        let old_methods = old.methods.iter().filter(|(class, _)| stays(class)).copied().collect();
        self.swap_methods(old_methods, &methods, &leaving, &still);
        for (declared, class) in new.classes.iter().filter_map(|own| Some((*own, *kept.get(&own.address())?))) {
            class.declared().inspect(|first| first.successor.set(Some(declared)));
            class.set(Flags::RELOADED);
        }

        let joined: HashSet<_> = joined.iter().map(|(_, block)| ptr::from_ref(*block)).collect();
        let is_unread = |declaration: &&Declaration| match declaration {
            Declaration::Class(class) => !kept.contains_key(&class.address()),
            Declaration::Methods(block) => !joined.contains(&ptr::from_ref(block)),
            _ => true,
        };
        self.declarations
            .loads
            .extend(methods.iter().map(|(_, source)| *source).filter(|s| s.method.role == Role::Load));
        self.read_declarations(std::mem::take(&mut new.declarations).into_iter().filter(is_unread).collect());
        unsettle();
        for class in new.classes.iter().filter(|class| !kept.contains_key(&class.address())) {
            let first = self.declarations.defined.len();
            // One below an Objective-C class that is missing says so when it is used.
            let Ok(class) = self.realize(class) else { continue };
            let sources = self.declarations.defined[first..].iter().copied().flatten();
            methods.extend(
                sources.filter(|source| source.block.class.built() == Some(class)).map(|source| (class, source)),
            );
        }
        new.methods = methods;
        new.note_passed_types(old);
        Ok(())
    }

    fn require_free_names(&self, old: &Image, new: &Image) -> Result<(), Error> {
        let clash = |kind, name| Error::new(ErrorKind::Conflict, format!("there already is a {kind} named `{name}`"));
        let (old_classes, mut seen): (HashSet<_>, _) =
            (old.classes.iter().map(|class| class.address()).collect(), HashSet::default());
        let is_old = |holder: Named| matches!(holder, Named::Declared(class) if old_classes.contains(&class.address()));
        for name in new.classes.iter().map(|class| class.declaration.name) {
            if !(self.names.holders(name).all(is_old) && seen.insert(name)) {
                return Err(clash("class", name));
            }
        }
        seen.clear();
        for name in new.protocols.iter().map(|protocol| protocol.name()) {
            if !(self.protocols.get(name).into_iter().flatten().all(|holder| old.protocols.contains(holder))
                && seen.insert(name))
            {
                return Err(clash("protocol", name));
            }
        }
        Ok(())
    }

    /// Fails if the method would spoil one of the host's, or has other types than the hooks around it.
    fn require_fit(
        &mut self,
        class: &'static Class,
        source: &Source,
        leaving: &HashSet<*const Source>,
        is_own_class: bool,
    ) -> Result<(), Error> {
        let (Some(owner), selector) = (source.owner(class), source.method.selector()) else { return Ok(()) };
        let name = MessageName(owner, selector);
        if !is_own_class && !source.method.is_objc {
            let rival =
                self.sources(owner, selector).into_iter().rfind(|rival| !leaving.contains(&ptr::from_ref(*rival)));
            self.check_declared(owner, source, rival).map_err(|error| error.during(name))?;
        }
        let signature = source.method.implementation.signature();
        let was = self.tables(owner).methods.get(&selector).map(|entry| entry.signature);
        let Some(was) = was.filter(|was| !was.can_call(signature)) else { return Ok(()) };
        let descendants = self.descendants(owner);
        let is_hooked =
            |below: &&Class| self.tables(below).methods.get(&selector).is_some_and(|entry| entry.hooks.is_some());
        if descendants.iter().any(is_hooked) {
            let message = format!("{name} is hooked or observed as `{was}`, and would become `{signature}`");
            return Err(Error::new(ErrorKind::TypeMismatch, message));
        }
        Ok(())
    }

    fn pass_on_names(&mut self, old: &Image, new: &Image, kept: &Kept) {
        for &class in &old.classes {
            self.names.remove(
                class.declaration.name,
                |holder| matches!(holder, Named::Declared(own) if ptr::eq(*own, class)),
            );
        }
        for protocol in &old.protocols {
            self.protocols.remove(protocol.name());
        }
        for (declared, class) in new.classes.iter().filter_map(|own| Some((*own, *kept.get(&own.address())?))) {
            declared.mark_collected();
            // SAFETY: it has the fields, threading and superclass that the class was declared with.
            unsafe { declared.publish(class) };
            self.names.insert(declared.declaration.name, Named::Declared(declared));
        }
    }

    fn swap_methods(
        &mut self,
        old: Methods,
        new: &Methods,
        leaving: &HashSet<*const Source>,
        kept: &HashSet<&'static Class>,
    ) {
        let place =
            |(class, source): &(&'static Class, &Source)| Some((source.owner(class)?, source.method.selector()));
        self.change_together(old.iter().chain(new).filter_map(place).collect(), |runtime| {
            // What a category hid comes back, unless another takes that one's place.
            let mut attached = new.clone();
            for (owner, selector) in old.iter().filter_map(place) {
                let staying =
                    runtime.detach(owner, selector).into_iter().filter(|own| !leaving.contains(&ptr::from_ref(*own)));
                attached.extend(staying.map(|source| (owner.instance_class(), source)));
            }
            attached.sort_by_key(|(class, source)| (class.depth(), source.order()));
            for &(class, source) in &attached {
                runtime.attach_sources(class, vec![source]);
            }
            let has_finalizer =
                |(class, source): &(&'static Class, &Source)| (source.method.role == Role::Finalizer).then_some(*class);
            let finalized: HashSet<_> = new.iter().filter_map(has_finalizer).collect();
            kept.difference(&finalized).for_each(|class| class.finalizer.set(None));
        });
    }
}
