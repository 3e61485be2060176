//! Hands values to the host, one case at a time, as far as each is known.

use std::cell::Cell;

use super::{Eval, Given, Machine};
use crate::host::{Answer, Data};
use crate::limits::TEXT_BYTES;
use crate::state::{Kind, Part, Path, Store, Value};
use crate::term::{Op, Taint, Term, Traits};

/// How many conditions are split on before what is left is described loosely.
const MOST_SPLITS: u32 = 8;
/// Lists nested deeper than this are not described.
const DEEPEST: u32 = 4;

/// Why there is no description.
enum Stop {
    /// It depends on this condition.
    Split(Term),
    TooLarge,
}

struct Describer<'a> {
    store: &'a Store,
    path: &'a Path,
    may_split: bool,
    /// The bytes that are left. Values share their parts, and a description does not.
    room: &'a Cell<usize>,
}

impl Describer<'_> {
    fn use_room(&self, bytes: usize) -> Result<(), Stop> {
        self.room.set(self.room.get().checked_sub(bytes).ok_or(Stop::TooLarge)?);
        Ok(())
    }

    /// Whether `test` holds, or nothing if that is left open.
    fn settle(&self, test: &Term) -> Result<Option<bool>, Stop> {
        match self.path.decide(test) {
            None if self.may_split => Err(Stop::Split(test.clone())),
            known => Ok(known),
        }
    }

    fn value(&self, value: &Value, depth: u32) -> Result<Data, Stop> {
        self.use_room(size_of::<Data>())?;
        Ok(match value {
            Value::None => Data::None,
            Value::Bool(truth) => self.settle(truth)?.map_or(Data::Unknown, Data::Bool),
            Value::Int(number) => number.as_i64().map_or(Data::Unknown, Data::Int),
            Value::Str(text) => self.text(text)?,
            Value::Container(Kind::List | Kind::Tuple, handle) if depth < DEEPEST => {
                let mut items = Vec::new();
                for part in self.store.items(handle).parts() {
                    let repeated = |item| Data::Repeated(Box::new(item));
                    items.extend(match part {
                        Part::Item { when, value } => match self.settle(when)? {
                            Some(true) => Some(self.value(value, depth + 1)?),
                            Some(false) => None,
                            None => Some(repeated(self.value(value, depth + 1)?)),
                        },
                        Part::Run(run)
                            if self.path.decide(&run.len.is_positive()) == Some(false) =>
                        {
                            None
                        }
                        // One description must fit every item, so nothing in it is split on.
                        Part::Run(run) => Some(repeated(
                            Describer { may_split: false, ..*self }
                                .value(&run.any().0, depth + 1)?,
                        )),
                    });
                }
                Data::List(items)
            }
            Value::Choice(options) => {
                for (guard, option) in options.iter() {
                    if self.settle(guard)? == Some(true) {
                        return self.value(option, depth);
                    }
                }
                Data::Unknown
            }
            _ => Data::Unknown,
        })
    }

    fn text(&self, whole: &Term) -> Result<Data, Stop> {
        if let Term::Str(known) = whole {
            self.use_room(known.as_str().len())?;
            return Ok(Data::Text {
                text: known.as_str().to_owned(),
                data_from: known.data_from(),
            });
        }
        let (mut text, mut todo) = (String::new(), vec![whole]);
        for _ in 0..1024 {
            let Some(next) = todo.pop() else { return Ok(Data::text(text)) };
            let is_data = next.traits().taint == Taint::Wholly;
            match (next.as_str(), next.args_of(Op::Concat), next.args_of(Op::Ite)) {
                (Some(known), ..) => self.use_room(known.len()).map(|()| text.push_str(known))?,
                _ if is_data => return Ok(Data::Prefix { text, is_data }),
                (_, Some([head, tail]), _) => todo.extend([tail, head]),
                (_, _, Some([test, yes, no])) => match self.settle(test)? {
                    Some(holds) => todo.push(if holds { yes } else { no }),
                    None => break,
                },
                // The plan may have compared it with a constant.
                _ => match self.path.simplify(next).as_str() {
                    Some(known) => self.use_room(known.len()).map(|()| text.push_str(known))?,
                    None => break,
                },
            }
        }
        Ok(Data::Prefix { text, is_data: false })
    }
}

impl Machine<'_> {
    /// Describes values that hold nothing unknown, or describes them loosely.
    pub fn describe(&self, values: &[Value]) -> Vec<Data> {
        let (store, room) = (&self.state.store, &Cell::new(TEXT_BYTES));
        let describer = Describer { store, path: &self.state.path, may_split: false, room };
        values.iter().map(|value| describer.value(value, 0).unwrap_or(Data::Unknown)).collect()
    }

    /// Gives `judge` each case that the values can be, and puts its answers together.
    pub(super) fn cases(
        &mut self,
        values: &[Value],
        judge: &mut dyn FnMut(&mut Self, Vec<Data>) -> Eval<Term>,
    ) -> Eval<Term> {
        self.split_cases(values, &self.state.path.clone(), MOST_SPLITS, judge)
    }

    fn split_cases(
        &mut self,
        values: &[Value],
        path: &Path,
        splits: u32,
        judge: &mut dyn FnMut(&mut Self, Vec<Data>) -> Eval<Term>,
    ) -> Eval<Term> {
        let (store, room) = (&self.state.store, &Cell::new(TEXT_BYTES));
        let describer = Describer { store, path, may_split: splits > 0, room };
        let test = match values
            .iter()
            .map(|value| describer.value(value, 0))
            .collect::<Result<Vec<_>, _>>()
        {
            Ok(case) => {
                return self
                    .spend(case.iter().map(Data::weight).sum())
                    .and_then(|()| judge(self, case));
            }
            Err(Stop::Split(test)) => test,
            Err(Stop::TooLarge) => {
                return self.exceed(format!("these arguments are over {} MiB", TEXT_BYTES >> 20));
            }
        };
        let mut answers = Vec::new();
        for side in [test.clone(), test.not()] {
            let mut narrower = path.clone();
            if narrower.assume(&side) {
                answers.push(self.split_cases(values, &narrower, splits - 1, judge)?);
            }
        }
        Ok(match &answers[..] {
            [yes, no] => test.ite(yes, no),
            _ => answers.pop().unwrap_or(Term::TRUE),
        })
    }

    /// `gitsworn.holds(test, *args)`: a test that the host answers.
    pub(super) fn holds(&mut self, given: &Given) -> Eval {
        let Some((name, args)) = given.positional.split_first() else {
            return self.refuse("`holds()` needs the name of a test");
        };
        let name = name.as_known_str().unwrap_or_default();
        let is_live = self.is_live();
        let answer =
            self.cases(args, &mut |this, case| match this.natives.test(name, &case, is_live) {
                Answer::Holds => Ok(Term::TRUE),
                Answer::Fails(reason) => {
                    this.watch.reason = Some(reason);
                    Ok(if case.iter().all(Data::is_known) {
                        Term::FALSE
                    } else {
                        Term::fresh(Traits::BOOL)
                    })
                }
                Answer::Undefined => {
                    let message = format!("there is no test {name:?} that takes these arguments");
                    this.halt(this.problem(crate::problem::ProblemKind::Unsupported, message))
                }
            });
        answer.map(Value::Bool)
    }
}
