//! Class pairs, and the isa and superclass links between them.

use objc_core::ErrorKind::{Conflict, UnrecognizedSelector};
use objc_core::prelude::*;

use crate::support::{refused, subclass};

#[objc_class]
#[derive(Default)]
struct Vehicle;

#[objc_class]
impl Vehicle {
    #[objc_method]
    fn wheels(&self) -> u8 {
        4
    }

    #[objc_method(wheels)]
    fn usual_wheels() -> u8 {
        40
    }

    #[objc_method]
    fn honk(&self) {}

    #[objc_method]
    fn catalogue() {}
}

#[objc_class(superclass = Vehicle)]
#[derive(Default)]
struct Van;

#[objc_class(root)]
#[derive(Default)]
struct Bedrock;

#[objc_class]
impl Bedrock {
    #[objc_method]
    fn is_class(&self) -> bool {
        self.isa().is_metaclass()
    }
}

#[objc_class(superclass = Bedrock)]
struct Pebble {
    grams: u32,
}

#[test]
fn every_metaclass_is_an_instance_of_its_root_metaclass() {
    let made = subclass(Van::class(), "GraphMinivan");
    for class in [NSObject::class(), Vehicle::class(), Van::class(), made] {
        assert!(!class.is_metaclass() && class.isa().is_metaclass());
        assert_eq!(class.isa().isa(), NSObject::class().isa());
        assert_eq!(class.isa().name(), class.name());
    }
    assert_eq!(Van::new().isa(), Van::class());
}

#[test]
fn metaclasses_inherit_in_parallel_and_end_at_the_root_class() {
    let (van, vehicle, root) = (Van::class(), Vehicle::class(), NSObject::class());
    let chain = |start| std::iter::successors(Some(start), |class: &&Class| class.superclass()).collect::<Vec<_>>();
    assert_eq!(chain(van), [van, vehicle, root]);
    assert_eq!(chain(van.isa()), [van.isa(), vehicle.isa(), root.isa(), root]);
}

#[test]
fn instance_methods_live_in_the_class_and_class_methods_in_the_metaclass() {
    let names = |class: &Class| class.methods().iter().map(|method| method.selector().name()).collect::<Vec<_>>();
    assert_eq!(names(Vehicle::class()), ["honk", "wheels"]);
    assert_eq!(names(Vehicle::class().isa()), ["catalogue", "wheels"]);
    assert!(names(Van::class()).is_empty());

    let of_class: u8 = msg_send![Van::class(), wheels];
    assert_eq!((Van::new().wheels(), of_class), (4, 40));
    assert_eq!(Van::class().class_method(sel!(wheels)).unwrap().class(), Vehicle::class().isa());
    refused::<()>(try_msg_send![Van::new(), catalogue], UnrecognizedSelector, "-[Van catalogue]");
}

#[test]
fn a_class_answers_the_instance_methods_of_its_root_only() {
    let description: Id<NSString> = msg_send![Van::class(), description];
    assert_eq!(description.to_string(), "Van");
    refused::<()>(try_msg_send![Van::class(), honk], UnrecognizedSelector, "+[Van honk]");
}

#[test]
fn a_declared_root_has_a_loop_of_its_own() {
    let (root, pebble) = (Bedrock::class(), Id::new(PebbleIvars { base: BedrockIvars {}, grams: 3 }));
    assert_eq!((root.superclass(), root.isa().superclass(), root.isa().isa()), (None, Some(root), root.isa()));
    assert_eq!(Pebble::class().isa().isa(), root.isa());
    assert!(!pebble.is_kind_of(NSObject::class()));

    let of_class: bool = msg_send![Pebble::class(), isClass];
    assert_eq!((pebble.is_class(), of_class, pebble.grams), (false, true, 3));
    refused::<Id<AnyObject>>(try_msg_send![root, new], UnrecognizedSelector, "+[Bedrock new]");
}

#[test]
fn a_class_is_a_kind_of_its_metaclass_and_its_root_but_not_of_itself() {
    let (van, root) = (Van::class(), NSObject::class());
    assert!(van.is_kind_of(van.isa()) && van.is_kind_of(Vehicle::class().isa()) && van.is_kind_of(root));
    assert!(!van.is_kind_of(van) && root.is_kind_of(root));
    assert!(van.is_subclass_of(van) && van.is_subclass_of(root) && !root.is_subclass_of(van));
    assert_eq!(AnyObject::class(van), van);
}

#[test]
fn a_declared_class_is_found_by_name_before_its_first_use() {
    #[objc_class(name = "NeverMentioned")]
    struct Shy;

    let class = Class::named("NeverMentioned").unwrap();
    assert_eq!((class.name(), class.superclass()), ("NeverMentioned", Some(NSObject::class())));
    assert!(Class::named("Shy").is_err());
}

#[test]
fn two_classes_of_one_name_work_through_their_types_only() {
    macro_rules! namesake {
        ($type:ident, $answer:literal) => {
            #[objc_class(name = "Namesake")]
            #[derive(Default)]
            struct $type;

            #[objc_class]
            impl $type {
                #[objc_method]
                fn answer(&self) -> u8 {
                    $answer
                }
            }
        };
    }
    let first_line = line!() + 1;
    namesake!(First, 1);
    namesake!(Second, 2);

    assert_eq!((First::new().answer(), Second::new().answer()), (1, 2));
    assert!(First::new().downcast::<Second>().is_err());
    for line in [first_line, first_line + 1] {
        refused(Class::named("Namesake"), Conflict, &format!("one declared at {}:{line}:", file!()));
    }
}
