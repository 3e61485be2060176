//! The built binary, on real repositories, terminals and servers. Run `scripts/setup` first.

#![allow(clippy::unwrap_used)]

mod approval;
mod bad_input;
mod cases;
mod docs;
mod layers;
mod messages;
mod run;
mod sandbox;
mod search;
mod solver;
