//! Switches off the programs that settings define under names of their own choosing.
//!
//! Git has no switch for all filters at once, so each must be looked up first. That includes those
//! of submodules, since `status` and `diff` start git in each one.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use crate::Error;
use crate::runner::{Runner, entries};

const DRIVER_KEYS: &str = r"^(filter\..*|diff\..*\.textconv|hook\..*\.command)$";

/// What to set for each driver in a section.
const OFF: &[(&str, &[(&str, &str)])] = &[
    ("filter.", &[("clean", ""), ("smudge", ""), ("process", ""), ("required", "false")]),
    // `status -v` and `range-diff` take no `--no-textconv`, and an empty program is an error.
    ("diff.", &[("textconv", "cat"), ("cachetextconv", "false")]),
    // Newer versions of git read hooks from the settings, whatever `core.hooksPath` says.
    ("hook.", &[("enabled", "false")]),
];

pub(crate) fn switch_off(runner: &mut Runner) -> Result<(), Error> {
    for driver in find_drivers(runner)? {
        let sections = OFF.iter().filter(|(section, _)| driver.starts_with(section.as_bytes()));
        for (name, value) in sections.flat_map(|(_, settings)| *settings) {
            let key = [&driver, name.as_bytes()].concat();
            runner.environment.override_setting(OsStr::from_bytes(&key), value);
        }
    }
    Ok(())
}

/// The start of each driver's keys, such as `filter.lfs.`, here and in every submodule.
fn find_drivers(top: &Runner) -> Result<BTreeSet<Vec<u8>>, Error> {
    let mut drivers = BTreeSet::new();
    let mut visited = BTreeSet::new();
    let mut pending = vec![top.clone()];
    while let Some(repository) = pending.pop() {
        for key in entries(&repository.setting_keys(DRIVER_KEYS)?) {
            let last_dot = key.iter().rposition(|&byte| byte == b'.');
            drivers.extend(last_dot.map(|dot| key[..=dot].to_vec()));
        }
        for folder in submodules(&repository)? {
            if visited.insert(folder.clone()) {
                let mut submodule = top.clone();
                submodule.cwd = folder;
                // This is how git itself enters a submodule.
                submodule.environment.set("GIT_DIR", ".git");
                pending.push(submodule);
            }
        }
    }
    Ok(drivers)
}

/// The checked-out submodules. Only the index can tell: git needs no `.gitmodules` to enter one.
fn submodules(repository: &Runner) -> Result<Vec<PathBuf>, Error> {
    let listing = repository.run("ls-files", &["-z", "--stage", "--sparse", "--full-name", ":/"]);
    let listing = match listing {
        Err(Error::Failed { .. }) if work_tree(repository)?.is_none() => return Ok(Vec::new()),
        listing => listing?,
    };
    let links: Vec<_> = entries(&listing)
        .filter(|entry| is_submodule(entry))
        .filter_map(|entry| entry.splitn(2, |&byte| byte == b'\t').nth(1))
        .collect();
    if links.is_empty() {
        return Ok(Vec::new());
    }
    let Some(work_tree) = work_tree(repository)? else { return Ok(Vec::new()) };
    let folders = links.into_iter().map(|link| work_tree.join(OsStr::from_bytes(link)));
    let checked_out = folders.filter(|folder| folder.join(".git").exists());
    Ok(checked_out.map(|folder| folder.canonicalize().unwrap_or(folder)).collect())
}

/// Tests only the type bits of the entry's mode, as git does.
fn is_submodule(entry: &[u8]) -> bool {
    let mode = entry.split(|&byte| byte == b' ').next().unwrap_or_default();
    let mode = u32::from_str_radix(&String::from_utf8_lossy(mode), 8);
    mode.is_ok_and(|mode| mode & 0o170_000 == 0o160_000)
}

fn work_tree(repository: &Runner) -> Result<Option<PathBuf>, Error> {
    Ok(repository.layout()?.and_then(|layout| layout.work_tree))
}
