//! A plan runs only after a person or a policy approves it.

use serde_json::{Value, json};

use crate::sandbox::{Outcome, Sandbox, approving, plan, policy, project};

const TAG: &str = "git('tag', ['v1'], 'repo')";
const PUSH: &str = "git('tag', ['-f', 'v1'], 'repo')\ngit_push('origin', 'v1', 'repo')";

/// Runs `plan.py` on a terminal, and answers the question.
pub fn answer(sandbox: &Sandbox, answer: &str) -> Outcome {
    answer_with(sandbox, answer, &[])
}

fn answer_with(sandbox: &Sandbox, answer: &str, options: &[&str]) -> Outcome {
    let mut command = sandbox.command("python3");
    command.arg(project("tests/cli/terminal.py")).args([
        answer,
        env!("CARGO_BIN_EXE_gitsworn"),
        "run",
        "plan.py",
    ]);
    Outcome::of(command.args(options))
}

fn under(sandbox: &Sandbox, rules: Value, body: &str) -> Outcome {
    sandbox.write("plan.py", plan(&[], body));
    sandbox.write("policy.json", policy(rules));
    sandbox.gitsworn("run plan.py --policy policy.json")
}

#[test]
fn only_a_yes_on_the_terminal_approves() {
    let sandbox = Sandbox::with_repository();
    sandbox.write("plan.py", plan(&["g.no_push()"], TAG));
    sandbox.write("yes.txt", "y\n");
    let piped = std::fs::File::open(sandbox.root.join("yes.txt")).unwrap();
    Outcome::of(sandbox.binary().args(["run", "plan.py"]).stdin(piped))
        .exits(1)
        .says("--policy")
        .says("Nothing ran");
    for no in ["n", "", "yep", "\x04"] {
        answer(&sandbox, no).exits(1).says("did not approve");
    }
    assert_eq!(sandbox.git("repo", "tag"), "");
    answer(&sandbox, "y").exits(0).says("> git(\"tag\", [\"v1\"], \"repo\")");
    assert_eq!(sandbox.git("repo", "tag"), "v1");
}

#[test]
fn the_card_shows_the_guarantees_and_what_none_bounds() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "plan.py",
        plan(
            &["g.only_push_to_branch('v1')"],
            &format!("{TAG}\ngit_push('origin', 'v1', 'repo')\nweb_search('x')"),
        ),
    );
    answer(&sandbox, "n").says(
        "plan.py is proved to keep these guarantees:
  - Every push sends \"v1\" and nothing else.
It can:
  - change a repository, with its hooks (tag)
  - push
  - search the web
No guarantee bounds how it can:
  - change a repository, with its hooks
  - push, to any remote
  - search the web
Run it? [y/N] ",
    );
    sandbox.write("plan.py", plan(&["g.runs_at_most(1)"], "git('clean', ['-f'], 'repo')"));
    answer(&sandbox, "n").says("No guarantee bounds how it can:\n  - discard work\n");
    sandbox.write("plan.py", plan(&["g.never_subcommands(['clean'])"], TAG));
    answer(&sandbox, "n").says("No guarantee bounds how it can:\n  - change a repository");
    sandbox.write("plan.py", plan(&["g.read_only()"], "git('log', [], 'repo')"));
    answer(&sandbox, "n").says("read a repository (log)").omits("No guarantee bounds");
}

#[test]
fn output_cannot_control_a_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.py", plan(&[], "print('a\\x1b[2Jb')"));
    answer(&sandbox, "y").exits(0).says("a\\u{1b}[2Jb").omits("\x1b");
}

#[test]
fn clauses_are_proved_whether_or_not_the_plan_states_them() {
    let sandbox = Sandbox::with_repository();
    under(&sandbox, json!([approving(&["g.read_only()"])]), TAG)
        .exits(1)
        .says("read_only() is not proved");
    assert_eq!(sandbox.git("repo", "tag"), "");
    answer_with(&sandbox, "n", &["--policy", "policy.json"]).exits(1).says("Run it?");
    under(&sandbox, json!([approving(&["g.only_subcommands(['tag'])"])]), TAG)
        .exits(0)
        .says("rule \"allow\"");
    assert_eq!(sandbox.git("repo", "tag"), "v1");
}

