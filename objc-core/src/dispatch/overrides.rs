//! Checking a method against the one that it overrides, or that a protocol requires, at compile time.

use super::route::{Dynamic, Initializer, Known, RelatedResult, Typed};
use crate::marshal::{Encode, Narrows};
use crate::method::{Encoded, Requirement, ResultTravels, SelectorHash, Unencoded};
use crate::object::AnyObject;

/// What a selector's hidden method returns when some class or protocol declares it.
#[diagnostic::on_unimplemented(
    message = "this method is marked `#[objc_override]`, but no superclass has a visible method with its selector",
    label = "overrides nothing",
    note = "check the selector's spelling, and that the superclass's method is `pub` enough to be seen from here"
)]
pub trait Declared {}

#[diagnostic::do_not_recommend]
impl<This, A, R, C> Declared for Known<This, A, R, C> {}
#[diagnostic::do_not_recommend]
impl<A, R, C> Declared for Typed<A, R, C> {}
#[diagnostic::do_not_recommend]
impl<A, R, C> Declared for Initializer<A, R, C> {}

/// Compiles if there is an inherited method.
pub fn require_override(_inherited: &impl Declared) {}

#[diagnostic::on_unimplemented(
    message = "this method takes `{Self}`, but the one it overrides takes `{Inherited}`",
    label = "must take `{Inherited}`",
    note = "an override keeps the types of the arguments; give the method another selector if it is not meant to be one"
)]
pub trait KeepsArguments<Inherited> {}

#[diagnostic::do_not_recommend]
impl<A> KeepsArguments<A> for A {}

#[diagnostic::on_unimplemented(
    message = "this method returns `{Self}`, but the one it overrides returns `{Inherited}`",
    label = "must return `{Inherited}`",
    note = "an override keeps the signature; an object result may become a subclass or lose its `Option`, and a borrowed one may become `'static`"
)]
pub trait KeepsResult<Inherited, Travels, InheritedTravels> {}

#[diagnostic::do_not_recommend]
impl<R: Encode<Passing: Narrows<R, IR, IR::Passing>>, IR: Encode> KeepsResult<IR, Encoded, Encoded> for R {}
#[diagnostic::do_not_recommend]
impl<R, Travels> KeepsResult<R, Travels, Unencoded> for R {}
impl<R: BorrowsAsInherited> KeepsResult<R, Unencoded, Encoded> for R {}

/// `Self` is the selector of a function, or `()` if it is no method; `INHERITED` is that of a method with its Rust
/// name.
#[diagnostic::on_unimplemented(
    message = "this function has the name of an inherited method, but does not override it",
    label = "hides the inherited method, which messages would still reach",
    note = "to override it, mark this `#[objc_method]` and give it the same selector: name the parameters alike, or write the selector, as in `#[objc_method(resize:height:)]`",
    note = "to keep both, mark this `#[objc_shadow]`"
)]
pub trait OverridesNamesake<const INHERITED: u128> {}

#[diagnostic::do_not_recommend]
impl<const HASH: u128> OverridesNamesake<HASH> for SelectorHash<HASH> {}

#[diagnostic::on_unimplemented(
    message = "this result borrows, but that of the method which it overrides or adopts is `'static`",
    label = "must return a `'static` result",
    note = "write `'static` here, or let that method's result borrow too"
)]
pub trait BorrowsAsInherited {}

/// `Self` is the inherited method. The one that overrides it takes `A`, and returns an `R` that travels as `T`.
pub trait OverriddenBy<A, R, T> {}

impl<A, R, T> OverriddenBy<A, R, T> for Dynamic {}
impl<A: KeepsArguments<IA>, R: RelatedResult<AnyObject>, T, IA, IR, C> OverriddenBy<A, R, T>
    for Initializer<IA, IR, C>
{
}
impl<A, R, T, IA, IR, C: ResultTravels> OverriddenBy<A, R, T> for Typed<IA, IR, C>
where
    A: KeepsArguments<IA>,
    R: KeepsResult<IR, T, C::As>,
{
}
impl<A, R, T, This, IA, IR, C: ResultTravels> OverriddenBy<A, R, T> for Known<This, IA, IR, C>
where
    A: KeepsArguments<IA>,
    R: KeepsResult<IR, T, C::As>,
{
}

/// Compiles if a method with these types may override the inherited one.
pub fn check_override<A, R, T>(_inherited: &impl OverriddenBy<A, R, T>) {}

/// Whether a superclass has the method whose probe this calls.
pub const fn is_inherited<T: ?Sized, K: Route>(_probe: fn(&'static T) -> K) -> bool {
    K::IS_DECLARED
}

pub trait Route {
    const IS_DECLARED: bool = true;
}

impl<K: Declared> Route for K {}
impl Route for Dynamic {
    const IS_DECLARED: bool = false;
}

#[diagnostic::on_unimplemented(
    message = "this method takes `{A}` and returns `{R}`, but the protocol's takes `{RequiredA}` and returns `{RequiredR}`",
    label = "must have the protocol's types"
)]
pub trait Meets<A, R, RequiredA, RequiredR> {}

#[diagnostic::do_not_recommend]
impl<A, R> Meets<A, R, A, R> for (Encoded, Encoded) {}
#[diagnostic::do_not_recommend]
impl<A, R, Travels> Meets<A, R, A, R> for (Travels, Unencoded) {}
impl<A, R: BorrowsAsInherited> Meets<A, R, A, R> for (Unencoded, Encoded) {}

/// `Self` is a protocol's method. The one that adopts it takes `A`, and returns an `R` that travels as `T`.
pub trait MetBy<A, R, T> {}

impl<A, R, T, RA, RR, C: ResultTravels> MetBy<A, R, T> for Requirement<RA, RR, C> where (T, C::As): Meets<A, R, RA, RR> {}

/// Compiles if a method with these types is the one that the protocol asks for.
pub const fn check_requirement<A, R, T>(_: &impl MetBy<A, R, T>) {}

/// `Self` is what a selector's hidden method returns on a class and on its superclass.
#[diagnostic::on_unimplemented(
    message = "this method has no body, and the class has no visible instance method with its selector and types",
    label = "defined nowhere",
    note = "give it a body here, or define it in the class's own `impl` block"
)]
pub trait Provides<A, R> {}

#[diagnostic::do_not_recommend]
impl<This, A, R, C, Inherited> Provides<A, R> for (Known<This, A, R, C>, Inherited) {}
#[diagnostic::do_not_recommend]
impl<This, A, R, C, IC> Provides<A, R> for (Typed<A, R, C>, Known<This, A, R, IC>) {}

/// Compiles if the class has the method that a protocol's block leaves without a body.
pub fn require_provided<A, R, C>(_: Requirement<A, R, C>, _probes: &impl Provides<A, R>) {}
