//! The contents of a container: single items, items that are there on some paths only, and runs
//! of unknown length.

use std::cell::OnceCell;
use std::rc::Rc;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::{Handle, Kind, Run, Value};
use crate::term::Term;

/// A join merges more runs than this into one, or each join could double their number.
const MOST_RUNS: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Seq {
    parts: Vec<Part>,
    /// How many parts are not plain items.
    irregular: usize,
    depth: u32,
    /// The weight of the values, less one for each.
    nested: usize,
    /// The length, once it has been worked out, if it is not exact.
    len: OnceCell<Term>,
    /// For a set or dict whose keys are all known: where each one is.
    index: OnceCell<Option<FxHashMap<Key, usize>>>,
}

#[derive(Clone, Debug)]
pub enum Part {
    Item { when: Term, value: Value },
    Run(Rc<Run>),
}

/// A known value that can be a key.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    None,
    Int(BigInt),
    Str(String),
    Tuple(Vec<Key>),
}

impl Key {
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::None => Some(Self::None),
            Value::Str(text) => Some(Self::Str(text.as_str()?.to_owned())),
            Value::Container(Kind::Tuple, Handle::Fixed(items)) => {
                items.exact()?.map(Self::of).collect::<Option<_>>().map(Self::Tuple)
            }
            _ => Some(Self::Int(value.as_integer()?.as_int()?.clone())),
        }
    }
}

impl Part {
    pub fn item(value: Value) -> Self {
        Self::Item { when: Term::TRUE, value }
    }

    pub fn len(&self) -> Term {
        match self {
            Self::Item { when, .. } => when.ite(&Term::int(1), &Term::int(0)),
            Self::Run(run) => run.len.clone(),
        }
    }

    pub fn same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Item { when, value }, Self::Item { when: theirs, value: other }) => {
                when == theirs && value.same(other)
            }
            (Self::Run(a), Self::Run(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// Some item of this part, and the condition under which it is one.
    pub fn any(&self) -> (Value, Term) {
        match self {
            Self::Item { when, value } => (value.clone(), when.clone()),
            Self::Run(run) => run.any(),
        }
    }

    /// This part where `test` holds, and nothing elsewhere.
    pub fn only_if(&self, test: &Term) -> Self {
        match self {
            Self::Item { when, value } => Self::Item { when: test.and(when), value: value.clone() },
            Self::Run(run) => Self::Run(Rc::new(Run {
                len: test.ite(&run.len, &Term::int(0)),
                ..Run::clone(run)
            })),
        }
    }

    fn weight(&self) -> usize {
        match self {
            Self::Item { value, .. } => value.weight(),
            Self::Run(run) => run.weight(),
        }
    }

    fn plain(&self) -> Option<&Value> {
        if let Self::Item { when: Term::Bool(true), value } = self { Some(value) } else { None }
    }
}

impl FromIterator<Part> for Seq {
    fn from_iter<I: IntoIterator<Item = Part>>(parts: I) -> Self {
        let mut seq = Self::default();
        seq.extend(parts);
        seq
    }
}

impl FromIterator<Value> for Seq {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        values.into_iter().map(Part::item).collect()
    }
}

impl From<Run> for Seq {
    fn from(run: Run) -> Self {
        [Part::Run(Rc::new(run))].into_iter().collect()
    }
}

impl Seq {
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// How many values a walk meets, through fixed containers and counting each every time.
    pub fn weight(&self) -> usize {
        self.parts.len().saturating_add(self.nested)
    }

    /// The items, if it is certain how many there are.
    pub fn exact(&self) -> Option<impl DoubleEndedIterator<Item = &Value> + Clone> {
        self.is_exact().then(|| self.parts.iter().filter_map(Part::plain))
    }

    pub fn is_exact(&self) -> bool {
        self.irregular == 0
    }

    /// An item of an exact sequence.
    pub fn get(&self, at: usize) -> Option<&Value> {
        self.parts.get(at).filter(|_| self.is_exact())?.plain()
    }

    pub fn len(&self) -> Term {
        if self.is_exact() {
            return Term::int(self.parts.len());
        }
        let sum = || self.parts.iter().fold(Term::int(0), |sum, part| sum.add(&part.len()));
        self.len.get_or_init(sum).clone()
    }

    pub fn extend(&mut self, parts: impl IntoIterator<Item = Part>) {
        self.index.take();
        self.len.take();
        for part in parts {
            self.add(part);
        }
    }

