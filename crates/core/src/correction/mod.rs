//! Issues, and repair by their fixes.

mod issue;
mod placeholder;
mod repair;

pub use issue::{Code, Effect, Issue, Issues, MAX_QUOTE};
pub use placeholder::{PLACEHOLDER, abridge, placeholder};
pub use repair::repair;
