//! The programs in `examples/`.

#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/console.rs"]
mod console;
#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/delegate.rs"]
mod delegate;
#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/document.rs"]
mod document;
#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/mock.rs"]
mod mock;
#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/undo.rs"]
mod undo;

fn output<E: std::fmt::Debug>(run: impl FnOnce(&mut Vec<u8>) -> Result<(), E>) -> Vec<String> {
    let mut out = Vec::new();
    run(&mut out).unwrap();
    String::from_utf8(out).unwrap().lines().map(String::from).collect()
}

#[track_caller]
fn check_console(dialogue: &[(&str, &str)]) {
    let (typed, answers): (Vec<_>, Vec<_>) = dialogue.iter().copied().unzip();
    assert_eq!(output(|out| console::run(typed.join("\n").as_bytes(), out)), answers);
}

#[test]
fn the_mock_records_stubs_and_passes_on() {
    let expected = [
        "21°C in Lisbon: travel light",
        "-4.5°C in Oslo: take a coat",
        "The mock received:",
        r#"  [temperatureIn: "Lisbon" day: 1] -> 21.0"#,
        r#"  [unit] -> "°C""#,
        r#"  [temperatureIn: "Oslo" day: 1] -> -4.5"#,
        r#"  [unit] -> "°C""#,
    ];
    assert_eq!(output(mock::run), expected);
}

#[test]
fn undo_and_redo_replay_invocations() {
    let expected = [
        r#"edited: "done" at (3, 4)"#,
        r#"undo [moveToX: 0 y: 0]: "done" at (0, 0)"#,
        r#"undo [setText: "todo"]: "todo" at (0, 0)"#,
        r#"undo nothing: "todo" at (0, 0)"#,
        r#"redo [setText: "done"]: "done" at (0, 0)"#,
        r#"edited: "done" at (7, 7)"#,
        r#"redo nothing: "done" at (7, 7)"#,
    ];
    assert_eq!(output(undo::run), expected);
}

#[test]
fn the_delegate_is_asked_only_what_it_answers() {
    let expected =
        ["A Listener heard 3: Overture, Advert, Finale", "A Subscriber heard 2: Overture, Finale", "Nobody heard 3"];
    assert_eq!(output(delegate::run), expected);
}

#[test]
fn the_document_finds_its_plug_ins_and_undoes_their_edits() {
    let expected = [
        r#"drawn: 1 shape(s), "wall" selected, area 9"#,
        r#"drawn: 2 shape(s), "roof" selected, area 12"#,
        r#"undone: 2 shape(s), "" selected, area 12"#,
        r#"undone: 2 shape(s), "" selected, area 9"#,
        "menu: New square, New triangle",
        "refused: there is no class named `Sqare`; did you mean `Square`?",
    ];
    assert_eq!(output(document::run), expected);
}

#[test]
fn the_console_sends_what_is_typed() {
    check_console(&[
        ("[[Counter new] add: 2]", "2"),
        ("c = [Counter new]", "<Counter: 0>"),
        ("\t[ c add:-2 times : [c add: 3] ] \r", "-3"),
        ("c", "<Counter: -3>"),
        ("[c isKindOfClass: [[c class] superclass]]", "true"),
        (r#"["a = [b" stringByAppendingString: "]: é"]"#, "a = [b]: é"),
        ("[2.5e1 intValue]", "25"),
        ("[nil add: 1]", "nil"),
    ]);
}

#[test]
fn the_console_explains_a_message_that_does_not_fit() {
    check_console(&[
        ("[Countr new]", "error: there is no class named `Countr`; did you mean `Counter`?"),
        (r#"[[Counter new] add: "x"]"#, "error: -[Counter add:]: argument 0: expected `i32`, found a string"),
        (
            "[[Counter new] add: 1 times: 300]",
            "error: -[Counter add:times:]: argument 1: expected `u8`, found the integer 300",
        ),
        (
            r#"["a" characterAtIndex: 5]"#,
            "error: -[NSString characterAtIndex:]: index 5 is out of range for a string of length 1",
        ),
        ("[[Counter new] add: 2]", "2"),
    ]);
    let answers = output(|out| console::run(&b"[[Counter new] ad: 2]\n\n[[Counter new] release]\n\xff\n"[..], out));
    let [misspelt, reserved, not_text] = &answers[..] else { panic!("{answers:?}") };
    assert!(misspelt.starts_with("error: -[Counter ad:]: unrecognized") && misspelt.ends_with("did you mean `add:`?"));
    assert!(reserved.starts_with("error: -[Counter release]: `release` manages an object's life"));
    assert!(not_text.starts_with("error: invalid utf-8"));
}

#[test]
fn the_console_runs_no_part_of_a_malformed_line() {
    check_console(&[
        ("c = [Counter new]", "<Counter: 0>"),
        ("[[c add: 1] description", "error: expected `:` or `]`, found the end of the line"),
        ("[c add: 1]]", "error: expected the end of the line, found ']'"),
        ("[c add: 1 times]", "error: expected `:`, found ']'"),
        ("[c add: 1", "error: expected a keyword or `]`, found the end of the line"),
        ("[c add: ]", "error: expected a value, found ']'"),
        ("[c]", "error: expected a selector, found ']'"),
        ("[c add: 1x]", "error: `1x` is not a number"),
        ("[c add: \"1]", "error: the string has no closing `\"`"),
        ("c =", "error: expected a value, found the end of the line"),
        ("c", "<Counter: 0>"),
    ]);
}

#[test]
fn the_console_limits_nesting() {
    let receivers = |depth| format!("{}7{}", "[".repeat(depth), " self]".repeat(depth));
    let refusal = "error: messages nest more than 64 deep";
    check_console(&[
        (&receivers(64), "7"),
        (&receivers(65), refusal),
        (&"[".repeat(1_000_000), refusal),
        (&"[1 isEqual: ".repeat(100_000), refusal),
    ]);
}
