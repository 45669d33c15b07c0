//! What decides the layout of each type in a crate's source. It goes by names, so namesakes count as one type.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Ident, Item, Visibility};

use crate::attributes::select;
use crate::tokens::leaves;

/// The tokens that define each name.
#[derive(Default)]
struct Definitions(BTreeMap<String, Vec<String>>);

impl Definitions {
    fn add(&mut self, name: &Ident, definition: impl ToTokens) {
        let tokens = leaves(definition).into_iter().map(|token| token.to_string().trim_start_matches("r#").to_owned());
        self.0.entry(name.unraw().to_string()).or_default().extend(tokens);
    }
}

impl VisitMut for Definitions {
    fn visit_item_mut(&mut self, item: &mut Item) {
        visit_mut::visit_item_mut(self, item);
        let name = match &*item {
            Item::Struct(item) => &item.ident,
            Item::Enum(item) => &item.ident,
            Item::Union(item) => &item.ident,
            Item::Type(item) => &item.ident,
            Item::Const(item) => &item.ident,
            // A `dyn Trait` points at a table of its methods.
            Item::Trait(item) => &item.ident,
            Item::Macro(syn::ItemMacro { ident: Some(name), .. }) => name,
            _ => return,
        };
        self.add(name, &*item);
    }

    fn visit_impl_item_type_mut(&mut self, item: &mut syn::ImplItemType) {
        self.add(&item.ident, &item.ty);
    }

    fn visit_use_rename_mut(&mut self, rename: &mut syn::UseRename) {
        self.add(&rename.rename, &rename.ident);
    }

    fn visit_trait_item_fn_mut(&mut self, function: &mut syn::TraitItemFn) {
        visit_mut::visit_trait_item_fn_mut(self, function);
        function.default = None;
    }

    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        *attributes = select(attributes, &["cfg", "repr", "objc_class"], true);
    }

    fn visit_visibility_mut(&mut self, visibility: &mut Visibility) {
        *visibility = Visibility::Inherited;
    }
}

/// Each name, with a hash of `context` and of every definition that can be reached from its own.
pub fn hash_all(sources: &[String], context: impl Hash) -> Vec<(String, u64)> {
    let mut definitions = Definitions::default();
    // A file that does not parse is no module, or the compiler reports it.
    for mut file in sources.iter().filter_map(|source| syn::parse_file(source).ok()) {
        definitions.visit_file_mut(&mut file);
    }
    let Definitions(all) = definitions;
    let summarize = |tokens: &Vec<String>| {
        let named: BTreeSet<_> = tokens.iter().filter_map(|token| Some(all.get_key_value(token)?.0.as_str())).collect();
        (hash_of(tokens), named)
    };
    let summaries: BTreeMap<_, _> = all.iter().map(|(name, tokens)| (name.as_str(), summarize(tokens))).collect();
    let hash_reachable = |name: &str| {
        let (mut reached, mut remaining) = (BTreeMap::new(), vec![name]);
        while let Some((name, (hash, named))) = remaining.pop().and_then(|name| summaries.get_key_value(name)) {
            if reached.insert(*name, *hash).is_none() {
                remaining.extend(named);
            }
        }
        hash_of((&context, reached))
    };
    all.keys().map(|name| (name.clone(), hash_reachable(name))).collect()
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    const SOURCE: &str = "
        use inner::Item as Entry;
        struct List { items: Vec<Entry>, next: Option<Box<List>>, order: Box<dyn Order> }
        mod inner { pub struct Item { done: [bool; WIDTH], left: u8, right: u8 } const WIDTH: usize = 2; }
        trait Order { fn first(&self) -> u8 { 1 } }
        struct Apart(u8);
        impl List { fn len(&self) -> usize { 0 } }";

    fn changes_list(from: &str, to: &str) -> bool {
        let hash = |source: String| super::hash_all(&[source], ()).into_iter().find(|(name, _)| name == "List");
        assert!(SOURCE.contains(from));
        hash(SOURCE.into()).unwrap() != hash(SOURCE.replace(from, to)).unwrap()
    }

    #[test]
    fn a_hash_follows_whatever_a_type_holds() {
        assert!(changes_list("left: u8, right: u8", "right: u8, left: u8"));
        assert!(changes_list("= 2", "= 3") && changes_list("pub struct Item", "#[repr(C)] pub struct Item"));
        assert!(changes_list("fn first", "fn last(&self); fn first"));
    }

    #[test]
    fn a_hash_ignores_code_comments_and_other_types() {
        assert!(
            !changes_list("{ 0 }", "{ 1 }")
                && !changes_list("{ 1 }", "{ 2 }")
                && !changes_list("Apart(u8)", "Apart(u16)")
        );
        assert!(!changes_list(
            "struct List { items",
            "/// A list.\n#[derive(Debug)] pub struct List { /// Its items.\npub items"
        ));
    }
}
