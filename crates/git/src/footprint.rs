//! Keeps a caller from writing git's settings as ordinary files, and then having git obey them.
//!
//! `apply`, `checkout` and `mv` can put any text anywhere in a work tree, but nothing under
//! `.git`. So the folders that calls have written to are remembered, and a hook, a settings file
//! or a bare repository in one of them is not used afterwards unless it is known to be unchanged.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{MutexGuard, PoisonError};

use crate::grammar::place::Access;
use crate::grammar::{Action, Behaviour};
use crate::inside::{resolve, shown, spellings};
use crate::runner::entries;
use crate::{Error, Git};

#[derive(Default)]
pub(crate) struct Footprint {
    /// The files, and the folders of files, that calls may have written.
    written: Vec<PathBuf>,
    /// The hooks and settings among them, as they were before.
    pinned: HashMap<PathBuf, Option<(Vec<u8>, Permissions)>>,
}

/// What a call is about to depend on. Every path is resolved.
struct Surroundings {
    work_tree: Option<PathBuf>,
    /// Hooks and settings files.
    obeyed: Vec<PathBuf>,
    /// The call's own repository, and the local ones that it may talk to.
    repositories: Vec<PathBuf>,
}

impl Footprint {
    /// Whether an earlier call could have written this resolved path as an ordinary file.
    pub(crate) fn covers(&self, path: &Path) -> bool {
        lies_in(path, &self.written)
    }
}

impl Git {
    pub(crate) fn footprint(&self) -> MutexGuard<'_, Footprint> {
        self.footprint.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Checks a call that does more than read, and notes where it may write.
    pub(crate) fn admit_write(
        &self,
        subcommand: &str,
        behaviour: &Behaviour,
        cwd: &Path,
    ) -> Result<(), Error> {
        let cwd = real(cwd)?;
        if is_in_dot_git(&cwd) {
            return Err(Error::Refused(format!(
                "{} is inside `.git`; run it in the work tree",
                shown(&cwd)
            )));
        }
        let around = self.surroundings(behaviour, &cwd)?;
        let mut writes = Vec::new();
        for place in
            behaviour.places.iter().filter(|it| matches!(it.access, Access::Output | Access::Tree))
        {
            writes.extend(place.path.as_ref().map(|path| real(&cwd.join(path))).transpose()?);
        }
        match subcommand {
            "clone" => {}
            "init" if !writes.is_empty() => {}
            // These two need no work tree.
            "init" | "apply" => writes.extend([cwd].into_iter().chain(around.work_tree)),
            _ => writes.extend(around.work_tree),
        }

        let mut footprint = self.footprint();
        let is_suspect = |path: &&PathBuf| footprint.covers(path) && is_plain_repository(path);
        let has_changed = |file: &&PathBuf| {
            footprint.covers(file) && footprint.pinned.get(*file) != Some(&contents(file))
        };
        if let Some(path) =
            around.repositories.iter().find(is_suspect).or(around.obeyed.iter().find(has_changed))
        {
            return Err(Error::Refused(format!(
                "an earlier call may have written {}, which git would now obey; \
                 have a person look at it, and do the rest in another run",
                shown(path)
            )));
        }
        for file in around.obeyed.into_iter().filter(|file| lies_in(file, &writes)) {
            footprint.pinned.insert(file.clone(), contents(&file));
        }
        writes.retain(|path| !footprint.covers(path));
        footprint.written.extend(writes);
        Ok(())
    }

    fn surroundings(&self, behaviour: &Behaviour, cwd: &Path) -> Result<Surroundings, Error> {
        // The sealed runner's overrides would hide where the hooks are.
        let runner = self.at(cwd, self.environment.for_reading());
        let (mut obeyed, mut repositories, mut work_tree) = (Vec::new(), Vec::new(), None);
        if let Some(layout) = runner.layout()? {
            let hooks = runner.run("rev-parse", &["--git-path", "hooks"])?;
            let hooks = cwd.join(OsStr::from_bytes(hooks.strip_suffix(b"\n").unwrap_or(&hooks)));
            obeyed.extend(hooks.read_dir().into_iter().flatten().flatten().map(|hook| hook.path()));
            obeyed.push(layout.common_dir.join("config"));
            repositories.extend([layout.git_dir, layout.common_dir]);
            work_tree = layout.work_tree.as_deref().map(real).transpose()?;
        }
        // Git gives, and takes, relative paths from the top of the work tree.
        let top = work_tree.as_deref().unwrap_or(cwd);
        let named = behaviour.places.iter().filter(|place| place.access == Access::Repository);
        let mut remotes: Vec<_> = named
            .flat_map(|place| &place.path)
            .flat_map(|path| [cwd.join(path), top.join(path)])
            .collect();
        let settings = runner.run("config", &["--list", "--show-origin", "-z"])?;
        let mut fields = entries(&settings);
        while let Some((origin, setting)) = fields.next().zip(fields.next()) {
            obeyed.extend(
                origin.strip_prefix(b"file:").map(|file| top.join(OsStr::from_bytes(file))),
            );
            let mut halves = setting.splitn(2, |&byte| byte == b'\n');
            let url = halves.next().filter(|key| key.ends_with(b"url")).and(halves.next());
            remotes.extend(url.map(|url| {
                top.join(OsStr::from_bytes(url.strip_prefix(b"file://").unwrap_or(url)))
            }));
        }
        if behaviour.may(Action::Fetches) || behaviour.may(Action::Pushes) {
            repositories.extend(remotes.iter().flat_map(|path| spellings(path)));
        }
        obeyed.dedup();
        let all_real =
            |paths: Vec<PathBuf>| paths.iter().map(|path| real(path)).collect::<Result<_, _>>();
        Ok(Surroundings {
            obeyed: all_real(obeyed)?,
            repositories: all_real(repositories)?,
            work_tree,
        })
    }
}

fn real(path: &Path) -> Result<PathBuf, Error> {
    resolve(path).map_err(Error::Refused)
}

fn is_in_dot_git(path: &Path) -> bool {
    path.iter().any(|segment| segment.eq_ignore_ascii_case(".git"))
}

fn lies_in(path: &Path, folders: &[PathBuf]) -> bool {
    !is_in_dot_git(path) && folders.iter().any(|folder| path.starts_with(folder))
}

/// Whether git could take this for a bare repository, or for a pointer to any repository.
fn is_plain_repository(path: &Path) -> bool {
    path.join("HEAD").symlink_metadata().is_ok() || is_pointer(path)
}

pub(crate) fn is_pointer(path: &Path) -> bool {
    let mut start = [0; 7];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && &start == b"gitdir:"
}

fn contents(file: &Path) -> Option<(Vec<u8>, Permissions)> {
    let metadata = file.metadata().ok().filter(fs::Metadata::is_file)?;
    Some((fs::read(file).ok()?, metadata.permissions()))
}
