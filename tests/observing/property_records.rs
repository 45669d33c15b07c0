//! Attribute strings, and finding and changing the records that hold them.

use std::cell::{Cell, RefCell};
use std::sync::Mutex;
use std::sync::atomic::AtomicI32;

use objc_core::ErrorKind;
use objc_core::prelude::*;

#[objc_protocol]
trait Pet {}

#[objc_class(name = "HouseCat")]
struct Cat;

#[derive(Encode, Clone, Copy)]
#[repr(C)]
struct Pt {
    x: f64,
    y: f64,
}

#[objc_class]
struct Household {
    #[objc_property]
    a: AtomicI32,
    #[objc_property]
    b: RefCell<Id<Cat>>,
    #[objc_property(copy)]
    c: Mutex<Option<Id<AnyObject>>>,
    #[objc_property]
    d: RefCell<Weak<dyn Pet>>,
    #[objc_property(getter = isOn, setter = turn:)]
    on: Cell<bool>,
    #[objc_property]
    pt: Mutex<Pt>,
    #[objc_property]
    fixed: Id<Cat>,
    #[objc_property(readonly, copy)]
    fixed_copy: RefCell<Id<Cat>>,
    #[objc_property(readonly)]
    fixed_weak: RefCell<Weak<Cat>>,
    #[objc_property]
    kind: Cell<&'static Class>,
    #[objc_property]
    text: RefCell<String>,
}

#[objc_class]
impl Household {
    #[objc_property]
    fn size(&self) -> i32 {
        self.a()
    }

    #[objc_property]
    #[objc_method(isDark)]
    fn dark(&self) -> bool {
        !self.on()
    }

    #[objc_method(darken:)]
    fn set_dark(&self, dark: bool) {
        self.set_on(!dark);
    }

    #[objc_property]
    fn limit() -> u16 {
        9
    }
}

#[test]
fn attribute_strings_are_written_as_clang_writes_them() {
    let listed: Vec<_> = Household::class().properties().iter().map(|p| (p.name(), p.attributes())).collect();
    let expected = [
        ("a", "Ti,Va"),
        ("b", r#"T@"HouseCat",&,N,Vb"#),
        ("c", "T@,C,Vc"),
        ("d", r#"T@"<Pet>",W,N,Vd"#),
        ("dark", "TC,N,GisDark,Sdarken:"),
        ("fixed", r#"T@"HouseCat",R,Vfixed"#),
        ("fixedCopy", r#"T@"HouseCat",R,C,N,Vfixed_copy"#),
        ("fixedWeak", r#"T@"HouseCat",R,W,N,Vfixed_weak"#),
        ("kind", "T#,N,Vkind"),
        ("on", "TC,N,GisOn,Sturn:,Von"),
        ("pt", "T{Pt=dd},Vpt"),
        ("size", "Ti,R,N"),
        ("text", "T?,N,Vtext"),
    ];
    assert_eq!(listed, expected);
}

#[test]
fn a_record_answers_for_each_attribute() {
    let [b, c, d, on, size] = ["b", "c", "d", "on", "size"].map(|name| Household::class().property(name).unwrap());
    assert_eq!((on.getter(), on.setter()), (sel!(isOn), Some(sel!(turn:))));
    assert_eq!((b.getter(), b.setter(), size.setter()), (sel!(b), Some(sel!(setB:)), None));
    assert_eq!([b.attribute("N"), b.attribute("V"), b.attribute("R")], [Some(""), Some("b"), None]);
    assert_eq!(b.type_encoding(), r#"@"HouseCat""#);
    assert!(b.rust_type().unwrap().is::<Id<Cat>>() && d.rust_type().unwrap().is::<Option<Id<dyn Pet>>>());

    let flags = [b, c, d, size].map(|p| [p.is_strong(), p.is_copy(), p.is_weak(), p.is_readonly(), p.is_atomic()]);
    assert_eq!(
        flags.map(|flags| flags.map(u8::from)),
        [[1, 0, 0, 0, 0], [0, 1, 0, 0, 1], [0, 0, 1, 0, 0], [0, 0, 0, 1, 0]]
    );
}

#[test]
fn a_class_property_belongs_to_the_metaclass() {
    let class = Household::class();
    assert_eq!(class.isa().property("limit").unwrap().attributes(), "TS,R,N");
    assert!(class.property("limit").is_none() && class.isa().property("size").is_none());
    assert_eq!(Household::limit(), 9);
}

#[test]
fn finding_adding_and_replacing_look_in_superclasses() {
    let parent = ClassPair::allocate(NSObject::class(), "RecordParent").unwrap().register().unwrap();
    let child = ClassPair::allocate(parent, "RecordChild").unwrap().register().unwrap();
    parent.add_property_record("size", "Ti,N").unwrap();
    assert_eq!(child.property("size").unwrap().attributes(), "Ti,N");
    assert_eq!(child.add_property_record("size", "Td").unwrap_err().kind(), ErrorKind::Conflict);

    child.replace_property_record("size", "Td,R").unwrap();
    assert_eq!(parent.property("size").unwrap().attributes(), "Td,R");
    assert!(child.properties().is_empty() && parent.methods().is_empty() && parent.ivars().is_empty());

    child.replace_property_record("weight", "Tf").unwrap();
    assert_eq!((child.properties().len(), parent.properties().len()), (1, 1));
}

#[test]
fn added_attributes_keep_their_order_and_may_have_quoted_names() {
    let class = ClassPair::allocate(NSObject::class(), "RecordHolder").unwrap().register().unwrap();
    let attributes = r#"N,"unit,long"metres,,Td,é1"#;
    let property = class.add_property_record("length", attributes).unwrap();
    assert_eq!((property.attributes(), property.type_encoding()), (attributes, "d"));
    assert_eq!(["unit,long", "é", "u"].map(|name| property.attribute(name)), [Some("metres"), Some("1"), None]);
    assert!(property.rust_type().is_none());
}
