//! Each case proves, and then prints, calls and raises what it does under CPython.

use crate::{cpython, lab};

fn compare(bodies: impl Iterator<Item = String>) {
    let script = vec![Some("a b\nc".into()), None, Some("7".into())];
    let jobs: Vec<_> = bodies.map(|body| (body, vec![script.clone()])).collect();
    let mut faults = Vec::new();
    for ((body, _), mut traces) in jobs.iter().zip(cpython::run(&jobs)) {
        let proved = lab::prove(body, None).into_proved().map_err(|proof| lab::messages(&proof));
        let (ours, theirs) = (proved.and_then(|plan| lab::run(&plan, &script)), traces.remove(0));
        if ours.as_ref().ok() != Some(theirs.as_ref().unwrap()) {
            faults.push(format!("{body}\n  ours: {ours:?}\n  CPython: {theirs:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn expressions_mean_what_they_do_in_cpython() {
    let lines = include_str!("expressions.txt").lines().filter(|line| !line.is_empty());
    compare(lines.map(|line| format!("print([{line}])")));
}

#[test]
fn statements_mean_what_they_do_in_cpython() {
    compare(include_str!("statements.txt").split("\n\n").map(str::to_owned));
}
