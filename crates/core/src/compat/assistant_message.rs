//! Cline's reading of a reply: exact tags of listed names, and values that stay strings.

use memchr::memmem;

use crate::scan::{Source, Span};
use crate::tape::Tape;

#[rustfmt::skip]
pub const TOOL_NAMES: &[&str] = &[
    "ask_followup_question", "attempt_completion", "execute_command", "replace_in_file", "read_file", "write_to_file",
    "search_files", "list_files", "list_code_definition_names", "browser_action", "use_mcp_tool",
    "access_mcp_resource", "load_mcp_documentation", "new_task", "plan_mode_respond", "act_mode_respond",
    "focus_chain", "web_fetch", "web_search", "condense", "summarize_task", "report_bug", "new_rule", "apply_patch",
    "generate_explanation", "use_skill", "use_subagents",
];

#[rustfmt::skip]
pub const PARAM_NAMES: &[&str] = &[
    "command", "requires_approval", "path", "absolutePath", "content", "diff", "regex", "file_pattern", "recursive",
    "action", "url", "coordinate", "text", "query", "allowed_domains", "blocked_domains", "prompt", "server_name",
    "tool_name", "arguments", "uri", "question", "options", "response", "result", "context", "title", "what_happened",
    "steps_to_reproduce", "api_request_output", "additional_context", "needs_more_exploration", "task_progress",
    "timeout", "input", "from_ref", "to_ref", "skill_name", "prompt_1", "prompt_2", "prompt_3", "prompt_4", "prompt_5",
    "start_line", "end_line",
];

/// The names that count as tags.
#[derive(Clone, Copy)]
pub enum Names<'a> {
    Cline(&'static [&'static str]),
    /// The caller's own, each followed by `>`.
    Listed(&'a [u16]),
}

impl Names<'_> {
    fn position(self, source: &Source, name: Span) -> Option<usize> {
        match self {
            Self::Cline(names) => names.iter().position(|listed| listed.as_bytes() == source.bytes(name)),
            Self::Listed(names) => names
                .split_inclusive(|&unit| unit == u16::from(b'>'))
                .position(|listed| &listed[..listed.len() - 1] == source.units(name)),
        }
    }
}

/// What the next words of the tape are. `lib/drop-ins/plain-blocks.ts` has the same list.
enum Entry {
    /// Its span follows.
    Text,
    /// The same, at the end of the reply.
    LastText,
    /// The index of its name and its start follow.
    Tool,
    /// The index of its name and the span of its value follow.
    Param,
    /// The span of a file's whole content follows.
    Content,
    /// The offset after its closing tag follows.
    ToolEnd,
    /// The reply ends inside the last value.
    OpenValue,
}

/// Writes the blocks of a reply straight to the tape: its callers run it again after every chunk.
pub fn write_assistant_message(source: &Source, tools: Names, params: Names, tape: &mut Tape) {
    let (mut at, mut text_start) = (0, 0);
    while let Some(name) = next_bracketed(source, at) {
        at = name.end() + 1;
        let Some(index) = tools.position(source, name) else { continue };
        write_text(source, Entry::Text, Span::new(text_start, name.start() - 1), tape);
        tape.int(Entry::Tool as usize);
        tape.int(index);
        tape.int(name.start() - 1);
        let Some(end) = write_params(source, name, params, tape) else { return };
        tape.int(Entry::ToolEnd as usize);
        tape.int(end);
        (at, text_start) = (end, end);
    }
    write_text(source, Entry::LastText, Span::new(text_start, source.len()), tape);
}

fn write_text(source: &Source, entry: Entry, span: Span, tape: &mut Tape) {
    let text = source.trim(span);
    if !text.is_empty() {
        tape.int(entry as usize);
        tape.span(text);
    }
}

/// Returns the offset after the tool's closing tag, if it comes.
fn write_params(source: &Source, tool: Span, params: Names, tape: &mut Tape) -> Option<usize> {
    let mut at = tool.end() + 1;
    loop {
        let name = next_bracketed(source, at)?;
        at = name.end() + 1;
        if let Some(index) = params.position(source, name) {
            let closer = find_closer(source, name);
            tape.int(Entry::Param as usize);
            tape.int(index);
            tape.span(source.trim(Span::new(at, closer.map_or(source.len(), Span::start))));
            if closer.is_none() {
                tape.int(Entry::OpenValue as usize);
            }
            at = closer?.end();
        } else if source.units(name).strip_prefix(&[b'/'.into()]) == Some(source.units(tool)) {
            if source.bytes(tool) == b"write_to_file"
                && let Some(content) = whole_content(source, Span::new(tool.end(), name.start()))
            {
                tape.int(Entry::Content as usize);
                tape.span(source.trim(content));
            }
            return Some(at);
        }
    }
}

/// The next text between `<` and `>` that holds neither.
fn next_bracketed(source: &Source, at: usize) -> Option<Span> {
    let mut start = source.find(at, b'<')? + 1;
    loop {
        let end = start + memchr::memchr2(b'<', b'>', &source.shadow()[start..])?;
        if source.shadow()[end] == b'>' {
            return Some(Span::new(start, end));
        }
        start = end + 1;
    }
}

/// The first `</name>` after the opening tag whose name stands at `name`.
fn find_closer(source: &Source, name: Span) -> Option<Span> {
    let (ending, from) = (Span::new(name.start(), name.end() + 1), name.end() + 1);
    memmem::find_iter(&source.shadow()[from..], source.bytes(ending)).find_map(|index| {
        let found = Span::new(from + index, from + index + ending.len());
        let start = source.shadow()[..found.start()].strip_suffix(b"</")?.len();
        (source.units(found) == source.units(ending)).then(|| Span::new(start, found.end()))
    })
}

/// From the first `<content>` to the last `</content>`, since a file may hold those tags itself.
fn whole_content(source: &Source, body: Span) -> Option<Span> {
    let start = source.up_to(body.end()).find_literal(body.start(), "<content>")? + "<content>".len();
    let length = memmem::rfind(source.bytes(Span::new(start, body.end())), b"</content>")?;
    Some(Span::new(start, start + length))
}
