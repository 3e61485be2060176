//! Dicts and sets. Both keep their entries in the order in which they were added.

use std::rc::Rc;

use super::{Eval, Machine};
use crate::state::{Handle, Key, Kind, Part, Run, Sample, Seq, Value};
use crate::term::{Bounds, Func, Term, Traits};

/// A function of a run and a value, so that asking twice gives one answer.
fn about(name: &'static str, func: Func, run: &Run, value: &Value) -> Term {
    match value {
        Value::Str(term) | Value::Int(term) => {
            Term::func(name, func, &[&run.key, &run.start, &run.len, term])
        }
        _ => Term::func(name, func, &[&Term::fresh(Traits::int(Bounds::ANY))]),
    }
}

fn run_has(run: &Run, value: &Value) -> Term {
    run.len.is_positive().and(&about("has", Func::Test, run, value))
}

impl Machine<'_> {
    /// Whether any item equals `wanted`.
    pub(super) fn member(&mut self, items: &Seq, wanted: &Value) -> Eval<Term> {
        let mut found = Term::FALSE;
        for part in items.parts() {
            self.spend(1)?;
            found = found.or(&match part {
                Part::Item { when, value } => when.and(&self.equal(value, wanted, 0)?),
                Part::Run(run) => run_has(run, wanted),
            });
            if found == Term::TRUE {
                break;
            }
        }
        Ok(found)
    }

    pub(super) fn check_key(&mut self, key: &Value) -> Eval<()> {
        self.spend(1)?;
        match key {
            Value::None | Value::Bool(_) | Value::Int(_) => Ok(()),
            // A table keeps a copy.
            Value::Str(text) => self.spend(text.least_bytes() / 32),
            Value::Choice(options) => {
                options.iter().try_for_each(|(_, option)| self.check_key(option))
            }
            Value::Container(Kind::Tuple, handle) => self
                .state
                .store
                .items(handle)
                .parts()
                .iter()
                .try_for_each(|part| self.check_key(&part.any().0)),
            _ => self.refuse(format!("a {} cannot be a key", key.type_name())),
        }
    }

    /// Where a known key is, in a table whose keys are all known.
    fn locate_key(
        &mut self,
        kind: Kind,
        handle: &Handle,
        key: &Value,
    ) -> Eval<Option<(Key, Option<usize>)>> {
        self.check_key(key)?;
        let items = self.state.store.items(handle);
        Ok(Key::of(key).and_then(|key| items.position(kind, &key).map(|at| (key, at))))
    }

    pub(super) fn has_key(&mut self, kind: Kind, handle: &Handle, key: &Value) -> Eval<Term> {
        if let Some((_, at)) = self.locate_key(kind, handle, key)? {
            return Ok(Term::Bool(at.is_some()));
        }
        let keys = self.members(kind, handle)?;
        self.member(&keys, key)
    }

    /// Whether a dict has a key, and its value if so.
    pub(super) fn look_up(&mut self, handle: &Handle, key: &Value) -> Eval<(Term, Value)> {
        let entries = self.state.store.items(handle);
        if let Some((_, at)) = self.locate_key(Kind::Dict, handle, key)? {
            let value = at.and_then(|at| entries.get(at)).map(|entry| entry.half(1).clone());
            return Ok((Term::Bool(value.is_some()), value.unwrap_or(Value::None)));
        }
        self.spend(entries.weight())?;
        let mut result = None;
        for part in entries.parts().iter().rev() {
            let (here, entry) = match part {
                Part::Item { when, value } => {
                    (when.and(&self.equal(value.half(0), key, 0)?), value.clone())
                }
                Part::Run(run) => {
                    let here = run_has(&run.halves(0), key);
                    let (entry, fact) = run.at(&about("where", Func::AtLeast(0), run, key));
                    self.assume(&here.implies(&fact))?;
                    (here, entry)
                }
            };
            if here != Term::FALSE {
                let value = entry.half(1);
                result =
                    Some(result.map_or(value.clone(), |later| Value::choose(&here, value, &later)));
            }
        }
        Ok((self.has_key(Kind::Dict, handle, key)?, result.unwrap_or(Value::None)))
    }

    pub(super) fn value_of_key(&mut self, handle: &Handle, key: &Value) -> Eval {
        let (found, value) = self.look_up(handle, key)?;
        self.when(&found.not(), |this| this.raise_about("KeyError", "", key)).map(|()| value)
    }

    /// Adds a key to a set, or sets it in a dict. A key that is there stays as it is.
    pub(super) fn store(
        &mut self,
        kind: Kind,
        handle: &Handle,
        key: &Value,
        value: &Value,
    ) -> Eval<()> {
        let entry = |key: &Value| match kind {
            Kind::Set => key.clone(),
            _ => Value::tuple([key.clone(), value.clone()]),
        };
        self.check_depth(entry(key).depth())?;
        self.spend(value.weight())?;
        if let Some((known, at)) = self.locate_key(kind, handle, key)? {
            let entries = self.items_mut(handle)?;
            match at.and_then(|at| entries.get(at)) {
                Some(_) if kind == Kind::Set => {}
                old => entries.put(known, at, entry(old.map_or(key, |old| old.half(0)))),
            }
            return Ok(());
        }
        let present = self.has_key(kind, handle, key)?;
        let present = self.decide(&present).map_or(present, Term::Bool);
        if kind == Kind::Dict && present != Term::FALSE {
            let mut updated = Seq::default();
            for part in self.state.store.items(handle).parts() {
                updated.extend([match part {
                    Part::Item { when, value: old } => {
                        let is_it = self.equal(old.half(0), key, 0)?;
                        Part::Item {
                            when: when.clone(),
                            value: Value::choose(&is_it, &entry(old.half(0)), old),
                        }
                    }
                    Part::Run(run) => {
                        let samples =
                            [Sample::all_of(part), Sample::all_of(&Part::item(entry(key)))]
                                .concat();
                        Part::Run(Rc::new(Run::of(run.len.clone(), samples.into())))
                    }
                }]);
            }
            *self.items_mut(handle)? = updated;
        }
        self.items_mut(handle)?.extend([Part::Item { when: present.not(), value: entry(key) }]);
        Ok(())
    }

    /// Removes a key if it is there.
    pub(super) fn discard(&mut self, kind: Kind, handle: &Handle, key: &Value) -> Eval<()> {
        self.check_key(key)?;
        let mut kept = Seq::default();
        for part in self.state.store.items(handle).parts() {
            kept.extend([match part {
                Part::Item { value, .. } => {
                    let its_key = if kind == Kind::Set { value } else { value.half(0) };
                    part.only_if(&self.equal(its_key, key, 0)?.not())
                }
                Part::Run(run) => {
                    let len = Term::fresh(Traits::int(Bounds::NATURAL)).least(&run.len);
                    Part::Run(Rc::new(Run::of(len, Sample::all_of(part).into())))
                }
            }]);
        }
        *self.items_mut(handle)? = kept;
        Ok(())
    }
}
