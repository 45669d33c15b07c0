//! The Rust half: classes that `shapes.m` uses, and declarations of those that it defines.

use std::cell::{Cell, RefCell};

use objc::{Block, export_class};
use objc_core::prelude::*;

thread_local! {
    pub static DOGS_DROPPED: Cell<u32> = const { Cell::new(0) };
    pub static LAST_WORDS: Cell<String> = const { Cell::new(String::new()) };
}

#[objc_protocol]
pub trait Keeper {
    #[objc_method]
    fn treats_for(&self, dog: &Dog) -> u32;
}

#[objc_class]
#[derive(Default)]
pub struct Dog {
    #[objc_property]
    pub age: Cell<u32>,
    #[objc_property]
    pub keeper: RefCell<Option<Id<dyn Keeper>>>,
}

export_class!(Dog);

#[objc_class]
impl Dog {
    #[objc_method]
    pub fn sound(&self) -> Id<NSString> {
        "woof".into()
    }

    #[objc_method]
    pub fn speak(&self) -> Id<NSString> {
        format!("says {}", self.sound()).into()
    }

    #[objc_method]
    fn greet(&self, other: &Dog) -> u32 {
        other.age()
    }

    #[objc_method]
    fn bite(&self) {
        panic!("bitten")
    }
}

impl Drop for Dog {
    fn drop(&mut self) {
        DOGS_DROPPED.set(DOGS_DROPPED.get() + 1);
    }
}

#[objc_class(superclass = NSProxy)]
pub struct Spy {
    dog: Id<Dog>,
    pub heard: RefCell<Vec<String>>,
}

impl Default for SpyIvars {
    fn default() -> Self {
        Self { base: NSProxyIvars {}, dog: Dog::new(), heard: RefCell::default() }
    }
}

#[objc_class]
impl Spy {
    #[objc_method]
    fn forward_invocation(&self, invocation: &NSInvocation) {
        self.heard.borrow_mut().push(invocation.to_string());
        invocation.invoke(&self.dog).unwrap();
    }
}

#[derive(Encode, Debug, PartialEq)]
#[repr(C)]
pub struct Bounds {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[objc_class(unsafe(foreign), reserved = 64)]
pub struct Shape;

#[objc_class(unsafe(foreign))]
impl Shape {
    #[objc_method]
    pub fn shape_labelled(label: &NSString) -> Id<Shape>;
    #[objc_method]
    pub fn deallocations() -> i32;
    #[objc_method]
    pub fn scale(&self) -> f64;
    #[objc_method]
    pub fn set_scale(&self, scale: f64);
    #[objc_method]
    pub fn label(&self) -> Option<Id<NSString>>;
    #[objc_method]
    pub fn set_label(&self, label: Option<&NSString>);
    #[objc_method]
    pub fn area(&self) -> f64;
    #[objc_method]
    pub fn scaled_area(&self) -> f64;
    #[objc_method]
    pub fn bounds_inset(&self, inset: f64) -> Bounds;
    #[objc_method]
    pub fn grow_from_c(&self);
    #[objc_method]
    fn find_spare(&self, spare: *mut *mut AnyObject);
    #[objc_method]
    pub fn deallocations_while_spare_is_in_use(&self) -> i32;
    #[objc_method]
    fn misdeclared(&self) -> f64;
    #[objc_method]
    fn promised_string(&self) -> Id<NSString>;
    #[objc_method]
    pub fn fail(&self);
    #[objc_method]
    pub fn sum(&self, term: Block<(i32,), i32>, up_to: i32) -> i32;
    #[objc_method]
    pub fn adder(&self, amount: i32) -> Block<(i32,), i32>;
}

#[objc_class(superclass = Shape)]
#[derive(Default)]
pub struct Circle {
    pub radius: Cell<f64>,
}

#[objc_class]
impl Circle {
    #[objc_method]
    pub fn area(&self) -> f64 {
        3.0 * self.radius.get().powi(2) + msg_send![super(self), area]
    }
}

impl Drop for Circle {
    fn drop(&mut self) {
        LAST_WORDS.set(self.label().map(|label| label.to_string()).unwrap_or_default());
    }
}

#[objc_class(unsafe(foreign), superclass = Shape)]
pub struct Square;

#[objc_class(superclass = Square)]
pub struct Cramped;

#[objc_class(unsafe(foreign))]
pub struct Script;

#[objc_class(unsafe(foreign))]
impl Script {
    #[objc_method]
    pub fn hear(dog: &AnyObject) -> Id<NSString>;
    #[objc_method]
    pub fn age(dog: &AnyObject, years: u32) -> u32;
    #[objc_method]
    pub fn complaint_about(dog: &Dog) -> Id<NSString>;
    #[objc_method]
    pub fn upset(dog: &Dog);
}
