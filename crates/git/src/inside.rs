//! Holds a call to a root folder, by what is really on disk.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{self, Component, Path, PathBuf};
use std::{fs, io};

use crate::footprint::is_pointer;
use crate::grammar::place::{Access, Place};
use crate::grammar::{Action, Behaviour, classify_literal};
use crate::message::quote;
use crate::runner::{Layout, Runner, entries};
use crate::{Error, Git, sealed};

/// As many links as Linux follows in one path.
const MOST_LINKS: usize = 40;

impl Git {
    /// Refuses a call whose folder, repository or arguments lie outside `root`, once symbolic
    /// links are resolved. For a push, pass the subcommand `push` and no arguments.
    ///
    /// A `cwd` that does not exist passes, since git cannot start there.
    pub fn check_inside(
        &self,
        root: &str,
        subcommand: &str,
        args: &[String],
        cwd: &str,
    ) -> Result<(), String> {
        let behaviour = classify_literal(subcommand, args, cwd);
        if let Some(reason) = behaviour.why(Action::Opaque) {
            return Err(reason);
        }
        if !Path::new(cwd).is_dir() {
            return Ok(());
        }
        let root = Root { git: self, path: resolve(Path::new(root))?, shown: quote(root) };
        let cwd = Path::new(cwd);
        root.require(cwd, &format!("the folder {}", shown(cwd)))?;
        let work_tree = match subcommand {
            // These two ignore any repository above them.
            "clone" => None,
            "init" => root.check_reinitialized(&behaviour, cwd).map(|()| None)?,
            _ => root.check_repository(cwd)?,
        };
        if subcommand == "format-patch" {
            root.check_patch_names(&behaviour, cwd)?;
        }
        // Given two paths, `diff` may compare them as plain files, and enter a linked folder.
        let follows_links = subcommand == "diff";
        let check = |place| root.check_place(place, cwd, work_tree.as_deref(), follows_links);
        behaviour.places.iter().try_for_each(check)
    }
}

/// Refuses a write that looks harmless, but that a symbolic link leads to git's settings.
pub(crate) fn check_links(
    behaviour: &Behaviour,
    subcommand: &str,
    cwd: &Path,
) -> Result<(), String> {
    for place in &behaviour.places {
        let (Access::Output | Access::Tree, Some(path)) = (place.access, &place.path) else {
            continue;
        };
        let (cwd, target) = (resolve(cwd)?, resolve(&cwd.join(path))?);
        let mut resolved = place.clone();
        resolved.path = Some(target.to_string_lossy().into_owned());
        if let Some(clause) = resolved.danger(Some(&cwd.to_string_lossy())) {
            return Err(format!("`git {subcommand}` {clause}: it leads to {}", shown(&target)));
        }
    }
    Ok(())
}

struct Root<'a> {
    git: &'a Git,
    path: PathBuf,
    shown: String,
}

