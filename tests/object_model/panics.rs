//! A panic in a user's code drops each value once, and leaves the runtime usable.

use std::cell::Cell;

use objc_core::prelude::*;

use crate::support::{Noisy, events, log, new, panic_message};

struct PanicsWhenDropped;

impl Drop for PanicsWhenDropped {
    fn drop(&mut self) {
        panic!("in drop");
    }
}

struct PanicsWhenBuilt;

impl Default for PanicsWhenBuilt {
    fn default() -> Self {
        panic!("in default");
    }
}

#[objc_class]
#[derive(Default)]
struct Fragile {
    _noisy: Noisy,
}

#[objc_class]
impl Fragile {
    #[objc_method]
    fn fail(&self, _value: Noisy, _object: Id<AnyObject>) {
        panic!("in a method");
    }
}

#[test]
fn a_method_s_arguments_are_released_and_try_does_not_catch() {
    let (typed, erased) = (Fragile::new(), new(Fragile::class()));
    for _ in 0..2 {
        assert_eq!(panic_message(|| typed.fail(Noisy("typed"), erased.clone())), "in a method");
        let send = || -> Result<(), _> { try_msg_send![erased, fail: Noisy("erased"), object: erased.clone()] };
        assert_eq!(panic_message(send), "in a method");
        assert_eq!((events(), erased.retain_count()), (vec!["typed".into(), "erased".into()], Some(1)));
    }
}

#[test]
fn a_panicking_init_releases_the_new_object() {
    let mut pair = ClassPair::allocate(Fragile::class(), "FailsInInit").unwrap();
    pair.add_method(sel!(init), |_: &Fragile| -> Id<Fragile> { panic!("in init") }).unwrap();
    let class = pair.register().unwrap();
    assert_eq!((panic_message(|| new(class)), events()), ("in init".into(), vec!["default".into()]));
}

#[test]
fn a_panicking_default_drops_what_was_built_and_no_class_s_drop_runs() {
    #[objc_class(superclass = Fragile)]
    #[derive(Default)]
    struct HalfBuilt {
        _panics: PanicsWhenBuilt,
    }

    impl Drop for HalfBuilt {
        fn drop(&mut self) {
            log("half an object");
        }
    }

    assert_eq!((panic_message(HalfBuilt::new), events()), ("in default".into(), vec!["default".into()]));

    let mut pair = ClassPair::allocate(Fragile::class(), "HalfBuiltIvars").unwrap();
    pair.add_ivar::<Noisy>("before").unwrap();
    pair.add_ivar::<PanicsWhenBuilt>("panics").unwrap();
    pair.add_ivar::<Noisy>("after").unwrap();
    let class = pair.register().unwrap();
    assert_eq!((panic_message(|| new(class)), events()), ("in default".into(), vec!["default".into()]));
}

#[test]
fn a_panicking_field_leaves_the_other_fields_and_levels_to_drop() {
    #[objc_class(superclass = Fragile)]
    struct Shattering {
        _panics: PanicsWhenDropped,
        _after: Noisy,
    }

    let base = FragileIvars { _noisy: Noisy("inherited") };
    let object = Id::new(ShatteringIvars { base, _panics: PanicsWhenDropped, _after: Noisy("own") });
    let weak = Id::downgrade(&object);
    assert_eq!(panic_message(|| drop(object)), "in drop");
    assert_eq!((events(), weak.upgrade()), (vec!["own".into(), "inherited".into()], None));
}

#[test]
fn a_panicking_dealloc_body_leaves_the_fields_to_drop() {
    let mut pair = ClassPair::allocate(Fragile::class(), "FailsInDealloc").unwrap();
    pair.add_ivar::<Noisy>("ivar").unwrap();
    pair.on_dealloc(|_: &Fragile| panic!("in dealloc")).unwrap();
    let object = pair.register().unwrap().instantiate_with(FragileIvars { _noisy: Noisy("field") }).unwrap();
    assert_eq!(panic_message(|| drop(object)), "in dealloc");
    assert_eq!(events(), ["default", "field"]);
}

#[test]
fn a_panicking_initialize_drops_the_fields_and_is_not_repeated() {
    #[objc_class]
    struct Unready {
        _noisy: Noisy,
        number: Cell<u8>,
    }

    #[objc_class]
    impl Unready {
        #[objc_method]
        fn initialize() {
            panic!("in initialize");
        }
    }

    let make = || Id::new(UnreadyIvars { _noisy: Noisy("field"), number: Cell::new(7) });
    assert_eq!((panic_message(make), events()), ("in initialize".into(), vec!["field".into()]));
    assert_eq!(make().number.get(), 7);
}
