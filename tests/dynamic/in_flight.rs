//! Sends whose receiver changes its class between the lookup and the call, as another thread can make it.

use std::cell::Cell;
use std::rc::Rc;

use objc_core::prelude::*;
use objc_core::{Encode, Value};

use crate::support::subclass;

/// `invoke` copies its arguments once it has found the method, and this runs a closure then.
#[derive(Encode)]
#[objc_opaque]
struct Interruption(Rc<Cell<Option<Action>>>);

type Action = Box<dyn FnOnce()>;

impl Clone for Interruption {
    fn clone(&self) -> Self {
        self.0.take().into_iter().for_each(|interrupt| interrupt());
        Self(self.0.clone())
    }
}

fn invoke_amid(object: &AnyObject, selector: Sel, interrupt: impl FnOnce() + 'static) -> u32 {
    let pending = Rc::new(Cell::new(None));
    let argument = Value::new(Interruption(pending.clone()));
    pending.set(Some(Box::new(interrupt)));
    let result = object.invoke(selector.name(), &[argument]).unwrap();
    assert!(pending.take().is_none());
    result.into_rust().unwrap()
}

/// A method that owns its answer, and so is dropped with its class.
fn answering(answer: u32) -> impl Fn(&AnyObject, Interruption) -> u32 {
    let answer = Box::new(answer);
    move |_, _| *answer
}

#[test]
fn an_object_s_hook_runs_although_its_class_has_given_way_to_a_hooked_one() {
    let (selector, base) = (sel!(amidHooks:), subclass(NSObject::class()));
    base.add_method(selector, answering(1)).unwrap();
    let first = subclass(base);
    let object = first.instantiate().unwrap();
    let adding = |more: u32| {
        move |_: &AnyObject, original: &dyn Fn(Interruption) -> u32, argument: Interruption| original(argument) + more
    };
    let _guard = object.hook(selector, adding(10)).unwrap();
    let moved = object.clone();
    let answer = invoke_amid(&object, selector, move || {
        moved.set_class(base).and_then(Class::dispose).unwrap();
        let second = subclass(base);
        second.hook(selector, adding(100)).unwrap().keep();
        moved.set_class(second).unwrap();
    });
    assert_eq!(answer, 111);
}

#[test]
fn an_override_runs_although_the_old_one_has_gone_and_an_ancestor_has_gained_the_method() {
    let ancestor = subclass(NSObject::class());
    let (selector, classes) = (sel!(amidOverrides:), [(); 2].map(|()| subclass(ancestor)));
    classes.iter().for_each(|class| class.add_method(selector, answering(1)).unwrap());
    let object = classes[0].instantiate().unwrap();
    let moved = object.clone();
    let answer = invoke_amid(&object, selector, move || {
        moved.set_class(classes[1]).and_then(Class::dispose).unwrap();
        ancestor.add_method(selector, answering(2)).unwrap();
    });
    assert_eq!(answer, 1);
}
