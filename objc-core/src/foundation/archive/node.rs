//! A value as a format holds it. What formats lack is a map whose one key is a tag.

use std::borrow::Cow;
use std::fmt;

use serde_core::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_core::{Serialize, Serializer};

/// How deep lists and maps may nest, those around a property's value included. serde_json reads 128 levels.
pub(super) const MAX_DEPTH: usize = 100;

pub(super) mod tag {
    pub const REFERENCE: &str = "$ref";
    pub const NIL: &str = "$nil";
    pub const SOME: &str = "$some";
    pub const INT: &str = "$int";
    pub const FLOAT: &str = "$float";
    pub const MAP: &str = "$map";
    pub const OBJECT: &str = "$object";
    pub const CLASS: &str = "$class";
    pub const SELECTOR: &str = "$selector";
}

#[derive(Clone, PartialEq)]
pub(super) enum Node {
    Bool(bool),
    Int(i64),
    Float(f64),
    String(String),
    List(Vec<Node>),
    Map(Vec<(Cow<'static, str>, Node)>),
}

impl Node {
    pub(super) fn tagged(tag: &'static str, contents: Self) -> Self {
        Self::Map(vec![(tag.into(), contents)])
    }

    pub(super) fn nil() -> Self {
        Self::tagged(tag::NIL, Self::Bool(true))
    }

    pub(super) fn integer(integer: impl TryInto<i64> + ToString + Copy) -> Self {
        integer.try_into().map_or_else(|_| Self::tagged(tag::INT, Self::String(integer.to_string())), Self::Int)
    }

    pub(super) fn float(float: f64) -> Self {
        if float.is_finite() { Self::Float(float) } else { Self::tagged(tag::FLOAT, Self::String(float.to_string())) }
    }

    pub(super) fn as_tagged(&self) -> Option<(&str, &Self)> {
        let Self::Map(entries) = self else { return None };
        if let [(tag, contents)] = &entries[..] { tag.starts_with('$').then_some((tag, contents)) } else { None }
    }

    /// Calls `visit` with the index of each object that it refers to, and with that of the list's member that does.
    pub(super) fn each_reference(&self, member: Option<usize>, visit: &mut impl FnMut(usize, Option<usize>)) {
        match (self, self.as_tagged()) {
            (_, Some((tag::REFERENCE, Self::Int(index)))) => visit((*index).try_into().unwrap_or(usize::MAX), member),
            (Self::Map(entries), _) => entries.iter().for_each(|(_, node)| node.each_reference(member, visit)),
            (Self::List(nodes), _) => {
                for (index, node) in nodes.iter().enumerate() {
                    node.each_reference(member.or(Some(index)), visit);
                }
            }
            _ => {}
        }
    }

    pub(super) fn depth(&self) -> usize {
        match self {
            Self::List(nodes) => 1 + nodes.iter().map(Self::depth).max().unwrap_or(0),
            Self::Map(entries) => 1 + entries.iter().map(|(_, node)| node.depth()).max().unwrap_or(0),
            _ => 0,
        }
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(flag) => out.serialize_bool(*flag),
            Self::Int(integer) => out.serialize_i64(*integer),
            Self::Float(float) => out.serialize_f64(*float),
            Self::String(text) => out.serialize_str(text),
            Self::List(nodes) => out.collect_seq(nodes),
            Self::Map(entries) => out.collect_map(entries.iter().map(|(key, node)| (key, node))),
        }
    }
}

/// Reads a node that is inside this many lists and maps. It also takes what a person would write in place of a tag.
#[derive(Clone, Copy)]
pub(super) struct NodeAt(pub(super) usize);

impl NodeAt {
    fn inside<E: de::Error>(self) -> Result<Self, E> {
        if self.0 < MAX_DEPTH {
            Ok(Self(self.0 + 1))
        } else {
            Err(E::custom(format!("an archive nests at most {MAX_DEPTH} deep")))
        }
    }
}

impl<'de> DeserializeSeed<'de> for NodeAt {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Node, D::Error> {
        input.deserialize_any(self)
    }
}

macro_rules! visit {
    ($($visit:ident($($value:ident: $type:ty)?) => $node:expr;)*) => {$(
        fn $visit<E: de::Error>(self $(, $value: $type)?) -> Result<Node, E> {
            Ok($node)
        }
    )*};
}

impl<'de> Visitor<'de> for NodeAt {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a boolean, number, string, list or map")
    }

    visit! {
        visit_unit() => Node::nil();
        visit_none() => Node::nil();
        visit_bool(flag: bool) => Node::Bool(flag);
        visit_i64(integer: i64) => Node::Int(integer);
        visit_u64(integer: u64) => Node::integer(integer);
        visit_i128(integer: i128) => Node::integer(integer);
        visit_u128(integer: u128) => Node::integer(integer);
        visit_f64(float: f64) => Node::float(float);
        visit_str(text: &str) => Node::String(text.into());
        visit_string(text: String) => Node::String(text);
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<Node, D::Error> {
        self.inside()?.deserialize(input)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut members: A) -> Result<Node, A::Error> {
        let (inside, mut nodes) = (self.inside()?, Vec::new());
        while let Some(node) = members.next_element_seed(inside)? {
            nodes.push(node);
        }
        nodes.shrink_to_fit();
        Ok(Node::List(nodes))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let (inside, mut entries) = (self.inside()?, Vec::new());
        while let Some(key) = map.next_key::<String>()? {
            entries.push((key.into(), map.next_value_seed(inside)?));
        }
        entries.shrink_to_fit();
        Ok(Node::Map(entries))
    }
}
