//! Ways to undefined behaviour that compile, and are refused when they run. The others are in `ui-tests`.

use std::cell::Cell;
use std::rc::Rc;

use objc_core::AssociationKey;
use objc_core::ErrorKind::{Conflict, ThreadConfined, TypeMismatch, UnsafeMethod, Unsupported};
use objc_core::prelude::*;

use crate::support::{new, refused, subclass};

mod metric {
    #[derive(objc_core::Encode)]
    #[repr(C)]
    pub struct Span(pub u32);
}

mod textual {
    #[derive(objc_core::Encode)]
    #[repr(C)]
    pub struct Span(pub char);
}

mod pets {
    use objc_core::prelude::*;

    #[objc_class]
    #[derive(Default)]
    pub struct Pet;

    #[objc_class]
    impl Pet {
        /// Subclasses in other modules cannot see it, so the compiler does not check their overrides.
        #[objc_method]
        fn age(&self) -> u64 {
            1
        }

        #[objc_method]
        pub fn legs(&self) -> usize {
            4
        }
    }
}

use pets::Pet;

#[objc_class(superclass = Pet)]
#[derive(Default)]
struct Cat {
    lives: Vec<u8>,
}

#[objc_class]
impl Cat {
    #[objc_method]
    fn age(&self) -> String {
        "ageless".into()
    }

    #[objc_method]
    fn lives(&self) -> usize {
        self.lives.len()
    }

    #[objc_method]
    fn greet(&self, other: &Cat) -> usize {
        other.lives.len()
    }

    #[objc_method]
    fn spell(&self, span: textual::Span) -> String {
        span.0.into()
    }

    #[objc_method]
    fn count(&self, litter: Vec<Id<Cat>>, into: &mut Option<Id<Cat>>) {
        *into = litter.into_iter().next();
    }
}

#[objc_class(superclass = Pet)]
#[derive(Default)]
struct Fish;

#[test]
fn types_with_one_encoding_are_not_interchangeable() {
    let cat = new(Cat::class());
    let sent: Result<String, _> = try_msg_send![cat, spell: metric::Span(0xD800)];
    refused(sent, TypeMismatch, "textual::Span) -> String`, but was sent as `fn(object_model::safety::metric::Span)");
    refused::<u64>(try_msg_send![cat, lives], TypeMismatch, "`fn() -> usize`, but was sent as `fn() -> u64`");
}

#[test]
fn a_warm_site_checks_each_object_again() {
    let cat = new(Cat::class());
    let greet = |other: Option<&AnyObject>| -> Result<usize, _> { try_msg_send![cat, greet: other] };
    for _ in 0..3 {
        assert_eq!(greet(Some(&cat)).unwrap(), 0);
        refused(greet(Some(&Fish::new())), TypeMismatch, "is an instance of Fish");
        refused(greet(Some(Cat::class())), TypeMismatch, "is the class Cat");
        refused(greet(Some(&NSNumber::from_i64(1))), TypeMismatch, "argument 0 must be");
        refused(greet(None), TypeMismatch, "is nil");
    }
}

#[test]
fn objects_inside_other_types_keep_their_exact_class() {
    let (cat, fish) = (new(Cat::class()), new(Fish::class()));
    let sent: Result<(), _> = try_msg_send![cat, count: vec![fish], into: &mut None::<Id<Cat>>];
    refused(sent, TypeMismatch, "sent as `fn(Vec<Id<AnyObject>>");
    let sent: Result<(), _> = try_msg_send![cat, count: Vec::<Id<Cat>>::new(), into: &mut Some(Fish::new())];
    refused(sent, TypeMismatch, "Fish>>)`");
}

#[test]
fn an_override_that_the_compiler_could_not_check_fails_alone() {
    let cat = new(Cat::class());
    refused::<u64>(try_msg_send![cat, age], TypeMismatch, "cannot override `fn() -> u64` in Pet at");
    refused::<String>(try_msg_send![cat, age], TypeMismatch, "`fn() -> String` in Cat at");
    assert_eq!(Cat::new().legs(), 4);
}

#[test]
fn a_category_cannot_change_a_method_s_types() {
    #[objc_class]
    #[derive(Default)]
    struct Snail;

    #[objc_class]
    impl Snail {
        #[objc_method]
        fn speed(&self) -> u8 {
            1
        }
    }

    #[objc_category(Turbo)]
    impl Snail {
        #[objc_method(speed)]
        fn turbo_speed(&self) -> Box<u8> {
            Box::new(9)
        }
    }

    refused(try_msg_send![Snail::new(), speed], TypeMismatch, "`fn() -> Box<u8>` in Snail(Turbo)");
}

