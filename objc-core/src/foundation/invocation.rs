//! `NSInvocation`: a message as an object.

use std::cell::{Cell, RefCell, RefMut};

use super::NSString;
use super::std_traits::std_traits_by_message;
use crate::dispatch::forward::resend;
use crate::error::{Error, ErrorKind};
use crate::marshal::{Boxed, Value};
use crate::method::{Frame, Signature};
use crate::objc_class;
use crate::object::{AnyObject, Id};
use crate::selector::Sel;
use crate::sync::Defer;

/// A selector with its arguments and, once sent, its result. `forwardInvocation:` receives one; it can be read,
/// changed, sent to any object, and kept to be sent later.
///
/// It owns its arguments, with one exception. A borrowed one, such as `&str` or `&mut T`, stays the sender's while
/// `forwardInvocation:` runs, and becomes a copy if the invocation is kept. A value that is not known to be `Clone`
/// (a `Box`, a `Result`) can be sent once and cannot be read; a borrow of one cannot be kept.
///
/// It displays as the message would be written: `moveTo: 1 y: 2`.
///
/// ```
/// use objc_core::{Signature, Value, prelude::*};
///
/// let signature = Signature::of::<(usize,), u16>();
/// let invocation = NSInvocation::with_arguments(sel!(characterAtIndex:), signature, &[0.into()])?;
/// invocation.set_argument(0, 1)?;
/// invocation.invoke(&NSString::from_str("AB"))?;
/// assert_eq!(invocation.result()?, Value::Int(66));
/// # Ok::<(), objc_core::Error>(())
/// ```
#[objc_class]
pub struct NSInvocation {
    selector: Cell<Sel>,
    signature: &'static Signature,
    /// Borrowed for the whole of a send, during which the method may hold references into it.
    arguments: RefCell<Vec<Box<dyn Boxed>>>,
    outcome: RefCell<Outcome>,
    author: Cell<Author>,
}

/// Who chose an invocation's selector and arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    /// Objective-C alone, which answers for sending it unchecked.
    C,
    /// Rust has made or changed it, so it is checked as a send from Rust is.
    Rust,
    /// A send from Rust, which is waiting for the outcome.
    RustSender,
}

#[derive(Default)]
enum Outcome {
    #[default]
    Unsent,
    Returned(Box<dyn Boxed>),
    Failed(Error),
    /// A root class's `forwardInvocation:` got it.
    Declined,
}

#[objc_class]
impl NSInvocation {
    /// An invocation of `selector`, with each value converted to its type in `signature`.
    ///
    /// # Errors
    /// If there are too many or too few arguments, or one does not convert.
    pub fn with_arguments(
        selector: Sel,
        signature: &'static Signature,
        arguments: &[Value],
    ) -> Result<Id<Self>, Error> {
        Ok(Self::holding(selector, signature, hold_arguments(signature, arguments.to_vec())?))
    }

    pub(crate) fn holding(selector: Sel, signature: &'static Signature, arguments: Vec<Box<dyn Boxed>>) -> Id<Self> {
        Id::new(NSInvocationIvars {
            selector: selector.into(),
            signature,
            arguments: arguments.into(),
            outcome: RefCell::default(),
            author: Author::Rust.into(),
        })
    }

    pub(crate) fn author(&self) -> &Cell<Author> {
        &self.author
    }

    fn note_change(&self) {
        if self.author.get() == Author::C {
            self.author.set(Author::Rust);
        }
    }

    /// The selector that will be sent.
    #[objc_method]
    pub fn selector(&self) -> Sel {
        self.selector.get()
    }

    pub(crate) fn replace_selector(&self, selector: Sel) {
        self.selector.set(selector);
    }

    /// Changes the selector. Its method must have the same types.
    #[objc_method]
    pub fn set_selector(&self, selector: Sel) {
        self.note_change();
        self.selector.set(selector);
    }

