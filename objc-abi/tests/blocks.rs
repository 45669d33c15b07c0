//! Blocks from Rust. Compiled blocks are tested by the programs in `programs/`.
#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::{mem, ptr, thread};

use objc::Block;
use objc_core::prelude::*;
use objc_core::{ErrorKind, Imp, Signature, Value};

unsafe extern "C-unwind" {
    static _NSConcreteStackBlock: c_void;
    static _NSConcreteGlobalBlock: c_void;
    fn _Block_copy(block: *const c_void) -> *mut c_void;
    fn _Block_release(block: *const c_void);
    fn _Block_signature(block: *const c_void) -> *const c_char;
    fn imp_implementationWithBlock(block: *const c_void) -> Imp;
    fn imp_removeBlock(imp: Imp) -> bool;
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Encode)]
struct Span {
    ends: [f64; 3],
}

#[objc_class]
#[derive(Default)]
struct Button {
    action: RefCell<Option<Block<(i32,), i32>>>,
}

#[objc_class]
impl Button {
    #[objc_method]
    fn set_action(&self, action: Option<Block<(i32,), i32>>) {
        self.action.replace(action);
    }

    #[objc_method]
    fn action(&self) -> Option<Block<(i32,), i32>> {
        self.action.borrow().clone()
    }
}

/// A block as clang would put it on the stack, capturing one number.
#[repr(C)]
struct StackBlock {
    isa: *const c_void,
    flags: u64,
    invoke: extern "C" fn(&StackBlock, i32) -> i32,
    descriptor: &'static (usize, usize, *const c_char),
    captured: i32,
}

impl StackBlock {
    fn adding(captured: i32, signature: &'static CStr) -> Self {
        extern "C" fn add(block: &StackBlock, value: i32) -> i32 {
            block.captured + value
        }
        // The classes are built by the time there is a block.
        drop(Block::new(|| ()));
        let descriptor = Box::leak(Box::new((0, size_of::<Self>(), signature.as_ptr())));
        StackBlock { isa: &raw const _NSConcreteStackBlock, flags: 1 << 30, invoke: add, descriptor, captured }
    }

    fn object(&self) -> &AnyObject {
        // SAFETY: a block is an object.
        unsafe { &*ptr::with_exposed_provenance(ptr::from_ref(self).expose_provenance()) }
    }
}

fn refusal<T: std::fmt::Debug>(result: Result<T, objc_core::Error>) -> String {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TypeMismatch);
    error.to_string()
}

#[test]
fn values_of_each_kind_pass_and_return() {
    assert_eq!(
        Block::new(|a: i8, b: f32, c: bool| if c { f64::from(a) * f64::from(b) } else { 0.0 }).call((-3, 0.5, true)),
        -1.5
    );
    let reverse = Block::new(|span: Span| Span { ends: [span.ends[2], span.ends[1], span.ends[0]] });
    assert_eq!(reverse.call((Span { ends: [1.0, 2.0, 3.0] },)), Span { ends: [3.0, 2.0, 1.0] });
    let responds = Block::new(|class: &'static Class, selector: Sel| class.responds_to(selector));
    assert!(responds.call((Button::class(), sel!(new))));
    let curry = Block::new(|a: i32| Block::new(move |b: i32| a - b));
    assert_eq!(curry.call((5,)).call((7,)), -2);
}

#[test]
fn objects_keep_exact_counts_without_a_pool() {
    let button = Button::new();
    let identity = Block::new(|button: Option<Id<Button>>| button);
    let same = identity.call((Some(button.clone()),)).unwrap();
    assert!(Id::ptr_eq(&same, &button));
    assert_eq!(button.retain_count(), Some(2));
    assert!(identity.call((None,)).is_none());
}

#[test]
fn the_closure_is_dropped_with_the_last_reference() {
    let captured = Rc::new(());
    let block = Block::new({
        let captured = captured.clone();
        move || Rc::strong_count(&captured)
    });
    let (weak, copy): (Weak<AnyObject>, Id<AnyObject>) = (Weak::from(&*block), msg_send![&*block, copy]);
    assert_eq!((block.call(()), block.retain_count()), (2, Some(2)));
    drop((block, copy));
    assert_eq!(Rc::strong_count(&captured), 1);
    assert!(weak.upgrade().is_none());
}

#[test]
fn an_over_aligned_closure_is_aligned() {
    #[repr(align(256))]
    struct Aligned(u8);
    let aligned = Aligned(7);
    let block = Block::new(move || ptr::from_ref(&aligned).addr() % 256 + usize::from(aligned.0));
    assert_eq!(block.call(()), 7);
}

#[test]
fn a_block_passes_in_messages() {
    assert_eq!(Signature::of::<(Block<(i32,), i32>,), ()>().type_encoding(), "v24@0:8@?16");
    let button = Button::new();
    button.set_action(Some(Block::new(|value: i32| value * 2)));
    let erased: &AnyObject = &button;
    let action: Option<Block<(i32,), i32>> = msg_send![erased, action];
    assert_eq!(action.unwrap().call((21,)), 42);
    assert!(try_msg_send![erased, setAction: Some(Block::new(|value: u32| value))].map(|()| ()).is_err());
}

#[test]
fn a_closure_has_the_signature_that_clang_would_write() {
    let block = Block::new(|_: Id<NSString>, _: u8, _: Block<()>, span: Span| span);
    // SAFETY: it is a block, with a signature.
    let signature = unsafe { CStr::from_ptr(_Block_signature(block.as_ptr().cast())) };
    assert_eq!(signature, c"{Span=[3d]}52@?0@8C16@?20{Span=[3d]}28");
}

#[test]
fn a_stack_block_is_copied_before_rust_keeps_it() {
    let mut literal = StackBlock::adding(40, c"i12@?0i8");
    let block = Block::<(i32,), i32>::from_object(literal.object()).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| literal.object().retain())).is_err());
    literal.captured = 0;
    assert_eq!((block.call((2,)), (literal.invoke)(&literal, 2)), (42, 2));
}

