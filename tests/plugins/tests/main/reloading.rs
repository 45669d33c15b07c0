use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, thread};

use objc_core::prelude::*;
use objc_core::{ErrorKind, Plugin, Reloaded};
use shared::{Document, Machine, Tool};

use crate::assert_refused;
use crate::build::{build, compile, dependencies, load, reload};

fn edit(plugin: &mut Plugin, source: &str) -> Result<Reloaded, SendError> {
    build(plugin.path().parent().unwrap().file_name().unwrap().to_str().unwrap(), source);
    reload(plugin)
}

fn new(name: &str) -> Id<Document> {
    msg_send![Class::named(name).unwrap(), new]
}

#[test]
fn an_object_keeps_its_class_fields_hooks_and_observers_and_runs_the_new_methods() {
    let source = |title: &str, more: &str| {
        format!(
            r#"#[objc_class(superclass = Document)] #[derive(Default)] struct Diary {{ #[objc_property] days: Cell<u32> }}
            #[objc_class] impl Diary {{
                #[objc_method] fn title(&self) -> String {{ format!("{title} {{}}", self.days()) }}
                #[objc_method] fn is_older(&self, other: &Diary) -> bool {{ self.days() > other.days() }}
                {more}
            }}"#
        )
    };
    let old = "#[objc_method] fn summary(&self) -> String { self.title() } #[objc_property] fn mood(&self) -> u8 { 1 }";
    let tool = r#"#[objc_class] impl Tool for Diary { #[objc_method] fn purpose(&self) -> &str { "" } }"#;
    let mut plugin = load(build("diary", &(source("day", old) + tool))).unwrap();
    let (diary, heard) = (new("Diary"), Rc::new(Cell::new(0)));
    let (class, note) = (diary.class(), heard.clone());
    let _observer = diary.observe("days", move |change: &Change<u32>| note.set(change.new)).unwrap();
    let _on_class = class.hook(sel!(title), |_: &Document, title: &dyn Fn() -> String| title() + "!").unwrap();
    let _on_object = diary.hook(sel!(title), |_: &Document, title: &dyn Fn() -> String| title() + "?").unwrap();
    diary.set_value_for_key("days", 7).unwrap();
    assert!(
        diary.summary() == "day 7!?" && class.property("mood").is_some() && diary.downcast_ref::<dyn Tool>().is_some()
    );
    assert_eq!(reload(&mut plugin).unwrap(), Reloaded::default());

    let added = "#[objc_property] fn weeks(&self) -> u32 { self.days() / 7 } #[objc_method] fn blank() -> Id<Self> { Id::new(DiaryIvars::default()) }";
    let reloaded = edit(&mut plugin, &source("jour", added)).unwrap();
    assert_eq!(
        (reloaded.kept, reloaded.replaced, diary.class(), Class::named("Diary").unwrap()),
        (vec![class], vec![], class, class)
    );
    assert_eq!((&*diary.summary(), diary.value_for_key::<u32>("weeks").unwrap()), ("jour 7!?, 0 pages", 1));
    assert_eq!(Vec::from_iter(class.properties().iter().map(|property| property.name())), ["days", "weeks"]);
    assert!(!diary.responds_to(sel!(mood)) && diary.downcast_ref::<dyn Tool>().is_none());

    diary.set_value_for_key("days", 8).unwrap();
    let blank: Id<Document> = msg_send![class, blank];
    let is_older: bool = msg_send![diary, isOlder: &blank];
    assert_eq!((heard.get(), blank.class(), is_older), (8, class, true));
}

#[test]
fn a_kept_class_is_made_and_ended_by_the_new_code() {
    let source = |version: u32| {
        format!(
            r#"#[objc_class(superclass = Document)] struct Draft {{ number: u32, #[objc_property] log: RefCell<Option<Id<Document>>> }}
            impl Default for DraftIvars {{ fn default() -> Self {{ Self {{ base: Default::default(), number: {version}, log: RefCell::default() }} }} }}
            impl Draft {{ fn note(&self, digit: u32) {{ self.log().inspect(|log| log.set_pages(log.pages() * 10 + digit)); }} }}
            impl Drop for Draft {{ fn drop(&mut self) {{ self.log.take().inspect(|log| log.set_pages(log.pages() * 10 + {version})); }} }}
            #[objc_class] impl Draft {{
                #[objc_constructed] fn start(&self) {{ self.set_pages(self.number * 10 + {version}); }}
                #[cfg({}) ] #[objc_dealloc] fn end(&self) {{ self.note({version} + 5); }}
            }}"#,
            version < 3
        )
    };
    let mut plugin = load(build("draft", &source(1))).unwrap();
    let (old, older) = (new("Draft"), new("Draft"));
    let end = |draft: Id<Document>| {
        let log = Document::new();
        draft.set_value_for_key("log", log.clone()).unwrap();
        drop(draft);
        log.pages()
    };
    edit(&mut plugin, &source(2)).unwrap();
    assert_eq!((old.pages(), new("Draft").pages(), end(old)), (11, 22, 72));
    edit(&mut plugin, &source(3)).unwrap();
    assert_eq!(end(older), 3);
}

