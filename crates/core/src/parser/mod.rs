//! `Parser`: the tools, the options and the markers, and every way to read a reply with them.

mod arguments;
mod layout;
mod leak;
mod message;
mod render;
mod repair;
mod snapshots;
mod stream;
mod transcript;

pub use repair::repair;
pub use stream::Stream;
pub use transcript::Transcript;

pub use crate::machine::{Event, Reply};
pub use crate::read::{Call, Finish};

use std::borrow::Cow;

use serde_json::Value as Json;

use crate::dialect::{Lexer, Markers};
use crate::machine::{Machine, Stops};
use crate::read::{Context, Options, Unmarked};
use crate::scan::Source;
use crate::schema::{ToolSpec, Tools};

#[derive(Debug)]
pub struct Parser {
    tools: Tools,
    options: Options,
    /// Parsers without markers of their own share the built-in ones.
    markers: Cow<'static, Markers>,
    stops: Stops,
}

impl Parser {
    /// `options` is the JSON that `lib/parser/options.ts` writes. The error names the tool or the option at fault.
    pub fn new(specs: &[ToolSpec], options: &str) -> Result<Self, String> {
        let json =
            serde_json::from_str::<Json>(options).map_err(|error| format!("the options cannot be read: {error}"))?;
        let markers = match &json["markers"] {
            Json::Null => Cow::Borrowed(Markers::built_in()),
            custom => Cow::Owned(Markers::with_custom(custom)?),
        };
        Ok(Self {
            tools: Tools::new(specs, &json)?,
            options: Options::from_json(&json),
            stops: Stops::new(&markers),
            markers,
        })
    }

    pub fn tools(&self) -> &Tools {
        &self.tools
    }

    /// A whole reply is a stream of one chunk.
    pub fn parse(&self, source: &Source, finish: Finish) -> Reply {
        Machine::new(self.options.start_with_reasoning, false).finish(&self.context(source, finish), &self.stops).0
    }

    /// Reads a part of a message. Rule 13: there, a call that nothing marks must be all of it.
    fn parse_part(&self, source: &Source, finish: Finish, in_reasoning: bool) -> Reply {
        let cx = Context { unmarked: self.options.unmarked.min(Unmarked::Alone), ..self.context(source, finish) };
        Machine::new(in_reasoning, false).finish(&cx, &self.stops).0
    }

    /// Reads a part that does not start in reasoning, whatever the options say.
    fn parse_after_reasoning(&self, source: &Source, finish: Finish) -> Reply {
        self.parse_part(source, finish, false)
    }

    fn context<'a>(&'a self, source: &'a Source<'a>, finish: Finish) -> Context<'a> {
        Context {
            lexer: Lexer { source, markers: &self.markers, tools: &self.tools },
            options: &self.options,
            finish,
            unmarked: self.options.unmarked,
        }
    }
}
