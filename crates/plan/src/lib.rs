//! Parses, proves and runs Python plans. It knows no effect of its own, and never starts CPython.
//!
//! [`Plan::load`] reads a plan and its layers, [`Plan::prove`] gives a [`Proof`], and only a proof
//! without problems becomes a [`Proved`] plan, which can run.

mod eval;
mod host;
mod layer;
pub mod limits;
mod plan;
mod problem;
mod prove;
mod run;
mod state;
mod syntax;
mod term;

pub use host::{Answer, Call, Data, Layers, Natives, Outcome, Step, World};
pub use layer::{Contract, Effect, Guarantee};
pub use plan::{Catalog, Plan};
pub use problem::{Problem, ProblemKind, SourceFile, Span};
pub use prove::{Proof, Verdict, Z3};
pub use run::{Ending, Proved, Report};
