//! Results as JSON. `docs/commands.md` describes the fields.

use gitsworn_plan::{Catalog, Data, Outcome, Plan, Problem, Proof, Step, Verdict};
use serde_json::{Value, json};

use super::{Locator, outcome_name};

pub fn proof(proof: &Proof) -> Value {
    verdict(proof.plan(), proof.verdict(), proof.problems())
}

pub fn verdict(plan: &Plan, verdict: Verdict, found: &[Problem]) -> Value {
    let locator = Locator::new(plan.files());
    let guarantees = plan.guarantees().iter().map(|it| {
        let line = locator.line(it.span);
        json!({"layer": &*it.layer, "contract": it.call, "sentence": it.sentence, "line": line})
    });
    json!({
        "plan": plan.files()[0].name,
        "verdict": verdict.name(),
        "guarantees": Value::from_iter(guarantees),
        "problems": problems(found, &locator),
    })
}

pub fn problems(problems: &[Problem], locator: &Locator) -> Value {
    let problem = |it: &Problem| {
        let arguments = it.arguments.iter().map(|(name, value)| (name.clone(), data(value)));
        json!({
            "kind": it.kind.name(),
            "message": it.message,
            "file": it.span.map(|span| &locator.file(span).name),
            "line": it.span.map(|span| locator.line(span)),
            "column": it.span.map(|span| locator.column(span)),
            "called_from": Value::from_iter(it.callers.iter().map(|span| locator.line(*span))),
            "guarantee": it.guarantee,
            "reason": it.reason,
            "help": it.help,
            "counterexample": (!it.trace.is_empty()).then(|| {
                let calls = steps(&it.trace, locator);
                json!({"arguments": Value::from_iter(arguments), "calls": calls})
            }),
        })
    };
    problems.iter().map(problem).collect()
}

pub fn steps(steps: &[Step], locator: &Locator) -> Value {
    let step = |it: &Step| {
        let mut step = json!({
            "line": locator.line(it.call.span),
            "effect": it.call.effect.name(),
            "args": Value::from_iter(it.call.args.iter().map(data)),
            "outcome": outcome_name(&it.outcome),
        });
        match &it.outcome {
            Outcome::Returned(Data::Unknown) | Outcome::Stopped => {}
            Outcome::Returned(value) => step["result"] = data(value),
            Outcome::Raised(message) | Outcome::Refused(message) => step["error"] = json!(message),
        }
        step
    };
    steps.iter().map(step).collect()
}

fn data(value: &Data) -> Value {
    match value {
        Data::Bool(truth) => json!(truth),
        Data::Int(number) => json!(number),
        Data::Text { text, .. } => json!(text),
        Data::List(items) => items.iter().map(data).collect(),
        Data::None | Data::Prefix { .. } | Data::Repeated(_) | Data::Unknown => Value::Null,
    }
}

pub fn catalog(name: &str, catalog: &Catalog) -> Value {
    let effects = catalog.effects.iter().map(|it| {
        json!({
            "name": it.name(),
            "signature": it.signature(),
            "description": it.summary(),
            "requires": Value::from_iter(it.preconditions()),
            "markers": it.markers,
        })
    });
    let contracts = catalog.contracts.iter().map(
        |it| json!({"name": it.name(), "signature": it.signature(), "description": it.description}),
    );
    let found = catalog.problem.as_deref().map_or(&[][..], std::slice::from_ref);
    json!({
        "layer": name,
        "effects": Value::from_iter(effects),
        "contracts": Value::from_iter(contracts),
        "problems": problems(found, &Locator::new(&catalog.files)),
    })
}
