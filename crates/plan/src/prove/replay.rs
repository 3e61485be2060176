//! Runs a plan against made-up results. A counterexample is a run that broke something.

use super::guess::{Guess, Hints, Reply, Style, Vocabulary, simpler};
use crate::eval::{Breach, Findings, Machine, Mode, Sites, Subject};
use crate::host::{Call, Data, Outcome, Step, World};
use crate::layer::Guarantee;
use crate::limits::PROOF_STEPS;
use crate::plan::Plan;
use crate::syntax::Type;

/// The steps, and the runs, that one search may take.
const SEARCH_STEPS: u64 = 500_000;
const SEARCH_RUNS: u64 = 2000;
/// How many calls are reported for one subject.
const MOST_REPORTED: usize = 5;

pub struct Counterexample {
    pub breach: Breach,
    /// The target's own arguments, by name.
    pub arguments: Vec<(String, Data)>,
    /// The calls up to the one at fault.
    pub steps: Vec<Step>,
}

pub struct Replayer<'a> {
    plan: &'a Plan<'a>,
    guarantees: &'a [Guarantee],
    sites: Sites,
    vocabulary: Vocabulary,
    spent: u64,
    pub found: Vec<Counterexample>,
}

/// Answers a call site with a value of a type, or with a failure if that may be caught.
type Oracle<'a> = dyn FnMut(u32, &Type, bool) -> Reply + 'a;

struct Stage<'a, 'b>(&'a mut Oracle<'b>);

impl World for Stage<'_, '_> {
    fn perform(&mut self, call: &Call) -> Reply {
        (self.0)(call.site, &call.effect.function.code.returns, call.is_guarded)
    }

    fn print(&mut self, _: &str) {}
}

impl<'a> Replayer<'a> {
    pub fn new(plan: &'a Plan<'a>, guarantees: &'a [Guarantee], sites: Sites) -> Self {
        Self {
            plan,
            guarantees,
            sites,
            vocabulary: Vocabulary::new(&plan.literals),
            spent: 0,
            found: Vec::new(),
        }
    }

    pub fn has_broken(&self, subject: &Subject) -> bool {
        self.found.iter().any(|found| found.breach.subject == *subject)
    }

    /// Tries the plainest results, until `is_done`.
    pub fn try_plain(&mut self, is_done: impl Fn(&Self) -> bool) {
        let styles =
            [Style::OneLine, Style::Empty, Style::Failing, Style::ManyLines, Style::EveryWord];
        self.try_styles(styles.into_iter(), &Hints::default(), PROOF_STEPS, is_done);
    }

    /// Tries the solver's hints and then results at random, until `is_done`.
    pub fn search(&mut self, hints: &Hints, is_done: impl Fn(&Self) -> bool) {
        let styles = [Style::Hinted].into_iter().chain((1..SEARCH_RUNS).map(|_| Style::Random));
        self.try_styles(styles, hints, SEARCH_STEPS, is_done);
    }

    fn try_styles(
        &mut self,
        styles: impl Iterator<Item = Style>,
        hints: &Hints,
        budget: u64,
        is_done: impl Fn(&Self) -> bool,
    ) {
        let budget = self.spent + budget;
        for (seed, style) in (0..).zip(styles) {
            if is_done(self) || self.spent > budget || self.spent > 2 * PROOF_STEPS {
                return;
            }
            let mut guess = Guess::new(style, seed, &self.vocabulary, hints);
            let oracle =
                &mut |site, declared: &Type, may_fail| guess.reply(site, declared, may_fail);
            let (arguments, findings, steps) =
                replay(self.plan, self.guarantees, &mut self.sites, oracle);
            self.spent += steps;
            let mut seen = Vec::new();
            for breach in &findings.breaches {
                if self.is_new(breach, &seen) {
                    let steps = findings.steps.iter().take(breach.step + 1).cloned().collect();
                    let found = self.shrink(Counterexample {
                        breach: breach.clone(),
                        arguments: arguments.clone(),
                        steps,
                    });
                    self.found.push(found);
                }
                if !seen.contains(&&breach.subject) {
                    seen.push(&breach.subject);
                }
            }
        }
    }

