//! Instance variables added at run time.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;

use objc_core::ErrorKind::{Conflict, NotFound, ThreadConfined, TypeMismatch};
use objc_core::prelude::*;

use crate::support::{Noisy, events, new, refused, subclass};

const WORD: usize = size_of::<usize>();

fn pair(name: &str) -> ClassPair {
    ClassPair::allocate(NSObject::class(), name).unwrap()
}

#[test]
fn each_instance_starts_with_its_own_defaults() {
    let mut pair = pair("Notebook");
    let (pages, text) =
        (pair.add_ivar::<Cell<u32>>("pages").unwrap(), pair.add_ivar::<RefCell<String>>("text").unwrap());
    let class = pair.register().unwrap();

    let (used, fresh) = (new(class), new(subclass(class, "Diary")));
    pages.get(&used).unwrap().set(9);
    text.get(&used).unwrap().borrow_mut().push_str("dear");
    let read = |object| (pages.get(object).unwrap().get(), text.get(object).unwrap().borrow().clone());
    assert_eq!([read(&used), read(&fresh)], [(9, "dear".into()), (0, String::new())]);
}

#[test]
fn an_ivar_follows_the_unpadded_size_and_the_instance_is_whole_words() {
    let mut parent = pair("PackedParent");
    parent.add_ivar::<u8>("a").unwrap();
    parent.add_ivar::<u32>("b").unwrap();
    parent.add_ivar::<u8>("c").unwrap();
    let parent = parent.register().unwrap();
    let mut child = ClassPair::allocate(parent, "PackedChild").unwrap();
    child.add_ivar::<Cell<u16>>("d").unwrap();
    let child = child.register().unwrap();

    let list = |class: &Class| {
        class.ivars().into_iter().map(|i| (i.name(), i.offset() - WORD, i.type_encoding().to_owned())).collect()
    };
    let (of_parent, of_child): (Vec<_>, Vec<_>) = (list(parent), list(child));
    assert_eq!(of_parent, [("a", 0, "C".into()), ("b", 4, "I".into()), ("c", 8, "C".into())]);
    assert_eq!(of_child, [("d", 10, "S".into())]);
    assert_eq!(parent.instance_size(), (WORD + 9).next_multiple_of(WORD));
}

#[test]
fn an_ivar_may_be_aligned_beyond_a_word() {
    #[derive(Default)]
    #[repr(align(256))]
    struct Aligned(u8);

    let mut pair = pair("OverAligned");
    let ivar = pair.add_ivar::<Aligned>("aligned").unwrap();
    let class = pair.register().unwrap();
    for object in [(); 8].map(|()| new(class)) {
        let value = ivar.get(&object).unwrap();
        assert_eq!((std::ptr::from_ref(value).addr() % 256, value.0), (0, 0));
    }
}

#[test]
fn a_subclass_may_reuse_a_name_and_lookup_finds_the_nearest() {
    let mut parent = pair("ShadowedIvar");
    let above = parent.add_ivar::<Cell<u8>>("value").unwrap();
    refused(parent.add_ivar::<u8>("value"), Conflict, "already has an ivar named `value`");
    let parent = parent.register().unwrap();
    let mut child = ClassPair::allocate(parent, "ShadowingIvar").unwrap();
    child.add_ivar::<Cell<u8>>("value").unwrap();
    let grandchild = subclass(child.register().unwrap(), "InheritingIvar");

    let object = new(grandchild);
    above.get(&object).unwrap().set(1);
    let through = |class: &Class| class.ivar::<Cell<u8>>("value").unwrap().get(&object).unwrap().get();
    assert_eq!((through(parent), through(grandchild)), (1, 0));
    assert!(grandchild.ivars().is_empty());
}

#[test]
fn an_ivar_is_read_only_as_its_own_type_and_from_its_own_class() {
    let mut pair = pair("Typed");
    let ivar = pair.add_ivar::<u64>("number").unwrap();
    let class = pair.register().unwrap();

    refused(class.ivar::<String>("number"), TypeMismatch, "is `u64`, not `String`");
    refused(class.ivar::<u64>("numbre"), NotFound, "did you mean `number`?");
    refused(ivar.get(&NSObject::new()), TypeMismatch, "not to an instance of NSObject");
    refused(ivar.get(&NSNumber::from_i64(1)), TypeMismatch, "belongs to instances of Typed");
}

#[test]
fn a_root_s_ivars_are_not_in_its_class_objects() {
    let mut pair = ClassPair::allocate_root("RootWithIvar").unwrap();
    let ivar = pair.add_ivar::<Cell<usize>>("word").unwrap();
    pair.add_method(sel!(hasWord), move |this: &AnyObject| ivar.get(this).is_ok()).unwrap();
    let root = pair.register().unwrap();

    let has_word = |object: &AnyObject| -> bool { msg_send![object, hasWord] };
    assert_eq!([has_word(&root.instantiate().unwrap()), has_word(root), has_word(root.isa())], [true, false, false]);
    refused(root.isa().ivar::<Cell<usize>>("word"), NotFound, "no run-time ivar");
}

#[test]
fn ivars_are_dropped_once_and_before_declared_fields() {
    #[objc_class]
    struct Declared {
        _field: Noisy,
    }

    let mut pair = ClassPair::allocate(Declared::class(), "WithNoisyIvar").unwrap();
    pair.add_ivar::<Noisy>("noisy").unwrap();
    drop(pair.register().unwrap().instantiate_with(DeclaredIvars { _field: Noisy("field") }).unwrap());
    assert_eq!(events(), ["default", "field"]);
}

#[test]
fn a_thread_safe_class_takes_only_shared_ivars() {
    let mut pair = pair("SharedCounter");
    pair.make_thread_safe().unwrap();
    refused(pair.add_ivar::<Cell<u32>>("count"), ThreadConfined, "needs `add_shared_ivar`");
    let count = pair.add_shared_ivar::<AtomicU32>("count").unwrap();
    let class = pair.register().unwrap();
    let mut child = ClassPair::allocate(class, "SharedCounterChild").unwrap();
    refused(child.add_ivar::<Cell<u32>>("more"), ThreadConfined, "needs `add_shared_ivar`");

    let object: Id<SharedObject> = msg_send![class, new];
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| count.get(&object).unwrap().fetch_add(1, Ordering::Relaxed));
        }
    });
    assert_eq!(count.get(&object).unwrap().load(Ordering::Relaxed), 4);
}

#[test]
fn a_class_with_anything_confined_cannot_become_thread_safe() {
    let mut own = pair("ConfinedByIvar");
    own.add_ivar::<Cell<u8>>("cell").unwrap();
    refused(own.make_thread_safe(), ThreadConfined, "not added with `add_shared_ivar`");

    let mut root = ClassPair::allocate_root("ConfinedRoot").unwrap();
    root.add_ivar::<Cell<u8>>("cell").unwrap();
    for parent in [subclass(NSObject::class(), "ConfinedParent"), root.register().unwrap()] {
        let mut child = ClassPair::allocate(parent, "ConfinedChild").unwrap();
        refused(child.make_thread_safe(), ThreadConfined, &format!("its superclass {parent} is confined"));
    }
}
