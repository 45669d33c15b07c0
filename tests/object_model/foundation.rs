//! `NSString`, `NSNumber` and `NSError`, and subclassing them from another crate.

use std::collections::HashSet;
use std::error::Error;

use objc_core::NSStringIvars;
use objc_core::prelude::*;

use crate::support::panic_message;

#[test]
fn a_string_keeps_any_text_and_counts_utf16_units() {
    for text in ["", "a", "\0", "\x7f\0\x7f", "eight ch", "nine char", "é", "对象", "a🦀b"] {
        let (string, units) = (NSString::from_str(text), text.encode_utf16().collect::<Vec<_>>());
        assert_eq!(string.to_string(), text);
        assert_eq!((0..string.length()).map(|index| string.character_at_index(index)).collect::<Vec<_>>(), units);
        assert_eq!(string.is_tagged_pointer(), usize::BITS == 64 && text.is_ascii() && text.len() <= 8, "{text:?}");

        let message = panic_message(|| string.character_at_index(units.len()));
        assert!(message.ends_with(&format!("out of range for a string of length {}", units.len())), "{message}");
    }
}

#[test]
fn strings_are_equal_by_text() {
    let joined = NSString::from_str("long ").string_by_appending_string(&NSString::from_str("enough"));
    let strings = [joined, "long enough".into(), "short".into(), String::from("short").into(), "Short".into()];
    assert_eq!(HashSet::from(strings).len(), 3);
    assert_eq!(NSString::new(), NSString::from_str(""));
    assert!(NSString::from_str("对象") == "对象" && NSString::from_str("a") != "A");
    assert_eq!(HashSet::from([&*NSString::from_str("long enough"), &*NSString::from_str("long enough")]).len(), 1);
    assert_ne!(NSString::from_str("1"), NSNumber::from_i64(1));
}

#[test]
fn a_string_subclass_needs_only_two_methods() {
    #[objc_class(superclass = NSString)]
    struct Dashes {
        count: usize,
    }

    #[objc_class]
    impl Dashes {
        #[objc_method]
        #[objc_override]
        fn length(&self) -> usize {
            self.count
        }

        #[objc_method]
        #[objc_override]
        fn character_at_index(&self, _index: usize) -> u16 {
            b'-'.into()
        }
    }

    let dashes: Id<NSString> = Id::new(DashesIvars { base: NSStringIvars {}, count: 3 }).upcast();
    assert_eq!(dashes.to_string(), "---");
    assert_eq!(HashSet::from([dashes, NSString::from_str("---")]).len(), 1);
}

#[test]
fn an_integer_is_tagged_while_it_fits() {
    let limit = 1_i64 << (usize::BITS - align_of::<usize>().ilog2() - 3);
    for value in [0, 1, -1, limit - 1, -limit, limit, -limit - 1, i64::MAX, i64::MIN] {
        let number = NSNumber::from_i64(value);
        assert_eq!((number.as_i64(), number.to_string()), (value, value.to_string()));
        assert_eq!(number.is_tagged_pointer(), (-limit..limit).contains(&value), "{value}");
    }
    assert_eq!(NSNumber::from_u64(u64::MAX).as_u64(), u64::MAX);
}

#[test]
fn a_float_keeps_every_bit() {
    for value in [0.0, -0.0, 0.25, 0.1, -1e300, f64::MIN_POSITIVE, 5e-324, f64::INFINITY, f64::NAN] {
        assert_eq!(NSNumber::from_f64(value).as_f64().to_bits(), value.to_bits());
    }
    assert!(NSNumber::from_f64(0.25).is_tagged_pointer() && !NSNumber::from_f64(0.1).is_tagged_pointer());
}

#[test]
fn numbers_are_equal_by_value_whatever_their_types() {
    let ones = [NSNumber::from_i64(1), NSNumber::from_u64(1), NSNumber::from_f64(1.0), NSNumber::from_bool(true)];
    assert_eq!(HashSet::from(ones).len(), 1);
    assert_ne!(NSNumber::from_i64(-1), NSNumber::from_u64(u64::MAX));
    assert_ne!(NSNumber::from_i64((1 << 53) + 1), NSNumber::from_f64((1_u64 << 53) as f64));
    assert!(NSNumber::from_f64(0.5).as_bool() && !NSNumber::from_f64(-0.0).as_bool());
}

#[test]
fn numbers_answer_the_usual_selectors() {
    let number: Id<AnyObject> = msg_send![NSNumber::class(), numberWithFloat: -2.5_f32];
    let values: (i32, f64, bool) =
        (msg_send![number, intValue], msg_send![number, doubleValue], msg_send![number, boolValue]);
    assert_eq!(values, (-2, -2.5, true));
}

#[test]
fn an_error_has_a_domain_a_code_and_a_description() {
    let error = NSError::with_description("org.example", -3, "it broke");
    let parts = (error.domain().to_string(), error.code(), error.localized_description().to_string());
    assert_eq!(parts, ("org.example".into(), -3, "it broke".into()));
    assert_eq!(error, NSError::with_description("org.example", -3, "it broke"));
    assert_ne!(error, NSError::with_description("org.example", 3, "it broke"));

    let filled = msg_send![NSError::alloc(), initWithDomain: &NSString::from_str("disk"), code: 5, userInfo: None];
    assert_eq!(filled.to_string(), "the operation failed (disk error 5)");
}

#[test]
fn an_error_subclass_overrides_what_std_prints() {
    #[objc_class(superclass = NSError)]
    struct ParseError {
        line: u32,
    }

    #[objc_class]
    impl ParseError {
        #[objc_method]
        fn localized_description(&self) -> Id<NSString> {
            format!("{} on line {}", msg_send![super(self), localizedDescription], self.line).into()
        }
    }

    let error = Id::new(ParseErrorIvars { base: NSErrorIvars::new("parser", 1, "stray comma"), line: 7 });
    let boxed: Box<dyn Error + Send + Sync> = error.upcast::<NSError>().into();
    assert_eq!(boxed.to_string(), "stray comma on line 7 (parser error 1)");
    assert_eq!(boxed.downcast_ref::<Id<NSError>>().unwrap().downcast_ref::<ParseError>().unwrap().line, 7);
}
