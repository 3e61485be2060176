//! A source of layers, as `install` and `test` name it: `stdlib:NAME`, a folder or a git URL.

use std::path::{Path, PathBuf};

use gitsworn_git::Git;
use tempfile::TempDir;

use super::bundled;
use crate::Error;
use crate::files::cannot;

/// A folder that has `tools/`, and perhaps `tests/cases/`.
pub struct Library {
    root: PathBuf,
    /// Holds a bundled or cloned library until this is dropped.
    _scratch: Option<TempDir>,
}

impl Library {
    pub fn open(source: &str, git: &Git) -> Result<Self, Error> {
        let path = Path::new(source);
        let is_url = source.contains("://")
            || source.split_once(':').is_some_and(|(host, _)| host.contains('@'));
        let is_bare = path.join("objects").is_dir() && path.join("HEAD").is_file();
        let library = if let Some(name) = source.strip_prefix("stdlib:") {
            Self::bundled(name)?
        } else if is_url || is_bare {
            let url = path.canonicalize().map_or(source.into(), |path| path.display().to_string());
            Self::cloned(url.strip_prefix("git+").unwrap_or(&url), git)?
        } else {
            let real = path.canonicalize().map_err(|error| {
                cannot("use", path, &format!("{error}; give stdlib:NAME, a folder or a git URL"))
            })?;
            let is_inner = (real.ends_with("tools") || real.ends_with("tests"))
                && !real.join("tools").is_dir();
            Self {
                root: real.parent().filter(|_| is_inner).unwrap_or(&real).to_owned(),
                _scratch: None,
            }
        };
        if !library.tools().is_dir() {
            return Err(Error("the source has no `tools` folder, so it holds no layer".into()));
        }
        Ok(library)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn tools(&self) -> PathBuf {
        self.root.join("tools")
    }

    pub fn cases(&self) -> PathBuf {
        self.root.join("tests/cases")
    }

    fn bundled(name: &str) -> Result<Self, Error> {
        let Some(library) = bundled::library(name) else {
            let known: Vec<_> = bundled::libraries().map(|name| format!("stdlib:{name}")).collect();
            return Err(Error(format!(
                "there is no stdlib:{name}; the bundled layers are {}",
                known.join(", ")
            )));
        };
        let scratch = scratch()?;
        library
            .extract(scratch.path())
            .map_err(|error| cannot("write to", scratch.path(), &error))?;
        Ok(Self { root: scratch.path().join(name), _scratch: Some(scratch) })
    }

    fn cloned(url: &str, git: &Git) -> Result<Self, Error> {
        let scratch = scratch()?;
        let args = ["--quiet", "--depth=1", "--", url, "clone"].map(str::to_owned);
        git.run("clone", &args, scratch.path())
            .map_err(|error| Error(format!("cannot fetch the layer: {error}")))?;
        Ok(Self { root: scratch.path().join("clone"), _scratch: Some(scratch) })
    }
}

fn scratch() -> Result<TempDir, Error> {
    tempfile::tempdir().map_err(|error| Error(format!("cannot make a temporary folder: {error}")))
}
