//! A caller cannot write git's settings as ordinary files and then have them obeyed.

use crate::sandbox::{Sandbox, sandboxes, words};

/// `patch NAME PATH=TEXT…` writes a patch that creates executable files.
const PATCHES: &str = r#"
git init -q -b main ../clean; git -C ../clean commit -q --allow-empty -m first
git -C ../clean remote add inner inner
mkdir ../clean/checks; printf '#!/bin/sh\n' >../clean/checks/post-commit
chmod +x ../clean/checks/post-commit; git -C ../clean config core.hooksPath checks
patch() {
    name=$1; shift
    for file; do
        printf 'diff --git a/%s b/%s\nnew file mode 100755\n' "${file%%=*}" "${file%%=*}"
        printf -- '--- /dev/null\n+++ b/%s\n@@ -0,0 +1 @@\n+%s\n' "${file%%=*}" "${file#*=}"
    done >"$TOP/$name"
}
MARK="touch $TOP/ran"
patch hook "hooks/post-commit=$MARK"
patch check "checks/pre-commit=$MARK"
patch plain "notes.txt=nothing"
patch bare "inner/HEAD=ref: refs/heads/main" inner/objects/k=k inner/refs/k=k \
    "inner/hooks/pre-receive=$MARK" "inner/config=[remote \"x\"] uploadpack = \"$MARK; false\""
"#;

fn run(sandbox: &Sandbox, cwd: &str, line: &str) -> Result<String, gitsworn_git::Error> {
    let line = words(&line.replace("$TOP", &sandbox.top.display().to_string()));
    sandbox.git.run(&line[0], &line[1..], &sandbox.top.join(cwd))
}

#[test]
fn what_an_earlier_call_wrote_is_not_obeyed() {
    for (patch, cwd, line) in [
        ("check", "clean", "commit --allow-empty -m x"),
        ("bare", "clean", "push inner main"),
        ("bare", "clean/inner", "ls-remote x"),
    ] {
        for sandbox in sandboxes(PATCHES) {
            run(&sandbox, "clean", &format!("apply $TOP/{patch}")).unwrap();
            let refusal = run(&sandbox, cwd, line).unwrap_err().to_string();
            assert!(refusal.contains("an earlier call may have written"), "{line}: {refusal}");
            assert!(sandbox.git.push("inner", "main", &sandbox.top.join("clean")).is_err());
            assert!(!sandbox.top.join("ran").exists(), "{line}");

            sandbox.sh(&format!("git -C ../{cwd} -c remote.x.url=. {line} || true"));
            assert!(sandbox.top.join("ran").exists(), "plain git: {line}");
        }
    }
}

#[test]
fn hooks_in_the_work_tree_run_while_they_are_unchanged() {
    for sandbox in sandboxes(PATCHES) {
        sandbox.sh("git -C ../clean apply $TOP/check");
        for line in ["apply $TOP/plain", "add -A", "commit -m x", "commit --allow-empty -m y"] {
            run(&sandbox, "clean", line).unwrap();
        }
        assert!(sandbox.top.join("ran").exists());
    }
}

#[test]
fn nothing_is_written_from_inside_the_git_folder() {
    for sandbox in sandboxes(PATCHES) {
        sandbox.sh("ln -s .git ../clean/door");
        let refusal = run(&sandbox, "clean/door", "apply $TOP/hook").unwrap_err().to_string();
        assert!(refusal.contains("inside `.git`"), "{refusal}");
        assert!(!sandbox.top.join("clean/.git/hooks/post-commit").exists());
        sandbox.sh("git -C ../clean/door apply $TOP/hook");
        assert!(sandbox.top.join("clean/.git/hooks/post-commit").exists());
    }
}
