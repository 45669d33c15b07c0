use std::cell::Cell;
use std::rc::Rc;

use objc_core::prelude::*;
use shared::{Document, Tool};

use crate::build::{build, load};

const LETTER: &str = r#"
    #[objc_protocol] trait Signed { #[objc_method] fn signer(&self) -> String; }
    #[objc_class(superclass = Document)] #[derive(Default)]
    struct Letter { #[objc_property] stamps: Cell<u8>, guards: RefCell<Vec<objc_core::Guard>> }
    #[objc_class] impl Letter {
        #[objc_method] fn load() { NSObject::class().add_method(sel!(hasLetters), |_: &NSObject| true).unwrap(); }
        #[objc_method] fn title(&self) -> String { "letter".into() }
        #[objc_method] fn follow(&self, other: &Document) {
            let this = Weak::from(self);
            let observer = other.observe(Document::PAGES, move |change| this.upgrade().unwrap().set_pages(change.new));
            let hook = other.hook(sel!(title), |_: &Document, title: &dyn Fn() -> String| title() + " (followed)");
            self.guards.borrow_mut().extend([observer.unwrap(), hook.unwrap()]);
        }
    }
    #[objc_class] impl Tool for Letter { #[objc_method] fn purpose(&self) -> &str { "writing" } }
    #[objc_category(Counting)] impl Document { #[objc_method] fn sheets(&self) -> u32 { self.pages().div_ceil(2) } }"#;

#[test]
fn a_plug_in_and_its_host_subclass_hook_and_observe_each_other() {
    let plugin = load(build("letter", LETTER)).unwrap();
    let class = Class::named("Letter").unwrap();
    assert_eq!((plugin.classes(), plugin.categories()), (vec![class], vec![(Document::class(), "Counting")]));
    assert_eq!(plugin.protocols(), [Protocol::named("Signed").unwrap()]);
    drop(plugin);

    let (letter, plain): (Id<Document>, _) = (msg_send![class, new], Document::new());
    let () = msg_send![letter, follow: &plain];
    plain.set_pages(3);
    let (sheets, has_loaded): (u32, bool) = (msg_send![plain, sheets], msg_send![plain, hasLetters]);
    assert_eq!([letter.summary(), plain.summary()], ["letter, 3 pages", "untitled (followed), 3 pages"]);
    assert_eq!((sheets, has_loaded, letter.downcast_ref::<dyn Tool>().unwrap().purpose()), (2, true, "writing"));

    let mut pair = ClassPair::allocate(class, "Postcard").unwrap();
    pair.add_method(sel!(title), move |this: &Document| -> String { msg_send![super(this, class), title] }).unwrap();
    let (postcard, heard): (Id<Document>, _) = (msg_send![pair.register().unwrap(), new], Rc::new(Cell::new(0)));
    let _hook = class.hook(sel!(title), |_: &Document, title: &dyn Fn() -> String| title().to_uppercase()).unwrap();
    let note = heard.clone();
    let _observer = postcard.observe("stamps", move |change: &Change<u8>| note.set(change.new)).unwrap();
    postcard.set_value_for_key("stamps", 2).unwrap();
    assert_eq!((&*postcard.title(), heard.get()), ("LETTER", 2));
}

#[test]
fn a_plug_in_that_is_opened_and_closed_by_hand_stays() {
    let source = r#"#[objc_class(superclass = Document)] #[derive(Default)] struct Memo;
        #[objc_class] impl Memo { #[objc_method] fn title(&self) -> String { "memo".into() } }"#;
    // SAFETY: the library is sound.
    unsafe { libloading::Library::new(build("memo", source)) }.unwrap().close().unwrap();
    let memo: Id<Document> = msg_send![Class::named("Memo").unwrap(), new];
    assert_eq!(memo.title(), "memo");
}