    /// The types that the message was sent with.
    pub fn signature(&self) -> &'static Signature {
        self.signature
    }

    /// A copy of an argument, counting from zero without the receiver.
    ///
    /// # Errors
    /// If there is no such argument, it cannot be copied, or the invocation is being sent.
    pub fn argument(&self, index: usize) -> Result<Value, Error> {
        let copy = self.boxed_argument(index)?.value();
        copy.ok_or_else(|| {
            no_value(format!("argument {index}, a `{}`, cannot be copied", self.signature.parameters()[index]))
        })
    }

    /// A copy of each argument.
    ///
    /// # Errors
    /// As for [`argument`](Self::argument).
    pub fn arguments(&self) -> Result<Vec<Value>, Error> {
        (0..self.signature.parameters().len()).map(|index| self.argument(index)).collect()
    }

    /// Replaces an argument.
    ///
    /// # Errors
    /// If there is no such argument, the value does not convert to its type, or the invocation is being sent.
    pub fn set_argument(&self, index: usize, value: impl Into<Value>) -> Result<(), Error> {
        drop(self.boxed_argument(index)?);
        let new = hold_argument(self.signature, index, value.into())?;
        self.note_change();
        self.replace_argument(index, new)
    }

    pub(crate) fn replace_argument(&self, index: usize, new: Box<dyn Boxed>) -> Result<(), Error> {
        let old = std::mem::replace(&mut *self.boxed_argument(index)?, new);
        drop(old);
        Ok(())
    }

    /// A copy of the result.
    ///
    /// # Errors
    /// If there is none yet, or it cannot be copied.
    pub fn result(&self) -> Result<Value, Error> {
        let Outcome::Returned(result) = &*self.outcome.borrow() else {
            return Err(no_value("the invocation has no result"));
        };
        result.value().ok_or_else(|| no_value(format!("the result, a `{}`, cannot be copied", self.signature.result())))
    }

    /// Sets what the sender gets.
    ///
    /// # Errors
    /// If the value does not convert to the type that the sender expects.
    pub fn set_result(&self, value: impl Into<Value>) -> Result<(), Error> {
        let result = self.signature.result().hold(value.into()).map_err(|error| error.during("the result"))?;
        self.replace_result(result);
        Ok(())
    }

    pub(crate) fn replace_result(&self, result: Box<dyn Boxed>) {
        self.outcome.replace(Outcome::Returned(result));
    }

    /// Lends the result, if there is one, to `read`. Says whether the invocation was handled rather than declined.
    pub(crate) fn with_result(&self, read: impl FnOnce(&mut dyn Boxed) -> Result<(), Error>) -> Result<bool, Error> {
        match &mut *self.outcome.borrow_mut() {
            Outcome::Returned(boxed) => read(&mut **boxed).map(|()| true),
            Outcome::Unsent => Ok(true),
            Outcome::Failed(error) => Err(error.clone()),
            Outcome::Declined => Ok(false),
        }
    }

    /// Sends the message to `target`, and keeps the result.
    ///
    /// # Errors
    /// As any send. Inside `forwardInvocation:`, the original sender gets the error too, unless a result is set.
    pub fn invoke(&self, target: &AnyObject) -> Result<(), Error> {
        let selector = self.selector.get();
        let sent = self.signature.replay(&mut self.boxed()?, &mut |frame| resend(frame, target, selector));
        let report = sent.as_ref().map(drop).map_err(Error::clone);
        self.outcome.replace(sent.map_or_else(Outcome::Failed, Outcome::Returned));
        report
    }

    /// The message as it would be written, `moveTo: 1 y: 2`, with the type in place of an unreadable argument.
    #[objc_method]
    fn description(&self) -> Id<NSString> {
        let mut keywords = self.selector.get().name().split_inclusive(':');
        let mut words = Vec::new();
        for (index, parameter) in self.signature.parameters().iter().enumerate() {
            words.extend(keywords.next().map(String::from));
            words.push(self.argument(index).map_or_else(|_| format!("<{parameter}>"), |value| format!("{value:?}")));
        }
        words.extend(keywords.map(String::from));
        words.join(" ").into()
    }

    fn boxed(&self) -> Result<RefMut<'_, Vec<Box<dyn Boxed>>>, Error> {
        self.arguments.try_borrow_mut().map_err(|_| Error::new(ErrorKind::Conflict, "the invocation is being sent"))
    }

    pub(crate) fn boxed_argument(&self, index: usize) -> Result<RefMut<'_, Box<dyn Boxed>>, Error> {
        RefMut::filter_map(self.boxed()?, |boxed| boxed.get_mut(index))
            .map_err(|_| Error::new(ErrorKind::NotFound, format!("`{}` has no argument {index}", self.signature)))
    }

    pub(super) fn decline(&self) {
        self.outcome.replace(Outcome::Declined);
    }

    /// Lends the frame's arguments to `handler` as an invocation, and gives the frame its result. Says whether the
    /// handler took the message.
    pub(super) fn handle(
        frame: &mut dyn Frame,
        selector: Sel,
        handler: impl FnOnce(&Self) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let invocation = Self::holding(selector, frame.signature(), Vec::new());
        invocation.author.set(Author::RustSender);
        let _returned = Defer(|| invocation.author.set(Author::Rust));
        // No send of it is in progress when these run: any began, and so ended, inside the handler.
        let end_borrows =
            |keep_copy| invocation.arguments.borrow_mut().iter_mut().for_each(|boxed| boxed.end_borrow(keep_copy));
        let _end_borrows = Defer(|| end_borrows(false));
        // SAFETY: the guard above ends the borrows, whatever happens.
        invocation.arguments.replace(unsafe { frame.hold_arguments() });
        handler(&invocation)?;
        end_borrows(invocation.retain_count() > Some(1));

        let result = frame.signature().result();
        if result.is::<()>() && matches!(*invocation.outcome.borrow(), Outcome::Unsent) {
            invocation.set_result(())?;
        }
        match &mut *invocation.outcome.borrow_mut() {
            Outcome::Returned(boxed) => {
                let borrowed = || no_value(format!("`forwardInvocation:` cannot supply a borrowed `{result}`"));
                frame.set_result(&mut **boxed).then_some(true).ok_or_else(borrowed)
            }
            Outcome::Unsent => {
                Err(no_value(format!("`forwardInvocation:` set no result, and the sender expects `{result}`")))
            }
            Outcome::Failed(error) => Err(error.clone()),
            Outcome::Declined => Ok(false),
        }
    }
}

std_traits_by_message!(NSInvocation);

fn hold_arguments(signature: &Signature, arguments: Vec<Value>) -> Result<Vec<Box<dyn Boxed>>, Error> {
    signature.require_argument_count(arguments.len())?;
    arguments.into_iter().enumerate().map(|(index, value)| hold_argument(signature, index, value)).collect()
}

fn hold_argument(signature: &Signature, index: usize, value: Value) -> Result<Box<dyn Boxed>, Error> {
    signature.parameters()[index].hold(value).map_err(|error| error.during(format_args!("argument {index}")))
}

fn no_value(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::NoValue, message)
}
