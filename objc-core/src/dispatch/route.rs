//! What `msg_send!` expands to.
//!
//! The macro makes a [`Target`] of the receiver, and calls on it a hidden method named after the selector. What that
//! returns tells the compiler the types: [`Known`] from a declared method, [`Typed`] from a protocol, [`Initializer`]
//! from an `init`, or [`Dynamic`] from the macro's own fallback. This gives inference and diagnostics only. Whatever
//! is not a plain call of a Rust function goes through the checks of [`send`].

use std::marker::PhantomData;
use std::ops::Deref;

use super::send::{Failure, send};
use crate::error::{Error, ErrorKind};
use crate::marshal::{ObjectRef, Return, TypeInfo};
use crate::method::{Arguments, Carriage, Encoded, MessageName, MethodDeclaration, SelectorHash};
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
pub struct Known<This, A, R, C = Encoded> {
    this: This,
    declaration: &'static MethodDeclaration,
    body: fn(This, A) -> R,
    carriage: PhantomData<C>,
}

impl<This, A, R, C> Known<This, A, R, C> {
    #[inline(always)]
    pub(super) fn new(this: This, declaration: &'static MethodDeclaration, body: fn(This, A) -> R) -> Self {
        Self { this, declaration, body, carriage: PhantomData }
    }
}

/// A method whose types are known, but not its body.
pub struct Typed<A, R, C = Encoded>(pub PhantomData<Invariant<(A, R, C)>>);

/// An `init`, which returns the receiver's own type whichever class declares it.
pub struct Initializer<A, R, C = Encoded>(pub PhantomData<Invariant<(A, R, C)>>);

type Invariant<T> = fn(T) -> T;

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

impl<'a, T: ObjectType + ?Sized, Me: ?Sized, E: Failure, K, const HASH: u128> Message<'a, T, Me, E, K, HASH> {
    #[inline(always)]
    #[track_caller]
    fn send_carried<C: Carriage<'a, A, R>, A, R>(&self, arguments: A) -> Result<R, E> {
        // SAFETY: the arguments end with the send, and the result is the answer of a receiver borrowed for `'a`.
        unsafe { self.send_dynamically(C::wrap_arguments(arguments)).map(|result| C::unwrap_result(result)) }
    }

    #[inline(always)]
    #[track_caller]
    fn send_dynamically<A: Arguments, R: Return>(&self, arguments: A) -> Result<R, E> {
        let Some((object, _)) = self.to else {
            return match R::__zero() {
                Some(zero) => Ok(zero),
                None => Err(E::of(nil_has_no_result(self.site, TypeInfo::of::<R>()))),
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
fn nil_has_no_result(site: &Site, result: &TypeInfo) -> Error {
    let message = format!("`{}` was sent to nil, and `{result}` has no zero value to answer with", site.selector());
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

impl<'a, T: ObjectType + ?Sized, Me: ?Sized, E: Failure, This, A, R, C: Carriage<'a, A, R>, const HASH: u128>
    Message<'a, T, Me, E, Known<This, A, R, C>, HASH>
{
    #[inline(always)]
    #[track_caller]
    pub fn try_send(self, arguments: A) -> Result<R, E> {
        let is_direct = |(object, known): &(&T, Known<This, A, R, C>)| match self.start {
            Start::Isa => known.declaration.is_direct(|| AnyObject::isa_of(*object)),
            Start::Ancestor(class) => known.declaration.is_direct(|| class),
            Start::Claimed(_) => false,
        };
        match self.to {
            Some(to) if is_direct(&to) => Ok((to.1.body)(to.1.this, arguments)),
            _ => self.send_carried::<C, A, R>(arguments),
        }
    }
}

impl<'a, T: ObjectType + ?Sized, Me: ?Sized, E: Failure, A, R, C: Carriage<'a, A, R>, const HASH: u128>
    Message<'a, T, Me, E, Typed<A, R, C>, HASH>
{
    #[inline(always)]
    #[track_caller]
    pub fn try_send(self, arguments: A) -> Result<R, E> {
        self.send_carried::<C, A, R>(arguments)
    }
}

impl<'a, T: ObjectType + ?Sized, Me: ?Sized, E: Failure, A, R: RelatedResult<Me>, C, const HASH: u128>
    Message<'a, T, Me, E, Initializer<A, R, C>, HASH>
where
    C: Carriage<'a, A, R::Output>,
{
    #[inline(always)]
    #[track_caller]
    pub fn try_send(self, arguments: A) -> Result<R::Output, E> {
        self.send_carried::<C, A, R::Output>(arguments)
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
