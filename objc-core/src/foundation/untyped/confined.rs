//! A value that stays on its thread, behind a handle that any thread may have.

use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use crate::error::{Error, ErrorKind};
use crate::hash::HashMap;

/// Each value by its handle's address, which the weak reference keeps from being reused.
type Values = HashMap<usize, (Weak<()>, Rc<dyn Any>)>;

thread_local! {
    static VALUES: RefCell<Values> = RefCell::default();
}

/// The value is dropped with its thread, if not before. Should the handle be dropped on another thread, the value waits
/// until its own has made some more.
pub(super) struct Confined<T> {
    handle: Arc<()>,
    value: PhantomData<fn() -> T>,
}

impl<T: 'static> Confined<T> {
    pub(super) fn new(value: T) -> Self {
        let confined = Self { handle: Arc::new(()), value: PhantomData };
        let entry = (Arc::downgrade(&confined.handle), Rc::new(value) as Rc<dyn Any>);
        let abandoned = VALUES.try_with(|values| {
            let (mut values, mut abandoned) = (values.borrow_mut(), Vec::new());
            // Only when the table is full, and then making as much room again, so that each value pays a fixed share.
            if values.len() == values.capacity() {
                abandoned.extend(values.extract_if(|_, (handle, _)| handle.strong_count() == 0));
                let living = values.len();
                values.reserve(living);
            }
            values.insert(confined.key(), entry);
            abandoned
        });
        drop(abandoned);
        confined
    }

    pub(super) fn get(&self) -> Result<Rc<T>, Error> {
        let own = VALUES.try_with(|values| Rc::clone(&values.borrow().get(&self.key())?.1).downcast().ok());
        let message = "the closure is confined to the thread that installed it, and this is another";
        own.ok().flatten().ok_or_else(|| Error::new(ErrorKind::ThreadConfined, message))
    }
}

impl<T> Confined<T> {
    fn key(&self) -> usize {
        Arc::as_ptr(&self.handle).addr()
    }
}

impl<T> Drop for Confined<T> {
    fn drop(&mut self) {
        drop(VALUES.try_with(|values| values.borrow_mut().remove(&self.key())));
    }
}
