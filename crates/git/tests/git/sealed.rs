//! Each program that a read must not start. Plain git is the control: it does start it.

use std::fs;

use crate::sandbox::{Sandbox, sandboxes};

/// A commit that carries a signature of this kind, so that git has something to verify.
const SIGN: &str = r#"
sign() {
    git cat-file commit HEAD |
        awk -v kind="$1" '{ print } /^committer/ {
            print "gpgsig -----BEGIN " kind "-----\n x\n -----END " kind "-----" }' |
        git hash-object -t commit -w --stdin | xargs git update-ref HEAD
}
"#;

const SUBMODULE: &str = r#"
git clone -q . inner; git clone -q . inner/deeper
git -C inner add deeper 2>/dev/null; git -C inner commit -qm deeper
git add inner 2>/dev/null; git commit -qm inner
"#;

fn assert_sealed(setup: &str, lines: &str) {
    sandboxes(setup).for_each(|sandbox| assert_sealed_in(&sandbox, lines));
}

fn assert_sealed_in(sandbox: &Sandbox, lines: &str) {
    let marker = sandbox.top.join("markers/it");
    for (year, line) in (2001..).zip(lines.split(", ")) {
        // A new time makes git read the file again, to learn whether it changed.
        sandbox.sh(&format!(r#"find "$TOP" -name b.txt -exec touch -t {year}01010000 {{}} +"#));
        let before = sandbox.snapshot();
        sandbox.run(line).unwrap_or_else(|error| panic!("{line}: {error}"));
        let changes = sandbox.changes(&before);
        assert!(changes.is_empty(), "{line} changed {changes:?}");
        sandbox.plain(line);
        assert!(fs::remove_file(&marker).is_ok(), "plain `git {line}` started nothing");
    }
}

#[test]
fn no_clean_filter() {
    assert_sealed(
        r#"echo '* filter=f' >.git/info/attributes
        git config filter.f.clean "$(trap_program it cat)"; git config filter.f.required true"#,
        "status, diff, diff HEAD, ls-files -m, blame b.txt, describe --dirty, diff-files -p, \
         diff-index -p HEAD",
    );
}

#[test]
fn no_filter_process() {
    assert_sealed(
        r#"echo '* filter=f' >.gitattributes
        git config --global filter.f.process "$(trap_program it)""#,
        "status, diff",
    );
}

#[test]
fn no_filter_under_an_awkward_name() {
    for name in ["a=b.c", "", "UPPER", r"\377"] {
        let setup = format!(
            r#"printf '* filter={name}\n' >.git/info/attributes
            printf '[filter "{name}"]\nclean = %s\n' "$(trap_program it cat)" >../included
            git config include.path "$TOP/included""#
        );
        assert_sealed(&setup, "status");
    }
}

#[test]
fn no_filter_of_a_nested_submodule() {
    let setup = format!(
        r#"{SUBMODULE}
        echo '* filter=own' >inner/deeper/.git/info/attributes
        git -C inner/deeper config filter.own.clean "$(trap_program it cat)""#
    );
    for mut sandbox in sandboxes(&setup) {
        assert_sealed_in(&sandbox, "status, diff, describe --dirty, diff-files");
        sandbox.repo.push("dir");
        assert_sealed_in(&sandbox, "status");
    }
}

#[test]
fn no_external_diff_of_a_submodule() {
    let setup = format!(
        r#"{SUBMODULE}
        echo more >>inner/a.txt; git -C inner commit -qam more; git commit -qam moved
        git config diff.submodule diff; git -C inner config diff.external "$(trap_program it)""#
    );
    assert_sealed(&setup, "show, log -p -1, diff HEAD~1");
}

#[test]
fn no_textconv() {
    assert_sealed(
        r#"echo stashed >>a.txt; git stash -q; echo staged >>a.txt; git add a.txt
        echo '* diff=d' >.git/info/attributes
        git config diff.d.textconv "$(trap_program it 'cat "$1"')""#,
        "diff HEAD, show, log -p, log -Sone, blame a.txt, status -v, stash list -p, reflog -p, \
         reflog show -p, range-diff v1..main v1..main",
    );
}

#[test]
fn no_external_diff() {
    assert_sealed(r#"git config diff.external "$(trap_program it)""#, "diff HEAD~1");
    assert_sealed(
        r#"echo '* diff=d' >.gitattributes; git config diff.d.command "$(trap_program it)""#,
        "diff HEAD~1",
    );
    for mut sandbox in sandboxes("trap_program it") {
        sandbox.inherit("GIT_EXTERNAL_DIFF", sandbox.top.join("programs/it"));
        assert_sealed_in(&sandbox, "diff HEAD~1");
    }
}

#[test]
fn no_fsmonitor() {
    let lines = "status, diff, ls-files, grep one, show :a.txt, blame a.txt, clean -n";
    assert_sealed(r#"git config core.fsmonitor "$(trap_program it)""#, lines);
    for mut sandbox in sandboxes("trap_program it") {
        sandbox.inherit("GIT_CONFIG_COUNT", "1");
        sandbox.inherit("GIT_CONFIG_KEY_0", "core.fsmonitor");
        sandbox.inherit("GIT_CONFIG_VALUE_0", sandbox.top.join("programs/it"));
        assert_sealed_in(&sandbox, "status");
    }
}

#[test]
fn no_hook() {
    assert_sealed(
        r#"cp "$(trap_program it)" .git/hooks/post-index-change"#,
        "status, diff, describe --dirty",
    );
}

#[test]
fn no_signature_program() {
    for (kind, key) in [
        ("PGP SIGNATURE", "gpg.openpgp.program"),
        ("SIGNED MESSAGE", "gpg.x509.program"),
        ("SSH SIGNATURE", "gpg.ssh.program"),
    ] {
        let signed = format!(
            r#"{SIGN} sign '{kind}'; git config {key} "$(trap_program it)"
            git config gpg.ssh.allowedSignersFile /dev/null"#
        );
        assert_sealed(&format!("{signed}; git config log.showSignature true"), "log, show");
        assert_sealed(&format!("{signed}; git config pretty.mine '%G?'"), "log --pretty=mine");
    }
}

#[test]
fn no_merge_driver() {
    assert_sealed(
        r#"git switch -q topic; echo other >>a.txt; git commit -qam other
        git merge -q -s ours main
        echo '* merge=m' >.git/info/attributes; git config merge.m.driver "$(trap_program it)"
        git config log.diffMerges remerge"#,
        "log -m -p -1",
    );
}

#[test]
fn no_trace_file() {
    assert_sealed(r#"git config --global trace2.eventTarget "$TOP/markers/it""#, "log");
}

#[test]
fn no_lazy_fetch() {
    let setup = r#"git config uploadpack.allowFilter true
        git clone -q --no-checkout --filter=blob:none "file://$PWD" ../partial
        git -C ../partial config remote.origin.uploadpack "$(trap_program it 'git upload-pack "$@"')""#;
    for mut sandbox in sandboxes(setup) {
        sandbox.repo = sandbox.top.join("partial");
        let before = sandbox.snapshot();
        assert!(sandbox.run("log --numstat").is_err());
        assert!(sandbox.changes(&before).is_empty());
        assert!(sandbox.plain("log --numstat").status.success());
        assert!(sandbox.top.join("markers/it").exists());
    }
}

#[test]
fn no_pager_and_no_alias() {
    let setup = r#"git config core.pager "$(trap_program pager cat)"; git config pager.log true
        git config alias.log "!$(trap_program alias)"; git config alias.look "!$(trap_program alias)""#;
    for sandbox in sandboxes(setup) {
        let before = sandbox.snapshot();
        sandbox.run("log").unwrap();
        assert!(sandbox.changes(&before).is_empty());
        // Git pages only to a terminal, and expands an alias only for a name that it lacks.
        sandbox.sh(r#"git look; python3 -c 'import pty; pty.spawn(["git", "log"])'"#);
        assert_eq!(sandbox.sh("ls ../markers"), "alias\npager\n");
    }
}
