//! From objects to an archive. The graph is walked breadth first, so a long chain takes no stack.

use std::collections::hash_map;
use std::rc::Rc;

use super::format::DEPTH_OF_VALUES;
use super::node::{MAX_DEPTH, Node, tag};
use super::schema::{Fields, Saved, Schema, construction_order, needs_itself, unsupported};
use super::trail::{Step, Trail};
use super::{Archive, Entry};
use crate::error::Error;
use crate::foundation::bridge;
use crate::hash::HashMap;
use crate::marshal::Value;
use crate::marshal::record::MAX_NESTING;
use crate::object::{AnyObject, Class, Id, ObjectType};

/// An object's class, and the value of each property that it saves.
type Contents = (Rc<Schema>, Vec<Value>);

struct Graph {
    /// They are kept, so that an address stays one object's.
    objects: Vec<Id<AnyObject>>,
    indexes: HashMap<usize, usize>,
    trail: Trail<'static>,
}

pub(super) fn save(root: &AnyObject) -> Result<Archive, Error> {
    let mut graph = Graph { objects: Vec::new(), indexes: HashMap::default(), trail: Trail(Vec::new()) };
    graph.add(root, None);
    // A weak link is kept only if its object is saved, which is not known until all have been found.
    let (schemas, values): (Vec<_>, Vec<_>) = graph.explore()?.into_iter().unzip();

    let mut objects = Vec::with_capacity(values.len());
    for (index, (schema, values)) in schemas.iter().zip(values).enumerate() {
        let entry = |(saved, value): (&Saved, Value)| {
            let name = saved.property.name();
            let node = graph
                .property_node(saved, value)
                .map_err(|error| graph.trail.locate(error, "save", index, Some(name)))?;
            Ok((name.into(), node))
        };
        let properties = schema.properties.iter().zip(values).map(entry).collect::<Result<_, Error>>()?;
        objects.push(Entry { class: schema.class.name().into(), properties });
    }

    let fields = |(schema, entry)| fields_of(schema, entry);
    let fields: Vec<_> = schemas.iter().map(|schema| &**schema).zip(&objects).map(fields).collect();
    construction_order(&fields)
        .map_err(|(index, name)| graph.trail.locate(needs_itself(), "save", index, Some(name)))?;
    Ok(Archive { objects })
}

fn fields_of<'a>(schema: &'a Schema, entry: &'a Entry) -> Fields<'a> {
    let nodes = entry.properties.iter().map(|(_, node)| node);
    schema.properties.iter().zip(nodes).filter(|(saved, _)| saved.comes_first()).collect()
}

/// A class, string or number is written out wherever it stands.
fn is_value(object: &Id<AnyObject>) -> bool {
    object.isa().is_metaclass() || bridge(object.into()).is_some()
}

/// Whether there are this many inside each other.
fn has_nested_records(value: &Value, count: usize) -> bool {
    match value {
        Value::List(members) => members.iter().any(|member| has_nested_records(member, count)),
        Value::Map(entries) => entries.iter().any(|(_, value)| has_nested_records(value, count)),
        Value::Record(record) => count == 1 || has_nested_records(record.fields(), count - 1),
        _ => false,
    }
}

impl Graph {
    fn add(&mut self, object: &AnyObject, step: Option<Step<'static>>) {
        if let hash_map::Entry::Vacant(free) = self.indexes.entry(object.address()) {
            free.insert(self.objects.len());
            self.objects.push(object.retain());
            self.trail.0.push(step);
        }
    }

    /// Reads each object's properties once, adding the objects that they hold.
    fn explore(&mut self) -> Result<Vec<Contents>, Error> {
        let (mut schemas, mut read) = (HashMap::<&Class, Rc<Schema>>::default(), Vec::new());
        while let Some(object) = self.objects.get(read.len()).cloned() {
            let (owner, class) = (read.len(), object.isa().without_generated());
            let schema = match schemas.get(class) {
                Some(known) => Rc::clone(known),
                None => Rc::new(Schema::of(class).map_err(|error| self.trail.locate(error, "save", owner, None))?),
            };
            schemas.entry(class).or_insert_with(|| Rc::clone(&schema));
            let mut values = Vec::with_capacity(schema.properties.len());
            for saved in &schema.properties {
                let property = saved.property.name();
                let value =
                    saved.read(&object).map_err(|error| self.trail.locate(error, "save", owner, Some(property)))?;
                if !saved.property.is_weak() {
                    self.add_all(&value, Step { owner, property, member: None });
                }
                values.push(value);
            }
            read.push((schema, values));
        }
        Ok(read)
    }

