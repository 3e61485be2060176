//! From a plan to a verdict.
//!
//! Evaluation leaves obligations that simplification could not settle. Plain replays refute most
//! false ones, the solver proves the true ones, and its models steer the search for the rest.

mod guess;
mod invariants;
mod judge;
mod replay;
mod smt;
mod solver;

pub use solver::Z3;

use crate::eval::{Args, Breach, Eval, Findings, Machine, Mode, Obligation, Sites, Subject};
use crate::layer::Guarantee;
use crate::limits::PROOF_STEPS;
use crate::plan::Plan;
use crate::problem::{Problem, ProblemKind, Span};
use crate::run::Proved;
use crate::state::Value;
use crate::syntax::{ParamKind, Type};
use crate::term::{self, Origin, Taint, Term};
use guess::Hints;
use judge::Judge;
use replay::{Counterexample, Replayer};
use solver::NoAnswer;

const MOST_QUESTIONED: usize = 4;
const INSTALL_Z3: &str = "install Z3 (`pip install z3-solver`), or set GITSWORN_Z3 to its path";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Proved,
    /// A replay broke a guarantee or a precondition.
    Refuted,
    Unknown,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Refuted => "refuted",
            Self::Unknown => "unknown",
        }
    }
}

/// A plan, and what became of its guarantees.
pub struct Proof<'a> {
    plan: Plan<'a>,
    problems: Vec<Problem>,
}

impl<'a> Proof<'a> {
    pub fn plan(&self) -> &Plan<'a> {
        &self.plan
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub fn verdict(&self) -> Verdict {
        let is_breach = |it: &Problem| {
            matches!(it.kind, ProblemKind::BrokenGuarantee | ProblemKind::BrokenPrecondition)
        };
        match self.problems.iter().any(is_breach) {
            true => Verdict::Refuted,
            false if self.problems.is_empty() => Verdict::Proved,
            false => Verdict::Unknown,
        }
    }

    /// The only way to a plan that can run.
    pub fn into_proved(self) -> Result<Proved<'a>, Box<Self>> {
        if self.problems.is_empty() { Ok(Proved::new(self.plan)) } else { Err(Box::new(self)) }
    }
}

