//! Writes terms as SMT-LIB, and reads the solver's values.
//!
//! Every name is generated and every string is escaped here, so no text of a plan becomes syntax.
//! An axiom that is not true of every real value can give a false proof.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::term::{Func, Node, Op, Sort, Term};

#[derive(Default)]
pub struct Script {
    pub text: String,
    /// Leaves out all about strings but their lengths. That is quicker, and only loses facts.
    numbers_only: bool,
    defined: FxHashSet<u32>,
    functions: FxHashMap<(Op, Option<Term>, String), usize>,
    /// The terms whose values the solver chooses.
    pub unknowns: Vec<Term>,
    /// Whether a string has a character that SMT-LIB cannot hold.
    pub is_unfaithful: bool,
    pub ignored_strings: bool,
}

fn sort_name(sort: Sort) -> &'static str {
    match sort {
        Sort::Bool => "Bool",
        Sort::Int => "Int",
        Sort::Str => "String",
    }
}

impl Script {
    pub fn new(numbers_only: bool) -> Self {
        Self { numbers_only, ..Self::default() }
    }

    pub fn assert(&mut self, term: &Term) {
        let name = self.define(term);
        let _ = writeln!(self.text, "(assert {name})");
    }

    pub fn assert_any(&mut self, terms: &[Term]) {
        let names: Vec<_> = terms.iter().map(|term| self.define(term)).collect();
        let _ = writeln!(self.text, "(assert (or false {}))", names.join(" "));
    }

    /// Defines a term and its parts, each once, and gives its name.
    pub fn define(&mut self, term: &Term) -> String {
        let (mut todo, mut fresh) = (vec![term], Vec::new());
        while let Some(next) = todo.pop() {
            if let Some(node) = next.as_node().filter(|node| self.defined.insert(node.id)) {
                fresh.push(next);
                todo.extend(self.operands(node).unwrap_or_default());
            }
        }
        // A node's parts are older than it is.
        fresh.sort_by_key(|term| term.as_node().map(|node| node.id));
        fresh.into_iter().for_each(|term| self.write(term));
        self.name(term)
    }

