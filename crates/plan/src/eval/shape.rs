//! Shapes: all the values that a variable can hold at the top of a loop, whatever the pass.

use std::rc::Rc;

use super::{Eval, Machine};
use crate::state::{Cell, Exception, Handle, Kind, Part, Run, Sample, Seq, Value};
use crate::term::{self, Bounds, Op, Taint, Term, Traits};

/// Containers nested deeper than this are lost.
const DEEPEST: u32 = 6;

#[derive(Default)]
pub struct Shape(Vec<Form>);

enum Form {
    /// A value that means the same in every pass.
    Exactly(Value),
    Bool,
    Int,
    Str(Taint),
    Exception(Option<&'static str>),
    /// A container that some pass made. It is copied, so it cannot be changed afterwards.
    Container(Kind, Contents),
}

pub enum Contents {
    /// Always this many items.
    Record(Vec<Shape>),
    Many(Shape),
}

/// Grows shapes until they cover the values that it is shown.
pub struct Widening {
    /// The first node and the first cell that the loop made.
    pub since: u32,
    pub first_cell: Cell,
    /// Whether strings may still be listed one by one. Ending this ends the widening.
    pub lists_strings: bool,
    pub grew: bool,
}

impl Shape {
    pub fn is_int(&self) -> bool {
        matches!(self.0[..], [Form::Int])
    }

    /// A value that can be any of these.
    pub fn any(&self) -> Value {
        let mut values = self.0.iter().map(|form| match form {
            Form::Exactly(value) => value.clone(),
            Form::Bool => Value::Bool(Term::fresh(Traits::BOOL)),
            Form::Int => Value::Int(Term::fresh(Traits::int(Bounds::ANY))),
            Form::Str(taint) => Value::Str(Term::fresh(Traits::string(*taint))),
            Form::Exception(class) => {
                let message = Term::fresh(Traits::string(Taint::Unsure));
                Value::Exception(Exception { class: *class, message })
            }
            Form::Container(kind, contents) => Value::fixed(*kind, contents.any()),
        });
        let first = values.next().unwrap_or(Value::Lost);
        values
            .fold(first, |so_far, value| Value::choose(&Term::fresh(Traits::BOOL), &value, &so_far))
    }
}

impl Contents {
    /// The narrowest kind of contents for these items. It covers nothing yet.
    pub fn like(items: &Seq) -> Self {
        match items.exact() {
            Some(items) => Self::Record(items.map(|_| Shape::default()).collect()),
            None => Self::Many(Shape::default()),
        }
    }

    pub fn any(&self) -> Seq {
        match self {
            Self::Record(shapes) => shapes.iter().map(Shape::any).collect(),
            Self::Many(shape) if shape.0.is_empty() => Seq::default(),
            Self::Many(shape) => {
                let since = term::next_id();
                unknown_many(Rc::new([Sample::new(since, &Term::TRUE, &shape.any())]))
            }
        }
    }
}

/// Any number of instances of these samples.
pub fn unknown_many(samples: Rc<[Rc<Sample>]>) -> Seq {
    Run::of(Term::fresh(Traits::int(Bounds::NATURAL)), samples).into()
}

impl Widening {
    pub fn value(
        &mut self,
        machine: &mut Machine,
        shape: &mut Shape,
        value: &Value,
        depth: u32,
    ) -> Eval<()> {
        machine.spend(1 + shape.0.len())?;
        match value {
            Value::Choice(options) => {
                return options
                    .iter()
                    .try_for_each(|(_, it)| self.value(machine, shape, it, depth));
            }
            Value::Bool(_) => self.add(shape, Form::Bool, |form| matches!(form, Form::Bool)),
            Value::Int(_) => self.add(shape, Form::Int, |form| matches!(form, Form::Int)),
            Value::Float(_) => self.exactly(shape, &Value::Float(None)),
            Value::Str(text) => self.text(shape, text, &mut 64),
            Value::Exception(Exception { class, .. }) => {
                self.add(
                    shape,
                    Form::Exception(*class),
                    |it| matches!(it, Form::Exception(it) if it == class),
                );
            }
            _ if self.outlasts_a_pass(value) => self.exactly(shape, value),
            Value::Container(kind, handle) if depth < DEEPEST => {
                let items = machine.state.store.items(handle);
                let is_kind = |form: &Form| matches!(form, Form::Container(it, _) if it == kind);
                self.add(shape, Form::Container(*kind, Contents::like(&items)), is_kind);
                if let Some(Form::Container(_, contents)) =
                    shape.0.iter_mut().find(|form| is_kind(form))
                {
                    self.contents(machine, contents, &items, depth + 1)?;
                }
            }
            _ => self.exactly(shape, &Value::Lost),
        }
        Ok(())
    }

