//! Reads modules, resolves their imports and runs their top-level code, all without CPython.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::declare::DECLARATIONS;
use super::{Contract, Effect, Module, Object};
use crate::eval::{Env, Machine, PRELUDE};
use crate::host::Layers;
use crate::problem::{Problem, ProblemKind, SourceFile, Span};
use crate::state::{Frame, Value};
use crate::syntax::{self, Author, Import, Stmt};

const PATH_SAFETY: &str = "clauz3._path_safety";

type Loaded<T> = Result<T, Box<Problem>>;

pub struct Loader<'a> {
    layers: &'a dyn Layers,
    /// The plan, the prelude, and then each file in the order in which it was read.
    pub files: Vec<SourceFile>,
    pub effects: Vec<Rc<Effect>>,
    pub contracts: Vec<Rc<Contract>>,
    /// Whether each name that has been looked up is a layer's package.
    packages: FxHashMap<String, bool>,
    modules: FxHashMap<String, Progress>,
    prelude: Option<(Vec<Rc<str>>, Rc<Frame>)>,
}

enum Progress {
    Unread(SourceFile),
    Reading,
    Read(Rc<Object>),
    Failed(Box<Problem>),
}

fn import_problem(span: Span, message: String) -> Box<Problem> {
    Box::new(Problem::new(ProblemKind::Import, span, message))
}

fn module(name: &str, members: impl IntoIterator<Item = (Rc<str>, Value)>) -> Object {
    Object::Module(Module { name: name.to_owned(), members: members.into_iter().collect() })
}

/// A built-in module, or one of its members.
fn built_in(path: &str) -> Option<Value> {
    if let Some(name) = DECLARATIONS.iter().find(|name| **name == path) {
        return Some(Value::Builtin(name));
    }
    let inside = DECLARATIONS
        .iter()
        .filter_map(|name| name.strip_prefix(path)?.strip_prefix('.')?.split('.').next());
    let members: Vec<_> = inside
        .filter_map(|name| Some((name.into(), built_in(&format!("{path}.{name}"))?)))
        .collect();
    (!members.is_empty()).then(|| module(path, members).into())
}

/// What a plan may see of a layer's value. Nothing that it sees can be changed, or makes effects.
fn public(value: &Value) -> Option<Value> {
    match value {
        Value::None | Value::Bool(_) | Value::Int(_) | Value::Str(_) => Some(value.clone()),
        Value::Layer(object) => match &**object {
            Object::Effect(effect) if effect.is_trusted => Some(value.clone()),
            Object::Contract(_) => Some(value.clone()),
            Object::Module(it) if built_in(&it.name).is_none() => {
                let members = it
                    .members
                    .iter()
                    .filter_map(|(name, member)| Some((name.clone(), public(member)?)));
                Some(module(&it.name, members).into())
            }
            _ => None,
        },
        _ => None,
    }
}

impl<'a> Loader<'a> {
    pub fn new(plan: SourceFile, layers: &'a dyn Layers) -> Self {
        let source =
            SourceFile { name: PATH_SAFETY.into(), text: include_str!("path_safety.py").into() };
        Self {
            layers,
            files: vec![plan],
            effects: Vec::new(),
            contracts: Vec::new(),
            packages: FxHashMap::default(),
            modules: [(PATH_SAFETY.to_owned(), Progress::Unread(source))].into_iter().collect(),
            prelude: None,
        }
    }

    /// Defines the built-ins that are written in Python. This comes before all else.
    pub fn prelude(&mut self, machine: &mut Machine) -> Loaded<()> {
        let source = SourceFile { name: "<built-in>".into(), text: PRELUDE.into() };
        let (code, env) = self.run(machine, source, Author::Prelude, "")?;
        machine.prelude = Rc::new(code.names.iter().cloned().zip(env.frame.first..).collect());
        self.prelude = Some((code.names, env.frame));
        Ok(())
    }

    /// Lowers one of the files, and makes the frame for its variables.
    pub fn open(
        &self,
        machine: &mut Machine,
        file: u32,
        author: Author,
    ) -> Loaded<(syntax::Module, Env)> {
        let (outer, parent) =
            self.prelude.as_ref().map_or((&[][..], None), |it| (&it.0, Some(it.1.clone())));
        let code = syntax::lower_module(file, &self.files[file as usize].text, author, outer)?;
        let frame =
            machine.new_frame(code.names.len(), parent).map_err(|ended| machine.failure(ended))?;
        Ok((code, Env::top(frame)))
    }

    /// Runs a trusted file.
    fn run(
        &mut self,
        machine: &mut Machine,
        source: SourceFile,
        author: Author,
        package: &str,
    ) -> Loaded<(syntax::Module, Env)> {
        self.files.push(source);
        let (code, env) = self.open(machine, self.files.len() as u32 - 1, author)?;
        for stmt in &code.body {
            if let Stmt::Import(import) = stmt {
                let value = self.import_into_layer(machine, import, package)?;
                machine.set(&import.target, value, &env);
            } else {
                machine.layer = package.into();
                machine.exec(stmt, &env).map_err(|ended| machine.failure(ended))?;
            }
        }
        Ok((code, env))
    }

