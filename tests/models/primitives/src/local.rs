//! Thread-locals of loom's threads, with the methods that std's have.

use std::cell::Cell;

use loom::thread::LocalKey;

#[macro_export]
macro_rules! local {
    ($($(#[$attribute:meta])* static $name:ident: $type:ty = $value:expr;)*) => {$(
        static $name: $crate::Local<$type> = {
            $crate::loom::thread_local!(static KEY: $type = $value);
            $crate::Local(&KEY)
        };
    )*};
}

pub struct Local<T: 'static>(pub &'static LocalKey<T>);

impl<T> Local<T> {
    pub fn with<R>(&self, body: impl FnOnce(&T) -> R) -> R {
        self.0.with(body)
    }
}

impl<T> Local<Cell<T>> {
    pub fn get(&self) -> T
    where
        T: Copy,
    {
        self.with(Cell::get)
    }

    pub fn set(&self, value: T) {
        self.with(|cell| cell.set(value));
    }

    pub fn replace(&self, value: T) -> T {
        self.with(|cell| cell.replace(value))
    }

    pub fn take(&self) -> T
    where
        T: Default,
    {
        self.with(Cell::take)
    }
}
