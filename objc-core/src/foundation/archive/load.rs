//! From an archive to objects: first each is made, then the links between them are stored.

use std::cell::RefCell;

use super::node::{Node, tag};
use super::restorable::GivenFields;
use super::schema::{Fields, Saved, Schema, construction_order, name_of, needs_itself};
use super::trail::Trail;
use super::{Archive, Entry};
use crate::error::{Error, ErrorKind};
use crate::foundation::bridge;
use crate::foundation::invoke::invoke;
use crate::hash::HashMap;
use crate::marshal::{Record, TypeInfo, Value};
use crate::object::{AnyObject, Class, Id, ObjectType};
use crate::sel;
use crate::selector::Sel;
use crate::sync::Defer;

struct Loader<'a> {
    archive: &'a Archive,
    allowed: HashMap<&'static str, &'static Class>,
    /// `None` for those that are not made yet.
    objects: Vec<Option<Id<AnyObject>>>,
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidArchive, message)
}

pub(super) fn load<T: ObjectType + ?Sized>(archive: &Archive, allowed: &[&Class]) -> Result<Id<T>, Error> {
    let allowed = allowed.iter().map(|class| (class.name(), class.immortal())).collect();
    let mut loader = Loader { archive, allowed, objects: vec![None; archive.objects.len()] };

    // All that can be checked without an object is checked before any user code runs.
    let schemas = loader.schemas()?;
    let fields = |(index, entry): (usize, &Entry)| loader.fields(index, &schemas[&*entry.class]);
    let fields = archive.objects.iter().enumerate().map(fields).collect::<Result<Vec<_>, _>>()?;
    let order = construction_order(&fields).map_err(|(index, name)| loader.at(index, Some(name))(needs_itself()))?;

    for index in order {
        loader.objects[index] = Some(loader.make(index, &schemas[&*archive.objects[index].class], &fields[index])?);
    }
    let root = Value::from(loader.object(0)).into_rust().map_err(loader.at(0, None))?;
    loader.link(&fields).map(|()| root)
}

impl<'a> Loader<'a> {
    fn at(&self, index: usize, property: Option<&str>) -> impl Fn(Error) -> Error {
        move |error| Trail::through(&self.archive.objects).locate(error, "load", index, property)
    }

    fn object(&self, index: usize) -> &Id<AnyObject> {
        self.objects[index].as_ref().expect("an object is made before what needs it")
    }

