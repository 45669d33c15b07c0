//! Writing the declarations of the Foundation's classes.

use objc::ForeignFile;
use objc_core::ErrorKind;
use objc_core::prelude::*;

use crate::class;

pub const CHECKS: &[fn()] =
    &[named_methods_are_safe_unless_they_take_a_pointer, a_whole_class_is_cautious, mistakes_are_named];

fn named_methods_are_safe_unless_they_take_a_pointer() {
    let methods = ["+arrayWithObject:", "count", "+arrayWithObjects:count:"];
    let source = ForeignFile::new().methods(class("NSArray"), methods).generate().unwrap();
    let expected = "pub struct NSArray;

#[objc_class(unsafe(foreign))]
impl NSArray {
    #[objc_method(arrayWithObject:)]
    pub fn array_with_object(object: Option<&AnyObject>) -> Option<Id<AnyObject>>;
    #[objc_method(count)]
    pub fn count(&self) -> u64;
    #[objc_method(arrayWithObjects:count:)]
    pub unsafe fn array_with_objects_count(objects: *mut std::ffi::c_void, count: u64) -> Option<Id<AnyObject>>;
}
";
    assert!(source.ends_with(expected), "{source}");
}

fn a_whole_class_is_cautious() {
    let source = ForeignFile::new().class(class("NSArray")).generate().unwrap();
    for line in ["pub unsafe fn array_with_object(", "pub fn last_object(&self) -> Option<Id<AnyObject>>;"] {
        assert!(source.contains(line), "{line} is not in {source}");
    }
    assert!(!source.contains("dealloc") && !source.contains("#[objc_method(description)]"), "{source}");

    let source = ForeignFile::new().methods(NSString::class(), ["getCharacters:range:"]).generate().unwrap();
    assert!(
        source.contains("name = \"NSString\")]\npub struct ForeignNSString;") && source.contains("#[repr(C)]"),
        "{source}"
    );
}

fn mistakes_are_named() {
    let error = |selector| ForeignFile::new().methods(class("NSArray"), [selector]).generate().unwrap_err();
    let misspelt = error("lastObjetc");
    assert!(misspelt.kind() == ErrorKind::NotFound && misspelt.to_string().contains("`lastObject`"), "{misspelt}");
    assert_eq!(error("+lastObject").kind(), ErrorKind::NotFound);
    assert!(error("arrayWithObject:").to_string().contains("write `+arrayWithObject:`"));
    assert!(error("dealloc").to_string().contains("only the runtime may send it"));
    let of_rust = ForeignFile::new().class(NSInvocation::class()).generate().unwrap_err();
    assert!(of_rust.to_string().contains("not an Objective-C class"), "{of_rust}");
}
