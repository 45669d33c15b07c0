//! The built-in collections, values and pools, where Rust meets them. Objective-C alone is tested in `programs/`.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use objc_core::prelude::*;
use objc_core::{ErrorKind, MembersChange, Value};

use crate::{load, new, tests};

#[objc_class(unsafe(foreign))]
struct Clerk;

#[objc_class(unsafe(foreign))]
impl Clerk {
    #[objc_method]
    fn fill(&self, shelf: &Shelf);
    #[objc_method]
    fn finds_filled(&self, shelf: &Shelf) -> bool;
    #[objc_method]
    fn watch(&self, object: &AnyObject, path: &NSString);
    #[objc_method]
    fn set_next(&self, next: &AnyObject);
    #[objc_method]
    fn heard(&self) -> Id<NSString>;
    #[objc_method]
    fn error_like(&self, error: &NSError) -> Id<NSError>;
}

#[objc_class(unsafe(foreign))]
struct NSSet;

#[objc_class(unsafe(foreign))]
impl NSSet {
    #[objc_method]
    fn set_by_adding_object(&self, object: &AnyObject) -> Id<NSSet>;
    #[objc_method]
    fn count(&self) -> usize;
}

#[derive(Clone, Copy, Debug, Default, Encode, PartialEq)]
#[repr(C)]
struct Size {
    width: f64,
    height: f64,
}

#[objc_class]
#[derive(Default)]
struct Shelf {
    #[objc_property]
    counts: RefCell<Vec<u32>>,
    #[objc_property]
    kinds: RefCell<BTreeMap<String, Vec<String>>>,
    #[objc_property]
    boxes: RefCell<Vec<Option<Id<AnyObject>>>>,
    #[objc_property]
    extent: Cell<Size>,
}

#[objc_class]
#[derive(Default)]
struct Ledger {
    changes: RefCell<Vec<Option<MembersChange<Value>>>>,
}

#[objc_class]
impl Ledger {
    #[objc_method(observeValueForKeyPath:ofObject:change:context:)]
    fn observe_value_for_key_path(&self, _: &NSString, _: &AnyObject, change: &NSKeyValueChange, _: *mut c_void) {
        self.changes.borrow_mut().push(change.members().cloned());
    }
}

/// Its `hash` is not the one that a collection would call.
#[objc_class(root)]
#[derive(Default)]
struct Outsider;

#[objc_class]
impl Outsider {
    #[objc_method(hash)]
    fn hash_text(&self) -> String {
        "not a number".into()
    }
}

tests! {
    fn lists_maps_and_structs_are_objects_to_objective_c() {
        let (clerk, shelf) = (Clerk::new(), Shelf::new());
        clerk.fill(&shelf);
        assert_eq!((shelf.counts(), shelf.extent()), (vec![3, 4], Size { width: 2.0, height: 3.0 }));
        assert_eq!(shelf.kinds(), BTreeMap::from([("tea".into(), vec!["green".into()])]));
        let classes: Vec<_> = shelf.boxes().iter().map(|member| Some(member.as_ref()?.class().name())).collect();
        assert_eq!(classes, [Some("NSArray"), None]);
        assert!(clerk.finds_filled(&shelf));
    }

    fn a_change_to_a_list_goes_to_objective_c_as_a_dictionary_and_comes_back() {
        let (clerk, registered, ledger, shelf) = (Clerk::new(), Clerk::new(), Ledger::new(), Shelf::new());
        clerk.set_next(&ledger);
        clerk.watch(&shelf, &NSString::from_str("counts"));
        shelf.add_observer(&registered, "counts", ObservingOptions::OLD | ObservingOptions::NEW, ptr::null_mut()).unwrap();
        let expect = |text: &str| assert_eq!([clerk.heard().to_string(), registered.heard().to_string()], [text; 2]);

        let counts = shelf.mutable_array_for_key(Shelf::COUNTS).unwrap();
        shelf.set_counts(vec![1]);
        expect("1 0+0 >1");
        counts.extend([2, 3]).unwrap();
        expect("2 1+2 (null)>2,3");
        counts.remove(0).unwrap();
        expect("3 0+1 1>(null)");
        counts.replace(1, 9).unwrap();
        expect("4 1+1 3>9");

        let number = |value| Value::from(NSNumber::from_i64(value));
        let expected = [
            None,
            Some(MembersChange::Inserted { index: 1, members: vec![number(2), number(3)] }),
            Some(MembersChange::Removed { index: 0, members: vec![number(1)] }),
            Some(MembersChange::Replaced { index: 1, old: number(3), new: number(9) }),
        ];
        assert_eq!(*ledger.changes.borrow(), expected);
    }

    fn an_errors_description_is_its_user_info() {
        let error = NSError::with_description("disk", 28, "the disk is full");
        let same = Clerk::new().error_like(&error);
        assert_eq!((same.to_string(), same.user_info()), (error.to_string(), None));
    }

    fn rust_uses_a_collection_once_it_has_declared_it() {
        let (name, other) = (NSString::from_str("ada"), NSString::from_str("ada"));
        let set = NSSet::new().set_by_adding_object(&name).set_by_adding_object(&other);
        assert_eq!((set.count(), set.to_string(), set.is_thread_safe()), (1, "{(\n    ada\n)}".into(), false));

        let array = new("NSArray");
        assert_eq!(array.send::<_, u64>(sel!(count), ()).unwrap_err().kind(), ErrorKind::UnsafeMethod);
        assert_eq!((array.to_string(), array == new("NSArray")), ("(\n)".into(), true));
    }

    fn a_member_under_another_root_is_not_sent_messages_unchecked() {
        let outsider = Id::new(OutsiderIvars {});
        let refusal = catch_unwind(AssertUnwindSafe(|| NSSet::new().set_by_adding_object(&outsider).count())).unwrap_err();
        assert!(refusal.downcast_ref::<String>().unwrap().contains("the method is `fn() -> String`"));
    }

    fn a_pool_object_that_rust_makes_is_never_opened() {
        autoreleasepool(|| {
            let (pool, object) = (new("NSAutoreleasePool"), NSObject::new());
            let weak = Id::downgrade(&object);
            Id::autorelease(object);
            assert_eq!(pool.send::<_, ()>(sel!(drain), ()).unwrap_err().kind(), ErrorKind::UnsafeMethod);
            let own = Id::downgrade(&pool.clone());
            drop(pool);
            assert!(weak.upgrade().is_some() && own.upgrade().is_none());
        });
    }
}
