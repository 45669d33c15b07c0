//! The class that most of these tests use, with a place in each of its methods.

use objc_core::prelude::*;

use crate::fuse::{Fuse, fuse, reach};

#[objc_class]
#[derive(Default)]
pub struct Base {
    pub _field: Fuse,
}

#[objc_class]
impl Base {
    #[objc_method]
    fn init(&self) -> Id<Self> {
        reach("init");
        self.retain()
    }

    #[objc_method]
    pub fn work(&self, owned: Fuse, _borrowed: &Fuse, _object: Id<Base>) -> Fuse {
        reach("method");
        drop(owned);
        fuse("result")
    }

    #[objc_method]
    fn description(&self) -> Id<NSString> {
        reach("description");
        "a Base".into()
    }

    #[objc_method]
    fn is_equal(&self, _other: &AnyObject) -> bool {
        reach("isEqual:");
        true
    }

    #[objc_method]
    fn copy(&self) -> Id<Base> {
        let copy = Base::new();
        reach("copy method");
        copy
    }

    #[objc_dealloc]
    fn end(&self) {
        reach("superclass's dealloc");
    }
}

impl Drop for Base {
    fn drop(&mut self) {
        reach("superclass's drop");
    }
}

pub fn work(receiver: &AnyObject) {
    let _: Fuse = msg_send![receiver, work: fuse("owned"), borrowed: &fuse("borrowed"), object: Base::new()];
}
