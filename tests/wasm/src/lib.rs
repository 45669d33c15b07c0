//! Classes, sends and observers with 32-bit pointers, no threads and no operating system. `run.mjs` calls each part.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use objc_core::ErrorKind;
use objc_core::prelude::*;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn print(text: *const u8, length: usize);
}

/// Exports a function that returns whether its body ran to the end.
macro_rules! part {
    (fn $name:ident() $body:block) => {
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> bool {
            std::panic::set_hook(Box::new(|panic| {
                let text = panic.to_string();
                // SAFETY: the host only reads these bytes.
                unsafe { print(text.as_ptr(), text.len()) }
            }));
            $body
            true
        }
    };
}

#[objc_class]
#[derive(Default)]
struct Animal {
    #[objc_property]
    age: Cell<u64>,
}

#[objc_class]
impl Animal {
    #[objc_method]
    fn sound(&self) -> String {
        "...".into()
    }

    #[objc_method]
    fn scale(&self, value: f64, by: i64) -> f64 {
        value * by as f64
    }
}

#[objc_class(superclass = Animal)]
#[derive(Default)]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn sound(&self) -> String {
        let inherited: String = msg_send![super(self), sound];
        inherited + "woof"
    }
}

#[objc_class(superclass = NSProxy)]
struct Relay {
    target: Id<Dog>,
}

#[objc_class]
impl Relay {
    #[objc_method]
    fn forward_invocation(&self, invocation: &NSInvocation) {
        invocation.invoke(&self.target).unwrap();
    }
}

part! {
    fn sends() {
        let dog: Id<AnyObject> = msg_send![Class::named("Dog").unwrap(), new];
        let relay = Id::new(RelayIvars { base: NSProxyIvars {}, target: Dog::new() });
        for receiver in [&*dog, &**relay, &*dog] {
            let (sound, scaled): (String, f64) = (msg_send![receiver, sound], msg_send![receiver, scale: 1.5, by: 1_i64 << 40]);
            assert_eq!((&*sound, scaled), ("...woof", 1.5 * 2_f64.powi(40)));
        }
        let wrong: Result<u32, _> = try_msg_send![dog, sound];
        assert_eq!(wrong.unwrap_err().kind(), ErrorKind::TypeMismatch);

        let weak = Id::downgrade(&dog);
        autoreleasepool(|| Id::autorelease(dog));
        assert!(weak.upgrade().is_none());
    }
}

part! {
    fn run_time_classes() {
        let mut pair = ClassPair::allocate(Dog::class(), "Puppy").unwrap();
        let tricks = pair.add_ivar::<Cell<u64>>("tricks").unwrap();
        let trick = |index| Sel::register(&format!("trick{index}"));
        (0..500_u32).for_each(|index| pair.add_method(trick(index), move |_: &Dog| index).unwrap());
        let puppy: Id<Dog> = msg_send![pair.register().unwrap(), new];
        assert!((0..500).chain(0..500).all(|index| puppy.send::<(), u32>(trick(index), ()).unwrap() == index));
        assert_eq!(tricks.get(&puppy).unwrap().replace(u64::MAX), 0);

        let guard = puppy.hook(sel!(sound), |_: &Dog, sound: &dyn Fn() -> String| sound().to_uppercase()).unwrap();
        assert_eq!(puppy.synchronized(|| puppy.sound()), "...WOOF");
        drop(guard);
        assert_eq!(puppy.sound(), "...woof");
    }
}

part! {
    fn observers() {
        let (dog, heard) = (Dog::new(), Rc::new(RefCell::new(Vec::new())));
        let log = heard.clone();
        let guard = dog.observe("age", move |change: &Change<u64>| log.borrow_mut().push((change.old, change.new)));
        dog.set_age(1);
        dog.set_value_for_key("age", u64::MAX).unwrap();
        drop(guard.unwrap());
        dog.set_age(3);
        assert_eq!((heard.take(), dog.isa()), (vec![(0, 1), (1, u64::MAX)], Dog::class()));
    }
}

part! {
    fn foundation() {
        // Each list has values on both sides of what a tagged pointer holds.
        for text in ["", "a", "abc", "abcd", "abcdefgh", "grüße, on the heap"] {
            assert_eq!(NSString::from_str(text).to_string(), text);
        }
        for value in (0..63).flat_map(|power| [1_i64 << power, (1 << power) - 1, -1 << power]) {
            assert_eq!(NSNumber::from_i64(value).as_i64(), value);
            assert_eq!(NSNumber::from_f64(value as f64 / 4.0).as_f64(), value as f64 / 4.0);
        }
    }
}
