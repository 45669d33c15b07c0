//! Observers that are objects.

use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr::{null_mut, without_provenance_mut};

use objc_core::prelude::*;
use objc_core::{ErrorKind, Phase, Value};

use crate::support::{Person, is_substituted, panic_message, person};

const NEW: ObservingOptions = ObservingOptions::NEW;
const OLD: ObservingOptions = ObservingOptions::OLD;

struct Heard {
    path: String,
    object: *mut AnyObject,
    change: Id<NSKeyValueChange>,
    context: usize,
}

#[objc_class]
#[derive(Default)]
struct Listener {
    heard: RefCell<Vec<Heard>>,
    leaves_when_dying: RefCell<Option<Id<Person>>>,
}

#[objc_class]
impl Listener {
    #[objc_method(observeValueForKeyPath:ofObject:change:context:)]
    #[objc_override]
    fn hear(&self, path: &NSString, object: &AnyObject, change: &NSKeyValueChange, context: *mut c_void) {
        let (path, object) = (path.to_string(), object.as_ptr());
        self.heard.borrow_mut().push(Heard { path, object, change: change.retain(), context: context.addr() });
    }

    #[objc_dealloc]
    fn leave(&self) {
        self.leaves_when_dying.take().into_iter().for_each(|object| object.remove_observer(self, "age", None).unwrap());
    }

    fn changes(&self) -> Vec<(Phase, Option<Value>, Option<Value>)> {
        let parts =
            |change: &NSKeyValueChange| (change.phase(), change.old_value().cloned(), change.new_value().cloned());
        self.heard.take().iter().map(|heard| parts(&heard.change)).collect()
    }

    fn contexts(&self) -> Vec<usize> {
        self.heard.take().iter().map(|heard| heard.context).collect()
    }
}

#[test]
fn the_observer_is_told_the_root_the_whole_path_and_the_leafs_values() {
    let (ada, bob, listener, path) = (person(1), person(2), Listener::new(), NSString::from_str("friend.age"));
    let context = without_provenance_mut::<c_void>(7);
    let () = msg_send![ada, addObserver: &listener, forKeyPath: &path, options: NEW | OLD, context: context];
    ada.set_friend(Some(bob.clone()));
    assert_eq!(listener.changes(), [(Phase::Changed, Some(Value::Nil), Some(2.into()))]);

    bob.set_age(3);
    let () = msg_send![ada, removeObserver: &listener, forKeyPath: &path];
    bob.set_age(4);
    let [heard] = &listener.heard.take()[..] else { panic!("it hears one change") };
    assert_eq!((&*heard.path, heard.object, heard.context), ("friend.age", ada.as_ptr(), 7));
    let entry = |key| heard.change.object_for_key(&NSString::from_str(key)).map(|number| number.to_string());
    let expected = [Some("1".into()), Some("2".into()), Some("3".into()), None];
    assert_eq!(["kind", "old", "new", "notificationIsPrior"].map(entry), expected);
    assert!(!is_substituted(&ada) && !is_substituted(&bob));
}

#[test]
fn options_decide_which_values_each_notification_has() {
    let (one, two) = (Some(Value::from(1)), Some(Value::from(2)));
    let changes = |options| {
        let (ada, listener) = (person(1), Listener::new());
        ada.add_observer(&listener, "age", options, null_mut()).unwrap();
        ada.set_age(2);
        listener.changes()
    };
    assert_eq!(changes(ObservingOptions::NONE), [(Phase::Changed, None, None)]);
    assert_eq!(changes(NEW), [(Phase::Changed, None, two.clone())]);
    assert_eq!(changes(OLD), [(Phase::Changed, one.clone(), None)]);
    assert_eq!(
        changes(NEW | OLD | ObservingOptions::INITIAL | ObservingOptions::PRIOR),
        [(Phase::Initial, None, one.clone()), (Phase::Prior, one.clone(), None), (Phase::Changed, one, two)]
    );
}

#[test]
fn each_registration_notifies_and_needs_its_own_removal() {
    let (ada, listener, context) = (person(1), Listener::new(), without_provenance_mut);
    [1, 2, 1, 3].into_iter().for_each(|n| ada.add_observer(&listener, "age", NEW, context(n)).unwrap());
    assert_eq!((ada.retain_count(), listener.retain_count()), (Some(1), Some(1)));
    let heard_after_removing = |removed: Option<usize>| {
        ada.remove_observer(&listener, "age", removed.map(context)).unwrap();
        ada.set_age(2);
        listener.contexts()
    };
    assert_eq!(ada.remove_observer(&listener, "age", Some(context(9))).unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(heard_after_removing(Some(1)), [3, 2, 1]);
    assert_eq!(heard_after_removing(None), [2, 1]);
    assert_eq!(heard_after_removing(Some(1)), [2]);
    assert_eq!(heard_after_removing(None), []);
}

#[test]
fn removing_an_unknown_observer_is_an_error() {
    let (ada, listener) = (person(1), Listener::new());
    ada.add_observer(&listener, "firstName", NEW, null_mut()).unwrap();
    let expected = "cannot remove an instance of Listener for the key path `age` from an instance of Person, because it \
                    is not registered as an observer";
    assert_eq!(ada.remove_observer(&listener, "age", None).unwrap_err().to_string(), expected);
    assert_eq!(
        panic_message(|| msg_send![ada, removeObserver: &listener, forKeyPath: NSString::from_str("age")]),
        expected
    );
}

#[test]
fn the_root_class_does_not_handle_a_change() {
    let (ada, deaf) = (person(1), NSObject::new());
    ada.add_observer(&deaf, "age", NEW, null_mut()).unwrap();
    assert!(
        panic_message(|| ada.set_age(2)).contains("`age` of an instance of Person changed, but does not handle it")
    );
}

#[test]
fn a_dead_observer_is_skipped_and_then_forgotten() {
    let ada = person(1);
    ada.add_observer(&Listener::new(), "age", NEW, null_mut()).unwrap();
    ada.set_age(2);
    assert!(ada.age() == 2 && !is_substituted(&ada));
}

#[test]
fn an_observer_may_leave_while_it_dies() {
    let (ada, listener) = (person(1), Listener::new());
    ada.add_observer(&listener, "age", NEW, null_mut()).unwrap();
    listener.leaves_when_dying.replace(Some(ada.clone()));
    drop(listener);
    assert!(!is_substituted(&ada));
}

#[test]
fn an_object_may_die_with_observers_attached() {
    let (ada, bob, listener) = (person(1), person(2), Listener::new());
    ada.set_friend(Some(bob.clone()));
    ada.add_observer(&listener, "friend.age", NEW, null_mut()).unwrap();
    drop(ada);
    bob.set_age(3);
    assert!(listener.contexts().is_empty() && !is_substituted(&bob));
}
