//! The objc2 crate on our `libobjc`. A debug build of it also checks each send against the method's type encoding.

use std::cell::Cell;
use std::rc::Rc;

use objc2::rc::{Allocated, Retained, Weak, autoreleasepool};
use objc2::runtime::{AnyClass, AnyObject, AnyProtocol, ClassBuilder, NSObject, NSObjectProtocol, NSZone, Sel};
use objc2::{AnyThread, ClassType, DefinedClass, Encode, Encoding, class, define_class, msg_send, sel};

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Vector([f64; 4]);

// SAFETY: the struct is `repr(C)`, and this is its one field.
unsafe impl Encode for Vector {
    const ENCODING: Encoding = Encoding::Struct("Vector", &[<[f64; 4]>::ENCODING]);
}

#[derive(Default)]
struct State {
    count: Cell<i32>,
    /// Lets a test see that the ivars were dropped.
    witness: Rc<()>,
}

define_class!(
    #[unsafe(super(NSObject))]
    #[name = "Counter"]
    #[ivars = State]
    struct Counter;

    impl Counter {
        #[unsafe(method_id(init))]
        fn init(this: Allocated<Self>) -> Retained<Self> {
            Self::with_state(this, State::default())
        }

        #[unsafe(method(add:))]
        fn add(&self, amount: i32) -> i32 {
            self.ivars().count.update(|count| count + amount);
            self.ivars().count.get()
        }

        #[unsafe(method(scale:by:))]
        fn scale(&self, vector: Vector, factor: f64) -> Vector {
            Vector(vector.0.map(|part| part * factor))
        }

        #[unsafe(method_id(sibling))]
        fn sibling(&self) -> Retained<Self> {
            Self::witnessed_by(&self.ivars().witness)
        }

        #[unsafe(method_id(copyWithZone:))]
        fn copy_with_zone(&self, _zone: *const NSZone) -> Retained<Self> {
            Self::with_state(Self::alloc(), State { count: self.ivars().count.clone(), ..State::default() })
        }

        #[unsafe(method(limit))]
        fn limit() -> usize {
            99
        }
    }

    unsafe impl NSObjectProtocol for Counter {}
);

impl Counter {
    fn with_state(this: Allocated<Self>, state: State) -> Retained<Self> {
        // SAFETY: NSObject's `init` takes nothing and returns its receiver.
        unsafe { msg_send![super(this.set_ivars(state)), init] }
    }

    fn witnessed_by(witness: &Rc<()>) -> Retained<Self> {
        Self::with_state(Self::alloc(), State { count: Cell::new(0), witness: witness.clone() })
    }

    fn send_add(&self, amount: i32) -> i32 {
        // SAFETY: these are the types of `add:` above.
        unsafe { msg_send![self, add: amount] }
    }
}

define_class!(
    #[unsafe(super(Counter, NSObject))]
    #[name = "Doubler"]
    struct Doubler;

    impl Doubler {
        #[unsafe(method(add:))]
        fn add(&self, amount: i32) -> i32 {
            // SAFETY: these are the types of the superclass's method.
            unsafe { msg_send![super(self), add: 2 * amount] }
        }

        #[unsafe(method(hash))]
        fn hash(&self) -> usize {
            7
        }
    }
);

#[test]
fn no_other_objective_c_library_is_loaded() {
    drop(NSObject::new());
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let prefix = std::env::var("OBJC_PREFIX").expect("OBJC_PREFIX names where libobjc is installed");
    let mut libraries: Vec<_> = (maps.lines().filter_map(|line| Some(&line[line.find('/')?..])))
        .filter(|path| path.contains("/libobjc") || path.contains("/libgnustep"))
        .collect();
    libraries.dedup();
    assert_eq!(libraries, [format!("{prefix}/lib/libobjc.so.4.6")]);
}

