//! The conditions under which evaluation got here, and what follows from them at a glance.

use super::trie::{Lone, Trie};
use crate::limits::deeper;
use crate::term::{Bounds, Func, Op, Sort, Term};

/// How many nodes one question may look at. A fixed effort keeps a proof linear in the plan.
const EFFORT: u32 = 128;

#[derive(Clone, Debug)]
pub struct Path {
    /// A chain of `Op::Then`. The conditions of two live paths never hold together.
    condition: Term,
    /// Consequences of the condition, by node id. Losing one is always safe.
    facts: Trie<Fact>,
}

#[derive(Clone, Debug, PartialEq)]
enum Fact {
    Is(Term),
    Within(Bounds),
}

impl Default for Path {
    fn default() -> Self {
        Self { condition: Term::TRUE, facts: Trie::default() }
    }
}

impl Path {
    pub fn condition(&self) -> &Term {
        &self.condition
    }

    pub fn decide(&self, test: &Term) -> Option<bool> {
        test.as_bool().or_else(|| self.simplify(test).as_bool())
    }

    /// A term that equals this one on this path. It may differ in which text is data.
    pub fn simplify(&self, term: &Term) -> Term {
        self.rewrite(term, &mut { EFFORT })
    }

    pub fn bounds(&self, term: &Term) -> Bounds {
        self.narrow(term, &mut { EFFORT })
    }

    /// Adds a condition. Returns false if the path is now seen to be impossible.
    pub fn assume(&mut self, test: &Term) -> bool {
        let simpler = self.simplify(test);
        if let Some(known) = simpler.as_bool() {
            return known;
        }
        self.condition = self.condition.then(test);
        self.learn(test) && (simpler == *test || self.learn(&simpler))
    }

    /// Everything assumed since this path was `earlier`, or since it parted from it.
    pub fn since(&self, earlier: &Self) -> Term {
        conjunction(&self.parting(earlier).1)
    }

    /// The path that either of two took, and a test that tells on it whether this one did.
    pub fn join(&self, other: &Self) -> (Self, Term) {
        let (shared, ours, theirs) = self.parting(other);
        let test = match (ours.last(), theirs.last()) {
            (Some(&a), Some(b)) if a.negates(b) => a.clone(),
            _ => conjunction(&ours),
        };
        let facts = self.facts.merge(&other.facts, Lone::Drop, &mut |_, a, b| match (a, b) {
            (Fact::Within(a), Fact::Within(b)) => Some(Fact::Within(a.hull(*b))),
            _ => (a == b).then(|| a.clone()),
        });
        let either = conjunction(&ours).or(&conjunction(&theirs));
        let mut joined = Self { condition: shared.clone(), facts };
        if either != Term::TRUE {
            joined.condition = shared.then(&either);
            joined.learn(&either);
        }
        (joined, test)
    }

