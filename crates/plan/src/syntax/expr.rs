//! Lowers expressions. Comprehensions become generators, and set and dict displays become calls.

use std::rc::Rc;

use num_bigint::BigInt;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, ConversionFlag};
use ruff_text_size::Ranged;

use super::scope::Lowerer;
use super::{Code, Element, Expr, ExprKind, For, Param, ParamKind, Stmt, Type, Variable};
use crate::limits::{INT_BITS, INT_DIGITS, deeper};
use crate::problem::{Problem, ProblemKind, Span};
use crate::term::Term;

/// The `for` clauses of a comprehension of any kind.
pub fn clauses(expr: &ast::Expr) -> &[ast::Comprehension] {
    match expr {
        ast::Expr::ListComp(it) => &it.generators,
        ast::Expr::SetComp(it) => &it.generators,
        ast::Expr::DictComp(it) => &it.generators,
        ast::Expr::Generator(it) => &it.generators,
        _ => &[],
    }
}

pub fn call_builtin(name: &'static str, args: Vec<Expr>, span: Span) -> Expr {
    Expr { span, kind: call(ExprKind::Builtin(name), args, span) }
}

fn call(callee: ExprKind, args: Vec<Expr>, span: Span) -> ExprKind {
    let callee = Box::new(Expr { span, kind: callee });
    ExprKind::Call { callee, args: args.into_iter().map(plain).collect(), keywords: Vec::new() }
}

fn plain(value: Expr) -> Element {
    Element { value, starred: false }
}

