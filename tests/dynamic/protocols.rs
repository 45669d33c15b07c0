use std::cell::Cell;
use std::thread;

use objc_core::prelude::*;
use objc_core::{ErrorKind, ProtocolBuilder, ProtocolMethod, Signature};

use crate::support::{assert_panics, assert_refused, instance, pair, subclass};

#[objc_protocol]
trait Titled {
    #[objc_method]
    fn title(&self) -> String;

    #[objc_method]
    #[objc_optional]
    fn subtitle(&self, language: &str) -> String;
}

#[objc_protocol(name = "Lending")]
trait Lendable: Titled {
    #[objc_method]
    fn lend_for(&self, days: u32) -> bool;

    #[objc_method]
    fn longest_loan() -> u32;

    #[objc_method]
    #[objc_optional]
    fn fine() -> u32;
}

#[objc_class]
#[derive(Default)]
struct Novel {
    days_out: Cell<u32>,
}

#[objc_class]
impl Titled for Novel {
    #[objc_method]
    fn title(&self) -> String {
        "Emma".into()
    }
}

#[objc_class]
impl Lendable for Novel {
    #[objc_method]
    fn lend_for(&self, days: u32) -> bool {
        self.days_out.replace(days) == 0
    }

    #[objc_method]
    fn longest_loan() -> u32 {
        21
    }
}

fn titled() -> &'static Protocol {
    <dyn Titled>::protocol()
}

fn lending() -> &'static Protocol {
    <dyn Lendable>::protocol()
}

