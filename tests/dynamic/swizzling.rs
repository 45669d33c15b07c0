use objc_core::ErrorKind;
use objc_core::prelude::*;

use crate::support::{Log, assert_refused, instance, subclass};

#[objc_class]
#[derive(Default)]
struct Die;

#[objc_class]
impl Die {
    #[objc_method]
    fn top(&self) -> u32 {
        1
    }

    #[objc_method]
    fn bottom(&self) -> u32 {
        6
    }

    #[objc_method]
    fn faces() -> u32 {
        6
    }

    #[objc_method]
    fn edges() -> u32 {
        12
    }
}

/// What an instance answers through one call site for each selector, which every earlier call has warmed.
fn sides(class: &'static Class) -> [u32; 2] {
    let die: Id<Die> = instance(class);
    let any: &AnyObject = &die;
    let dynamic: [u32; 2] = [msg_send![any, top], msg_send![any, bottom]];
    assert_eq!(dynamic, [die.top(), die.bottom()]);
    dynamic
}

fn answering(number: u32) -> impl Fn(&Die) -> u32 {
    move |_| number
}

/// A parent with a `top` and a `bottom` of its own, and two children with neither.
fn family() -> [&'static Class; 3] {
    let parent = subclass(Die::class());
    parent.add_method(sel!(top), answering(2)).unwrap();
    parent.add_method(sel!(bottom), answering(5)).unwrap();
    let family = [parent, subclass(parent), subclass(parent)];
    assert_eq!(family.map(sides), [[2, 5]; 3]);
    family
}

#[test]
fn adding_overrides_an_inherited_method_but_not_the_class_s_own() {
    let family @ [_, child, _] = family();
    child.add_method(sel!(top), answering(3)).unwrap();
    assert_refused(child.add_method(sel!(top), answering(4)), ErrorKind::Conflict, &["top]", "replace_method"]);
    assert_eq!(family.map(sides), [[2, 5], [3, 5], [2, 5]]);
}

#[test]
fn replacing_an_inherited_method_leaves_the_superclass_and_siblings_alone() {
    let family @ [_, child, _] = family();
    assert_eq!(child.replace_method(sel!(top), answering(3)).unwrap(), None);
    assert_eq!(family.map(sides), [[2, 5], [3, 5], [2, 5]]);
}

#[test]
fn replacing_reaches_subclasses_and_returns_code_that_can_be_called_and_put_back() {
    let family @ [parent, ..] = family();
    let old = parent.replace_method(sel!(top), answering(9)).unwrap().unwrap();
    assert_eq!(family.map(sides), [[9, 5]; 3]);
    assert_eq!(old.call::<(), u32>(&Die::new(), sel!(top), ()).unwrap(), 2);
    parent.replace_method(sel!(top), old).unwrap();
    assert_eq!(family.map(sides), [[2, 5]; 3]);
}

#[test]
fn a_remembered_miss_gives_way_to_a_method_added_above() {
    let [parent, child, _] = family();
    let die = child.instantiate().unwrap();
    let side = || -> Result<u32, _> { try_msg_send![die, side] };
    assert!(side().is_err() && side().is_err() && !die.responds_to(sel!(side)));
    assert!(child.instance_method(sel!(side)).is_none());
    parent.add_method(sel!(side), answering(3)).unwrap();
    assert!(side().unwrap() == 3 && die.responds_to(sel!(side)));
    assert_eq!(child.instance_method(sel!(side)).unwrap().class(), parent);
}

#[test]
fn exchanging_twice_restores_the_start() {
    let family @ [parent, ..] = family();
    for expected in [[5, 2], [2, 5]] {
        parent.exchange_methods(sel!(top), sel!(bottom)).unwrap();
        assert_eq!(family.map(sides), [expected; 3]);
    }
    parent.exchange_methods(sel!(top), sel!(top)).unwrap();
    assert_eq!(sides(parent), [2, 5]);
}

#[test]
fn exchanging_inherited_methods_changes_that_class_alone_and_follows_the_superclass() {
    let family @ [parent, child, _] = family();
    child.exchange_methods(sel!(top), sel!(bottom)).unwrap();
    assert_eq!(family.map(sides), [[2, 5], [5, 2], [2, 5]]);
    parent.replace_method(sel!(top), answering(9)).unwrap();
    assert_eq!(sides(child), [5, 9]);
    child.exchange_methods(sel!(top), sel!(bottom)).unwrap();
    assert_eq!(family.map(sides), [[9, 5]; 3]);
}

