//! The evaluator. Proving and running differ only in what an effect returns.
//!
//! A condition that is not known forks the state, and the two sides are joined again as soon as
//! they meet. A construct either has CPython's meaning or is refused. An exception that a plan
//! can catch is raised by code that both modes share, so that a proof sees every handler that a
//! run can reach; any other failure is a refusal, which a plan cannot catch.

mod builtins;
mod call;
mod compare;
mod containers;
mod describe;
mod effects;
mod exceptions;
mod expr;
mod flow;
mod format;
mod loops;
mod operators;
mod sequences;
mod shape;
mod sorting;
mod splitting;
mod stmt;
mod strings;
mod summary;
mod tables;
mod text;
mod watch;

use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use builtins::builtin_named;
pub use call::{Args, Given};
pub use effects::{Breach, Obligation, Subject};
pub use flow::Env;
pub use summary::{Counter, Induction};

use crate::host::{Call, Natives, Step, World};
use crate::limits::{ALL_TEXT_BYTES, PROOF_TERMS, STEPS_PER_ITEM, TEXT_BYTES, VALUE_DEPTH};
use crate::problem::{Problem, ProblemKind, Span};
use crate::state::{Cell, Frame, Handle, Kind, Part, Run, Seq, Slot, State, Store, Value};
use crate::term::{self, Term, Text};

pub const PRELUDE: &str = include_str!("prelude.py");

/// No path goes on from here: each one has left by an exit, was refused, or cannot happen.
#[derive(Debug)]
pub struct Ended;

pub type Eval<T = Value> = Result<T, Ended>;

/// What loading left behind, from which each proof, replay and run starts.
#[derive(Clone, Default)]
pub struct Image {
    pub store: Store,
    pub next_cell: Cell,
    /// The cells of the prelude's functions.
    pub prelude: Rc<FxHashMap<Rc<str>, Cell>>,
    /// After a proof, the calls that it allowed for.
    pub foreseen: Rc<[Call]>,
}

pub enum Mode<'a> {
    /// Top-level code. It may call no effect, and what it prints is kept for the run.
    Load(&'a mut String),
    Prove,
    /// Real values. A run stops at a breach, and a replay notes it and goes on.
    Perform {
        world: &'a mut dyn World,
        is_replay: bool,
    },
}

/// What evaluation has found so far.
#[derive(Default)]
pub struct Findings {
    pub obligations: Vec<Obligation>,
    pub inductions: Vec<Induction>,
    /// In a proof, the calls that the plan may make.
    pub possible: Vec<Call>,
    /// With real values, the calls that it made.
    pub steps: Vec<Step>,
    pub breaches: Vec<Breach>,
    /// What stopped evaluation on all paths.
    pub halt: Option<Problem>,
}

/// Numbers each effect call's place, with the calls that led there.
pub type Sites = FxHashMap<Vec<Span>, u32>;

pub struct Machine<'a> {
    pub state: State,
    pub findings: Findings,
    pub sites: Sites,
    /// The plan's entry point, which alone may carry guarantees and still be called.
    pub target: Option<Span>,
    /// The layer that is being loaded.
    pub layer: Rc<str>,
    mode: Mode<'a>,
    natives: &'a dyn Natives,
    foreseen: Rc<[Call]>,
    pub prelude: Rc<FxHashMap<Rc<str>, Cell>>,
    next_cell: Cell,
    control: flow::Control,
    watch: watch::Watch,
    steps: u64,
    step_limit: u64,
    /// What is being evaluated in the plan, and in any file but the prelude.
    at: Span,
    here: Span,
    /// The plan's calls that are in progress, outermost first.
    callers: Vec<Span>,
}

