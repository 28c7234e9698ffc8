//! The tools: their compiled schemas, matching names to them, and typing what a model wrote.

mod aliases;
mod branches;
mod choices;
mod compile;
mod example;
mod fit;
mod likeness;
mod names;
mod node;
mod outline;
mod placeholder;
mod references;
mod tools;
mod typing;

pub use choices::canonical;
pub use likeness::looks_like;
pub use names::{NameTable, may_hold_name, same_name};
pub use outline::Outline;
pub use tools::{Argument, Tool, ToolSpec, Tools};
pub use typing::{
    Children, Elements, Entry, Raw, Typer, describe_json_error, loose_attribute, read_embedded, relocate,
    report_liberties, supply_closers,
};
