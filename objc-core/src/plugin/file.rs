//! What can be told of a plug-in's file before any of its code runs.

use std::io::Write;

use memchr::memmem;
use object::{Object, ObjectKind, ObjectSegment};
use tempfile::TempPath;

use crate::error::{Error, ErrorKind};
use crate::object::RUNTIME_MARK;

/// What starts each stamp. The shared crate's name, a space, the hash of its build and a zero byte follow.
const STAMP: &[u8] = b"\0objc-core interface ";

pub(super) fn invalid(reason: impl ToString) -> Error {
    Error::new(ErrorKind::InvalidPlugin, reason.to_string())
}

pub(super) fn has_own_runtime() -> Error {
    let message = "it carries its own copy of the runtime; build it against the host's shared crate, with `crate-type = [\"dylib\"]` there";
    Error::new(ErrorKind::OtherRuntime, message)
}

/// Fails unless `bytes` are a whole library that was built against some of `interfaces`, and against nothing else.
pub(super) fn require_plugin(bytes: &[u8], interfaces: &[&[u8]]) -> Result<(), Error> {
    // The loader would map a file that is cut short, and crash on what is missing.
    let library = object::File::parse(bytes)
        .map_err(|error| invalid(format!("it is no library, or is half-written: {error}")))?;
    if library.kind() != ObjectKind::Dynamic || library.segments().any(|segment| segment.data().is_err()) {
        return Err(invalid("it is no library, or is half-written"));
    }
    if memmem::find(bytes, &RUNTIME_MARK).is_some() {
        return Err(has_own_runtime());
    }
    let stamps: Vec<_> = memmem::find_iter(bytes, STAMP).map(|start| &bytes[start..]).collect();
    if stamps.is_empty() {
        return Err(invalid("it is no plug-in: its source lacks `objc_core::plugin!(the_shared_crate);`"));
    }
    let Some(name) =
        stamps.iter().find(|stamp| !interfaces.iter().any(|own| stamp.starts_with(own))).map(|stamp| name_in(stamp))
    else {
        return Ok(());
    };
    Err(invalid(if interfaces.iter().any(|own| name_in(own) == name) {
        format!(
            "it was built against another build of `{name}`: the compiler, the profile, objc-core or that crate differs from this program's"
        )
    } else {
        format!(
            "it was built against `{name}`, which this program does not link; if it is a dependency, write `use {name} as _;`"
        )
    }))
}

fn name_in(stamp: &[u8]) -> String {
    let name = stamp[STAMP.len()..].iter().take_while(|byte| byte.is_ascii_graphic());
    name.map(|byte| char::from(*byte)).collect()
}

/// A file that nothing else writes to, under a name that the loader has not seen.
pub(super) fn private_copy(bytes: &[u8]) -> std::io::Result<TempPath> {
    let mut copy = tempfile::Builder::new()
        .prefix("objc-plugin-")
        .rand_bytes(16)
        .suffix(std::env::consts::DLL_SUFFIX)
        .tempfile()?;
    copy.write_all(bytes)?;
    Ok(copy.into_temp_path())
}
