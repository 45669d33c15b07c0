//! What accessors do, for each kind of field and each option.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, AtomicI64};
use std::sync::{Mutex, RwLock};

use objc_core::ErrorKind;
use objc_core::prelude::*;

#[objc_class]
#[derive(Default)]
struct Note {
    #[objc_property]
    text: RefCell<String>,
    copies: Cell<u32>,
}

#[objc_class]
impl Note {
    #[objc_method]
    fn copy_with_zone(&self, _zone: *mut c_void) -> Id<Note> {
        self.copies.set(self.copies.get() + 1);
        Id::new(NoteIvars { text: self.text.clone(), copies: Cell::new(0) })
    }
}

#[derive(Encode, Clone, Copy, Debug, PartialEq)]
enum Side {
    Left,
    Right,
}

#[objc_class]
struct Desk {
    #[objc_property]
    serial: u32,
    #[objc_property]
    side: Cell<Side>,
    #[objc_property]
    label: Cell<String>,
}

#[objc_class]
#[derive(Default)]
struct Board {
    #[objc_property]
    pinned: Cell<Option<Id<Note>>>,
    #[objc_property(copy)]
    draft: RefCell<Option<Id<Note>>>,
    #[objc_property(copy)]
    title: RefCell<String>,
    #[objc_property]
    owner: RefCell<Weak<Note>>,
    #[objc_property]
    spare: Cell<Option<Weak<Self>>>,
    #[objc_property(readonly)]
    revision: Cell<u32>,
    #[objc_property(getter = isLit, setter = turn:,)]
    lit: Cell<bool>,
    #[objc_property(name = "URL")]
    url: RefCell<String>,
    #[objc_property]
    r#type: Cell<u8>,
    #[objc_property(set_with = Self::store_volume, get_with = |this| this.volume.get() * 10)]
    volume: Cell<u32>,
    #[cfg(any())]
    #[objc_property]
    absent: Cell<u8>,
    #[cfg_attr(all(), objc_property)]
    conditional: Cell<u8>,
    #[cfg_attr(any(), objc_property)]
    private: Cell<u8>,
}

#[objc_class]
impl Board {
    fn store_volume(&self, volume: u32) {
        self.volume.set(volume.min(11));
    }

    #[objc_property]
    fn heading(&self) -> String {
        self.title().to_uppercase()
    }

    #[objc_method]
    fn set_heading(&self, heading: String) {
        self.set_title(heading.to_lowercase());
    }
}

#[objc_class(thread_safe)]
#[derive(Default)]
struct Account {
    #[objc_property]
    balance: AtomicI64,
    #[objc_property]
    open: AtomicBool,
    #[objc_property]
    holder: Mutex<String>,
    #[objc_property]
    tags: RwLock<Vec<String>>,
}

#[test]
fn a_cell_holds_a_copy_type_or_one_with_a_default() {
    let desk = Id::new(DeskIvars { serial: 7, side: Side::Left.into(), label: Cell::default() });
    desk.set_side(Side::Right);
    desk.set_label("oak".into());
    assert_eq!((desk.side(), desk.label(), desk.label()), (Side::Right, "oak".into(), "oak".into()));
}

#[test]
fn plain_and_readonly_fields_have_no_setter() {
    let desk = Id::new(DeskIvars { serial: 7, side: Side::Left.into(), label: Cell::default() });
    assert_eq!((desk.serial(), desk.responds_to(sel!(setSerial:))), (7, false));
    let board = Board::new();
    board.revision.set(3);
    assert_eq!((board.revision(), board.responds_to(sel!(setRevision:))), (3, false));
}

#[test]
fn locks_and_atomics_are_set_from_another_thread() {
    let account = Account::new();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            account.set_balance(-5);
            account.set_open(true);
            account.set_holder("Ada".into());
            account.set_tags(vec!["new".into()]);
        });
    });
    assert_eq!((account.balance(), account.open(), &*account.holder()), (-5, true, "Ada"));
    assert_eq!(account.tags(), ["new"]);
}

#[test]
fn a_strong_setter_keeps_the_new_object_and_releases_the_old() {
    let (board, first, second) = (Board::new(), Note::new(), Note::new());
    board.set_pinned(Some(first.clone()));
    board.set_pinned(board.pinned());
    assert_eq!(first.retain_count(), Some(2));
    board.set_pinned(Some(second.clone()));
    assert_eq!((first.retain_count(), second.retain_count()), (Some(1), Some(2)));
}

#[test]
fn the_old_value_is_dropped_after_the_new_one_is_stored() {
    #[objc_class]
    #[derive(Default)]
    struct Perch {
        #[objc_property]
        bird: RefCell<Option<Id<Bird>>>,
        was_empty: Cell<Option<bool>>,
    }

    #[objc_class]
    struct Bird {
        perch: Id<Perch>,
    }

    impl Drop for Bird {
        fn drop(&mut self) {
            self.perch.was_empty.set(Some(self.perch.bird().is_none()));
        }
    }

    let perch = Perch::new();
    perch.set_bird(Some(Id::new(BirdIvars { perch: perch.clone() })));
    perch.set_bird(None);
    assert_eq!(perch.was_empty.get(), Some(true));
}

#[test]
fn a_copy_setter_always_copies() {
    let (board, note) = (Board::new(), Note::new());
    note.set_text("before".into());
    board.set_draft(Some(note.clone()));
    note.set_text("after".into());
    let kept = board.draft().unwrap();
    assert_eq!((&*kept.text(), note.copies.get()), ("before", 1));

    board.set_draft(Some(kept.clone()));
    assert!(!Id::ptr_eq(&kept, &board.draft().unwrap()));
}

