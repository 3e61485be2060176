//! Where layers come from: a root named on the command line, the project, or this binary.

mod bundled;
mod install;
mod library;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use gitsworn_plan::{Layers, SourceFile};

pub use install::{Change, install};
pub use library::Library;

use crate::Error;
use crate::files::{self, cannot};

type Package = Vec<(String, SourceFile)>;

pub struct Finder {
    /// Each trusted root, as a package name and a folder.
    trusted: Vec<(String, PathBuf)>,
    /// The folders in which a `tools/` is looked for.
    projects: Vec<PathBuf>,
    /// The name under which each folder was loaded. Under a second name, its effects would be
    /// new ones that no guarantee covers.
    loaded: RefCell<HashMap<PathBuf, String>>,
}

impl Finder {
    pub fn new(trusted_roots: &[PathBuf], import_roots: &[PathBuf]) -> Result<Self, Error> {
        let folder = |path: &PathBuf| match path.canonicalize() {
            Ok(real) if real.is_dir() => Ok(real),
            Ok(_) => Err(cannot("use", path, &"it is not a folder")),
            Err(error) => Err(cannot("use", path, &error)),
        };
        let here = [PathBuf::from(".")];
        let projects = if import_roots.is_empty() { &here } else { import_roots };
        let projects: Vec<_> = projects.iter().map(folder).collect::<Result<_, _>>()?;
        let mut trusted = Vec::new();
        // Where a bundled layer would be installed stands for that layer until it is.
        for root in trusted_roots
            .iter()
            .filter(|root| root.exists() || bundled::package(&dotted(root)).is_none())
        {
            let real = folder(root)?;
            let base =
                real.ancestors().find(|folder| folder.ends_with("tools")).and_then(Path::parent);
            let inside = base
                .into_iter()
                .chain(projects.iter().map(PathBuf::as_path))
                .find_map(|base| real.strip_prefix(base).ok());
            let name = inside.ok_or_else(|| {
                cannot(
                    "use",
                    root,
                    &"it is in no `tools` folder; name its project with --import-root",
                )
            })?;
            trusted.push((dotted(name), real));
        }
        Ok(Self { trusted, projects, loaded: RefCell::default() })
    }

    /// The name of every layer that a plan could ask for.
    pub fn names(&self) -> BTreeSet<String> {
        let found = self.projects.iter().map(|project| ("tools".to_owned(), project.join("tools")));
        let mut names: BTreeSet<_> = bundled::names().collect();
        for (name, root) in self.trusted.iter().cloned().chain(found) {
            let folders = walkdir::WalkDir::new(&root).max_depth(4).into_iter().flatten();
            for folder in folders.filter(|it| {
                it.file_name() == "trusted" || it.path().join("contracts.py").is_file()
            }) {
                let inside = folder.path().strip_prefix(&root).unwrap_or(folder.path());
                names.insert(dotted(&Path::new(&name).join(inside)));
            }
        }
        names.retain(|name| is_layer_name(name) || self.named_folder(name).is_some());
        names
    }

    fn named_folder(&self, name: &str) -> Option<PathBuf> {
        self.trusted.iter().find_map(|(root_name, root)| {
            let inside = Path::new(&name.replace('.', "/"))
                .strip_prefix(root_name.replace('.', "/"))
                .ok()?
                .to_owned();
            root.join(inside)
                .canonicalize()
                .ok()
                .filter(|folder| folder.is_dir() && folder.starts_with(root))
        })
    }

    fn find(&self, name: &str) -> Result<Option<Package>, Error> {
        if name.split('.').any(str::is_empty) {
            return Ok(None);
        }
        if let Some(folder) = self.named_folder(name) {
            let first_name =
                self.loaded.borrow_mut().entry(folder.clone()).or_insert(name.into()).clone();
            if first_name != name {
                return Err(Error(format!(
                    "`{name}` is another name for `{first_name}`; use one of them"
                )));
            }
            return Ok(Some(read_package(&folder)?).filter(|package| !package.is_empty()));
        }
        let bundled = bundled::package(name);
        let mut folders = self.projects.iter().map(|project| project.join(name.replace('.', "/")));
        let Some(folder) = folders.find(|folder| is_layer_name(name) && folder.is_dir()) else {
            return Ok(bundled);
        };
        // An agent can write to the project, so what is only found there is never loaded.
        let texts = |package: &Package| {
            package.iter().map(|(name, it)| (name.clone(), it.text.clone())).collect::<Vec<_>>()
        };
        let found = texts(&read_package(&folder)?);
        let remedy = format!(
            "if you have read it and trust it, pass --trusted-root {}",
            shown(&folder).display()
        );
        match bundled {
            Some(bundled) if texts(&bundled) == found => Ok(Some(bundled)),
            Some(_) => Err(Error(format!(
                "the project's `{name}` differs from the bundled layer; {remedy}, \
                 or else put the bundled one back with `gitsworn install stdlib:{} --force`",
                name.split('.').nth(1).unwrap_or(name)
            ))),
            None => Err(Error(format!("the project's `{name}` is not trusted; {remedy}"))),
        }
    }
}

impl Layers for Finder {
    fn package(&self, name: &str) -> Result<Option<Package>, String> {
        self.find(name).map_err(|error| error.0)
    }
}

fn is_layer_name(name: &str) -> bool {
    name.starts_with("tools.") && name.ends_with(".trusted")
}

fn dotted(path: &Path) -> String {
    let parts = path.iter().filter(|part| *part != ".").map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join(".")
}

/// A path from the current folder, if it is in it.
fn shown(path: &Path) -> &Path {
    std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path)
}

/// The name of the module that a file holds, if it holds one.
fn module_name(path: &Path) -> Option<String> {
    path.file_name()?.to_str()?.strip_suffix(".py").map(str::to_owned)
}

fn read_package(folder: &Path) -> Result<Package, Error> {
    let mut package = Vec::new();
    for entry in walkdir::WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name() {
        let path = entry.map_err(|error| cannot("read", folder, &error))?.into_path();
        if let Some(name) = module_name(&path).filter(|_| path.is_file()) {
            package.push((name, files::read(shown(&path))?));
        }
    }
    Ok(package)
}
