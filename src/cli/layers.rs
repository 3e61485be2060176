//! `gitsworn install`, `test` and `tools`.

use std::path::{Path, PathBuf};

use clap::Args;
use gitsworn_plan::{Catalog, Plan, Problem, ProblemKind, Proof, Verdict};
use serde_json::{Value, json};

use super::{Exit, Output, Roots};
use crate::layers::{Change, Finder, Library, install};
use crate::natives::Bodies;
use crate::report::{self, text};
use crate::{Error, environment, files};

#[derive(Args)]
pub struct Install {
    /// stdlib:NAME, a folder that has tools/, or a git URL.
    source: String,
    /// The project to install into.
    #[arg(long, default_value = ".", value_name = "DIR")]
    into: PathBuf,
    /// Replace files that differ.
    #[arg(long)]
    force: bool,
}

#[derive(Args)]
pub struct Test {
    /// stdlib:NAME, a folder that has tools/ and tests/cases/, or a git URL.
    source: String,
}

impl Install {
    pub(super) fn execute(&self, bodies: &Bodies, output: Output) -> Result<Exit, Error> {
        let changes = install(&Library::open(&self.source, &bodies.git)?, &self.into, self.force)?;
        let is_installed = changes.iter().all(|(_, change)| *change != Change::Conflict);
        let files = changes.iter().map(|(path, change)| {
            let change = match change {
                Change::Added => "added",
                Change::Unchanged => "unchanged",
                Change::Replaced => "replaced",
                Change::Conflict => "differs",
            };
            (path.display().to_string(), change)
        });
        let heading = if is_installed {
            "installed:\n"
        } else {
            "refused: nothing was written; pass --force to replace these files\n"
        };
        let lines = files.clone().map(|(path, change)| format!("  {change:9} {path}\n"));
        let listed = files.map(|(path, change)| json!({"path": path, "change": change}));
        output.result(
            || heading.to_owned() + &lines.collect::<String>(),
            || json!({"installed": is_installed, "files": Value::from_iter(listed)}),
        );
        Ok(is_installed.into())
    }
}

impl Test {
    pub(super) fn execute(&self, bodies: &Bodies, output: Output) -> Result<Exit, Error> {
        let library = Library::open(&self.source, &bodies.git)?;
        let (finder, z3) =
            (Finder::new(&[library.tools()], &[library.root().to_owned()])?, environment::z3());
        let (mut shown, mut listed, mut failed) = (String::new(), Vec::new(), 0);
        for (path, must_prove) in cases(&library.cases())? {
            let mut source = files::read(&path)?;
            source.name = path.file_name().unwrap_or_default().display().to_string();
            let name = source.name.clone();
            let proof = Plan::load(source, "main", &finder, bodies).prove(&z3);
            let is_ok = if must_prove {
                proof.verdict() == Verdict::Proved
            } else {
                is_fairly_refused(&proof)
            };
            failed += usize::from(!is_ok);
            shown += &if is_ok {
                format!("ok   {}: {name}\n", proof.verdict().name())
            } else {
                format!("FAIL {}\n", text::proof(&proof))
            };
            listed.push(json!({"ok": is_ok, "proof": report::json::proof(&proof)}));
        }
        let passed = listed.len() - failed;
        output.result(
            || format!("{shown}{passed} passed, {failed} failed\n"),
            || json!({"passed": passed, "failed": failed, "cases": listed}),
        );
        Ok((failed == 0).into())
    }
}

/// A case that does not load, or has no `main`, shows nothing about the layer.
fn is_fairly_refused(proof: &Proof) -> bool {
    let stops_loading = |problem: &Problem| match problem.kind {
        ProblemKind::Syntax | ProblemKind::Import => true,
        kind => kind == ProblemKind::Declaration && problem.span.is_none(),
    };
    proof.verdict() != Verdict::Proved && !proof.problems().iter().any(stops_loading)
}

/// Each case, and whether it must prove.
fn cases(folder: &Path) -> Result<Vec<(PathBuf, bool)>, Error> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut cases: Vec<_> = entries
        .filter_map(|entry| {
            let name = entry.file_name().into_string().ok()?;
            (name.ends_with("_pass.py") || name.ends_with("_fail.py"))
                .then(|| (entry.path(), name.ends_with("_pass.py")))
        })
        .collect();
    cases.sort();
    if cases.is_empty() {
        return Err(Error("the source has no tests/cases/*_pass.py or *_fail.py".into()));
    }
    Ok(cases)
}

pub(super) fn tools(roots: &Roots, bodies: &Bodies, output: Output) -> Result<Exit, Error> {
    let finder = roots.finder()?;
    let layers: Vec<_> = finder
        .names()
        .into_iter()
        .map(|name| (Catalog::load(&name, &finder, bodies), name))
        .collect();
    let shown = layers.iter().map(|(catalog, name)| text::catalog(name, catalog));
    let listed = layers.iter().map(|(catalog, name)| report::json::catalog(name, catalog));
    output.result(
        || shown.collect::<Vec<_>>().join("\n"),
        || json!({"layers": Value::from_iter(listed)}),
    );
    Ok(layers.iter().all(|(catalog, _)| catalog.problem.is_none()).into())
}
