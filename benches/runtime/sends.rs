//! Warm sends beside `dyn Trait` calls. Both sides run the same loop over as many heap objects, and the same bodies.

use std::hint::black_box;

use objc_core::prelude::*;

use crate::harness::{Row, Table};

const OBJECTS: usize = 512;

#[objc_class]
struct Shape {
    size: u64,
}

#[objc_class]
impl Shape {
    /// Every subclass overrides this.
    #[objc_method]
    fn area(&self, scale: u64) -> u64 {
        self.size + scale
    }

    /// None overrides this.
    #[objc_method]
    fn width(&self, scale: u64) -> u64 {
        self.size + scale
    }

    #[objc_method]
    fn compare(&self, other: &Shape) -> u64 {
        self.size + other.size
    }

    #[objc_method]
    fn measure(&self, ruler: &mut Ruler<'_>) -> &u64 {
        *ruler.0 += 1;
        &self.size
    }
}

struct Ruler<'a>(&'a mut u64);

trait Plain {
    fn area(&self, scale: u64) -> u64;
    fn compare(&self, other: &u64) -> u64;
    fn measure(&self, ruler: &mut Ruler<'_>) -> &u64;
}

struct PlainShape<const N: u64>(u64);

impl<const N: u64> Plain for PlainShape<N> {
    fn area(&self, scale: u64) -> u64 {
        self.0 + scale + N
    }

    fn compare(&self, other: &u64) -> u64 {
        self.0 + other
    }

    fn measure(&self, ruler: &mut Ruler<'_>) -> &u64 {
        *ruler.0 += 1;
        &self.0
    }
}

type Makers = (fn() -> Id<Shape>, fn() -> Box<dyn Plain>);

macro_rules! subclasses {
    ($($n:literal)*) => {
        [$({
            #[objc_class(superclass = Shape)]
            struct Subclass;

            #[objc_class]
            impl Subclass {
                #[objc_method]
                fn area(&self, scale: u64) -> u64 {
                    self.size + scale + $n
                }
            }

            (|| Id::new(SubclassIvars { base: ShapeIvars { size: 1 } }).upcast(), || Box::new(PlainShape::<$n>(1)))
        }),*]
    };
}

const SUBCLASSES: [Makers; 64] = subclasses!(
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
    33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
);

/// Objects of the classes that `pick` names, as `Shape`s, erased, and as trait objects.
struct Crowd {
    typed: Vec<Id<Shape>>,
    erased: Vec<Id<AnyObject>>,
    plain: Vec<Box<dyn Plain>>,
}

impl Crowd {
    fn new(count: usize, pick: impl FnMut(usize) -> usize) -> Self {
        let makers: Vec<_> = (0..count).map(pick).map(|index| SUBCLASSES[index]).collect();
        let typed: Vec<_> = makers.iter().map(|(object, _)| object()).collect();
        let erased = typed.iter().map(|object| object.clone().upcast()).collect();
        Self { typed, erased, plain: makers.iter().map(|(_, plain)| plain()).collect() }
    }
}

#[inline(always)]
fn sum<T>(items: &[T], call: impl Fn(&T) -> u64) {
    let mut total = 0_u64;
    for item in black_box(items) {
        total = total.wrapping_add(call(item));
    }
    black_box(total);
}

pub fn measure(table: &Table) {
    let mut state = 1_u64;
    let random = |_| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 58) as usize
    };
    let (one, many) = (Crowd::new(OBJECTS, |_| 0), Crowd::new(OBJECTS, |index| index % 64));
    let shuffled = Crowd::new(OBJECTS, random);
    let row = |work| Row { work, baseline: "`dyn Trait` call" };
    let plain = |crowd: &Crowd| sum(&crowd.plain, |shape| shape.area(2));

    for (work, crowd) in [
        ("Erased send, one class", &one),
        ("Erased send, 64 classes in turn", &many),
        ("Erased send, 64 classes shuffled", &shuffled),
    ] {
        let send = || sum(&crowd.erased, |any| msg_send![any, area: 2_u64]);
        table.row(row(work), OBJECTS, send, || plain(crowd));
    }

    let inherited = || sum(&many.erased, |any| msg_send![any, width: 2_u64]);
    table.row(row("Erased send, 64 classes that inherit the method"), OBJECTS, inherited, || plain(&one));

    let offset = black_box(1);
    Shape::class()
        .add_method(sel!(depth:), move |shape: &Shape, scale: u64| shape.size + scale + offset)
        .expect("it is new");
    let closure = || sum(&one.erased, |any| msg_send![any, depth: 2_u64]);
    table.row(row("Erased send to a closure with captures"), OBJECTS, closure, || plain(&one));

    let owned = Box::new(offset);
    Shape::class()
        .add_method(sel!(height:), move |shape: &Shape, scale: u64| shape.size + scale + *owned)
        .expect("it is new");
    let closure = || sum(&one.erased, |any| msg_send![any, height: 2_u64]);
    table.row(row("Erased send to a closure whose captures need dropping"), OBJECTS, closure, || plain(&one));

    let shapes: Vec<_> = (0..OBJECTS).map(|_| Id::new(ShapeIvars { size: 1 })).collect();
    let inherited = || sum(&one.typed, |shape| shape.width(2));
    table.row(row("Typed call, method not overridden"), OBJECTS, inherited, || plain(&one));
    let own = || sum(&shapes, |shape| shape.area(2));
    table.row(row("Typed call, overridden in other classes"), OBJECTS, own, || plain(&one));
    let overridden = || sum(&one.typed, |shape| shape.area(2));
    table.row(row("Typed call that reaches an override"), OBJECTS, overridden, || plain(&one));

    let (shape, any): (&Shape, &AnyObject) = (&shapes[0], &shapes[0]);
    let compare = || sum(&one.plain, |plain| plain.compare(&1));
    let proven = || sum(&one.erased, |receiver| msg_send![receiver, compare: shape]);
    table.row(row("Erased send, typed object argument"), OBJECTS, proven, compare);
    let checked = || sum(&one.erased, |receiver| msg_send![receiver, compare: any]);
    table.row(row("Erased send, erased object argument"), OBJECTS, checked, compare);

    let borrowing = || sum(&one.erased, |any| *msg_send![any, measure: &mut Ruler(&mut 0); fn(&mut Ruler<'_>) -> &u64]);
    let measure = || sum(&one.plain, |plain| *plain.measure(&mut Ruler(&mut 0)));
    table.row(row("Erased send with lifetimes in its argument and result"), OBJECTS, borrowing, measure);
}
