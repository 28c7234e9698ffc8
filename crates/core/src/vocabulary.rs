//! Every list of words that the core knows, besides the dialects' own markers.

/// In a token or a label that no dialect lists, these say that a call is near.
pub const CALL_WORDS: &[&str] = &["tool", "call", "function", "action"];
pub const REASONING_WORDS: &[&str] = &["think", "thought", "reason"];
pub const RESULT_WORDS: &[&str] = &["result", "response", "output", "observation"];
pub const CLOSING_WORDS: &[&str] = &["/", "end", "close", "stop", "suffix", "finish", "done"];

/// What a Harmony header holds besides its recipient. Any other word there is a stray one.
pub const HEADER_WORDS: &[&str] = &["assistant", "analysis", "commentary", "json", "code"];
/// Who speaks next, in a turn that the model has made up.
pub const ROLE_WORDS: &[&str] = &["user", "human", "assistant", "system"];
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
