//! Copies a library's `tools/` into a project.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Library;
use crate::Error;
use crate::files::cannot;

const MOST_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Added,
    Unchanged,
    Replaced,
    /// The project has another version, which was kept.
    Conflict,
}

/// What became of each file, by its path in the project. If any is a conflict, none was written.
pub fn install(
    library: &Library,
    project: &Path,
    force: bool,
) -> Result<Vec<(PathBuf, Change)>, Error> {
    let mut planned = Vec::new();
    for (path, bytes) in read_tools(&library.tools())? {
        let target = project.join(&path);
        if let Some(link) =
            path.ancestors().take(path.iter().count()).find(|it| project.join(it).is_symlink())
        {
            return Err(cannot("write to", &project.join(link), &"it is a symbolic link"));
        }
        let change = match fs::read(&target) {
            Ok(old) if old == bytes => Change::Unchanged,
            Ok(_) if force => Change::Replaced,
            Ok(_) => Change::Conflict,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Change::Added,
            Err(error) => return Err(cannot("read", &target, &error)),
        };
        planned.push((path, bytes, change));
    }
    if planned.iter().any(|file| file.2 == Change::Conflict) {
        planned.retain(|file| file.2 == Change::Conflict);
    }
    for (path, bytes, _) in
        planned.iter().filter(|file| matches!(file.2, Change::Added | Change::Replaced))
    {
        let target = project.join(path);
        write_whole(&target, bytes).map_err(|error| cannot("write to", &target, &error))?;
    }
    Ok(planned.into_iter().map(|(path, _, change)| (path, change)).collect())
}

fn read_tools(tools: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>, Error> {
    let (mut files, mut size) = (Vec::new(), 0);
    let entries = WalkDir::new(tools).follow_root_links(false).sort_by_file_name().into_iter();
    for entry in entries
        .filter_entry(|entry| entry.file_name() != "__pycache__" && entry.file_name() != ".git")
    {
        let entry = entry.map_err(|error| cannot("read", tools, &error))?;
        let path =
            Path::new("tools").join(entry.path().strip_prefix(tools).unwrap_or(entry.path()));
        if entry.file_type().is_dir() {
            continue;
        }
        // A link could bring any of the user's files into the project.
        if !entry.file_type().is_file() {
            return Err(cannot("install", &path, &"it is a link, or not an ordinary file"));
        }
        size += entry.metadata().map_or(0, |metadata| metadata.len());
        if size > MOST_BYTES {
            return Err(Error(format!("the layer is over the limit of {} MiB", MOST_BYTES >> 20)));
        }
        files.push((
            path,
            fs::read(entry.path()).map_err(|error| cannot("read", entry.path(), &error))?,
        ));
    }
    if files.is_empty() {
        return Err(Error("the source's `tools` folder is empty".into()));
    }
    Ok(files)
}

/// A full disk leaves the old file, never half of the new one.
fn write_whole(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(target).map(drop).map_err(|failure| failure.error)
}
