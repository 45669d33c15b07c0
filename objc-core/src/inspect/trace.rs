//! Tracing: a hook on each method of a class or object, which reports the call and how it ended.

use std::cell::Cell;
use std::mem;

use std::sync::Arc;

use super::{TraceEvent, TraceStep};
use crate::error::Error;
use crate::hash::{HashMap, HashSet};
use crate::hooks::{Guard, Hook, Next, SharedGuard, hook_class, hookable_signature, remover};
use crate::interop::contain;
use crate::method::Frame;
use crate::object::{AnyObject, Class};
use crate::selector::Sel;
use crate::sync::local;
use crate::sync::{Defer, Mutex, ThreadKey, this_thread};

impl Class {
    /// Tells `sink` of each send to this class and its instances, until the guard is dropped. On a metaclass it
    /// traces the class methods alone.
    ///
    /// It is a [hook](Self::hook) on each safe method that the class has now, own or inherited, so it covers a subclass
    /// wherever that does not override. What the sink itself sends, as printing an object does, is not traced.
    ///
    /// ```
    /// # use objc_core::prelude::*;
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Till;
    ///
    /// #[objc_class]
    /// impl Till {
    ///     #[objc_method]
    ///     fn total(&self, items: u32) -> u32 {
    ///         items * 10
    ///     }
    /// }
    ///
    /// let (till, (log, lines)) = (Till::new(), std::sync::mpsc::channel());
    /// let trace = Till::class().trace(move |event| log.send(event.to_string()).unwrap())?;
    /// till.total(3);
    /// drop(trace);
    /// assert_eq!(Vec::from_iter(lines), ["-[Till total: 3]", "-[Till total:] returned 30"]);
    /// # Ok::<(), objc_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the runtime generated this class.
    pub fn trace(&self, sink: impl Fn(&TraceEvent<'_>) + Send + Sync + 'static) -> Result<SharedGuard, Error> {
        let (class, tracer) = (self.immortal(), Tracer::new(sink));
        class.require_changeable().map_err(|error| error.during(format_args!("cannot trace {class}")))?;
        let mut methods: Vec<_> = traceable(class, None).map(|selector| (class, selector)).collect();
        if !class.is_metaclass() {
            // A root class answers its own instance methods, which are traced already.
            methods.extend(traceable(class.isa(), Some(class)).map(|selector| (class.isa(), selector)));
        }
        let hooks = methods.into_iter().map(|(owner, selector)| hook_class(owner, selector, tracer.clone()));
        Ok(SharedGuard::new(ending_all(hooks.collect::<Result<_, _>>()?, SharedGuard::keep)))
    }
}

impl AnyObject {
    /// Tells `sink` of each send to this object alone, until the guard is dropped or the object dies. See
    /// [`Class::trace`].
    ///
    /// # Errors
    /// If the object is dying, or is thread-safe, which takes [`trace_shared`](Self::trace_shared).
    pub fn trace(&self, sink: impl Fn(&TraceEvent<'_>) + 'static) -> Result<Guard, Error> {
        self.require_confined("trace")?;
        let tracer = Tracer::new(sink);
        let hooks = self.hook_each_method(|selector| {
            // SAFETY: the object is confined.
            unsafe { self.add_hook(selector, tracer.clone()) }.map(|id| Guard::new(remover(self, id)))
        })?;
        Ok(Guard::new(ending_all(hooks, Guard::keep)))
    }

    /// [`trace`](Self::trace) for a thread-safe object.
    ///
    /// # Errors
    /// If the object is confined or dying, or is a class or tagged pointer, which has no isa of its own.
    pub fn trace_shared(&self, sink: impl Fn(&TraceEvent<'_>) + Send + Sync + 'static) -> Result<SharedGuard, Error> {
        let object = self.require_shared("trace")?;
        let tracer = Tracer::new(sink);
        let hooks = self.hook_each_method(|selector| {
            // SAFETY: the sink is `Send + Sync`, and so is the rest of a tracer.
            unsafe { self.add_hook(selector, tracer.clone()) }.map(|id| SharedGuard::new(remover(object, id)))
        })?;
        Ok(SharedGuard::new(ending_all(hooks, SharedGuard::keep)))
    }

    fn hook_each_method<G>(&self, hook: impl Fn(Sel) -> Result<G, Error>) -> Result<Vec<G>, Error> {
        let hooks: Result<_, _> = traceable(self.isa().without_generated(), None).map(hook).collect();
        hooks.map_err(|error| error.during(format_args!("cannot trace {}", self.isa().describe_instance())))
    }
}

/// The safe methods of `class` and of its ancestors below `limit`, each once.
fn traceable(class: &'static Class, limit: Option<&'static Class>) -> impl Iterator<Item = Sel> {
    let mut seen = HashSet::default();
    let methods = class.ancestors().take_while(move |above| Some(*above) != limit).flat_map(Class::methods);
    methods
        .map(|method| method.selector())
        .filter(move |selector| seen.insert(selector.identity()) && hookable_signature(class, *selector).is_ok())
}

/// What one guard does for many. If it is kept, and so never called, they are all kept.
fn ending_all<G>(guards: Vec<G>, keep: fn(G)) -> impl FnOnce() {
    struct KeptIfDropped<G>(Vec<G>, fn(G));

    impl<G> Drop for KeptIfDropped<G> {
        fn drop(&mut self) {
            self.0.drain(..).for_each(self.1);
        }
    }

    let guards = KeptIfDropped(guards, keep);
    move || { guards }.0.clear()
}

local! {
    /// Whether this thread is inside a sink, or is copying values for one.
    static IS_REPORTING: Cell<bool> = Cell::new(false);
}

fn untraced(report: impl FnOnce()) {
    IS_REPORTING.set(true);
    let _resume = Defer(|| IS_REPORTING.set(false));
    report();
}

struct Tracer<F> {
    sink: F,
    /// How many of this trace's sends each thread is inside of, where that is any.
    depths: Mutex<HashMap<ThreadKey, usize>>,
}

impl<F: Fn(&TraceEvent<'_>)> Tracer<F> {
    fn new(sink: F) -> Arc<Self> {
        Arc::new(Self { sink, depths: Mutex::default() })
    }

    /// Goes one send deeper until the guard is dropped, and returns the depth before.
    fn descend(&self) -> (usize, Defer<impl FnMut()>) {
        let thread = this_thread();
        let depth = *self.depths.lock().entry(thread).and_modify(|depth| *depth += 1).or_insert(1) - 1;
        let ascend = move || match depth {
            0 => _ = self.depths.lock().remove(&thread),
            _ => _ = self.depths.lock().insert(thread, depth),
        };
        (depth, Defer(ascend))
    }
}

impl<F: Fn(&TraceEvent<'_>)> Hook for Tracer<F> {
    fn run(&self, receiver: &AnyObject, frame: &mut dyn Frame, next: &Next<'_>) -> Result<(), Error> {
        if IS_REPORTING.get() {
            return next.call(receiver, frame);
        }
        let (selector, signature) = (next.selector, frame.signature());
        let (depth, _ascend) = self.descend();
        let report = |step: TraceStep<'_>| (self.sink)(&TraceEvent { receiver, selector, signature, depth, step });

        // The copies are gone before the call, so the method finds the reference counts that it would have.
        untraced(|| report(TraceStep::Sent(&frame.argument_values())));
        // A second panic that left this guard would abort, and a sink that has failed once may well fail again.
        let unwinding = Defer(|| contain(|| untraced(|| report(TraceStep::Unwound))));
        let outcome = next.call(receiver, frame);
        mem::forget(unwinding);
        untraced(|| match &outcome {
            Ok(()) => report(TraceStep::Returned(frame.result_value().as_ref())),
            Err(error) => report(TraceStep::Failed(error)),
        });
        outcome
    }
}
