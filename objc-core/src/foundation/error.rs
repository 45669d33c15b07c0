//! `NSError`: a failure as an object.

use std::ffi::c_void;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use super::NSString;
use super::external::owner_of;
use super::std_traits::std_traits_by_message;
use crate::hash::Seeded;
use crate::interop::external::ExternalIvars;
use crate::objc_class;
use crate::object::{AnyObject, Id, ObjectType, SharedObject};

/// A domain, a code and a description. `Id<NSError>` is a thread-safe [`std::error::Error`].
///
/// ```
/// # use objc_core::prelude::*;
/// fn open() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
///     Err(NSError::with_description("org.example.files", 2, "no such file"))?
/// }
/// assert_eq!(open().unwrap_err().to_string(), "no such file (org.example.files error 2)");
/// ```
#[objc_class(thread_safe)]
#[derive(Default)]
pub struct NSError {
    _external: ExternalIvars,
    /// Empty between `alloc` and `initWithDomain:code:userInfo:`.
    details: OnceLock<Details>,
}

struct Details {
    domain: String,
    code: isize,
    description: Option<String>,
    user_info: Option<Id<SharedObject>>,
}

impl NSErrorIvars {
    /// The fields of an error, for the `base` of a subclass.
    pub fn new(domain: &str, code: isize, description: &str) -> Self {
        Self {
            _external: ExternalIvars::default(),
            details: Details { domain: domain.into(), code, description: Some(description.into()), user_info: None }
                .into(),
        }
    }
}

#[objc_class]
impl NSError {
    /// An error with a description for people.
    pub fn with_description(domain: &str, code: isize, description: &str) -> Id<Self> {
        Id::new(NSErrorIvars::new(domain, code, description))
    }

    /// Fills an error from `alloc` or `new`. `user_info` is only kept.
    ///
    /// An error never changes, so one that has been filled before returns another with these values.
    #[objc_method]
    pub fn init_with_domain(&self, domain: &NSString, code: isize, user_info: Option<Id<SharedObject>>) -> Id<Self> {
        self.fill(Details { domain: domain.to_string(), code, description: None, user_info })
    }

    fn fill(&self, details: Details) -> Id<Self> {
        self.read_external_ivars();
        match self.details.set(details) {
            Ok(()) => {
                self.write_external_ivars();
                self.retain()
            }
            Err(details) => {
                // Its sender expects the receiver's own class.
                let another = self.class().instantiate().ok().and_then(|another| another.downcast::<Self>().ok());
                let another = another.unwrap_or_else(|| Id::new(NSErrorIvars::default()));
                if another.details.set(details).is_ok() {
                    another.write_external_ivars();
                }
                another
            }
        }
    }

    /// An external Foundation's `init` refuses an error that has no domain.
    #[objc_method]
    fn init(&self) -> Id<Self> {
        self.retain()
    }

    #[objc_constructed]
    fn constructed(&self) {
        self.write_external_ivars();
    }

    /// Gives an external Foundation's methods what Rust has filled the error with.
    fn write_external_ivars(&self) {
        if let Some((foundation, details)) = owner_of::<Self>().zip(self.details.get()) {
            let user_info = details.user_info.as_deref().map(|shared| &**shared);
            foundation.fill_error(self, &details.domain, details.code, details.description.as_deref(), user_info);
        }
    }

    /// The reverse, for an error that Objective-C has initialised.
    fn read_external_ivars(&self) {
        let foundation = owner_of::<Self>().filter(|_| self.details.get().is_none());
        if let Some((domain, code)) = foundation.and_then(|foundation| foundation.error_ivars(self)) {
            self.details.get_or_init(|| Details { domain, code, description: None, user_info: None });
        }
    }

    fn details(&self) -> &Details {
        self.read_external_ivars();
        static EMPTY: Details = Details { domain: String::new(), code: 0, description: None, user_info: None };
        self.details.get().unwrap_or(&EMPTY)
    }

    /// Who defines the codes, such as `org.example.files`.
    #[objc_method]
    pub fn domain(&self) -> Id<NSString> {
        NSString::from_str(&self.details().domain)
    }

    /// Which error of the domain this is.
    #[objc_method]
    pub fn code(&self) -> isize {
        self.details().code
    }

    /// What `initWithDomain:code:userInfo:` was given.
    #[objc_method]
    pub fn user_info(&self) -> Option<Id<SharedObject>> {
        self.details().user_info.clone()
    }

    /// The description for people.
    #[objc_method]
    pub fn localized_description(&self) -> Id<NSString> {
        self.details().description.as_deref().unwrap_or("the operation failed").into()
    }

    #[objc_method]
    fn description(&self) -> Id<NSString> {
        let domain = self.domain().to_string();
        let separator = if domain.is_empty() { "" } else { " " };
        format!("{} ({domain}{separator}error {})", self.localized_description(), self.code()).into()
    }

    #[objc_method]
    fn is_equal(&self, other: &AnyObject) -> bool {
        let parts = |error: &Self| (error.code(), error.domain(), error.localized_description(), error.user_info());
        other.downcast_ref().is_some_and(|other| parts(self) == parts(other))
    }

    #[objc_method(hash)]
    fn hash_value(&self) -> usize {
        Seeded.hash_one((self.code(), self.domain())) as usize
    }

    #[objc_method]
    fn copy_with_zone(&self, _zone: *mut c_void) -> Id<NSError> {
        self.retain()
    }
}

/// `initWithDomain:code:userInfo:`, with the description that C has found in its dictionary.
pub fn fill_error(
    error: &NSError,
    domain: &NSString,
    code: isize,
    description: Option<String>,
    user_info: Option<Id<SharedObject>>,
) -> Id<NSError> {
    error.fill(Details { domain: domain.to_string(), code, description, user_info })
}

/// The description and user info that the error was made with, whatever a subclass overrides.
pub fn error_details(error: &NSError) -> (Option<&str>, Option<&SharedObject>) {
    (error.details().description.as_deref(), error.details().user_info.as_deref())
}

std_traits_by_message!(NSError);

impl std::error::Error for NSError {}
