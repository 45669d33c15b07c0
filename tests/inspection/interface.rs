use std::cell::{Cell, RefCell};
use std::ffi::{c_char, c_void};
use std::sync::atomic::AtomicI32;

use objc_core::prelude::*;

#[derive(Clone, Copy, Encode)]
#[repr(C)]
pub struct Point {
    x: f64,
    y: f64,
}

#[objc_protocol]
pub trait Named {
    #[objc_method]
    fn name(&self) -> Id<NSString>;
}

#[objc_protocol(name = "ZooPet")]
pub trait Pet: Named {
    #[objc_method]
    #[objc_optional]
    fn purr(&self, volume: f32);
}

#[objc_protocol]
pub trait Keeper {
    #[objc_method]
    fn fed(&self, pet: &dyn Pet);
}

#[objc_class]
#[allow(dead_code)]
pub struct Beast {
    label: String,
}

#[objc_class(superclass = Beast, name = "ZooCat")]
#[allow(dead_code)]
pub struct Cat {
    lives: Cell<u32>,
    home: Point,
}

#[objc_class]
impl Named for Cat {
    #[objc_method]
    fn name(&self) -> Id<NSString> {
        "Tom".into()
    }
}

#[objc_class]
impl Pet for Cat {}

#[objc_class]
impl Cat {
    #[objc_method]
    fn leg_count() -> usize {
        4
    }

    #[objc_method]
    fn init_with_lives(&self, _lives: u32) -> Id<Self> {
        self.retain()
    }

    #[objc_method]
    fn chase(&self, _other: Option<&Cat>, _to: Point) -> bool {
        true
    }

    #[objc_method]
    fn set_keeper(&self, _keeper: Id<dyn Keeper>) {}

    #[objc_method]
    fn greet(&self, _name: &str) -> String {
        String::new()
    }
}

#[test]
fn a_class_prints_as_its_interface() {
    let interface = Cat::class().interface();
    let offsets: Vec<_> = Cat::class().ivars().iter().map(|ivar| ivar.offset()).collect();
    let expected = format!(
        "\
@interface ZooCat : Beast <Named, ZooPet> {{
    // unsigned int lives (Rust: Cell<u32>, at offset {})
    // struct Point home (Rust: inspection::interface::Point, at offset {})
}}
+ (size_t)legCount;
- (BOOL)chase:(nullable ZooCat *)arg0 to:(struct Point)arg1;
// - greet: (Rust: fn(&str) -> String)
- (nonnull instancetype)initWithLives:(unsigned int)arg0;
- (nonnull NSString *)name;
- (void)setKeeper:(nonnull id<Keeper>)arg0;
@end
",
        offsets[0], offsets[1]
    );
    assert_eq!(interface, expected);
    assert_eq!(Cat::class().isa().interface(), expected);
}

/// The line of a class's one method.
macro_rules! declaration {
    ($selector:expr, $body:expr) => {{
        let mut pair = ClassPair::allocate(NSObject::class(), concat!("Line", line!())).unwrap();
        pair.add_method(Sel::register($selector), $body).unwrap();
        let interface = pair.register().unwrap().interface();
        let lines: Vec<_> = interface.lines().map(String::from).collect();
        assert_eq!(lines.len(), 3, "{interface}");
        lines[1].clone()
    }};
}

#[test]
fn types_are_spelled_as_c_spells_them() {
    macro_rules! check {
        ($($type:ty => $spelling:literal,)*) => {$({
            let mut pair = ClassPair::allocate(NSObject::class(), stringify!($type).replace('\n', " ").as_str()).unwrap();
            pair.add_method(sel!(take:), |_: &NSObject, _: $type| {}).unwrap();
            let interface = pair.register().unwrap().interface();
            assert!(interface.contains(concat!("\n- (void)take:(", $spelling, ")arg0;\n")), "{interface}");
        })*};
    }
    check! {
        i8 => "signed char",
        u16 => "unsigned short",
        i64 => "long long",
        isize => "ptrdiff_t",
        u128 => "unsigned __int128",
        char => "unsigned int",
        Sel => "SEL",
        &'static Class => "nonnull Class",
        &'static Protocol => "nonnull Protocol *",
        Option<Id<AnyObject>> => "nullable id",
        &SharedObject => "nonnull id",
        &objc_core::NSKeyValueChange => "nonnull id",
        &i32 => "const int *",
        &mut Point => "struct Point *",
        *const c_char => "const char *",
        *mut c_void => "void *",
        *const *const f32 => "const float **",
        &mut [f64; 3] => "double (*)[3]",
        *mut [*mut i32; 2] => "int *(*)[2]",
        *mut Option<Id<NSError>> => "__unsafe_unretained id *",
        *mut String => "void *",
        *mut [String; 2] => "void *",
    }
}

#[test]
fn what_c_cannot_call_is_a_comment_with_its_rust_signature() {
    assert_eq!(declaration!("all", |_: &NSObject| vec![1_u8]), "// - all (Rust: fn() -> Vec<u8>)");
    assert_eq!(declaration!("row:", |_: &NSObject, _: [u8; 2]| {}), "// - row: (Rust: fn([u8; 2]))");
    assert_eq!(declaration!("unit:", |_: &NSObject, (): ()| {}), "// - unit: (Rust: fn(()))");
}

