//! Format specifications, `str.format` and `%`.

use num_traits::Signed;

use super::operators::as_float;
use super::strings::derived;
use super::text::{float_repr, number_text, unknown_text};
use super::{Eval, Given, Machine};
use crate::state::{Kind, Value};
use crate::term::{Func, Term};

/// `[[fill]align][sign][0][width][,][.precision][type]`.
#[derive(Default)]
struct Spec {
    fill: Option<char>,
    align: Option<char>,
    sign: Option<char>,
    width: usize,
    grouping: Option<char>,
    precision: Option<u16>,
    kind: Option<char>,
}

fn eat(text: &mut &str, choices: &str) -> Option<char> {
    let next = text.chars().next().filter(|next| choices.contains(*next))?;
    *text = &text[next.len_utf8()..];
    Some(next)
}

fn eat_digits<'a>(text: &mut &'a str) -> &'a str {
    let (digits, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    *text = rest;
    digits
}

impl Spec {
    fn parse(mut text: &str) -> Option<Self> {
        let mut spec = Self::default();
        if text.chars().nth(1).is_some_and(|second| "<>^".contains(second)) {
            spec.fill = text.chars().next();
            text = &text[spec.fill?.len_utf8()..];
        }
        (spec.align, spec.sign) = (eat(&mut text, "<>^"), eat(&mut text, "+- "));
        if eat(&mut text, "0").is_some() {
            (spec.fill, spec.align) = (spec.fill.or(Some('0')), spec.align.or(Some('=')));
        }
        spec.width = match eat_digits(&mut text) {
            "" => 0,
            digits => digits.parse().ok()?,
        };
        spec.grouping = eat(&mut text, ",_");
        if eat(&mut text, ".").is_some() {
            spec.precision = Some(eat_digits(&mut text).parse().ok()?);
        }
        spec.kind = eat(&mut text, "sdxf%");
        Some(spec)
            .filter(|spec| text.is_empty() && !(spec.align == Some('=') && spec.grouping.is_some()))
    }

    /// Formats a known value. Whether it can depends only on the value's type.
    fn apply(&self, value: &Value) -> Option<String> {
        if let Value::Str(text) = value {
            let fits = self.sign.or(self.grouping).is_none() && self.align != Some('=');
            let text: String = text
                .as_str()?
                .chars()
                .take(self.precision.map_or(usize::MAX, usize::from))
                .collect();
            return (fits && self.kind.is_none_or(|kind| kind == 's'))
                .then(|| self.pad("", &text, '<'));
        }
        let (float, integer) = (as_float(value)??, value.as_integer());
        let (integer, places) =
            (integer.as_ref().and_then(Term::as_int), self.precision.map_or(6, usize::from));
        let digits = match (self.kind, integer, self.precision) {
            (None | Some('d'), Some(integer), None) => integer.abs().to_string(),
            (Some('x'), Some(integer), None) if self.grouping.is_none() => {
                format!("{:x}", integer.abs())
            }
            (None, None, None) => float_repr(float.abs()),
            (Some('f'), ..) => format!("{:.places$}", float.abs()),
            (Some('%'), ..) => format!("{:.places$}%", float.abs() * 100.0),
            _ => return None,
        };
        let sign = if float.is_sign_negative() {
            Some('-')
        } else {
            self.sign.filter(|sign| *sign != '-')
        };
        Some(self.pad(&String::from_iter(sign), &self.group(&digits), '>'))
    }

    fn group(&self, mut number: &str) -> String {
        let whole = eat_digits(&mut number);
        let mut grouped = String::new();
        for (at, digit) in whole.char_indices() {
            grouped
                .extend(self.grouping.filter(|_| at > 0 && (whole.len() - at).is_multiple_of(3)));
            grouped.push(digit);
        }
        grouped + number
    }

    fn pad(&self, sign: &str, text: &str, usual: char) -> String {
        let gap = self.width.saturating_sub(sign.len() + text.chars().count());
        let fill = |count| self.fill.unwrap_or(' ').to_string().repeat(count);
        match self.align.unwrap_or(usual) {
            '<' => [sign, text, &fill(gap)].concat(),
            '^' => [&fill(gap / 2), sign, text, &fill(gap - gap / 2)].concat(),
            '=' => [sign, &fill(gap), text].concat(),
            _ => [&fill(gap), sign, text].concat(),
        }
    }
}

