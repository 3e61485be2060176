//! Forks, joins and exits.
//!
//! `break`, `return` and `raise` put the state aside as an exit. The construct that the exit
//! names picks it up later, and joins it with its other ways out.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Ended, Eval, Machine};
use crate::limits::deeper;
use crate::problem::{ProblemKind, Span};
use crate::state::{Exception, Frame, State, Value};
use crate::syntax::For;
use crate::term::Term;

/// Names one activation of a loop or a function.
pub type Label = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    Break(Label),
    Continue(Label),
    /// A loop ran out, so its `else` block runs.
    Finish(Label),
    Return(Label),
    Raise,
}

/// A path that has been put aside, with the value that it carries.
pub type Arm = (State, Value);

/// Where a statement is.
#[derive(Clone)]
pub struct Env {
    pub frame: Rc<Frame>,
    pub(super) function: Label,
    pub(super) innermost_loop: Label,
    /// What a bare `raise` raises.
    pub(super) handling: Option<Exception>,
}

#[derive(Default)]
pub struct Control {
    pub exits: Vec<(Jump, Arm)>,
    /// How many `try` statements enclose this point.
    pub catchers: usize,
    /// How many paths of a proof have ended by an exception that nothing can catch.
    pub uncaught: usize,
    pub call_depth: usize,
    /// The `for` loops that are being fed by a generator, innermost last.
    pub consumers: Vec<(Rc<For>, Env)>,
    /// The `while` loops that could not be unrolled, each after the calls that led to it.
    pub summarised: FxHashSet<Vec<Span>>,
    labels: Label,
}

/// A point in a proof to come back to.
pub struct Checkpoint {
    pub state: State,
    exits: usize,
    obligations: usize,
    inductions: usize,
    possible: usize,
}

impl Env {
    pub fn top(frame: Rc<Frame>) -> Self {
        Self { frame, function: 0, innermost_loop: 0, handling: None }
    }
}

impl Machine<'_> {
    pub(super) fn label(&mut self) -> Label {
        self.control.labels += 1;
        self.control.labels
    }

    pub(super) fn decide(&self, test: &Term) -> Option<bool> {
        self.state.path.decide(test)
    }

    /// Records something that is true whenever a run gets here.
    pub(super) fn assume(&mut self, fact: &Term) -> Eval<()> {
        if self.state.path.assume(fact) { Ok(()) } else { Err(Ended) }
    }

    pub(super) fn branch(
        &mut self,
        test: &Term,
        yes: impl FnOnce(&mut Self) -> Eval,
        no: impl FnOnce(&mut Self) -> Eval,
    ) -> Eval {
        match self.decide(test) {
            Some(true) => deeper(|| yes(self)),
            Some(false) => deeper(|| no(self)),
            None if !self.is_proving() => {
                self.halt(self.problem(ProblemKind::Unsupported, "this value cannot be computed"))
            }
            None => deeper(|| {
                self.spend(8)?;
                let before = self.state.clone();
                let first = self.assume(test).and_then(|()| yes(self));
                let first = self.put_aside(first);
                self.state = before;
                let second = self.assume(&test.not()).and_then(|()| no(self));
                let second = self.put_aside(second);
                self.join(first.into_iter().chain(second).collect())
            }),
        }
    }

    /// Runs `then` on the paths where `test` holds.
    pub(super) fn when(
        &mut self,
        test: &Term,
        then: impl FnOnce(&mut Self) -> Eval<()>,
    ) -> Eval<()> {
        let nothing = |_: &mut Self| Ok(Value::None);
        self.branch(test, |this| then(this).map(|()| Value::None), nothing).map(drop)
    }

    /// Applies `then` to each value that `value` can be, on the paths where it is that value.
    pub(super) fn each(
        &mut self,
        value: &Value,
        then: &mut dyn FnMut(&mut Self, &Value) -> Eval,
    ) -> Eval {
        match value {
            Value::Choice(options) => self.each_option(&self.possible_options(options), then),
            _ => then(self, value),
        }
    }

    pub(super) fn possible_options(&self, options: &[(Term, Value)]) -> Vec<(Term, Value)> {
        options.iter().filter(|(guard, _)| self.decide(guard) != Some(false)).cloned().collect()
    }

    fn each_option(
        &mut self,
        options: &[(Term, Value)],
        then: &mut dyn FnMut(&mut Self, &Value) -> Eval,
    ) -> Eval {
        let (before, mut arms) = (self.state.clone(), Vec::new());
        // Each arm also denies the guards before it, so that no two paths overlap.
        let mut rest = before.path;
        for (guard, value) in options {
            self.state = State { path: rest.clone(), store: before.store.clone() };
            self.spend(8)?;
            let result = self.assume(guard).and_then(|()| then(self, value));
            arms.extend(self.put_aside(result));
            if !rest.assume(&guard.not()) {
                break;
            }
        }
        self.join(arms)
    }

    pub(super) fn put_aside(&mut self, result: Eval) -> Option<Arm> {
        result.ok().map(|value| (std::mem::take(&mut self.state), value))
    }

    /// Goes on with all of these paths as one.
    pub(super) fn join(&mut self, mut arms: Vec<Arm>) -> Eval {
        // Newest first: neighbours share most of their past, so each join is cheap.
        let (mut state, mut value) = arms.pop().ok_or(Ended)?;
        for (earlier, earlier_value) in arms.into_iter().rev() {
            let (joined, test, work) = earlier.join(&state);
            (state, value) = (joined, Value::choose(&test, &earlier_value, &value));
            self.spend(work + value.weight())?;
        }
        self.state = state;
        self.spend(0).map(|()| value)
    }

    pub(super) fn jump<T>(&mut self, jump: Jump, value: Value) -> Eval<T> {
        let state = std::mem::take(&mut self.state);
        // An exception that nothing can catch only ends the plan, which breaks no guarantee.
        if jump == Jump::Raise && self.control.catchers == 0 && self.is_proving() {
            self.control.uncaught += 1;
        } else {
            self.control.exits.push((jump, (state, value)));
        }
        Err(Ended)
    }

    /// Takes the exits of one kind that were made since there were `mark` of them.
    pub(super) fn take_exits(&mut self, mark: usize, jump: Jump) -> Vec<Arm> {
        self.control.exits.extract_if(mark.., |exit| exit.0 == jump).map(|exit| exit.1).collect()
    }

    /// Runs `body`, and goes on from its end and from wherever it made this jump.
    pub(super) fn catching(
        &mut self,
        jump: Jump,
        body: impl FnOnce(&mut Self) -> Eval<()>,
    ) -> Eval {
        let mark = self.control.exits.len();
        let result = body(self).map(|()| Value::None);
        if self.control.exits.len() == mark {
            return result;
        }
        let mut arms = self.take_exits(mark, jump);
        arms.extend(self.put_aside(result));
        self.join(arms)
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            state: self.state.clone(),
            exits: self.control.exits.len(),
            obligations: self.findings.obligations.len(),
            inductions: self.findings.inductions.len(),
            possible: self.findings.possible.len(),
        }
    }

    /// Forgets all that happened since a checkpoint, in order to evaluate it another way.
    pub(super) fn rewind(&mut self, to: &Checkpoint) {
        self.state = to.state.clone();
        self.control.exits.truncate(to.exits);
        self.findings.obligations.truncate(to.obligations);
        self.findings.inductions.truncate(to.inductions);
        self.findings.possible.truncate(to.possible);
    }
}