    /// The shared beginning of two paths, and what each assumed after it, newest first.
    fn parting<'a>(&'a self, other: &'a Self) -> (&'a Term, Vec<&'a Term>, Vec<&'a Term>) {
        let mut ends = [&self.condition, &other.condition];
        let mut steps = [Vec::new(), Vec::new()];
        while ends[0] != ends[1] {
            let age = |end: &Term| end.as_node().map(|node| node.id);
            let newer = usize::from(age(ends[1]) > age(ends[0]));
            let link = ends[newer].args_of(Op::Then).expect("only the empty path is not a chain");
            steps[newer].push(&link[1]);
            ends[newer] = &link[0];
        }
        let [ours, theirs] = steps;
        (ends[0], ours, theirs)
    }

    fn learn(&mut self, test: &Term) -> bool {
        let mut todo = vec![(test.clone(), true)];
        for _ in 0..EFFORT {
            let Some((term, holds)) = todo.pop() else { break };
            let Some(node) = term.as_node() else {
                if term != Term::Bool(holds) {
                    return false;
                }
                continue;
            };
            let fact = Fact::Is(Term::Bool(holds));
            match self.facts.entry(node.id).replace(fact.clone()) {
                Some(earlier) if earlier == fact => continue,
                Some(_) => return false,
                None => {}
            }
            match (node.op, &*node.args, holds) {
                (Op::Not, [inner], _) => todo.push((inner.clone(), !holds)),
                (Op::And, [a, b], true) => todo.extend([(a.clone(), true), (b.clone(), true)]),
                (Op::And, [a, b], false) if self.decide(a) == Some(true) => {
                    todo.push((b.clone(), false));
                }
                (Op::And, [a, b], false) if self.decide(b) == Some(true) => {
                    todo.push((a.clone(), false));
                }
                (Op::Le, [a, b], _) => {
                    let (small, large, gap) = if holds { (a, b, 0) } else { (b, a, 1) };
                    let below =
                        Bounds { low: None, ..self.bounds(large).plus(Bounds::exactly(-gap)) };
                    let above =
                        Bounds { high: None, ..self.bounds(small).plus(Bounds::exactly(gap)) };
                    if !(self.restrict(small, below) && self.restrict(large, above)) {
                        return false;
                    }
                }
                (Op::Eq, [Term::Node(text), known @ Term::Str(_)], true) => {
                    *self.facts.entry(text.id) = Some(Fact::Is(known.clone()));
                }
                (Op::StartsWith | Op::EndsWith | Op::Contains, [text, part], true) => {
                    todo.push((part.len().le(&text.len()), true));
                }
                _ => {}
            }
        }
        true
    }

    fn restrict(&mut self, term: &Term, bounds: Bounds) -> bool {
        let narrowed = self.bounds(term).intersect(bounds);
        if let Some(node) = term.as_node() {
            *self.facts.entry(node.id) = Some(Fact::Within(narrowed));
        }
        // A string is at least as long as any part of it.
        let whole = term.args_of(Op::Len).and_then(|args| args[0].as_node()).and_then(|part| {
            matches!(part.op, Op::Substr | Op::Func(_, Func::Part(0))).then(|| part.args[0].len())
        });
        let at_least = Bounds { high: None, ..narrowed };
        !narrowed.is_empty() && whole.is_none_or(|whole| deeper(|| self.restrict(&whole, at_least)))
    }

    fn known(&self, term: &Term) -> Option<Term> {
        match self.facts.get(term.as_node()?.id)? {
            Fact::Is(value) => Some(value.clone()),
            Fact::Within(bounds) => bounds.single().map(Term::int),
        }
    }

    fn rewrite(&self, term: &Term, effort: &mut u32) -> Term {
        if let Some(known) = self.known(term) {
            return known;
        }
        let Some(node) = term.as_node().filter(|_| *effort > 0) else { return term.clone() };
        *effort -= 1;
        match (node.op, &*node.args) {
            // Nothing folds inside these, and their facts are filed under the node as it is.
            (Op::Symbol(..) | Op::Element | Op::Func(..), _) => return term.clone(),
            (Op::Le, [a, b]) => {
                if let Some(known) = self.narrow(a, effort).le(self.narrow(b, effort)) {
                    return Term::Bool(known);
                }
            }
            _ => {}
        }
        let mut args = Vec::with_capacity(node.args.len());
        for arg in &node.args {
            let arg = self.rewrite(arg, effort);
            match (node.op, args.is_empty(), arg.as_bool()) {
                (Op::Ite, true, Some(test)) => {
                    return self.rewrite(&node.args[if test { 1 } else { 2 }], effort);
                }
                (Op::And, _, Some(false)) => return arg,
                _ => args.push(arg),
            }
        }
        let rebuilt = Term::rebuild(node, &args);
        self.known(&rebuilt).unwrap_or(rebuilt)
    }

    fn narrow(&self, term: &Term, effort: &mut u32) -> Bounds {
        let Some(node) = term.as_node().filter(|node| node.traits.sort == Sort::Int) else {
            return term.bounds();
        };
        let mut bounds = node.traits.bounds;
        if let Some(Fact::Within(learnt)) = self.facts.get(node.id) {
            bounds = bounds.intersect(*learnt);
        }
        if *effort == 0 {
            return bounds;
        }
        *effort -= 1;
        bounds.intersect(match (node.op, &*node.args) {
            (Op::Add, [a, b]) => self.narrow(a, effort).plus(self.narrow(b, effort)),
            (Op::Mul, [a, b]) => {
                b.as_i64().map_or(Bounds::ANY, |by| self.narrow(a, effort).times(by))
            }
            (Op::Ite, [test, yes, no]) => match self.rewrite(test, effort).as_bool() {
                Some(test) => self.narrow(if test { yes } else { no }, effort),
                None => self.narrow(yes, effort).hull(self.narrow(no, effort)),
            },
            _ => Bounds::ANY,
        })
    }
}

fn conjunction(newest_first: &[&Term]) -> Term {
    newest_first.iter().fold(Term::TRUE, |later, step| step.and(&later))
}
