//! A plan that has been read, with its layers and guarantees.

use std::rc::Rc;

use crate::eval::{Env, Eval, Image, Machine, Mode};
use crate::host::{Layers, Natives};
use crate::layer::{Contract, Effect, Guarantee, Loader};
use crate::limits::PROOF_STEPS;
use crate::problem::{Problem, ProblemKind, SourceFile, Span};
use crate::state::{Function, Value};
use crate::syntax::{self, Author, Code, Expr, ExprKind, Stmt};
use crate::term::Term;

/// The text of a plan and of its layers, read once. What is proved is what runs.
pub struct Plan<'a> {
    pub(crate) loader: Loader<'a>,
    pub(crate) natives: &'a dyn Natives,
    pub(crate) image: Image,
    /// What its top-level code printed.
    pub(crate) printed: String,
    pub(crate) literals: Vec<Term>,
    pub(crate) target: Option<Rc<Function>>,
    pub(crate) guarantees: Vec<Guarantee>,
    pub(crate) problems: Vec<Problem>,
}

/// What one layer declares.
pub struct Catalog {
    pub files: Vec<SourceFile>,
    pub effects: Vec<Rc<Effect>>,
    pub contracts: Vec<Rc<Contract>>,
    pub problem: Option<Box<Problem>>,
}

impl Catalog {
    pub fn load(package: &str, layers: &dyn Layers, natives: &dyn Natives) -> Self {
        let mut plan =
            Plan::empty(SourceFile { name: String::new(), text: String::new() }, layers, natives);
        let loaded = plan.loading(|loader, machine| {
            loader.prelude(machine)?;
            loader.package(machine, package, Span::default())
        });
        let Loader { files, mut effects, mut contracts, .. } = plan.loader;
        effects.retain(|effect| *effect.layer == *package);
        contracts.retain(|contract| *contract.layer == *package);
        Self { files, effects, contracts, problem: loaded.err() }
    }
}

impl<'a> Plan<'a> {
    /// Reads a plan whose entry point is the function `target`. Nothing is carried out. What is
    /// wrong with the plan comes out when it is proved.
    pub fn load(
        source: SourceFile,
        target: &str,
        layers: &'a dyn Layers,
        natives: &'a dyn Natives,
    ) -> Self {
        let mut plan = Self::empty(source, layers, natives);
        let mut reading = Reading::default();
        let read = plan.loading(|loader, machine| reading.read(loader, machine, target));
        let Reading { mut problems, literals, guarantees } = reading;
        plan.target = read.unwrap_or_else(|problem| {
            problems.push(*problem);
            None
        });
        Self { problems, literals, guarantees, ..plan }
    }

