//! Makes up the results of effects, in search of a run that breaks a guarantee.
//!
//! Nothing here is trusted. A guess counts only once the evaluator has replayed it.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::host::Data;
use crate::syntax::Type;
use crate::term::{Op, Origin, Term};

/// Texts that often take a plan somewhere new. The last one grows when it is put in lower case.
const AWKWARD: [&str; 6] = ["x", "", "1", "-1", "..", "İİİİİİİİİİİİİİİİ"];
const MOST_LINES: usize = 2000;

pub type Reply = Result<Data, String>;

/// What the solver's model suggests for each call site, oldest first.
#[derive(Default)]
pub struct Hints {
    values: FxHashMap<u32, Vec<Term>>,
    failures: FxHashMap<u32, Vec<bool>>,
    complaints: FxHashMap<u32, String>,
    words: Vec<String>,
}

/// The plan's own strings and integers.
pub struct Vocabulary {
    words: Vec<String>,
    counts: Vec<usize>,
}

/// One way of answering every call of a run.
pub struct Guess<'a> {
    style: Style,
    vocabulary: &'a Vocabulary,
    hints: &'a Hints,
    rng: Rng,
    seen: FxHashMap<u32, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    OneLine,
    Empty,
    ManyLines,
    EveryWord,
    Failing,
    Hinted,
    Random,
}

impl Hints {
    pub fn add(&mut self, unknown: &Term, value: Term) {
        // The solver fills a gap with any character at all. A letter is easier to read.
        let plain =
            |it: char| if it.is_control() && it != '\n' || it > '\u{20000}' { 'x' } else { it };
        let value = value
            .as_str()
            .map_or(value.clone(), |it| Term::literal(String::from_iter(it.chars().map(plain))));
        self.words.extend(value.as_str().filter(|text| !text.is_empty()).map(str::to_owned));
        // A value for `output.strip()` is taken as one for `output`, in place of its own.
        let mut source = unknown;
        while let Some(node) = source.as_node().filter(|node| matches!(node.op, Op::Func(..))) {
            source = &node.args[0];
        }
        let text = || value.as_str().map(str::to_owned).or(value.as_int().map(ToString::to_string));
        let is_parsed = unknown.as_node().is_some_and(|node| matches!(node.op, Op::Func("int", _)));
        match source.as_node().map(|node| node.op) {
            _ if source.sort() != value.sort() && !is_parsed => {}
            Some(Op::Symbol(_, Origin::Reply(site))) => {
                let values = self.values.entry(site).or_default();
                if source != unknown {
                    values.pop();
                }
                values.push(if is_parsed {
                    Term::literal(text().unwrap_or_default())
                } else {
                    value
                });
            }
            Some(Op::Symbol(_, Origin::Failure(site))) => {
                self.failures.entry(site).or_default().push(value == Term::TRUE)
            }
            Some(Op::Symbol(_, Origin::Complaint(site))) => {
                self.complaints.extend(text().map(|text| (site, text)))
            }
            _ => {}
        }
    }
}

impl Vocabulary {
    pub fn new(literals: &[Term]) -> Self {
        let mut words: Vec<_> =
            literals.iter().filter_map(Term::as_str).map(str::to_owned).collect();
        words.sort();
        words.dedup();
        words.retain(|word| !word.is_empty() && word.len() < 200);
        let counts = literals
            .iter()
            .filter_map(|it| usize::try_from(it.as_i64()?).ok())
            .filter(|it| *it < MOST_LINES);
        Self { words, counts: counts.chain([1, 2]).collect() }
    }

    fn many(&self) -> usize {
        self.counts.iter().max().map_or(2, |most| most * 2 + 2)
    }
}

fn nth_or_last<T>(items: Option<&Vec<T>>, at: usize) -> Option<&T> {
    items.and_then(|items| items.get(at).or(items.last()))
}

impl<'a> Guess<'a> {
    pub fn new(style: Style, seed: u64, vocabulary: &'a Vocabulary, hints: &'a Hints) -> Self {
        Self { style, vocabulary, hints, rng: Rng::with_seed(seed), seen: FxHashMap::default() }
    }

