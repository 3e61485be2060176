//! The state of evaluation on one path. A copy is free, and a join costs only what differs.

mod path;
mod run;
mod seq;
mod trie;
mod value;

use std::rc::Rc;

pub use path::Path;
pub use run::{Run, Sample, Source};
pub use seq::{Key, Part, Seq};
pub use value::{Exception, Frame, Function, Generator, Handle, Kind, Value};

use crate::term::Term;
use trie::{Lone, Trie};

/// Names one variable, or one container's contents. Cells count up and are never reused.
pub type Cell = u32;

#[derive(Clone, Debug)]
pub enum Slot {
    Value(Value),
    Items(Rc<Seq>),
}

#[derive(Clone, Debug, Default)]
pub struct State {
    pub path: Path,
    pub store: Store,
}

#[derive(Clone, Debug, Default)]
pub struct Store(Trie<Slot>);

impl Slot {
    fn same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Value(a), Self::Value(b)) => a.same(b),
            (Self::Items(a), Self::Items(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    fn size(&self) -> usize {
        match self {
            Self::Items(items) => items.weight(),
            Self::Value(value @ Value::Choice(options)) => options.len().pow(2) + value.weight(),
            Self::Value(value) => value.weight(),
        }
    }
}

impl Store {
    pub fn slot(&self, cell: Cell) -> Option<&Slot> {
        self.0.get(cell)
    }

    pub fn slot_mut(&mut self, cell: Cell) -> &mut Option<Slot> {
        self.0.entry(cell)
    }

    pub fn value(&self, cell: Cell) -> &Value {
        if let Some(Slot::Value(value)) = self.slot(cell) { value } else { &Value::Unbound }
    }

    pub fn set(&mut self, cell: Cell, value: Value) {
        *self.slot_mut(cell) = Some(Slot::Value(value));
    }

    pub fn items(&self, handle: &Handle) -> Rc<Seq> {
        match handle {
            Handle::Fixed(items) => items.clone(),
            Handle::Cell(cell) => match self.slot(*cell) {
                Some(Slot::Items(items)) => items.clone(),
                _ => unreachable!("a container's cell is filled when it is made, and never freed"),
            },
        }
    }

    /// The cells that hold something else in `later`, among those that both have.
    pub fn changes<'a>(&'a self, later: &'a Self) -> Vec<(Cell, &'a Slot, &'a Slot)> {
        let mut changes = Vec::new();
        self.0.merge(&later.0, Lone::Drop, &mut |cell, before, after| {
            changes.extend((!before.same(after)).then_some((cell, before, after)));
            None
        });
        changes
    }
}

impl State {
    /// The state that either path reached, a test for whether this one did, and the work done.
    pub fn join(&self, other: &Self) -> (Self, Term, usize) {
        let (path, test) = self.path.join(&other.path);
        let mut work = 0;
        // A cell made on one path only is reached through values that only that path has.
        let store =
            Store(self.store.0.merge(&other.store.0, Lone::Keep, &mut |_, ours, theirs| {
                let slot = match (ours, theirs) {
                    _ if ours.same(theirs) => return Some(ours.clone()),
                    (Slot::Value(a), Slot::Value(b)) => Slot::Value(Value::choose(&test, a, b)),
                    (Slot::Items(a), Slot::Items(b)) => {
                        Slot::Items(Rc::new(Seq::choose(&test, a, b)))
                    }
                    _ => unreachable!("a cell keeps its kind"),
                };
                work += slot.size();
                Some(slot)
            }));
        (Self { path, store }, test, work)
    }
}
