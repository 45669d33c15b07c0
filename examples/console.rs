//! A console that sends what is typed, as in `[[Counter new] add: 2]`. Name a result with `c = [Counter new]`.
//!
//! It knows no class or method: each is found by name, and `invoke` checks the arguments against its signature.

use std::cell::Cell;
use std::collections::HashMap;
use std::error::Error;
use std::io::{self, BufRead, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use objc_core::Value;
use objc_core::prelude::*;

#[objc_class]
#[derive(Default)]
struct Counter {
    total: Cell<i64>,
}

#[objc_class]
impl Counter {
    #[objc_method]
    fn add(&self, amount: i32) -> i64 {
        self.add_times(amount, 1)
    }

    #[objc_method(add:times:)]
    fn add_times(&self, amount: i32, times: u8) -> i64 {
        self.total.update(|total| total.saturating_add(i64::from(amount) * i64::from(times)));
        self.total.get()
    }

    #[objc_method]
    fn description(&self) -> Id<NSString> {
        format!("<Counter: {}>", self.total.get()).into()
    }
}

type Outcome<T> = Result<T, Box<dyn Error>>;
type Variables = HashMap<String, Value>;

const DEEPEST_NESTING: usize = 64;

/// A line is parsed whole before any of it runs, so that a typing mistake sends nothing.
enum Expression<'a> {
    Literal(Value),
    Name(&'a str),
    Send { receiver: Box<Self>, selector: String, arguments: Vec<Self> },
}

/// What is left of a line.
struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    fn expression(&mut self, depth: usize) -> Outcome<Expression<'a>> {
        if self.eat('[') {
            return self.send(depth + 1);
        }
        if self.eat('"') {
            let text;
            (text, self.0) = self.0.split_once('"').ok_or("the string has no closing `\"`")?;
            return Ok(Expression::Literal(text.into()));
        }
        Ok(Expression::Literal(match self.word("a value")? {
            "nil" => Value::Nil,
            "true" | "YES" => true.into(),
            "false" | "NO" => false.into(),
            name if is_name(name) => return Ok(Expression::Name(name)),
            number => {
                let value = number.parse().map(Value::Int).or_else(|_| number.parse().map(Value::Float));
                value.map_err(|_| format!("`{number}` is not a number"))?
            }
        }))
    }

    fn send(&mut self, depth: usize) -> Outcome<Expression<'a>> {
        if depth > DEEPEST_NESTING {
            return Err(format!("messages nest more than {DEEPEST_NESTING} deep").into());
        }
        let receiver = self.expression(depth)?.into();
        let (mut selector, mut arguments) = (self.word("a selector")?.to_owned(), Vec::new());
        while !(arguments.is_empty() && self.eat(']')) {
            if !self.eat(':') {
                return Err(self.expected(if arguments.is_empty() { "`:` or `]`" } else { "`:`" }));
            }
            selector.push(':');
            arguments.push(self.expression(depth)?);
            if self.eat(']') {
                break;
            }
            selector += self.word("a keyword or `]`")?;
        }
        Ok(Expression::Send { receiver, selector, arguments })
    }

    fn eat(&mut self, symbol: char) -> bool {
        self.0 = self.0.trim_start();
        self.0.strip_prefix(symbol).map(|rest| self.0 = rest).is_some()
    }

    fn word(&mut self, wanted: &str) -> Outcome<&'a str> {
        let text = self.0.trim_start();
        let word;
        (word, self.0) = text.split_at(text.find(|c: char| !is_in_name(c) && !"+-.".contains(c)).unwrap_or(text.len()));
        if word.is_empty() { Err(self.expected(wanted)) } else { Ok(word) }
    }

    fn expected(&self, wanted: &str) -> Box<dyn Error> {
        let found = self.0.trim_start().chars().next().map_or("the end of the line".into(), |c| format!("{c:?}"));
        format!("expected {wanted}, found {found}").into()
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| !c.is_numeric()) && word.chars().all(is_in_name)
}

fn evaluate(expression: &Expression, variables: &Variables) -> Outcome<Value> {
    match expression {
        Expression::Literal(value) => Ok(value.clone()),
        Expression::Name(name) => {
            Ok(variables.get(*name).cloned().map_or_else(|| Class::named(name).map(Value::new), Ok)?)
        }
        Expression::Send { receiver, selector, arguments } => {
            // A string or number becomes its object.
            let receiver: Option<Id<AnyObject>> = evaluate(receiver, variables)?.into_rust()?;
            let arguments: Vec<_> = arguments.iter().map(|each| evaluate(each, variables)).collect::<Outcome<_>>()?;
            Ok(receiver.map_or(Ok(Value::Nil), |receiver| receiver.invoke(selector, &arguments))?)
        }
    }
}

fn execute(line: &str, variables: &mut Variables) -> Outcome<String> {
    let assignment = line.split_once('=').filter(|(name, _)| is_name(name.trim()));
    let mut parser = Parser(assignment.map_or(line, |(_, rest)| rest));
    let expression = parser.expression(0)?;
    if !parser.0.trim().is_empty() {
        return Err(parser.expected("the end of the line"));
    }
    let value = evaluate(&expression, variables)?;
    variables.extend(assignment.map(|(name, _)| (name.trim().into(), value.clone())));
    Ok(format!("{value:?}"))
}

/// Runs the example.
pub fn run(input: impl BufRead, out: &mut impl Write) -> io::Result<()> {
    let mut variables = Variables::new();
    for line in input.split(b'\n') {
        let line = line?;
        let outcome = match str::from_utf8(&line) {
            Ok(line) if line.trim().is_empty() => continue,
            Ok(line) => catch_unwind(AssertUnwindSafe(|| execute(line, &mut variables)))
                .unwrap_or_else(|panic| Err(panic.downcast_ref().map_or("a method panicked", String::as_str).into())),
            Err(error) => Err(error.into()),
        };
        writeln!(out, "{}", outcome.unwrap_or_else(|error| format!("error: {error}")))?;
    }
    Ok(())
}

fn main() -> io::Result<()> {
    eprintln!("Try [[Counter new] add: 2]");
    run(io::stdin().lock(), &mut io::stdout())
}
