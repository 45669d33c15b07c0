//! `#[derive(Encode)]`, and the type encodings of methods. The expected strings are clang's, for 64-bit targets.

use std::collections::{BinaryHeap, LinkedList};
use std::ffi::{c_char, c_void};
use std::fs::File;
use std::marker::PhantomData;
use std::num::NonZeroU8;
use std::sync::RwLock;

use objc_core::prelude::*;
use objc_core::{Arguments, Return, Signature};

use crate::support::{new, subclass};

#[derive(Clone, Copy, Debug, PartialEq, Encode)]
#[repr(C)]
struct Pt {
    x: f64,
    y: f64,
}

#[derive(Encode)]
#[repr(C)]
struct Rect(Pt, Pt);

#[derive(Encode)]
#[repr(C)]
struct Tri(i8, i8, i8);

#[derive(Encode)]
#[repr(C)]
struct Node {
    value: i32,
    next: *mut Node,
}

#[derive(Debug, PartialEq, Encode)]
enum Command<T> {
    Stop,
    Say(String),
    Move { to: Pt, with: T },
}

fn encoding<T: Return>() -> String {
    Signature::of::<(), T>().result().type_encoding()
}

#[track_caller]
fn check<A: Arguments, R: Return>(expected: &str) {
    let without_offsets = |text: &str| text.replace(char::is_numeric, "");
    let found = Signature::of::<A, R>().type_encoding();
    assert_eq!(without_offsets(&found), without_offsets(expected));
    assert!(usize::BITS < 64 || found == expected, "{found} is not {expected}");
}

#[test]
fn a_method_s_encoding_has_its_frame_size_and_offsets() {
    check::<(), ()>("v16@0:8");
    check::<(), Id<NSObject>>("@16@0:8");
    check::<(bool,), bool>("C20@0:8C16");
    check::<(i8, i16, i64), i32>("i32@0:8c16s20q24");
    check::<(f32, f64), f64>("d28@0:8f16d20");
    check::<(i128,), u128>("T32@0:8t16");
    check::<(*const c_char, *const c_void), *const c_char>("r*32@0:8r*16r^v24");
    check::<(&Class, Sel), &Class>("#32@0:8#16:24");
    check::<(&NSString, Option<&AnyObject>, *mut Id<NSError>), Option<Id<NSString>>>("@40@0:8@16@24^@32");
    check::<([i32; 4], &mut i32), ()>("v32@0:8[4i]16^i24");
}

#[test]
fn a_c_struct_is_spelt_out_by_value_and_behind_one_pointer() {
    check::<(Rect, Pt), Rect>("{Rect={Pt=dd}{Pt=dd}}64@0:8{Rect={Pt=dd}{Pt=dd}}16{Pt=dd}48");
    check::<(Tri, i32), ()>("v23@0:8{Tri=ccc}16i19");
    check::<(*mut Node, *mut *mut Pt), *mut Node>("^{Node=i^{Node}}32@0:8^{Node=i^{Node}}16^^{Pt}24");
    check::<(&Pt,), ()>("v24@0:8r^{Pt=dd}16");
}

#[test]
fn a_repr_decides_what_c_sees() {
    #[derive(Encode)]
    #[repr(C)]
    struct Generic<T, const N: usize>(bool, [T; N], *const u8, PhantomData<T>);

    #[derive(Encode)]
    #[repr(transparent)]
    struct Metres(f32);

    #[derive(Encode)]
    #[repr(transparent)]
    struct Marked<T>(PhantomData<T>, u16);

    #[derive(Encode)]
    #[repr(u16)]
    enum Small {
        One,
    }

    #[derive(Encode)]
    #[repr(C)]
    enum LikeC {
        One,
    }

    // An encoding cannot say how a struct is aligned.
    #[derive(Encode)]
    #[repr(C, align(32))]
    struct Aligned(f32);

    #[derive(Encode)]
    #[repr(C, packed(2))]
    struct Packed(u8, u32);

    assert_eq!([encoding::<Aligned>(), encoding::<Packed>()], ["?"; 2]);
    assert_eq!(encoding::<Generic<u16, 3>>(), "{Generic=B[3S]*}");
    assert_eq!([encoding::<Metres>(), encoding::<Small>(), encoding::<LikeC>()], ["f", "S", "i"]);
    assert_eq!([encoding::<Marked<u8>>(), encoding::<Command<u8>>(), encoding::<String>()], ["?"; 3]);
}

#[test]
fn any_struct_or_enum_passes_between_rust_callers() {
    let class = subclass(NSObject::class(), "Echo");
    class.add_method(sel!(echo:), |_: &NSObject, command: Command<Vec<u8>>| command).unwrap();
    let commands =
        || [Command::Stop, Command::Say("hi".into()), Command::Move { to: Pt { x: 1.0, y: 2.0 }, with: vec![3_u8] }];
    assert_eq!(commands().map(|command| -> Command<Vec<u8>> { msg_send![new(class), echo: command] }), commands());
}

#[test]
#[rustfmt::skip]
fn a_raw_identifier_in_a_repr_reads_as_the_plain_one() {
    #[derive(Encode)]
    #[r#repr(r#u16)]
    enum Small { One }

    #[derive(Encode)]
    #[repr(u8, r#align(16))]
    enum Padded { One }

    assert_eq!([encoding::<Small>(), encoding::<Padded>()], ["S", "?"]);
}

#[test]
fn a_standard_container_passes_whatever_it_holds() {
    type Containers = (RwLock<NonZeroU8>, LinkedList<Option<File>>, BinaryHeap<char>);
    let class = subclass(NSObject::class(), "ContainerEcho");
    class.add_method(sel!(echo:), |_: &NSObject, containers: Containers| containers).unwrap();
    let sent: Containers = (NonZeroU8::MAX.into(), [None].into(), ['a', 'z'].into());
    let (lock, list, heap): Containers = msg_send![new(class), echo: sent];
    assert_eq!((lock.into_inner().unwrap().get(), list.len(), heap.peek()), (255, 1, Some(&'z')));
}
