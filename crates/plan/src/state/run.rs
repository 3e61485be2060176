//! A run of items whose number is not known, and what is known of each.

use std::convert::Infallible;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::seq::first_of;
use super::{Exception, Handle, Part, Seq, Value};
use crate::term::{self, Bounds, Func, Op, Origin, Term, Traits};

#[derive(Clone, Debug)]
pub struct Run {
    pub len: Term,
    /// Names the underlying list. One key and one position always give the same item.
    pub key: Term,
    /// The position in that list of this run's first item.
    pub start: Term,
    pub source: Source,
}

#[derive(Clone, Debug)]
pub enum Source {
    /// Substrings of a text, each at least this long.
    Pieces(Term, u8),
    /// `first + position * step`.
    Counting { first: Term, step: Term },
    /// Each item is an instance of one of these.
    Samples(Rc<[Rc<Sample>]>),
}

/// An item is an instance of a sample if some values for `unknowns` make `fact` true and make
/// `value` that item.
#[derive(Debug)]
pub struct Sample {
    unknowns: Vec<Term>,
    fact: Term,
    value: Value,
}

impl Sample {
    /// Makes a sample whose unknowns are the symbols made since node `since`.
    pub fn new(since: u32, fact: &Term, value: &Value) -> Rc<Self> {
        let (mut unknowns, mut done) = (Vec::new(), FxHashMap::default());
        // New symbols stand in, so that none is both an unknown here and a value elsewhere.
        let mut replace = |symbol: &Term| match symbol.as_node().map(|node| node.op) {
            Some(Op::Symbol(_, Origin::Template)) => symbol.clone(),
            _ => {
                unknowns.push(Term::symbol(Origin::Template, symbol.traits()));
                unknowns[unknowns.len() - 1].clone()
            }
        };
        let mut rename = |term: &Term| term.rename(since, &mut done, &mut replace);
        let (fact, value) = (rename(fact), value.map_terms(&mut rename));
        Rc::new(Self { unknowns, fact, value })
    }

    /// Samples that cover every item of a part.
    pub fn all_of(part: &Part) -> Vec<Rc<Self>> {
        let since = term::next_id();
        match part {
            Part::Item { when, value } => vec![Self::new(since, when, value)],
            Part::Run(run) => match &run.source {
                Source::Samples(samples) => samples.to_vec(),
                _ => {
                    let (value, fact) = run.any();
                    vec![Self::new(since, &fact, &value)]
                }
            },
        }
    }

    /// The instance at one position of the list that `key` names, and the fact about it.
    pub fn instance(&self, key: &Term, position: &Term) -> (Value, Term) {
        let mut done = FxHashMap::default();
        for unknown in &self.unknowns {
            let id = unknown.as_node().expect("an unknown is a symbol").id;
            done.insert(id, Term::element(unknown, key, position));
        }
        let since = done.keys().copied().min().unwrap_or(u32::MAX);
        let mut rename = |term: &Term| term.rename(since, &mut done, &mut Term::clone);
        (self.value.map_terms(&mut rename), rename(&self.fact))
    }

    /// Some instance, with unknowns of its own.
    pub fn any(&self) -> (Value, Term) {
        self.instance(&Term::fresh(Traits::int(Bounds::ANY)), &Term::int(0))
    }
}

impl Run {
    pub fn of(len: Term, samples: Rc<[Rc<Sample>]>) -> Self {
        let key = Term::fresh(Traits::int(Bounds::ANY));
        Self { len, key, start: Term::int(0), source: Source::Samples(samples) }
    }

    /// `len` of the items of these parts, in an order that is not known.
    pub fn among(parts: &[Part], len: Term) -> Self {
        let (samples, mut seen) = (parts.iter().flat_map(Sample::all_of), FxHashSet::default());
        Self::of(len, samples.filter(|sample| seen.insert(Rc::as_ptr(sample))).collect())
    }

