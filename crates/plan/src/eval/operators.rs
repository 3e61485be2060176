//! Arithmetic, and the same operators on strings and containers.

use std::rc::Rc;

use num_traits::ToPrimitive;

use super::{Args, Eval, Machine};
use crate::limits::{INT_BITS, INT_DIGITS};
use crate::state::{Kind, Seq, Value};
use crate::syntax::{Operator, UnaryOp};
use crate::term::{Bounds, Func, Term, Text, Traits};

/// A number as a float, where the inner `None` is an unknown one.
pub fn as_float(value: &Value) -> Option<Option<f64>> {
    match value {
        Value::Float(number) => Some(*number),
        _ => Some(value.as_integer()?.as_int().and_then(ToPrimitive::to_f64)),
    }
}

fn set_method(op: Operator) -> Option<&'static str> {
    match op {
        Operator::BitOr => Some("_set_union"),
        Operator::BitAnd => Some("_set_intersection"),
        Operator::Sub => Some("_set_difference"),
        Operator::BitXor => Some("_set_symmetric_difference"),
        _ => None,
    }
}

impl Machine<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &Value) -> Eval {
        match (op, operand, operand.as_integer()) {
            (UnaryOp::UAdd, _, Some(number)) => Ok(Value::Int(number)),
            (UnaryOp::USub, _, Some(number)) => Ok(Value::Int(number.neg())),
            (UnaryOp::Invert, _, Some(number)) => Ok(Value::Int(number.neg().plus(-1))),
            (UnaryOp::UAdd, Value::Float(_), _) => Ok(operand.clone()),
            (UnaryOp::USub, Value::Float(number), _) => Ok(Value::Float(number.map(|it| -it))),
            _ => self.mismatch("TypeError", &format!("`{}`", op.as_str()), &[operand]),
        }
    }

    pub(super) fn binary(&mut self, left: &Value, op: Operator, right: &Value) -> Eval {
        use Kind::{Dict, Keys, List, Set, Tuple};
        use Operator::{Add, BitAnd, BitOr, BitXor, Div, Mod, Mult};
        use Value::{Bool, Container, Int, Str};
        if let (Container(Set | Keys, _), Some(method), Container(Set | Keys, _)) =
            (left, set_method(op), right)
        {
            return self.call_prelude(method, [left.clone(), right.clone()]);
        }
        match (left, op, right) {
            (Bool(a), BitAnd, Bool(b)) => Ok(Bool(a.and(b))),
            (Bool(a), BitOr, Bool(b)) => Ok(Bool(a.or(b))),
            (Bool(a), BitXor, Bool(b)) => Ok(Bool(a.equals(b).not())),
            (Str(a), Add, Str(b)) => self.concat_all(&[a.clone(), b.clone()]).map(Str),
            (Str(template), Mod, _) => self.percent_format(template, right),
            (Str(_) | Container(List | Tuple, _), Mult, Int(count)) => self.repeat(left, count),
            (Int(count), Mult, Str(_) | Container(List | Tuple, _)) => self.repeat(right, count),
            (Container(kind @ (List | Tuple), a), Add, Container(other, b)) if kind == other => {
                let (a, b) = (self.state.store.items(a), self.state.store.items(b));
                self.container(*kind, a.parts().iter().chain(b.parts()).cloned().collect())
            }
            (Container(Dict, _), BitOr, Container(Dict, _)) => {
                let merged = self.call_method(left, "copy", Args::default())?;
                self.in_place(&merged, op, right)
            }
            (Value::Layer(_), BitAnd, _) => self.conjoin(&[left.clone(), right.clone()]),
            _ => match (
                left.as_integer().zip(right.as_integer()),
                as_float(left).zip(as_float(right)),
            ) {
                (Some((a, b)), _) if op != Div => {
                    let result = self.arithmetic(&a, op, &b)?;
                    self.integer(result)
                }
                (_, Some((a, b))) => self.float_arithmetic(a, op, b, right),
                _ => self.mismatch("TypeError", &format!("`{}`", op.as_str()), &[left, right]),
            },
        }
    }

    /// `left op= right`, which changes a container rather than making a new one.
    pub(super) fn in_place(&mut self, left: &Value, op: Operator, right: &Value) -> Eval {
        self.each_of(&[left.clone(), right.clone()], &mut |this, operands| {
            let (left, right) = (&operands[0], &operands[1]);
            let Value::Container(kind @ (Kind::List | Kind::Set | Kind::Dict), handle) = left
            else {
                return this.binary(left, op, right);
            };
            match (kind, op) {
                (Kind::List, Operator::Add) => {
                    this.call_method(left, "extend", Args::of([right.clone()]))?
                }
                (Kind::Set | Kind::Dict, Operator::BitOr) => {
                    this.call_method(left, "update", Args::of([right.clone()]))?
                }
                _ => {
                    let result = this.binary(left, op, right)?;
                    let items = Rc::unwrap_or_clone(this.collect(&result)?);
                    *this.items_mut(handle)? = items;
                    Value::None
                }
            };
            Ok(left.clone())
        })
    }

    /// Checks the size of a computed integer, or of the constants in it.
    pub(super) fn integer(&mut self, number: Term) -> Eval {
        let bits = number.constant_bits();
        if bits > INT_BITS {
            return self.too_large();
        }
        self.spend(bits as usize / 64).map(|()| Value::Int(number))
    }

    pub(super) fn too_large<T>(&mut self) -> Eval<T> {
        self.exceed(format!("an integer must have fewer than {INT_DIGITS} digits"))
    }

    fn arithmetic(&mut self, a: &Term, op: Operator, b: &Term) -> Eval<Term> {
        use Operator::{Add, BitAnd, BitOr, BitXor, FloorDiv, LShift, Mod, Mult, Pow, RShift, Sub};
        if matches!(op, FloorDiv | Mod) {
            let message = "integer division or modulo by zero";
            self.raise_if(&b.equals(&Term::int(0)), "ZeroDivisionError", message)?;
        }
        if matches!(op, Pow | LShift | RShift) {
            self.when(&b.is_negative(), |this| {
                this.refuse("a negative power or shift is not supported")
            })?;
        }
        Ok(match (op, a.as_int(), b.as_int()) {
            (Add, ..) => a.add(b),
            (Sub, ..) => a.sub(b),
            (Mult, ..) => a.mul(b),
            (FloorDiv, ..) => a.div(b),
            (Mod, ..) => a.sub(&a.div(b).mul(b)),
            (LShift, ..) => a.mul(&self.arithmetic(&Term::int(2), Pow, b)?),
            (RShift, ..) => a.div(&self.arithmetic(&Term::int(2), Pow, b)?),
            (Pow, Some(base), Some(power)) => {
                let fits =
                    |power: &u32| base.bits().saturating_sub(1) * u64::from(*power) <= INT_BITS;
                let Some(power) = power.to_u32().filter(fits) else { return self.too_large() };
                Term::int(base.pow(power))
            }
            (BitAnd, Some(a), Some(b)) => Term::int(a & b),
            (BitOr, Some(a), Some(b)) => Term::int(a | b),
            (BitXor, Some(a), Some(b)) => Term::int(a ^ b),
            (Pow | BitAnd | BitOr | BitXor, ..) => Term::func(op.as_str(), Func::Int, &[a, b]),
            _ => return self.refuse(format!("`{}` is not supported for integers", op.as_str())),
        })
    }

    fn float_arithmetic(
        &mut self,
        a: Option<f64>,
        op: Operator,
        b: Option<f64>,
        right: &Value,
    ) -> Eval {
        let apply: fn(f64, f64) -> f64 = match op {
            Operator::Add => |a, b| a + b,
            Operator::Sub => |a, b| a - b,
            Operator::Mult => |a, b| a * b,
            Operator::Div => {
                let is_zero = self.truth(right)?.not();
                self.raise_if(&is_zero, "ZeroDivisionError", "division by zero")?;
                |a, b| a / b
            }
            _ => return self.refuse(format!("`{}` is not supported for floats", op.as_str())),
        };
        self.float(a.zip(b).map(|(a, b)| apply(a, b)))
    }

    pub(super) fn float(&mut self, number: Option<f64>) -> Eval {
        if number.is_some_and(|number| !number.is_finite()) {
            return self.refuse("a float that is not finite is not supported");
        }
        Ok(Value::Float(number))
    }

    fn repeat(&mut self, value: &Value, count: &Term) -> Eval {
        let times = count
            .as_int()
            .map(|_| count.bounds().intersect(Bounds::NATURAL).low.unwrap_or(0) as usize);
        match (value, times) {
            (Value::Str(text @ Term::Str(known)), Some(times)) => {
                self.reserve_text(known.as_str().len().saturating_mul(times))?;
                Ok(super::strings::derived(known.as_str().repeat(times), &[text]))
            }
            (Value::Str(text), _) => {
                Ok(Value::Str(Term::func("repeat", Func::Str, &[text, count])))
            }
            (Value::Container(kind, handle), _) => {
                let items = self.state.store.items(handle);
                let repeated = match times {
                    Some(times) => {
                        let total = items.parts().len().saturating_mul(times);
                        self.reserve_items(total)?;
                        items.parts().iter().cycle().take(total).cloned().collect()
                    }
                    None if items.parts().is_empty() => Seq::default(),
                    None => {
                        let len = Term::fresh(Traits::int(Bounds::NATURAL));
                        self.shuffled(&items, items.len().is_positive().ite(&len, &Term::int(0)))?
                    }
                };
                self.container(*kind, repeated)
            }
            _ => self.mismatch("TypeError", "`*`", &[value]),
        }
    }

    pub(super) fn concat_all(&mut self, texts: &[Term]) -> Eval<Term> {
        let mut whole = Term::Str(Rc::new(Text::new(String::new(), None)));
        self.reserve_text(texts.iter().map(Term::least_bytes).fold(0, usize::saturating_add))?;
        for text in texts {
            match (&mut whole, text) {
                (Term::Str(head), Term::Str(tail)) => Rc::make_mut(head).push(tail),
                _ => whole = whole.concat(text),
            }
        }
        Ok(whole)
    }
}
