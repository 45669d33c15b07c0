//! The frame of an archive: its version and its list of objects.

use std::borrow::Cow;

use serde_core::de::{DeserializeSeed, Error as _};
use serde_core::ser::SerializeMap;
use serde_core::{Deserialize, Deserializer, Serialize, Serializer};

use super::node::{Node, NodeAt};
use super::{Archive, Entry};

const VERSION: i64 = 1;

/// The archive, its list, an object and its properties.
pub(super) const DEPTH_OF_VALUES: usize = 4;

/// Maps are used throughout, since some formats write a struct without its fields' names.
impl Serialize for Archive {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(Some(2))?;
        map.serialize_entry("version", &VERSION)?;
        map.serialize_entry("objects", &self.objects)?;
        map.end()
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        struct Properties<'a>(&'a [(Cow<'static, str>, Node)]);
        impl Serialize for Properties<'_> {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.collect_map(self.0.iter().map(|(name, node)| (name, node)))
            }
        }
        let mut map = out.serialize_map(Some(2))?;
        map.serialize_entry("class", &self.class)?;
        map.serialize_entry("properties", &Properties(&self.properties))?;
        map.end()
    }
}

/// This makes no object. It fails if the data is no archive, or is one of a later version.
impl<'de> Deserialize<'de> for Archive {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::read(NodeAt(0).deserialize(input)?).map_err(D::Error::custom)
    }
}

impl Archive {
    fn read(whole: Node) -> Result<Self, String> {
        // A later version may have other keys.
        let version =
            if let Node::Map(entries) = &whole { entries.iter().find(|(key, _)| key == "version") } else { None };
        match version {
            Some((_, Node::Int(VERSION))) => {}
            Some((_, Node::Int(other))) => {
                return Err(format!("the archive has version {other}, and this program reads version {VERSION}"));
            }
            _ => return Err("this is no archive: it is not a map with an integer `version`".into()),
        }
        let [_, Some(Node::List(objects))] = take(whole, ["version", "objects"])? else {
            return Err("the archive has no list of `objects`".into());
        };
        let read = |(index, node)| Entry::read(node).map_err(|reason| format!("object {index}: {reason}"));
        let objects: Vec<_> = objects.into_iter().enumerate().map(read).collect::<Result<_, _>>()?;
        if objects.is_empty() { Err("the archive has no objects".into()) } else { Ok(Self { objects }) }
    }
}

impl Entry {
    fn read(node: Node) -> Result<Self, String> {
        match take(node, ["class", "properties"])? {
            [Some(Node::String(class)), Some(Node::Map(properties))] => Ok(Self { class: class.into(), properties }),
            [Some(Node::String(class)), None] => Ok(Self { class: class.into(), properties: Vec::new() }),
            _ => Err("it needs a `class` that is a string, and `properties` that are a map".into()),
        }
    }
}

/// The values of a map that has no other keys than these.
fn take(node: Node, keys: [&str; 2]) -> Result<[Option<Node>; 2], String> {
    let Node::Map(entries) = node else { return Err("it is not a map".into()) };
    let mut values = [None, None];
    for (key, value) in entries {
        let index = keys.iter().position(|known| *known == key).ok_or_else(|| format!("the key {key:?} is unknown"))?;
        if values[index].replace(value).is_some() {
            return Err(format!("the key {key:?} is there twice"));
        }
    }
    Ok(values)
}
