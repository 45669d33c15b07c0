//! Keys whose values depend on other keys.

use std::cell::{Cell, RefCell};

use objc_core::ErrorKind;
use objc_core::prelude::*;

use crate::support::{Person, is_substituted, on_a_small_stack, person, refusal, watch};

#[objc_class]
#[derive(Default)]
struct Plot {
    #[objc_property]
    width: Cell<u32>,
    #[objc_property]
    depth: Cell<u32>,
    #[objc_property]
    owner: RefCell<Option<Id<Person>>>,
    #[objc_property]
    neighbour: RefCell<Option<Id<Plot>>>,
}

#[objc_class]
impl Plot {
    #[objc_property(depends_on = ["width", "depth"])]
    fn area(&self) -> u32 {
        self.width() * self.depth()
    }

    #[objc_method]
    fn set_area(&self, area: u32) {
        self.set_width(area.isqrt());
        self.set_depth(area.isqrt());
    }

    #[objc_method]
    fn fence(&self) -> u32 {
        2 * (self.width() + self.depth())
    }

    #[objc_method]
    fn key_paths_for_values_affecting_fence() -> [&'static str; 2] {
        ["width", "depth"]
    }

    #[objc_property(depends_on = ["area", "fence",])]
    fn price(&self) -> u32 {
        self.area() + self.fence()
    }

    #[objc_property(depends_on = ["owner.firstName"])]
    fn sign(&self) -> String {
        self.owner().map(|owner| owner.first_name()).unwrap_or_default()
    }

    #[objc_property(depends_on = ["owner.friend"])]
    fn heir(&self) -> Option<Id<Person>> {
        self.owner()?.friend()
    }

    #[objc_property(depends_on = ["width", "neighbour.street"])]
    fn street(&self) -> u32 {
        self.width() + self.neighbour().map_or(0, |next| next.street())
    }

    #[objc_property(depends_on = ["width", "widht"])]
    fn misspelt(&self) -> u32 {
        self.width()
    }
}

#[test]
fn a_change_notifies_under_the_dependent_key_with_its_values() {
    let plot = Plot::new();
    let (log, guard) = watch::<u32>(&plot, "area");
    plot.set_width(2);
    plot.set_depth(3);
    plot.change_value_for_key("depth", || plot.depth.set(4));
    assert_eq!(log.take(), [(0, 0), (0, 6), (6, 8)]);
    drop(guard);
    assert!(!is_substituted(&plot));
}

#[test]
fn a_diamond_notifies_once() {
    let plot = Plot::new();
    let (log, _guard) = watch::<u32>(&plot, "price");
    plot.set_width(5);
    assert_eq!(log.take(), [(0, 10)]);
}

#[test]
fn a_setter_that_sets_what_it_depends_on_notifies_once() {
    let plot = Plot::new();
    let (area, width) = (watch::<u32>(&plot, "area"), watch::<u32>(&plot, "width"));
    plot.set_area(9);
    assert_eq!((area.0.take(), width.0.take()), (vec![(0, 9)], vec![(0, 3)]));
}

#[test]
fn a_cycle_is_cut() {
    #[objc_class]
    #[derive(Default)]
    struct Temperature {
        #[objc_property(depends_on = ["kelvin", "celsius"])]
        celsius: Cell<i32>,
    }

    #[objc_class]
    impl Temperature {
        #[objc_property(depends_on = ["celsius"])]
        fn kelvin(&self) -> i32 {
            self.celsius() + 273
        }

        #[objc_method]
        fn set_kelvin(&self, kelvin: i32) {
            self.celsius.set(kelvin - 273);
        }
    }

    let temperature = Temperature::new();
    let (celsius, kelvin) = (watch::<i32>(&temperature, "celsius"), watch::<i32>(&temperature, "kelvin"));
    temperature.set_celsius(7);
    temperature.set_kelvin(300);
    assert_eq!((celsius.0.take(), kelvin.0.take()), (vec![(0, 7), (7, 27)], vec![(273, 280), (280, 300)]));
}

#[test]
fn a_key_may_depend_on_a_path() {
    let (plot, ada, bob) = (Plot::new(), person(1), person(2));
    let (log, _guard) = watch::<String>(&plot, "sign");
    plot.set_owner(Some(ada.clone()));
    ada.set_first_name("Ada".into());
    plot.set_owner(Some(bob));
    ada.set_first_name("Augusta".into());
    assert_eq!(log.take().into_iter().map(|(_, new)| new).collect::<Vec<_>>(), ["", "Ada", ""]);
}

#[test]
fn a_dependent_key_may_be_a_link() {
    let (plot, ada, bob) = (Plot::new(), person(1), person(2));
    plot.set_owner(Some(ada.clone()));
    let (log, _guard) = watch::<Option<u32>>(&plot, "heir.age");
    ada.set_friend(Some(bob.clone()));
    bob.set_age(3);
    assert_eq!(log.take(), [(None, Some(2)), (Some(2), Some(3))]);
}

#[test]
fn a_key_may_depend_on_itself_in_the_next_object() {
    let [first, second, third] = [(); 3].map(|()| Plot::new());
    let (log, _guard) = watch::<u32>(&first, "street");
    first.set_neighbour(Some(second.clone()));
    second.set_neighbour(Some(third.clone()));
    third.set_width(4);
    assert_eq!(log.take(), [(0, 0), (0, 0), (0, 4)]);
}

#[test]
fn an_unknown_dependency_is_an_error_that_leaves_no_observer() {
    let plot = Plot::new();
    let error = refusal::<u32>(&plot, "misspelt");
    assert_eq!(error.kind(), ErrorKind::NotFound);
    assert!(error.to_string().ends_with("for the key `widht`; did you mean `width`?"), "{error}");
    assert!(!is_substituted(&plot));
}

#[test]
fn a_long_ladder_of_diamonds_takes_no_stack_and_notifies_once() {
    const RUNGS: u32 = 3_000;
    on_a_small_stack(|| {
        let mut pair = ClassPair::allocate(Plot::class(), "Ladder").unwrap();
        for rung in 0..RUNGS {
            pair.add_method(Sel::register(&format!("rung{rung}")), |this: &Plot| this.width()).unwrap();
        }
        let below = |_: &Class, key: &NSString| match key.to_string().strip_prefix("rung").map(|n| n.parse().unwrap()) {
            Some(0_u32 | 1) => vec!["width".to_string()],
            Some(rung) => vec![format!("rung{}", rung - 1), format!("rung{}", rung - 2)],
            None => vec![],
        };
        pair.add_class_method(sel!(keyPathsForValuesAffectingValueForKey:), below).unwrap();
        let ladder = pair.register().unwrap().instantiate().unwrap().downcast::<Plot>().unwrap();

        let (log, _guard) = watch::<u32>(&ladder, &format!("rung{}", RUNGS - 1));
        ladder.set_width(1);
        assert_eq!(log.take(), [(0, 1)]);
    });
}

#[test]
fn dependencies_without_end_are_refused() {
    #[objc_class]
    #[derive(Default)]
    struct Mirror;

    #[objc_class]
    impl Mirror {
        #[objc_property]
        fn image(&self) -> Id<Mirror> {
            Mirror::new()
        }

        #[objc_property(depends_on = ["image.shine"])]
        fn shine(&self) -> u8 {
            1
        }
    }

    assert_eq!(refusal::<u8>(&Mirror::new(), "shine").kind(), ErrorKind::Cycle);
}