impl<'a> Plan<'a> {
    pub fn prove(mut self, z3: &Z3) -> Proof<'a> {
        let mut problems = self.problems.clone();
        if self.target.is_some() {
            term::scope(|| {
                let (mut findings, sites) = self.evaluate(&self.guarantees);
                self.image.foreseen = std::mem::take(&mut findings.possible).into();
                problems.extend(self.settle(findings, sites, z3));
            });
        }
        // Evaluation meets again what reading has already refused.
        let mut seen = rustc_hash::FxHashSet::default();
        problems.retain(|it| {
            let place = it
                .span
                .filter(|_| it.kind != ProblemKind::Import)
                .map(|span| (span.file, self.line_start(span)));
            let call = it.trace.last().map(|step| (step.call.span, it.callers.clone()));
            seen.insert((place, it.message.clone(), call))
        });
        problems.sort_by_key(|problem| problem.span);
        Proof { plan: self, problems }
    }

    fn line_start(&self, span: Span) -> Option<usize> {
        self.files()[span.file()].text.get(..span.bytes().start)?.rfind('\n')
    }

    /// Whether a guarantee is proved. No counterexample is looked for.
    pub(crate) fn keeps(&self, guarantee: &Guarantee, z3: &Z3) -> bool {
        term::scope(|| {
            let (findings, _) = self.evaluate(std::slice::from_ref(guarantee));
            let open: Vec<_> = findings.obligations.iter().collect();
            let is_certain = |it: &&Obligation| it.path == Term::TRUE && it.goal == Term::FALSE;
            let mut judge = Judge::new(&findings.inductions, &self.literals, z3);
            findings.halt.is_none()
                && !open.iter().any(is_certain)
                && (open.is_empty() || matches!(judge.find_breach(&open), Ok(None)))
        })
    }

    /// Calls the target, with each argument that has no default from `argument`.
    pub(crate) fn start(
        &self,
        machine: &mut Machine,
        guarantees: &[Guarantee],
        mut argument: impl FnMut(&mut Machine, usize, &Type) -> Eval,
    ) -> Eval {
        let target = self.target.as_ref().expect("only a plan that has a target is evaluated");
        machine.target = Some(target.code.span);
        machine.watch(guarantees);
        let mut args = Args::default();
        for (at, param) in
            target.code.params.iter().filter(|param| param.default.is_none()).enumerate()
        {
            machine.locate(target.code.span);
            if param.kind == ParamKind::Rest {
                return machine.refuse("the target function cannot take `*` arguments");
            }
            // The first sites are the arguments, in every proof and replay.
            machine.site(vec![target.code.span; at + 1]);
            args.keywords.push((param.name.clone(), argument(machine, at, &param.declared)?));
        }
        machine.locate(Span::default());
        machine.call(&Value::Function(target.clone()), args)
    }

    fn evaluate(&self, guarantees: &[Guarantee]) -> (Findings, Sites) {
        let mut machine = Machine::new(&self.image, Mode::Prove, self.natives, PROOF_STEPS);
        let _ = self.start(&mut machine, guarantees, |machine, at, declared| {
            machine.any_of_type(declared, Origin::Reply(at as u32), Taint::Unsure)
        });
        (machine.findings, machine.sites)
    }

    fn settle(&self, findings: Findings, sites: Sites, z3: &Z3) -> Vec<Problem> {
        let mut problems: Vec<_> = findings.halt.iter().cloned().collect();
        if findings.obligations.is_empty() {
            return problems;
        }
        let mut replayer = Replayer::new(self, &self.guarantees, sites);
        let replayable = || {
            findings
                .obligations
                .iter()
                .filter(|it| !matches!(it.breach.subject, Subject::Supported(_)))
        };
        replayer.try_plain(|replayer| replayable().all(|it| replayer.covers(&it.breach)));
        let mut judge = Judge::new(&findings.inductions, &self.literals, z3);
        for (subject, open) in by_subject(&findings.obligations) {
            if replayer.has_broken(subject) {
                continue;
            }
            let is_unsupported = matches!(subject, Subject::Supported(_));
            // A plan that has many problems is not worth a question about each further one.
            let is_futile = findings.halt.is_some()
                || is_unsupported
                    && (problems.len() >= MOST_QUESTIONED || open[0].path == Term::TRUE);
            let answer = if is_futile { Err(NoAnswer::GaveUp) } else { judge.find_breach(&open) };
            let (suspect, hints, no_answer) = match answer {
                Ok(None) => continue,
                Ok(Some((suspect, hints))) => (suspect, hints, None),
                Err(no_answer) => (open[0], Hints::default(), Some(no_answer)),
            };
            if let Subject::Supported(problem) = subject {
                problems.push(Problem::clone(problem));
                continue;
            }
            replayer.search(&hints, |replayer| replayer.has_broken(subject));
            if !replayer.has_broken(subject) && findings.halt.is_none() {
                problems.push(self.unproved(&suspect.breach, no_answer));
            }
        }
        // A subject that is broken at one call may be broken at others too.
        let is_told = |replayer: &Replayer, it: &Obligation| {
            !replayer.has_broken(&it.breach.subject) || replayer.covers(&it.breach)
        };
        replayer.search(&Hints::default(), |replayer| replayable().all(|it| is_told(replayer, it)));
        problems.extend(replayer.found.into_iter().map(|found| self.refuted(found)));
        problems
    }

    /// A problem at a breach. The message says that its subject `is`, or `may be`, broken.
    pub(crate) fn breach_problem(
        &self,
        guarantees: &[Guarantee],
        breach: &Breach,
        verb: &str,
    ) -> Problem {
        let (kind, message, guarantee) = match &breach.subject {
            Subject::Guarantee(at) => {
                let Guarantee { call, sentence, .. } = &guarantees[*at];
                (
                    ProblemKind::BrokenGuarantee,
                    format!("{call} {verb}: {sentence}"),
                    Some(call.clone()),
                )
            }
            Subject::Precondition(message) => {
                (ProblemKind::BrokenPrecondition, format!("a precondition {verb}: {message}"), None)
            }
            Subject::Supported(problem) => return Problem::clone(problem),
        };
        let (callers, reason) = (breach.callers.clone(), breach.reason.clone());
        Problem { callers, guarantee, reason, ..Problem::new(kind, breach.span, message) }
    }

    fn refuted(&self, found: Counterexample) -> Problem {
        let mut trace = found.steps;
        trace.last_mut().into_iter().for_each(|step| step.outcome = crate::Outcome::Stopped);
        let is_precondition = matches!(found.breach.subject, Subject::Precondition(_));
        let uses_results = trace.len() > 1 && found.breach.reason.is_none();
        let help = "if this value comes from a result, test for that before the call";
        Problem {
            help: (is_precondition && uses_results).then(|| help.to_owned()),
            trace,
            arguments: found.arguments,
            ..self.breach_problem(&self.guarantees, &found.breach, "is broken")
        }
    }

    fn unproved(&self, breach: &Breach, no_answer: Option<NoAnswer>) -> Problem {
        let help = match no_answer {
            None => "no replay broke it either; test the value just before this call, \
                     or bound the loop with a counter"
                .into(),
            Some(NoAnswer::Missing) => format!("this needs the solver: {INSTALL_Z3}"),
            Some(NoAnswer::Failed(why)) => format!("the solver failed ({why}); {INSTALL_Z3}"),
            Some(NoAnswer::GaveUp) => {
                "the solver gave up; simplify the conditions that lead here".into()
            }
        };
        Problem {
            kind: ProblemKind::Unproved,
            ..self.breach_problem(&self.guarantees, breach, "is not proved")
        }
        .with_help(help)
    }
}

#[expect(clippy::mutable_key_type, reason = "a subject is hashed by its place, which is fixed")]
fn by_subject(obligations: &[Obligation]) -> Vec<(&Subject, Vec<&Obligation>)> {
    let mut groups: Vec<(&Subject, Vec<_>)> = Vec::new();
    let mut places = rustc_hash::FxHashMap::default();
    for obligation in obligations {
        let subject = &obligation.breach.subject;
        let at = *places.entry(subject).or_insert(groups.len());
        if at == groups.len() {
            groups.push((subject, Vec::new()));
        }
        groups[at].1.push(obligation);
    }
    groups
}
