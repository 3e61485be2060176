//! Writing calls, and how any call fails.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::thread;

use gitsworn_git::{Error, Git};

use crate::sandbox::sandboxes;

#[test]
fn a_commit_has_the_users_identity_hooks_and_filters() {
    let script = r#"cp "$(trap_program hook cat)" .git/hooks/pre-commit
        echo '*.txt filter=f' >.git/info/attributes; git config filter.f.clean 'tr a-z A-Z'
        echo three >a.txt"#;
    for sandbox in sandboxes(script) {
        sandbox.run("commit -m third a.txt").unwrap();
        assert_eq!(sandbox.run("show -s --format=%an").unwrap(), "Ada\n");
        assert_eq!(sandbox.run("show HEAD:a.txt").unwrap(), "THREE\n");
        assert_eq!(sandbox.sh("ls ../markers"), "hook\n");
    }
}

#[test]
fn no_editor_opens() {
    let script = r#"git config core.editor "$(trap_program it)"
        git config sequence.editor "$(trap_program it)""#;
    for sandbox in sandboxes(script) {
        sandbox.run("commit --amend").unwrap();
        sandbox.run("rebase -i HEAD~1").unwrap();
        assert!(sandbox.run("commit --allow-empty").is_err());
        assert_eq!(sandbox.sh("ls ../markers"), "");
        sandbox.plain("commit --amend");
        assert_eq!(sandbox.sh("ls ../markers"), "it\n");
    }
}

#[test]
fn a_server_that_wants_a_password_gets_no_prompt() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap();
    thread::spawn(move || {
        for mut client in server.incoming().flatten() {
            let _ = client.read(&mut [0; 4096]);
            let _ = client.write_all(b"HTTP/1.0 401 No\r\nWWW-Authenticate: Basic realm=x\r\n\r\n");
        }
    });
    for mut sandbox in sandboxes(r#"git config core.askPass "$(trap_program it 'echo x')""#) {
        sandbox.inherit("GIT_ALLOW_PROTOCOL", "http");
        let line = format!("fetch http://secret@{address}/a");
        let message = sandbox.run(&line).unwrap_err().to_string();
        assert!(message.contains("exit code 128") && !message.contains("secret"), "{message}");
        assert_eq!(sandbox.sh("ls ../markers"), "");
        sandbox.plain(&line);
        assert_eq!(sandbox.sh("ls ../markers"), "it\n");
    }
}

#[test]
fn inherited_variables_redirect_nothing() {
    for mut sandbox in sandboxes("git init -q ../other; echo new >new.txt") {
        let other = sandbox.top.join("other");
        sandbox.inherit("GIT_DIR", other.join(".git"));
        sandbox.inherit("GIT_WORK_TREE", &other);
        sandbox.inherit("GIT_INDEX_FILE", other.join("index"));
        let before = sandbox.snapshot();
        sandbox.run("add new.txt").unwrap();
        assert_eq!(sandbox.run("status --short").unwrap(), "A  new.txt\n");
        assert!(sandbox.changes(&before).iter().all(|path| path.starts_with(&sandbox.repo)));
    }
}

#[test]
fn a_link_does_not_lead_output_into_the_settings() {
    for sandbox in sandboxes("ln -s .git/config out.txt; ln -s .git/hooks folder") {
        let before = sandbox.snapshot();
        for line in ["log --output=out.txt", "log --output=folder/new", "mv a.txt folder/new"] {
            assert!(matches!(sandbox.run(line), Err(Error::Refused(_))), "{line}");
        }
        assert!(sandbox.changes(&before).is_empty());
        sandbox.run("log --output=plain.txt").unwrap();
    }
}

#[test]
fn a_failure_gives_the_code_and_the_cause_in_few_words() {
    let script = r#"cp "$(trap_program it 'seq 100000; exit 1')" .git/hooks/commit-msg"#;
    for mut sandbox in sandboxes(script) {
        let message = sandbox.run("commit -m x").unwrap_err().to_string();
        assert!(message.contains("exit code 1") && message.contains("nothing to commit"));
        let message = sandbox.run("commit --allow-empty -m x").unwrap_err().to_string();
        assert!(message.len() < 2200 && message.ends_with("100000"), "{message}");
        sandbox.repo = sandbox.top.join("home");
        assert!(sandbox.run("status").unwrap_err().to_string().contains("not a git repository"));
        sandbox.repo = sandbox.top.join("absent");
        assert!(sandbox.run("status").unwrap_err().to_string().contains("does not exist"));
    }
}

#[test]
fn a_missing_or_old_git_is_named() {
    let sandbox = sandboxes("trap_program git 'echo git version 2.38.1'").next().unwrap();
    let sandbox_git = |folder| {
        let path = ("PATH".into(), sandbox.top.join(folder).into());
        Git::new(vec![path]).run("log", &[], &sandbox.repo)
    };
    assert!(matches!(sandbox_git("home"), Err(Error::NotInstalled)));
    assert!(matches!(sandbox_git("programs"), Err(Error::TooOld { .. })));
}
