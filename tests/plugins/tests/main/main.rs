//! Loading and reloading plug-ins, each of which a test compiles.

mod build;
mod loading;
mod refusals;
mod reloading;

use objc_core::{Error, ErrorKind};

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}
