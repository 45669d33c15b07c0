//! The macros inside functions and inside `macro_rules!`.

use std::cell::Cell;

use crate::runtime::prelude::*;

/// The names and types come from the caller.
macro_rules! counter {
    ($(#[$attribute:meta])* $visibility:vis $class:ident: $superclass:ty { $field:ident: $type:ty } $($method:ident $selector:literal by $step:expr;)*) => {
        #[objc_class(superclass = $superclass)]
        $(#[$attribute])*
        $visibility struct $class {
            #[objc_property]
            $field: Cell<$type>,
        }

        #[objc_class]
        impl $class {$(
            #[objc_method($selector)]
            $visibility fn $method(&self, times: $type) -> $type {
                self.$field.set(self.$field.get() + times * $step);
                self.$field.get()
            }
        )*}
    };
}

counter!(#[derive(Default)] pub(crate) Steps: NSObject { count: u16 } walk "walk:" by 1; run "sprint:" by 2 + 3;);

/// Whole methods come from the caller.
macro_rules! methods {
    ($class:path, $($method:item)*) => {
        #[objc_class]
        impl $class {
            $($method)*
        }
    };
}

methods! {
    Steps,
    #[objc_method]
    fn is_above(&self, count: u16) -> bool {
        self.count() > count
    }
}

/// The parameters are the macro's and the caller's, with one spelling.
macro_rules! subtraction {
    ($marker:meta, $right:ident) => {
        #[objc_class]
        impl Steps {
            #[$marker]
            fn subtract(number: u8, $right: u8) -> u8 {
                number - $right
            }
        }
    };
}

subtraction!(objc_method(from:take:), number);

macro_rules! forward {
    ($receiver:expr, $part:ident, $argument:expr) => {
        msg_send![$receiver, $part: $argument]
    };
}

#[test]
fn inside_macro_rules() {
    let steps = Steps::new();
    assert_eq!((steps.walk(2), forward!(steps, sprint, 2), forward!(*steps, isAbove, 11)), (2, 12, true));
    assert_eq!(Steps::subtract(5, 3), 2);
}

#[test]
fn an_expression_from_macro_rules_stays_one_operand() {
    macro_rules! check {
        ($sum:expr, $negative:literal, $block:block) => {
            #[objc_class]
            #[derive(Default)]
            struct Arithmetic;

            #[objc_class]
            impl Arithmetic {
                const DOUBLE: i32 = 2 * $sum;

                #[objc_method]
                fn results(&self, given: i32) -> [i32; 4] {
                    $block
                    let sign = match given { $negative..=0 => 0, _ => 1 };
                    [given, Self::DOUBLE, format!("{}", 2 * $sum).parse().unwrap(), sign * $sum.pow(2)]
                }

                #[objc_property]
                fn doubled(&self) -> i32 {
                    2 * $sum
                }
            }

            #[objc_category(Tripling)]
            impl Arithmetic {
                #[objc_method]
                fn tripled(&self) -> i32 {
                    3 * $sum
                }

                fn quadrupled() -> i32 {
                    4 * $sum
                }
            }

            assert_eq!(msg_send![Arithmetic::new(), results: 2 * $sum], [6, 6, 6, 9]);
            assert_eq!([Arithmetic::new().doubled(), Arithmetic::new().tripled(), Arithmetic::quadrupled()], [6, 9, 12]);
        };
    }
    check!(1_i32 + 2, -1, {});
}

#[test]
fn inside_a_function() {
    #[derive(Encode)]
    struct Word(&'static str);

    #[objc_protocol]
    trait Speaking {
        #[objc_method]
        fn word(&self) -> Word;
    }

    #[objc_class]
    #[derive(Default)]
    struct Local;

    #[objc_class]
    impl Speaking for Local {
        #[objc_method]
        fn word(&self) -> Word {
            #[objc_class]
            #[derive(Default)]
            struct Innermost;

            #[objc_class]
            impl Innermost {
                #[objc_method]
                fn word(&self) -> Word {
                    Word("deep")
                }
            }

            msg_send![Innermost::new(), word]
        }
    }

    #[objc_category(Measuring)]
    impl Local {
        #[objc_method]
        fn letters(&self) -> usize {
            self.word().0.len()
        }
    }

    assert_eq!(Local::new().letters(), 4);
}

#[test]
fn inside_a_generic_function() {
    fn hash_of<T: ClassType>() -> (usize, &'static Class) {
        #[objc_class]
        struct InGeneric;

        (msg_send![T::class(), hash], InGeneric::class())
    }

    let (first, second) = (hash_of::<NSString>(), hash_of::<NSError>());
    assert!(first.0 != second.0 && first.1 == second.1);
}
