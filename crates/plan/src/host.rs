//! What a program that embeds the evaluator supplies, and the values that cross over.

use std::fmt;
use std::rc::Rc;

use crate::layer::Effect;
use crate::problem::{SourceFile, Span};

/// Finds layers. Whatever it returns is trusted.
pub trait Layers {
    /// The modules of a package such as `tools.git.trusted`, each with its last name.
    /// An error says why a package that exists may not be loaded.
    fn package(&self, name: &str) -> Result<Option<Vec<(String, SourceFile)>>, String>;
}

/// The parts of layers that are written in Rust and change nothing.
pub trait Natives {
    /// Answers `gitsworn.holds(test, *args)`. It must say `Holds` only if the test holds for
    /// every real argument that fits `args` and that `admit` lets through. When `is_live`, the
    /// call is about to happen, and the test may look at the machine that it would happen on.
    fn test(&self, test: &str, args: &[Data], is_live: bool) -> Answer;

    /// Refuses a real call that uses data as a proof assumed that it would not. The call raises.
    fn admit(&self, call: &Call) -> Result<(), String>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Holds,
    /// It fails, or may fail, for this reason.
    Fails(String),
    /// There is no such test, or it takes other arguments.
    Undefined,
}

/// Where a run has its effects.
pub trait World {
    /// Carries out a call. An error is raised in the plan as a `RuntimeError`.
    fn perform(&mut self, call: &Call) -> Result<Data, String>;

    fn print(&mut self, text: &str);
}

/// One call of an effect. In a proof, parts of its arguments may be unknown.
#[derive(Clone, Debug)]
pub struct Call {
    pub effect: Rc<Effect>,
    pub args: Vec<Data>,
    pub span: Span,
    /// Tells apart the calls at one span that were reached through different callers.
    pub(crate) site: u32,
    /// Whether a `try` encloses it.
    pub(crate) is_guarded: bool,
}

/// A call, and what came of it.
#[derive(Clone, Debug)]
pub struct Step {
    pub call: Call,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Returned(Data),
    Raised(String),
    /// It raised before it started.
    Refused(String),
    /// It would have broken a guarantee or a precondition, so it did not start.
    Stopped,
}

/// A value, as far as it is known.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Data {
    None,
    Bool(bool),
    Int(i64),
    /// Known text. The bytes from `data_from` on were computed from an effect's result.
    Text {
        text: String,
        data_from: Option<usize>,
    },
    /// Text of which only the beginning is known. If `is_data`, all the rest is data.
    Prefix {
        text: String,
        is_data: bool,
    },
    List(Vec<Data>),
    /// In a list: any number of items like this one.
    Repeated(Box<Data>),
    Unknown,
}

impl Data {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text { text: text.into(), data_from: None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text { text, .. } = self { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The steps that it costs to hand this over and to keep it.
    pub(crate) fn weight(&self) -> usize {
        match self {
            Self::Text { text, .. } | Self::Prefix { text, .. } => 1 + text.len() / 32,
            Self::List(items) => 1 + items.iter().map(Self::weight).sum::<usize>(),
            Self::Repeated(item) => item.weight(),
            Self::None | Self::Bool(_) | Self::Int(_) | Self::Unknown => 1,
        }
    }

    pub(crate) fn is_known(&self) -> bool {
        match self {
            Self::None | Self::Bool(_) | Self::Int(_) | Self::Text { .. } => true,
            Self::List(items) => items.iter().all(Self::is_known),
            Self::Prefix { .. } | Self::Repeated(_) | Self::Unknown => false,
        }
    }
}

/// Much as Python writes it, on one line and with every invisible character escaped.
impl fmt::Display for Data {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => out.write_str("None"),
            Self::Bool(value) => out.write_str(if *value { "True" } else { "False" }),
            Self::Int(value) => write!(out, "{value}"),
            Self::Text { text, .. } => write!(out, "{text:?}"),
            Self::Prefix { text, .. } if !text.is_empty() => write!(out, "{text:?} + ..."),
            Self::Prefix { .. } | Self::Unknown => out.write_str("..."),
            Self::List(items) => write!(out, "[{}]", listed(items)),
            Self::Repeated(item) => write!(out, "*({item})"),
        }
    }
}

impl fmt::Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}({})", self.effect.name(), listed(&self.args))
    }
}

fn listed(items: &[Data]) -> String {
    items.iter().map(Data::to_string).collect::<Vec<_>>().join(", ")
}
