//! What `msg_send!` and a declared method's wrapper expand to.
//!
//! The macro makes a [`Target`] of the receiver, and calls on it a hidden method named after the selector. What that
//! returns tells the compiler the types: [`Known`] from a declared method, [`Typed`] from a protocol, [`Initializer`]
//! from an `init`, or [`Dynamic`] from the macro's own fallback. This gives inference and diagnostics only. Whatever
//! is not a plain call of a Rust function goes through the checks of [`send`].

use std::marker::PhantomData;
use std::ops::Deref;

use super::send::{Failure, Panic, deliver, send};
use crate::error::{Error, ErrorKind, OrRaise, type_name};
use crate::marshal::{ObjectRef, Return};
use crate::method::{Arguments, Call, MessageName, MethodDeclaration, SelectorHash};
use crate::object::{AnyObject, Class, ClassType, DeclaredClass, Id, Object, ObjectType};
use crate::selector::Site;

/// A receiver, seen as a `T` for finding the method's types. `Me` is the type that an `init` sent to it returns.
pub struct Target<'a, T: ?Sized, Me: ?Sized = T> {
    object: Option<&'a T>,
    start: Start,
    me: PhantomData<fn(&Me)>,
}

/// Where the lookup starts.
#[derive(Clone, Copy)]
enum Start {
    Isa,
    /// A class that the receiver's type descends from.
    Ancestor(&'static Class),
    /// A class that the receiver is only said to descend from.
    Claimed(&'static Class),
}

/// What a message can be sent to: an object, or an `Option` of one.
pub trait Receiver {
    /// The type in which to look for the method's declaration.
    type Class: ObjectType + ?Sized;

    /// The receiver, with the lookup starting at its isa.
    fn as_object_or_nil(&self) -> Target<'_, Self::Class>;
}

impl<T: ObjectType + ?Sized> Receiver for T {
    type Class = T;

    #[inline(always)]
    fn as_object_or_nil(&self) -> Target<'_, T> {
        Target::new(Some(self), Start::Isa)
    }
}

impl<O: ObjectRef> Receiver for Option<O> {
    type Class = O::Class;

    #[inline(always)]
    fn as_object_or_nil(&self) -> Target<'_, O::Class> {
        Target::new(self.as_ref().map(O::get), Start::Isa)
    }
}

#[diagnostic::on_unimplemented(
    message = "a root class has no superclass for `super` to reach",
    label = "there is nothing above this class",
    note = "remove the send, or give the class a `superclass` instead of `root`"
)]
pub trait IsSuperclass: ObjectType {
    fn class() -> &'static Class;
}

#[diagnostic::do_not_recommend]
impl<T: ClassType> IsSuperclass for T {
    #[inline(always)]
    fn class() -> &'static Class {
        T::class()
    }
}

/// The receiver of `super(..)` in a method of `T`: `self`, or the receiving class.
#[diagnostic::on_unimplemented(
    message = "`super` in a method of `{T}` takes `self` or the receiving class, not `{Self}`",
    label = "not the method's own receiver",
    note = "for any other object, write `super(receiver, superclass)`"
)]
pub trait SuperOf<T: DeclaredClass> {
    /// The type in which to look for the method's declaration.
    type View: ?Sized;

    /// The receiver, with the lookup starting at the superclass of `T`.
    fn to_super(&self) -> Target<'_, Self::View, T>
    where
        T::Super: IsSuperclass;
}

#[diagnostic::do_not_recommend]
impl<T: ClassType> SuperOf<T> for T {
    type View = T::Super;

    #[inline(always)]
    fn to_super(&self) -> Target<'_, T::Super, T>
    where
        T::Super: IsSuperclass,
    {
        // SAFETY: every `T` is an instance of its superclass.
        let inherited = unsafe { T::Super::__from_object(self.as_object()) };
        Target::new(Some(inherited), Start::Ancestor(T::Super::class()))
    }
}

#[diagnostic::do_not_recommend]
impl<T: ClassType> SuperOf<T> for Class {
    type View = Class;

    #[inline]
    fn to_super(&self) -> Target<'_, Class, T>
    where
        T::Super: IsSuperclass,
    {
        Target::new(Some(self), Start::Claimed(T::Super::class().isa()))
    }
}

