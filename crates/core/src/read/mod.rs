//! Reads one call, or one list of calls, from its opening to its end. It reports what it finds and decides nothing:
//! whether a call stands is for `machine/verdict.rs` to say.

mod call;
mod context;
pub mod json;
mod layout;
mod mention;
mod options;
mod preview;
mod start;
mod tags;
mod unreadable;

pub use call::{Call, Marking, NoCall, Origin, Read, Rest, Site, Stand};
pub use context::{Context, Finish};
pub use layout::Layout;
pub use mention::{Wording, ends_sentence, ends_string};
pub use options::{Options, Unmarked};
pub use preview::{JsonWalk, Preview, Step};
pub use start::{Reader, Start, Surroundings, may_start, start};
pub use tags::{NeverClosed, half_closer};
