//! `NSException`, which is also how the runtime's errors are thrown.

use std::fmt;
use std::sync::OnceLock;

use objc_core::prelude::*;
use objc_core::{__abi, Error, ErrorKind};

use super::string::{Constant, constant};
use crate::arc::Strong;
use crate::c::{Object, give};
use crate::failure::abort;
use crate::send::send;
use crate::{export_class, throw};

constant! {
    NSGenericException = c"NSGenericException";
    pub(super) NSRangeException = c"NSRangeException";
    NSInvalidArgumentException = c"NSInvalidArgumentException";
    pub(super) NSInternalInconsistencyException = c"NSInternalInconsistencyException";
}

/// What Foundation throws: a name, and a reason for people.
///
/// ```
/// use objc::NSException;
///
/// let caught = objc::catch(|| objc::throw(&NSException::with_reason("Overdrawn", "no money"))).unwrap_err();
/// let exception: &NSException = caught.object().unwrap().downcast_ref().unwrap();
/// assert_eq!(exception.name().unwrap(), "Overdrawn");
/// ```
#[objc_class(thread_safe)]
#[derive(Default)]
pub struct NSException {
    _external: __abi::ExternalIvars,
    /// Empty between `alloc` and `initWithName:reason:userInfo:`.
    details: OnceLock<Details>,
}

export_class!(NSException);

/// Writes the `description`.
impl fmt::Display for NSException {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&**self, f)
    }
}

impl fmt::Debug for NSException {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}

struct Details {
    name: Option<Id<NSString>>,
    reason: Option<Id<NSString>>,
    user_info: Option<Strong>,
}

#[objc_class]
impl NSException {
    /// An exception to give to [`throw`].
    pub fn with_reason(name: &str, reason: &str) -> Id<Self> {
        Self::of_class(Self::class(), Some(name.into()), reason.into())
    }

    /// Code without ARC expects the pool to keep an exception after its handler.
    pub(super) fn raise_new(class: &'static Class, name: Option<Id<NSString>>, reason: Id<NSString>) -> ! {
        let exception = Self::of_class(class, name, reason);
        Id::autorelease(exception.clone());
        throw(&exception)
    }

    fn of_class(class: &'static Class, name: Option<Id<NSString>>, reason: Id<NSString>) -> Id<Self> {
        // SAFETY: there is no user info.
        let exception = unsafe { Self::build(class, name, Some(reason), std::ptr::null_mut()) };
        exception.unwrap_or_else(|| abort(format_args!("the initialiser of {class} returned no exception")))
    }

    /// Sends the initialiser as C does, since a subclass's has no Rust declaration.
    ///
    /// # Safety
    /// As for `initWithName:reason:userInfo:`.
    unsafe fn build(
        class: &'static Class,
        name: Option<Id<NSString>>,
        reason: Option<Id<NSString>>,
        user_info: *mut AnyObject,
    ) -> Option<Id<Self>> {
        let allocated: Id<Self> = msg_send![class, alloc];
        // SAFETY: `initWithName:reason:userInfo:` has these types, which takes our reference and gives one back. The
        // user info is an object or null.
        let exception = unsafe {
            let result: Object =
                send!(give(allocated), "initWithName:reason:userInfo:", name.as_deref(), reason.as_deref(), user_info);
            __abi::id_from_raw::<AnyObject>(result?)
        };
        exception.downcast().ok()
    }

    /// # Safety
    /// `user_info` is null or an object, which is used only on threads that it may be.
    #[objc_method]
    unsafe fn init_with_name(
        &self,
        name: Option<Id<NSString>>,
        reason: Option<Id<NSString>>,
        user_info: *mut AnyObject,
    ) -> Id<Self> {
        // SAFETY: `user_info` is null or an object.
        let user_info = unsafe { user_info.as_ref() }.map(super::error::keep_user_info);
        // A subclass in Objective-C may be mutable.
        let [name, reason] = [name, reason].map(|text| {
            text.map(|text| if __abi::is_objc_class(text.class()) { text.with_str(NSString::from_str) } else { text })
        });
        self.details.get_or_init(|| Details { name, reason, user_info });
        self.retain()
    }

    /// # Safety
    /// As for `initWithName:reason:userInfo:`.
    #[objc_method]
    unsafe fn exception_with_name(
        #[objc_receiver] class: &'static Class,
        name: Option<Id<NSString>>,
        reason: Option<Id<NSString>>,
        user_info: *mut AnyObject,
    ) -> Option<Id<NSException>> {
        // SAFETY: `user_info` is null or an object that is used only on its own threads.
        unsafe { Self::build(class, name, reason, user_info) }
    }

    /// Which kind of exception this is, such as `NSInvalidArgumentException`.
    #[objc_method]
    pub fn name(&self) -> Option<Id<NSString>> {
        self.details.get()?.name.clone()
    }

    /// What went wrong.
    #[objc_method]
    pub fn reason(&self) -> Option<Id<NSString>> {
        self.details.get()?.reason.clone()
    }

    #[objc_method]
    fn user_info(&self) -> *mut AnyObject {
        let user_info = self.details.get().and_then(|details| details.user_info.as_ref());
        user_info.map_or(std::ptr::null_mut(), |object| object.0.as_ptr())
    }

    #[objc_method]
    fn copy_with_zone(&self, _zone: *mut std::ffi::c_void) -> Id<NSException> {
        self.retain()
    }

    #[objc_method(raise)]
    fn throw_self(&self) {
        throw(self)
    }

    #[objc_method]
    fn description(&self) -> Id<NSString> {
        [self.name(), self.reason()]
            .into_iter()
            .flatten()
            .map(|part| part.to_string())
            .collect::<Vec<_>>()
            .join(": ")
            .into()
    }
}

pub(super) fn throw_named(name: &'static Constant, reason: &str) -> ! {
    NSException::raise_new(NSException::class(), Some(name.get()), reason.into())
}

pub(crate) fn throw_invalid_argument(reason: &str) -> ! {
    throw_named(NSInvalidArgumentException, reason)
}

pub(crate) fn throw_error(error: &Error) -> ! {
    let is_about_state = matches!(error.kind(), ErrorKind::Conflict | ErrorKind::Cycle | ErrorKind::NoValue);
    throw_named(
        if is_about_state { NSInternalInconsistencyException } else { NSInvalidArgumentException },
        &error.to_string(),
    )
}
