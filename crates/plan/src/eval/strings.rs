//! The methods of strings. Each computes its result if it can, and else says what is known of it.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Eval, Given, Machine};
use crate::state::{Kind, Value};
use crate::term::{Func, Taint, Term};

/// Text computed from `inputs`. It is data if any of them holds data.
pub fn derived(text: impl Into<String>, inputs: &[&Term]) -> Value {
    Value::Str(Term::text(text, Term::taint_from(inputs) == Taint::Wholly))
}

pub fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\x1c'..='\x1f').contains(&character)
}

fn capitalize(text: &str) -> String {
    let first = text.chars().next().map_or(0, char::len_utf8);
    text[..first].to_uppercase() + &text[first..].to_lowercase()
}

type Method<T> = (&'static str, fn(&str) -> T);

const RECASINGS: [Method<String>; 5] = [
    ("lower", str::to_lowercase),
    ("upper", str::to_uppercase),
    ("casefold", |text| {
        text.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect()
    }),
    ("capitalize", capitalize),
    ("title", |text| {
        text.split_inclusive(|c: char| !c.is_lowercase() && !c.is_uppercase())
            .map(capitalize)
            .collect()
    }),
];

/// Each is also false of the empty string.
const CLASSES: [Method<bool>; 7] = [
    ("isdigit", |text| text.chars().all(|c| c.is_ascii_digit())),
    ("isnumeric", |text| text.chars().all(char::is_numeric)),
    ("isalpha", |text| text.chars().all(char::is_alphabetic)),
    ("isalnum", |text| text.chars().all(char::is_alphanumeric)),
    ("isspace", |text| text.chars().all(is_space)),
    ("islower", |text| text.contains(char::is_lowercase) && !text.contains(char::is_uppercase)),
    ("isupper", |text| text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)),
];

/// Whether replacing every `old` with `new` leaves no `old` behind.
fn removes_all(old: &str, new: &str) -> bool {
    let overlaps = |a: &str, b: &str| a.char_indices().any(|(at, _)| b.starts_with(&a[at..]));
    !(new.contains(old) || old.contains(new) || overlaps(old, new) || overlaps(new, old))
}

