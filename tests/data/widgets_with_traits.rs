//! The widgets example, written with traits.

use std::cell::{Cell, RefCell};
use std::fmt::Write;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

/// Rows of text that belong to the caller.
struct Canvas<'a> {
    rows: &'a mut [Vec<char>],
}

impl Canvas<'_> {
    fn put(&mut self, (x, y): (usize, usize), text: &str) {
        self.rows[y][x..].iter_mut().zip(text.chars()).for_each(|(cell, character)| *cell = character);
    }
}

#[derive(Default)]
struct Base {
    origin: Cell<(usize, usize)>,
    size: Cell<(usize, usize)>,
    children: Vec<Box<dyn Widget>>,
}

trait Widget {
    fn base(&self) -> &Base;

    fn name(&self) -> &str {
        "column"
    }

    fn arrange(&self, x: usize, y: usize) -> (usize, usize) {
        self.base().arrange(x, y)
    }

    fn place(&self, x: usize, y: usize) -> (usize, usize) {
        self.base().origin.set((x, y));
        self.base().size.set(self.arrange(x, y));
        self.base().size.get()
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        self.base().draw(canvas);
    }

    fn load(&self, language: String) -> Pin<Box<dyn Future<Output = ()> + '_>> {
        Box::pin(async move {
            for child in &self.base().children {
                child.load(language.clone()).await;
            }
        })
    }
}

impl dyn Widget {
    fn visit(&self, depth: usize, visitor: &mut dyn FnMut(&dyn Widget, usize)) {
        visitor(self, depth);
        self.base().children.iter().for_each(|child| child.visit(depth + 1, visitor));
    }
}

impl Widget for Base {
    fn base(&self) -> &Base {
        self
    }

    /// Stacks the children, and returns the size.
    fn arrange(&self, x: usize, y: usize) -> (usize, usize) {
        self.children.iter().fold((0, 0), |(width, height), child| {
            let size = child.place(x, y + height);
            (width.max(size.0), height + size.1)
        })
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        self.children.iter().for_each(|child| child.draw(canvas));
    }
}

struct Label {
    base: Base,
    key: &'static str,
    text: RefCell<String>,
}

impl Widget for Label {
    fn base(&self) -> &Base {
        &self.base
    }

    fn name(&self) -> &str {
        self.key
    }

    fn arrange(&self, _x: usize, _y: usize) -> (usize, usize) {
        (self.text.borrow().chars().count(), 1)
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.put(self.base.origin.get(), &self.text.borrow());
    }

    fn load(&self, language: String) -> Pin<Box<dyn Future<Output = ()> + '_>> {
        Box::pin(async move {
            self.text.replace(translate(self.key, &language).await);
        })
    }
}

struct Frame {
    base: Base,
}

impl Widget for Frame {
    fn base(&self) -> &Base {
        &self.base
    }

    fn name(&self) -> &str {
        "frame"
    }

    fn arrange(&self, x: usize, y: usize) -> (usize, usize) {
        let (width, height) = self.base.arrange(x + 2, y + 1);
        (width + 4, height + 2)
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        let ((x, y), (width, height)) = (self.base.origin.get(), self.base.size.get());
        for row in 0..height {
            let (end, fill) = if row == 0 || row == height - 1 { ("+", "-") } else { ("|", " ") };
            canvas.put((x, y + row), &[end, &fill.repeat(width - 2), end].concat());
        }
        self.base.draw(canvas);
    }
}

/// A frame with a title.
struct Window {
    frame: Frame,
    title: String,
}

impl Widget for Window {
    fn base(&self) -> &Base {
        &self.frame.base
    }

    fn name(&self) -> &str {
        &self.title
    }

    fn arrange(&self, x: usize, y: usize) -> (usize, usize) {
        self.frame.arrange(x, y)
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        self.frame.draw(canvas);
        canvas.put((self.base().origin.get().0 + 2, self.base().origin.get().1), self.name());
    }
}

fn label(key: &'static str) -> Box<dyn Widget> {
    Box::new(Label { base: Base::default(), key, text: RefCell::default() })
}

fn frame(children: Vec<Box<dyn Widget>>) -> Frame {
    Frame { base: Base { children, ..Base::default() } }
}

async fn translate(key: &str, language: &str) -> String {
    match (key, language) {
        ("open", "fr") => "Ouvrir".into(),
        ("save", "fr") => "Enregistrer".into(),
        _ => key.into(),
    }
}

pub fn run() -> String {
    let buttons = Box::new(frame(vec![label("open"), label("save")]));
    let root: Box<dyn Widget> =
        Box::new(Window { frame: frame(vec![label("notes.txt"), buttons]), title: "Editor".into() });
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
