//! Getting and setting by key.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use objc_core::prelude::*;
use objc_core::{ErrorKind, Value};

use crate::support::{Log, Person, panic_message, person};

fn class_named(name: &str) -> &'static Class {
    ClassPair::allocate(NSObject::class(), name).unwrap().register().unwrap()
}

#[test]
fn getters_are_tried_in_order() {
    let class = class_named("GetterOrder");
    let object = class.instantiate().unwrap();
    for name in ["_size", "isSize", "size", "getSize"] {
        class.add_method(Sel::register(name), move |_: &NSObject| name.to_string()).unwrap();
        assert_eq!(object.value_for_key::<String>("size").unwrap(), name);
    }
}

#[test]
fn setters_are_tried_in_order() {
    let class = class_named("SetterOrder");
    let (object, (sender, calls)) = (class.instantiate().unwrap(), std::sync::mpsc::channel());
    for name in ["setIsSize:", "_setSize:", "setSize:"] {
        let sender = sender.clone();
        class
            .add_method(Sel::register(name), move |_: &NSObject, size: u8| sender.send((name, size)).unwrap())
            .unwrap();
        object.set_value_for_key("size", 3).unwrap();
        assert_eq!(calls.try_iter().collect::<Vec<_>>(), [(name, 3)]);
    }
}

#[derive(Encode, Clone, Debug, Default, PartialEq)]
struct Size {
    width: u8,
}

#[objc_class]
#[derive(Default)]
struct Window {
    #[objc_property(getter = shown, setter = show:)]
    visible: Cell<bool>,
    #[objc_property(readonly)]
    number: Cell<u32>,
    #[objc_property]
    size: RefCell<Size>,
    #[objc_property]
    level: Cell<i32>,
    closings: Cell<u32>,
}

#[objc_class]
impl Window {
    #[objc_method]
    fn close(&self) {
        self.closings.set(self.closings.get() + 1);
    }

    #[objc_method(validateLevel:error:)]
    fn validate_level(&self, _level: i32, _error: usize) -> bool {
        false
    }

    #[objc_method]
    fn set_nil_value_for_key(&self, key: &NSString) {
        if key == "level" { self.set_level(-1) } else { msg_send![super(self), setNilValueForKey: key] }
    }
}

#[test]
fn a_property_with_other_selectors_is_reached_by_its_name() {
    let window = Window::new();
    window.set_value_for_key("visible", true).unwrap();
    assert!(window.visible() && window.value_for_key::<bool>("visible").unwrap());
}

