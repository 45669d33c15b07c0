//! Ownership families: what a selector's name tells a C caller about reference counts.

/// Who owns a method's result and receiver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// The caller does not own the result.
    None,
    /// `alloc`, `new`, `copy` and `mutableCopy`: the caller owns the result.
    Owning,
    /// `init`: the caller owns the result and gives up the receiver.
    Init,
}

impl Family {
    /// Whether the message itself changes a count or ends a life, which only the runtime may do.
    pub(crate) fn is_reserved(name: &str) -> bool {
        matches!(name, "retain" | "release" | "autorelease" | "dealloc" | ".cxx_construct" | ".cxx_destruct")
    }

    pub(super) fn of(name: &str) -> Self {
        let name = name.trim_start_matches('_');
        let starts_with_word = |word| {
            name.strip_prefix(word).is_some_and(|rest: &str| !rest.starts_with(|c: char| c.is_ascii_lowercase()))
        };
        if starts_with_word("init") {
            Self::Init
        } else if ["alloc", "new", "copy", "mutableCopy"].into_iter().any(starts_with_word) {
            Self::Owning
        } else {
            Self::None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Family;

    #[test]
    fn a_family_is_a_whole_first_word() {
        for name in ["newThing", "new_thing", "new2", "__newThing", "copy:", "allocWithZone:", "mutableCopy"] {
            assert_eq!(Family::of(name), Family::Owning, "{name}");
        }
        for name in ["newer", "New", "copyright", "deepCopy", "mutablecopy", "mutableCopying", "allocate", "initialize"]
        {
            assert_eq!(Family::of(name), Family::None, "{name}");
        }
        assert_eq!(Family::of("_initFoo"), Family::Init);
    }
}
