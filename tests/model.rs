//! Random changes to classes and objects, with each send compared to a model that has no cache, chain or substituted
//! isa. The seed is fixed, so a failure repeats.
#![forbid(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use objc_core::prelude::*;
use objc_core::{ErrorKind, Guard, SharedGuard};

const SEED: u64 = 0x0B1E_C71F;
const ROUNDS: usize = 60;
const STEPS_PER_ROUND: usize = 150;

/// Each piece of code has a number, and a send returns those of the pieces that ran, innermost first.
type Trace = Vec<u32>;

#[objc_class]
#[derive(Default)]
struct Base {
    #[objc_property]
    level: Cell<u32>,
}

#[objc_class]
impl Base {
    #[objc_method]
    fn a(&self) -> Trace {
        vec![1]
    }

    #[objc_method]
    fn b(&self) -> Trace {
        vec![2]
    }
}

#[objc_class(superclass = Base)]
#[derive(Default)]
struct Derived;

/// The last two are missing until something adds them.
const SELECTORS: [&str; 4] = ["a", "b", "c", "d"];

fn selector(index: usize) -> Sel {
    Sel::register(SELECTORS[index])
}

/// Sends through call sites that stay warm for the whole run; `a` and `b` are calls that the compiler knows.
fn send(object: &Base, index: usize, is_erased: bool) -> Result<Trace, SendError> {
    let any: &AnyObject = object;
    match (index, is_erased) {
        (0, false) => Ok(object.a()),
        (1, false) => try_msg_send![object, b],
        (0, true) => try_msg_send![any, a],
        (2, _) => try_msg_send![any, c],
        (3, false) => try_msg_send![any, d],
        _ => any.send(selector(index), ()),
    }
}

#[derive(Clone, Copy)]
enum Body {
    Code(u32),
    /// What an exchange makes of an inherited method: whatever the superclass answers to this selector.
    Inherited(usize),
}

struct ModelClass {
    real: &'static Class,
    parent: Option<usize>,
    /// The declared class that it is or was made from. An object never leaves its own.
    declared: usize,
    bodies: HashMap<usize, Body>,
    /// What its own `setLevel:` adds to the value.
    setter: Option<u32>,
}

struct ModelObject {
    real: Id<Base>,
    class: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Class(usize),
    Object(usize),
}

struct Hook {
    owner: Owner,
    selector: usize,
    number: u32,
    _guards: (Option<SharedGuard>, Option<Guard>),
}

struct Observer {
    object: usize,
    number: u32,
    _guard: Guard,
}

struct World {
    random: u64,
    numbers: u32,
    classes: Vec<ModelClass>,
    objects: Vec<ModelObject>,
    /// Oldest first.
    hooks: Vec<Hook>,
    observers: Vec<Observer>,
    /// The observer's number, and the old and new values.
    heard: Rc<RefCell<Vec<(u32, u32, u32)>>>,
    /// Each hook holds a clone.
    captures: Arc<()>,
    history: Vec<String>,
}

/// The model.
impl World {
    fn answer(&self, class: usize, selector: usize) -> Option<Trace> {
        let ModelClass { parent, bodies, .. } = &self.classes[class];
        let inner = match bodies.get(&selector) {
            Some(Body::Code(number)) => vec![*number],
            Some(Body::Inherited(other)) => self.answer((*parent)?, *other)?,
            None => self.answer((*parent)?, selector)?,
        };
        Some(self.around(inner, Owner::Class(class), selector))
    }

    fn around(&self, mut trace: Trace, owner: Owner, selector: usize) -> Trace {
        trace.extend(self.hooks_of(owner).filter(|hook| hook.selector == selector).map(|hook| hook.number));
        trace
    }

    fn hooks_of(&self, owner: Owner) -> impl Iterator<Item = &Hook> {
        self.hooks.iter().filter(move |hook| hook.owner == owner)
    }

    fn added_by_setter(&self, class: usize) -> u32 {
        let ModelClass { setter, parent, .. } = self.classes[class];
        setter.or(parent.map(|parent| self.added_by_setter(parent))).unwrap_or(0)
    }

    fn observers_of(&self, object: usize) -> impl Iterator<Item = u32> {
        self.observers.iter().filter(move |observer| observer.object == object).map(|observer| observer.number)
    }

    /// What an exchange puts in the class `to`, in place of this method of `from`.
    fn moved(&self, from: usize, selector: usize, to: usize) -> Option<Body> {
        let mut ancestors = std::iter::successors(Some(from), |class| self.classes[*class].parent);
        match ancestors.find_map(|class| Some((class, *self.classes[class].bodies.get(&selector)?)))? {
            (holder, body) if holder == to => Some(body),
            _ if from == to => Some(Body::Inherited(selector)),
            _ => self.answer(from, selector).map(|trace| Body::Code(trace[0])),
        }
    }
}

