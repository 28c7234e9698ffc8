//! The Node.js binding: text in, tape out. It converts types and nothing else.
//!
//! Every export has `catch_unwind`, so a panic is a JavaScript exception and never ends the process.

pub mod boundary;
pub mod drop_ins;
pub mod handle;
pub mod parser;
pub mod rules;
pub mod salvage;
pub mod stream;
pub mod walk;
