//! What an `async` method returns.

use std::pin::Pin;

use super::types::{Confined, Open, Shared};

/// The future of a `T` from a class or protocol with this threading. That of a thread-safe one is `Send`.
pub type BoxedFuture<Threading, T> = Pin<Box<<Threading as Futures<T>>::Future>>;

pub trait Futures<T> {
    type Future: Future<Output = T> + ?Sized;
}

impl<T> Futures<T> for Open {
    type Future = dyn Future<Output = T>;
}

impl<T> Futures<T> for Confined {
    type Future = dyn Future<Output = T>;
}

impl<T> Futures<T> for Shared {
    type Future = dyn Future<Output = T> + Send;
}