#[test]
fn a_class_whose_fields_change_is_replaced_and_its_objects_keep_the_old_code() {
    let source = |cell: &str, title: &str, more: &str| {
        format!(
            r#"#[derive(Default)] struct Item {{ {cell} }}
            #[objc_class(superclass = Document)] #[derive(Default)] struct Sheet {{ items: Vec<Item> }}
            #[objc_class(superclass = Sheet)] #[derive(Default)] struct Chart;
            #[objc_class(superclass = Document)] #[derive(Default)] struct Cover;
            #[objc_class] impl Sheet {{
                #[objc_method] fn title(&self) -> String {{ "{title}".into() }}
                #[objc_method] fn merge(&self, other: &Sheet) -> usize {{ other.items.len() }}
            }} {more}"#
        )
    };
    let mut plugin = load(build("sheet", &source("row: u8, column: u8", "old", "#[objc_class] struct Gone;"))).unwrap();
    let (sheet, chart, gone) = (new("Sheet"), new("Chart"), Class::named("Gone").unwrap());
    // Nothing that the class's own declaration shows is different.
    let reloaded = edit(&mut plugin, &source("column: u8, row: u8", "new", "#[objc_class] struct Come;")).unwrap();
    let named = |name| Class::named(name).unwrap();
    assert_eq!(reloaded.replaced, [(sheet.class(), named("Sheet")), (chart.class(), named("Chart"))]);
    assert_eq!(
        (reloaded.kept, reloaded.added, reloaded.removed),
        (vec![named("Cover")], vec![named("Come")], vec![gone])
    );
    assert_eq!(
        [sheet.title(), chart.title(), new("Sheet").title(), new("Chart").title()],
        ["old", "old", "new", "new"]
    );
    assert!(Class::named("Gone").is_err());

    let merge = |this: &Document, other: &Document| this.send::<_, usize>(sel!(merge:), (other,));
    assert_eq!(merge(&sheet, &chart).unwrap(), 0);
    assert_refused(merge(&new("Sheet"), &sheet), ErrorKind::TypeMismatch, "Sheet from before its plug-in was reloaded");
    assert_refused(merge(&sheet, &new("Sheet")), ErrorKind::TypeMismatch, "argument 0");
    assert_refused(sheet.set_class(named("Sheet")), ErrorKind::TypeMismatch, "different fields");
}

#[test]
fn new_code_cannot_pass_an_object_of_the_old_layout_as_its_own() {
    let source = |field: &str| {
        format!(
            r#"#[objc_class(superclass = Document)] #[derive(Default)] struct Page {{ {field} }}
            #[objc_class] impl Page {{
                #[objc_method] fn take(&self, _: &Page) {{}}
                #[objc_method] fn offer(&self, to: &AnyObject) -> bool {{ matches!(try_msg_send![to, take: self], Ok(())) }}
                #[objc_method] fn fill(&self, class: &Class) -> bool {{ class.instantiate_with(PageIvars::default()).is_ok() }}
            }}"#
        )
    };
    let mut plugin = load(build("page", &source("size: u8"))).unwrap();
    let old = new("Page");
    edit(&mut plugin, &source("size: [u64; 8]")).unwrap();
    let fresh = new("Page");
    let offer = |from: &Document, to: &Document| -> bool { msg_send![from, offer: to] };
    let fill = |class: &Class| -> bool { msg_send![fresh, fill: class] };
    for _ in 0..2 {
        assert_eq!(
            [offer(&old, &old), offer(&old, &fresh), offer(&fresh, &old), offer(&fresh, &fresh)],
            [true, false, false, true]
        );
    }
    assert_eq!([fill(old.class()), fill(fresh.class())], [false, true]);
}