/// Each step does one thing to both the runtime and the model, and says what.
impl World {
    fn below(&mut self, bound: usize) -> usize {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.random >> 33) as usize % bound
    }

    fn number(&mut self) -> u32 {
        self.numbers += 1;
        self.numbers
    }

    fn method(&mut self) -> (usize, usize) {
        let class = self.below(self.classes.len());
        // The declared classes outlive the round, and must go on lacking two selectors.
        (class, self.below(if class < 2 { 2 } else { SELECTORS.len() }))
    }

    fn new_class(&mut self) -> String {
        let (parent, name) = (self.below(self.classes.len()), format!("Made{}", self.number()));
        let ModelClass { real, declared, .. } = self.classes[parent];
        let real = ClassPair::allocate(real, &name).unwrap().register().unwrap();
        self.classes.push(ModelClass { real, parent: Some(parent), declared, bodies: HashMap::new(), setter: None });
        format!("new class under {parent}")
    }

    fn new_object(&mut self) -> String {
        let class = self.below(self.classes.len());
        self.objects.push(ModelObject { real: msg_send![self.classes[class].real, new], class });
        format!("new object of {class}")
    }

    fn add(&mut self) -> String {
        let ((class, index), number) = (self.method(), self.number());
        let ModelClass { real, bodies, .. } = &mut self.classes[class];
        let added = real.add_method(selector(index), move |_: &Base| vec![number]);
        assert_eq!(added.err().map(|error| error.kind()), bodies.get(&index).map(|_| ErrorKind::Conflict));
        bodies.entry(index).or_insert(Body::Code(number));
        format!("add {number} as {class}.{index}")
    }

    fn replace(&mut self) -> String {
        let ((class, index), number) = (self.method(), self.number());
        let ModelClass { real, bodies, .. } = &mut self.classes[class];
        let old = real.replace_method(selector(index), move |_: &Base| vec![number]).unwrap();
        assert_eq!(old.is_some(), bodies.insert(index, Body::Code(number)).is_some());
        format!("replace {class}.{index} with {number}")
    }

    fn exchange(&mut self) -> String {
        let ((class, first), (mut other, mut second)) = (self.method(), self.method());
        if self.below(2) == 0 {
            (other, second) = (class, if class < 2 { second % 2 } else { second });
        }
        let bodies = self.moved(class, first, other).zip(self.moved(other, second, class));
        let real = self.classes[class].real;
        let exchanged = real.exchange_methods_with(selector(first), self.classes[other].real, selector(second));
        assert_eq!(exchanged.err().map(|error| error.kind()), bodies.is_none().then_some(ErrorKind::NotFound));
        if let Some((from_first, from_second)) = bodies {
            self.classes[class].bodies.insert(first, from_second);
            self.classes[other].bodies.insert(second, from_first);
        }
        format!("exchange {class}.{first} and {other}.{second}")
    }

    fn hook(&mut self) -> String {
        let ((mut class, index), number, capture) = (self.method(), self.number(), self.captures.clone());
        let hook = move |_: &Base, original: &dyn Fn() -> Trace| {
            let _held = &capture;
            [original(), vec![number]].concat()
        };
        let object = self.below(self.objects.len() * 2);
        let (owner, guards) = match self.objects.get(object) {
            Some(ModelObject { real, class: own_class }) => {
                class = *own_class;
                (Owner::Object(object), real.hook(selector(index), hook).map(|guard| (None, Some(guard))))
            }
            None => {
                let guard = self.classes[class].real.hook(selector(index), hook);
                (Owner::Class(class), guard.map(|guard| (Some(guard), None)))
            }
        };
        assert_eq!(guards.is_ok(), self.answer(class, index).is_some());
        self.hooks.extend(guards.map(|_guards| Hook { owner, selector: index, number, _guards }));
        format!("hook {number} on {class}.{index}, or object {object} if there is one")
    }

    fn unhook(&mut self) -> String {
        let index = self.below(self.hooks.len().max(1));
        format!("unhook {:?}", (index < self.hooks.len()).then(|| self.hooks.remove(index).number))
    }

    fn observe(&mut self) -> String {
        let (object, number, heard) = (self.below(self.objects.len()), self.number(), self.heard.clone());
        let callback = move |change: &Change<u32>| heard.borrow_mut().push((number, change.old, change.new));
        let _guard = self.objects[object].real.observe("level", callback).unwrap();
        self.observers.push(Observer { object, number, _guard });
        format!("observer {number} on object {object}")
    }

    fn unobserve(&mut self) -> String {
        let index = self.below(self.observers.len().max(1));
        format!("unobserve {:?}", (index < self.observers.len()).then(|| self.observers.remove(index).number))
    }

    fn replace_setter(&mut self) -> String {
        let (class, added) = (self.below(self.classes.len()), self.number());
        let setter = move |this: &Base, level: u32| this.level.set(level + added);
        self.classes[class].real.replace_method(sel!(setLevel:), setter).unwrap();
        self.classes[class].setter = Some(added);
        format!("replace the setter of {class}")
    }

    fn change_class(&mut self) -> String {
        let (object, class) = (self.below(self.objects.len()), self.below(self.classes.len()));
        let (old, new) = (&self.classes[self.objects[object].class], &self.classes[class]);
        let is_allowed = old.declared == new.declared
            && self.hooks_of(Owner::Object(object)).all(|hook| self.answer(class, hook.selector).is_some());
        assert_eq!(self.objects[object].real.set_class(new.real).ok(), is_allowed.then_some(old.real));
        if is_allowed {
            self.objects[object].class = class;
        }
        format!("make object {object} a {class}")
    }

    /// Only some sends follow each step, so that changes meet cold caches as well as warm ones.
    fn compare(&mut self) {
        let (object, index, is_erased) = (self.below(self.objects.len()), self.below(4), self.below(2) == 0);
        let (ModelObject { real, class }, owner) = (&self.objects[object], Owner::Object(object));
        let expected = self.answer(*class, index).map(|trace| self.around(trace, owner, index));
        let actual = send(real, index, is_erased).map_err(|error| error.kind());

        assert_eq!(real.responds_to(selector(index)), expected.is_some());
        assert_eq!(actual, expected.ok_or(ErrorKind::UnrecognizedSelector), "object {object}, selector {index}");
        assert_eq!(real.class(), self.classes[*class].real);
        assert_eq!(real.isa() == real.class(), self.hooks_of(owner).count() + self.observers_of(object).count() == 0);
        assert_eq!(Arc::strong_count(&self.captures), self.hooks.len() + 1);
    }

    fn compare_a_set(&mut self) {
        let (object, level, is_by_key) = (self.below(self.objects.len()), self.number(), self.below(2) == 0);
        let ModelObject { real, class } = &self.objects[object];
        let (old, new) = (real.level.get(), level + self.added_by_setter(*class));
        if is_by_key {
            real.set_value_for_key("level", level).unwrap()
        } else {
            real.set_level(level)
        }

        let mut heard = self.heard.take();
        heard.sort();
        assert_eq!(heard, Vec::from_iter(self.observers_of(object).map(|number| (number, old, new))));
        assert_eq!((real.level(), Rc::strong_count(&self.heard)), (new, self.observers.len() + 1));
    }

    fn round(&mut self) {
        let steps = [
            Self::new_class,
            Self::new_object,
            Self::add,
            Self::replace,
            Self::exchange,
            Self::hook,
            Self::hook,
            Self::unhook,
            Self::unhook,
            Self::observe,
            Self::unobserve,
            Self::replace_setter,
            Self::change_class,
        ];
        self.history = vec![self.new_object()];
        for _ in 0..STEPS_PER_ROUND {
            let step = steps[self.below(steps.len())](self);
            self.history.push(step);
            (0..6).for_each(|_| self.compare());
            self.compare_a_set();
        }
        self.hooks.clear();
        self.objects.clear();
        self.observers.clear();
        self.classes.truncate(2);
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The round's steps so far:\n{}", self.history.join("\n"));
        }
    }
}

