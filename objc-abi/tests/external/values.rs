//! Strings, numbers and errors, whichever language made them.

use std::sync::Arc;

use objc_core::Value;
use objc_core::prelude::*;

use crate::{Raw, c_send, class, string, text};

pub const CHECKS: &[fn()] =
    &[strings_are_one_kind, numbers_are_one_kind, errors_are_one_kind, a_rust_error_has_subclasses];

fn assert_interchangeable(ours: &AnyObject, theirs: &AnyObject) {
    let answers: [u8; 2] = [c_send!(ours, "isEqual:", theirs), c_send!(theirs, "isEqual:", ours)];
    let hashes: [usize; 3] = [c_send!(ours, "hash"), c_send!(theirs, "hash"), msg_send![ours, hash]];
    assert_eq!((answers, ours == theirs, theirs == ours), ([1, 1], true, true), "{ours} and {theirs} differ");
    assert_eq!(hashes, [hashes[0]; 3]);
}

fn strings_are_one_kind() {
    for sample in [c"", c"short", c"longer than any pointer", c"gr\u{fc}n \u{1f980}"] {
        let theirs: Raw = c_send!(class("NSString"), "stringWithUTF8String:", sample.as_ptr());
        let (theirs, sample): (&NSString, _) = (theirs.unwrap().downcast_ref().unwrap(), sample.to_str().unwrap());
        assert_interchangeable(&NSString::from_str(sample), theirs);
        assert_eq!((theirs.to_string(), theirs.length()), (sample.into(), sample.encode_utf16().count()));
        assert_eq!(Value::from(theirs.retain()).into_rust::<String>().unwrap(), sample);
    }
    for awkward in ["\u{feff}marked", "a\0b"] {
        let length: usize = c_send!(NSString::from_str(awkward), "length");
        assert_eq!(length, awkward.chars().count());
        assert_eq!(NSString::from_str(awkward), awkward);
    }
}

fn numbers_are_one_kind() {
    let made: [(Raw, Id<NSNumber>, Value); 4] = [
        (c_send!(class("NSNumber"), "numberWithLongLong:", -7_i64), (-7).into(), Value::Int(-7)),
        (
            c_send!(class("NSNumber"), "numberWithUnsignedLongLong:", u64::MAX),
            u64::MAX.into(),
            Value::Int(u64::MAX.into()),
        ),
        (c_send!(class("NSNumber"), "numberWithDouble:", 0.1_f64), 0.1.into(), Value::Float(0.1)),
        (c_send!(class("NSNumber"), "numberWithBool:", 1_u8), true.into(), Value::Bool(true)),
    ];
    for (theirs, ours, value) in made {
        assert_interchangeable(&ours, theirs.unwrap());
        let theirs = Value::from(theirs.unwrap().retain());
        match value {
            Value::Bool(flag) => assert_eq!(theirs.into_rust::<bool>().unwrap(), flag),
            Value::Float(float) => assert_eq!(theirs.into_rust::<f64>().unwrap(), float),
            Value::Int(integer) => assert_eq!(theirs.into_rust::<i128>().unwrap(), integer),
            _ => unreachable!(),
        }
    }
    assert!(NSNumber::from_i64(2) < NSNumber::from_f64(2.5) && NSNumber::from_f64(2.5).as_i64() == 2);
}

#[objc_class(unsafe(foreign), thread_safe)]
struct NSDictionary;

fn errors_are_one_kind() {
    let ours = NSError::with_description("org.example", 2, "no such file");
    let code: isize = c_send!(ours, "code");
    assert_eq!((text(c_send!(ours, "domain")), code), ("org.example".into(), 2));
    assert_eq!(text(c_send!(ours, "localizedDescription")), "no such file");

    let details: Raw = c_send!(ours, "userInfo");
    let theirs: Raw =
        c_send!(class("NSError"), "errorWithDomain:code:userInfo:", string("org.example"), 2_isize, details);
    let theirs: &NSError = theirs.unwrap().downcast_ref().unwrap();
    assert_interchangeable(&ours, theirs);
    assert_eq!(theirs.to_string(), "no such file (org.example error 2)");
    let details: Id<AnyObject> = details.unwrap().downcast_ref::<NSDictionary>().unwrap().retain().upcast();
    let other = theirs.init_with_domain(&NSString::from_str("other"), 3, details.downcast().ok());
    assert_eq!((other.code(), text(c_send!(other, "localizedDescription"))), (3, "no such file".into()));
    assert_eq!((theirs.code(), NSError::new().code()), (2, 0));
}

#[objc_class(superclass = NSError)]
struct Refusal {
    _witness: Arc<()>,
}

fn a_rust_error_has_subclasses() {
    let witness = Arc::new(());
    let refusal =
        Id::new(RefusalIvars { base: NSErrorIvars::new("org.example", 13, "refused"), _witness: witness.clone() });
    assert_eq!(autoreleasepool(|| text(c_send!(refusal, "localizedDescription"))), "refused");
    drop(refusal);
    assert_eq!(Arc::strong_count(&witness), 1);
}
