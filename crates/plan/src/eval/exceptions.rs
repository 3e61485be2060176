//! Exception classes, `raise` and `try`.

use super::flow::{Env, Jump};
use super::{Args, Ended, Eval, Machine};
use crate::problem::{Problem, ProblemKind};
use crate::state::{Exception, Kind, Value};
use crate::syntax::{Expr, Handler, Try};
use crate::term::{Term, Traits};

/// Each class, with its parent.
const CLASSES: &[(&str, &str)] = &[
    ("BaseException", ""),
    ("SystemExit", "BaseException"),
    ("KeyboardInterrupt", "BaseException"),
    ("Exception", "BaseException"),
    ("ArithmeticError", "Exception"),
    ("ZeroDivisionError", "ArithmeticError"),
    ("AssertionError", "Exception"),
    ("AttributeError", "Exception"),
    ("LookupError", "Exception"),
    ("IndexError", "LookupError"),
    ("KeyError", "LookupError"),
    ("NameError", "Exception"),
    ("UnboundLocalError", "NameError"),
    ("OSError", "Exception"),
    ("ConnectionError", "OSError"),
    ("FileExistsError", "OSError"),
    ("FileNotFoundError", "OSError"),
    ("PermissionError", "OSError"),
    ("TimeoutError", "OSError"),
    ("RuntimeError", "Exception"),
    ("NotImplementedError", "RuntimeError"),
    ("StopIteration", "Exception"),
    ("TypeError", "Exception"),
    ("ValueError", "Exception"),
];

pub fn class_named(name: &str) -> Option<&'static str> {
    CLASSES.iter().map(|class| class.0).find(|class| *class == name)
}

fn is_subclass(class: &str, ancestor: &str) -> bool {
    class == ancestor || CLASSES.iter().any(|it| it.0 == class && is_subclass(it.1, ancestor))
}

impl Exception {
    pub(super) fn is_instance(&self, class: &str) -> Term {
        match self.class {
            Some(known) => Term::Bool(is_subclass(known, class)),
            None if is_subclass("Exception", class) => Term::TRUE,
            None if is_subclass(class, "Exception") => Term::fresh(Traits::BOOL),
            None => Term::FALSE,
        }
    }
}

