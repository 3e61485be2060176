//! `gitsworn prove`.

use std::path::PathBuf;

use clap::Args;
use gitsworn_plan::{Plan, Verdict};

use super::{Exit, Output, Roots};
use crate::natives::Bodies;
use crate::report::{json, text};
use crate::{Error, environment, files};

#[derive(Args)]
pub struct Prove {
    /// The plans, each proved on its own. `-` is standard input.
    #[arg(required = true, value_name = "PLAN")]
    plans: Vec<PathBuf>,
    #[command(flatten)]
    roots: Roots,
    /// The function to prove.
    #[arg(long, default_value = "main", value_name = "FUNCTION")]
    target: String,
}

impl Prove {
    pub(super) fn execute(&self, bodies: &Bodies, output: Output) -> Result<Exit, Error> {
        let (finder, z3) = (self.roots.finder()?, environment::z3());
        let prove = |path: &PathBuf| match files::read_plan(path) {
            Ok(source) => {
                let proof = Plan::load(source, &self.target, &finder, bodies).prove(&z3);
                output.result(|| text::proof(&proof), || json::proof(&proof));
                Exit::from(proof.verdict() == Verdict::Proved)
            }
            Err(error) => output.error(&error),
        };
        Ok(self.plans.iter().map(prove).fold(Exit::Yes, Exit::max))
    }
}
