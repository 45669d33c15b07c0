//! Models that lean on several features at once.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Mutex;

use objc_core::prelude::*;
use objc_core::{Archive, Encode, ErrorKind, MembersChange, Value};

use crate::support::assert_fails;

#[objc_class]
#[derive(Default)]
struct Bill {
    #[objc_property]
    guests: RefCell<Vec<Id<Guest>>>,
}

#[objc_class]
#[derive(Default)]
struct Guest {
    #[objc_property]
    bill: RefCell<Weak<Bill>>,
    #[objc_property(validate = Self::check_tip)]
    tip: Cell<i64>,
    #[objc_property]
    is_broke: Cell<bool>,
}

#[objc_class]
impl Guest {
    #[objc_property(depends_on = ["bill.guests"])]
    fn share(&self) -> f64 {
        self.bill().map_or(0.0, |bill| 120.0 / bill.guests().len().max(1) as f64)
    }

    fn check_tip(&self, tip: i64) -> Result<i64, String> {
        if self.is_broke() { Err("no money".into()) } else { Ok(tip) }
    }
}

fn heard<T: objc_core::Return + Clone>(object: &AnyObject, path: &str) -> Rc<RefCell<Vec<T>>> {
    let values = Rc::<RefCell<Vec<T>>>::default();
    let log = values.clone();
    object.observe(path, move |change: &Change<T>| log.borrow_mut().push(change.new.clone())).unwrap().keep();
    values
}

fn guests(count: usize) -> Vec<Id<Guest>> {
    (0..count).map(|_| Guest::new()).collect()
}

#[test]
fn a_total_is_added_up_again_if_the_members_depend_on_their_list() {
    let bill = Bill::new();
    let totals = heard::<f64>(&bill, "guests.@sum.share");
    for guest in guests(3) {
        guest.set_bill(Some(bill.clone()));
        bill.mutable_array_for_key(Bill::GUESTS).unwrap().push(guest).unwrap();
    }
    assert_eq!(*totals.borrow(), [120.0; 3]);
}

#[test]
fn a_set_through_a_list_is_one_change_or_none() {
    let bill = Bill::new();
    bill.set_guests(guests(3));
    let (totals, own) = (heard::<i64>(&bill, "guests.@sum.tip"), heard::<i64>(&bill.guests()[1], "tip"));
    bill.set_value_for_key("guests.tip", 2).unwrap();
    bill.guests()[2].set_is_broke(true);
    assert_fails(bill.set_value_for_key("guests.tip", 5), ErrorKind::InvalidValue, "member 2: no money");
    assert_eq!((totals.take(), own.take(), bill.guests()[0].tip()), (vec![6], vec![2], 2));
}

#[test]
fn a_stale_change_is_not_applied() {
    let (bill, [ada, bob]) = (Bill::new(), [Guest::new(), Guest::new()]);
    bill.set_guests(vec![ada, bob.clone()]);
    let undo = MembersChange::Inserted { index: 0, members: vec![bob] }.inverse();
    assert_fails(bill.mutable_array_for_key(Bill::GUESTS).unwrap().apply(undo), ErrorKind::Conflict, "member at 0");
    assert_eq!(bill.guests().len(), 2);
}

#[test]
fn racing_appends_under_a_validator_are_all_kept() {
    #[objc_class(thread_safe)]
    #[derive(Default)]
    struct Ledger {
        #[objc_property(validate = Self::check)]
        sums: Mutex<Vec<i32>>,
    }

    impl Ledger {
        fn check(&self, sums: Vec<i32>) -> Result<Vec<i32>, String> {
            std::thread::yield_now();
            Ok(sums)
        }
    }

    let ledger = Ledger::new();
    let append = || (0..100).for_each(|sum| ledger.mutable_array_for_key(Ledger::SUMS).unwrap().push(sum).unwrap());
    std::thread::scope(|scope| [scope.spawn(append), scope.spawn(append)].map(drop));
    assert_eq!(ledger.sums().len(), 200);
}

