//! What the included files name but no model is about.

/// Every selector and key is the same one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Sel;

impl Sel {
    pub(crate) fn register(_: &str) -> Self {
        Self
    }

    pub(crate) fn name(self) -> &'static str {
        "key"
    }

    pub(crate) fn identity(self) -> usize {
        0
    }
}

pub(crate) struct Site;

impl Site {
    pub(crate) const fn new(_: &str) -> Self {
        Self
    }

    pub(crate) fn selector(&self) -> Sel {
        Sel
    }
}

#[macro_export]
macro_rules! sel {
    ($name:literal) => {
        $crate::selector::Sel::register($name)
    };
}

pub(crate) mod above {
    pub(crate) unsafe fn send_reserved(_: &crate::object::AnyObject, _: super::Sel) {
        unreachable!("no object counts by message")
    }
}

pub(crate) mod method {
    pub(crate) trait Frame {}
    impl Frame for () {}

    pub(crate) struct ByValue;

    /// # Safety
    /// Nothing relies on it.
    pub(crate) unsafe trait Encode: Sized {
        type Passing;
        fn zero() -> Option<Self>;
        fn duplicate(&self) -> Option<Self>;
    }
}

pub(crate) mod caller {
    #[derive(Clone, Copy)]
    pub(crate) struct Caller;

    impl Caller {
        pub(crate) fn is_rust(self) -> bool {
            true
        }
    }
}

pub(crate) mod accessor {
    use super::Sel;
    use super::caller::Caller;
    use crate::error::Error;
    use crate::object::AnyObject;

    pub(crate) struct Accessor {
        pub(crate) selector: Sel,
    }

    impl Accessor {
        pub(crate) fn setters(_: Caller, _: &AnyObject, _: &str) -> impl Iterator<Item = Result<Self, Error>> {
            std::iter::once(Ok(Self { selector: Sel }))
        }

        pub(crate) fn require_safe(&self, _: &crate::object::Class) -> Result<(), Error> {
            Ok(())
        }
    }
}

pub(crate) mod policy {
    use super::caller::Caller;
    use crate::error::Error;
    use crate::object::AnyObject;

    pub(crate) fn notifies_automatically(_: Caller, _: &AnyObject, _: &str) -> Result<bool, Error> {
        Ok(true)
    }
}

pub(crate) mod open_values {
    pub(crate) fn this_thread() -> std::thread::ThreadId {
        unreachable!("no model sends `willChangeValueForKey:`")
    }
}
