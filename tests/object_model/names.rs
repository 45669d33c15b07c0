//! A class's own function is what a call reaches, whatever it is named.

use objc_core::prelude::*;
use objc_core::*;

#[objc_class]
#[derive(Default)]
struct Canvas;

macro_rules! own_functions {
    ($($name:ident)*) => {
        #[objc_class]
        impl Canvas {$(
            #[objc_method]
            fn $name(&self) -> &'static str {
                stringify!($name)
            }
        )*}

        #[test]
        fn no_trait_of_the_crate_captures_a_call_on_a_handle() {
            let (canvas, _) = (Canvas::new(), Value::Nil);
            $(assert_eq!((canvas.$name(), Some(&*canvas).map(|canvas| canvas.$name())), (stringify!($name), Some(stringify!($name))));)*
        }
    };
}

own_functions!(duplicate describe into_value into_value_for zero import export call lend get values hold load store spread);

#[objc_class(superclass = Canvas)]
#[derive(Default)]
struct Overlay;

#[objc_class]
impl Overlay {
    #[objc_shadow]
    fn describe(&self, detail: u8) -> u8 {
        detail
    }
}

#[test]
fn a_function_that_says_so_may_hide_an_inherited_method() {
    let overlay = Overlay::new();
    assert_eq!((overlay.describe(3), Canvas::describe(&overlay)), (3, "describe"));
}
