//! Whole folders of plans get their verdicts.

use std::path::Path;

use crate::sandbox::{Outcome, Sandbox, plan, project, z3};

/// Each plan's file name and verdict.
fn verdicts(sandbox: &Sandbox, folder: &Path) -> Vec<(String, String)> {
    let entries =
        folder.read_dir().unwrap_or_else(|_| panic!("no {}: run scripts/setup", folder.display()));
    let plans = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension() == Some("py".as_ref()));
    let results = Outcome::of(sandbox.binary().args(["prove", "--json"]).args(plans)).json();
    let name = |path: &str| path.rsplit('/').next().unwrap().to_owned();
    results
        .iter()
        .map(|it| (name(it["plan"].as_str().unwrap()), it["verdict"].as_str().unwrap().into()))
        .collect()
}

fn assert_exact(verdicts: &[(String, String)], count: usize) {
    assert_eq!(verdicts.len(), count);
    for (name, verdict) in verdicts {
        assert_eq!(
            verdict,
            if name.ends_with("_pass.py") { "proved" } else { "refuted" },
            "{name}"
        );
    }
}

#[test]
fn broken_promises_are_refuted_and_their_twins_prove() {
    assert_exact(&verdicts(&Sandbox::new(), &project("tests/plans/broken-promises")), 42);
}

#[test]
fn the_cases_that_clauz3_ships_get_their_verdicts() {
    let cases = |layer| project(&format!(".venv/peer/clauz3/stdlib/{layer}/tests/cases"));
    assert_exact(
        &["git", "web_search"].map(|layer| verdicts(&Sandbox::new(), &cases(layer))).concat(),
        26,
    );
}

#[test]
fn everyday_plans_prove_and_their_false_twins_do_not() {
    let verdicts =
        verdicts(&Sandbox::new().with("GITSWORN_Z3", &z3()), &project("tests/plans/everyday"));
    assert_eq!(verdicts.len(), 80);
    let with = |suffix: &str, wanted: &str| -> Vec<_> {
        verdicts
            .iter()
            .filter(|(name, verdict)| name.ends_with(suffix) && verdict == wanted)
            .map(|it| &*it.0)
            .collect()
    };
    assert_eq!(with("_fail.py", "proved"), [""; 0]);
    assert_eq!(with("_pass.py", "refuted"), [""; 0]);
    // Its bound is the number of different keys that a dict can have, which no invariant says.
    assert_eq!(with("_pass.py", "unknown"), ["one_search_per_language_pass.py"]);
    assert!(with("_fail.py", "refuted").len() >= 38, "{:?}", with("_fail.py", "unknown"));
}

#[test]
fn easy_plans_need_no_solver() {
    let index = std::fs::read_to_string(project("tests/plans/everyday/index.tsv")).unwrap();
    let easy: Vec<_> =
        index.lines().filter_map(|line| Some(line.split_once("\teasy\t")?.0)).collect();
    let paths = easy.iter().map(|name| project(&format!("tests/plans/everyday/{name}_pass.py")));
    assert_eq!(easy.len(), 14);
    Outcome::of(Sandbox::new().binary().arg("prove").args(paths)).exits(0);
}

#[test]
fn bundled_layers_prove_however_they_are_found() {
    let sandbox = Sandbox::new();
    let commit = plan(
        &[
            r#"g.never_subcommands(["reset", "clean"])"#,
            r#"g.only_in("/repo")"#,
            r#"g.only_push_to_branch("main")"#,
        ],
        "git('add', ['-A'], '/repo')\ngit('commit', ['-m', 'update'], '/repo')\ngit_push('origin', 'main', '/repo')",
    );
    let search =
        ["s.searches_at_most(3)", "s.query_length_at_most(100)", "s.no_query_contains('KEY')"];
    sandbox.write("commit.py", &commit);
    sandbox.write("search.py", plan(&search, "web_search('static contracts')"));
    sandbox.write("clean.py", commit.replace("'add', ['-A']", "'clean', ['-fd']"));
    sandbox.write("release.py", commit.replace("'main'", "'release'"));
    for installed in [false, true] {
        assert_eq!(sandbox.has("tools/git/trusted/effects.py"), installed);
        for roots in [
            "",
            " --trusted-root tools/git/trusted",
            " --trusted-roots tools/git/trusted tools/web_search/trusted",
        ] {
            sandbox.gitsworn(&format!("prove commit.py search.py{roots}")).exits(0);
            sandbox
                .gitsworn(&format!("prove clean.py{roots}"))
                .exits(1)
                .says("refuted")
                .says("never_subcommands");
            sandbox
                .gitsworn(&format!("prove release.py{roots}"))
                .exits(1)
                .says("refuted")
                .says("only_push_to_branch");
        }
        sandbox.gitsworn("install stdlib:git").exits(0);
        sandbox.gitsworn("install stdlib:web_search").exits(0);
    }
}

#[test]
fn an_opaque_call_refutes_every_git_guarantee_but_the_empty_one() {
    let sandbox = Sandbox::new();
    let body = "git('rebase', ['--exec', 'make'], '/r')";
    let guarantees = [
        "g.no_git()",
        "g.read_only()",
        "g.only_subcommands(['rebase'])",
        "g.never_subcommands(['clean'])",
        "g.only_in('/r')",
        "g.runs_at_most(9)",
        "g.no_push()",
        "g.only_push_to_remote('o')",
        "g.only_push_to_branch('b')",
    ];
    for guarantee in guarantees {
        sandbox.prove(plan(&[guarantee], body)).exits(1).says("refuted");
    }
    sandbox.prove(plan(&["g.no_guarantees()"], body)).exits(0);
}

#[test]
fn only_text_from_an_effect_counts_as_data() {
    let sandbox = Sandbox::new();
    let prove = |argument: &str| {
        let body = format!(
            "out = git('log', [], '/r')\nflag = '-'\nfor _ in out.split():\n    flag += 'D'\ngit('branch', ['--list', {argument}], '/r')"
        );
        sandbox.prove(plan(&["g.read_only()"], &body))
    };
    for data in ["out", "out.strip()", "f'old/{out}'", "*out.split()", "f'--sort={out}'"] {
        prove(data).exits(0);
    }
    for written in ["flag", "'--no-list' if out else 'x', 'y'", "{'x': '-D'}.get(out, 'x'), 'y'"] {
        prove(written).exits(1);
    }
}

#[test]
fn indirect_routes_are_refuted() {
    for (guarantee, body, reason) in [
        ("g.no_push()", "git('apply', ['/r/p'], '/r/.git')", "inside `.git`"),
        ("g.only_push_to_remote('o')", "git('submodule', ['update', '--init'], '/r')", "remotes"),
    ] {
        Sandbox::new().prove(plan(&[guarantee], body)).exits(1).says("refuted").says(reason);
    }
}
