//! Booleans, integers and strings, known or not.
//!
//! Terms simplify as they are built, so a run, in which every input is known, only ever holds
//! constants. Each rewrite must be an equivalence: a wrong one can give a false proof.

mod bounds;
mod logic;
mod number;
mod string;
mod text;

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

pub use bounds::Bounds;
pub use text::Text;

use crate::limits::deeper;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Bool(bool),
    Int(Rc<BigInt>),
    Str(Rc<Text>),
    Node(Rc<Node>),
}

/// An operation on terms that are not all known. Equal nodes are one node.
#[derive(Debug)]
pub struct Node {
    /// Counts up from zero, so a node's id is above the ids of all its parts.
    pub id: u32,
    pub op: Op,
    pub args: Box<[Term]>,
    pub traits: Traits,
    /// How many leaves its tree of `Ite`s has, and how many of those are constants.
    leaves: (u8, u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// An unknown, with its serial number.
    Symbol(u32, Origin),
    /// A template's unknown, at one index of one list: `[symbol, list key, index]`.
    Element,
    Not,
    And,
    /// A conjunction that is never simplified, so that paths keep their shared beginnings.
    Then,
    Ite,
    Eq,
    Le,
    Add,
    Mul,
    /// Rounds down. The divisor is a positive constant.
    Div,
    Len,
    Concat,
    Contains,
    StartsWith,
    EndsWith,
    /// `[text, start, length]`, with SMT-LIB's meaning.
    Substr,
    /// A pure function of which only its name and kind are known.
    Func(&'static str, Func),
}

/// Where an unknown came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// The result of the effect at a call site, or an argument of the target function.
    Reply(u32),
    /// Whether the effect at a call site raised.
    Failure(u32),
    /// The message that it raised.
    Complaint(u32),
    /// Stands for something different in each element of a list.
    Template,
    /// Something that the proof does not track.
    Forgotten,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Func {
    Test,
    Int,
    /// An integer that is at least this.
    AtLeast(i8),
    Str,
    /// A substring of the first argument, with at least this many characters.
    Part(u8),
    /// The first argument in another letter case.
    Recased,
    /// An integer written out.
    Digits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Bool,
    Int,
    Str,
}

/// How much of a string is certain to be data, that is, computed from an effect's result.
/// A run checks data before it reaches an effect, so a proof must never overstate this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Taint {
    Unsure,
    Partly,
    Wholly,
}

/// What holds of a term whatever its unknowns are.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    pub sort: Sort,
    /// Of an integer's value, or a string's length.
    pub bounds: Bounds,
    pub taint: Taint,
}

impl Traits {
    pub const BOOL: Self = Self { sort: Sort::Bool, bounds: Bounds::ANY, taint: Taint::Unsure };

    pub const fn int(bounds: Bounds) -> Self {
        Self { sort: Sort::Int, bounds, taint: Taint::Unsure }
    }

