//! Equality, order, identity and membership.

use std::cmp::Ordering;

use super::operators::as_float;
use super::{Eval, Machine};
use crate::limits::deeper;
use crate::state::{Handle, Kind, Value};
use crate::syntax::CmpOp;
use crate::term::{Func, Term, Traits};

fn unknown() -> Term {
    Term::fresh(Traits::BOOL)
}

impl Machine<'_> {
    pub(super) fn compare(&mut self, left: &Value, op: CmpOp, right: &Value) -> Eval {
        if let (Value::Layer(total), Value::Int(limit)) = (left, right) {
            return self.bound_total(total, op, limit);
        }
        self.each_of(&[left.clone(), right.clone()], &mut |this, operands| {
            let (a, b) = (&operands[0], &operands[1]);
            Ok(Value::Bool(match op {
                CmpOp::Eq => this.equal(a, b, 0)?,
                CmpOp::NotEq => this.equal(a, b, 0)?.not(),
                CmpOp::Is => this.identical(a, b)?,
                CmpOp::IsNot => this.identical(a, b)?.not(),
                CmpOp::In => this.contains(b, a)?,
                CmpOp::NotIn => this.contains(b, a)?.not(),
                CmpOp::Lt => this.before(a, b, false, 0)?,
                CmpOp::LtE => this.before(a, b, true, 0)?,
                CmpOp::Gt => this.before(b, a, false, 0)?,
                CmpOp::GtE => this.before(b, a, true, 0)?,
            }))
        })
    }

    fn scan_both(&mut self, a: &Term, b: &Term) -> Eval<()> {
        self.scan(a).and_then(|()| self.scan(b))
    }

    fn identical(&mut self, a: &Value, b: &Value) -> Eval<Term> {
        use Value::{Bool, Container, Lost};
        match (a, b) {
            (Lost, _) | (_, Lost) => Ok(unknown()),
            (Bool(a), Bool(b)) => Ok(a.equals(b)),
            (Value::None | Bool(_), _) | (_, Value::None | Bool(_)) => Ok(Term::Bool(a.same(b))),
            (Container(_, Handle::Cell(_)), Container(_, Handle::Cell(_))) => {
                Ok(Term::Bool(a.same(b)))
            }
            _ => self.mismatch("TypeError", "`is`", &[a, b]),
        }
    }

    pub(super) fn equal(&mut self, a: &Value, b: &Value, depth: u32) -> Eval<Term> {
        use Value::{Choice, Container, Lost, Str};
        self.spend(1)?;
        self.check_depth(depth)?;
        if let Some((a, b)) = a.as_integer().zip(b.as_integer()) {
            return Ok(a.equals(&b));
        }
        if let Some((a, b)) = as_float(a).zip(as_float(b)) {
            return Ok(a.zip(b).map_or_else(unknown, |(a, b)| Term::Bool(a == b)));
        }
        let is_plain = |value: &Value| {
            matches!(
                value,
                Value::None
                    | Value::Bool(_)
                    | Value::Int(_)
                    | Value::Float(_)
                    | Str(_)
                    | Container(..)
            )
        };
        match (a, b) {
            (Choice(options), other) | (other, Choice(options)) => {
                options.iter().try_fold(Term::FALSE, |any, (guard, option)| {
                    Ok(any.or(&guard.and(&self.equal(option, other, depth)?)))
                })
            }
            (Lost, _) | (_, Lost) => Ok(unknown()),
            (Str(a), Str(b)) => self.scan_both(a, b).map(|()| a.equals(b)),
            (Container(Kind::Keys | Kind::Values | Kind::Items, _), Container(..))
            | (Container(..), Container(Kind::Keys | Kind::Values | Kind::Items, _)) => {
                self.mismatch("TypeError", "`==`", &[a, b])
            }
            (Container(kind, ours), Container(other, theirs)) if kind == other => {
                deeper(|| self.equal_items(*kind, ours, theirs, depth + 1))
            }
            _ if is_plain(a) && is_plain(b)
                || matches!(a, Value::None)
                || matches!(b, Value::None) =>
            {
                Ok(Term::Bool(a.same(b)))
            }
            _ => self.mismatch("TypeError", "`==`", &[a, b]),
        }
    }

    fn equal_items(&mut self, kind: Kind, a: &Handle, b: &Handle, depth: u32) -> Eval<Term> {
        let (ours, theirs) = (self.state.store.items(a), self.state.store.items(b));
        let mut equal = ours.len().equals(&theirs.len());
        if equal == Term::FALSE || ours.parts().is_empty() || theirs.parts().is_empty() {
            return Ok(equal);
        }
        let Some((first, second)) = ours.exact().zip(theirs.exact()) else {
            return Ok(equal.and(&unknown()));
        };
        for (item, twin) in first.zip(second) {
            equal = equal.and(&match kind {
                Kind::Set => self.member(&theirs, item)?,
                Kind::Dict => {
                    let (found, value) = self.look_up(b, item.half(0))?;
                    if found == Term::FALSE {
                        found
                    } else {
                        found.and(&self.equal(item.half(1), &value, depth)?)
                    }
                }
                _ => self.equal(item, twin, depth)?,
            });
        }
        Ok(equal)
    }

    /// `a < b`, or `a <= b`.
    pub(super) fn before(
        &mut self,
        a: &Value,
        b: &Value,
        or_equal: bool,
        depth: u32,
    ) -> Eval<Term> {
        use Value::{Container, Str};
        self.spend(1)?;
        self.check_depth(depth)?;
        let known = |order: Ordering| Term::Bool(order.is_lt() || or_equal && order.is_eq());
        if let Some((a, b)) = a.as_integer().zip(b.as_integer()) {
            return Ok(if or_equal { a.le(&b) } else { a.lt(&b) });
        }
        if let Some((a, b)) = as_float(a).zip(as_float(b)) {
            return Ok(a.zip(b).and_then(|(a, b)| a.partial_cmp(&b)).map_or_else(unknown, known));
        }
        match (a, b) {
            (Str(a), Str(b)) => self.scan_both(a, b).map(|()| match a.as_str().zip(b.as_str()) {
                Some((a, b)) => known(a.cmp(b)),
                None if or_equal => Term::func("before", Func::Test, &[b, a]).not(),
                None => Term::func("before", Func::Test, &[a, b]),
            }),
            (Container(Kind::Set, ours), Container(Kind::Set, theirs)) => {
                let is_subset = self.call_prelude("_set_issubset", [a.clone(), b.clone()])?;
                let smaller =
                    self.state.store.items(ours).len().lt(&self.state.store.items(theirs).len());
                Ok(self.truth(&is_subset)?.and(&smaller.or(&Term::Bool(or_equal))))
            }
            (Container(kind @ (Kind::List | Kind::Tuple), ours), Container(other, theirs))
                if kind == other =>
            {
                let (ours, theirs) = (self.state.store.items(ours), self.state.store.items(theirs));
                let Some((first, second)) = ours.exact().zip(theirs.exact()) else {
                    self.may_lack_order(&ours)?;
                    self.may_lack_order(&theirs)?;
                    return Ok(unknown());
                };
                let (mut result, mut tied) = (Term::FALSE, Term::TRUE);
                for (a, b) in first.zip(second) {
                    let equal = self.equal(a, b, depth + 1)?;
                    let order = |this: &mut Self| {
                        this.each_of(&[a.clone(), b.clone()], &mut |this, pair| {
                            deeper(|| {
                                this.before(&pair[0], &pair[1], false, depth + 1).map(Value::Bool)
                            })
                        })
                    };
                    let here =
                        self.branch(&tied.and(&equal.not()), order, |_| Ok(Value::bool(false)))?;
                    (result, tied) = (result.or(&self.truth(&here)?), tied.and(&equal));
                }
                Ok(result.or(&tied.and(&known(ours.parts().len().cmp(&theirs.parts().len())))))
            }
            _ => self.mismatch("TypeError", "ordering", &[a, b]),
        }
    }

    fn contains(&mut self, whole: &Value, part: &Value) -> Eval<Term> {
        match (whole, part) {
            (Value::Str(text), Value::Str(needle)) => {
                self.scan_both(text, needle).map(|()| text.contains(needle))
            }
            (Value::Container(kind @ (Kind::Set | Kind::Dict | Kind::Keys), handle), _) => {
                self.has_key(*kind, handle, part)
            }
            (Value::Container(..), _) => {
                let items = self.collect(whole)?;
                self.member(&items, part)
            }
            (Value::Generator(_), _) => {
                let found = self.call_prelude("_yields", [whole.clone(), part.clone()])?;
                self.truth(&found)
            }
            _ => self.mismatch("TypeError", "`in`", &[part, whole]),
        }
    }
}