    fn empty(source: SourceFile, layers: &'a dyn Layers, natives: &'a dyn Natives) -> Self {
        Self {
            loader: Loader::new(source, layers),
            natives,
            image: Image::default(),
            printed: String::new(),
            literals: Vec::new(),
            target: None,
            guarantees: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// The plan and every file that it led to. Spans point into these.
    pub fn files(&self) -> &[SourceFile] {
        &self.loader.files
    }

    /// The guarantees that the plan states.
    pub fn guarantees(&self) -> &[Guarantee] {
        &self.guarantees
    }

    /// The target's parameters that have no default. A plan that has any can only be proved.
    pub fn missing_arguments(&self) -> Vec<&str> {
        let params = self.target.iter().flat_map(|target| &target.code.params);
        params.filter(|param| param.default.is_none()).map(|param| &*param.name).collect()
    }

    pub(crate) fn clause(
        &mut self,
        text: &str,
        imports: &[(&str, &str)],
    ) -> Result<Guarantee, Box<Problem>> {
        self.loading(|loader, machine| {
            loader.files.push(SourceFile { name: "clause".into(), text: text.into() });
            let names: Vec<_> = imports.iter().map(|import| import.0.into()).collect();
            let expr = syntax::lower_clause(loader.files.len() as u32 - 1, text, &names)?;
            let frame =
                machine.new_frame(names.len(), None).map_err(|ended| machine.failure(ended))?;
            for (cell, (_, module)) in (frame.first..).zip(imports) {
                let module = loader.import(machine, module, expr.span)?;
                machine.state.store.set(cell, module);
            }
            let env = Env::top(frame);
            machine.attempt(|machine| Guarantee::of(machine, &expr, &env, &loader.effects))
        })
    }

    fn loading<T>(
        &mut self,
        work: impl FnOnce(&mut Loader, &mut Machine) -> Result<T, Box<Problem>>,
    ) -> Result<T, Box<Problem>> {
        let mut machine =
            Machine::new(&self.image, Mode::Load(&mut self.printed), self.natives, PROOF_STEPS);
        let result = crate::term::scope(|| work(&mut self.loader, &mut machine))?;
        self.image = machine.image();
        Ok(result)
    }
}

/// What reading a plan's top level has found.
#[derive(Default)]
struct Reading {
    problems: Vec<Problem>,
    literals: Vec<Term>,
    guarantees: Vec<Guarantee>,
}

impl Reading {
    fn read(
        &mut self,
        loader: &mut Loader,
        machine: &mut Machine,
        target: &str,
    ) -> Result<Option<Rc<Function>>, Box<Problem>> {
        loader.prelude(machine)?;
        let (module, env) = loader.open(machine, Span::PLAN_FILE, Author::Plan)?;
        (self.problems, self.literals) = (module.problems, module.literals);
        if !self.import_all(loader, machine, &module.body, &env) {
            return Ok(None);
        }
        let mut stated: Vec<(&Rc<Code>, Vec<Guarantee>)> = Vec::new();
        for stmt in &module.body {
            match stmt {
                Stmt::Import(_) => {}
                Stmt::Define { target, code, decorators } if !decorators.is_empty() => {
                    let mut guarantees = Vec::new();
                    for decorator in decorators {
                        match machine
                            .attempt(|machine| guarantee(machine, decorator, &env, &loader.effects))
                        {
                            Ok(guarantee) => guarantees.push(guarantee),
                            Err(problem) => self.problems.push(at_decorator(*problem, decorator)),
                        }
                    }
                    stated.push((code, guarantees));
                    let function = machine.attempt(|machine| machine.define(code, &env))?;
                    machine.set(target, function, &env);
                }
                _ => machine.exec(stmt, &env).map_err(|ended| machine.failure(ended))?,
            }
        }
        let named = |name: &str| {
            let slot = module.names.iter().position(|it| **it == *name)?;
            match machine.state.store.value(env.frame.first + slot as u32) {
                Value::Function(function) if function.code.span.file == Span::PLAN_FILE => {
                    Some(function.clone())
                }
                _ => None,
            }
        };
        let Some(function) = named(target).filter(|function| *function.code.name == *target) else {
            let problem = Problem::new(
                ProblemKind::Declaration,
                Span::default(),
                format!("the plan has no function `{target}`"),
            );
            return Err(problem
                .with_help("define it with `def`, or name another with --target")
                .into());
        };
        for (code, guarantees) in stated {
            if Rc::ptr_eq(code, &function.code) {
                self.guarantees = guarantees;
            } else if *code.name == *target || !function.code.is_decorated {
                let message = format!("these guarantees are not on the `{target}` that would run");
                let problem = Problem::new(ProblemKind::Declaration, code.span, message);
                self.problems.push(
                    problem.with_help("move them there, or name this function with --target"),
                );
            }
        }
        Ok(Some(function))
    }

    fn import_all(
        &mut self,
        loader: &mut Loader,
        machine: &mut Machine,
        body: &[Stmt],
        env: &Env,
    ) -> bool {
        let (mut complete, mut seen) = (true, rustc_hash::FxHashMap::default());
        for stmt in body {
            let Stmt::Import(import) = stmt else { continue };
            let path = ".".repeat(import.dots as usize) + &import.path;
            if seen.insert(import.target.slot, path.clone()).is_some_and(|earlier| earlier != path)
            {
                let message = format!("`{}` is imported twice, as two things", import.target.name);
                self.problems.push(
                    Problem::new(ProblemKind::Import, import.span, message)
                        .with_help("rename one with `as`"),
                );
            }
            match loader.import(machine, &path, import.span) {
                Ok(value) => machine.set(&import.target, value, env),
                Err(problem) => {
                    complete = false;
                    self.problems.push(*problem);
                }
            }
        }
        complete
    }
}

/// Reads `@clauz3.guarantee(...)`, the only decorator that a plan may use.
fn guarantee(
    machine: &mut Machine,
    decorator: &Expr,
    env: &Env,
    effects: &[Rc<Effect>],
) -> Eval<Guarantee> {
    if let ExprKind::Call { callee, args, keywords } = &decorator.kind
        && let ([only], []) = (&args[..], &keywords[..])
        && callee.is_name()
        && let Value::Builtin("clauz3.guarantee") = machine.eval(callee, env)?
    {
        return Guarantee::of(machine, &only.value, env, effects);
    }
    machine.locate(decorator.span);
    machine.refuse("the only decorator that a plan may use is `@clauz3.guarantee(CONTRACT)`")
}

/// A contract that rejects its arguments is the plan's problem, not the layer's.
fn at_decorator(problem: Problem, decorator: &Expr) -> Problem {
    let span = problem.span.filter(|span| span.file == Span::PLAN_FILE).or(Some(decorator.span));
    Problem { kind: ProblemKind::Declaration, span, callers: Vec::new(), ..problem }
}