#[test]
fn a_weak_property_reads_as_none_once_its_object_has_died() {
    let (board, note) = (Board::new(), Note::new());
    board.set_owner(Some(note.clone()));
    board.set_spare(Some(board.clone()));
    assert!(Id::ptr_eq(&board.owner().unwrap(), &note));
    assert!(Id::ptr_eq(&board.spare().unwrap(), &board));
    assert_eq!((note.retain_count(), board.retain_count()), (Some(1), Some(1)));
    drop(note);
    assert!(board.owner().is_none());
}

#[test]
fn options_choose_the_selectors_and_leave_the_rust_names() {
    let board = Board::new();
    msg_send![board, turn: true];
    msg_send![board, setURL: "a".to_string()];
    msg_send![board, setType: 4];
    assert_eq!((board.lit(), &*board.url(), board.r#type()), (true, "a", 4));
    assert!(msg_send![board, isLit] && !board.responds_to(sel!(lit)) && !board.responds_to(sel!(setLit:)));
    assert_eq!([Board::URL.as_str(), Board::TYPE.as_str()], ["URL", "type"]);
}

#[test]
fn hand_written_accessors_answer_the_selectors() {
    let board = Board::new();
    msg_send![board, setVolume: 99];
    assert_eq!(msg_send![board, volume], 110);
}

#[test]
fn a_computed_property_has_its_own_accessors() {
    let board = Board::new();
    msg_send![board, setHeading: "News".to_string()];
    assert_eq!((&*board.title(), &*board.heading()), ("news", "NEWS"));
}

#[test]
fn conditions_apply_to_the_accessors() {
    let board = Board::new();
    let answers = [sel!(absent), sel!(conditional), sel!(private)].map(|selector| board.responds_to(selector));
    assert_eq!((answers, board.private.get()), ([false, true, false], 0));
}

#[test]
fn a_subclass_overrides_an_accessor() {
    #[objc_class(superclass = Note)]
    #[derive(Default)]
    struct TrimmedNote;

    #[objc_class]
    impl TrimmedNote {
        #[objc_method]
        #[objc_override]
        fn set_text(&self, text: String) {
            msg_send![super(self), setText: text.trim().to_string()]
        }
    }

    let note: Id<Note> = TrimmedNote::new().upcast();
    note.set_text(" hi ".into());
    assert_eq!(note.text(), "hi");
}

#[test]
fn a_run_time_class_gets_an_ivar_and_accessors() {
    let mut pair = ClassPair::allocate(NSObject::class(), "SynthesizedShelf").unwrap();
    pair.add_property::<String>("label").unwrap();
    assert_eq!(pair.add_property::<Option<Id<Note>>>("note").unwrap().attributes(), r#"T@"Note",&,N,V_note"#);
    let class = pair.register().unwrap();
    let (shelf, note) = (class.instantiate().unwrap(), Note::new());

    let () = msg_send![shelf, setLabel: "top".to_string()];
    let () = msg_send![shelf, setNote: &*note];
    assert_eq!(*class.ivar::<RefCell<String>>("_label").unwrap().get(&shelf).unwrap().borrow(), "top");
    assert_eq!(note.retain_count(), Some(2));
    assert_eq!(shelf.send::<_, ()>(sel!(setNote:), (Board::new(),)).unwrap_err().kind(), ErrorKind::TypeMismatch);
    drop(shelf);
    assert_eq!(note.retain_count(), Some(1));
}

#[test]
fn a_refused_run_time_property_adds_nothing() {
    let mut pair = ClassPair::allocate(Board::class(), "RefusingBoard").unwrap();
    pair.add_method(sel!(setDepth:), |_: &Board, _: u32| {}).unwrap();
    let kinds =
        ["depth", "revision", "retain", "a.b", ""].map(|name| pair.add_property::<i8>(name).unwrap_err().kind());
    use ErrorKind::{Conflict, InvalidName, TypeMismatch, UnsafeMethod};
    assert_eq!(kinds, [Conflict, TypeMismatch, UnsafeMethod, InvalidName, InvalidName]);
    let class = pair.register().unwrap();
    assert_eq!((class.ivars().len(), class.properties().len(), class.methods().len()), (0, 0, 1));
}

#[test]
fn a_thread_safe_run_time_class_takes_shared_properties() {
    let mut pair = ClassPair::allocate(Account::class(), "SavingsAccount").unwrap();
    assert_eq!(pair.add_property::<f64>("rate").unwrap_err().kind(), ErrorKind::ThreadConfined);
    assert_eq!(pair.add_shared_property::<f64>("rate").unwrap().attributes(), "Td,V_rate");
    let account = pair.register().unwrap().instantiate().unwrap().downcast::<SharedObject>().unwrap();
    std::thread::scope(|scope| _ = scope.spawn(|| account.send::<_, ()>(sel!(setRate:), (0.5_f64,)).unwrap()));
    assert_eq!(account.send::<_, f64>(sel!(rate), ()).unwrap(), 0.5);
}

#[test]
fn a_cells_placeholder_that_panics_when_dropped_loses_and_leaks_nothing() {
    #[derive(objc_core::Encode, Clone, Default)]
    struct Touchy(Option<std::rc::Rc<()>>);

    impl Drop for Touchy {
        fn drop(&mut self) {
            assert!(self.0.is_some(), "a placeholder was dropped");
        }
    }

    #[objc_class]
    struct Holder {
        #[objc_property]
        held: Cell<Touchy>,
    }

    let count = std::rc::Rc::new(());
    let holder = Id::new(HolderIvars { held: Cell::new(Touchy(Some(count.clone()))) });
    assert_eq!(crate::support::panic_message(|| drop(holder.held())), "a placeholder was dropped");
    assert_eq!(std::rc::Rc::strong_count(&count), 2);
}
