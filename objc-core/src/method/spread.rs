//! Calling a plain function with a tuple, which saves the macros a closure for each method.

use crate::marshal::for_each_arity;

/// A function that takes the receiver and then each member of the tuple `A`.
pub trait Spread<This, A, R> {
    fn spread(&self, this: This, arguments: A) -> R;
}

macro_rules! spread {
    ($($A:ident $value:ident $index:tt)*) => {
        impl<F: Fn(This, $($A),*) -> R, This, $($A,)* R> Spread<This, ($($A,)*), R> for F {
            #[inline(always)]
            fn spread(&self, this: This, ($($value,)*): ($($A,)*)) -> R {
                self(this, $($value),*)
            }
        }
    };
}

for_each_arity!(spread);
