//! `NSMethodSignature`: a signature as an object, so that any language can return one.

use super::NSString;
use super::std_traits::std_traits_by_message;
use crate::method::Signature;
use crate::objc_class;
use crate::object::Id;

/// What `methodSignatureForSelector:` returns. Make one with `Signature::of::<(u32,), bool>().into()`.
#[objc_class(thread_safe)]
pub struct NSMethodSignature {
    signature: &'static Signature,
}

#[objc_class]
impl NSMethodSignature {
    /// The types of the arguments and result.
    pub fn signature(&self) -> &'static Signature {
        self.signature
    }

    #[objc_method]
    fn description(&self) -> Id<NSString> {
        format!("<NSMethodSignature: {}>", self.signature).into()
    }
}

std_traits_by_message!(NSMethodSignature);

impl From<&'static Signature> for Id<NSMethodSignature> {
    fn from(signature: &'static Signature) -> Self {
        Id::new(NSMethodSignatureIvars { signature })
    }
}
