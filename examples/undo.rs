//! Undo and redo by recorded invocations: before each change, an object sends the recorder the message that would
//! reverse it.

use std::cell::{Cell, RefCell};
use std::error::Error;
use std::io::{self, Write};
use std::rc::Rc;

use objc_core::prelude::*;

/// A message that waits to be sent. It does not keep its target alive.
struct Step {
    target: Weak<AnyObject>,
    message: Id<NSInvocation>,
}

#[derive(Default)]
struct History {
    undo: RefCell<Vec<Step>>,
    redo: RefCell<Vec<Step>>,
    /// The step that reverses the one being replayed arrives here.
    reversal: RefCell<Option<Step>>,
    is_replaying: Cell<bool>,
}

impl History {
    /// A stand-in for `target` that keeps messages for later.
    fn recorder(self: &Rc<Self>, target: &AnyObject) -> Id<Recorder> {
        Id::new(RecorderIvars { base: NSProxyIvars {}, history: self.clone(), target: target.into() })
    }

    fn record(&self, step: Step) {
        if self.is_replaying.get() {
            self.reversal.replace(Some(step));
        } else {
            self.undo.borrow_mut().push(step);
            self.redo.take();
        }
    }

    fn undo(&self) -> Result<String, SendError> {
        self.replay(&self.undo, &self.redo)
    }

    fn redo(&self) -> Result<String, SendError> {
        self.replay(&self.redo, &self.undo)
    }

    /// Sends the newest step of `from`, and says what it was.
    fn replay(&self, from: &RefCell<Vec<Step>>, to: &RefCell<Vec<Step>>) -> Result<String, SendError> {
        let Some(Step { target, message }) = from.borrow_mut().pop() else { return Ok("nothing".into()) };
        self.is_replaying.set(true);
        let sent = target.upgrade().map_or(Ok(()), |target| message.invoke(&target));
        self.is_replaying.set(false);
        to.borrow_mut().extend(self.reversal.take());
        sent.map(|()| format!("[{message}]"))
    }
}

#[objc_class(superclass = NSProxy)]
struct Recorder {
    history: Rc<History>,
    target: Weak<AnyObject>,
}

#[objc_class]
impl Recorder {
    /// Keeping the invocation copies its borrowed arguments.
    #[objc_method]
    fn forward_invocation(&self, invocation: &NSInvocation) {
        self.history.record(Step { target: self.target.clone(), message: invocation.retain() });
    }
}

#[objc_class]
struct Sticker {
    history: Rc<History>,
    text: RefCell<String>,
    position: Cell<(i32, i32)>,
}

#[objc_class]
impl Sticker {
    #[objc_method]
    fn set_text(&self, text: &str) {
        let old = self.text.replace(text.into());
        let () = msg_send![self.history.recorder(self), setText: old.as_str()];
    }

    #[objc_method(moveToX:y:)]
    fn move_to(&self, x: i32, y: i32) {
        let (old_x, old_y) = self.position.replace((x, y));
        let () = msg_send![self.history.recorder(self), moveToX: old_x, y: old_y];
    }

    #[objc_method]
    fn description(&self) -> Id<NSString> {
        format!("{:?} at {:?}", self.text.borrow(), self.position.get()).into()
    }
}

/// Runs the example.
pub fn run(out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let history = Rc::new(History::default());
    let sticker = Id::new(StickerIvars {
        history: history.clone(),
        text: RefCell::new("todo".into()),
        position: Cell::default(),
    });

    sticker.set_text("done");
    sticker.move_to(3, 4);
    writeln!(out, "edited: {sticker}")?;
    for _ in 0..3 {
        writeln!(out, "undo {}: {sticker}", history.undo()?)?;
    }
    writeln!(out, "redo {}: {sticker}", history.redo()?)?;

    sticker.move_to(7, 7);
    writeln!(out, "edited: {sticker}")?;
    writeln!(out, "redo {}: {sticker}", history.redo()?)?;
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    run(&mut io::stdout())
}
