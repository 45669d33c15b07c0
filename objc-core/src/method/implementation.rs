//! What runs when a message arrives.

use std::ffi::CStr;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::{self, ManuallyDrop, MaybeUninit};
use std::ptr::{self, NonNull};
use std::sync::Arc;

use super::c_entry::CFunction;
use super::entry::{Entry, Interceptor, body_of, call_entry, enter, enter_body, enter_through_cache};
use super::frame::{Call, Frame};
use super::{Arguments, Signature, Slot};
use crate::error::{Error, ErrorKind, type_name};
use crate::marshal::passing::{AbiValue, Passing};
use crate::marshal::{Encode, ObjectRef, Return, Unfit};
use crate::object::{AnyObject, Cached, Class, Constraint, Contents, ObjectType};
use crate::selector::{Family, Sel};
use crate::sync::rarely;

/// A method's C function. Cast it to the type that the encoding describes: receiver, selector, then the arguments.
pub type Imp = unsafe extern "C-unwind" fn();

/// The code of a method, with its signature. It never changes.
#[repr(C)]
pub struct Implementation {
    /// An [`Entry`] for `signature`, whose context is this implementation.
    pub(super) entry: *const (),
    /// The same for a cache to hold, whose context is the [`Cached`].
    pub(super) cached_entry: *const (),
    /// The function, closure or interceptor that `entry` calls.
    pub(super) body: *const (),
    kind: Kind,
    signature: &'static Signature,
    receiver: &'static Constraint,
    imp: Option<Imp>,
    refusal: Option<&'static Refusal>,
    /// The encoding of an Objective-C method.
    objc_types: Option<&'static CStr>,
    /// The family that an Objective-C method was written for, and keeps under any selector.
    pub(super) family: Family,
    /// An Objective-C method may write an autoreleased object through one of its arguments.
    pub(super) has_object_out_parameter: bool,
    /// It is, or is the slot of, code that may fail. Only a frame can take that back as an error.
    pub(crate) can_fail: bool,
}

// SAFETY: the body of every implementation that outlives one call is `Send + Sync`.
unsafe impl Send for Implementation {}
// SAFETY: an implementation never changes, and its body is `Sync`.
unsafe impl Sync for Implementation {}

/// What the body of an implementation is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A function or closure of the implementation's own types.
    Function,
    /// An `Arc<dyn Interceptor>`.
    Interceptor,
    Slot,
}

/// All that a call is checked against.
#[derive(Clone, Copy)]
pub(crate) struct MethodTypes {
    pub(crate) signature: &'static Signature,
    pub(crate) receiver: &'static Constraint,
    pub(crate) refusal: Option<&'static Refusal>,
    pub(crate) can_fail: bool,
}

impl MethodTypes {
    /// Equal for types that are the very same.
    pub(crate) fn identity(self) -> [usize; 4] {
        let refusal = self.refusal.map_or(ptr::null(), ptr::from_ref);
        [
            ptr::from_ref(self.signature).addr(),
            ptr::from_ref(self.receiver).addr(),
            refusal.addr(),
            self.can_fail.into(),
        ]
    }
}

/// Why safe code may not call an implementation.
pub(crate) enum Refusal {
    Unsafe,
    /// It is Objective-C's, and no Rust declaration vouches for its types.
    Undeclared,
    /// The declarations of this method disagree.
    Conflict(Error),
}

/// A function or closure that can be a method: it takes the receiver and up to 12 arguments, and keeps none of its
/// borrows.
///
/// # Safety
/// `call` is sound whatever the lifetimes in `This` and `A` really are.
#[diagnostic::on_unimplemented(
    message = "this cannot be a method",
    note = "a method is a `Fn` that takes the receiver, as in `|this: &Dog, n: i32|`, with every type written out",
    note = "it cannot keep a borrowed argument, or the receiver, for `'static`"
)]
pub unsafe trait MethodBody<This, A, R>: Send + Sync + 'static {
    fn call(&self, this: This, arguments: A) -> R;

    fn name() -> String {
        type_name::<Self>()
    }
}

impl Implementation {
    pub(super) const fn of<F: MethodBody<This, A, R>, This: ObjectRef, A: Arguments, R: Return>(
        body: &'static F,
    ) -> Self {
        // SAFETY: the body lives for ever.
        unsafe { Self::at::<F, This, A, R>(body) }
    }

