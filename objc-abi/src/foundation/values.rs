//! `NSNull`, and the constructors and accessors that C's literals and types need.

use std::ffi::{c_char, c_long, c_ulong, c_void};
use std::sync::OnceLock;

use objc_core::prelude::*;

use crate::export_class;

#[objc_class(thread_safe)]
pub(super) struct NSNull;

export_class!(NSNull);

#[objc_class]
impl NSNull {
    #[objc_method]
    pub(super) fn null() -> Id<NSNull> {
        static NULL: OnceLock<Id<NSNull>> = OnceLock::new();
        NULL.get_or_init(|| Id::new(NSNullIvars {})).clone()
    }

    #[objc_method]
    fn alloc_with_zone(_zone: *mut c_void) -> Option<Id<AnyObject>> {
        Some(Self::null().upcast())
    }

    #[objc_method]
    fn description(&self) -> Id<NSString> {
        "<null>".into()
    }

    #[objc_method]
    fn copy_with_zone(&self, _zone: *mut c_void) -> Id<NSNull> {
        self.retain()
    }
}

macro_rules! integers {
    ($($type:ty: $from:ident $with:literal, $as:ident $value:literal, $wide:ident;)*) => {
        #[objc_category(CIntegers)]
        impl NSNumber {$(
            #[objc_method($with)]
            fn $from(value: $type) -> Id<NSNumber> {
                NSNumber::$wide(value as _)
            }

            #[objc_method($value)]
            fn $as(&self) -> $type {
                if size_of::<$type>() == 8 && <$type>::MIN == 0 { self.as_u64() as $type } else { self.as_i64() as $type }
            }
        )*}
    };
}

integers! {
    c_char: from_char "numberWithChar:", as_char "charValue", from_i64;
    u8: from_u8 "numberWithUnsignedChar:", as_u8 "unsignedCharValue", from_u64;
    i16: from_i16 "numberWithShort:", as_i16 "shortValue", from_i64;
    u16: from_u16 "numberWithUnsignedShort:", as_u16 "unsignedShortValue", from_u64;
    c_long: from_long "numberWithLong:", as_long "longValue", from_i64;
    c_ulong: from_unsigned_long "numberWithUnsignedLong:", as_unsigned_long "unsignedLongValue", from_u64;
}
