//! Finds loop invariants over counters: propose many, and drop those that are not inductive.
//!
//! What is left holds on entry and is kept by every pass, given all that is left. So it holds at
//! the top of every pass of every real run.

use super::smt::Script;
use super::solver::{NoAnswer, Solver};
use crate::eval::{Counter, Induction};
use crate::term::Term;

/// A loop's counters beyond this many get no invariants.
const MOST_COUNTERS: usize = 10;
/// How many of the plan's integers are tried as bounds.
const MOST_BOUNDS: usize = 12;
/// One counter may move by up to this much for each step of another.
const STEEPEST: i64 = 4;

struct Candidate {
    induction: usize,
    at_top: Term,
    /// Holds if the candidate is false on entry, or after a pass.
    fails: Term,
}

/// What may be assumed of each loop's `invariant`.
pub fn infer(
    inductions: &[Induction],
    literals: &[Term],
    solver: &mut Solver,
) -> Result<Vec<Term>, NoAnswer> {
    let mut bounds: Vec<_> = literals.iter().filter_map(Term::as_i64).chain([0]).collect();
    bounds.sort_unstable();
    bounds.dedup();
    bounds.truncate(MOST_BOUNDS);
    let mut candidates: Vec<_> = inductions
        .iter()
        .enumerate()
        .flat_map(|(at, induction)| propose(at, induction, &bounds))
        .collect();
    loop {
        let meanings: Vec<_> = candidates
            .iter()
            .map(|it| inductions[it.induction].invariant.implies(&it.at_top))
            .collect();
        let failures: Vec<_> = candidates.iter().map(|candidate| candidate.fails.clone()).collect();
        let mut script = Script::new(true);
        meanings.iter().for_each(|meaning| script.assert(meaning));
        script.assert_any(&failures);
        if candidates.is_empty() || !solver.is_satisfiable(&script)? {
            return Ok(meanings);
        }
        let mut failed = solver.values(&mut script, &failures)?.into_iter();
        candidates.retain(|_| failed.next() == Some(Some(Term::FALSE)));
        if candidates.len() == failures.len() {
            return Err(NoAnswer::GaveUp);
        }
    }
}

fn propose(at: usize, induction: &Induction, bounds: &[i64]) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    let mut add = |claim: &dyn Fn(fn(&Counter) -> &Term) -> Term| {
        let (on_entry, after_pass) = (claim(|it| &it.entry), claim(|it| &it.next));
        if on_entry != Term::FALSE {
            let fails = induction
                .entry_path
                .and(&on_entry.not())
                .or(&induction.next_path.and(&after_pass.not()));
            candidates.push(Candidate { induction: at, at_top: claim(|it| &it.top), fails });
        }
    };
    let counters = &induction.counters[..induction.counters.len().min(MOST_COUNTERS)];
    for (first, x) in counters.iter().enumerate() {
        let near =
            bounds.iter().flat_map(|&bound| [0, 1].map(|offset| Term::int(bound).plus(offset)));
        for bound in near.chain([x.entry.clone()]) {
            add(&|when| when(x).le(&bound));
            add(&|when| bound.le(when(x)));
        }
        for y in counters.iter().enumerate().filter(|(second, _)| *second != first).map(|it| it.1) {
            for slope in (-STEEPEST..=STEEPEST).filter(|slope| *slope != 0) {
                add(&|when| {
                    when(x).sub(&x.entry).le(&when(y).sub(&y.entry).mul(&Term::int(slope)))
                });
            }
        }
    }
    candidates
}