    /// The item at an index that is in range, and what is known to hold of it.
    pub fn at(&self, index: &Term) -> (Value, Term) {
        let position = self.start.add(index);
        match &self.source {
            Source::Pieces(text, shortest) => {
                let piece =
                    Term::func("piece", Func::Part(*shortest), &[text, &self.key, &position]);
                (Value::Str(piece), Term::TRUE)
            }
            Source::Counting { first, step } => {
                (Value::Int(first.add(&position.mul(step))), Term::TRUE)
            }
            Source::Samples(samples) => {
                let options = samples.iter().enumerate().map(|(number, sample)| {
                    let args = [&self.key, &position, &Term::int(number)];
                    let (value, fact) = sample.instance(&self.key, &position);
                    (Term::func("sample", Func::Test, &args), value, fact)
                });
                first_of(options.collect())
            }
        }
    }

    /// Some item, and what is known to hold of it.
    pub fn any(&self) -> (Value, Term) {
        let index = Term::fresh(Traits::int(Bounds::NATURAL));
        let (value, fact) = self.at(&index);
        (value, index.lt(&self.len).and(&fact))
    }

    /// The keys or the values of a run of dict entries.
    pub fn halves(&self, which: usize) -> Self {
        let Ok(halves) = self.try_map::<Infallible>(&mut |entry| Ok(entry.half(which).clone()));
        Self { key: Term::func("half", Func::Int, &[&self.key, &Term::int(which)]), ..halves }
    }

    /// This run with the value of each sample changed.
    pub fn try_map<E>(
        &self,
        change: &mut dyn FnMut(&Value) -> Result<Value, E>,
    ) -> Result<Self, E> {
        let Source::Samples(samples) = &self.source else { return Ok(self.clone()) };
        let samples = samples.iter().map(|sample| {
            let (unknowns, fact) = (sample.unknowns.clone(), sample.fact.clone());
            Ok(Rc::new(Sample { unknowns, fact, value: change(&sample.value)? }))
        });
        Ok(Self { source: Source::Samples(samples.collect::<Result<_, E>>()?), ..self.clone() })
    }

    pub fn depth(&self) -> u32 {
        let Source::Samples(samples) = &self.source else { return 0 };
        samples.iter().map(|sample| sample.value.depth()).max().unwrap_or(0)
    }

    pub fn weight(&self) -> usize {
        let Source::Samples(samples) = &self.source else { return 1 };
        samples.iter().map(|sample| sample.value.weight()).fold(1, usize::saturating_add)
    }

    fn map_terms(&self, change: &mut dyn FnMut(&Term) -> Term) -> Self {
        let source = match &self.source {
            Source::Pieces(text, shortest) => Source::Pieces(change(text), *shortest),
            Source::Counting { first, step } => {
                Source::Counting { first: change(first), step: change(step) }
            }
            Source::Samples(samples) => {
                let samples = samples.iter().map(|sample| {
                    let (fact, value) = (change(&sample.fact), sample.value.map_terms(change));
                    Rc::new(Sample { unknowns: sample.unknowns.clone(), fact, value })
                });
                Source::Samples(samples.collect())
            }
        };
        Self { len: change(&self.len), key: change(&self.key), start: change(&self.start), source }
    }
}

impl Value {
    /// This value with each of its terms changed. What is in cells is not part of it.
    fn map_terms(&self, change: &mut dyn FnMut(&Term) -> Term) -> Self {
        match self {
            Self::Bool(term) => Self::Bool(change(term)),
            Self::Int(term) => Self::Int(change(term)),
            Self::Str(term) => Self::Str(change(term)),
            Self::Exception(Exception { class, message }) => {
                Self::Exception(Exception { class: *class, message: change(message) })
            }
            Self::Choice(options) => Self::Choice(
                options
                    .iter()
                    .map(|(guard, value)| (change(guard), value.map_terms(change)))
                    .collect(),
            ),
            Self::Container(kind, Handle::Fixed(items)) => {
                let parts = items.parts().iter().map(|part| match part {
                    Part::Item { when, value } => {
                        Part::Item { when: change(when), value: value.map_terms(change) }
                    }
                    Part::Run(run) => Part::Run(Rc::new(run.map_terms(change))),
                });
                Self::fixed(*kind, parts.collect::<Seq>())
            }
            Self::Container(_, Handle::Cell(_))
            | Self::None
            | Self::Float(_)
            | Self::Function(_)
            | Self::Generator(_)
            | Self::Builtin(_)
            | Self::Method(..)
            | Self::Layer(_)
            | Self::Unbound
            | Self::Lost => self.clone(),
        }
    }
}
