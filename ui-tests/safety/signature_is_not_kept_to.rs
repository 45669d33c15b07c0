use objc_core::prelude::*;

fn short_for_static(any: &AnyObject, text: &str) {
    msg_send![any, keep: text; fn(&'static str)]; //~
}

fn short_into_long<'long>(any: &AnyObject, all: &mut Vec<&'long str>, text: &str) {
    msg_send![any, add: text, to: all; for<'a> fn(&'a str, &mut Vec<&'a str>)]; //~
}

fn long_from_short(any: &AnyObject, text: &str) -> &'static str {
    msg_send![any, trim: text; for<'a> fn(&'a str) -> &'a str] //~
}

fn receiver_into_long(any: &AnyObject, all: &mut Vec<&'static str>) {
    msg_send![any, collect: all; for<'a> fn(&'a self, &mut Vec<&'a str>)]; //~
}

fn main() {}
