use objc_core::prelude::*;

static KEPT: std::sync::Mutex<Vec<&'static str>> = std::sync::Mutex::new(Vec::new());

fn main() {
    method_closure!(|_: &NSObject, words: &[&str]| KEPT.lock().unwrap().push(words[0])); //~
    hook_closure!(|_: &NSObject, original| -> &str { KEPT.lock().unwrap().push(original()); "" }); //~
    let own = String::new();
    method_closure!(move |_: &NSObject| -> &str { &own }); //~
}