impl<'a> Machine<'a> {
    pub fn new(image: &Image, mode: Mode<'a>, natives: &'a dyn Natives, step_limit: u64) -> Self {
        Self {
            state: State { store: image.store.clone(), ..State::default() },
            findings: Findings::default(),
            sites: Sites::default(),
            target: None,
            layer: Rc::default(),
            mode,
            natives,
            foreseen: image.foreseen.clone(),
            prelude: image.prelude.clone(),
            next_cell: image.next_cell,
            control: flow::Control::default(),
            watch: watch::Watch::default(),
            steps: 0,
            step_limit,
            at: Span::default(),
            here: Span::default(),
            callers: Vec::new(),
        }
    }

    pub fn image(&self) -> Image {
        let store = self.state.store.clone();
        Image {
            store,
            next_cell: self.next_cell,
            prelude: self.prelude.clone(),
            foreseen: self.foreseen.clone(),
        }
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The place in the plan that evaluation has reached.
    pub fn at(&self) -> Span {
        self.at
    }

    pub fn here(&self) -> Span {
        self.here
    }

    /// Whether effects really happen.
    fn is_live(&self) -> bool {
        matches!(self.mode, Mode::Perform { is_replay: false, .. })
    }

    fn is_proving(&self) -> bool {
        matches!(self.mode, Mode::Prove)
    }

    pub fn locate(&mut self, span: Span) {
        if span.file != Span::PRELUDE_FILE {
            self.here = span;
        }
        if span.file == Span::PLAN_FILE {
            self.at = span;
        }
    }

    /// A problem with what is being evaluated.
    fn problem(&self, kind: ProblemKind, message: impl Into<String>) -> Problem {
        let mut problem = Problem::new(kind, self.here, message);
        let inside_layer = Some(self.at).filter(|at| *at != self.here && *at != Span::default());
        problem.callers =
            inside_layer.into_iter().chain(self.callers.iter().rev().copied()).collect();
        problem
    }

    /// Stops every path.
    fn halt<T>(&mut self, problem: Problem) -> Eval<T> {
        self.findings.halt.get_or_insert(problem);
        Err(Ended)
    }

    fn exceed<T>(&mut self, message: String) -> Eval<T> {
        self.halt(self.problem(ProblemKind::Limit, message))
    }

    /// Ends this path for want of a meaning. A proof must then show that it is never taken.
    pub fn refuse<T>(&mut self, message: impl Into<String>) -> Eval<T> {
        let problem = self.problem(ProblemKind::Unsupported, message);
        if !self.is_proving() {
            return self.halt(problem);
        }
        self.oblige(Subject::Supported(Rc::new(problem)), &Term::FALSE, None);
        Err(Ended)
    }

    /// Refuses an operation on values of the wrong types. A proof often cannot rule out `None`,
    /// so that raises `class`, as it does in Python.
    fn mismatch<T>(&mut self, class: &'static str, what: &str, operands: &[&Value]) -> Eval<T> {
        let types: Vec<_> = operands.iter().map(|operand| operand.type_name()).collect();
        let message = format!("{what} is not supported for {}", types.join(" and "));
        // A lost value may be one that takes `None`, such as a list that is asked if it holds it.
        let has = |wanted: Value| operands.iter().any(|operand| operand.same(&wanted));
        if has(Value::None) && !has(Value::Lost) {
            return self.raise_new(class, &message);
        }
        self.refuse(message)
    }

    pub fn spend(&mut self, steps: usize) -> Eval<()> {
        self.steps = self.steps.saturating_add(steps as u64);
        if self.findings.halt.is_some() {
            return Err(Ended);
        }
        if self.steps > self.step_limit {
            let message = format!("the plan takes more than {} steps", self.step_limit);
            let problem = self.problem(ProblemKind::Limit, message);
            return self
                .halt(problem.with_help("look for a loop that never ends, or a huge value"));
        }
        if self.is_proving() && term::next_id() > PROOF_TERMS {
            return self.exceed(format!("the proof needs more than {PROOF_TERMS} terms"));
        }
        Ok(())
    }

    /// Accounts for a string of this size, before it is made.
    fn reserve_text(&mut self, bytes: usize) -> Eval<()> {
        if bytes > TEXT_BYTES || Text::live_bytes() + bytes > ALL_TEXT_BYTES {
            let (one, all) = (TEXT_BYTES >> 20, ALL_TEXT_BYTES >> 20);
            return self.exceed(format!("a string is over {one} MiB, or all are over {all} MiB"));
        }
        self.spend(bytes / 256)
    }

    /// Accounts for this many new values, before they are made.
    fn reserve_items(&mut self, count: usize) -> Eval<()> {
        self.spend(count.saturating_mul(STEPS_PER_ITEM))
    }

    /// Accounts for reading a string through.
    fn scan(&mut self, text: &Term) -> Eval<()> {
        self.spend(text.least_bytes() / 256)
    }

    fn allocate(&mut self, slot: Slot) -> Cell {
        *self.state.store.slot_mut(self.next_cell) = Some(slot);
        self.next_cell += 1;
        self.next_cell - 1
    }

    /// Makes `count` variables that have no values yet.
    pub fn new_frame(&mut self, count: usize, parent: Option<Rc<Frame>>) -> Eval<Rc<Frame>> {
        self.spend(count)?;
        let first = self.next_cell;
        for _ in 0..count {
            self.allocate(Slot::Value(Value::Unbound));
        }
        Ok(Rc::new(Frame { first, parent }))
    }

    pub fn container(&mut self, kind: Kind, items: Seq) -> Eval {
        self.spend(items.weight())?;
        self.check_depth(items.depth())?;
        if let Kind::Tuple | Kind::Range = kind {
            return Ok(Value::fixed(kind, items));
        }
        // Its cell is never freed.
        self.reserve_items(2)?;
        Ok(Value::Container(kind, Handle::Cell(self.allocate(Slot::Items(Rc::new(items))))))
    }

    fn check_depth(&mut self, depth: u32) -> Eval<()> {
        if depth > VALUE_DEPTH {
            return self.exceed(format!("a value is nested more than {VALUE_DEPTH} levels deep"));
        }
        Ok(())
    }

    /// The contents of a container, to change in place.
    fn items_mut(&mut self, handle: &Handle) -> Eval<&mut Seq> {
        let Handle::Cell(cell) = *handle else {
            return self.refuse(
                "changing a container that an earlier pass of a loop of unknown length made is \
                 not supported; build a new one",
            );
        };
        match self.state.store.slot_mut(cell) {
            Some(Slot::Items(items)) => {
                if Rc::strong_count(items) > 1 {
                    self.steps += items.parts().len() as u64 / 16;
                }
                Ok(Rc::make_mut(items))
            }
            _ => unreachable!("a container's cell is filled when it is made, and never freed"),
        }
    }

    /// `len` of these items, in an order that is not known.
    fn shuffled(&mut self, items: &Seq, len: Term) -> Eval<Seq> {
        self.spend(items.weight())?;
        Ok(Run::among(items.parts(), len).into())
    }

    /// What iterating over a container gives.
    pub fn members(&mut self, kind: Kind, handle: &Handle) -> Eval<Rc<Seq>> {
        let items = self.state.store.items(handle);
        let which = match kind {
            Kind::Dict | Kind::Keys => 0,
            Kind::Values => 1,
            _ => return Ok(items),
        };
        self.spend(items.parts().len())?;
        let halves = items.parts().iter().map(|part| match part {
            Part::Item { when, value } => {
                Part::Item { when: when.clone(), value: value.half(which).clone() }
            }
            Part::Run(run) => Part::Run(Rc::new(run.halves(which))),
        });
        Ok(Rc::new(halves.collect()))
    }

    fn prelude_function(&self, name: &str) -> Option<Value> {
        Some(self.state.store.value(*self.prelude.get(name)?).clone())
    }

    fn call_prelude(&mut self, name: &str, args: impl IntoIterator<Item = Value>) -> Eval {
        let function = self.prelude_function(name).expect("the prelude defines it");
        self.call(&function, Args::of(args))
    }
}
