//! All that rhai is told of objc-core. It names no class.

use std::cell::OnceCell;
use std::error::Error;
use std::rc::{self, Rc};

use objc_core::Value;
use objc_core::prelude::*;
use rhai::{AST, Array, Dynamic, Engine, EvalAltResult, FnPtr, Map};

type Object = Id<AnyObject>;
type Outcome<T> = Result<T, Box<EvalAltResult>>;

/// A script that has run. Its methods and observers work for as long as this is kept.
pub struct Script {
    engine: Engine,
    ast: OnceCell<AST>,
}

impl Script {
    pub fn run(source: &str) -> Result<Rc<Self>, Box<dyn Error>> {
        let script = Rc::new_cyclic(|script| Self { engine: engine(script), ast: OnceCell::new() });
        let ast = script.engine.compile(source)?;
        script.engine.run_ast(script.ast.get_or_init(|| ast))?;
        Ok(script)
    }
}

fn call(script: &rc::Weak<Script>, function: &FnPtr, arguments: impl IntoIterator<Item = Value>) -> Outcome<Value> {
    let script = script.upgrade().ok_or("the script has ended")?;
    let (ast, arguments) = (script.ast.get().ok_or("the script has not begun")?, arguments.into_iter().map(to_script));
    function.call(&script.engine, ast, arguments.collect::<Vec<_>>()).map(from_script)
}

fn engine(script: &rc::Weak<Script>) -> Engine {
    let (mut engine, observing, defining) = (Engine::new(), script.clone(), script.clone());
    let values = |arguments: Array| arguments.into_iter().map(from_script).collect::<Vec<_>>();
    engine
        .register_type_with_name::<Object>("Object")
        .register_fn("make", |class: &str| answer(Class::named(class).and_then(|class| class.invoke("new", &[]))))
        // rhai tries an indexer for any property that it does not know.
        .register_indexer_get(|object: &mut Object, key: &str| answer(object.value_for_key(key)))
        .register_indexer_set(|object: &mut Object, key: &str, value: Dynamic| {
            object.set_value_for_key(key, from_script(value)).map_err(fail)
        })
        .register_fn("send", move |object: Object, selector: &str, arguments: Array| {
            answer(object.invoke(selector, &values(arguments)))
        })
        .register_fn("send_super", move |object: Object, class: &str, selector: &str, arguments: Array| {
            answer(Class::named(class).and_then(|class| object.invoke_super(class, selector, values(arguments))))
        })
        .register_fn("observe", move |object: Object, key: &str, observer: FnPtr| {
            let script = observing.clone();
            let tell = move |change: &Change<Value>| {
                if let Err(error) = call(&script, &observer, [change.old.clone(), change.new.clone()]) {
                    eprintln!("an observer failed: {error}");
                }
            };
            object.observe(key, tell).map(|guard| guard.keep()).map_err(fail)
        })
        .register_fn("subclass", move |name: &str, superclass: &str, methods: Map| -> Outcome<()> {
            let pair = Class::named(superclass).and_then(|superclass| ClassPair::allocate(superclass, name));
            let class = pair.and_then(ClassPair::register).map_err(fail)?;
            for (selector, function) in methods {
                let (script, function) = (defining.clone(), function.try_cast().ok_or("a method must be a function")?);
                let body = move |this: &AnyObject, arguments: Vec<Value>| {
                    call(&script, &function, [this.retain().into()].into_iter().chain(arguments))
                };
                class.define_untyped_method(Sel::register(&selector), None, body).map_err(fail)?;
            }
            Ok(())
        });
    engine
}

fn answer(result: Result<Value, objc_core::Error>) -> Outcome<Dynamic> {
    result.map(to_script).map_err(fail)
}

fn fail(error: objc_core::Error) -> Box<EvalAltResult> {
    error.to_string().into()
}

/// What rhai has no type for passes through it untouched.
fn to_script(value: Value) -> Dynamic {
    match value {
        Value::Nil => Dynamic::UNIT,
        Value::Bool(flag) => flag.into(),
        Value::Int(integer) => i64::try_from(integer).map_or_else(|_| Dynamic::from(value), Dynamic::from),
        Value::Float(float) => float.into(),
        Value::String(text) => text.into(),
        Value::Object(object) => Dynamic::from(object),
        Value::List(members) => members.into_iter().map(to_script).collect(),
        Value::Map(entries) if entries.iter().all(|(key, _)| key.as_str().is_some()) => {
            entries.into_iter().map(|(key, value)| (key.to_string().into(), to_script(value))).collect::<Map>().into()
        }
        Value::Record(record) => to_script(record.into_plain()),
        other => Dynamic::from(other),
    }
}

fn from_script(value: Dynamic) -> Value {
    fn cast<T: Clone + 'static>(value: &Dynamic, convert: fn(T) -> Value) -> Option<Value> {
        value.read_lock::<T>().map(|own| convert(own.clone()))
    }
    let map = |entries: Map| {
        Value::Map(entries.into_iter().map(|(key, own)| (key.as_str().into(), from_script(own))).collect())
    };
    cast::<()>(&value, Value::from)
        .or_else(|| cast::<bool>(&value, Value::from))
        .or_else(|| cast::<i64>(&value, Value::from))
        .or_else(|| cast::<f64>(&value, Value::from))
        .or_else(|| cast::<char>(&value, Value::from))
        .or_else(|| cast::<Object>(&value, Value::from))
        .or_else(|| cast::<Value>(&value, Value::from))
        .or_else(|| cast(&value, |text: rhai::ImmutableString| text.as_str().into()))
        .or_else(|| cast(&value, |members: Array| members.into_iter().map(from_script).collect()))
        .or_else(|| cast(&value, map))
        .unwrap_or_else(|| Value::opaque(value))
}
