//! Prints the public items in the rustdoc JSON that the argument names, one to a line.

use std::collections::HashSet;
use std::error::Error;
use std::ops::RangeInclusive;
use std::process::ExitCode;

/// The formats of that JSON which this version of `public-api` reads. Rust 1.94 and 1.95 write the first.
const FORMATS: RangeInclusive<u64> = 57..=59;

/// Traits that users cannot name: the macros' own, and unstable ones of the standard library.
const HIDDEN_TRAITS: [&str; 6] = ["Level", "Referent", "SuperOf", "Freeze", "StructuralPartialEq", "UnsafeUnpin"];

fn main() -> ExitCode {
    let Err(error) = list() else { return ExitCode::SUCCESS };
    eprintln!("list-api: {error}");
    ExitCode::FAILURE
}

fn list() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a file of rustdoc's JSON")?;
    require_known_format(&std::fs::read_to_string(&path)?)?;
    let api = public_api::Builder::from_rustdoc_json(path).omit_blanket_impls(true).build()?;

    // An impl comes before its members. Those of a trait's impl say nothing new, but for its types.
    let (mut trait_impls, mut hidden) = (HashSet::new(), HashSet::new());
    for item in api.items() {
        let line = item.to_string();
        let is_in = |impls: &HashSet<_>| item.parent_id().is_some_and(|parent| impls.contains(&parent));
        if line.starts_with("impl") {
            if let Some((head, _)) = line.split_once(" for ") {
                trait_impls.insert(item.id());
                if is_hidden(head) {
                    hidden.insert(item.id());
                    continue;
                }
            }
        } else if is_in(&hidden) || (is_in(&trait_impls) && !line.starts_with("pub type")) {
            continue;
        }
        println!("{line}");
    }
    Ok(())
}

/// `head` is an impl up to its `for`, so it ends with the trait.
fn is_hidden(head: &str) -> bool {
    let name = head.rsplit(' ').next().and_then(|path| path.split('<').next()?.rsplit("::").next());
    name.is_some_and(|name| HIDDEN_TRAITS.contains(&name))
}

fn require_known_format(json: &str) -> Result<(), Box<dyn Error>> {
    let json: serde_json::Value = serde_json::from_str(json)?;
    let format = json["format_version"].as_u64().ok_or("that is not rustdoc's JSON")?;
    if FORMATS.contains(&format) {
        return Ok(());
    }
    let advice = "use Rust 1.95, or update `public-api` and `FORMATS` in .ci/list-api";
    Err(format!("this compiler writes rustdoc's JSON in format {format}, and only {FORMATS:?} can be read: {advice}")
        .into())
}
