//! Messages to `super`.

use objc_core::ErrorKind::{TypeMismatch, UnrecognizedSelector};
use objc_core::prelude::*;

use crate::support::{new, refused, subclass};

#[objc_class]
#[derive(Default)]
struct Top;

#[objc_class]
impl Top {
    #[objc_method]
    fn path(&self) -> String {
        format!("Top of {}", self.class())
    }

    #[objc_method]
    fn class_path(#[objc_receiver] class: &'static Class) -> String {
        format!("Top of {class}")
    }
}

#[objc_class(superclass = Top)]
#[derive(Default)]
struct Middle;

#[objc_class]
impl Middle {
    #[objc_method]
    fn path(&self) -> String {
        format!("Middle, {}", msg_send![super(self), path])
    }

    #[objc_method]
    fn class_path(#[objc_receiver] class: &'static Class) -> String {
        let inherited: String = msg_send![super(class), classPath];
        format!("Middle, {inherited}")
    }

    fn class_according_to_super(&self) -> &'static Class {
        msg_send![super(self), class]
    }

    fn late(&self) -> Result<u8, SendError> {
        try_msg_send![super(self), late]
    }

    fn class_path_above(class: &Class) -> Result<String, SendError> {
        try_msg_send![super(class), classPath]
    }
}

#[objc_class(superclass = Middle)]
#[derive(Default)]
struct Bottom;

#[test]
fn the_lookup_starts_above_the_calling_method_and_the_receiver_stays() {
    assert_eq!(Bottom::new().path(), "Middle, Top of Bottom");
    assert_eq!(Bottom::new().class_according_to_super(), Bottom::class());
}

#[test]
fn a_class_method_goes_up_the_metaclasses() {
    let path: String = msg_send![Bottom::class(), classPath];
    assert_eq!(path, "Middle, Top of Bottom");
}

#[test]
fn the_superclass_s_method_is_found_at_each_send() {
    let object = Bottom::new();
    Middle::class().add_method(sel!(late), |_: &Middle| 9_u8).unwrap();
    refused(object.late(), UnrecognizedSelector, "-[Bottom late]");
    NSObject::class().add_method(sel!(late), |_: &NSObject| 1_u8).unwrap();
    assert_eq!(object.late().unwrap(), 1);
    Top::class().add_method(sel!(late), |_: &Top| 2_u8).unwrap();
    assert_eq!(object.late().unwrap(), 2);
}

#[test]
fn a_typed_super_send_sees_a_replaced_method() {
    #[objc_class]
    #[derive(Default)]
    struct Parent;

    #[objc_class]
    impl Parent {
        #[objc_method]
        fn value(&self) -> u8 {
            1
        }
    }

    #[objc_class(superclass = Parent)]
    #[derive(Default)]
    struct Child;

    #[objc_class]
    impl Child {
        #[objc_method]
        fn value(&self) -> u8 {
            10 + msg_send![super(self), value]
        }
    }

    let child = Child::new();
    assert_eq!(child.value(), 11);
    Parent::class().replace_method(sel!(value), |_: &Parent| 2_u8).unwrap();
    assert_eq!(child.value(), 12);
}

#[test]
fn a_closure_names_the_class_to_start_at() {
    let class = subclass(Middle::class(), "Closing");
    let path = |this: &AnyObject, selector| -> String {
        let inherited: String = match selector {
            true => msg_send![super(this, Middle::class()), path],
            false => msg_send![super(this, Middle::class()), classPath],
        };
        format!("closure, {inherited}")
    };
    class.add_method(sel!(path), move |this: &Middle| path(this, true)).unwrap();
    class.isa().add_method(sel!(classPath), move |this: &Class| path(this, false)).unwrap();

    let below = subclass(class, "Closed");
    let paths: [String; 2] = [msg_send![new(below), path], msg_send![below, classPath]];
    assert_eq!(paths, ["closure, Middle, Top of Closed"; 2]);
}

#[test]
fn the_receiver_must_descend_from_where_the_lookup_starts() {
    let cause = "which the receiver does not descend from";
    refused::<String>(try_msg_send![super(NSObject::new(), Top::class()), path], TypeMismatch, cause);
    refused::<String>(try_msg_send![super(Top::new(), Top::class().isa()), classPath], TypeMismatch, cause);
    refused(Middle::class_path_above(NSError::class()), TypeMismatch, cause);
}
