//! Pushes to a real bare remote.

use gitsworn_git::{Error, check_push_name, check_remote_name};

use crate::sandbox::{Sandbox, sandboxes};

fn push(sandbox: &Sandbox, remote: &str, name: &str) -> Result<String, Error> {
    sandbox.git.push(remote, name, &sandbox.repo)
}

fn remote_refs(sandbox: &Sandbox) -> String {
    sandbox.sh("git -C ../remote.git for-each-ref --format='%(refname) %(subject)'")
}

#[test]
fn sends_one_name_whatever_the_settings_say() {
    for setting in [
        "remote.origin.push refs/heads/main:refs/heads/release",
        "remote.origin.mirror true",
        "push.followTags true",
        "push.default upstream; git config branch.main.remote origin
         git config branch.main.merge refs/heads/release",
    ] {
        for sandbox in sandboxes(&format!("git config {setting}")) {
            push(&sandbox, "origin", "main").unwrap();
            assert_eq!(remote_refs(&sandbox), "refs/heads/main second\n", "{setting}");
            push(&sandbox, "origin", "v1").unwrap();
            assert_eq!(remote_refs(&sandbox), "refs/heads/main second\nrefs/tags/v1 first\n");
        }
    }
}

#[test]
fn pushes_no_submodule() {
    let script = r#"git clone -q --bare . ../library.git; git submodule -q add "$TOP/library.git" library
        git -C library commit -q --allow-empty -m unpushed; git commit -qam library
        git config push.recurseSubmodules on-demand"#;
    for sandbox in sandboxes(script) {
        push(&sandbox, "origin", "main").unwrap();
        assert_eq!(sandbox.sh("git -C ../library.git log -1 --format=%s"), "second\n");
    }
}

#[test]
fn never_forces() {
    let script = "git push -q origin main; git commit -q --amend -m other
        git config remote.origin.push '+refs/heads/*:refs/heads/*'; git config remote.origin.mirror true";
    for sandbox in sandboxes(script) {
        let message = push(&sandbox, "origin", "main").unwrap_err().to_string();
        assert!(message.contains("exit code 1") && message.contains("rejected"), "{message}");
        assert_eq!(remote_refs(&sandbox), "refs/heads/main second\n");
    }
}

#[test]
fn the_users_hook_can_stop_it() {
    for sandbox in sandboxes(r#"cp "$(trap_program it 'echo no >&2; exit 1')" .git/hooks/pre-push"#)
    {
        assert!(matches!(push(&sandbox, "origin", "main"), Err(Error::Failed { .. })));
        assert_eq!(remote_refs(&sandbox), "refs/heads/main first\n");
    }
}

#[test]
fn refuses_what_is_not_one_name_on_one_remote() {
    let script = "git init -q --bare folder; git tag topic; git branch team/one";
    for sandbox in sandboxes(script) {
        let before = sandbox.snapshot();
        for (remote, name) in [
            ("folder", "main"),
            ("../remote.git", "main"),
            ("origin", "topic"),
            ("origin", "team"),
            ("origin", "absent"),
            ("origin", ":main"),
        ] {
            assert!(matches!(push(&sandbox, remote, name), Err(Error::Refused(_))), "{name}");
        }
        assert!(sandbox.changes(&before).is_empty());
    }
}

#[test]
fn names() {
    for name in ["main", "release/1.x", "v2.0.0+build", "fix#12", "größe"] {
        assert_eq!(check_push_name(name), Ok(()));
    }
    for name in ["", "+main", "a:b", "--all", "a*", "HEAD", "@", "a~1", "a b", "refs/heads/a", "a/"]
    {
        assert!(check_push_name(name).is_err(), "{name}");
    }
    assert_eq!(check_remote_name("my-fork.2"), Ok(()));
    for name in ["", ".", "..", "-f", "a/b", "host:a", "https://example.com", "~"] {
        assert!(check_remote_name(name).is_err(), "{name}");
    }
}
