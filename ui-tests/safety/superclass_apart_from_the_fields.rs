use objc_core::prelude::*;

#[objc_class]
struct Dog {
    tricks: Vec<u8>,
}

impl Drop for Dog {
    fn drop(&mut self) {
        let again: &Dog = self.downcast_ref().unwrap();
        let first = &again.tricks[0];
        self.tricks = Vec::new(); //~
        println!("{first}");
    }
}

#[objc_class]
struct Cat;

impl Drop for Cat {
    fn drop(&mut self) {
        let header = &self.build_from_ivars_and_put_derives_below_objc_class;
        objc_core::__private::Inherited::<Cat>::superclass_of(header); //~
    }
}

fn main() {}
