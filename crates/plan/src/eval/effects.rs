//! Calling an effect: the one place where proving and running differ.

use std::rc::Rc;

use super::{Args, Ended, Eval, Machine, Mode};
use crate::host::{Call, Data, Outcome, Step};
use crate::layer::Effect;
use crate::limits::EFFECT_CALLS;
use crate::problem::{Problem, Span};
use crate::state::{Exception, Kind, Run, Sample, Value};
use crate::syntax::Type;
use crate::term::{self, Bounds, Origin, Taint, Term, Traits};

/// What has to hold.
#[derive(Clone, Debug)]
pub enum Subject {
    /// The guarantee at this index.
    Guarantee(usize),
    /// An effect's precondition, by its message.
    Precondition(Rc<str>),
    /// That a construct without a meaning is never reached.
    Supported(Rc<Problem>),
}

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Guarantee(a), Self::Guarantee(b)) => a == b,
            (Self::Precondition(a), Self::Precondition(b)) => a == b,
            (Self::Supported(a), Self::Supported(b)) => {
                (a.span, &a.message) == (b.span, &b.message)
            }
            _ => false,
        }
    }
}

impl Eq for Subject {}

impl std::hash::Hash for Subject {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        match self {
            Self::Guarantee(at) => at.hash(state),
            Self::Precondition(message) => message.hash(state),
            Self::Supported(problem) => problem.span.hash(state),
        }
    }
}

/// A place where a subject is, or may be, broken.
#[derive(Clone, Debug)]
pub struct Breach {
    pub subject: Subject,
    pub span: Span,
    pub callers: Vec<Span>,
    pub reason: Option<String>,
    /// With real values: how many calls came before.
    pub step: usize,
}

impl Breach {
    /// Whether both are at one call, reached through the same callers.
    pub fn is_at(&self, other: &Self) -> bool {
        (self.span, &self.callers) == (other.span, &other.callers)
    }
}

/// A breach that simplification could not rule out. It happens if `path` holds and `goal` fails.
pub struct Obligation {
    pub breach: Breach,
    pub path: Term,
    pub goal: Term,
}

