//! Intervals over integers and string lengths.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

/// An inclusive interval, where `None` is unbounded. Overflow only ever widens it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: Option<i64>,
    pub high: Option<i64>,
}

impl Bounds {
    pub const ANY: Self = Self { low: None, high: None };
    pub const NATURAL: Self = Self::at_least(0);

    pub const fn at_least(low: i64) -> Self {
        Self { low: Some(low), high: None }
    }

    pub const fn at_most(high: i64) -> Self {
        Self { low: None, high: Some(high) }
    }

    pub const fn exactly(value: i64) -> Self {
        Self { low: Some(value), high: Some(value) }
    }

    pub fn of(value: &BigInt) -> Self {
        match value.to_i64() {
            Some(small) => Self::exactly(small),
            None if value.is_positive() => Self::at_least(i64::MAX),
            None => Self::at_most(i64::MIN),
        }
    }

    /// The smallest interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.zip(other.low).map(|(a, b)| a.min(b)),
            high: self.high.zip(other.high).map(|(a, b)| a.max(b)),
        }
    }

    pub fn intersect(self, other: Self) -> Self {
        Self {
            low: self.low.into_iter().chain(other.low).max(),
            high: self.high.into_iter().chain(other.high).min(),
        }
    }

    pub fn is_empty(self) -> bool {
        self.low.zip(self.high).is_some_and(|(low, high)| low > high)
    }

    pub fn single(self) -> Option<i64> {
        self.low.filter(|_| self.low == self.high)
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            low: self.low.zip(other.low).and_then(|(a, b)| a.checked_add(b)),
            high: self.high.zip(other.high).and_then(|(a, b)| a.checked_add(b)),
        }
    }

    pub fn times(self, factor: i64) -> Self {
        let low = self.low.and_then(|end| end.checked_mul(factor));
        let high = self.high.and_then(|end| end.checked_mul(factor));
        if factor < 0 { Self { low: high, high: low } } else { Self { low, high } }
    }

    /// Whether every value here is at most every value there, or none is.
    pub fn le(self, other: Self) -> Option<bool> {
        if self.high.zip(other.low).is_some_and(|(a, b)| a <= b) {
            Some(true)
        } else if self.low.zip(other.high).is_some_and(|(a, b)| a > b) {
            Some(false)
        } else {
            None
        }
    }
}
