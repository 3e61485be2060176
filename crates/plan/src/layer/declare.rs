//! The functions and decorators with which a layer declares its effects and contracts.

use std::rc::Rc;

use super::{
    Clause, Condition, Contract, Decorator, Effect, Limit, Object, Relation, Rule, Selector,
    summary,
};
use crate::eval::{Args, Eval, Given, Machine};
use crate::problem::Span;
use crate::state::{Function, Value};
use crate::syntax::CmpOp;
use crate::term::Term;

/// What a layer can import from the modules that are built in.
pub const DECLARATIONS: &[&str] = &[
    "clauz3.requires",
    "clauz3.trusted",
    "clauz3.spec.ConjunctionSpec",
    "clauz3.spec.ContractSpec",
    "clauz3.spec.contract",
    "clauz3.spec.effect",
    "clauz3.spec.no_guarantees",
    "deal.has",
    "deal.pre",
    "gitsworn.holds",
    "gitsworn.native",
    "gitsworn.proviso",
];

fn spec(relation: &Relation, rule: Rule) -> Value {
    Object::Spec(vec![Clause { relation: relation.clone(), rule, is_proviso: false }]).into()
}

impl Machine<'_> {
    pub fn declare(&mut self, name: &'static str, given: &Given) -> Eval {
        let word = |value: &Value| value.as_known_str().map(str::to_owned);
        let object = match name {
            "clauz3.requires" | "deal.pre" => {
                match self.take(given, ["condition", "message"], 1)? {
                    [Value::Function(test), message] => {
                        Some(Object::Decorator(Decorator::Requires(test.clone(), word(message))))
                    }
                    _ => None,
                }
            }
            "deal.has" => {
                let markers = given.positional.iter().map(word).collect::<Option<_>>();
                markers.map(|markers| Object::Decorator(Decorator::Markers(markers)))
            }
            "clauz3.trusted" | "gitsworn.native" => {
                let [function] = self.take(given, ["function"], 1)?;
                let mut effect = self.effect_of(function)?;
                (effect.is_trusted, effect.is_native) =
                    (true, effect.is_native || name == "gitsworn.native");
                Some(Object::Effect(Rc::new(effect)))
            }
            "clauz3.spec.contract" => match self.take(given, ["function", "description"], 0)? {
                [Value::None, description] => {
                    Some(Object::Decorator(Decorator::Contract(word(description))))
                }
                [function, description] => {
                    return self.decorate(&Decorator::Contract(word(description)), function);
                }
            },
            "clauz3.spec.effect" => {
                let selector = |value: &Value| match value {
                    Value::Layer(object) => match &**object {
                        Object::Effect(effect) if effect.is_trusted => {
                            Some(Selector::Effect(effect.clone()))
                        }
                        _ => None,
                    },
                    _ => word(value).map(Selector::Word),
                };
                let selectors: Option<Vec<_>> = given.positional.iter().map(selector).collect();
                let selectors = selectors
                    .filter(|selectors| !selectors.is_empty() && given.keywords.is_empty());
                selectors
                    .map(|selectors| Object::Relation(Relation { selectors, filters: Vec::new() }))
            }
            "clauz3.spec.no_guarantees" => {
                self.take(given, [], 0).map(|[]| Some(Object::Spec(Vec::new())))?
            }
            "clauz3.spec.ConjunctionSpec" => {
                let [specs] = self.take(given, ["specs"], 1)?;
                let specs = self.collect(specs)?;
                let specs: Vec<_> = specs.parts().iter().map(|part| part.any().0).collect();
                return self.conjoin(&specs);
            }
            "gitsworn.proviso" => {
                let [spec] = self.take(given, ["spec"], 1)?;
                let clauses = self.clauses_of(spec)?.into_iter();
                Some(Object::Spec(
                    clauses.map(|clause| Clause { is_proviso: true, ..clause }).collect(),
                ))
            }
            _ => None,
        };
        match object {
            Some(object) => Ok(object.into()),
            None => self.refuse(format!("`{name}` cannot be called like this")),
        }
    }

    pub fn call_object(&mut self, object: &Object, args: Args) -> Eval {
        match object {
            Object::Effect(effect) if effect.is_trusted => self.call_effect(effect, args),
            Object::Effect(effect) => {
                self.refuse(format!("`{}` is not marked `@clauz3.trusted`", effect.name()))
            }
            Object::Contract(contract) if self.here().file == Span::PLAN_FILE => {
                self.refuse(format!(
                    "`{}` is a contract, so it belongs in `@clauz3.guarantee(...)`",
                    contract.name()
                ))
            }
            Object::Contract(contract) => {
                self.call(&Value::Function(contract.function.clone()), args)
            }
            Object::Decorator(decorator) if let Some(function) = args.positional.get(0) => {
                self.decorate(decorator, function)
            }
            Object::Foreign(name) => self.refuse(format!("`{name}` is not supported")),
            _ => self.refuse(format!("a {} cannot be called", object.type_name())),
        }
    }

    pub fn field(&mut self, object: &Object, name: &str) -> Eval {
        let (owner, found) = match object {
            Object::Module(module) => (&*module.name, module.members.get(name)),
            Object::Call(effect, values) => {
                let at = effect.function.code.params.iter().position(|param| *param.name == *name);
                (effect.name(), at.map(|at| &values[at]))
            }
            Object::Foreign(owner) => return Ok(Object::Foreign(format!("{owner}.{name}")).into()),
            _ => (object.type_name(), None),
        };
        match found {
            Some(value) => Ok(value.clone()),
            None => self.refuse(format!("`{owner}` has no `{name}` that can be used here")),
        }
    }

    fn effect_of(&mut self, value: &Value) -> Eval<Effect> {
        match value {
            Value::Function(function) => Ok(Effect {
                function: function.clone(),
                conditions: Vec::new(),
                is_trusted: false,
                markers: Vec::new(),
                is_native: false,
                layer: self.layer.clone(),
            }),
            Value::Layer(object) if let Object::Effect(effect) = &**object => {
                Ok(Effect::clone(effect))
            }
            _ => self.refuse(format!("a {} cannot be made an effect", value.type_name())),
        }
    }

    fn decorate(&mut self, decorator: &Decorator, value: &Value) -> Eval {
        let effect = match (decorator, value) {
            (Decorator::Contract(description), Value::Function(function)) => {
                let description = description.clone().unwrap_or_else(|| summary(&function.code));
                let contract =
                    Contract { function: function.clone(), description, layer: self.layer.clone() };
                return Ok(Object::Contract(Rc::new(contract)).into());
            }
            (Decorator::Contract(_), _) => {
                return self.refuse("only a plain function can be a contract");
            }
            (Decorator::Markers(markers), _) => {
                let mut effect = self.effect_of(value)?;
                effect.is_trusted |= markers.iter().any(|marker| marker == "trusted");
                effect.markers.extend(markers.iter().cloned());
                effect
            }
            (Decorator::Requires(test, message), _) => {
                let mut effect = self.effect_of(value)?;
                let condition = self.condition(&effect, test, message.as_deref())?;
                effect.conditions.push(condition);
                effect
            }
        };
        Ok(Object::Effect(Rc::new(effect)).into())
    }

    fn condition(
        &mut self,
        effect: &Effect,
        test: &Rc<Function>,
        message: Option<&str>,
    ) -> Eval<Condition> {
        let params = &effect.function.code.params;
        let arguments = test
            .code
            .params
            .iter()
            .map(|wanted| params.iter().position(|param| param.name == wanted.name));
        let Some(arguments) = arguments.collect() else {
            return self.refuse(format!(
                "a precondition may name only the parameters of `{}`",
                effect.name()
            ));
        };
        let numbered =
            format!("precondition {} of `{}`", effect.conditions.len() + 1, effect.name());
        Ok(Condition {
            test: Value::Function(test.clone()),
            arguments,
            message: message.unwrap_or(&numbered).into(),
        })
    }

    pub fn object_method(&mut self, object: &Object, given: &Given) -> Eval {
        let Object::Relation(relation) = object else {
            return self.refuse(format!("a {} has no `{}()`", object.type_name(), given.name));
        };
        let function = match given.name {
            "empty" | "count" => self.take(given, [], 0).map(|[]| Value::None)?,
            "all" | "where" => self.take(given, ["predicate"], 1)?[0].clone(),
            "distinct" => self.take(given, ["key"], 1)?[0].clone(),
            "sum" => self.take(given, ["selector"], 1)?[0].clone(),
            other => return self.refuse(format!("`.{other}()` is not supported for a relation")),
        };
        Ok(match given.name {
            "empty" => spec(relation, Rule::Empty),
            "all" => spec(relation, Rule::All(function)),
            "distinct" => spec(relation, Rule::Distinct(function)),
            "count" => Object::Total(relation.clone(), None).into(),
            "sum" => Object::Total(relation.clone(), Some(function)).into(),
            _ => {
                let filters = relation.filters.iter().cloned().chain([function]).collect();
                Object::Relation(Relation { filters, ..relation.clone() }).into()
            }
        })
    }

    /// `total <= limit`, and the like.
    pub fn bound_total(&mut self, object: &Object, op: CmpOp, limit: &Term) -> Eval {
        let limit = match op {
            CmpOp::LtE => Some(Limit::AtMost(limit.clone())),
            CmpOp::Lt => Some(Limit::AtMost(limit.plus(-1))),
            CmpOp::GtE => Some(Limit::AtLeast(limit.clone())),
            CmpOp::Gt => Some(Limit::AtLeast(limit.plus(1))),
            _ => None,
        };
        match (object, limit) {
            (Object::Total(..), Some(limit)) if limit.allows(&Term::int(0)) != Term::TRUE => self
                .refuse(
                    "no plan can keep this limit, since any plan may end before its first call",
                ),
            (Object::Total(relation, amount), Some(limit)) => {
                Ok(spec(relation, Rule::Total { amount: amount.clone(), limit }))
            }
            _ => self.refuse(format!(
                "`{}` is not supported for a {}",
                op.as_str(),
                object.type_name()
            )),
        }
    }

    pub fn conjoin(&mut self, specs: &[Value]) -> Eval {
        let clauses =
            specs.iter().map(|spec| self.clauses_of(spec)).collect::<Eval<Vec<_>>>()?.concat();
        self.spend(clauses.len()).map(|()| Object::Spec(clauses).into())
    }

    pub(super) fn clauses_of(&mut self, value: &Value) -> Eval<Vec<Clause>> {
        match value {
            Value::Layer(object) if let Object::Spec(clauses) = &**object => Ok(clauses.clone()),
            _ => self
                .refuse(format!("a contract must give a ContractSpec, not {}", value.type_name())),
        }
    }
}
