//! Properties written by a macro, with no prelude, under strict lints.
#![deny(unused, unused_qualifications, non_snake_case, non_upper_case_globals, clippy::pedantic)]

#[no_implicit_prelude]
mod bare {
    macro_rules! class {
        ($name:ident { $($(#[$options:meta])* $field:ident: $type:ty,)* }) => {
            #[::objc_core::objc_class]
            #[derive(Default)]
            pub struct $name {
                $($(#[$options])* $field: $type,)*
            }
        };
    }

    class!(Parcel {
        #[objc_property]
        len: ::std::cell::Cell<u32>,
        #[objc_property(copy, depends_on = ["len"])]
        from_address: ::std::cell::RefCell<::std::string::String>,
        #[objc_property]
        _courier: ::std::cell::RefCell<::objc_core::Weak<Self>>,
        #[objc_property]
        value: ::std::sync::atomic::AtomicBool,
        #[objc_property]
        owner: ::std::rc::Weak<u8>,
    });
}

#[test]
fn the_accessors_work() {
    let parcel = <bare::Parcel as objc_core::DefaultObject>::new();
    parcel.set_len(3);
    parcel.set_value_for_key("fromAddress", "Leeds").unwrap();
    parcel.set_value_for_key("_courier", parcel.clone()).unwrap();
    assert_eq!((parcel.len(), &*parcel.from_address(), parcel.value()), (3, "Leeds", false));
    assert_eq!(parcel.value_for_key(bare::Parcel::_COURIER.then(bare::Parcel::LEN)).unwrap(), Some(3));
    assert!(parcel.owner().upgrade().is_none());
}

#[test]
fn a_name_with_no_lower_case_has_a_key_apart_from_its_getter() {
    use objc_core::prelude::*;

    #[objc_class]
    #[derive(Default)]
    struct Label {
        #[objc_property]
        名前: std::cell::Cell<u8>,
    }

    let label = Label::new();
    label.set_value_for_key(Label::名前_KEY, 7).unwrap();
    assert_eq!(label.名前(), 7);
}
