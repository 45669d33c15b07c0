//! Closures as blocks, and Rust values on their way into and out of a block's C function.

use std::alloc::Layout;
use std::any::TypeId;
use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::mem::{self, MaybeUninit};
use std::ptr;
use std::sync::Arc;

use objc_core::__abi::Mutex;
use objc_core::__abi::{BlockValue, id_from_raw, type_info, type_mismatch};
use objc_core::{AnyObject, Arguments, Id, ObjectType, Signature};

use super::classes;
use super::home::Home;
use super::literal::{Descriptor, HAS_HELPERS, HAS_SIGNATURE, Helpers, Literal, RETURNS_IN_MEMORY, RawBlock};
use super::signature::block_types;
use crate::failure::raise;

/// The arguments of a [`Block`](super::Block): a tuple of up to 12 owned values that C can pass.
///
/// # Safety
/// Only this crate implements the trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of arguments for a block",
    note = "a block takes a tuple of owned values, such as `()`, `(i32,)` or `(Id<NSString>, f64)`"
)]
pub unsafe trait BlockArguments: Arguments + 'static {
    /// # Safety
    /// `invoke` is the function of `block`, and has these types.
    #[doc(hidden)]
    unsafe fn pass_to<R>(&self, invoke: *const c_void, block: *mut AnyObject) -> MaybeUninit<R>;
}

/// A closure that can become a [`Block<A, R>`](super::Block): any `Fn` of the values in `A` that returns `R`.
///
/// # Safety
/// Only this crate implements the trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot become a block",
    note = "write out the closure's argument types, and take objects as `Id<T>`: a block's values are owned"
)]
pub unsafe trait BlockBody<A, R>: 'static {
    /// The function of a block that holds a `Self`.
    #[doc(hidden)]
    const INVOKE: *const c_void;
}

macro_rules! arities {
    ([$($A:ident $value:ident)*] $($next:ident $next_value:ident $($rest:tt)*)?) => {
        // SAFETY: C borrows a copy of each value's bytes, while `self` keeps what they own.
        unsafe impl<$($A: BlockValue),*> BlockArguments for ($($A,)*) {
            unsafe fn pass_to<R>(&self, invoke: *const c_void, block: *mut AnyObject) -> MaybeUninit<R> {
                type Invoke<R, $($A),*> = unsafe extern "C-unwind" fn(*mut AnyObject, $(MaybeUninit<$A>),*) -> MaybeUninit<R>;
                let ($($value,)*) = self;
                // SAFETY: `invoke` takes the block and these types.
                unsafe { mem::transmute::<*const c_void, Invoke<R, $($A),*>>(invoke)(block, $(MaybeUninit::new(ptr::read($value))),*) }
            }
        }

        // SAFETY: the function has the C forms of these types.
        unsafe impl<F: Fn($($A),*) -> R + 'static, $($A: BlockValue,)* R: BlockValue> BlockBody<($($A,)*), R> for F {
            const INVOKE: *const c_void = {
                /// # Safety
                /// The block is live and holds an `F`, and each argument is a value of its C type.
                unsafe extern "C-unwind" fn invoke<F: Fn($($A),*) -> R + 'static, $($A: BlockValue,)* R: BlockValue>(
                    block: *mut Closure<F>,
                    $($value: MaybeUninit<$A>),*
                ) -> MaybeUninit<R> {
                    // SAFETY: C calls a block's function with that block, and the types in its signature.
                    unsafe { Closure::run(block, |body| body($(import($value).unwrap_or_else(refuse_argument)),*)) }
                }
                invoke::<F, $($A,)* R> as *const c_void
            };
        }

        arities!(@next [$($A $value)*] $($next $next_value $($rest)*)?);
    };
    (@next [$($done:tt)*]) => {};
    (@next [$($done:tt)*] $next:ident $next_value:ident $($rest:tt)*) => {
        arities!([$($done)* $next $next_value] $($rest)*);
    };
}

arities!([] A0 a0 A1 a1 A2 a2 A3 a3 A4 a4 A5 a5 A6 a6 A7 a7 A8 a8 A9 a9 A10 a10 A11 a11);

/// Checks what C passed, and takes a reference to what it points at.
///
/// # Safety
/// `value` holds a value of the C type for `T`.
pub(super) unsafe fn import<T: BlockValue>(mut value: MaybeUninit<T>) -> Option<T> {
    // SAFETY: the value is one of the C type for `T`; `import` makes it valid or refuses.
    unsafe { T::__import(value.as_mut_ptr()).then(|| value.assume_init()) }
}

fn refuse_argument<T: BlockValue>() -> T {
    raise(type_mismatch(format!("a block's argument from C is not a valid `{}`", type_info::<T>())))
}

