//! Every list of words that the core knows, besides the dialects' own markers.

/// In a token or a label that no dialect lists, these say that a call is near.
pub const CALL_WORDS: &[&str] = &["tool", "call", "function", "action"];
pub const REASONING_WORDS: &[&str] = &["think", "thought", "reason"];
pub const RESULT_WORDS: &[&str] = &["result", "response", "output", "observation"];
pub const CLOSING_WORDS: &[&str] = &["/", "end", "close", "stop", "suffix", "finish", "done"];

/// What a Harmony header holds besides its recipient. Any other word there is a stray one.
pub const HEADER_WORDS: &[&str] = &["assistant", "analysis", "commentary", "json", "code"];