impl<'a> Target<'a, AnyObject> {
    /// `super(receiver, superclass)`.
    #[inline]
    pub fn starting_at(receiver: &'a AnyObject, superclass: &'static Class) -> Self {
        let wants_metaclass = receiver.isa().is_metaclass() && !superclass.is_metaclass();
        Self::new(Some(receiver), Start::Claimed(if wants_metaclass { superclass.isa() } else { superclass }))
    }
}

impl<T: Deref + ?Sized, Me: ?Sized> Target<'_, T, Me> {
    /// Hides [`ErasedView::view`] for a type with a `Deref` chain, along which the method can be found.
    #[inline(always)]
    pub fn view(self) -> Self {
        self
    }
}

/// A generic receiver has no `Deref` chain, so it is erased.
pub trait ErasedView<'a> {
    /// The receiver as an [`AnyObject`].
    fn view(self) -> Target<'a, AnyObject>;
}

impl<'a, T: Object + ?Sized, Me: ?Sized> ErasedView<'a> for Target<'a, T, Me> {
    #[inline(always)]
    fn view(self) -> Target<'a, AnyObject> {
        Target::new(self.object.map(T::as_object), self.start)
    }
}

impl<'a, T: ?Sized, Me: ?Sized> Target<'a, T, Me> {
    #[inline(always)]
    fn new(object: Option<&'a T>, start: Start) -> Self {
        Self { object, start, me: PhantomData }
    }

    /// Pairs the receiver with what `probe` says about the method.
    #[inline(always)]
    pub fn route<E, K, const HASH: u128>(
        self,
        site: &'static Site,
        probe: impl FnOnce(&'a T) -> K,
    ) -> Message<'a, T, Me, E, K, HASH> {
        Message { to: self.object.map(|object| (object, probe(object))), start: self.start, site, me: PhantomData }
    }
}

/// A declared method, whose body can be called inline while nothing has overridden or replaced it.
pub struct Known<This, A, R> {
    this: This,
    declaration: &'static MethodDeclaration,
    body: fn(This, A) -> R,
}

impl<This, A, R> Known<This, A, R> {
    #[inline(always)]
    pub(super) fn new(this: This, declaration: &'static MethodDeclaration, body: fn(This, A) -> R) -> Self {
        Self { this, declaration, body }
    }
}

/// A method whose types are known, but not its body.
pub struct Typed<A, R>(pub PhantomData<fn(A) -> (A, R)>);

/// An `init`, which returns the receiver's own type whichever class declares it.
pub struct Initializer<A, R>(pub PhantomData<fn(A) -> (A, R)>);

/// Nothing is known at compile time.
pub struct Dynamic;

#[diagnostic::on_unimplemented(
    message = "an `init` method returns `Id<Self>` or `Option<Id<Self>>`, not `{Self}`",
    label = "end it with `self.retain()`, or with the send to `super`"
)]
pub trait RelatedResult<Me: ?Sized> {
    type Output: Return;
}

#[diagnostic::do_not_recommend]
impl<T: ObjectType + ?Sized, Me: ObjectType + ?Sized> RelatedResult<Me> for Id<T> {
    type Output = Id<Me>;
}

#[diagnostic::do_not_recommend]
impl<T: ObjectType + ?Sized, Me: ObjectType + ?Sized> RelatedResult<Me> for Option<Id<T>> {
    type Output = Option<Id<Me>>;
}

/// `E` is its [`Failure`], `K` its route, and `HASH` its [`SelectorHash`].
pub struct Message<'a, T: ?Sized, Me: ?Sized, E, K, const HASH: u128> {
    to: Option<(&'a T, K)>,
    start: Start,
    site: &'static Site,
    me: PhantomData<fn(&Me) -> E>,
}

impl<T: ObjectType + ?Sized, Me: ?Sized, E: Failure, K, const HASH: u128> Message<'_, T, Me, E, K, HASH> {
    #[inline(always)]
    #[track_caller]
    fn send_dynamically<A: Arguments, R: Return>(&self, arguments: A) -> Result<R, E> {
        let Some((object, _)) = self.to else {
            return match R::__zero() {
                Some(zero) => Ok(zero),
                None => Err(E::of(nil_has_no_result(self.site, type_name::<R>))),
            };
        };
        let class = match self.start {
            Start::Isa => AnyObject::isa_of(object),
            Start::Ancestor(class) => class,
            Start::Claimed(class) if object.as_object().is_kind_of(class) => class,
            Start::Claimed(class) => return Err(E::of(not_an_ancestor(self.site, object.as_object(), class))),
        };
        // SAFETY: each arm shows that the receiver descends from `class`.
        unsafe { send(self.site, SelectorHash::<HASH>, object.as_object(), class, arguments) }
    }
}

