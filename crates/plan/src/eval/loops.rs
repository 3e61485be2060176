//! `for`, `while` and generators. A loop is unrolled where it can be, and summarised where not.
//!
//! A generator is never suspended: each `yield` runs the body of the loop that consumes it.

use std::rc::Rc;

use super::flow::{Env, Jump, Label};
use super::{Ended, Eval, Machine};
use crate::state::{Generator, Handle, Kind, Part, Run, Seq, Slot, Source, Value};
use crate::syntax::{Expr, For, Stmt};
use crate::term::{Bounds, Func, Term};

/// The most passes that are unrolled when it is not known whether each one happens.
const MOST_DOUBTFUL_PASSES: i64 = 24;

impl Machine<'_> {
    pub(super) fn exec_while(
        &mut self,
        test: &Expr,
        body: &[Stmt],
        otherwise: &[Stmt],
        env: &Env,
    ) -> Eval<()> {
        self.looping(otherwise, env, |this, inside| {
            let mut pass = |this: &mut Self| {
                let goes_on = this.test(test, inside)?;
                this.finish_unless(&goes_on, inside.innermost_loop)?;
                this.pass(body, inside)
            };
            let (start, mut doubtful) = (this.is_proving().then(|| this.checkpoint()), 0);
            // Trying again in each pass of each enclosing loop would take exponential time.
            let place = [&this.callers[..], &[test.span]].concat();
            while doubtful <= MOST_DOUBTFUL_PASSES && !this.control.summarised.contains(&place) {
                let before = this.state.path.condition().clone();
                pass(this)?;
                doubtful += i64::from(*this.state.path.condition() != before);
            }
            this.rewind(&start.expect("real values leave no doubt"));
            this.control.summarised.insert(place);
            this.summarise(&mut pass)
        })
    }

    pub(super) fn exec_for(&mut self, each: &Rc<For>, env: &Env) -> Eval<()> {
        let items = self.eval(&each.items, env)?;
        self.looping(&each.otherwise, env, |this, inside| {
            this.each(&items, &mut |this, items| {
                this.iterate(items, each, inside).map(|()| Value::None)
            })?;
            this.jump(Jump::Finish(inside.innermost_loop), Value::None)
        })
    }

    /// Runs a loop that leaves only by jumps, and then what follows each of them.
    fn looping(
        &mut self,
        otherwise: &[Stmt],
        env: &Env,
        passes: impl FnOnce(&mut Self, &Env) -> Eval<()>,
    ) -> Eval<()> {
        let label = self.label();
        let inside = Env { innermost_loop: label, ..env.clone() };
        let whole = |this: &mut Self| {
            this.catching(Jump::Finish(label), |this| passes(this, &inside))?;
            this.exec_block(otherwise, env)
        };
        self.catching(Jump::Break(label), whole).map(drop)
    }

    fn finish_unless(&mut self, goes_on: &Term, label: Label) -> Eval<()> {
        self.when(&goes_on.not(), |this| this.jump(Jump::Finish(label), Value::None))
    }

    fn pass(&mut self, body: &[Stmt], env: &Env) -> Eval<()> {
        self.catching(Jump::Continue(env.innermost_loop), |this| this.exec_block(body, env))
            .map(drop)
    }

    fn pass_with(&mut self, item: &Value, each: &For, env: &Env) -> Eval<()> {
        self.spend(1)?;
        self.assign(&each.target, item, env)?;
        self.pass(&each.body, env)
    }

    fn iterate(&mut self, items: &Value, each: &Rc<For>, env: &Env) -> Eval<()> {
        match items {
            Value::Generator(generator) => self.consume(generator, each, env),
            Value::Container(kind, handle @ Handle::Cell(_)) => {
                self.iterate_live(*kind, handle, each, env)
            }
            _ => {
                let items = self.collect(items)?;
                self.iterate_parts(&items, &mut |this, item| this.pass_with(item, each, env))
            }
        }
    }

    /// Iterates over a container that the body could change.
    fn iterate_live(&mut self, kind: Kind, handle: &Handle, each: &For, env: &Env) -> Eval<()> {
        let changed =
            "changing a container during a loop over it is not supported; loop over a copy";
        let first = self.state.store.items(handle);
        if !first.is_exact() {
            let members = self.members(kind, handle)?;
            return self.iterate_parts(&members, &mut |this, item| {
                this.pass_with(item, each, env)?;
                let same = Rc::ptr_eq(&first, &this.state.store.items(handle));
                if same { Ok(()) } else { this.refuse(changed) }
            });
        }
        let count = first.parts().len();
        drop(first);
        for at in 0.. {
            let now = self.state.store.items(handle);
            if !now.is_exact() || kind != Kind::List && now.parts().len() != count {
                return self.refuse(changed);
            }
            let Some(entry) = now.get(at) else { break };
            let item = match kind {
                Kind::Dict | Kind::Keys => entry.half(0),
                Kind::Values => entry.half(1),
                _ => entry,
            }
            .clone();
            drop(now);
            self.pass_with(&item, each, env)?;
        }
        Ok(())
    }

    fn iterate_parts(
        &mut self,
        items: &Seq,
        body: &mut dyn FnMut(&mut Self, &Value) -> Eval<()>,
    ) -> Eval<()> {
        items.parts().iter().try_for_each(|part| match part {
            Part::Item { when, value } => self.when(when, |this| body(this, value)),
            Part::Run(run) => self.iterate_run(run, body),
        })
    }

    fn iterate_run(
        &mut self,
        run: &Run,
        body: &mut dyn FnMut(&mut Self, &Value) -> Eval<()>,
    ) -> Eval<()> {
        let label = self.label();
        let mut pass = |this: &mut Self, index: &Term| {
            this.finish_unless(&index.lt(&run.len), label)?;
            let (item, fact) = run.at(index);
            this.assume(&fact)?;
            body(this, &item)
        };
        let bounds = self.state.path.bounds(&run.len);
        let passes = |this: &mut Self| {
            if let Some(most) =
                bounds.single().or(bounds.high.filter(|most| *most <= MOST_DOUBTFUL_PASSES))
            {
                return (0..most).try_for_each(|index| pass(this, &Term::int(index)));
            }
            let counter = this.allocate(Slot::Value(Value::Int(Term::int(0))));
            this.summarise(&mut |this| {
                let index = this.state.store.value(counter).as_integer().ok_or(Ended)?;
                this.assume(&index.is_negative().not().and(&index.le(&run.len)))?;
                this.state.store.set(counter, Value::Int(index.plus(1)));
                pass(this, &index)
            })
        };
        self.catching(Jump::Finish(label), passes).map(drop)
    }

    fn consume(&mut self, generator: &Generator, each: &Rc<For>, env: &Env) -> Eval<()> {
        let started = self.state.store.value(generator.started).clone();
        let started = self.truth(&started)?;
        self.when(&started, |this| {
            this.refuse("using a generator twice is not supported; make it a list first")
        })?;
        self.state.store.set(generator.started, Value::bool(true));
        self.control.consumers.push((each.clone(), env.clone()));
        let result = self.run_body(&generator.code, generator.frame.clone());
        self.control.consumers.pop();
        result.map(drop)
    }

    pub(super) fn exec_yield(&mut self, item: &Value) -> Eval<()> {
        // While its body runs, the consumer is off the stack: a `yield` there feeds the next one.
        let (each, env) = self.control.consumers.pop().expect("a generator runs only for a loop");
        let result = self.pass_with(item, &each, &env);
        self.control.consumers.push((each, env));
        result
    }

    /// Everything that iterating over a value gives.
    pub fn collect(&mut self, value: &Value) -> Eval<Rc<Seq>> {
        let collected = match value {
            Value::Container(kind, handle) => return self.members(*kind, handle),
            Value::Str(text) => return self.characters(text).map(Rc::new),
            Value::Generator(_) => {
                let list = self.container(Kind::List, Seq::default())?;
                self.call_prelude("_collect", [value.clone(), list])?
            }
            Value::Choice(_) => self.each(value, &mut |this, option| {
                Ok(Value::Container(Kind::Tuple, Handle::Fixed(this.collect(option)?)))
            })?,
            _ => return self.mismatch("TypeError", "iteration", &[value]),
        };
        self.collect(&collected)
    }

    fn characters(&mut self, text: &Term) -> Eval<Seq> {
        let len = text.len();
        let Some(known) = text.as_str() else {
            let key = Term::func("characters", Func::Int, &[text]);
            return Ok(Run {
                len,
                key,
                start: Term::int(0),
                source: Source::Pieces(text.clone(), 1),
            }
            .into());
        };
        self.reserve_items(known.len())?;
        Ok(known.chars().map(|character| super::strings::derived(character, &[text])).collect())
    }

    pub(super) fn range(&mut self, first: &Term, stop: &Term, step: &Term) -> Eval {
        self.raise_if(&step.equals(&Term::int(0)), "ValueError", "range() arg 3 must not be zero")?;
        let Some(rises) = self.decide(&step.is_positive()) else {
            return self.refuse("a range whose step has no known sign is not supported");
        };
        let (span, stride) =
            if rises { (stop.sub(first), step.clone()) } else { (first.sub(stop), step.neg()) };
        let len = span.add(&stride).plus(-1).div(&stride).greatest(&Term::int(0));
        let items = match [&len, first, step].map(Term::is_known) {
            [true, true, true] => {
                let count = len.bounds().intersect(Bounds::NATURAL).low.unwrap_or(0) as usize;
                let words = 1 + first.constant_bits().max(stop.constant_bits()) as usize / 512;
                self.reserve_items(count.saturating_mul(words))?;
                (0..count).map(|at| Value::Int(first.add(&step.mul(&Term::int(at))))).collect()
            }
            _ => {
                let key = Term::func("range", Func::Int, &[first, step]);
                let source = Source::Counting { first: first.clone(), step: step.clone() };
                Run { len, key, start: Term::int(0), source }.into()
            }
        };
        Ok(Value::fixed(Kind::Range, items))
    }
}
