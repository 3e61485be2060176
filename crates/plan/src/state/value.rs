//! Python values, as the evaluator holds them.

use std::rc::Rc;

use super::{Cell, Seq};
use crate::layer::Object;
use crate::syntax::Code;
use crate::term::Term;

#[derive(Clone, Debug)]
pub enum Value {
    None,
    Bool(Term),
    Int(Term),
    /// A float is either known or wholly unknown.
    Float(Option<f64>),
    Str(Term),
    Container(Kind, Handle),
    Function(Rc<Function>),
    Generator(Rc<Generator>),
    /// A built-in function or exception class, or a function of a built-in module.
    Builtin(&'static str),
    /// A method, and the cell that holds its receiver.
    Method(Cell, Rc<str>),
    Exception(Exception),
    Layer(Rc<Object>),
    /// One of several values that no single term can hold. Exactly one guard is true.
    Choice(Rc<[(Term, Value)]>),
    /// A variable that has no value yet.
    Unbound,
    /// A value that a loop's summary could not keep. Using it is refused.
    Lost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    List,
    Tuple,
    Range,
    Set,
    /// Holds `(key, value)` tuples. The three views share its handle.
    Dict,
    Keys,
    Values,
    Items,
}

#[derive(Clone, Debug)]
pub enum Handle {
    Cell(Cell),
    /// A tuple or range, or a copy of a container that a loop made. It cannot change.
    Fixed(Rc<Seq>),
}

/// The variables of one call: a run of cells, inside the frame that defined the function.
#[derive(Debug)]
pub struct Frame {
    pub first: Cell,
    pub parent: Option<Rc<Frame>>,
}

#[derive(Debug)]
pub struct Function {
    pub code: Rc<Code>,
    pub frame: Rc<Frame>,
    /// One cell for each parameter. Values that refer to values do so through cells, so that no
    /// plan can build a chain whose drop overflows the stack.
    pub defaults: Cell,
}

#[derive(Debug)]
pub struct Generator {
    pub code: Rc<Code>,
    pub frame: Rc<Frame>,
    /// Holds whether it has been started.
    pub started: Cell,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Exception {
    /// None is any subclass of `Exception`, which is all that a proof knows of an effect's.
    pub class: Option<&'static str>,
    pub message: Term,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::List => "list",
            Self::Tuple => "tuple",
            Self::Range => "range",
            Self::Set => "set",
            Self::Dict => "dict",
            Self::Keys => "dict_keys",
            Self::Values => "dict_values",
            Self::Items => "dict_items",
        }
    }
}

