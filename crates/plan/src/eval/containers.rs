//! The methods of lists, sets and dicts that are not in the prelude.

use std::rc::Rc;

use super::{Eval, Given, Machine};
use crate::state::{Handle, Kind, Part, Seq, Value};
use crate::term::Term;

impl Machine<'_> {
    pub(super) fn container_method(&mut self, kind: Kind, handle: &Handle, given: &Given) -> Eval {
        use Kind::{Dict, List, Set};
        let this = Value::Container(kind, handle.clone());
        match (kind, given.name) {
            (List, "append") => {
                let [item] = self.take(given, ["item"], 1)?;
                self.spend(item.weight())?;
                self.items_mut(handle)?.extend([Part::item(item.clone())]);
            }
            (List, "extend") => match self.take(given, ["items"], 1)? {
                // What a generator gave before it raised stays in the list.
                [items @ Value::Generator(_)] => {
                    self.call_prelude("_collect", [items.clone(), this])?;
                }
                [items] => {
                    let items = self.collect(items)?;
                    self.spend(items.weight())?;
                    self.items_mut(handle)?.extend(items.parts().iter().cloned());
                }
            },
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