    /// # Safety
    /// `body` outlives the result.
    pub(super) const unsafe fn at<F: MethodBody<This, A, R>, This: ObjectRef, A: Arguments, R: Return>(
        body: *const F,
    ) -> Self {
        let entry: Entry<A, R> = enter_body::<F, This, A, R>;
        let through_cache: Entry<A, R> = |receiver, cached, _, abi_values| {
            // SAFETY: only `call_cached` calls this.
            unsafe { enter_through_cache::<A, R>(enter_body::<F, This, A, R>, receiver, cached, abi_values) }
        };
        // A body without captures ignores its context, so a cache can call it directly.
        let cached_entry = if size_of::<F>() == 0 { entry } else { through_cache };
        Self {
            cached_entry: cached_entry as *const (),
            ..Self::new::<This, A, R>(entry, body.cast(), <A::CFunction<F, This, R> as CFunction>::IMP)
        }
    }

    const fn new<This: ObjectRef, A: Arguments, R: Return>(
        entry: Entry<A, R>,
        body: *const (),
        imp: Option<Imp>,
    ) -> Self {
        let receiver = &const { This::Class::CONSTRAINT };
        Self {
            entry: entry as *const (),
            cached_entry: ptr::null(),
            body,
            kind: Kind::Function,
            signature: Signature::of::<A, R>(),
            receiver,
            imp,
            refusal: None,
            objc_types: None,
            family: Family::None,
            has_object_out_parameter: false,
            can_fail: false,
        }
    }

    /// Lends a closure to `call` as an implementation.
    ///
    /// # Safety
    /// `body` is sound whatever the lifetimes in `This` and `A` really are.
    #[inline(never)]
    pub(crate) unsafe fn lend<F: Fn(This, A) -> R, This: ObjectRef, A: Arguments, R: Return, T>(
        body: &F,
        call: impl FnOnce(&Self) -> T,
    ) -> T {
        // SAFETY: the body is an `F`, and an entry's caller has checked the receiver and arguments.
        let entry: Entry<A, R> =
            |receiver, method, _, abi_values| unsafe { enter(receiver, abi_values, &*body_of::<F>(method)) };
        call(&Self::new::<This, A, R>(entry, ptr::from_ref(body).cast(), None))
    }

    /// An implementation of any signature, which hands each call to an interceptor as a frame. With a refusal it is
    /// closed to safe code, and the frames are unsafe ones.
    ///
    /// # Safety
    /// `body` points at what `kind` says, and outlives the result.
    pub(super) unsafe fn intercepting(types: MethodTypes, kind: Kind, body: *const ()) -> Self {
        let MethodTypes { signature, receiver, refusal, can_fail } = types;
        let (entry, cached_entry) = signature.intercept;
        Self {
            entry,
            cached_entry,
            body,
            kind,
            signature,
            receiver,
            imp: None,
            refusal,
            objc_types: None,
            family: Family::None,
            has_object_out_parameter: false,
            can_fail,
        }
    }

    pub(crate) fn types(&self) -> MethodTypes {
        MethodTypes {
            signature: self.signature,
            receiver: self.receiver,
            refusal: self.refusal,
            can_fail: self.can_fail,
        }
    }

    /// What an intercepting implementation hands its calls to.
    #[inline(always)]
    pub(crate) fn interceptor(&self) -> Option<&dyn Interceptor> {
        match self.kind {
            Kind::Function => None,
            // SAFETY: the kind says what the body is, and that outlives the implementation.
            Kind::Interceptor => Some(unsafe { &**self.body.cast::<Arc<dyn Interceptor>>() }),
            Kind::Slot => Some(self.slot()?),
        }
    }

