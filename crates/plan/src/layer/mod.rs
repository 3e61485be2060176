//! Layers: trusted Python modules that declare effects, and contracts over them.

mod declare;
mod guarantee;
mod load;

use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use guarantee::Guarantee;
pub use load::Loader;

use crate::state::{Function, Value};
use crate::syntax::{Code, Type};
use crate::term::Term;

/// A value that only a layer can make.
#[derive(Debug)]
pub enum Object {
    Module(Module),
    /// A module that is not read, such as `os`. Only effect bodies use these.
    Foreign(String),
    Decorator(Decorator),
    Effect(Rc<Effect>),
    Contract(Rc<Contract>),
    Relation(Relation),
    /// `count()` or `sum(amount)`, not yet compared with a limit.
    Total(Relation, Option<Value>),
    /// What a contract returns: all of these hold.
    Spec(Vec<Clause>),
    /// The `e` of `lambda e:`, with a field for each parameter.
    Call(Rc<Effect>, Vec<Value>),
}

#[derive(Debug)]
pub struct Module {
    pub name: String,
    pub members: FxHashMap<Rc<str>, Value>,
}

#[derive(Debug)]
pub enum Decorator {
    Requires(Rc<Function>, Option<String>),
    Markers(Vec<String>),
    Contract(Option<String>),
}

/// A function that acts on the world. Its body is never evaluated.
#[derive(Clone, Debug)]
pub struct Effect {
    pub(crate) function: Rc<Function>,
    pub(crate) conditions: Vec<Condition>,
    /// Until a decorator says so, it is only a function that has conditions or markers.
    pub(crate) is_trusted: bool,
    pub markers: Vec<String>,
    /// Whether the host has its body.
    pub is_native: bool,
    /// The package that declares it.
    pub layer: Rc<str>,
}

#[derive(Clone, Debug)]
pub struct Condition {
    pub test: Value,
    /// Which of the effect's arguments the test takes.
    pub arguments: Vec<usize>,
    pub message: Rc<str>,
}

/// A function from literal arguments to what a guarantee promises.
#[derive(Debug)]
pub struct Contract {
    pub(crate) function: Rc<Function>,
    /// A sentence, with `{name}` for each argument.
    pub description: String,
    pub layer: Rc<str>,
}

/// The calls of some effects that pass some filters.
#[derive(Clone, Debug)]
pub struct Relation {
    pub selectors: Vec<Selector>,
    pub filters: Vec<Value>,
}

#[derive(Clone, Debug)]
pub enum Selector {
    Effect(Rc<Effect>),
    /// Every effect that has this name or this marker.
    Word(String),
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub relation: Relation,
    pub rule: Rule,
    /// It only shuts a way around the other clauses, and is no bound worth telling of.
    pub is_proviso: bool,
}

#[derive(Clone, Debug)]
pub enum Rule {
    Empty,
    All(Value),
    Distinct(Value),
    /// With no amount, each call adds one.
    Total {
        amount: Option<Value>,
        limit: Limit,
    },
}

#[derive(Clone, Debug)]
pub enum Limit {
    AtMost(Term),
    AtLeast(Term),
}

impl Object {
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Module(_) | Self::Foreign(_) => "module",
            Self::Decorator(_) => "decorator",
            Self::Effect(_) => "effect",
            Self::Contract(_) => "contract",
            Self::Relation(_) => "relation",
            Self::Total(..) => "total",
            Self::Spec(_) => "ContractSpec",
            Self::Call(..) => "call",
        }
    }

    pub fn has_fields(&self) -> bool {
        matches!(self, Self::Module(_) | Self::Foreign(_) | Self::Call(..))
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Self::Layer(Rc::new(object))
    }
}

impl Effect {
    pub fn name(&self) -> &str {
        &self.function.code.name
    }

    pub fn signature(&self) -> String {
        format!("{} -> {}", signature(&self.function.code), self.function.code.returns)
    }

    pub fn summary(&self) -> String {
        summary(&self.function.code)
    }

    pub fn preconditions(&self) -> impl Iterator<Item = &str> {
        self.conditions.iter().map(|condition| &*condition.message)
    }
}

impl Contract {
    pub fn name(&self) -> &str {
        &self.function.code.name
    }

    pub fn signature(&self) -> String {
        signature(&self.function.code)
    }
}

impl Selector {
    fn picks(&self, effect: &Effect) -> bool {
        match self {
            // Two layers may declare one native body, and a guarantee is about what the body does.
            Self::Effect(it) if it.is_native && effect.is_native => it.name() == effect.name(),
            Self::Effect(it) => it.function.code.span == effect.function.code.span,
            Self::Word(word) => word == effect.name() || effect.markers.contains(word),
        }
    }
}

impl Relation {
    pub fn covers(&self, effect: &Effect) -> bool {
        self.selectors.iter().any(|selector| selector.picks(effect))
    }
}

impl Limit {
    pub fn allows(&self, total: &Term) -> Term {
        match self {
            Self::AtMost(limit) => total.le(limit),
            Self::AtLeast(limit) => limit.le(total),
        }
    }

    /// Whether adding this never takes a total further from the limit.
    pub fn only_nears(&self, amount: &Term) -> bool {
        let recedes =
            if let Self::AtMost(_) = self { amount.is_negative() } else { amount.is_positive() };
        recedes == Term::FALSE
    }
}

fn signature(code: &Code) -> String {
    let params = code.params.iter().map(|param| match &param.declared {
        Type::Any => param.name.to_string(),
        declared => format!("{}: {declared}", param.name),
    });
    format!("{}({})", code.name, params.collect::<Vec<_>>().join(", "))
}

/// The first paragraph of a docstring, on one line.
fn summary(code: &Code) -> String {
    let lines = code.doc.trim().lines().map(str::trim).take_while(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join(" ")
}
