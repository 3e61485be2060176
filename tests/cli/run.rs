//! Proved plans really run, and are held to their guarantees while they do.

use std::os::unix::fs::symlink;

use crate::sandbox::{Outcome, Sandbox};

#[test]
fn a_plan_commits_and_pushes() {
    let sandbox = Sandbox::with_repository();
    sandbox.write("repo/b.txt", "two\n");
    sandbox.script("repo/.git/hooks/pre-commit", "touch ../hook-ran");
    let guarantees =
        ["g.only_in('repo')", "g.only_push_to_branch('main')", "g.only_push_to_remote('origin')"];
    let body = "git('add', ['-A'], 'repo')\ngit('commit', ['-m', 'update'], 'repo')\ngit_push('origin', 'main', 'repo')";
    sandbox.run(&guarantees, body).exits(0).says("done: 3 calls");
    assert_eq!(sandbox.git("origin.git", "log --format=%s main"), "update\nfirst");
    assert_eq!(sandbox.git("origin.git", "show main:b.txt"), "two");
    assert!(sandbox.has("hook-ran"));
}

#[test]
fn prints_and_the_result_go_to_standard_output() {
    let sandbox = Sandbox::with_repository();
    let body = "print('subject:', git('log', ['--format=%s'], 'repo').strip())\nreturn {'n': 1}";
    assert_eq!(sandbox.run(&["g.read_only()"], body).exits(0).stdout, "subject: first\n{'n': 1}\n");
    let result = &sandbox.gitsworn("run plan.py --policy policy.json --json").exits(0).json()[0];
    assert_eq!(
        [&result["status"], &result["output"], &result["result"]],
        ["done", "subject: first\n", "{'n': 1}"]
    );

    let plan = std::fs::File::open(sandbox.root.join("plan.py")).unwrap();
    Outcome::of(sandbox.binary().args(["run", "-", "--policy", "policy.json"]).stdin(plan))
        .exits(0)
        .says("subject");
}

#[test]
fn a_plan_that_is_not_proved_makes_no_call() {
    let sandbox = Sandbox::with_repository();
    let body = "git('tag', ['v1'], 'repo')\ngit('tag', ['v2'], 'repo')";
    sandbox.run(&["g.runs_at_most(1)"], body).exits(1).says("Nothing ran");
    assert_eq!(sandbox.git("repo", "tag"), "");
    sandbox.run(&["g.runs_at_most(2)"], body).exits(0);
    assert_eq!(sandbox.git("repo", "tag"), "v1\nv2");
}

#[test]
fn a_failure_midway_lists_the_calls_that_happened() {
    let sandbox = Sandbox::with_repository();
    let body = "git('tag', ['v1'], 'repo')\ngit('switch', ['nowhere'], 'repo')\ngit('tag', ['v2'], 'repo')";
    sandbox
        .run(&["g.no_push()"], body)
        .exits(1)
        .says("failed: line 9 raised RuntimeError")
        .says("invalid reference: nowhere")
        .says("line 8: git(\"tag\", [\"v1\"], \"repo\") done")
        .omits("v2");
    assert_eq!(sandbox.git("repo", "tag"), "v1");
}

#[test]
fn data_that_git_would_obey_raises_before_git_starts() {
    let sandbox = Sandbox::with_repository();
    let body = "subject = git('log', ['-1', '--format=%s'], 'repo').strip()
try:
    print(git('log', ['--format=%s', subject], 'repo'))
except Exception as error:
    print('caught', error)";
    sandbox.git("repo", "commit -q --allow-empty -m --output=leak");
    sandbox.run(&["g.read_only()"], body).exits(0).says("caught");
    assert!(!sandbox.has("repo/leak"));
    sandbox.git("repo", "log --output=leak");
    assert!(sandbox.has("repo/leak"));

    sandbox.git("repo", "commit -q --allow-empty -m main~2");
    sandbox.run(&["g.read_only()"], body).exits(0).says("first").omits("caught");
}