#[test]
fn a_keyword_is_a_selector_but_a_macro_is_not() {
    assert_eq!(declaration!("for::", |_: &NSObject, _: i32, _: i32| {}), "- (void)for:(int)arg0 :(int)arg1;");
    assert_eq!(declaration!("größe", |_: &NSObject| {}), "- (void)größe;");
    assert_eq!(declaration!("nil", |_: &NSObject| {}), "// - nil (Rust: fn())");
    assert_eq!(declaration!("_Pragma", |_: &NSObject| {}), "// - _Pragma (Rust: fn())");
    assert_eq!(declaration!("a:b", |_: &NSObject, _: i32| {}), "// - a:b (Rust: fn(i32))");
    assert_eq!(declaration!("", |_: &NSObject| {}), "// -  (Rust: fn())");
}

#[test]
fn a_selector_cannot_leave_its_comment() {
    assert_eq!(declaration!("x;\n@end\r*/", |_: &NSObject| {}), r"// - x;\n@end\r*/ (Rust: fn())");
    assert_eq!(declaration!("x\\\n??/", |_: &NSObject| {}), r"// - x\u{5c}\n??\u{2f} (Rust: fn())");
}

#[test]
fn arc_is_told_where_the_name_misleads() {
    assert_eq!(
        declaration!("newPointer", |this: &NSObject| this.as_ptr()),
        "- (id)newPointer __attribute__((objc_method_family(none)));"
    );
    assert_eq!(
        declaration!("initKind", |this: &NSObject| this.class()),
        "- (nonnull Class)initKind __attribute__((objc_method_family(none), ns_consumes_self));"
    );
    let mut pair = ClassPair::allocate(NSObject::class(), "InitOnClass").unwrap();
    pair.add_class_method(sel!(initShared), |_: &Class| NSObject::new()).unwrap();
    let interface = pair.register().unwrap().interface();
    assert!(
        interface.contains("+ (nonnull NSObject *)initShared __attribute__((ns_returns_retained));"),
        "{interface}"
    );
}

#[objc_class]
struct Lamp {
    #[objc_property(getter = isOn, setter = turn:)]
    on: Cell<bool>,
    #[objc_property]
    watts: AtomicI32,
    #[objc_property]
    place: Point,
    #[objc_property(copy)]
    title: RefCell<Id<NSString>>,
    #[objc_property]
    cat: RefCell<Option<Id<Cat>>>,
    #[objc_property]
    keeper: RefCell<Weak<dyn Keeper>>,
    #[objc_property(readonly)]
    note: RefCell<String>,
    #[objc_property]
    default: Cell<f32>,
}

#[objc_class]
impl Lamp {
    #[objc_property]
    fn voltage() -> u16 {
        230
    }
}

#[test]
fn a_property_stands_for_its_accessors_where_c_can_use_it() {
    let expected = "\
@property (class, nonatomic, readonly) unsigned short voltage;
@property (nonatomic, strong, nullable) ZooCat *cat;
// @property (nonatomic) default (Rust: f32)
@property (nonatomic, weak, nullable) id<Keeper> keeper;
// @property (nonatomic, readonly) note (Rust: String)
@property (nonatomic, getter=isOn, setter=turn:) BOOL on;
@property (readonly) struct Point place;
@property (nonatomic, copy, nonnull) NSString *title;
@property int watts;
- (float)default;
// - note (Rust: fn() -> String)
- (void)setDefault:(float)arg0;
@end
";
    assert_eq!(Lamp::class().interface().split_once("}\n").unwrap().1, expected);
}

#[test]
fn a_property_given_as_attributes_is_decoded_and_cannot_break_out() {
    let class = crate::subclass(NSObject::class(), "Attributed");
    let properties = [
        ("a", r#"T@"Cat<Pet>",N"#, "@property (nonatomic, assign) Cat<Pet> *a;"),
        ("b", "T^?,R", "@property (readonly) void (*b)(void);"),
        ("c", "Ti,C", "@property int c;"),
        ("d", "T^(Num=if),R", "@property (readonly) union Num *d;"),
        ("e", "T[2i]", "// @property e (encoding: [2i])"),
        ("f", "Ti,Gx);@end", "// @property (getter=x);@end) f (encoding: i)"),
        ("g", "T{", "// @property g (encoding: {)"),
        ("h", r#"T@"x;y",&"#, "@property (strong) Escaped_x_3by *h;"),
    ];
    properties.iter().for_each(|(name, attributes, _)| _ = class.add_property_record(name, attributes).unwrap());
    let interface = class.interface();
    assert_eq!(Vec::from_iter(interface.lines().skip(1).take(8)), properties.map(|(.., line)| line));
}

#[test]
fn a_root_class_has_an_isa_and_no_superclass() {
    let mut pair = ClassPair::allocate_root("Bedrock").unwrap();
    pair.add_ivar::<Cell<f64>>("depth\n*/").unwrap();
    let expected = "\
__attribute__((objc_root_class))
@interface Bedrock {
    Class isa;
    // double depth\\n*/ (Rust: Cell<f64>, at offset 8)
}
@end
";
    assert_eq!(pair.register().unwrap().interface(), expected);
}

#[test]
fn a_name_that_c_cannot_spell_gets_a_stand_in() {
    let keyword = crate::subclass(NSObject::class(), "int");
    assert_eq!(
        crate::subclass(keyword, "a \"b\" */\\").interface(),
        "// At run time this is \"a \"b\" */\\u{5c}\".\n@interface Escaped_a_20_22b_22_20_2a_2f_5c : Escaped_int\n@end\n"
    );
}

#[test]
fn every_class_prints() {
    for class in Class::all() {
        let interface = class.interface();
        assert_eq!(interface.lines().filter(|line| line.starts_with("@interface ")).count(), 1, "{interface}");
        assert!(interface.ends_with("\n@end\n"), "{interface}");
    }
}
