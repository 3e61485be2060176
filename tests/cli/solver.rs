//! Only the solver's `unsat` proves what simplification leaves open.

use crate::sandbox::{Sandbox, plan, z3};

fn needs_solver() -> String {
    let body = "budget = 3
for tag in git('tag', [], '/r').split():
    if budget > 0:
        budget -= 1
        git('show', [tag], '/r')";
    plan(&["g.runs_at_most(4)"], body)
}

#[test]
fn a_missing_solver_gives_unknown_and_the_remedy() {
    Sandbox::new().prove(needs_solver()).exits(1).says("unknown: ").says("pip install z3-solver");
    Sandbox::new().with("GITSWORN_Z3", &z3()).prove(needs_solver()).exits(0);
}

#[test]
fn a_failing_solver_never_proves() {
    let reply = |text: &str| {
        format!(
            "while read -r line; do case $line in *echo*) printf '{text}\\nend-of-reply\\n';; esac; done"
        )
    };
    let scripts = [
        "exit 1".to_owned(),
        "echo unsat".to_owned(),
        "kill -SEGV $$".to_owned(),
        reply("unknown"),
        reply("timeout"),
        reply("(error x)\\nunsat"),
        reply("unsatisfied"),
        reply("sat"),
    ];
    let prove = |script: &str| {
        let sandbox = Sandbox::new();
        let solver = sandbox.script("z3", script);
        sandbox.with("GITSWORN_Z3", &solver).prove(needs_solver())
    };
    for script in &scripts {
        prove(script).exits(1).says("unknown: ").says("solver");
    }
    prove(&reply("unsat")).exits(0);
}

#[test]
fn the_solver_starts_once_and_only_when_needed() {
    let sandbox = Sandbox::new();
    let solver = sandbox.script(
        "z3",
        &format!("echo \"$@\" >> {}/starts\nexec {} \"$@\"", sandbox.root.display(), z3()),
    );
    let sandbox = sandbox.with("GITSWORN_Z3", &solver);
    let branches: String =
        (0..100).map(|n| format!("if 'f{n}' in out:\n    git('add', ['f{n}'], '/r')\n")).collect();
    sandbox
        .prove(plan(
            &["g.runs_at_most(101)"],
            &format!("out = git('status', [], '/r')\n{branches}"),
        ))
        .exits(0);
    assert!(!sandbox.has("starts"));
    sandbox.prove(needs_solver()).exits(0);
    assert_eq!(sandbox.read("starts"), "-in -smt2 -memory:1024\n");
}

#[test]
fn a_plans_text_stays_text_for_the_solver() {
    let sandbox = Sandbox::new().with("GITSWORN_Z3", &z3());
    let prove = |guard: &str| {
        let body = format!(
            "out = git('log', [], '/r')\nif out and {guard} not in out:\n    web_search(out)"
        );
        sandbox.prove(plan(&[r#"s.no_query_contains('"))(assert false)é\\u{41}')"#], &body))
    };
    prove("'(assert false)é'").exits(0);
    prove("'éA'").exits(1);
}
