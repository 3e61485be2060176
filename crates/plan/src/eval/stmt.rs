//! Statements, variables and assignment.

use std::rc::Rc;

use super::flow::{Env, Jump};
use super::{Args, Ended, Eval, Machine};
use crate::limits::{TEXT_BYTES, deeper};
use crate::state::{Cell, Kind, Slot, Value};
use crate::syntax::{Expr, Operator, Stmt, Target, Variable};
use crate::term::Term;

impl Machine<'_> {
    pub(super) fn exec_block(&mut self, block: &[Stmt], env: &Env) -> Eval<()> {
        deeper(|| block.iter().try_for_each(|stmt| self.exec(stmt, env)))
    }

    pub fn exec(&mut self, stmt: &Stmt, env: &Env) -> Eval<()> {
        self.spend(1)?;
        match stmt {
            Stmt::Expr(expr) => self.eval(expr, env).map(drop),
            Stmt::Assign(targets, expr) => {
                let value = self.eval(expr, env)?;
                targets.iter().try_for_each(|target| self.assign(target, &value, env))
            }
            Stmt::Augment { target, op, value, span } => {
                self.locate(*span);
                self.augment(target, *op, value, env)
            }
            Stmt::Delete(target) => self.delete(target, env),
            Stmt::Define { target, code, decorators } => {
                let decorators: Vec<_> =
                    decorators.iter().map(|it| self.eval(it, env)).collect::<Eval<_>>()?;
                let mut value = self.define(code, env)?;
                self.locate(code.span);
                for decorator in decorators.iter().rev() {
                    value = self.call(decorator, Args::of([value]))?;
                }
                self.set(target, value, env);
                Ok(())
            }
            Stmt::Import(_) => {
                unreachable!("imports are at the top level, where the loader does them")
            }
            Stmt::If(arms, otherwise) => self.exec_if(arms, otherwise, env).map(drop),
            Stmt::While { test, body, otherwise } => self.exec_while(test, body, otherwise, env),
            Stmt::For(each) => self.exec_for(each, env),
            Stmt::Break => self.jump(Jump::Break(env.innermost_loop), Value::None),
            Stmt::Continue => self.jump(Jump::Continue(env.innermost_loop), Value::None),
            Stmt::Return(expr) => {
                let value = self.eval(expr, env)?;
                self.jump(Jump::Return(env.function), value)
            }
            Stmt::Yield(expr) => {
                let item = self.eval(expr, env)?;
                self.exec_yield(&item)
            }
            Stmt::Raise(operands, span) => {
                self.locate(*span);
                self.exec_raise(operands, env)
            }
            Stmt::Try(attempt) => self.exec_try(attempt, env),
        }
    }

    fn exec_if(&mut self, arms: &[(Expr, Vec<Stmt>)], otherwise: &[Stmt], env: &Env) -> Eval {
        let run = |this: &mut Self, block| this.exec_block(block, env).map(|()| Value::None);
        let Some(((test, block), others)) = arms.split_first() else { return run(self, otherwise) };
        let test = self.test(test, env)?;
        self.branch(&test, |this| run(this, block), |this| this.exec_if(others, otherwise, env))
    }

    pub(super) fn cell(variable: &Variable, env: &Env) -> Cell {
        let outer = std::iter::successors(Some(&*env.frame), |frame| frame.parent.as_deref());
        let frame = { outer }.nth(variable.up as usize).expect("frames nest as scopes do");
        frame.first + variable.slot
    }

    pub fn set(&mut self, variable: &Variable, value: Value, env: &Env) {
        self.state.store.set(Self::cell(variable, env), value);
    }

    pub(super) fn get(&mut self, variable: &Variable, env: &Env) -> Eval {
        let unbound = || format!("`{}` is used before it has a value", variable.name);
        let is_local = variable.up == 0 && env.function != 0;
        let class = if is_local { "UnboundLocalError" } else { "NameError" };
        let mut options = match self.state.store.value(Self::cell(variable, env)) {
            Value::Unbound => return self.raise_new(class, &unbound()),
            Value::Choice(options) => self.possible_options(options),
            value => return Ok(value.clone()),
        };
        self.spend(options.len())?;
        if let Some(at) = options.iter().position(|(_, value)| matches!(value, Value::Unbound)) {
            self.raise_if(&options.remove(at).0, class, &unbound())?;
        }
        match &options[..] {
            [] => Err(Ended),
            [(_, only)] => Ok(only.clone()),
            _ => Ok(Value::Choice(options.into())),
        }
    }

    pub(super) fn assign(&mut self, target: &Target, value: &Value, env: &Env) -> Eval<()> {
        match target {
            Target::Variable(variable) => {
                self.set(variable, value.clone(), env);
                Ok(())
            }
            Target::Item(owner, index) => {
                let (owner, index) = (self.eval(owner, env)?, self.eval(index, env)?);
                self.change_item(&owner, &index, Some(value))
            }
            Target::Unpack(targets, starred) => {
                let values = self.unpack(value, targets.len(), *starred)?;
                targets
                    .iter()
                    .zip(&values)
                    .try_for_each(|(target, it)| self.assign(target, it, env))
            }
            Target::Refused(message) => self.refuse(message),
        }
    }

    fn unpack(&mut self, value: &Value, count: usize, starred: Option<usize>) -> Eval<Vec<Value>> {
        let items = self.collect(value)?;
        let (len, needed) = (items.len(), (count - usize::from(starred.is_some())) as i64);
        let too_few = len.lt(&Term::int(needed));
        self.raise_if(&too_few, "ValueError", "not enough values to unpack")?;
        if starred.is_none() {
            self.raise_if(&Term::int(needed).lt(&len), "ValueError", "too many values to unpack")?;
        }
        let pick = |at: usize| match starred {
            Some(star) if at == star => {
                let rest = self.sub_seq(&items, &Term::int(at), &len.plus(-needed))?;
                self.container(Kind::List, rest)
            }
            Some(star) if at > star => self.item_at(&items, &len.plus(at as i64 - count as i64)),
            _ => self.item_at(&items, &Term::int(at)),
        };
        (0..count).map(pick).collect()
    }

    fn delete(&mut self, target: &Target, env: &Env) -> Eval<()> {
        match target {
            Target::Variable(variable) => {
                self.get(variable, env)?;
                self.set(variable, Value::Unbound, env);
                Ok(())
            }
            Target::Item(owner, index) => {
                let (owner, index) = (self.eval(owner, env)?, self.eval(index, env)?);
                self.change_item(&owner, &index, None)
            }
            Target::Unpack(targets, _) => targets.iter().try_for_each(|it| self.delete(it, env)),
            Target::Refused(message) => self.refuse(message),
        }
    }

    fn augment(&mut self, target: &Target, op: Operator, operand: &Expr, env: &Env) -> Eval<()> {
        match target {
            Target::Variable(variable) => {
                let (old, operand) = (self.get(variable, env)?, self.eval(operand, env)?);
                let new = match (old, op, operand) {
                    (
                        Value::Str(Term::Str(mut text)),
                        Operator::Add,
                        Value::Str(Term::Str(tail)),
                    ) => {
                        self.reserve_text(0)?;
                        self.scan(&Term::Str(tail.clone()))?;
                        // Letting go of the variable lets a loop append in place, in linear time.
                        *self.state.store.slot_mut(Self::cell(variable, env)) =
                            Some(Slot::Value(Value::None));
                        let (size, is_shared) = (text.as_str().len(), Rc::strong_count(&text) > 1);
                        if is_shared || size + tail.as_str().len() > TEXT_BYTES {
                            self.reserve_text(size + tail.as_str().len())?;
                        }
                        Rc::make_mut(&mut text).push(&tail);
                        Value::Str(Term::Str(text))
                    }
                    (old, _, operand) => self.in_place(&old, op, &operand)?,
                };
                self.set(variable, new, env);
                Ok(())
            }
            Target::Item(owner, index) => {
                let (owner, index) = (self.eval(owner, env)?, self.eval(index, env)?);
                let (old, operand) = (self.item(&owner, &index)?, self.eval(operand, env)?);
                let new = self.in_place(&old, op, &operand)?;
                self.change_item(&owner, &index, Some(&new))
            }
            Target::Unpack(..) => self.refuse("this assignment is not supported"),
            Target::Refused(message) => self.refuse(message),
        }
    }
}
