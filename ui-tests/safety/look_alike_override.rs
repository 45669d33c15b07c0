use objc_core::prelude::*;

#[derive(Encode)]
#[repr(C)]
struct Number(u32);

#[derive(Encode)]
#[repr(C)]
struct Letter(char);

#[objc_class]
struct Animal;

#[objc_class]
impl Animal {
    #[objc_method]
    fn hear(&self, _: Number) {}
}

#[objc_class(superclass = Animal)]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn hear(&self, _: Letter) {} //~
}

fn main() {}
