//! The crate against real git. Every git on `PATH` is tried.
#![allow(clippy::unwrap_used)]

mod arities;
mod classify;
mod data;
mod footprint;
mod generate;
mod inside;
mod push;
mod reads;
mod sandbox;
mod sealed;
mod writes;