#[test]
fn rejection_wins_over_a_rule_and_a_person() {
    let sandbox = Sandbox::with_repository();
    sandbox.write("repo/stray.txt", "");
    let keep = json!({"name": "keep", "decision": "auto_rejected", "unless_proven": ["g.never_subcommands(['clean'])"]});
    let clean = "git('clean', ['-f'], 'repo')";
    under(&sandbox, json!([approving(&["g.no_push()"]), keep]), clean)
        .exits(1)
        .says("rule \"keep\" rejects");
    answer_with(&sandbox, "y", &["--policy", "policy.json"]).exits(1).omits("Run it?");
    assert!(sandbox.has("repo/stray.txt"));
    under(&sandbox, json!([approving(&["g.no_push()"])]), clean).exits(0);
    assert!(!sandbox.has("repo/stray.txt"));
}

#[test]
fn a_rule_must_bound_every_layer_that_the_plan_uses() {
    let sandbox = Sandbox::new();
    let rule = |clauses: &[&str]| under(&sandbox, json!([approving(clauses)]), "web_search('x')");
    rule(&["g.read_only()"]).exits(1).says("does not bound that layer");
    rule(&["s.no_guarantees()"]).exits(1).says("does not bound that layer");
    rule(&["s.searches_at_most(1)"]).exits(1).says("CLAUZ3_SEARCH_URL is not set");
}

#[test]
fn a_rule_must_bound_both_the_remote_and_the_branch_of_a_push() {
    let sandbox = Sandbox::with_repository();
    let (remote, branch) = ("g.only_push_to_remote('origin')", "g.only_push_to_branch('v1')");
    for clause in [remote, branch, "g.only_in('repo')"] {
        under(&sandbox, json!([approving(&[clause])]), PUSH).exits(1).says("the plan can push");
    }
    let through_git = "git('push', ['origin', 'main:v1'], 'repo')";
    under(&sandbox, json!([approving(&["g.runs_at_most(1)"])]), through_git)
        .exits(1)
        .says("the plan can push");
    assert_eq!(sandbox.git("origin.git", "for-each-ref --format=%(refname)"), "refs/heads/main");
    under(&sandbox, json!([approving(&[remote, branch])]), PUSH).exits(0);
    assert_eq!(sandbox.git("origin.git", "tag"), "v1");
}

#[test]
fn a_run_is_held_to_the_clauses_that_approved_it() {
    let sandbox = Sandbox::with_repository();
    std::os::unix::fs::symlink("../origin.git", sandbox.root.join("repo/link")).unwrap();
    under(&sandbox, json!([approving(&["g.only_in('repo')"])]), "git('tag', ['v1'], 'repo/link')")
        .exits(1)
        .says("stopped");
    assert_eq!(sandbox.git("origin.git", "tag"), "");
}

#[test]
fn a_faulty_policy_approves_nothing() {
    let sandbox = Sandbox::with_repository();
    let faults = [
        (json!({"name": "r", "decision": "auto_approved", "when_proven": []}), "when_proven"),
        (
            json!({"name": "r", "decision": "auto_rejected", "when_proven": ["g.no_git()"]}),
            "unless_proven",
        ),
        (
            json!({"name": "r", "decision": "auto_rejected", "unless_proved": ["g.no_git()"]}),
            "unless_proved",
        ),
        (json!({"name": "r", "decision": "approve"}), "auto_approved"),
        (approving(&["g.read_olny()"]), "read_olny"),
        (approving(&["g.no_push() or g.no_git()"]), "one contract"),
        (approving(&["g.runs_at_most('9')"]), "must be int"),
    ];
    for (rule, cause) in faults {
        under(&sandbox, json!([approving(&["g.no_push()"]), rule]), TAG).exits(2).says(cause);
    }
    sandbox.write("policy.json", "{\n\"version\": 1,,\n}");
    sandbox.gitsworn("run plan.py --policy policy.json").exits(2).says("line 2");
    assert_eq!(sandbox.git("repo", "tag"), "");
    sandbox.write(
        "policy.json",
        format!("\u{feff}{}\r\n", policy(json!([approving(&["g.no_push()"])]))),
    );
    sandbox.gitsworn("run plan.py --policy policy.json").exits(0);
}
