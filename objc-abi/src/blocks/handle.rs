//! A block with its types, for Rust to make, pass and call.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::Deref;
use std::{fmt, mem};

use objc_core::__abi::{BLOCK_IN_C, BlockValue, autorelease, type_mismatch};
use objc_core::__private::{ByValue, InC, Place};
use objc_core::{AnyObject, Encode, Error, Id, Signature, Value, autoreleasepool};

use super::classes::as_block;
use super::closure::{BlockArguments, BlockBody, holds_closure, import, new_block};
use super::copying::copy;
use super::home::Home;
use super::literal::{NO_ESCAPE, RawBlock};
use super::signature::{agrees, has_only_numbers};

/// An owning reference to a block that takes the tuple `A` and returns `R`.
///
/// It passes in messages as C's block pointer, with the encoding `@?`; `Option<Block<A, R>>` may be nil. One that
/// arrives from Objective-C has its signature checked, and is copied off the stack.
///
/// Arguments and results are owned types that C has too: numbers, `bool`, `Id<T>`, `Option<Id<T>>`, selectors, classes,
/// raw pointers, `repr(C)` structs and other blocks.
///
/// ```
/// use objc::Block;
///
/// let offset = 40;
/// let add = Block::new(move |a: i32, b: i32| offset + a + b);
/// assert_eq!(add.call((1, 1)), 42);
/// ```
///
/// A block cannot borrow what C only lends it:
///
/// ```compile_fail,E0277
/// objc::Block::new(|kept: &'static i32| *kept);
/// ```
///
/// ```compile_fail,E0200
/// #[derive(objc_core::Encode)]
/// #[repr(C)]
/// struct Point(f64, f64);
///
/// impl objc::BlockValue for &'static Point {}
/// ```
///
/// Nor can it have a type that C lacks:
///
/// ```compile_fail,E0080
/// objc::Block::new(|text: String| text.len());
/// ```
#[repr(transparent)]
pub struct Block<A, R = ()> {
    /// A heap or global block whose function has the C forms of these types.
    object: Id<AnyObject>,
    types: PhantomData<*mut (A, R)>,
}

