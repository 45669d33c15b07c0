//! The making and the end of an object.

use std::cell::{Cell, RefCell};

use objc_core::prelude::*;

use crate::attachments::{ASSOCIATIONS, associate_three, holding};
use crate::fuse::{Fuse, check, fuse, reach};
use crate::initializers::load;
use crate::specimens::{Base, BaseIvars};
use crate::support::pair;

#[objc_class(superclass = Base)]
struct Derived {
    _first: Fuse,
    _second: Fuse,
}

#[objc_class]
impl Derived {
    #[objc_dealloc]
    fn finish(&self) {
        reach("dealloc");
    }
}

impl Drop for Derived {
    fn drop(&mut self) {
        reach("drop");
    }
}

#[test]
fn while_an_object_is_built() {
    #[derive(Default)]
    struct Late(#[expect(dead_code, reason = "it is only built and dropped")] Fuse, LateDefault);
    struct LateDefault;

    impl Default for LateDefault {
        fn default() -> Self {
            reach("later default");
            Self
        }
    }

    #[objc_class(superclass = Base)]
    #[derive(Default)]
    struct Declared {
        _late: Late,
    }

    let places = ["default", "later default", "init"];
    check(&places, || drop(Declared::new()));
    for superclass in [Base::class(), Declared::class()] {
        let mut made = pair(superclass);
        made.add_ivar::<Fuse>("early").unwrap();
        if superclass == Base::class() {
            made.add_ivar::<Late>("late").unwrap();
        }
        let made = made.register().unwrap();
        check(&places, || drop(made.invoke("new", &[]).unwrap()));
    }
}

#[test]
fn at_each_step_of_an_object_s_end() {
    load();
    let mut made = pair(Derived::class());
    let ivars = ["ivar 0", "ivar 1"].map(|name| (name, made.add_ivar::<Cell<Option<Fuse>>>(name).unwrap()));
    made.on_dealloc(|_: &Derived| reach("dealloc closure")).unwrap();
    let (class, weak) = (made.register().unwrap(), RefCell::new(Weak::new()));

    let code = ["dealloc closure", "dealloc", "superclass's dealloc", "drop", "superclass's drop"];
    let values = ["ivar 0", "ivar 1", "first field", "second field", "inherited field", "hook"];
    check(&[&code[..], &values, &ASSOCIATIONS].concat(), || {
        assert!(weak.borrow().upgrade().is_none());
        let base = BaseIvars { _field: fuse("inherited field") };
        let fields = DerivedIvars { base, _first: fuse("first field"), _second: fuse("second field") };
        let object = class.instantiate_with(fields).unwrap();
        ivars.iter().for_each(|(name, ivar)| ivar.get(&object).unwrap().set(Some(fuse(name))));
        associate_three(&object);
        object.hook(sel!(hash), holding!("hook", usize)).unwrap().keep();
        weak.replace(Id::downgrade(&object));
    });
}

#[test]
fn in_a_pool_or_its_drain() {
    let pooled = |name| Id::autorelease(Id::new(BaseIvars { _field: fuse(name) }));
    check(&["body", "outer", "older", "newer"], || {
        autoreleasepool(|| {
            pooled("outer");
            autoreleasepool(|| {
                pooled("older");
                pooled("newer");
                reach("body");
            });
        });
    });
}