    /// Whether a breach says something that none found so far does.
    fn is_new(&self, breach: &Breach, earlier_in_run: &[&Subject]) -> bool {
        let known: Vec<_> =
            self.found.iter().filter(|found| found.breach.subject == breach.subject).collect();
        // Once a total is over its limit, every later call is over it too.
        let is_repeat = self.is_total(&breach.subject)
            && (!known.is_empty() || earlier_in_run.contains(&&breach.subject));
        !is_repeat && known.len() < MOST_REPORTED && known.iter().all(|it| !it.breach.is_at(breach))
    }

    fn is_total(&self, subject: &Subject) -> bool {
        matches!(subject, Subject::Guarantee(at) if self.guarantees[*at].is_total())
    }

    /// Whether there is nothing more to learn about this possible breach.
    pub fn covers(&self, breach: &Breach) -> bool {
        !self.is_new(breach, &[])
    }

    /// Simplifies each result for as long as the same call stays at fault.
    fn shrink(&mut self, mut best: Counterexample) -> Counterexample {
        let budget = self.spent + SEARCH_STEPS / 5;
        let mut at = 0;
        while self.spent < budget {
            let mut replies: Vec<_> = best.arguments.iter().map(|it| Ok(it.1.clone())).collect();
            replies.extend(best.steps[..best.breach.step].iter().filter_map(|step| {
                match &step.outcome {
                    Outcome::Returned(data) => Some(Ok(data.clone())),
                    Outcome::Raised(message) => Some(Err(message.clone())),
                    Outcome::Refused(_) | Outcome::Stopped => None,
                }
            }));
            let Some(reply) = replies.get(at) else { break };
            let smaller = simpler(reply).into_iter().find_map(|reply| {
                let mut script =
                    replies.iter().enumerate().map(|(it, old)| if it == at { &reply } else { old });
                self.follow(&mut script, &best.breach)
            });
            match smaller {
                Some(smaller) => best = smaller,
                None => at += 1,
            }
        }
        best
    }

    /// Replays these results, and keeps the run if it has the same breach.
    fn follow(
        &mut self,
        script: &mut dyn Iterator<Item = &Reply>,
        wanted: &Breach,
    ) -> Option<Counterexample> {
        // A result that is missing, or meant for another type, becomes a failure.
        let oracle = &mut |_, declared: &Type, _| match (script.next(), declared) {
            (Some(reply @ Ok(Data::Text { .. })), Type::Str)
            | (Some(reply @ Ok(Data::Int(_))), Type::Int)
            | (Some(reply @ Ok(Data::Bool(_))), Type::Bool)
            | (Some(reply @ Ok(Data::None)), Type::None)
            | (Some(reply @ Ok(Data::List(_))), Type::List(_))
            | (Some(reply @ Err(_)), _) => reply.clone(),
            _ => Err("x".into()),
        };
        let (arguments, mut findings, steps) =
            replay(self.plan, self.guarantees, &mut self.sites, oracle);
        self.spent += steps;
        let breach = findings
            .breaches
            .into_iter()
            .find(|breach| breach.subject == wanted.subject && breach.is_at(wanted))?;
        findings.steps.truncate(breach.step + 1);
        (breach.step <= wanted.step).then_some(Counterexample {
            breach,
            arguments,
            steps: findings.steps,
        })
    }
}

/// One run: the target's arguments, what happened, and the steps that it took.
fn replay(
    plan: &Plan,
    guarantees: &[Guarantee],
    sites: &mut Sites,
    oracle: &mut Oracle,
) -> (Vec<(String, Data)>, Findings, u64) {
    let params = plan
        .target
        .iter()
        .flat_map(|target| &target.code.params)
        .filter(|param| param.default.is_none());
    let arguments: Vec<_> = (0..)
        .zip(params)
        .map(|(site, param)| {
            (param.name.to_string(), oracle(site, &param.declared, false).unwrap_or(Data::None))
        })
        .collect();
    let mut stage = Stage(oracle);
    let mut machine = Machine::new(
        &plan.image,
        Mode::Perform { world: &mut stage, is_replay: true },
        plan.natives,
        PROOF_STEPS,
    );
    machine.sites = std::mem::take(sites);
    let _ = plan
        .start(&mut machine, guarantees, |machine, at, _| machine.import(&arguments[at].1, false));
    *sites = std::mem::take(&mut machine.sites);
    let steps = machine.steps() + 100;
    (arguments, machine.findings, steps)
}
