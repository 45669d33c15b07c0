//! `NSObject`'s usual methods, and making objects through them.

use std::cell::Cell;
use std::ffi::c_void;

use objc_core::ErrorKind::{UnrecognizedSelector, Unsupported};
use objc_core::prelude::*;

use crate::support::{Noisy, events, log, refused, subclass};

#[objc_class]
#[derive(Default)]
struct Ticket {
    seat: Cell<u32>,
}

#[objc_class]
impl Ticket {
    #[objc_method]
    fn alloc_with_zone(#[objc_receiver] class: &'static Class, zone: *mut c_void) -> Option<Id<AnyObject>> {
        log(format!("alloc {class}"));
        msg_send![super(class), allocWithZone: zone]
    }

    #[objc_method]
    fn init(&self) -> Id<Self> {
        log("init");
        self.seat.set(1);
        msg_send![super(self), init]
    }

    #[objc_method]
    fn init_with_seat(&self, seat: u32) -> Option<Id<Self>> {
        self.seat.set(seat);
        (seat != 13).then(|| self.retain())
    }

    #[objc_method]
    fn copy_with_zone(&self, _zone: *mut c_void) -> Id<Ticket> {
        Id::new(TicketIvars { seat: self.seat.clone() })
    }

    #[objc_method]
    fn mutable_copy_with_zone(&self, _zone: *mut c_void) -> Id<Ticket> {
        Id::new(TicketIvars { seat: Cell::new(self.seat.get() + 100) })
    }
}

#[objc_class(superclass = Ticket)]
#[derive(Default)]
struct SeasonTicket {
    noisy: Noisy,
}

/// It claims to be a ticket.
#[objc_class]
#[derive(Default)]
struct Forgery;

#[objc_class]
impl Forgery {
    #[objc_method(class)]
    fn claimed_class(&self) -> &'static Class {
        Ticket::class()
    }
}

#[test]
fn new_is_alloc_then_init() {
    let ticket = SeasonTicket::new();
    assert_eq!(events(), ["alloc SeasonTicket", "init"]);
    assert_eq!((ticket.seat.get(), ticket.retain_count()), (1, Some(1)));

    assert_eq!(Ticket::alloc().seat.get(), 0);
    assert_eq!(Id::new(TicketIvars::default()).seat.get(), 0);
    assert_eq!(events(), ["alloc Ticket"]);
}

#[test]
fn an_inherited_init_returns_the_receiver_s_own_type_or_nothing() {
    let ticket: Id<SeasonTicket> = msg_send![SeasonTicket::alloc(), initWithSeat: 12].unwrap();
    assert_eq!((ticket.seat.get(), ticket.noisy.0, ticket.retain_count()), (12, "default", Some(1)));

    events();
    assert!(msg_send![SeasonTicket::alloc(), initWithSeat: 13].is_none());
    assert_eq!(events(), ["alloc SeasonTicket", "default"]);
}

#[test]
fn new_notices_an_init_that_is_added_later() {
    #[objc_class]
    #[derive(Default)]
    struct Late;

    Late::new();
    let init = |this: &Late| {
        log("late init");
        this.retain()
    };
    Late::class().add_method(sel!(init), init).unwrap();
    Late::new();
    assert_eq!(events(), ["late init"]);
}

#[test]
fn a_class_without_default_fields_says_how_to_make_one() {
    #[objc_class]
    struct Strict {
        _name: String,
    }

    for selector in [sel!(new), sel!(alloc)] {
        refused(
            Strict::class().send::<_, Id<Strict>>(selector, ()),
            Unsupported,
            "put `#[derive(Default)]` on the struct",
        );
    }
    // The failure is not left behind for the next nil.
    assert_eq!(NSObject::new().forwarding_target_for_selector(sel!(any)), None);
    let nothing: Option<Id<AnyObject>> = msg_send![Strict::class(), forwardingTargetForSelector: sel!(any)];
    assert_eq!(nothing, None);
}

