//! Child processes with an explicit environment, a deadline and bounded output.
//!
//! Each child leads a session of its own. It has no terminal to prompt on, and one signal reaches
//! everything that it started. Unix only.

mod child;
mod conversation;
mod interrupt;

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;
use std::{env, io};

use child::{Child, Deadline};
pub use conversation::Conversation;

/// A program to start. It inherits no environment variable.
#[derive(Clone)]
pub struct Command {
    program: PathBuf,
    args: Vec<OsString>,
    environment: Vec<(OsString, OsString)>,
    cwd: Option<PathBuf>,
    deadline: Duration,
    output_limit: usize,
}

impl Command {
    /// A command with a deadline of 60 seconds and an output limit of 16 MiB.
    ///
    /// A bare name is looked up in the child's `PATH`, not in ours. See [`find_program`].
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        Self {
            program: program.as_ref().into(),
            args: Vec::new(),
            environment: Vec::new(),
            cwd: None,
            deadline: Duration::from_secs(60),
            output_limit: 16 << 20,
        }
    }

    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.args.extend(args.into_iter().map(|arg| arg.as_ref().to_owned()));
        self
    }

    /// Sets a variable. The last value given for a name wins.
    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.environment.push((name.as_ref().to_owned(), value.as_ref().to_owned()));
        self
    }

    pub fn envs(
        self,
        variables: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>,
    ) -> Self {
        variables.into_iter().fold(self, |command, (name, value)| command.env(name, value))
    }

    pub fn cwd(mut self, cwd: impl AsRef<Path>) -> Self {
        self.cwd = Some(cwd.as_ref().to_owned());
        self
    }

    /// How long [`run`](Self::run) may take.
    pub fn deadline(mut self, deadline: Duration) -> Self {
        self.deadline = deadline;
        self
    }

    /// The most bytes to hold, standard output and standard error together.
    pub fn output_limit(mut self, bytes: usize) -> Self {
        self.output_limit = bytes;
        self
    }

    /// Runs the program to its end, with nothing on standard input.
    ///
    /// A non-zero exit is not an error here. On any error the child's whole group is ended. What
    /// a child leaves in the background when it exits is neither awaited nor ended.
    pub fn run(&self) -> Result<Output, Error> {
        let deadline = Deadline::after(self.deadline);
        let mut child = Child::start(self, Stdio::null())?;
        while child.transfer(&mut &[][..], deadline)? {}
        child.finish()
    }

    /// Starts the program and keeps it running, to be asked one question after another.
    pub fn converse(&self) -> Result<Conversation, Error> {
        Child::start(self, Stdio::piped()).map(Conversation::new)
    }
}

/// What a program left when it exited.
#[derive(Debug)]
pub struct Output {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{program}` was not found")]
    NotFound { program: String },
    #[error("the folder `{}` does not exist", cwd.display())]
    NoFolder { cwd: PathBuf },
    #[error("`{program}` was stopped after {after:?}")]
    TimedOut { program: String, after: Duration },
    #[error("`{program}` was stopped for printing more than {limit} bytes")]
    TooMuchOutput { program: String, limit: usize },
    /// Only a [`Conversation`] ends this way.
    #[error("`{program}` ended before it answered: {detail}")]
    Ended { program: String, detail: String },
    #[error("could not run `{program}`: {source}")]
    Io { program: String, source: io::Error },
}

/// Finds an executable in `path`, a value of `PATH`.
///
/// Relative entries are skipped: they would let the current folder supply the program.
pub fn find_program(name: &str, path: &OsStr) -> Option<PathBuf> {
    let is_executable = |file: &PathBuf| {
        file.metadata()
            .is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0)
    };
    env::split_paths(path)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name))
        .find(is_executable)
}
