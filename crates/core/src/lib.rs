//! Reads, types and repairs the tool calls in a language model's reply.
//!
//! Text comes in as UTF-16 and results go out as spans of it, so offsets are JavaScript's and nothing is
//! transcoded. The crate does no I/O and holds no global state.

#![forbid(unsafe_code)]

#[cfg(target_arch = "wasm32")]
extern crate regex_lite as regex;

pub mod compat;
pub mod dialect;
pub mod entry;
pub mod issue;
mod machine;
pub mod parser;
mod read;
pub mod rules;
pub mod scan;
pub mod schema;
pub mod tape;
mod vocabulary;
pub mod walk;
