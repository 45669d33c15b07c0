//! The standard library's other types in messages: paths, addresses, times, ranges and shared pointers.

use std::cmp::Ordering;
use std::ffi::{CString, OsString};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::ops::{Bound, Range, RangeBounds, RangeInclusive};
#[cfg(unix)]
use std::os::unix::ffi::OsStringExt;
#[cfg(windows)]
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use super::known_traits::{Conversions, try_clone};
use super::record::{named_fields, record, struct_fields, take_named, variant_fields};
use super::{ByValue, Encode, Value};
use crate::error::Error;

/// Each names the traits that it has, of which `MaybeClone` depends on its parameters. One without conversions stays
/// whole in a [`Value`].
macro_rules! encode {
    ($([$($generics:tt)*] $type:ty $(: $($known:ident)+)? $(=> $into:expr, $from:expr)?;)*) => {$(
        // SAFETY: C has no such type.
        unsafe impl<$($generics)*> Encode for $type {
            type Passing = ByValue;
            $($(encode!(@$known);)+)?
            $(
                fn __into_value(self) -> Value {
                    ($into as fn(Self) -> Value)(self)
                }

                fn __from_value(value: Value) -> Option<Self> {
                    ($from as fn(Value) -> Option<Self>)(value)
                }
            )?
        }
    )*};
    (@Clone) => {
        fn __duplicate(&self) -> Option<Self> {
            Some(Clone::clone(self))
        }
    };
    (@MaybeClone) => {
        fn __duplicate(&self) -> Option<Self> {
            try_clone(self)
        }
    };
    (@Debug) => {
        fn __describe(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            std::fmt::Debug::fmt(self, f)
        }
    };
}

