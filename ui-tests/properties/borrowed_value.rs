// A setter's argument is only lent, so storing it as `'static` would leave it dangling.
use objc_core::prelude::*;

fn add(pair: &mut ClassPair) {
    _ = pair.add_property::<&'static str>("label"); //~
    _ = pair.add_shared_property::<Option<&'static str>>("label"); //~
}

fn main() {}
