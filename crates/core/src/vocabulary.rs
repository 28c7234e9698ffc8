//! Every list of words that the core knows, besides the dialects' own markers, and how a word is matched.

use crate::scan::{Source, Span};

/// In a token or a label that no dialect lists, these say that a call is near.
pub const CALL_WORDS: &[&str] = &["tool", "call", "function", "action"];
pub const REASONING_WORDS: &[&str] = &["think", "thought", "reason"];
pub const RESULT_WORDS: &[&str] = &["result", "response", "output", "observation"];
pub const CLOSING_WORDS: &[&str] = &["/", "end", "close", "stop", "suffix", "finish", "done"];

/// What a Harmony header holds besides its recipient. Any other word there is a stray one.
pub const HEADER_WORDS: &[&str] = &["assistant", "analysis", "commentary", "json", "code"];
/// Those that run into the recipient when the tokens are removed.
pub const GLUED_HEADER_WORDS: &[&str] = &["json", "commentary", "commentaryjson"];
/// The tokens with which such a header starts.
pub const HEADER_STARTS: &[&str] = &["start", "channel"];
/// The roles that follow a token such as `<|im_start|>`: the model's own, and all others. CWM writes `tool: bash`.
pub const OWN_SPEAKERS: &[&str] = &["assistant", "model"];
pub const OTHER_SPEAKERS: &[&str] = &["user", "system", "tool", "tool:", "ipython", "developer", "function"];
/// Who speaks next, in a turn that the model has made up.
pub const ROLE_WORDS: &[&str] = &["user", "human", "assistant", "system", "tool"];
/// A heading with one of these ends a draft, and marks with one stand around what is meant.
pub const ANSWER_WORDS: &[&str] = &["answer", "response", "solution"];
/// How a host's log line says that it ran a tool.
pub const LOG_WORDS: &[&str] = &["tool", "call", "called", "calling", "action"];
/// What else stands around a tool's name in a call of no known form.
pub const MARKUP_WORDS: &[&str] = &[
    "name",
    "func",
    "invoke",
    "api",
    "argument",
    "arg",
    "parameter",
    "param",
    "input",
    "use",
    "using",
    "with",
    "json",
    "python",
    "await",
    "print",
    "lt",
    "gt",
];
/// The languages of a fence that may hold a call which nothing marks.
pub const CALL_LANGUAGES: &[&str] = &["xml", "json", "yaml", "python", "py", "text", "plaintext"];

/// The keys and tags that stand around a call's arguments.
pub const ARGUMENTS_KEYS: &[&str] =
    &["arguments", "parameters", "args", "params", "action_input", "tool_input", "kwargs", "input", "properties"];
/// Those of them that data has too, and that therefore show no call.
pub const DATA_KEYS: &[&str] = &["input", "properties"];
/// The keys whose string is a tool's name.
pub const NAME_KEYS: &[&str] = &[
    "name",
    "tool",
    "tool_name",
    "tool_call",
    "function",
    "fn",
    "action",
    "function_name",
    "func_name",
    "toolName",
    "recipient_name",
];
/// The keys whose object is a call, or a part of one.
pub const CALL_KEYS: &[&str] = &["function", "action", "tool_call", "toolCall", "function_call", "functionCall"];
/// The keys whose array is a list of calls.
pub const LIST_KEYS: &[&str] = &["tool_calls", "toolCalls", "actions", "tool_uses", "function_calls"];
/// The keys that a protocol adds to a call.
pub const BOOKKEEPING_KEYS: &[&str] = &["id", "type", "index", "call_id", "tool_call_id"];
/// The keys of a chat message that holds a `function_call`.
pub const MESSAGE_KEYS: &[&str] = &["role", "content"];
/// The wrapper in which `OpenAI`'s models put several calls. A server may drop its namespace.
pub const PARALLEL_NAMES: &[&str] = &["multi_tool_use.parallel", "parallel"];

/// The last word in the name of an argument that is a path.
pub const PATH_WORDS: &[&str] =
    &["path", "paths", "file", "files", "filepath", "filename", "dir", "directory", "folder", "cwd"];
/// The last word in the name of one that is a file's text.
pub const CONTENT_WORDS: &[&str] = &["content", "contents", "file_text"];

/// Whether `word` holds one of the lower-case `parts`, in any case.
#[inline]
pub fn says(word: &[u8], parts: &[&str]) -> bool {
    let letters = |text: &[u8]| text.iter().fold(0_u32, |letters, byte| letters | 1 << (byte % 32));
    let has = letters(word);
    let holds = |part: &[u8]| word.windows(part.len()).any(|window| window.eq_ignore_ascii_case(part));
    parts.iter().any(|part| letters(part.as_bytes()) & !has == 0 && holds(part.as_bytes()))
}

pub fn is_reasoning_word(word: &[u8]) -> bool {
    says(word, REASONING_WORDS)
}

/// Lower case, with `_` for `-` and `▁`.
#[inline]
pub fn fold(unit: u16) -> u16 {
    match unit {
        0x41..=0x5A => unit | 0x20,
        0x2D | 0x2581 => 0x5F,
        _ => unit,
    }
}

/// Whether the text at `span` is the lower-case `word`, as [`fold`] sees it.
pub fn spells(source: &Source, span: Span, word: &str) -> bool {
    span.len() == word.len()
        && source.units(span).iter().zip(word.bytes()).all(|(&unit, letter)| fold(unit) == u16::from(letter))
}

pub fn spells_any(source: &Source, span: Span, words: &[&str]) -> bool {
    words.iter().any(|word| spells(source, span, word))
}
/// The two sides of an edit, which are verbatim by default, are one of these and a noun: `old_string`, `newText`.
pub const EDIT_SIDES: &[&str] = &["old", "new"];
pub const EDIT_NOUNS: &[&str] = &["string", "str", "text"];
/// What APIs put before the names of a user's tools. Any other word before a dot may name another tool.
pub const NAMESPACES: &[&str] = &["functions.", "function.", "functions:", "default_api.", "tools.", "tool."];
/// Attributes that label a value and do not change it.
pub const LABEL_ATTRIBUTES: &[&str] = &["type", "lang", "language"];

pub const NULL_WORDS: &[&str] = &["null", "None"];
/// After a value, these show that a Python expression goes on.
pub const PYTHON_OPERATORS: &[&str] = &["for", "if", "or", "and", "in"];
/// How common folders start whose first letter, after a backslash, reads as a line break.
pub const FOLDERS_WITH_N: &[&str] = &["new", "node", "note", "net", "nginx", "npm", "nuget"];
/// Each type's name in JSON Schema, then in Python and in Gemini's API.
pub const TYPE_NAMES: &[&[&str]] = &[
    &["string", "str"],
    &["object", "dict"],
    &["integer", "int", "long"],
    &["boolean", "bool"],
    &["array", "list", "tuple", "set"],
    &["number", "float", "double"],
    &["null", "none", "nonetype"],
    &["any", "type_unspecified"],
];
