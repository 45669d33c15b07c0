use objc_core::prelude::*;

#[objc_category(Measuring)]
impl NSString {
    #[objc_property] //~
    fn width(&self) -> usize {
        self.length()
    }
}

fn main() {}
