//! Calling a method's IMP, as C would.

use std::mem::transmute_copy;
use std::ptr;

use objc_core::prelude::*;

use crate::support::{Noisy, events, panic_message, subclass};

type Object = *mut AnyObject;

/// Calls the IMP for a selector, as a function of the given C types.
macro_rules! call {
    ($receiver:expr, $selector:expr $(, $argument:expr => $type:ty)* ; $result:ty) => {{
        let (receiver, selector): (&AnyObject, Sel) = (&$receiver, $selector);
        let imp = receiver.isa().instance_method(selector).unwrap().implementation().imp().unwrap();
        // SAFETY: each use gives the types in the method's encoding, and objects that are live or null.
        unsafe {
            let imp: unsafe extern "C-unwind" fn(Object, Sel $(, $type)*) -> $result = transmute_copy(&imp);
            imp(receiver.as_ptr(), selector $(, $argument)*)
        }
    }};
}

#[derive(Clone, Copy, Debug, PartialEq, Encode)]
#[repr(C)]
struct Small {
    count: i32,
    weight: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Encode)]
#[repr(C)]
struct Large([f64; 3], Small);

#[derive(Encode)]
#[repr(u8)]
enum Suit {
    Hearts = 1,
    Spades = 4,
}

#[derive(Encode)]
#[repr(C)]
struct Card(Suit, char);

#[objc_class]
#[derive(Default)]
struct Exported {
    _noisy: Noisy,
}

#[objc_class]
impl Exported {
    #[objc_method]
    fn grow(&self, large: Large, by: Small) -> Large {
        Large(large.0.map(|side| side * f64::from(by.weight)), Small { count: large.1.count + by.count, ..by })
    }

    #[objc_method(sum::::::::::::)]
    #[allow(clippy::too_many_arguments)]
    fn sum(a: i8, b: u8, c: i16, d: u16, e: i32, f: u32, g: i64, h: u64, i: f32, j: f64, k: isize, l: &mut f64) -> f64 {
        *l = f64::from(i) + j;
        (i64::from(a) + i64::from(b) + i64::from(c) + i64::from(d) + i64::from(e) + i64::from(f) + g + h as i64) as f64
            + k as f64
    }

    #[objc_method]
    fn invert(&self, flag: bool) -> bool {
        !flag
    }

    #[objc_method]
    fn is_red(&self, card: Card) -> bool {
        matches!(card, Card(Suit::Hearts, _))
    }

    #[objc_method]
    fn length_of(&self, text: &NSString) -> usize {
        text.length()
    }

    #[objc_method]
    fn name(&self) -> String {
        "Rust only".into()
    }

    #[objc_method]
    fn init_failing(&self) -> Option<Id<Self>> {
        None
    }
}

#[test]
fn structs_pass_in_registers_and_in_memory() {
    let (large, small) = (Large([1.0, 2.0, 3.0], Small { count: 1, weight: 0.0 }), Small { count: 2, weight: 0.5 });
    let grown = call!(Exported::new(), sel!(grow:by:), large => Large, small => Small; Large);
    assert_eq!(grown, Large([0.5, 1.0, 1.5], Small { count: 3, weight: 0.5 }));
}

#[test]
fn a_class_method_takes_twelve_scalars() {
    let mut floats = 0.0;
    let integers = call!(
        Exported::class(), sel!(sum::::::::::::), -1 => i8, 2 => u8, -4 => i16, 8 => u16, -16 => i32, 32 => u32, -64 => i64,
        128 => u64, 0.5 => f32, 0.25 => f64, -256 => isize, &raw mut floats => *mut f64; f64
    );
    assert_eq!((integers, floats), (-171.0, 0.75));
}

#[test]
fn any_non_zero_byte_is_yes() {
    let object = Exported::new();
    assert_eq!([0, 1, 2, 255].map(|byte| call!(object, sel!(invert:), byte => u8; u8)), [1, 0, 0, 0]);
}

#[test]
fn a_value_that_rust_s_type_lacks_is_refused() {
    #[repr(C)]
    struct RawCard(u8, u32);

    let object = Exported::new();
    let is_red = |suit, rank| call!(object, sel!(isRed:), RawCard(suit, rank) => RawCard; u8);
    assert_eq!([is_red(Suit::Hearts as u8, 65), is_red(Suit::Spades as u8, 65)], [1, 0]);
    for (suit, rank) in [(0, 65), (2, 65), (1, 0xD800)] {
        assert!(
            panic_message(|| is_red(suit, rank)).starts_with("-[Exported isRed:]: argument 0 from C is not a valid")
        );
    }
}

#[test]
fn nil_or_another_class_is_refused_for_a_reference() {
    let (object, text) = (Exported::new(), NSString::from_str("four"));
    let length_of = |argument| call!(object, sel!(lengthOf:), argument => Object; usize);
    assert_eq!(length_of(text.as_ptr()), 4);
    for wrong in [ptr::null_mut(), object.as_ptr()] {
        assert_eq!(
            panic_message(|| length_of(wrong)),
            "-[Exported lengthOf:]: argument 0 from C is not a valid `&NSString`"
        );
    }
}

#[test]
fn a_method_with_rust_types_tells_a_c_caller_so() {
    let message = panic_message(|| call!(Exported::new(), sel!(name); ()));
    assert!(
        message.ends_with("cannot be called from C, which lacks some of the types in `fn() -> String`"),
        "{message}"
    );
}

#[test]
fn the_selector_s_family_says_whether_c_owns_the_result() {
    let class = subclass(NSObject::class(), "Families");
    let owned = ["newThing", "new_thing", "new2", "__newThing", "copyIt", "allocSome", "mutableCopyIt"];
    let unowned = ["newer", "New", "copyright", "deepCopy", "mutablecopy", "mutableCopying", "allocate", "initial"];
    for name in owned.into_iter().chain(unowned) {
        class.add_method(Sel::register(name), |this: &NSObject| this.retain()).unwrap();
        let object = class.instantiate().unwrap();
        autoreleasepool(|| {
            assert_eq!(call!(object, Sel::register(name); Object), object.as_ptr());
            assert_eq!(object.retain_count(), Some(2), "{name}");
        });
        let is_owned = owned.contains(&name);
        assert_eq!(object.retain_count(), Some(1 + usize::from(is_owned)), "{name}");
        // SAFETY: an `Id` is the pointer, and this one takes over the reference that the call returned.
        drop(is_owned.then(|| unsafe { transmute_copy::<Object, Id<AnyObject>>(&object.as_ptr()) }));
    }
}

#[test]
fn init_consumes_its_receiver() {
    let object = Exported::new();
    assert_eq!(call!(object, sel!(init); Object), object.as_ptr());
    assert_eq!(object.retain_count(), Some(1));

    std::mem::forget(object.clone());
    assert!(call!(object, sel!(initFailing); Object).is_null());
    assert_eq!((object.retain_count(), events().len()), (Some(1), 0));
}
