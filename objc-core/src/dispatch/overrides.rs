//! Checking an override against the method it replaces, at compile time.

use super::route::{Dynamic, Initializer, Known, RelatedResult, Typed};
use crate::method::{Arguments, Encode, Narrows, Requirement};
use crate::object::AnyObject;

/// What a selector's hidden method returns when some class or protocol declares it.
#[diagnostic::on_unimplemented(
    message = "this method is marked `#[objc_override]`, but no superclass has a visible method with its selector",
    note = "check the selector's spelling, and that the superclass's method is `pub` enough to be seen from here"
)]
pub trait Declares {
    type Arguments;
    type Result: Encode;
}

#[diagnostic::do_not_recommend]
impl<This, A: Arguments, R: Encode> Declares for Known<This, A, R> {
    type Arguments = A;
    type Result = R;
}

#[diagnostic::do_not_recommend]
impl<A, R: Encode> Declares for Typed<A, R> {
    type Arguments = A;
    type Result = R;
}

#[diagnostic::do_not_recommend]
impl<A, R: Encode> Declares for Initializer<A, R> {
    type Arguments = A;
    type Result = R;
}

#[diagnostic::on_unimplemented(
    message = "this method takes `{Self}`, but the one it overrides takes `{Inherited}`",
    note = "an override keeps the types of the arguments; give the method another selector if it is not meant to be one"
)]
pub trait SameArguments<Inherited> {}

#[diagnostic::do_not_recommend]
impl<A> SameArguments<A> for A {}

/// `Self` is the inherited method, and `A` and `R` are the types of the one that overrides it.
pub trait OverriddenBy<A, R> {}

impl<A, R> OverriddenBy<A, R> for Dynamic {}
impl<A: SameArguments<IA>, R: RelatedResult<AnyObject>, IA, IR> OverriddenBy<A, R> for Initializer<IA, IR> {}

impl<A: SameArguments<IA>, R: Encode<Passing: Narrows<R, IR, IR::Passing>>, IA, IR: Encode> OverriddenBy<A, R>
    for Typed<IA, IR>
{
}

impl<A, R, This, IA: Arguments, IR> OverriddenBy<A, R> for Known<This, IA, IR> where Typed<IA, IR>: OverriddenBy<A, R> {}

pub fn check_override<Own: Declares>(_: &Own, _inherited: &impl OverriddenBy<Own::Arguments, Own::Result>) {}

pub fn require_override(_inherited: &impl Declares) {}

/// `Self` is what a selector's hidden method returns on a class and on its superclass.
#[diagnostic::on_unimplemented(
    message = "this method has no body, and the class has no visible instance method with its selector and types",
    note = "give it a body here, or define it in the class's own `impl` block"
)]
pub trait Provides<A, R> {}

#[diagnostic::do_not_recommend]
impl<This, A: Arguments, R, Inherited> Provides<A, R> for (Known<This, A, R>, Inherited) {}
#[diagnostic::do_not_recommend]
impl<This, A: Arguments, R> Provides<A, R> for (Typed<A, R>, Known<This, A, R>) {}

pub fn require_provided<A, R>(_: Requirement<A, R>, _probes: &impl Provides<A, R>) {}