#[test]
fn a_block_of_other_types_is_refused() {
    let literal = StackBlock::adding(0, c"i12@?0i8");
    assert_eq!(
        refusal(Block::<(f64,), i32>::from_object(literal.object())),
        "expected a block of type `fn(f64) -> i32`, but the block's signature is `i12@?0i8`"
    );
    assert!(refusal(Block::<(i32, i32), i32>::from_object(literal.object())).contains("signature is"));
    assert!(refusal(Block::<()>::from_object(&Button::new())).contains("Button is not a block class"));
    let unsigned = StackBlock { flags: 0, ..literal };
    assert!(refusal(Block::<(i32,), i32>::from_object(unsigned.object())).contains("no signature"));
    let no_escape =
        StackBlock { isa: &raw const _NSConcreteGlobalBlock, flags: 1 << 30 | 1 << 28 | 1 << 23, ..literal };
    assert!(refusal(Block::<(i32,), i32>::from_object(no_escape.object())).contains("noescape"));
}

#[test]
fn an_encoding_is_not_trusted_for_classes_or_pointers() {
    let compiled = StackBlock::adding(0, c"v16@?0@8");
    assert!(refusal(Block::<(Id<Button>,)>::from_object(compiled.object())).contains("more than numbers"));
    // SAFETY: it is a block, and is not called.
    assert!(unsafe { Block::<(Id<Button>,)>::from_ptr(compiled.object().as_ptr().cast()) }.is_ok());

    let erased = Value::new(Block::new(|_: Id<Button>| ()));
    assert!(erased.clone().into_rust::<Block<(Id<NSString>,)>>().is_err());
    assert!(erased.into_rust::<Block<(Id<Button>,)>>().is_ok());
}

/// Calls and releases a block on a new thread, as Objective-C might. Says whether the call returned.
fn use_on_another_thread(block: Block<()>) -> bool {
    // SAFETY: it is a block.
    let address = unsafe { _Block_copy(block.as_ptr().cast()) }.expose_provenance();
    drop(block);
    let work = move || {
        let block = ptr::with_exposed_provenance::<c_void>(address);
        // SAFETY: the thread owns a reference, and a block's function is its third word.
        unsafe {
            let returned = catch_unwind(|| (*block.cast::<extern "C-unwind" fn(_)>().add(2))(block)).is_ok();
            _Block_release(block);
            returned
        }
    };
    thread::spawn(work).join().unwrap()
}

#[test]
fn only_a_thread_safe_block_runs_and_drops_on_another_thread() {
    let (shared, confined) = (Arc::new(()), Rc::new(Cell::new(0)));
    let captured = shared.clone();
    assert!(use_on_another_thread(Block::new_shared(move || drop(captured.clone()))));
    assert_eq!(Arc::strong_count(&shared), 1);
    let captured = confined.clone();
    assert!(!use_on_another_thread(Block::new(move || captured.set(1))));
    assert_eq!((confined.get(), Rc::strong_count(&confined)), (0, 2));
    drop(Block::new(|| ()));
    assert_eq!(Rc::strong_count(&confined), 1);
}

#[test]
fn a_confined_closure_that_was_released_elsewhere_is_dropped_as_its_thread_ends() {
    let captured = Arc::new(());
    let held = captured.clone();
    thread::spawn(move || use_on_another_thread(Block::new(move || drop(held.clone())))).join().unwrap();
    assert_eq!(Arc::strong_count(&captured), 1);
}

#[test]
fn a_closure_outlives_the_release_of_its_own_block() {
    let (button, captured) = (Button::new(), Rc::new(()));
    let action = Block::new({
        let (button, captured) = (button.clone(), captured.clone());
        move |_: i32| {
            button.set_action(None);
            Rc::strong_count(&captured) as i32
        }
    });
    let block = action.as_ptr();
    button.set_action(Some(action));
    // SAFETY: the button keeps the block until the call starts.
    assert_eq!(unsafe { (*block.cast::<extern "C-unwind" fn(_, i32) -> i32>().add(2))(block, 0) }, 2);
    assert_eq!(Rc::strong_count(&captured), 1);
}

#[test]
fn a_closure_becomes_a_method_that_returns_in_memory() {
    let block = Block::new(|_: Id<Button>, end: f64| Span { ends: [end; 3] });
    let button = Button::new();
    // SAFETY: the IMP has the block's types, with a selector added.
    unsafe {
        let imp = imp_implementationWithBlock(block.as_ptr().cast());
        let method = mem::transmute::<Imp, extern "C-unwind" fn(*mut AnyObject, usize, f64) -> Span>(imp);
        assert_eq!(method(button.as_ptr(), 0, 2.0), Span { ends: [2.0; 3] });
        assert!(imp_removeBlock(imp));
    }
    assert_eq!(block.retain_count(), Some(1));
}
