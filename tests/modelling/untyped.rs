//! Methods and hooks over values.

use std::rc::Rc;

use objc_core::prelude::*;
use objc_core::{Error, ErrorKind, Signature, Value};

use crate::support::*;

#[objc_class(thread_safe)]
#[derive(Default)]
struct Till;

#[objc_class]
impl Till {
    #[objc_method]
    fn price(&self, item: &str, count: u32) -> u32 {
        item.len() as u32 * count
    }

    #[objc_method]
    fn charge(&self, amount: Box<dyn Fn() -> u8>) -> Result<u8, String> {
        Some(amount()).filter(|amount| *amount > 0).ok_or("nothing to charge".into())
    }

    #[objc_method]
    fn receipt(&self) -> Id<NSString> {
        "paid".into()
    }

    #[objc_method]
    fn print(&self, out: &mut String) {
        out.clear();
    }

    #[objc_method]
    fn name(&self) -> &str {
        "till"
    }

    #[objc_method]
    fn brand() -> String {
        "Acme".into()
    }
}

#[objc_protocol]
trait Lockable {
    #[objc_method]
    fn accepts(&self, code: u16) -> bool;
}

fn subclass(name: &str) -> (&'static Class, Id<Till>) {
    let class = ClassPair::allocate(Till::class(), name).unwrap().register().unwrap();
    (class, msg_send![class, new])
}

fn constant(value: Value) -> impl Fn(&AnyObject, Vec<Value>) -> Result<Value, Error> {
    move |_, _| Ok(value.clone())
}

#[test]
fn a_typed_call_reaches_an_override_which_calls_super() {
    let (class, till) = subclass("DoublingTill");
    let double = move |this: &AnyObject, arguments| {
        Ok::<_, Error>((this.invoke_super(class, "price:count:", arguments)?.into_rust::<u32>()? * 2).into())
    };
    class.define_untyped_method(sel!(price:count:), None, double).unwrap();
    class
        .define_untyped_method(sel!(charge:), None, move |this, arguments| {
            this.invoke_super(class, "charge:", arguments)
        })
        .unwrap();
    class
        .isa()
        .define_untyped_method(sel!(brand), None, move |this, _| {
            this.invoke_super(class, "brand", &[]).map(|brand| format!("{brand} II").into())
        })
        .unwrap();
    assert_eq!((till.price("tea", 2), Till::new().price("tea", 2)), (12, 6));
    assert_eq!((till.charge(Box::new(|| 3)), till.charge(Box::new(|| 0))), (Ok(3), Err("nothing to charge".into())));
    assert_eq!(class.invoke("brand", &[]).unwrap(), "Acme II".into());
    assert_fails(
        Till::new().invoke_super(class, "receipt", &[]),
        ErrorKind::TypeMismatch,
        "is not for an instance of Till",
    );
    assert_fails(till.invoke_super(class, "reciept", &[]), ErrorKind::UnrecognizedSelector, "did you mean `receipt`");
}