#[test]
fn a_read_only_key_is_refused_and_a_plain_field_is_no_key() {
    let window = Window::new();
    let error = window.set_value_for_key("number", 1).unwrap_err();
    assert_eq!(error.to_string(), "cannot set `number` of an instance of Window: the key `number` is read-only");
    assert_eq!(window.value_for_key::<u32>("closings").unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn a_method_without_a_result_is_not_a_getter() {
    let window = Window::new();
    assert_eq!(window.value_for_key::<Value>("close").unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(window.closings.get(), 0);
}

#[test]
fn setting_never_validates() {
    let window = Window::new();
    window.set_value_for_key("level", 5).unwrap();
    assert_eq!(window.level(), 5);
}

#[test]
fn values_pass_typed_or_dynamic() {
    let (ada, window) = (person(36), Window::new());
    ada.set_value_for_key("firstName", "Ada").unwrap();
    ada.set_value_for_key(String::from("age"), Value::Int(37)).unwrap();
    assert_eq!(ada.value_for_key::<Value>("firstName").unwrap(), Value::from("Ada"));
    assert_eq!(ada.value_for_key(Person::AGE).unwrap(), 37);

    window.set_value_for_key(Window::SIZE, Size { width: 4 }).unwrap();
    assert_eq!(window.value_for_key::<Size>("size").unwrap(), Size { width: 4 });
}

#[test]
fn a_value_of_another_type_is_refused_and_changes_nothing() {
    let ada = person(300);
    let errors = [
        ada.set_value_for_key("age", -1).unwrap_err(),
        ada.set_value_for_key("age", "old").unwrap_err(),
        ada.set_value_for_key("friend", Window::new()).unwrap_err(),
        ada.value_for_key::<u8>("age").unwrap_err(),
        Window::new().value_for_key(Person::AGE).unwrap_err(),
    ];
    assert_eq!(errors.each_ref().map(|error| error.kind()), [ErrorKind::TypeMismatch; 5]);
    assert_eq!(
        errors[0].to_string(),
        "cannot set `age` of an instance of Person: expected `u32`, found the integer -1"
    );
    assert!(ada.age() == 300 && ada.friend().is_none());
}

#[test]
fn an_unknown_key_is_an_error_with_the_nearest_match() {
    let ada = person(1);
    let expected = "Person is not key value coding-compliant for the key `first_name`; did you mean `firstName`?";
    for error in
        [ada.value_for_key::<Value>("first_name").unwrap_err(), ada.set_value_for_key("first_name", "").unwrap_err()]
    {
        assert_eq!(error.kind(), ErrorKind::NotFound);
        assert!(error.to_string().ends_with(expected), "{error}");
    }
}

#[test]
fn malformed_and_unsafe_keys_are_refused() {
    let ada = person(1);
    let kind = |key| ada.value_for_key::<Value>(key).unwrap_err().kind();
    assert_eq!(["", ".", "friend.", "friend..age"].map(kind), [ErrorKind::InvalidName; 4]);
    assert_eq!(["setAge:", "äge\0", " age"].map(kind), [ErrorKind::NotFound; 3]);
    assert_eq!(["retain", "release", "dealloc"].map(kind), [ErrorKind::UnsafeMethod; 3]);
}

#[test]
fn overrides_swizzles_and_hooks_apply() {
    let mut pair = ClassPair::allocate(Person::class(), "Fibber").unwrap();
    pair.add_method(sel!(age), |_: &Person| 29_u32).unwrap();
    let class = pair.register().unwrap();
    let (fibber, log) = (class.instantiate().unwrap(), Log::default());
    assert_eq!(fibber.value_for_key::<u32>("age").unwrap(), 29);
    class.replace_method(sel!(age), |_: &Person| 21_u32).unwrap();
    assert_eq!(fibber.value_for_key::<u32>("age").unwrap(), 21);

    let writer = log.clone();
    let _hook = fibber.hook(sel!(setAge:), move |_: &Person, _: &dyn Fn(u32), age: u32| writer.push(age)).unwrap();
    fibber.set_value_for_key("age", 8).unwrap();
    assert_eq!(log.take(), [8]);
}

#[test]
fn a_path_is_followed_and_a_nil_link_reads_nil_and_sets_nothing() {
    let (ada, bob) = (person(1), person(2));
    ada.set_friend(Some(bob.clone()));
    ada.set_value_for_key("friend.firstName", "Robert").unwrap();
    assert_eq!(bob.first_name(), "Robert");
    assert_eq!(ada.value_for_key(Person::FRIEND.then(Person::AGE)).unwrap(), Some(2));
    assert_eq!(ada.value_for_key::<usize>("friend.firstName.length").unwrap(), 6);

    ada.set_value_for_key("friend.friend.age", 9).unwrap();
    assert_eq!(ada.value_for_key(Person::FRIEND.then(Person::FRIEND).then(Person::AGE)).unwrap(), None);
    assert_eq!(ada.value_for_key::<u32>("friend.friend.age").unwrap_err().kind(), ErrorKind::TypeMismatch);
    assert_eq!((ada.age(), bob.age()), (1, 2));
    assert!(Window::new().value_for_key::<u8>("size.width").unwrap_err().to_string().contains("is not an object"));
}

#[test]
fn nil_for_a_plain_value_goes_to_the_class() {
    let window = Window::new();
    window.set_value_for_key("level", Value::Nil).unwrap();
    assert_eq!(window.level(), -1);
    assert_eq!(window.set_value_for_key("visible", Value::Nil).unwrap_err().kind(), ErrorKind::TypeMismatch);
}

#[test]
fn a_class_may_answer_for_undefined_keys() {
    #[objc_class]
    #[derive(Default)]
    struct Bag {
        items: RefCell<HashMap<String, Id<AnyObject>>>,
    }

    #[objc_class]
    impl Bag {
        #[objc_method]
        fn value_for_undefined_key(&self, key: &NSString) -> Option<Id<AnyObject>> {
            let item = self.items.borrow().get(&key.to_string()).cloned();
            item.or_else(|| msg_send![super(self), valueForUndefinedKey: key])
        }

        #[objc_method(setValue:forUndefinedKey:)]
        fn keep(&self, value: Option<&AnyObject>, key: &NSString) {
            self.items.borrow_mut().extend(value.map(|value| (key.to_string(), value.retain())));
        }
    }

    let bag = Bag::new();
    bag.set_value_for_key("apples", 3).unwrap();
    assert_eq!(bag.value_for_key::<u8>("apples").unwrap(), 3);
    assert_eq!(bag.value_for_key::<u8>("pears").unwrap_err().kind(), ErrorKind::NotFound);
    assert!(panic_message(|| _ = bag.value_for_undefined_key(&NSString::from_str("pears"))).contains("`pears`"));
}

#[test]
fn the_messages_pass_numbers_and_strings_as_objects() {
    let (ada, text) = (person(1), NSString::from_str);
    ada.set_friend(Some(person(2)));
    let () = msg_send![ada, setValue: NSNumber::from_i64(36), forKey: text("age")];
    let () = msg_send![ada, setValue: text("Bob"), forKeyPath: text("friend.firstName")];
    let age: Id<NSNumber> = msg_send![ada, valueForKey: text("age")];
    let name: Id<NSString> = msg_send![ada, valueForKeyPath: text("friend.firstName")];
    assert_eq!((age.as_i64(), name.to_string()), (36, "Bob".into()));

    let unknown: Result<Option<Id<AnyObject>>, _> = try_msg_send![ada, valueForKey: text("friend.age")];
    assert_eq!(unknown.unwrap_err().kind(), ErrorKind::NotFound);
    assert!(panic_message(|| msg_send![ada, setValue: text("x"), forKey: text("agee")]).contains("did you mean `age`"));
}