    pub const fn string(taint: Taint) -> Self {
        Self { sort: Sort::Str, bounds: Bounds::NATURAL, taint }
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

#[derive(Default)]
struct Table {
    nodes: Vec<Rc<Node>>,
    ids: FxHashMap<(Op, Box<[Term]>), u32>,
    rewrites: FxHashMap<(Op, Term, Term), Term>,
}

thread_local! {
    static TABLE: RefCell<Table> = RefCell::default();
}

/// Runs one proof. No node may be used after it returns.
pub fn scope<T>(proof: impl FnOnce() -> T) -> T {
    let result = proof();
    let Table { mut nodes, ids, rewrites } = TABLE.take();
    drop((ids, rewrites));
    // Newest first, so that freeing a long chain never recurses.
    while nodes.pop().is_some() {}
    result
}

/// The id that the next new node will have.
pub fn next_id() -> u32 {
    TABLE.with_borrow(|table| table.nodes.len() as u32)
}

impl Term {
    pub const TRUE: Self = Self::Bool(true);
    pub const FALSE: Self = Self::Bool(false);

    pub fn int(value: impl Into<BigInt>) -> Self {
        Self::Int(Rc::new(value.into()))
    }

    /// Text that the plan wrote itself.
    pub fn literal(text: impl Into<String>) -> Self {
        Self::Str(Rc::new(Text::new(text.into(), None)))
    }

    pub fn text(text: impl Into<String>, is_data: bool) -> Self {
        Self::Str(Rc::new(Text::new(text.into(), is_data.then_some(0))))
    }

    pub fn symbol(origin: Origin, traits: Traits) -> Self {
        Self::node(Op::Symbol(next_id(), origin), &[], traits)
    }

    pub fn fresh(traits: Traits) -> Self {
        Self::symbol(Origin::Forgotten, traits)
    }

    pub fn element(symbol: &Self, key: &Self, index: &Self) -> Self {
        Self::node(Op::Element, &[symbol, key, index], symbol.traits())
    }

    pub fn func(name: &'static str, func: Func, args: &[&Self]) -> Self {
        let mut text = Traits::string(Self::taint_from(args));
        let traits = match func {
            Func::Test => Traits::BOOL,
            Func::Int => Traits::int(Bounds::ANY),
            Func::AtLeast(low) => Traits::int(Bounds::at_least(low.into())),
            Func::Str => text,
            Func::Part(low) => {
                // A piece of a string that has no pieces is never used, but it must have a value.
                let high = args[0].bounds().high.map(|high| high.max(low.into()));
                text.bounds = Bounds { low: Some(low.into()), high };
                text
            }
            Func::Recased => {
                // One character can become three: "ΐ".upper().
                let length = args[0].bounds();
                text.bounds = length.hull(length.times(3));
                text
            }
            Func::Digits => Traits { bounds: Bounds::at_least(1), ..Traits::string(Taint::Wholly) },
        };
        Self::node(Op::Func(name, func), args, traits)
    }

    /// Only concatenation keeps a literal beginning. Any other use of data gives data.
    pub fn taint_from(args: &[&Self]) -> Taint {
        let has_data = args.iter().any(|arg| arg.traits().taint > Taint::Unsure);
        if has_data { Taint::Wholly } else { Taint::Unsure }
    }

    fn node(op: Op, args: &[&Self], traits: Traits) -> Self {
        let args: Box<[Self]> = args.iter().map(|&arg| arg.clone()).collect();
        let leaves = if op == Op::Ite {
            let (yes, no) = (args[1].leaves(), args[2].leaves());
            (yes.0.saturating_add(no.0), yes.1.saturating_add(no.1))
        } else {
            (1, 0)
        };
        TABLE.with_borrow_mut(|table| {
            let next = table.nodes.len() as u32;
            let id = *table.ids.entry((op, args.clone())).or_insert(next);
            if id == next {
                table.nodes.push(Rc::new(Node { id, op, args, traits, leaves }));
            }
            Self::Node(table.nodes[id as usize].clone())
        })
    }

    /// The same operation on other arguments, simplified anew.
    pub fn rebuild(node: &Rc<Node>, args: &[Self]) -> Self {
        if *args == *node.args {
            return Self::Node(node.clone());
        }
        match node.op {
            Op::Symbol(..) => Self::Node(node.clone()),
            Op::Element => Self::element(&args[0], &args[1], &args[2]),
            Op::Not => args[0].not(),
            Op::And | Op::Then => args[0].and(&args[1]),
            Op::Ite => args[0].ite(&args[1], &args[2]),
            Op::Eq => args[0].equals(&args[1]),
            Op::Le => args[0].le(&args[1]),
            Op::Add => args[0].add(&args[1]),
            Op::Mul => args[0].mul(&args[1]),
            Op::Div => args[0].div(&args[1]),
            Op::Len => args[0].len(),
            Op::Concat => args[0].concat(&args[1]),
            Op::Contains => args[0].contains(&args[1]),
            Op::StartsWith => args[0].starts_with(&args[1]),
            Op::EndsWith => args[0].ends_with(&args[1]),
            Op::Substr => args[0].substr(&args[1], &args[2]),
            Op::Func(name, func) => Self::func(name, func, &args.iter().collect::<Vec<_>>()),
        }
    }

    /// Replaces symbols. Nodes older than `since` are left alone, and `done` keeps the work linear.
    pub fn rename(
        &self,
        since: u32,
        done: &mut FxHashMap<u32, Self>,
        replace: &mut dyn FnMut(&Self) -> Self,
    ) -> Self {
        let Some(node) = self.as_node().filter(|node| node.id >= since) else {
            return self.clone();
        };
        if let Some(renamed) = done.get(&node.id) {
            return renamed.clone();
        }
        let renamed = deeper(|| {
            if let Op::Symbol(..) = node.op {
                return replace(self);
            }
            // An element's first argument only names a function; it is not a value to replace.
            let skip = usize::from(node.op == Op::Element);
            let mut args = node.args.to_vec();
            for arg in &mut args[skip..] {
                *arg = arg.rename(since, done, replace);
            }
            Self::rebuild(node, &args)
        });
        done.insert(node.id, renamed.clone());
        renamed
    }

    pub fn traits(&self) -> Traits {
        match self {
            Self::Bool(_) => Traits::BOOL,
            Self::Int(value) => Traits::int(Bounds::of(value)),
            Self::Str(text) => Traits {
                sort: Sort::Str,
                bounds: Bounds::exactly(text.length() as i64),
                taint: match text.data_from() {
                    None => Taint::Unsure,
                    Some(0) => Taint::Wholly,
                    Some(_) => Taint::Partly,
                },
            },
            Self::Node(node) => node.traits,
        }
    }

    pub fn sort(&self) -> Sort {
        self.traits().sort
    }

    pub fn bounds(&self) -> Bounds {
        self.traits().bounds
    }

    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Node(_))
    }