    #[inline(always)]
    pub(crate) fn slot(&self) -> Option<&'static Slot> {
        // SAFETY: the kind says what the body is, and slots are never freed.
        (self.kind == Kind::Slot).then(|| unsafe { &*self.body.cast() })
    }

    /// A C function as an implementation. Senders in Rust call `for_rust`.
    ///
    /// # Safety
    /// Each has the types of `signature` and the family of `selector`, and is safe to call on these receivers unless
    /// there is a refusal.
    pub(crate) unsafe fn of_imp(
        [imp, for_rust]: [Imp; 2],
        selector: Sel,
        types: &'static CStr,
        signature: &'static Signature,
        receiver: &'static Constraint,
        refusal: Option<&'static Refusal>,
    ) -> Self {
        let (entry, cached_entry) = signature.objc;
        let (body, imp, objc_types) = (for_rust as *const (), Some(imp), Some(types));
        let (kind, family) = (Kind::Function, selector.family());
        let has_object_out_parameter = types.to_bytes().windows(2).any(|pair| pair == b"^@");
        Self {
            entry,
            cached_entry,
            body,
            kind,
            signature,
            receiver,
            imp,
            refusal,
            objc_types,
            family,
            has_object_out_parameter,
            can_fail: false,
        }
    }

    /// An Objective-C method's function, unless a C sender of `selector` would be wrong about who owns the result.
    pub(crate) fn objc_imp(&self, selector: Sel) -> Option<Imp> {
        let owns_alike = self.family == selector.family() || !self.signature.result().is_object();
        self.imp.filter(|_| self.objc_types.is_some() && owns_alike)
    }

    pub(crate) fn objc_types(&self) -> Option<&'static CStr> {
        self.objc_types
    }

    pub(super) const fn into_unsafe(self) -> Self {
        Self { refusal: Some(&Refusal::Unsafe), ..self }
    }

    /// A stand-in for this one that fails every send with `error`.
    pub(crate) fn conflicted(&'static self, error: Error) -> &'static Self {
        // C knows the types of its own methods.
        let imp = self.imp.filter(|_| self.objc_types.is_some());
        Box::leak(Box::new(Self { imp, refusal: Some(Box::leak(Box::new(Refusal::Conflict(error)))), ..*self }))
    }

    /// The Rust types of the arguments and result.
    #[inline]
    pub fn signature(&self) -> &'static Signature {
        self.signature
    }

    /// The C function, which follows the ownership family of the selector that it is called with. If C lacks one
    /// of the types it only panics, saying so. A closure with captures, or a hook, has none.
    pub fn imp(&self) -> Option<Imp> {
        self.imp
    }

    /// Calls this implementation directly, with the checks of a send: the way to reach a method after replacing it.
    ///
    /// # Errors
    /// If the receiver, arguments or result do not fit, or the method is unsafe.
    #[inline(always)]
    pub fn call<A: Arguments, R: Return>(&self, receiver: &AnyObject, selector: Sel, arguments: A) -> Result<R, Error> {
        self.call_exactly(receiver, selector, arguments)
            .unwrap_or_else(|arguments| self.call_as_frame(receiver, selector, arguments))
    }

    #[inline(never)]
    fn call_as_frame<A: Arguments, R: Return>(
        &self,
        receiver: &AnyObject,
        selector: Sel,
        arguments: A,
    ) -> Result<R, Error> {
        let mut frame = Call::new(arguments);
        frame.call(self, receiver, selector).map(|()| frame.into_result())
    }

    pub(crate) fn cache_contents(&'static self) -> Contents {
        let code = self.slot().and_then(Slot::shortcut).unwrap_or(self);
        (ptr::from_ref(code).cast(), code.cached_entry)
    }

    #[inline]
    pub(crate) fn refusal(&self) -> Option<&'static Refusal> {
        self.refusal
    }

    /// Whether only an unsafe sender may call this.
    pub(crate) fn is_unsafe(&self) -> bool {
        matches!(self.refusal, Some(Refusal::Unsafe | Refusal::Undeclared)) && !self.signature.is_only_encoding()
    }

    /// Fails if safe code may not call this.
    #[inline]
    pub(crate) fn require_safe(&self) -> Result<(), Error> {
        match self.refusal {
            None => Ok(()),
            Some(Refusal::Unsafe) => {
                Err(Error::new(ErrorKind::UnsafeMethod, "the method is unsafe, so safe code cannot use it"))
            }
            Some(Refusal::Undeclared) => Err(Error::new(
                ErrorKind::UnsafeMethod,
                "the method is written in Objective-C and has no Rust declaration; give it one in an `unsafe(foreign)` block",
            )),
            Some(Refusal::Conflict(error)) => Err(error.clone()),
        }
    }

    /// Fails unless every instance of `class` is a receiver that this accepts.
    #[inline]
    pub(crate) fn require_receivers_of(&self, class: &'static Class) -> Result<(), Error> {
        self.receiver.require_instances_of(class)
    }

    /// Whether this can be called with exactly these types, and no frame. If not, a frame finds out why, or whether
    /// other types will do.
    #[inline(always)]
    pub(crate) fn takes<A: Arguments, R: Encode>(&self, receiver: &AnyObject, arguments: &A) -> bool {
        self.receiver.admits_at_run_time(receiver) && self.takes_arguments::<A, R>(arguments)
    }

    #[inline(always)]
    fn takes_arguments<A: Arguments, R: Encode>(&self, arguments: &A) -> bool {
        self.signature.is::<A, R>()
            && self.refusal.is_none()
            && !self.can_fail
            && arguments.unfit_object(self.signature.parameters()).is_none()
    }

    /// Calls this if it [`takes`](Self::takes) the arguments, and otherwise gives them back.
    #[inline(always)]
    pub(crate) fn call_exactly<A: Arguments, R: Return>(
        &self,
        receiver: &AnyObject,
        selector: Sel,
        arguments: A,
    ) -> Result<Result<R, Error>, A> {
        if !self.receiver.admits_at_run_time(receiver) {
            rarely();
            return Err(arguments);
        }
        // SAFETY: the receiver has just been checked.
        unsafe { self.call_admitted(receiver, selector, arguments) }
    }

    /// The same, without the receiver's check.
    ///
    /// # Safety
    /// This admits the receiver, as every method of a class that the receiver is or has been an instance of does.
    #[inline(always)]
    pub(crate) unsafe fn call_admitted<A: Arguments, R: Return>(
        &self,
        receiver: &AnyObject,
        selector: Sel,
        arguments: A,
    ) -> Result<Result<R, Error>, A> {
        if !self.takes_arguments::<A, R>(&arguments) {
            rarely();
            return Err(arguments);
        }
        // SAFETY: this admits the receiver, and the signature, safety and object arguments have just been checked.
        let result = unsafe { self.call_unchecked(receiver, selector, arguments) };
        Ok(result.map_err(|unfit| unfit.into_error(Signature::of::<A, R>(), receiver, selector)))
    }

    /// Calls a getter whose result is exactly a `T`, unless that is an object.
    #[inline(always)]
    pub(crate) fn get_exactly<T: Encode + 'static>(&self, receiver: &AnyObject, selector: Sel) -> Option<T> {
        type Getter<T> = unsafe fn(NonNull<AnyObject>, *const (), MaybeUninit<Sel>, ()) -> AbiValue<T>;
        (T::Passing::OBJECT.is_none() && self.takes::<(), T>(receiver, &())).then(|| {
            // SAFETY: the entry takes nothing and admits the receiver. Its result is no object, so it is its own ABI
            // value, and is `'static` as every result is that is not lent.
            unsafe {
                let getter = mem::transmute::<*const (), Getter<T>>(self.entry);
                let result = getter(receiver.into(), ptr::from_ref(self).cast(), MaybeUninit::new(selector), ());
                let mut result = ManuallyDrop::new(result);
                T::Passing::receive(&raw mut *result)
            }
        })
    }

    /// Checks all of a call but its object arguments.
    #[inline]
    pub(super) fn check_call(
        &self,
        sender: &Signature,
        receiver: &AnyObject,
        may_be_unsafe: bool,
    ) -> Result<(), Error> {
        if !(may_be_unsafe && self.is_unsafe()) {
            self.require_safe()?;
        }
        if !(ptr::eq(sender, self.signature) || sender.can_call(self.signature)) {
            return Err(wrong_signature(self.signature, sender));
        }
        if self.receiver.admits_at_run_time(receiver) { Ok(()) } else { self.require_receivers_of(receiver.isa()) }
    }

    /// # Safety
    /// The sender's signature can call this one, which is safe to call, and admits the receiver and each object
    /// argument.
    #[inline(always)]
    pub(crate) unsafe fn call_unchecked<A: Arguments, R: Return>(
        &self,
        receiver: &AnyObject,
        selector: Sel,
        arguments: A,
    ) -> Result<R, Unfit> {
        // SAFETY: the entry has these ABI values, takes its implementation as context, and admits the objects.
        unsafe { call_entry(self.entry, receiver, ptr::from_ref(self).cast(), MaybeUninit::new(selector), arguments) }
    }

    /// # Safety
    /// `cached` only ever holds the `cache_contents` of implementations for which `call_unchecked` is sound, and its
    /// subject is a selector.
    #[inline(always)]
    pub(crate) unsafe fn call_cached<A: Arguments, R: Return>(
        cached: &Cached,
        receiver: &AnyObject,
        arguments: A,
    ) -> Result<R, Unfit> {
        // SAFETY: a cached entry takes its slot as context, and this call was checked against what that holds.
        unsafe { call_entry(cached.code(), receiver, ptr::from_ref(cached).cast(), MaybeUninit::uninit(), arguments) }
    }
}

#[cold]
fn wrong_signature(method: &Signature, sender: &Signature) -> Error {
    Error::new(
        ErrorKind::TypeMismatch,
        format!("the method is `{method}`, but was sent as `{sender}`{}", method.advice_for(sender)),
    )
}

impl PartialEq for Implementation {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Implementation {}

impl Hash for Implementation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self, state);
    }
}

impl fmt::Debug for Implementation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Implementation({:p}: {})", self, self.signature)
    }
}
