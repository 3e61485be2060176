//! Proves a loop of unknown length by evaluating one pass that stands for every pass.
//!
//! Each cell that the body changes is given any value of its shape, and shapes are widened until
//! a pass keeps to them. Then lists are described by what the passes put in them. Relations among
//! counters are left as an `Induction`, for the solver to work out if a guarantee needs them.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::flow::Checkpoint;
use super::shape::{Contents, Shape, Widening, unknown_many};
use super::{Ended, Eval, Machine};
use crate::state::{Cell, Part, Sample, Seq, Slot, Source, State};
use crate::term::{self, Term, Traits};

/// Strings are listed one by one for this many rounds of widening.
const PRECISE_ROUNDS: usize = 3;

/// What must be shown of a loop before an invariant over its counters may be assumed.
pub struct Induction {
    /// Stands for the invariant, on every path through the loop.
    pub invariant: Term,
    pub entry_path: Term,
    /// The path on which a pass ends and another begins.
    pub next_path: Term,
    pub counters: Vec<Counter>,
}

/// An integer or a length: before the loop, at the top of a pass, and at the top of the next.
pub struct Counter {
    pub entry: Term,
    pub top: Term,
    pub next: Term,
}

/// How the body changes one cell.
enum Drift {
    Value(Shape),
    Items {
        /// How many parts at the start of the container stay as they were.
        kept: usize,
        rest: Contents,
        /// A finer description of the rest, once it is known.
        samples: Option<Rc<[Rc<Sample>]>>,
    },
}

struct Summary {
    entry: Checkpoint,
    widening: Widening,
    drifts: BTreeMap<Cell, Drift>,
}

impl Machine<'_> {
    /// Evaluates a loop that `pass` leaves only by jumps.
    pub(super) fn summarise(&mut self, pass: &mut dyn FnMut(&mut Self) -> Eval<()>) -> Eval<()> {
        // A spare cell tells functions defined before the loop from those defined in it.
        let first_cell = self.allocate(Slot::Value(crate::state::Value::None)) + 1;
        let widening =
            Widening { since: term::next_id(), first_cell, lists_strings: true, grew: false };
        let mut summary = Summary { entry: self.checkpoint(), widening, drifts: BTreeMap::new() };
        let ways_out = |this: &Self| (this.control.exits.len(), this.control.uncaught);
        let (before, mut is_refined) = (ways_out(self), false);
        for round in 0.. {
            let invariant = summary.enter(self)?;
            let top = self.state.clone();
            pass(self)?;
            summary.widening.lists_strings = round < PRECISE_ROUNDS;
            if !is_refined && summary.widen(self, &top)? {
                continue;
            }
            if !is_refined && summary.refine(self, &top)? {
                is_refined = true;
                continue;
            }
            self.findings.inductions.push(summary.induction(invariant, &top, &self.state));
            break;
        }
        if ways_out(self) == before {
            return self.refuse("this loop never ends");
        }
        Err(Ended)
    }
}

fn items(state: &State, cell: Cell) -> Rc<Seq> {
    state.store.items(&crate::state::Handle::Cell(cell))
}

impl Summary {
    /// Goes to the top of an arbitrary pass.
    fn enter(&self, machine: &mut Machine) -> Eval<Term> {
        machine.rewind(&self.entry);
        for (&cell, drift) in &self.drifts {
            *machine.state.store.slot_mut(cell) = Some(match drift {
                Drift::Value(shape) => Slot::Value(shape.any()),
                Drift::Items { kept, rest, samples } => {
                    let rest = samples.clone().map_or_else(|| rest.any(), unknown_many);
                    let before = items(&self.entry.state, cell);
                    machine.spend(*kept)?;
                    Slot::Items(Rc::new(
                        before.parts()[..*kept].iter().chain(rest.parts()).cloned().collect(),
                    ))
                }
            });
        }
        let invariant = Term::fresh(Traits::BOOL);
        machine.assume(&invariant).map(|()| invariant)
    }

