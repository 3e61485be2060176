//! One Z3 process, started when the first question needs it. Only `unsat` proves anything.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use gitsworn_process::{Command, Conversation};

use super::smt::{Script, parse_value};
use crate::limits::{SOLVER_MEGABYTES, SOLVER_QUERY_TIME, SOLVER_TIME};
use crate::term::Term;

const END: &str = "end-of-reply";

/// One way to ask a question. On strings, each settles at once some that the others never do.
struct Strategy {
    definitions: &'static str,
    check: &'static str,
    time: Duration,
}

const AS_SEQUENCES: &str = "
(define-fun has ((s String) (t String)) Bool (str.contains s t))
(define-fun starts ((s String) (t String)) Bool (str.prefixof t s))
(define-fun ends ((s String) (t String)) Bool (str.suffixof t s))";

const AS_PATTERNS: &str = "
(define-fun has ((s String) (t String)) Bool (str.in_re s (re.++ re.all (str.to_re t) re.all)))
(define-fun starts ((s String) (t String)) Bool (str.in_re s (re.++ (str.to_re t) re.all)))
(define-fun ends ((s String) (t String)) Bool (str.in_re s (re.++ re.all (str.to_re t))))";

const STRATEGIES: [Strategy; 3] = [
    Strategy { definitions: AS_SEQUENCES, check: "(check-sat)", time: Duration::from_millis(150) },
    Strategy { definitions: AS_PATTERNS, check: "(check-sat)", time: Duration::from_millis(850) },
    Strategy {
        definitions: AS_SEQUENCES,
        check: "(check-sat-using default)",
        time: SOLVER_QUERY_TIME.saturating_sub(Duration::from_secs(1)),
    },
];

/// The Z3 program to use.
#[derive(Clone, Debug, Default)]
pub struct Z3 {
    /// Nothing, if none was found.
    pub program: Option<PathBuf>,
    pub environment: Vec<(OsString, OsString)>,
}

/// Why there is no answer.
#[derive(Clone, Debug)]
pub enum NoAnswer {
    Missing,
    Failed(String),
    GaveUp,
}

pub struct Solver<'a> {
    z3: &'a Z3,
    process: Option<Result<Conversation, NoAnswer>>,
    spent: Duration,
}

impl<'a> Solver<'a> {
    pub fn new(z3: &'a Z3) -> Self {
        Self { z3, process: None, spent: Duration::ZERO }
    }

    /// Whether all of a script's assertions can hold together.
    pub fn is_satisfiable(&mut self, script: &Script) -> Result<bool, NoAnswer> {
        if script.is_unfaithful {
            return Err(NoAnswer::Failed("it cannot be told of a character above U+2FFFF".into()));
        }
        for strategy in STRATEGIES {
            let time = strategy.time.min(SOLVER_TIME.saturating_sub(self.spent)).as_millis();
            if time == 0 {
                break;
            }
            let Strategy { definitions, check, .. } = strategy;
            let setup = format!("(pop)(push)(set-option :timeout {time})\n{definitions}");
            // Z3 goes on after an error, so a reply that holds anything more is no answer.
            match self.exchange(&format!("{setup}\n{}{check}\n", script.text))?.trim() {
                "sat" => return Ok(true),
                "unsat" => return Ok(false),
                "unknown" => {}
                other => {
                    let shown: String = other.chars().take(200).collect();
                    return Err(self.fail(format!("it answered {shown:?}")));
                }
            }
        }
        Err(NoAnswer::GaveUp)
    }

    /// The values of some of a script's terms, after it was found satisfiable.
    pub fn values(
        &mut self,
        script: &mut Script,
        terms: &[Term],
    ) -> Result<Vec<Option<Term>>, NoAnswer> {
        let question: String = terms
            .iter()
            .map(|term| format!("(eval {} :completion true)\n", script.define(term)))
            .collect();
        let values: Vec<_> = self.exchange(&question)?.lines().map(parse_value).collect();
        if values.len() != terms.len() {
            return Err(NoAnswer::Failed("it gave no model".into()));
        }
        Ok(values)
    }

    fn exchange(&mut self, question: &str) -> Result<String, NoAnswer> {
        let started = Instant::now();
        let opening = if self.process.is_none() { "(push)" } else { "" };
        let process = self
            .process
            .get_or_insert_with(|| start(self.z3))
            .as_mut()
            .map_err(|failure| failure.clone())?;
        let patience = SOLVER_QUERY_TIME + Duration::from_secs(2);
        let reply =
            process.exchange(&format!("{opening}{question}(echo \"{END}\")\n"), END, patience);
        self.spent += started.elapsed();
        reply.map_err(|error| self.fail(error.to_string()))
    }

    /// Ends the process. Every later question fails in the same way.
    fn fail(&mut self, why: String) -> NoAnswer {
        self.process = Some(Err(NoAnswer::Failed(why.clone())));
        NoAnswer::Failed(why)
    }
}

fn start(z3: &Z3) -> Result<Conversation, NoAnswer> {
    let program = z3.program.as_ref().ok_or(NoAnswer::Missing)?;
    let command =
        Command::new(program).args(["-in", "-smt2", &format!("-memory:{SOLVER_MEGABYTES}")]);
    let command =
        z3.environment.iter().fold(command, |command, (name, value)| command.env(name, value));
    command.converse().map_err(|error| NoAnswer::Failed(error.to_string()))
}
