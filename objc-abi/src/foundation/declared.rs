//! The protocols and properties that the headers declare. No Objective-C code brings them, so they are made at
//! start-up.

use std::ffi::CStr;

use objc_core::prelude::*;
use objc_core::{__abi, NSMethodSignature};

use super::NSException;
use super::boxed::VALUE;
use super::collections::{ARRAY, DICTIONARY, ENUMERATOR, INDEX_SET, SET};
use super::pool::POOL;
use super::values::NSNull;
use crate::reflection::{Kind, ProtocolContents, define_default_protocol};

const REQUIRED: Kind = Kind { is_required: true, is_instance: true };
const OPTIONAL: Kind = Kind { is_required: false, is_instance: true };

/// Each method's selector and encoding.
const OF_ROOTS: [(&str, &CStr); 18] = [
    ("isEqual:", c"C24@0:8@16"),
    ("hash", c"Q16@0:8"),
    ("description", c"@16@0:8"),
    ("self", c"@16@0:8"),
    ("class", c"#16@0:8"),
    ("superclass", c"#16@0:8"),
    ("isProxy", c"C16@0:8"),
    ("isKindOfClass:", c"C24@0:8#16"),
    ("isMemberOfClass:", c"C24@0:8#16"),
    ("conformsToProtocol:", c"C24@0:8@16"),
    ("respondsToSelector:", c"C24@0:8:16"),
    ("performSelector:", c"@24@0:8:16"),
    ("performSelector:withObject:", c"@32@0:8:16@24"),
    ("performSelector:withObject:withObject:", c"@40@0:8:16@24@32"),
    ("retain", c"@16@0:8"),
    ("release", c"Vv16@0:8"),
    ("autorelease", c"@16@0:8"),
    ("retainCount", c"Q16@0:8"),
];

/// Each property's name, a colon, and its attributes.
const ROOT_PROPERTIES: &str = r#"hash:TQ,R description:T@"NSString",R,C superclass:T#,R"#;
const DEBUG_DESCRIPTION: &str = r#"debugDescription:T@"NSString",?,R,C"#;
const NUMBER_PROPERTIES: &str = "boolValue:TC,R unsignedCharValue:TC,R shortValue:Ts,R unsignedShortValue:TS,R \
    intValue:Ti,R unsignedIntValue:TI,R longValue:Tq,R unsignedLongValue:TQ,R longLongValue:Tq,R \
    unsignedLongLongValue:TQ,R integerValue:Tq,R unsignedIntegerValue:TQ,R floatValue:Tf,R doubleValue:Td,R";
const ALL_OBJECTS: &str = r#"allObjects:T@"NSArray",R,C"#;
const USER_INFO: &str = r#"userInfo:T@"NSDictionary",R,C"#;
const VALUE_PROPERTIES: &str =
    "objCType:Tr*,R pointerValue:T^v,R nonretainedObjectValue:T@,R rangeValue:T{_NSRange=QQ},R";
const CHAR_VALUE: &str = if std::ffi::c_char::MIN == 0 { "charValue:TC,R" } else { "charValue:Tc,R" };

fn properties(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split(' ').filter_map(|property| property.split_once(':'))
}

fn protocol_of(methods: &[(&str, &'static CStr)]) -> ProtocolContents {
    let mut contents = ProtocolContents::default();
    for (selector, types) in methods {
        contents.add_method(REQUIRED, Sel::register(selector).into(), (*types).into());
    }
    contents
}

fn root_protocol() -> ProtocolContents {
    let mut contents = protocol_of(&OF_ROOTS);
    contents.add_method(OPTIONAL, sel!(debugDescription).into(), c"@16@0:8".into());
    for (kind, list) in [(REQUIRED, ROOT_PROPERTIES), (OPTIONAL, DEBUG_DESCRIPTION)] {
        for (name, attributes) in properties(list) {
            contents.add_property(kind, __abi::define_property(None, name, attributes));
        }
    }
    contents
}

pub(super) fn start() {
    const WITH_ZONE: &CStr = c"@24@0:8^{_NSZone=}16";
    let root = define_default_protocol("NSObject", root_protocol());
    let copying = define_default_protocol("NSCopying", protocol_of(&[("copyWithZone:", WITH_ZONE)]));
    define_default_protocol("NSMutableCopying", protocol_of(&[("mutableCopyWithZone:", WITH_ZONE)]));
    let enumerate = ("countByEnumeratingWithState:objects:count:", c"Q40@0:8^{?=Q^@^Q[5Q]}16^@24Q32");
    let enumerable = define_default_protocol("NSFastEnumeration", protocol_of(&[enumerate]));

    let classes: [(_, _, &[&str]); 16] = [
        (NSObject::class(), Some(root), &[ROOT_PROPERTIES, DEBUG_DESCRIPTION]),
        (NSProxy::class(), Some(root), &[ROOT_PROPERTIES, DEBUG_DESCRIPTION]),
        (
            NSError::class(),
            Some(copying),
            &[r#"domain:T@"NSString",R,C code:Tq,R"#, USER_INFO, r#"localizedDescription:T@"NSString",R,C"#],
        ),
        (NSException::class(), Some(copying), &[r#"name:T@"NSString",R,C reason:T@"NSString",R,C"#, USER_INFO]),
        (NSInvocation::class(), None, &[r#"methodSignature:T@"NSMethodSignature",R,& target:T@ selector:T:"#]),
        (NSMethodSignature::class(), None, &["numberOfArguments:TQ,R methodReturnType:Tr*,R methodReturnLength:TQ,R"]),
        (NSNull::class(), Some(copying), &[]),
        (NSNumber::class(), Some(copying), &[NUMBER_PROPERTIES, CHAR_VALUE]),
        (NSString::class(), Some(copying), &["length:TQ,R UTF8String:Tr*,R"]),
        (ARRAY.class(), Some(copying), &["count:TQ,R firstObject:T@,R lastObject:T@,R"]),
        (DICTIONARY.class(), Some(copying), &[r#"count:TQ,R allKeys:T@"NSArray",R,C allValues:T@"NSArray",R,C"#]),
        (ENUMERATOR.class(), None, &[ALL_OBJECTS]),
        (INDEX_SET.class(), Some(copying), &["count:TQ,R firstIndex:TQ,R lastIndex:TQ,R"]),
        (POOL.class(), None, &[]),
        (SET.class(), Some(copying), &["count:TQ,R", ALL_OBJECTS]),
        (VALUE.class(), Some(copying), &[VALUE_PROPERTIES]),
    ];
    for (class, protocol, lists) in classes {
        __abi::mark_header_fixed(class);
        protocol.map(|protocol| class.add_protocol(protocol));
        for (name, attributes) in lists.iter().flat_map(|list| properties(list)) {
            __abi::define_property(Some(class), name, attributes);
        }
    }
    for class in [ARRAY.class(), DICTIONARY.class(), ENUMERATOR.class(), SET.class()] {
        class.add_protocol(enumerable);
    }
}
