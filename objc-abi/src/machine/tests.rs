//! The compiler is the judge: it makes the calls that we receive, and receives the calls that we make.

use std::ffi::c_void;
use std::mem::{MaybeUninit, transmute};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr;

use objc_core::Imp;

use super::*;

fn layout(types: &str) -> Result<&'static CallLayout, String> {
    Ok(Box::leak(Box::new(CallLayout::new(&types.parse().unwrap())?)))
}

/// An IMP that captures its arguments and calls `target` with them.
fn relay(types: &str, target: Imp) -> Imp {
    let layout = layout(types).unwrap();
    // SAFETY: each test gives the types of its target.
    capturing_imp(
        layout,
        Box::leak(Box::new(move |arguments: &[_], result| unsafe { layout.call(target, arguments, result) })),
    )
}

/// Checks each direction on its own, so that a wrong place cannot cancel out.
macro_rules! check {
    ($types:literal, ($($name:ident: $type:ty = $value:expr),*) -> $result:ty = $returned:expr) => {{
        type Function = unsafe extern "C-unwind" fn($($type),*) -> $result;
        extern "C-unwind" fn callee($($name: $type),*) -> $result {
            $(assert_eq!($name, $value, "{}", $types);)*
            $returned
        }
        let layout = layout($types).unwrap();
        for (index, size) in [$(size_of::<$type>()),*].into_iter().enumerate() {
            assert_eq!(layout.argument_size(index), size);
        }
        assert_eq!(layout.result_size(), size_of::<$result>());
        $(let $name: $type = $value;)*
        let mut result = MaybeUninit::<$result>::uninit();
        // SAFETY: the encoding describes `Function`.
        unsafe {
            let imp = transmute::<Function, Imp>(callee);
            layout.call(imp, &[$((&raw const $name).cast()),*], result.as_mut_ptr().cast());
            assert_eq!(result.assume_init(), $returned, "{}", $types);
            assert_eq!(transmute::<Imp, Function>(relay($types, imp))($($name),*), $returned, "{}", $types);
        }
    }};
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Pair<A, B>(A, B);

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Row<T, const N: usize>([T; N]);

#[test]
fn scalars_fill_the_registers_and_then_the_stack() {
    check!("s@:cCsiqBl^v", (a: usize = 1, b: usize = 2, c: i8 = -3, d: u8 = 200, e: i16 = -5, f: i32 = -6,
        g: i64 = -7, h: bool = true, i: i32 = 9, j: usize = 10) -> i16 = -11);
    check!("fdfdfdfdfdfi", (a: f64 = 1.0, b: f32 = 2.0, c: f64 = 3.0, d: f32 = 4.0, e: f64 = 5.0, f: f32 = 6.0,
        g: f64 = 7.0, h: f32 = 8.0, i: f64 = 9.0, j: f32 = 10.0, k: i32 = 11) -> f32 = 0.5);
    check!("titt", (a: i32 = 1, b: i128 = -2, c: i128 = 3 << 70) -> i128 = -5 << 80);
    check!("Aiq[4i]rAs", (a: i64 = 1, b: usize = 2, c: i16 = -3) -> i32 = 4);
}

#[test]
fn narrow_integers_arrive_extended() {
    extern "C-unwind" fn sum(a: i32, b: i32) -> i32 {
        a + b
    }
    // SAFETY: the relay widens both arguments, and narrows and widens the result.
    let sum = unsafe {
        transmute::<Imp, extern "C-unwind" fn(i32, i32) -> i32>(relay("scC", transmute::<*const (), Imp>(sum as _)))
    };
    assert_eq!(sum(0x77ff, 0x77ff), 254);
    assert_eq!(sum(0x7780, 0x7701), -127);
}

#[test]
fn small_records_are_split_between_registers() {
    check!("{?=dq}{?=qd}{?=if}", (a: Pair<i64, f64> = Pair(1, 2.0), b: Pair<i32, f32> = Pair(3, 4.0))
        -> Pair<f64, i64> = Pair(5.0, 6));
    check!("{?=[3f]}{?=[3c]}jf{?=[11C]}", (a: Row<i8, 3> = Row([1, 2, 3]), b: Pair<f32, f32> = Pair(4.0, 5.0),
        c: Row<u8, 11> = Row([6; 11])) -> Row<f32, 3> = Row([7.0, 8.0, 9.0]));
    check!("{?=(?=fi)f}{?=b0I3b3I9d}{?={?=}fd}", (a: Pair<u32, f64> = Pair(1, 2.0), b: Pair<f32, f64> = Pair(3.0, 4.0))
        -> Pair<i32, f32> = Pair(5, 6.0));
}

#[test]
fn a_record_that_misses_the_registers_goes_whole_to_the_stack() {
    check!("vqqqqq{?=qq}qq{?=qq}q", (a: i64 = 1, b: i64 = 2, c: i64 = 3, d: i64 = 4, e: i64 = 5,
        f: Pair<i64, i64> = Pair(6, 7), g: i64 = 8, h: i64 = 9, i: Pair<i64, i64> = Pair(10, 11), j: i64 = 12) -> () = ());
    check!("{?=[4d]}{?=[4d]}{?=[3d]}{?=dd}d", (a: Row<f64, 4> = Row([1.0, 2.0, 3.0, 4.0]), b: Row<f64, 3> = Row([5.0; 3]),
        c: Pair<f64, f64> = Pair(6.0, 7.0), d: f64 = 8.0) -> Row<f64, 4> = Row([9.0, 10.0, 11.0, 12.0]));
}

#[test]
fn large_records_travel_in_memory() {
    check!("{?=[5i]}@:{?=[3000q]}i{?=ct}", (a: usize = 1, b: usize = 2, c: Row<i64, 3000> = Row([3; 3000]), d: i32 = 4,
        e: Pair<i8, i128> = Pair(5, 6)) -> Row<i32, 5> = Row([1, 2, 3, 4, 5]));
    assert!(layout("{?=[5i]}@:").unwrap().returns_in_memory());
    assert!(!layout("{?=[4i]}@:").unwrap().returns_in_memory());
}

#[test]
fn long_doubles_pass_through_the_c_library() {
    #[link(name = "m")]
    unsafe extern "C-unwind" {
        fn strtold();
        fn conjl();
        fn lroundl();
    }
    let call = |types, function: Imp, arguments: &[*const u8]| {
        let mut result = [0_u128; 2];
        // SAFETY: these are the functions' types, and no result is larger.
        unsafe { layout(types).unwrap().call(relay(types, function), arguments, result.as_mut_ptr().cast()) };
        result
    };
    let parse = |text: *const std::ffi::c_char| {
        call("D*^*", strtold, &[(&raw const text).cast(), ptr::from_ref(&0_usize).cast()])[0]
    };
    // More rounds than the x87 stack has registers.
    for _ in 0..10 {
        let number = [parse(c"3".as_ptr()), parse(c"4611686018427387905".as_ptr())];
        let conjugate = call("jDjD", conjl, &[number.as_ptr().cast()]);
        let parts = conjugate.map(|part| call("qD", lroundl, &[(&raw const part).cast()])[0] as i64);
        assert_eq!(parts, [3, -4611686018427387905]);
    }
}

#[test]
fn what_an_encoding_leaves_open_is_refused() {
    for (types, reason) in [
        ("{Pt}@:", "cannot return `{Pt}` from `{Pt}@:`: the encoding does not give its size"),
        ("v@:v", "argument 2 of `v@:v`: it is void"),
        ("v32@0:816", "does not give its size"),
        ("v21@0:8{Packed=ci}16", "its fields make 8 bytes but it takes 5"),
        ("v32@0:8{Lanes=}16", "its fields make 0 bytes but it takes 16"),
        ("v@:{?=i[0i]}", "flexible array"),
        ("v@:{?=Ai}", "atomic"),
        ("v@:{?=[99999999999c]}", "more than 16777216 bytes"),
    ] {
        let error = layout(types).err().unwrap();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn unwinding_passes_through_every_kind_of_frame() {
    extern "C-unwind" fn fail(context: usize, _: usize) {
        resume_unwind(Box::new(context));
    }
    let imp = relay("v@:", trampoline(ptr::without_provenance(7), fail as *const c_void, false));
    // SAFETY: that is the relay's type.
    let imp = unsafe { transmute::<Imp, extern "C-unwind" fn(usize, usize)>(imp) };
    assert_eq!(catch_unwind(AssertUnwindSafe(|| imp(1, 2))).unwrap_err().downcast_ref(), Some(&7_usize));
}

#[test]
fn a_trampoline_shifts_the_receiver_and_drops_the_selector() {
    extern "C-unwind" fn small(context: usize, receiver: usize, a: usize, b: f64) -> usize {
        context * 1000 + receiver * 100 + a * 10 + b as usize
    }
    extern "C-unwind" fn large(context: usize, receiver: usize, a: usize) -> Row<usize, 3> {
        Row([context, receiver, a])
    }
    // Enough to need several pages of any size.
    for context in 0..5000 {
        let imp = trampoline(ptr::without_provenance(context), small as *const c_void, false);
        // SAFETY: the target's type, with a selector in place of the context.
        let imp = unsafe { transmute::<Imp, extern "C-unwind" fn(usize, usize, usize, f64) -> usize>(imp) };
        assert_eq!(imp(1, 9, 2, 3.0), context * 1000 + 123);
    }
    let imp = trampoline(ptr::without_provenance(5), large as *const c_void, true);
    // SAFETY: the target's type, with a selector in place of the context.
    let imp = unsafe { transmute::<Imp, extern "C-unwind" fn(usize, usize, usize) -> Row<usize, 3>>(imp) };
    assert_eq!(imp(6, 9, 7), Row([5, 6, 7]));
}

#[test]
fn only_stubs_are_freed_and_their_slots_are_reused() {
    extern "C-unwind" fn plain() {}
    // SAFETY: it is never called.
    assert!(!unsafe { free_trampoline(plain) });
    let addresses: std::collections::HashSet<_> = (0..20_000)
        .map(|_| trampoline(ptr::null(), plain as *const c_void, false))
        // SAFETY: it is never called.
        .inspect(|&imp| assert!(unsafe { free_trampoline(imp) }))
        .map(|imp| imp as usize)
        .collect();
    // Other tests may take a freed slot first.
    assert!(addresses.len() < 10_000);
}

#[test]
fn no_page_is_both_writable_and_executable() {
    let stub = trampoline(ptr::null(), ptr::dangling(), false) as usize;
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let permissions = |address| {
        maps.lines().find_map(|line| {
            let (start, rest) = line.split_once('-')?;
            let (end, rest) = rest.split_once(' ')?;
            let [start, end] = [start, end].map(|text| usize::from_str_radix(text, 16).unwrap());
            (start..end).contains(&address).then(|| &rest[..3])
        })
    };
    // SAFETY: `sysconf` has no preconditions.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    assert_eq!([permissions(stub - page), permissions(stub)], [Some("rw-"), Some("r-x")]);
}
