//! A drawing whose shapes are plug-ins, found by protocol and made by name. Undo and the status line work through keys
//! and observers, so they need to know no shape's class.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::rc::Rc;

use objc_core::prelude::*;
use objc_core::{Error, Guard, Value};

/// What every plug-in inherits.
#[objc_class]
#[derive(Default)]
struct Shape {
    #[objc_property]
    name: RefCell<String>,
}

/// What every plug-in does.
#[objc_protocol]
trait Figure {
    #[objc_method]
    fn menu_title() -> String;

    #[objc_method]
    fn area(&self) -> f64;
}

/// Nothing outside names these classes. They could as well be another crate, linked by `use plug_ins as _;`.
mod plug_ins {
    use super::*;

    #[objc_class(superclass = Shape)]
    #[derive(Default)]
    struct Square {
        #[objc_property]
        side: Cell<f64>,
    }

    #[objc_class]
    impl Figure for Square {
        #[objc_method]
        fn menu_title() -> String {
            "New square".into()
        }

        #[objc_method]
        fn area(&self) -> f64 {
            self.side() * self.side()
        }
    }

    #[objc_class(superclass = Shape)]
    #[derive(Default)]
    struct Triangle {
        #[objc_property]
        width: Cell<f64>,
        #[objc_property]
        height: Cell<f64>,
    }

    #[objc_class]
    impl Figure for Triangle {
        #[objc_method]
        fn menu_title() -> String {
            "New triangle".into()
        }

        #[objc_method]
        fn area(&self) -> f64 {
            self.width() * self.height() / 2.0
        }
    }
}

fn menu() -> Vec<String> {
    let plug_ins = Class::all().into_iter().filter(|class| class.conforms_to(<dyn Figure>::protocol()));
    plug_ins.map(|class| msg_send![class, menuTitle]).collect()
}

/// The value that a key had before one change.
struct Edit {
    shape: Weak<Shape>,
    key: &'static str,
    old: Value,
}

#[objc_class]
#[derive(Default)]
struct Document {
    #[objc_property(readonly)]
    shapes: RefCell<Vec<Id<Shape>>>,
    #[objc_property]
    selection: RefCell<Option<Id<Shape>>>,
    edits: Rc<RefCell<Vec<Edit>>>,
    observations: RefCell<Vec<Guard>>,
}

#[objc_class]
impl Document {
    /// Makes a shape of the class with this name, and selects it.
    fn add(&self, kind: &str) -> Result<(), Error> {
        let shape: Id<Shape> = try_msg_send![Class::named(kind)?, new]?;
        for key in std::iter::successors(Some(shape.class()), |class| class.superclass())
            .flat_map(Class::properties)
            .map(|property| property.name())
        {
            let (edits, weak) = (self.edits.clone(), Id::downgrade(&shape));
            let remember = move |change: &Change<Value>| {
                edits.borrow_mut().push(Edit { shape: weak.clone(), key, old: change.old.clone() });
            };
            self.observations.borrow_mut().push(shape.observe(key, remember)?);
        }
        self.change_value_for_key(Self::SHAPES, || self.shapes.borrow_mut().push(shape.clone()));
        self.set_selection(Some(shape));
        Ok(())
    }

    fn undo(&self) -> Result<(), Error> {
        let mut edits = self.edits.take();
        let last = edits.pop().and_then(|edit| Some((edit.shape.upgrade()?, edit.key, edit.old)));
        let undone = last.map_or(Ok(()), |(shape, key, old)| shape.set_value_for_key(key, old));
        // This forgets the edit that undoing has just made.
        self.edits.replace(edits);
        undone
    }

    fn area(&self) -> f64 {
        self.shapes().iter().filter_map(|shape| shape.downcast_ref::<dyn Figure>()).map(Figure::area).sum()
    }

    #[objc_property(depends_on = ["shapes", "selection.name"])]
    fn status(&self) -> String {
        let selected = self.selection().map(|shape| shape.name());
        format!("{} shape(s), {:?} selected", self.shapes().len(), selected.unwrap_or_default())
    }
}

#[objc_class]
#[derive(Default)]
struct Label {
    #[objc_property]
    text: RefCell<String>,
}

/// Runs the example.
pub fn run(out: &mut impl Write) -> Result<(), Box<dyn std::error::Error>> {
    let (document, label) = (Document::new(), Label::new());
    let shown = label.clone();
    let _binding = document.observe(Document::STATUS, move |change| shown.set_text(change.new.clone()))?;
    let mut show = |step: &str| writeln!(out, "{step}: {}, area {}", label.text(), document.area());

    document.add("Square")?;
    document.set_value_for_key("selection.side", 3)?;
    document.set_value_for_key("selection.name", "wall")?;
    show("drawn")?;
    document.add("Triangle")?;
    for (key, value) in [("width", Value::Int(3)), ("height", Value::Int(2)), ("name", "roof".into())] {
        document.set_value_for_key(format!("selection.{key}"), value)?;
    }
    show("drawn")?;
    for _ in 0..2 {
        document.undo()?;
        show("undone")?;
    }

    writeln!(out, "menu: {}", menu().join(", "))?;
    document.add("Sqare").or_else(|error| writeln!(out, "refused: {error}"))?;
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    run(&mut io::stdout())
}
