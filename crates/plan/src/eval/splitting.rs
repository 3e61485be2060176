//! Taking strings apart, and joining them.

use super::strings::{derived, is_space};
use super::{Eval, Given, Machine};
use crate::state::{Kind, Part, Run, Seq, Source, Value};
use crate::term::{Func, Taint, Term, Traits};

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

impl Machine<'_> {
    fn known_pieces(&mut self, pieces: Vec<&str>, inputs: &[&Term]) -> Eval {
        self.container(Kind::List, pieces.into_iter().map(|piece| derived(piece, inputs)).collect())
    }

    fn unknown_pieces(&mut self, text: &Term, key: Term, len: Term, shortest: u8) -> Eval {
        let run =
            Run { len, key, start: Term::int(0), source: Source::Pieces(text.clone(), shortest) };
        self.container(Kind::List, Seq::from(run))
    }

    pub(super) fn split_lines(&mut self, text: &Term, given: &Given) -> Eval {
        let [keep_ends] = self.take(given, ["keepends"], 0)?;
        let keep_ends = self.truth(keep_ends)?;
        if let Some((known, keep_ends)) = text.as_str().zip(keep_ends.as_bool()) {
            self.reserve_items(known.matches(is_line_break).count())?;
            return self.known_pieces(lines(known, keep_ends), &[text]);
        }
        let count = Term::func("line count", Func::AtLeast(1), &[text]);
        let key = Term::func("splitlines", Func::Int, &[text, &keep_ends]);
        self.unknown_pieces(text, key, text.len().is_positive().ite(&count, &Term::int(0)), 0)
    }

    pub(super) fn split(&mut self, text: &Term, given: &Given, name: &'static str) -> Eval {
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
            let separator = separator.as_ref().and_then(Term::as_str);
            self.reserve_items(match separator {
                Some(separator) => known.matches(separator).take(most).count(),
                None => known.split(is_space).filter(|word| !word.is_empty()).take(most).count(),
            })?;
            let mut pieces = match (separator, name) {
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

    pub(super) fn partition(&mut self, text: &Term, given: &Given, name: &'static str) -> Eval {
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

    pub(super) fn join_strings(&mut self, separator: &Term, given: &Given) -> Eval {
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
