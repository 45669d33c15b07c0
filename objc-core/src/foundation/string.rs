//! `NSString`: immutable text, in the pointer when it is short.

use std::cmp::Ordering;
use std::convert::Infallible;
use std::ffi::c_void;
use std::hash::BuildHasher;
use std::str::FromStr;
use std::sync::OnceLock;

use super::external::owner_of;
use super::std_traits::std_traits_by_message;
use crate::hash::Seeded;
use crate::objc_class;
use crate::object::{AnyObject, Class, ClassType, Id, ObjectType, Tag};

/// An immutable string. Up to eight ASCII characters live in a tagged pointer.
///
/// `length` and `characterAtIndex:` count UTF-16 units, as in Objective-C. A subclass overrides those two, and the
/// rest follows.
///
/// ```
/// # use objc_core::prelude::*;
/// let greeting = NSString::from_str("héllo");
/// assert_eq!(greeting, "héllo");
/// assert_eq!((greeting.length(), greeting.to_string().len()), (5, 6));
/// ```
#[objc_class(thread_safe)]
#[derive(Default)]
pub struct NSString;

/// The tag and layout that clang gives a short literal: the length, then seven bits for each character from the top.
#[objc_class(superclass = NSString)]
struct NSTaggedPointerString;

const SHORT_TAG: usize = 4;
const SHORT_CAPACITY: usize = 8;
const LENGTH_MASK: u64 = 0x1F;

/// The tag of short strings, and their class.
pub fn short_strings() -> (usize, &'static Class) {
    (SHORT_TAG, NSTaggedPointerString::class())
}

const fn character_shift(index: usize) -> usize {
    54 - 7 * index
}

/// The string, unless it has to be an `NSHeapString`.
fn special_string(text: &str) -> Option<Id<NSString>> {
    owner_of::<NSString>().map_or_else(|| short_string(text), |foundation| foundation.string(text))
}

fn short_string(text: &str) -> Option<Id<NSString>> {
    if text.len() > SHORT_CAPACITY || !text.is_ascii() || usize::BITS < 64 {
        return None;
    }
    let payload = text
        .bytes()
        .enumerate()
        .fold(text.len() as u64, |bits, (i, byte)| bits | u64::from(byte) << character_shift(i));
    Some(Tag::<NSTaggedPointerString>::register(SHORT_TAG).ok()?.object(payload as usize)?.upcast())
}

#[objc_class(superclass = NSString)]
pub(super) struct NSHeapString {
    text: Box<str>,
    /// Made for the first question about UTF-16 units.
    units: OnceLock<Box<[u16]>>,
}

#[objc_class]
impl NSHeapString {
    fn units(&self) -> &[u16] {
        self.units.get_or_init(|| self.text.encode_utf16().collect())
    }

    #[objc_method]
    fn length(&self) -> usize {
        self.units().len()
    }

    #[objc_method]
    fn character_at_index(&self, index: usize) -> u16 {
        self.units().get(index).copied().unwrap_or_else(|| out_of_range(index, self.units().len()))
    }
}

fn heap_string(text: Box<str>) -> Id<NSString> {
    Id::new(NSHeapStringIvars { base: NSStringIvars {}, text, units: OnceLock::new() }).upcast()
}

fn out_of_range(index: usize, length: usize) -> ! {
    panic!("-[NSString characterAtIndex:]: index {index} is out of range for a string of length {length}")
}

#[objc_class]
impl NSString {
    /// A string with this text.
    #[expect(clippy::should_implement_trait, reason = "it cannot fail, and makes a handle")]
    pub fn from_str(text: &str) -> Id<Self> {
        special_string(text).unwrap_or_else(|| heap_string(text.into()))
    }

