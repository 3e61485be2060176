//! The layers that are built into the binary.

use include_dir::{Dir, include_dir};

use gitsworn_plan::SourceFile;

use super::{Package, module_name};

static LAYERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/layers");

/// Each library's short name, such as `git`.
pub fn libraries() -> impl Iterator<Item = &'static str> {
    LAYERS.dirs().filter_map(|library| library.path().to_str())
}

pub fn library(name: &str) -> Option<&'static Dir<'static>> {
    LAYERS.dirs().find(|library| library.path().to_str() == Some(name))
}

/// Each layer's package name.
pub fn names() -> impl Iterator<Item = String> {
    libraries().map(|library| format!("tools.{library}.trusted"))
}

pub fn package(name: &str) -> Option<Package> {
    let library = name.strip_prefix("tools.")?.strip_suffix(".trusted")?;
    let modules =
        LAYERS.get_dir(format!("{library}/tools/{library}/trusted"))?.files().filter_map(|file| {
            let module = module_name(file.path())?;
            let source =
                SourceFile::new(format!("stdlib:{library}/{module}.py"), file.contents_utf8()?);
            Some((module, source))
        });
    Some(modules.collect())
}
