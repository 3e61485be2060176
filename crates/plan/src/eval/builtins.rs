//! The built-in functions that are not in the prelude.

use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::FromPrimitive;

use super::exceptions::class_named;
use super::operators::as_float;
use super::strings::is_space;
use super::{Eval, Given, Machine};
use crate::limits::INT_DIGITS;
use crate::state::{Generator, Kind, Seq, Value};
use crate::term::{Bounds, Func, Term, Traits};

const FUNCTIONS: &[&str] = &[
    "abs",
    "bool",
    "dict",
    "float",
    "format",
    "int",
    "isinstance",
    "len",
    "list",
    "max",
    "min",
    "next",
    "print",
    "range",
    "repr",
    "round",
    "set",
    "sorted",
    "str",
    "tuple",
];

pub fn builtin_named(name: &str) -> Option<&'static str> {
    FUNCTIONS.iter().copied().find(|function| *function == name).or_else(|| class_named(name))
}

fn parse_int(text: &str) -> Option<BigInt> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_valid = digits
        .split('_')
        .all(|group| !group.is_empty() && group.bytes().all(|it| it.is_ascii_digit()));
    is_valid.then(|| text.parse().ok())?
}

impl Machine<'_> {
    pub(super) fn builtin(&mut self, name: &'static str, given: &Given) -> Eval {
        let is_bare = given.positional.is_empty() && given.keywords.is_empty();
        match name {
            "bool" if is_bare => Ok(Value::bool(false)),
            "int" if is_bare => Ok(Value::Int(Term::int(0))),
            "str" if is_bare => Ok(Value::Str(Term::literal(""))),
            "list" if is_bare => self.container(Kind::List, Seq::default()),
            "tuple" if is_bare => self.container(Kind::Tuple, Seq::default()),
            "set" if is_bare => self.container(Kind::Set, Seq::default()),
            "abs" | "bool" | "float" | "int" | "len" | "list" | "repr" | "set" | "str"
            | "tuple" => {
                let [value] = self.take(given, ["value"], 1)?;
                self.convert(name, value)
            }
            "dict" => self.new_dict(given),
            "format" => {
                let [value, spec] = self.take(given, ["value", "spec"], 1)?;
                let spec = if let Value::None = spec {
                    Term::literal("")
                } else {
                    self.str_argument(given, spec)?
                };
                self.format(value, &spec).map(Value::Str)
            }
            "isinstance" => {
                let [value, class] = self.take(given, ["value", "class"], 2)?;
                self.is_instance(value, class).map(Value::Bool)
            }
            "max" | "min" => self.extreme(name == "max", given),
            "next" => match self.take(given, ["generator", "default"], 1)? {
                [Value::Generator(_), _] => self.call_prelude("_next", given.positional.to_vec()),
                [other, _] => self.mismatch("TypeError", "`next()`", &[other]),
            },
            "range" => {
                self.take(given, ["start", "stop", "step"], 1)?;
                let numbers: Vec<_> = given
                    .positional
                    .iter()
                    .map(|it| self.int_argument(given, it))
                    .collect::<Eval<_>>()?;
                match (&numbers[..], given.keywords.len()) {
                    ([stop], 0) => self.range(&Term::int(0), stop, &Term::int(1)),
                    ([start, stop], 0) => self.range(start, stop, &Term::int(1)),
                    ([start, stop, step], 0) => self.range(start, stop, step),
                    _ => self.refuse("`range()` takes no keywords"),
                }
            }
            "round" => self.round(given),
            "sorted" => {
                let [items, key, reverse] = self.take(given, ["items", "key", "reverse"], 1)?;
                let sorted = self.sorted(items, key, reverse)?;
                self.container(Kind::List, sorted)
            }
            _ if class_named(name).is_some() && given.keywords.is_empty() => {
                self.new_exception(name, given.positional)
            }
            "_column" => self.column(&given.positional[0]),
            "gitsworn.holds" => self.holds(given),
            _ => self.declare(name, given),
        }
    }

    /// The built-ins that take one value.
    fn convert(&mut self, name: &str, value: &Value) -> Eval {
        match (name, value, value.as_integer()) {
            ("bool", ..) => self.truth(value).map(Value::Bool),
            ("str", ..) => self.str(value).map(Value::Str),
            ("repr", ..) => self.repr(value).map(Value::Str),
            ("list" | "tuple", ..) => {
                let items = Rc::unwrap_or_clone(self.collect(value)?);
                self.container(if name == "list" { Kind::List } else { Kind::Tuple }, items)
            }
            ("set", ..) => {
                let set = self.container(Kind::Set, Seq::default())?;
                self.call_prelude("_set_update", [set.clone(), value.clone()]).map(|_| set)
            }
            ("len", Value::Str(text), _) => Ok(Value::Int(text.len())),
            ("len", Value::Container(_, handle), _) => {
                Ok(Value::Int(self.state.store.items(handle).len()))
            }
            ("abs", _, Some(number)) => Ok(Value::Int(number.greatest(&number.neg()))),
            ("abs", Value::Float(number), _) => Ok(Value::Float(number.map(f64::abs))),
            ("int", _, Some(number)) => Ok(Value::Int(number)),
            ("int", Value::Float(number), _) => self.whole(number.map(f64::trunc)),
            ("int" | "float", Value::Str(text), _) => self.parse_number(name == "int", text),
            ("float", Value::Int(_) | Value::Bool(_) | Value::Float(_), _) => {
                self.float(as_float(value).flatten())
            }
            _ => self.mismatch("TypeError", &format!("`{name}()`"), &[value]),
        }
    }

    /// A later argument of `zip()`, as a list.
    fn column(&mut self, items: &Value) -> Eval {
        match items {
            Value::Container(Kind::List, _) => Ok(items.clone()),
            // It cannot be suspended, so whatever it does would come before its turn.
            Value::Generator(generator) if !self.only_walks(generator) => self.refuse(
                "a generator is supported only as the first argument of `zip()`; make it a list \
                 first",
            ),
            _ => self.convert("list", items),
        }
    }

    /// Whether it is `iter`, `reversed` or `enumerate` of a container or a string.
    fn only_walks(&self, generator: &Generator) -> bool {
        let source = self.state.store.value(generator.frame.first);
        matches!(&*generator.code.name, "iter" | "enumerate")
            && matches!(source, Value::Container(..) | Value::Str(_))
    }

    fn whole(&mut self, number: Option<f64>) -> Eval {
        match number.map(BigInt::from_f64) {
            None => Ok(Value::Int(Term::fresh(Traits::int(Bounds::ANY)))),
            Some(Some(number)) => Ok(Value::Int(Term::int(number))),
            Some(None) => self.too_large(),
        }
    }

    fn parse_number(&mut self, is_int: bool, text: &Term) -> Eval {
        self.scan(text)?;
        let known = text.as_str().map(|known| known.trim_matches(is_space));
        if known.is_some_and(|known| {
            known.len() >= INT_DIGITS && known.bytes().all(|it| b"+-_0123456789".contains(&it))
        }) {
            return self.too_large();
        }
        let (is_valid, value) = match (known, is_int) {
            (Some(known), true) => {
                let number = parse_int(known);
                (Term::Bool(number.is_some()), Value::Int(Term::int(number.unwrap_or_default())))
            }
            (Some(known), false) => {
                let number = known.parse::<f64>().ok();
                if number.is_some_and(f64::is_nan) {
                    return self.refuse("a float that is not a number is not supported");
                }
                (Term::Bool(number.is_some()), Value::Float(number))
            }
            (None, true) => (
                Term::func("is int", Func::Test, &[text]),
                Value::Int(Term::func("int", Func::Int, &[text])),
            ),
            (None, false) => (Term::func("is float", Func::Test, &[text]), Value::Float(None)),
        };
        let words = if is_int {
            "invalid literal for int() with base 10: "
        } else {
            "could not convert string to float: "
        };
        self.when(&is_valid.not(), |this| {
            this.raise_about("ValueError", words, &Value::Str(text.clone()))
        })?;
        Ok(value)
    }

    fn round(&mut self, given: &Given) -> Eval {
        match self.take(given, ["number", "ndigits"], 1)? {
            [number @ (Value::Int(_) | Value::Bool(_)), Value::None] => self.convert("int", number),
            [Value::Float(number), Value::None] => self.whole(number.map(f64::round_ties_even)),
            [Value::Float(number), Value::Int(places)]
                if matches!(places.as_i64(), Some(0..=300)) =>
            {
                let places = places.as_i64().unwrap_or(0) as usize;
                Ok(Value::Float(
                    number.and_then(|number| format!("{number:.places$}").parse().ok()),
                ))
            }
            operands => self.mismatch("TypeError", "`round()`", &operands),
        }
    }

    fn new_dict(&mut self, given: &Given) -> Eval {
        if given.positional.len() > 1 {
            return self.refuse("`dict()` takes at most one argument without a name");
        }
        let dict = self.container(Kind::Dict, Seq::default())?;
        for entries in given.positional {
            self.call_prelude("_dict_update", [dict.clone(), entries.clone()])?;
        }
        for &(key, value) in &given.keywords {
            self.change_item(&dict, &Value::Str(Term::literal(key)), Some(value))?;
        }
        Ok(dict)
    }

    fn extreme(&mut self, is_max: bool, given: &Given) -> Eval {
        let options = Given { positional: &[], keywords: given.keywords.clone(), ..*given };
        let [key, default] = self.take(&options, ["key", "default"], 0)?;
        let items = match (given.positional, key) {
            ([], _) => return self.refuse(format!("`{}()` needs an argument", given.name)),
            ([items], _) => items.clone(),
            ([Value::Int(a), Value::Int(b)], Value::None) => {
                return Ok(Value::Int(if is_max { a.greatest(b) } else { a.least(b) }));
            }
            (several, _) => Value::tuple(several.to_vec()),
        };
        let default = given.keywords.iter().any(|it| it.0 == "default").then(|| default.clone());
        self.call_prelude(
            "_extreme",
            [Value::bool(is_max), items, key.clone()].into_iter().chain(default),
        )
    }
}
