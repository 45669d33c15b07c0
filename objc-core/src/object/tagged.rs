//! Tagged pointers: objects whose value is the pointer itself.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::{fmt, ptr};

use super::types::{Shared, storage};
use super::{AnyObject, Class, ClassType, Flags, Id};
use crate::error::{Error, ErrorKind};
use crate::upcalls;

/// Objects are word-aligned, which leaves these bits free.
pub(super) const TAG_MASK: usize = align_of::<usize>() - 1;
const TAG_BITS: u32 = TAG_MASK.count_ones();

/// The class of each tag. An entry is written once, unless C takes it over; the first is never used.
pub static TAGGED_CLASSES: TagTable = TagTable([const { AtomicPtr::new(ptr::null_mut()) }; _]);

/// Outside this crate only assembly can look inside.
#[repr(transparent)]
pub struct TagTable(pub(crate) [AtomicPtr<Class>; TAG_MASK + 1]);

#[inline(always)]
pub(super) fn class_of(object: &AnyObject) -> &'static Class {
    // Hidden, or the caller's test for a tag would take an instruction more to keep the tag for this.
    let address = std::hint::black_box(object.address());
    // Acquire: pairs with the release in `Tag::register`.
    // SAFETY: an entry is null or holds an immortal class.
    unsafe { TAGGED_CLASSES.0[address & TAG_MASK].load(Ordering::Acquire).as_ref() }
        .unwrap_or_else(|| unknown_tag(address))
}

/// Only C can make such a pointer.
#[cold]
fn unknown_tag(address: usize) -> ! {
    upcalls::throw(Error::new(
        ErrorKind::TypeMismatch,
        format!("no class has the tag of the small object {address:#x}"),
    ))
}

/// A class's entry in the table of tagged pointers, and the way to make its instances.
///
/// The class is `thread_safe` and has no fields. Its methods read the value with
/// [`tagged_payload`](AnyObject::tagged_payload).
///
/// ```
/// use objc_core::{Tag, prelude::*};
///
/// #[objc_class(thread_safe)]
/// struct Colour;
///
/// let colours = Tag::<Colour>::register(3)?;
/// let red = colours.object(0xFF_00_00).expect("24 bits fit");
/// assert_eq!((red.class(), red.tagged_payload()), (Colour::class(), Some(0xFF_00_00)));
/// # Ok::<(), objc_core::Error>(())
/// ```
pub struct Tag<T> {
    number: usize,
    class: PhantomData<fn(T) -> T>,
}

impl<T: ClassType<Threading = Shared>> Tag<T> {
    /// How many bits a payload may have: 61, or 30 where pointers have 32.
    pub const PAYLOAD_BITS: u32 = usize::BITS - TAG_BITS;

    /// Gives tag `number` to `T` for good; asking again for the same pair is allowed. From then on `T` cannot be
    /// allocated or subclassed.
    ///
    /// Tags run from 1 to 7, or to 3 where pointers have 32 bits. `NSNumber` takes 1 and `NSString` takes 4 on first
    /// use, and both use the heap if theirs is gone.
    ///
    /// # Errors
    /// If there is no such tag, another class has it, or `T` is a class with fields.
    #[inline]
    pub fn register(number: usize) -> Result<Self, Error> {
        Self::registered(number).map_or_else(|| Self::claim(number), Ok)
    }

    #[inline]
    fn registered(number: usize) -> Option<Self> {
        // Acquire: pairs with the release in `claim`.
        let holder = TAGGED_CLASSES.0.get(number)?.load(Ordering::Acquire);
        (storage::<T>().built().is_some_and(|class| ptr::eq(class, holder)))
            .then_some(Self { number, class: PhantomData })
    }

    #[cold]
    fn claim(number: usize) -> Result<Self, Error> {
        let class = T::class();
        let refuse = |kind, reason: String| Error::new(kind, format!("cannot give tag {number} to {class}: {reason}"));
        if T::HAS_FOREIGN || size_of::<T>() != 0 || align_of::<T>() != 1 {
            return Err(refuse(
                ErrorKind::Unsupported,
                "it has fields, and a tagged pointer has no room for them".into(),
            ));
        }
        if class.ancestors().any(|above| above.has(Flags::HEADERLESS)) {
            let reason = "its root was compiled by GCC, whose code reads the memory of every object";
            return Err(refuse(ErrorKind::Unsupported, reason.into()));
        }
        let entry = TAGGED_CLASSES.0.get(number).filter(|_| number != 0);
        let entry = entry.ok_or_else(|| refuse(ErrorKind::Unsupported, format!("tags run from 1 to {TAG_MASK}")))?;
        upcalls::ensure_initialized(class)?;
        let pointer = ptr::from_ref(class).cast_mut();
        // Release and acquire: pair with the loads in `class_of` and `registered`, and with a winner's exchange.
        match entry.compare_exchange(ptr::null_mut(), pointer, Ordering::Release, Ordering::Acquire) {
            Err(holder) if holder != pointer => {
                // SAFETY: entries hold immortal classes.
                Err(refuse(ErrorKind::Conflict, format!("{} has it", unsafe { &*holder })))
            }
            _ => {
                class.set(Flags::TAGGED);
                Ok(Self { number, class: PhantomData })
            }
        }
    }

    /// The instance that holds `payload`, unless that has more than [`PAYLOAD_BITS`](Self::PAYLOAD_BITS).
    #[inline]
    pub fn object(self, payload: usize) -> Option<Id<T>> {
        // SAFETY: the table maps the tag to `T`, which has no size, and tagged pointers have no count.
        (payload >> Self::PAYLOAD_BITS == 0)
            .then(|| unsafe { Id::adopt(AnyObject::at(payload << TAG_BITS | self.number)) })
    }
}

impl AnyObject {
    /// The isa, unless this is a tagged pointer that no class has claimed, as C can make.
    #[inline(always)]
    pub(crate) fn known_isa(&self) -> Option<&'static Class> {
        // Acquire: pairs with the release in `Tag::register`.
        // SAFETY: an entry is null or holds an immortal class.
        self.stored_isa()
            .or_else(|| unsafe { TAGGED_CLASSES.0[self.address() & TAG_MASK].load(Ordering::Acquire).as_ref() })
    }

    /// The value held by a tagged pointer.
    #[inline]
    pub fn tagged_payload(&self) -> Option<usize> {
        self.is_tagged_pointer().then(|| self.address() >> TAG_BITS)
    }
}

impl<T> Clone for Tag<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Tag<T> {}

impl<T> fmt::Debug for Tag<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tag").field(&self.number).finish()
    }
}
