//! Indexes and slices.

use super::strings::derived;
use super::{Eval, Machine};
use crate::state::{Handle, Kind, Part, Run, Seq, Value};
use crate::term::{Func, Term};

impl Machine<'_> {
    pub(super) fn item(&mut self, owner: &Value, index: &Value) -> Eval {
        self.each_of(&[owner.clone(), index.clone()], &mut |this, operands| match (
            &operands[0],
            operands[1].as_integer(),
        ) {
            (Value::Container(Kind::Dict, handle), _) => this.value_of_key(handle, &operands[1]),
            (
                Value::Container(kind @ (Kind::List | Kind::Tuple | Kind::Range), handle),
                Some(index),
            ) => {
                let items = this.state.store.items(handle);
                let index = this.position(&index, &items.len(), kind.name())?;
                this.item_at(&items, &index)
            }
            (Value::Str(text), Some(index)) => {
                let index = this.position(&index, &text.len(), "string")?;
                this.substring(text, &index, &Term::int(1))
            }
            _ => this.mismatch("TypeError", "indexing", &[&operands[0], &operands[1]]),
        })
    }

    /// An index counted from the start. Raises if it is out of range.
    fn position(&mut self, index: &Term, len: &Term, what: &str) -> Eval<Term> {
        let position = self.state.path.simplify(&index.is_negative()).ite(&index.add(len), index);
        let outside = position.is_negative().or(&len.le(&position));
        self.when(&outside, |this| {
            this.raise_new("IndexError", &format!("{what} index out of range"))
        })?;
        Ok(position)
    }

    pub(super) fn item_at(&mut self, items: &Seq, position: &Term) -> Eval {
        if !(items.is_exact() && position.is_known()) {
            self.spend(items.weight())?;
        }
        let (item, fact) = items.at(position);
        self.assume(&fact).map(|()| item)
    }

    fn substring(&mut self, text: &Term, start: &Term, len: &Term) -> Eval {
        let is_ascii =
            text.as_str().is_some_and(|known| text.bounds().low == Some(known.len() as i64));
        let part = text.substr(start, len);
        self.scan(if is_ascii { &part } else { text })?;
        self.reserve_text(0).map(|()| Value::Str(part))
    }

    /// Sets an item, or deletes it if there is no value.
    pub(super) fn change_item(
        &mut self,
        owner: &Value,
        index: &Value,
        value: Option<&Value>,
    ) -> Eval<()> {
        let change = &mut |this: &mut Self, operands: &[Value]| {
            match (&operands[0], operands[1].as_integer(), value) {
                (Value::Container(Kind::Dict, handle), _, Some(value)) => {
                    this.store(Kind::Dict, handle, &operands[1], value)?;
                }
                (Value::Container(Kind::Dict, handle), _, None) => {
                    this.value_of_key(handle, &operands[1])?;
                    this.discard(Kind::Dict, handle, &operands[1])?;
                }
                (Value::Container(Kind::List, handle), Some(index), _) => {
                    let position =
                        this.position(&index, &this.state.store.items(handle).len(), "list")?;
                    this.splice(handle, &position, 1, value)?;
                }
                _ => {
                    return this.mismatch(
                        "TypeError",
                        "changing an item",
                        &[&operands[0], &operands[1]],
                    );
                }
            }
            Ok(Value::None)
        };
        self.each_of(&[owner.clone(), index.clone()], change).map(drop)
    }

    /// Takes `removed` items out of a list at a position, and puts `value` there.
    pub(super) fn splice(
        &mut self,
        handle: &Handle,
        position: &Term,
        removed: usize,
        value: Option<&Value>,
    ) -> Eval<()> {
        self.spend(value.map_or(0, Value::weight))?;
        let items = self.items_mut(handle)?;
        if let Some(at) = position.as_i64().filter(|_| items.is_exact()).map(|at| at as usize) {
            let moved = if removed == value.iter().len() { 0 } else { items.parts().len() - at };
            items.splice(at..at + removed, value.cloned());
            return self.spend(moved / 64);
        }
        let mut items = std::mem::take(items);
        items.extend(value.cloned().map(Part::item));
        let len = items.len().plus(-(removed as i64)).greatest(&Term::int(0));
        *self.items_mut(handle)? = self.shuffled(&items, len)?;
        Ok(())
    }

    pub(super) fn slice(
        &mut self,
        owner: &Value,
        start: &Value,
        stop: &Value,
        step: &Value,
    ) -> Eval {
        let mut limits = [None, None, None];
        for (limit, value) in limits.iter_mut().zip([start, stop, step]) {
            *limit = value.as_integer();
            if limit.is_none() && !matches!(value, Value::None) {
                return self.mismatch("TypeError", "a slice", &[value]);
            }
        }
        let [start, stop, step] = limits;
        let len = match owner {
            Value::Str(text) => text.len(),
            Value::Container(Kind::List | Kind::Tuple | Kind::Range, it) => {
                self.state.store.items(it).len()
            }
            _ => return self.mismatch("TypeError", "a slice", &[owner]),
        };
        if let Some(step) = step.filter(|step| step.as_i64() != Some(1)) {
            return self.stride(owner, &len, [start, stop], &step);
        }
        let zero = Term::int(0);
        let from = start.as_ref().map_or(zero.clone(), |start| self.clamp(start, &len, 0));
        let to = stop.as_ref().map_or(len.clone(), |stop| self.clamp(stop, &len, 0));
        let mut count = to.sub(&from).greatest(&zero);
        // These hold anyway. Said outright, they give the count the bounds that the plan wrote.
        match (&start, &stop) {
            (Some(start), _) if start.is_negative() == Term::TRUE => {
                count = count.least(&start.neg())
            }
            (Some(start), Some(stop))
                if self.decide(&start.is_negative().or(&stop.is_negative())) == Some(false) =>
            {
                count = count.least(&stop.sub(start).greatest(&zero));
            }
            _ => {}
        }
        match owner {
            Value::Container(kind, handle) => {
                let items = self.sub_seq(&self.state.store.items(handle), &from, &count)?;
                self.container(*kind, items)
            }
            _ => {
                let text = self.str(owner)?;
                self.substring(&text, &from, &count)
            }
        }
    }

    /// One end of a slice, between `shift` and `len + shift`.
    pub(super) fn clamp(&self, end: &Term, len: &Term, shift: i64) -> Term {
        let (from_end, from_start) =
            (end.add(len).greatest(&Term::int(shift)), end.least(&len.plus(shift)));
        self.state.path.simplify(&end.is_negative()).ite(&from_end, &from_start)
    }

    /// A slice whose step is not one.
    fn stride(&mut self, owner: &Value, len: &Term, ends: [Option<Term>; 2], step: &Term) -> Eval {
        self.raise_if(&step.equals(&Term::int(0)), "ValueError", "slice step cannot be zero")?;
        let Some(step) = step.as_i64() else {
            return self.refuse("a slice whose step is not known is not supported");
        };
        let shift = if step < 0 { -1 } else { 0 };
        let (low, high) = (Term::int(shift), len.plus(shift));
        let defaults = if step < 0 { [high, low] } else { [low, high] };
        let [from, to] = [0, 1].map(|at| {
            ends[at].as_ref().map_or(defaults[at].clone(), |end| self.clamp(end, len, shift))
        });
        let positions = self.range(&from, &to, &Term::int(step))?;
        let (positions, items) = (self.collect(&positions)?, self.collect(owner)?);
        let picked: Option<Seq> = positions.exact().and_then(|positions| {
            positions.map(|at| items.get(at.as_integer()?.as_i64()? as usize).cloned()).collect()
        });
        match owner {
            Value::Container(kind, _) => {
                let picked = picked.map_or_else(|| self.shuffled(&items, positions.len()), Ok)?;
                self.container(*kind, picked)
            }
            _ => {
                let text = self.str(owner)?;
                let known: Option<String> =
                    picked.and_then(|picked| picked.exact()?.map(Value::as_known_str).collect());
                Ok(match known {
                    Some(known) => derived(known, &[&text]),
                    None => Value::Str(Term::func(
                        "stride",
                        Func::Str,
                        &[&text, &from, &to, &Term::int(step)],
                    )),
                })
            }
        }
    }

    /// `count` items from `start`, all of which are there.
    pub(super) fn sub_seq(&mut self, items: &Seq, start: &Term, count: &Term) -> Eval<Seq> {
        let parts = items.parts();
        if let Some((start, count)) =
            start.as_i64().zip(count.as_i64()).filter(|_| items.is_exact())
        {
            return Ok(parts[start as usize..][..count as usize].iter().cloned().collect());
        }
        self.spend(parts.len())?;
        let plain = parts.iter().take_while(|part| part.len().as_i64() == Some(1)).count() as i64;
        Ok(match (parts, start.as_i64(), count.as_i64()) {
            (_, Some(start), Some(count)) if start + count <= plain => {
                parts[start as usize..][..count as usize].iter().cloned().collect()
            }
            (_, Some(start), _) if start <= plain && *count == items.len().plus(-start) => {
                parts[start as usize..].iter().cloned().collect()
            }
            ([Part::Run(run)], ..) => {
                Run { len: count.clone(), start: run.start.add(start), ..Run::clone(run) }.into()
            }
            _ => self.shuffled(items, count.clone())?,
        })
    }
}
