//! Both languages in one process: each messages, subclasses, hooks and observes the other's classes.

#[path = "../clang/mod.rs"]
mod clang;
mod classes;
mod collections;
mod observing;
mod safety;

use std::cell::{Cell, RefCell};
use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::OnceLock;
use std::{fs, process};

use classes::*;
use objc::{Block, NSException};
use objc_core::prelude::*;
use objc_core::{ErrorKind, HeaderFile};

/// Compiles the `.m` files against a header generated from the Rust classes, and loads them.
/// Says whether there is a clang.
fn load() -> bool {
    static IS_LOADED: OnceLock<bool> = OnceLock::new();
    *IS_LOADED.get_or_init(|| {
        let Some(clang) = clang::Clang::find("the tests that mix Rust and Objective-C") else { return false };
        let folder = format!("{}/mixed-{}", env!("CARGO_TARGET_TMPDIR"), process::id());
        fs::create_dir_all(&folder).unwrap();
        fs::write(
            format!("{folder}/rust.h"),
            HeaderFile::new().class(Dog::class()).class(safety::Nest::class()).generate().unwrap(),
        )
        .unwrap();
        let sources = ["collecting", "shapes", "trusting", "watching"]
            .map(|name| format!("{}/tests/mixed/{name}.m", env!("CARGO_MANIFEST_DIR")));
        let library = format!("{folder}/mixed.so");
        let options = ["-O2", "-fobjc-arc", "-fobjc-arc-exceptions", "-fexceptions", "-shared", "-fPIC", "-I", &folder];
        clang::run(clang.command().args(options).args(sources).args(["-o", &library]))
            .unwrap_or_else(|error| panic!("{error}"));
        // SAFETY: the path is a C string, and the library is the one just built.
        let handle = unsafe { libc::dlopen(CString::new(library).unwrap().as_ptr(), libc::RTLD_NOW) };
        // SAFETY: `dlopen` has just failed, so there is a message.
        assert!(!handle.is_null(), "{:?}", unsafe { std::ffi::CStr::from_ptr(libc::dlerror()) });
        fs::remove_dir_all(folder).unwrap();
        true
    })
}

macro_rules! tests {
    ($(fn $name:ident() $body:block)*) => {$(
        #[test]
        fn $name() {
            if load() $body
        }
    )*};
}

use tests;

fn new(class: &str) -> Id<AnyObject> {
    msg_send![Class::named(class).unwrap(), new]
}

