//! Messages to nil.

use std::num::NonZero;

use objc_core::ErrorKind::NoValue;
use objc_core::Return;
use objc_core::prelude::*;

use crate::support::{Noisy, events, log, panic_message, refused};

fn answer<R: Return>() -> Result<R, SendError> {
    try_msg_send![None::<&AnyObject>, anything]
}

#[test]
fn scalars_options_and_tuples_are_zero() {
    assert_eq!(answer::<(u8, i128, f64, bool, char, ())>().unwrap(), (0, 0, 0.0, false, '\0', ()));
    assert_eq!(answer::<(Option<Id<NSString>>, Option<String>, [u16; 2])>().unwrap(), (None, None, [0; 2]));
    assert!(answer::<*const u8>().unwrap().is_null());
}

#[test]
fn a_c_struct_is_zero_and_an_enum_is_its_zero_variant() {
    #[derive(Debug, PartialEq, Encode)]
    #[repr(i8)]
    enum Sign {
        Minus = -1,
        Neither,
    }

    #[derive(Debug, PartialEq, Encode)]
    #[repr(C)]
    struct Reading(f32, Sign);

    assert_eq!(answer::<Reading>().unwrap(), Reading(0.0, Sign::Neither));
}

#[test]
fn a_type_with_no_zero_is_an_error() {
    #[derive(Encode)]
    #[repr(u8)]
    enum FromOne {
        One = 1,
    }

    #[derive(Encode)]
    #[repr(C)]
    struct Holding(u8, Id<NSObject>);

    refused(answer::<String>(), NoValue, "`anything` was sent to nil, and `String` has no zero value");
    refused(answer::<Id<NSObject>>(), NoValue, "`Id<NSObject>`");
    refused(answer::<&'static Class>(), NoValue, "`&Class`");
    refused(answer::<&'static str>(), NoValue, "`&str`");
    refused(answer::<(u8, Box<u8>)>(), NoValue, "`(u8, Box<u8>)`");
    refused(answer::<NonZero<u8>>(), NoValue, "`NonZero<u8>`");
    refused(answer::<Sel>(), NoValue, "`Sel`");
    refused(answer::<FromOne>(), NoValue, "FromOne`");
    refused(answer::<Holding>(), NoValue, "Holding`");
    assert!(panic_message(|| msg_send![None::<Id<NSObject>>, description]).contains("sent to nil"));
}

#[test]
fn no_method_runs_but_the_arguments_are_evaluated_and_dropped() {
    #[objc_class]
    struct Sink;

    #[objc_class]
    impl Sink {
        #[objc_method]
        fn swallow(&self, _value: Noisy) -> u8 {
            log("ran");
            1
        }
    }

    assert_eq!(msg_send![None::<Id<Sink>>, swallow: Noisy("argument")], 0);
    assert_eq!(events(), ["argument"]);
}
