use objc_core::prelude::*;
use objc_core::{ErrorKind, Value};

use crate::support::{Log, Token, assert_refused};

#[derive(Clone, Copy, Debug, PartialEq, Encode)]
#[repr(C)]
struct Celsius(f64);

#[derive(Clone, Copy, Encode)]
#[repr(C)]
struct Kelvin(f64);

#[objc_class]
#[derive(Default)]
struct Service;

#[objc_class]
impl Service {
    #[objc_method]
    fn show(&self, small: u8, real: f32, text: &str, flag: bool) -> String {
        format!("{small} {real} {text} {flag}")
    }

    #[objc_method]
    fn span(&self, numbers: &[i32]) -> Option<(i32, i32)> {
        Some((*numbers.iter().min()?, *numbers.iter().max()?))
    }

    #[objc_method]
    fn measure(&self, text: &NSString, plus: Option<&NSNumber>) -> u64 {
        text.length() as u64 + plus.map_or(0, NSNumber::as_u64)
    }

    #[objc_method]
    fn warm(&self, temperature: Celsius) -> Celsius {
        Celsius(temperature.0 + 1.0)
    }

    #[objc_method]
    fn issue(&self, from: &Token) -> Token {
        from.log.token("issued")
    }

    #[objc_method]
    fn parse(text: String) -> Result<u8, std::num::ParseIntError> {
        text.parse()
    }
}

fn show(small: impl Into<Value>, real: impl Into<Value>, text: impl Into<Value>) -> Result<Value, SendError> {
    Service::new().invoke("show:real:text:flag:", &[small.into(), real.into(), text.into(), true.into()])
}

#[test]
fn values_convert_to_the_method_s_types() {
    assert_eq!(show(200_i64, 2, "x").unwrap(), "200 2 x true".into());
    let span = |numbers: &[i32]| Service::new().invoke("span:", &[Value::new(numbers.to_vec())]).unwrap();
    assert_eq!([span(&[3, -1, 2]), span(&[])], [Value::List(vec![(-1).into(), 3.into()]), Value::Nil]);
}

#[test]
fn strings_and_numbers_convert_to_and_from_their_objects() {
    let as_objects = show(NSNumber::from_i64(1), NSNumber::from_f64(0.5), NSString::from_str("x"));
    assert_eq!(as_objects.unwrap(), "1 0.5 x true".into());
    let measure = |plus: Value| Service::new().invoke("measure:plus:", &["four".into(), plus]).unwrap();
    assert_eq!([measure(3.into()), measure(Value::Nil)], [7.into(), 4.into()]);
}

#[test]
fn a_value_that_would_change_on_the_way_is_refused() {
    let check =
        |result: Result<Value, _>, cause| assert_refused(result, ErrorKind::TypeMismatch, &["-[Service ", cause]);
    check(show(256, 0, ""), "argument 0: expected `u8`, found the integer 256");
    check(show(-1, 0, ""), "argument 0: expected `u8`, found the integer -1");
    check(show(1.5, 0, ""), "argument 0: expected `u8`, found the float 1.5");
    check(show((), 0, ""), "argument 0: expected `u8`, found nil");
    check(show(0, 1e300, ""), "argument 1: expected `f32`");
    check(show(0, 16_777_217, ""), "argument 1: expected `f32`");
    check(show(0, 0, NSObject::new()), "argument 2: expected `&str`, found an instance of NSObject");
    check(Service::new().invoke("measure:plus:", &[Value::Nil, Value::Nil]), "expected `&NSString`, found nil");
    check(Service::new().invoke("span:", &[]), "takes 1 argument(s), but was given 0");
    check(Service::new().invoke("hash", &[Value::Nil]), "takes 0 argument(s), but was given 1");
}

#[test]
fn a_rust_value_passes_as_its_own_type_only() {
    let warm = |value: Value| Service::new().invoke("warm:", &[value]);
    assert_eq!(warm(warm(Value::new(Celsius(1.0))).unwrap()).unwrap().into_rust::<Celsius>().unwrap(), Celsius(3.0));
    assert_refused(warm(Value::new(Kelvin(1.0))), ErrorKind::TypeMismatch, &["Celsius", "Kelvin"]);
}

#[test]
fn a_class_takes_calls_and_a_result_need_not_be_copyable() {
    let parsed = Service::class().invoke("parse:", &["7".into()]).unwrap();
    assert_eq!(parsed.into_rust::<Result<u8, std::num::ParseIntError>>().unwrap(), Ok(7));
    let made = Service::class().invoke("new", &[]).unwrap().into_rust::<Id<Service>>().unwrap();
    assert_eq!(made.retain_count(), Some(1));
}

#[test]
fn an_argument_that_cannot_be_copied_says_so_and_stays_the_caller_s() {
    let log = Log::default();
    let arguments = [Value::new(log.token("argument"))];
    assert_refused(
        Service::new().invoke("issue:", &arguments),
        ErrorKind::TypeMismatch,
        &["Token", "cannot be copied"],
    );
    assert!(log.is_empty());
    drop(arguments);
    assert_eq!(log.take(), ["argument"]);
}

#[test]
fn any_text_may_be_tried_as_a_selector() {
    for name in ["", ":", "a b", "\0", "é:", &"x:".repeat(10_000)] {
        assert_refused(Service::new().invoke(name, &[]), ErrorKind::UnrecognizedSelector, &["Service"]);
    }
}

#[test]
fn perform_selector_passes_objects_and_boxes_the_result() {
    let (service, text, nil) = (Service::new(), NSString::from_str("four"), None::<&AnyObject>);
    let length: Id<NSNumber> =
        msg_send![service, performSelector: sel!(measure:plus:), withObject: &text, withObject: nil];
    assert_eq!(length.as_u64(), 4);
    let short: Result<Option<Id<AnyObject>>, _> = try_msg_send![service, performSelector: sel!(span:)];
    assert_refused(short, ErrorKind::TypeMismatch, &["span:]", "was given 0"]);
}

#[test]
fn the_payload_of_a_user_s_tagged_number_is_not_read_as_a_built_in_one() {
    #[objc_class(superclass = NSNumber)]
    struct Percentage;

    let tagged = objc_core::Tag::<Percentage>::register(3).unwrap().object(0b1101).unwrap();
    assert_eq!(Value::from(tagged).into_rust::<i64>().unwrap(), 0);
}
