use std::fs;

use objc_core::ErrorKind::{Conflict, InvalidPlugin, OtherRuntime, TypeMismatch};
use objc_core::prelude::*;
use shared::Document;

use crate::assert_refused;
use crate::build::{build, compile, dependencies, load};

#[test]
fn a_file_that_is_no_whole_plug_in_is_refused() {
    let library = build("whole", "#[objc_class] struct Whole;");
    let (bytes, other) = (fs::read(&library).unwrap(), library.with_file_name("other.so"));
    assert_refused(load(library.with_file_name("missing.so")), InvalidPlugin, "missing.so: No such file");
    assert_refused(load(library.with_file_name("lib.rs")), InvalidPlugin, "no library");
    for length in (0..16).map(|sixteenths| bytes.len() * sixteenths / 16).chain([bytes.len() - 1]) {
        fs::write(&other, &bytes[..length]).unwrap();
        assert_refused(load(&other), InvalidPlugin, "half-written");
    }
    let source = "#[objc_core::objc_class(superclass = shared::Document)] struct Whole;";
    let unmarked =
        compile("unmarked", "unmarked", "cdylib", source, &[("shared", &dependencies().join("libshared.so"))]);
    assert_refused(load(unmarked), InvalidPlugin, "lacks `objc_core::plugin!");
    assert!(Class::named("Whole").is_err() && load(library).is_ok());
}

#[test]
fn a_plug_in_of_another_shared_crate_is_refused() {
    let source = include_str!("../../src/lib.rs").replace("pages: Cell<u32>,", "pages: Cell<u32>, pub added: u8,");
    for (name, words) in
        [("shared", "another build of `shared`"), ("stranger", "`stranger`, which this program does not link")]
    {
        let shared = compile(&format!("other_{name}"), name, "dylib", &source, &[]);
        let source = "objc_core::plugin!(shared); #[objc_core::objc_class] struct Misfit;";
        assert_refused(
            load(compile("misfit", "misfit", "cdylib", source, &[("shared", &shared)])),
            InvalidPlugin,
            words,
        );
    }
    assert!(Class::named("Misfit").is_err());
}

#[test]
fn a_name_that_clashes_leaves_nothing_registered() {
    let _first =
        load(build("first", "#[objc_category(One)] impl Document { #[objc_method] fn twice(&self) -> u8 { 1 } }"))
            .unwrap();
    let cases = [
        ("#[objc_class] struct Machine;", Conflict, "a class named `Machine`"),
        ("#[objc_class(name = \"Bystander\")] struct Twin;", Conflict, "a class named `Bystander`"),
        ("#[objc_protocol] trait Tool {}", Conflict, "a protocol named `Tool`"),
        (
            "#[objc_category(Two)] impl Document { #[objc_method] fn twice(&self) -> u8 { 2 } }",
            Conflict,
            "-[Document twice]",
        ),
        (
            "#[objc_category(Two)] impl Document { #[objc_method(title)] fn other(&self) {} }",
            TypeMismatch,
            "-[Document title]",
        ),
    ];
    for (clash, kind, words) in cases {
        let rest = "#[objc_class] struct Bystander; #[objc_category(By)] impl Document { #[objc_method] fn standBy(&self) {} }";
        assert_refused(load(build("clash", &[rest, clash].concat())), kind, words);
        let (document, twice): (_, u8) = (Document::new(), msg_send![Document::new(), twice]);
        assert!(Class::named("Bystander").is_err() && !document.responds_to(sel!(standBy)));
        assert_eq!((twice, &*document.title()), (1, "untitled"));
    }
}

#[test]
fn another_runtime_s_plug_in_objects_and_classes_are_refused() {
    let source = r#"use objc_core::prelude::*;
        #[objc_class] #[derive(Default)] struct Island;
        #[objc_class] impl Island { #[objc_method] fn title(&self) -> String { "island".into() } }
        static KEPT: std::sync::atomic::AtomicPtr<AnyObject> = std::sync::atomic::AtomicPtr::new(std::ptr::null_mut());
        #[unsafe(no_mangle)] extern "C" fn make() -> *mut AnyObject {
            let island = std::mem::ManuallyDrop::new(Island::new().upcast::<AnyObject>());
            let _: String = msg_send![island, title];
            KEPT.store(std::ptr::from_ref::<AnyObject>(&island).cast_mut(), std::sync::atomic::Ordering::Relaxed);
            KEPT.load(std::sync::atomic::Ordering::Relaxed)
        }"#;
    let path = compile("island", "island", "cdylib", source, &[]);
    assert_refused(load(&path), OtherRuntime, "its own copy of the runtime");

    // SAFETY: the library is sound and stays open, and `make` has this type and gives an object that never dies.
    let island = unsafe {
        let library = std::mem::ManuallyDrop::new(libloading::Library::new(path).unwrap());
        &*library.get::<extern "C" fn() -> *const AnyObject>("make").unwrap()()
    };
    let refused = |result: Result<(), SendError>| assert_refused(result, OtherRuntime, "another copy of the runtime");
    let class = island.class();
    refused(try_msg_send![island, title].map(|_: String| ()));
    refused(try_msg_send![class, new].map(|_: Id<AnyObject>| ()));
    refused(island.send(sel!(hash), ()).map(|_: usize| ()));
    refused(island.invoke("title", &[]).map(drop));
    refused(island.value_for_key::<String>("title").map(drop));
    refused(island.hook(sel!(title), |_: &AnyObject, title: &dyn Fn() -> String| title()).map(drop));
    refused(class.add_method(sel!(extra), |_: &AnyObject| {}));
    refused(class.instantiate().map(drop));
    refused(ClassPair::allocate(class, "Peninsula").map(drop));
    refused(Document::new().set_class(class).map(drop));
    let passed = NSString::from_str("").send::<_, bool>(sel!(isEqualToString:), (island,));
    assert_refused(passed, TypeMismatch, "Island of another copy of the runtime");
    assert!(class.methods().is_empty() && island.downcast_ref::<NSObject>().is_none());
}

#[test]
fn a_shared_crate_s_stamp_covers_a_file_outside_its_folder() {
    let outside = dependencies().with_file_name("plugins").join("outside.rs");
    let stamp = |grid: &str| {
        fs::create_dir_all(outside.parent().unwrap()).unwrap();
        fs::write(&outside, grid).unwrap();
        let source = r#"objc_core::plugin_interface!(); #[path = "../outside.rs"] pub mod grid;"#;
        let library = fs::read(compile("spread", "spread", "dylib", source, &[])).unwrap();
        library.windows(33).find(|bytes| bytes.starts_with(b"interface spread ")).unwrap().to_vec()
    };
    let [first, again, wider] =
        ["pub struct Grid(pub u8);", "pub struct Grid(pub u8);", "pub struct Grid(pub u64);"].map(stamp);
    assert!(first == again && first != wider);
}
