//! Indexes, slices, sorting and the methods of lists.

use std::rc::Rc;

use super::strings::derived;
use super::{Eval, Given, Machine};
use crate::state::{Handle, Kind, Part, Run, Seq, Value};
use crate::term::{Bounds, Func, Term, Traits};

/// Whether the value holds nothing unknown that sorting would look at.
fn is_known(machine: &Machine, value: &Value, depth: u32) -> bool {
    match value {
        Value::Bool(term) | Value::Int(term) | Value::Str(term) => term.is_known(),
        Value::Container(_, handle) if depth < 8 => {
            let items = machine.state.store.items(handle);
            items.exact().is_some_and(|mut items| items.all(|it| is_known(machine, it, depth + 1)))
        }
        Value::Float(None) | Value::Choice(_) | Value::Lost | Value::Container(..) => false,
        _ => true,
    }
}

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
            self.spend(items.parts().len())?;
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
    fn splice(
        &mut self,
        handle: &Handle,
        position: &Term,
        removed: usize,
        value: Option<&Value>,
    ) -> Eval<()> {
        let items = self.items_mut(handle)?;
        let count = items.parts().len();
        let work = match position.as_i64().filter(|_| items.is_exact()) {
            Some(at) => {
                items.splice(at as usize..at as usize + removed, value.cloned());
                if removed == value.iter().len() { 0 } else { (count - at as usize) / 64 }
            }
            None => {
                items.extend(value.cloned().map(Part::item));
                *items =
                    items.shuffled(items.len().plus(-(removed as i64)).greatest(&Term::int(0)));
                count
            }
        };
        self.spend(work)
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
    fn clamp(&self, end: &Term, len: &Term, shift: i64) -> Term {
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
                self.container(*kind, picked.unwrap_or_else(|| items.shuffled(positions.len())))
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
            _ => items.shuffled(count.clone()),
        })
    }

    pub(super) fn sorted(&mut self, items: &Value, key: &Value, reverse: &Value) -> Eval<Seq> {
        let items = self.collect(items)?;
        let keys = match key {
            Value::None => items.clone(),
            _ => {
                let all = Value::Container(Kind::Tuple, Handle::Fixed(items.clone()));
                let keys = self.call_prelude("_keys", [all, key.clone()])?;
                self.collect(&keys)?
            }
        };
        let known = keys.exact().filter(|keys| keys.clone().all(|key| is_known(self, key, 0)));
        let (Some(keys), Some(values), Some(reverse)) =
            (known, items.exact(), self.truth(reverse)?.as_bool())
        else {
            if !self.is_proving() {
                return self.refuse("sorting by keys that are nested this deeply is not supported");
            }
            // Keys that hold `None` have no order, and a proof cannot tell whether these do.
            self.raise_if(&Term::fresh(Traits::BOOL), "TypeError", "the items have no order")?;
            return Ok(items.shuffled(items.len()));
        };
        let mut entries: Vec<_> = keys.zip(values).collect();
        self.merge_sort(&mut entries, reverse)?;
        Ok(entries.into_iter().map(|entry| entry.1.clone()).collect())
    }

    /// A stable sort that stops when a comparison raises, which the standard one cannot do.
    fn merge_sort(&mut self, entries: &mut Vec<(&Value, &Value)>, reverse: bool) -> Eval<()> {
        if entries.len() < 2 {
            return Ok(());
        }
        let mut back = entries.split_off(entries.len() / 2);
        let mut front = std::mem::take(entries);
        self.merge_sort(&mut front, reverse)?;
        self.merge_sort(&mut back, reverse)?;
        let mut front = front.into_iter().peekable();
        for late in back {
            while let Some(early) = front.peek() {
                let (a, b) = if reverse { (early.0, late.0) } else { (late.0, early.0) };
                if self.before(a, b, false, 0)? == Term::TRUE {
                    break;
                }
                entries.extend(front.next());
            }
            entries.push(late);
        }
        entries.extend(front);
        Ok(())
    }

    pub(super) fn container_method(&mut self, kind: Kind, handle: &Handle, given: &Given) -> Eval {
        use Kind::{Dict, List, Set};
        let this = Value::Container(kind, handle.clone());
        match (kind, given.name) {
            (List, "append") => {
                let [item] = self.take(given, ["item"], 1)?;
                self.items_mut(handle)?.extend([Part::item(item.clone())]);
            }
            (List, "extend") => {
                let [items] = self.take(given, ["items"], 1)?;
                let items = self.collect(items)?;
                self.spend(items.parts().len())?;
                self.items_mut(handle)?.extend(items.parts().iter().cloned());
            }
            (List, "insert") => {
                let [index, item] = self.take(given, ["index", "item"], 2)?;
                let index = self.int_argument(given, index)?;
                let position = self.clamp(&index, &self.state.store.items(handle).len(), 0);
                self.splice(handle, &position, 0, Some(item))?;
            }
            (List, "sort") if given.positional.is_empty() => {
                let [key, reverse] = self.take(given, ["key", "reverse"], 0)?;
                let sorted = self.sorted(&this, key, reverse)?;
                *self.items_mut(handle)? = sorted;
            }
            (List, "reverse") => {
                self.take(given, [], 0)?;
                let reversed =
                    self.slice(&this, &Value::None, &Value::None, &Value::Int(Term::int(-1)))?;
                let reversed = self.collect(&reversed)?;
                *self.items_mut(handle)? = Rc::unwrap_or_clone(reversed);
            }
            (List | Set | Dict, "clear") => {
                self.take(given, [], 0)?;
                *self.items_mut(handle)? = Seq::default();
            }
            (List | Set | Dict, "copy") => {
                self.take(given, [], 0)?;
                return self.container(kind, Seq::clone(&self.state.store.items(handle)));
            }
            (Set, "add") => {
                let [item] = self.take(given, ["item"], 1)?;
                self.store(Set, handle, item, &Value::None)?;
            }
            (Set, "discard") => {
                let [item] = self.take(given, ["item"], 1)?;
                self.discard(Set, handle, item)?;
            }
            (Dict, "keys" | "values" | "items") => {
                self.take(given, [], 0)?;
                let view = match given.name {
                    "keys" => Kind::Keys,
                    "values" => Kind::Values,
                    _ => Kind::Items,
                };
                return Ok(Value::Container(view, handle.clone()));
            }
            _ => return self.no_method(&this, given.name),
        }
        Ok(Value::None)
    }
}

/// A length that is at most `len`.
pub fn at_most(len: &Term) -> Term {
    Term::fresh(Traits::int(Bounds::NATURAL)).least(len)
}
