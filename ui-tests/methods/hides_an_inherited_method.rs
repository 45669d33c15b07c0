use objc_core::prelude::*;

#[objc_class]
struct View;

#[objc_class]
impl View {
    #[objc_method]
    fn resize(&self, _width: u32, _height: u32) {}

    #[objc_method]
    fn redraw(&self) {}

    #[objc_method(setHidden:)]
    fn hide(&self, _is_hidden: bool) {}
}

#[objc_class(superclass = View)]
struct Button;

#[objc_class]
impl Button {
    #[objc_method]
    fn resize(&self, _w: u32, _h: u32) {} //~

    fn redraw(&self) {} //~

    #[objc_method]
    fn hide(&self, _is_hidden: bool) {} //~
}

fn main() {}