    /// Lends the text to `read`, without copying it unless the string is of a subclass of your own.
    pub fn with_str<R>(&self, read: impl FnOnce(&str) -> R) -> R {
        if let Some(heap) = self.downcast_ref::<NSHeapString>() {
            return read(&heap.text);
        }
        match self.short_bytes() {
            Some((bytes, length)) => read(&String::from_utf8_lossy(&bytes[..length])),
            None => {
                let units = owner_of::<NSString>().and_then(|foundation| foundation.units(self));
                let one_by_one = || (0..self.length()).map(|index| self.character_at_index(index)).collect();
                read(&String::from_utf16_lossy(&units.unwrap_or_else(one_by_one)))
            }
        }
    }

    fn short_bytes(&self) -> Option<([u8; SHORT_CAPACITY], usize)> {
        let payload = self.downcast_ref::<NSTaggedPointerString>()?.tagged_payload()? as u64;
        Some((std::array::from_fn(|i| (payload >> character_shift(i)) as u8 & 0x7F), (payload & LENGTH_MASK) as usize))
    }

    /// The number of UTF-16 units.
    #[objc_method]
    pub fn length(&self) -> usize {
        self.short_bytes().map_or(0, |(_, length)| length)
    }

    /// One UTF-16 unit.
    ///
    /// # Panics
    /// If `index` is not below the length.
    #[objc_method]
    pub fn character_at_index(&self, index: usize) -> u16 {
        let (bytes, length) = self.short_bytes().unwrap_or_default();
        bytes[..length].get(index).map_or_else(|| out_of_range(index, length), |byte| u16::from(*byte))
    }

    /// Whether the two have the same text.
    #[objc_method]
    pub fn is_equal_to_string(&self, other: &NSString) -> bool {
        self.with_str(|own| other.with_str(|other| own == other))
    }

    /// This text followed by `other`.
    #[objc_method]
    pub fn string_by_appending_string(&self, other: &NSString) -> Id<NSString> {
        self.with_str(|own| other.with_str(|other| [own, other].concat())).into()
    }

    #[objc_method]
    fn description(&self) -> Id<NSString> {
        self.retain()
    }

    #[objc_method]
    fn is_equal(&self, other: &AnyObject) -> bool {
        other.downcast_ref().is_some_and(|other| self.is_equal_to_string(other))
    }

    #[objc_method(hash)]
    fn hash_value(&self) -> usize {
        self.with_str(|text| Seeded.hash_one(text) as usize)
    }

    /// A subclass may be mutable, so only this module's own strings are their own copy.
    #[objc_method]
    fn copy_with_zone(&self, _zone: *mut c_void) -> Id<NSString> {
        if self.downcast_ref::<NSHeapString>().is_some() { self.retain() } else { self.with_str(Self::from_str) }
    }
}

std_traits_by_message!(NSString);

impl From<&str> for Id<NSString> {
    fn from(text: &str) -> Self {
        NSString::from_str(text)
    }
}

impl From<String> for Id<NSString> {
    fn from(text: String) -> Self {
        special_string(&text).unwrap_or_else(|| heap_string(text.into()))
    }
}

impl From<&String> for Id<NSString> {
    fn from(text: &String) -> Self {
        NSString::from_str(text)
    }
}

impl From<char> for Id<NSString> {
    fn from(character: char) -> Self {
        NSString::from_str(character.encode_utf8(&mut [0; 4]))
    }
}

impl From<&NSString> for String {
    fn from(string: &NSString) -> Self {
        string.with_str(str::to_owned)
    }
}

impl From<Id<NSString>> for String {
    fn from(string: Id<NSString>) -> Self {
        Self::from(&*string)
    }
}

impl FromStr for Id<NSString> {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.into())
    }
}

/// In the order of `str`.
impl Ord for NSString {
    fn cmp(&self, other: &Self) -> Ordering {
        self.with_str(|own| other.with_str(|other| own.cmp(other)))
    }
}

impl PartialOrd for NSString {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<str> for NSString {
    fn eq(&self, other: &str) -> bool {
        self.with_str(|text| text == other)
    }
}

impl PartialEq<&str> for Id<NSString> {
    fn eq(&self, other: &&str) -> bool {
        **self == **other
    }
}