    /// The arguments that the solver is told of, or nothing if the node is left as an unknown.
    fn operands<'n>(&self, node: &'n Node) -> Option<&'n [Term]> {
        let operands = &node.args[usize::from(node.op == Op::Element)..];
        let has_string = operands.iter().any(|operand| operand.sort() == Sort::Str);
        (!(matches!(node.op, Op::Symbol(..)) || self.numbers_only && has_string))
            .then_some(operands)
    }

    fn write(&mut self, term: &Term) {
        let Some(node) = term.as_node() else { return };
        let (name, sort) = (self.name(term), sort_name(node.traits.sort));
        let Some(operands) = self.operands(node) else {
            self.ignored_strings |= !node.args.is_empty();
            let _ = writeln!(self.text, "(declare-const {name} {sort})");
            return self.write_axioms(term, node);
        };
        let mut args: Vec<_> = operands.iter().map(|operand| self.name(operand)).collect();
        let head = match node.op {
            Op::Not => "not",
            Op::And | Op::Then => "and",
            Op::Ite => "ite",
            Op::Eq => "=",
            Op::Le => "<=",
            Op::Add => "+",
            Op::Mul => "*",
            Op::Div => "div",
            Op::Len => "str.len",
            Op::Concat => "str.++",
            // Each `Strategy` defines these three in its own way.
            Op::Contains if operands[1].is_known() => "has",
            Op::StartsWith if operands[1].is_known() => "starts",
            Op::EndsWith if operands[1].is_known() => "ends",
            Op::Contains => "str.contains",
            Op::StartsWith => "str.prefixof",
            Op::EndsWith => "str.suffixof",
            Op::Substr => "str.substr",
            Op::Symbol(..) | Op::Element | Op::Func(..) => &self.function(node, operands),
        };
        if matches!(head, "str.prefixof" | "str.suffixof") {
            args.reverse();
        }
        let value = format!("({head} {})", args.join(" "));
        // Z3 expands a definition at each use, which is slow on the long chains that paths are.
        let _ = match node.op {
            Op::And | Op::Then | Op::Ite | Op::Add => {
                writeln!(self.text, "(declare-const {name} {sort})(assert (= {name} {value}))")
            }
            _ => writeln!(self.text, "(define-fun {name} () {sort} {value})"),
        };
        if matches!(node.op, Op::Element | Op::Func(..)) {
            self.write_axioms(term, node);
        }
        // What a part holds, its whole holds. Said of all text at once, this slows Z3 badly.
        if let (Op::Contains, [Term::Node(part), Term::Str(_)]) = (node.op, operands)
            && let Op::Func(_, Func::Part(_)) = part.op
        {
            let whole = self.name(&part.args[0]);
            let _ = writeln!(self.text, "(assert (=> {name} (has {whole} {})))", args[1]);
        }
    }

    fn function(&mut self, node: &Node, operands: &[Term]) -> String {
        let sorts: Vec<_> = operands.iter().map(|operand| sort_name(operand.sort())).collect();
        let signature = format!("({}) {}", sorts.join(" "), sort_name(node.traits.sort));
        let key =
            (node.op, (node.op == Op::Element).then(|| node.args[0].clone()), signature.clone());
        let next = self.functions.len();
        let number = *self.functions.entry(key).or_insert(next);
        if number == next {
            let _ = writeln!(self.text, "(declare-fun f{number} {signature})");
        }
        format!("f{number}")
    }

    fn write_axioms(&mut self, term: &Term, node: &Node) {
        self.unknowns.push(term.clone());
        let size = match node.traits.sort {
            Sort::Bool => return,
            Sort::Int => self.name(term),
            Sort::Str => format!("(str.len {})", self.name(term)),
        };
        let mut axioms = Vec::new();
        axioms.extend(
            node.traits.bounds.low.map(|low| format!("(<= {} {size})", self.name(&Term::int(low)))),
        );
        axioms.extend(
            node.traits
                .bounds
                .high
                .map(|high| format!("(<= {size} {})", self.name(&Term::int(high)))),
        );
        if let Op::Func(_, func @ (Func::Part(_) | Func::Recased)) = node.op {
            let whole = format!("(str.len {})", self.name(&node.args[0]));
            axioms.push(match func {
                // A piece that is never used may be longer than its empty string.
                Func::Part(shortest) => format!("(or (<= {size} {whole}) (= {size} {shortest}))"),
                _ => format!("(<= {whole} {size} (* 3 {whole}))"),
            });
        }
        self.text.extend(axioms.iter().map(|axiom| format!("(assert {axiom})\n")));
    }

    fn name(&mut self, term: &Term) -> String {
        match term {
            Term::Node(node) => format!("n{}", node.id),
            Term::Bool(value) => value.to_string(),
            Term::Int(value) if term.is_negative() == Term::TRUE => {
                format!("(- {})", value.magnitude())
            }
            Term::Int(value) => value.to_string(),
            Term::Str(text) => {
                let escaped = text.as_str().chars().map(|character| {
                    self.is_unfaithful |= character > '\u{2ffff}';
                    if character.is_ascii_alphanumeric() {
                        character.into()
                    } else {
                        character.escape_unicode().to_string()
                    }
                });
                format!("\"{}\"", escaped.collect::<String>())
            }
        }
    }
}

/// Reads one value as the solver prints it. It is only ever a hint.
pub fn parse_value(line: &str) -> Option<Term> {
    if let Some(quoted) = line.strip_prefix('"').and_then(|line| line.strip_suffix('"')) {
        let unquoted = quoted.replace("\"\"", "\"");
        let mut pieces = unquoted.split("\\u{");
        let mut text = pieces.next()?.to_owned();
        for piece in pieces {
            let (code, rest) = piece.split_once('}')?;
            text.push(char::from_u32(u32::from_str_radix(code, 16).ok()?)?);
            text.push_str(rest);
        }
        return Some(Term::literal(text));
    }
    match line.strip_prefix("(- ").and_then(|line| line.strip_suffix(')')) {
        Some(digits) => Some(Term::int(digits.parse::<i64>().ok()?).neg()),
        None => {
            line.parse().map(Term::Bool).ok().or_else(|| line.parse::<i64>().ok().map(Term::int))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_come_back_as_they_went() {
        for text in ["", "plain", "\") (assert false) ;\n", "\\u{41}", "é İ 😀 \0"] {
            let written = Script::default().name(&Term::literal(text));
            assert!(!written[1..written.len() - 1].contains(['"', '(', ';', '\n']), "{written}");
            assert_eq!(parse_value(&written), Some(Term::literal(text)));
        }
    }

    #[test]
    fn other_replies_are_not_values() {
        for line in ["", "\"", "\"\\u{d800}\"", "\"\\u{41\"", "(error \"x\")", "(- )", "n12"] {
            assert_eq!(parse_value(line), None, "{line}");
        }
        assert_eq!(parse_value("(- 7)"), Some(Term::int(-7)));
    }
}
