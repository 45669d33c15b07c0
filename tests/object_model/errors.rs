//! What a failed send says.

use objc_core::ErrorKind::{NotFound, TypeMismatch};
use objc_core::prelude::*;

use crate::support::{panic_message, refused};

#[objc_class]
#[derive(Default)]
struct Oven;

#[objc_class]
impl Oven {
    #[objc_method]
    fn temperature(&self) -> u32 {
        180
    }

    #[objc_method]
    fn bake(&self, _dish: &str, minutes: u32) -> Vec<String> {
        vec![minutes.to_string()]
    }

    #[objc_method]
    fn label(&self, text: &NSString) -> Option<Id<NSString>> {
        (text.length() > 0).then(|| text.retain())
    }

    #[objc_method]
    fn preheat() {}
}

fn oven() -> Id<AnyObject> {
    Oven::new().upcast()
}

/// The message, without where it was sent from.
#[track_caller]
fn cause<T>(result: Result<T, SendError>) -> String {
    let error = result.err().expect("the send fails");
    error.to_string().strip_suffix(&format!(" (sent at {})", error.location().unwrap())).unwrap().into()
}

#[test]
fn an_error_has_the_sender_s_line() {
    let oven = oven();
    let failures: [(Result<u8, SendError>, u32); 4] = [
        (try_msg_send![oven, fly], line!()),
        (try_msg_send![oven, temperature], line!()),
        (try_msg_send![super(oven, NSError::class()), code], line!()),
        (oven.send(sel!(fly), ()), line!()),
    ];
    for (result, line) in failures {
        let location = result.unwrap_err().location().unwrap();
        assert_eq!((location.file(), location.line()), (file!(), line));
    }
}

#[test]
fn a_panic_has_the_sender_s_line() {
    let (oven, nil) = (oven(), None::<&Oven>);
    let failures = [
        (panic_message(|| -> u8 { msg_send![oven, fly] }), line!()),
        (panic_message(|| msg_send![nil, bake: "pie", minutes: 1]), line!()),
    ];
    for (message, line) in failures {
        assert!(message.contains(&format!("(sent at {}:{line}:", file!())), "{message}");
    }
}

#[test]
fn a_mismatch_names_the_rust_types_on_both_sides() {
    let oven = oven();
    assert_eq!(
        cause::<i32>(try_msg_send![oven, temperature]),
        "-[Oven temperature]: the method is `fn() -> u32`, but was sent as `fn() -> i32`"
    );
    assert_eq!(
        cause::<()>(try_msg_send![oven, bake: String::new(), minutes: 5]),
        "-[Oven bake:minutes:]: the method is `fn(&str, u32) -> Vec<String>`, but was sent as `fn(String, i32)`"
    );
}

#[test]
fn a_wrong_object_is_named_by_its_class() {
    let (oven, full, empty) = (oven(), NSString::from_str("a long label"), NSString::from_str(""));
    assert_eq!(
        cause::<Id<NSString>>(try_msg_send![oven, label: &oven]),
        "-[Oven label:]: argument 0 must be `&NSString`, but the `&Id<AnyObject>` sent is an instance of Oven"
    );
    assert_eq!(
        cause::<Id<NSString>>(try_msg_send![oven, label: None::<&NSString>]),
        "-[Oven label:]: argument 0 must be `&NSString`, but the `Option<&NSString>` sent is nil"
    );
    assert_eq!(
        cause::<Id<NSString>>(try_msg_send![oven, label: &empty]),
        "-[Oven label:]: the sender expects `Id<NSString>`, but the method returned nil"
    );
    refused::<Id<NSNumber>>(
        try_msg_send![oven, label: &full],
        TypeMismatch,
        "expects `Id<NSNumber>`, but the method returned an instance of",
    );
    assert_eq!(full.retain_count(), Some(1));
}

#[test]
fn an_unknown_selector_suggests_the_nearest_that_the_receiver_has() {
    let (oven, class) = (oven(), Oven::class());
    let unrecognized = |name| format!("-[Oven {name}]: unrecognized selector sent to instance {oven:p}");
    for (name, nearest) in
        [("temprature", "temperature"), ("Label:", "label:"), ("label", "label:"), ("descripton", "description")]
    {
        let expected = format!("{}; did you mean `{nearest}`?", unrecognized(name));
        assert_eq!(cause::<()>(oven.send(Sel::register(name), ())), expected);
    }
    assert_eq!(cause::<()>(try_msg_send![oven, defrost]), unrecognized("defrost"));
    assert_eq!(
        cause::<()>(try_msg_send![class, preHeat]),
        format!("+[Oven preHeat]: unrecognized selector sent to class {class:p}; did you mean `preheat`?")
    );
}

#[test]
fn an_unknown_class_suggests_the_nearest_name() {
    refused(Class::named("NSSting"), NotFound, "there is no class named `NSSting`; did you mean `NSString`?");
    refused(Class::named("oven"), NotFound, "did you mean `Oven`?");
    assert_eq!(
        Class::named("Zzzzzzzz").unwrap_err().to_string(),
        "there is no class named `Zzzzzzzz`; if another crate declares it, write `use that_crate as _;`, since a crate \
         that nothing names is not linked"
    );
}

#[test]
fn an_error_crosses_threads_as_a_std_error() {
    let failed: Result<(), SendError> = try_msg_send![oven(), temprature];
    let boxed: Box<dyn std::error::Error + Send + Sync> = failed.unwrap_err().into();
    assert!(std::thread::spawn(move || boxed.to_string()).join().unwrap().contains("did you mean `temperature`?"));
}
