//! One hash for each type, of every definition that can be reached from its own.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::definitions::{Definitions, Tokens};

pub fn hash_each(all: &Definitions, context: impl Hash) -> Vec<(&str, u64)> {
    let known = |name: &str| Some(all.get_key_value(name)?.0.as_str());
    let named_in = |tokens: &Tokens| {
        let pairs = tokens.windows(3).filter(|three| three[..2] == [":", ":"] || three[1] == ".");
        let associated = pairs.filter_map(|three| known(&format!(":{}", three[2])));
        tokens.iter().filter_map(|token| known(token)).chain(associated).collect::<Vec<_>>()
    };
    let summarize =
        |definitions: &Vec<Tokens>| (hash_of(definitions), BTreeSet::from_iter(definitions.iter().flat_map(named_in)));
    let summaries: BTreeMap<_, _> =
        all.iter().map(|(name, definitions)| (name.as_str(), summarize(definitions))).collect();
    let hash_reachable = |name: &str| {
        let (mut reached, mut remaining) = (BTreeMap::new(), vec![name]);
        while let Some((name, (hash, named))) = remaining.pop().and_then(|name| summaries.get_key_value(name)) {
            if reached.insert(*name, *hash).is_none() {
                remaining.extend(named);
            }
        }
        hash_of((&context, reached))
    };
    all.keys().filter(|name| !name.starts_with(':')).map(|name| (name.as_str(), hash_reachable(name))).collect()
}

pub fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    const SOURCE: &str = "
        use inner::Item as Entry;
        use small::Cells;
        use std::fmt::Error;
        struct List { items: Vec<Entry>, next: Option<Box<List>>, order: Box<dyn Order>, rest: Rest, made: (Grid, Row) }
        mod inner { pub struct Item { done: [bool; WIDTH], left: u8, right: u8 } const WIDTH: usize = 2; }
        mod small { struct Cells(u8); }
        mod big { struct Cells(u64); }
        struct Rest(Cells, Error, [u8; Rest::DEPTH], [u8; height()], PageIvars);
        impl Rest { const DEPTH: usize = 4; }
        const fn height() -> usize { 5 }
        #[objc_class] struct Page { lines: u32 }
        macro_rules! grid { ($size:expr) => { struct Grid([u8; $size]); } }
        macro_rules! named { ($name:ident $size:expr) => { struct $name([i8; $size]); } }
        grid!(6);
        named!(Row 7);
        trait Order { fn first(&self) -> u8 { 1 } }
        struct Apart(u8);
        impl List { fn len(&self) -> usize { 0 } }";

    fn changes_list(from: &str, to: &str) -> bool {
        let hash = |source: String| {
            let definitions = super::super::definitions::read(&[source]);
            super::hash_each(&definitions, ()).into_iter().find(|(name, _)| *name == "List").unwrap().1
        };
        assert!(SOURCE.contains(from), "{from}");
        hash(SOURCE.into()) != hash(SOURCE.replace(from, to))
    }

    #[test]
    fn a_hash_follows_whatever_a_type_holds() {
        for (from, to) in [
            ("left: u8, right: u8", "right: u8, left: u8"),
            ("pub struct Item", "#[repr(C)] pub struct Item"),
            ("fn first", "fn last(&self); fn first"),
            ("small::Cells", "big::Cells"),
            ("fmt::Error", "io::Error"),
            ("lines: u32", "lines: u64"),
            ("[i8; $size]", "[i16; $size]"),
            ("= 2", "= 9"),
            ("= 4", "= 9"),
            ("{ 5 }", "{ 9 }"),
            ("(6)", "(9)"),
            ("Row 7", "Row 9"),
        ] {
            assert!(changes_list(from, to), "{from}");
        }
    }

    #[test]
    fn a_hash_ignores_code_comments_and_other_types() {
        for (from, to) in [
            ("{ 0 }", "{ 9 }"),
            ("{ 1 }", "{ 9 }"),
            ("Apart(u8);", "Apart(u16); use std::rc::Rc; mod more { use crate::Rest; use std::fmt::Error; }"),
            ("impl List {", "impl Iterator for Apart { type Item = char; } impl List {"),
            ("struct List { items", "/// A list.\n#[derive(Debug)] pub struct List { /// Its items.\npub items"),
        ] {
            assert!(!changes_list(from, to), "{from}");
        }
    }
}
