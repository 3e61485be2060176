//! A scratch folder with its own home, in which gitsworn and git run.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const IMPORTS: &str = "import clauz3
from tools.git.trusted import contracts as g
from tools.git.trusted.effects import git, git_push
from tools.web_search.trusted import contracts as s
from tools.web_search.trusted.effects import web_search
";

pub struct Sandbox {
    _scratch: TempDir,
    pub root: PathBuf,
    variables: Vec<(String, String)>,
}

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn z3() -> String {
    let z3 = std::env::var_os("GITSWORN_Z3").map_or(project(".venv/bin/z3"), PathBuf::from);
    assert!(z3.is_file(), "the tests need Z3: run scripts/setup");
    z3.display().to_string()
}

/// A plan whose `main` has these guarantees. With one guarantee, its body starts on line 8.
pub fn plan(guarantees: &[&str], body: &str) -> String {
    let decorators: String =
        guarantees.iter().map(|it| format!("@clauz3.guarantee({it})\n")).collect();
    let body: String = body.lines().map(|line| format!("    {line}\n")).collect();
    format!("{IMPORTS}{decorators}def main():\n{body}")
}

pub fn policy(rules: Value) -> String {
    let imports =
        json!({"g": "tools.git.trusted.contracts", "s": "tools.web_search.trusted.contracts"});
    json!({"version": 1, "imports": imports, "rules": rules}).to_string()
}

pub fn approving(clauses: &[&str]) -> Value {
    json!({"name": "allow", "decision": "auto_approved", "when_proven": clauses})
}

impl Sandbox {
    /// It has no solver until `with` gives it one.
    pub fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let root = scratch.path().canonicalize().unwrap();
        let sandbox = Self { _scratch: scratch, root, variables: Vec::new() };
        sandbox.write("home/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
        sandbox.with("GITSWORN_Z3", "/nonexistent/z3")
    }

    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Has `repo`, with one commit on `main` that is also in the bare `origin.git`.
    pub fn with_repository() -> Self {
        let sandbox = Self::new();
        sandbox.git(".", "init -q --bare -b main origin.git");
        sandbox.git(".", "init -q -b main repo");
        sandbox.write("repo/a.txt", "one\n");
        for command in [
            "add a.txt",
            "commit -qm first",
            "remote add origin ../origin.git",
            "push -q origin main",
        ] {
            sandbox.git("repo", command);
        }
        sandbox
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn script(&self, path: &str, body: &str) -> String {
        // A file that this process had open for writing can be busy when a child runs it.
        self.write("script.txt", format!("#!/bin/sh\n{body}\n"));
        assert!(self.command("cp").args(["script.txt", path]).status().unwrap().success());
        fs::set_permissions(self.root.join(path), fs::Permissions::from_mode(0o755)).unwrap();
        self.root.join(path).display().to_string()
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).stdin(Stdio::null()).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.root.join("home"));
        command.env("GIT_CONFIG_NOSYSTEM", "1").envs(self.variables.clone());
        command
    }

    pub fn git(&self, folder: &str, words: &str) -> String {
        let outcome = Outcome::of(self.command("git").args(["-C", folder]).args(words.split(' ')));
        outcome.exits(0).stdout.trim().to_owned()
    }

    pub fn binary(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_gitsworn"))
    }

    pub fn gitsworn(&self, words: &str) -> Outcome {
        Outcome::of(self.binary().args(words.split(' ')))
    }

    pub fn prove(&self, text: impl AsRef<[u8]>) -> Outcome {
        self.write("plan.py", text);
        self.gitsworn("prove plan.py")
    }

    /// Runs a plan under a policy that approves its own guarantees.
    pub fn run(&self, guarantees: &[&str], body: &str) -> Outcome {
        self.write("plan.py", plan(guarantees, body));
        self.write("policy.json", policy(json!([approving(guarantees)])));
        self.gitsworn("run plan.py --policy policy.json")
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.all());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.all().contains(text), "no {text:?} in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(!self.all().contains(text), "{text:?} is in:\n{}", self.all());
        self
    }

    /// Each line of the output, as JSON.
    pub fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