    fn add_all(&mut self, value: &Value, step: Step<'static>) {
        match value {
            Value::Object(object) if !is_value(object) => self.add(object, Some(step)),
            Value::List(members) => {
                for (index, member) in members.iter().enumerate() {
                    self.add_all(member, Step { member: step.member.or(Some(index)), ..step });
                }
            }
            Value::Map(entries) => {
                entries.iter().flat_map(|(key, value)| [key, value]).for_each(|part| self.add_all(part, step))
            }
            Value::Record(record) => self.add_all(record.fields(), step),
            _ => {}
        }
    }

    fn property_node(&self, saved: &Saved, value: Value) -> Result<Node, Error> {
        let advised = |error: Error| unsupported(format!("{error}; mark the property `transient` to leave it out"));
        let too_deep = || unsupported(format!("a property's value nests at most {} deep", MAX_DEPTH - DEPTH_OF_VALUES));
        if has_nested_records(&value, MAX_NESTING) {
            return Err(too_deep());
        }
        let own = saved
            .property
            .rust_type()
            .filter(|_| matches!(value, Value::String(_) | Value::List(_) | Value::Map(_) | Value::Record(_)));
        // A `&'static str`, for one, could be written and never read.
        let unreadable = own.filter(|own| !own.is::<String>() && own.hold(value.clone()).is_err());
        let node = self.node(value).map_err(advised)?;
        if let Some(own) = unreadable {
            return Err(advised(unsupported(format!("a `{own}` cannot be made from data"))));
        }
        if node.depth() + DEPTH_OF_VALUES > MAX_DEPTH {
            return Err(too_deep());
        }
        Ok(node)
    }

    fn node(&self, value: Value) -> Result<Node, Error> {
        let found = value.summary();
        Ok(match value {
            Value::Nil => Node::nil(),
            Value::Bool(flag) => Node::Bool(flag),
            Value::Int(integer) => Node::integer(integer),
            Value::Float(float) => Node::float(float),
            Value::String(text) => Node::String(text),
            Value::Selector(selector) => Node::tagged(tag::SELECTOR, Node::String(selector.name().into())),
            Value::Object(object) => match (self.indexes.get(&object.address()), object.downcast_ref::<Class>()) {
                (Some(index), _) => Node::tagged(tag::REFERENCE, Node::integer(*index)),
                (_, Some(class)) if class.is_metaclass() => {
                    return Err(unsupported("a metaclass has no name of its own"));
                }
                (_, Some(class)) => Node::tagged(tag::CLASS, Node::String(class.name().into())),
                _ => bridge(object.into())
                    .map_or(Ok(Node::nil()), |plain| self.node(plain).map(|node| Node::tagged(tag::OBJECT, node)))?,
            },
            Value::List(members) => {
                Node::List(members.into_iter().map(|member| self.node(member)).collect::<Result<_, _>>()?)
            }
            Value::Map(entries)
                if entries.iter().all(|(key, _)| key.as_str().is_some_and(|key| !key.starts_with('$'))) =>
            {
                let entry = |(key, value): (Value, Value)| Ok((key.into_rust::<String>()?.into(), self.node(value)?));
                Node::Map(entries.into_iter().map(entry).collect::<Result<_, Error>>()?)
            }
            Value::Map(entries) => Node::tagged(tag::MAP, self.node(entries.into_iter().collect())?),
            Value::Record(record) if record.is_some() => Node::tagged(tag::SOME, self.node(record.into_fields())?),
            Value::Record(record) => self.node(record.into_plain())?,
            Value::Other(opaque) => {
                self.node(opaque.to_plain().ok_or_else(|| unsupported(format!("{found} shows no structure")))?)?
            }
        })
    }
}