impl Value {
    pub fn bool(value: bool) -> Self {
        Self::Bool(Term::Bool(value))
    }

    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::fixed(Kind::Tuple, items.into_iter().collect())
    }

    pub fn fixed(kind: Kind, items: Seq) -> Self {
        Self::Container(kind, Handle::Fixed(Rc::new(items)))
    }

    /// One half of a dict's entry.
    pub fn half(&self, which: usize) -> &Self {
        match self {
            Self::Container(_, Handle::Fixed(pair)) => pair.get(which),
            _ => None,
        }
        .unwrap_or(&Self::Lost)
    }

    /// The integer that this is in arithmetic.
    pub fn as_integer(&self) -> Option<Term> {
        match self {
            Self::Int(term) => Some(term.clone()),
            Self::Bool(term) => Some(term.ite(&Term::int(1), &Term::int(0))),
            _ => None,
        }
    }

    pub fn is_none(&self) -> Term {
        match self {
            Self::Choice(options) => {
                let none = options.iter().find(|(_, value)| matches!(value, Self::None));
                none.map_or(Term::FALSE, |(guard, _)| guard.clone())
            }
            _ => Term::Bool(matches!(self, Self::None)),
        }
    }

    pub fn as_known_str(&self) -> Option<&str> {
        if let Self::Str(term) = self { term.as_str() } else { None }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::None => "None",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Float(_) => "float",
            Self::Str(_) => "str",
            Self::Container(kind, _) => kind.name(),
            Self::Function(_) | Self::Builtin(_) | Self::Method(..) => "function",
            Self::Generator(_) => "generator",
            Self::Exception(_) => "exception",
            Self::Layer(object) => object.type_name(),
            Self::Choice(_) | Self::Unbound => "value",
            Self::Lost => "value left over from a loop",
        }
    }

    /// How many fixed containers are nested here.
    pub fn depth(&self) -> u32 {
        match self {
            Self::Container(_, Handle::Fixed(items)) => items.depth() + 1,
            Self::Choice(options) => {
                options.iter().map(|(_, value)| value.depth()).max().unwrap_or(0)
            }
            _ => 0,
        }
    }

    /// How many values this is, with those in its fixed containers. A join may walk them all.
    pub fn weight(&self) -> usize {
        match self {
            Self::Container(_, Handle::Fixed(items)) => items.weight().saturating_add(1),
            Self::Choice(options) => {
                options.iter().map(|(_, value)| value.weight()).fold(1, usize::saturating_add)
            }
            _ => 1,
        }
    }

    /// Whether the two are certainly interchangeable. This is not Python's `==`.
    pub fn same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None)
            | (Self::Unbound, Self::Unbound)
            | (Self::Lost, Self::Lost) => true,
            (Self::Bool(a), Self::Bool(b))
            | (Self::Int(a), Self::Int(b))
            | (Self::Str(a), Self::Str(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.map(f64::to_bits) == b.map(f64::to_bits),
            (Self::Container(a, ours), Self::Container(b, theirs)) => {
                a == b
                    && match (ours, theirs) {
                        (Handle::Cell(a), Handle::Cell(b)) => a == b,
                        (Handle::Fixed(a), Handle::Fixed(b)) => Rc::ptr_eq(a, b),
                        _ => false,
                    }
            }
            (Self::Function(a), Self::Function(b)) => Rc::ptr_eq(a, b),
            (Self::Generator(a), Self::Generator(b)) => Rc::ptr_eq(a, b),
            (Self::Builtin(a), Self::Builtin(b)) => a == b,
            (Self::Method(a, _), Self::Method(b, _)) => a == b,
            (Self::Exception(a), Self::Exception(b)) => a == b,
            (Self::Layer(a), Self::Layer(b)) => Rc::ptr_eq(a, b),
            (Self::Choice(a), Self::Choice(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// Each value that this can be, with its guard.
    pub fn options(&self) -> Vec<(Term, Self)> {
        match self {
            Self::Choice(options) => options.to_vec(),
            _ => vec![(Term::TRUE, self.clone())],
        }
    }

    /// `yes if test else no`.
    pub fn choose(test: &Term, yes: &Self, no: &Self) -> Self {
        if let Some(test) = test.as_bool() {
            return if test { yes } else { no }.clone();
        }
        if let Some(blend) = Self::blend(test, yes, no) {
            return blend;
        }
        let (mut others, mut options) = (no.options(), Vec::new());
        for (guard, value) in yes.options() {
            let twin = others.iter().enumerate().find_map(|(at, (_, other))| {
                Self::blend(test, &value, other).map(|blend| (at, blend))
            });
            options.push(match twin {
                Some((at, blend)) => (test.ite(&guard, &others.remove(at).0), blend),
                None => (test.and(&guard), value),
            });
        }
        options.extend(others.into_iter().map(|(guard, value)| (test.not().and(&guard), value)));
        Self::Choice(options.into())
    }

    /// One value for two of the same type, where there is one.
    fn blend(test: &Term, yes: &Self, no: &Self) -> Option<Self> {
        Some(match (yes, no) {
            _ if yes.same(no) => yes.clone(),
            (Self::Bool(a), Self::Bool(b)) => Self::Bool(test.ite(a, b)),
            (Self::Int(a), Self::Int(b)) => Self::Int(test.ite(a, b)),
            (Self::Str(a), Self::Str(b)) => Self::Str(test.ite(a, b)),
            (Self::Float(_), Self::Float(_)) => Self::Float(None),
            (Self::Exception(a), Self::Exception(b)) if a.class == b.class => {
                Self::Exception(Exception {
                    class: a.class,
                    message: test.ite(&a.message, &b.message),
                })
            }
            (Self::Container(kind, Handle::Fixed(a)), Self::Container(other, Handle::Fixed(b)))
                if kind == other =>
            {
                Self::fixed(*kind, Seq::choose(test, a, b))
            }
            _ => return None,
        })
    }
}
