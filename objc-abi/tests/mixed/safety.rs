//! What safe Rust might do to correct Objective-C, in `trusting.m`, and to the C library's own methods.

use std::ffi::{c_char, c_void};
use std::ptr;

use objc::export_class;
use objc_core::prelude::*;
use objc_core::{Error, ErrorKind};

use super::classes::Dog;
use super::{load, new, tests};

#[objc_class]
#[derive(Default)]
pub struct Nest;

export_class!(Nest);

#[objc_class]
impl Nest {
    #[objc_method]
    fn init(&self) -> Id<Nest> {
        Id::new(NestIvars {})
    }

    #[objc_method]
    fn peek_at(&self, _place: *mut i32) -> i32 {
        0
    }
}

#[objc_class(unsafe(foreign))]
struct Vault;

#[objc_class(unsafe(foreign))]
impl Vault {
    #[objc_method]
    fn count_after_copying(vault: &Vault) -> usize;
    #[objc_method(send:to:)]
    fn deliver(invocation: &NSInvocation, target: &AnyObject);
    #[objc_method]
    fn question_about_age() -> Id<NSInvocation>;
    #[objc_method]
    fn placeholder() -> Id<NSObject>;
    #[objc_method]
    unsafe fn get_spare(out: *mut *mut AnyObject);
}

/// Each has the name and C types of a compiled method that knows nothing of it.
#[objc_category(Namesakes)]
impl NSObject {
    #[objc_method]
    fn look_at(&self, _index: i64) -> i32 {
        0
    }

    #[objc_method]
    fn get_return_value(&self, _out: *mut c_void) {}

    #[objc_method(invoke)]
    fn invoke_nothing(&self) {}

    #[objc_method(stringWithUTF8String:)]
    fn no_string(_text: *const c_char) -> Option<Id<NSString>> {
        None
    }
}

fn kind<T>(result: Result<T, Error>) -> Option<ErrorKind> {
    result.err().map(|error| error.kind())
}

const UNSAFE: Option<ErrorKind> = Some(ErrorKind::UnsafeMethod);
const MISMATCH: Option<ErrorKind> = Some(ErrorKind::TypeMismatch);

tests! {
    fn a_namesake_does_not_make_a_compiled_method_safe() {
        let (vault, invocation) = (new("Vault"), Vault::question_about_age());
        assert_eq!(NSObject::new().send::<_, i32>(sel!(lookAt:), (9_i64,)).unwrap(), 0);
        assert_eq!(kind(vault.send::<_, i32>(sel!(lookAt:), (9_i64,))), UNSAFE);
        assert_eq!(kind(invocation.send::<_, ()>(sel!(getReturnValue:), (ptr::null_mut::<c_void>(),))), UNSAFE);
        assert_eq!(kind(invocation.send::<_, ()>(sel!(invoke), ())), UNSAFE);
        let text = ptr::dangling::<c_char>();
        assert_eq!(kind(NSString::class().send::<_, Option<Id<NSString>>>(sel!(stringWithUTF8String:), (text,))), UNSAFE);
    }

    fn an_override_that_would_follow_its_argument_is_not_safe() {
        let cuckoo = Class::named("Cuckoo").unwrap().instantiate().unwrap();
        assert_eq!(kind(cuckoo.send::<_, i32>(sel!(peekAt:), (ptr::null_mut::<i32>(),))), UNSAFE);
        assert_eq!(kind(new("Vault").send::<_, Option<Id<AnyObject>>>(sel!(performSelector:), (sel!(dealloc),))), UNSAFE);
    }

    fn a_compiled_proxy_passes_on_only_what_rust_could_send() {
        let minder = new("Minder");
        assert_eq!(minder.send::<_, u32>(sel!(greet:), (&*Dog::new(),)).unwrap(), 0);
        assert_eq!(minder.send::<_, f64>(sel!(weight), ()).unwrap(), 7.5);
        assert_eq!(kind(minder.send::<_, Id<AnyObject>>(sel!(weight), ())), MISMATCH);
        assert_eq!(kind(minder.send::<_, u32>(sel!(greet:), (8_usize,))), MISMATCH);
        assert_eq!(kind(minder.send::<_, u32>(sel!(greet:), (ptr::dangling_mut::<AnyObject>(),))), UNSAFE);
        assert_eq!(kind(minder.send::<_, Option<Id<AnyObject>>>(sel!(performSelector:), (sel!(dealloc),))), UNSAFE);
        assert_eq!(kind(minder.send::<_, ()>(sel!(fly), ())), Some(ErrorKind::UnrecognizedSelector));
        assert_eq!(kind(minder.send::<_, ()>(sel!(forwardInvocation:), (&*Vault::question_about_age(),))), UNSAFE);
    }

    fn an_invocation_that_rust_has_changed_is_checked_when_c_sends_it() {
        let (invocation, dog) = (Vault::question_about_age(), Dog::new());
        dog.set_age(3);
        Vault::deliver(&invocation, &dog);
        assert_eq!(invocation.result().unwrap().into_rust::<u32>().unwrap(), 3);

        invocation.set_selector(sel!(dealloc));
        assert!(objc::catch(|| Vault::deliver(&invocation, &dog)).is_err());
        assert_eq!(dog.retain_count(), Some(1));
    }

    fn a_compiled_method_keeps_its_ownership_under_another_name() {
        let code = Vault::class().instance_method(sel!(description)).unwrap().implementation();
        Vault::class().add_method(sel!(copyMotto), code).unwrap();
        let vault = new("Vault").downcast::<Vault>().unwrap();
        let motto = vault.description();
        drop(vault.send::<_, Id<NSString>>(sel!(copyMotto), ()).unwrap());
        assert_eq!(motto.retain_count(), Some(2));
        assert_eq!((Vault::count_after_copying(&vault), motto.retain_count()), (14, Some(2)));
    }

    fn a_rust_init_cannot_hand_a_compiled_subclass_a_smaller_object() {
        let thrown = objc::catch(|| new("Cuckoo")).unwrap_err().to_string();
        assert!(thrown.contains("lacks the ivars of Cuckoo"), "{thrown}");
        let _hook = Nest::class().hook(sel!(init), |_: &Nest, init: &dyn Fn() -> Id<Nest>| init()).unwrap();
        assert!(objc::catch(|| new("Cuckoo")).is_err());
    }

    fn an_objective_c_init_under_a_hook_may_return_another_object() {
        let class = Class::named("Placeholder").unwrap();
        let _hook = class.hook(sel!(init), |_: &NSObject, init: &dyn Fn() -> Id<NSObject>| init()).unwrap();
        assert_eq!(Vault::placeholder().class(), Vault::class());
    }

    fn an_object_written_to_an_out_parameter_lasts_as_long_as_the_sender_s_pool() {
        let mut out: *mut AnyObject = ptr::null_mut();
        let weak = autoreleasepool(|| {
            // SAFETY: the pointer leads to room for an object, which the pool then keeps.
            let weak = unsafe {
                Vault::get_spare(&raw mut out);
                Weak::from(&*out)
            };
            assert!(weak.upgrade().is_some());
            weak
        });
        assert!(weak.upgrade().is_none());
    }
}