#[cold]
fn nil_has_no_result(site: &Site, result: fn() -> String) -> Error {
    let message = format!("`{}` was sent to nil, and `{}` has no zero value to answer with", site.selector(), result());
    Error::new(ErrorKind::NoValue, message)
}

#[cold]
fn not_an_ancestor(site: &Site, receiver: &AnyObject, class: &Class) -> Error {
    Error::new(
        ErrorKind::TypeMismatch,
        format!("`super` cannot start at {class}, which the receiver does not descend from"),
    )
    .during(MessageName::of(receiver, site.selector()))
}

impl<T: ObjectType + ?Sized, Me: ?Sized, E: Failure, This, A: Arguments, R: Return, const HASH: u128>
    Message<'_, T, Me, E, Known<This, A, R>, HASH>
{
    #[inline(always)]
    #[track_caller]
    pub fn try_send(self, arguments: A) -> Result<R, E> {
        let is_direct = |(object, known): &(&T, Known<This, A, R>)| match self.start {
            Start::Isa => known.declaration.is_direct(|| AnyObject::isa_of(*object)),
            Start::Ancestor(class) => known.declaration.is_direct(|| class),
            Start::Claimed(_) => false,
        };
        match self.to {
            Some(to) if is_direct(&to) => Ok((to.1.body)(to.1.this, arguments)),
            _ => self.send_dynamically(arguments),
        }
    }
}

impl<T: ObjectType + ?Sized, Me: ?Sized, E: Failure, A: Arguments, R: Return, const HASH: u128>
    Message<'_, T, Me, E, Typed<A, R>, HASH>
{
    #[inline(always)]
    #[track_caller]
    pub fn try_send(self, arguments: A) -> Result<R, E> {
        self.send_dynamically(arguments)
    }
}

impl<T: ObjectType + ?Sized, Me: ?Sized, E: Failure, A: Arguments, R: RelatedResult<Me>, const HASH: u128>
    Message<'_, T, Me, E, Initializer<A, R>, HASH>
{
    #[inline(always)]
    #[track_caller]
    pub fn try_send(self, arguments: A) -> Result<R::Output, E> {
        self.send_dynamically(arguments)
    }
}

impl<T: ObjectType + ?Sized, Me: ?Sized, E: Failure, const HASH: u128> Message<'_, T, Me, E, Dynamic, HASH> {
    /// The compiler quotes the line of the bound when it cannot infer `R`, so the advice stands there.
    #[inline(always)]
    #[track_caller]
    pub fn try_send<A: Arguments, R>(self, arguments: A) -> Result<R, E>
    where
        R: Return, // The receiver's type has no such method, so write the result's: `let _: () = msg_send![..]`.
    {
        self.send_dynamically(arguments)
    }
}

impl MethodDeclaration {
    /// The body of a declared `unsafe fn`'s wrapper.
    ///
    /// # Safety
    /// The caller meets the method's own conditions.
    #[track_caller]
    pub unsafe fn send_unsafe<A: Arguments, R: Return>(&self, receiver: &AnyObject, arguments: A) -> R {
        // SAFETY: the caller meets the method's own conditions.
        let mut frame = unsafe { Call::new_unsafe(arguments) };
        deliver(&mut frame, receiver, receiver.isa(), self.selector()).or_raise();
        frame.into_result()
    }
}

/// The body of a protocol's method.
#[inline(always)]
#[track_caller]
pub fn send_typed<const HASH: u128, T: ObjectType + ?Sized, A: Arguments, R: Return>(
    receiver: &T,
    site: &Site,
    selector_hash: SelectorHash<HASH>,
    arguments: A,
) -> R {
    // SAFETY: it is the receiver's isa.
    unsafe {
        send::<HASH, A, R, Panic>(site, selector_hash, receiver.as_object(), AnyObject::isa_of(receiver), arguments)
    }
    .or_raise()
}
