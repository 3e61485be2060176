//! Expressions.

use std::rc::Rc;

use super::flow::Env;
use super::{Args, Eval, Machine};
use crate::limits::deeper;
use crate::state::{Kind, Part, Seq, Slot, Value};
use crate::syntax::{CmpOp, Element, Expr, ExprKind, UnaryOp};
use crate::term::{Sort, Term, Traits};

impl Machine<'_> {
    pub fn eval(&mut self, expr: &Expr, env: &Env) -> Eval {
        self.spend(1)?;
        self.locate(expr.span);
        match &expr.kind {
            ExprKind::None => Ok(Value::None),
            ExprKind::Float(value) => Ok(Value::Float(Some(*value))),
            ExprKind::Builtin(name) => Ok(Value::Builtin(name)),
            ExprKind::Variable(variable) => self.get(variable, env),
            ExprKind::Constant(term) => Ok(match term.sort() {
                Sort::Bool => Value::Bool(term.clone()),
                Sort::Int => Value::Int(term.clone()),
                Sort::Str => Value::Str(term.clone()),
            }),
            _ => deeper(|| self.compound(expr, env)),
        }
    }

    fn compound(&mut self, expr: &Expr, env: &Env) -> Eval {
        match &expr.kind {
            ExprKind::None
            | ExprKind::Float(_)
            | ExprKind::Builtin(_)
            | ExprKind::Variable(_)
            | ExprKind::Constant(_) => self.eval(expr, env),
            ExprKind::Assign(variable, value) => {
                let value = self.eval(value, env)?;
                self.set(variable, value.clone(), env);
                Ok(value)
            }
            ExprKind::Attribute(owner, name) => {
                let [owner] = self.operands([owner], expr, env)?;
                self.each(&owner, &mut |this, owner| this.attribute(owner, name))
            }
            ExprKind::Item(owner, index) => {
                let [owner, index] = self.operands([owner, index], expr, env)?;
                self.item(&owner, &index)
            }
            ExprKind::Slice(parts) => {
                let values = self.operands(parts.each_ref(), expr, env)?;
                self.each_of(&values, &mut |this, it| this.slice(&it[0], &it[1], &it[2], &it[3]))
            }
            ExprKind::Unary(UnaryOp::Not, operand) => {
                Ok(Value::Bool(self.test(operand, env)?.not()))
            }
            ExprKind::Unary(op, operand) => {
                let [operand] = self.operands([operand], expr, env)?;
                self.each(&operand, &mut |this, operand| this.unary(*op, operand))
            }
            ExprKind::Binary(left, op, right) => {
                let values = self.operands([left, right], expr, env)?;
                self.each_of(&values, &mut |this, it| this.binary(&it[0], *op, &it[1]))
            }
            ExprKind::Compare(first, rest) => {
                let first = self.eval(first, env)?;
                self.chain(&first, rest, env)
            }
            ExprKind::Logic { stops_at, operands } => self.logic(*stops_at, operands, env, false),
            ExprKind::If(parts) => {
                let [test, yes, no] = &**parts;
                let test = self.test(test, env)?;
                self.branch(&test, |this| this.eval(yes, env), |this| this.eval(no, env))
            }
            ExprKind::Call { callee, args, keywords } => {
                // A method call needs no bound method, and so no cell.
                let (callee, method) = match &callee.kind {
                    ExprKind::Attribute(owner, name) => (self.eval(owner, env)?, Some(name)),
                    _ => (self.eval(callee, env)?, None),
                };
                if method.is_some() {
                    self.raise_if(&callee.is_none(), "AttributeError", "None has no methods")?;
                }
                let args = self.arguments(args, keywords, env)?;
                self.locate(expr.span);
                match method {
                    Some(name) => self.call_method(&callee, name, args),
                    None => self.call(&callee, args),
                }
            }
            ExprKind::List(items) | ExprKind::Tuple(items) => {
                let kind =
                    if matches!(expr.kind, ExprKind::List(_)) { Kind::List } else { Kind::Tuple };
                let items = self.elements(items, env)?;
                self.container(kind, items)
            }
            ExprKind::Join(parts) => {
                let mut texts = Vec::with_capacity(parts.len());
                for part in parts {
                    let value = self.eval(part, env)?;
                    texts.push(self.str(&value)?);
                }
                self.concat_all(&texts).map(Value::Str)
            }
            ExprKind::Lambda(code) => self.define(code, env),
            ExprKind::Refused(message) => self.refuse(message),
        }
    }

    /// Evaluates the operands of `whole`, and then points messages at it.
    fn operands<const N: usize>(
        &mut self,
        parts: [&Expr; N],
        whole: &Expr,
        env: &Env,
    ) -> Eval<[Value; N]> {
        let mut values = [const { Value::None }; N];
        for (value, part) in values.iter_mut().zip(parts) {
            *value = self.eval(part, env)?;
        }
        self.locate(whole.span);
        Ok(values)
    }

    /// Applies `then` to each combination that these values can be.
    pub(super) fn each_of(
        &mut self,
        values: &[Value],
        then: &mut dyn FnMut(&mut Self, &[Value]) -> Eval,
    ) -> Eval {
        let Some(at) = values.iter().position(|value| matches!(value, Value::Choice(_))) else {
            return then(self, values);
        };
        self.each(&values[at], &mut |this, option| {
            let mut values = values.to_vec();
            values[at] = option.clone();
            deeper(|| this.each_of(&values, then))
        })
    }

    pub fn arguments(
        &mut self,
        args: &[Element],
        keywords: &[(Rc<str>, Expr)],
        env: &Env,
    ) -> Eval<Args> {
        let mut args = Args { positional: self.elements(args, env)?, keywords: Vec::new() };
        for (name, value) in keywords {
            args.keywords.push((name.clone(), self.eval(value, env)?));
        }
        Ok(args)
    }

    fn elements(&mut self, elements: &[Element], env: &Env) -> Eval<Seq> {
        let mut items = Seq::default();
        for element in elements {
            let value = self.eval(&element.value, env)?;
            if element.starred {
                let spread = self.collect(&value)?;
                self.spend(spread.weight())?;
                items.extend(spread.parts().iter().cloned());
            } else {
                items.extend([Part::item(value)]);
            }
        }
        Ok(items)
    }

    fn attribute(&mut self, owner: &Value, name: &Rc<str>) -> Eval {
        match owner {
            Value::Layer(object) if object.has_fields() => self.field(object, name),
            Value::Str(_) | Value::Container(..) | Value::Builtin(_) | Value::Layer(_) => {
                Ok(Value::Method(self.allocate(Slot::Value(owner.clone())), name.clone()))
            }
            _ => self.mismatch("AttributeError", &format!("`.{name}`"), &[owner]),
        }
    }

    /// Evaluates an expression of which only the truth matters.
    pub(super) fn test(&mut self, expr: &Expr, env: &Env) -> Eval<Term> {
        let value = match &expr.kind {
            ExprKind::Logic { stops_at, operands } => {
                deeper(|| self.logic(*stops_at, operands, env, true))?
            }
            _ => self.eval(expr, env)?,
        };
        self.truth(&value)
    }

    fn logic(&mut self, stops_at: bool, operands: &[Expr], env: &Env, truth_only: bool) -> Eval {
        let (first, others) = operands.split_first().expect("`and` and `or` have operands");
        let value =
            if truth_only { Value::Bool(self.test(first, env)?) } else { self.eval(first, env)? };
        if others.is_empty() {
            return Ok(value);
        }
        let truth = self.truth(&value)?;
        let stops = if stops_at { truth } else { truth.not() };
        self.branch(&stops, |_| Ok(value), |this| this.logic(stops_at, others, env, truth_only))
    }

    fn chain(&mut self, left: &Value, links: &[(CmpOp, Expr)], env: &Env) -> Eval {
        let ((op, right), others) = links.split_first().expect("a comparison has an operator");
        let right = self.eval(right, env)?;
        let result = self.compare(left, *op, &right)?;
        if others.is_empty() {
            return Ok(result);
        }
        let holds = self.truth(&result)?;
        self.branch(&holds, |this| this.chain(&right, others, env), |_| Ok(result))
    }

    pub(super) fn truth(&mut self, value: &Value) -> Eval<Term> {
        Ok(match value {
            Value::None => Term::FALSE,
            Value::Bool(truth) => truth.clone(),
            Value::Int(number) => number.equals(&Term::int(0)).not(),
            Value::Float(Some(number)) => Term::Bool(*number != 0.0),
            Value::Float(None) | Value::Lost => Term::fresh(Traits::BOOL),
            Value::Str(text) => text.len().is_positive(),
            Value::Container(_, handle) => self.state.store.items(handle).len().is_positive(),
            Value::Choice(options) => {
                let mut truth = Term::FALSE;
                for (guard, option) in options.iter() {
                    truth = truth.or(&guard.and(&self.truth(option)?));
                }
                truth
            }
            // `and` on two contracts would silently drop the first.
            Value::Layer(_) | Value::Unbound => {
                return self.mismatch("TypeError", "a truth test", &[value]);
            }
            Value::Function(_)
            | Value::Generator(_)
            | Value::Builtin(_)
            | Value::Method(..)
            | Value::Exception(_) => Term::TRUE,
        })
    }
}