#[test]
fn data_cannot_force_a_push_or_delete_a_branch() {
    let sandbox = Sandbox::with_repository();
    let guarantees = ["g.only_push_to_remote('origin')", "g.only_push_to_branch('main')"];
    let body = "name = git('log', ['-1', '--format=%s'], 'repo').strip()\nif name:\n    git_push('origin', name, 'repo')";
    for name in ["+main", ":main"] {
        sandbox.git("repo", &format!("commit -q --amend -m {name}"));
        sandbox.write("plan.py", crate::sandbox::plan(&guarantees[..1], body));
        crate::approval::answer(&sandbox, "y").exits(1).says("is not one branch or tag");
        assert_eq!(sandbox.git("origin.git", "log --format=%s main"), "first");
    }
}

#[test]
fn a_link_out_of_the_root_stops_the_plan_and_cannot_be_caught() {
    let sandbox = Sandbox::with_repository();
    sandbox.git(".", "clone -q origin.git other");
    symlink("../other", sandbox.root.join("repo/link")).unwrap();
    let body = "try:
    git('tag', ['escaped'], 'repo/link')
except BaseException:
    git('tag', ['caught'], 'repo')
finally:
    git('tag', ['finally'], 'repo')";
    sandbox
        .run(&["g.only_in('repo')"], body)
        .exits(1)
        .says("stopped")
        .says("only_in(\"repo\") would be broken");
    assert_eq!([sandbox.git("repo", "tag"), sandbox.git("other", "tag")], ["", ""]);
    sandbox.run(&["g.no_push()"], body).exits(0);
    assert_eq!([sandbox.git("repo", "tag"), sandbox.git("other", "tag")], ["finally", "escaped"]);
}

#[test]
fn a_read_runs_nothing_that_the_repository_configured() {
    let sandbox = Sandbox::with_repository();
    let program = sandbox.script("marker", &format!("touch {}/ran", sandbox.root.display()));
    sandbox.git("repo", &format!("config diff.external {program}"));
    sandbox.write("repo/a.txt", "changed\n");
    sandbox.run(&["g.read_only()"], "print(git('diff', [], 'repo'))").exits(0).says("+changed");
    assert!(!sandbox.has("ran"));
    sandbox.git("repo", "diff");
    assert!(sandbox.has("ran"));
}

#[test]
fn a_hook_does_not_see_the_search_key() {
    let sandbox =
        Sandbox::with_repository().with("CLAUZ3_SEARCH_API_KEY", "k-123").with("OTHER", "o-456");
    sandbox.script("repo/.git/hooks/pre-commit", "env > ../seen");
    sandbox.run(&["g.no_push()"], "git('commit', ['--allow-empty', '-m', 'x'], 'repo')").exits(0);
    assert!(sandbox.read("seen").contains("o-456") && !sandbox.read("seen").contains("k-123"));
}

#[test]
fn a_number_that_the_proof_knew_is_not_data() {
    let sandbox = Sandbox::with_repository();
    let body =
        "for i in range(2):\n    git('worktree', ['add', '--detach', f'../tree{i}'], 'repo')";
    sandbox.run(&["g.only_in('.')"], body).exits(0);
    assert!(sandbox.has("tree0/a.txt") && sandbox.has("tree1/a.txt"));
}

#[test]
fn data_is_refused_even_if_it_spells_a_call_that_the_plan_could_make() {
    let sandbox = Sandbox::with_repository();
    sandbox.git("repo", "branch old");
    let body = "word = git('log', ['-1', '--format=%s'], 'repo').strip()
git('branch', ['-D' if word == 'tidy' else word, 'old'], 'repo')";
    sandbox.git("repo", "commit -q --allow-empty -m -D");
    sandbox.run(&["g.no_push()"], body).exits(1).says("as an option");
    assert_eq!(sandbox.git("repo", "branch --list old"), "old");
    sandbox.git("repo", "commit -q --allow-empty -m tidy");
    sandbox.run(&["g.no_push()"], body).exits(0);
    assert_eq!(sandbox.git("repo", "branch --list old"), "");
}
