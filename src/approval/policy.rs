//! The operator's rules for approving or rejecting a plan with nobody there.

use std::collections::BTreeMap;
use std::path::Path;

use gitsworn_plan::{Call, Guarantee, Proved, Z3};
use serde::Deserialize;

use super::{may_push, push_gap};
use crate::{Error, files};

/// A key that is misspelt must not quietly loosen a rule, so none is unknown.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    version: Option<u32>,
    #[serde(default)]
    imports: BTreeMap<String, String>,
    #[serde(default)]
    rules: Vec<Rule>,
    #[serde(rename = "description")]
    _description: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    name: String,
    decision: RuleKind,
    #[serde(default)]
    when_proven: Vec<String>,
    #[serde(default)]
    unless_proven: Vec<String>,
    reason: Option<String>,
    #[serde(rename = "description")]
    _description: Option<String>,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
enum RuleKind {
    AutoApproved,
    AutoRejected,
}

pub enum Decision {
    /// By the rule of this name.
    Approved(String),
    Rejected(String),
    /// Why each rule that approves does not apply.
    Undecided(Vec<String>),
}

impl Policy {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let invalid =
            |why: String| Error(format!("the policy {} is not valid: {why}", path.display()));
        let policy: Self = serde_json::from_str(&files::read(path)?.text)
            .map_err(|error| invalid(error.to_string()))?;
        if policy.version.is_some_and(|version| version != 1) {
            return Err(invalid("its version must be 1".into()));
        }
        for rule in &policy.rules {
            let (key, other) = match rule.decision {
                RuleKind::AutoApproved => ("when_proven", &rule.unless_proven),
                RuleKind::AutoRejected => ("unless_proven", &rule.when_proven),
            };
            if rule.clauses().next().is_none() || !other.is_empty() {
                return Err(invalid(format!(
                    "rule {:?} must list its clauses under {key:?}, and only there",
                    rule.name
                )));
            }
        }
        Ok(policy)
    }

    /// Proves the rules' clauses against the plan. A run is then held to each one that is proved.
    pub fn decide(&self, plan: &mut Proved, z3: &Z3) -> Result<Decision, Error> {
        let imports: Vec<_> =
            self.imports.iter().map(|(name, module)| (&**name, &**module)).collect();
        let mut rules = Vec::new();
        for rule in &self.rules {
            let read = |text: &String| {
                let why = |problem: Box<gitsworn_plan::Problem>| problem.message;
                plan.clause(text, &imports).map_err(why).map_err(|why| {
                    Error(format!(
                        "the policy's rule {:?} has a bad clause, {text:?}: {why}",
                        rule.name
                    ))
                })
            };
            rules.push((rule, rule.clauses().map(read).collect::<Result<Vec<_>, _>>()?));
        }
        // Rejection wins, so those rules go first.
        rules.sort_by_key(|(rule, _)| rule.decision == RuleKind::AutoApproved);
        let mut reasons = Vec::new();
        for (rule, clauses) in rules {
            let unproved = |plan: &mut Proved| {
                Some(format!("{} is not proved", plan.first_unproved(&clauses, z3)?.call))
            };
            if rule.decision == RuleKind::AutoRejected {
                if let Some(why) = unproved(plan) {
                    let reason =
                        rule.reason.as_ref().map_or(String::new(), |reason| format!(" ({reason})"));
                    return Ok(Decision::Rejected(format!(
                        "the policy's rule {:?} rejects the plan: {why}{reason}",
                        rule.name
                    )));
                }
            } else if let Some(why) =
                gap(&clauses, plan.possible_calls()).or_else(|| unproved(plan))
            {
                reasons.push(format!("rule {:?} does not apply: {why}", rule.name));
            } else {
                return Ok(Decision::Approved(rule.name.clone()));
            }
        }
        Ok(Decision::Undecided(reasons))
    }
}

impl Rule {
    fn clauses(&self) -> impl Iterator<Item = &String> {
        self.when_proven.iter().chain(&self.unless_proven)
    }
}

/// Something that the plan can do, of which a rule's clauses say too little.
fn gap(clauses: &[Guarantee], calls: &[Call]) -> Option<String> {
    let is_bounded =
        |call: &&Call| clauses.iter().any(|it| it.layer == call.effect.layer && !it.is_empty());
    match calls.iter().find(|call| !is_bounded(call)) {
        Some(call) => Some(format!(
            "the plan calls {}, and the rule does not bound that layer",
            call.effect.name()
        )),
        None => push_gap(clauses)
            .filter(|_| calls.iter().any(may_push))
            .map(|gap| format!("the plan can push, and the rule allows {gap}")),
    }
}
