//! Lowers statements and function definitions.

use std::mem::take;
use std::rc::Rc;

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast};
use ruff_text_size::Ranged;

use super::expr::call_builtin;
use super::scope::{Lowerer, Scope, bound_name};
use super::{
    Author, Code, Expr, ExprKind, For, Handler, Import, Module, Param, ParamKind, Stmt, Target,
    Try, Type,
};
use crate::limits::deeper;
use crate::problem::{Problem, ProblemKind};

impl Lowerer<'_> {
    pub fn module(&mut self, body: &[ast::Stmt]) -> Module {
        // The prelude imports only the names in its annotations, which plans must not see.
        let imports = body.iter().rposition(ast::Stmt::is_import_from_stmt);
        let body =
            &body[imports.filter(|_| self.author == Author::Prelude).map_or(0, |at| at + 1)..];
        let mut scope = Scope::default();
        scope.visit_body(body);
        self.scopes.push(scope);
        if self.author == Author::Plan {
            for alias in body.iter().flat_map(aliases) {
                self.imported.insert(bound_name(alias).to_owned());
            }
        }
        let mut lowered = Vec::new();
        for (at, stmt) in body.iter().enumerate() {
            match stmt {
                ast::Stmt::Import(import) => self.import(None, 0, &import.names, &mut lowered),
                ast::Stmt::ImportFrom(from) => {
                    self.import(from.module.as_deref(), from.level, &from.names, &mut lowered);
                }
                ast::Stmt::FunctionDef(function) => lowered.push(self.define(function)),
                _ if self.author == Author::Plan
                    && self.starts_plan(stmt, at + 1 == body.len()) => {}
                _ => self.stmt(stmt, &mut lowered),
            }
        }
        Module {
            names: take(&mut self.scope().names),
            body: lowered,
            literals: take(&mut self.literals),
            problems: take(&mut self.problems),
        }
    }

    /// Whether this is the usual way to start a script, which has nothing left to do here.
    fn starts_plan(&mut self, stmt: &ast::Stmt, is_last: bool) -> bool {
        let bare = |node: &dyn Ranged| self.text[node.range()].replace(' ', "").replace('\'', "\"");
        let calls_main = |stmt: &ast::Stmt| {
            ["main()", "print(main())", "raiseSystemExit(main())"].contains(&&*bare(stmt))
        };
        match stmt {
            ast::Stmt::If(guard) if bare(&*guard.test) == "__name__==\"__main__\"" => {
                if !(guard.elif_else_clauses.is_empty() && guard.body.iter().all(calls_main)) {
                    self.refuse(stmt, "a `__main__` block that does more than call `main()`");
                }
                true
            }
            _ => is_last && calls_main(stmt),
        }
    }

    fn import(&mut self, from: Option<&str>, dots: u32, names: &[ast::Alias], out: &mut Vec<Stmt>) {
        for alias in names {
            let binds_package = alias.asname.is_none() && alias.name.contains('.');
            if &alias.name == "*" {
                let refusal = self.refuse(alias, "`import *`");
                out.push(self.refused(alias, refusal));
            } else if let Some(target) = self.variable(bound_name(alias)) {
                let path = match from {
                    Some(module) => format!("{module}.{}", alias.name),
                    None if binds_package && self.author == Author::Layer => {
                        bound_name(alias).into()
                    }
                    None => alias.name.to_string(),
                };
                if binds_package {
                    let message = format!("`import {path}` is not supported without `as`");
                    let problem = Problem::new(ProblemKind::Import, self.span(alias), message);
                    self.report(
                        problem
                            .with_help("a plan imports only `clauz3`, and its layers with `from`"),
                    );
                }
                out.push(Stmt::Import(Import { path, dots, target, span: self.span(alias) }));
            }
        }
    }

    fn refused(&self, node: &impl Ranged, message: String) -> Stmt {
        Stmt::Expr(Expr { span: self.span(node), kind: ExprKind::Refused(message) })
    }

    fn block(&mut self, body: &[ast::Stmt]) -> Vec<Stmt> {
        let mut lowered = Vec::with_capacity(body.len());
        deeper(|| body.iter().for_each(|stmt| self.stmt(stmt, &mut lowered)));
        lowered
    }

    fn loop_body(&mut self, body: &[ast::Stmt]) -> Vec<Stmt> {
        self.scope().loops += 1;
        let lowered = self.block(body);
        self.scope().loops -= 1;
        lowered
    }

    fn stmt(&mut self, stmt: &ast::Stmt, out: &mut Vec<Stmt>) {
        if let Err(what) = self.supported(stmt, out) {
            let refusal = self.refuse(stmt, what);
            out.push(self.refused(stmt, refusal));
        }
    }

    /// Lowers a statement, or names what is not supported.
    fn supported(&mut self, stmt: &ast::Stmt, out: &mut Vec<Stmt>) -> Result<(), &'static str> {
        use ast::Stmt as S;
        let span = self.span(stmt);
        let lowered = match stmt {
            S::Pass(_) | S::Global(_) | S::Nonlocal(_) => return Ok(()),
            S::Expr(line) => match &*line.value {
                ast::Expr::StringLiteral(_) | ast::Expr::EllipsisLiteral(_) => return Ok(()),
                ast::Expr::Yield(item) if self.author == Author::Prelude => {
                    self.scope().yields = true;
                    Stmt::Yield(self.optional(item.value.as_deref(), span))
                }
                value => Stmt::Expr(self.expr(value)),
            },
            S::Assign(assign) => {
                let targets = assign.targets.iter().map(|target| self.target(target)).collect();
                Stmt::Assign(targets, self.expr(&assign.value))
            }
            S::AnnAssign(assign) => match &assign.value {
                Some(value) => Stmt::Assign(vec![self.target(&assign.target)], self.expr(value)),
                None => return Ok(()),
            },
            S::AugAssign(assign) => {
                let (target, value) = (self.target(&assign.target), self.expr(&assign.value));
                Stmt::Augment { target, op: assign.op, value, span }
            }
            S::Delete(delete) => {
                out.extend(delete.targets.iter().map(|target| Stmt::Delete(self.target(target))));
                return Ok(());
            }
            S::FunctionDef(function) => {
                if self.author == Author::Plan && !function.decorator_list.is_empty() {
                    return Err("a decorator below the top level");
                }
                self.define(function)
            }
            S::If(first) => {
                let mut arms = vec![(self.expr(&first.test), self.block(&first.body))];
                let mut otherwise = Vec::new();
                for clause in &first.elif_else_clauses {
                    match &clause.test {
                        Some(test) => arms.push((self.expr(test), self.block(&clause.body))),
                        None => otherwise = self.block(&clause.body),
                    }
                }
                Stmt::If(arms, otherwise)
            }
            S::While(repeat) => Stmt::While {
                test: self.expr(&repeat.test),
                body: self.loop_body(&repeat.body),
                otherwise: self.block(&repeat.orelse),
            },
            S::For(each) if each.is_async => return Err("`async for`"),
            S::For(each) => Stmt::For(Rc::new(For {
                target: self.target(&each.target),
                items: self.expr(&each.iter),
                body: self.loop_body(&each.body),
                otherwise: self.block(&each.orelse),
            })),
            S::Break(_) | S::Continue(_) if self.scope().loops == 0 => {
                return Err("`break` or `continue` outside a loop");
            }
            S::Break(_) => Stmt::Break,
            S::Continue(_) => Stmt::Continue,
            S::Return(_) if !self.in_function() => return Err("`return` outside a function"),
            S::Return(result) => Stmt::Return(self.optional(result.value.as_deref(), span)),
            S::Raise(raise) => {
                let operands = raise.exc.iter().chain(&raise.cause);
                Stmt::Raise(operands.map(|operand| self.expr(operand)).collect(), span)
            }
            S::Assert(assert) => {
                let message = assert.msg.iter().map(|message| self.expr(message)).collect();
                let raise = Stmt::Raise(vec![call_builtin("AssertionError", message, span)], span);
                Stmt::If(vec![(self.expr(&assert.test), Vec::new())], vec![raise])
            }
            S::Try(attempt) if attempt.is_star => return Err("`except*`"),
            S::Try(attempt) => Stmt::Try(Try {
                body: self.block(&attempt.body),
                handlers: attempt.handlers.iter().map(|handler| self.handler(handler)).collect(),
                otherwise: self.block(&attempt.orelse),
                finally: self.block(&attempt.finalbody),
            }),
            S::Import(_) | S::ImportFrom(_) => return Err("an import below the top level"),
            S::ClassDef(_) => return Err("`class`"),
            S::With(_) => return Err("`with`"),
            S::Match(_) => return Err("`match`"),
            S::TypeAlias(_) => return Err("`type`"),
            S::IpyEscapeCommand(_) => return Err("a notebook command"),
        };
        out.push(lowered);
        Ok(())
    }

    fn handler(&mut self, handler: &ast::ExceptHandler) -> Handler {
        let ast::ExceptHandler::ExceptHandler(handler) = handler;
        Handler {
            class: handler.type_.as_deref().map(|class| self.expr(class)),
            name: handler.name.as_ref().map(|name| self.store(name, name)),
            body: self.block(&handler.body),
        }
    }

    pub fn target(&mut self, target: &ast::Expr) -> Target {
        match target {
            ast::Expr::Name(name) => Target::Variable(self.store(&name.id, name)),
            ast::Expr::Subscript(item) if !item.slice.is_slice_expr() => {
                Target::Item(Box::new(self.expr(&item.value)), Box::new(self.expr(&item.slice)))
            }
            ast::Expr::Tuple(ast::ExprTuple { elts, .. })
            | ast::Expr::List(ast::ExprList { elts, .. })
                if elts.iter().filter(|item| item.is_starred_expr()).count() <= 1 =>
            {
                let targets = elts.iter().map(|item| {
                    self.target(item.as_starred_expr().map_or(item, |starred| &starred.value))
                });
                Target::Unpack(targets.collect(), elts.iter().position(ast::Expr::is_starred_expr))
            }
            ast::Expr::Attribute(_) => {
                Target::Refused(self.refuse(target, "changing an attribute"))
            }
            ast::Expr::Subscript(_) => Target::Refused(self.refuse(target, "changing a slice")),
            _ => Target::Refused(self.refuse(target, "this assignment")),
        }
    }

    fn define(&mut self, function: &ast::StmtFunctionDef) -> Stmt {
        if function.is_async {
            let refusal = self.refuse(&function.name, "`async def`");
            return self.refused(&function.name, refusal);
        }
        let decorators =
            function.decorator_list.iter().map(|it| self.expr(&it.expression)).collect();
        let doc = function.body.first().and_then(|first| {
            Some(first.as_expr_stmt()?.value.as_string_literal_expr()?.value.to_string())
        });
        let code = Code {
            name: function.name.as_str().into(),
            span: self.span(&function.name),
            doc: doc.unwrap_or_default(),
            returns: self.annotation(function.returns.as_deref()),
            is_decorated: !function.decorator_list.is_empty(),
            ..self.function(Some(&function.parameters), |lowerer| {
                lowerer.scope().visit_body(&function.body);
                lowerer.block(&function.body)
            })
        };
        let target = self.store(&function.name, &function.name);
        Stmt::Define { target, code: Rc::new(code), decorators }
    }

    /// Lowers a function's parameters, and then its body in a new scope.
    pub fn function(
        &mut self,
        parameters: Option<&ast::Parameters>,
        body: impl FnOnce(&mut Self) -> Vec<Stmt>,
    ) -> Code {
        let (mut params, mut scope, mut refusals) = (Vec::new(), Scope::default(), Vec::new());
        if let Some(all) = parameters {
            let plain = |list: &'_ [ast::ParameterWithDefault], kind| {
                list.iter()
                    .map(|it| (it.parameter.clone(), it.default.clone(), kind))
                    .collect::<Vec<_>>()
            };
            let rest =
                all.vararg.iter().map(|it| ((**it).clone(), None, ParamKind::Rest)).collect();
            let groups = [
                plain(&all.posonlyargs, ParamKind::PositionalOnly),
                plain(&all.args, ParamKind::Either),
                rest,
                plain(&all.kwonlyargs, ParamKind::KeywordOnly),
            ];
            for (parameter, default, kind) in groups.iter().flatten() {
                self.forbid_rebinding(&parameter.name, &parameter.name);
                scope.declare(&parameter.name);
                params.push(Param {
                    name: parameter.name.as_str().into(),
                    kind: *kind,
                    declared: self.annotation(parameter.annotation.as_deref()),
                    default: default.as_deref().map(|default| self.expr(default)),
                });
            }
            let repeats = (scope.names.len() < params.len()).then_some("a repeated parameter");
            for what in all.kwarg.iter().map(|_| "a `**` parameter").chain(repeats) {
                let refusal = self.refuse(all, what);
                refusals.push(self.refused(all, refusal));
            }
            all.kwarg.iter().for_each(|keywords| scope.declare(&keywords.name));
        }
        self.scopes.push(scope);
        refusals.extend(body(self));
        let scope = self.scopes.pop().unwrap_or_default();
        let slots = scope.names.len().max(params.len()) as u32;
        Code { params, slots, body: refusals, is_generator: scope.yields, ..Code::default() }
    }

    /// Annotations are read, never evaluated.
    fn annotation(&self, annotation: Option<&ast::Expr>) -> Type {
        let Some(annotation) = annotation else { return Type::Any };
        match (annotation, &self.text[annotation.range()]) {
            (_, "object") => Type::Any,
            (_, "None") => Type::None,
            (_, "bool") => Type::Bool,
            (_, "int") => Type::Int,
            (_, "str") => Type::Str,
            (ast::Expr::Subscript(of), _) if &self.text[of.value.range()] == "list" => {
                Type::List(Box::new(self.annotation(Some(&of.slice))))
            }
            (_, text) => Type::Other(text.to_owned()),
        }
    }
}

fn aliases(stmt: &ast::Stmt) -> &[ast::Alias] {
    match stmt {
        ast::Stmt::Import(import) => &import.names,
        ast::Stmt::ImportFrom(from) if from.module.as_deref() != Some("__future__") => &from.names,
        _ => &[],
    }
}