/// The flag of a block whose descriptor is a [`ClosureDescriptor`]. Compilers leave the low bits clear.
const HOLDS_CLOSURE: u32 = 1;

#[repr(C)]
struct Closure<F> {
    literal: Literal,
    /// The one thread that may use `body`, unless any may.
    home: Option<Arc<Home>>,
    body: F,
}

impl<F: 'static> Closure<F> {
    /// # Safety
    /// `this` is a live block.
    unsafe fn is_usable_here(this: *mut Self) -> bool {
        // SAFETY: the block is live.
        unsafe { (*this).home.as_deref() }.is_none_or(Home::is_here)
    }

    /// # Safety
    /// `this` is a live block, and C takes the result.
    unsafe fn run<R: BlockValue>(this: *mut Self, call: impl FnOnce(&F) -> R) -> MaybeUninit<R> {
        // SAFETY: the block is live; the result is not dropped once it has been exported.
        unsafe {
            assert!(
                Self::is_usable_here(this),
                "a block made with `Block::new` was called on another thread; make it with `Block::new_shared`"
            );
            // The closure may release the caller's only reference.
            let _alive = (*this.cast::<AnyObject>()).retain();
            let mut result = MaybeUninit::new(call(&(*this).body));
            R::__export(result.as_mut_ptr());
            result
        }
    }

    /// # Safety
    /// `this` is a block that holds an `F`, and is not used again.
    unsafe extern "C-unwind" fn dispose(this: *mut Literal) {
        let this = this.cast::<Self>();
        // SAFETY: this runs once, when the block's last reference is gone. A confined closure is only moved here.
        let (home, body) = unsafe { ((&raw const (*this).home).read(), (&raw const (*this).body).read()) };
        if let Some(home) = home {
            home.dispose_of(body);
        }
    }
}

#[repr(C)]
struct ClosureDescriptor {
    descriptor: Descriptor,
    helpers: Helpers,
    signature: *const c_char,
    flags: u32,
    /// The type `(A, R)`.
    types: TypeId,
}

// SAFETY: the signature is an immortal string.
unsafe impl Sync for ClosureDescriptor {}

/// Rust has no generic statics, so each type of closure finds its descriptor in a table.
fn descriptor<F: 'static, A: BlockArguments, R: BlockValue>() -> &'static ClosureDescriptor {
    static DESCRIPTORS: Mutex<BTreeMap<TypeId, &ClosureDescriptor>> = Mutex::new(BTreeMap::new());
    DESCRIPTORS.lock().entry(TypeId::of::<(F, A, R)>()).or_insert_with(|| {
        let signature = block_types(Signature::of::<A, R>());
        // Only x86-64 needs the flag, where this is the rule for every type that Rust has.
        let in_memory = cfg!(target_arch = "x86_64") && size_of::<R>() > 16;
        Box::leak(Box::new(ClosureDescriptor {
            descriptor: Descriptor { reserved: 0, size: size_of::<Closure<F>>() },
            // It starts on the heap, so it is never copied.
            helpers: Helpers { copy: None, dispose: Some(Closure::<F>::dispose) },
            signature: signature.into_raw(),
            flags: HOLDS_CLOSURE | HAS_HELPERS | HAS_SIGNATURE | if in_memory { RETURNS_IN_MEMORY } else { 0 },
            types: TypeId::of::<(A, R)>(),
        }))
    })
}

/// # Safety
/// `thread` is the current thread, unless `F` is `Send + Sync`.
pub(super) unsafe fn new_block<F: BlockBody<A, R>, A: BlockArguments, R: BlockValue>(
    body: F,
    home: Option<Arc<Home>>,
) -> Id<AnyObject> {
    let descriptor = descriptor::<F, A, R>();
    // SAFETY: the descriptor and the function are those of a `Closure<F>`, which is whole before it has an owner.
    unsafe {
        let block = classes::allocate(
            Layout::new::<Closure<F>>(),
            descriptor.flags,
            F::INVOKE,
            ptr::from_ref(descriptor).cast(),
        );
        let closure = block.as_ptr().cast::<Closure<F>>();
        (&raw mut (*closure).home).write(home);
        (&raw mut (*closure).body).write(body);
        id_from_raw(block.object())
    }
}

/// Whether the block was made from a closure of exactly these types.
pub(super) fn holds_closure<A: 'static, R: 'static>(block: RawBlock) -> bool {
    // SAFETY: the flag says what the descriptor is.
    block.has(HOLDS_CLOSURE)
        && unsafe { (*block.descriptor().cast::<ClosureDescriptor>()).types } == TypeId::of::<(A, R)>()
}
