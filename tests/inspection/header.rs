use std::marker::PhantomData;

use objc_core::prelude::*;
use objc_core::{ErrorKind, HeaderFile, ProtocolBuilder};

use crate::interface::{Beast, Cat, Point};
use crate::subclass;

#[track_caller]
fn assert_in_order(header: &str, pieces: &[&str]) {
    let mut rest = header;
    for piece in pieces {
        assert_eq!(header.matches(piece).count(), 1, "{piece:?} should be there once:\n{header}");
        rest = rest.split_once(piece).unwrap_or_else(|| panic!("{piece:?} is too early:\n{header}")).1;
    }
}

#[test]
fn everything_is_declared_before_it_is_used() {
    let header = HeaderFile::new().class(Cat::class()).class(Beast::class()).class(Cat::class()).generate().unwrap();
    let pieces = [
        "#import <Foundation/Foundation.h>\n",
        "@class ZooCat;\n",
        "@protocol Keeper;\n",
        "struct Point {\n    double field0;\n    double field1;\n};\n",
        "@protocol Named\n- (nonnull NSString *)name;\n@end\n",
        "@protocol ZooPet <Named>\n@optional\n- (void)purr:(float)arg0;\n@end\n",
        "@protocol Keeper\n- (void)fed:(nonnull id<ZooPet>)arg0;\n@end\n",
        "#ifndef OBJC_CORE_CLASS_Beast\n#define OBJC_CORE_CLASS_Beast\n@interface Beast : NSObject",
        &Cat::class().interface(),
    ];
    assert_in_order(&header, &pieces);
    assert!(!header.contains("@interface NSObject"));
}

#[derive(Clone, Copy, Encode)]
#[repr(C)]
struct Pair<T: Copy>(T, T);

#[derive(Encode)]
#[repr(C)]
struct Scene {
    corners: [Point; 2],
    next: *mut Scene,
    owner: Option<Id<AnyObject>>,
    hidden: *mut Secret,
    nothing: (),
    marker: PhantomData<u8>,
    is_lit: bool,
}

#[derive(Encode)]
#[repr(C)]
struct Secret(String);

#[objc_class]
struct Stage;

#[objc_class]
impl Stage {
    #[objc_method]
    fn show(&self, _scene: Scene) {}

    #[objc_method]
    fn widen(&self, narrow: Pair<u8>) -> Pair<f64> {
        Pair(narrow.0.into(), narrow.1.into())
    }
}

#[test]
fn structs_are_defined_innermost_first_and_namesakes_are_told_apart() {
    let header = HeaderFile::new().class(Stage::class()).generate().unwrap();
    let scene = "struct Scene {
    struct Point field0[2];
    struct Scene *field1;
    __unsafe_unretained id field2;
    struct Secret *field3;
    _Bool field4;
};";
    let pieces = [
        "struct Secret;\n",
        "struct Point {",
        scene,
        "struct Pair {\n    double field0;",
        "struct Pair_2 {\n    unsigned char field0;",
        "- (struct Pair)widen:(struct Pair_2)arg0;",
    ];
    assert_in_order(&header, &pieces);
}

#[test]
fn two_headers_share_a_struct_guard_only_if_the_layout_is_the_same() {
    let guard = |class| {
        let header = HeaderFile::new().class(class).generate().unwrap();
        header.lines().find(|line| line.starts_with("#ifndef") && line.ends_with("_Pair")).unwrap().to_owned()
    };
    let (floats, bytes) = (subclass(NSObject::class(), "FloatPairs"), subclass(NSObject::class(), "BytePairs"));
    floats.add_method(sel!(pair), |_: &NSObject| Pair(0.0, 0.0)).unwrap();
    bytes.add_method(sel!(pair), |_: &NSObject| Pair(0_u8, 0)).unwrap();
    assert_eq!(guard(floats), guard(Stage::class()));
    assert_ne!(guard(floats), guard(bytes));
}

#[test]
fn an_import_stands_for_a_class_and_its_superclasses() {
    let kitten = subclass(Cat::class(), "Kitten");
    let header = HeaderFile::new().class(kitten).import("zoo/Cat.h", Cat::class()).generate().unwrap();
    assert_in_order(&header, &["#import \"zoo/Cat.h\"\n", "@interface "]);
    assert!(header.contains("@interface Kitten : ZooCat\n"));

    for path in ["", "a\"b", "a\n#error", "a\\", "a??/"] {
        let error = HeaderFile::new().import(path, Cat::class()).generate().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidName, "{path:?}");
    }
}

#[test]
fn a_root_class_needs_no_foundation() {
    let root = ClassPair::allocate_root("Standalone").unwrap().register().unwrap();
    let header = HeaderFile::new().class(root).generate().unwrap();
    assert!(header.contains("@interface Standalone {") && !header.contains("Foundation"), "{header}");
}

#[test]
fn two_classes_of_one_name_are_refused() {
    #[objc_class(name = "Stage")]
    struct OtherStage;

    let error = HeaderFile::new().class(Stage::class()).class(OtherStage::class()).generate().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Conflict);
    assert!(error.to_string().contains("`Stage`"), "{error}");
}

#[test]
fn a_deep_lattice_of_protocols_is_written_once_each() {
    let mut level = Vec::new();
    for depth in 0..200 {
        let build =
            |side| level.iter().copied().fold(ProtocolBuilder::new(&format!("{side}{depth}")), |b, p| b.adopt(p));
        level = ["Left", "Right"].map(|side| build(side).register().unwrap()).to_vec();
    }
    let class = subclass(NSObject::class(), "Latticed");
    class.add_protocol(level[0]);
    let header = HeaderFile::new().class(class).generate().unwrap();
    assert_eq!(header.matches("#define OBJC_CORE_PROTOCOL_").count(), 399);
    assert_in_order(&header, &["@protocol Right0\n", "@protocol Left1 <Left0, Right0>\n", "@protocol Left199 <"]);
}
