//! The name under which the user's crate depends on `objc-core`.
//!
//! An attribute macro has no `$crate`. The compiler's own command line holds the name, whichever tool built it, and
//! reading that takes no manifest parser. An editor expands macros without one, and gets the usual name.

use std::path::Path;
use std::sync::LazyLock;

use crate::compiler::{arguments, as_dependency};

const USUAL_NAME: &str = "objc_core";

pub fn name() -> &'static str {
    static NAME: LazyLock<String> = LazyLock::new(|| name_among(arguments().iter().map(String::as_str)).into());
    &NAME
}

fn name_among<'a>(arguments: impl Iterator<Item = &'a str>) -> &'a str {
    let name_of_runtime = |(name, path): (&'a str, &Path)| {
        let library = path.file_stem()?.to_str()?.split('-').next()?.strip_prefix("lib")?;
        (library == USUAL_NAME).then_some(name)
    };
    arguments
        .filter_map(as_dependency)
        .filter_map(name_of_runtime)
        .min_by_key(|name| *name != USUAL_NAME)
        .unwrap_or(USUAL_NAME)
}

#[cfg(test)]
mod tests {
    use super::name_among;

    #[test]
    fn the_name_is_that_of_the_runtime_s_library() {
        let name = |line: &'static str| name_among(line.split(' '));
        assert_eq!(name("--extern other=/libobjc_core_macros-1f.so --extern objc=/a=b/libobjc_core-1f.rmeta"), "objc");
        assert_eq!(name("--extern=priv:objc=libobjc_core.rlib"), "objc");
        assert_eq!(name("--extern old=libobjc_core-1f.rlib --extern objc_core=libobjc_core-2e.rlib"), "objc_core");
        assert_eq!(name("-L dependency=/deps --emit=libobjc_core.rlib"), "objc_core");
    }
}