impl Machine<'_> {
    pub(super) fn format(&mut self, value: &Value, spec: &Term) -> Eval<Term> {
        if spec.as_str() == Some("") {
            return self.str(value);
        }
        let stand_in = match value {
            Value::Str(text) if !text.is_known() => Some(Value::Str(Term::literal(""))),
            Value::Int(number) | Value::Bool(number) if !number.is_known() => {
                Some(Value::Int(Term::int(0)))
            }
            Value::Float(None) => Some(Value::Float(Some(0.0))),
            Value::Str(_) | Value::Int(_) | Value::Bool(_) | Value::Float(_) => None,
            _ => {
                self.when(&spec.len().is_positive(), |this| {
                    this.mismatch("TypeError", "a format", &[value])
                })?;
                return self.str(value);
            }
        };
        let Some(written) = spec.as_str() else { return Ok(unknown_text()) };
        if let Value::Str(text) = value {
            self.reserve_text(text.least_bytes())?;
        }
        let spec = Spec::parse(written);
        self.reserve_text(spec.as_ref().map_or(0, |spec| spec.width))?;
        let Some(text) = spec.and_then(|spec| spec.apply(stand_in.as_ref().unwrap_or(value)))
        else {
            return self.refuse(format!(
                "the format {written:?} is not supported for {}",
                value.type_name()
            ));
        };
        Ok(match (value, stand_in) {
            (Value::Str(source), None) => return self.str(&derived(text, &[source])),
            (_, None) => number_text(text),
            (Value::Str(source), _) => {
                Term::func("format", Func::Str, &[source, &Term::literal(written)])
            }
            _ => Term::fresh(crate::term::Traits::string(crate::term::Taint::Wholly)),
        })
    }

    fn known_template<'t>(&mut self, template: &'t Term) -> Eval<&'t str> {
        // The pieces of a template count as the plan's own text, so it may hold no data.
        match template.as_str().filter(|_| template.traits().taint == crate::term::Taint::Unsure) {
            Some(known) => self.spend(known.len() / 8).map(|()| known),
            None => self.refuse("a template that is computed is not supported; use an f-string"),
        }
    }

    pub(super) fn brace_format(&mut self, template: &Term, given: &Given) -> Eval {
        let (mut rest, mut texts, mut automatic) =
            (self.known_template(template)?, Vec::new(), 0..);
        while let Some(at) = rest.find(['{', '}']) {
            let (text, field) = rest.split_at(at);
            texts.push(Term::literal(text));
            if field.starts_with("{{") || field.starts_with("}}") {
                texts.push(Term::literal(&field[..1]));
                rest = &field[2..];
                continue;
            }
            let (field, after) =
                field.strip_prefix('{').and_then(|it| it.split_once('}')).unwrap_or(("?", ""));
            let (name, spec) = field.split_once(':').unwrap_or((field, ""));
            let (name, is_repr) =
                name.strip_suffix("!r").map_or((name, false), |name| (name, true));
            let value = match if name.is_empty() { automatic.next() } else { name.parse().ok() } {
                Some(at) => given.positional.get::<usize>(at),
                None => given.keywords.iter().find(|it| it.0 == name).map(|it| it.1),
            };
            let Some(value) = value else {
                return self.refuse(format!(
                    "the field `{{{field}}}` has no argument, or is not supported"
                ));
            };
            let value = if is_repr { Value::Str(self.repr(value)?) } else { value.clone() };
            texts.push(self.format(&value, &Term::literal(spec))?);
            rest = after;
        }
        texts.push(Term::literal(rest));
        self.concat_all(&texts).map(Value::Str)
    }

    pub(super) fn percent_format(&mut self, template: &Term, operand: &Value) -> Eval {
        let unsupported =
            "`%` takes only `%s`, `%r`, `%d` and `%%`, with one value each; use an f-string";
        let values = match operand {
            Value::Container(Kind::Tuple, handle) => self.state.store.items(handle),
            Value::Lost => return self.refuse(unsupported),
            _ => std::rc::Rc::new([operand.clone()].into_iter().collect()),
        };
        let Some(mut values) = values.exact() else { return self.refuse(unsupported) };
        let (mut rest, mut texts) = (self.known_template(template)?, Vec::new());
        while let Some((text, after)) = rest.split_once('%') {
            rest = after;
            let kind = eat(&mut rest, "srd%");
            let value = if kind == Some('%') { None } else { values.next() };
            let field = match (kind, value) {
                (Some('%'), _) => Term::literal("%"),
                (Some('s'), Some(value)) | (Some('d'), Some(value @ Value::Int(_))) => {
                    self.str(value)?
                }
                (Some('r'), Some(value)) => self.repr(value)?,
                _ => return self.refuse(unsupported),
            };
            texts.extend([Term::literal(text), field]);
        }
        if values.next().is_some() {
            return self.refuse(unsupported);
        }
        texts.push(Term::literal(rest));
        self.concat_all(&texts).map(Value::Str)
    }
}
