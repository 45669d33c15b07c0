//! Associated values, locks, hooks and observers.

use std::cell::RefCell;
use std::thread;

use objc_core::prelude::*;
use objc_core::{AssociationKey, ErrorKind};

use crate::fuse::{ARMED, Fuse, INJECTED, check, fuse, reach};
use crate::initializers::load;
use crate::specimens::{Base, work};
use crate::support::{self, Log, assert_panics, assert_refused, instance, shared_tracked, subclass};

static KEYS: [AssociationKey<Fuse>; 3] = [const { AssociationKey::new() }; 3];
pub const ASSOCIATIONS: [&str; 3] = ["association 0", "association 1", "association 2"];

pub fn associate_three(object: &AnyObject) {
    KEYS.iter().zip(ASSOCIATIONS).for_each(|(key, name)| object.set_associated(key, fuse(name)).unwrap());
}

/// A hook for a method without arguments, which holds a fuse.
macro_rules! holding {
    ($name:expr, $result:ty) => {{
        let capture = fuse($name);
        move |_: &NSObject, original: &dyn Fn() -> $result| {
            let _held = &capture;
            original()
        }
    }};
}

pub(crate) use holding;

#[test]
fn in_the_captures_of_a_dead_object_s_several_hooks() {
    check(&["older", "newer", "another method's"], || {
        let object = NSObject::new();
        object.hook(sel!(hash), holding!("older", usize)).unwrap().keep();
        object.hook(sel!(hash), holding!("newer", usize)).unwrap().keep();
        object.hook(sel!(isProxy), holding!("another method's", bool)).unwrap().keep();
    });
}

#[test]
fn in_an_associated_value_as_it_is_read_replaced_removed_or_cleared() {
    load();
    let object = NSObject::new();
    check(&[&["clone", "replacement", "last"], &ASSOCIATIONS[..]].concat(), || {
        let _tidy = support::OnDrop(|| object.clear_associated());
        associate_three(&object);
        drop(object.associated(&KEYS[0]));
        object.set_associated(&KEYS[0], fuse("replacement")).unwrap();
        object.remove_associated(&KEYS[0]);
        object.set_associated(&KEYS[0], fuse("last")).unwrap();
    });
}

#[test]
fn under_an_object_s_lock() {
    load();
    let object = shared_tracked(&Log::default(), "");
    check(&["locked"], || {
        thread::scope(|scope| scope.spawn(|| object.synchronized(|| ())).join().unwrap());
        object.synchronized(|| object.synchronized(|| drop(fuse("locked"))));
    });
}

#[test]
fn in_a_hook_its_original_or_its_captures() {
    type Original<'a> = &'a dyn Fn(Fuse, &Fuse, Id<Base>) -> Fuse;
    load();
    let (class, selector) = (subclass(Base::class()), sel!(work:borrowed:object:));
    let hook = |[before, after, captured]: [&'static str; 3]| {
        let capture = fuse(captured);
        move |_: &Base, original: Original<'_>, owned: Fuse, borrowed: &Fuse, object: Id<Base>| {
            let _held = &capture;
            reach(before);
            let result = original(owned, borrowed, object);
            reach(after);
            result
        }
    };
    let (on_class, on_object) = (["class, before", "class, after", "class's"], ["before", "after", "object's"]);
    check(&[&on_class[..], &on_object, &["method"]].concat(), || {
        let object: Id<Base> = instance(class);
        let _unhooked = support::OnDrop(|| assert_eq!(object.isa(), class));
        let _guards = (class.hook(selector, hook(on_class)).unwrap(), object.hook(selector, hook(on_object)).unwrap());
        work(&object);
    });
}

#[test]
fn in_the_captures_of_a_refused_closure() {
    load();
    let class = subclass(Base::class());
    check(&["method's", "hook's"], || {
        let capture = fuse("method's");
        let added = class.add_method(sel!(hash), move |_: &Base| format!("{capture:?}"));
        assert_refused(added, ErrorKind::TypeMismatch, &["String"]);
        assert_refused(class.hook(sel!(hash), holding!("hook's", bool)), ErrorKind::TypeMismatch, &["bool"]);
    });
}

#[objc_class]
#[derive(Default)]
struct Watched {
    value: RefCell<Fuse>,
}

#[objc_class]
impl Watched {
    #[objc_method]
    fn value(&self) -> Fuse {
        reach("getter");
        self.value.borrow().clone()
    }

    #[objc_method]
    fn set_value(&self, value: Fuse) {
        reach("setter");
        self.value.replace(value);
    }
}

#[test]
fn in_an_observer_its_captures_or_the_accessors_that_it_watches() {
    let observer = |called: &'static str, captured| {
        let capture = fuse(captured);
        move |_: &Change<Fuse>| {
            let _held = &capture;
            reach(called);
        }
    };
    let set = |object: &Watched| object.set_value(fuse("new value"));
    let places = ["getter", "setter", "clone", "copy", "default value", "older", "newer", "removed", "kept"];
    check(&places, || {
        let object = Watched::new();
        object.observe("value", observer("older", "kept")).unwrap().keep();
        let _guard = object.observe("value", observer("newer", "removed")).unwrap();
        set(&object);
    });

    let (object, heard) = (Watched::new(), Log::default());
    let noted = heard.clone();
    let _failing = object.observe("value", observer("observer", "captured")).unwrap();
    let _noting = object.observe("value", move |_: &Change<Fuse>| noted.note("changed")).unwrap();
    for place in ["getter", "setter", "observer"] {
        ARMED.set(Some(place));
        assert_panics(INJECTED, || set(&object));
        heard.take();
        set(&object);
        assert_eq!(heard.take(), ["changed"], "after a panic in {place}");
    }
}
