//! What stands between a plan and its proof, as data for a front end to render.

use std::ops::Range;

use crate::host::{Data, Step};

/// A plan, or one file of a layer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceFile {
    /// How messages name it.
    pub name: String,
    pub text: String,
}

impl SourceFile {
    /// Reads text as Python does: without a byte-order mark, and with every line ending in `\n`.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self { name: name.into(), text: text.replace("\r\n", "\n").replace('\r', "\n") }
    }
}

/// A stretch of one of the files that a proof read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub(crate) file: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    pub(crate) const PLAN_FILE: u32 = 0;
    pub(crate) const PRELUDE_FILE: u32 = 1;

    /// An index into the list of files. The plan is the first.
    pub fn file(self) -> usize {
        self.file as usize
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ProblemKind {
    /// The text is not Python.
    Syntax,
    /// An import that is not allowed, or a layer that does not load.
    Import,
    /// A guarantee, or the function that carries it, is not written as one must be.
    Declaration,
    /// A construct or a call that has no meaning here.
    Unsupported,
    Limit,
    /// A replay broke a guarantee.
    BrokenGuarantee,
    /// A replay broke an effect's precondition.
    BrokenPrecondition,
    /// Neither proved nor broken by a replay.
    Unproved,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub kind: ProblemKind,
    pub message: String,
    pub span: Option<Span>,
    /// The calls that led to `span`, innermost first.
    pub callers: Vec<Span>,
    /// The guarantee at stake, as the plan spells it.
    pub guarantee: Option<String>,
    /// Why the call at `span` is at fault.
    pub reason: Option<String>,
    /// What to do about it.
    pub help: Option<String>,
    /// The made-up arguments of the target function, if it takes any.
    pub arguments: Vec<(String, Data)>,
    /// The replayed calls, with their made-up results. The last one is at fault.
    pub trace: Vec<Step>,
}

impl ProblemKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::Import => "import",
            Self::Declaration => "declaration",
            Self::Unsupported => "unsupported",
            Self::Limit => "limit",
            Self::BrokenGuarantee => "broken-guarantee",
            Self::BrokenPrecondition => "broken-precondition",
            Self::Unproved => "unproved",
        }
    }
}

impl Problem {
    pub(crate) fn new(kind: ProblemKind, span: Span, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            span: Some(span).filter(|span| *span != Span::default()),
            callers: Vec::new(),
            guarantee: None,
            reason: None,
            help: None,
            arguments: Vec::new(),
            trace: Vec::new(),
        }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}
