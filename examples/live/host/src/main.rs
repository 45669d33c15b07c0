//! Runs a plug-in's actors, and rebuilds and reloads the plug-in whenever its source is saved.

use std::env::{self, consts};
use std::error::Error;
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use objc_core::{Plugin, prelude::*};
use shared::Actor;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../plugin/src/lib.rs");

fn build() -> Result<(), Box<dyn Error>> {
    let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--quiet", "--package", "plugin", "--profile", profile]);
    let status = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).status()?;
    if status.success() { Ok(()) } else { Err("the plug-in does not compile".into()) }
}

fn actors_of(classes: impl IntoIterator<Item = &'static Class>) -> Vec<Id<Actor>> {
    classes.into_iter().filter_map(|class| class.instantiate().ok()?.downcast().ok()).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let saved = || fs::metadata(SOURCE).and_then(|source| source.modified()).ok();
    let mut built = saved();
    build()?;
    let library = env::current_exe()?.with_file_name([consts::DLL_PREFIX, "plugin", consts::DLL_SUFFIX].concat());
    // SAFETY: it is this workspace's own plug-in.
    let mut plugin = unsafe { Plugin::load(library) }?;
    let mut actors = actors_of(plugin.classes());
    loop {
        actors.iter().for_each(|actor| println!("{}", actor.act()));
        thread::sleep(Duration::from_millis(500));
        if saved() == built {
            continue;
        }
        built = saved();
        // SAFETY: the plug-in keeps its values only in its objects' fields.
        match build().and_then(|()| Ok(unsafe { plugin.reload() }?)) {
            Ok(reloaded) => {
                println!("reloaded: {reloaded:?}");
                actors
                    .extend(actors_of(reloaded.added.into_iter().chain(reloaded.replaced.iter().map(|(_, new)| *new))));
            }
            Err(error) => println!("{error}"),
        }
    }
}
