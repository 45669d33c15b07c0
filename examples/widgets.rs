//! A tree of widgets that is loaded, laid out and drawn into a borrowed canvas.

use std::cell::{Cell, RefCell};
use std::fmt::Write;
use std::task::{Context, Poll, Waker};

use objc_core::prelude::*;

/// Rows of text that belong to the caller.
struct Canvas<'a> {
    rows: &'a mut [Vec<char>],
}

impl Canvas<'_> {
    fn put(&mut self, (x, y): (usize, usize), text: &str) {
        self.rows[y][x..].iter_mut().zip(text.chars()).for_each(|(cell, character)| *cell = character);
    }
}

#[objc_class]
#[derive(Default)]
struct Widget {
    origin: Cell<(usize, usize)>,
    size: Cell<(usize, usize)>,
    children: Vec<Id<Widget>>,
}

#[objc_class]
impl Widget {
    #[objc_method]
    fn name(&self) -> &str {
        "column"
    }

    /// Stacks the children, and returns the size.
    #[objc_method]
    fn arrange(&self, x: usize, y: usize) -> (usize, usize) {
        self.children.iter().fold((0, 0), |(width, height), child| {
            let size = child.place(x, y + height);
            (width.max(size.0), height + size.1)
        })
    }

    fn place(&self, x: usize, y: usize) -> (usize, usize) {
        self.origin.set((x, y));
        self.size.set(self.arrange(x, y));
        self.size.get()
    }

    #[objc_method]
    fn draw(&self, canvas: &mut Canvas<'_>) {
        self.children.iter().for_each(|child| child.draw(canvas));
    }

    #[objc_method]
    fn visit(&self, depth: usize, visitor: &mut dyn FnMut(&Widget, usize)) {
        visitor(self, depth);
        self.children.iter().for_each(|child| child.visit(depth + 1, visitor));
    }

    #[objc_method]
    async fn load(&self, language: String) {
        for child in &self.children {
            child.load(language.clone()).await;
        }
    }
}

#[objc_class(superclass = Widget)]
struct Label {
    key: &'static str,
    text: RefCell<String>,
}

#[objc_class]
impl Label {
    #[objc_method]
    fn name(&self) -> &str {
        self.key
    }

    #[objc_method]
    fn arrange(&self, _x: usize, _y: usize) -> (usize, usize) {
        (self.text.borrow().chars().count(), 1)
    }

    #[objc_method]
    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.put(self.origin.get(), &self.text.borrow());
    }

    #[objc_method]
    async fn load(&self, language: String) {
        self.text.replace(translate(self.key, &language).await);
    }
}

#[objc_class(superclass = Widget)]
struct Frame;

#[objc_class]
impl Frame {
    #[objc_method]
    fn name(&self) -> &str {
        "frame"
    }

    #[objc_method]
    fn arrange(&self, x: usize, y: usize) -> (usize, usize) {
        let (width, height) = msg_send![super(self), arrange: x + 2, y: y + 1];
        (width + 4, height + 2)
    }

    #[objc_method]
    fn draw(&self, canvas: &mut Canvas<'_>) {
        let ((x, y), (width, height)) = (self.origin.get(), self.size.get());
        for row in 0..height {
            let (end, fill) = if row == 0 || row == height - 1 { ("+", "-") } else { ("|", " ") };
            canvas.put((x, y + row), &[end, &fill.repeat(width - 2), end].concat());
        }
        msg_send![super(self), draw: canvas];
    }
}

/// A frame with a title.
#[objc_class(superclass = Frame)]
struct Window {
    title: String,
}

#[objc_class]
impl Window {
    #[objc_method]
    fn name(&self) -> &str {
        &self.title
    }

    #[objc_method]
    fn draw(&self, canvas: &mut Canvas<'_>) {
        msg_send![super(self), draw: canvas];
        canvas.put((self.origin.get().0 + 2, self.origin.get().1), self.name());
    }
}

fn label(key: &'static str) -> Id<Widget> {
    Id::new(LabelIvars { base: WidgetIvars::default(), key, text: RefCell::default() }).upcast()
}

fn frame(children: Vec<Id<Widget>>) -> FrameIvars {
    FrameIvars { base: WidgetIvars { children, ..WidgetIvars::default() } }
}

async fn translate(key: &str, language: &str) -> String {
    match (key, language) {
        ("open", "fr") => "Ouvrir".into(),
        ("save", "fr") => "Enregistrer".into(),
        _ => key.into(),
    }
}

/// The picture, and then the outline.
pub fn run() -> String {
    let buttons = Id::new(frame(vec![label("open"), label("save")])).upcast();
    let root: Id<Widget> =
        Id::new(WindowIvars { base: frame(vec![label("notes.txt"), buttons]), title: "Editor".into() }).upcast();
    let mut loading = root.load("fr".into());
    while loading.as_mut().poll(&mut Context::from_waker(Waker::noop())) == Poll::Pending {}

    let (width, height) = root.place(0, 0);
    let mut rows = vec![vec![' '; width]; height];
    root.draw(&mut Canvas { rows: &mut rows });
    let mut text: String = rows.iter().flat_map(|row| row.iter().chain(&['\n'])).collect();
    root.visit(0, &mut |widget, depth| _ = writeln!(text, "{}{}", "  ".repeat(depth), widget.name()));
    text
}

fn main() {
    print!("{}", run());
}
