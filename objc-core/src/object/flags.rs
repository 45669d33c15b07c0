//! The facts about a class that fit in a bit each.

use crate::sync::{AtomicUsize, Ordering};

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(crate) struct Flags: usize {
        /// clang's ABI fixes this bit.
        const METACLASS = 1 << 0;
        const THREAD_SAFE = 1 << 1;
        /// Instances have no header: they are classes or static objects.
        const UNCOUNTED = 1 << 2;
        const TAGGED = 1 << 3;
        /// The runtime made this subclass to hook or observe single objects.
        const GENERATED = 1 << 4;
        const DISPOSED = 1 << 5;
        /// This class or an ancestor has a finalizer.
        const FINALIZES = 1 << 6;
        /// `new`, `alloc` and `init` are still the default root's own, so `new()` need not send them.
        const PLAIN_NEW = 1 << 7;
        /// `+initialize` has finished. clang's ABI fixes this bit.
        const INITIALIZED = 1 << 8;
        const UNREGISTERED = 1 << 9;
        /// Instances are `Protocol` structures.
        const PROTOCOL = 1 << 10;
        /// The class was made at run time, and counts its instances and subclasses to know when it is out of use.
        const DISPOSABLE = 1 << 11;
        /// This class or an ancestor has an `#[objc_constructed]` function.
        const SETS_UP = 1 << 23;
        /// A later version of a plug-in has declared the class again.
        const RELOADED = 1 << 24;
        /// A later version of a plug-in has replaced or removed the class.
        const SUPERSEDED = 1 << 25;

        // The rest are set only for Objective-C.

        /// This very class was compiled from Objective-C, or made through the C functions.
        const OBJC = 1 << 12;
        /// This class or an ancestor was.
        const HAS_OBJC = 1 << 13;
        /// Instances are counted atomically although Rust keeps them on one thread, since C may not.
        const ATOMIC = 1 << 14;
        /// Instances are counted by sending them `retain` and `release`.
        const COUNTS_BY_MESSAGE = 1 << 15;
        /// Instances live on a stack, or in other memory that is not the runtime's, so Rust can only borrow them.
        const TRANSIENT = 1 << 16;
        /// Each instance has a size of its own.
        const SIZED = 1 << 17;
        /// This class or an ancestor has a `.cxx_construct`.
        const CONSTRUCTS = 1 << 18;
        /// This class or an ancestor has a `.cxx_destruct`.
        const DESTRUCTS = 1 << 19;
        /// The class says that `alloc` need not be sent.
        const TRIVIAL_ALLOC = 1 << 20;
        /// The class says that `init` need not be sent.
        const TRIVIAL_INIT = 1 << 21;
        /// Objective-C knows this built-in class from a header that ships with the library, and so none of its
        /// categories.
        const FIXED_HEADER = 1 << 22;
        /// The runtime made this subclass for C, which is shown the superclass in its place.
        const HIDDEN = 1 << 26;
        /// The class's own code allocates its instances, with no header, and counts them if anything does.
        const HEADERLESS = 1 << 27;
        /// This very class was compiled into a shared library, and no built-in class stands for it.
        const IN_LIBRARY = 1 << 28;
        /// This very class has an `unsafe(foreign)` declaration.
        const DECLARED_FOREIGN = 1 << 29;

        /// Classes whose instances have nothing of ours in front.
        const NO_HEADER = Self::UNCOUNTED.bits() | Self::HEADERLESS.bits();
        /// Classes that take no new instance, subclass or `set_class`.
        const CLOSED = Self::UNCOUNTED.bits() | Self::TAGGED.bits() | Self::SIZED.bits() | Self::GENERATED.bits()
            | Self::DISPOSED.bits() | Self::UNREGISTERED.bits();
        /// Classes whose instances take more than writing their Rust type after a header.
        const NOT_AS_DECLARED = Self::CLOSED.bits() | Self::SETS_UP.bits() | Self::HEADERLESS.bits();
        /// What a new subclass takes from its superclass.
        const INHERITED = Self::THREAD_SAFE.bits() | Self::FINALIZES.bits() | Self::PLAIN_NEW.bits()
            | Self::SETS_UP.bits() | Self::DISPOSABLE.bits() | Self::HAS_OBJC.bits() | Self::COUNTS_BY_MESSAGE.bits()
            | Self::CONSTRUCTS.bits() | Self::DESTRUCTS.bits() | Self::TRIVIAL_ALLOC.bits() | Self::TRIVIAL_INIT.bits();
    }
}

/// A class's word of flags.
#[repr(transparent)]
pub(super) struct AtomicFlags(AtomicUsize);

impl AtomicFlags {
    pub(super) fn new(flags: Flags) -> Self {
        Self(AtomicUsize::new(flags.bits()))
    }

    #[inline(always)]
    pub(super) fn get(&self) -> Flags {
        // Acquire: pairs with the release in `set`, so what `+initialize` did is seen.
        Flags::from_bits_retain(self.0.load(Ordering::Acquire))
    }

    pub(super) fn set(&self, flags: Flags) {
        // Release: pairs with the acquire in `get`.
        self.0.fetch_or(flags.bits(), Ordering::Release);
    }

    pub(super) fn clear(&self, flags: Flags) {
        // Relaxed: a cleared flag publishes nothing.
        self.0.fetch_and(!flags.bits(), Ordering::Relaxed);
    }
}