#[test]
fn new_code_keeps_the_method_s_types() {
    let class = subclass(Cat::class(), "Retyped");
    refused(class.add_method(sel!(lives), |_: &Cat| "nine"), TypeMismatch, "the method is `fn() -> usize`");
    refused(class.replace_method(sel!(greet:), |_: &Cat, _: &Fish| 0_usize), TypeMismatch, "but the new code is");
    refused(class.exchange_methods(sel!(lives), sel!(description)), TypeMismatch, "but the new code is");
}

#[test]
fn a_method_added_above_does_not_retype_the_one_below() {
    let parent = subclass(NSObject::class(), "AddedAbove");
    let child = subclass(parent, "AddedBelow");
    child.add_method(sel!(value), |_: &NSObject| String::from("text")).unwrap();
    parent.add_method(sel!(value), |_: &NSObject| 1_usize).unwrap();

    let value = |class| -> Result<usize, _> { try_msg_send![new(class), value] };
    assert_eq!(value(parent).unwrap(), 1);
    refused(value(child), TypeMismatch, "the method is `fn() -> String`");
}

#[test]
fn code_for_one_class_goes_only_where_every_receiver_is_one() {
    let (lives, cause) =
        (Cat::class().instance_method(sel!(lives)).unwrap().implementation(), "expects a receiver of type");
    for class in [Pet::class(), Fish::class(), Cat::class().isa(), NSObject::class()] {
        refused(class.add_method(sel!(stolen), |this: &Cat| this.lives.len()), TypeMismatch, cause);
        refused(class.add_method(sel!(stolen), lives), TypeMismatch, cause);
    }
    refused(Cat::class().add_method(sel!(stolen), |class: &Class| class.name()), TypeMismatch, cause);
    refused(NSObject::class().add_method(sel!(stolen), |class: &Class| class.name()), TypeMismatch, cause);
    refused(Cat::class().exchange_methods_with(sel!(lives), Pet::class(), sel!(legs)), TypeMismatch, cause);
    refused(lives.call::<_, usize>(&Fish::new(), sel!(lives), ()), TypeMismatch, cause);
    refused(ClassPair::allocate(Fish::class(), "Catfish").unwrap().on_dealloc(|_: &Cat| ()), TypeMismatch, cause);
}

#[test]
fn exchanging_an_inherited_method_leaves_the_superclass_safe() {
    #[objc_class(superclass = Pet)]
    #[derive(Default)]
    struct Spider {
        eyes: Cell<usize>,
    }

    #[objc_class]
    impl Spider {
        #[objc_method]
        fn eyes(&self) -> usize {
            self.eyes.get()
        }
    }

    Spider::class().exchange_methods(sel!(legs), sel!(eyes)).unwrap();
    let spider = Spider::new();
    assert_eq!((spider.legs(), spider.eyes(), Fish::new().legs()), (0, 4, 4));
}

#[test]
fn nothing_confined_gets_onto_what_threads_share() {
    static KEY: AssociationKey<Rc<u8>> = AssociationKey::new();
    let (error, number): (Id<NSObject>, _) = (NSError::new().upcast(), NSNumber::from_i64(1));
    let shared: [&AnyObject; 3] = [&error, &number, Cat::class()];
    for object in shared {
        refused(object.set_associated(&KEY, Rc::new(0)), ThreadConfined, "`set_associated_shared`");
        assert!(object.downcast_ref::<SharedObject>().is_some());
    }

    assert!(Cat::new().downcast::<SharedObject>().is_err());
    refused::<Id<SharedObject>>(try_msg_send![Cat::class(), new], TypeMismatch, "returned an instance of Cat");
    let domain = NSString::from_str("domain");
    let sent: Result<Id<NSError>, _> =
        try_msg_send![new(NSError::class()), initWithDomain: &domain, code: 0_isize, userInfo: Cat::new()];
    refused(sent, TypeMismatch, "argument 2 must be `Option<Id<SharedObject>>`");
}

#[test]
fn no_class_or_protocol_object_can_be_forged() {
    let protocol = objc_core::ProtocolBuilder::new("Unforged").register().unwrap();
    for (class, cause) in [(Cat::class().isa(), "it is a metaclass"), (protocol.isa(), "static objects")] {
        refused::<Id<AnyObject>>(try_msg_send![class, new], Unsupported, cause);
        refused(class.instantiate(), Unsupported, cause);
        refused(class.instantiate_with(NSObjectIvars {}), Unsupported, cause);
        refused(ClassPair::allocate(class, "Forged"), Unsupported, cause);
        refused(NSObject::new().set_class(class), Unsupported, cause);
    }
}

