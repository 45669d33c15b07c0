//! All that a layer needs from a later one. It names these, and nothing else above it.
//!
//! The order is `encoding` and `selector`, `object`, `marshal`, `method`, `registry`, `dispatch`, `ownership`,
//! `protocol`, `hooks`, `interop`, `foundation`, `inspect`.

// A class stores its finalizer, and a reference to an instance of it can be passed in a message.
pub(crate) use crate::marshal::Referent;
pub(crate) use crate::method::Implementation;

// A class is built and initialised on first use, runs code as an instance is made and dies, and is emptied when it is
// out of use.
pub(crate) use crate::registry::{ensure_initialized, realize, retire, run_constructed, run_finalizer};

// Types that derive `Encode` are declared as classes are.
pub(crate) use crate::registry::register_pending_classes;

// A send may find a method just before it goes.
pub(crate) use crate::dispatch::deliver_again;

// C callers and `+load` need a pool.
pub(crate) use crate::ownership::{autorelease, autoreleasepool};

// Code that an exchange made for one class may be installed in another.
pub(crate) use crate::hooks::portable;

// An Objective-C class takes part in an object's life through methods.
pub(crate) use crate::interop::{construct_ivars, send_dealloc, send_reserved};

// Rust may declare an Objective-C class and its methods.
pub(crate) use crate::interop::{bind_foreign_classes, declare_objc_method, foreign_class};

// Safe code may not do all with a library's classes that it may with its own.
pub(crate) use crate::interop::{
    Reach, have_one_framework_class, may_be_singleton, note_allocated, require_instantiable, require_uninitialized,
    require_vouched,
};

// The built-in classes may have to wait for an external Foundation, and then stand for its classes.
pub(crate) use crate::interop::{
    are_loads_held, is_foundation_awaited, is_namesake, keep_count_in_header, require_foundation,
};

// What only `libobjc` can do, if it is there.
pub(crate) use crate::interop::{advance_cache_version, drain_at_thread_exit, imp_of, require_methods, throw};

// The Foundation makes a message into an object, and a string or number too.
pub(crate) use crate::foundation::{bridge, forward_invocation};
