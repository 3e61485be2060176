//! The methods of strings. Each computes its result if it can, and else says what is known of it.

use std::rc::Rc;

use super::{Eval, Given, Machine};
use crate::state::{Kind, Part, Run, Seq, Source, Value};
use crate::term::{Func, Taint, Term, Traits};

/// Text computed from `inputs`. It is data if any of them holds data.
pub fn derived(text: impl Into<String>, inputs: &[&Term]) -> Value {
    Value::Str(Term::text(text, Term::taint_from(inputs) == Taint::Wholly))
}

pub fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\x1c'..='\x1f').contains(&character)
}

fn is_line_break(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn lines(mut text: &str, keep_ends: bool) -> Vec<&str> {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let end = text.find(is_line_break).unwrap_or(text.len());
        let width = if text[end..].starts_with("\r\n") {
            2
        } else {
            text[end..].chars().next().map_or(0, char::len_utf8)
        };
        lines.push(&text[..if keep_ends { end + width } else { end }]);
        text = &text[end + width..];
    }
    lines
}

/// Splits at white space, into at most `most` pieces.
fn words(text: &str, most: usize, from_end: bool) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), text);
    loop {
        rest = if from_end {
            rest.trim_end_matches(is_space)
        } else {
            rest.trim_start_matches(is_space)
        };
        let cut = if from_end {
            rest.rsplit_once(is_space).map(|(a, b)| (b, a))
        } else {
            rest.split_once(is_space)
        };
        match cut.filter(|_| words.len() + 1 < most) {
            Some((word, others)) => {
                words.push(word);
                rest = others;
            }
            None => {
                return words
                    .into_iter()
                    .chain(Some(rest).filter(|rest| !rest.is_empty()))
                    .collect();
            }
        }
    }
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
            Value::Str(text) => Ok(text.clone()),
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
        self.reserve_text(text.as_str().map_or(0, str::len))?;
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
        let goes =
            |character| listed.map_or(is_space(character), |listed| listed.contains(character));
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
            found = found.or(&when.and(&test(text, &self.str_argument(given, &affix)?)));
        }
        Ok(Value::Bool(found))
    }

    fn known_pieces(&mut self, pieces: Vec<&str>, inputs: &[&Term]) -> Eval {
        self.spend(pieces.len())?;
        self.container(Kind::List, pieces.into_iter().map(|piece| derived(piece, inputs)).collect())
    }

    fn unknown_pieces(&mut self, text: &Term, key: Term, len: Term, shortest: u8) -> Eval {
        let run =
            Run { len, key, start: Term::int(0), source: Source::Pieces(text.clone(), shortest) };
        self.container(Kind::List, Seq::from(run))
    }

    fn split_lines(&mut self, text: &Term, given: &Given) -> Eval {
        let [keep_ends] = self.take(given, ["keepends"], 0)?;
        let keep_ends = self.truth(keep_ends)?;
        if let Some((known, keep_ends)) = text.as_str().zip(keep_ends.as_bool()) {
            return self.known_pieces(lines(known, keep_ends), &[text]);
        }
        let count = Term::func("line count", Func::AtLeast(1), &[text]);
        let key = Term::func("splitlines", Func::Int, &[text, &keep_ends]);
        self.unknown_pieces(text, key, text.len().is_positive().ite(&count, &Term::int(0)), 0)
    }

    fn split(&mut self, text: &Term, given: &Given, name: &'static str) -> Eval {
        let [separator, cuts] = self.take(given, ["sep", "maxsplit"], 0)?;
        let cuts =
            if let Value::None = cuts { Term::int(-1) } else { self.int_argument(given, cuts)? };
        let separator = if let Value::None = separator {
            None
        } else {
            Some(self.separator(given, separator)?)
        };
        let inputs: Vec<_> = [text, &cuts].into_iter().chain(&separator).collect();
        if let Some(known) = text.as_str().filter(|_| inputs.iter().all(|input| input.is_known())) {
            let most = cuts
                .as_i64()
                .and_then(|cuts| usize::try_from(cuts).ok())
                .map_or(usize::MAX, |cuts| cuts + 1);
            let mut pieces = match (separator.as_ref().and_then(Term::as_str), name) {
                (None, _) => words(known, most, name == "rsplit"),
                (Some(separator), "rsplit") => known.rsplitn(most, separator).collect(),
                (Some(separator), _) => known.splitn(most, separator).collect(),
            };
            if name == "rsplit" {
                pieces.reverse();
            }
            return self.known_pieces(pieces, &inputs);
        }
        let count = match &separator {
            Some(separator) => {
                let several = Term::func("piece count", Func::AtLeast(2), &[text, separator]);
                text.contains(separator).ite(&several, &Term::int(1))
            }
            None => Term::func("word count", Func::AtLeast(0), &[text]),
        };
        let len = cuts.is_negative().ite(&count, &count.least(&cuts.plus(1)));
        self.unknown_pieces(
            text,
            Term::func(name, Func::Int, &inputs),
            len,
            u8::from(separator.is_none()),
        )
    }

    fn separator(&mut self, given: &Given, value: &Value) -> Eval<Term> {
        let separator = self.str_argument(given, value)?;
        self.raise_if(&separator.len().is_positive().not(), "ValueError", "empty separator")?;
        Ok(separator)
    }

    fn partition(&mut self, text: &Term, given: &Given, name: &'static str) -> Eval {
        let [separator] = self.take(given, ["sep"], 1)?;
        let separator = self.separator(given, separator)?;
        let inputs = [text, &separator];
        let [head, tail] = match text.as_str().zip(separator.as_str()) {
            Some((known, at)) => {
                let halves =
                    if name == "partition" { known.split_once(at) } else { known.rsplit_once(at) };
                <[&str; 2]>::from(halves.unwrap_or_default()).map(|half| derived(half, &inputs))
            }
            None => [0, 1].map(|side| {
                Value::Str(Term::func(name, Func::Part(0), &[text, &separator, &Term::int(side)]))
            }),
        };
        let mut unsplit = [Value::Str(text.clone()), derived("", &inputs), derived("", &inputs)];
        if name == "rpartition" {
            unsplit.reverse();
        }
        let split = Value::tuple([head, Value::Str(separator.clone()), tail]);
        Ok(Value::choose(&text.contains(&separator), &split, &Value::tuple(unsplit)))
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
        if old.as_str().zip(new.as_str()).is_some_and(|(old, new)| removes_all(old, new)) {
            self.assume(&most.is_negative().implies(&result.contains(&old).not()))?;
        }
        Ok(Value::Str(result))
    }

    fn join_strings(&mut self, separator: &Term, given: &Given) -> Eval {
        let [items] = self.take(given, ["items"], 1)?;
        let items = self.collect(items)?;
        self.spend(items.parts().len())?;
        let (mut texts, mut started, nothing) = (Vec::new(), Term::FALSE, Term::literal(""));
        for part in items.parts() {
            let (item, when) = match part {
                Part::Item { when, value } => (value.clone(), when.clone()),
                Part::Run(run) => (run.any().0, run.len.is_positive()),
            };
            let checked = |this: &mut Self| {
                this.each(&item, &mut |this, it| this.str_argument(given, it).map(Value::Str))
            };
            let text = self.branch(&when, checked, |_| Ok(Value::Str(nothing.clone())))?;
            let mut text = self.str(&text)?;
            if let Part::Run(_) = part {
                // The run's text begins with one of its items, so it is data if they all are.
                let is_data = item.options().iter().all(
                    |(_, it)| matches!(it, Value::Str(it) if it.traits().taint == Taint::Wholly),
                );
                let joined = Term::fresh(Traits::string(if is_data {
                    Taint::Wholly
                } else {
                    Taint::Unsure
                }));
                text = when.ite(&joined, &nothing);
            }
            texts.extend([started.and(&when).ite(separator, &nothing), text]);
            started = started.or(&when);
        }
        self.concat_all(&texts).map(Value::Str)
    }
}
