use objc_core::ErrorKind;
use objc_core::prelude::*;

use crate::support::{Log, assert_refused, subclass};

/// A class whose resolvers note what they are asked, add what starts with `lazy`, and answer the opposite of the truth.
fn lazy_class(log: &Log) -> &'static Class {
    let class = subclass(NSObject::class());
    for (resolver, sign) in [(sel!(resolveInstanceMethod:), '-'), (sel!(resolveClassMethod:), '+')] {
        let log = log.clone();
        let resolve = move |asked: &Class, selector: Sel| {
            log.note(format_args!("{sign}{selector}"));
            let holder = if sign == '+' { asked.isa() } else { asked };
            let is_lazy = selector.name().starts_with("lazy");
            if is_lazy {
                holder.add_method(selector, move |_: &AnyObject| selector.name().len()).unwrap();
            }
            !is_lazy
        };
        class.isa().add_method(resolver, resolve).unwrap();
    }
    class
}

#[test]
fn a_resolver_is_asked_once_and_its_answer_is_ignored() {
    let log = Log::default();
    let class = lazy_class(&log);
    let object = class.instantiate().unwrap();
    for _ in 0..2 {
        let answers: [usize; 2] = [msg_send![object, lazyOne], msg_send![class, lazyOther]];
        assert_eq!(answers, [7, 9]);
        assert_refused(object.send::<(), ()>(sel!(absent), ()), ErrorKind::UnrecognizedSelector, &["absent]"]);
    }
    assert_eq!(log.take(), ["-lazyOne", "+lazyOther", "-absent"]);
}

#[test]
fn a_new_resolver_is_asked_about_what_has_been_missed_before() {
    // The second class has had enough lookups to cache its misses.
    for misses in [1, 300] {
        let parent = subclass(NSObject::class());
        let child = subclass(parent);
        let object = child.instantiate().unwrap();
        let ask = |selector: Sel| {
            let (sent, by_key) = (object.send(selector, ()), object.value_for_key::<u32>(selector.name()));
            [sent.ok(), by_key.ok(), child.send(selector, ()).ok()]
        };
        let supplying = |wanted: Sel| {
            move |asked: &Class, selector: Sel| {
                selector == wanted
                    && [asked, asked.isa()].map(|own| own.add_method(selector, |_: &AnyObject| 5_u32).is_ok())[0]
            }
        };
        for selector in [sel!(added), sel!(replaced), sel!(hooked)] {
            (0..misses).for_each(|_| assert_eq!(ask(selector), [None; 3]));
            let (resolver, supply) = (sel!(resolveInstanceMethod:), supplying(selector));
            if selector == sel!(hooked) {
                let hook = move |asked: &Class, _: &dyn Fn(Sel) -> bool, selector: Sel| supply(asked, selector);
                parent.isa().hook(resolver, hook).unwrap().keep();
            } else {
                parent.isa().replace_method(resolver, supply).unwrap();
            }
            assert_eq!(ask(selector), [Some(5); 3], "{selector} after {misses}");
        }

        (0..misses).for_each(|_| assert!(child.send::<(), u32>(sel!(ofClass), ()).is_err()));
        parent.isa().add_method(sel!(resolveClassMethod:), supplying(sel!(ofClass))).unwrap();
        assert_eq!(child.send::<(), u32>(sel!(ofClass), ()).unwrap(), 5);
    }
}

#[test]
fn the_resolver_s_receiver_is_the_class_being_searched() {
    let parent = lazy_class(&Log::default());
    let child = subclass(parent);
    assert_eq!(child.instantiate().unwrap().invoke("lazyOne", &[]).unwrap(), 7.into());
    assert_eq!((parent.methods().len(), child.methods().len()), (0, 1));
}

#[test]
fn a_hooked_object_resolves_on_its_own_class() {
    let class = lazy_class(&Log::default());
    let object = class.instantiate().unwrap();
    let _hook = object.hook(sel!(lazyOne), |_: &AnyObject, original: &dyn Fn() -> usize| original() * 10).unwrap();
    let answers: [usize; 2] = [msg_send![object, lazyOne], msg_send![object, lazyOther]];
    assert_eq!((answers, class.methods().len()), ([70, 9], 2));
}

#[test]
fn questions_about_a_method_ask_the_resolver_too() {
    let log = Log::default();
    let class = lazy_class(&log);
    assert!(class.instances_respond_to(sel!(lazyA)) && class.responds_to(sel!(lazyB)));
    assert!(class.instance_method(sel!(lazyC)).is_some() && class.class_method(sel!(lazyD)).is_some());
    assert_eq!(log.take(), ["-lazyA", "+lazyB", "-lazyC", "+lazyD"]);

    for _ in 0..2 {
        assert!(!class.instances_respond_to(sel!(remembered)) && class.instance_method(sel!(asked)).is_none());
    }
    assert_eq!(log.take(), ["-remembered", "-asked", "-asked"]);
}

#[test]
fn a_class_s_miss_goes_on_to_the_root_s_instance_resolver_with_the_metaclass() {
    let (log, mut root) = (Log::default(), ClassPair::allocate_root("ResolvingRoot").unwrap());
    for resolver in [sel!(resolveClassMethod:), sel!(resolveInstanceMethod:)] {
        let log = log.clone();
        let resolve = move |asked: &Class, selector: Sel| {
            if selector == sel!(absent) {
                log.note(format_args!("{resolver} {asked:?}"));
            }
            false
        };
        root.add_class_method(resolver, resolve).unwrap();
    }
    let class = ClassPair::allocate(root.register().unwrap(), "Resolving").unwrap().register().unwrap();
    assert_refused(class.send::<(), ()>(sel!(absent), ()), ErrorKind::UnrecognizedSelector, &["+[Resolving absent]"]);
    let expected = [r#"resolveClassMethod: Class("Resolving")"#, r#"resolveInstanceMethod: Metaclass("Resolving")"#];
    assert_eq!(log.take(), expected);
}

/// A class whose resolver first checks that the method is missing, then runs `meanwhile`, then adds it.
fn careful_class(meanwhile: impl Fn(&'static Class) + Send + Sync + 'static) -> &'static Class {
    let class = subclass(NSObject::class());
    let resolve = move |class: &'static Class, selector: Sel| {
        if !class.instances_respond_to(selector) {
            meanwhile(class);
            _ = class.add_method(selector, |_: &AnyObject| 1_u32);
        }
        true
    };
    class.isa().add_method(sel!(resolveInstanceMethod:), resolve).unwrap();
    class
}

#[test]
fn a_resolver_may_ask_whether_the_method_is_there() {
    assert_eq!(careful_class(|_| ()).instantiate().unwrap().invoke("one", &[]).unwrap(), 1.into());
}

#[test]
fn a_resolver_s_own_question_does_not_make_another_thread_miss() {
    let (log, first) = (Log::default(), std::thread::current().id());
    let noted = log.clone();
    let class = careful_class(move |class| {
        if std::thread::current().id() == first {
            let send = || class.instantiate().unwrap().send::<(), u32>(sel!(one), ()).is_ok();
            noted.note(std::thread::spawn(send).join().unwrap());
        }
    });
    assert!(class.instances_respond_to(sel!(one)));
    assert_eq!(log.take(), ["true"]);
}
