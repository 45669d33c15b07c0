use std::cell::Cell;

use objc_core::prelude::*;
use objc_core::{AssociationKey, ErrorKind};

use crate::support::{Log, Token, assert_refused, pair, subclass};

#[objc_class]
#[derive(Default)]
struct Specimen {
    mass: Cell<f64>,
    label: String,
}

#[objc_class]
impl Specimen {
    #[objc_method]
    fn weigh(&self, tare: f32) -> f64 {
        self.mass.get() - f64::from(tare)
    }

    #[objc_method]
    fn label(&self) -> String {
        self.label.clone()
    }

    #[objc_method]
    fn census() -> u32 {
        0
    }
}

/// Nothing names these two, so listing them is their first use.
#[objc_class(superclass = Specimen)]
struct Mineral;

#[objc_class(superclass = Specimen)]
struct Fossil;

fn names(classes: Vec<&Class>) -> Vec<&str> {
    classes.into_iter().map(Class::name).collect()
}

#[test]
fn classes_are_listed_by_name_once_registered() {
    let unfinished = ClassPair::allocate(Specimen::class(), "Insect").unwrap();
    assert_eq!(names(Specimen::class().subclasses()), ["Fossil", "Mineral"]);
    assert!(!names(Class::all()).contains(&"Insect"));

    let insect = unfinished.register().unwrap();
    subclass(insect);
    assert_eq!(names(Specimen::class().subclasses()), ["Fossil", "Insect", "Mineral"]);
    assert_eq!(Specimen::class().isa().subclasses()[1], insect.isa());
    let all = Class::all();
    assert!(all.contains(&insect) && all.contains(&NSProxy::class()) && all.is_sorted_by_key(|class| class.name()));
    assert!(all.iter().chain(&NSObject::class().subclasses()).all(|class| !class.is_metaclass()));
}

#[test]
fn a_class_lists_its_own_methods_with_rust_types_and_encodings() {
    let list = |class: &Class| -> Vec<_> { class.methods().iter().map(|method| format!("{method:?}")).collect() };
    assert_eq!(list(Specimen::class()), ["-[Specimen label]: fn() -> String", "-[Specimen weigh:]: fn(f32) -> f64"]);
    assert_eq!(list(Specimen::class().isa()), ["+[Specimen census]: fn() -> u32"]);
    if cfg!(target_pointer_width = "64") {
        let encodings: Vec<_> = Specimen::class().methods().iter().map(|method| method.type_encoding()).collect();
        assert_eq!(encodings, ["?16@0:8", "d20@0:8f16"]);
    }
}

#[test]
fn a_class_lists_its_own_fields_or_ivars_where_they_really_are() {
    let describe = |class: &Class| -> Vec<_> {
        class
            .ivars()
            .iter()
            .map(|ivar| format!("{}: {} {}", ivar.name(), ivar.type_name(), ivar.type_encoding()))
            .collect()
    };
    assert_eq!(describe(Specimen::class()), ["mass: Cell<f64> d", "label: String ?"]);
    let specimen = Specimen::new();
    let label = &Specimen::class().ivars()[1];
    assert_eq!(specimen.as_ptr().addr() + label.offset(), (&raw const specimen.label).addr());
    assert_eq!(label.size(), size_of::<String>());

    let mut extended = pair(NSObject::class());
    let count = extended.add_ivar::<Cell<u16>>("count").unwrap();
    let extended = extended.register().unwrap();
    assert_eq!(describe(extended), ["count: Cell<u16> S"]);
    let object = extended.instantiate().unwrap();
    assert_eq!(object.as_ptr().addr() + extended.ivars()[0].offset(), count.get(&object).unwrap().as_ptr().addr());
    assert!([subclass(extended), extended.isa(), Specimen::class().isa()].iter().all(|class| class.ivars().is_empty()));
}

#[test]
fn disposing_frees_the_name_and_drops_associations_while_instances_live_on() {
    static TOKEN: AssociationKey<Token> = AssociationKey::new();
    let (log, parent) = (Log::default(), subclass(NSObject::class()));
    let make = |answer: u32| {
        let mut pair = ClassPair::allocate(parent, "Ephemeral").unwrap();
        pair.add_method(sel!(answer), move |_: &NSObject| answer).unwrap();
        pair.register().unwrap()
    };
    let old = make(1);
    let survivor = old.instantiate().unwrap();
    old.set_associated_shared(&TOKEN, log.token("association"));
    old.dispose().unwrap();

    assert_eq!(log.take(), ["association"]);
    assert_refused(Class::named("Ephemeral"), ErrorKind::NotFound, &["Ephemeral"]);
    assert!(parent.subclasses().is_empty() && !Class::all().contains(&old));
    assert_refused(old.invoke("new", &[]), ErrorKind::Unsupported, &["disposed"]);
    assert_refused(ClassPair::allocate(old, "Orphan"), ErrorKind::Unsupported, &["disposed"]);

    let new = make(2);
    assert_refused(old.dispose(), ErrorKind::Unsupported, &["disposed"]);
    assert_eq!(Class::named("Ephemeral").unwrap(), new);
    let answers: [u32; 2] = [msg_send![survivor, answer], msg_send![new.instantiate().unwrap(), answer]];
    assert_eq!(answers, [1, 2]);
}

#[test]
fn a_generated_class_is_not_listed_and_is_disposed_of_with_its_superclass() {
    let class = subclass(NSObject::class());
    let object = class.instantiate().unwrap();
    let hook = object.hook(sel!(hash), |_: &NSObject, _: &dyn Fn() -> usize| 1_usize).unwrap();
    let generated = object.isa();
    assert_eq!(Class::named(generated.name()).unwrap(), generated);
    assert!(!Class::all().contains(&generated) && class.subclasses().is_empty() && class.isa().subclasses().is_empty());
    class.dispose().unwrap();
    assert!(Class::named(generated.name()).is_err());
    assert_eq!(object.invoke("hash", &[]).unwrap(), 1.into());
    drop(hook);
    assert_eq!(object.isa(), class);
}

#[test]
fn declared_classes_metaclasses_and_parents_are_not_disposed_of() {
    let parent = subclass(NSObject::class());
    let child = subclass(parent);
    assert_refused(Specimen::class().dispose(), ErrorKind::Unsupported, &["Specimen", "declared"]);
    assert_refused(child.isa().dispose(), ErrorKind::Unsupported, &["metaclass"]);
    assert_refused(parent.dispose(), ErrorKind::Unsupported, &[&format!("{child} inherits")]);
    child.dispose().and_then(|()| parent.dispose()).unwrap();
}
