//! String terms.

use std::rc::Rc;

use super::{Bounds, Func, Op, Sort, Taint, Term, Text, Traits};

/// A concatenation of more pieces than this is not taken apart.
const MOST_PIECES: usize = 64;

impl Term {
    pub fn len(&self) -> Self {
        if let Some(length) = self.bounds().single() {
            return Self::int(length);
        }
        if let Some((test, yes, no)) = self.small_choice() {
            return self.once(Op::Len, self, || test.ite(&yes.len(), &no.len()));
        }
        match self.pieces() {
            Some(pieces) => pieces.iter().fold(Self::int(0), |sum, piece| sum.add(&piece.len())),
            None => Self::node(Op::Len, &[self], Traits::int(self.bounds())),
        }
    }

    /// The size of a known string, or what is certain of an unknown one's.
    pub fn least_bytes(&self) -> usize {
        self.as_str().map_or(self.bounds().low.unwrap_or(0) as usize, str::len)
    }

    pub fn concat(&self, other: &Self) -> Self {
        if let (Self::Str(head), Self::Str(tail)) = (self, other) {
            let mut joined = Text::clone(head);
            joined.push(tail);
            return Self::Str(Rc::new(joined));
        }
        match (self.as_str(), other.as_str()) {
            (Some(""), _) => return other.clone(),
            (_, Some("")) => return self.clone(),
            _ => {}
        }
        if let Some([head, last @ Self::Str(_)]) = self.args_of(Op::Concat)
            && other.is_known()
        {
            return head.concat(&last.concat(other));
        }
        self.lift(other, Op::Concat, Self::concat).unwrap_or_else(|| {
            let (a, b) = (self.traits(), other.traits());
            let taint = a.taint.max(b.taint.min(Taint::Partly));
            let traits = Traits { sort: Sort::Str, bounds: a.bounds.plus(b.bounds), taint };
            Self::node(Op::Concat, &[self, other], traits)
        })
    }

    /// The parts of a short concatenation, with neighbouring constants joined.
    fn pieces(&self) -> Option<Vec<Self>> {
        self.args_of(Op::Concat)?;
        let (mut pieces, mut todo) = (Vec::<Self>::new(), vec![self]);
        for _ in 0..2 * MOST_PIECES {
            let Some(next) = todo.pop() else { return Some(pieces) };
            match (next.args_of(Op::Concat), pieces.last_mut()) {
                (Some([head, tail]), _) => todo.extend([tail, head]),
                (_, Some(last)) if last.is_known() && next.is_known() => *last = last.concat(next),
                _ => pieces.push(next.clone()),
            }
        }
        None
    }

    /// Up to `length` characters from `start`, or nothing if `start` is outside the text.
    pub fn substr(&self, start: &Self, length: &Self) -> Self {
        let taint = Self::taint_from(&[self]);
        if let (Self::Str(text), Some(start), Some(length)) =
            (self, start.as_i64(), length.as_i64())
        {
            let count = usize::try_from(length).unwrap_or(0);
            let part = usize::try_from(start).map_or("", |start| text.characters(start, count));
            return Self::text(part, taint == Taint::Wholly);
        }
        let (whole, wanted) = (self.bounds(), length.bounds());
        let high = whole.intersect(wanted).high.map(|high| high.max(0));
        let left = whole.plus(start.bounds().times(-1));
        let low = left.hull(wanted).low.filter(|_| start.bounds().low >= Some(0));
        let bounds = Bounds { low: Some(low.unwrap_or(0).max(0)), high };
        Self::node(Op::Substr, &[self, start, length], Traits { sort: Sort::Str, bounds, taint })
    }

    pub fn contains(&self, needle: &Self) -> Self {
        if let (Some(text), Some(needle)) = (self.as_str(), needle.as_str()) {
            return Self::Bool(text.contains(needle));
        }
        if let Some(settled) = self.settle(needle, Op::Contains, Self::contains) {
            return settled;
        }
        let plain = || Self::node(Op::Contains, &[self, &needle.plain()], Traits::BOOL);
        let (Some(node), Some(wanted)) = (self.as_node(), needle.as_str()) else { return plain() };
        // Each arm adds only what `plain` implies or what implies it, so it means the same. The
        // addition lets a check on a whole string settle a question about its parts.
        self.once(Op::Contains, needle, || match node.op {
            Op::Concat => self.pieces_contain(needle, wanted).unwrap_or_else(plain),
            Op::Substr | Op::Func(_, Func::Part(_)) => node.args[0].contains(needle).and(&plain()),
            Op::Func(name, Func::Recased) if survives(name, wanted) => {
                node.args[0].contains(needle).or(&plain())
            }
            Op::Func(_, Func::Digits)
                if wanted.contains(|c: char| c != '-' && !c.is_ascii_digit()) =>
            {
                Self::FALSE
            }
            _ => plain(),
        })
    }

