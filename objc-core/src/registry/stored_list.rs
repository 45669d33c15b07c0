//! The field of a to-many property, which is changed in place.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Mutex, PoisonError, RwLock};

use crate::error::{Error, ErrorKind};
use crate::marshal::passing::Passing;
use crate::marshal::{Encode, Value};

/// Which members of a list a change is about. It becomes indexes under the list's lock.
#[derive(Clone, Copy)]
pub enum Span {
    Before(usize),
    End,
    One(usize),
    /// The first index, and how many.
    Several(usize, usize),
    /// The last member, if there is one.
    Last,
    All,
}

impl Span {
    pub(crate) fn within(self, len: usize) -> Result<Range<usize>, Error> {
        match self {
            Self::Before(index) if index <= len => Ok(index..index),
            Self::One(index) if index < len => Ok(index..index + 1),
            Self::Several(index, count) => {
                Self::Before(index.saturating_add(count)).within(len).map(|end| index..end.end)
            }
            Self::End => Ok(len..len),
            Self::Last => Ok(len.saturating_sub(1)..len),
            Self::All => Ok(0..len),
            Self::Before(index) | Self::One(index) => {
                Err(Error::new(ErrorKind::OutOfBounds, format!("the index is {index}, but the length is {len}")))
            }
        }
    }
}

/// A `Vec` in a cell, with its members as values.
pub trait StoredList {
    fn count(&self) -> usize;

    fn member(&self, index: usize) -> Option<Value>;

    /// Whether the object at this address is a member. It is looked for at `likely` first.
    fn has_object(&self, address: usize, likely: usize) -> bool;

    /// Puts `new` in place of the span. Returns where that was, and what was there.
    fn splice(&self, span: Span, new: Vec<Value>) -> Result<(usize, Vec<Value>), Error>;

    /// Returns the member, which is then at `to`.
    fn move_member(&self, from: usize, to: usize) -> Result<Value, Error>;
}

/// A cell that lends its `Vec`.
pub trait ListCell {
    type Member: Encode + Clone + 'static;

    fn read<R>(&self, read: impl FnOnce(&Vec<Self::Member>) -> R) -> R;
    fn write<R>(&self, write: impl FnOnce(&mut Vec<Self::Member>) -> R) -> R;
}

macro_rules! list_cells {
    ($($container:ident: |$field:ident| $read:expr, $write:expr;)*) => {$(
        impl<T: Encode + Clone + 'static> ListCell for $container<Vec<T>> {
            type Member = T;

            fn read<R>(&self, read: impl FnOnce(&Vec<T>) -> R) -> R {
                let $field = self;
                read(&$read)
            }

            fn write<R>(&self, write: impl FnOnce(&mut Vec<T>) -> R) -> R {
                let $field = self;
                write(&mut $write)
            }
        }
    )*};
}

// No change here is left half made, so a poisoned lock still holds a good list.
list_cells! {
    RefCell: |cell| cell.borrow(), cell.borrow_mut();
    Mutex: |lock| lock.lock().unwrap_or_else(PoisonError::into_inner), lock.lock().unwrap_or_else(PoisonError::into_inner);
    RwLock: |lock| lock.read().unwrap_or_else(PoisonError::into_inner), lock.write().unwrap_or_else(PoisonError::into_inner);
}

/// Members are converted and dropped while the cell is free, since their `Drop` may use the property.
impl<C: ListCell> StoredList for C {
    fn count(&self) -> usize {
        self.read(Vec::len)
    }

    fn member(&self, index: usize) -> Option<Value> {
        self.read(|list| list.get(index).cloned()).map(Value::new)
    }

    fn has_object(&self, address: usize, likely: usize) -> bool {
        let is_it = |member: &C::Member| {
            <C::Member as Encode>::Passing::object(member).is_some_and(|object| object.address() == address)
        };
        self.read(|list| list.get(likely).is_some_and(is_it) || list.iter().any(is_it))
    }

    fn splice(&self, span: Span, new: Vec<Value>) -> Result<(usize, Vec<Value>), Error> {
        let mut new = new.into_iter().map(Value::into_rust).collect::<Result<Vec<C::Member>, _>>()?;
        let (index, old) = self.write(|list| {
            let range = span.within(list.len())?;
            Ok::<_, Error>((range.start, list.splice(range, new.drain(..)).collect::<Vec<_>>()))
        })?;
        Ok((index, old.into_iter().map(Value::new).collect()))
    }

    fn move_member(&self, from: usize, to: usize) -> Result<Value, Error> {
        let member = self.write(|list| {
            Span::One(from.max(to)).within(list.len())?;
            let member = list[from].clone();
            if from < to {
                list[from..=to].rotate_left(1)
            } else {
                list[to..=from].rotate_right(1)
            }
            Ok(member)
        });
        member.map(Value::new)
    }
}