#[test]
fn bindings_between_every_pair_set_each_object_once() {
    let all = guests(8);
    for (index, guest) in all.iter().enumerate() {
        all[..index].iter().for_each(|other| guest.bind("tip", other, "tip").both_ways().start().unwrap().keep());
    }
    let tips = heard::<i64>(&all[3], "tip");
    all[0].set_tip(5);
    assert!(all.iter().all(|guest| guest.tip() == 5) && tips.borrow().len() <= 2, "{tips:?}");
}

#[test]
fn a_long_chain_of_bindings_takes_no_deep_stack_and_a_long_ring_ends() {
    let all = guests(3000);
    all.windows(2).for_each(|pair| pair[1].bind("tip", &pair[0], "tip").both_ways().start().unwrap().keep());
    all[0].set_tip(5);
    assert!(all.iter().all(|guest| guest.tip() == 5));

    let ring = guests(100);
    for (index, guest) in ring.iter().enumerate() {
        ring[(index + 1) % 100].bind("tip", guest, "tip").map(|tip: i64| tip + 1).start().unwrap().keep();
    }
    ring[0].set_tip(1_000_000);
    assert!(ring[99].tip() > 1_000_000);
}

#[derive(Encode, Clone, Default, Debug)]
struct Link {
    to: Weak<Page>,
}

#[derive(Encode, Clone, Default, Debug, PartialEq)]
struct Chain(Option<Box<Chain>>);

#[objc_class]
#[derive(Default)]
struct Page {
    #[objc_property(get_with = |page: &Page| page.link.borrow().clone())]
    link: RefCell<Link>,
    #[objc_property]
    chain: RefCell<Chain>,
    #[objc_property]
    bytes: RefCell<Box<[u8]>>,
    #[objc_property]
    rows: RefCell<Vec<Vec<u8>>>,
}

#[objc_class]
impl Page {
    #[objc_method]
    fn bump(&self, count: &Cell<i32>) {
        count.set(count.get() + 1);
    }
}

#[test]
fn a_weak_link_behind_a_getter_and_a_boxed_slice_are_restored() {
    let page = Page::new();
    page.set_link(Link { to: Id::downgrade(&page) });
    page.set_bytes([1, 2].into());
    let copy: Id<Page> = Archive::of(&page).unwrap().restore(&[Page::class()]).unwrap();
    assert_eq!((copy.link().to.upgrade(), &*copy.bytes()), (Some(copy.clone()), &[1, 2][..]));
}

#[test]
fn a_load_names_the_member_that_does_not_fit() {
    let json = r#"{"version": 1, "objects": [{"class": "Page", "properties": {"rows": [[1], [2, "x"]]}}]}"#;
    let loaded = serde_json::from_str::<Archive>(json).unwrap().restore::<Page>(&[Page::class()]);
    assert_fails(loaded, ErrorKind::TypeMismatch, "member 1: member 1: expected `u8`, found a string");
}

#[test]
fn a_type_that_contains_itself_takes_no_deep_stack() {
    for data in [Value::from(1), Value::from("a"), Value::List(Vec::new())] {
        assert_fails(data.into_rust::<Chain>(), ErrorKind::TypeMismatch, "Chain");
    }
    let chain = (0..1000).fold(Chain(None), |rest, _| Chain(Some(Box::new(rest))));
    assert_eq!(Value::new(chain.clone()).into_rust::<Chain>().unwrap(), chain);
    let page = Page::new();
    page.set_chain(chain);
    assert_fails(Archive::of(&page), ErrorKind::Unsupported, "at most 96 deep");
}

#[test]
fn nothing_is_lost_on_the_way_through_a_value() {
    let mut spent = 1..=1;
    spent.next();
    assert_eq!(Value::new(spent).into_rust::<std::ops::RangeInclusive<i32>>().unwrap().count(), 0);
    let hook = Page::class().hook_untyped(sel!(bump:), |_, original, arguments| original(arguments));
    assert_fails(hook, ErrorKind::Unsupported, "argument 0");
}

#[test]
fn a_pointer_behind_an_alias_keeps_its_struct_whole() {
    type Bytes = *const u8;
    #[derive(Encode)]
    struct Buffer(Bytes, usize);
    assert!(matches!(Value::new(Buffer(std::ptr::null(), 0)), Value::Other(_)));
}