    fn import_into_layer(
        &mut self,
        machine: &mut Machine,
        import: &Import,
        package: &str,
    ) -> Loaded<Value> {
        let mut path = import.path.clone();
        if import.dots > 0 {
            let base = package.rsplitn(import.dots as usize, '.').last().unwrap_or(package);
            path = format!("{base}.{path}");
        }
        let is_ours = |root: &str| path.split('.').next() == Some(root);
        let is_foreign = ["clauz3", "deal", "gitsworn"].into_iter().any(is_ours)
            && !path.starts_with(PATH_SAFETY);
        let found =
            if is_foreign { built_in(&path) } else { self.find(machine, &path, import.span)? };
        Ok(found.unwrap_or_else(|| Object::Foreign(path).into()))
    }

    /// What an import gives a plan.
    pub fn import(&mut self, machine: &mut Machine, path: &str, span: Span) -> Loaded<Value> {
        let guarantee = Value::Builtin("clauz3.guarantee");
        let found = match path {
            "clauz3" => return Ok(module(path, [("guarantee".into(), guarantee)]).into()),
            "clauz3.guarantee" => return Ok(guarantee),
            "__future__.annotations" => return Ok(Value::None),
            _ if path.starts_with("clauz3.") => None,
            _ => self.find(machine, path, span)?,
        };
        found.as_ref().and_then(public).ok_or_else(|| {
            let problem = import_problem(span, format!("a plan cannot import `{path}`"));
            let help = "it imports only `clauz3`, and what `gitsworn tools` lists";
            problem.with_help(help).into()
        })
    }

    /// A module of a layer, or a member of one. Nothing is found outside layers.
    fn find(&mut self, machine: &mut Machine, path: &str, span: Span) -> Loaded<Option<Value>> {
        let (parent, name) = path.rsplit_once('.').unwrap_or(("", path));
        if let Some(module) = self.module(machine, path, span)? {
            return Ok(Some(Value::Layer(module)));
        }
        let owner = match self.module(machine, parent, span)? {
            None => self.module(machine, &format!("{parent}.__init__"), span)?,
            owner => owner,
        };
        Ok(match owner.as_deref() {
            Some(Object::Module(owner)) => owner.members.get(name).cloned(),
            _ => None,
        })
    }

    /// Reads every module of a package, so that a contract sees all of its layer's effects.
    pub fn package(&mut self, machine: &mut Machine, name: &str, span: Span) -> Loaded<bool> {
        if let Some(&exists) = self.packages.get(name) {
            return Ok(exists);
        }
        let found = self.layers.package(name).map_err(|reason| import_problem(span, reason))?;
        self.packages.insert(name.to_owned(), found.is_some());
        let mut paths = Vec::new();
        for (module, source) in found.iter().flatten() {
            paths.push(format!("{name}.{module}"));
            self.modules.insert(format!("{name}.{module}"), Progress::Unread(source.clone()));
        }
        for path in paths {
            self.module(machine, &path, span)?;
        }
        Ok(found.is_some())
    }

    fn module(
        &mut self,
        machine: &mut Machine,
        path: &str,
        span: Span,
    ) -> Loaded<Option<Rc<Object>>> {
        let Some((package, _)) = path.rsplit_once('.') else { return Ok(None) };
        if !self.modules.contains_key(path) && !self.modules.contains_key(package) {
            self.package(machine, package, span)?;
        }
        let source = match self.modules.get(path) {
            None => return Ok(None),
            Some(Progress::Read(module)) => return Ok(Some(module.clone())),
            Some(Progress::Failed(problem)) => return Err(problem.clone()),
            Some(Progress::Reading) => {
                return Err(import_problem(span, format!("`{path}` imports itself")));
            }
            Some(Progress::Unread(source)) => source.clone(),
        };
        self.modules.insert(path.to_owned(), Progress::Reading);
        let (file, store) = (self.files.len() as u32, machine.state.store.clone());
        let progress = match self.run(machine, source, Author::Layer, package) {
            Ok((code, env)) => {
                let values =
                    (env.frame.first..).map(|cell| machine.state.store.value(cell).clone());
                let members: Vec<_> = code.names.into_iter().zip(values).collect();
                members.iter().for_each(|(_, value)| self.note(value, file));
                Progress::Read(Rc::new(module(path, members)))
            }
            Err(problem) => {
                machine.state.store = store;
                Progress::Failed(problem)
            }
        };
        self.modules.insert(path.to_owned(), progress);
        self.module(machine, path, span)
    }

    /// Lists an effect or a contract that this file defines.
    fn note(&mut self, value: &Value, file: u32) {
        let Value::Layer(object) = value else { return };
        match &**object {
            Object::Effect(it) if it.is_trusted && it.function.code.span.file == file => {
                self.effects.push(it.clone())
            }
            Object::Contract(it) if it.function.code.span.file == file => {
                self.contracts.push(it.clone())
            }
            _ => {}
        }
    }
}