#[test]
fn copy_and_mutable_copy_go_through_their_zone_methods() {
    let ticket: Id<AnyObject> = Ticket::new().upcast();
    let (copy, mutable): (Id<Ticket>, Id<Ticket>) = (msg_send![ticket, copy], msg_send![ticket, mutableCopy]);
    assert_eq!((copy.seat.get(), mutable.seat.get(), Id::ptr_eq(&copy, &ticket)), (1, 101, false));
    refused::<Id<AnyObject>>(try_msg_send![NSObject::new(), copy], UnrecognizedSelector, "-[NSObject copyWithZone:]");
}

#[test]
fn by_default_equality_is_identity_and_the_hash_is_the_address() {
    let (object, other) = (NSObject::new(), NSObject::new());
    assert!(object.is_equal(&object) && !object.is_equal(&other));
    assert_eq!(object.hash_value(), object.as_ptr().addr());
    assert_eq!(object.debug_description().to_string(), format!("<NSObject: {object:p}>"));

    let itself: Id<NSObject> = msg_send![object, self];
    let count: usize = msg_send![object, retainCount];
    assert_eq!((Id::ptr_eq(&itself, &object), count, object.is_proxy()), (true, 2, false));
}

#[test]
fn a_class_object_is_immortal_and_its_own_copy() {
    let class = subclass(NSObject::class(), "Immortal");
    drop(class.retain());
    let (copy, itself, count): (&Class, &Class, usize) =
        (msg_send![class, copy], msg_send![class, class], msg_send![class, retainCount]);
    assert_eq!((copy, itself, count, class.retain_count()), (class, class, usize::MAX, None));
}

#[test]
fn questions_to_an_instance_start_from_the_class_that_it_claims() {
    let forgery = Forgery::new();
    assert!(forgery.is_kind_of_class(Ticket::class()) && forgery.is_member_of_class(Ticket::class()));
    assert!(!forgery.is_kind_of_class(Forgery::class()) && !forgery.is_member_of_class(NSObject::class()));
    assert!(forgery.responds_to_selector(sel!(initWithSeat:)));

    let superclass: Option<&Class> = msg_send![SeasonTicket::new(), superclass];
    let of_root: Option<&Class> = msg_send![NSObject::new(), superclass];
    assert_eq!((superclass, of_root), (Some(Ticket::class()), None));
}

#[test]
fn checks_read_the_real_isa() {
    let forgery = Forgery::new();
    assert_eq!(forgery.class(), Forgery::class());
    assert!(!forgery.is_kind_of(Ticket::class()) && !forgery.responds_to(sel!(initWithSeat:)));
    assert!(forgery.downcast::<Ticket>().is_err());
}

#[test]
fn questions_to_a_class_start_from_its_metaclass() {
    let (season, ticket, root) = (SeasonTicket::class(), Ticket::class(), NSObject::class());
    let ask = |selector| -> [bool; 4] {
        [season, season.isa(), ticket, root].map(|class| season.send(selector, (class,)).unwrap())
    };
    assert_eq!(ask(sel!(isKindOfClass:)), [false, true, false, true]);
    assert_eq!(ask(sel!(isMemberOfClass:)), [false, true, false, false]);
    assert_eq!(ask(sel!(isSubclassOfClass:)), [true, false, true, true]);

    let answers = |question| [sel!(new), sel!(initWithSeat:)].map(|name| season.send(question, (name,)).unwrap());
    let [of_class, of_instances]: [[bool; 2]; 2] =
        [sel!(respondsToSelector:), sel!(instancesRespondToSelector:)].map(answers);
    assert_eq!((of_class, of_instances), ([true, false], [false, true]));
}

#[test]
fn perform_selector_passes_and_returns_objects() {
    let (text, more) = (NSString::from_str("fore"), NSString::from_str("most"));
    let joined: Id<NSString> = msg_send![text, performSelector: sel!(stringByAppendingString:), withObject: &more];
    let described: Id<NSString> = msg_send![joined, performSelector: sel!(description)];
    assert_eq!(described.to_string(), "foremost");
}