#[test]
fn the_classic_swizzle_calls_the_original_by_its_own_name() {
    let family @ [parent, child, _] = family();
    for (class, factor) in [(child, 10), (parent, 100)] {
        let alias = Sel::register(&format!("topTimes{factor}"));
        class.add_method(alias, move |this: &Die| this.send::<(), u32>(alias, ()).unwrap() * factor).unwrap();
        class.exchange_methods(sel!(top), alias).unwrap();
    }
    assert_eq!(family.map(sides), [[200, 5], [2000, 5], [200, 5]]);
}

#[test]
fn methods_are_exchanged_across_classes_even_a_parent_and_its_child() {
    let ([parent, child, _], stranger) = (family(), subclass(Die::class()));
    parent.exchange_methods_with(sel!(top), stranger, sel!(bottom)).unwrap();
    assert_eq!([parent, stranger, Die::class()].map(sides), [[6, 5], [1, 2], [1, 6]]);
    child.exchange_methods_with(sel!(top), parent, sel!(bottom)).unwrap();
    assert_eq!([parent, child].map(sides), [[6, 6], [5, 6]]);
}

#[test]
fn an_inherited_method_that_was_exchanged_can_be_exchanged_back_up() {
    let [parent, child, _] = family();
    child.exchange_methods(sel!(top), sel!(bottom)).unwrap();
    child.exchange_methods_with(sel!(top), parent, sel!(bottom)).unwrap();
    assert_eq!([parent, child].map(sides), [[2, 5], [5, 2]]);
}

#[test]
fn class_methods_are_swizzled_on_the_metaclass() {
    let family @ [parent, child, _] = family();
    let shapes = || family.map(|class| -> [u32; 2] { [msg_send![class, faces], msg_send![class, edges]] });
    assert_eq!(shapes(), [[6, 12]; 3]);
    parent.isa().add_method(sel!(faces), |_: &Class| 8_u32).unwrap();
    child.isa().exchange_methods(sel!(faces), sel!(edges)).unwrap();
    parent.isa().replace_method(sel!(edges), |_: &Class| 30_u32).unwrap();
    assert_eq!(shapes(), [[8, 30], [30, 8], [8, 30]]);
    assert_eq!((Die::faces(), Die::edges()), (6, 12));
}

#[test]
fn a_method_may_replace_itself_while_it_runs() {
    let (class, captured) = (subclass(Die::class()), String::from("still here"));
    let once = move |this: &Die| {
        this.class().replace_method(sel!(top), answering(0)).unwrap();
        this.top() + captured.len() as u32
    };
    class.add_method(sel!(top), once).unwrap();
    let die: Id<Die> = instance(class);
    assert_eq!([die.top(), die.top()], [10, 0]);
}

#[derive(Clone, Copy, Encode)]
#[repr(C)]
struct Metres(f64);

#[derive(Clone, Copy, Encode)]
#[repr(C)]
struct Feet(f64);

#[test]
fn look_alike_types_do_not_stand_in_for_each_other() {
    let class = subclass(Die::class());
    class.add_method(sel!(metres:), |_: &Die, _: Metres| ()).unwrap();
    class.add_method(sel!(feet:), |_: &Die, _: Feet| ()).unwrap();
    class.add_method(sel!(maybe:), |_: &Die, _: Option<&NSString>| ()).unwrap();
    class.add_method(sel!(text), |_: &Die| NSString::from_str("")).unwrap();
    let check = |result: Result<(), SendError>, types| assert_refused(result, ErrorKind::TypeMismatch, types);

    check(class.exchange_methods(sel!(metres:), sel!(feet:)), &["Metres", "Feet"]);
    check(class.replace_method(sel!(metres:), |_: &Die, _: Feet| ()).map(drop), &["Metres", "Feet"]);
    check(class.replace_method(sel!(maybe:), |_: &Die, _: &NSString| ()).map(drop), &["Option<&NSString>"]);
    check(class.replace_method(sel!(maybe:), |_: &Die, _: Option<&NSNumber>| ()).map(drop), &["NSNumber"]);
    check(class.replace_method(sel!(text), |_: &Die| NSNumber::from_i64(0)).map(drop), &["NSString", "NSNumber"]);
    check(class.add_method(sel!(top), |_: &Die| 1_i32), &["u32", "i32"]);
    check(class.add_method(sel!(two:parts:), |_: &Die, _: u8| ()), &["2 argument(s)"]);
}