    fn class(&self, name: &str) -> Result<&'static Class, Error> {
        self.allowed.get(name).copied().ok_or_else(|| invalid(format!("the class {name:?} is not among those allowed")))
    }

    fn schemas(&self) -> Result<HashMap<&'a str, Schema>, Error> {
        let mut schemas = HashMap::default();
        for (index, Entry { class, .. }) in self.archive.objects.iter().enumerate() {
            if !schemas.contains_key(&**class) {
                schemas.insert(&**class, self.class(class).and_then(Schema::of).map_err(self.at(index, None))?);
            }
        }
        Ok(schemas)
    }

    fn fields<'s>(&self, index: usize, schema: &'s Schema) -> Result<Fields<'s>, Error>
    where
        'a: 's,
    {
        let mut fields = Fields::new();
        for (name, node) in &self.archive.objects[index].properties {
            let at = self.at(index, Some(name));
            let Some(saved) = schema.property(name).map_err(&at)? else { continue };
            let mut dangling = None;
            node.each_reference(None, &mut |target, _| {
                dangling = dangling.or((target >= self.objects.len()).then_some(target))
            });
            if dangling.is_some() {
                return Err(at(invalid(format!("it refers to none of the archive's {} objects", self.objects.len()))));
            }
            fields.push((saved, node));
        }
        fields.sort_by_key(|(saved, _)| saved.property.name());
        if let Some(twins) = fields.windows(2).find(|pair| std::ptr::eq(pair[0].0, pair[1].0)) {
            return Err(self.at(index, Some(twins[0].0.property.name()))(invalid("it is there twice")));
        }
        let is_missing =
            |saved: &&Saved| saved.is_required && !fields.iter().any(|(own, _)| std::ptr::eq(*own, *saved));
        match schema.properties.iter().find(is_missing) {
            Some(missing) => {
                Err(self.at(index, Some(missing.property.name()))(invalid("it is missing, and has no default")))
            }
            None => Ok(fields),
        }
    }

    /// The object with all its stored values but the links that can wait, so that it hashes as it will later.
    fn make(&self, index: usize, schema: &Schema, fields: &Fields<'_>) -> Result<Id<AnyObject>, Error> {
        let mut given = GivenFields(Vec::new());
        for (saved, node) in fields {
            if let Some(field) = saved.field.filter(|_| saved.comes_first()) {
                let made =
                    self.value(node).and_then(field.make).map_err(self.at(index, Some(saved.property.name())))?;
                given.0.push((name_of(field), made));
            }
        }
        let object = schema.instantiate(given).map_err(self.at(index, None))?;
        for (saved, node) in fields.iter().filter(|(saved, node)| saved.field.is_some() && !has_references(node)) {
            self.write(index, &object, saved, node)?;
        }
        Ok(object)
    }

    fn write(&self, index: usize, object: &AnyObject, saved: &Saved, node: &Node) -> Result<(), Error> {
        self.value(node)
            .and_then(|value| saved.write(object, value))
            .map_err(|error| self.unfit_member(saved.property.rust_type(), node).unwrap_or(error))
            .map_err(self.at(index, Some(saved.property.name())))
    }

    /// Which member keeps a list from converting, and why.
    fn unfit_member(&self, list: Option<&TypeInfo>, node: &Node) -> Option<Error> {
        let (Some(own), Node::List(members)) = (list?.member_type(), node) else { return None };
        members.iter().enumerate().find_map(|(index, member)| {
            let error = self.value(member).and_then(|value| own.hold(value)).err()?;
            Some(self.unfit_member(Some(own), member).unwrap_or(error).during(format_args!("member {index}")))
        })
    }

    /// Stores the links, then calls the setters, then wakes each object; in each step, owners after what they own.
    fn link(&self, fields: &[Fields<'_>]) -> Result<(), Error> {
        let each =
            || fields.iter().enumerate().rev().flat_map(|(index, own)| own.iter().map(move |field| (index, field)));
        // After a failure the links are taken out again, since a cycle would keep its objects for ever.
        let replaced = RefCell::new(Vec::<(usize, &Saved, Value)>::new());
        let _unlink = Defer(|| {
            for (index, saved, old) in replaced.take() {
                _ = saved.write(self.object(index), old);
            }
        });
        let links = each().filter(|(_, (saved, node))| saved.field.is_some() && has_references(node));
        for (index, (saved, node)) in links.chain(each().filter(|(_, (saved, _))| saved.field.is_none())) {
            let old = has_references(node).then(|| saved.read(self.object(index)).ok()).flatten();
            replaced.borrow_mut().extend(old.map(|old| (index, *saved, old)));
            self.write(index, self.object(index), saved, node)?;
        }
        for index in (0..fields.len()).rev().filter(|index| self.object(*index).responds_to(sel!(awakeFromArchive))) {
            invoke(self.object(index), sel!(awakeFromArchive), &[]).map_err(self.at(index, None))?;
        }
        drop(replaced.take());
        Ok(())
    }

    fn value(&self, node: &Node) -> Result<Value, Error> {
        if let Some((tag, contents)) = node.as_tagged() {
            return self
                .tagged(tag, contents)?
                .ok_or_else(|| invalid(format!("its {tag:?} is no tag, or has the wrong contents")));
        }
        Ok(match node {
            Node::Bool(flag) => Value::Bool(*flag),
            Node::Int(integer) => Value::from(*integer),
            Node::Float(float) => Value::Float(*float),
            Node::String(text) => text.into(),
            Node::List(nodes) => nodes.iter().map(|node| self.value(node)).collect::<Result<_, _>>()?,
            Node::Map(entries) => {
                let entry = |(key, node): &(_, Node)| Ok((Value::from(AsRef::<str>::as_ref(key)), self.value(node)?));
                Value::Map(entries.iter().map(entry).collect::<Result<_, Error>>()?)
            }
        })
    }

    fn tagged(&self, tag: &str, contents: &Node) -> Result<Option<Value>, Error> {
        Ok(match (tag, contents) {
            (tag::REFERENCE, Node::Int(index)) => Some(self.object(*index as usize).into()),
            (tag::NIL, Node::Bool(true)) => Some(Value::Nil),
            (tag::SOME, _) => Some(Record::some(self.value(contents)?)),
            (tag::INT, Node::String(digits)) => {
                digits.parse().map(Value::Int).or_else(|_| digits.parse::<u128>().map(Value::from)).ok()
            }
            (tag::FLOAT, Node::String(text)) => text.parse().ok().map(Value::Float),
            (tag::MAP, _) => self.value(contents)?.convert().map(Value::Map),
            (tag::OBJECT, _) => {
                Some(self.value(contents)?).filter(|plain| plain.as_object().is_none()).and_then(bridge)
            }
            (tag::CLASS, Node::String(name)) => Some(self.class(name)?.retain().into()),
            (tag::SELECTOR, Node::String(name)) => Some(Sel::register(name).into()),
            _ => None,
        })
    }
}

fn has_references(node: &Node) -> bool {
    let mut found = false;
    node.each_reference(None, &mut |_, _| found = true);
    found
}
