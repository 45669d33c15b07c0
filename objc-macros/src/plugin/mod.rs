//! The hashes by which a plug-in is matched with its host, and with its own earlier versions.

mod definitions;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::compiler::{arguments, as_dependency};
use crate::runtime_crate;

/// The bytes that stand for this build of the shared crate. Its dependencies' files name the compiler too.
pub fn interface_stamp() -> io::Result<TokenStream> {
    let (arguments, mut hasher) = (arguments(), DefaultHasher::new());
    (sources(&arguments)?, hash_dependencies(&arguments, &[])?, values_of("--cfg", &arguments)).hash(&mut hasher);
    let name = values_of("--crate-name", &arguments).concat();
    let stamp = Literal::byte_string(format!("\0objc-core interface {name} {:016x}\0", hasher.finish()).as_bytes());
    Ok(quote!(#stamp))
}

/// Each type in the plug-in's source with its hash. Any of them may hold a type of a dependency that is not `shared`.
pub fn type_definitions(shared: TokenStream) -> io::Result<TokenStream> {
    let (arguments, mut shared): (_, Vec<_>) = (arguments(), shared.into_iter().map(|name| name.to_string()).collect());
    shared.push(runtime_crate::name().into());
    let context = (hash_dependencies(&arguments, &shared)?, values_of("--cfg", &arguments));
    let (names, hashes): (Vec<_>, Vec<_>) = definitions::hash_all(&sources(&arguments)?, context).into_iter().unzip();
    Ok(quote!(&[#((#names, #hashes)),*]))
}

fn values_of<'a>(option: &str, arguments: &'a [String]) -> Vec<&'a str> {
    arguments.windows(2).filter(|pair| pair[0] == option).map(|pair| pair[1].as_str()).collect()
}

fn hash_dependencies(arguments: &[String], except: &[String]) -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    for (name, file) in arguments.iter().filter_map(|argument| as_dependency(argument)) {
        if !except.iter().any(|excepted| excepted == name) {
            (name, fs::read(file)?).hash(&mut hasher);
        }
    }
    Ok(hasher.finish())
}

/// The text of each Rust file in the folder of the crate's root, and in that of its build script's output.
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
    files.sort();
    files.iter().map(|file| Ok(String::from_utf8_lossy(&fs::read(file)?).into_owned())).collect()
}
