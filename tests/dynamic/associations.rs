use std::rc::Rc;
use std::sync::Arc;
use std::thread;

use objc_core::prelude::*;
use objc_core::{AssociationKey, ErrorKind};

use crate::support::{Log, OnDrop, Token, Tracked, assert_refused, instance, shared_tracked, subclass, tracked};

static NUMBER: AssociationKey<u32> = AssociationKey::new();
static OTHER_NUMBER: AssociationKey<u32> = AssociationKey::new();
static TOKEN: AssociationKey<Token> = AssociationKey::new();
static ACTION: AssociationKey<OnDrop<Box<dyn FnMut()>>> = AssociationKey::new();

#[test]
fn a_value_belongs_to_one_object_and_one_key() {
    let (object, other) = (NSObject::new(), NSObject::new());
    object.set_associated(&NUMBER, 1).unwrap();
    assert_eq!([object.associated(&NUMBER), object.associated(&OTHER_NUMBER)], [Some(1), None]);
    assert_eq!(other.associated(&NUMBER), None);

    assert_eq!([object.remove_associated(&NUMBER), object.remove_associated(&NUMBER)], [true, false]);
    assert_eq!(object.associated(&NUMBER), None);
}

#[test]
fn a_class_has_its_own_values_which_nothing_inherits() {
    let parent = subclass(NSObject::class());
    parent.set_associated_shared(&NUMBER, 1);
    assert_eq!(parent.associated(&NUMBER), Some(1));
    assert_eq!(subclass(parent).associated(&NUMBER), None);
    assert_eq!(parent.isa().associated(&NUMBER), None);
    assert_eq!(instance::<NSObject>(parent).associated(&NUMBER), None);
}

#[test]
fn a_tagged_pointer_s_values_go_with_its_bits() {
    NSNumber::from_i64(41).set_associated_shared(&NUMBER, 1);
    assert_eq!([41, 42].map(|number| NSNumber::from_i64(number).associated(&NUMBER)), [Some(1), None]);
}

#[test]
fn the_value_s_type_is_its_policy() {
    static STRONG: AssociationKey<Id<Tracked>> = AssociationKey::new();
    static WEAK: AssociationKey<Weak<Tracked>> = AssociationKey::new();
    let (log, owner) = (Log::default(), NSObject::new());
    owner.set_associated(&STRONG, tracked(&log, "strong")).unwrap();
    owner.set_associated(&WEAK, Id::downgrade(&tracked(&log, "weak"))).unwrap();
    assert_eq!(log.take(), ["weak"]);
    assert!(owner.associated(&WEAK).unwrap().upgrade().is_none());

    let read = owner.associated(&STRONG).unwrap();
    drop(owner);
    assert!(log.is_empty());
    drop(read);
    assert_eq!(log.take(), ["strong"]);
}

#[test]
fn each_value_is_dropped_once_however_it_leaves() {
    let (log, object) = (Log::default(), NSObject::new());
    let set = |name| object.set_associated(&TOKEN, log.token(name)).unwrap();
    set("replaced");
    set("removed");
    object.remove_associated(&TOKEN);
    set("cleared");
    object.clear_associated();
    set("outlived");
    assert_eq!(log.take(), ["replaced", "removed", "cleared"]);
    drop(object);
    assert_eq!(log.take(), ["outlived"]);
}

#[test]
fn a_replaced_value_s_drop_finds_the_new_one_in_place_and_no_lock_held() {
    let (log, object) = (Log::default(), NSObject::new());
    let (owner, seen) = (object.clone(), log.clone());
    let old = move || seen.note(format_args!("the new value was there: {}", owner.remove_associated(&ACTION)));
    object.set_associated(&ACTION, OnDrop(Box::new(old))).unwrap();
    object.set_associated(&ACTION, OnDrop(Box::new(|| ()))).unwrap();
    assert_eq!(log.take(), ["the new value was there: true"]);
}

#[test]
fn clearing_detaches_every_value_before_it_drops_any() {
    let (log, object) = (Log::default(), NSObject::new());
    let (owner, seen) = (object.clone(), log.clone());
    let action = move || {
        seen.note(format_args!("{:?}", owner.associated(&NUMBER)));
        owner.set_associated(&OTHER_NUMBER, 2).unwrap();
    };
    object.set_associated(&NUMBER, 1).unwrap();
    object.set_associated(&ACTION, OnDrop(Box::new(action))).unwrap();
    object.clear_associated();
    assert_eq!((log.take(), object.associated(&OTHER_NUMBER)), (vec!["None".into()], Some(2)));
}

#[test]
fn a_value_outlives_a_clone_that_removes_it() {
    static RESTLESS: AssociationKey<Restless> = AssociationKey::new();
    struct Restless(Id<NSObject>, Token);

    impl Clone for Restless {
        fn clone(&self) -> Self {
            self.0.clear_associated();
            self.1.log.note("cloned");
            Self(self.0.clone(), self.1.log.token("copy"))
        }
    }

    let (log, object) = (Log::default(), NSObject::new());
    object.set_associated(&RESTLESS, Restless(object.clone(), log.token("original"))).unwrap();
    drop(object.associated(&RESTLESS));
    assert_eq!(log.take(), ["cloned", "original", "copy"]);
}

#[test]
fn values_survive_a_change_of_class() {
    let object = NSObject::new();
    object.set_associated(&NUMBER, 1).unwrap();
    object.set_class(subclass(NSObject::class())).unwrap();
    assert_eq!(object.associated(&NUMBER), Some(1));
}

#[test]
fn a_confined_value_gets_onto_nothing_that_threads_share() {
    static CONFINED: AssociationKey<Rc<()>> = AssociationKey::new();
    let (value, upcast) = (Rc::new(()), shared_tracked(&Log::default(), "").upcast::<NSObject>());
    let protocol = objc_core::ProtocolBuilder::new("Associable").register().unwrap();
    let shared: [&AnyObject; 5] =
        [&upcast, NSObject::class(), NSObject::class().isa(), &NSNumber::from_i64(1), protocol];
    for object in shared {
        let result = object.set_associated(&CONFINED, value.clone());
        assert_refused(result, ErrorKind::ThreadConfined, &["set_associated_shared"]);
    }
    assert_eq!(Rc::strong_count(&value), 1);
}

#[test]
fn threads_replace_and_read_one_value() {
    static SHARED: AssociationKey<Arc<Token>> = AssociationKey::new();
    let log = Log::default();
    let object = shared_tracked(&Log::default(), "");
    let work = || {
        for _ in 0..500 {
            object.set_associated_shared(&SHARED, Arc::new(log.token("value")));
            assert_eq!(object.associated(&SHARED).unwrap().name, "value");
        }
    };
    thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(work)));
    assert_eq!(log.take().len(), 1499);
    drop(object);
    assert_eq!(log.take().len(), 1);
}