    /// Looks in each piece alone, if the needle cannot lie across a seam.
    fn pieces_contain(&self, needle: &Self, wanted: &str) -> Option<Self> {
        let pieces = self.pieces()?;
        let anywhere =
            pieces.iter().fold(Self::FALSE, |any, piece| any.or(&piece.contains(needle)));
        let cuts = || wanted.char_indices().skip(1).map(|(at, _)| wanted.split_at(at));
        let may_cross = |pair: &[Self]| {
            cuts().any(|(head, tail)| {
                pair[0].as_str().is_none_or(|left| left.ends_with(head) || head.ends_with(left))
                    && pair[1].as_str().is_none_or(|right| agree(right, tail))
            })
        };
        (anywhere == Self::TRUE || !pieces.windows(2).any(may_cross)).then_some(anywhere)
    }

    pub fn starts_with(&self, prefix: &Self) -> Self {
        if let (Some(text), Some(prefix)) = (self.as_str(), prefix.as_str()) {
            return Self::Bool(text.starts_with(prefix));
        }
        if let Some(settled) = self.settle(prefix, Op::StartsWith, Self::starts_with) {
            return settled;
        }
        if let (Some((head, rest)), Some(wanted)) = (self.known_head(), prefix.as_str()) {
            return match wanted.strip_prefix(&head) {
                Some(more) => rest.starts_with(&Self::literal(more)),
                None => Self::Bool(head.starts_with(wanted)),
            };
        }
        Self::node(Op::StartsWith, &[self, &prefix.plain()], Traits::BOOL)
    }

    pub fn ends_with(&self, suffix: &Self) -> Self {
        if let (Some(text), Some(suffix)) = (self.as_str(), suffix.as_str()) {
            return Self::Bool(text.ends_with(suffix));
        }
        if let Some(settled) = self.settle(suffix, Op::EndsWith, Self::ends_with) {
            return settled;
        }
        if let (Some([rest, Self::Str(last)]), Some(wanted)) =
            (self.args_of(Op::Concat), suffix.as_str())
        {
            return match wanted.strip_suffix(last.as_str()) {
                Some(more) => rest.ends_with(&Self::literal(more)),
                None => Self::Bool(last.as_str().ends_with(wanted)),
            };
        }
        Self::node(Op::EndsWith, &[self, &suffix.plain()], Traits::BOOL)
    }

    /// The easy cases of any test that looks for `part` in this string.
    fn settle(&self, part: &Self, op: Op, test: fn(&Self, &Self) -> Self) -> Option<Self> {
        if self == part || part.as_str() == Some("") {
            Some(Self::TRUE)
        } else if part.bounds().le(self.bounds()) == Some(false) {
            Some(Self::FALSE)
        } else {
            self.lift(part, op, test)
        }
    }

    pub(super) fn str_equals(&self, other: &Self) -> Option<Self> {
        let wanted = other.as_str()?;
        if wanted.is_empty() {
            return Some(self.len().is_positive().not());
        }
        let (head, rest) = self.known_head()?;
        Some(
            wanted
                .strip_prefix(&head)
                .map_or(Self::FALSE, |more| rest.equals(&Self::literal(more))),
        )
    }

    /// A concatenation's constant beginning, and what follows it.
    fn known_head(&self) -> Option<(String, Self)> {
        let pieces = self.pieces()?;
        let head = pieces[0].as_str()?.to_owned();
        Some((head, pieces[1..].iter().fold(Self::literal(""), |rest, piece| rest.concat(piece))))
    }

    /// The same text without its data mark, so that equal tests are one node.
    fn plain(&self) -> Self {
        match self {
            Self::Str(text) if text.data_from().is_some() => Self::literal(text.as_str()),
            _ => self.clone(),
        }
    }
}

/// Whether one string begins with the other.
fn agree(a: &str, b: &str) -> bool {
    a.starts_with(b) || b.starts_with(a)
}

/// Whether a change of case leaves every occurrence of `text` as it is.
fn survives(method: &str, text: &str) -> bool {
    text.bytes().all(|byte| match method {
        "lower" => byte.is_ascii() && !byte.is_ascii_uppercase(),
        "upper" => byte.is_ascii() && !byte.is_ascii_lowercase(),
        _ => false,
    })
}