#[test]
fn a_superclass_may_gain_a_selector_that_a_subclass_has_with_other_types() {
    let [parent, child, sibling] = family();
    child.add_method(sel!(weight), |_: &Die| "heavy".to_owned()).unwrap();
    parent.add_method(sel!(weight), answering(7)).unwrap();
    let weight = |class: &Class| -> Result<u32, _> { try_msg_send![class.instantiate().unwrap(), weight] };
    assert_eq!(weight(sibling).unwrap(), 7);
    assert_refused(weight(child), ErrorKind::TypeMismatch, &["String", "u32"]);
}

#[test]
fn a_warm_sender_notices_that_a_result_has_widened_again() {
    let parent = subclass(Die::class());
    parent.add_method(sel!(owner), |_: &Die| NSObject::new()).unwrap();
    let child = subclass(parent);
    let die = child.instantiate().unwrap();
    let owner = || -> Result<Id<Die>, _> { try_msg_send![die, owner] };
    parent.replace_method(sel!(owner), |_: &Die| Die::new()).unwrap();
    assert!(owner().is_ok() && owner().is_ok());
    parent.replace_method(sel!(owner), |_: &Die| NSObject::new()).unwrap();
    assert_refused(owner(), ErrorKind::TypeMismatch, &["returned an instance of NSObject"]);
}

#[test]
fn code_goes_only_where_every_receiver_suits_it() {
    let (dice, others) = (subclass(Die::class()), subclass(NSObject::class()));
    others.add_method(sel!(top), |_: &NSObject| 0_u32).unwrap();
    let code = Die::class().instance_method(sel!(top)).unwrap().implementation();
    let check = |result: Result<(), SendError>| assert_refused(result, ErrorKind::TypeMismatch, &["receiver", "Die"]);

    check(others.add_method(sel!(bottom), code));
    check(dice.isa().add_method(sel!(top), code));
    check(others.exchange_methods_with(sel!(top), dice, sel!(top)));
    check(dice.exchange_methods_with(sel!(top), dice.isa(), sel!(faces)));
    check(code.call::<(), u32>(&NSObject::new(), sel!(top), ()).map(drop));
    check(code.call::<(), u32>(Die::class(), sel!(top), ()).map(drop));
    assert_refused(others.add_method(sel!(shared), |_: &SharedObject| ()), ErrorKind::TypeMismatch, &["SharedObject"]);
    assert_eq!(sides(dice), [1, 6]);
}

#[test]
fn a_refusal_changes_nothing_and_drops_the_closure() {
    let (log, class) = (Log::default(), subclass(Die::class()));
    let token = log.token("captured");
    assert!(class.replace_method(sel!(top), move |_: &Die| format!("{:p}", &token)).is_err());
    assert_eq!(log.take(), ["captured"]);
    let missing = class.exchange_methods(sel!(top), sel!(botom));
    assert_refused(missing, ErrorKind::NotFound, &["botom]", "did you mean `bottom`"]);
    assert!(class.methods().is_empty());
}

#[test]
fn the_code_of_an_exchanged_inherited_method_can_be_installed_above() {
    let [_, parent, _] = family();
    let child = subclass(parent);
    child.exchange_methods(sel!(top), sel!(bottom)).unwrap();
    let code = |selector| child.instance_method(selector).unwrap().implementation();
    parent.add_method(sel!(bottom), code(sel!(top))).unwrap();
    parent.replace_method(sel!(top), code(sel!(bottom))).unwrap();
    assert_eq!([parent, child].map(sides), [[2, 5], [5, 2]]);
}

#[test]
fn installing_a_function_again_makes_no_new_implementation() {
    let [parent, ..] = family();
    let replaced: Vec<_> = (0..3).map(|_| parent.replace_method(sel!(top), |_: &Die| 4_u32).unwrap()).collect();
    assert_ne!(replaced[0], replaced[1]);
    assert_eq!(replaced[1], replaced[2]);
    assert_eq!(sides(parent), [4, 5]);
}