impl<A: BlockArguments, R: BlockValue> Block<A, R> {
    const SIGNATURE: &'static Signature = {
        let signature = Signature::of::<A, R>();
        assert!(signature.is_callable_from_c(), "a block can take and return only types that C has");
        signature
    };

    /// Makes a block that stays on this thread.
    ///
    /// If Objective-C calls it on another, it panics; if the last release is on another, the closure is leaked.
    #[must_use]
    pub fn new(body: impl BlockBody<A, R>) -> Self {
        // SAFETY: it is bound to this thread, and has these types.
        unsafe { Self::trusting(new_block(body, Some(Home::current()))) }
    }

    /// Makes a block that Objective-C may call and release on any thread.
    ///
    /// ```compile_fail,E0277
    /// let count = std::rc::Rc::new(1);
    /// objc::Block::new_shared(move || *count);
    /// ```
    #[must_use]
    pub fn new_shared(body: impl BlockBody<A, R> + Send + Sync) -> Self {
        // SAFETY: it is `Send + Sync`, and has these types.
        unsafe { Self::trusting(new_block(body, None)) }
    }

    /// Calls the block.
    ///
    /// # Panics
    /// If an Objective-C block's result is not an `R`: nil, say, or an object of another class.
    #[track_caller]
    pub fn call(&self, arguments: A) -> R {
        // SAFETY: the block has these types, and `self` keeps it alive.
        let call = || unsafe {
            let result = arguments.pass_to::<R>(RawBlock::of(&self.object).invoke(), self.object.as_ptr());
            import(result)
        };
        let result = if mem::needs_drop::<R>() { autoreleasepool(call) } else { call() };
        let Some(result) = result else { panic!("the block's result is not a valid `{}`", Self::SIGNATURE.result()) };
        result
    }

    /// The block that `object` is, copied if it is on the stack.
    ///
    /// # Errors
    /// Unless it was made from a closure of these very types, or its signature shows that it takes and returns the
    /// same numbers and structs of numbers. A signature does not say which class or pointer is safe to pass, so a
    /// block from C that has those must come as a declared argument or result, or through [`from_ptr`](Self::from_ptr).
    pub fn from_object(object: &AnyObject) -> Result<Self, Error> {
        let block = Self::check(object)?;
        if !holds_closure::<A, R>(block) && !block.signature().is_some_and(has_only_numbers) {
            return Err(Self::refusal(format_args!(
                "the block has more than numbers, which its signature cannot vouch for"
            )));
        }
        // SAFETY: the block's signature has these types.
        Ok(unsafe { Self::trusting(copy(block)) })
    }

    /// The block that C passed, copied if it is on the stack. The caller keeps its own reference.
    ///
    /// # Errors
    /// If it is nil, is not a block, is marked `noescape`, or has a signature that disagrees with these types.
    ///
    /// # Safety
    /// `block` is nil or a live object. If it is such a block, any `A` is safe to pass to it on this thread.
    pub unsafe fn from_ptr(block: *const c_void) -> Result<Self, Error> {
        // SAFETY: the pointer is nil or a live object, and such a block takes any `A`.
        unsafe {
            let object = block.cast::<AnyObject>().as_ref().ok_or_else(|| Self::refusal(format_args!("it is nil")))?;
            Ok(Self::trusting(copy(Self::check(object)?)))
        }
    }

    /// The block as an ordinary object.
    #[must_use]
    pub fn into_object(self) -> Id<AnyObject> {
        self.object
    }

    fn check(object: &AnyObject) -> Result<RawBlock, Error> {
        let block =
            as_block(object).ok_or_else(|| Self::refusal(format_args!("{} is not a block class", object.isa())))?;
        match block.signature() {
            _ if block.has(NO_ESCAPE) => {
                Err(Self::refusal(format_args!("the block is `noescape`, so it cannot be kept")))
            }
            Some(types) if agrees(Self::SIGNATURE, types) => Ok(block),
            Some(types) => Err(Self::refusal(format_args!("the block's signature is `{}`", types.to_string_lossy()))),
            None => Err(Self::refusal(format_args!("the block has no signature"))),
        }
    }

    fn refusal(reason: fmt::Arguments) -> Error {
        type_mismatch(format!("expected a block of type `{}`, but {reason}", Self::SIGNATURE))
    }

    /// # Safety
    /// `object` is a heap or global block that is safe to call with these types.
    unsafe fn trusting(object: Id<AnyObject>) -> Self {
        // Naming the signature rejects, at compile time, the types that C lacks.
        let _ = Self::SIGNATURE;
        Block { object, types: PhantomData }
    }
}

impl<A, R> Clone for Block<A, R> {
    fn clone(&self) -> Self {
        Block { object: self.object.clone(), types: PhantomData }
    }
}

impl<A, R> Deref for Block<A, R> {
    type Target = AnyObject;

    fn deref(&self) -> &AnyObject {
        &self.object
    }
}

impl<A: BlockArguments, R: BlockValue> fmt::Debug for Block<A, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<block {}: {:p}>", Self::SIGNATURE, self.object)
    }
}

// SAFETY: it is C's block pointer, and `import` checks and copies what C passed.
unsafe impl<A: BlockArguments, R: BlockValue> Encode for Block<A, R> {
    type Passing = ByValue;
    const IN_C: InC = BLOCK_IN_C;

    fn __write_encoding(out: &mut String, _: Place) {
        out.push_str("@?");
    }

    fn __duplicate(&self) -> Option<Self> {
        Some(self.clone())
    }

    fn __describe(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }

    fn __into_value(self) -> Value {
        Value::Object(self.object)
    }

    fn __from_value(value: Value) -> Option<Self> {
        Self::from_object(value.as_object()?).ok()
    }

    unsafe fn __import(place: *mut Self) -> bool {
        // SAFETY: C passed nil or a block, and its declaration says which arguments that takes.
        unsafe { Self::from_ptr(place.cast::<*const c_void>().read()).map(|block| place.write(block)).is_ok() }
    }

    unsafe fn __export(place: *mut Self) {
        // SAFETY: the caller gives the reference up.
        autorelease(unsafe { place.read() }.object);
    }
}
