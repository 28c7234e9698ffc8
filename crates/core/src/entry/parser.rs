//! `ToolParser`.

use std::rc::Rc;

use super::handles::Held;
use super::{Request, to_string, write_names};
use crate::issue::Code;
use crate::parser::repair;
use crate::parser::{Finish, Parser, Transcript};
use crate::scan::json::{Grammar, read_json};
use crate::scan::{Member, Source, Span, Value};
use crate::schema::ToolSpec;

pub fn issue_codes(request: Request) -> Result<(), String> {
    write_names(request, Code::ALL.iter().map(|code| code.name()))
}

pub fn issue_catalogue(request: Request) -> Result<(), String> {
    write_names(request, [Code::catalogue().as_str()])
}

/// In the order of `Finish` in `lib/parser/finish.ts`.
pub fn finish_of(number: u32) -> Finish {
    match number {
        1 => Finish::Stop,
        2 => Finish::Cut,
        _ => Finish::Unknown,
    }
}

/// The text is the options, then each tool's name and schema. The aside gives their lengths, as in `2,9,140`.
pub fn create(Request { source, aside, handle, handles, .. }: Request) -> Result<(), String> {
    let lengths = String::from_utf16_lossy(aside);
    let mut end = 0;
    let mut texts = lengths.split(',').filter_map(|length| {
        let start = end;
        end += length.parse::<usize>().ok()?;
        Some(to_string(source, Span::new(start, end)))
    });
    let options = texts.next().unwrap_or_default();
    let specs: Vec<_> = std::iter::from_fn(|| Some(ToolSpec { name: texts.next()?, schema: texts.next()? })).collect();
    handles.put(handle, Held::Parser(Rc::new(Parser::new(&specs, &options)?)));
    Ok(())
}

/// For each tool, a count and the names that a result gives by their index.
pub fn argument_names(Request { handle, handles, tape, .. }: Request) -> Result<(), String> {
    let tools = handles.parser(handle)?.tools();
    for tool in (0..=tools.unlisted()).map(|index| tools.get(index)) {
        tape.int(tool.argument_names().count());
        tool.argument_names().for_each(|name| tape.copy(name));
    }
    Ok(())
}

pub fn parse(Request { source, number, handle, handles, tape, .. }: Request) -> Result<(), String> {
    let parser = handles.parser(handle)?;
    Transcript::default().reply(tape, parser, source, &parser.parse(source, finish_of(number)));
    Ok(())
}

/// The result is followed by a flag and, if it is set, the repaired text.
pub fn parse_and_repair(Request { source, number, handle, handles, tape, .. }: Request) -> Result<(), String> {
    let (parser, finish) = (handles.parser(handle)?, finish_of(number));
    let reply = parser.parse(source, finish);
    Transcript::default().reply(tape, parser, source, &reply);
    let repaired = repair(parser, source, finish, &reply);
    tape.flag(repaired.is_some());
    tape.copy(&repaired.unwrap_or_default());
    Ok(())
}

pub fn message(Request { source, number, handle, handles, tape, .. }: Request, repairs: bool) -> Result<(), String> {
    handles.parser(handle)?.transcribe_message(source, finish_of(number), repairs, tape);
    Ok(())
}

pub fn arguments(Request { source, number: tool, handle, handles, tape, .. }: Request) -> Result<(), String> {
    handles.parser(handle)?.transcribe_arguments(source, tool as usize, tape);
    Ok(())
}

/// Writes whether the text parses back to the call, then the text.
pub fn render(Request { source, aside: name, number: dialect, handle, handles, tape }: Request) -> Result<(), String> {
    let written = handles.parser(handle)?.render(source, name, &members(source), dialect as usize);
    tape.flag(written.is_ok());
    tape.copy(&written.unwrap_or_else(|attempt| attempt));
    Ok(())
}

/// As [`render`], without consulting the tools.
pub fn sketch(Request { source, aside: name, number: dialect, handle, handles, tape }: Request) -> Result<(), String> {
    tape.flag(true);
    tape.copy(&handles.parser(handle)?.sketch(source, name, &members(source), dialect as usize));
    Ok(())
}

/// Of a JSON object whose depth `lib/parser/to-json.ts` has bounded.
fn members(source: &Source) -> Vec<Member> {
    match read_json(source, source.all(), Grammar::Lenient, usize::MAX) {
        Some(Value::Object(members, _)) => members,
        _ => Vec::new(),
    }
}
