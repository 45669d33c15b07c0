use std::collections::{BTreeSet, HashMap};

use objc_core::ClassGraph;
use objc_core::prelude::*;

use crate::subclass;

/// Each arrow of a Mermaid graph, by the labels of its ends.
fn mermaid_arrows(graph: &ClassGraph) -> BTreeSet<String> {
    let text = graph.to_mermaid();
    let labels: HashMap<_, _> = text
        .lines()
        .filter_map(|line| Some((line.trim().split(['[', '(']).next()?, line.split('"').nth(1)?.replace("<br>", " "))))
        .collect();
    let arrow = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [from, "-." | "--", kind, ".->" | "-->", to] => Some(format!("{} -{kind}-> {}", labels[from], labels[to])),
        _ => None,
    };
    text.lines().filter_map(arrow).collect()
}

fn graphviz_arrows(graph: &ClassGraph) -> BTreeSet<String> {
    let text = graph.to_graphviz().replace("\\n\" + \"", " ");
    let label = |line: &str| Some(line.split_once("[label=\"")?.1.split('"').next()?.trim().to_owned());
    let (arrows, nodes): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.contains(" -> "));
    let labels: HashMap<_, _> = nodes.iter().filter_map(|n| Some((n.split_whitespace().next()?, label(n)?))).collect();
    let arrow = |line: &&str| {
        let words: Vec<_> = line.split_whitespace().collect();
        let kind = if line.contains("style=dashed") { "isa" } else { "superclass" };
        format!("{} -{kind}-> {}", labels[words[0]], labels[words[2]])
    };
    arrows.iter().map(arrow).collect()
}

#[objc_class]
#[derive(Default)]
struct Animal;

#[objc_class(superclass = Animal)]
#[derive(Default)]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn bark(&self) {}
}

fn two_dogs() -> ClassGraph {
    let (rex, fido) = (Dog::new(), Dog::new());
    let _hook = fido.hook(sel!(bark), |_: &Dog, original: &dyn Fn()| original()).unwrap();
    ClassGraph::new().object("rex", &rex).object("fido", &fido)
}

#[test]
fn both_forms_have_every_isa_and_superclass_arrow_and_no_other() {
    let expected = [
        "rex -isa-> Dog",
        "fido -isa-> NSKVONotifying_Dog generated",
        "NSKVONotifying_Dog generated -isa-> NSKVONotifying_Dog metaclass",
        "NSKVONotifying_Dog generated -superclass-> Dog",
        "NSKVONotifying_Dog metaclass -isa-> NSObject metaclass",
        "NSKVONotifying_Dog metaclass -superclass-> Dog metaclass",
        "Dog -isa-> Dog metaclass",
        "Dog -superclass-> Animal",
        "Dog metaclass -isa-> NSObject metaclass",
        "Dog metaclass -superclass-> Animal metaclass",
        "Animal -isa-> Animal metaclass",
        "Animal -superclass-> NSObject",
        "Animal metaclass -isa-> NSObject metaclass",
        "Animal metaclass -superclass-> NSObject metaclass",
        "NSObject -isa-> NSObject metaclass",
        "NSObject metaclass -isa-> NSObject metaclass",
        "NSObject metaclass -superclass-> NSObject",
    ];
    let expected = BTreeSet::from(expected.map(String::from));
    assert_eq!(mermaid_arrows(&two_dogs()), expected);
    assert_eq!(graphviz_arrows(&two_dogs()), expected);
}

/// The manual's picture is `dot -Tsvg docs/object-model.dot -o docs/object-model.svg`.
#[test]
fn the_manual_shows_what_the_code_draws() {
    let drawn = two_dogs().to_graphviz();
    assert!(include_str!("../../docs/object-model.dot") == drawn, "docs/object-model.dot should be:\n{drawn}");

    let picture = include_str!("../../docs/object-model.svg");
    let arrows: Vec<_> = drawn.lines().filter_map(|line| line.trim().split_once(" [")?.0.split_once(" -> ")).collect();
    assert_eq!(picture.matches("class=\"edge\"").count(), arrows.len());
    for (from, to) in arrows {
        assert!(picture.contains(&format!("<title>{from}&#45;&gt;{to}</title>")), "{from} -> {to}");
    }
}

#[test]
fn the_text_does_not_depend_on_order_repeats_or_which_half_is_named() {
    let (left, right) = (subclass(Animal::class(), "GraphLeft"), subclass(NSProxy::class(), "GraphRight"));
    let one = ClassGraph::new().class(left).class(right);
    let other = ClassGraph::new().class(right.isa()).object("a class", left).class(Animal::class()).class(left);
    assert_eq!((one.to_graphviz(), one.to_mermaid()), (other.to_graphviz(), other.to_mermaid()));
    assert!(mermaid_arrows(&one).contains("GraphRight metaclass -isa-> NSProxy metaclass"));
}

#[test]
fn two_classes_of_one_name_are_two_nodes() {
    #[objc_class(name = "Animal")]
    struct Namesake;

    let graph = ClassGraph::new().class(Animal::class()).class(Namesake::class());
    assert_eq!(graph.to_mermaid().matches("[\"Animal\"]").count(), 2);
}

#[test]
fn quotes_and_markup_stay_text() {
    let class = subclass(NSObject::class(), r#"<b>"x"</b> \N &lt; `*_y_*`\"#);
    let object = class.instantiate().unwrap();
    let graph = ClassGraph::new().object("a\n\"]; direction LR", &object).object("", &object);

    let graphviz = graph.to_graphviz();
    assert!(graphviz.contains(r#"[label="<b>\"x\"</b> \\N &amp;lt; `*_y_*`\\", "#), "{graphviz}");
    assert!(graphviz.contains(r#"[label="a\\n\"]; direction LR", "#), "{graphviz}");

    let mermaid = graph.to_mermaid();
    let name = "#60;b#62;#34;x#34;#60;#47;b#62;#32;#92;N#32;#38;lt#59;#32;#96;#42;#95;y#95;#42;#96;#92;";
    assert!(mermaid.contains(&format!("class1[\"{name}\"]\n")), "{mermaid}");
    assert!(mermaid.contains("object0(\"a#92;n#34;#93;#59;#32;direction#32;LR\")\n"), "{mermaid}");
    assert!(mermaid.contains("object1(\"#32;\")\n"), "{mermaid}");
}

#[test]
fn a_long_label_is_wrapped_and_loses_nothing() {
    let graphviz = ClassGraph::new().object(&"é".repeat(20_000), &NSObject::new()).to_graphviz();
    assert_eq!(graphviz.matches('é').count(), 20_000);
    assert!(graphviz.split('"').all(|piece| piece.len() < 300));
}

#[test]
fn a_tagged_pointer_has_the_class_of_its_tag() {
    let number = NSNumber::from_i64(1);
    let arrows = mermaid_arrows(&ClassGraph::new().object("one", &number));
    assert!(number.is_tagged_pointer() && arrows.contains(&format!("one -isa-> {}", number.isa())), "{arrows:?}");
}
