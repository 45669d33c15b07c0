use objc_core::prelude::*;

fn main() {
    let _: usize = msg_send!["dog", length]; //~
}
