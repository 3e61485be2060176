//! Reads the text files that users give us.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use gitsworn_plan::SourceFile;
use gitsworn_plan::limits::SOURCE_BYTES;

use crate::Error;

/// A plan, where `-` is standard input.
pub fn read_plan(path: &Path) -> Result<SourceFile, Error> {
    if path == Path::new("-") { read_from("<stdin>", io::stdin()) } else { read(path) }
}

pub fn read(path: &Path) -> Result<SourceFile, Error> {
    let file = File::open(path).map_err(|error| cannot("read", path, &error))?;
    read_from(&path.display().to_string(), file)
}

pub fn read_from(name: &str, input: impl Read) -> Result<SourceFile, Error> {
    let mut bytes = Vec::new();
    let read = input.take(SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| cannot("read", Path::new(name), &error))?;
    if bytes.len() > SOURCE_BYTES {
        return Err(Error(format!(
            "{name} is over the limit of {} MiB; split it",
            SOURCE_BYTES >> 20
        )));
    }
    match std::str::from_utf8(&bytes) {
        Ok(text) if !text.contains('\0') => Ok(SourceFile::new(name, text)),
        _ => Err(Error(format!("{name} is not UTF-8 text; save it as UTF-8"))),
    }
}

pub fn cannot(action: &str, path: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error(format!("cannot {action} {}: {cause}", path.display()))
}
