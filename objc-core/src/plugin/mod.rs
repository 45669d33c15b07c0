//! Separately built libraries whose classes join the program's, and can be reloaded.

mod file;
mod macros;
mod reloaded;

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::{fmt, fs, mem};

use file::{has_own_runtime, invalid, private_copy, require_plugin};
pub use reloaded::Reloaded;

use crate::error::Error;
use crate::hash::Seeded;
use crate::object::Class;
use crate::registry::image::Image;
use crate::registry::{self, Protocol, register_pending_classes};

/// A library that has been loaded, and what it brought. The manual's page on plug-ins has the set-up.
///
/// Its code stays in memory and its classes stay registered for the rest of the process, even once this is dropped.
///
/// ```no_run
/// use objc_core::{Plugin, prelude::*};
///
/// // SAFETY: it is our own plug-in.
/// let mut plugin = unsafe { Plugin::load("target/debug/libplugin.so") }?;
/// let object: Id<NSObject> = msg_send![plugin.classes()[0], new];
///
/// // SAFETY: only its methods have been edited.
/// let reloaded = unsafe { plugin.reload() }?;
/// assert!(reloaded.kept.contains(&object.class()));
/// # Ok::<(), objc_core::Error>(())
/// ```
pub struct Plugin {
    path: PathBuf,
    image: Image,
    /// Of the file's contents.
    hash: Option<u64>,
}

impl Plugin {
    /// Loads the library at `path`, registers its classes, categories and protocols, and runs their `+load` methods.
    ///
    /// # Errors
    /// If the file is missing, or is no plug-in; was built by another compiler, or against another build of objc-core
    /// or of the shared crate; carries its own runtime; or has a class, protocol or category method whose name is
    /// taken. Nothing is then registered.
    ///
    /// # Safety
    /// The file is one that the compiler made of sound code, since that code will run, constructors first. Each crate
    /// whose values pass between the plug-in and the host, or another plug-in, is a shared crate, or a dependency of
    /// one.
    pub unsafe fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        // The program may change its directory before it reloads.
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let mut plugin = Self { path, image: Image::default(), hash: None };
        // SAFETY: the file is sound, and there is no earlier version.
        unsafe { plugin.reload() }?;
        Ok(plugin)
    }

    /// Loads the file as it is now, in place of the last version. If it is the same, nothing happens.
    ///
    /// Objects keep their class, fields, hooks and observers, and run the new methods from their next send. A class
    /// whose fields have changed is replaced by a new one of that name, and its objects keep the old code.
    ///
    /// # Errors
    /// As for [`load`](Self::load); also if the file is half-written, a hooked or observed method has other types, or a
    /// type has changed that a method passes other than as an object. The last version then goes on running.
    ///
    /// # Panics
    /// If a `+load` method does. The new version is in place by then.
    ///
    /// # Safety
    /// As for [`load`](Self::load). Besides, a changed type may keep its `TypeId`, so no value of one is left where the
    /// new code would find it by that: in a `dyn Any`, a `Value`, an associated value, an ivar or closure added at run
    /// time, or a static of the shared crate. And no type that a class holds or a method passes has changed only
    /// through what a procedural macro makes of it, the environment, or a file that is not Rust source.
    pub unsafe fn reload(&mut self) -> Result<Reloaded, Error> {
        // SAFETY: the file is sound, and no value of a changed type is left.
        let reloaded = unsafe { self.replace_image() };
        let reloaded = reloaded.map_err(|error| error.during(format_args!("cannot load {}", self.path.display())))?;
        register_pending_classes().map(|()| reloaded)
    }

    /// # Safety
    /// As for [`reload`](Self::reload).
    unsafe fn replace_image(&mut self) -> Result<Reloaded, Error> {
        let bytes = fs::read(&self.path).map_err(invalid)?;
        let hash = Some(Seeded.hash_one(&bytes));
        if hash == self.hash {
            return Ok(Reloaded::default());
        }
        register_pending_classes()?;
        let interfaces = registry::lock().declarations.interfaces.clone();
        require_plugin(&bytes, &interfaces)?;

        let copy = private_copy(&bytes)
            .map_err(|error| invalid(format!("it cannot be copied to a temporary file: {error}")))?;
        // SAFETY: its constructors are sound.
        let (library, mut image) = Image::opened_by(|| unsafe { open(&copy) });
        let describe =
            |error: libloading::Error| std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
        mem::forget(library.map_err(|error| invalid(describe(error)))?);
        if image.types.is_none() {
            return Err(has_own_runtime());
        }
        registry::lock().supersede(&self.image, &mut image)?;
        let before = self.classes();
        (self.image, self.hash) = (image, hash);
        Ok(Reloaded::between(&before, &self.classes()))
    }

    /// The file that is loaded, and that [`reload`](Self::reload) reads again.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its classes, each after its superclass.
    pub fn classes(&self) -> Vec<&'static Class> {
        self.image.classes.iter().filter_map(|class| class.built()).collect()
    }

    /// Its categories, as the class and the category's name, in order of those names.
    pub fn categories(&self) -> Vec<(&'static Class, &'static str)> {
        let mut categories: Vec<_> =
            self.image.blocks.iter().filter_map(|block| block.class.built().zip(block.category)).collect();
        categories.sort_by_key(|(class, category)| (class.name(), *category));
        categories
    }

    /// Its protocols, by name.
    pub fn protocols(&self) -> Vec<&'static Protocol> {
        let mut protocols = self.image.protocols.clone();
        protocols.sort_by_key(|protocol| protocol.name());
        protocols
    }
}

/// A missing symbol is an error now, and not a crash when it is first called.
///
/// # Safety
/// The library's constructors are sound.
unsafe fn open(path: &Path) -> Result<libloading::Library, libloading::Error> {
    #[cfg(unix)]
    // SAFETY: its constructors are sound.
    return unsafe { libloading::os::unix::Library::open(Some(path), libc::RTLD_NOW | libc::RTLD_LOCAL) }
        .map(Into::into);
    #[cfg(not(unix))]
    // SAFETY: its constructors are sound.
    return unsafe { libloading::Library::new(path) };
}

impl fmt::Debug for Plugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plugin").field("path", &self.path).field("classes", &self.classes()).finish_non_exhaustive()
    }
}