    pub fn as_node(&self) -> Option<&Rc<Node>> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    pub fn as_int(&self) -> Option<&BigInt> {
        if let Self::Int(value) = self { Some(value) } else { None }
    }

    pub fn as_i64(&self) -> Option<i64> {
        self.as_int()?.to_i64()
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Str(text) = self { Some(text.as_str()) } else { None }
    }

    /// The arguments, if this is an application of `op`.
    pub fn args_of(&self, op: Op) -> Option<&[Self]> {
        self.as_node().filter(|node| node.op == op).map(|node| &*node.args)
    }

    fn leaves(&self) -> (u8, u8) {
        self.as_node().map_or((1, 1), |node| node.leaves)
    }

    /// The condition and both arms of a small `Ite` that has a constant among its leaves.
    /// An operation that moves inside such a choice often folds there.
    pub fn small_choice(&self) -> Option<(&Self, &Self, &Self)> {
        let (leaves, constants) = self.leaves();
        match self.args_of(Op::Ite)? {
            [test, yes, no] if leaves <= 16 && constants > 0 => Some((test, yes, no)),
            _ => None,
        }
    }

    /// Applies an operation inside a small choice, when its other argument is a constant.
    fn lift(&self, other: &Self, op: Op, apply: fn(&Self, &Self) -> Self) -> Option<Self> {
        if other.is_known() {
            let (test, yes, no) = self.small_choice()?;
            Some(self.once(op, other, || test.ite(&apply(yes, other), &apply(no, other))))
        } else if self.is_known() {
            let (test, yes, no) = other.small_choice()?;
            Some(self.once(op, other, || test.ite(&apply(self, yes), &apply(self, no))))
        } else {
            None
        }
    }

    /// Remembers a recursive rewrite. Terms share their parts, so it would be exponential.
    fn once(&self, op: Op, other: &Self, rewrite: impl FnOnce() -> Self) -> Self {
        let key = (op, self.clone(), other.clone());
        TABLE.with_borrow(|table| table.rewrites.get(&key).cloned()).unwrap_or_else(|| {
            let result = deeper(rewrite);
            TABLE.with_borrow_mut(|table| table.rewrites.insert(key, result.clone()));
            result
        })
    }
}
