//! Git for a caller that has made promises: what a command line does, and a way to run it.
//!
//! This crate never asks and never prints.

mod drivers;
mod environment;
mod error;
mod footprint;
pub mod grammar;
mod inside;
mod message;
mod push;
mod runner;
mod sealed;

pub use error::Error;
pub use push::{check_push_name, check_remote_name};
pub use runner::Git;