    pub fn contents(
        &mut self,
        machine: &mut Machine,
        contents: &mut Contents,
        items: &Seq,
        depth: u32,
    ) -> Eval<()> {
        match (&mut *contents, items.exact()) {
            (Contents::Record(shapes), Some(values)) if shapes.len() == items.parts().len() => {
                shapes
                    .iter_mut()
                    .zip(values)
                    .try_for_each(|(shape, it)| self.value(machine, shape, it, depth))
            }
            (Contents::Record(_), _) => {
                let so_far = contents.any();
                (*contents, self.grew) = (Contents::Many(Shape::default()), true);
                self.contents(machine, contents, &so_far, depth)?;
                self.contents(machine, contents, items, depth)
            }
            (Contents::Many(shape), _) => items
                .parts()
                .iter()
                .try_for_each(|part| self.value(machine, shape, &part.any().0, depth)),
        }
    }

    /// Whether a value that holds no terms was there before the loop.
    fn outlasts_a_pass(&self, value: &Value) -> bool {
        match value {
            Value::None | Value::Unbound | Value::Lost | Value::Builtin(_) | Value::Layer(_) => {
                true
            }
            Value::Container(_, Handle::Cell(cell)) | Value::Method(cell, _) => {
                *cell < self.first_cell
            }
            Value::Function(function) => function.defaults < self.first_cell,
            Value::Generator(generator) => generator.started < self.first_cell,
            _ => false,
        }
    }

    /// A copy that refers to no cell that the loop made.
    pub fn freeze(&self, machine: &mut Machine, value: &Value, depth: u32) -> Eval {
        machine.spend(1)?;
        Ok(match value {
            Value::Bool(_)
            | Value::Int(_)
            | Value::Float(_)
            | Value::Str(_)
            | Value::Exception(_) => value.clone(),
            _ if self.outlasts_a_pass(value) => value.clone(),
            Value::Choice(options) => {
                let mut frozen = Vec::new();
                for (guard, option) in options.iter() {
                    frozen.push((guard.clone(), self.freeze(machine, option, depth)?));
                }
                Value::Choice(frozen.into())
            }
            Value::Container(kind, handle) if depth < DEEPEST => {
                let mut frozen = Seq::default();
                for part in machine.state.store.items(handle).parts() {
                    frozen.extend([match part {
                        Part::Item { when, value } => Part::Item {
                            when: when.clone(),
                            value: self.freeze(machine, value, depth + 1)?,
                        },
                        Part::Run(run) => {
                            let mut freeze = |value: &Value| self.freeze(machine, value, depth + 1);
                            Part::Run(Rc::new(run.try_map(&mut freeze)?))
                        }
                    }]);
                }
                Value::fixed(*kind, frozen)
            }
            _ => Value::Lost,
        })
    }

    fn text(&mut self, shape: &mut Shape, text: &Term, effort: &mut u32) {
        let is_old = text.as_node().is_none_or(|node| node.id < self.since);
        let (value, taint) = (Value::Str(text.clone()), text.traits().taint);
        let covers = |form: &Form| match form {
            Form::Str(general) => *general <= taint,
            Form::Exactly(known) => known.same(&value),
            _ => false,
        };
        match text.args_of(Op::Ite) {
            _ if shape.0.iter().any(covers) => {}
            Some([_, yes, no]) if *effort > 0 => {
                *effort -= 1;
                self.text(shape, yes, effort);
                self.text(shape, no, effort);
            }
            _ if is_old && self.lists_strings && shape.0.len() < 16 => self.exactly(shape, &value),
            _ => {
                shape.0.retain(|form| !matches!(form, Form::Str(_)));
                self.add(shape, Form::Str(taint), |_| false);
            }
        }
    }

    fn exactly(&mut self, shape: &mut Shape, value: &Value) {
        self.add(
            shape,
            Form::Exactly(value.clone()),
            |it| matches!(it, Form::Exactly(it) if it.same(value)),
        );
    }

    fn add(&mut self, shape: &mut Shape, form: Form, covers: impl Fn(&Form) -> bool) {
        if !shape.0.iter().any(covers) {
            shape.0.push(form);
            self.grew = true;
        }
    }
}
