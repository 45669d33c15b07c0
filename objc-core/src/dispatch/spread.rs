//! Typed calls given a method's plain function, which saves the macros a closure for each that takes a tuple.

use super::{Known, send_typed};
use crate::marshal::{ObjectRef, Return, for_each_arity};
use crate::method::{Arguments, MethodDeclaration, SelectorHash};
use crate::object::AnyObject;

/// A function that takes the receiver and then each member of the tuple `A`.
pub trait Spread<This, A, R>: Copy + Sync + 'static {
    fn spread(self, this: This, arguments: A) -> R;
}

macro_rules! spread {
    ($($A:ident $value:ident $index:tt)*) => {
        impl<F: Fn(This, $($A),*) -> R + Copy + Sync + 'static, This, $($A,)* R> Spread<This, ($($A,)*), R> for F {
            #[inline(always)]
            fn spread(self, this: This, ($($value,)*): ($($A,)*)) -> R {
                self(this, $($value),*)
            }
        }
    };
}

for_each_arity!(spread);

impl MethodDeclaration {
    /// The body of a declared method's wrapper.
    #[inline(always)]
    #[track_caller]
    pub fn send_declared<const HASH: u128, This: ObjectRef, A: Arguments, R: Return>(
        &self,
        this: This,
        arguments: A,
        body: impl Spread<This, A, R>,
    ) -> R {
        if self.is_direct(|| AnyObject::isa_of(this.get())) {
            body.spread(this, arguments)
        } else {
            send_typed(this.get(), &self.site, SelectorHash::<HASH>, arguments)
        }
    }

    /// The body of a declared method's probe. Naming `A` saves the compiler from trying each number of arguments.
    #[inline(always)]
    pub fn known_route<A, This, R, F: Spread<This, A, R>>(&'static self, this: This, _body: F) -> Known<This, A, R> {
        const { assert!(size_of::<F>() == 0) };
        // SAFETY: it has no size, and is a copy of the argument.
        Known::new(this, self, |this, arguments| unsafe { *std::ptr::dangling::<F>() }.spread(this, arguments))
    }
}