#[test]
fn the_runtime_agrees_with_a_naive_model() {
    let bodies = HashMap::from([(0, Body::Code(1)), (1, Body::Code(2))]);
    let mut world = World {
        random: SEED,
        numbers: 2,
        classes: vec![
            ModelClass { real: Base::class(), parent: None, declared: 0, bodies, setter: None },
            ModelClass { real: Derived::class(), parent: Some(0), declared: 1, bodies: HashMap::new(), setter: None },
        ],
        objects: Vec::new(),
        hooks: Vec::new(),
        observers: Vec::new(),
        heard: Rc::default(),
        captures: Arc::default(),
        history: Vec::new(),
    };
    let declared = [0, 1].map(|index| Base::class().instance_method(selector(index)).unwrap().implementation());
    let setter = Base::class().instance_method(sel!(setLevel:)).unwrap().implementation();
    for _ in 0..ROUNDS {
        world.round();
        // With its own code back, a typed call is inlined again, and the next round must end that.
        for (index, code) in declared.into_iter().enumerate() {
            Base::class().replace_method(selector(index), code).unwrap();
            world.classes[0].bodies.insert(index, Body::Code(index as u32 + 1));
        }
        Base::class().replace_method(sel!(setLevel:), setter).unwrap();
        world.classes[0].setter = None;
    }
}
