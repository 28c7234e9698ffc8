//! `ToolParser` and its streams.

use std::rc::Rc;

use napi::bindgen_prelude::{ObjectFinalize, Utf16String};
use napi::{Env, Error, Result, Status};
use napi_derive::napi;
use toolxml_core::correction::{Code, repair};
use toolxml_core::dialect::DIALECTS;
use toolxml_core::parser::{Finish, Options, Parser, Stream, Transcript};
use toolxml_core::scan::json::{Grammar, read_json};
use toolxml_core::scan::{Member, Source, Value};
use toolxml_core::schema::{ToolSpec, Tools};

use crate::boundary::{Extra, JsTape, JsText, transcribe};

#[napi(object, object_to_js = false)]
pub struct NativeParserOptions {
    pub names: Vec<String>,
    /// The JSON Schema of each tool, as text.
    pub schemas: Vec<String>,
    /// Indexes into `dialectNames()`.
    pub dialects: Vec<u32>,
    pub max_depth: u32,
    pub max_issues: u32,
    pub trust_stop: bool,
    pub start_with_reasoning: bool,
    pub unlisted_tools: bool,
    pub decode_entities: Vec<Utf16String>,
}

#[napi(catch_unwind)]
pub fn dialect_names() -> Vec<&'static str> {
    DIALECTS.iter().map(|dialect| dialect.name()).collect()
}

#[napi(catch_unwind)]
pub fn issue_codes() -> Vec<&'static str> {
    Code::ALL.iter().map(|code| code.name()).collect()
}

/// In the order of `Finish` in `lib/parser/finish.ts`.
fn finish_of(number: u32) -> Finish {
    match number {
        1 => Finish::Stop,
        2 => Finish::Cut,
        _ => Finish::Unknown,
    }
}

#[napi]
pub struct NativeParser {
    parser: Rc<Parser>,
}

#[napi]
impl NativeParser {
    #[napi(constructor, catch_unwind)]
    pub fn new(options: NativeParserOptions) -> Result<Self> {
        let specs: Vec<_> =
            options.names.into_iter().zip(options.schemas).map(|(name, schema)| ToolSpec { name, schema }).collect();
        let tools = Tools::new(&specs).map_err(|message| Error::new(Status::InvalidArg, message))?;

        let options = Options {
            dialects: options.dialects.into_iter().map(|dialect| dialect as usize).collect(),
            max_depth: options.max_depth as usize,
            max_issues: options.max_issues as usize,
            trust_stop: options.trust_stop,
            start_with_reasoning: options.start_with_reasoning,
            unlisted_tools: options.unlisted_tools,
            decode_entities: options.decode_entities.iter().map(|name| name.to_vec()).collect(),
        };
        Ok(Self { parser: Rc::new(Parser::new(tools, options)) })
    }

    /// With `repairs`, the result is followed by a flag and, if it is set, the repaired text.
    #[napi(
        catch_unwind,
        ts_args_type = "text: string, finish: number, repairs: boolean, tape: Uint32Array",
        ts_return_type = "string | undefined"
    )]
    pub fn parse(&self, text: JsText, finish: u32, repairs: bool, tape: JsTape) -> Result<Extra> {
        transcribe(text, tape, |source, tape| {
            let reply = self.parser.parse(source, finish_of(finish));
            Transcript::default().reply(tape, &self.parser, source, &reply);
            if repairs {
                let repaired = repair(&self.parser, source, finish_of(finish), &reply);
                tape.flag(repaired.is_some());
                tape.copy(&repaired.unwrap_or_default());
            }
        })
    }

    /// Writes whether the text parses back to the call, then the text. Unless `checks`, the tools are not consulted.
    #[napi(
        catch_unwind,
        ts_args_type = "name: string, args: string, dialect: number, checks: boolean, tape: Uint32Array",
        ts_return_type = "string | undefined"
    )]
    #[allow(clippy::needless_pass_by_value, reason = "Node-API arguments are owned")]
    pub fn render(&self, name: Utf16String, args: JsText, dialect: u32, checks: bool, tape: JsTape) -> Result<Extra> {
        transcribe(args, tape, |source, tape| {
            let (arguments, dialect) = (members(source), dialect as usize);
            let written = if checks {
                self.parser.render(source, &name, &arguments, dialect)
            } else {
                Ok(Parser::sketch(source, &name, &arguments, dialect))
            };
            tape.flag(written.is_ok());
            tape.copy(&written.unwrap_or_else(|attempt| attempt));
        })
    }
}

/// Of a JSON object whose depth `lib/parser/to-json.ts` has bounded.
fn members(source: &Source) -> Vec<Member> {
    match read_json(source, source.all(), Grammar::Repairing, usize::MAX) {
        Some(Value::Object(members, _)) => members,
        _ => Vec::new(),
    }
}

/// About what a stream holds besides its text.
const STREAM_BYTES: usize = 2048;

#[napi(custom_finalize)]
pub struct NativeStream {
    parser: Rc<Parser>,
    /// `None` once it has ended, or a panic has left it half changed.
    stream: Option<Box<Stream>>,
    transcript: Transcript,
    /// What V8 has been told of our memory, so that it collects abandoned streams in time.
    reported_bytes: usize,
}

#[napi]
impl NativeStream {
    #[napi(constructor, catch_unwind)]
    pub fn new(parser: &NativeParser) -> Self {
        let stream = Some(Box::new(Stream::new(&parser.parser)));
        Self { parser: Rc::clone(&parser.parser), stream, transcript: Transcript::default(), reported_bytes: 0 }
    }

    #[napi(catch_unwind, ts_args_type = "chunk: string, tape: Uint32Array", ts_return_type = "string | undefined")]
    pub fn push(&mut self, env: Env, chunk: JsText, tape: JsTape) -> Result<Extra> {
        let mut stream = self.take()?;
        chunk.append_to(&mut stream.buffer)?;
        self.report_memory(env, STREAM_BYTES + 2 * stream.buffer.footprint())?;
        stream.advance(&self.parser);
        let extra = tape.write(|tape| {
            let (buffer, events) = stream.events();
            events.for_each(|event| self.transcript.event(tape, &self.parser, &buffer.source(), &event));
        });
        self.stream = Some(stream);
        extra
    }

    #[napi(catch_unwind, ts_args_type = "finish: number, tape: Uint32Array", ts_return_type = "string | undefined")]
    pub fn end(&mut self, env: Env, finish: u32, tape: JsTape) -> Result<Extra> {
        let (buffer, events, reply) = self.take()?.finish(&self.parser, finish_of(finish));
        self.report_memory(env, 0)?;
        tape.write(|tape| {
            for event in events {
                self.transcript.event(tape, &self.parser, &buffer.source(), &event);
            }
            self.transcript.finish(tape, &self.parser, &buffer.source(), &reply);
        })
    }

    /// Frees the text without reading it.
    #[napi(catch_unwind)]
    pub fn discard(&mut self, env: Env) -> Result<()> {
        self.stream = None;
        self.report_memory(env, 0)
    }

    fn take(&mut self) -> Result<Box<Stream>> {
        self.stream.take().ok_or_else(|| Error::new(Status::GenericFailure, "the stream has ended"))
    }

    fn report_memory(&mut self, env: Env, bytes: usize) -> Result<()> {
        if bytes != self.reported_bytes {
            env.adjust_external_memory((bytes.cast_signed() - self.reported_bytes.cast_signed()) as i64)?;
            self.reported_bytes = bytes;
        }
        Ok(())
    }
}

impl ObjectFinalize for NativeStream {
    fn finalize(mut self, env: Env) -> Result<()> {
        self.report_memory(env, 0)
    }
}
