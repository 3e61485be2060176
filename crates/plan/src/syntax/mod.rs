//! The part of Python that has a meaning here, with every name resolved.
//!
//! Lowering gives each node of Python's syntax either a form below or a refusal by name.

mod expr;
mod parse;
mod scope;
mod stmt;

use std::fmt;
use std::rc::Rc;

pub use parse::{lower_clause, lower_module};
pub use ruff_python_ast::{CmpOp, Operator, UnaryOp};

use crate::problem::{Problem, Span};
use crate::term::Term;

/// Who wrote a file, which decides what it may contain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    /// Untrusted. Anything unsupported is a problem, reached or not.
    Plan,
    /// Trusted. Effect bodies hold any Python, so a refusal waits until it is reached.
    Layer,
    /// The built-in functions. Only these may `yield`.
    Prelude,
}

pub struct Module {
    /// Its variables, in slot order.
    pub names: Vec<Rc<str>>,
    pub body: Vec<Stmt>,
    /// Its strings and integers: the raw material of invariants and counterexamples.
    pub literals: Vec<Term>,
    /// A plan that has any cannot be proved, but the rest of it can still be checked.
    pub problems: Vec<Problem>,
}

/// A function, a lambda or a generator expression.
#[derive(Debug, Default)]
pub struct Code {
    pub name: Rc<str>,
    pub span: Span,
    pub doc: String,
    /// They take the first slots.
    pub params: Vec<Param>,
    pub returns: Type,
    pub slots: u32,
    pub body: Vec<Stmt>,
    pub is_generator: bool,
    pub is_decorated: bool,
}

#[derive(Debug)]
pub struct Param {
    pub name: Rc<str>,
    pub kind: ParamKind,
    pub declared: Type,
    /// Evaluated where the function is defined.
    pub default: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamKind {
    PositionalOnly,
    Either,
    Rest,
    KeywordOnly,
}

/// An annotation. Those of effects and contracts are checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Type {
    #[default]
    Any,
    None,
    Bool,
    Int,
    Str,
    List(Box<Type>),
    Other(String),
}

/// A slot in the frame that is `up` levels outside the current one.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Rc<str>,
    pub up: u32,
    pub slot: u32,
}

#[derive(Debug)]
pub enum Stmt {
    Expr(Expr),
    Assign(Vec<Target>, Expr),
    Augment {
        target: Target,
        op: Operator,
        value: Expr,
        span: Span,
    },
    Delete(Target),
    Define {
        target: Variable,
        code: Rc<Code>,
        decorators: Vec<Expr>,
    },
    Import(Import),
    If(Vec<(Expr, Vec<Stmt>)>, Vec<Stmt>),
    While {
        test: Expr,
        body: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    For(Rc<For>),
    Break,
    Continue,
    Return(Expr),
    Yield(Expr),
    /// Evaluates the exception and then its cause. With neither, raises again.
    Raise(Vec<Expr>, Span),
    Try(Try),
}

#[derive(Debug)]
pub struct For {
    pub target: Target,
    pub items: Expr,
    pub body: Vec<Stmt>,
    pub otherwise: Vec<Stmt>,
}

#[derive(Debug)]
pub struct Try {
    pub body: Vec<Stmt>,
    pub handlers: Vec<Handler>,
    pub otherwise: Vec<Stmt>,
    pub finally: Vec<Stmt>,
}

#[derive(Debug)]
pub struct Handler {
    pub class: Option<Expr>,
    pub name: Option<Variable>,
    pub body: Vec<Stmt>,
}

#[derive(Debug)]
pub struct Import {
    /// The whole dotted name of what is imported, after any leading dots.
    pub path: String,
    pub dots: u32,
    pub target: Variable,
    pub span: Span,
}

#[derive(Debug)]
pub enum Target {
    Variable(Variable),
    Item(Box<Expr>, Box<Expr>),
    /// The targets, and which of them is starred.
    Unpack(Vec<Target>, Option<usize>),
    Refused(String),
}

#[derive(Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Debug)]
pub enum ExprKind {
    None,
    Constant(Term),
    Float(f64),
    Variable(Variable),
    Builtin(&'static str),
    Assign(Variable, Box<Expr>),
    Attribute(Box<Expr>, Rc<str>),
    Item(Box<Expr>, Box<Expr>),
    /// The value, then start, stop and step.
    Slice(Box<[Expr; 4]>),
    Unary(UnaryOp, Box<Expr>),
    Binary(Box<Expr>, Operator, Box<Expr>),
    Compare(Box<Expr>, Vec<(CmpOp, Expr)>),
    /// `or` stops at the first true operand, `and` at the first false one.
    Logic {
        stops_at: bool,
        operands: Vec<Expr>,
    },
    If(Box<[Expr; 3]>),
    Call {
        callee: Box<Expr>,
        args: Vec<Element>,
        keywords: Vec<(Rc<str>, Expr)>,
    },
    List(Vec<Element>),
    Tuple(Vec<Element>),
    /// An f-string: its parts are all strings.
    Join(Vec<Expr>),
    Lambda(Rc<Code>),
    Refused(String),
}

#[derive(Debug)]
pub struct Element {
    pub value: Expr,
    pub starred: bool,
}

impl Expr {
    /// Whether it is made of constants, lists and tuples alone.
    pub fn is_literal(&self) -> bool {
        match &self.kind {
            ExprKind::None | ExprKind::Constant(_) => true,
            ExprKind::Unary(UnaryOp::USub, operand) => operand.is_literal(),
            ExprKind::List(items) | ExprKind::Tuple(items) => {
                items.iter().all(|item| !item.starred && item.value.is_literal())
            }
            _ => false,
        }
    }

    /// Whether it is a name, with or without dots.
    pub fn is_name(&self) -> bool {
        match &self.kind {
            ExprKind::Variable(_) => true,
            ExprKind::Attribute(owner, _) => owner.is_name(),
            _ => false,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => out.write_str("object"),
            Self::None => out.write_str("None"),
            Self::Bool => out.write_str("bool"),
            Self::Int => out.write_str("int"),
            Self::Str => out.write_str("str"),
            Self::List(item) => write!(out, "list[{item}]"),
            Self::Other(text) => out.write_str(text),
        }
    }
}