#[test]
fn new_cannot_be_made_to_return_another_class() {
    #[objc_class]
    #[derive(Default)]
    struct Cuckoo {
        _egg: u64,
    }

    Cuckoo::class().add_method(sel!(init), |_: &Cuckoo| NSObject::new()).unwrap();
    assert!(crate::support::panic_message(Cuckoo::new).contains("returned an instance of NSObject"));
    refused(try_msg_send![Cuckoo::alloc(), init], TypeMismatch, "returned an instance of NSObject");
}

#[test]
fn an_object_s_life_cannot_be_managed_by_message() {
    let (cat, cause) = (new(Cat::class()), "manages an object's life");
    for selector in ["retain", "release", "autorelease", "dealloc", ".cxx_destruct"].map(Sel::register) {
        refused(cat.send::<_, ()>(selector, ()), UnsafeMethod, cause);
        refused(cat.invoke(selector.name(), &[]), UnsafeMethod, cause);
        refused::<Option<Id<AnyObject>>>(try_msg_send![cat, performSelector: selector], UnsafeMethod, cause);
        refused(Cat::class().add_method(selector, |_: &Cat| ()), UnsafeMethod, cause);
        refused(Cat::class().exchange_methods(selector, sel!(lives)), UnsafeMethod, cause);
    }
    assert_eq!(cat.retain_count(), Some(1));
}

#[test]
#[allow(unsafe_code, reason = "it is about a method that is unsafe")]
fn an_unsafe_method_is_out_of_reach_of_safe_code() {
    #[objc_class]
    #[derive(Default)]
    struct Reader;

    #[objc_class]
    impl Reader {
        #[objc_method]
        unsafe fn read(&self, place: *const u8) -> u8 {
            // SAFETY: `place` points at a byte.
            unsafe { *place }
        }

        #[objc_method]
        fn ignore(&self, _place: *const u8) -> u8 {
            0
        }
    }

    let (reader, class, null, cause) = (Reader::new(), Reader::class(), std::ptr::null::<u8>(), "the method is unsafe");
    // SAFETY: it points at a byte.
    assert_eq!(unsafe { reader.read(&7) }, 7);

    let code = class.instance_method(sel!(read:)).unwrap().implementation();
    refused::<u8>(try_msg_send![reader, read: null], UnsafeMethod, cause);
    refused(code.call::<_, u8>(&reader, sel!(read:), (null,)), UnsafeMethod, cause);
    refused(class.add_method(sel!(alias:), code), UnsafeMethod, cause);
    refused(class.exchange_methods(sel!(read:), sel!(ignore:)), UnsafeMethod, cause);
    refused(class.replace_method(sel!(read:), |_: &Reader, _: *const u8| 0_u8), UnsafeMethod, cause);
}

#[test]
fn a_result_outlives_the_pool_around_its_send() {
    let text = autoreleasepool(|| new(Fish::class()).downcast::<Fish>().unwrap().description());
    assert!(text.to_string().starts_with("<Fish: 0x"));
    assert_eq!(text.retain_count(), Some(1));
}

#[test]
fn a_user_s_deref_is_read_once() {
    /// It is a cat when it is first asked, and a fish after that.
    struct Fickle(Id<AnyObject>, Id<AnyObject>, Cell<u32>);

    impl std::ops::Deref for Fickle {
        type Target = AnyObject;

        fn deref(&self) -> &AnyObject {
            if self.2.replace(self.2.get() + 1) == 0 { &self.0 } else { &self.1 }
        }
    }

    let fickle = Fickle(new(Cat::class()), new(Fish::class()), Cell::new(0));
    let lives: usize = msg_send![fickle, lives];
    assert_eq!((lives, fickle.2.take()), (0, 1));
    let lives: usize = msg_send![super(fickle, Cat::class()), lives];
    assert_eq!((lives, fickle.2.get()), (0, 1));
}

#[test]
fn a_second_dealloc_closure_is_refused() {
    let mut pair = ClassPair::allocate(NSObject::class(), "DiesOnce").unwrap();
    pair.on_dealloc(|_: &NSObject| ()).unwrap();
    refused(pair.on_dealloc(|_: &NSObject| ()), Conflict, "already has a dealloc closure");
}
