//! Checking a method against the one that it overrides, or that a protocol requires, at compile time.

use super::route::{Dynamic, Initializer, Known, RelatedResult, Typed};
use crate::marshal::{Encode, Narrows};
use crate::method::{Requirement, SelectorHash};
use crate::object::AnyObject;

/// What a selector's hidden method returns when some class or protocol declares it.
#[diagnostic::on_unimplemented(
    message = "this method is marked `#[objc_override]`, but no superclass has a visible method with its selector",
    label = "overrides nothing",
    note = "check the selector's spelling, and that the superclass's method is `pub` enough to be seen from here"
)]
pub trait Declared {}

#[diagnostic::do_not_recommend]
impl<This, A, R> Declared for Known<This, A, R> {}
#[diagnostic::do_not_recommend]
impl<A, R> Declared for Typed<A, R> {}
#[diagnostic::do_not_recommend]
impl<A, R> Declared for Initializer<A, R> {}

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
    note = "an override keeps the signature; only an object result may become a subclass, or lose its `Option`"
)]
pub trait KeepsResult<Inherited> {}

#[diagnostic::do_not_recommend]
impl<R: Encode<Passing: Narrows<R, IR, IR::Passing>>, IR: Encode> KeepsResult<IR> for R {}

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

/// `Self` is the inherited method, and `A` and `R` are the types of the one that overrides it.
pub trait OverriddenBy<A, R> {}

impl<A, R> OverriddenBy<A, R> for Dynamic {}
impl<A: KeepsArguments<IA>, R: RelatedResult<AnyObject>, IA, IR> OverriddenBy<A, R> for Initializer<IA, IR> {}
impl<A: KeepsArguments<IA>, R: KeepsResult<IR>, IA, IR> OverriddenBy<A, R> for Typed<IA, IR> {}
impl<A: KeepsArguments<IA>, R: KeepsResult<IR>, This, IA, IR> OverriddenBy<A, R> for Known<This, IA, IR> {}

/// Compiles if a method with these types may override the inherited one.
pub fn check_override<A, R>(_inherited: &impl OverriddenBy<A, R>) {}

#[diagnostic::on_unimplemented(
    message = "this method takes `{A}` and returns `{R}`, but the protocol's takes `{RequiredA}` and returns `{RequiredR}`",
    label = "must have the protocol's types"
)]
pub trait Meets<A, R, RequiredA, RequiredR> {}

#[diagnostic::do_not_recommend]
impl<A, R> Meets<A, R, A, R> for () {}

/// `Self` is a protocol's method, and `A` and `R` are the types of the one that adopts it.
pub trait MetBy<A, R> {}

impl<A, R, RA, RR> MetBy<A, R> for Requirement<RA, RR> where (): Meets<A, R, RA, RR> {}

/// Compiles if a method with these types is the one that the protocol asks for.
pub const fn check_requirement<A, R>(_: &impl MetBy<A, R>) {}

/// `Self` is what a selector's hidden method returns on a class and on its superclass.
#[diagnostic::on_unimplemented(
    message = "this method has no body, and the class has no visible instance method with its selector and types",
    label = "defined nowhere",
    note = "give it a body here, or define it in the class's own `impl` block"
)]
pub trait Provides<A, R> {}

#[diagnostic::do_not_recommend]
impl<This, A, R, Inherited> Provides<A, R> for (Known<This, A, R>, Inherited) {}
#[diagnostic::do_not_recommend]
impl<This, A, R> Provides<A, R> for (Typed<A, R>, Known<This, A, R>) {}

/// Compiles if the class has the method that a protocol's block leaves without a body.
pub fn require_provided<A, R>(_: Requirement<A, R>, _probes: &impl Provides<A, R>) {}