    /// Covers what the pass just did, and says whether that took more than was covered.
    fn widen(&mut self, machine: &mut Machine, top: &State) -> Eval<bool> {
        let Self { entry, widening, drifts } = self;
        let end = machine.state.store.clone();
        widening.grew = false;
        for (cell, _, after) in top.store.changes(&end) {
            let is_new = !drifts.contains_key(&cell);
            widening.grew |= is_new;
            match after {
                Slot::Value(after) => {
                    let drift =
                        drifts.entry(cell).or_insert_with(|| Drift::Value(Shape::default()));
                    let Drift::Value(shape) = drift else { unreachable!("a cell keeps its kind") };
                    if is_new {
                        widening.value(machine, shape, entry.state.store.value(cell), 0)?;
                    }
                    widening.value(machine, shape, after, 0)?;
                }
                Slot::Items(after) => {
                    let before = items(&entry.state, cell);
                    let whole = before.parts().len();
                    let drift = drifts.entry(cell).or_insert_with(|| Drift::Items {
                        kept: whole,
                        rest: Contents::Many(Shape::default()),
                        samples: None,
                    });
                    let Drift::Items { kept, rest, .. } = drift else {
                        unreachable!("a cell keeps its kind")
                    };
                    if before.shared(after) < *kept {
                        if is_new {
                            *rest = Contents::like(&before);
                        }
                        (*kept, widening.grew) = (0, true);
                        widening.contents(machine, rest, &before, 0)?;
                    }
                    widening.contents(
                        machine,
                        rest,
                        &after.parts()[*kept..].iter().cloned().collect(),
                        0,
                    )?;
                }
            }
        }
        Ok(widening.grew)
    }

    /// Describes each list by what a pass can put in it, and says whether there was such a list.
    /// The pass just made stood for all, so each item of any pass is an instance of what it added.
    fn refine(&mut self, machine: &mut Machine, top: &State) -> Eval<bool> {
        let path = machine.state.path.since(&self.entry.state.path);
        let mut refined = false;
        for (&cell, drift) in &mut self.drifts {
            let Drift::Items { kept, rest: Contents::Many(_), samples } = drift else { continue };
            let (before, start) = (items(&self.entry.state, cell), items(top, cell));
            let inherited: Vec<_> =
                start.parts()[*kept..].iter().flat_map(Sample::all_of).collect();
            let mut found: Vec<_> =
                before.parts()[*kept..].iter().flat_map(Sample::all_of).collect();
            for part in &items(&machine.state, cell).parts()[*kept..] {
                let added = match part {
                    Part::Run(run) if let Source::Samples(samples) = &run.source => samples
                        .iter()
                        .filter(|sample| !inherited.iter().any(|old| Rc::ptr_eq(old, sample)))
                        .map(|sample| sample.any())
                        .map(|(value, fact)| (value, run.len.is_positive().and(&fact)))
                        .collect(),
                    _ => vec![part.any()],
                };
                for (value, fact) in added {
                    let value = self.widening.freeze(machine, &value, 0)?;
                    found.push(Sample::new(self.widening.since, &path.and(&fact), &value));
                }
            }
            if !found.is_empty() {
                (*samples, refined) = (Some(found.into()), true);
            }
        }
        Ok(refined)
    }

    fn induction(&self, invariant: Term, top: &State, next: &State) -> Induction {
        let counter = |(&cell, drift): (&Cell, &Drift)| {
            let measure = |state: &State| match drift {
                Drift::Value(shape) => {
                    state.store.value(cell).as_integer().filter(|_| shape.is_int())
                }
                Drift::Items { .. } => Some(items(state, cell).len()),
            };
            Some(Counter {
                entry: measure(&self.entry.state)?,
                top: measure(top)?,
                next: measure(next)?,
            })
        };
        Induction {
            invariant,
            entry_path: self.entry.state.path.condition().clone(),
            next_path: next.path.condition().clone(),
            counters: self.drifts.iter().filter_map(counter).collect(),
        }
    }
}
