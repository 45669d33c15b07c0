//! Whether a class conforms to a protocol, and declaring that it does.

use crate::object::{AnyObject, Class};
use crate::registry::{self, ClassPair, Protocol};

impl Class {
    /// Whether this class or a superclass adopts `protocol`, or one that adopts it. No method is checked.
    #[inline]
    pub fn conforms_to(&self, protocol: &Protocol) -> bool {
        self.is_known_to_conform(protocol) || self.search_for(protocol.immortal())
    }

    fn search_for(&self, protocol: &'static Protocol) -> bool {
        let mut runtime = registry::current();
        let conforms = self.ancestors().any(|class| runtime.adopts(class, protocol));
        if conforms {
            runtime.cache_conformance(self.immortal(), protocol);
        }
        conforms
    }

    /// Declares that the class conforms, and says whether that is news. No method is checked here; each send is.
    pub fn add_protocol(&self, protocol: &'static Protocol) -> bool {
        let (class, mut runtime) = (self.instance_class().without_generated(), registry::lock());
        let is_new = !runtime.adopts(class, protocol) && !class.is_retired();
        if is_new {
            runtime.adopt(class, protocol);
        }
        is_new
    }
}

impl ClassPair {
    /// As [`Class::add_protocol`].
    pub fn add_protocol(&mut self, protocol: &'static Protocol) -> bool {
        self.class.add_protocol(protocol)
    }
}

impl AnyObject {
    /// Whether the object's class conforms to `protocol`. An override of `conformsToProtocol:` is not consulted.
    pub fn conforms_to(&self, protocol: &Protocol) -> bool {
        self.class().conforms_to(protocol)
    }
}
