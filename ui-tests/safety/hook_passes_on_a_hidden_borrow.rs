use objc_core::prelude::*;

type Words<'a> = Vec<&'a str>;

fn main() {
    hook_closure!(|_: &NSObject, original, _: Words| original(vec![&String::new()])); //~
}
