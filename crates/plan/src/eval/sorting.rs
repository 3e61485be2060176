//! Sorting.

use std::rc::Rc;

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
        let is_unknown = self.holds_any(&keys, &Self::is_unknown, 0)?;
        let known = keys.exact().filter(|_| !is_unknown);
        let (Some(keys), Some(values), Some(reverse)) =
            (known, items.exact(), self.truth(reverse)?.as_bool())
        else {
            self.may_lack_order(&keys)?;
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

    /// In a proof, raises as ordering these unknown values would if they held `None`.
    pub(super) fn may_lack_order(&mut self, values: &Seq) -> Eval<()> {
        let may_be_none = |_: &Self, value: &Value| matches!(value, Value::None | Value::Lost);
        if self.holds_any(values, &may_be_none, 0)? {
            self.raise_if(&Term::fresh(Traits::BOOL), "TypeError", "the items have no order")?;
        }
        Ok(())
    }

    /// Whether `test` is true of anything that ordering these values would look at.
    fn holds_any(
        &mut self,
        values: &Seq,
        test: &dyn Fn(&Self, &Value) -> bool,
        depth: u32,
    ) -> Eval<bool> {
        self.spend(values.parts().len())?;
        self.check_depth(depth)?;
        for part in values.parts() {
            let value = part.any().0;
            let inner = match &value {
                _ if test(self, &value) => return Ok(true),
                Value::Container(_, handle) => self.state.store.items(handle),
                Value::Choice(options) => Rc::new(options.iter().map(|it| it.1.clone()).collect()),
                _ => continue,
            };
            if deeper(|| self.holds_any(&inner, test, depth + 1))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_unknown(&self, value: &Value) -> bool {
        match value {
            Value::Bool(term) | Value::Int(term) | Value::Str(term) => !term.is_known(),
            Value::Container(_, handle) => !self.state.store.items(handle).is_exact(),
            _ => matches!(value, Value::Float(None) | Value::Choice(_) | Value::Lost),
        }
    }
}
