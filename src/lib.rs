//! gitsworn's front ends, and the parts that join its libraries: where layers come from, the
//! bodies of the bundled effects, and who may approve a plan.

pub mod approval;
pub mod cli;
pub mod environment;
pub mod files;
pub mod layers;
pub mod natives;
pub mod report;

/// Why a command could not run: the cause, and then the next step.
#[derive(Debug)]
pub struct Error(pub String);

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
