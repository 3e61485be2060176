//! Defining functions, binding arguments, and calling.

use std::rc::Rc;

use super::flow::{Env, Jump};
use super::{Eval, Machine};
use crate::limits::{CALL_DEPTH, deeper};
use crate::problem::Span;
use crate::state::{Frame, Function, Generator, Kind, Part, Seq, Slot, Value};
use crate::syntax::{Code, ParamKind};
use crate::term::Term;

#[derive(Clone, Default)]
pub struct Args {
    pub positional: Seq,
    pub keywords: Vec<(Rc<str>, Value)>,
}

impl Args {
    pub fn of(values: impl IntoIterator<Item = Value>) -> Self {
        Self { positional: values.into_iter().collect(), keywords: Vec::new() }
    }

    /// The same arguments after a receiver.
    pub(super) fn after(mut self, receiver: &Value) -> Self {
        let rest = self.positional.parts().iter().cloned();
        self.positional = [Part::item(receiver.clone())].into_iter().chain(rest).collect();
        self
    }
}

/// The arguments of a built-in. None of them is a choice.
pub struct Given<'a> {
    /// What was called, for messages.
    pub name: &'a str,
    pub positional: &'a [Value],
    pub keywords: Vec<(&'a str, &'a Value)>,
}

impl Machine<'_> {
    pub fn define(&mut self, code: &Rc<Code>, env: &Env) -> Eval {
        let has_defaults = code.params.iter().any(|param| param.default.is_some());
        let defaults =
            self.new_frame(if has_defaults { code.params.len() } else { 0 }, None)?.first;
        for (cell, param) in (defaults..).zip(&code.params) {
            if let Some(default) = &param.default {
                let value = self.eval(default, env)?;
                self.state.store.set(cell, value);
            }
        }
        Ok(Value::Function(Rc::new(Function {
            code: code.clone(),
            frame: env.frame.clone(),
            defaults,
        })))
    }

    pub fn call(&mut self, callee: &Value, args: Args) -> Eval {
        match callee {
            Value::Function(function) => {
                let values = self.bind(function, args)?;
                self.call_function(function, values)
            }
            Value::Builtin("print") => self.print(args),
            Value::Builtin(name) => {
                self.with_given(name, args, &mut |this, given| this.builtin(name, given))
            }
            Value::Method(receiver, name) => {
                self.call_method(&self.state.store.value(*receiver).clone(), name, args)
            }
            Value::Layer(object) => self.call_object(object, args),
            Value::Choice(_) => {
                self.each(callee, &mut |this, callee| this.call(callee, args.clone()))
            }
            _ => self.mismatch("TypeError", "a call", &[callee]),
        }
    }

    pub(super) fn call_method(&mut self, receiver: &Value, name: &str, args: Args) -> Eval {
        match receiver {
            Value::Choice(_) => {
                return self
                    .each(receiver, &mut |this, it| this.call_method(it, name, args.clone()));
            }
            Value::Layer(object) if object.has_fields() => {
                let callee = self.field(object, name)?;
                return self.call(&callee, args);
            }
            Value::Builtin("dict") if name == "fromkeys" => {
                return self
                    .call(&self.prelude_function("_dict_fromkeys").unwrap_or(Value::Lost), args);
            }
            // `str.lower(text)` is `text.lower()`.
            Value::Builtin("str") => {
                if let [Part::Item { when: Term::Bool(true), value }, rest @ ..] =
                    args.positional.parts()
                {
                    let positional = rest.iter().cloned().collect();
                    return deeper(|| {
                        self.call_method(
                            value,
                            name,
                            Args { positional, keywords: args.keywords.clone() },
                        )
                    });
                }
            }
            _ => {}
        }
        let in_prelude = self.prelude_function(&format!("_{}_{name}", receiver.type_name()));
        if let Some(method) = in_prelude.filter(|_| name != "fromkeys") {
            return self.call(&method, args.after(receiver));
        }
        self.with_given(name, args, &mut |this, given| match receiver {
            Value::Str(text) => this.str_method(text, given),
            Value::Container(kind, handle) => this.container_method(*kind, handle, given),
            Value::Layer(object) => this.object_method(object, given),
            _ => this.no_method(receiver, name),
        })
    }

    pub(crate) fn no_method<T>(&mut self, receiver: &Value, name: &str) -> Eval<T> {
        self.mismatch("AttributeError", &format!("`.{name}()`"), &[receiver])
    }

    fn with_given(
        &mut self,
        name: &str,
        args: Args,
        then: &mut dyn FnMut(&mut Self, &Given) -> Eval,
    ) -> Eval {
        let Some(positional) = args.positional.exact() else {
            return self
                .refuse(format!("`*` of a list of unknown length is not supported in `{name}()`"));
        };
        let values: Vec<_> =
            positional.chain(args.keywords.iter().map(|it| &it.1)).cloned().collect();
        self.each_of(&values, &mut |this, values| {
            let (positional, named) = values.split_at(values.len() - args.keywords.len());
            let keywords = args.keywords.iter().map(|it| &*it.0).zip(named).collect();
            then(this, &Given { name, positional, keywords })
        })
    }

    /// Matches a built-in's arguments to its parameters. The first `required` must be given,
    /// and the others are `None` when they are not.
    pub(crate) fn take<'v, const N: usize>(
        &mut self,
        given: &Given<'v>,
        names: [&str; N],
        required: usize,
    ) -> Eval<[&'v Value; N]> {
        let mut values: [Option<&Value>; N] = std::array::from_fn(|at| given.positional.get(at));
        let fits = given.keywords.iter().all(|(keyword, value)| {
            let at = names.iter().position(|name| name == keyword);
            at.is_some_and(|at| values[at].replace(value).is_none())
        });
        if !fits || given.positional.len() > N || values[..required].iter().any(Option::is_none) {
            let (name, names) = (given.name, names.join(", "));
            return self.refuse(format!("these arguments do not fit `{name}({names})`"));
        }
        Ok(values.map(|value| value.unwrap_or(&Value::None)))
    }

    /// One value for each of a function's parameters.
    pub fn bind(&mut self, function: &Function, args: Args) -> Eval<Vec<Value>> {
        let (name, params) = (&function.code.name, &function.code.params);
        let mut values = vec![None; params.len()];
        let mut parts = args.positional.parts();
        for (value, param) in values.iter_mut().zip(params) {
            match (param.kind, parts) {
                (ParamKind::Rest, _) => {
                    let rest = std::mem::take(&mut parts).iter().cloned().collect();
                    *value = Some(self.container(Kind::Tuple, rest)?);
                }
                (ParamKind::KeywordOnly, _) | (_, []) => {}
                (_, [Part::Item { when: Term::Bool(true), value: given }, rest @ ..]) => {
                    (*value, parts) = (Some(given.clone()), rest);
                }
                _ => {
                    return self.refuse(format!(
                        "`*` of a list of unknown length cannot fill `{}`",
                        param.name
                    ));
                }
            }
        }
        if !parts.is_empty() {
            return self.refuse(format!("`{name}()` is given too many arguments"));
        }
        for (keyword, value) in args.keywords {
            let at = params.iter().position(|param| {
                param.name == keyword
                    && matches!(param.kind, ParamKind::Either | ParamKind::KeywordOnly)
            });
            if at.is_none_or(|at| values[at].replace(value).is_some()) {
                return self.refuse(format!(
                    "`{name}()` has no argument `{keyword}`, or is given it twice"
                ));
            }
        }
        let fill = |((value, param), cell): ((Option<Value>, &crate::syntax::Param), _)| match value
        {
            Some(value) => Ok(value),
            None if param.default.is_some() => Ok(self.state.store.value(cell).clone()),
            None => self.refuse(format!("`{name}()` needs its argument `{}`", param.name)),
        };
        values.into_iter().zip(params).zip(function.defaults..).map(fill).collect()
    }

    pub fn call_function(&mut self, function: &Function, values: Vec<Value>) -> Eval {
        let code = &function.code;
        if code.is_decorated && code.span.file == Span::PLAN_FILE && self.target != Some(code.span)
        {
            return self.refuse(format!(
                "`{}` has guarantees but is not the target; move them to the target function",
                code.name
            ));
        }
        let frame = self.new_frame(code.slots as usize, Some(function.frame.clone()))?;
        for (cell, value) in (frame.first..).zip(values) {
            self.state.store.set(cell, value);
        }
        if code.is_generator {
            let started = self.allocate(Slot::Value(Value::bool(false)));
            return Ok(Value::Generator(Rc::new(Generator { code: code.clone(), frame, started })));
        }
        self.run_body(code, frame)
    }

    pub(super) fn run_body(&mut self, code: &Code, frame: Rc<Frame>) -> Eval {
        if self.control.call_depth >= CALL_DEPTH {
            return self.exceed(format!("calls are nested more than {CALL_DEPTH} deep"));
        }
        let (at, here, callers) = (self.at, self.here, self.callers.len());
        if code.span.file == Span::PLAN_FILE && !code.is_generator && at != Span::default() {
            self.callers.push(at);
        }
        let env = Env { function: self.label(), ..Env::top(frame) };
        self.control.call_depth += 1;
        let result =
            self.catching(Jump::Return(env.function), |this| this.exec_block(&code.body, &env));
        self.control.call_depth -= 1;
        self.callers.truncate(callers);
        // After a failure, the place stays on what failed.
        if result.is_ok() || self.is_proving() {
            (self.at, self.here) = (at, here);
        }
        result
    }
}