tests! {
    fn rust_messages_a_compiled_class_through_its_declaration() {
        let shape = Shape::shape_labelled(&NSString::from_str("a rather long label"));
        assert_eq!((shape.scale(), shape.to_owned().to_string()), (1.0, "a shape called a rather long label".into()));
        shape.set_scale(10.0);
        assert_eq!(shape.bounds_inset(1.0), Bounds { x: 1.0, y: 1.0, width: 8.0, height: 8.0 });
        assert_eq!(shape.retain_count(), Some(1));
        drop(shape);
        assert_eq!(Shape::deallocations(), 1);
    }

    fn a_declaration_covers_compiled_overrides_and_erased_sends() {
        let square = new("Square");
        let area: f64 = msg_send![square, area];
        assert_eq!((area, square.downcast::<Shape>().unwrap().scaled_area()), (4.0, 4.0));
        assert!(NSObject::new().downcast::<Shape>().is_err());
        assert!(Shape::class().downcast_ref::<Shape>().is_none());
    }

    fn safe_code_is_refused_what_is_undeclared_or_misdeclared() {
        let shape: Id<AnyObject> = Shape::new().upcast();
        let send = |selector| shape.send::<(), i32>(selector, ()).unwrap_err();
        assert_eq!(send(sel!(secret)).kind(), ErrorKind::UnsafeMethod);
        assert_eq!(shape.invoke("secret", &[]).unwrap_err().kind(), ErrorKind::UnsafeMethod);
        assert_eq!(shape.value_for_key::<i32>("secret").unwrap_err().kind(), ErrorKind::UnsafeMethod);
        assert_eq!(shape.send::<(), ()>(sel!(release), ()).unwrap_err().kind(), ErrorKind::UnsafeMethod);
        let replaced = Shape::class().replace_method(sel!(secret), |_: &Shape| 1_i32);
        assert_eq!(replaced.unwrap_err().kind(), ErrorKind::UnsafeMethod);
        assert!(send(sel!(misdeclared)).to_string().contains("but the Objective-C method is `i16@0:8`"));

        let promised = shape.send::<(), Id<NSString>>(sel!(promisedString), ());
        assert_eq!(promised.unwrap_err().kind(), ErrorKind::TypeMismatch);
    }

    fn a_compiled_method_stays_with_instances_of_its_class() {
        let code = Shape::class().instance_method(sel!(scale)).unwrap().implementation();
        let error = Dog::class().add_method(sel!(scale), code).unwrap_err();
        assert!(error.to_string().contains("expects a receiver of type `Shape`"), "{error}");
        assert!(code.call::<(), f64>(&NSObject::new(), sel!(scale), ()).is_err());
    }

    fn rust_subclasses_a_compiled_class() {
        let circle = Circle::new();
        circle.radius.set(2.0);
        circle.set_scale(10.0);
        circle.set_label(Some(&NSString::from_str("a label on the heap")));
        assert_eq!(circle.scaled_area(), 120.0);
        drop(circle);
        // Its `Drop` ran while the compiled part was whole, and then `dealloc` did.
        assert_eq!((LAST_WORDS.take(), Shape::deallocations()), ("a label on the heap".into(), 1));

        let without_init = Id::new(CircleIvars { base: Default::default(), radius: Cell::new(1.0) });
        assert_eq!((without_init.scale(), without_init.label(), without_init.area()), (0.0, None, 3.0));
    }

    fn a_subclass_needs_enough_reserved_room() {
        let error = Class::named("Cramped").unwrap_err().to_string();
        assert!(error.contains("Cramped cannot subclass Square") && error.contains("reserved = "), "{error}");
    }

    fn rust_hooks_and_observes_what_compiled_code_sends() {
        let (shape, seen) = (Shape::new(), Rc::new(RefCell::new(Vec::new())));
        let log = seen.clone();
        let observation = shape.observe("scale", move |change: &Change<f64>| log.borrow_mut().push((change.old, change.new)));
        let bonus = 5.0;
        let hook = shape.hook(sel!(area), move |_: &Shape, original: &dyn Fn() -> f64| original() + bonus).unwrap();
        shape.grow_from_c();
        assert_eq!((shape.scaled_area(), &**seen.borrow()), (10.0, &[(1.0, 2.0)][..]));
        drop((observation.unwrap(), hook));
        assert_eq!((shape.scaled_area(), shape.isa()), (0.0, Shape::class()));
    }

    fn a_hook_leaves_what_is_autoreleased_to_the_pool_of_a_compiled_sender() {
        type Out = *mut *mut AnyObject;
        let shape = Shape::new();
        let _hook = shape.hook(sel!(findSpare:), |_: &Shape, original: &dyn Fn(Out), out: Out| original(out)).unwrap();
        assert_eq!((shape.deallocations_while_spare_is_in_use(), Shape::deallocations()), (0, 1));
    }

    fn compiled_code_messages_and_subclasses_a_rust_class() {
        assert_eq!(Script::hear(&Dog::new()).to_string(), "says woof");
        assert_eq!(Script::age(&Dog::new(), 3), 3);

        let puppy = new("Puppy").downcast::<Dog>().unwrap();
        assert_eq!(puppy.speak().to_string(), "says little woof at a red rubber ball");
        let (weak, before) = (Id::downgrade(&puppy), DOGS_DROPPED.get());
        drop(puppy);
        assert_eq!((weak.upgrade(), DOGS_DROPPED.get() - before, Shape::deallocations()), (None, 1, 1));
    }

    fn a_compiled_class_meets_a_rust_protocol() {
        let (keeper, dog) = (new("Walker").downcast::<dyn Keeper>().unwrap(), Dog::new());
        dog.set_age(4);
        assert_eq!(keeper.treats_for(&dog), 8);
    }

    fn each_language_forwards_for_the_other() {
        let relay = new("Relay");
        let () = msg_send![relay, setAge: 9_u32];
        let (age, speech): (u32, Id<NSString>) = (msg_send![relay, age], msg_send![relay, speak]);
        assert_eq!((age, speech.to_string()), (9, "says woof".into()));

        let spy = Spy::new();
        assert_eq!((Script::age(&spy, 6), Script::hear(&spy).to_string()), (6, "says woof".into()));
        assert_eq!(*spy.heard.borrow(), ["setAge: 6", "age", "speak"]);
    }

    fn blocks_pass_both_ways() {
        let (shape, factor) = (Shape::new(), 10);
        assert_eq!(shape.sum(Block::new(move |n: i32| n * factor), 3), 60);
        assert_eq!(shape.adder(5).call((2,)), 7);
    }

    fn rust_catches_a_compiled_exception() {
        let thrown = objc::catch(|| Shape::new().fail()).unwrap_err().into_object().unwrap();
        assert_eq!(thrown.downcast::<NSException>().unwrap().to_string(), "NSRangeException: 12 is too far");
        assert_eq!(Shape::deallocations(), 1);
    }

    fn a_wrong_argument_from_compiled_code_is_an_exception() {
        assert_eq!(Script::complaint_about(&Dog::new()).to_string(), "-[Dog greet:]: argument 0 from C is not a valid `&mixed::classes::Dog`");
    }

    fn a_panic_runs_finally_and_skips_catch() {
        let payload = catch_unwind(AssertUnwindSafe(|| Script::upset(&Dog::new()))).unwrap_err();
        assert_eq!((payload.downcast_ref(), Shape::deallocations()), (Some(&"bitten"), 1));
    }
}
