//! Starts git. Every git process that gitsworn starts is built here.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use gitsworn_process::{Command, Output, find_program};

use crate::environment::Environment;
use crate::footprint::Footprint;
use crate::grammar::{Action, classify_literal};
use crate::message::{excerpt, without_credentials};
use crate::{Error, inside, sealed};

const OLDEST_VERSION: (u32, u32) = (2, 39);
const DEADLINE: Duration = Duration::from_secs(120);
const OUTPUT_LIMIT: usize = 64 << 20;

/// The git program on the user's `PATH`. Use one for each plan: it remembers where it has written.
pub struct Git {
    pub(crate) environment: Environment,
    pub(crate) footprint: Mutex<Footprint>,
    program: OnceLock<PathBuf>,
}

impl Git {
    /// `environment` is the user's. Git is found, and its version checked, on first use.
    pub fn new(environment: Vec<(OsString, OsString)>) -> Self {
        Self {
            environment: Environment::for_writing(environment),
            footprint: Mutex::default(),
            program: OnceLock::new(),
        }
    }

    /// Runs `git SUBCOMMAND ARGS…` in `cwd`, and returns its standard output.
    ///
    /// A command that only reads is sealed: it starts no configured program and writes nothing.
    /// Any other runs with the user's settings, hooks and identity.
    pub fn run(&self, subcommand: &str, args: &[String], cwd: &Path) -> Result<String, Error> {
        let behaviour = classify_literal(subcommand, args, &cwd.to_string_lossy());
        let stdout = if behaviour.only_reads() {
            sealed::read(self, subcommand, args, cwd, &behaviour)?
        } else {
            if !behaviour.may(Action::Opaque) {
                inside::check_links(&behaviour, subcommand, cwd).map_err(Error::Refused)?;
                self.admit_write(subcommand, &behaviour, cwd)?;
            }
            self.at(cwd, self.environment.clone()).run(subcommand, args)?
        };
        Ok(String::from_utf8(stdout)
            .unwrap_or_else(|invalid| String::from_utf8_lossy(invalid.as_bytes()).into_owned()))
    }

    pub(crate) fn at(&self, cwd: &Path, environment: Environment) -> Runner<'_> {
        Runner { git: self, cwd: cwd.to_owned(), environment }
    }

    fn program(&self) -> Result<&Path, Error> {
        if let Some(program) = self.program.get() {
            return Ok(program);
        }
        let program = find_program("git", self.environment.path()).ok_or(Error::NotInstalled)?;
        let command = command(&program, &self.environment.for_reading(), Path::new("/"));
        let found = excerpt(&stdout_of("version", command.arg("version").run()?)?);
        if parse_version(&found).is_none_or(|version| version < OLDEST_VERSION) {
            return Err(Error::TooOld { found });
        }
        Ok(self.program.get_or_init(|| program))
    }
}

/// Git in one folder, with one environment.
#[derive(Clone)]
pub(crate) struct Runner<'a> {
    git: &'a Git,
    pub cwd: PathBuf,
    pub environment: Environment,
}

impl Runner<'_> {
    pub(crate) fn run(
        &self,
        subcommand: &str,
        args: &[impl AsRef<OsStr>],
    ) -> Result<Vec<u8>, Error> {
        let command = command(self.git.program()?, &self.environment, &self.cwd);
        stdout_of(subcommand, command.arg(subcommand).args(args).run()?)
    }

    /// The settings whose keys match a regular expression, as NUL-terminated keys.
    pub(crate) fn setting_keys(&self, pattern: &str) -> Result<Vec<u8>, Error> {
        let mut bytewise = self.clone();
        // In a UTF-8 locale, `.` would not match a stray byte in the name of a filter.
        bytewise.environment.set("LC_ALL", "C");
        match bytewise.run("config", &["-z", "--name-only", "--get-regexp", pattern]) {
            Err(Error::Failed { code: Some(1), .. }) => Ok(Vec::new()),
            keys => keys,
        }
    }

    /// Where the repository around the folder is, or `None` if git finds none that it will use.
    pub(crate) fn layout(&self) -> Result<Option<Layout>, Error> {
        let questions = ["--absolute-git-dir", "--git-common-dir", "--show-cdup"];
        let answers = match self.run("rev-parse", &questions) {
            Err(Error::Failed { code: Some(128), .. }) => return Ok(None),
            answers => answers?,
        };
        let lines = answers.strip_suffix(b"\n").unwrap_or(&answers).split(|&byte| byte == b'\n');
        let mut paths = lines.map(|line| self.cwd.join(OsStr::from_bytes(line)));
        match [paths.next(), paths.next(), paths.next(), paths.next()] {
            [Some(git_dir), Some(common_dir), work_tree, None] if git_dir.join("HEAD").exists() => {
                Ok(Some(Layout { git_dir, common_dir, work_tree }))
            }
            _ => Err(Error::Refused("the path of the repository holds a line break".into())),
        }
    }
}

pub(crate) struct Layout {
    pub git_dir: PathBuf,
    /// What linked work trees share. Elsewhere it is the git folder.
    pub common_dir: PathBuf,
    pub work_tree: Option<PathBuf>,
}

/// The entries of an answer that git gave under `-z`.
pub(crate) fn entries(answer: &[u8]) -> impl Iterator<Item = &[u8]> {
    answer.split(|&byte| byte == 0).filter(|entry| !entry.is_empty())
}

fn command(program: &Path, environment: &Environment, cwd: &Path) -> Command {
    Command::new(program)
        .arg("--no-pager")
        .envs(environment.variables())
        .cwd(cwd)
        .deadline(DEADLINE)
        .output_limit(OUTPUT_LIMIT)
}

fn stdout_of(subcommand: &str, output: Output) -> Result<Vec<u8>, Error> {
    if output.status.success() {
        return Ok(output.stdout);
    }
    // "nothing to commit", a conflict and a rejected push are all told on standard output.
    let message = format!("{}\n{}", excerpt(&output.stderr), excerpt(&output.stdout));
    Err(Error::Failed {
        subcommand: without_credentials(subcommand),
        code: output.status.code(),
        message: message.trim().to_owned(),
    })
}

fn parse_version(line: &str) -> Option<(u32, u32)> {
    let mut numbers = line.strip_prefix("git version ")?.split('.');
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
}
