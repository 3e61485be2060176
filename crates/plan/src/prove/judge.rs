//! Puts obligations to the solver, with the cheapest question first.

use super::guess::Hints;
use super::invariants;
use super::smt::Script;
use super::solver::{NoAnswer, Solver, Z3};
use crate::eval::{Induction, Obligation};
use crate::term::Term;

pub struct Judge<'a> {
    inductions: &'a [Induction],
    literals: &'a [Term],
    solver: Solver<'a>,
    /// Worked out when a question is first left open without them.
    invariants: Option<Vec<Term>>,
}

impl<'a> Judge<'a> {
    pub fn new(inductions: &'a [Induction], literals: &'a [Term], z3: &'a Z3) -> Self {
        let invariants = inductions.is_empty().then(Vec::new);
        Self { inductions, literals, solver: Solver::new(z3), invariants }
    }

    /// Nothing if none of these can fail, which proves them. Else one that seems able to.
    pub fn find_breach<'o>(
        &mut self,
        open: &[&'o Obligation],
    ) -> Result<Option<(&'o Obligation, Hints)>, NoAnswer> {
        let failures: Vec<_> = open.iter().map(|it| it.path.and(&it.goal.not())).collect();
        let mut goals = Script::new(true);
        goals.assert_any(&open.iter().map(|it| it.goal.clone()).collect::<Vec<_>>());
        // A goal about strings seldom needs an invariant, and one about a count seldom strings.
        let mut numbers_only = !goals.ignored_strings;
        let mut script = loop {
            let mut script = Script::new(numbers_only);
            self.invariants.iter().flatten().for_each(|invariant| script.assert(invariant));
            script.assert_any(&failures);
            if !self.solver.is_satisfiable(&script)? {
                return Ok(None);
            }
            if self.invariants.is_none() {
                self.invariants =
                    Some(invariants::infer(self.inductions, self.literals, &mut self.solver)?);
            } else if script.ignored_strings {
                numbers_only = false;
            } else {
                break script;
            }
        };
        let asked = [&failures[..], &script.unknowns].concat();
        let values = self.solver.values(&mut script, &asked)?;
        let mut hints = Hints::default();
        for (unknown, value) in asked.iter().zip(&values).skip(failures.len()) {
            value.iter().for_each(|value| hints.add(unknown, value.clone()));
        }
        let suspect = open.iter().zip(&values).find(|(_, fails)| **fails == Some(Term::TRUE));
        Ok(Some((suspect.map_or(open[0], |it| it.0), hints)))
    }
}
