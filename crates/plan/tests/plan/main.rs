//! Holds the evaluator against CPython, against its own proofs, and against bad input.

#![allow(clippy::unwrap_used)]

mod bad_input;
mod cpython;
mod generate;
mod lab;
mod language;
mod random;
mod verdicts;