impl Root<'_> {
    fn holds(&self, path: &Path) -> Result<bool, String> {
        Ok(resolve(path)?.starts_with(&self.path))
    }

    fn require(&self, path: &Path, what: &str) -> Result<(), String> {
        if self.holds(path)? {
            return Ok(());
        }
        Err(format!("{what} is at {}, outside {}", shown(&resolve(path)?), self.shown))
    }

    /// Checks the repository that git finds from `cwd`, and returns its work tree.
    fn check_repository(&self, cwd: &Path) -> Result<Option<PathBuf>, String> {
        let runner = sealed::runner(self.git, cwd);
        let Some(layout) = runner.layout().map_err(|error| error.to_string())? else {
            return Ok(None);
        };
        if let Some(work_tree) = &layout.work_tree {
            self.require(work_tree, "the work tree")?;
            // What lies outside was written by the user, so its word counts.
            if !self.holds(&layout.git_dir)? && claims_work_tree(&runner, &layout, work_tree)? {
                return Ok(layout.work_tree);
            }
        }
        // A bare repository that an earlier call made could borrow objects from anywhere.
        if self.git.footprint().covers(&resolve(&layout.git_dir)?) {
            return Err(format!("an earlier call may have written {}", shown(&layout.git_dir)));
        }
        self.require(&layout.git_dir, "the repository")?;
        self.require(&layout.common_dir, "the repository")?;
        Ok(layout.work_tree)
    }

    /// `init` follows a `.git` that is already there, wherever it leads.
    fn check_reinitialized(&self, behaviour: &Behaviour, cwd: &Path) -> Result<(), String> {
        let named = behaviour.places.first().and_then(|place| place.path.as_ref());
        let target = named.map_or(cwd.to_owned(), |path| cwd.join(path));
        if target.join(".git").exists() {
            self.check_repository(&target)?;
        } else {
            self.require(&target.join(".git"), "the repository")?;
        }
        Ok(())
    }

    fn check_place(
        &self,
        place: &Place,
        cwd: &Path,
        work_tree: Option<&Path>,
        follows_links: bool,
    ) -> Result<(), String> {
        let what = place.shown();
        let Some(path) = &place.path else {
            return Err(format!("{what} may name a place outside {}", self.shown));
        };
        let from_cwd = cwd.join(path);
        // Git tracks a link as a link, wherever it points.
        let is_tracked_link = place.access == Access::Pathspec
            && from_cwd.is_symlink()
            && !(follows_links && from_cwd.is_dir());
        match from_cwd.parent() {
            Some(folder) if is_tracked_link => self.require(folder, &what)?,
            _ => self.require(&from_cwd, &what)?,
        }
        match (place.access, work_tree.map(|top| top.join(path))) {
            // Git moves to the top of the work tree, and adjusts only some paths for that.
            (Access::Repository, from_top) => [from_cwd]
                .into_iter()
                .chain(from_top)
                .try_for_each(|path| self.check_other_repository(&path, &what)),
            (Access::Input, Some(from_top)) if from_top.exists() => self.require(&from_top, &what),
            (Access::Worktree, _) => self.check_worktrees_ending_in(path, cwd, &what),
            _ => Ok(()),
        }
    }

    fn check_other_repository(&self, path: &Path, what: &str) -> Result<(), String> {
        self.require(path, what)?;
        spellings(path).iter().filter(|path| path.exists()).try_for_each(|path| {
            // A work tree's own `.git` file was written by git, or by the user.
            if is_pointer(path) && !path.ends_with(".git") {
                return Err(format!("{what} is a file that points to another repository"));
            }
            self.require(path, what)
        })
    }

    /// `format-patch` chooses its own file names, each with a number, and writes through a link.
    fn check_patch_names(&self, behaviour: &Behaviour, cwd: &Path) -> Result<(), String> {
        let named = behaviour.places.iter().filter(|place| place.access == Access::Tree);
        let folders = named.flat_map(|place| &place.path).map(|path| cwd.join(path));
        folders
            .chain([cwd.to_owned()])
            .flat_map(|folder| folder.read_dir().into_iter().flatten().flatten())
            .filter(|entry| entry.file_name().as_bytes().iter().any(u8::is_ascii_digit))
            .map(|entry| entry.path())
            .filter(|path| !path.is_dir())
            .try_for_each(|path| self.require(&path, &format!("the link {}", shown(&path))))
    }

    fn check_worktrees_ending_in(&self, end: &str, cwd: &Path, what: &str) -> Result<(), String> {
        let listing = sealed::runner(self.git, cwd).run("worktree", &["list", "--porcelain", "-z"]);
        let listing = listing.map_err(|error| error.to_string())?;
        entries(&listing)
            .filter_map(|entry| entry.strip_prefix(b"worktree "))
            .map(|path| Path::new(OsStr::from_bytes(path)))
            .filter(|path| path.ends_with(end))
            .try_for_each(|path| self.require(path, what))
    }
}

/// The paths that git tries for a local repository.
pub(crate) fn spellings(path: &Path) -> [PathBuf; 4] {
    let path = path.components().collect::<PathBuf>().into_os_string();
    ["", "/.git", ".git", ".git/.git"].map(|suffix| {
        let mut spelling = path.clone();
        spelling.push(suffix);
        spelling.into()
    })
}

/// Whether the git folder itself names this work tree, as that of a linked work tree or of a
/// submodule does. A `.git` file alone proves nothing: anyone can write one.
fn claims_work_tree(runner: &Runner, layout: &Layout, work_tree: &Path) -> Result<bool, String> {
    if let Ok(link) = fs::read_to_string(layout.git_dir.join("gitdir")) {
        let dot_git = layout.git_dir.join(link.trim_end_matches('\n'));
        return Ok(dot_git.parent().map(resolve).transpose()? == Some(resolve(work_tree)?));
    }
    match runner.run("config", &["--local", "--get", "core.worktree"]) {
        Ok(_) => Ok(true),
        Err(Error::Failed { .. }) => Ok(false),
        Err(error) => Err(error.to_string()),
    }
}

/// The absolute path with every link followed. Unlike `canonicalize` it accepts a path that does
/// not exist yet, and follows a dangling link to the file that writing to it would create.
pub(crate) fn resolve(path: &Path) -> Result<PathBuf, String> {
    let mut links = 0;
    path::absolute(path)
        .and_then(|absolute| follow(PathBuf::new(), &absolute, &mut links))
        .map_err(|error| format!("could not resolve {}: {error}", shown(path)))
}

fn follow(mut resolved: PathBuf, path: &Path, links: &mut usize) -> io::Result<PathBuf> {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(resolved.pop()),
            _ => resolved.push(component),
        }
        if let Ok(target) = resolved.read_link() {
            *links += 1;
            if *links > MOST_LINKS {
                return Err(io::Error::other("too many symbolic links"));
            }
            resolved.pop();
            resolved = follow(resolved, &target, links)?;
        }
    }
    Ok(resolved)
}

pub(crate) fn shown(path: &Path) -> String {
    quote(&path.to_string_lossy())
}
