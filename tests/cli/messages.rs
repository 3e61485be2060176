//! What `prove` tells an agent.

use serde_json::json;

use crate::sandbox::{Sandbox, plan};

#[test]
fn success_lists_the_guarantees_as_sentences() {
    let text = plan(&["g.only_in('/r')", "s.searches_at_most(count=2)"], "pass");
    assert_eq!(
        Sandbox::new().prove(text).exits(0).stdout,
        "proved: plan.py
  - Every git command and push runs under \"/r\", and names no place outside.
  - At most 2 web searches are made.
"
    );
}

#[test]
fn a_refutation_shows_the_guarantee_the_call_and_the_values() {
    let body = "if 'stale' in git('status', [], '/r'):\n    git('branch', ['-D', 'old'], '/r')";
    let sandbox = Sandbox::new();
    sandbox
        .prove(plan(&["g.read_only()"], body))
        .exits(1)
        .says("read_only() is broken")
        .says("plan.py:9:9")
        .says("`git branch -D` deletes a branch")
        .says("line 8: git(\"status\", [], \"/r\") returns \"stale\\n\"");

    let result = &sandbox.gitsworn("prove plan.py --json").exits(1).json()[0];
    let problem = &result["problems"][0];
    assert_eq!(result["verdict"], "refuted");
    assert_eq!((&problem["guarantee"], &problem["line"]), (&json!("read_only()"), &json!(9)));
    assert_eq!(
        problem["counterexample"]["calls"],
        json!([
            {"line": 8, "effect": "git", "args": ["status", [], "/r"], "outcome": "returned", "result": "stale\n"},
            {"line": 9, "effect": "git", "args": ["branch", ["-D", "old"], "/r"], "outcome": "stopped"},
        ])
    );
}

#[test]
fn all_problems_come_in_one_pass() {
    let body = "if git('status', [], '/r'):
    git('tag', ['v1'], '/r')
else:
    git('stash', [], '/r')
git('log', [], '/elsewhere')
web_search('')
git('log', '-1', '/r')
with open('f'):
    pass";
    let sandbox = Sandbox::new();
    sandbox.write("plan.py", plan(&["g.read_only()", "g.only_in('/r')"], body));
    let result = &sandbox.gitsworn("prove plan.py --json").exits(1).json()[0];
    let found: Vec<_> = result["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", it["line"], it["kind"].as_str().unwrap()))
        .collect();
    let broken = [
        "10 broken-guarantee",
        "12 broken-guarantee",
        "13 broken-guarantee",
        "14 broken-precondition",
    ];
    assert_eq!(found, [&broken[..], &["15 unsupported", "16 unsupported"]].concat());
}

#[test]
fn a_call_in_a_helper_names_its_caller() {
    let text =
        plan(&["g.no_push()"], "publish()") + "def publish():\n    git_push('o', 'b', '/r')\n";
    Sandbox::new().prove(text).exits(1).says("plan.py:10:5").says("reached from line 8");
}

#[test]
fn the_worst_of_several_plans_sets_the_exit_code() {
    let sandbox = Sandbox::new();
    sandbox.write("good.py", plan(&["g.no_git()"], "pass"));
    sandbox.write("bad.py", plan(&["g.no_git()"], "git('log', [], '/r')"));
    sandbox
        .gitsworn("prove bad.py good.py")
        .exits(1)
        .says("refuted: bad.py")
        .says("proved: good.py");
    sandbox
        .gitsworn("prove missing.py good.py")
        .exits(2)
        .says("cannot read missing.py")
        .says("proved: good.py");
}

#[test]
fn another_target_may_take_unknown_arguments() {
    let sandbox = Sandbox::new();
    let publish = |guard: &str| {
        let text = plan(
            &["g.only_push_to_branch('main')"],
            &format!("if {guard}:\n    git_push('o', branch, '/r')"),
        );
        sandbox.write("plan.py", text.replace("def main()", "def publish(branch: str)"));
        sandbox.gitsworn("prove plan.py --target publish")
    };
    publish("branch == 'main'").exits(0);
    publish("branch").exits(1).says("with branch = ");
    sandbox.gitsworn("prove plan.py").exits(1).says("no function `main`");
}

#[test]
fn a_plan_cannot_write_to_the_terminal_through_a_message() {
    let sandbox = Sandbox::new();
    let hostile = "'\x1b[2J\u{202e}'";
    sandbox
        .prove(plan(&[&format!("g.only_in({hostile})")], "pass"))
        .exits(0)
        .omits("\x1b")
        .omits("\u{202e}");
    sandbox
        .prove(plan(&["g.no_git()"], &format!("git({hostile}, [], '/r')")))
        .exits(1)
        .omits("\x1b")
        .omits("\u{202e}");
}
