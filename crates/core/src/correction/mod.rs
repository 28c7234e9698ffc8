//! Issues, and repair by their fixes.

mod issue;
mod placeholder;
mod repair;

pub use issue::{Code, Effect, Issue, Issues, MAX_QUOTE};
pub use placeholder::{abridge, find_placeholder, placeholder};
pub use repair::repair;