#[test]
fn the_root_class_answers() {
    let (object, other) = (NSObject::new(), NSObject::init(NSObject::alloc()));
    assert_eq!(AnyClass::get(c"NSObject"), Some(class!(NSObject)));
    assert!(object == object.clone() && object != other && !object.isEqual(None));
    assert!(object.isMemberOfClass(NSObject::class()) && !object.isProxy());
    assert!(object.respondsToSelector(sel!(hash)) && !object.respondsToSelector(sel!(add:)));
    assert!(object.conformsToProtocol(AnyProtocol::get(c"NSObject").unwrap()));
    assert_ne!(object.hash(), other.hash());
    assert_eq!(format!("{object:?}"), format!("<NSObject: {object:p}>"));
}

#[test]
fn a_defined_class_takes_messages() {
    // SAFETY: each send has the types of the method that `Counter` defines or inherits.
    unsafe {
        let counter: Retained<Counter> = msg_send![Counter::class(), new];
        assert_eq!([counter.send_add(2), counter.send_add(3)], [2, 5]);
        let scaled: Vector = msg_send![&counter, scale: Vector([1.0, 2.0, 3.0, 4.0]), by: 0.5];
        assert_eq!(scaled, Vector([0.5, 1.0, 1.5, 2.0]));
        let limit: usize = msg_send![Counter::class(), limit];
        assert_eq!(limit, 99);
        let copy: Retained<Counter> = msg_send![&counter, copy];
        assert_eq!([copy.send_add(1), counter.send_add(0)], [6, 5]);
    }
}

#[test]
fn a_subclass_overrides_and_calls_super() {
    // SAFETY: `new` returns an instance of its receiver.
    let doubler: Retained<Doubler> = unsafe { msg_send![Doubler::class(), new] };
    assert_eq!(doubler.send_add(4), 8);
    assert_eq!(NSObjectProtocol::hash(&**doubler), 7);
    let erased: Retained<AnyObject> = doubler.into();
    assert!(erased.downcast_ref::<Counter>().is_some());
    assert!(NSObject::new().downcast_ref::<Counter>().is_none());
}

#[test]
fn the_last_release_drops_the_ivars_and_clears_weak_references() {
    let witness = Rc::new(());
    let counter = Counter::witnessed_by(&witness);
    let (second, weak) = (counter.clone(), Weak::from_retained(&counter));
    let weak_copy = weak.clone();
    assert_eq!(counter.retainCount(), 2);
    drop(counter);
    assert_eq!(weak.load().unwrap().send_add(1), 1);
    assert_eq!(Rc::strong_count(&witness), 2);
    drop(second);
    assert_eq!(Rc::strong_count(&witness), 1);
    assert!(weak.load().is_none() && weak_copy.load().is_none());
}

#[test]
fn a_pool_releases_when_it_ends() {
    let witness = Rc::new(());
    autoreleasepool(|pool| {
        // SAFETY: `pool` is the innermost pool.
        let counter = unsafe { Retained::autorelease(Counter::witnessed_by(&witness), pool) };
        autoreleasepool(|_| {
            // SAFETY: `sibling` returns a `Counter`.
            let _sibling: Retained<Counter> = unsafe { msg_send![counter, sibling] };
            assert_eq!(Rc::strong_count(&witness), 3);
        });
        assert_eq!(Rc::strong_count(&witness), 2);
    });
    assert_eq!(Rc::strong_count(&witness), 1);
}

#[test]
fn a_class_is_built_and_inspected() {
    extern "C-unwind" fn answer(_this: &NSObject, _selector: Sel) -> u8 {
        42
    }
    let mut builder = ClassBuilder::new(c"Built", NSObject::class()).unwrap();
    builder.add_ivar::<u32>(c"slot");
    // SAFETY: the function has the types that the send below uses.
    unsafe { builder.add_method(sel!(answer), answer as extern "C-unwind" fn(_, _) -> _) };
    let built = builder.register();

    assert_eq!(built.superclass(), Some(NSObject::class()));
    assert_eq!(built.instance_variable(c"slot").unwrap().type_encoding(), c"I");
    assert_eq!(built.instance_methods().iter().map(|method| method.name()).collect::<Vec<_>>(), [sel!(answer)]);
    assert!(AnyClass::classes().contains(&built));
    // SAFETY: `new` returns an instance, and `answer` is the function above.
    let answer: u8 = unsafe {
        let object: Retained<NSObject> = msg_send![built, new];
        msg_send![&object, answer]
    };
    assert_eq!(answer, 42);
}