    pub fn reply(&mut self, site: u32, declared: &Type, may_fail: bool) -> Reply {
        let turn = *self.seen.entry(site).and_modify(|turn| *turn += 1).or_default();
        let follows_hint =
            self.style == Style::Hinted || self.style == Style::Random && self.rng.u8(..3) == 0;
        let fails = match self.style {
            _ if follows_hint => nth_or_last(self.hints.failures.get(&site), turn) == Some(&true),
            Style::Random => self.rng.bool(),
            style => style == Style::Failing,
        };
        if may_fail && fails {
            let hinted = self.hints.complaints.get(&site).filter(|_| follows_hint).cloned();
            return Err(
                hinted.unwrap_or_else(|| self.lines().into_iter().next().unwrap_or_default())
            );
        }
        let hint = nth_or_last(self.hints.values.get(&site), turn).filter(|_| follows_hint);
        Ok(match (hint, declared) {
            (Some(Term::Str(text)), Type::Str) => Data::text(text.as_str()),
            (Some(Term::Bool(truth)), Type::Bool) => Data::Bool(*truth),
            (Some(number), Type::Int) => Data::Int(number.as_i64().unwrap_or(0)),
            _ => self.value(declared),
        })
    }

    fn value(&mut self, declared: &Type) -> Data {
        match declared {
            Type::Str => {
                let end = if self.style == Style::Random && self.rng.bool() { "" } else { "\n" };
                let lines = self.lines();
                Data::text(if lines.is_empty() { String::new() } else { lines.join("\n") + end })
            }
            Type::Bool => Data::Bool(self.rng.bool()),
            Type::Int => Data::Int(self.count() as i64 + self.rng.i64(-2..=1)),
            Type::List(item) if **item == Type::Str => {
                Data::List(self.lines().into_iter().map(Data::text).collect())
            }
            Type::List(item) => Data::List(self.lines().iter().map(|_| self.value(item)).collect()),
            Type::None | Type::Any | Type::Other(_) => Data::None,
        }
    }

    fn count(&mut self) -> usize {
        self.rng.choice(&self.vocabulary.counts).copied().unwrap_or(1)
    }

    fn lines(&mut self) -> Vec<String> {
        match self.style {
            Style::Empty => Vec::new(),
            Style::OneLine | Style::Failing | Style::Hinted => vec!["x".into()],
            Style::ManyLines => {
                (1..=self.vocabulary.many()).map(|number| format!("x{number}")).collect()
            }
            Style::EveryWord => self.vocabulary.words.clone(),
            Style::Random => {
                let count =
                    *self.rng.choice(&[0, 1, 1, 1, 2, self.vocabulary.many()]).unwrap_or(&1);
                let (mut pattern, variety) = (self.phrase(), self.rng.u8(..4));
                let line = |number| match variety {
                    0 => pattern.clone(),
                    1 => format!("{pattern}{number}"),
                    2 => format!("{number}.{pattern}"),
                    _ => std::mem::replace(&mut pattern, self.phrase()),
                };
                (1..=count).map(line).collect()
            }
        }
    }

    fn phrase(&mut self) -> String {
        let words: Vec<_> = (0..self.rng.usize(1..=3)).map(|_| self.word()).collect();
        words.join(if self.rng.bool() { " " } else { "" })
    }

    fn word(&mut self) -> String {
        let pool = if self.rng.u8(..3) == 0 && !self.hints.words.is_empty() {
            &self.hints.words
        } else {
            &self.vocabulary.words
        };
        let word = self.rng.choice(pool).cloned().unwrap_or_default();
        match self.rng.u8(..12) {
            0 => word.to_uppercase(),
            1 => word + "x",
            2 | 3 => {
                let times = if self.rng.bool() { 1 } else { self.count() + 1 };
                self.rng.choice(AWKWARD).unwrap_or_default().repeat(times)
            }
            _ => word,
        }
    }
}

/// Simpler replies to try in place of this one.
pub fn simpler(reply: &Reply) -> Vec<Reply> {
    match reply {
        Ok(Data::Text { text, .. }) => {
            let lines: Vec<_> = text.split_inclusive('\n').collect();
            let numbered = (1..=lines.len()).map(|number| format!("x{number}\n")).collect();
            let mut texts = vec![String::new(), "x\n".to_owned(), numbered];
            texts.extend(halves(&lines).map(<[&str]>::concat));
            texts
                .into_iter()
                .filter(|it| it.len() < text.len())
                .map(|it| Ok(Data::text(it)))
                .collect()
        }
        Ok(Data::List(items)) => {
            halves(items).map(|items| Ok(Data::List(items.to_vec()))).collect()
        }
        Err(message) if message != "x" => vec![Err("x".into())],
        _ => Vec::new(),
    }
}

/// Shorter stretches of a list, the shortest first.
fn halves<T>(items: &[T]) -> impl Iterator<Item = &[T]> {
    let count = items.len();
    let cuts = [
        (0, 0),
        (0, count / 2),
        (count / 2, count),
        (0, count.saturating_sub(1)),
        (1.min(count), count),
    ];
    cuts.into_iter().filter(move |(from, to)| to - from < count).map(|(from, to)| &items[from..to])
}
