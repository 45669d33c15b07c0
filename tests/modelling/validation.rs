use std::cell::{Cell, RefCell};

use objc_core::prelude::*;
use objc_core::{ErrorKind, Value};

use crate::support::*;

#[objc_class]
#[derive(Default)]
pub struct Form {
    #[objc_property(validate = |_, age| if age < 150 { Ok(age) } else { Err("nobody is that old") })]
    pub age: Cell<u8>,
    #[objc_property(validate = Self::trimmed)]
    pub name: RefCell<String>,
    #[objc_property(validate = |_, tags| if tags.len() < 2 { Ok(tags) } else { Err("too many tags") })]
    tags: RefCell<Vec<String>>,
}

#[objc_class]
impl Form {
    fn trimmed(&self, name: String) -> Result<String, std::convert::Infallible> {
        Ok(name.trim().into())
    }
}

#[objc_class(superclass = Form)]
#[derive(Default)]
struct AdultForm;

#[objc_class]
impl AdultForm {
    #[objc_method]
    fn validate_value_for_age(&self, age: u8) -> Result<u8, String> {
        msg_send![super(self), validateValueForAge: age.max(18)]
    }
}

#[test]
fn a_set_by_key_is_refused_or_coerced_before_anyone_hears_of_it() {
    let form = Form::new();
    let ages = new_values(&form, Form::AGE);
    assert_fails(
        form.set_value_for_key("age", 200),
        ErrorKind::InvalidValue,
        "cannot set `age` of an instance of Form: nobody is that old",
    );
    form.set_value_for_key(Form::AGE, 30).unwrap();
    form.set_value_for_key("name", NSString::from_str(" Ada ")).unwrap();
    assert_eq!((ages.take(), form.name()), (vec![30], "Ada".into()));

    let tags = form.mutable_array_for_key(Form::TAGS).unwrap();
    tags.push("one".into()).unwrap();
    assert_fails(tags.push("two".into()), ErrorKind::InvalidValue, "too many tags");
    assert_eq!(form.tags(), ["one"]);
}

#[test]
fn a_value_can_be_checked_without_setting_it() {
    let form = AdultForm::new();
    assert_eq!(form.validate_value_for_key("age", Value::from(3)).unwrap(), Value::Int(18));
    assert_fails(form.validate_value_for_key(Form::AGE, 200), ErrorKind::InvalidValue, "that old");
    assert_fails(form.validate_value_for_key("aeg", 1), ErrorKind::NotFound, "`aeg`");
    assert_eq!((form.age(), Chore::new().validate_value_for_key(Chore::POINTS, 4).unwrap()), (0, 4));
}
