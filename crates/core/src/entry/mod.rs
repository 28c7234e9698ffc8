//! Everything that JavaScript can ask of the core, behind one call that both bindings share.
//!
//! A request is an entry point, a handle, a number and up to two texts. The answer is a tape. To add an entry point,
//! write its function, list it in [`ENTRIES`], and call it by that name from `lib/core.ts`.

mod drop_ins;
mod handles;
mod parser;
mod rules;
mod stream;

use crate::scan::{Buffer, Source, Span, utf16};
use crate::tape::Tape;
use handles::Handles;

/// The error is a message for the programmer, which JavaScript throws.
type Entry = fn(Request) -> Result<(), String>;

const ENTRIES: &[(&str, Entry)] = &[
    // First, since JavaScript finds the others by it.
    ("entryNames", |request| write_names(request, ENTRIES.iter().map(|(name, _)| *name))),
    ("release", handles::release),
    ("issueCodes", parser::issue_codes),
    ("issueCatalogue", parser::issue_catalogue),
    ("createParser", parser::create),
    ("argumentNames", parser::argument_names),
    ("parseReply", parser::parse),
    ("repairReply", parser::parse_and_repair),
    ("parseMessage", |request| parser::message(request, false)),
    ("repairMessage", |request| parser::message(request, true)),
    ("parseArguments", parser::arguments),
    ("renderCall", parser::render),
    ("sketchCall", parser::sketch),
    ("openStream", stream::open),
    ("pushChunk", stream::push),
    ("endStream", stream::end),
    ("createRules", rules::create),
    ("addRule", rules::add),
    ("findRules", rules::find),
    ("parseToolCall", drop_ins::parse_tool_call),
    ("coercePrimitive", drop_ins::coerce_primitive),
    ("parseXmlObject", drop_ins::parse_xml_object),
    ("parseList", drop_ins::parse_list),
    ("clineToolNames", drop_ins::cline_tool_names),
    ("clineParamNames", drop_ins::cline_param_names),
    ("parseAssistantMessage", drop_ins::parse_assistant_message),
    ("extractTag", drop_ins::extract_tag),
    ("unpairedTag", drop_ins::unpaired_tag),
    ("salvageEdits", drop_ins::salvage_edits),
    ("salvageWholeEdits", drop_ins::salvage_whole_edits),
];

/// A reused buffer that grew past this many bytes is freed, so that one huge reply is not paid for forever.
const KEPT_BYTES: usize = 4 << 20;

struct Request<'a> {
    /// The text that the tape's spans point into.
    source: &'a Source<'a>,
    /// A second text, such as a name.
    aside: &'a [u16],
    number: u32,
    /// The place in `handles` of the parser, stream or rules that the request is for.
    handle: usize,
    handles: &'a mut Handles,
    tape: &'a mut Tape,
}

/// The state of one copy of the package: its reused buffers, and the values that JavaScript holds.
#[derive(Default)]
pub struct Session {
    /// The binding appends a request's text here, and its second text to `aside`, then calls [`Self::run`].
    pub text: Buffer,
    pub aside: Vec<u16>,
    tape: Tape,
    handles: Handles,
}

impl Session {
    /// Answers a request on the tape. Returns false for a refusal, whose message is then the tape's extra text.
    #[inline]
    pub fn run(&mut self, entry: u32, handle: u32, number: u32) -> bool {
        let Self { text, aside, tape, handles } = self;
        tape.clear();
        let request = Request { source: &text.source(), aside, number, handle: handle as usize, handles, tape };
        let outcome = ENTRIES[entry as usize].1(request);
        if let Err(message) = &outcome {
            *tape = Tape { words: Vec::new(), extra: utf16(message) };
        }
        self.clear_texts();
        outcome.is_ok()
    }

    /// [`Self::run`] does this. A binding must, when a request fails before or inside it.
    #[inline]
    pub fn clear_texts(&mut self) {
        self.text.clear();
        self.aside.clear();
        if self.text.footprint() + self.aside.capacity() * 2 > KEPT_BYTES {
            (self.text, self.aside) = Default::default();
        }
    }

    pub fn tape(&self) -> &Tape {
        &self.tape
    }

    pub fn has_large_tape(&self) -> bool {
        self.tape.words.capacity() * 4 + self.tape.extra.capacity() * 2 > KEPT_BYTES
    }

    /// Call it once JavaScript has the whole tape.
    #[inline]
    pub fn release_tape(&mut self) {
        if self.has_large_tape() {
            self.tape = Tape::default();
        }
    }

    /// About how much memory the open streams hold, which JavaScript's garbage collector cannot see.
    pub fn stream_bytes(&self) -> usize {
        self.handles.stream_bytes
    }
}

#[expect(clippy::unnecessary_wraps, reason = "it ends an entry point")]
fn write_names<'a>(Request { tape, .. }: Request, names: impl IntoIterator<Item = &'a str>) -> Result<(), String> {
    for name in names {
        tape.copy(&utf16(name));
    }
    Ok(())
}

/// A lone surrogate becomes U+FFFD.
fn to_string(source: &Source, span: Span) -> String {
    match str::from_utf8(source.bytes(span)) {
        // The shadow of any other text is not UTF-8.
        Ok(ascii) => ascii.to_owned(),
        Err(_) => String::from_utf16_lossy(source.units(span)),
    }
}
