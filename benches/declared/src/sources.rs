//! The same classes, written for objc-core and for objc2.

/// A method's name, selector, parameters after `&self`, result and body. `COUNT` stands for the class's one field.
const METHODS: [[&str; 5]; 10] = [
    ["count", "count", "", "u32", "COUNT.get()"],
    ["set_count", "setCount:", "count: u32", "()", "COUNT.set(count)"],
    ["reset", "reset", "", "()", "COUNT.set(0)"],
    ["is_empty", "isEmpty", "", "bool", "COUNT.get() == 0"],
    ["add", "add:", "step: u32", "u32", "COUNT.replace(COUNT.get() + step)"],
    ["scaled", "scaled:", "factor: f64", "f64", "f64::from(COUNT.get()) * factor"],
    ["clamp", "clamp:high:", "low: u32, high: u32", "u32", "COUNT.get().clamp(low, high)"],
    ["offset", "offset:", "by: i64", "i64", "i64::from(COUNT.get()) + by"],
    ["is_same", "isSame:", "other: &NSObject", "bool", "std::ptr::eq(&**self, other)"],
    ["index", "index", "", "usize", "COUNT.get() as usize"],
];

pub const METHODS_PER_CLASS: usize = METHODS.len();

/// The methods of class number `class`, whose bodies differ from any other class's so that none are merged.
fn methods(class: usize, field: &str, marker: impl Fn(&str) -> String) -> String {
    let method = |[name, selector, parameters, result, body]: [&str; 5]| {
        let (marker, body) = (marker(selector), body.replace("COUNT", field));
        format!("{marker} fn {name}(&self, {parameters}) -> {result} {{ std::hint::black_box({class}); {body} }}\n")
    };
    METHODS.map(method).concat()
}

pub fn ours(classes: usize) -> String {
    let class = |class| {
        let methods = methods(class, "self.count", |selector| format!("#[objc_method({selector})] pub"));
        format!(
            "#[objc_class] pub struct Class{class} {{ count: std::cell::Cell<u32> }}
            #[objc_class] impl Class{class} {{\n{methods}}}\n"
        )
    };
    "use objc_core::prelude::*;\n".to_owned() + &(0..classes).map(class).collect::<String>()
}

/// `define_class!` gives Rust no way to call a method. `with_senders` adds one for each, as our macro does.
pub fn objc2(classes: usize, with_senders: bool) -> String {
    let sender = |[name, selector, parameters, result, _]: [&str; 5]| {
        format!("#[unsafe(method({selector}))] pub fn send_{name}(&self, {parameters}) -> {result};\n")
    };
    let senders = METHODS.map(sender).concat();
    let class = |class| {
        let methods = methods(class, "self.ivars()", |selector| format!("#[unsafe(method({selector}))]"));
        let senders = with_senders.then(|| format!("impl Class{class} {{ objc2::extern_methods!({senders}); }}\n"));
        format!(
            "define_class!(
                #[unsafe(super(NSObject))] #[ivars = std::cell::Cell<u32>] pub struct Class{class};
                impl Class{class} {{\n{methods}}}
            );\n"
        ) + &senders.unwrap_or_default()
    };
    "use objc2::{DefinedClass, define_class, runtime::NSObject};\n".to_owned()
        + &(0..classes).map(class).collect::<String>()
}

/// Does nothing or, given a class's name, prints the nanoseconds that looking it up took.
pub const MAIN: &str = r#"
fn main() {
    if let Some(name) = std::env::args().nth(1) {
        let start = std::time::Instant::now();
        Class::named(&name).unwrap();
        print!("{}", start.elapsed().as_nanos());
    }
}
"#;