impl Machine<'_> {
    pub(super) fn oblige(&mut self, subject: Subject, goal: &Term, reason: Option<String>) {
        let goal = self.state.path.simplify(goal);
        if goal == Term::TRUE || !self.state.path.clone().assume(&goal.not()) {
            return;
        }
        let callers = self.callers.iter().rev().copied().collect();
        let breach =
            Breach { subject, span: self.at, callers, reason, step: self.findings.steps.len() };
        if self.is_proving() {
            self.findings.obligations.push(Obligation {
                breach,
                path: self.state.path.condition().clone(),
                goal,
            });
        } else {
            self.findings.breaches.push(breach);
        }
    }

    pub fn call_effect(&mut self, effect: &Rc<Effect>, args: Args) -> Eval {
        if matches!(self.mode, Mode::Load(_)) || self.watch.is_consulting {
            return self.refuse(format!(
                "`{}` is an effect, so only the target function may reach it",
                effect.name()
            ));
        }
        let values = self.bind(&effect.function, args)?;
        self.each_of(&values, &mut |this, values| {
            this.check_arguments(&effect.function.code, values)?;
            if this.findings.possible.len().max(this.findings.steps.len()) >= EFFECT_CALLS {
                let problem = this.problem(
                    crate::ProblemKind::Limit,
                    format!("the plan makes more than {EFFECT_CALLS} calls"),
                );
                return this.halt(problem.with_help("look for a loop that never ends"));
            }
            let site = this.site(this.callers.iter().copied().chain([this.at]).collect());
            let is_guarded = this.control.catchers > 0;
            let call =
                Call { effect: effect.clone(), args: Vec::new(), span: this.at, site, is_guarded };
            if this.is_proving() { this.suppose(&call, values) } else { this.perform(call, values) }
        })
    }

    pub fn site(&mut self, place: Vec<Span>) -> u32 {
        let next = self.sites.len() as u32;
        *self.sites.entry(place).or_insert(next)
    }

    /// In a proof, a call returns anything of its type, or raises anything.
    fn suppose(&mut self, call: &Call, values: &[Value]) -> Eval {
        self.cases(values, &mut |this, args| {
            this.findings.possible.push(Call { args, ..call.clone() });
            Ok(Term::TRUE)
        })?;
        self.check_call(&call.effect, values)?;
        if call.is_guarded {
            self.when(&Term::symbol(Origin::Failure(call.site), Traits::BOOL), |this| {
                let message =
                    Term::symbol(Origin::Complaint(call.site), Traits::string(Taint::Wholly));
                this.raise(Exception { class: None, message })
            })?;
        }
        self.any_of_type(
            &call.effect.function.code.returns,
            Origin::Reply(call.site),
            Taint::Wholly,
        )
    }

    fn perform(&mut self, mut call: Call, values: &[Value]) -> Eval {
        // Real values are one case.
        self.cases(values, &mut |_, args| {
            call.args = args;
            Ok(Term::TRUE)
        })?;
        if self.is_live() && !call.args.iter().all(Data::is_known) {
            return self.refuse(format!("an argument of {call} cannot be handed to an effect"));
        }
        let breaches = self.findings.breaches.len();
        let outcome = match call.effect.is_native.then(|| self.natives.admit(&call)) {
            Some(Err(reason)) if !self.was_foreseen(&call) => Outcome::Refused(reason),
            _ => {
                self.check_call(&call.effect, values)?;
                match &mut self.mode {
                    Mode::Perform { world, is_replay }
                        if *is_replay || self.findings.breaches.len() == breaches =>
                    {
                        world.perform(&call).map_or_else(Outcome::Raised, Outcome::Returned)
                    }
                    _ => Outcome::Stopped,
                }
            }
        };
        let result = match &outcome {
            Outcome::Returned(data) => self.import(data, true),
            Outcome::Raised(message) | Outcome::Refused(message) => self.raise(Exception {
                class: Some("RuntimeError"),
                message: Term::text(message, true),
            }),
            // No exit is made, so neither `except` nor `finally` runs.
            Outcome::Stopped => Err(Ended),
        };
        // A run reports its calls, and has no need to hold on to all their output.
        let outcome = if self.is_live() && matches!(outcome, Outcome::Returned(_)) {
            Outcome::Returned(Data::Unknown)
        } else {
            outcome
        };
        self.findings.steps.push(Step { call, outcome });
        result
    }

    /// Whether the proof knew this very call, data marks and all. Only numbers are both known and
    /// marked, such as the `i` of `for i in range(2)`, so a result cannot pass for a literal.
    fn was_foreseen(&mut self, call: &Call) -> bool {
        self.spend(self.foreseen.len() / 16).is_ok()
            && self.foreseen.iter().any(|it| it.span == call.span && it.args == call.args)
    }

    pub fn import(&mut self, data: &Data, is_data: bool) -> Eval {
        match data {
            Data::None => Ok(Value::None),
            Data::Bool(truth) => Ok(Value::bool(*truth)),
            Data::Int(number) => Ok(Value::Int(Term::int(*number))),
            Data::Text { text, .. } => {
                self.reserve_text(text.len()).map(|()| Value::Str(Term::text(text, is_data)))
            }
            Data::List(items) => {
                let items =
                    items.iter().map(|item| self.import(item, is_data)).collect::<Eval<_>>()?;
                self.container(Kind::List, items)
            }
            Data::Prefix { .. } | Data::Repeated(_) | Data::Unknown => {
                self.refuse("an effect's result is not a value")
            }
        }
    }

    pub fn any_of_type(&mut self, declared: &Type, origin: Origin, taint: Taint) -> Eval {
        match declared {
            Type::None => Ok(Value::None),
            Type::Bool => Ok(Value::Bool(Term::symbol(origin, Traits::BOOL))),
            Type::Int => Ok(Value::Int(Term::symbol(origin, Traits::int(Bounds::ANY)))),
            Type::Str => Ok(Value::Str(Term::symbol(origin, Traits::string(taint)))),
            Type::List(item) if !matches!(**item, Type::List(_)) => {
                let since = term::next_id();
                let sample =
                    Sample::new(since, &Term::TRUE, &self.any_of_type(item, origin, taint)?);
                let len = Term::fresh(Traits::int(Bounds::NATURAL));
                self.container(Kind::List, Run::of(len, Rc::new([sample])).into())
            }
            _ => self.refuse(format!(
                "an unknown value of type `{declared}` is not supported; \
                 use str, int, bool, None or a list of one"
            )),
        }
    }

    /// Refuses the paths on which an argument does not have its declared type.
    pub fn check_arguments(&mut self, code: &crate::syntax::Code, values: &[Value]) -> Eval<()> {
        code.params.iter().zip(values).try_for_each(|(param, value)| {
            let mut found = String::new();
            let wrong = self.misfit(value, &param.declared, &mut found);
            self.when(&wrong, |this| {
                this.refuse(format!(
                    "`{}` of `{}()` must be {}, not {found}",
                    param.name, code.name, param.declared
                ))
            })
        })
    }

    /// When a value is not of a type, and what it then is.
    fn misfit(&self, value: &Value, declared: &Type, found: &mut String) -> Term {
        match (value, declared) {
            (_, Type::Any)
            | (Value::None, Type::None)
            | (Value::Bool(_), Type::Bool)
            | (Value::Int(_), Type::Int)
            | (Value::Str(_), Type::Str) => Term::FALSE,
            (Value::Choice(options), _) => {
                options.iter().fold(Term::FALSE, |any, (guard, option)| {
                    any.or(&guard.and(&self.misfit(option, declared, found)))
                })
            }
            (Value::Container(Kind::List | Kind::Tuple, handle), Type::List(item)) => {
                let mut inner = String::new();
                let wrong =
                    self.state.store.items(handle).parts().iter().fold(Term::FALSE, |any, part| {
                        let (value, when) = part.any();
                        any.or(&when.and(&self.misfit(&value, item, &mut inner)))
                    });
                if !inner.is_empty() {
                    *found = format!("a list that holds {inner}");
                }
                wrong
            }
            (_, Type::Other(_)) => {
                *found = format!("{}: that type is not supported", value.type_name());
                Term::TRUE
            }
            _ => {
                *found = value.type_name().to_owned();
                Term::TRUE
            }
        }
    }
}