impl Machine<'_> {
    pub(super) fn raise<T>(&mut self, exception: Exception) -> Eval<T> {
        if self.watch.is_consulting {
            let class = exception.class.unwrap_or("an exception");
            return self.refuse(format!("a contract or precondition raises {class} for this call"));
        }
        self.jump(Jump::Raise, Value::Exception(exception))
    }

    pub(super) fn raise_new<T>(&mut self, class: &'static str, message: &str) -> Eval<T> {
        self.raise(Exception { class: Some(class), message: Term::literal(message) })
    }

    pub(super) fn raise_if(&mut self, test: &Term, class: &'static str, message: &str) -> Eval<()> {
        self.when(test, |this| this.raise_new(class, message))
    }

    /// Raises with a message that quotes a value after some fixed words.
    pub(super) fn raise_about<T>(
        &mut self,
        class: &'static str,
        words: &str,
        value: &Value,
    ) -> Eval<T> {
        let message = Term::literal(words).concat(&self.repr(value)?);
        self.raise(Exception { class: Some(class), message })
    }

    pub(super) fn new_exception(&mut self, class: &'static str, args: &[Value]) -> Eval {
        let message = match args {
            [] => Term::literal(""),
            [key] if class == "KeyError" => self.repr(key)?,
            [message] => self.str(message)?,
            _ => self.repr(&Value::tuple(args.to_vec()))?,
        };
        Ok(Value::Exception(Exception { class: Some(class), message }))
    }

    pub(super) fn exec_raise(&mut self, operands: &[Expr], env: &Env) -> Eval<()> {
        let values: Vec<_> = operands.iter().map(|it| self.eval(it, env)).collect::<Eval<_>>()?;
        let Some(raised) = values.into_iter().next().or(env.handling.clone().map(Value::Exception))
        else {
            return self.refuse("a bare `raise` is supported only inside `except`");
        };
        self.raise_value(&raised).map(drop)
    }

    fn raise_value(&mut self, value: &Value) -> Eval {
        self.each(value, &mut |this, value| match value {
            Value::Exception(exception) => this.raise(exception.clone()),
            Value::Builtin(class) if class_named(class).is_some() => {
                let instance = this.call(value, Args::default())?;
                this.raise_value(&instance)
            }
            _ => this.mismatch("TypeError", "`raise`", &[value]),
        })
    }

    pub(super) fn exec_try(&mut self, attempt: &Try, env: &Env) -> Eval<()> {
        if attempt.finally.is_empty() {
            return self.try_except(attempt, env);
        }
        let mark = self.control.exits.len();
        let result = self.guarded(|this| this.try_except(attempt, env));
        let completed = self.put_aside(result);
        // The block runs once for each way out, which then goes on its way.
        let mut pending = self.control.exits.split_off(mark);
        while let Some(&(jump, _)) = pending.first() {
            let arms = pending.extract_if(.., |exit| exit.0 == jump).map(|exit| exit.1).collect();
            let _: Eval<()> = self.join(arms).and_then(|value| {
                self.exec_block(&attempt.finally, env)?;
                self.jump(jump, value)
            });
        }
        self.join(completed.into_iter().collect())?;
        self.exec_block(&attempt.finally, env)
    }

    fn guarded(&mut self, body: impl FnOnce(&mut Self) -> Eval<()>) -> Eval {
        self.control.catchers += 1;
        let result = body(self);
        self.control.catchers -= 1;
        result.map(|()| Value::None)
    }

    fn try_except(&mut self, attempt: &Try, env: &Env) -> Eval<()> {
        let mark = self.control.exits.len();
        let result = self.guarded(|this| this.exec_block(&attempt.body, env));
        let raised = self.take_exits(mark, Jump::Raise);
        let result =
            result.and_then(|none| self.exec_block(&attempt.otherwise, env).map(|()| none));
        let completed = self.put_aside(result);
        let handled = self.join(raised).and_then(|raised| {
            self.each(&raised, &mut |this, raised| match raised {
                Value::Exception(exception) => this.handle(exception, &attempt.handlers, env),
                _ => unreachable!("only exceptions are raised"),
            })
        });
        let handled = self.put_aside(handled);
        self.join(handled.into_iter().chain(completed).collect()).map(drop)
    }

    fn handle(&mut self, exception: &Exception, handlers: &[Handler], env: &Env) -> Eval {
        let Some((handler, others)) = handlers.split_first() else {
            return self.raise(exception.clone());
        };
        let matches = match &handler.class {
            Some(class) => {
                let class = self.eval(class, env)?;
                self.is_instance(&Value::Exception(exception.clone()), &class)?
            }
            None => Term::TRUE,
        };
        let run = |this: &mut Self| {
            let inside = Env { handling: Some(exception.clone()), ..env.clone() };
            handler
                .name
                .iter()
                .for_each(|name| this.set(name, Value::Exception(exception.clone()), env));
            let mark = this.control.exits.len();
            let result = this.exec_block(&handler.body, &inside);
            // The name is unbound on every way out.
            let exits = this.control.exits[mark..].iter_mut().map(|(_, (state, _))| state);
            if let Some(name) = &handler.name {
                for state in exits.chain([&mut this.state]) {
                    state.store.set(Self::cell(name, env), Value::Unbound);
                }
            }
            result.map(|()| Value::None)
        };
        self.branch(&matches, run, |this| this.handle(exception, others, env))
    }

    pub(super) fn is_instance(&mut self, value: &Value, class: &Value) -> Eval<Term> {
        self.spend(1)?;
        match (value, class) {
            (Value::Lost, _) => self.mismatch("TypeError", "`isinstance`", &[value]),
            (_, Value::Container(Kind::Tuple, classes))
                if self.state.store.items(classes).is_exact() =>
            {
                let classes = self.state.store.items(classes);
                let mut classes = classes.exact().into_iter().flatten();
                classes.try_fold(Term::FALSE, |any, class| {
                    Ok(any.or(&self.is_instance(value, class)?))
                })
            }
            (Value::Exception(exception), Value::Builtin(class)) => {
                Ok(exception.is_instance(class))
            }
            (Value::Bool(_), Value::Builtin("int")) => Ok(Term::TRUE),
            (_, Value::Builtin(class)) => Ok(Term::Bool(value.type_name() == *class)),
            _ => self.refuse(format!("a {} is not a class", class.type_name())),
        }
    }

    /// The exception that ended evaluation with real values, if one did.
    pub fn uncaught(&mut self) -> Option<(&'static str, String)> {
        let (_, Value::Exception(raised)) = self.take_exits(0, Jump::Raise).pop()? else {
            return None;
        };
        Some((raised.class?, raised.message.as_str()?.to_owned()))
    }

    /// Why top-level code did not finish.
    pub fn failure(&mut self, _: Ended) -> Box<Problem> {
        let raised = self.uncaught();
        Box::new(self.findings.halt.take().unwrap_or_else(|| {
            let (class, message) = raised.unwrap_or_default();
            self.problem(ProblemKind::Declaration, format!("{class}: {message}"))
        }))
    }

    /// Does part of the loading. If it fails, loading can go on without it.
    pub fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Eval<T>,
    ) -> Result<T, Box<Problem>> {
        let before = self.state.clone();
        work(self).map_err(|ended| {
            self.state = before;
            self.failure(ended)
        })
    }
}