impl Lowerer<'_> {
    pub fn expr(&mut self, expr: &ast::Expr) -> Expr {
        let kind = deeper(|| self.expr_kind(expr));
        let kind = kind.unwrap_or_else(|what| ExprKind::Refused(self.refuse(expr, what)));
        Expr { span: self.span(expr), kind }
    }

    /// An expression that means `None` when it is left out.
    pub fn optional(&mut self, expr: Option<&ast::Expr>, span: Span) -> Expr {
        expr.map_or(Expr { span, kind: ExprKind::None }, |expr| self.expr(expr))
    }

    fn boxed(&mut self, expr: &ast::Expr) -> Box<Expr> {
        Box::new(self.expr(expr))
    }

    /// Lowers an expression, or names what is not supported.
    fn expr_kind(&mut self, expr: &ast::Expr) -> Result<ExprKind, &'static str> {
        use ast::Expr as E;
        let span = self.span(expr);
        let collect = |into, kind| call(ExprKind::Builtin(into), vec![Expr { span, kind }], span);
        Ok(match expr {
            E::NoneLiteral(_) => ExprKind::None,
            E::BooleanLiteral(it) => ExprKind::Constant(Term::Bool(it.value)),
            E::NumberLiteral(it) => match &it.value {
                ast::Number::Int(value) => self.integer(value, span),
                ast::Number::Float(value) => ExprKind::Float(*value),
                ast::Number::Complex { .. } => return Err("a complex number"),
            },
            E::StringLiteral(it) => self.string(it.value.to_str(), it),
            E::FString(it) => ExprKind::Join(self.f_string(it)),
            E::Name(name) => self.load(name),
            E::Named(it) => {
                let name = it.target.as_name_expr().ok_or("this assignment")?;
                ExprKind::Assign(self.store(&name.id, name), self.boxed(&it.value))
            }
            E::Attribute(it) => ExprKind::Attribute(self.boxed(&it.value), it.attr.as_str().into()),
            E::Subscript(it) => match &*it.slice {
                E::Slice(slice) => ExprKind::Slice(Box::new([
                    self.expr(&it.value),
                    self.optional(slice.lower.as_deref(), span),
                    self.optional(slice.upper.as_deref(), span),
                    self.optional(slice.step.as_deref(), span),
                ])),
                index => ExprKind::Item(self.boxed(&it.value), self.boxed(index)),
            },
            E::UnaryOp(it) => ExprKind::Unary(it.op, self.boxed(&it.operand)),
            E::BinOp(it) => ExprKind::Binary(self.boxed(&it.left), it.op, self.boxed(&it.right)),
            E::Compare(it) => {
                let first = self.boxed(&it.left);
                let rest = it.ops.iter().zip(&it.comparators).map(|(op, it)| (*op, self.expr(it)));
                ExprKind::Compare(first, rest.collect())
            }
            E::BoolOp(it) => ExprKind::Logic {
                stops_at: it.op == ast::BoolOp::Or,
                operands: it.values.iter().map(|operand| self.expr(operand)).collect(),
            },
            E::If(it) => {
                ExprKind::If(Box::new([&it.test, &it.body, &it.orelse].map(|it| self.expr(it))))
            }
            E::Call(it) => {
                let (callee, args) = (self.boxed(&it.func), self.elements(&it.arguments.args));
                let mut keywords = Vec::new();
                for keyword in &it.arguments.keywords {
                    let name = keyword.arg.as_ref().ok_or("a `**` argument")?;
                    keywords.push((name.as_str().into(), self.expr(&keyword.value)));
                }
                ExprKind::Call { callee, args, keywords }
            }
            E::List(it) => ExprKind::List(self.elements(&it.elts)),
            E::Tuple(it) => ExprKind::Tuple(self.elements(&it.elts)),
            E::Set(it) => collect("set", ExprKind::Tuple(self.elements(&it.elts))),
            E::Dict(it) => {
                let entries =
                    it.items.iter().map(|item| self.entry(item.key.as_ref(), &item.value));
                collect("dict", ExprKind::Tuple(entries.collect()))
            }
            E::Generator(it) => self.generator(expr, |lowerer| lowerer.expr(&it.elt))?,
            E::ListComp(it) => {
                collect("list", self.generator(expr, |lowerer| lowerer.expr(&it.elt))?)
            }
            E::SetComp(it) => {
                collect("set", self.generator(expr, |lowerer| lowerer.expr(&it.elt))?)
            }
            E::DictComp(it) => {
                let key = it.key.as_deref().ok_or("`**` in a comprehension")?;
                collect(
                    "dict",
                    self.generator(expr, |lowerer| lowerer.entry(Some(key), &it.value).value)?,
                )
            }
            E::Lambda(it) => {
                let code = self.function(it.parameters.as_deref(), |lowerer| {
                    lowerer.scope().visit_expr(&it.body);
                    vec![Stmt::Return(lowerer.expr(&it.body))]
                });
                ExprKind::Lambda(Rc::new(Code { name: "lambda".into(), span, ..code }))
            }
            E::Yield(_) | E::YieldFrom(_) => return Err("`yield`"),
            E::Await(_) => return Err("`await`"),
            E::BytesLiteral(_) => return Err("a bytes literal"),
            E::TString(_) => return Err("a template string"),
            E::EllipsisLiteral(_) => return Err("`...` as a value"),
            E::Starred(_) | E::Slice(_) => return Err("`*` or `:` in this place"),
            E::IpyEscapeCommand(_) => return Err("a notebook command"),
        })
    }

    fn elements(&mut self, items: &[ast::Expr]) -> Vec<Element> {
        let element = |item: &ast::Expr| match item {
            ast::Expr::Starred(it) => Element { value: self.expr(&it.value), starred: true },
            _ => plain(self.expr(item)),
        };
        items.iter().map(element).collect()
    }

    /// `key: value` as a pair, or `**value` as `*value.items()`.
    fn entry(&mut self, key: Option<&ast::Expr>, value: &ast::Expr) -> Element {
        let span = self.span(value);
        let kind = match key {
            Some(key) => ExprKind::Tuple(vec![plain(self.expr(key)), plain(self.expr(value))]),
            None => call(ExprKind::Attribute(self.boxed(value), "items".into()), Vec::new(), span),
        };
        Element { value: Expr { span, kind }, starred: key.is_none() }
    }

    /// A call of a generator function that takes the first iterable, as CPython compiles it.
    fn generator(
        &mut self,
        expr: &ast::Expr,
        item: impl FnOnce(&mut Self) -> Expr,
    ) -> Result<ExprKind, &'static str> {
        let (span, clauses) = (self.span(expr), clauses(expr));
        if clauses.iter().any(|clause| clause.is_async) {
            return Err("`async for`");
        }
        let first = self.expr(&clauses[0].iter);
        let name: Rc<str> = "<iterable>".into();
        let mut code = self.function(None, |lowerer| {
            lowerer.scope().declare(&name);
            clauses.iter().for_each(|clause| lowerer.scope().visit_expr(&clause.target));
            let mut body = Stmt::Yield(item(lowerer));
            for (at, clause) in clauses.iter().enumerate().rev() {
                for test in clause.ifs.iter().rev() {
                    body = Stmt::If(vec![(lowerer.expr(test), vec![body])], Vec::new());
                }
                let argument = Variable { name: name.clone(), up: 0, slot: 0 };
                let items = match at {
                    0 => Expr {
                        span: lowerer.span(&clause.iter),
                        kind: ExprKind::Variable(argument),
                    },
                    _ => lowerer.expr(&clause.iter),
                };
                let target = lowerer.target(&clause.target);
                body = Stmt::For(Rc::new(For {
                    target,
                    items,
                    body: vec![body],
                    otherwise: Vec::new(),
                }));
            }
            vec![body]
        });
        let kind = ParamKind::PositionalOnly;
        code.params.push(Param { name, kind, declared: Type::Any, default: None });
        let code = Code { name: "generator".into(), span, is_generator: true, ..code };
        Ok(call(ExprKind::Lambda(Rc::new(code)), vec![first], span))
    }

    fn integer(&mut self, value: &ast::Int, span: Span) -> ExprKind {
        // A large literal keeps its spelling, such as `0xFF_FF`.
        let spelling = value.to_string().to_ascii_lowercase();
        let (radix, digits) = [("0x", 16), ("0o", 8), ("0b", 2)]
            .into_iter()
            .find_map(|(prefix, radix)| Some((radix, spelling.strip_prefix(prefix)?)))
            .unwrap_or((10, &spelling));
        let parsed = Some(digits)
            .filter(|digits| digits.len() as u64 <= INT_BITS)
            .and_then(|digits| BigInt::parse_bytes(digits.as_bytes(), radix));
        match parsed.filter(|value| value.bits() <= INT_BITS) {
            Some(value) => self.literal(Term::int(value)),
            None => {
                let message = format!("an integer must have fewer than {INT_DIGITS} digits");
                ExprKind::Refused(self.report(Problem::new(ProblemKind::Limit, span, message)))
            }
        }
    }

    fn string(&mut self, value: &str, node: &impl Ranged) -> ExprKind {
        // The parser turns a lone surrogate into U+FFFD, which is another string.
        let source = &self.text[node.range()];
        if value.contains('\u{fffd}')
            && ["\\ud", "\\u0000d"]
                .iter()
                .any(|escape| source.to_ascii_lowercase().contains(escape))
        {
            return ExprKind::Refused(self.refuse(node, "a surrogate code point"));
        }
        self.literal(Term::literal(value))
    }

    fn literal(&mut self, term: Term) -> ExprKind {
        self.literals.push(term.clone());
        ExprKind::Constant(term)
    }

    fn f_string(&mut self, string: &ast::ExprFString) -> Vec<Expr> {
        let mut parts = Vec::new();
        for part in &string.value {
            match part {
                ast::FStringPart::Literal(text) => {
                    parts
                        .push(Expr { span: self.span(text), kind: self.string(&text.value, text) });
                }
                ast::FStringPart::FString(inner) => parts.extend(self.fields(&inner.elements)),
            }
        }
        parts
    }

    fn fields(&mut self, elements: &ast::InterpolatedStringElements) -> Vec<Expr> {
        let mut parts = Vec::new();
        for element in elements {
            let span = self.span(element);
            let kind = match element {
                ast::InterpolatedStringElement::Literal(text) => self.string(&text.value, text),
                ast::InterpolatedStringElement::Interpolation(field) => {
                    if let Some(label) = &field.debug_text {
                        parts.push(Expr {
                            span,
                            kind: ExprKind::Constant(Term::literal(label.as_str())),
                        });
                    }
                    self.field(field, span)
                }
            };
            parts.push(Expr { span, kind });
        }
        parts
    }

    fn field(&mut self, field: &ast::InterpolatedElement, span: Span) -> ExprKind {
        let mut value = self.expr(&field.expression);
        match field.conversion {
            ConversionFlag::Ascii => return ExprKind::Refused(self.refuse(field, "`!a`")),
            ConversionFlag::Str => value = call_builtin("str", vec![value], span),
            ConversionFlag::Repr => value = call_builtin("repr", vec![value], span),
            ConversionFlag::None if field.debug_text.is_some() && field.format_spec.is_none() => {
                value = call_builtin("repr", vec![value], span);
            }
            ConversionFlag::None => {}
        }
        let mut args = vec![value];
        if let Some(spec) = &field.format_spec {
            args.push(Expr { span, kind: ExprKind::Join(self.fields(&spec.elements)) });
        }
        call_builtin("format", args, span).kind
    }
}
