//! `NSError` as Objective-C expects it, with a dictionary for its `userInfo`. Rust shares an error between threads, so
//! it is shown only the description.

use std::sync::OnceLock;

use objc_core::__abi;
use objc_core::prelude::*;

use super::collections::{DICTIONARY, are_equal, dictionary_with, object_in};
use super::string::constant;
use super::{lend, throw_invalid_argument};
use crate::arc::{Strong, autorelease, copy, retain};
use crate::c::{CSel, Object, give};
use crate::send::{imp, send, substitute};

constant! {
    NSLocalizedDescriptionKey = c"NSLocalizedDescriptionKey";
}

/// On an error: the user info, unless Rust keeps it.
#[derive(Default)]
struct UserInfo(OnceLock<Strong>);

#[objc_category(Convenience)]
impl NSError {
    #[objc_method]
    fn error_with_domain(
        #[objc_receiver] class: &'static Class,
        domain: &NSString,
        code: isize,
        user_info: Option<Id<SharedObject>>,
    ) -> Option<Id<NSError>> {
        let error: Option<Id<AnyObject>> = msg_send![class, alloc];
        msg_send![error, initWithDomain: domain, code: code, userInfo: user_info]
    }
}

pub(super) fn start() {
    let class = NSError::class();
    substitute(class.isa(), sel!(errorWithDomain:code:userInfo:), imp!(new, [_, _, _, _, _]));
    substitute(class, sel!(initWithDomain:code:userInfo:), imp!(init, [_, _, _, _, _]));
    substitute(class, sel!(userInfo), imp!(user_info, 1));
    substitute(class, sel!(localizedDescription), imp!(localized_description, 1));
    substitute(class, sel!(isEqual:), imp!(is_equal, 3));
}

/// A copy if it is a dictionary, which a subclass may make mutable.
pub(super) fn keep_user_info(info: &'static AnyObject) -> Strong {
    DICTIONARY.is_kind(info).then(|| copy(Some(info))).flatten().map_or_else(|| Strong::retaining(info), Strong)
}

extern "C-unwind" fn new(class: &Class, _: CSel, domain: Object, code: isize, info: Object) -> Object {
    // SAFETY: an error gives these methods these types.
    autorelease(unsafe {
        let allocated: Object = send!(class, "alloc");
        send!(allocated?, "initWithDomain:code:userInfo:", domain, code, info)
    })
}

extern "C-unwind" fn init(this: Strong, _: CSel, domain: Object, code: isize, info: Object) -> Object {
    let domain = domain.and_then(AnyObject::downcast_ref);
    let domain = domain.unwrap_or_else(|| throw_invalid_argument("an error's domain must be a string"));
    let dictionary = info.filter(|info| DICTIONARY.is_kind(info));
    let description = dictionary.and_then(|info| object_in(info, Some(&NSLocalizedDescriptionKey.get())));
    let description = description.and_then(AnyObject::downcast_ref::<NSString>).map(String::from);
    let shared = info.and_then(|info| info.retain().downcast::<SharedObject>().ok());
    let kept = info.filter(|_| shared.is_none()).map(keep_user_info);
    let error = __abi::fill_error(this.0.downcast_ref()?, domain, code, description, shared);
    if let Some(kept) = kept {
        __abi::attachment::<UserInfo>(&error).0.get_or_init(|| kept);
    }
    Some(give(error))
}

extern "C-unwind" fn user_info(this: &'static NSError) -> Object {
    match (__abi::existing_attachment::<UserInfo>(this).and_then(|kept| kept.0.get()), __abi::error_details(this)) {
        (Some(kept), _) => autorelease(retain(Some(kept.0))),
        (_, (_, Some(shared))) => Some(shared),
        (_, (description, None)) => {
            let description = Strong(give(NSString::from_str(description?)));
            dictionary_with(Strong(give(NSLocalizedDescriptionKey.get())), description)
        }
    }
}

extern "C-unwind" fn localized_description(this: &NSError) -> Object {
    let usual = || format!("the operation failed ({} error {})", this.domain(), this.code());
    lend(Id::<NSString>::from(__abi::error_details(this).0.map_or_else(usual, String::from)))
}

extern "C-unwind" fn is_equal(this: &'static NSError, _: CSel, other: Object) -> bool {
    let Some(other) = other.and_then(AnyObject::downcast_ref::<NSError>) else { return false };
    (this.code(), this.domain()) == (other.code(), other.domain())
        && match (user_info(this), user_info(other)) {
            (Some(own), Some(other)) => are_equal(own, other),
            (own, other) => own.is_none() && other.is_none(),
        }
}