impl Machine<'_> {
    pub(super) fn str_argument(&mut self, given: &Given, value: &Value) -> Eval<Term> {
        match value {
            Value::Str(text) => self.scan(text).map(|()| text.clone()),
            _ => self.mismatch(
                "TypeError",
                &format!("this argument of `{}()`", given.name),
                &[value],
            ),
        }
    }

    pub(super) fn int_argument(&mut self, given: &Given, value: &Value) -> Eval<Term> {
        match value.as_integer() {
            Some(number) => Ok(number),
            None => self.mismatch(
                "TypeError",
                &format!("this argument of `{}()`", given.name),
                &[value],
            ),
        }
    }

    fn only_str(&mut self, given: &Given) -> Eval<Term> {
        let [value] = self.take(given, ["text"], 1)?;
        self.str_argument(given, value)
    }

    pub(super) fn str_method(&mut self, text: &Term, given: &Given) -> Eval {
        if let Some((test, yes, no)) = text.small_choice() {
            return self.branch(
                test,
                |this| this.str_method(yes, given),
                |this| this.str_method(no, given),
            );
        }
        self.reserve_text(text.least_bytes())?;
        if let Some(&(name, recase)) = RECASINGS.iter().find(|method| method.0 == given.name) {
            self.take(given, [], 0)?;
            let unknown = || Value::Str(Term::func(name, Func::Recased, &[text]));
            return Ok(text.as_str().map_or_else(unknown, |known| derived(recase(known), &[text])));
        }
        if let Some(&(name, test)) = CLASSES.iter().find(|method| method.0 == given.name) {
            self.take(given, [], 0)?;
            let unknown = || Term::func(name, Func::Test, &[text]);
            let holds = text.as_str().map_or_else(unknown, |known| Term::Bool(test(known)));
            return Ok(Value::Bool(text.len().is_positive().and(&holds)));
        }
        match given.name {
            "strip" => self.strip(text, given, "strip"),
            "lstrip" => self.strip(text, given, "lstrip"),
            "rstrip" => self.strip(text, given, "rstrip"),
            "startswith" => self.has_affix(text, given, Term::starts_with),
            "endswith" => self.has_affix(text, given, Term::ends_with),
            "split" => self.split(text, given, "split"),
            "rsplit" => self.split(text, given, "rsplit"),
            "partition" => self.partition(text, given, "partition"),
            "rpartition" => self.partition(text, given, "rpartition"),
            "find" => self.find(text, given, "find"),
            "rfind" => self.find(text, given, "rfind"),
            "splitlines" => self.split_lines(text, given),
            "replace" => self.replace(text, given),
            "join" => self.join_strings(text, given),
            "format" => self.brace_format(text, given),
            "count" => {
                let part = self.only_str(given)?;
                Ok(Value::Int(match text.as_str().zip(part.as_str()) {
                    Some((text, part)) => Term::int(text.matches(part).count()),
                    None => text
                        .contains(&part)
                        .ite(&Term::func("count", Func::AtLeast(1), &[text, &part]), &Term::int(0)),
                }))
            }
            _ => self.no_method(&Value::Str(text.clone()), given.name),
        }
    }

    fn strip(&mut self, text: &Term, given: &Given, name: &'static str) -> Eval {
        let characters = match self.take(given, ["chars"], 0)? {
            [Value::None] => None,
            [characters] => Some(self.str_argument(given, characters)?),
        };
        let inputs: Vec<_> = [text].into_iter().chain(&characters).collect();
        let Some(mut rest) = text.as_str().filter(|_| inputs.iter().all(|input| input.is_known()))
        else {
            return Ok(Value::Str(Term::func(name, Func::Part(0), &inputs)));
        };
        let listed = characters.as_ref().and_then(Term::as_str);
        self.spend(listed.map_or(0, str::len) / 16)?;
        let listed: Option<FxHashSet<_>> = listed.map(|listed| listed.chars().collect());
        let goes = |it| listed.as_ref().map_or(is_space(it), |listed| listed.contains(&it));
        if name != "rstrip" {
            rest = rest.trim_start_matches(goes);
        }
        if name != "lstrip" {
            rest = rest.trim_end_matches(goes);
        }
        Ok(derived(rest, &inputs))
    }

    fn has_affix(&mut self, text: &Term, given: &Given, test: fn(&Term, &Term) -> Term) -> Eval {
        let affixes = match self.take(given, ["affix"], 1)? {
            [Value::Container(Kind::Tuple, handle)] => self.state.store.items(handle),
            [affix] => Rc::new([affix.clone()].into_iter().collect()),
        };
        let mut found = Term::FALSE;
        for part in affixes.parts() {
            let (affix, when) = part.any();
            let fits = |this: &mut Self| {
                this.each(&affix, &mut |this, affix| {
                    Ok(Value::Bool(test(text, &this.str_argument(given, affix)?)))
                })
            };
            // An affix of the wrong type raises only where it is there, and is reached.
            found = found.or(&match &affix {
                Value::Str(affix) => self.scan(affix).map(|()| when.and(&test(text, affix)))?,
                _ => {
                    let is_reached = when.and(&found.not());
                    let fits = self.branch(&is_reached, fits, |_| Ok(Value::bool(false)))?;
                    self.truth(&fits)?
                }
            });
        }
        Ok(Value::Bool(found))
    }

    fn find(&mut self, text: &Term, given: &Given, name: &'static str) -> Eval {
        let part = self.only_str(given)?;
        Ok(Value::Int(match text.as_str().zip(part.as_str()) {
            Some((text, part)) => {
                let at = if name == "find" { text.find(part) } else { text.rfind(part) };
                at.map_or(Term::int(-1), |at| Term::int(text[..at].chars().count()))
            }
            None => text
                .contains(&part)
                .ite(&Term::func(name, Func::AtLeast(0), &[text, &part]), &Term::int(-1)),
        }))
    }

    fn replace(&mut self, text: &Term, given: &Given) -> Eval {
        let [old, new, most] = self.take(given, ["old", "new", "count"], 2)?;
        let (old, new) = (self.str_argument(given, old)?, self.str_argument(given, new)?);
        let most =
            if let Value::None = most { Term::int(-1) } else { self.int_argument(given, most)? };
        let inputs = [text, &old, &new, &most];
        if let (Some(known), Some(old), Some(new), true) =
            (text.as_str(), old.as_str(), new.as_str(), most.is_known())
        {
            let most =
                most.as_i64().and_then(|most| usize::try_from(most).ok()).unwrap_or(usize::MAX);
            self.reserve_text(known.matches(old).take(most).count().saturating_mul(new.len()))?;
            return Ok(derived(known.replacen(old, new, most), &inputs));
        }
        let result = Term::func("replace", Func::Str, &inputs);
        let [had_text, adds_text, has_text] =
            [text, &new, &result].map(|it| it.len().is_positive());
        self.assume(&self.state.path.simplify(&had_text.and(&adds_text)).implies(&has_text))?;
        let never_grows = new.len().le(&old.len());
        self.assume(&never_grows.implies(&result.len().le(&text.len())))?;
        if old.as_str().zip(new.as_str()).is_some_and(|(old, new)| removes_all(old, new)) {
            self.assume(&most.is_negative().implies(&result.contains(&old).not()))?;
        }
        Ok(Value::Str(result))
    }
}
