//! `Id`: counting, casting and the standard traits.

use std::collections::HashSet;
use std::thread;

use objc_core::prelude::*;

use crate::support::{Noisy, events};

#[objc_class]
#[derive(Default)]
struct Shape {
    _noisy: Noisy,
}

#[objc_class(superclass = Shape)]
#[derive(Default)]
struct Polygon;

#[objc_class(superclass = Polygon)]
#[derive(Default)]
struct Square {
    side: u32,
}

#[objc_class]
impl Square {
    fn with_side(side: u32) -> Id<Self> {
        Id::new(SquareIvars { side, ..Default::default() })
    }

    #[objc_method]
    fn description(&self) -> Id<NSString> {
        format!("{0}x{0}", self.side).into()
    }

    #[objc_method]
    fn is_equal(&self, other: &AnyObject) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| other.side == self.side)
    }

    #[objc_method(hash)]
    fn hash_value(&self) -> usize {
        self.side as usize
    }
}

#[objc_class(thread_safe)]
#[derive(Default)]
struct Beacon {
    _noisy: Noisy,
}

#[test]
fn the_last_handle_drops_the_object_whatever_its_type() {
    let square = Square::new();
    let (cloned, retained, erased) = (square.clone(), Shape::retain(&square), square.clone().upcast::<AnyObject>());
    assert_eq!(erased.retain_count(), Some(4));
    drop((square, cloned, retained));
    assert_eq!((erased.retain_count(), events().len()), (Some(1), 0));
    drop(erased);
    assert_eq!(events(), ["default"]);
}

#[test]
fn a_handle_is_one_word_even_in_an_option() {
    assert_eq!([size_of::<Id<Square>>(), size_of::<Option<Id<AnyObject>>>()], [size_of::<usize>(); 2]);
}

#[test]
fn casts_keep_the_object_and_its_count() {
    let square = Square::with_side(3);
    let shape: Id<Shape> = square.clone().upcast();
    let shape = shape.downcast::<Beacon>().unwrap_err();
    let back = shape.downcast::<Polygon>().unwrap().upcast::<NSObject>().downcast::<Square>().unwrap();
    assert!(Id::ptr_eq(&back, &square));
    assert_eq!((back.side, back.retain_count()), (3, Some(2)));
    assert!(Polygon::new().downcast::<Square>().is_err());
}

#[test]
fn a_class_object_downcasts_to_class_and_its_root_only() {
    let class: &AnyObject = Square::class();
    assert_eq!(class.downcast_ref::<Class>(), Some(Square::class()));
    assert!(class.downcast_ref::<NSObject>().is_some());
    assert!(class.downcast_ref::<Square>().is_none() && class.downcast_ref::<Shape>().is_none());
    assert!(Square::new().downcast_ref::<Class>().is_none());
}

#[test]
fn display_and_debug_send_description() {
    let (square, plain) = (Square::with_side(2).upcast::<AnyObject>(), Polygon::new());
    assert_eq!(format!("{square} {square:?} [{square:>5}]"), "2x2 2x2 [  2x2]");
    assert_eq!(plain.to_string(), format!("<Polygon: {plain:p}>"));
}

#[test]
fn equality_and_hashing_are_messages() {
    let (two, twin) = (Square::with_side(2), Square::with_side(2).upcast::<NSObject>());
    assert!(two == twin && !Id::ptr_eq(&two, &twin));
    assert!(two != Square::with_side(3) && two != Polygon::new());
    assert_eq!([2, 3, 2, 3, 4].map(Square::with_side).into_iter().collect::<HashSet<_>>().len(), 3);

    let plain = Polygon::new();
    assert_eq!(HashSet::from([plain.clone(), plain, Polygon::new()]).len(), 2);
}

#[test]
fn threads_share_one_count_through_typed_and_erased_handles() {
    let beacon = Beacon::new();
    let churn = || {
        let erased: Id<AnyObject> = beacon.clone().upcast();
        (0..20_000).for_each(|_| drop((beacon.clone(), erased.clone())));
    };
    thread::scope(|scope| _ = [(); 4].map(|()| scope.spawn(churn)));
    assert_eq!(beacon.retain_count(), Some(1));

    let shared = beacon.into_shared();
    let on_the_last_thread = thread::spawn(move || {
        drop(shared);
        events()
    });
    assert_eq!((on_the_last_thread.join().unwrap(), events()), (vec!["default".into()], vec![]));
}
