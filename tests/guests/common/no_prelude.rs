//! Every macro, with no prelude, and the names that an expansion might use meaning something else.
#![no_implicit_prelude]

use crate::runtime;

macro_rules! shadow {
    (types: $($type:ident)*; values: $($value:ident)*; modules: $($module:ident)*; macros: $($macro:ident)*) => {
        $(#[allow(dead_code, non_camel_case_types)] struct $type;)*
        $(#[allow(dead_code, non_upper_case_globals)] const $value: () = ();)*
        $(mod $module {})*
        $(#[allow(unused_macros)] macro_rules! $macro { () => {}; })*
    };
}

shadow! {
    types: Option Some None Result Ok Err String Vec Box Default Clone Debug Deref From Into Send Sync Sized Fn Drop
        PhantomData Id Class AnyObject NSObject Sel Encode bool str usize u8 Undeclared;
    values: this fields object value arguments out place f submit SITE;
    modules: core std alloc objc_core inventory;
    macros: vec format panic write unreachable concat stringify matches
}

#[derive(runtime::Encode)]
#[repr(C)]
struct Pair<T>(T, Side);

#[derive(runtime::Encode)]
#[repr(u8)]
enum Side {
    Left,
    Right,
}

#[runtime::objc_protocol]
trait Counting: ::core::marker::Sync {
    #[objc_method]
    fn count(&self) -> u32;

    #[objc_method]
    #[objc_optional]
    fn limit() -> u32;
}

#[runtime::objc_class(root)]
struct BareRoot;

#[runtime::objc_class(thread_safe)]
#[derive(::core::default::Default, ::core::fmt::Debug)]
struct Bare {
    #[objc_property]
    total: ::core::sync::atomic::AtomicU32,
}

#[runtime::objc_class]
impl Bare {
    #[objc_method]
    fn pick(&self, pair: Pair<u32>) -> u32 {
        match pair {
            Pair(number, Side::Left) => number,
            Pair(number, Side::Right) => number + self.total(),
        }
    }

    #[objc_method]
    fn init(&self) -> runtime::Id<Self> {
        self.set_total(10);
        runtime::msg_send![super(self), init]
    }

    #[objc_property(depends_on = ["total"])]
    fn double(&self) -> u32 {
        2 * self.total()
    }

    #[objc_dealloc]
    fn finish(&self) {}
}

#[runtime::objc_class(superclass = Bare)]
#[derive(::core::default::Default)]
struct Barer;

#[runtime::objc_class]
impl Counting for Barer {
    #[objc_method]
    fn count(&self) -> u32 {
        self.double()
    }
}

#[runtime::objc_category(Naming)]
impl Barer {
    #[objc_method]
    fn side(#[objc_receiver] _class: &'static runtime::Class) -> Side {
        Side::Right
    }
}

#[::core::prelude::v1::test]
fn it_all_works() {
    let barer = <Barer as runtime::DefaultObject>::new();
    let erased: &runtime::AnyObject = &barer;
    let answers: [u32; 4] = [
        runtime::msg_send![barer, pick: Pair(1, Side::Left)],
        runtime::try_msg_send![erased, pick: Pair(1_u32, <Barer as Naming>::side())].unwrap(),
        erased.send(runtime::sel!(count), ()).unwrap(),
        <Barer as Counting>::limit().unwrap_or(7),
    ];
    ::core::assert_eq!(answers, [1, 11, 20, 7]);
    ::core::assert_eq!(<BareRoot as runtime::ClassType>::class().name(), "BareRoot");
}
