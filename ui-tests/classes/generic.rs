use objc_core::prelude::*;

#[objc_class]
struct Stack<T> { //~
    items: Vec<T>,
}

#[objc_class]
impl<T> Stack<T> { //~
    #[objc_method]
    fn count(&self) -> usize {
        self.items.len()
    }
}

fn main() {}
