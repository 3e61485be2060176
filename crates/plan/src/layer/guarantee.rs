//! A guarantee: a contract applied to literal arguments.

use std::rc::Rc;

use super::{Clause, Effect, Object, Rule, Selector};
use crate::eval::{Env, Eval, Machine};
use crate::problem::Span;
use crate::state::Value;
use crate::syntax::{Expr, ExprKind};

#[derive(Clone, Debug)]
pub struct Guarantee {
    /// The package that declares the contract.
    pub layer: Rc<str>,
    pub contract: String,
    /// The contract with its arguments, such as `only_in("/repo")`.
    pub call: String,
    pub sentence: String,
    pub span: Span,
    pub(crate) clauses: Vec<Clause>,
}

impl Guarantee {
    /// Whether it restricts the calls of this effect.
    pub fn bounds(&self, effect: &Effect) -> bool {
        self.clauses.iter().any(|clause| !clause.is_proviso && clause.relation.covers(effect))
    }

    /// Whether it promises nothing, as `no_guarantees()` does.
    pub fn is_empty(&self) -> bool {
        self.clauses.is_empty()
    }

    pub(crate) fn is_total(&self) -> bool {
        self.clauses.iter().any(|clause| matches!(clause.rule, Rule::Total { .. }))
    }

    /// Evaluates `contract(literal, ...)`. `effects` are all that have been loaded.
    pub(crate) fn of(
        machine: &mut Machine,
        expr: &Expr,
        env: &Env,
        effects: &[Rc<Effect>],
    ) -> Eval<Self> {
        let form = "a guarantee is one contract with literal arguments, \
                    such as `git_rules.only_in(\"/repo\")`";
        machine.locate(expr.span);
        let ExprKind::Call { callee, args, keywords } = &expr.kind else {
            return machine.refuse(form);
        };
        let mut written = args.iter().map(|arg| &arg.value).chain(keywords.iter().map(|it| &it.1));
        if let Some(computed) = written.find(|arg| !arg.is_literal()) {
            machine.locate(computed.span);
            return machine
                .refuse("a guarantee's arguments must be literals; write the value out here");
        }
        let contract = match &callee.is_name().then(|| machine.eval(callee, env)).transpose()? {
            Some(Value::Layer(object)) if let Object::Contract(contract) = &**object => {
                contract.clone()
            }
            _ => return machine.refuse(form),
        };
        let args = machine.arguments(args, keywords, env)?;
        machine.locate(expr.span);
        let (code, values) = (&contract.function.code, machine.bind(&contract.function, args)?);
        machine.check_arguments(code, &values)?;
        let mut shown = Vec::new();
        for (value, data) in values.iter().zip(machine.describe(&values)) {
            // A description leaves out what the host has no use for, such as a huge integer.
            shown.push(match data.is_known() {
                true => data.to_string(),
                false => machine.repr(value)?.as_str().unwrap_or_default().to_owned(),
            });
        }
        let spec = machine.call_function(&contract.function, values)?;
        let clauses = machine.clauses_of(&spec)?;
        // A misspelt marker would make a promise about nothing.
        for selector in clauses.iter().flat_map(|clause| &clause.relation.selectors) {
            if let Selector::Word(word) = selector
                && !effects.iter().any(|effect| selector.picks(effect))
            {
                return machine.refuse(format!("no effect has the name or marker {word:?}"));
            }
        }
        let names: Vec<_> = code.params.iter().map(|param| &*param.name).collect();
        let call = format!("{}({})", code.name, shown.join(", "));
        // Whoever approves must see every argument, even if the description leaves one out.
        let shows_all =
            names.iter().all(|name| contract.description.contains(&format!("{{{name}}}")));
        let sentence = match fill(&contract.description, &names, &shown) {
            filled if filled.is_empty() => call.clone(),
            filled if shows_all => filled,
            filled => format!("{filled} ({call})"),
        };
        Ok(Self {
            layer: contract.layer.clone(),
            contract: code.name.to_string(),
            call,
            sentence,
            span: expr.span,
            clauses,
        })
    }
}

/// Puts each value in place of its `{name}`, in one pass, so that a value stays text.
fn fill(description: &str, names: &[&str], values: &[String]) -> String {
    let filled = description.split_inclusive('}').map(|piece| {
        let field = piece.strip_suffix('}').and_then(|piece| piece.rsplit_once('{'));
        let known =
            field.and_then(|(text, name)| Some((text, names.iter().position(|it| *it == name)?)));
        known.map_or(piece.to_owned(), |(text, at)| format!("{text}{}", values[at]))
    });
    filled.collect()
}
