//! `str`, `repr` and `print`.

use std::fmt::Write;

use super::{Args, Eval, Machine, Mode};
use crate::limits::deeper;
use crate::state::{Handle, Kind, Value};
use crate::term::{Func, Taint, Term, Traits};

/// Text that a proof does not follow.
pub fn unknown_text() -> Term {
    Term::fresh(Traits::string(Taint::Unsure))
}

/// A number may come from an effect's result, and nothing tracks that. So its text is data.
pub fn number_text(text: String) -> Term {
    Term::text(text, true)
}

pub fn float_repr(number: f64) -> String {
    let text = format!("{number:?}");
    match text
        .split_once('e')
        .and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)))
    {
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None => text,
    }
}

fn quoted(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut out = String::from(quote);
    for character in text.chars() {
        // After a letter, Rust escapes the characters that Python does not print.
        let is_printable = || String::from_iter(['a', character]).escape_debug().count() == 2;
        let _ = match (character, u32::from(character)) {
            ('\\' | '\n' | '\r' | '\t', _) => write!(out, "{}", character.escape_default()),
            _ if character == quote => write!(out, "\\{quote}"),
            _ if (' '..='~').contains(&character) || is_printable() => out.write_char(character),
            (_, code @ ..0x100) => write!(out, "\\x{code:02x}"),
            (_, code @ ..0x10000) => write!(out, "\\u{code:04x}"),
            (_, code) => write!(out, "\\U{code:08x}"),
        };
    }
    out.push(quote);
    out
}

impl Machine<'_> {
    pub fn str(&mut self, value: &Value) -> Eval<Term> {
        match value {
            Value::Str(text) => Ok(text.clone()),
            Value::Exception(exception) => Ok(exception.message.clone()),
            Value::Choice(options) => self.text_of_each(options, Self::str),
            _ => self.repr(value),
        }
    }

    pub fn repr(&mut self, value: &Value) -> Eval<Term> {
        self.nested_repr(value, 0)
    }

    fn text_of_each(
        &mut self,
        options: &[(Term, Value)],
        text: fn(&mut Self, &Value) -> Eval<Term>,
    ) -> Eval<Term> {
        let mut result: Option<Term> = None;
        for (guard, option) in options {
            let here = text(self, option)?;
            result = Some(result.map_or(here.clone(), |other| guard.ite(&here, &other)));
        }
        result.ok_or(super::Ended)
    }

    fn nested_repr(&mut self, value: &Value, depth: u32) -> Eval<Term> {
        self.spend(1)?;
        self.check_depth(depth)?;
        Ok(match value {
            Value::None => Term::literal("None"),
            Value::Bool(truth) => truth.ite(&Term::literal("True"), &Term::literal("False")),
            Value::Int(number) => match number.as_int() {
                Some(known) => number_text(known.to_string()),
                None => Term::func("digits", Func::Digits, &[number]),
            },
            Value::Float(Some(number)) => number_text(float_repr(*number)),
            Value::Str(text) => match text.as_str() {
                Some(known) => {
                    self.reserve_text(known.len())?;
                    Term::text(quoted(known), Term::taint_from(&[text]) == Taint::Wholly)
                }
                None => Term::func("repr", Func::Str, &[text]),
            },
            Value::Container(kind, handle) => {
                deeper(|| self.container_repr(*kind, handle, depth + 1))?
            }
            Value::Exception(exception) => match exception.class {
                Some(class) => {
                    // A `KeyError` has quoted its key already.
                    let text = &exception.message;
                    let is_bare =
                        text.len().is_positive().not().or(&Term::Bool(class == "KeyError"));
                    let message = is_bare.ite(text, &self.repr(&Value::Str(text.clone()))?);
                    self.concat_all(&[
                        Term::literal(format!("{class}(")),
                        message,
                        Term::literal(")"),
                    ])?
                }
                None => unknown_text(),
            },
            Value::Float(None) | Value::Choice(_) | Value::Lost => unknown_text(),
            Value::Function(_)
            | Value::Generator(_)
            | Value::Builtin(_)
            | Value::Method(..)
            | Value::Layer(_)
            | Value::Unbound => Term::literal(format!("<{}>", value.type_name())),
        })
    }

    fn container_repr(&mut self, kind: Kind, handle: &Handle, depth: u32) -> Eval<Term> {
        let items = if kind == Kind::Dict {
            self.state.store.items(handle)
        } else {
            self.members(kind, handle)?
        };
        let Some(values) = items.exact() else { return Ok(unknown_text()) };
        let (open, close) = match (kind, items.parts().len()) {
            (Kind::List, _) => ("[".into(), "]"),
            (Kind::Tuple, 1) => ("(".into(), ",)"),
            (Kind::Tuple, _) => ("(".into(), ")"),
            (Kind::Set, 0) => ("set(".into(), ")"),
            (Kind::Set | Kind::Dict, _) => ("{".into(), "}"),
            (Kind::Range | Kind::Keys | Kind::Values | Kind::Items, _) => {
                (format!("{}([", kind.name()), "])")
            }
        };
        let mut texts = vec![Term::literal(open)];
        for (at, mut value) in values.enumerate() {
            texts.extend((at > 0).then(|| Term::literal(", ")));
            if kind == Kind::Dict {
                texts.extend([self.nested_repr(value.half(0), depth)?, Term::literal(": ")]);
                value = value.half(1);
            }
            texts.push(self.nested_repr(value, depth)?);
        }
        texts.push(Term::literal(close));
        self.concat_all(&texts)
    }

    pub(super) fn print(&mut self, args: Args) -> Eval {
        let (mut separator, mut end) = (Term::literal(" "), Term::literal("\n"));
        for (name, value) in &args.keywords {
            match (&**name, value) {
                ("flush", _) | ("sep" | "end", Value::None) => {}
                ("sep", _) => separator = self.str(value)?,
                ("end", _) => end = self.str(value)?,
                _ => return self.refuse(format!("`print({name}=...)` is not supported")),
            }
        }
        let Some(values) = args.positional.exact().filter(|_| !self.is_proving()) else {
            return Ok(Value::None);
        };
        let mut texts = Vec::new();
        for (at, value) in values.enumerate() {
            texts.extend((at > 0).then(|| separator.clone()));
            texts.push(self.str(value)?);
        }
        texts.push(end);
        let line = self.concat_all(&texts)?;
        let line = line.as_str().unwrap_or_default();
        match &mut self.mode {
            Mode::Load(printed) => printed.push_str(line),
            Mode::Perform { world, .. } => world.print(line),
            Mode::Prove => {}
        }
        // Kept output is memory, so it costs more than a string that may be freed.
        self.spend(if matches!(self.mode, Mode::Load(_)) { line.len() / 16 } else { 0 })?;
        Ok(Value::None)
    }
}
