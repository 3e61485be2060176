//! Places that arguments name, compared as text.

use super::Rest;
use crate::message::quote;

/// Folders and files that decide what git, or gitsworn, runs next.
const SETTINGS: &[&str] = &[".git", ".gitsworn", ".gitconfig", ".config", ".ssh"];

/// The same inside a bare repository, whose folder may have any name.
const BARE_SETTINGS: &[&str] = &["config", "config.worktree", "commondir", "hooks", "alternates"];

/// What git does with a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    /// Matches it as a pathspec, or resolves it as a revision. A final link is not followed.
    Pathspec,
    /// Reads the file.
    Input,
    /// Overwrites the file.
    Output,
    /// Creates or moves files at or under it.
    Tree,
    /// Looks it up among the linked work trees, where the end of a path is enough.
    Worktree,
    /// Opens it as another repository.
    Repository,
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub access: Access,
    /// `None` if the place could be anywhere.
    pub path: Option<String>,
    written: String,
    pub(super) word: usize,
}

impl Place {
    pub(super) fn new(access: Access, text: &str, rest: Rest, word: usize) -> Self {
        // The ellipsis stands in for data as one more harmless letter of the name.
        let written = if rest == Rest::Nothing { text.to_owned() } else { format!("{text}…") };
        let path = match written.strip_prefix("file://") {
            _ if rest == Rest::Unknown => None,
            _ if access == Access::Pathspec => Some(written.as_str()),
            Some(path) if access == Access::Repository => {
                Some(path).filter(|path| path.starts_with('/') && !path.contains('%'))
            }
            // Git expands each of these to some other path.
            _ if ["~", "%(prefix)", ":("].iter().any(|magic| text.starts_with(magic)) => None,
            _ => Some(written.as_str()),
        };
        Self { access, path: path.map(str::to_owned), written, word }
    }

    /// The place that an option such as `--global` stands for.
    pub(super) fn elsewhere(option: &str, word: usize) -> Self {
        Self { access: Access::Input, path: None, written: option.to_owned(), word }
    }

    pub(crate) fn shown(&self) -> String {
        quote(&self.written)
    }

    /// Whether the place is under `cwd`, and gets there without climbing out first.
    pub(super) fn stays_in(&self, cwd: &str) -> bool {
        let Some(path) = &self.path else { return false };
        Lexical::new(path).is_under(&Lexical::new(if path.starts_with('/') { cwd } else { "." }))
    }

    pub(super) fn why_outside(&self, root: &str, cwd: Option<&str>) -> Option<String> {
        let Some(path) = &self.path else {
            return Some(format!("{} may name a place outside {}", self.shown(), quote(root)));
        };
        let from_cwd = cwd.map(|cwd| join(cwd, path));
        let inside = self.stays_in(root)
            || from_cwd.is_some_and(|path| Lexical::new(&path).is_under(&Lexical::new(root)));
        (!inside).then(|| format!("{} is outside {}", self.shown(), quote(root)))
    }

    /// Why writing here could change what git runs later, as a clause after the command's name.
    pub(crate) fn danger(&self, cwd: Option<&str>) -> Option<String> {
        let is_safe = match (self.access, &self.path, cwd) {
            (Access::Output, Some(path), Some(cwd)) => {
                let whole = join(cwd, path);
                let segments = Lexical::new(&whole).segments;
                let file_and_folder = &segments[segments.len().saturating_sub(2)..];
                self.stays_in(cwd)
                    && !names_any(&segments, SETTINGS)
                    && !names_any(file_and_folder, BARE_SETTINGS)
            }
            (Access::Tree, Some(path), Some(cwd)) => {
                !names_any(&Lexical::new(&join(cwd, path)).segments, SETTINGS)
            }
            (Access::Output | Access::Tree, ..) => false,
            _ => true,
        };
        let remedy = "name a place in a `cwd` that is known in advance";
        (!is_safe)
            .then(|| format!("writes to {}, where git's settings may be; {remedy}", self.shown()))
    }
}

/// Whether a folder is, or is inside, a git folder. There, any file that git writes is a setting.
pub(super) fn is_git_folder(path: &str) -> bool {
    names_any(&Lexical::new(path).segments, &[".git"])
}

/// Splits `scheme://rest`, `helper::rest` or `host:path` at the colon. A path has none before its
/// first slash.
pub(super) fn split_address(text: &str) -> Option<(&str, &str)> {
    text.split_once(':').filter(|(before, _)| !before.contains('/'))
}

/// Letter case is ignored, as some file systems ignore it.
fn names_any(segments: &[&str], names: &[&str]) -> bool {
    segments.iter().any(|segment| names.iter().any(|name| segment.eq_ignore_ascii_case(name)))
}

fn join(cwd: &str, path: &str) -> String {
    if path.starts_with('/') { path.to_owned() } else { format!("{cwd}/{path}") }
}

/// A path without `.`, and with `..` only at the start of a relative one.
struct Lexical<'a> {
    absolute: bool,
    segments: Vec<&'a str>,
}

impl<'a> Lexical<'a> {
    fn new(path: &'a str) -> Self {
        let absolute = path.starts_with('/');
        let mut segments = Vec::new();
        for segment in path.split('/') {
            match segment {
                "" | "." => {}
                ".." if absolute || segments.last().is_some_and(|last| *last != "..") => {
                    segments.pop();
                }
                _ => segments.push(segment),
            }
        }
        Self { absolute, segments }
    }

    fn is_under(&self, root: &Lexical) -> bool {
        let below = self.segments.strip_prefix(root.segments.as_slice());
        self.absolute == root.absolute && below.is_some_and(|below| !below.contains(&".."))
    }
}
