//! What a class says about a key: whether its setters notify, and which other keys it depends on.

use crate::error::Error;
use crate::foundation::kvc::Caller;
use crate::foundation::kvc::accessor::Accessor;
use crate::foundation::{NSObject, NSString};
use crate::marshal::Return;
use crate::method::MessageName;
use crate::object::{AnyObject, Class, ClassType};
use crate::registry::capitalized;
use crate::sel;
use crate::selector::Sel;

pub(crate) fn notifies_automatically(caller: Caller, object: &AnyObject, key: &str) -> Result<bool, Error> {
    ask(caller, object.class(), sel!(automaticallyNotifiesObserversForKey:), key, Caller::usually_notifies)
}

pub(super) fn paths_affecting(caller: Caller, object: &AnyObject, key: &str) -> Result<Vec<String>, Error> {
    let (class, selector) = (object.class(), sel!(keyPathsForValuesAffectingValueForKey:));
    // SAFETY: in Objective-C that method returns a set.
    match unsafe { caller.ask_override(class, selector, key) }? {
        Some(paths) => caller.convert(paths).map_err(|error| error.during(MessageName::of(class, selector))),
        None => ask(caller, class, selector, key, Caller::usual_paths_affecting),
    }
}

/// What `NSObject` answers.
impl Caller {
    /// `automaticallyNotifiesObserversForKey:`.
    pub fn usually_notifies(self, class: &Class, key: &str) -> Result<bool, Error> {
        Ok(ask_by_name(self, class, "automaticallyNotifiesObserversOf", key)?.unwrap_or(true))
    }

    /// `keyPathsForValuesAffectingValueForKey:`.
    pub fn usual_paths_affecting(self, class: &Class, key: &str) -> Result<Vec<String>, Error> {
        Ok(ask_by_name(self, class, "keyPathsForValuesAffecting", key)?.unwrap_or_default())
    }
}

/// A class under another root gets the answer that `NSObject` would give. Objective-C is given that answer directly,
/// since the method itself asks as Rust.
fn ask<R: Return>(
    caller: Caller,
    class: &Class,
    selector: Sel,
    key: &str,
    usual: fn(Caller, &Class, &str) -> Result<R, Error>,
) -> Result<R, Error> {
    let method = class.isa().lookup(selector)?;
    if method.is_none() || (!caller.is_rust() && method == NSObject::class().isa().lookup(selector)?) {
        return usual(caller, class, key);
    }
    class.send(selector, (&*NSString::from_str(key),))
}

/// Asks the class method whose name ends in the key, if there is one.
fn ask_by_name<R: Return>(caller: Caller, class: &Class, prefix: &str, key: &str) -> Result<Option<R>, Error> {
    let name = [prefix, &capitalized(key)].concat();
    let answer = Accessor::named(caller, class.isa(), &name, 0)
        .and_then(|method| method.map(|method| caller.convert(method.read(class)?)).transpose());
    answer.map_err(|error| error.during(format_args!("+[{class} {name}]")))
}