fn adopting(protocol: &'static Protocol) -> &'static Class {
    let mut pair = pair(NSObject::class());
    assert!(pair.add_protocol(protocol));
    pair.register().unwrap()
}

#[test]
fn a_handle_to_any_conforming_object_has_its_own_and_inherited_methods() {
    let novel = Novel::new();
    let handle: Id<dyn Lendable> = novel.clone().into_protocol();
    assert_eq!((handle.title(), handle.lend_for(3), msg_send![handle, lendFor: 4]), ("Emma".into(), true, false));
    assert_eq!(novel.days_out.get(), 4);

    let wider: Id<dyn Titled> = handle.into_protocol();
    assert!(Id::ptr_eq(&wider.downcast::<Novel>().unwrap(), &novel));
    assert_eq!(novel.retain_count(), Some(1));
}

#[test]
fn a_weak_handle_clears() {
    let handle: Id<dyn Titled> = Novel::new().into_protocol();
    let weak = Id::downgrade(&handle);
    assert_eq!(weak.upgrade().unwrap().title(), "Emma");
    drop(handle);
    assert!(weak.upgrade().is_none());
}

#[test]
fn class_methods_are_reached_through_the_type() {
    fn terms<T: Lendable + ClassType>() -> (u32, Option<u32>) {
        (T::longest_loan(), T::fine())
    }
    assert_eq!(terms::<Novel>(), (21, None));
}

#[test]
fn an_optional_method_is_none_until_the_class_has_it() {
    let class = subclass(Novel::class());
    let novel: Id<Novel> = instance(class);
    assert_eq!(novel.subtitle("fr"), None);
    class.add_method(sel!(subtitle:), |_: &Novel, language: &str| format!("in {language}")).unwrap();
    assert_eq!(novel.subtitle("fr").unwrap(), "in fr");
}

#[test]
fn an_optional_method_reaches_an_object_that_says_it_forwards_it() {
    let (real, front) = (subclass(Novel::class()), subclass(Novel::class()));
    real.add_method(sel!(subtitle:), |_: &Novel, _: &str| "forwarded".to_owned()).unwrap();
    front.add_method(sel!(forwardingTargetForSelector:), |_: &Novel, _: Sel| real.instantiate().ok()).unwrap();
    let novel: Id<Novel> = instance(front);
    assert_eq!(novel.subtitle(""), None);
    front.add_method(sel!(respondsToSelector:), |_: &Novel, asked: Sel| real.instances_respond_to(asked)).unwrap();
    assert_eq!(novel.subtitle("").unwrap(), "forwarded");
}

#[test]
fn a_protocol_conforms_to_itself_and_all_that_it_adopts() {
    let top = ProtocolBuilder::new("Renewing").adopt(lending()).register().unwrap();
    assert!(top.conforms_to(top) && top.conforms_to(lending()) && top.conforms_to(titled()));
    assert!(!titled().conforms_to(lending()));
    assert_eq!((top.protocols(), lending().protocols()), (&[lending()][..], &[titled()][..]));
    assert_eq!((Protocol::named("Lending").unwrap(), lending().to_string()), (lending(), "Lending".into()));
}

#[test]
fn conformance_is_inherited_but_only_a_class_s_own_is_listed() {
    let child = subclass(Novel::class());
    let object: Id<NSObject> = instance(child);
    assert!(child.conforms_to(titled()) && object.conforms_to(titled()) && object.conforms_to_protocol(lending()));
    assert_eq!((Novel::class().protocols(), child.protocols()), (vec![lending(), titled()], vec![]));
    assert!(!NSObject::new().conforms_to(titled()) && NSObject::new().downcast::<dyn Titled>().is_err());
}

#[test]
fn adding_a_protocol_is_news_unless_the_class_itself_has_it_and_is_seen_at_once() {
    let parent = subclass(NSObject::class());
    let (child, object) = (subclass(parent), instance::<NSObject>(parent));
    assert!(!child.conforms_to(titled()) && object.downcast_ref::<dyn Titled>().is_none());
    assert_eq!([lending(), lending(), titled()].map(|protocol| parent.add_protocol(protocol)), [true, false, false]);
    assert!(child.conforms_to(titled()) && object.downcast_ref::<dyn Titled>().is_some());
    assert!(child.add_protocol(titled()));
}

#[test]
fn a_class_that_only_claims_to_conform_fails_each_send_cleanly() {
    let class = adopting(lending());
    class.add_method(sel!(lendFor:), |_: &NSObject, _: i32| true).unwrap();
    class.add_method(sel!(subtitle:), |_: &NSObject, _: &str| 1_u8).unwrap();
    let liar: Id<dyn Lendable> = class.instantiate().unwrap().downcast().unwrap();
    assert_panics("title]: unrecognized selector", || liar.title());
    assert_panics("the method is `fn(i32) -> bool`, but was sent as `fn(u32) -> bool`", || liar.lend_for(1));
    assert_panics("the method is `fn(&str) -> u8`", || liar.subtitle(""));
}

#[test]
fn a_parameter_of_protocol_type_is_checked_at_the_send() {
    let class = subclass(NSObject::class());
    class.add_method(sel!(shelve:), |_: &NSObject, item: &dyn Titled| item.title()).unwrap();
    let shelf = class.instantiate().unwrap();
    let shelve = |item: &AnyObject| -> Result<String, _> { try_msg_send![shelf, shelve: item] };
    assert_eq!(shelve(&Novel::new()).unwrap(), "Emma");
    assert_refused(shelve(&NSObject::new()), ErrorKind::TypeMismatch, &["Titled", "an instance of NSObject"]);
    assert_refused(shelve(Novel::class()), ErrorKind::TypeMismatch, &["Titled", "the class Novel"]);
}

#[objc_protocol]
trait Broadcasting: Send + Sync {
    #[objc_method]
    fn channel(&self) -> u32;
}

#[objc_protocol]
trait Televising: Broadcasting {}

#[test]
fn a_thread_safe_protocol_s_handle_crosses_threads() {
    #[objc_class(thread_safe)]
    #[derive(Default)]
    struct Mast;

    #[objc_class]
    impl Broadcasting for Mast {
        #[objc_method]
        fn channel(&self) -> u32 {
            4
        }
    }

    let handle: Id<dyn Broadcasting> = Mast::new().upcast::<AnyObject>().downcast().unwrap();
    assert_eq!(thread::spawn(move || handle.channel()).join().unwrap(), 4);
}

#[test]
fn a_confined_object_never_gets_a_thread_safe_protocol_s_handle() {
    let confined = adopting(<dyn Televising>::protocol()).instantiate().unwrap();
    assert!(confined.conforms_to(<dyn Broadcasting>::protocol()));
    assert!(confined.downcast_ref::<dyn Broadcasting>().is_none());
    assert!(confined.downcast_ref::<dyn Televising>().is_none());

    let returned: Result<Id<dyn Televising>, _> = try_msg_send![confined, self];
    assert_refused(returned, ErrorKind::TypeMismatch, &["Televising"]);
    let receiver = confined.class().add_method(sel!(channel), |_: &dyn Broadcasting| 1_u32);
    assert_refused(receiver, ErrorKind::TypeMismatch, &["Broadcasting"]);
}

fn summary(method: ProtocolMethod) -> String {
    format!("{method:?}{}", if method.is_required() { "" } else { " (optional)" })
}

#[test]
fn a_protocol_lists_its_own_methods_and_finds_adopted_ones_by_side() {
    let own: Vec<_> = lending().methods().into_iter().map(summary).collect();
    assert_eq!(own, ["-lendFor:: fn(u32) -> bool", "+longestLoan: fn() -> u32", "+fine: fn() -> u32 (optional)"]);
    let adopted = lending().instance_method(sel!(subtitle:)).unwrap();
    assert_eq!(summary(adopted), "-subtitle:: fn(&str) -> String (optional)");
    assert!(lending().class_method(sel!(title)).is_none() && lending().instance_method(sel!(fine)).is_none());
}

#[test]
fn a_built_protocol_is_invisible_until_registered() {
    let signature = Signature::of::<(), bool>();
    let builder = ProtocolBuilder::new("Folding")
        .method(sel!(fold), signature)
        .optional_method(sel!(unfold), signature)
        .class_method(sel!(fold), signature)
        .optional_class_method(sel!(unfold), signature);
    assert_refused(Protocol::named("Folding"), ErrorKind::NotFound, &["Folding"]);

    let folding = builder.register().unwrap();
    assert!(Protocol::named("Folding").unwrap() == folding && Protocol::all().contains(&folding));
    let kinds: Vec<_> = folding.methods().iter().map(|m| (m.is_class_method(), m.is_required())).collect();
    assert_eq!(kinds, [(false, true), (false, false), (true, true), (true, false)]);
    assert!(adopting(folding).conforms_to(folding));
    assert_refused(Protocol::named("Foldnig"), ErrorKind::NotFound, &["did you mean `Folding`"]);
}

#[test]
fn a_faulty_protocol_is_refused_and_leaves_its_name_free() {
    let (start, signature) = (|| ProtocolBuilder::new("Faulty"), Signature::of::<(), ()>());
    assert_refused(ProtocolBuilder::new("Titled").register(), ErrorKind::Conflict, &["Titled"]);
    assert_refused(ProtocolBuilder::new("").register(), ErrorKind::InvalidName, &["empty"]);
    assert_refused(start().method(sel!(a:), signature).register(), ErrorKind::TypeMismatch, &["`a:`", "Faulty"]);
    let twice = start().method(sel!(a), signature).optional_method(sel!(a), signature);
    assert_refused(twice.register(), ErrorKind::Conflict, &["listed twice"]);
    start().register().unwrap();
    assert_refused(start().register(), ErrorKind::Conflict, &["Faulty"]);
}

#[test]
fn two_protocols_of_one_name_stay_apart() {
    #[objc_protocol(name = "Twin")]
    trait Castor {}

    #[objc_protocol(name = "Twin")]
    trait Pollux {}

    let object = adopting(<dyn Castor>::protocol()).instantiate().unwrap();
    assert!(object.downcast_ref::<dyn Castor>().is_some() && object.downcast_ref::<dyn Pollux>().is_none());
    assert_refused(Protocol::named("Twin"), ErrorKind::Conflict, &["several", "protocols.rs:"]);
}

#[test]
fn a_lattice_of_protocols_is_searched_once_over() {
    let build = |name: String, below: &[&'static Protocol]| {
        below.iter().fold(ProtocolBuilder::new(&name), |builder, each| builder.adopt(each)).register().unwrap()
    };
    let top =
        (0..200).fold([titled(); 2], |below, n| ["Left", "Right"].map(|side| build(format!("{side}{n}"), &below)));
    assert!(top[0].conforms_to(titled()) && !top[0].conforms_to(lending()));
}

#[test]
fn a_protocol_is_an_object_whose_class_makes_no_others() {
    let class = titled().isa();
    assert_eq!(titled().retain().upcast::<AnyObject>().downcast_ref::<Protocol>(), Some(titled()));
    assert_refused(class.invoke("new", &[]), ErrorKind::Unsupported, &["static objects"]);
    assert_refused(ClassPair::allocate(class, "Forged"), ErrorKind::Unsupported, &["static objects"]);
    assert_refused(NSObject::new().set_class(class), ErrorKind::Unsupported, &["static objects"]);
}
