//! Carries out a proved plan, checking each call again with its real arguments.

use crate::eval::{Ended, Machine, Mode};
use crate::host::{Call, Step, World};
use crate::layer::Guarantee;
use crate::limits::RUN_STEPS;
use crate::plan::Plan;
use crate::problem::{Problem, Span};
use crate::prove::Z3;
use crate::state::Value;

/// A plan whose guarantees are proved.
pub struct Proved<'a> {
    plan: Plan<'a>,
    /// Those that it states, and any that it has since been shown to keep.
    guarantees: Vec<Guarantee>,
}

/// What a run did.
pub struct Report {
    /// Every call, in order. Results are not kept.
    pub steps: Vec<Step>,
    pub ending: Ending,
}

pub enum Ending {
    /// The target returned, with this text if its result was not `None`.
    Returned(Option<String>),
    Raised {
        class: &'static str,
        message: String,
        span: Span,
    },
    /// A call would have broken a guarantee, or a limit was reached.
    Stopped(Vec<Problem>),
}

impl<'a> Proved<'a> {
    pub(crate) fn new(plan: Plan<'a>) -> Self {
        Self { guarantees: plan.guarantees.clone(), plan }
    }

    pub fn plan(&self) -> &Plan<'a> {
        &self.plan
    }

    /// Every call that a run can make fits one of these.
    pub fn possible_calls(&self) -> &[Call] {
        &self.plan.image.foreseen
    }

    /// Reads a guarantee that the plan need not state, such as `git.read_only()`. `imports` pairs
    /// each name that it may use with a module.
    pub fn clause(
        &mut self,
        text: &str,
        imports: &[(&str, &str)],
    ) -> Result<Guarantee, Box<Problem>> {
        self.plan.clause(text, imports)
    }

    /// The first of these clauses that the plan is not proved to keep. If it keeps them all, a
    /// run is held to them as well.
    pub fn first_unproved<'c>(
        &mut self,
        clauses: &'c [Guarantee],
        z3: &Z3,
    ) -> Option<&'c Guarantee> {
        let is_new = |clause: &&Guarantee| {
            self.guarantees
                .iter()
                .all(|known| (&known.layer, &known.call) != (&clause.layer, &clause.call))
        };
        let new: Vec<_> = clauses.iter().filter(is_new).collect();
        let unproved = new.iter().copied().find(|clause| !self.plan.keeps(clause, z3));
        if unproved.is_none() {
            self.guarantees.extend(new.into_iter().cloned());
        }
        unproved
    }

    pub fn run(&self, world: &mut dyn World) -> Report {
        world.print(&self.plan.printed);
        let mode = Mode::Perform { world, is_replay: false };
        let mut machine = Machine::new(&self.plan.image, mode, self.plan.natives, RUN_STEPS);
        let ending = crate::term::scope(|| {
            let result = self
                .plan
                .start(&mut machine, &self.guarantees, |machine, _, _| {
                    machine.refuse("the target needs an argument")
                })
                .and_then(|value| match value {
                    Value::None => Ok(None),
                    _ => machine.str(&value).map(|text| text.as_str().map(str::to_owned)),
                });
            result.map_or_else(|ended| self.unfinished(&mut machine, ended), Ending::Returned)
        });
        Report { steps: machine.findings.steps, ending }
    }

    fn unfinished(&self, machine: &mut Machine, ended: Ended) -> Ending {
        let breaches = machine.findings.breaches.iter();
        let problems: Vec<_> = breaches
            .map(|it| self.plan.breach_problem(&self.guarantees, it, "would be broken"))
            .collect();
        match machine.uncaught() {
            _ if !problems.is_empty() => Ending::Stopped(problems),
            Some((class, message)) => Ending::Raised { class, message, span: machine.at() },
            None => Ending::Stopped(vec![*machine.failure(ended)]),
        }
    }
}
