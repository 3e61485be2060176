//! Runs a reading command so that it starts no configured program and writes nothing.
//!
//! The user's settings still apply, since they shape the output. Only those that would start a
//! program are overridden.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use tempfile::TempDir;

use crate::grammar::{Behaviour, Need};
use crate::runner::Runner;
use crate::{Error, Git, drivers};

const OVERRIDES: &[(&str, &str)] = &[
    ("core.fsmonitor", "false"),
    ("core.hooksPath", "/dev/null"),
    ("log.showSignature", "false"),
    // A format kept in the settings can still ask for a signature. Nothing can run this path.
    ("gpg.program", "/dev/null/sealed"),
    ("gpg.ssh.program", "/dev/null/sealed"),
    ("gpg.x509.program", "/dev/null/sealed"),
    // Set to `remerge`, this makes `log -m` run merge drivers.
    ("log.diffMerges", "separate"),
    // These two start git in a submodule, with options that we do not choose.
    ("diff.submodule", "short"),
    ("status.submoduleSummary", "false"),
];

pub(crate) fn read(
    git: &Git,
    subcommand: &str,
    args: &[String],
    cwd: &Path,
    behaviour: &Behaviour,
) -> Result<Vec<u8>, Error> {
    let needs = |need| behaviour.needs.contains(&need);
    if needs(Need::RealSettings) {
        return git.at(cwd, git.environment.for_reading()).run(subcommand, args);
    }
    let mut runner = runner(git, cwd);
    if needs(Need::NoDrivers) {
        drivers::switch_off(&mut runner)?;
    }
    let _scratch = if needs(Need::IndexCopy) { use_index_copy(&mut runner)? } else { None };
    let mut args: Vec<&str> = args.iter().map(String::as_str).collect();
    let at = behaviour.after_verb;
    if needs(Need::DefaultRevision) {
        args.splice(at..at, ["--default", "HEAD"]);
    }
    if needs(Need::PlainDiffs) {
        args.splice(at..at, ["--no-ext-diff", "--no-textconv"]);
    }
    runner.run(subcommand, &args)
}

/// Enough for a command that reads no file of the work tree and prints no diff.
pub(crate) fn runner<'a>(git: &'a Git, cwd: &Path) -> Runner<'a> {
    let mut environment = git.environment.for_reading();
    for (key, value) in OVERRIDES {
        environment.override_setting(key, value);
    }
    git.at(cwd, environment)
}

/// Points git at a copy of the index, which lasts as long as the returned folder.
///
/// `diff.autoRefreshIndex=false` would also stop the write, but then `diff --name-only` lists
/// files that were only touched.
fn use_index_copy(runner: &mut Runner) -> Result<Option<TempDir>, Error> {
    let Some(layout) = runner.layout()? else { return Ok(None) };
    let scratch = TempDir::with_prefix("gitsworn-").map_err(Error::IndexCopy)?;
    let copy = scratch.path().join("index");
    match copy_with_time(&layout.git_dir.join("index"), &copy) {
        // A new repository has no index yet, and a bare one never has.
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        copied => copied.map_err(Error::IndexCopy)?,
    }
    runner.environment.set("GIT_INDEX_FILE", copy);
    // The shared half of a split index would be written to the git folder all the same.
    runner.environment.override_setting("core.splitIndex", "false");
    Ok(Some(scratch))
}

/// Git distrusts entries as new as the index itself, so a later time would hide recent edits.
fn copy_with_time(from: &Path, to: &Path) -> io::Result<()> {
    // Opening a named pipe would block, with no deadline to end it.
    if !from.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let (mut original, mut copy) = (File::open(from)?, File::create(to)?);
    io::copy(&mut original, &mut copy)?;
    copy.set_modified(original.metadata()?.modified()?)
}