encode! {
    [T: ?Sized + 'static] std::pin::Pin<Box<T>>;
    [T: ?Sized + 'static] Rc<T>: Clone;
    [T: ?Sized + 'static] Arc<T>: Clone;
    [T: ?Sized + 'static] std::rc::Weak<T>: Clone;
    [T: ?Sized + 'static] std::sync::Weak<T>: Clone;
    [T: 'static] std::sync::Mutex<T>;
    [T: 'static] std::sync::RwLock<T>;
    [T: 'static] std::sync::mpsc::Sender<T>: Clone;
    [] Instant: Clone Debug;
    [] Error: Clone Debug;

    [] IpAddr: Clone => as_text, parsed;
    [] Ipv4Addr: Clone => as_text, parsed;
    [] Ipv6Addr: Clone => as_text, parsed;
    [] SocketAddr: Clone => socket_address, parsed;
    [] OsString: Clone => os_string, os_string_from;
    [] PathBuf: Clone => |path| os_string(path.into()), |value| os_string_from(value).map(Self::from);
    [] CString: Clone => c_string, |value| Self::new(bytes_from(value)?).ok();

    [] Ordering: Clone Debug => ordering, ordering_from;
    [] Duration: Clone Debug => |span| seconds::<Self>("Duration", span.as_nanos().cast_signed()), |value| duration_of(nanos_from::<Self>(value)?);
    [] SystemTime: Clone Debug => system_time, system_time_from;
    [T: 'static] Range<T>: MaybeClone =>
        |range| bounds::<Self, T>("Range", range.start, range.end),
        |value| bounds_from::<Self, T>(value).map(|(start, end)| start..end);
    [T: 'static] RangeInclusive<T>: MaybeClone =>
        range_inclusive,
        |value| bounds_from::<Self, T>(value).map(|(start, end)| start..=end);
}

fn as_text(value: impl ToString) -> Value {
    Value::String(value.to_string())
}

fn parsed<T: std::str::FromStr>(value: Value) -> Option<T> {
    value.as_str()?.parse().ok()
}

/// The text has no room for a flow label.
fn socket_address(address: SocketAddr) -> Value {
    match address {
        SocketAddr::V6(own) if own.flowinfo() != 0 => Value::opaque(address),
        _ => as_text(address),
    }
}

/// Text if it is Unicode, and otherwise a list of the system's code units.
fn os_string(text: OsString) -> Value {
    text.into_string().map_or_else(
        #[cfg(unix)]
        |other| other.into_vec().into(),
        #[cfg(windows)]
        |other| other.encode_wide().collect(),
        #[cfg(not(any(unix, windows)))]
        Value::opaque,
        Value::String,
    )
}

fn os_string_from(value: Value) -> Option<OsString> {
    match value {
        Value::String(text) => Some(text.into()),
        #[cfg(unix)]
        Value::List(_) => value.convert().map(OsString::from_vec),
        #[cfg(windows)]
        Value::List(_) => Some(OsString::from_wide(&value.convert::<Vec<u16>>()?)),
        Value::Other(opaque) => opaque.downcast_ref().cloned(),
        _ => None,
    }
}

fn c_string(text: CString) -> Value {
    String::from_utf8(text.into_bytes()).map_or_else(|other| other.into_bytes().into(), Value::String)
}

fn bytes_from(value: Value) -> Option<Vec<u8>> {
    if let Value::String(text) = value { Some(text.into()) } else { value.convert() }
}

const ORDERINGS: [(Ordering, &str); 3] =
    [(Ordering::Less, "Less"), (Ordering::Equal, "Equal"), (Ordering::Greater, "Greater")];

fn ordering(order: Ordering) -> Value {
    let variant = ORDERINGS.into_iter().find_map(|(own, name)| (own == order).then_some(name));
    record::<Ordering>("Ordering", variant, Value::Nil)
}

fn ordering_from(value: Value) -> Option<Ordering> {
    let (variant, Value::Nil) = variant_fields::<Ordering>(value)? else { return None };
    ORDERINGS.into_iter().find_map(|(order, name)| (name == variant).then_some(order))
}

const NANOS_PER_SECOND: i128 = 1_000_000_000;

fn seconds<T: Encode + 'static>(name: &'static str, nanos: i128) -> Value {
    let parts = [nanos.div_euclid(NANOS_PER_SECOND), nanos.rem_euclid(NANOS_PER_SECOND)].map(Value::Int);
    record::<T>(name, None, named_fields(["secs", "nanos"], parts))
}

fn nanos_from<T: 'static>(value: Value) -> Option<i128> {
    let [secs, nanos] = take_named(struct_fields::<T>(value), ["secs", "nanos"])?.map(Value::convert::<i128>);
    secs?.checked_mul(NANOS_PER_SECOND)?.checked_add(nanos.filter(|nanos| (0..NANOS_PER_SECOND).contains(nanos))?)
}

fn duration_of(nanos: i128) -> Option<Duration> {
    let secs = nanos.div_euclid(NANOS_PER_SECOND).try_into().ok()?;
    Some(Duration::new(secs, nanos.rem_euclid(NANOS_PER_SECOND) as u32))
}

/// The time since 1970.
fn system_time(time: SystemTime) -> Value {
    let nanos = match time.duration_since(SystemTime::UNIX_EPOCH) {
        Ok(after) => after.as_nanos().cast_signed(),
        Err(before) => -before.duration().as_nanos().cast_signed(),
    };
    seconds::<SystemTime>("SystemTime", nanos)
}

fn system_time_from(value: Value) -> Option<SystemTime> {
    match nanos_from::<SystemTime>(value)? {
        after @ 0.. => SystemTime::UNIX_EPOCH.checked_add(duration_of(after)?),
        before => SystemTime::UNIX_EPOCH.checked_sub(duration_of(before.checked_neg()?)?),
    }
}

/// The bounds do not say that it has been iterated to its end.
fn range_inclusive<T: 'static>(range: RangeInclusive<T>) -> Value {
    if let Bound::Excluded(_) = range.end_bound() {
        return Value::opaque(range);
    }
    let (start, end) = range.into_inner();
    bounds::<RangeInclusive<T>, T>("RangeInclusive", start, end)
}

fn bounds<R: Encode + 'static, T: 'static>(name: &'static str, start: T, end: T) -> Value {
    record::<R>(name, None, named_fields(["start", "end"], [start, end].map(Conversions::known().into_value)))
}

fn bounds_from<R: 'static, T: 'static>(value: Value) -> Option<(T, T)> {
    let [start, end] = take_named(struct_fields::<R>(value), ["start", "end"])?.map(Conversions::known().from_value);
    start.zip(end)
}
