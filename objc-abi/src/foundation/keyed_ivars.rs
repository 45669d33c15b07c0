//! The Objective-C ivars that Objective-C's keys reach where there is no accessor.

use objc_core::__abi::{self, KeyedIvar, type_info};
use objc_core::encoding::Encoding;
use objc_core::prelude::*;
use objc_core::{Error, TypeInfo, Value};

use super::keyed_structs::{unwrap, wrap};
use super::keys::{Scalar, value_of};
use crate::reflection::{IvarRecord, all_ivars};
use crate::send::{self, send};
use crate::types::accessor_type;

/// `record` is one of the object's ivars, and has its bytes to itself.
struct Ivar<'a> {
    object: &'a AnyObject,
    record: &'static IvarRecord,
    kind: Kind,
}

enum Kind {
    Object,
    Number(Scalar),
    /// With its encoding.
    Struct(String),
}

/// The first of `_key`, `_isKey`, `key` and `isKey`, if the class allows it.
pub(super) fn find<'a>(object: &'a AnyObject, key: &str) -> Result<Option<Box<dyn KeyedIvar + 'a>>, Error> {
    let ivars: Vec<_> = all_ivars(object.isa()).filter(|ivar| ivar.offset() != 0).collect();
    let stem = __abi::capitalized(key);
    let named = |parts: [&str; 2]| {
        let name = parts.concat();
        Some((*ivars.iter().find(|ivar| ivar.name() == name.as_bytes())?, name))
    };
    let found = [["_", key], ["_is", &stem], ["", key], ["is", &stem]].into_iter().find_map(named);
    let Some((record, name)) = found.filter(|_| allows_ivars(object.class())) else { return Ok(None) };

    let types = String::from_utf8_lossy(record.types());
    let encoding = Encoding::parse_prefix(&types).ok().map(|(encoding, _)| encoding);
    let is_whole_struct = |encoding: &Encoding| {
        matches!(encoding.unqualified(), Encoding::Struct(_) | Encoding::Union(_))
            && encoding.layout().is_some_and(|layout| layout.size() == record.size())
    };
    let kind = match encoding.as_ref().and_then(accessor_type) {
        Some(_) if is_bit_field(record, &ivars, object.isa()) => {
            return Err(__abi::type_mismatch(format!("the ivar `{name}` is a bit-field, which a key cannot reach")));
        }
        Some(value_type) => Scalar::of(value_type).map_or(Kind::Object, Kind::Number),
        None if encoding.as_ref().is_some_and(is_whole_struct) => Kind::Struct(types.into()),
        None => {
            let rule = "a key holds only an object, number or struct";
            return Err(__abi::type_mismatch(format!("the ivar `{name}` has the type `{types}`, but {rule}")));
        }
    };
    Ok(Some(Box::new(Ivar { object, record, kind })))
}

fn allows_ivars(class: &'static Class) -> bool {
    // SAFETY: `accessInstanceVariablesDirectly` takes nothing and returns a `BOOL`.
    let ask = |_| -> u8 { unsafe { send!(class, "accessInstanceVariablesDirectly") } };
    send::find(class.isa(), sel!(accessInstanceVariablesDirectly)).map(ask) != Some(0)
}

/// Clang records a bit-field as a whole value of its type, so only its place gives it away.
fn is_bit_field(record: &IvarRecord, ivars: &[&IvarRecord], class: &Class) -> bool {
    let (start, size) = (record.offset() as usize, record.size());
    let starts_inside =
        |other: &&&IvarRecord| other.size() != 0 && (start..start + size).contains(&(other.offset() as usize));
    !start.is_multiple_of(size)
        || start + size > class.instance_size()
        || ivars.iter().filter(starts_inside).count() > 1
}

impl KeyedIvar for Ivar<'_> {
    fn value_type(&self) -> &'static TypeInfo {
        match &self.kind {
            Kind::Object => type_info::<Option<Id<AnyObject>>>(),
            Kind::Number(scalar) => scalar.info,
            Kind::Struct(_) => type_info::<Id<AnyObject>>(),
        }
    }

    fn read(&self) -> Value {
        // SAFETY: the object has this ivar, of this type.
        autoreleasepool(|| unsafe {
            match &self.kind {
                Kind::Number(scalar) => (scalar.load)(self.record.address(self.object)),
                Kind::Struct(encoding) => wrap(self.record.address(self.object), encoding),
                Kind::Object => value_of(self.record.get(self.object)),
            }
        })
    }

    fn write(&self, value: Value) -> Result<(), Error> {
        // SAFETY: the object has this ivar, of this type. An ivar that keeps an object retains it for itself.
        unsafe {
            match &self.kind {
                Kind::Number(scalar) => (scalar.store)(self.record.address(self.object), value),
                Kind::Struct(encoding) => unwrap(&value, encoding).map(|bytes| {
                    self.record.address(self.object).copy_from_nonoverlapping(bytes.as_ptr(), self.record.size())
                }),
                Kind::Object => value.into_rust().map(|value: Option<Id<AnyObject>>| {
                    self.record.set(self.object, value.as_ref().map(|value| &*value.as_ptr()), true)
                }),
            }
        }
    }
}
