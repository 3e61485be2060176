//! Checks each call against its preconditions and the guarantees, in a proof and in a run alike.
//!
//! A plan can end at any call, so a guarantee must hold of every beginning of the list of calls.
//! Totals and the keys seen so far are kept in ordinary cells, which fork and join with the rest.

use std::rc::Rc;

use super::{Args, Eval, Machine, Subject};
use crate::layer::{Clause, Effect, Guarantee, Object, Rule};
use crate::state::{Cell, Handle, Part, Slot, Value};
use crate::term::{Term, Traits};

#[derive(Default)]
pub struct Watch {
    clauses: Rc<[Watched]>,
    /// Whether a layer's predicate is being evaluated.
    pub is_consulting: bool,
    /// Why the host's last test failed.
    pub reason: Option<String>,
}

struct Watched {
    guarantee: usize,
    clause: Clause,
    memory: Cell,
}

impl Machine<'_> {
    pub fn watch(&mut self, guarantees: &[Guarantee]) {
        let mut clauses = Vec::new();
        for (guarantee, its) in guarantees.iter().enumerate() {
            for clause in &its.clauses {
                let memory = self.allocate(match clause.rule {
                    Rule::Distinct(_) => Slot::Items(Rc::default()),
                    _ => Slot::Value(Value::Int(Term::int(0))),
                });
                clauses.push(Watched { guarantee, clause: clause.clone(), memory });
            }
        }
        self.watch.clauses = clauses.into();
    }

    pub(super) fn check_call(&mut self, effect: &Rc<Effect>, values: &[Value]) -> Eval<()> {
        for condition in &effect.conditions {
            let args = Args::of(condition.arguments.iter().map(|&at| values[at].clone()));
            let goal = self.consult_truth(&condition.test, args)?;
            let reason = self.watch.reason.take();
            self.oblige(Subject::Precondition(condition.message.clone()), &goal, reason);
        }
        let call = Value::Layer(Rc::new(Object::Call(effect.clone(), values.to_vec())));
        for watched in
            self.watch.clauses.clone().iter().filter(|it| it.clause.relation.covers(effect))
        {
            self.check_clause(watched, &watched.clause.relation.filters, &call, effect)?;
        }
        Ok(())
    }

    fn check_clause(
        &mut self,
        watched: &Watched,
        filters: &[Value],
        call: &Value,
        effect: &Effect,
    ) -> Eval<()> {
        let args = || Args::of([call.clone()]);
        if let Some((filter, others)) = filters.split_first() {
            let passes = self.consult_truth(filter, args())?;
            return self.when(&passes, |this| this.check_clause(watched, others, call, effect));
        }
        let goal = match &watched.clause.rule {
            Rule::Empty => Term::FALSE,
            Rule::All(test) => self.consult_truth(test, args())?,
            Rule::Distinct(key) => {
                let (key, seen) =
                    (self.consult(key, args(), Self::snapshot)?, Handle::Cell(watched.memory));
                let is_repeat = self.member(&self.state.store.items(&seen), &key)?;
                self.items_mut(&seen)?.extend([Part::item(key)]);
                is_repeat.not()
            }
            Rule::Total { amount, limit } => {
                let amount = match amount {
                    Some(amount) => self.consult(amount, args(), |_, amount| Ok(amount.clone()))?,
                    None => Value::Int(Term::int(1)),
                };
                let before = self.state.store.value(watched.memory).as_integer();
                let Some((before, amount)) = before.zip(amount.as_integer()) else {
                    return self.refuse(format!("`sum` adds integers, not {}", amount.type_name()));
                };
                let after = before.add(&amount);
                // A native call that refuses its data adds nothing, which may be the worse case.
                let may_differ =
                    effect.is_native && self.is_proving() && !limit.only_nears(&amount);
                let kept = if may_differ {
                    Term::fresh(Traits::BOOL).ite(&after, &before)
                } else {
                    after.clone()
                };
                self.state.store.set(watched.memory, Value::Int(kept));
                self.watch.reason =
                    after.as_int().map(|total| format!("it brings the total to {total}"));
                limit.allows(&after)
            }
        };
        let reason = self.watch.reason.take();
        self.oblige(Subject::Guarantee(watched.guarantee), &goal, reason);
        Ok(())
    }

    /// A key as it is now, which no later change to a list can alter.
    fn snapshot(&mut self, key: &Value) -> Eval {
        self.check_key(key).map(|()| key.clone())
    }

    fn consult_truth(&mut self, test: &Value, args: Args) -> Eval<Term> {
        let answer =
            self.consult(test, args, |this, answer| this.truth(answer).map(Value::Bool))?;
        self.truth(&answer)
    }

    /// Calls a layer's function on a call. Whatever it changes is undone.
    fn consult(
        &mut self,
        function: &Value,
        args: Args,
        keep: fn(&mut Self, &Value) -> Eval,
    ) -> Eval {
        let store = self.state.store.clone();
        (self.watch.is_consulting, self.watch.reason) = (true, None);
        let answer = self.call(function, args).and_then(|answer| keep(self, &answer));
        self.watch.is_consulting = false;
        self.state.store = store;
        answer
    }
}
