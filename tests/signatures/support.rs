use std::alloc::Layout;
use std::cell::Cell;
use std::fmt::Debug;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};

use objc_core::prelude::*;
use objc_core::{Error, ErrorKind};

/// It is invariant in its lifetime, as `&mut` makes any.
pub struct Canvas<'a>(pub &'a mut String);

#[objc_class]
#[derive(Default)]
pub struct Shape {
    pub name: String,
}

#[objc_class]
impl Shape {
    #[objc_method]
    pub fn name(&self) -> &str {
        &self.name
    }

    #[objc_method]
    pub fn kind(&self) -> &'static str {
        "shape"
    }

    #[objc_method]
    pub fn nickname(&self) -> Option<&str> {
        self.name.get(..2)
    }

    #[objc_method]
    pub fn letters(&self) -> Box<dyn Iterator<Item = char> + '_> {
        Box::new(self.name.chars())
    }

    #[objc_method]
    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.0.push_str(self.name());
    }

    #[objc_method]
    pub fn join(&self, words: Vec<&str>) -> String {
        words.join(&self.name)
    }

    #[objc_method]
    pub fn grow(&self, layout: Layout) -> Layout {
        layout.align_to(64).unwrap()
    }

    #[objc_method]
    pub fn size_of(&self, layout: &Layout) -> usize {
        layout.size()
    }

    #[objc_method]
    pub fn keep(&self, text: &'static str) -> &'static str {
        text
    }

    #[objc_method]
    pub fn longer<'a>(&self, left: &'a str, right: &'a str) -> &'a str {
        if left.len() >= right.len() { left } else { right }
    }

    #[objc_method]
    pub fn collect<'a>(&'a self, names: &mut Vec<&'a str>) {
        names.push(&self.name);
    }

    #[objc_method]
    pub fn cell(&self) -> Rc<Cell<&'static str>> {
        Rc::new(Cell::new("cell"))
    }
}

/// A subclass of its own, so that a test can change it and no call of it is inlined.
pub fn shape(name: &str) -> Id<Shape> {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let class_name = format!("Shape{}", COUNT.fetch_add(1, Ordering::Relaxed));
    let class = ClassPair::allocate(Shape::class(), &class_name).unwrap().register().unwrap();
    class.instantiate_with(ShapeIvars { name: name.into() }).unwrap()
}

pub fn drawn(draw: impl FnOnce(&mut Canvas<'_>)) -> String {
    let mut text = String::new();
    draw(&mut Canvas(&mut text));
    text
}

#[track_caller]
pub fn assert_refused<T: Debug>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}