    fn add(&mut self, part: Part) {
        self.depth = self.depth.max(match &part {
            Part::Item { when: Term::Bool(false), .. } => return,
            Part::Run(run) if run.len.as_i64() == Some(0) => return,
            Part::Item { value, .. } => value.depth(),
            Part::Run(run) => run.depth(),
        });
        self.nested = self.nested.saturating_add(part.weight() - 1);
        self.irregular += usize::from(part.plain().is_none());
        self.parts.push(part);
    }

    /// Replaces a stretch of an exact sequence.
    pub fn splice(&mut self, range: std::ops::Range<usize>, value: Option<Value>) {
        self.index.take();
        self.depth = self.depth.max(value.as_ref().map_or(0, Value::depth));
        self.nested = self.nested.saturating_add(value.as_ref().map_or(0, |it| it.weight() - 1));
        for removed in self.parts.splice(range, value.map(Part::item)) {
            self.nested = self.nested.saturating_sub(removed.weight() - 1);
        }
    }

    /// Where a set or dict has `key`, if all its keys are known.
    pub fn position(&self, kind: Kind, key: &Key) -> Option<Option<usize>> {
        let index = self.index.get_or_init(|| {
            let keys =
                self.exact()?.map(|entry| if kind == Kind::Set { entry } else { entry.half(0) });
            keys.enumerate().map(|(at, key)| Some((Key::of(key)?, at))).collect()
        });
        Some(index.as_ref()?.get(key).copied())
    }

    /// Stores an entry at the place that `position` gave, and keeps the index.
    pub fn put(&mut self, key: Key, at: Option<usize>, entry: Value) {
        let mut index = self.index.take().flatten();
        let end = self.parts.len();
        self.splice(at.map_or(end..end, |at| at..at + 1), Some(entry));
        if let Some(mut index) = index.take() {
            index.insert(key, at.unwrap_or(end));
            self.index = OnceCell::from(Some(index));
        }
    }

    /// How many parts the two have in common at their beginnings.
    pub fn shared(&self, other: &Self) -> usize {
        self.parts.iter().zip(&other.parts).take_while(|(a, b)| a.same(b)).count()
    }

    /// `yes if test else no`.
    pub fn choose(test: &Term, yes: &Self, no: &Self) -> Self {
        let shared = yes.shared(no);
        let mut chosen: Self = yes.parts[..shared].iter().cloned().collect();
        let (mut yes, mut no) = (&yes.parts[shared..], &no.parts[shared..]);
        // Single items pair off, so that a join does not double them.
        while let [Part::Item { when, value }, ours @ ..] = yes
            && let [Part::Item { when: otherwise, value: other }, theirs @ ..] = no
        {
            let (when, value) = (test.ite(when, otherwise), Value::choose(test, value, other));
            chosen.extend([Part::Item { when, value }]);
            (yes, no) = (ours, theirs);
        }
        let mut rest: Self = yes.iter().map(|part| part.only_if(test)).collect();
        rest.extend(no.iter().map(|part| part.only_if(&test.not())));
        if rest.parts.iter().filter(|part| matches!(part, Part::Run(_))).count() > MOST_RUNS {
            rest = Run::among(&rest.parts, rest.len()).into();
        }
        chosen.extend(rest.parts);
        chosen
    }

    /// The item at an index that is in range, and what is known to hold of it.
    pub fn at(&self, index: &Term) -> (Value, Term) {
        let direct = index.as_i64().and_then(|at| self.get(usize::try_from(at).ok()?));
        if let Some(value) = direct {
            return (value.clone(), Term::TRUE);
        }
        let (mut start, mut options) = (Term::int(0), Vec::new());
        for part in &self.parts {
            let end = start.add(&part.len());
            let here = index.lt(&end);
            if here != Term::FALSE {
                options.push(match part {
                    Part::Item { value, .. } => (here.clone(), value.clone(), Term::TRUE),
                    Part::Run(run) => {
                        let (value, fact) = run.at(&index.sub(&start));
                        (here.clone(), value, fact)
                    }
                });
            }
            if here == Term::TRUE {
                break;
            }
            start = end;
        }
        first_of(options)
    }
}

/// The first option whose test holds, or else the last.
pub(super) fn first_of(mut options: Vec<(Term, Value, Term)>) -> (Value, Term) {
    let Some((_, value, fact)) = options.pop() else { return (Value::Lost, Term::FALSE) };
    options.into_iter().rev().fold((value, fact), |(other, otherwise), (test, value, fact)| {
        (Value::choose(&test, &value, &other), test.ite(&fact, &otherwise))
    })
}
