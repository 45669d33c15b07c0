//! Repeating an item for each number of arguments.

/// Calls a macro once for each number of arguments, with a type name, value name and index for each.
macro_rules! for_each_arity {
    ($macro:ident) => {
        $crate::marshal::for_each_arity!($macro []
            A0 a0 0 A1 a1 1 A2 a2 2 A3 a3 3 A4 a4 4 A5 a5 5 A6 a6 6 A7 a7 7 A8 a8 8 A9 a9 9 A10 a10 10 A11 a11 11);
    };
    ($macro:ident [$($done:tt)*]) => {
        $macro!($($done)*);
    };
    ($macro:ident [$($done:tt)*] $type:tt $value:tt $index:tt $($rest:tt)*) => {
        $macro!($($done)*);
        $crate::marshal::for_each_arity!($macro [$($done)* $type $value $index] $($rest)*);
    };
}

pub(crate) use for_each_arity;
