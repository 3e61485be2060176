//! Boolean terms, choices and equality.

use super::{Op, Sort, Term, Traits};

impl Term {
    pub fn not(&self) -> Self {
        match (self.as_bool(), self.args_of(Op::Not)) {
            (Some(value), _) => Self::Bool(!value),
            (_, Some(args)) => args[0].clone(),
            _ => Self::node(Op::Not, &[self], Traits::BOOL),
        }
    }

    pub fn negates(&self, other: &Self) -> bool {
        let is_not = |a: &Self, b: &Self| a.args_of(Op::Not).is_some_and(|args| args[0] == *b);
        is_not(self, other) || is_not(other, self)
    }

    pub fn and(&self, other: &Self) -> Self {
        match (self.as_bool(), other.as_bool()) {
            (Some(false), _) | (_, Some(false)) => return Self::FALSE,
            (Some(true), _) => return other.clone(),
            (_, Some(true)) => return self.clone(),
            _ => {}
        }
        if self == other {
            return self.clone();
        }
        if self.negates(other) {
            return Self::FALSE;
        }
        self.and_within(other)
            .or_else(|| other.and_within(self))
            .unwrap_or_else(|| Self::node(Op::And, &[self, other], Traits::BOOL))
    }

    /// Simplifies `self and other` where `other` mentions `self` just below its top.
    fn and_within(&self, other: &Self) -> Option<Self> {
        if let Some(parts) = other.args_of(Op::And) {
            if parts.contains(self) {
                return Some(other.clone());
            }
            return parts.iter().any(|part| part.negates(self)).then_some(Self::FALSE);
        }
        let denied = other.args_of(Op::Not)?[0].args_of(Op::And)?;
        if denied.iter().any(|part| part.negates(self)) {
            return Some(self.clone());
        }
        let at = denied.iter().position(|part| part == self)?;
        Some(crate::limits::deeper(|| self.and(&denied[1 - at].not())))
    }

    pub fn or(&self, other: &Self) -> Self {
        self.not().and(&other.not()).not()
    }

    pub fn implies(&self, other: &Self) -> Self {
        self.not().or(other)
    }

    /// Extends a path by one condition.
    pub fn then(&self, condition: &Self) -> Self {
        Self::node(Op::Then, &[self, condition], Traits::BOOL)
    }

    /// `yes if self else no`. Both have one sort.
    pub fn ite(&self, yes: &Self, no: &Self) -> Self {
        if let Some(test) = self.as_bool() {
            return if test { yes } else { no }.clone();
        }
        if let Some(args) = self.args_of(Op::Not) {
            return args[0].ite(no, yes);
        }
        let (yes, no) = (yes.given(self, true), no.given(self, false));
        if yes == no {
            return yes;
        }
        match (yes.as_bool(), no.as_bool()) {
            (Some(true), _) => self.or(&no),
            (Some(false), _) => self.not().and(&no),
            (_, Some(true)) => self.implies(&yes),
            (_, Some(false)) => self.and(&yes),
            _ => {
                let (a, b) = (yes.traits(), no.traits());
                let traits = Traits {
                    sort: a.sort,
                    bounds: a.bounds.hull(b.bounds),
                    taint: a.taint.min(b.taint),
                };
                Self::node(Op::Ite, &[self, &yes, &no], traits)
            }
        }
    }

    /// This term in the arm where `test` came out as `outcome`.
    fn given(&self, test: &Self, outcome: bool) -> Self {
        match self.args_of(Op::Ite) {
            Some([inner, yes, no]) if inner == test => if outcome { yes } else { no }.clone(),
            _ if self == test => Self::Bool(outcome),
            _ if self.negates(test) => Self::Bool(!outcome),
            _ => self.clone(),
        }
    }

    /// Equality of two terms of one sort. Whether text is data makes no difference to it.
    pub fn equals(&self, other: &Self) -> Self {
        if let (Some(a), Some(b)) = (self.as_str(), other.as_str()) {
            return Self::Bool(a == b);
        }
        if self == other || self.is_known() && other.is_known() {
            return Self::Bool(self == other);
        }
        if self.is_known() {
            return other.equals(self);
        }
        if self.bounds().intersect(other.bounds()).is_empty() {
            return Self::FALSE;
        }
        if let Some(lifted) = self.lift(other, Op::Eq, Self::equals) {
            return lifted;
        }
        let simpler = match self.sort() {
            Sort::Bool => Some(self.ite(other, &other.not())),
            Sort::Int => self.int_equals(other),
            Sort::Str => self.str_equals(other),
        };
        simpler.unwrap_or_else(|| Self::node(Op::Eq, &[self, other], Traits::BOOL))
    }
}