#[test]
fn a_new_method_has_the_given_signature_or_its_protocols_or_takes_values() {
    let (class, till) = subclass("LockedTill");
    class.add_protocol(<dyn Lockable>::protocol());
    class
        .define_untyped_method(sel!(accepts:), None, |_, arguments| Ok::<_, Error>((arguments == [42.into()]).into()))
        .unwrap();
    class.define_untyped_method(sel!(float), Some(Signature::of::<(), f64>()), constant(20.into())).unwrap();
    class.define_untyped_method(sel!(pair:with:), None, |_, arguments| Ok::<_, Error>(arguments.into())).unwrap();
    let float: f64 = msg_send![till, float];
    assert_eq!(
        (float, till.invoke("pair:with:", &[1.into(), "a".into()]).unwrap().to_string()),
        (20.0, r#"[1, "a"]"#.into())
    );
    assert!(till.downcast::<dyn Lockable>().unwrap().accepts(42));
    assert_fails(
        class.define_untyped_method(sel!(receipt), Some(Signature::of::<(), u8>()), constant(1.into())),
        ErrorKind::TypeMismatch,
        "fn() -> u8",
    );
}

#[test]
fn a_wrong_result_or_a_failure_is_an_error_however_warm_the_send() {
    let (class, till) = subclass("BrokenTill");
    let price = || try_msg_send![till, price: "tea", count: 1];
    (0..300).for_each(|_| assert_eq!(price().unwrap(), 3));
    class.define_untyped_method(sel!(price:count:), None, constant((-1).into())).unwrap();
    for _ in 0..3 {
        assert_fails(
            price(),
            ErrorKind::TypeMismatch,
            "-[BrokenTill price:count:]: the result: expected `u32`, found the integer -1",
        );
    }
    class.define_untyped_method(sel!(price:count:), None, |_, _| Err("line 3: no such item")).unwrap();
    assert_fails(price(), ErrorKind::MethodFailed, "line 3");
    assert_fails(till.invoke("price:count:", &["tea".into(), 1.into()]), ErrorKind::MethodFailed, "line 3");

    for wrong in [Value::Nil, Till::new().into()] {
        class.define_untyped_method(sel!(receipt), None, constant(wrong)).unwrap();
        assert_fails(
            till.send::<_, Option<Id<AnyObject>>>(sel!(receipt), ()),
            ErrorKind::TypeMismatch,
            "expected `Id<NSString>`",
        );
    }
    class.define_untyped_method(sel!(receipt), None, constant("void".into())).unwrap();
    assert_eq!(till.receipt().to_string(), "void");
}

#[test]
fn what_no_value_can_stand_for_is_refused_by_name() {
    let class = subclass("BorrowingTill").0;
    let define = |selector| class.define_untyped_method(selector, None, constant(Value::Nil));
    assert_fails(define(sel!(print:)), ErrorKind::Unsupported, "argument 0, a `&mut String`");
    assert_fails(define(sel!(name)), ErrorKind::Unsupported, "the result, a `&str`");
    assert_fails(define(Sel::register("release")), ErrorKind::UnsafeMethod, "`release`");
    assert_fails(
        class.hook_untyped(sel!(print:), |_, original, arguments| original(arguments)),
        ErrorKind::Unsupported,
        "argument 0",
    );
}

#[test]
fn a_confined_closure_refuses_other_threads_and_is_dropped_on_its_own() {
    let ((class, till), interpreter) = (subclass("ConfinedTill"), Rc::new(7));
    let define = || {
        let own = interpreter.clone();
        class.define_untyped_method(sel!(price:count:), None, move |_, _| Ok::<_, Error>((*own).into())).unwrap();
    };
    let price = || try_msg_send![till, price: "tea", count: 1];
    define();
    (0..300).for_each(|_| assert_eq!(price().unwrap(), 7));
    define();
    assert_eq!(Rc::strong_count(&interpreter), 2);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            assert_fails(price(), ErrorKind::ThreadConfined, "confined to the thread that installed it");
            class.define_untyped_method_shared(sel!(price:count:), None, |_, _| Ok::<_, Error>(8.into())).unwrap();
        });
    });
    assert_eq!((price().unwrap(), Rc::strong_count(&interpreter)), (8, 2));
    let _others: Vec<_> =
        (0..20).map(|_| class.hook_untyped(sel!(receipt), |_, original, arguments| original(arguments))).collect();
    assert_eq!(Rc::strong_count(&interpreter), 1);
}

#[test]
fn an_untyped_hook_stacks_with_typed_ones_and_its_failure_is_an_error() {
    let (class, till) = subclass("HookedTill");
    let price = || try_msg_send![till, price: "tea", count: 1];
    (0..300).for_each(|_| assert_eq!(price().unwrap(), 3));
    let rename = class
        .hook_untyped(sel!(price:count:), |_, original, arguments| {
            original(vec!["coffee".into(), arguments[1].clone()])
        })
        .unwrap();
    let add = |_: &Till, original: &dyn Fn(&str, u32) -> u32, item: &str, count: u32| original(item, count) + 1;
    let _typed = class.hook(sel!(price:count:), add).unwrap();
    assert_eq!(till.price("tea", 2), 13);
    std::thread::scope(|scope| assert!(scope.spawn(|| till.price("tea", 1)).join().is_err()));
    drop(rename);

    let wrong = till.hook_untyped(sel!(price:count:), |_, original, _| original(Vec::new())).unwrap();
    (0..300).for_each(|_| assert_fails(price(), ErrorKind::TypeMismatch, "takes 2 argument(s), but was given 0"));
    drop(wrong);
    assert_eq!(price().unwrap(), 4);

    let task = Chore::new();
    let _guard = task
        .hook_untyped(sel!(setPoints:), |_, original, _| original(vec![9.into()]).map(|_| "ignored".into()))
        .unwrap();
    task.set_points(1);
    assert_eq!(task.points(), 9);
}