#[test]
fn a_reload_that_fails_leaves_the_last_version_running() {
    let source = |point: &str, count: &str, more: &str| {
        format!(
            r#"struct Point {{ {point} }}
            #[objc_class(superclass = Document)] #[derive(Default)] struct Map;
            #[objc_class] impl Map {{
                #[objc_method] fn mark(&self, _: Vec<Point>) {{}}
                #[objc_method] fn count(&self) -> {count} {{ 1 }}
                #[objc_method] fn title(&self) -> String {{ "{}".into() }}
            }} {more}"#,
            [point, count].join(" ")
        )
    };
    let mut plugin = load(build("map", &source("x: u8", "u8", ""))).unwrap();
    let map = new("Map");
    let hook = map.hook(sel!(count), |_: &Document, count: &dyn Fn() -> u8| count()).unwrap();
    assert_refused(edit(&mut plugin, &source("x: u64", "u8", "")), ErrorKind::TypeMismatch, "`Point` has changed");
    assert_refused(edit(&mut plugin, &source("x: u8", "u16", "")), ErrorKind::TypeMismatch, "is hooked or observed");
    assert_refused(
        edit(&mut plugin, &source("x: u8", "u8", "#[objc_class] struct Machine;")),
        ErrorKind::Conflict,
        "Machine",
    );
    let bytes = fs::read(plugin.path()).unwrap();
    fs::write(plugin.path(), &bytes[..bytes.len() / 2]).unwrap();
    assert_refused(reload(&mut plugin), ErrorKind::InvalidPlugin, "half-written");
    fs::remove_file(plugin.path()).unwrap();
    assert_refused(reload(&mut plugin), ErrorKind::InvalidPlugin, "No such file");
    assert_eq!((&*map.title(), plugin.classes()), ("x: u8 u8", vec![map.class()]));

    drop(hook);
    edit(&mut plugin, &source("x: u8", "u16", "")).unwrap();
    let _hook = map.hook(sel!(count), |_: &Document, count: &dyn Fn() -> u16| count() + 1).unwrap();
    assert_eq!((&*map.title(), map.send::<(), u16>(sel!(count), ()).unwrap()), ("x: u8 u16", 2));
}

#[test]
fn another_thread_sees_the_old_methods_or_the_new() {
    // Each version overrides or hides one of two methods that the last left to the host, or the other way round.
    let source = |version: u32| {
        let [own, category] = if version.is_multiple_of(2) { ["first", "second"] } else { ["second", "first"] };
        let padding = |side: &str| {
            (0..40).map(|index| format!("#[objc_method] fn {side}{index}(&self) {{}}")).collect::<String>()
        };
        format!(
            "#[objc_class(superclass = Machine)] #[derive(Default)] struct Engine;
            #[objc_class] impl Engine {{ {} #[objc_method] fn {own}(&self) -> u32 {{ {version} }} {} }}
            #[objc_category(Tuning)] impl Machine {{ #[objc_method] fn {category}(&self) -> u32 {{ {version} }} }}",
            padding("before"),
            padding("later")
        )
    };
    let versions: Vec<_> = (1..=5).map(|version| fs::read(build("engine", &source(version))).unwrap()).collect();
    let bare = build("engine", "#[objc_class(superclass = Machine)] #[derive(Default)] struct Engine;");
    let (mut plugin, last) = (load(&bare).unwrap(), fs::read(&bare).unwrap());
    let (engine, is_done): (Id<Machine>, _) = (msg_send![plugin.classes()[0], new], AtomicBool::new(false));
    thread::scope(|scope| {
        scope.spawn(|| {
            let mut newest = 0;
            while !is_done.load(Ordering::Relaxed) {
                for version in [engine.first(), engine.second()] {
                    assert!(version >= newest, "{version} after {newest}");
                    newest = version;
                }
            }
        });
        for version in versions {
            fs::write(&bare, version).unwrap();
            reload(&mut plugin).inspect_err(|_| is_done.store(true, Ordering::Relaxed)).unwrap();
        }
        is_done.store(true, Ordering::Relaxed);
    });
    assert_eq!([engine.first(), engine.second(), Machine::new().first(), Machine::new().second()], [5, 5, 5, 0]);
    fs::write(&bare, last).unwrap();
    reload(&mut plugin).unwrap();
    assert_eq!([engine.first(), engine.second(), Machine::new().first()], [0; 3]);
}

#[test]
fn a_changed_dependency_replaces_the_classes_that_hold_its_types_and_may_not_be_passed() {
    let build = |size: &str, method: &str| {
        let util = compile("util", "util", "rlib", &format!("#[derive(Default)] pub struct Part(pub {size});"), &[]);
        let source = format!(
            "use objc_core::prelude::*; use util::Part; objc_core::plugin!(shared);
            #[objc_class] #[derive(Default)] struct Holder {{ part: Box<Part> }}
            #[objc_class] #[derive(Default)] struct Aloof {{ count: u32 }}
            #[objc_class] impl Aloof {{ {method} }}"
        );
        compile("user", "user", "cdylib", &source, &[("shared", &dependencies().join("libshared.so")), ("util", &util)])
    };
    let (mut plugin, passing) =
        (load(build("u8", "")).unwrap(), "#[objc_method] fn make(&self) -> Box<Part> { Box::default() }");
    build("u32", passing);
    let reloaded = reload(&mut plugin).unwrap();
    assert_eq!((reloaded.kept[0].name(), reloaded.replaced[0].1.name()), ("Aloof", "Holder"));
    build("u64", passing);
    assert_refused(reload(&mut plugin), ErrorKind::TypeMismatch, "a dependency has changed, and -[Aloof make]");
}
