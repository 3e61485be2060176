//! Python's scoping rules: which names a function binds, and where each name leads.

use std::rc::Rc;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, ExprContext};
use ruff_text_size::Ranged;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Author, ExprKind, Variable};
use crate::eval::builtin_named;
use crate::problem::{Problem, ProblemKind, Span};
use crate::term::Term;

pub struct Lowerer<'a> {
    file: u32,
    pub text: &'a str,
    pub author: Author,
    /// The prelude's scope, then the module's, then those of the enclosing functions.
    pub scopes: Vec<Scope>,
    /// The names that a plan imported, which it may not bind again.
    pub imported: FxHashSet<String>,
    pub literals: Vec<Term>,
    pub problems: Vec<Problem>,
}

#[derive(Default)]
pub struct Scope {
    pub names: Vec<Rc<str>>,
    slots: FxHashMap<Rc<str>, u32>,
    globals: Vec<String>,
    nonlocals: Vec<String>,
    pub loops: usize,
    pub yields: bool,
}

/// The place of the module's scope in `Lowerer::scopes`.
const MODULE: usize = 1;

impl Scope {
    pub fn of(names: &[Rc<str>]) -> Self {
        let mut scope = Self::default();
        names.iter().for_each(|name| scope.declare(name));
        scope
    }

    pub fn declare(&mut self, name: &str) {
        let is_outer = self.globals.iter().chain(&self.nonlocals).any(|outer| outer == name);
        if !is_outer && !self.slots.contains_key(name) {
            self.slots.insert(name.into(), self.names.len() as u32);
            self.names.push(name.into());
        }
    }
}

/// Visiting a function's body declares the names that it binds.
impl Visitor<'_> for Scope {
    fn visit_stmt(&mut self, stmt: &ast::Stmt) {
        let names =
            |names: &[ast::Identifier]| names.iter().map(ToString::to_string).collect::<Vec<_>>();
        match stmt {
            ast::Stmt::FunctionDef(function) => self.declare(&function.name),
            ast::Stmt::ClassDef(class) => self.declare(&class.name),
            ast::Stmt::Global(global) => self.globals.extend(names(&global.names)),
            ast::Stmt::Nonlocal(nonlocal) => self.nonlocals.extend(names(&nonlocal.names)),
            _ => visitor::walk_stmt(self, stmt),
        }
    }

    fn visit_expr(&mut self, expr: &ast::Expr) {
        match expr {
            ast::Expr::Name(name) if name.ctx != ExprContext::Load => self.declare(&name.id),
            ast::Expr::Lambda(_) => {}
            _ => visitor::walk_expr(self, expr),
        }
    }

    /// A comprehension has its own targets, but `:=` in it binds out here.
    fn visit_comprehension(&mut self, clause: &ast::Comprehension) {
        clause.ifs.iter().for_each(|test| self.visit_expr(test));
    }

    fn visit_except_handler(&mut self, handler: &ast::ExceptHandler) {
        let ast::ExceptHandler::ExceptHandler(clause) = handler;
        clause.name.iter().for_each(|name| self.declare(name));
        visitor::walk_except_handler(self, handler);
    }

    fn visit_alias(&mut self, alias: &ast::Alias) {
        self.declare(bound_name(alias));
    }
}

/// The name that an import binds.
pub fn bound_name(alias: &ast::Alias) -> &str {
    let name = alias.asname.as_ref().unwrap_or(&alias.name);
    name.split('.').next().unwrap_or(name)
}

impl<'a> Lowerer<'a> {
    pub fn new(file: u32, text: &'a str, author: Author, outer: &[Rc<str>]) -> Self {
        let scopes = vec![Scope::of(outer)];
        Self {
            file,
            text,
            author,
            scopes,
            imported: FxHashSet::default(),
            literals: Vec::new(),
            problems: Vec::new(),
        }
    }

    pub fn span(&self, node: &impl Ranged) -> Span {
        Span { file: self.file, start: node.start().into(), end: node.end().into() }
    }

    pub fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("the prelude's scope is never left")
    }

    pub fn in_function(&self) -> bool {
        self.scopes.len() > MODULE + 1
    }

    /// Reports a problem in a plan now. In a layer, it is reported if it is reached.
    pub fn report(&mut self, problem: Problem) -> String {
        let message = problem.message.clone();
        if self.author != Author::Layer {
            self.problems.push(problem);
        }
        message
    }

    /// Refuses a construct by name.
    pub fn refuse(&mut self, node: &impl Ranged, what: &str) -> String {
        let mut span = self.span(node);
        let first_line = self.text[span.bytes()].lines().next().unwrap_or_default();
        span.end = span.start + first_line.len() as u32;
        self.report(Problem::new(
            ProblemKind::Unsupported,
            span,
            format!("{what} is not supported"),
        ))
    }

    pub fn variable(&self, name: &str) -> Option<Variable> {
        let mut is_global = false;
        for (level, scope) in self.scopes.iter().enumerate().rev() {
            is_global |= scope.globals.iter().any(|global| global == name);
            let is_private = level < MODULE && name.starts_with('_');
            if let Some((name, &slot)) = scope.slots.get_key_value(name)
                && !(is_global && level > MODULE || is_private)
            {
                let up = (self.scopes.len() - 1 - level) as u32;
                return Some(Variable { name: name.clone(), up, slot });
            }
        }
        None
    }

    pub fn load(&mut self, node: &ast::ExprName) -> ExprKind {
        let name = node.id.as_str();
        if let Some(variable) = self.variable(name) {
            ExprKind::Variable(variable)
        } else if let Some(builtin) = builtin_named(name) {
            ExprKind::Builtin(builtin)
        } else if name == "_column" && self.author == Author::Prelude {
            ExprKind::Builtin("_column")
        } else if name == "__name__" {
            ExprKind::Constant(Term::literal("plan"))
        } else {
            let message = format!("`{name}` is not defined, and is not a supported built-in");
            let problem = Problem::new(ProblemKind::Unsupported, self.span(node), message);
            ExprKind::Refused(self.report(problem))
        }
    }

    /// The variable that binding `name` changes.
    pub fn store(&mut self, name: &str, node: &impl Ranged) -> Variable {
        self.forbid_rebinding(name, node);
        let levels = self.scopes.len() as u32;
        self.variable(name).filter(|variable| variable.up + 1 < levels).unwrap_or_else(|| {
            // Only a `global` or `nonlocal` of a name that nothing else binds leads here.
            let message = format!("`{name}` has no value outside this function; give it one first");
            self.report(Problem::new(ProblemKind::Unsupported, self.span(node), message));
            let scope = self.scope();
            scope.names.push(name.into());
            Variable { name: name.into(), up: 0, slot: scope.names.len() as u32 - 1 }
        })
    }

    pub fn forbid_rebinding(&mut self, name: &str, node: &impl Ranged) {
        if self.imported.contains(name) {
            let message = format!("`{name}` is imported, so a plan cannot bind it again");
            let problem = Problem::new(ProblemKind::Declaration, self.span(node), message);
            self.report(problem.with_help("choose another name"));
        }
    }
}
