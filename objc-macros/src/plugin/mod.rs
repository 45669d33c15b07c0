//! The hashes by which a plug-in is matched with its host, and with its own earlier versions.

mod definitions;
mod reach;

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};
use std::{fs, io};

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use reach::{hash_each, hash_of};

use crate::compiler::{arguments, as_dependency};
use crate::runtime_crate;

/// The bytes that stand for this build of the shared crate. Its dependencies' files name the compiler too.
pub fn interface_stamp() -> io::Result<TokenStream> {
    let arguments = arguments();
    let build = hash_of((sources(&arguments)?, dependencies(&arguments, &[])?, values_of("--cfg", &arguments)));
    let name = values_of("--crate-name", &arguments).concat();
    let stamp = Literal::byte_string(format!("\0objc-core interface {name} {build:016x}\0").as_bytes());
    Ok(quote!(#stamp))
}

/// Each type in the plug-in's source with its hash, then its own and the shared crates' names as `name::` with zero,
/// then `::` with the hash of every other crate.
pub fn type_definitions(shared: TokenStream) -> io::Result<TokenStream> {
    let (arguments, mut settled): (_, Vec<_>) =
        (arguments(), shared.into_iter().map(|name| name.to_string()).collect());
    settled.extend([runtime_crate::name().into(), values_of("--crate-name", &arguments).concat()]);
    let (mut definitions, others) = (definitions::read(&sources(&arguments)?), dependencies(&arguments, &settled)?);
    for (name, hash) in &others {
        definitions.entry(name.to_string()).or_default().push(vec![hash.to_string()]);
    }
    let types =
        hash_each(&definitions, values_of("--cfg", &arguments)).into_iter().map(|(name, hash)| (name.into(), hash));
    let crates = settled.iter().map(|name| (format!("{name}::"), 0)).chain([("::".into(), hash_of(&others))]);
    let (names, hashes): (Vec<String>, Vec<_>) = types.chain(crates).unzip();
    Ok(quote!(&[#((#names, #hashes)),*]))
}

fn values_of<'a>(option: &str, arguments: &'a [String]) -> Vec<&'a str> {
    arguments.windows(2).filter(|pair| pair[0] == option).map(|pair| pair[1].as_str()).collect()
}

/// The hash of each dependency's file, by name.
fn dependencies<'a>(arguments: &'a [String], except: &[String]) -> io::Result<Vec<(&'a str, u64)>> {
    let all = arguments.iter().filter_map(|argument| as_dependency(argument));
    all.filter(|(name, _)| !except.iter().any(|own| own == name))
        .map(|(name, file)| Ok((name, hash_of(fs::read(file)?))))
        .collect()
}

/// The text of each Rust file in the folder of the crate's root, in that of its build script's output, and named in
/// those, as by `#[path]` or `include!`.
fn sources(arguments: &[String]) -> io::Result<Vec<String>> {
    let is_rust = |path: &Path| path.extension().is_some_and(|extension| extension == "rs");
    let root = arguments.iter().map(Path::new).find(|path| is_rust(path)).map(std::path::absolute).transpose()?;
    let folder = root.as_deref().and_then(Path::parent).map(PathBuf::from);
    let (mut folders, mut files) =
        (Vec::from_iter(folder.into_iter().chain(std::env::var_os("OUT_DIR").map(PathBuf::from))), Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            // An editor's lock and backup files are hidden, and a folder of builds is tagged.
            let (path, is_hidden) = (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
            if entry.file_type()?.is_dir() {
                folders.extend((!is_hidden && !path.join("CACHEDIR.TAG").exists()).then_some(path));
            } else if !is_hidden && is_rust(&path) {
                files.push(path);
            }
        }
    }
    let mut texts = BTreeMap::new();
    while let Some(file) = files.pop().map(fs::canonicalize).transpose()? {
        if let Entry::Vacant(unread) = texts.entry(file.clone()) {
            let text = String::from_utf8_lossy(&fs::read(&file)?).into_owned();
            let named =
                text.split('"').filter(|part| part.ends_with(".rs")).filter_map(|part| Some(file.parent()?.join(part)));
            files.extend(named.filter(|path| path.is_file()));
            unread.insert(text);
        }
    }
    Ok(texts.into_values().collect())
}
