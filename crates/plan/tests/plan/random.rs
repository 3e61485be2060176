//! Random plans, under guarantees that CPython's runs of them only just keep or only just break.

use fastrand::Rng;
use gitsworn_plan::{Proved, Verdict, Z3};

use crate::lab::{self, Script, Trace};
use crate::{cpython, generate};

const PLANS: u64 = 300;
const SCRIPTS: usize = 16;
/// The solver is slow, so only one plan in this many is given guarantees.
const GUARANTEED: u64 = 20;

#[derive(Debug, Default)]
struct Tally {
    plans: u64,
    unsupported: u64,
    runs: u64,
    /// Guarantees that no run broke, and how many of them were proved.
    kept: u64,
    proved: u64,
    /// Guarantees that a run broke.
    broken: u64,
    /// Plans that were shown, by a counterexample, to send twice.
    refuted: u64,
}

fn sent(trace: &Trace) -> Vec<String> {
    trace.calls.iter().filter(|call| call.0 == "send").map(|call| call.1.clone()).collect()
}

/// Contracts, each with whether some run broke it.
fn contracts(rng: &mut Rng, traces: &[&Trace]) -> Vec<(String, bool)> {
    let runs: Vec<_> = traces.iter().copied().map(sent).collect();
    let mut texts = runs.concat();
    texts.sort();
    texts.dedup();
    let count = runs.iter().map(Vec::len).max().unwrap_or(0) as i64;
    let length = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0) as i64;
    let part = rng.choice(["a", "b", "ab", "-", " ", "A", "a b"]).unwrap();
    let repeats = |run: &Vec<String>| (0..run.len()).any(|at| run[..at].contains(&run[at]));
    let mut contracts = vec![
        (format!("at_most({count})"), false),
        (format!("length_at_most({length})"), false),
        (format!("never_contains({part:?})"), texts.iter().any(|text| text.contains(part))),
        (format!("never_equals({part:?})"), texts.iter().any(|text| text == part)),
        ("never_twice()".into(), runs.iter().any(repeats)),
        // Only our own run knows what is data. If the proof was wrong, that run is stopped.
        ("only_data_begins_with_dash()".into(), false),
    ];
    if let Some(text) = rng.choice(&texts) {
        contracts.extend([
            (format!("at_most({})", count - 1), true),
            (format!("length_at_most({})", length - 1), true),
            (format!("never_equals({text:?})"), true),
        ]);
    }
    let probes = texts.iter().filter(|text| text.starts_with('#'));
    contracts.extend(probes.map(|probe| (format!("never_equals({probe:?})"), true)));
    contracts
}

/// Proves what can be proved, so that a run is held to it.
fn try_guarantees(
    rng: &mut Rng,
    plan: &mut Proved,
    body: &str,
    traces: &[&Trace],
    tally: &mut Tally,
) {
    let z3 = lab::hasty_z3();
    for (contract, is_broken) in contracts(rng, traces) {
        let clause = plan.clause(&format!("layer.{contract}"), &[("layer", lab::LAYER)]).unwrap();
        let is_proved = plan.first_unproved(&[clause], &z3).is_none();
        assert!(!(is_proved && is_broken), "{contract} is proved, and CPython breaks it:\n{body}");
        *if is_broken { &mut tally.broken } else { &mut tally.kept } += 1;
        tally.proved += u64::from(is_proved);
    }
    if traces.iter().any(|trace| sent(trace).len() > 1) {
        let verdict = lab::load(body, Some("at_most(1)")).prove(&z3).verdict();
        assert_ne!(verdict, Verdict::Proved, "CPython sends twice:\n{body}");
        tally.refuted += u64::from(verdict == Verdict::Refuted);
    }
}

fn check(rng: &mut Rng, body: &str, runs: &[(&Script, &Trace)], tally: &mut Tally) {
    tally.plans += 1;
    let Ok(mut plan) = lab::load(body, None).prove(&Z3::default()).into_proved() else {
        tally.unsupported += 1;
        return;
    };
    if tally.plans.is_multiple_of(GUARANTEED) {
        let traces: Vec<_> = runs.iter().map(|run| run.1).collect();
        try_guarantees(rng, &mut plan, body, &traces, tally);
    }
    for (script, theirs) in runs {
        assert_eq!(lab::run(&plan, script).as_ref(), Ok(*theirs), "with {script:?}:\n{body}");
        tally.runs += 1;
    }
}

#[test]
fn what_is_proved_holds_under_cpython_and_runs_alike() {
    let (mut rng, mut tally) = (Rng::with_seed(generate::seed()), Tally::default());
    for _ in 0..generate::effort() {
        let job = |_| {
            let body = generate::plan(&mut rng);
            (body, (0..SCRIPTS).map(|_| generate::script(&mut rng)).collect())
        };
        let jobs: Vec<_> = (0..PLANS).map(job).collect();
        for ((body, scripts), traces) in jobs.iter().zip(cpython::run(&jobs)) {
            let runs = scripts.iter().zip(&traces);
            let runs: Vec<_> = runs.filter_map(|(it, trace)| Some((it, trace.as_ref()?))).collect();
            check(&mut rng, body, &runs, &mut tally);
        }
        println!("{tally:?}");
    }
    assert!(tally.unsupported * 3 < tally.plans, "{tally:?}");
    assert!(
        tally.proved * 4 > tally.kept && tally.refuted * GUARANTEED * 5 > tally.plans,
        "{tally:?}"
    );
}
