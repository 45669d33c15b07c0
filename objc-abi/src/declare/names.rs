//! Rust's names for classes, methods and parameters.

use foldhash::{HashMap, HashSet};
use heck::ToSnakeCase;
use objc_core::{__abi, Class, Sel};

use super::{ancestors, has_rust_type};

/// Rust's keywords, and the functions that every class or object has, which a method must not hide.
const TAKEN: &str = "abstract as async await become box break const continue crate do dyn else enum extern false final fn \
    for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true \
    try type typeof unsafe unsized use virtual where while yield \
    alloc as_ptr as_ref class clone deref description drop eq hash init into invoke isa new observe retain to_string";

fn is_taken(name: &str) -> bool {
    TAKEN.split_whitespace().any(|taken| taken == name)
}

/// The text with only the characters of an identifier.
pub(super) fn identifier(text: &str) -> String {
    let kept: String = text.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    if kept.starts_with(|c: char| c.is_ascii_digit()) { format!("_{kept}") } else { kept }
}

/// The struct that declares the class. Where Rust has a type of that name, this one adds to it.
pub(super) fn of_class(class: &Class) -> String {
    identifier(&if has_rust_type(class) { format!("Foreign{class}") } else { class.name().into() })
}

pub(super) fn of_superclass(class: &Class) -> String {
    let is_in_this_crate = class.name() == "NSException" && __abi::stands_for_builtin(class);
    if is_in_this_crate { "objc::NSException".into() } else { identifier(class.name()) }
}

/// The parts of the selector in snake case; `None` unless the macros can read it.
pub(super) fn keywords(selector: Sel) -> Option<Vec<String>> {
    let parts = || selector.name().split_terminator(':');
    let is_word = |part: &str| identifier(part) == part && part.contains(|c: char| c.is_ascii_alphabetic());
    (parts().count() > 0 && parts().all(is_word))
        .then(|| parts().map(|part| identifier(&part.to_snake_case())).collect())
}

pub(super) fn field(name: &str) -> String {
    let name = identifier(&name.to_snake_case());
    if is_taken(&name) { name + "_" } else { name }
}

/// One for each keyword: its last word, numbered where that would clash.
pub(super) fn parameters(keywords: &[String]) -> impl Iterator<Item = String> {
    let mut used = HashSet::default();
    keywords.iter().enumerate().map(move |(index, keyword)| {
        let word = field(keyword.rsplit('_').next().unwrap_or_default());
        if used.insert(word.clone()) { word } else { format!("{word}{}", index + 1) }
    })
}

/// The function that each class's block has for each method. A function of one name would hide an inherited one.
#[derive(Default)]
pub(super) struct FunctionNames(HashMap<&'static Class, Vec<(bool, Sel, String)>>);

impl FunctionNames {
    /// A name that neither the class nor a superclass has used; `None` if one has declared the method.
    pub(super) fn claim(
        &mut self,
        class: &'static Class,
        is_class_method: bool,
        selector: Sel,
        keywords: &[String],
    ) -> Option<String> {
        let inherited = || ancestors(class).filter_map(|above| self.0.get(above)).flatten();
        if inherited().any(|known| (known.0, known.1) == (is_class_method, selector)) {
            return None;
        }
        let mut name = keywords.join("_");
        while is_taken(&name) || inherited().any(|known| known.2 == name) {
            name += "_";
        }
        self.0.entry(class).or_default().push((is_class_method, selector, name.clone()));
        Some(name)
    }
}
