//! A module's protocols. The first of a name gives the real one its contents, and every copy then stands for that.

use foldhash::HashMap;
use objc_core::{Protocol, Sel};

use super::Name;
use super::emitted::{EmittedProtocol, List, ProtocolList};
use crate::names;
use crate::reflection::{Kind, ProtocolContents, define_protocol, defined_protocol};

#[derive(Default)]
pub(super) struct Protocols(HashMap<Name, &'static Protocol>);

impl Protocols {
    pub(super) fn load_all(&mut self, list: Option<&'static ProtocolList>) -> Vec<&'static Protocol> {
        ProtocolList::items(list).iter().map(|emitted| self.load(emitted)).collect()
    }

    pub(super) fn load(&mut self, emitted: &'static EmittedProtocol) -> &'static Protocol {
        let adopted = match emitted.object.real() {
            Ok(real) => return real,
            // SAFETY: until it stands for a real protocol, the word is null or the list of those that it adopts.
            Err(adopted) => self.load_all(unsafe { adopted.cast::<ProtocolList>().as_ref() }),
        };
        let name = emitted.object.name.get().unwrap_or_default();
        let real = *self.0.entry(name).or_insert_with(|| {
            let name = names::from_c(name);
            defined_protocol(&name).unwrap_or_else(|| define_protocol(&name, contents(emitted, adopted)))
        });
        emitted.object.stand_for(real);
        real
    }
}

fn contents(emitted: &EmittedProtocol, adopted: Vec<&'static Protocol>) -> ProtocolContents {
    let mut contents = ProtocolContents::default();
    contents.adopted = adopted;
    for (is_instance, methods) in [true, false].into_iter().zip(emitted.methods) {
        for method in List::items(methods) {
            let selector = Sel::register(&method.name.to_str().unwrap_or_default());
            contents.add_method(Kind { is_required: true, is_instance }, selector.into(), method.types);
        }
    }
    contents
}
