//! Finding and running the Objective-C compiler.

use std::io::Write;
use std::process::{Command, Stdio};
use std::{env, io};

/// The words of a command that runs a clang new enough for our ABI.
pub struct Clang(Vec<String>);

impl Clang {
    /// Finds the compiler, or tells the user that `work` is left out.
    pub fn find(work: &str) -> Option<Self> {
        let chosen = words("OBJC_CC");
        if !chosen.is_empty() {
            return Some(Self(chosen));
        }
        let names = ["clang-19", "clang", "clang-20", "clang-21", "clang-22"];
        let found = names.into_iter().map(|name| Self(vec![name.into()])).find(Self::is_new_enough);
        if found.is_none() {
            let missing = "no clang 19 or newer was found (install one, or name it in OBJC_CC)";
            assert!(env::var("OBJC_REQUIRE_CLANG").as_deref() != Ok("1"), "{missing}");
            // The test runner would swallow `eprintln!`.
            io::stderr().write_all(format!("SKIPPED {work}: {missing}\n").as_bytes()).unwrap();
        }
        found
    }

    fn is_new_enough(&self) -> bool {
        let Ok(output) = Command::new(&self.0[0]).arg("-dumpversion").output() else { return false };
        let version = String::from_utf8_lossy(&output.stdout);
        version.split('.').next().and_then(|major| major.parse::<u32>().ok()).is_some_and(|major| major >= 19)
    }

    /// A command that compiles for our ABI, against our headers.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.0[0]);
        command.args(&self.0[1..]).args(["-fobjc-runtime=gnustep-2.2", "-fblocks", "-Qunused-arguments"]);
        command.arg(concat!("-I", env!("CARGO_MANIFEST_DIR"), "/include"));
        command
    }
}

/// Runs a command to its end. The error holds the command and all that it printed.
pub fn run(command: &mut Command) -> Result<(), String> {
    let output = command.stdin(Stdio::null()).output().map_err(|error| format!("{command:?}\n{error}"))?;
    if output.status.success() {
        return Ok(());
    }
    let printed = [output.stdout, output.stderr].concat();
    Err(format!("{command:?}\n{}\n{}", output.status, String::from_utf8_lossy(&printed)))
}

/// An environment variable, split at white space.
pub fn words(variable: &str) -> Vec<String> {
    env::var(variable).unwrap_or_default().split_whitespace().map(String::from).collect()
}
