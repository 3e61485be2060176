//! Every limit on a plan. `docs/plans.md` states them for users.

use std::time::Duration;

/// Bytes in one plan or layer file.
pub const SOURCE_BYTES: usize = 4 << 20;
/// Levels of nested syntax.
pub const SYNTAX_DEPTH: usize = 200;
/// Levels of nested containers in one value.
pub const VALUE_DEPTH: u32 = 100;
/// Function calls in progress.
pub const CALL_DEPTH: usize = 200;
/// Decimal digits in an integer. CPython refuses to print more.
pub const INT_DIGITS: usize = 4300;
/// The same limit in bits, rounded down.
pub const INT_BITS: u64 = 14_280;
/// Bytes in one string.
pub const TEXT_BYTES: usize = 128 << 20;
/// Bytes in all live strings.
pub const ALL_TEXT_BYTES: usize = 1 << 30;
/// Effect calls in one plan.
pub const EFFECT_CALLS: usize = 100_000;
/// Evaluation steps in a proof.
pub const PROOF_STEPS: u64 = 10_000_000;
/// Evaluation steps in a run, which sees real output of any length.
pub const RUN_STEPS: u64 = 50_000_000;
/// The steps that an item made in bulk costs, so that the limits on steps bound memory too.
pub const STEPS_PER_ITEM: usize = 8;
/// Terms in a proof. They are kept until it ends, and one step can make many.
pub const PROOF_TERMS: u32 = 2_000_000;
/// The solver's time for one question.
pub const SOLVER_QUERY_TIME: Duration = Duration::from_secs(5);
/// The solver's time for one proof.
pub const SOLVER_TIME: Duration = Duration::from_secs(20);
/// The solver's memory.
pub const SOLVER_MEGABYTES: u32 = 1024;

/// Runs one level of a recursion, on a new stack segment if this one is nearly spent.
pub(crate) fn deeper<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 8 << 20, level)
}
