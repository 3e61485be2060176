//! Results as text, for a person or a model to read.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use gitsworn_plan::{Catalog, Data, Ending, Outcome, Problem, Proof, Report, Step, Verdict};

use super::Locator;
use crate::approval::Card;

/// How much is shown of one value, of one replay, and of one plan's problems.
const MOST_CHARACTERS: usize = 300;
const MOST_STEPS: usize = 12;
const MOST_PROBLEMS: usize = 50;

pub fn brief(text: &dyn ToString) -> String {
    let text = text.to_string();
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((cut, _)) => format!("{}... ({} more bytes)", &text[..cut], text.len() - cut),
        None => text,
    }
}

fn bullets<T: AsRef<str>>(lines: impl IntoIterator<Item = T>) -> String {
    lines.into_iter().map(|line| format!("  - {}\n", line.as_ref().replace('\n', " "))).collect()
}

pub fn proof(proof: &Proof) -> String {
    let plan = proof.plan();
    let heading = format!("{}: {}\n", proof.verdict().name(), plan.files()[0].name.escape_debug());
    heading
        + &match proof.verdict() {
            Verdict::Proved if plan.guarantees().is_empty() => {
                bullets(["It states no guarantee, so nothing is promised."])
            }
            Verdict::Proved => {
                bullets(plan.guarantees().iter().map(|guarantee| &guarantee.sentence))
            }
            Verdict::Refuted | Verdict::Unknown => {
                problems(proof.problems(), &Locator::new(plan.files()))
            }
        }
}

pub fn problems(problems: &[Problem], locator: &Locator) -> String {
    let shown: String = problems
        .iter()
        .take(MOST_PROBLEMS)
        .map(|it| format!("\n{}\n", problem(it, locator)))
        .collect();
    match problems.len().saturating_sub(MOST_PROBLEMS) {
        0 => shown,
        more => format!("{shown}\nand {more} more problems; --json lists them all\n"),
    }
}

fn problem(problem: &Problem, locator: &Locator) -> String {
    let mut group = Group::with_title(
        Level::ERROR.primary_title(brief(&problem.message)).id(problem.kind.name()),
    );
    if let Some(span) = problem.span {
        let (file, start) = (locator.file(span), locator.line_start(span));
        let end = span.bytes().end.clamp(span.bytes().start, file.text.len());
        let lines =
            &file.text[start..file.text[end..].find('\n').map_or(file.text.len(), |at| end + at)];
        let mark = AnnotationKind::Primary
            .span(span.bytes().start - start..end - start)
            .label(problem.reason.as_ref().map(|it| brief(it)));
        group = group.element(
            Snippet::source(lines).line_start(locator.line(span)).path(&file.name).annotation(mark),
        );
    }
    let mut notes = Vec::new();
    if !problem.callers.is_empty() {
        let mut lines: Vec<_> =
            problem.callers.iter().map(|span| locator.line(*span).to_string()).collect();
        lines.dedup();
        notes.push(format!("reached from line {} of the plan", brief(&lines.join(", from line "))));
    }
    notes.extend(
        problem.arguments.iter().map(|(name, value)| format!("with {name} = {}", brief(value))),
    );
    if !problem.trace.is_empty() {
        notes.push(format!(
            "a replay with these results gets there:\n{}",
            replay(&problem.trace, locator)
        ));
    }
    group = group.elements(notes.into_iter().map(|note| Level::NOTE.message(note)));
    group = group.elements(problem.help.iter().map(|help| Level::HELP.message(help)));
    Renderer::plain().render(&[group])
}

fn replay(steps: &[Step], locator: &Locator) -> String {
    let line = |step: &Step| {
        let outcome = match &step.outcome {
            Outcome::Returned(value) => format!("returns {}", brief(value)),
            Outcome::Raised(message) | Outcome::Refused(message) => {
                format!("raises {}", brief(&Data::text(message)))
            }
            Outcome::Stopped => "is the call at fault".into(),
        };
        format!("line {}: {} {outcome}", locator.line(step.call.span), brief(&step.call))
    };
    let mut lines: Vec<_> = steps.iter().map(line).collect();
    if let Some(hidden @ 2..) = steps.len().checked_sub(MOST_STEPS) {
        lines.splice(
            MOST_STEPS / 2..MOST_STEPS / 2 + hidden,
            [format!("({hidden} more calls; --json lists them all)")],
        );
    }
    lines.join("\n")
}

pub fn card(name: &str, card: &Card) -> String {
    let section = |title: &str, lines: &[String]| {
        if lines.is_empty() { String::new() } else { format!("{title}\n{}", bullets(lines)) }
    };
    let name = name.escape_debug();
    let promises = match &card.guarantees[..] {
        [] => format!("{name} states no guarantee.\n"),
        guarantees => section(&format!("{name} is proved to keep these guarantees:"), guarantees),
    };
    promises
        + &section("It can:", &card.can)
        + &section("No guarantee bounds how it can:", &card.unbounded)
}

/// Why a run did not finish, and the calls that it made before that.
pub fn unfinished_run(report: &Report, locator: &Locator) -> String {
    let cause = match &report.ending {
        Ending::Returned(_) => return String::new(),
        Ending::Raised { class, message, span } => {
            format!("failed: line {} raised {class}: {message}\n", locator.line(*span))
        }
        Ending::Stopped(stops) => {
            format!("stopped: the plan was not allowed to go on\n{}\n", problems(stops, locator))
        }
    };
    let made = report.steps.iter().filter_map(|step| {
        let outcome = match step.outcome {
            Outcome::Returned(_) => "done",
            Outcome::Raised(_) => "failed",
            Outcome::Refused(_) | Outcome::Stopped => return None,
        };
        Some(format!("line {}: {} {outcome}", locator.line(step.call.span), brief(&step.call)))
    });
    match bullets(made) {
        made if made.is_empty() => cause + "No call was made.\n",
        made => format!("{cause}These calls were made, and nothing was undone:\n{made}"),
    }
}

pub fn catalog(name: &str, catalog: &Catalog) -> String {
    let mut text = format!("{name}\n");
    if let Some(problem) = &catalog.problem {
        return text + &problems(std::slice::from_ref(problem), &Locator::new(&catalog.files));
    }
    for effect in &catalog.effects {
        text += &format!("  effect {}\n      {}\n", effect.signature(), effect.summary());
        text.extend(
            effect.preconditions().map(|condition| format!("      requires: {condition}\n")),
        );
    }
    text.extend(
        catalog
            .contracts
            .iter()
            .map(|it| format!("  contract {}\n      {}\n", it.signature(), it.description)),
    );
    text
}
