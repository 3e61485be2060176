//! The command line: arguments in, text and an exit code out.

mod layers;
mod prove;
mod run;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use serde_json::{Value, json};

use crate::layers::Finder;
use crate::natives::Bodies;
use crate::report::inert;
use crate::{Error, environment};

/// Git for AI coding agents, with promises that hold.
#[derive(Parser)]
#[command(
    name = "gitsworn",
    version,
    after_help = "Exit codes: 0 is yes, 1 is no, 2 is \"could not run\"."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the result as JSON.
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Prove that plans keep their guarantees. Nothing runs.
    Prove(prove::Prove),
    /// Prove a plan, get it approved, and run it.
    Run(run::Run),
    /// Copy a layer into a project's tools/ folder.
    Install(layers::Install),
    /// Check that a layer proves its tests/cases/*_pass.py, and no *_fail.py.
    Test(layers::Test),
    /// List the effects and contracts that a plan can import.
    Tools(Roots),
}

#[derive(Args)]
struct Roots {
    /// A layer's folder that you trust, such as tools/git/trusted. Repeat it for more.
    #[arg(long, value_name = "DIR")]
    trusted_root: Vec<PathBuf>,
    /// Several such folders. Put the plan before this option.
    #[arg(long, value_name = "DIR", num_args = 1..)]
    trusted_roots: Vec<PathBuf>,
    /// A project to look for tools/ in, in place of the current folder. It grants no trust.
    #[arg(long, value_name = "DIR", alias = "import-roots")]
    import_root: Vec<PathBuf>,
}

impl Roots {
    fn finder(&self) -> Result<Finder, Error> {
        Finder::new(&[&self.trusted_root[..], &self.trusted_roots].concat(), &self.import_root)
    }
}

/// How a command came out. The worst of several counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Yes = 0,
    No = 1,
    CouldNotRun = 2,
}

impl From<bool> for Exit {
    fn from(is_yes: bool) -> Self {
        if is_yes { Self::Yes } else { Self::No }
    }
}

/// Where results go. A reader that has gone away does not change the exit code.
#[derive(Clone, Copy)]
struct Output {
    is_json: bool,
}

impl Output {
    fn result(self, text: impl FnOnce() -> String, json: impl FnOnce() -> Value) {
        let shown = if self.is_json { format!("{}\n", json()) } else { inert(&text()) };
        let _ = io::stdout().write_all(shown.as_bytes());
    }

    fn error(self, error: &Error) -> Exit {
        self.result(String::new, || json!({"error": error.0}));
        tell(&format!("error: {error}\n"));
        Exit::CouldNotRun
    }
}

/// Says something that is not the result.
fn tell(text: &str) {
    let _ = io::stderr().write_all(inert(text).as_bytes());
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let output = Output { is_json: cli.json };
    let bodies = Bodies { git: environment::git(), search: environment::search() };
    let exit = match &cli.command {
        Command::Prove(command) => command.execute(&bodies, output),
        Command::Run(command) => command.execute(&bodies, output),
        Command::Install(command) => command.execute(&bodies, output),
        Command::Test(command) => command.execute(&bodies, output),
        Command::Tools(roots) => layers::tools(roots, &bodies, output),
    };
    ExitCode::from(exit.unwrap_or_else(|error| output.error(&error)) as u8)
}
