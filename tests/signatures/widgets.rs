//! The widgets example, beside the same program written with traits.

#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/widgets.rs"]
mod with_classes;
#[expect(dead_code, reason = "its `main`")]
#[path = "../data/widgets_with_traits.rs"]
mod with_traits;

const PICTURE: &str = "\
+-Editor----------+
| notes.txt       |
| +-------------+ |
| | Ouvrir      | |
| | Enregistrer | |
| +-------------+ |
+-----------------+
Editor
  notes.txt
  frame
    open
    save
";

#[test]
fn both_programs_draw_and_list_the_tree() {
    assert_eq!([with_classes::run(), with_traits::run()], [PICTURE; 2]);
}

#[test]
fn classes_take_no_more_lines_than_traits() {
    let [classes, traits] = [include_str!("../../examples/widgets.rs"), include_str!("../data/widgets_with_traits.rs")];
    assert!(classes.lines().count() <= traits.lines().count());
}
