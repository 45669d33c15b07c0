//! What declared classes cost before any is used: in `cargo check`, beside objc2, and when a program starts.

mod sources;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{array, env, fs};

use sources::METHODS_PER_CLASS;

const CHECKED_CLASSES: usize = 100;
const STARTED_CLASSES: usize = 1000;

const OBJC_CORE: &str = concat!("objc-core = { path = '", env!("CARGO_MANIFEST_DIR"), "/../../objc-core' }");
const OBJC2: &str = "objc2 = { version = '0.6', features = ['gnustep-2-1'] }";

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let is_wanted = |part| env::args().nth(1).is_none_or(|wanted| wanted == part);
    assert!(is_wanted("check") || is_wanted("start-up"), "expected `check`, `start-up` or no argument");
    println!("| Work | Ours | Baseline | Ratio |\n|---|---|---|---|");
    if is_wanted("check") {
        check(folder.path());
    }
    if is_wanted("start-up") {
        start_up(folder.path());
    }
}

fn check(folder: &Path) {
    let ours = Package::new(folder, "ours", OBJC_CORE, "lib.rs", sources::ours(CHECKED_CLASSES));
    let peer =
        |name, with_senders| Package::new(folder, name, OBJC2, "lib.rs", sources::objc2(CHECKED_CLASSES, with_senders));
    let [ours, defined, callable] = medians(5, [&ours, &peer("defined", false), &peer("callable", true)], |package| {
        package.touch();
        time(&mut package.cargo(&["check"]))
    });
    let work = format!("`cargo check` of {CHECKED_CLASSES} classes of {METHODS_PER_CLASS} methods");
    row(&format!("{work}, against objc2's `define_class!`"), [ours, defined]);
    row("The same, against that and `extern_methods!` to call them", [ours, callable]);
}

fn start_up(folder: &Path) {
    let build = |name, classes| {
        let package = Package::new(folder, name, OBJC_CORE, "main.rs", sources::ours(classes) + sources::MAIN);
        time(&mut package.cargo(&["build", "--release"]));
        folder.join("target/release").join(name)
    };
    let programs = [&build("many", STARTED_CLASSES), &build("one", 1)];
    let classes = format!("{STARTED_CLASSES} classes of {METHODS_PER_CLASS} methods");

    let times @ [many, one] = medians(500, programs, |program| time(&mut Command::new(program)));
    let added = milliseconds(many.saturating_sub(one));
    row(&format!("Start-up with {classes}, against one class ({added} added)"), times);

    let first_lookup = |program: &PathBuf| {
        let output = Command::new(program).arg("Class0").output().unwrap();
        Duration::from_nanos(String::from_utf8(output.stdout).unwrap().parse().unwrap())
    };
    row(&format!("First lookup among {classes}, against one class"), medians(500, programs, first_lookup));
}

/// A generated crate. Those in one folder share a target directory.
struct Package {
    root: PathBuf,
    source: PathBuf,
}

impl Package {
    fn new(folder: &Path, name: &str, dependency: &str, file: &str, code: String) -> Self {
        let root = folder.join(name);
        let source = root.join("src").join(file);
        let manifest =
            format!("[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n{dependency}\n[workspace]");
        fs::create_dir_all(root.join("src")).unwrap();
        fs::write(root.join("Cargo.toml"), manifest).unwrap();
        fs::write(&source, code).unwrap();
        Self { root, source }
    }

    fn touch(&self) {
        fs::write(&self.source, fs::read(&self.source).unwrap()).unwrap();
    }

    /// Not incremental, so that each run checks the whole crate.
    fn cargo(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command.args(arguments).arg("--quiet").current_dir(&self.root);
        command.env("CARGO_TARGET_DIR", self.root.with_file_name("target")).env("CARGO_INCREMENTAL", "0");
        command
    }
}

fn time(command: &mut Command) -> Duration {
    let start = Instant::now();
    assert!(command.status().unwrap().success(), "{command:?} failed");
    start.elapsed()
}

/// Measures the sides in turn, after a round that builds dependencies and warms caches.
fn medians<T, const N: usize>(rounds: usize, sides: [&T; N], measure: impl Fn(&T) -> Duration) -> [Duration; N] {
    let mut samples: Vec<_> = (0..=rounds).map(|_| sides.map(&measure)).collect();
    samples.remove(0);
    array::from_fn(|side| {
        samples.sort_by_key(|sample| sample[side]);
        samples[rounds / 2][side]
    })
}

fn row(work: &str, [ours, baseline]: [Duration; 2]) {
    let ratio = ours.div_duration_f64(baseline);
    println!("| {work} | {} | {} | {ratio:.2}× |", milliseconds(ours), milliseconds(baseline));
}

fn milliseconds(time: Duration) -> String {
    let milliseconds = time.as_secs_f64() * 1e3;
    format!("{milliseconds:.0$} ms", if milliseconds < 100.0 { 2 } else { 0 })
}
