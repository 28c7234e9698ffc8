//! The Node.js binding: text in, tape out. It converts types and nothing else.
//!
//! Every export catches a panic, which is then a JavaScript exception and never ends the process.

pub mod session;
mod stack;
pub mod walk;
