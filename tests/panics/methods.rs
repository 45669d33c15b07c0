//! Methods and their arguments.

use objc_core::Value;
use objc_core::prelude::*;

use crate::fuse::{Fuse, LIVE, check, fuse};
use crate::initializers::load;
use crate::specimens::{Base, work};
use crate::support::{assert_panics, pair, subclass};

#[test]
fn in_a_method_by_any_route() {
    let places = ["method", "owned"];
    check(&places, || drop(Base::new().work(fuse("owned"), &fuse("borrowed"), Base::new())));
    check(&places, || work(&Base::new()));
    check(&places, || work(&subclass(Base::class()).instantiate().unwrap()));
    check(&["method", "clone", "copy"], || {
        let arguments = [Value::new(fuse("owned")), Value::new(fuse("borrowed")), Base::new().into()];
        Base::new().invoke("work:borrowed:object:", &arguments).unwrap();
    });
}

#[test]
fn in_the_methods_behind_the_standard_traits() {
    check(&["description"], || assert_eq!(Base::new().to_string(), "a Base"));
    check(&["isEqual:"], || assert_eq!(Base::new(), Base::new()));
    check(&["copy method"], || drop(Base::new().try_copy().unwrap()));
}

#[test]
fn from_a_dying_argument_the_other_arguments_are_dropped() {
    load();
    let mut dying = pair(NSObject::class());
    dying.add_method(sel!(before:keep:after:), |_: &NSObject, _: Fuse, _: Id<AnyObject>, _: Fuse| ()).unwrap();
    dying
        .on_dealloc(|this: &NSObject| msg_send![this, before: fuse("before"), keep: this, after: fuse("after")])
        .unwrap();
    assert_panics("being deallocated", || drop(dying.register().unwrap().instantiate()));
    assert_eq!(LIVE.get(), 0);
}
