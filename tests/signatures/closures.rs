//! Swizzles and hooks.

use std::alloc::Layout;
use std::sync::mpsc;

use objc_core::ErrorKind;
use objc_core::prelude::*;

use crate::support::{Canvas, Shape, assert_refused, drawn, shape};

#[test]
fn a_closure_replaces_a_method_of_any_types() {
    let (shape, mark) = (shape("abc"), String::from("*"));
    let class = shape.class();
    let draw = method_closure!(move |this: &Shape, canvas: &mut Canvas<'_>| canvas.0.extend([&mark, this.name()]));
    class.replace_method(sel!(draw:), draw).unwrap();
    class.replace_method(sel!(name), method_closure!(|this: &Shape| -> &str { &this.name[1..] })).unwrap();
    class.add_method(sel!(title), method_closure!(|this: &Shape| -> &str { &this.name[..1] })).unwrap();
    assert_eq!(drawn(|canvas| shape.draw(canvas)), "*bc");
    class.exchange_methods(sel!(name), sel!(title)).unwrap();
    assert_eq!(drawn(|canvas| shape.draw(canvas)), "*a");
}

#[test]
fn a_hook_wraps_a_method_of_any_types() {
    let (shape, local) = (shape("abc"), String::from("local"));
    let (class, (log, heard)) = (shape.class(), mpsc::channel());
    let draw = hook_closure!(move |_: &Shape, original, canvas: &mut Canvas<'_>| {
        let mut own = String::new();
        original(&mut Canvas(&mut own));
        log.send(own).unwrap();
        original(canvas);
    });
    let longer = hook_closure!(for<'a> |_: &Shape, original, left: &'a str, right: &'a str| -> &'a str {
        original(&left[3..], right)
    });
    let collect = hook_closure!(for<'a> |this: &'a Shape, original, names: &mut Vec<&'a str>| {
        names.push(&this.name[..1]);
        original(names);
    });
    let grow = hook_closure!(|_: &Shape, original: &dyn Fn(Layout) -> Layout, layout: Layout| -> Layout {
        original(layout).pad_to_align()
    });
    let _on_object = [shape.hook(sel!(draw:), draw).unwrap(), shape.hook(sel!(grow:), grow).unwrap()];
    let _on_class = [
        class.hook(sel!(name), hook_closure!(|_: &Shape, original| -> &str { &original()[1..] })).unwrap(),
        class.hook(sel!(longer:right:), longer).unwrap(),
        class.hook(sel!(collect:), collect).unwrap(),
    ];
    let mut names = Vec::new();
    shape.collect(&mut names);
    assert_eq!((drawn(|canvas| shape.draw(canvas)), heard.try_recv()), ("bc".into(), Ok("bc".into())));
    assert_eq!(
        (shape.longer(&local, "xyz"), shape.grow(Layout::new::<u8>()).size(), names),
        ("xyz", 64, vec!["a", "abc"])
    );
}

#[test]
fn a_closure_cannot_ask_for_longer_lifetimes_than_the_method_has() {
    let shape = shape("abc");
    let class = shape.class();
    let refused =
        |result: Result<(), SendError>| assert_refused(result, ErrorKind::TypeMismatch, "lifetimes must agree");
    refused(class.replace_method(sel!(join:), |_: &Shape, words: Vec<&'static str>| words.concat()).map(drop));
    refused(class.replace_method(sel!(draw:), method_closure!(|_: &Shape, _: &mut Canvas<'static>| {})).map(drop));
    refused(class.replace_method(sel!(kind), method_closure!(|this: &Shape| -> &str { &this.name })).map(drop));
    refused(class.hook(sel!(name), |_: &Shape, original: &dyn Fn() -> &'static str| original()).map(drop));
    refused(
        class
            .hook(sel!(keep:), |_: &Shape, original: &dyn Fn(&str) -> &'static str, text: &str| original(text))
            .map(drop),
    );
    refused(class.exchange_methods(sel!(name), sel!(kind)));
}
