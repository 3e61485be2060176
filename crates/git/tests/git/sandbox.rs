//! A scratch folder with a home, a repository and a bare remote.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use gitsworn_git::{Error, Git};
use gitsworn_process::{Command, Output};
use tempfile::TempDir;

/// Two commits on `main` with a tag, a branch `topic`, and `origin` at the first commit.
const FIXTURE: &str = r#"
mkdir home programs markers
git config --global user.name Ada
git config --global user.email ada@example.com
git config --global init.defaultBranch main
git config --global protocol.file.allow always
git init -q --template= --bare remote.git
git init -q --template= repo
cd repo
mkdir dir .git/hooks .git/info
echo one >a.txt; echo same >b.txt; echo deep >dir/c.txt
git add .; git commit -qm first; git tag -am first v1
git remote add origin ../remote.git; git push -q origin main
git branch topic
echo two >>a.txt; git commit -qam second
"#;

/// `trap_program NAME [COMMAND]` prints the path of a program that leaves a marker when it runs.
const PRELUDE: &str = r#"
set -e
trap_program() {
    printf '#!/bin/sh\necho >"%s"\n%s\n' "$TOP/markers/$1" "$2" >"$TOP/programs/$1"
    chmod +x "$TOP/programs/$1"
    echo "$TOP/programs/$1"
}
"#;

pub struct Sandbox {
    pub top: PathBuf,
    pub repo: PathBuf,
    pub git: Git,
    environment: Vec<(OsString, OsString)>,
    _folder: TempDir,
}

/// A fresh sandbox for each git on `PATH`, after `script` has run in its repository.
pub fn sandboxes(script: &str) -> impl Iterator<Item = Sandbox> {
    let path = env::var_os("PATH").unwrap();
    let programs: BTreeSet<_> = env::split_paths(&path)
        .filter_map(|folder| folder.join("git").canonicalize().ok())
        .collect();
    assert!(!programs.is_empty(), "the tests need git on PATH");
    programs.into_iter().map(move |program| Sandbox::new(program.parent().unwrap(), script))
}

impl Sandbox {
    fn new(git_folder: &Path, script: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let top = folder.path().canonicalize().unwrap();
        let environment: Vec<(OsString, OsString)> = vec![
            ("PATH".into(), format!("{}:/usr/bin:/bin", git_folder.display()).into()),
            ("HOME".into(), top.join("home").into()),
            ("TOP".into(), top.clone().into()),
            ("LANG".into(), "C.UTF-8".into()),
            ("GIT_CONFIG_NOSYSTEM".into(), "1".into()),
            ("GIT_CEILING_DIRECTORIES".into(), top.clone().into()),
            // No test may leave the machine, whatever it generates.
            ("GIT_ALLOW_PROTOCOL".into(), "file".into()),
        ];
        let git = Git::new(environment.clone());
        let sandbox = Self { repo: top.clone(), top, git, environment, _folder: folder };
        sandbox.sh(&format!("{FIXTURE}\n{script}"));
        Self { repo: sandbox.top.join("repo"), ..sandbox }
    }

    /// Adds a variable to what both gitsworn and plain git inherit.
    pub fn inherit(&mut self, name: &str, value: impl Into<OsString>) {
        self.environment.push((name.into(), value.into()));
        self.git = Git::new(self.environment.clone());
    }

    /// Runs a script in the repository, and returns its output. It must succeed.
    pub fn sh(&self, script: &str) -> String {
        let output = self.start("sh", &["-c", &format!("{PRELUDE}{script}")]);
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs git itself, with none of our care.
    pub fn plain(&self, line: &str) -> Output {
        self.start("git", &words(line))
    }

    /// Runs a command line, given without `git`, through gitsworn.
    pub fn run(&self, line: &str) -> Result<String, Error> {
        let words = words(line);
        self.git.run(&words[0], &words[1..], &self.repo)
    }

    /// The contents and time of everything in the sandbox. The time of a folder shows a lock
    /// file that came and went.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, (SystemTime, Vec<u8>)> {
        let mut files = BTreeMap::new();
        let mut pending = vec![self.top.clone()];
        while let Some(path) = pending.pop() {
            let metadata = path.symlink_metadata().unwrap();
            if metadata.is_dir() {
                pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            }
            let contents = if metadata.is_file() { fs::read(&path).unwrap() } else { Vec::new() };
            files.insert(path, (metadata.modified().unwrap(), contents));
        }
        files
    }

    /// What differs from an earlier snapshot.
    pub fn changes(&self, before: &BTreeMap<PathBuf, (SystemTime, Vec<u8>)>) -> Vec<PathBuf> {
        let after = self.snapshot();
        let paths: BTreeSet<_> = before.keys().chain(after.keys()).collect();
        paths.into_iter().filter(|path| before.get(*path) != after.get(*path)).cloned().collect()
    }

    fn start(&self, program: &str, args: &[impl AsRef<std::ffi::OsStr>]) -> Output {
        let command = Command::new(program).args(args).envs(self.environment.iter().cloned());
        command.cwd(&self.repo).run().unwrap()
    }
}

pub fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(str::to_owned).collect()
}

pub fn text(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr[..]].concat()).into_owned()
}
