//! Sorting.

use super::{Eval, Machine};
use crate::limits::deeper;
use crate::state::{Handle, Kind, Seq, Value};
use crate::term::{Term, Traits};

impl Machine<'_> {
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
        let known = self.are_known(&keys, 0)?.then(|| keys.exact()).flatten();
        let (Some(keys), Some(values), Some(reverse)) =
            (known, items.exact(), self.truth(reverse)?.as_bool())
        else {
            // Keys that hold `None` have no order, and a proof cannot tell whether these do.
            self.raise_if(&Term::fresh(Traits::BOOL), "TypeError", "the items have no order")?;
            return self.shuffled(&items, items.len());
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

    /// Whether these hold nothing unknown that sorting would look at.
    fn are_known(&mut self, values: &Seq, depth: u32) -> Eval<bool> {
        self.spend(values.parts().len())?;
        self.check_depth(depth)?;
        let Some(values) = values.exact() else { return Ok(false) };
        for value in values {
            let is_known = match value {
                Value::Bool(term) | Value::Int(term) | Value::Str(term) => term.is_known(),
                Value::Container(_, handle) => {
                    let items = self.state.store.items(handle);
                    deeper(|| self.are_known(&items, depth + 1))?
                }
                Value::Float(None) | Value::Choice(_) | Value::Lost => false,
                _ => true,
            };
            if !is_known {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
