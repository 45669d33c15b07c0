use objc_core::prelude::*;

fn main() {
    method_closure!(|| 1); //~
    method_closure!(|_: &NSObject, count| count); //~
    method_closure!(|_: &'static NSObject| {}); //~
    method_closure!(|_: &NSObject, _: text!()| {}); //~
    hook_closure!(|_: &NSObject| {}); //~
    hook_closure!(existing_function); //~
}
