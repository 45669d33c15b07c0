//! Every place where a layer reaches up into a later one. A lower layer names these and nothing else above it.
//!
//! The order is `encoding` and `selector`, `object`, `method`, `runtime`, `dispatch`, `ownership`, `dynamic`,
//! `foundation`, `observing`, `inspect`, `foreign`.

// Types that a lower layer stores without looking inside.
pub(crate) use crate::marshal::Referent;
pub(crate) use crate::method::Implementation;
pub(crate) use crate::protocol::Protocol;

// A class is built and initialised on first use, and an object's end may run a method.
pub(crate) use crate::registry::{ensure_initialized, realize, run_finalizer};

// Compiled classes take part in an object's life through methods.
pub(crate) use crate::registry::{construct_ivars, destruct_ivars, send_if_cached, send_reserved};

// C callers and `+load` need a pool.
pub(crate) use crate::ownership::{autorelease, autoreleasepool};

// Code that an exchange made for one class may be installed in another.
pub(crate) use crate::hooks::portable;

// A miss.
pub(crate) use crate::dispatch::resolve;
pub(crate) use crate::foundation::forward;

// Strings and numbers convert to and from their objects.
pub(crate) use crate::foundation::bridge;

pub(crate) const NS_OBJECT: &crate::object::StaticClass = crate::object::storage::<crate::foundation::NSObject>();
