use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn eat<T>(&self, _food: T) {} //~

    #[objc_method]
    fn drink(&self, _water: impl Sized) {} //~

    #[objc_method]
    fn toys(&self) -> impl Sized {} //~

    #[objc_method]
    async unsafe fn nap(&self) {} //~

    #[objc_method]
    const fn legs(&self) {} //~

    #[objc_method]
    extern "C" fn bark(&self) {} //~
}

fn main() {}
