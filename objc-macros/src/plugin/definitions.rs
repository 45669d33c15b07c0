//! The tokens that decide the layout of each type in a crate's source.
//!
//! A macro cannot resolve names, so namesakes count as one type, and each definition takes in the imports that it may
//! depend on. In doubt, a type has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Ident, ImplItem, Item, ItemMacro, UseTree, Visibility};

use crate::attributes::select;
use crate::tokens::leaves;

pub type Tokens = Vec<String>;

/// The definitions of each name. That of an associated item starts with a colon, as it does where it is used.
pub type Definitions = BTreeMap<String, Vec<Tokens>>;

/// A name, or `*`, and the path that brings it in.
type Import = (String, Tokens);

#[derive(Default)]
struct Reader {
    definitions: Definitions,
    /// Those of the module that is being read.
    imports: Vec<Import>,
    all_imports: BTreeSet<Import>,
    modules: BTreeSet<String>,
    /// Each macro that stands for items, with its arguments.
    calls: Vec<(String, Tokens)>,
}

pub fn read(sources: &[String]) -> Definitions {
    let mut reader = Reader::default();
    // A file that does not parse is no module, or the compiler reports it.
    for mut file in sources.iter().filter_map(|source| syn::parse_file(source).ok()) {
        reader.in_module(imports_of(&file.items), |reader| reader.visit_file_mut(&mut file));
    }
    reader.add_macro_made();
    reader.add_imports();
    reader.definitions
}

fn tokens_of(definition: impl ToTokens) -> Tokens {
    leaves(definition).into_iter().map(|token| token.to_string().trim_start_matches("r#").to_owned()).collect()
}

fn imports_of(items: &[Item]) -> Vec<Import> {
    fn flatten(tree: &UseTree, above: &[String]) -> Vec<Import> {
        let with = |name: &Ident| [above, &tokens_of(name)].concat();
        match tree {
            UseTree::Path(path) => flatten(&path.tree, &with(&path.ident)),
            UseTree::Name(leaf) if leaf.ident == "self" => {
                above.last().map(|last| (last.clone(), above.into())).into_iter().collect()
            }
            UseTree::Name(leaf) => vec![(leaf.ident.unraw().to_string(), with(&leaf.ident))],
            UseTree::Rename(leaf) => vec![(leaf.rename.unraw().to_string(), with(&leaf.ident))],
            UseTree::Glob(_) => vec![("*".into(), above.into())],
            UseTree::Group(group) => group.items.iter().flat_map(|tree| flatten(tree, above)).collect(),
        }
    }
    let mut imports: Vec<_> = items
        .iter()
        .flat_map(|item| if let Item::Use(item) = item { flatten(&item.tree, &[]) } else { Vec::new() })
        .collect();
    imports.sort();
    imports
}

/// The tokens that follow a keyword which defines a type or constant.
fn defined_in(tokens: &[String]) -> impl Iterator<Item = &String> {
    let keywords = ["struct", "enum", "union", "type", "trait", "const"];
    tokens.windows(2).filter(move |pair| keywords.contains(&&*pair[0])).map(|pair| &pair[1])
}

impl Reader {
    fn in_module(&mut self, imports: Vec<Import>, read: impl FnOnce(&mut Self)) {
        self.all_imports.extend(imports.iter().cloned());
        let outer = mem::replace(&mut self.imports, imports);
        read(self);
        self.imports = outer;
    }

    fn add(&mut self, name: String, tokens: Tokens) {
        let imports = self.imports.iter().filter(|(imported, _)| imported == "*" || tokens.contains(imported));
        let paths: Tokens = imports.flat_map(|(_, path)| path.clone()).collect();
        self.definitions.entry(name).or_default().push([tokens, paths].concat());
    }

    /// A macro defines what its own tokens say, and perhaps any name that it is given.
    fn add_macro_made(&mut self) {
        for (name, arguments) in mem::take(&mut self.calls) {
            let rules = self.definitions.get(&name).map(|rules| rules.concat()).unwrap_or_default();
            let is_given_names = defined_in(&rules).any(|made| made == "$");
            let given = arguments.iter().filter(|token| is_given_names && token.starts_with(char::is_uppercase));
            for made in defined_in(&rules).chain(defined_in(&arguments)).chain(given).filter(|made| *made != "$") {
                self.add(made.clone(), [std::slice::from_ref(&name), &arguments].concat());
            }
        }
    }

    /// A name may reach a module through another's imports. Those of a name that can mean only one thing do not count.
    fn add_imports(&mut self) {
        let is_local =
            |path: &Tokens| ["crate", "self", "super"].contains(&&*path[0]) || self.modules.contains(&path[0]);
        let is_plain = |(name, path): &&Import| {
            name == "*"
                || is_local(path)
                    && path.last() == Some(name)
                    && self.definitions.get(name).is_none_or(|all| all.len() == 1)
        };
        let imports: Vec<_> = self.all_imports.iter().filter(|import| !is_plain(import)).cloned().collect();
        imports.into_iter().for_each(|(name, path)| self.add(name, path));
    }
}

impl VisitMut for Reader {
    fn visit_item_mut(&mut self, item: &mut Item) {
        if let Item::Mod(module) = item {
            self.modules.insert(module.ident.unraw().to_string());
            let imports = module.content.as_ref().map(|(_, items)| imports_of(items)).unwrap_or_default();
            return self.in_module(imports, |reader| reader.visit_item_mod_mut(module));
        }
        visit_mut::visit_item_mut(self, item);
        let name = match &*item {
            Item::Struct(item) => {
                self.add(format!("{}Ivars", item.ident.unraw()), tokens_of(&item.ident));
                &item.ident
            }
            Item::Enum(item) => &item.ident,
            Item::Union(item) => &item.ident,
            Item::Type(item) => &item.ident,
            Item::Const(item) => &item.ident,
            Item::Fn(item) if item.sig.constness.is_some() => &item.sig.ident,
            // A `dyn Trait` points at a table of its methods.
            Item::Trait(item) => &item.ident,
            Item::Macro(ItemMacro { ident: Some(name), .. }) => name,
            Item::Macro(ItemMacro { mac, .. }) => {
                return self.calls.extend(tokens_of(&mac.path).pop().map(|name| (name, tokens_of(&mac.tokens))));
            }
            _ => return,
        };
        self.add(name.unraw().to_string(), tokens_of(&*item));
    }

    fn visit_impl_item_mut(&mut self, item: &mut ImplItem) {
        visit_mut::visit_impl_item_mut(self, item);
        let name = match &*item {
            ImplItem::Type(item) => &item.ident,
            ImplItem::Const(item) => &item.ident,
            ImplItem::Fn(item) if item.sig.constness.is_some() => &item.sig.ident,
            _ => return,
        };
        self.add(format!(":{}", name.unraw()), tokens_of(&*item));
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
