//! A class remembers a key's accessors, until a change makes others the right ones.

use std::cell::Cell;

use objc_core::prelude::*;
use objc_core::{ErrorKind, Value};

#[objc_class]
#[derive(Default)]
struct Kettle {
    #[objc_property]
    litres: Cell<u32>,
}

#[objc_class(superclass = Kettle)]
#[derive(Default)]
struct TravelKettle;

#[test]
fn a_key_follows_each_change_to_the_methods() {
    let (kettle, class) = (TravelKettle::new(), Kettle::class());
    let twice = |read: &dyn Fn() -> u32| [read(), read()];
    let set_and_get = || {
        kettle.set_value_for_key("litres", 2_u32).unwrap();
        kettle.value_for_key("litres").unwrap()
    };
    assert_eq!(twice(&set_and_get), [2; 2]);
    class.add_method(sel!(validateValueForLitres:), |_: &Kettle, litres: u32| Ok::<_, String>(litres + 1)).unwrap();
    assert_eq!(twice(&set_and_get), [3; 2]);
    class.add_method(sel!(getLitres), |_: &Kettle| 7_u8).unwrap();
    assert_eq!(twice(&set_and_get), [7; 2]);
    let guard = kettle.hook(sel!(getLitres), |_: &Kettle, original: &dyn Fn() -> u8| original() + 1).unwrap();
    assert_eq!(twice(&set_and_get), [8; 2]);
    drop(guard);
    class.replace_method(sel!(getLitres), |_: &Kettle| 9_u8).unwrap();
    assert_eq!(twice(&set_and_get), [9; 2]);
}

#[test]
fn a_remembered_key_converts_and_fails_as_a_new_one_does() {
    #[objc_class]
    #[derive(Default)]
    struct Jug {
        #[objc_property]
        level: Cell<u8>,
    }

    let jug = Jug::new();
    for _ in 0..3 {
        jug.set_value_for_key("level", Value::from(4)).unwrap();
        assert_eq!(jug.value_for_key::<Option<f64>>("level").unwrap(), Some(4.0));
        let error = jug.set_value_for_key("level", 300).unwrap_err();
        assert_eq!(error.to_string(), "cannot set `level` of an instance of Jug: expected `u8`, found the integer 300");
        assert_eq!(jug.set_value_for_key("level", None::<u8>).unwrap_err().kind(), ErrorKind::TypeMismatch);
        assert_eq!(jug.value_for_key::<u8>("level.").unwrap_err().kind(), ErrorKind::InvalidName);
    }
}
