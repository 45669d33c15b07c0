//! Makes a class at run time, and follows one of its objects along the isa chain.

use objc_core::prelude::*;

fn main() -> Result<(), objc_core::Error> {
    run(|line| println!("{line}"))
}

/// Runs the example.
pub fn run(print: impl Fn(String) + Copy + Send + Sync + 'static) -> Result<(), objc_core::Error> {
    // Allocate a class and its metaclass, add a method, and register the pair.
    let mut pair = ClassPair::allocate(NSError::class(), "RuntimeErrorSubclass")?;
    pair.add_method(sel!(report), move |this: &NSError| report(this, print))?;
    let class = pair.register()?;

    // The encoding comes from the Rust types. It is `v@:`, with the frame's size and offsets as clang writes them.
    let method = class.instance_method(sel!(report)).expect("it was just added");
    print(format!("Added -[{class} report] with encoding {}.", method.type_encoding().replace(char::is_numeric, "")));

    let error: Id<NSError> = msg_send![class, new];
    try_msg_send![error, report]
}

fn report(this: &AnyObject, print: impl Fn(String)) {
    let (class, root) = (this.class(), NSObject::class());
    print(format!("This object is {this:p}."));
    print(format!("Its class is {class}, and its superclass is {}.", class.superclass().expect("it is no root")));

    let mut current = this;
    for hop in 1..=4 {
        let isa = current.isa();
        print(format!("Isa hop {hop} leads to {isa:?} at {isa:p}."));
        current = isa;
    }

    print(format!("NSObject's class is {root:?} at {root:p}."));
    print(format!("NSObject's metaclass is {:?} at {:p}.", root.isa(), root.isa()));
}
