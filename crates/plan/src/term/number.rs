//! Integer terms. A sum keeps its constant last, so that `n + 1` is one term however it arose.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::{Bounds, Op, Term, Traits};

impl Term {
    /// Splits `base + offset`. A constant has no base.
    fn offset(&self) -> (Option<&Self>, BigInt) {
        match (self, self.args_of(Op::Add)) {
            (Self::Int(value), _) => (None, (**value).clone()),
            (_, Some([base, Self::Int(offset)])) => (Some(base), (**offset).clone()),
            _ => (Some(self), BigInt::ZERO),
        }
    }

    /// The size of the larger constant in `base * factor + offset`.
    pub fn constant_bits(&self) -> u64 {
        let (base, offset) = self.offset();
        let factor = base.and_then(|base| base.args_of(Op::Mul)?[1].as_int());
        offset.bits().max(factor.map_or(0, BigInt::bits))
    }

    pub fn add(&self, other: &Self) -> Self {
        let sum = |a: &Self, b: &Self| {
            Self::node(Op::Add, &[a, b], Traits::int(a.bounds().plus(b.bounds())))
        };
        let ((a, a_offset), (b, b_offset)) = (self.offset(), other.offset());
        let offset = a_offset + b_offset;
        let base = match (a, b) {
            (None, None) => return Self::int(offset),
            (Some(base), None) | (None, Some(base)) => base.clone(),
            (Some(a), Some(b)) if b.neg() == *a => return Self::int(offset),
            (Some(a), Some(b)) => sum(a, b),
        };
        if offset.is_zero() { base } else { sum(&base, &Self::int(offset)) }
    }

    pub fn plus(&self, offset: i64) -> Self {
        self.add(&Self::int(offset))
    }

    pub fn neg(&self) -> Self {
        self.mul(&Self::int(-1))
    }

    pub fn sub(&self, other: &Self) -> Self {
        self.add(&other.neg())
    }

    pub fn mul(&self, other: &Self) -> Self {
        match (self.as_int(), other.as_int()) {
            (Some(a), Some(b)) => Self::int(a * b),
            (Some(_), None) => other.mul(self),
            (None, Some(factor)) if factor.is_zero() => other.clone(),
            (None, Some(factor)) if factor.is_one() => self.clone(),
            (None, Some(_)) => match (self.args_of(Op::Mul), self.args_of(Op::Add)) {
                (Some([base, inner @ Self::Int(_)]), _) => base.mul(&inner.mul(other)),
                (_, Some([base, offset @ Self::Int(_)])) => base.mul(other).add(&offset.mul(other)),
                _ => {
                    let bounds = other.as_i64().map_or(Bounds::ANY, |by| self.bounds().times(by));
                    Self::node(Op::Mul, &[self, other], Traits::int(bounds))
                }
            },
            (None, None) => Self::func("times", super::Func::Int, &[self, other]),
        }
    }

    /// Python's `//`. The divisor is not zero on any path that uses the result.
    pub fn div(&self, divisor: &Self) -> Self {
        match (self.as_int(), divisor.as_int(), divisor.as_i64()) {
            (Some(a), Some(b), _) if !b.is_zero() => Self::int(a.div_floor(b)),
            (_, _, Some(by @ 1..)) => {
                let Bounds { low, high } = self.bounds();
                let divide = |end: i64| end.div_euclid(by);
                let bounds = Bounds { low: low.map(divide), high: high.map(divide) };
                Self::node(Op::Div, &[self, divisor], Traits::int(bounds))
            }
            _ => Self::func("quotient", super::Func::Int, &[self, divisor]),
        }
    }

    pub fn le(&self, other: &Self) -> Self {
        let ((a, a_offset), (b, b_offset)) = (self.offset(), other.offset());
        if a == b {
            return Self::Bool(a_offset <= b_offset);
        }
        if let Some(known) = self.bounds().le(other.bounds()) {
            return Self::Bool(known);
        }
        // Every comparison with a constant becomes `base <= constant`, or its negation.
        let (left, right) = match (a, b) {
            (None, Some(base)) => return base.le(&Self::int(a_offset - b_offset - 1)).not(),
            (Some(base), None) => (base.clone(), Self::int(b_offset - a_offset)),
            _ => (self.clone(), other.clone()),
        };
        left.lift(&right, Op::Le, Self::le)
            .unwrap_or_else(|| Self::node(Op::Le, &[&left, &right], Traits::BOOL))
    }

    pub fn lt(&self, other: &Self) -> Self {
        other.le(self).not()
    }

    pub fn is_negative(&self) -> Self {
        self.le(&Self::int(-1))
    }

    pub fn is_positive(&self) -> Self {
        Self::int(1).le(self)
    }

    pub fn least(&self, other: &Self) -> Self {
        self.extreme(other, &self.le(other), |a, b| Bounds { low: a.hull(b).low, ..a.intersect(b) })
    }

    pub fn greatest(&self, other: &Self) -> Self {
        self.extreme(other, &other.le(self), |a, b| Bounds {
            high: a.hull(b).high,
            ..a.intersect(b)
        })
    }

    /// A minimum or maximum: a choice whose bounds are tighter than the hull of its arms.
    fn extreme(&self, other: &Self, first: &Self, bounds: fn(Bounds, Bounds) -> Bounds) -> Self {
        match first.as_bool() {
            Some(first) => if first { self } else { other }.clone(),
            None => {
                let traits = Traits::int(bounds(self.bounds(), other.bounds()));
                Self::node(Op::Ite, &[first, self, other], traits)
            }
        }
    }

    pub(super) fn int_equals(&self, other: &Self) -> Option<Self> {
        let ((a, a_offset), (b, b_offset)) = (self.offset(), other.offset());
        if a == b {
            return Some(Self::Bool(a_offset == b_offset));
        }
        // Two bounds say the same, in the form that a path's facts understand.
        other.is_known().then(|| self.le(other).and(&other.le(self)))
    }
}
