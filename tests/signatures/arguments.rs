//! Arguments, through overrides, `super`, protocols and categories.

use std::borrow::Cow;
use std::ffi::{CStr, OsStr};
use std::fmt::{self, Display};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use objc_core::prelude::*;

use crate::support::{Canvas, Shape, ShapeIvars, drawn};

/// Declares each method in a class, and overrides it with one that goes through `super`.
macro_rules! overridden {
    ($($name:ident($value:ident: $type:ty) $body:block)*) => {
        #[objc_class]
        impl Plain {$(
            #[objc_method]
            fn $name(&self, $value: $type) -> String $body
        )*}

        #[objc_class]
        impl Loud {$(
            #[objc_method]
            fn $name(&self, $value: $type) -> String {
                msg_send![super(self), $name: $value] + "!"
            }
        )*}
    };
}

#[objc_class]
#[derive(Default)]
struct Plain;

#[objc_class(superclass = Plain)]
#[derive(Default)]
struct Loud;

overridden! {
    show(value: &dyn Display) { value.to_string() }
    call(function: &mut dyn FnMut(&str) -> usize) { function("four").to_string() }
    drain(items: &mut dyn Iterator<Item = &str>) { items.collect() }
    log(out: Option<&mut dyn Write>) { out.map_or(0, |out| out.write(b"ab").unwrap()).to_string() }
    path(path: &Path) { path.display().to_string() }
    os(text: &OsStr) { text.display().to_string() }
    c(text: &CStr) { text.to_string_lossy().into() }
    words(words: &[&str]) { words.concat() }
    pointer(function: fn(&str) -> &str) { function(" a ").into() }
    format(arguments: fmt::Arguments<'_>) { arguments.to_string() }
    cow(text: Cow<'_, str>) { text.into() }
    pair(pair: (&str, u8)) { pair.0.repeat(pair.1.into()) }
    command(command: Command) { command.get_program().display().to_string() }
    inspect(command: &Command) { command.get_args().count().to_string() }
    extend(command: &mut Command) { command.arg("x").get_args().count().to_string() }
    boxed(function: Box<dyn FnOnce() -> String + '_>) { function() }
}

#[test]
fn each_kind_of_argument_reaches_an_override_and_its_super() {
    let (object, local, mut written, mut calls): (Id<Plain>, _, _, _) =
        (Loud::new().upcast(), String::from("local"), Vec::new(), 0);
    let mut command = Command::new("ls");
    let answers = [
        object.show(&format_args!("<{local}>")),
        object.call(&mut |text| (calls += 1, text.len()).1),
        object.drain(&mut local.split('c')),
        object.log(Some(&mut written)),
        object.path(Path::new(&local)),
        object.os(local.as_ref()),
        object.c(c"sea"),
        object.words(&[&local, "s"]),
        object.pointer(str::trim),
        object.format(format_args!("{local:>6}")),
        object.cow(Cow::Borrowed(&local)),
        object.pair((&local[..1], 3)),
        object.extend(&mut command),
        object.inspect(&command),
        object.command(command),
        object.boxed(Box::new(|| local.to_uppercase())),
    ];
    assert_eq!(answers.concat(), "<local>!4!loal!2!local!local!sea!locals!a! local!local!lll!1!1!ls!LOCAL!");
    assert_eq!((calls, written), (1, b"ab".to_vec()));
}

#[objc_protocol]
trait Framing {
    #[objc_method]
    fn frame(&self, canvas: &mut Canvas<'_>, edges: &[&str]) -> &str;

    #[objc_method]
    #[objc_optional]
    fn shade<'a>(&self, text: &'a str) -> &'a str;

    #[objc_method]
    fn edge(text: &str) -> &str;
}

#[objc_class(superclass = Shape)]
struct Square;

#[objc_class]
impl Square {
    #[objc_method]
    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.0.push('[');
        msg_send![super(self), draw: canvas];
        canvas.0.push(']');
    }

    /// It takes more than the method that it overrides.
    #[objc_method]
    fn keep(&self, text: &str) -> &'static str {
        if text.is_empty() { "empty" } else { "full" }
    }

    #[objc_method]
    fn stamp(#[objc_receiver] class: &'static Class, canvas: &mut Canvas<'_>) {
        canvas.0.push_str(class.name());
    }
}

#[objc_class]
impl Framing for Square {
    #[objc_method]
    fn frame(&self, canvas: &mut Canvas<'_>, edges: &[&str]) -> &str {
        canvas.0.push_str(&edges.join(&self.name));
        &self.name
    }

    #[objc_method]
    fn shade<'text>(&self, text: &'text str) -> &'text str {
        &text[1..]
    }

    #[objc_method]
    fn edge(text: &str) -> &str {
        &text[..1]
    }
}

#[objc_category(Twice)]
impl Shape {
    #[objc_method]
    fn draw_twice(&self, canvas: &mut Canvas<'_>) -> &str {
        self.draw(canvas);
        msg_send![self, draw: canvas];
        self.name()
    }
}

fn square() -> Id<Square> {
    Id::new(SquareIvars { base: ShapeIvars { name: "a".into() } })
}

#[test]
fn a_type_with_a_lifetime_passes_to_every_kind_of_method() {
    let (shape, framing, local): (Id<Shape>, Id<dyn Framing>, _) =
        (square().upcast(), square().into_protocol(), String::from("<>"));
    assert_eq!(drawn(|canvas| assert_eq!(shape.draw_twice(canvas), "a")), "[a][a]");
    assert_eq!(drawn(|canvas| assert_eq!(msg_send![shape, drawTwice: canvas], "a")), "[a][a]");
    assert_eq!(drawn(|canvas| assert_eq!(framing.frame(canvas, &[&local[..1], ">"]), "a")), "<a>");
    assert_eq!(drawn(|canvas| assert_eq!(msg_send![framing, frame: canvas, edges: &[&local, ""]], "a")), "<>a");
    assert_eq!((framing.shade(&local), Square::edge(&local)), (Some(">"), "<"));
    assert_eq!(drawn(Square::stamp), "Square");
    assert_eq!(shape.keep(""), "empty");
}

#[objc_class]
impl Plain {
    #[objc_method]
    fn scribble(&self, canvas: &mut Canvas, text: Cow<str>) {
        canvas.0.push_str(&text);
    }
}
#[objc_class]
impl Loud {
    #[objc_method]
    fn scribble(&self, canvas: &mut Canvas<'_>, text: Cow<'_, str>) {
        canvas.0.push_str(&text.to_uppercase());
    }
}

#[test]
fn a_lifetime_that_a_path_leaves_out_is_still_a_borrow() {
    let (object, local): (Id<Plain>, _) = (Loud::new().upcast(), String::from("ab"));
    assert_eq!(drawn(|canvas| object.scribble(canvas, Cow::Borrowed(&local))), "AB");
}

#[test]
fn an_argument_that_is_moved_is_dropped_once() {
    let (object, count): (Id<Plain>, _) = (Loud::new().upcast(), std::rc::Rc::new(()));
    let captured = count.clone();
    object.boxed(Box::new(move || format!("{captured:?}")));
    let captured = count.clone();
    let unsent = try_msg_send![object, missing: Box::new(move || drop(captured)); fn(Box<dyn FnOnce() + '_>)];
    assert!(unsent.is_err() && std::rc::Rc::strong_count(&count) == 1);
}
