//! From text to lowered syntax, within the limits on size and nesting.

use std::rc::Rc;

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast};
use ruff_python_parser::{Mode, ParseOptions, lexer};
use ruff_text_size::{Ranged, TextRange};

use super::scope::{Lowerer, Scope};
use super::{Author, Expr, Module};
use crate::limits::{SOURCE_BYTES, SYNTAX_DEPTH};
use crate::problem::{Problem, ProblemKind, Span};

/// Lowers a file. `outer` names the variables of the prelude, which encloses every other module.
pub fn lower_module(
    file: u32,
    text: &str,
    author: Author,
    outer: &[Rc<str>],
) -> Result<Module, Box<Problem>> {
    lower(Lowerer::new(file, text, author, outer), Mode::Module, |lowerer, tree| {
        let body = tree.as_module().map_or(&[][..], |module| &module.body);
        lowerer.module(body)
    })
}

/// Lowers one expression in which only `names` are defined.
pub fn lower_clause(file: u32, text: &str, names: &[Rc<str>]) -> Result<Expr, Box<Problem>> {
    lower(Lowerer::new(file, text, Author::Plan, &[]), Mode::Expression, |lowerer, tree| {
        lowerer.scopes.push(Scope::of(names));
        lowerer.expr(&tree.as_expression().expect("it was parsed as an expression").body)
    })
}

fn lower<T>(
    mut lowerer: Lowerer,
    mode: Mode,
    convert: impl FnOnce(&mut Lowerer, &ast::Mod) -> T,
) -> Result<T, Box<Problem>> {
    let text = lowerer.text;
    let too_deep = |span| {
        let message = format!("the code is nested more than {SYNTAX_DEPTH} levels deep");
        Box::new(
            Problem::new(ProblemKind::Limit, span, message).with_help("split it into statements"),
        )
    };
    if text.len() > SOURCE_BYTES {
        let message = format!("the file is over {} MiB", SOURCE_BYTES >> 20);
        return Err(Problem::new(ProblemKind::Limit, Span::default(), message).into());
    }
    if nests_wildly(text, mode) {
        return Err(too_deep(Span::default()));
    }
    // The parser's tree is dropped recursively, so the stack must fit the deepest one possible.
    stacker::grow((4 << 20) + 256 * text.len(), || {
        let parsed = ruff_python_parser::parse_unchecked(text, ParseOptions::from(mode));
        // What follows the first error is mostly the parser finding its feet again.
        if let Some(error) = parsed.errors().first() {
            let span = lowerer.span(&error.location);
            return Err(Problem::new(ProblemKind::Syntax, span, error.error.to_string()).into());
        }
        let mut depth = Depth::default();
        match parsed.syntax() {
            ast::Mod::Module(module) => depth.visit_body(&module.body),
            ast::Mod::Expression(expression) => depth.visit_expr(&expression.body),
        }
        if let Some(range) = depth.exceeded {
            return Err(too_deep(lowerer.span(&TextRange::empty(range.start()))));
        }
        let lowered = convert(&mut lowerer, parsed.syntax());
        lowerer.problems.pop().map_or(Ok(lowered), |problem| Err(problem.into()))
    })
}

/// Spots, before the parser spends memory on it, nesting that is far past the limit.
fn nests_wildly(text: &str, mode: Mode) -> bool {
    const WILD: usize = 20_000;
    if text.len() < WILD {
        return false;
    }
    let mut tokens = lexer::lex(text, mode);
    // Open brackets and lambdas, and the tokens since the last comma.
    let (mut open, mut unbroken) = (0_usize, 0);
    while open + unbroken < WILD {
        unbroken += 1;
        match tokens.next_token() {
            TokenKind::EndOfFile => return false,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace | TokenKind::Lambda => open += 1,
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => open = open.saturating_sub(1),
            TokenKind::Comma | TokenKind::Semi | TokenKind::NonLogicalNewline => unbroken = 0,
            TokenKind::Newline => (open, unbroken) = (0, 0),
            _ => {}
        }
    }
    true
}

#[derive(Default)]
struct Depth {
    now: usize,
    exceeded: Option<TextRange>,
}

impl Depth {
    fn descend(&mut self, range: TextRange, levels: usize, walk: impl FnOnce(&mut Self)) {
        self.now += levels;
        if self.now > SYNTAX_DEPTH {
            self.exceeded.get_or_insert(range);
        } else {
            walk(self);
        }
        self.now -= levels;
    }
}

impl Visitor<'_> for Depth {
    fn visit_stmt(&mut self, stmt: &ast::Stmt) {
        self.descend(stmt.range(), 1, |depth| visitor::walk_stmt(depth, stmt));
    }

    fn visit_expr(&mut self, expr: &ast::Expr) {
        // Each clause of a comprehension becomes a nested statement.
        let clauses = super::expr::clauses(expr).iter().map(|clause| 1 + clause.ifs.len());
        self.descend(expr.range(), 1 + clauses.sum::<usize>(), |depth| {
            visitor::walk_expr(depth, expr)
        });
    }
}
