//! `gitsworn run`: prove, get approval, and run.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::path::PathBuf;

use clap::Args;
use gitsworn_plan::{Call, Data, Ending, Plan, Proved, Report, Verdict, World, Z3};
use serde_json::{Value, json};

use super::{Exit, Output, Roots, tell};
use crate::approval::{Card, Decision, Policy};
use crate::natives::Bodies;
use crate::report::{self, Locator, inert, text};
use crate::{Error, environment, files};

/// With `--json`, what a plan prints is held until the end, up to this much.
const MOST_HELD_BYTES: usize = 64 << 20;

#[derive(Args)]
pub struct Run {
    /// The plan. `-` is standard input.
    #[arg(default_value = "-")]
    plan: PathBuf,
    /// Rules that approve or reject a plan without asking.
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    #[command(flatten)]
    roots: Roots,
    /// The function to prove and run.
    #[arg(long, default_value = "main", value_name = "FUNCTION")]
    target: String,
}

struct Live<'a> {
    bodies: &'a Bodies,
    /// What the plan has printed, when that is held back.
    held: Option<String>,
    is_cut: bool,
}

impl World for Live<'_> {
    fn perform(&mut self, call: &Call) -> Result<Data, String> {
        // Whoever presses Ctrl-C can then see how far the plan got.
        if io::stderr().is_terminal() {
            tell(&format!("> {}\n", text::brief(call)));
        }
        self.bodies.perform(call)
    }

    fn print(&mut self, text: &str) {
        let mut stdout = io::stdout();
        match &mut self.held {
            Some(held) if self.is_cut || held.len() + text.len() > MOST_HELD_BYTES => {
                self.is_cut = true
            }
            Some(held) => held.push_str(text),
            // A pipe gets the plan's own bytes, such as the NULs of `-z`.
            None if stdout.is_terminal() => drop(stdout.write_all(inert(text).as_bytes())),
            None => drop(stdout.write_all(text.as_bytes())),
        }
    }
}

impl Run {
    pub(super) fn execute(&self, bodies: &Bodies, output: Output) -> Result<Exit, Error> {
        let (finder, z3) = (self.roots.finder()?, environment::z3());
        let policy = self.policy.as_deref().map(Policy::read).transpose()?;
        let proof =
            Plan::load(files::read_plan(&self.plan)?, &self.target, &finder, bodies).prove(&z3);
        let mut plan = match proof.into_proved() {
            Ok(plan) => plan,
            Err(proof) => {
                let fields = json!({"status": "not_proved", "calls": []});
                output.result(
                    || text::proof(&proof) + "\nNothing ran.\n",
                    || with(report::json::proof(&proof), fields),
                );
                return Ok(Exit::No);
            }
        };
        check_runnable(&plan)?;
        let approval = approve(&mut plan, policy.as_ref(), &z3)?;
        let proved =
            |fields| with(report::json::verdict(plan.plan(), Verdict::Proved, &[]), fields);
        let approver = match approval {
            Ok(approver) => approver,
            Err(reason) => {
                let fields = json!({"status": "refused", "reason": reason, "calls": []});
                output.result(|| format!("refused: {reason}\nNothing ran.\n"), || proved(fields));
                return Ok(Exit::No);
            }
        };
        let mut live = Live { bodies, held: output.is_json.then(String::new), is_cut: false };
        let report = plan.run(&mut live);
        let locator = Locator::new(plan.plan().files());
        if let (Ending::Returned(Some(result)), false) = (&report.ending, output.is_json) {
            live.print(&format!("{}\n", result.strip_suffix('\n').unwrap_or(result)));
        }
        let fields =
            json!({"approved_by": approver, "output": live.held, "output_cut": live.is_cut});
        output.result(
            || text::unfinished_run(&report, &locator),
            || with(proved(ending(&report, &locator)), fields),
        );
        let is_done = matches!(report.ending, Ending::Returned(_));
        if is_done && !output.is_json {
            let calls = report.steps.len();
            tell(&format!(
                "done: {calls} call{}, approved by {approver}\n",
                if calls == 1 { "" } else { "s" }
            ));
        }
        Ok(is_done.into())
    }
}

/// Nobody is asked about a plan that would stop for want of a body or an argument.
fn check_runnable(plan: &Proved) -> Result<(), Error> {
    if let Some(call) = plan.possible_calls().iter().find(|call| !Bodies::has_body(&call.effect)) {
        return Err(Error(format!(
            "the plan is proved, but `{}` has a Python body, and only the bundled effects can run",
            call.effect.name()
        )));
    }
    match plan.plan().missing_arguments().first() {
        Some(name) => Err(Error(format!(
            "the plan is proved, but it cannot run until `{name}` has a default"
        ))),
        None => Ok(()),
    }
}

/// Who approved the plan, or why it is refused.
fn approve(
    plan: &mut Proved,
    policy: Option<&Policy>,
    z3: &Z3,
) -> Result<Result<String, String>, Error> {
    let undecided = match policy.map(|policy| policy.decide(plan, z3)).transpose()? {
        Some(Decision::Approved(rule)) => return Ok(Ok(format!("rule {rule:?}"))),
        Some(Decision::Rejected(reason)) => return Ok(Err(reason)),
        Some(Decision::Undecided(reasons)) => Some(reasons),
        None => None,
    };
    let card = Card::new(plan.plan().guarantees(), plan.possible_calls());
    Ok(match (ask(&text::card(&plan.plan().files()[0].name, &card)), undecided) {
        (Some(true), _) => Ok("the person at the terminal".into()),
        (Some(false), _) => Err("the person at the terminal did not approve".into()),
        (None, None) => {
            Err("the plan is proved, but there is no terminal to ask for approval on; \
                 run it on one, or pass --policy"
                .into())
        }
        (None, Some(reasons)) => {
            let reasons: String = reasons.iter().map(|reason| format!("\n  - {reason}")).collect();
            Err(format!(
                "no rule of the policy approves the plan, \
                 and there is no terminal to ask on{reasons}"
            ))
        }
    })
}

/// Asks the person at the terminal, if there is one. Piped input is never an answer.
fn ask(card: &str) -> Option<bool> {
    if !(io::stdin().is_terminal() || io::stderr().is_terminal()) {
        return None;
    }
    let mut terminal = File::options().read(true).write(true).open("/dev/tty").ok()?;
    write!(terminal, "{}Run it? [y/N] ", inert(card)).ok()?;
    let mut answer = String::new();
    BufReader::new(terminal).read_line(&mut answer).ok()?;
    Some(["y", "yes"].contains(&&*answer.trim().to_lowercase()))
}

fn ending(report: &Report, locator: &Locator) -> Value {
    let ending = match &report.ending {
        Ending::Returned(result) => json!({"status": "done", "result": result}),
        Ending::Raised { class, message, span } => {
            let reason = format!("line {} raised {class}: {message}", locator.line(*span));
            json!({"status": "failed", "reason": reason})
        }
        Ending::Stopped(problems) => {
            json!({"status": "stopped", "problems": report::json::problems(problems, locator)})
        }
    };
    with(ending, json!({"calls": report::json::steps(&report.steps, locator)}))
}

fn with(mut object: Value, fields: Value) -> Value {
    if let (Some(object), Value::Object(fields)) = (object.as_object_mut(), fields) {
        object.extend(fields);
    }
    object
}
