use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::{self, Debug};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use objc_core::prelude::*;
use objc_core::{ErrorKind, Value};

use crate::support::*;

#[derive(Encode, Clone, Debug, PartialEq, Default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Encode, Debug, PartialEq)]
struct Size {
    x: f64,
    y: f64,
}

#[derive(Encode, Clone, Debug, PartialEq, Default)]
pub enum Shape {
    #[default]
    Empty,
    Dot(Point),
    Line(Point, Point),
    Group {
        name: Option<String>,
        parts: HashMap<String, Vec<Shape>>,
        next: Option<Box<Shape>>,
    },
}

#[derive(Encode, Debug, PartialEq)]
struct Maybe(Option<u8>);

#[derive(Encode, Debug, PartialEq)]
struct Pair<T>(T, T);

/// What a bridge does: it knows only lists, maps and simple values.
fn plain(value: Value) -> Value {
    match value {
        Value::List(members) => members.into_iter().map(plain).collect(),
        Value::Map(entries) => Value::Map(entries.into_iter().map(|(key, value)| (plain(key), plain(value))).collect()),
        Value::Record(record) => plain(record.into_plain()),
        Value::Other(opaque) => opaque.to_plain().unwrap(),
        simple => simple,
    }
}

#[track_caller]
fn check<T: Encode + Debug + PartialEq + 'static>(make: impl Fn() -> T, text: &str) {
    let value = Value::new(make());
    assert_eq!(value.to_string(), text);
    assert_eq!(value.clone().into_rust::<T>().unwrap(), make());
    assert_eq!(plain(value).into_rust::<T>().unwrap(), make());
}

#[test]
fn standard_types_show_their_structure_and_come_back() {
    check(|| HashMap::from([("b".to_owned(), vec![2]), ("a".into(), vec![])]), r#"{"a": [], "b": [2]}"#);
    check(|| BTreeMap::from([(1_u8, Point::default())]), "{1: Point { x: 0.0, y: 0.0 }}");
    check(|| HashSet::from([3, 1, 2]), "[1, 2, 3]");
    check(|| (BTreeSet::from(['a']), VecDeque::from([true]), [1.5]), r#"[["a"], [true], [1.5]]"#);
    check(|| [Ok(1_u8), Err("no".to_owned())], r#"[Ok(1), Err("no")]"#);
    check(|| Ok::<(), String>(()), "Ok");
    check(|| PathBuf::from("a/b.txt"), "a/b.txt");
    check(|| Duration::MAX, "Duration { secs: 18446744073709551615, nanos: 999999999 }");
    check(|| SystemTime::UNIX_EPOCH - Duration::from_millis(1500), "SystemTime { secs: -2, nanos: 500000000 }");
    check(|| 2..5, "Range { start: 2, end: 5 }");
    check(|| Box::<str>::from("boxed"), "boxed");
    check(|| std::net::Ipv4Addr::LOCALHOST, "127.0.0.1");
    check(|| u128::MAX, &u128::MAX.to_string());
    check(|| vec![None, Some(None), Some(Some(None)), Some(Some(Some(1)))], "[nil, Some(nil), Some(Some(nil)), 1]");
    #[cfg(unix)]
    check(
        || PathBuf::from(<std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(vec![97, 255])),
        "[97, 255]",
    );
}

#[test]
fn derived_types_show_their_structure_and_come_back() {
    let point = || Point { x: 1.0, y: 2.0 };
    check(|| Shape::Empty, "Empty");
    check(|| Shape::Dot(point()), "Dot(Point { x: 1.0, y: 2.0 })");
    check(|| Pair(1, 2), "Pair([1, 2])");
    check(|| [None, Some(Maybe(None)), Some(Maybe(Some(1)))], "[nil, Some(Maybe), Maybe(1)]");
    let group = || Shape::Group {
        name: None,
        parts: [("all".into(), vec![Shape::Empty])].into(),
        next: Some(Box::new(Shape::Empty)),
    };
    check(group, r#"Group { name: nil, parts: {"all": [Empty]}, next: Empty }"#);
    assert_eq!(Value::new(point()).get("y"), Some(&Value::Float(2.0)));
}

#[test]
fn what_does_not_fit_is_refused() {
    assert_fails(
        Value::new(Point::default()).into_rust::<Size>(),
        ErrorKind::TypeMismatch,
        "Size`, found a `modelling::values::Point`",
    );
    let map = |keys: &[&str]| Value::Map(keys.iter().map(|key| (Value::from(*key), 1.into())).collect());
    assert_eq!(map(&["y", "x"]).into_rust::<Size>().unwrap(), Size { x: 1.0, y: 1.0 });
    for keys in [&["x"][..], &["x", "x"], &["x", "y", "z"]] {
        assert_fails(map(keys).into_rust::<Size>(), ErrorKind::TypeMismatch, "found a map");
    }
    assert_fails(map(&["x", "x"]).into_rust::<HashMap<String, u8>>(), ErrorKind::TypeMismatch, "found a map of 2");
    assert_fails(Value::from("Dot").into_rust::<Shape>(), ErrorKind::TypeMismatch, "found a string");
}

thread_local! {
    static CLOSED: Cell<u32> = const { Cell::new(0) };
}

#[derive(Encode, Debug)]
struct Descriptor(u32);

impl Drop for Descriptor {
    fn drop(&mut self) {
        CLOSED.set(CLOSED.get() + 1);
    }
}

#[derive(Encode, Debug)]
#[objc_opaque]
struct Percent(#[expect(dead_code, reason = "only its type matters")] u8);

#[derive(Encode, Debug)]
struct Buffer(#[expect(dead_code, reason = "only its type matters")] Option<*const u8>);

#[derive(Encode, Debug)]
struct Connection {
    descriptor: Descriptor,
    layout: std::alloc::Layout,
}

#[test]
fn a_type_with_rules_of_its_own_stays_whole() {
    assert!(Value::from(3).into_rust::<Descriptor>().is_err() && Value::from(200).into_rust::<Percent>().is_err());
    assert!(Value::Nil.into_rust::<Buffer>().is_err());
    let value = Value::new(Connection { descriptor: Descriptor(3), layout: std::alloc::Layout::new::<u16>() });
    assert!(matches!(value.get("descriptor"), Some(Value::Other(_))));
    let back: Connection = value.into_rust().unwrap();
    assert_eq!((back.descriptor.0, back.layout.size(), CLOSED.get()), (3, 2, 0));
    drop(back);
    assert_eq!(CLOSED.get(), 1);
}

#[test]
fn debug_keeps_what_a_type_hides() {
    #[derive(Encode)]
    struct Password(String);
    impl Debug for Password {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("***")
        }
    }
    assert_eq!(format!("{:?}", Value::new(vec![Password("secret".into())])), "[***]");
}

#[test]
fn the_usual_conversions() {
    let grid = || HashMap::from([((0_u8, 1_u8), Some(Duration::ZERO))]);
    assert_eq!(Value::from(grid()).to_string(), "{[0, 1]: Duration { secs: 0, nanos: 0 }}");
    assert_eq!(HashMap::try_from(plain(grid().into())).map(|map| map == grid()).ok(), Some(true));
    assert_eq!((Value::from(None::<u8>), Value::from(vec![1, 2])), (Value::default(), (1..3).collect()));
    assert_eq!(
        (u8::try_from(Value::from(7)).unwrap(), Value::from(7).as_f64(), Value::from("a").as_str()),
        (7, Some(7.0), Some("a"))
    );
    assert_eq!(format!("{:>5.1}|{:<3}|", Value::from(1.25), Value::from("a")), "  1.2|a  |");
}
