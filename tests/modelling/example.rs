//! `examples/todo.rs`.

#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/todo.rs"]
mod todo;

#[test]
fn the_total_follows_edits_undo_and_a_round_trip() {
    let mut out = Vec::new();
    todo::run(&mut out).unwrap();
    let out = String::from_utf8(out).unwrap();
    let expected = [
        r#"added: ["Write", "Review"], 5 hours"#,
        r#"typed 4.5, which leaves 4.5: ["Write", "Review"], 6.5 hours"#,
        r#"typed -1, which leaves 4.5: ["Write", "Review"], 6.5 hours"#,
        r#"moved and removed: ["Review"], 2 hours"#,
        r#"undone: ["Review", "Write"], 6.5 hours"#,
        r#"undone: ["Write", "Review"], 6.5 hours"#,
        r#"redone: ["Review", "Write"], 6.5 hours"#,
        "loaded: 6.5 hours",
    ];
    assert_eq!(out.lines().filter(|line| !line.starts_with("saved: {")).collect::<Vec<_>>(), expected);
}
