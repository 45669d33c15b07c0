//! Finds the pages, so that none can be left out, and makes each the documentation of a module.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=../docs");
    let mut pages = vec![PathBuf::from("../README.md")];
    for entry in fs::read_dir("../docs")? {
        pages.extend(Some(entry?.path()).filter(|path| path.extension().is_some_and(|extension| extension == "md")));
    }
    pages.sort();

    let mut modules = String::new();
    for page in pages {
        let stem = page.file_stem().unwrap_or_default().to_string_lossy();
        let name = stem.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if name == "tutorial" {
            writeln!(modules, "#[doc = {:?}] mod page_{name} {{}}", tutorial(&fs::read_to_string(&page)?))?;
            continue;
        }
        let path = format!("/{}", page.display());
        writeln!(
            modules,
            r#"#[doc = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), {path:?}))] mod page_{name} {{}}"#
        )?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("pages.rs"), modules)?)
}

/// The tutorial as one doctest. Its first Rust block is the program, the other Rust blocks go into `main` as the reader
/// is told to put them, and its text blocks are what the program must print.
fn tutorial(page: &str) -> String {
    let page = page.replace("\r\n", "\n");
    let blocks = |language| page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language));
    let (before, after) = blocks("rust\n").next().and_then(|main| main.split_once("Ok(())")).expect("`main` is first");
    let steps: String = blocks("rust\n").skip(1).collect();
    let expected: String = blocks("text\n").collect();
    format!(
        r#"```
static PRINTED: std::sync::Mutex<String> = std::sync::Mutex::new(String::new());
macro_rules! println {{
    ($($argument:tt)*) => {{{{ let line = format!($($argument)*) + "\n"; PRINTED.lock().unwrap().push_str(&line) }}}};
}}
{before}{steps}assert_eq!(*PRINTED.lock().unwrap(), {expected:?});
Ok(()){after}```"#
    )
}
