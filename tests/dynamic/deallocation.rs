use std::cell::{Cell, RefCell};
use std::thread;

use objc_core::prelude::*;
use objc_core::{AssociationKey, ErrorKind};

use crate::support::{Log, OnDrop, Token, assert_panics, assert_refused, pair, subclass};

static NOTE: AssociationKey<Token> = AssociationKey::new();
static LABEL: AssociationKey<&str> = AssociationKey::new();

#[objc_class]
struct Vessel {
    hull: Token,
}

#[objc_class]
impl Vessel {
    #[objc_method]
    fn kind(&self) -> String {
        "vessel".into()
    }

    #[objc_dealloc]
    fn scuttle(&self) {
        self.hull.log.note(format_args!("Vessel's dealloc sees {} {:?}", self.kind(), self.associated(&LABEL)));
    }
}

impl Drop for Vessel {
    fn drop(&mut self) {
        self.hull.log.note(format_args!("Vessel's drop sees {}", self.kind()));
    }
}

#[objc_class(superclass = Vessel)]
struct Yacht {
    mast: Token,
    _sail: Token,
}

#[objc_class]
impl Yacht {
    #[objc_method]
    fn kind(&self) -> String {
        format!("yacht with a {}", self.mast.name)
    }

    #[objc_dealloc]
    fn moor(&self) {
        self.hull.log.note("Yacht's dealloc");
    }
}

fn yacht_fields(log: &Log) -> YachtIvars {
    YachtIvars { base: VesselIvars { hull: log.token("hull") }, mast: log.token("mast"), _sail: log.token("sail") }
}

#[test]
fn deallocs_see_the_whole_object_then_fields_go_by_level_then_associations() {
    let log = Log::default();
    let mut racer = pair(Yacht::class());
    let trophy = racer.add_ivar::<Cell<Option<Token>>>("trophy").unwrap();
    racer.on_dealloc(|this: &Yacht| this.hull.log.note("the closure")).unwrap();

    let yacht = racer.register().unwrap().instantiate_with(yacht_fields(&log)).unwrap();
    trophy.get(&yacht).unwrap().set(Some(log.token("trophy")));
    yacht.set_associated(&NOTE, log.token("association")).unwrap();
    yacht.set_associated(&LABEL, "Dawn").unwrap();
    drop(yacht);
    let expected = [
        "the closure",
        "Yacht's dealloc",
        r#"Vessel's dealloc sees yacht with a mast Some("Dawn")"#,
        "trophy",
        "mast",
        "sail",
        "Vessel's drop sees vessel",
        "hull",
        "association",
    ];
    assert_eq!(log.take(), expected);
}

#[test]
fn a_hook_runs_during_dealloc_but_not_once_its_receiver_s_fields_are_gone() {
    let log = Log::default();
    let yacht = Id::new(yacht_fields(&log));
    let hook = |this: &Yacht, _: &dyn Fn() -> String| format!("hooked {}", this.mast.name);
    yacht.hook(sel!(kind), hook).unwrap().keep();
    drop(yacht);
    let seen: Vec<_> = log.take().into_iter().filter(|event| event.contains("sees")).collect();
    assert_eq!(seen, ["Vessel's dealloc sees hooked mast None", "Vessel's drop sees vessel"]);
}

#[test]
fn the_last_release_ends_the_object_at_once_on_its_own_thread() {
    #[objc_class(thread_safe)]
    struct Traveller {
        log: Log,
    }

    #[objc_class]
    impl Traveller {
        #[objc_dealloc]
        fn arrive(&self) {
            self.log.note(thread::current().name().unwrap());
        }
    }

    let log = Log::default();
    let (first, theirs) = (Id::new(TravellerIvars { log: log.clone() }), log.clone());
    let last = first.clone();
    drop(first);
    let release = move || {
        drop(last);
        theirs.note("released");
    };
    thread::Builder::new().name("elsewhere".into()).spawn(release).unwrap().join().unwrap();
    assert_eq!(log.take(), ["elsewhere", "released"]);
}

#[objc_class]
struct Ghost {
    last_act: Box<dyn Fn(&Ghost)>,
    _token: Token,
}

#[objc_class]
impl Ghost {
    #[objc_method]
    fn is_same(&self, other: &AnyObject) -> bool {
        self.as_ptr() == other.as_ptr()
    }

    #[objc_method]
    fn adopt(&self, _other: Id<AnyObject>) {}

    #[objc_dealloc]
    fn act(&self) {
        (self.last_act)(self);
    }
}

