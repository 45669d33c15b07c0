//! What does not happen, or would not be heard, is an error.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use objc_core::prelude::*;
use objc_core::{ErrorKind, Value};

use crate::support::{panic_message, person, watch};

#[derive(Debug)]
struct TooHot(#[expect(dead_code, reason = "`Debug` shows it")] u16);

#[objc_class]
#[derive(Default)]
struct Kiln {
    degrees: Cell<u16>,
    #[objc_property]
    glazes: RefCell<HashMap<String, u8>>,
}

#[objc_class]
impl Kiln {
    #[objc_method]
    fn set_degrees(&self, degrees: u16) -> Result<(), TooHot> {
        (degrees <= 1300).then(|| self.degrees.set(degrees)).ok_or(TooHot(degrees))
    }
}

#[test]
fn an_err_from_a_method_is_an_error_with_its_text() {
    let kiln = Kiln::new();
    kiln.set_value_for_key("degrees", 900).unwrap();
    for error in [kiln.set_value_for_key("degrees", 2000).err(), kiln.invoke("setDegrees:", &[2000.into()]).err()] {
        assert!(
            error.is_some_and(
                |error| error.kind() == ErrorKind::MethodFailed && error.to_string().contains("TooHot(2000)")
            )
        );
    }
    assert_eq!(kiln.degrees.get(), 900);
}

#[test]
fn a_misspelt_key_is_an_error_past_a_nil_link() {
    let ada = person(1);
    ada.set_value_for_key("friend.friend.age", 3).unwrap();
    assert_eq!(ada.set_value_for_key("friend.friend.aeg", 3).unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(ada.value_for_key::<Value>("friend.freind.age").unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn a_key_of_a_number_is_checked_past_a_nil_link() {
    let ada = person(1);
    assert_eq!(ada.value_for_key::<Value>("friend.age.description.length").unwrap(), Value::Nil);
    assert_eq!(ada.set_value_for_key("friend.age.typo", 3).unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(ada.observe::<Value>("friend.age.typo", |_| {}).unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn a_cloned_collection_can_be_set_back() {
    let kiln = Kiln::new();
    kiln.set_glazes(HashMap::from([("celadon".into(), 2)]));
    let old: Value = kiln.value_for_key("glazes").unwrap();
    kiln.set_glazes(HashMap::new());
    kiln.set_value_for_key("glazes", old.clone()).unwrap();
    assert_eq!(kiln.glazes(), old.into_rust().unwrap());
    assert_eq!(kiln.glazes()["celadon"], 2);
}

#[objc_class]
#[derive(Default)]
struct Step {
    #[objc_property]
    next: RefCell<Option<Id<Step>>>,
}

#[objc_class]
impl Step {
    #[objc_property(depends_on = ["next.revision"])]
    fn revision(&self) -> u8 {
        0
    }
}

#[test]
fn a_list_past_the_limit_is_refused_aloud_when_it_is_attached_later() {
    let head = Step::new();
    let _observation = watch::<u8>(&head, "revision");
    let list = (0..25_100).fold(None, |next, _| Some(Id::new(StepIvars { next: next.into() })));
    assert!(panic_message(|| head.set_next(list)).contains("more than 50000 keys"));
}
