//! How a field keeps its property's value, going by the name of its type. The type system has the last word.

use syn::{GenericArgument, Ident, PathArguments, Type, parse_quote};

use crate::tokens::{peel, runtime};

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    /// A plain field, which never changes.
    None,
    Confined,
    Atomic,
}

pub struct Storage {
    pub container: Container,
    pub is_weak: bool,
    /// What the accessors give and take.
    pub value: Type,
}

const ATOMIC_VALUES: [&str; 11] = ["bool", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize"];

impl Storage {
    pub fn of(field: &Type) -> Self {
        let inside = |names: [&str; 2]| names.into_iter().find_map(|name| argument_of(name, field)).cloned();
        let confined = inside(["Cell", "RefCell"]).map(|held| (Container::Confined, held));
        let atomic =
            || inside(["Mutex", "RwLock"]).or_else(|| atomic_value(field)).map(|held| (Container::Atomic, held));
        let (container, held) = confined.or_else(atomic).unwrap_or_else(|| (Container::None, field.clone()));

        let runtime = runtime();
        match weak_referent(argument_of("Option", &held).unwrap_or(&held)) {
            Some(class) => {
                Self { container, is_weak: true, value: parse_quote!(::core::option::Option<#runtime::Id<#class>>) }
            }
            None => Self { container, is_weak: false, value: held },
        }
    }
}

/// The `T` of `Name<T>`.
fn argument_of<'a>(name: &str, ty: &'a Type) -> Option<&'a Type> {
    let Type::Path(path) = peel(ty) else { return None };
    let last = path.path.segments.last().filter(|last| last.ident == name)?;
    let PathArguments::AngleBracketed(generics) = &last.arguments else { return None };
    if let GenericArgument::Type(argument) = generics.args.first()? { Some(argument) } else { None }
}

fn atomic_value(ty: &Type) -> Option<Type> {
    let Type::Path(path) = peel(ty) else { return None };
    let last = &path.path.segments.last()?.ident;
    let name = last.to_string().strip_prefix("Atomic")?.to_lowercase();
    let value = ATOMIC_VALUES.contains(&&*name).then(|| Ident::new(&name, last.span()))?;
    Some(parse_quote!(::core::primitive::#value))
}

/// The standard library's weak pointers are ordinary values.
fn weak_referent(ty: &Type) -> Option<&Type> {
    let Type::Path(path) = peel(ty) else { return None };
    let is_standard = path.path.segments.iter().any(|segment| segment.ident == "rc" || segment.ident == "sync");
    argument_of("Weak", ty).filter(|_| !is_standard)
}