/// Runs `last_act` on a dying object, and checks that the object still ends once.
fn while_dying(last_act: impl Fn(&Ghost) + 'static) {
    let log = Log::default();
    let acted = log.clone();
    let last_act = Box::new(move |this: &Ghost| {
        last_act(this);
        acted.note("acted");
    });
    drop(Id::new(GhostIvars { last_act, _token: log.token("dropped") }));
    assert_eq!(log.take(), ["acted", "dropped"]);
}

#[test]
fn nothing_makes_a_handle_to_a_dying_object() {
    while_dying(|this| {
        let (any, cause): (&AnyObject, _) = (this, "Ghost that is being deallocated");
        assert_panics(cause, || this.retain());
        assert_panics(cause, || any.retain());
        assert_panics(cause, || -> Id<AnyObject> { msg_send![any, self] });
        assert_panics(cause, || -> () { msg_send![any, adopt: any] });
        assert_panics(cause, || any.invoke("init", &[]));
        assert_eq!(this.retain_count(), Some(0));
    });
}

#[test]
fn a_dying_object_can_be_messaged_lent_and_locked() {
    while_dying(|this| {
        let any: &AnyObject = this;
        let is_same: bool = msg_send![any, isSame: any];
        assert!(is_same && this.synchronized(|| any.to_string()).starts_with("<Ghost: 0x"));
    });
}

#[test]
fn a_dying_object_takes_no_new_class_or_hook() {
    while_dying(|this| {
        assert_refused(this.set_class(subclass(Ghost::class())), ErrorKind::Unsupported, &["being deallocated"]);
        let hook = |_: &Ghost, original: &dyn Fn() -> usize| original();
        assert_refused(this.hook(sel!(hash), hook), ErrorKind::Unsupported, &["being deallocated"]);
    });
}

#[test]
fn a_kept_invocation_does_not_keep_a_dying_argument() {
    #[objc_class(superclass = NSProxy)]
    #[derive(Default)]
    struct Hoarder {
        kept: RefCell<Option<Id<NSInvocation>>>,
    }

    #[objc_class]
    impl Hoarder {
        #[objc_method]
        fn forward_invocation(&self, invocation: &NSInvocation) {
            assert_refused(invocation.argument(0), ErrorKind::NoValue, &["cannot be copied"]);
            self.kept.replace(Some(invocation.retain()));
        }
    }

    let hoarder = Hoarder::new();
    let lent_to = hoarder.clone();
    while_dying(move |this| msg_send![lent_to, isSame: this]);
    let kept = hoarder.kept.take().unwrap();
    assert_refused(kept.argument(0), ErrorKind::NoValue, &["argument 0"]);
    assert_refused(kept.invoke(&NSObject::new()), ErrorKind::NoValue, &["argument 0 is gone"]);
}

#[test]
fn a_value_associated_during_dealloc_is_dropped_with_the_object() {
    static LATE: AssociationKey<OnDrop<Box<dyn FnMut()>>> = AssociationKey::new();
    let log = Log::default();
    let late = log.clone();
    while_dying(move |this| {
        let (log, weak) = (late.clone(), Weak::from(this));
        this.set_associated(&LATE, OnDrop(Box::new(move || log.note(weak.upgrade().is_some())))).unwrap();
    });
    assert_eq!(log.take(), ["false"]);
}

#[test]
fn the_messages_that_manage_a_life_are_refused_on_every_route() {
    let (class, object) = (subclass(NSObject::class()), NSObject::new());
    for name in ["retain", "release", "autorelease", "dealloc", ".cxx_destruct"] {
        let selector = Sel::register(name);
        let check = |result: Result<(), SendError>| assert_refused(result, ErrorKind::UnsafeMethod, &[name]);
        check(object.send(selector, ()));
        check(object.invoke(name, &[]).map(drop));
        check(object.invoke("performSelector:", &[selector.into()]).map(drop));
        check(
            NSInvocation::with_arguments(selector, objc_core::Signature::of::<(), ()>(), &[]).unwrap().invoke(&object),
        );
        check(class.add_method(selector, |_: &NSObject| ()));
        check(class.replace_method(selector, |_: &NSObject| ()).map(drop));
        check(class.exchange_methods(sel!(hash), selector));
        check(class.hook(selector, |_: &NSObject, _: &dyn Fn()| ()).map(drop));
        check(object.hook(selector, |_: &NSObject, _: &dyn Fn()| ()).map(drop));
    }
    assert_eq!(object.retain_count(), Some(1));
}
