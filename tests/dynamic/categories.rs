use objc_core::ErrorKind;
use objc_core::prelude::*;

use crate::support::{assert_panics, assert_refused, instance, subclass};

#[objc_class]
#[derive(Default)]
struct Furniture;

#[objc_class]
impl Furniture {
    #[objc_method]
    fn finish(&self) -> String {
        "bare".into()
    }
}

// One category comes before its class and one after, since the order must not matter.
#[objc_category(Varnish)]
impl Chair {
    #[objc_method]
    fn finish(&self) -> String {
        let inherited: String = msg_send![super(self), finish];
        format!("varnished {inherited}")
    }

    #[objc_method]
    fn coats() -> u32 {
        2
    }

    #[objc_method(colour)]
    fn varnish_colour(&self) -> String {
        "amber".into()
    }
}

#[objc_class(superclass = Furniture)]
#[derive(Default)]
struct Chair {
    cushions: u32,
}

#[objc_class]
impl Chair {
    #[objc_method(finish)]
    fn own_finish(&self) -> String {
        "sanded".into()
    }

    #[objc_method]
    fn legs(&self) -> u32 {
        4
    }
}

#[objc_category(Upholstery)]
impl Chair {
    #[objc_method]
    fn comfort(&self, bonus: u32) -> u32 {
        self.cushions + bonus
    }

    #[objc_method(colour)]
    fn fabric_colour(&self) -> String {
        "green".into()
    }
}

#[objc_class(superclass = Chair)]
#[derive(Default)]
struct Throne;

#[objc_class]
impl Throne {
    #[objc_method(finish)]
    fn gilded_finish(&self) -> String {
        "gilded".into()
    }
}

#[test]
fn a_category_adds_instance_and_class_methods_that_subclasses_inherit() {
    let throne = Id::new(ThroneIvars { base: ChairIvars { base: FurnitureIvars {}, cushions: 3 } });
    let any: &AnyObject = &throne;
    let (comfort, coats): (u32, u32) = (msg_send![any, comfort: 1_u32], msg_send![Throne::class(), coats]);
    assert_eq!((comfort, throne.comfort(1), coats, Chair::coats()), (4, 4, 2, 2));
    assert!(!Furniture::new().responds_to(sel!(comfort:)));
}

#[test]
fn a_category_hides_the_class_s_method_and_its_super_is_the_superclass() {
    let chair = Chair::new();
    assert_eq!([chair.own_finish(), Furniture::finish(&chair)], ["varnished bare"; 2]);
}

#[test]
fn a_subclass_overrides_a_category() {
    assert_eq!(Varnish::finish(&**Throne::new()), "gilded");
}

#[test]
fn a_clash_fails_that_selector_alone_and_names_both_sources() {
    let chair = Chair::new();
    let sources = ["Chair(Upholstery) at tests", "Chair(Varnish) at tests", "categories.rs:"];
    assert_refused(chair.invoke("colour", &[]), ErrorKind::Conflict, &sources);
    assert_panics("defined twice", || chair.fabric_colour());
    assert_panics("defined twice", || chair.varnish_colour());
    assert_eq!(chair.legs(), 4);
}

#[test]
fn a_selector_is_listed_once_however_many_blocks_define_it() {
    let names: Vec<_> = Chair::class().methods().iter().map(|method| method.selector().name()).collect();
    assert_eq!(names, ["colour", "comfort:", "finish", "legs"]);
}

#[test]
fn a_category_s_method_can_be_replaced_and_hooked() {
    let class = subclass(Chair::class());
    let chair: Id<Chair> = instance(class);
    class.replace_method(sel!(comfort:), |_: &Chair, bonus: u32| bonus * 10).unwrap();
    let _hook = chair.hook(sel!(comfort:), |_: &Chair, original: &dyn Fn(u32) -> u32, n: u32| original(n) + 1).unwrap();
    assert_eq!((chair.comfort(2), Chair::new().comfort(2)), (21, 2));
}

#[objc_category(Naming)]
impl NSObject {
    #[objc_method]
    fn name_of_isa(&self) -> String {
        format!("{:?}", self.isa())
    }
}

#[test]
fn a_category_on_the_root_reaches_classes_and_tagged_pointers() {
    let name = |object: &AnyObject| -> String { msg_send![object, nameOfIsa] };
    assert_eq!(name(Chair::class()), r#"Metaclass("Chair")"#);
    assert_eq!(name(&NSNumber::from_i64(1)), r#"Class("NSTaggedPointerNumber")"#);
}

#[test]
fn a_category_cannot_hide_a_method_with_other_types() {
    mod private {
        use objc_core::prelude::*;

        #[objc_class]
        #[derive(Default)]
        pub struct Scales;

        #[objc_class]
        impl Scales {
            #[objc_method]
            fn reading(&self) -> u64 {
                1
            }
        }
    }

    #[objc_category(Metric)]
    impl private::Scales {
        #[objc_method]
        fn reading(&self) -> usize {
            2
        }
    }

    let sources = ["`fn() -> usize` in Scales(Metric)", "`fn() -> u64` in Scales at"];
    assert_refused(private::Scales::new().invoke("reading", &[]), ErrorKind::TypeMismatch, &sources);
}
