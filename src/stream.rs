//! The streams of a `ToolParser`.

use std::cell::RefCell;
use std::rc::Rc;

use napi::{Env, Error, Result, Status};
use napi_derive::napi;
use toolxml_core::parser::{Parser, Stream, Transcript};

use crate::boundary::{Extra, JsTape, JsText};
use crate::handle::{Handle, Owned};
use crate::parser::finish_of;

/// About what a stream holds besides its text.
const STREAM_BYTES: usize = 2048;

/// Tells V8 of our memory, so that it collects abandoned streams in time.
struct MemoryReport {
    env: Env,
    bytes: usize,
}

impl MemoryReport {
    fn set(&mut self, bytes: usize) {
        if bytes != self.bytes {
            // It is only a hint, and a worker that is ending may refuse it.
            _ = self.env.adjust_external_memory((bytes.cast_signed() - self.bytes.cast_signed()) as i64);
            self.bytes = bytes;
        }
    }
}

impl Drop for MemoryReport {
    fn drop(&mut self) {
        self.set(0);
    }
}

pub struct OpenStream {
    parser: Rc<Parser>,
    stream: Stream,
    transcript: Transcript,
    memory: MemoryReport,
}

/// Empty once the stream has ended, or a panic has left it half changed.
type Slot = RefCell<Option<Box<OpenStream>>>;

fn take(slot: &Slot) -> Result<Box<OpenStream>> {
    slot.take().ok_or_else(|| Error::new(Status::GenericFailure, "the stream has ended"))
}

#[napi(catch_unwind, ts_args_type = "parser: object", ts_return_type = "object")]
pub fn open_stream(env: Env, parser: Handle) -> Result<Owned<Slot>> {
    let parser = Rc::clone(parser.get()?);
    let (stream, memory) = (Stream::new(&parser), MemoryReport { env, bytes: 0 });
    Ok(Owned(Slot::new(Some(Box::new(OpenStream { parser, stream, transcript: Transcript::default(), memory })))))
}

#[napi(
    catch_unwind,
    ts_args_type = "stream: object, chunk: string, tape: ArrayBuffer",
    ts_return_type = "string | undefined"
)]
pub fn push_chunk(handle: Handle, chunk: JsText, tape: JsTape) -> Result<Extra> {
    let slot = handle.get()?;
    let mut open = take(slot)?;
    let OpenStream { parser, stream, transcript, memory } = &mut *open;
    chunk.append_to(&mut stream.buffer)?;
    memory.set(STREAM_BYTES + 2 * stream.buffer.footprint());
    stream.advance(parser);
    let extra = tape.write(|tape| {
        let (buffer, events) = stream.events();
        events.for_each(|event| transcript.event(tape, parser, &buffer.source(), &event));
    });
    slot.replace(Some(open));
    extra
}

#[napi(
    catch_unwind,
    ts_args_type = "stream: object, finish: number, tape: ArrayBuffer",
    ts_return_type = "string | undefined"
)]
pub fn end_stream(handle: Handle, finish: u32, tape: JsTape) -> Result<Extra> {
    let OpenStream { parser, stream, mut transcript, .. } = *take(handle.get()?)?;
    let (buffer, events, reply) = stream.finish(&parser, finish_of(finish));
    tape.write(|tape| {
        for event in events {
            transcript.event(tape, &parser, &buffer.source(), &event);
        }
        transcript.finish(tape, &parser, &buffer.source(), &reply);
    })
}

/// Frees the text without reading it.
#[napi(catch_unwind, ts_args_type = "stream: object")]
pub fn discard_stream(handle: Handle) -> Result<()> {
    handle.get::<Slot>()?.take();
    Ok(())
}
