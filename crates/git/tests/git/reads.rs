//! Whatever is classed as reading changes no file.

use fastrand::Rng;
use gitsworn_git::grammar::{classify_literal, commands};

use crate::generate::{command_line, effort, seed};
use crate::sandbox::{Sandbox, sandboxes, words};

/// Dirty, with a stale index, a stash and a note, and with programs that would leave a marker.
const LIVED_IN: &str = r#"
git notes add -m note
echo stashed >>a.txt; git stash -q
echo staged >new.txt; git add new.txt
echo edited >>a.txt; echo stray >untracked.txt
touch -t 200101010000 b.txt
echo '* filter=f diff=d' >.git/info/attributes
git config filter.f.clean "$(trap_program filter cat)"
git config diff.d.textconv "$(trap_program textconv 'cat "$1"')"
git config diff.d.cachetextconv true
git config diff.external "$(trap_program external)"
git config core.fsmonitor "$(trap_program fsmonitor)"
cp "$(trap_program hook)" .git/hooks/post-index-change
"#;

fn only_reads(sandbox: &Sandbox, line: &[String]) -> bool {
    classify_literal(&line[0], &line[1..], sandbox.repo.to_str().unwrap()).only_reads()
}

#[test]
fn generated_reads_change_nothing() {
    let rounds = 25 * effort();
    for sandbox in sandboxes(LIVED_IN) {
        let mut rng = Rng::with_seed(seed());
        let before = sandbox.snapshot();
        let (mut ran, mut succeeded) = (0, 0);
        for command in (0..rounds).flat_map(|_| commands()) {
            let line = command_line(&mut rng, command);
            if only_reads(&sandbox, &line) {
                ran += 1;
                succeeded +=
                    u64::from(sandbox.git.run(&line[0], &line[1..], &sandbox.repo).is_ok());
                let changes = sandbox.changes(&before);
                assert!(changes.is_empty(), "{line:?} changed {changes:?}");
            }
        }
        println!("{ran} reads ran, and {succeeded} succeeded");
        assert!(ran >= 30 * rounds && succeeded >= 10 * rounds, "{ran} ran, {succeeded} succeeded");
    }
}

/// The control: these look like reads, and the snapshot catches each one writing.
#[test]
fn writes_in_disguise_are_seen_and_not_classed_as_reads() {
    for sandbox in sandboxes(LIVED_IN) {
        for line in [
            "branch --list --no-list one",
            "branch --points-at HEAD --no-points-at two",
            "branch --format --list three",
            "branch -v four",
            "branch --del one",
            "tag -n-1 five",
            "config user.name --get",
            "log --grep -q --author --output=six",
            "stash list -- --output=seven",
            "stash show -S 0 -G --output=eight",
            "blame -- a.txt --output=nine",
            "clean -n --no-dry-run -f",
        ] {
            assert!(!only_reads(&sandbox, &words(line)), "{line}");
            let before = sandbox.snapshot();
            sandbox.plain(&format!("-c core.fsmonitor=false {line}"));
            assert!(!sandbox.changes(&before).is_empty(), "{line} wrote nothing");
        }
    }
}

#[test]
fn a_stale_index_is_left_alone_and_the_answer_is_still_right() {
    for sandbox in sandboxes("") {
        let lines = ["status --short", "diff --name-only", "diff --quiet HEAD", "describe --dirty"];
        for (year, line) in (2001..).zip(lines) {
            sandbox.sh(&format!("touch -t {year}01010000 b.txt"));
            let before = sandbox.snapshot();
            let answer = sandbox.run(line).unwrap();
            assert!(sandbox.changes(&before).is_empty(), "{line}");
            assert_eq!(answer.as_bytes(), sandbox.plain(line).stdout, "{line}");
            assert!(sandbox.changes(&before).contains(&sandbox.repo.join(".git/index")), "{line}");
        }
    }
}

#[test]
fn a_split_or_sparse_index_is_left_alone() {
    for setup in ["config core.splitIndex true", "sparse-checkout set --sparse-index other"] {
        let script =
            format!("git {setup}; git add .; echo more >>a.txt; touch -t 200101010000 b.txt");
        for sandbox in sandboxes(&script) {
            // Git renews the time of a shared index whenever it reads one.
            let contents = || {
                Vec::from_iter(
                    sandbox.snapshot().into_iter().map(|(path, (_, bytes))| (path, bytes)),
                )
            };
            let before = contents();
            assert_eq!(sandbox.run("status --short").unwrap(), " M a.txt\n");
            assert_eq!(sandbox.run("diff --name-only").unwrap(), "a.txt\n");
            assert!(sandbox.run("describe --dirty").unwrap().ends_with("-dirty\n"));
            assert!(before == contents(), "{setup}");
        }
    }
}

#[test]
fn shortlog_starts_from_head_as_on_a_terminal() {
    for sandbox in sandboxes("") {
        assert_eq!(sandbox.run("shortlog -sn").unwrap().trim(), "2\tAda");
        assert_eq!(sandbox.run("shortlog -sn topic").unwrap().trim(), "1\tAda");
    }
}

#[test]
fn reads_print_what_git_prints() {
    let script = r#"
        git init -q ../library; git -C ../library commit -q --allow-empty -m only
        git submodule -q add "$TOP/library" library; git commit -qm library
        echo stray >library/stray
        echo ignored >../home/ignore; git config --global core.excludesFile ~/ignore
        echo stashed >>a.txt; git stash -q
        echo edited >>a.txt; echo >ignored; echo >untracked
        git worktree add -q ../linked topic; echo linked >>../linked/b.txt
        git init -q ../unborn; mkdir ../none; echo 1 >../none/x; echo 1 >../none/y
    "#;
    for mut sandbox in sandboxes(script) {
        for (folder, lines) in [
            ("repo", "status, status -sb, status -vv, diff, diff --stat HEAD~1, log -p, show v1"),
            ("repo", "config --list, config --get user.name, config --show-scope -l, remote -v"),
            ("repo", "stash list -p, stash show, stash show -p, reflog, reflog show -1 topic"),
            ("repo", "blame -s b.txt, grep -n one, shortlog -sn HEAD, submodule status, clean -n"),
            ("repo", "range-diff v1..main v1..main, ls-files -m, branch -avv, tag -n"),
            ("repo/dir", "status -s, diff, ls-files"),
            ("repo/.git", "log -1, diff HEAD~1 HEAD"),
            ("linked", "status -s, diff"),
            ("remote.git", "diff main main, log, blame a.txt"),
            ("unborn", "status, diff"),
            ("none", "diff --no-index x y, config user.name"),
        ] {
            sandbox.repo = sandbox.top.join(folder);
            for line in lines.split(", ") {
                assert!(only_reads(&sandbox, &words(line)), "{line}");
                let ours = sandbox.run(line).unwrap_or_else(|error| panic!("{folder}: {error}"));
                assert_eq!(ours, String::from_utf8_lossy(&sandbox.plain(line).stdout), "{line}");
            }
        }
    }
}
